# How a factor is stored. Part of _em.pyx.
#
# A factor is a float32 array of (items, stride), with room for one more line behind it. With a stride under k
# it is packed: word j holds the classes j and j + stride (see vpack). Kernels work on whole vectors, so they
# read on into the next item, and give those lanes no weight.

cdef enum:
    LINE = 16  # floats in a cache line
    PER_LINE = LINE // WIDTH

VECTOR = WIDTH  # a packed factor's stride is a multiple of this

cdef float LANE[64]
LANE[:] = list(range(64))

cdef struct Factor:
    float *start
    Py_ssize_t stride
    Py_ssize_t k
    Py_ssize_t width  # of an unpacked item
    bint packed


cdef Factor factor_of(const float[:, ::1] array, Py_ssize_t k):
    cdef Py_ssize_t stride = array.shape[1]
    cdef Py_ssize_t width = 2 * stride if stride < k else (k + WIDTH - 1) // WIDTH * WIDTH
    return Factor(<float *>&array[0, 0], stride, k, width, stride < k)


cdef inline float *item_of(const Factor *f, Py_ssize_t item) noexcept nogil:
    return f.start + item * f.stride


cdef inline void load(const Factor *f, Py_ssize_t item, float *values) noexcept nogil:
    cdef const float *words = item_of(f, item)
    cdef Py_ssize_t stride = f.stride, i
    cdef vec x
    if not f.packed:
        memcpy(values, words, f.k * sizeof(float))
        return
    for i in range(stride // WIDTH):
        x = vload(words + i * WIDTH)
        vstore(values + i * WIDTH, x)
        vstore(values + i * WIDTH + stride, vsecond(x))


cdef inline void store(const Factor *f, Py_ssize_t item, const float *values) noexcept nogil:
    cdef float *words = item_of(f, item)
    cdef Py_ssize_t stride = f.stride, i, j
    cdef vec second
    if not f.packed:
        memcpy(words, values, f.k * sizeof(float))
        return
    for i in range(stride // WIDTH):
        j = stride + i * WIDTH
        second = vload(values + j)
        if j + WIDTH > f.k:  # what lies past the classes would show in the first value's last bits
            second = vwhere_less(vload(LANE), vset(f.k - j), second, vset(0))
        vstore(words + i * WIDTH, vpack(vload(values + i * WIDTH), second))


cdef inline void fetch(const float *start, Py_ssize_t floats) noexcept nogil:
    cdef Py_ssize_t line
    for line in range((floats + LINE - 1) // LINE):
        prefetch(start + line * LINE)


cdef inline void claim(const float *start, Py_ssize_t floats) noexcept nogil:
    """Fetch for writing. Other cores have read the old values, and may be a long way off."""
    cdef Py_ssize_t line
    for line in range((floats + LINE - 1) // LINE):
        prefetch_to_write(start + line * LINE)


cdef class Scratch:
    """Room for some unpacked items, aligned, for each thread."""

    cdef object array
    cdef float *start
    cdef Py_ssize_t stride

    def __init__(self, int n_threads, Py_ssize_t floats):
        # A page apart, or one core's prefetcher steals the next one's lines.
        self.stride = floats // LINE * LINE + 1024
        self.array = np.zeros(n_threads * self.stride + LINE, np.float32)
        self.start = <float *>((<size_t>self.array.ctypes.data + 63) & ~<size_t>63)

    @cython.final
    cdef float *of(self, int thread) noexcept nogil:
        return self.start + thread * self.stride
