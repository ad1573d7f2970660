# A module that cimports this file is built once per instruction set (setup.py).

from libc.stdint cimport uint64_t

cdef extern from "_simd.h" nogil:
    ctypedef struct vec:
        pass

    enum:
        WIDTH  # floats in a vec
        REGISTERS

    vec vload(const float *p)
    vec vload_once(const float *p)
    void vstore(float *p, vec a)
    vec vset(float x)
    vec vadd(vec a, vec b)
    vec vsub(vec a, vec b)
    vec vmul(vec a, vec b)
    vec vdiv(vec a, vec b)
    vec vmin(vec a, vec b)
    vec vmax(vec a, vec b)
    vec vfma(vec a, vec b, vec c)  # a b + c
    vec vabs(vec a)
    vec vsqrt(vec a)
    vec vpack(vec first, vec second)
    vec vsecond(vec words)
    vec vlog2(vec a)
    vec vrough_log2(vec a)
    vec vexp2(vec a)
    vec vwhere_less(vec a, vec b, vec yes, vec no)
    unsigned vmask_less(vec a, vec b)  # bit i is set where a[i] < b[i]
    int lowest_bit(unsigned mask)
    float vsum(vec a)
    void vsum4(float *out, vec a, vec b, vec c, vec d)
    void prefetch(const void *p)
    void prefetch_to_write(const void *p)
    uint64_t flush_denormals()
    void restore_denormals(uint64_t state)
