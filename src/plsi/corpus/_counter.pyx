"""Count 64-bit keys in a hash table that grows with the distinct keys only."""

from libc.stdint cimport int64_t, uint64_t

import numpy as np

cdef extern from *:
    """
    #if defined(__GNUC__)
    #define plsi_prefetch_slot(address) __builtin_prefetch(address, 1)
    #else
    #define plsi_prefetch_slot(address)
    #endif
    """
    void prefetch "plsi_prefetch_slot"(const void* address) noexcept nogil

cdef enum:
    AHEAD = 16  # keys between asking for a slot's memory and using it

cdef struct Slot:
    int64_t key
    int64_t count  # 0 in a free slot
    int64_t least


cdef inline uint64_t _home(int64_t key, int shift) noexcept nogil:
    cdef uint64_t mixed = <uint64_t> key * 0x9E3779B97F4A7C15ULL
    return ((mixed ^ (mixed >> 32)) * 0xD6E8FEB86659FD93ULL) >> shift


cdef class Counter:
    """For each key, the sum of its counts and the least of the values that came with it."""

    cdef object table
    cdef Slot* slots
    cdef int shift
    cdef uint64_t mask
    cdef Py_ssize_t size

    def __cinit__(self):
        self._allocate(10)

    cdef _allocate(self, int bits):
        cdef int64_t[:, ::1] view = np.zeros((<Py_ssize_t> 1 << bits, 3), np.int64)
        self.table = view.base
        self.slots = <Slot*> &view[0, 0]
        self.shift = 64 - bits
        self.mask = (<uint64_t> 1 << bits) - 1
        self.size = 0

    cdef inline int64_t _put(self, int64_t key, int64_t count, int64_t value) noexcept:
        cdef uint64_t at = _home(key, self.shift)
        while self.slots[at].count and self.slots[at].key != key:
            at = (at + 1) & self.mask
        cdef Slot* slot = self.slots + at
        if not slot.count:
            slot.key, slot.least = key, value
            self.size += 1
        slot.least = min(slot.least, value)
        slot.count += count
        return slot.least

    cdef _reserve(self, Py_ssize_t more):
        cdef int bits = 64 - self.shift
        while 4 * (self.size + more) > <Py_ssize_t> 3 << bits:
            bits += 1
        if bits == 64 - self.shift:
            return
        old = self.table  # keeps the slots alive while they move
        cdef Slot* slots = self.slots
        cdef Py_ssize_t i
        self._allocate(bits)
        for i in range(len(old)):
            if slots[i].count:
                self._put(slots[i].key, slots[i].count, slots[i].least)

    def add(self, const int64_t[::1] keys, const int64_t[::1] counts=None, const int64_t[::1] values=None):
        """Without `counts` each key counts once. A key whose count is not positive is left out."""
        cdef Py_ssize_t i, n = keys.shape[0]
        cdef bint counted = counts is not None, valued = values is not None
        if (counted and counts.shape[0] != n) or (valued and values.shape[0] != n):
            raise ValueError("keys, counts and values differ in length")
        self._reserve(n)
        for i in range(n):
            if i + AHEAD < n:
                prefetch(self.slots + _home(keys[i + AHEAD], self.shift))
            if not counted or counts[i] > 0:
                self._put(keys[i], counts[i] if counted else 1, values[i] if valued else 0)

    def number(self, const int64_t[::1] keys):
        """Count the keys, and number them from 0 as they first appear: that is their least value."""
        result = np.empty(keys.shape[0], np.int64)
        cdef int64_t[::1] numbers = result
        cdef Py_ssize_t i, n = keys.shape[0]
        self._reserve(n)
        for i in range(n):
            if i + AHEAD < n:
                prefetch(self.slots + _home(keys[i + AHEAD], self.shift))
            numbers[i] = self._put(keys[i], 1, self.size)
        return result

    def items(self):
        """The keys, their counts and their least values, as the rows of one array, in no set order."""
        result = np.empty((3, self.size), np.int64)
        cdef int64_t[:, ::1] out = result
        cdef Py_ssize_t i, n = 0
        for i in range(<Py_ssize_t> self.mask + 1):
            if self.slots[i].count:
                out[0, n], out[1, n], out[2, n] = self.slots[i].key, self.slots[i].count, self.slots[i].least
                n += 1
        return result

    def __len__(self):
        return self.size

    def __reduce__(self):
        return Counter, (), self.items()

    def __setstate__(self, items):
        self.add(*items)
