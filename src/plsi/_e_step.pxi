# The walk over one item's non-zeros, where nearly all of a fit's time goes. Part of _em.pyx.

cdef enum:
    BATCH = 64  # non-zeros whose addresses, weights and logarithms are computed together

cdef struct Walk:
    const int64_t *indptr
    const int32_t *indices
    const float *data
    int64_t nnz
    Factor other
    const float *scale
    int ahead  # how many non-zeros ahead vectors are prefetched: as many as the first-level cache can spare
    bint scoring  # whether the objective is wanted

cdef struct Batch:
    const float *partner[BATCH]
    const float *soon[BATCH]  # the partner to prefetch meanwhile
    float weight[BATCH]
    float dot[BATCH]
    float ratio[BATCH]


cdef Walk walk_over(matrix, Factor other, const float[::1] scale, bint scoring):
    cdef const int64_t[::1] indptr = matrix.indptr
    cdef const int32_t[::1] indices = matrix.indices
    cdef const float[::1] data = matrix.data
    cdef int ahead = max(4, min(BATCH, 2048 // other.stride))
    return Walk(&indptr[0], &indices[0], &data[0], data.shape[0], other, &scale[0], ahead, scoring)


cdef inline void dots(
    const vec *own, const float **b, const float **soon, size_t n, bint packed, float *out
) noexcept nogil:
    """out[i] = own . b[i] for four partners of `n` vectors, while two later ones are fetched."""
    cdef vec d[4]
    cdef vec e[4]
    cdef size_t line, lane, at, i
    for i in range(4):
        d[i] = e[i] = vset(0)
    for line in range(n // PER_LINE):
        prefetch(soon[0] + line * LINE)
        prefetch(soon[1] + line * LINE)
        for lane in range(PER_LINE):
            add_products(own, b, line * PER_LINE + lane, n, packed, d, e)
    for at in range(n - n % PER_LINE, n):
        add_products(own, b, at, n, packed, d, e)
    fetch_tails(soon, n)
    for i in range(4 if packed else 0):
        d[i] = vadd(d[i], e[i])
    vsum4(out, d[0], d[1], d[2], d[3])


cdef inline void add_products(
    const vec *own, const float **b, size_t at, size_t n, bint packed, vec *d, vec *e
) noexcept nogil:
    cdef vec x, first = vload_once(<float *>(own + at))
    cdef vec second = vload_once(<float *>(own + n + at)) if packed else first
    cdef size_t i
    for i in range(4):
        x = vload_once(b[i] + at * WIDTH) if packed else vload(b[i] + at * WIDTH)
        d[i], e[i] = vfma(first, x, d[i]), vfma(second, vsecond(x), e[i])


cdef inline void add_scaled(
    vec *sums, const float **partners, const float **later, size_t n, bint packed, const float *ratio
) noexcept nogil:
    """sums += ratio[i] partners[i] for four partners, while two later ones are fetched."""
    cdef vec r[4]
    cdef const float *b[4]  # copies, which the stores cannot alias
    cdef const float *soon[2]
    cdef size_t line, lane, at, i
    for i in range(4):
        r[i], b[i] = vset(ratio[i]), partners[i]
    soon[0], soon[1] = later[0], later[1]
    for line in range(n // PER_LINE):
        prefetch(soon[0] + line * LINE)
        prefetch(soon[1] + line * LINE)
        for lane in range(PER_LINE):
            add_multiples(sums, b, line * PER_LINE + lane, n, packed, r)
    for at in range(n - n % PER_LINE, n):
        add_multiples(sums, b, at, n, packed, r)
    fetch_tails(soon, n)


cdef inline void add_multiples(
    vec *sums, const float **b, size_t at, size_t n, bint packed, const vec *r
) noexcept nogil:
    cdef vec x, first = sums[at], second = sums[n + at] if packed else first
    cdef size_t i
    for i in range(4):
        x = vload_once(b[i] + at * WIDTH) if packed else vload(b[i] + at * WIDTH)
        first, second = vfma(r[i], x, first), vfma(r[i], vsecond(x), second)
    sums[at] = first
    if packed:
        sums[n + at] = second


cdef inline void fetch_tails(const float **soon, size_t n) noexcept nogil:
    """A partner need not start on a cache line, so it may end on one more."""
    prefetch(soon[0] + n * WIDTH - 1)
    prefetch(soon[1] + n * WIDTH - 1)


cdef void prepare(const Walk *s, int64_t p, int64_t end, int64_t then, float unit, Batch *batch) noexcept nogil:
    """The batch from non-zero p on, filled up with weight 0. After `end` comes `then`."""
    cdef const float *start = s.other.start
    cdef const uint32_t *now = <const uint32_t *>s.indices + p
    cdef const float *counts = s.data + p
    cdef uint64_t stride = <uint32_t>s.other.stride
    cdef Py_ssize_t n = min(end - p, BATCH), ahead = s.ahead, i, j
    cdef vec weights
    if max(p, then) + 2 * BATCH <= s.nnz:  # reading on into the next item's non-zeros spares a special case
        for i in range((n + 7) >> 3):
            prefetch(now + 8 * i + 2 * BATCH)
            prefetch(counts + 8 * i + 2 * BATCH)
            for j in range(8):
                batch.partner[8 * i + j] = start + now[8 * i + j] * stride
                batch.soon[8 * i + j] = start + now[8 * i + j + ahead] * stride
        if then != end and p + n == end:
            for i in range(min(ahead, n)):
                batch.soon[n - min(ahead, n) + i] = start + s.indices[then + i] * stride
    else:
        for i in range(BATCH):
            batch.partner[i] = batch.soon[i] = start + now[min(i, n - 1)] * stride
            batch.weight[i] = counts[min(i, n - 1)]
        counts = batch.weight
    for i in range(((n + 3 & ~3) + WIDTH - 1) // WIDTH):
        weights = vmul(vload(counts + i * WIDTH), vset(unit))
        vstore(batch.weight + i * WIDTH, vwhere_less(vload(LANE + i * WIDTH), vset(n), weights, vset(0)))


cdef float score(const Batch *batch, Py_ssize_t n) noexcept nogil:
    """sum weight log2(dot)"""
    cdef vec dot, logs = vset(0)
    cdef Py_ssize_t i
    for i in range((n + WIDTH - 1) // WIDTH):
        dot = vwhere_less(vload(LANE + i * WIDTH), vset(n), vload(batch.dot + i * WIDTH), vset(1))
        logs = vfma(vload(batch.weight + i * WIDTH), vlog2(dot), logs)
    return vsum(logs)


cdef inline double gather(
    const Walk *s, int64_t p, int64_t end, int64_t then, const vec *own, float unit, vec *sums,
    size_t length, bint packed
) noexcept nogil:
    """Add weight / (own . b) times b to sums, for each non-zero's partner b. Returns sum weight log2(own . b)."""
    cdef Batch batch
    cdef double total = 0
    cdef Py_ssize_t i, j, n, filled
    while p < end:
        prepare(s, p, end, then, unit, &batch)
        n = min(end - p, BATCH)
        filled = n + 3 & ~3
        # Each quad's dot products overlap the last one's division, which would otherwise be waited for.
        for i in range(0, filled + 4, 4):
            if i < filled:
                dots(own, batch.partner + i, batch.soon + max(0, i - 2), length, packed, batch.dot + i)
                for j in range(4):
                    batch.ratio[i + j] = batch.weight[i + j] / batch.dot[i + j]
            if i > 0:
                j = min(i, filled - 2)
                add_scaled(sums, batch.partner + i - 4, batch.soon + j, length, packed, batch.ratio + i - 4)
        if s.scoring:
            total += score(&batch, n)
        p += n
    return total


cdef inline double expect(
    const Walk *s, int64_t p, int64_t end, int64_t then, const float *own, float unit, float *out,
    vec *scaled, vec *sums, size_t vectors, bint packed
) noexcept nogil:
    cdef size_t i
    cdef double objective
    for i in range(vectors):
        scaled[i] = vmul(vload(own + i * WIDTH), vload(s.scale + i * WIDTH))
        sums[i] = vsub(scaled[i], scaled[i])  # a plain 0 would be compiled to a slow memset
    objective = gather(s, p, end, then, scaled, unit, sums, vectors >> packed, packed)
    for i in range(vectors):
        vstore(out + i * WIDTH, vfma(scaled[i], sums[i], vload(out + i * WIDTH)))
    return objective


cdef inline bint in_registers(
    const Walk *s, int64_t p, int64_t end, int64_t then, const float *own, float unit, float *out,
    double *objective, size_t vectors
) noexcept nogil:
    """Do the work if items have this constant length, and two of them fit the registers."""
    cdef vec scaled[16]
    cdef vec sums[16]
    if 2 * vectors > REGISTERS or <size_t>s.other.width != vectors * WIDTH:
        return False
    if vectors % 2 == 0 and s.other.packed:
        objective[0] = expect(s, p, end, then, own, unit, out, scaled, sums, vectors, True)
    else:
        objective[0] = expect(s, p, end, then, own, unit, out, scaled, sums, vectors, False)
    return True


cdef double e_step(
    const Walk *s, int64_t p, int64_t end, int64_t then, const float *own, double total, float *out,
    float *work
) noexcept nogil:
    """Add to `out` the expected counts of non-zeros p to end, over their item's `total`.

    Returns their part of the objective. `work` is two items long.
    """
    cdef float unit = 1 / total
    cdef size_t vectors = s.other.width // WIDTH
    cdef vec *scaled = <vec *>work
    cdef double bits
    if (
        in_registers(s, p, end, then, own, unit, out, &bits, 1)
        or in_registers(s, p, end, then, own, unit, out, &bits, 2)
        or in_registers(s, p, end, then, own, unit, out, &bits, 3)
        or in_registers(s, p, end, then, own, unit, out, &bits, 4)
        or in_registers(s, p, end, then, own, unit, out, &bits, 5)
        or in_registers(s, p, end, then, own, unit, out, &bits, 6)
        or in_registers(s, p, end, then, own, unit, out, &bits, 7)
        or in_registers(s, p, end, then, own, unit, out, &bits, 8)
        or in_registers(s, p, end, then, own, unit, out, &bits, 10)
        or in_registers(s, p, end, then, own, unit, out, &bits, 13)
        or in_registers(s, p, end, then, own, unit, out, &bits, 14)
        or in_registers(s, p, end, then, own, unit, out, &bits, 16)
    ):
        pass
    elif s.other.packed:
        bits = expect(s, p, end, then, own, unit, out, scaled, scaled + vectors, vectors, True)
    else:
        bits = expect(s, p, end, then, own, unit, out, scaled, scaled + vectors, vectors, False)
    return bits * total * M_LN2


cdef inline double whole_e_step(
    const Walk *s, Py_ssize_t item, const float *own, double total, float *out, float *work
) noexcept nogil:
    """Give `out` an item's expected counts. `work` is two items long."""
    cdef int64_t end = s.indptr[item + 1]
    memset(out, 0, s.other.width * sizeof(float))
    return e_step(s, s.indptr[item], end, end, own, total, out, work)
