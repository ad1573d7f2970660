"""Clusters of texts, each with its own distribution of words.

Tables have a row for each word and a column for each cluster, filled up to whole vectors.
"""

from libc.math cimport INFINITY, log2, logf
from libc.stdint cimport int32_t, int64_t, uint64_t

import numpy as np

from plsi._random cimport uniform
from plsi._simd cimport *

cdef float NEVER = -1e30  # the score of the columns that only fill a table up
cdef float LOG2_E = 1.442695


cdef inline void add_rows(
    const int32_t *words, const float *weights, int64_t n, const float *table, Py_ssize_t width,
    float *scores, int vectors
) noexcept nogil:
    cdef vec sums[8]
    cdef const float *row
    cdef int64_t p
    cdef int i
    for i in range(vectors):
        sums[i] = vload(scores + i * WIDTH)
    for p in range(n):
        row = table + words[p] * width
        for i in range(vectors):
            sums[i] = vfma(vset(weights[p]), vload(row + i * WIDTH), sums[i])
    for i in range(vectors):
        vstore(scores + i * WIDTH, sums[i])


cdef inline void add_product(
    const int32_t *words, const float *weights, int64_t n, const float *table, Py_ssize_t width, float *scores
) noexcept nogil:
    """scores += a sparse row @ table"""
    cdef Py_ssize_t j = 0
    while j + 8 * WIDTH <= width:
        add_rows(words, weights, n, table + j, width, scores + j, 8)
        j += 8 * WIDTH
    if (width - j) & 4 * WIDTH:
        add_rows(words, weights, n, table + j, width, scores + j, 4)
        j += 4 * WIDTH
    if (width - j) & 2 * WIDTH:
        add_rows(words, weights, n, table + j, width, scores + j, 2)
        j += 2 * WIDTH
    if j < width:
        add_rows(words, weights, n, table + j, width, scores + j, 1)


cdef inline Py_ssize_t draw(float *scores, Py_ssize_t width, float temperature, float chance) noexcept nogil:
    """A column with the probability exp(score / temperature), or the best one at 0. `scores` is used up."""
    cdef float lanes[64]
    cdef vec most = vload(scores), odds, total = vset(0)
    cdef Py_ssize_t j, lane, best = 0
    cdef float top = NEVER, left, part
    for j in range(width // WIDTH):
        most = vmax(most, vload(scores + j * WIDTH))
    vstore(lanes, most)
    for j in range(WIDTH):
        top = max(top, lanes[j])
    while best + WIDTH < width and vmask_less(vload(scores + best), vset(top)) == (1 << WIDTH) - 1:
        best += WIDTH
    best += lowest_bit(~vmask_less(vload(scores + best), vset(top)))
    if temperature == 0:
        return best

    for j in range(width // WIDTH):
        odds = vmul(vsub(vload(scores + j * WIDTH), vset(top)), vset(LOG2_E / temperature))
        odds = vwhere_less(odds, vset(-40), vset(0), vexp2(vmax(odds, vset(-40))))
        vstore(scores + j * WIDTH, odds)
        total = vadd(total, odds)
    # The best column is tried first, because it is nearly always the one.
    left = chance * vsum(total) - scores[best]
    scores[best] = 0
    j = 0
    while left >= 0 and j < width:
        part = vsum(vload(scores + j))
        if left < part:
            for lane in range(WIDTH):
                left -= scores[j + lane]
                if left < 0:
                    return j + lane
            break
        left -= part
        j += WIDTH
    return best


def count(texts, const int32_t[::1] labels, float[:, ::1] counts):
    """Add each text's weights to the column of its cluster."""
    cdef const int64_t[::1] indptr = texts.indptr
    cdef const int32_t[::1] words = texts.indices
    cdef const float[::1] weights = texts.data
    cdef Py_ssize_t text
    cdef int64_t p
    with nogil:
        for text in range(labels.shape[0]):
            for p in range(indptr[text], indptr[text + 1]):
                counts[words[p], labels[text]] += weights[p]


def sweep(
    texts, const float[:, :] bias, int32_t[::1] labels, float[:, ::1] counts, float[:, ::1] logs,
    double[::1] totals, int64_t[::1] sizes, const float[::1] smoothing, float size_power, float temperature,
    uint64_t key
):
    """Take each text out of its cluster in turn, and draw a cluster for it. No cluster is left empty.

    `logs` is log(counts + smoothing), `totals` has the sums of the columns of counts + smoothing, and `sizes`
    the numbers of texts. All are kept up to date. `bias`, if any, is added to each text's scores.
    """
    cdef const int64_t[::1] indptr = texts.indptr
    cdef const int32_t[::1] words = texts.indices
    cdef const float[::1] weights = texts.data
    cdef Py_ssize_t k = sizes.shape[0], width = counts.shape[1], text, j, old, new, word
    cdef float[::1] scores = np.empty(width, np.float32)
    cdef float[::1] log_totals = np.zeros(width, np.float32), log_priors = np.full(width, NEVER, np.float32)
    cdef bint is_biased = bias is not None
    cdef float length, own
    cdef int64_t p, start, end
    with nogil:
        for j in range(k):
            log_totals[j] = logf(totals[j])
            log_priors[j] = size_power * logf(sizes[j] + 1)
        for text in range(labels.shape[0]):
            old, start, end = labels[text], indptr[text], indptr[text + 1]
            if sizes[old] == 1:
                continue
            length = own = 0
            for p in range(start, end):
                length += weights[p]
                own += weights[p] * logf(max(counts[words[p], old] - weights[p], 0) + smoothing[words[p]])
            for j in range(width):
                scores[j] = log_priors[j] - length * log_totals[j]
            add_product(&words[start], &weights[start], end - start, &logs[0, 0], width, &scores[0])
            scores[old] = size_power * logf(sizes[old]) + own - length * logf(totals[old] - length)
            if is_biased:
                for j in range(k):
                    scores[j] += bias[text, j]
            new = draw(&scores[0], width, temperature, uniform(key, text))
            if new == old:
                continue

            labels[text] = new
            sizes[old] -= 1
            sizes[new] += 1
            totals[old] -= length
            totals[new] += length
            log_totals[old] = logf(totals[old])
            log_totals[new] = logf(totals[new])
            log_priors[old] = size_power * logf(sizes[old] + 1)
            log_priors[new] = size_power * logf(sizes[new] + 1)
            for p in range(start, end):
                word = words[p]
                counts[word, old] = max(counts[word, old] - weights[p], 0)
                counts[word, new] += weights[p]
                logs[word, old] = logf(counts[word, old] + smoothing[word])
                logs[word, new] = logf(counts[word, new] + smoothing[word])


cdef inline vec vx_log_x(vec x) noexcept nogil:
    return vmul(x, vlog2(vadd(x, vset(1e-20))))


cdef inline double x_log_x(double x) noexcept nogil:
    return x * log2(x + 1e-20)


cdef void merging_losses(
    const float[:, ::1] counts, const float[::1] own, const double[::1] totals, Py_ssize_t z, Py_ssize_t n,
    float *losses
) noexcept nogil:
    """The information about words that is lost if cluster `z`, with the counts `own`, joins each of `n`."""
    cdef Py_ssize_t word, j
    cdef vec mine, alone, other, gain
    for j in range(n):
        losses[j] = x_log_x(totals[z] + totals[j]) - x_log_x(totals[z]) - x_log_x(totals[j])
    for word in range(counts.shape[0]):
        if own[word] > 0:
            mine = vset(own[word])
            alone = vx_log_x(mine)
            for j in range((n + WIDTH - 1) // WIDTH):
                other = vload(&counts[word, j * WIDTH])
                gain = vsub(vx_log_x(vadd(mine, other)), vadd(alone, vx_log_x(other)))
                vstore(losses + j * WIDTH, vsub(vload(losses + j * WIDTH), gain))


def merge(float[:, ::1] counts, Py_ssize_t k, Py_ssize_t wanted, Py_ssize_t n_fixed):
    """Join the two most alike of `k` clusters until `wanted` are left, and say where each has gone.

    The first `n_fixed` take in another only if it is the last one. `counts` is used up.
    """
    cdef float[:, ::1] by_cluster = np.ascontiguousarray(np.asarray(counts).T[:k])
    cdef double[::1] totals = np.asarray(by_cluster).sum(axis=1, dtype=np.float64)
    cdef float[:, ::1] losses = np.zeros((k, counts.shape[1]), np.float32)  # below the diagonal
    cdef int32_t[::1] into = np.arange(k, dtype=np.int32)
    cdef Py_ssize_t left, z, j, word, kept = 0, gone = 0, first
    cdef float least
    with nogil:
        for z in range(k):
            merging_losses(counts, by_cluster[z], totals, z, z, &losses[z, 0])
        for left in range(k, wanted, -1):
            least, first = INFINITY, n_fixed if left > n_fixed + 1 else 0
            for z in range(n_fixed, k):
                if into[z] == z:
                    for j in range(first, z):
                        if losses[z, j] < least and into[j] == j:
                            least, kept, gone = losses[z, j], j, z

            totals[kept] += totals[gone]
            for word in range(counts.shape[0]):
                if by_cluster[gone, word] > 0:
                    by_cluster[kept, word] += by_cluster[gone, word]
                    counts[word, kept] = by_cluster[kept, word]
            merging_losses(counts, by_cluster[kept], totals, kept, k, &losses[kept, 0])
            for z in range(kept + 1, k):
                losses[z, kept] = losses[kept, z]
                if into[z] == gone:
                    into[z] = kept
    return np.asarray(into)


def predict(texts, const float[:, ::1] mixtures, const float[:, ::1] table, float[::1] out):
    """At each non-zero of `texts`, the mean of the word's row of `table` under the text's mixture."""
    cdef const int64_t[::1] indptr = texts.indptr
    cdef const int32_t[::1] words = texts.indices
    cdef Py_ssize_t text, j
    cdef int64_t p
    cdef vec total
    with nogil:
        for text in range(mixtures.shape[0]):
            for p in range(indptr[text], indptr[text + 1]):
                total = vset(0)
                for j in range(table.shape[1] // WIDTH):
                    total = vfma(vload(&mixtures[text, j * WIDTH]), vload(&table[words[p], j * WIDTH]), total)
                out[p] = vsum(total)
