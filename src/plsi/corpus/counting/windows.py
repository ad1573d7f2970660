"""Count which words occur near which, in a stream of word ids with -1 between documents."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from plsi import _windows
from plsi.corpus.stream.tokens import DOCUMENT, SENTENCE
from plsi.corpus.words.headwords import Headwords
from plsi.corpus.words.phrases import Spans
from plsi.matrix.rows import Integers, offsets
from plsi.runtime.threads import in_parallel

Window = tuple[int, int, int]  # before, after, cutoff
Counted = tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.int64]]  # CSR, with unsorted columns

# Rows are counted in groups whose positions and results fit this many entries, about 200 MB.
GROUP_ENTRIES = 1 << 24
BOUNDARY, _SKIPPED = -1, -2


def running_text(headwords: Headwords, n_threads: int) -> tuple[NDArray[np.int32], int]:
    """A stream of ids, and how many there can be: the headwords, and after them all other words.

    A term is one token. Of two that overlap, the earlier wins, or else the longer.
    """
    words, tokens = headwords.words, headwords.words.tokens
    table = np.where(headwords.of_type >= 0, headwords.of_type, words.of_type + len(headwords))
    table[[DOCUMENT, SENTENCE]] = BOUNDARY, _SKIPPED
    stream = tokens.blank(np.int32)

    def terms_in(chunk: tuple[int, int]) -> Spans:
        terms = headwords.terms_in(*chunk) if headwords.terms.phrases else Spans.joined([])
        return terms.take(np.lexsort((-terms.ends, terms.starts)))

    size, chunks = 0, tokens.chunks()
    for (start, end), terms in zip(chunks, in_parallel(terms_in, chunks, n_threads), strict=True):
        types, starts, ends = tokens.stream[start:end], terms.starts - start, terms.ends - start
        size += _windows.translate(types, table, terms.ids, starts, ends, stream[size:])
    return stream[:size], len(headwords) + len(words.spellings)


def word_frequencies(tokens: NDArray[np.int32], n_words: int) -> NDArray[np.int64]:
    frequencies = np.zeros(n_words, np.int64)
    if not _windows.tally(tokens, frequencies):
        raise ValueError(f"a word id is not below {n_words}")
    return frequencies


def count_in_windows(
    tokens: NDArray[np.int32],
    frequencies: Integers,
    rows: Integers,
    windows: Sequence[Window],
    n_threads: int,
) -> list[Counted]:
    """For each window, how often each word stands within it around each of `rows`, which are distinct.

    `frequencies` are those of all words. Each row is finished and cut off before the next begins, so the
    pairs under the cut-off are never stored, and `tokens` can be a mapped file.
    """
    n_words, uses = len(frequencies), frequencies[rows]
    rooms = [
        np.minimum(uses * (before + after) // (cutoff + 1), n_words) for before, after, cutoff in windows
    ]
    group_of_row = np.cumsum(uses + np.max(rooms, 0)) // GROUP_ENTRIES
    parts: list[list[Counted]] = [[] for _ in windows]
    for group in np.split(np.arange(len(rows)), np.flatnonzero(np.diff(group_of_row)) + 1):
        starts = offsets(uses[group])
        positions = np.empty(starts[-1] + 1, np.int64)
        cursors = np.full(n_words + 1, starts[-1])
        cursors[rows[group] + 1] = starts[:-1]
        _windows.locate(tokens, cursors, positions)
        for window, room, found in zip(windows, rooms, parts, strict=True):
            found.append(
                _windows.count(tokens, n_words, positions, starts, *window, room[group].sum(), n_threads)
            )
    return [found[0] if len(found) == 1 else _stacked(found) for found in parts]


def _stacked(parts: list[Counted]) -> Counted:
    indptrs, columns, counts = zip(*parts, strict=True)
    return (
        offsets(np.concatenate([np.diff(one) for one in indptrs])),
        np.concatenate(columns),
        np.concatenate(counts),
    )
