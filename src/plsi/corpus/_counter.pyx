"""Number and count 64-bit keys, in a hash table that grows with the distinct keys only."""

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
    int64_t count
    int64_t number  # from 1; 0 in a free slot


cdef inline uint64_t _home(int64_t key, int shift) noexcept nogil:
    cdef uint64_t mixed = <uint64_t> key * 0x9E3779B97F4A7C15ULL
    return ((mixed ^ (mixed >> 32)) * 0xD6E8FEB86659FD93ULL) >> shift


cdef class Counter:
    """Keys are numbered from 0 as they first appear."""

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

    cdef inline Slot* _slot(self, int64_t key) noexcept nogil:
        cdef uint64_t at = _home(key, self.shift)
        while self.slots[at].number and self.slots[at].key != key:
            at = (at + 1) & self.mask
        return self.slots + at

    cdef _grow(self):
        old = self.table  # keeps the slots alive while they move
        cdef Slot* slots = self.slots
        cdef Py_ssize_t i
        self._allocate(65 - self.shift)
        for i in range(len(old)):
            if slots[i].number:
                self._slot(slots[i].key)[0] = slots[i]

    def number(self, const int64_t[::1] keys, const int64_t[::1] counts=None):
        """The number of each key. Without `counts` each counts once."""
        cdef int64_t[::1] numbers = np.empty(keys.shape[0], np.int64)
        cdef Py_ssize_t i, n = keys.shape[0]
        cdef bint counted = counts is not None
        cdef Slot* slot
        if counted and counts.shape[0] != n:
            raise ValueError("keys and counts differ in length")
        with nogil:
            for i in range(n):
                if i + AHEAD < n:
                    prefetch(self.slots + _home(keys[i + AHEAD], self.shift))
                slot = self._slot(keys[i])
                if not slot.number:
                    self.size += 1
                    slot.key, slot.number = keys[i], self.size
                slot.count += counts[i] if counted else 1
                numbers[i] = slot.number - 1
                if 2 * <uint64_t> self.size > self.mask:
                    with gil:
                        self._grow()
        return numbers.base

    def find(self, const int64_t[::1] keys):
        """The number of each key, or -1. Many threads may do this at once."""
        cdef int64_t[::1] numbers = np.empty(keys.shape[0], np.int64)
        cdef Py_ssize_t i, n = keys.shape[0]
        with nogil:
            for i in range(n):
                if i + AHEAD < n:
                    prefetch(self.slots + _home(keys[i + AHEAD], self.shift))
                numbers[i] = self._slot(keys[i]).number - 1
        return numbers.base

    def items(self):
        """The keys and their counts, by number."""
        cdef int64_t[:, ::1] out = np.empty((2, self.size), np.int64)
        cdef Slot* slot
        cdef uint64_t at
        for at in range(self.mask + 1):
            slot = self.slots + at
            if slot.number:
                out[0, slot.number - 1], out[1, slot.number - 1] = slot.key, slot.count
        return out.base

    def __len__(self):
        return self.size
