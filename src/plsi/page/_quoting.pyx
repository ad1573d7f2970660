"""Find the contexts that the page would quote for pairs of words."""

from libc.stdint cimport int32_t, int64_t

import numpy as np

cdef enum:
    QUOTED = 3  # contexts of a pair


def lower_for_shared(
    const int64_t[::1] indptr,
    const int64_t[::1] contexts,
    const float[::1] strengths,
    Py_ssize_t n_contexts,
    const int32_t[:, ::1] neighbours,
    float[::1] turns,
):
    """Lower the turn of both cells of each of the strongest contexts that a row shares with a neighbour.

    The turn is the context's place, from 1, times the square root of the neighbour's rank.
    """
    cdef int64_t[::1] cell_of_context = np.full(n_contexts, -1, np.int64)
    cdef Py_ssize_t row, rank, other, own, theirs, at
    cdef float strength, turn
    cdef float[QUOTED] best
    cdef int64_t[QUOTED] best_cells
    with nogil:
        for row in range(neighbours.shape[0]):
            # The marks of earlier rows need no clearing, since they are less than this row's first cell.
            for own in range(indptr[row], indptr[row + 1]):
                cell_of_context[contexts[own]] = own
            for rank in range(neighbours.shape[1]):
                other = neighbours[row, rank]
                if other < 0:
                    break
                for at in range(QUOTED):
                    best[at] = 0
                for theirs in range(indptr[other], indptr[other + 1]):
                    own = cell_of_context[contexts[theirs]]
                    if own < indptr[row]:
                        continue
                    strength = min(strengths[own], strengths[theirs])
                    if strength > best[QUOTED - 1]:
                        at = QUOTED - 1
                        while at and strength > best[at - 1]:
                            best[at] = best[at - 1]
                            best_cells[at] = best_cells[at - 1]
                            at -= 1
                        best[at] = strength
                        best_cells[at] = theirs
                for at in range(QUOTED):
                    if best[at] > 0:
                        theirs = best_cells[at]
                        own = cell_of_context[contexts[theirs]]
                        turn = (1 + at) * (1.0 + rank) ** 0.5
                        turns[own] = min(turns[own], turn)
                        turns[theirs] = min(turns[theirs], turn)
