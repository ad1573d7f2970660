"""Count a repeated sentence once: a footer on every page says no more than one footer does."""

from dataclasses import replace

import numpy as np

from plsi.corpus.stream import _stream
from plsi.corpus.stream.tokens import MARKERS, SENTENCE, Tokens
from plsi.matrix.csr import allocate
from plsi.matrix.rows import ranges
from plsi.runtime.threads import in_parallel

AT_ONCE = 1 << 22  # sentences are compared; more are sorted into so many groups by their hashes
_PIECE = 1 << 15  # sentences


def without_repeats(tokens: Tokens, n_threads: int) -> Tokens:
    """The same tokens, with markers in place of every sentence that came before.

    Sentences are the same if their forms are, whatever the letter case.
    """
    stream, starts = tokens.stream, tokens.sentence_starts
    n, forms = len(starts) - 1, tokens.lower[tokens.form].astype(np.int64)
    pieces = [slice(at, min(n, at + _PIECE)) for at in range(0, n, _PIECE)]
    hashes = allocate(n, np.int64, n > AT_ONCE)

    def hash_piece(piece: slice) -> None:
        hashes[piece] = _stream.hash_runs(stream, forms, starts[piece] + 1, starts[1:][piece])

    list(in_parallel(hash_piece, pieces, n_threads))
    n_groups, repeated = 1 + n // AT_ONCE, np.ones(n, bool)
    for group in range(n_groups if n else 0):
        members = np.concatenate(
            [np.flatnonzero(hashes[one] % n_groups == group) + one.start for one in pieces]
        )
        repeated[members[np.unique(hashes[members], return_index=True)[1]]] = False

    count, stream = tokens.count.copy(), tokens.blank(np.int32)
    stream[:] = tokens.stream
    for piece in pieces:
        sentences = np.flatnonzero(repeated[piece]) + piece.start
        positions = ranges(starts[sentences], starts[sentences + 1] - starts[sentences])
        positions = positions[stream[positions] >= MARKERS]
        np.subtract.at(count, stream[positions], 1)
        stream[positions] = SENTENCE
    return replace(tokens, stream=stream, count=count, n_repeated=int((tokens.count - count).sum()))
