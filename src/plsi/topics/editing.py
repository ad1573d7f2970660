"""Rename, merge, split and drop topics. Names, seeds, examples and subtopics follow the topics' solution."""

import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, compress, zip_longest
from typing import Any

import numpy as np

from plsi.errors import InputError, PlsiWarning, whole_number
from plsi.io.files import StrPath
from plsi.model.coherence import npmi, top_columns
from plsi.topics.description.naming import choose_names
from plsi.topics.documents import Example
from plsi.topics.edits import Edits, read_edits
from plsi.topics.fit.fitting import fit_part
from plsi.topics.fit.solution import Solution
from plsi.topics.topics import Topics, checked_number, children_of, ranked_phrases

Origins = list[list[int]]  # For each topic after an edit, the topics that it comes from.


def _renamed(topics: Topics, names: Mapping[int, str]) -> dict[int, str]:
    checked = {
        checked_number(topics, z): " ".join(str("" if name is None else name).split())
        for z, name in names.items()
    }
    return {z: name for z, name in (topics.given_names | checked).items() if name}


def _with_edited_names(topics: Topics, edits: Edits) -> Topics:
    subtopics = topics.subtopics
    if subtopics:
        subtopics = replace(subtopics, given_names=_renamed(subtopics, edits.subtopic_names))
    return replace(topics, given_names=_renamed(topics, edits.names), subtopics=subtopics)


def rename(topics: Topics, names: Mapping[int, str] | StrPath, *, encoding: str | None = None) -> None:
    """Give topics your own names, in place. An empty name brings back the one that plsi found.

    Args:
        names: by the topics' numbers; or a table of `topic` and `name`; or the page's edits, if they only
            rename.
        encoding: of the file.

    Example:
        >>> _ = plsi.demo.write_files(".")
        >>> topics = plsi.Topics.build("messages.csv", k=8)
        >>> topics.rename({0: "Deliveries"})
        >>> topics.names[0]
        'Deliveries'
    """
    if isinstance(names, str | os.PathLike):
        edits = read_edits(topics, names, encoding)
    elif hasattr(names, "items"):
        edits = Edits(dict(names.items()))
    else:
        raise InputError(
            f"names must be a dict of numbers and names, or a file, not a {type(names).__name__}"
        )
    if edits.merge or edits.split or edits.drop:
        raise InputError(f"{names}: also merges, splits or drops topics; apply it with edit()")
    named = _with_edited_names(topics, edits)
    topics.given_names, topics.subtopics = named.given_names, named.subtopics


def _numbers(topics: Topics, numbers: Any) -> list[int]:
    listed = numbers if isinstance(numbers, Iterable) and not isinstance(numbers, str) else [numbers]
    return sorted({checked_number(topics, z) for z in listed})


def _in_turn(lists: Iterable[list[Example]]) -> list[Example]:
    """The first of each list, then the second of each, and so on, with no document twice."""
    return list({one.row: one for one in chain(*zip_longest(*lists)) if one}.values())


def _seeds(topics: Topics, origins: Origins) -> dict[str, list[str]]:
    """Seeded topics are the first ones, and stay so: a merge takes the lowest number, and a part the last."""
    old, seeds = list(topics.seeds.items()), {}
    for own in origins:
        if seeded := [old[z] for z in own if z < len(old)]:
            seeds[seeded[0][0]] = list(dict.fromkeys(word for _, words in seeded for word in words))
    return seeds


def _following(topics: Topics, solution: Solution, origins: Origins) -> Topics:
    """The topics of `solution`. Each has the names of its first origin that has any."""

    def inherited(names: dict[int, str]) -> dict[int, str]:
        return {z: names[old] for z, own in enumerate(origins) for old in reversed(own) if old in names}

    coherence = np.array([topics.coherence[own[0]] if len(own) == 1 else np.nan for own in origins])
    new_number = np.full(topics.k, -1)
    for z, own in enumerate(origins):
        new_number[own] = z
    return replace(
        topics,
        solution=solution,
        coherence=coherence,
        seeds=_seeds(topics, origins),
        given_names=inherited(topics.given_names),
        found_names=inherited(topics.found_names),
        quotes=[_in_turn(topics.quotes[old] for old in own) for own in origins],
        parents=new_number[topics.parents],
    )


def completed(topics: Topics, taken: Iterable[str] = ()) -> Topics:
    """With a coherence, and a name that is not `taken`, for each topic and subtopic that lacks them."""
    kept = [topics.found_names.get(z, "") for z in range(topics.k)]
    if not all(kept):
        kept = choose_names(ranked_phrases(topics), kept, taken)
    topics = replace(topics, found_names={z: name for z, name in enumerate(kept) if name})
    if (evidence := topics.solution.evidence) is not None and np.isnan(topics.coherence).any():
        topics.coherence = npmi(evidence.counts, top_columns(topics.model.p_col_given_z))
    if topics.subtopics:
        is_divided = np.bincount(topics.parents) > 1
        topics.subtopics = completed(topics.subtopics, compress(kept, is_divided))
    return topics


def merge(topics: Topics, numbers: Iterable[int]) -> Topics:
    """New topics in which these are one. It takes the lowest of the `numbers`, and later topics move down.

    It has all their documents and subtopics, and the first name that you gave to one of them, or else the
    name of the first.

    Example:
        >>> _ = plsi.demo.write_files(".")
        >>> plsi.Topics.build("messages.csv", k=8).merge([3, 7]).k
        7
    """
    merged = _numbers(topics, numbers)
    if len(merged) < 2:
        raise InputError(f"a merge needs two different topics or more, not {merged}")
    origins = [merged if z == merged[0] else [z] for z in range(topics.k) if z not in merged[1:]]
    return completed(_following(topics, topics.solution.merge(merged), origins))


def drop(topics: Topics, numbers: Iterable[int]) -> Topics:
    """New topics without these. Later topics move down, and the documents of these then fit no topic.

    Example:
        >>> _ = plsi.demo.write_files(".")
        >>> plsi.Topics.build("messages.csv", k=8).drop([5]).k
        7
    """
    dropped = _numbers(topics, numbers)
    if not dropped:
        return replace(topics)
    origins = [[z] for z in range(topics.k) if z not in dropped]
    left = _following(topics, topics.solution.drop(dropped), origins)
    if left.subtopics:
        left.subtopics = drop(left.subtopics, np.flatnonzero(left.parents < 0))
        left.parents = left.parents[left.parents >= 0]
    return left


def _split(topics: Topics, z: int, part: Solution) -> Topics:
    """The parts have no names yet, and share the examples that `z` had."""
    solution = topics.solution.split(z, part)
    origins = [[old] for old in range(topics.k)] + [[] for _ in range(part.k - 1)]
    result = _following(topics, solution, origins)
    result.found_names.pop(z, None)
    result.given_names.pop(z, None)
    result.coherence[z] = np.nan
    spare = _in_turn(topics.subtopics.quotes[at] for at in children_of(topics)[z]) if topics.subtopics else []
    quotes = _in_turn([topics.quotes[z] + spare])
    for new in z, *range(topics.k, result.k):
        result.quotes[new] = [one for one in quotes if solution.topic[one.row] == new]
    return result


def _subdivided(topics: Topics, numbers: Iterable[int], seed: int, n_threads: int | None) -> Topics:
    """Split the subtopic of each of these topics, which each have only one so far."""
    subtopics, parents = topics.subtopics, topics.parents.tolist()
    assert subtopics
    for z in numbers:
        at = parents.index(z)
        if at not in subtopics.solution.topic:  # A topic of long documents may lead in none of them.
            continue
        part = fit_part(subtopics.solution, at, "auto", seed=seed, n_threads=n_threads)
        subtopics = _split(subtopics, at, part) if part.k > 1 else subtopics
        parents += [z] * (part.k - 1)
    return replace(topics, subtopics=subtopics, parents=np.array(parents))


def with_subtopics(topics: Topics, seed: int, n_threads: int | None) -> Topics:
    """Each topic is fitted again for itself, which divides it better than merging fine topics would."""
    quotes = topics.quotes or [[] for _ in range(topics.k)]
    undivided = replace(topics, given_names={}, found_names={}, seeds={}, quotes=quotes)
    topics = replace(topics, subtopics=undivided, parents=np.arange(topics.k))
    return _subdivided(topics, range(topics.k), seed, n_threads)


def _one_subtopic_each(topics: Topics, z: int, part: Solution) -> dict[str, Any]:
    """The subtopics and their parents, when those of `z` make way for its parts."""
    subtopics, (first, *others) = topics.subtopics, sorted(children_of(topics)[z])
    assert subtopics
    subtopics = merge(subtopics, [first, *others]) if others else subtopics
    parents = np.append(np.delete(topics.parents, others), topics.k + np.arange(part.k - 1))
    return {"subtopics": _split(subtopics, first, part), "parents": parents}


def split(topics: Topics, z: int, k: int | str = 2, *, seed: int = 0, n_threads: int | None = None) -> Topics:
    """New topics in which `z` is fitted again, to its own documents alone, as `k` parts.

    The largest part keeps the number `z`, and the others come last. No other topic's documents move.
    If you had named `z`, each part's name begins with yours. Its subtopics are fitted afresh.

    Args:
        z: the topic's number.
        k: how many parts to make, or "auto" to let the documents decide.
        seed: of the random starts.
        n_threads: by default, every CPU that the job may use.

    Example:
        >>> _ = plsi.demo.write_files(".")
        >>> plsi.Topics.build("messages.csv", k=8).split(3, k=2).k
        9
    """
    z = checked_number(topics, z)
    k = k if k == "auto" else whole_number("k", k, 2)
    part = fit_part(topics.solution, z, k, seed=seed, n_threads=n_threads)
    if part.k == 1:
        warnings.warn(
            f"topic {z} is left whole, since its documents show no parts", PlsiWarning, stacklevel=2
        )
        return replace(topics)
    result = _split(topics, z, part)
    parts = [z, *range(topics.k, result.k)]
    if topics.subtopics:
        result = _subdivided(replace(result, **_one_subtopic_each(topics, z, part)), parts, seed, n_threads)
    result = completed(result)
    if z in topics.given_names:
        names = result.names
        result.given_names |= {new: f"{topics.given_names[z]}: {names[new]}" for new in parts}
    return result


def edit(
    topics: Topics, path: StrPath, *, encoding: str | None = None, seed: int = 0, n_threads: int | None = None
) -> Topics:
    """New topics with the names, merges, splits and drops of a file that the page downloaded.

    A file that was made for other topics is refused. `seed` and `n_threads` are for the splits.

    Example:
        >>> _ = plsi.demo.write_files(".")
        >>> _ = open("names.csv", "w").write("topic,name\\n0,Deliveries\\n")
        >>> plsi.Topics.build("messages.csv", k=8).edit("names.csv").names[0]
        'Deliveries'
    """
    edits = read_edits(topics, path, encoding)
    numbers = np.arange(topics.k)  # What each number of the file has become.
    try:
        topics = _with_edited_names(topics, edits)
        for group in edits.merge:
            topics = merge(topics, numbers[group])
            first, *gone = np.sort(numbers[group])
            numbers[group] = first
            numbers -= np.searchsorted(gone, numbers)
        for z, k in edits.split.items():
            topics = split(topics, numbers[z], k, seed=seed, n_threads=n_threads)
        return drop(topics, numbers[edits.drop])
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
