"""Give each distinct string a number."""

import numpy as np

from plsi.scripts import lower_case


cdef class Vocabulary:
    """`strings[i]` has the id i, `ids` is the inverse, and `lower[i]` is the id of its lower case."""

    def __init__(self, strings=()):
        self.strings = []
        self.ids = {}
        self._lower = self._lower_array = np.zeros(1024, np.int32)
        self.add("")
        for string in strings:
            self.add(string)

    cpdef int add(self, str string) except -1:
        known = self.ids.get(string)
        if known is not None:
            return known
        # The lower case comes first, so that adding `strings` in order gives the same ids again.
        cdef str folded = string.lower() if string.isascii() else lower_case(string)  # ASCII spares a call
        cdef int lower = len(self.strings) if folded == string else self.add(folded)
        cdef int new = len(self.strings)
        if new == self._lower.shape[0]:
            self._lower = self._lower_array = np.resize(self._lower_array, 2 * <Py_ssize_t> new)
        self._lower[new] = lower
        self.strings.append(string)
        self.ids[string] = new
        return new

    @property
    def lower(self):
        return self._lower_array[:len(self.strings)]

    def __len__(self):
        return len(self.strings)

    def __reduce__(self):
        return Vocabulary, (self.strings,)
