# From one item's expected counts to its next vector. Part of _em.pyx.
#
# The log-probabilities move on past the EM update by Nesterov's rule:
#     velocity = (update - now) + momentum velocity,    next = update + push velocity.

cdef struct Step:  # see plsi.model.backend.Step
    float beta
    float floor
    float momentum
    float push

cdef enum:
    GROUP = 16  # items whose M steps are taken together: a multiple of WIDTH

cdef float FLOOR = -60  # as plsi.model.backend.FLOOR
cdef float LIMIT = 2  # the largest velocity, in bits


cdef inline vec power(vec log_p, float exponent, float floor) noexcept nogil:
    return vexp2(vmul(vset(exponent), vmax(log_p, vset(floor))))


cdef inline vec extrapolate(Step step, vec update, vec tempered, vec *velocity) noexcept nogil:
    """The next log-probabilities, from the logarithms of the update and of the tempered vector."""
    cdef vec x = vmax(update, vset(step.floor))
    cdef vec v = vfma(vset(step.momentum), velocity[0], vfma(tempered, vset(-1 / step.beta), x))
    velocity[0] = v = vmax(vset(-LIMIT), vmin(vset(LIMIT), v))
    return vmax(vfma(vset(step.push), v, x), vset(step.floor))


cdef float m_step(
    const Walk *s, Step step, float *p, const float *own, float *velocity, float *out, float *spare
) noexcept nogil:
    """Turn the expected counts `p`, which sum to 1, into the next tempered vector `out`.

    Leaves the untempered vector in `p`, and returns its sum. Without a velocity the update is EM's own.
    """
    cdef Py_ssize_t vectors = s.other.width // WIDTH, i, j
    cdef const float *scale = s.scale
    cdef vec x, v, total = vset(0)
    cdef float norm
    if velocity == NULL:
        for i in range(vectors):
            vstore(out + i * WIDTH, power(vlog2(vload(p + i * WIDTH)), step.beta, step.floor))
        return 1
    # The loops are short because the processor overlaps many rounds of a short one, and few of a long one.
    for i in range(vectors):
        vstore(p + i * WIDTH, vlog2(vload(p + i * WIDTH)))
        vstore(spare + i * WIDTH, vlog2(vload(own + i * WIDTH)))
    for i in range(vectors):
        j = i * WIDTH
        v = vload(velocity + j)
        x = extrapolate(step, vload(p + j), vload(spare + j), &v)
        vstore(velocity + j, v)
        vstore(spare + j, vwhere_less(vset(0), vload(scale + j), x, vset(FLOOR)))
    for i in range(vectors):
        x = vexp2(vload(spare + i * WIDTH))
        vstore(p + i * WIDTH, x)
        total = vadd(total, x)
    norm = vsum(total)
    v = vset(log2f(norm))
    for i in range(vectors):
        vstore(out + i * WIDTH, power(vsub(vload(spare + i * WIDTH), v), step.beta, FLOOR))
    return norm


cdef inline void extrapolate_packed(
    const Walk *s, Step step, float *p, const float *own, float *velocity
) noexcept nogil:
    """Turn the expected counts `p` into the next log-probabilities. `own` and `velocity` are packed."""
    cdef Py_ssize_t stride = s.other.stride, i, j
    cdef const float *scale = s.scale + stride
    cdef vec words, first, second
    for i in range(stride // WIDTH):
        j = i * WIDTH
        words, first = vload(own + j), vload(velocity + j)
        second = vsecond(first)
        vstore(p + j, extrapolate(step, vrough_log2(vload(p + j)), vrough_log2(words), &first))
        words = vrough_log2(vsecond(words))
        vstore(p + stride + j, extrapolate(step, vrough_log2(vload(p + stride + j)), words, &second))
        vstore(velocity + j, vpack(first, vwhere_less(vset(0), vload(scale + j), second, vset(0))))


cdef inline float exponentiate(const Factor *f, float beta, float *p, float *rest) noexcept nogil:
    """Split each weight 2^p into its power beta, in `p`, and its power 1 - beta. Returns the weights' sum."""
    cdef vec x, tempered, total = vset(0), lanes = vload(LANE), k = vset(f.k)
    cdef Py_ssize_t i
    for i in range(f.width // WIDTH):
        x = vload(p + i * WIDTH)
        tempered = vwhere_less(lanes, k, vexp2(vmul(x, vset(beta))), vset(0))
        x = vexp2(vmul(x, vset(1 - beta)))
        vstore(p + i * WIDTH, tempered)
        vstore(rest + i * WIDTH, x)
        total = vfma(tempered, x, total)
        lanes = vadd(lanes, vset(WIDTH))
    return vsum(total)


cdef inline void store_packed(
    Py_ssize_t stride, float beta, const float *tempered, const float *rest, float factor, float *out,
    float share, float *mass
) noexcept nogil:
    """Store `tempered` times `factor`, and add `share` times the weights, as they were rounded, to `mass`.

    To first order, rounding t to r turns the weight t rest into (t + (r - t) / beta) rest.
    """
    cdef vec of_exact = vset(share * (1 - 1 / beta)), of_rounded = vset(share / (beta * factor))
    cdef vec first, second, words
    cdef Py_ssize_t i, j
    for i in range(stride // WIDTH):
        j = i * WIDTH
        first, second = vload(tempered + j), vload(tempered + stride + j)
        words = vpack(vmul(first, vset(factor)), vmul(second, vset(factor)))
        vstore(out + j, words)
        first = vfma(words, of_rounded, vmul(first, of_exact))
        vstore(mass + j, vfma(first, vload(rest + j), vload(mass + j)))
        j += stride
        second = vfma(vsecond(words), of_rounded, vmul(second, of_exact))
        vstore(mass + j, vfma(second, vload(rest + j), vload(mass + j)))


cdef void packed_m_steps(
    const Walk *s, Step step, const Factor *now, const Factor *speed, const Factor *new,
    const int64_t *items, Py_ssize_t n, const double *totals, float *work, double *class_totals
) noexcept nogil:
    """The M steps of up to GROUP items, whose expected counts begin `work`, which is 2 GROUP + 1 items long.

    Each stage is done for all the items, so that the processor need not wait for one item's sum.
    """
    cdef Py_ssize_t width = now.width, i, j
    cdef float *rest = work + GROUP * width
    cdef float *mass = rest + GROUP * width
    cdef float norms[GROUP]
    cdef float factors[GROUP]
    cdef double total = 0
    for i in range(GROUP):
        norms[i] = 1
    for i in range(n):
        extrapolate_packed(s, step, work + i * width, item_of(now, items[i]), item_of(speed, items[i]))
        total += totals[items[i]]
    for i in range(n):
        norms[i] = exponentiate(now, step.beta, work + i * width, rest + i * width)
    for i in range(GROUP // WIDTH):
        vstore(factors + i * WIDTH, vexp2(vmul(vset(-step.beta), vlog2(vload(norms + i * WIDTH)))))
    memset(mass, 0, width * sizeof(float))
    for i in range(n):
        store_packed(
            now.stride, step.beta, work + i * width, rest + i * width, factors[i], item_of(new, items[i]),
            totals[items[i]] / total / norms[i], mass,
        )
    for j in range(now.k):
        class_totals[j] += total * mass[j]


cdef void m_steps(
    const Walk *s, Step step, const Factor *now, const Factor *speed, const Factor *new,
    const int64_t *items, Py_ssize_t n, const double *totals, float *work, double *class_totals
) noexcept nogil:
    """As `packed_m_steps`, in full precision. `speed` may be NULL."""
    cdef Py_ssize_t width = now.width, i, j
    cdef float *values = work + GROUP * width
    cdef float *velocity = values + 2 * width if speed else NULL
    cdef float *p
    cdef double share
    for i in range(n):
        p = work + i * width
        if speed:
            load(speed, items[i], velocity)
        share = totals[items[i]] / m_step(s, step, p, item_of(now, items[i]), velocity, values, values + width)
        if speed:
            store(speed, items[i], velocity)
        store(new, items[i], values)
        for j in range(now.k):
            class_totals[j] += share * p[j]
