"""Walk a trie of phrases along a text.

The first nodes are the words themselves. The edges from a node are those from first_edge[node] to
first_edge[node + 1], in the order of their words, and edge e leads to the e-th node after the words.
"""

from libc.stdint cimport int32_t, int64_t

import numpy as np


def match(
    const int32_t[::1] words, const int64_t[::1] first_edge, const int32_t[::1] edge_word,
    const int32_t[::1] phrase_of_node, bint longest, int64_t room,
):
    """Rows of (phrase, start, end), and how many there are. Only the first `room` are written.

    If `longest`, only the longest phrase at a place counts, and the search goes on after it.
    """
    cdef int64_t[:, ::1] found = np.empty((room + 1, 3), np.int64)
    cdef int64_t n_words = phrase_of_node.shape[0] - edge_word.shape[0]
    cdef int64_t start = 0, n = 0, end, resume, node, low, high, middle, row
    with nogil:
        while start < words.shape[0]:
            node, end, resume, row = words[start], start + 1, start + 1, -1
            while True:
                if phrase_of_node[node] >= 0:
                    if row < 0 or not longest:
                        row = min(n, room)
                        n += 1
                    found[row, 0], found[row, 1], found[row, 2] = phrase_of_node[node], start, end
                    resume = end if longest else resume
                low, high = first_edge[node], first_edge[node + 1]
                if low == high or end == words.shape[0]:
                    break
                while high - low > 1:
                    middle = (low + high) // 2
                    low, high = (middle, high) if edge_word[middle] <= words[end] else (low, middle)
                if edge_word[low] != words[end]:
                    break
                node, end = n_words + low, end + 1
            start = resume
    return found.base, n
