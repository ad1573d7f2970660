"""What strings are made of, in one pass over their characters."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

import numpy as np

cdef extern from "Python.h":
    int PyUnicode_KIND(object)
    void* PyUnicode_DATA(object)
    uint32_t PyUnicode_READ(int, void*, Py_ssize_t)
    bint Py_UNICODE_ISALPHA(uint32_t)
    bint Py_UNICODE_ISALNUM(uint32_t)
    bint Py_UNICODE_ISUPPER(uint32_t)


cpdef enum Has:
    LETTER = 1
    CAPITAL = 2
    SMALL = 4  # a letter that is no capital
    DIGIT = 8
    HYPHEN = 16
    SIGN = 32  # any other character
    INNER_CAPITAL = 64  # after the first character
    LOOSE_END = 128  # a hyphen or a sign stands first or last


cdef inline uint8_t _kind(uint32_t code) noexcept:
    if Py_UNICODE_ISALPHA(code):
        return LETTER | (CAPITAL if Py_UNICODE_ISUPPER(code) else SMALL)
    if 0x300 <= code < 0x2000 and not Py_UNICODE_ISALNUM(code):  # accents and vowel signs
        return 0
    return DIGIT if Py_UNICODE_ISALNUM(code) else HYPHEN if code == 45 else SIGN


cdef uint8_t[256] KINDS = [_kind(code) for code in range(256)]
cdef uint64_t SEED = 0xCBF29CE484222325ULL


cdef inline uint64_t _mix(uint64_t mixed, uint32_t code) noexcept:
    """The packaged tagger knows its features by these hashes, so a change here needs a new fit."""
    mixed = (mixed ^ code) * 0x9E3779B97F4A7C15ULL
    return mixed ^ (mixed >> 32)


def describe(list strings):
    """For each string: a hash that is the same in every process, its bits of `Has`, and its length."""
    cdef int64_t[::1] hashes = np.empty(len(strings), np.int64)
    cdef uint8_t[::1] has = np.empty(len(strings), np.uint8)
    cdef int32_t[::1] lengths = np.empty(len(strings), np.int32)
    cdef Py_ssize_t i, at, size
    cdef uint64_t mixed
    cdef uint32_t code
    cdef uint8_t kind, first, later
    cdef str string
    cdef void* data
    cdef int width
    for i in range(len(strings)):
        string = <str?> strings[i]
        size, width, data = len(string), PyUnicode_KIND(string), PyUnicode_DATA(string)
        mixed, kind, first, later = SEED, 0, 0, 0
        for at in range(size):
            code = PyUnicode_READ(width, data, at)
            mixed = _mix(mixed, code)
            kind = KINDS[code] if code < 256 else _kind(code)
            if at:
                later |= kind
            else:
                first = kind
        hashes[i], lengths[i] = <int64_t> mixed, size
        has[i] = first | later | INNER_CAPITAL * (later & CAPITAL != 0)
        has[i] |= LOOSE_END * ((first | kind) & (HYPHEN | SIGN) != 0)
    return hashes.base, has.base, lengths.base


def hash_parts(list strings, const int64_t[::1] which, int size):
    """The hash of the first `size` characters of each of those strings, or of the last if `size` is negative."""
    cdef int64_t[::1] hashes = np.empty(len(which), np.int64)
    cdef Py_ssize_t i, at, length
    cdef uint64_t mixed
    cdef str string
    for i in range(which.shape[0]):
        string = <str?> strings[which[i]]
        mixed, length = SEED, len(string)
        for at in range(max(length + size, 0) if size < 0 else 0, length if size < 0 else min(size, length)):
            mixed = _mix(mixed, string[at])
        hashes[i] = <int64_t> mixed
    return hashes.base
