"""Save topics, and open those of any release."""

from dataclasses import replace
from itertools import chain, repeat
from typing import Any

import numpy as np

from plsi.io.files import StrPath
from plsi.io.storage import Archive, write_archive
from plsi.matrix.rows import largest
from plsi.topics.description.naming import Candidates
from plsi.topics.documents import SHOWN, Documents, Example
from plsi.topics.fit.solution import Solution
from plsi.topics.topics import READING, Topics, quotes_texts

_SUBTOPICS = "subtopics/"  # the prefix of their members
_SHARED = ("frequencies", "phrases", "forms", "seeds", "word_lists", "misfits", "new_words", "parents")


def _level_members(topics: Topics, prefix: str) -> dict[str, Any]:
    """What topics and subtopics each have for themselves, beside their solution."""
    members = {name: getattr(topics, name) for name in ("coherence", "given_names", "found_names")}
    members["excerpts"] = [[one.text for one in own] for own in topics.quotes]
    members["quoted"] = [[one.row for one in own] for own in topics.quotes]
    return {prefix + name: value for name, value in members.items()}


def save(topics: Topics, path: StrPath, *, force: bool = False) -> None:
    """Write the topics to one file, which `plsi.load` opens. It holds the examples, but not the other texts.

    `force` replaces a file that plsi did not save.

    Example:
        >>> _ = plsi.demo.write_files(".")
        >>> plsi.Topics.build("messages.csv", k=8).save("topics.plsi")
        >>> plsi.load("topics.plsi").k
        8
    """
    keeps_words = quotes_texts(topics)  # Without examples, nothing is kept of what a document says.
    meta, members = topics.solution.contents(evidence=keeps_words)
    members |= topics.documents.members() | _level_members(topics, "")
    members |= {name: getattr(topics, name) for name in _SHARED}
    if not keeps_words:
        members["new_words"] = []
    elif topics.candidates:
        members |= topics.candidates.members()
    if topics.subtopics:
        _, sub_members = topics.subtopics.solution.contents(prefix=_SUBTOPICS, evidence=False)
        members |= sub_members | _level_members(topics.subtopics, _SUBTOPICS)
    write_archive(path, topics.kind, meta | {"topics": topics.meta}, members, force=force)


def _optional(archive: Archive, name: str, form: Any) -> Any:
    """A member that release 0.2.0 did not write."""
    return archive.json(name, form) if name in archive else form()


def _level(archive: Archive, prefix: str, solution: Solution, documents: Documents) -> dict[str, Any]:
    k, texts = solution.model.k, archive.json(f"{prefix}excerpts", list[list[str]])
    rows = _optional(archive, f"{prefix}quoted", list[list[int]])
    if not rows:  # Release 0.2.0 quoted the documents that had most of each topic.
        trust = documents.trust()
        rows = [largest(column * trust, SHOWN).tolist() for column in solution.model.p_z_given_row.T]
    coherence = archive.array(f"{prefix}coherence", np.float64)
    names = {
        kind: {int(z): name for z, name in _optional(archive, prefix + kind, dict[str, str]).items()}
        for kind in ("given_names", "found_names")
    }
    if not (
        coherence.shape == (len(rows),) == (k,)
        and not (np.abs(coherence) >= 2).any()
        and solution.model.shape[0] == len(documents.ids)
        and np.isfinite(solution.model.p_z_given_row).all()
        and len(texts) in (0, k)
        and all(0 <= row < len(documents.ids) for own in rows for row in own)
        and all(0 <= z < k for named in names.values() for z in named)
    ):
        raise ValueError("the topics do not fit their documents")
    quotes = [
        list(map(Example, own, chain(texts[z] if texts else (), repeat("")))) for z, own in enumerate(rows)
    ]
    solution.model.row_labels = documents.ids
    return {"solution": solution, "coherence": coherence, "quotes": quotes, **names}


def _with_subtopics(topics: Topics, archive: Archive) -> Topics:
    solution = Solution.from_archive(archive, _SUBTOPICS, topics.solution)
    parents = archive.array("parents", np.int64)
    if parents.shape != (solution.model.k,) or set(parents.tolist()) != set(range(topics.k)):
        raise ValueError("the subtopics do not fit the topics")
    subtopics = replace(topics, seeds={}, **_level(archive, _SUBTOPICS, solution, topics.documents))
    return replace(topics, subtopics=subtopics, parents=parents)


def from_archive(archive: Archive) -> Topics:
    solution = Solution.from_archive(archive)
    n_documents, n_words = solution.model.shape
    documents = Documents.from_archive(archive, n_documents)
    topics = Topics(
        documents=documents,
        frequencies=archive.array("frequencies", np.int64),
        phrases=archive.json("phrases", list[list[int]]),
        forms=archive.json("forms", dict[str, int]),
        meta=dict(archive.meta["topics"]),
        seeds=archive.json("seeds", dict[str, list[str]]),
        word_lists=archive.json("word_lists", dict[str, list[str]]),
        misfits=_optional(archive, "misfits", list[str]),
        new_words=[(str(word), int(n)) for word, n in _optional(archive, "new_words", list[list])],
        **_level(archive, "", solution, documents),
    )
    numbers = {word for phrase in topics.phrases for word in phrase[1:]}
    if not (
        topics.frequencies.shape == (len(topics.words),) == (n_words,)
        and all(len(phrase) > 1 and 0 <= phrase[0] < n_words for phrase in topics.phrases)
        and numbers == set(range(1, len(numbers) + 1)) >= set(topics.forms.values())
        and all(isinstance(topics.meta["corpus"][name], str | list | None) for name in READING)
    ):
        raise ValueError("the parts of the topics do not fit together")
    topics.candidates = Candidates.from_archive(archive, n_documents, len(numbers))
    return _with_subtopics(topics, archive) if f"{_SUBTOPICS}coherence" in archive else topics
