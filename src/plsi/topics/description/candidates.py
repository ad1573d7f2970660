"""Collect the phrases that may name a topic: runs of words that begin and end with content words."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.counting.documents import ByDocument
from plsi.matrix.rows import Integers, level, offsets, ranges, winners
from plsi.topics.counting.reading import Reading
from plsi.topics.description.naming import Candidates

_MOST_DOCUMENTS, _MOST_TOKENS = 40_000, 600_000  # Phrases are collected from a sample of this size.
_LEAST_DOCUMENTS = 3
_LONGEST = 4  # words
_FRAGMENT = 0.7  # A phrase is only part of a longer one that has this share of its uses.
_FRAGMENT_WEIGHT = 0.5  # A fragment stays in the running, since the whole phrase may be too long.
_BOUND = 0.6  # A function word belongs to the word before it if their Dice coefficient reaches this.
_CUT = re.compile(r" (?=n?['’])|(?<=['’]) ")
_SEVERAL_WORDS = 2  # A phrase of several content words is worth this many times a single one.


@dataclass(frozen=True)
class _Runs:
    """The runs of one length that recur, whatever their letter case and inflection."""

    places: Integers  # where one begins
    ids: Integers  # which one it is
    counts: Integers  # of each


def _sample(read: Reading, is_wanted: NDArray[np.bool_]) -> tuple[NDArray[np.int32], Integers]:
    """The types of some documents' tokens, with markers after the last, and the row of each token."""
    chosen = np.flatnonzero(is_wanted[read.rows])
    if len(chosen) > _MOST_DOCUMENTS:
        chosen = np.sort(np.random.default_rng(0).choice(chosen, _MOST_DOCUMENTS, replace=False))
    sizes = np.diff(read.bounds)[chosen]
    if sizes.sum() > _MOST_TOKENS:
        sizes = sizes.clip(max=level(sizes, _MOST_TOKENS))
    types = read.tokens.stream[ranges(read.bounds[chosen], sizes)]
    return np.append(types, np.zeros(_LONGEST + 1, np.int32)), np.repeat(read.rows[chosen], sizes)


def _recurring(keys: Integers, joins: NDArray[np.bool_]) -> list[_Runs]:
    """For each length from 1 to one more than the longest phrase."""
    places, ids, width = np.flatnonzero(joins), np.zeros(joins.sum(), np.int64), int(keys.max()) + 1
    found = []
    for length in range(_LONGEST + 1):
        goes_on = joins[places + length]
        places, ids = places[goes_on], ids[goes_on]
        longer = ids * width + keys[places + length]
        _, ids, counts = np.unique(longer, return_inverse=True, return_counts=True)
        recurs = counts[ids] >= _LEAST_DOCUMENTS
        places, ids = places[recurs], ids[recurs]
        found.append(_Runs(places, ids, counts))
    return found


def _is_fragment(runs: _Runs, longer: _Runs, is_content: NDArray[np.bool_], length: int) -> NDArray[np.bool_]:
    """For each of `runs`, whether the same content word mostly stands before it, or after it."""
    most = np.zeros(len(runs.counts), np.int64)
    for shift, added in (0, length), (1, 0):
        counts = longer.counts[longer.ids] * is_content[longer.places + added]
        np.maximum.at(most, runs.ids[np.searchsorted(runs.places, longer.places + shift)], counts)
    return most >= _FRAGMENT * runs.counts


def _closure(runs: _Runs, joins: NDArray[np.bool_], length: int) -> NDArray[np.float64]:
    """1 for a run that ends a clause as often as most words do, and less for one like "ATM gave"."""
    is_last = ~joins[runs.places + length]
    usual = (is_last.sum() + 1) / (len(is_last) + 1)
    shares = (np.bincount(runs.ids, is_last, len(runs.counts)) + usual) / (runs.counts + 1)
    return np.sqrt(shares / usual).clip(_FRAGMENT_WEIGHT, 1)


def _commonest_places(runs: _Runs, forms: Integers, length: int) -> Integers:
    """A place at which each run has its commonest spelling. The start of a sentence hardly counts."""
    spelling = np.zeros(len(runs.places), np.int64)
    for shift in range(length):
        longer = spelling * (forms.max() + 1) + forms[runs.places + shift]
        _, first, spelling = np.unique(longer, return_index=True, return_inverse=True)
    votes = np.where(forms[runs.places - 1] == forms[-1], 0.01, 1)
    return winners(runs.ids, runs.places[first[spelling]], votes, len(runs.counts))


def _joined(words: list[str]) -> str:
    """The reader cuts "can't", "card's" and "d'identité" in two."""
    return _CUT.sub("", " ".join(words))


def _particles(singles: _Runs, pairs: _Runs, is_content: NDArray[np.bool_]) -> Integers:
    """The places of function words that belong to the word before them, as in "top up"."""
    uses = np.zeros(len(is_content))
    uses[singles.places] = singles.counts[singles.ids]
    dice = 2 * pairs.counts[pairs.ids] / (uses[pairs.places] + uses[pairs.places + 1])
    return pairs.places[(dice >= _BOUND) & is_content[pairs.places] & ~is_content[pairs.places + 1]] + 1


def collect(read: Reading, counter: ByDocument, is_wanted: NDArray[np.bool_]) -> Candidates:
    """From the documents that are wanted. Content words are those that the `counter` has."""
    tokens = read.tokens
    types, rows = _sample(read, is_wanted)
    forms, words = tokens.form[types].astype(np.int64), counter.words_of(tokens)[types]
    begins = np.isin(words, [phrase[0] for phrase in counter.columns])
    ends = np.isin(words, [phrase[-1] for phrase in counter.columns])
    is_content = begins | ends
    words *= is_content
    is_word = np.array([form.replace("'", "").replace("’", "").isalpha() for form in tokens.strings])
    joins = is_content | is_word[forms]
    by_length = _recurring(tokens.word[types], joins)
    particles = _particles(by_length[0], by_length[1], is_content)
    ends[particles] = is_content[particles] = True

    spellings, weights, own_words, sizes, documents = [], [], [], [], []
    for length, (runs, longer) in enumerate(pairwise(by_length), 1):
        is_whole = begins[runs.places] & ends[runs.places + length - 1]
        whole = _Runs(runs.places[is_whole], runs.ids[is_whole], runs.counts)
        pairs = np.unique(whole.ids * len(is_wanted) + rows[whole.places])
        ids, own_documents = np.divmod(pairs, len(is_wanted))
        n_documents = np.bincount(ids, minlength=len(runs.counts))
        is_kept = n_documents >= _LEAST_DOCUMENTS
        spans = _commonest_places(whole, forms, length)[is_kept, None] + np.arange(length)
        spellings += [_joined([tokens.strings[form] for form in span]) for span in forms[spans].tolist()]
        is_fragment = _is_fragment(runs, longer, is_content, length)
        wholeness = np.where(is_fragment, _FRAGMENT_WEIGHT, _closure(runs, joins, length))
        weights.append(np.where(is_content[spans].sum(axis=1) > 1, _SEVERAL_WORDS, 1) * wholeness[is_kept])
        own_words.append(np.pad(words[spans], [(0, 0), (0, _LONGEST - length)]))
        sizes.append(n_documents[is_kept])
        documents.append(own_documents[is_kept[ids]])
    return Candidates(
        spellings,
        np.concatenate(weights).astype(np.float32),
        np.concatenate(own_words).astype(np.int32),
        offsets(np.concatenate(sizes)),
        np.concatenate(documents).astype(np.int32),
    )
