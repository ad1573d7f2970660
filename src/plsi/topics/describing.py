"""Give fitted or applied topics what a reader needs: subtopics, names and examples."""

from dataclasses import replace
from functools import partial

import numpy as np

from plsi.corpus.counting.documents import ByDocument
from plsi.corpus.sources.joining import columns_of
from plsi.matrix.rows import Integers
from plsi.model.backend import Floats
from plsi.topics.counting.reading import Reading
from plsi.topics.description.candidates import collect
from plsi.topics.description.examples import of_misfits, of_topics, with_text
from plsi.topics.description.excerpts import excerpts
from plsi.topics.documents import Example, Input
from plsi.topics.editing import completed
from plsi.topics.topics import Topics, is_dropped, ranked_phrases

_STILL_APT = 0.5  # After a refit, a name stays if it has this share of the best phrase's score.
_SAME_SUBTOPIC = 0.6  # This is the least overlap of two subtopics' words for a name to pass between them.


def _quotes(
    read: Reading, counter: ByDocument, weights: Floats, rows: list[Integers], with_texts: bool
) -> list[list[Example]]:
    texts = excerpts(read, counter, weights, rows) if with_texts else [[""] * len(own) for own in rows]
    return [list(map(Example, own.tolist(), own_texts)) for own, own_texts in zip(rows, texts, strict=True)]


def _with_examples(topics: Topics, read: Reading, counter: ByDocument, with_texts: bool) -> Topics:
    rows, subtopics = of_topics(topics.solution, topics.typicality), topics.subtopics
    quotes = _quotes(read, counter, topics.model.p_col_given_z, rows, with_texts)
    if subtopics:
        subtopics = replace(subtopics, candidates=topics.candidates, input=topics.input)
        subtopics = _with_examples(subtopics, read, counter, with_texts)
    return replace(topics, quotes=quotes, subtopics=subtopics)


def described(topics: Topics, read: Reading, counter: ByDocument, examples: bool) -> Topics:
    """With the phrases and the examples of the documents that were read. Names are left as they are."""
    candidates = collect(read, counter, ~topics.documents.is_copy)
    given = Input(partial(columns_of, read.sizes), [source.path for source in read.sizes])
    meta = topics.meta | {"blank": len(read.ids) - len(with_text(read))}
    topics = replace(topics, candidates=candidates, input=given, meta=meta, misfits=[])
    if examples:
        is_misfit = (topics.solution.topic < 0) & ~is_dropped(topics) & ~topics.documents.is_copy
        rows = of_misfits(read, np.flatnonzero(is_misfit))
        (topics.misfits,) = excerpts(read, counter, np.zeros((1, len(topics.words)), np.float32), [rows])
    return _with_examples(topics, read, counter, examples)


def _apt_names(topics: Topics, names: dict[int, str]) -> dict[int, str]:
    apt = [
        {phrase for score, phrase in own if score >= _STILL_APT * own[0][0]} for own in ranked_phrases(topics)
    ]
    return {z: name for z, name in names.items() if name in apt[z]}


def _same_subtopics(new: Topics, old: Topics) -> dict[int, int]:
    """From the old number to the new, for those that are each other's best match."""
    _, new_columns, old_columns = np.intersect1d(new.words, old.words, return_indices=True)
    overlaps = (
        np.sqrt(old.model.p_col_given_z[:, old_columns]) @ np.sqrt(new.model.p_col_given_z[:, new_columns]).T
    )
    return {
        was: now
        for was, now in enumerate(overlaps.argmax(axis=1).tolist())
        if overlaps[:, now].argmax() == was and overlaps[was, now] >= _SAME_SUBTOPIC
    }


def named(topics: Topics, earlier: Topics | None) -> Topics:
    """After a refit, topics and subtopics keep the `earlier` names that still suit them, and the user's."""
    if earlier:
        topics = replace(topics, found_names=_apt_names(topics, earlier.found_names))
    if earlier and (old := earlier.subtopics) and (new := topics.subtopics):
        same = _same_subtopics(new, old)
        given = {same[was]: name for was, name in old.given_names.items() if was in same}
        found = {same[was]: name for was, name in old.found_names.items() if was in same}
        topics.subtopics = replace(new, given_names=given, found_names=_apt_names(new, found))
    return completed(topics)


def without_texts(topics: Topics) -> Topics:
    quotes = [[one._replace(text="") for one in own] for own in topics.quotes]
    return replace(
        topics, quotes=quotes, misfits=[], subtopics=topics.subtopics and without_texts(topics.subtopics)
    )
