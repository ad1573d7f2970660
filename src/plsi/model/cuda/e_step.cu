// The walk over the non-zeros, where nearly all of a fit's time goes. It is bound by fetching the partners.
//
// A warp takes one segment of an item's non-zeros. It splits into teams of TEAM lanes, each team takes one
// non-zero at a time, and each lane fetches PACKS times 16 bytes of that non-zero's partner.

constexpr int TEAMS = WARP / TEAM;
constexpr int PER_PACK = sizeof(uint4) / sizeof(Stored);
constexpr int VALUES = PACKS * PER_PACK;
// A team fetches this many partners before it waits for the first.
constexpr int IN_FLIGHT = VALUES <= 32 ? 2 : 1;
// So many blocks share a multiprocessor. Left to itself, the compiler takes more registers and runs slower.
constexpr int RESIDENT = VALUES > 16 ? 1 : ROUNDED ? 6 : 5;

struct __align__(16) Segment {
    int64 start, length, item;
    int64 slot;  // Its row of `expected`.
};

// Where the lane's pack number p lies in an item, in values.
__device__ int place_of(int p) { return (p * TEAM + lane() % TEAM) * PER_PACK; }

__device__ void fetch(const Stored *item, int k, uint4 *packs) {
    UNROLLED for (int p = 0; p < PACKS; p++) {
        const uint4 *pack = reinterpret_cast<const uint4 *>(item + place_of(p));
        packs[p] = p + 1 < PACKS || place_of(p) < k ? __ldg(pack) : make_uint4(0, 0, 0, 0);
    }
}

__device__ void unpack(const uint4 *packs, float *values) {
    UNROLLED for (int p = 0; p < PACKS; p++) {
        const unsigned words[] = {packs[p].x, packs[p].y, packs[p].z, packs[p].w};
        UNROLLED for (int i = 0; i < 4; i++) {
#if ROUNDED
            values[8 * p + 2 * i] = __uint_as_float(words[i] << 16);
            values[8 * p + 2 * i + 1] = __uint_as_float(words[i] & 0xffff0000);
#else
            values[4 * p + i] = __uint_as_float(words[i]);
#endif
        }
    }
}

// A row of `expected` gets the segment's expected counts and then, at `stride`, its objective in bits.
// Both are divided by the item's total.
extern "C" __global__ void __launch_bounds__(BLOCK, RESIDENT) expect(
    const Segment *segments, const int *indices, const float *shares,
    const Stored *own, const Stored *other, const float *scale,
    float *expected, int64 n_segments, int k, int stride
) {
    if (warp() >= n_segments) return;
    const Segment segment = segments[warp()];
    const int length = segment.length;
    expected += segment.slot * (stride + SPARE);
    indices += segment.start;
    shares += segment.start;

    uint4 packs[IN_FLIGHT][PACKS];
    float scaled[VALUES], partner[VALUES], sums[VALUES] = {}, objective = 0;
    fetch(own + segment.item * stride, k, packs[0]);
    unpack(packs[0], scaled);
    UNROLLED for (int p = 0; p < PACKS; p++) {
        UNROLLED for (int i = 0; i < PER_PACK; i += 4) {
            const float4 four = *reinterpret_cast<const float4 *>(scale + place_of(p) + i);
            float *values = scaled + p * PER_PACK + i;
            values[0] *= four.x, values[1] *= four.y, values[2] *= four.z, values[3] *= four.w;
        }
    }

    for (int batch = 0; batch < length; batch += WARP) {
        // Past the end, the last non-zero is repeated with a share of 0.
        const int size = min(WARP, length - batch);
        const int indices_of_batch = indices[batch + min(lane(), size - 1)];
        const float shares_of_batch = lane() < size ? shares[batch + lane()] : 0;
        for (int first = 0; first < size; first += TEAMS * IN_FLIGHT) {
            const int entry = first + lane() / TEAM;
            UNROLLED for (int u = 0; u < IN_FLIGHT; u++) {
                const int index = __shfl_sync(WHOLE_WARP, indices_of_batch, entry + u * TEAMS);
                fetch(other + int64(index) * stride, k, packs[u]);
            }
            UNROLLED for (int u = 0; u < IN_FLIGHT; u++) {
                const float share = __shfl_sync(WHOLE_WARP, shares_of_batch, entry + u * TEAMS);
                unpack(packs[u], partner);
                float dots[2] = {};
                UNROLLED for (int i = 0; i < VALUES; i++) dots[i % 2] += scaled[i] * partner[i];
                const float dot = sum_of_lanes(dots[0] + dots[1], 1, TEAM);
                const float ratio = __fdividef(share, dot);
                UNROLLED for (int i = 0; i < VALUES; i++) sums[i] += ratio * partner[i];
                objective += share * __log2f(dot);
            }
        }
    }

    UNROLLED for (int i = 0; i < VALUES; i++) sums[i] = scaled[i] * sum_of_lanes(sums[i], TEAM, WARP);
    objective = sum_of_lanes(objective, TEAM, WARP);
    if (lane() == 0) expected[stride] = objective;
    UNROLLED for (int p = 0; p < PACKS; p++) {
        if (lane() >= TEAM || place_of(p) >= k) continue;
        UNROLLED for (int i = 0; i < PER_PACK; i += 4) {
            const float *values = sums + p * PER_PACK + i;
            float4 *four = reinterpret_cast<float4 *>(expected + place_of(p) + i);
            *four = make_float4(values[0], values[1], values[2], values[3]);
        }
    }
}

// Add up the rows firsts[i] to firsts[i + 1] of `expected` in the row items[i]. A warp takes WARP columns.
extern "C" __global__ void collect(
    const int64 *items, const int64 *firsts, float *expected, int64 n_pieces, int, int stride
) {
    const int pieces = stride / WARP + 1;
    const int64 i = warp() / pieces, column = warp() % pieces * WARP + lane(), width = stride + SPARE;
    if (warp() >= n_pieces || column > stride) return;
    float sum = 0;
    #pragma unroll 16
    for (int64 row = firsts[i]; row < firsts[i + 1]; row++) sum += expected[row * width + column];
    expected[items[i] * width + column] = sum;
}

// Each item's total count. The counts become shares of it, so that no sum of them overflows.
extern "C" __global__ void normalise(
    const int64 *indptr, float *counts, double *totals, int64 items, int, int
) {
    if (warp() >= items) return;
    const int64 start = indptr[warp()] + lane(), end = indptr[warp() + 1];
    double total = 0;
    for (int64 at = start; at < end; at += WARP) total += counts[at];
    total = sum_of_lanes(total);
    for (int64 at = start; at < end && total > 0; at += WARP) counts[at] /= total;
    totals[warp()] = total;
}
