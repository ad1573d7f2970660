cdef class Vocabulary:
    cdef readonly list strings
    cdef readonly dict ids
    cdef object _lower_array
    cdef int[::1] _lower

    cpdef int add(self, str string) except -1
