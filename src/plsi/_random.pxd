# Random numbers that depend on a key and a position, never on an order of drawing.

from libc.stdint cimport uint64_t


cdef inline uint64_t mix(uint64_t key, uint64_t position) noexcept nogil:
    """Output number `position` of the SplitMix64 generator that starts at `key`."""
    cdef uint64_t x = key + (position + 1) * 0x9E3779B97F4A7C15ULL
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ULL
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBULL
    return x ^ (x >> 31)


cdef inline double uniform(uint64_t key, uint64_t position) noexcept nogil:
    """Strictly between 0 and 1."""
    return (<long long>(mix(key, position) >> 12) + 0.5) * (1.0 / 4503599627370496.0)
