// How a factor is stored, and the kernels that only rewrite one. kernels.py defines these, among others:
//
//   ROUNDED  whether values are bfloat16, which is the upper half of a float
//   CLASSES  how many classes each lane takes when a warp holds one item
//
// A factor is (items, stride) values, with zeros behind the k classes. The last three arguments of every
// kernel are the number of its jobs, k and the stride.

typedef long long int64;
typedef unsigned long long uint64;

constexpr unsigned WHOLE_WARP = 0xffffffff;

#if ROUNDED
typedef unsigned short Stored;
__device__ float loaded(Stored value) { return __uint_as_float(unsigned(value) << 16); }
__device__ Stored stored(float value) { return (__float_as_uint(value) + 0x8000) >> 16; }
#else
typedef float Stored;
__device__ float loaded(Stored value) { return value; }
__device__ Stored stored(float value) { return value; }
#endif

#define UNROLLED _Pragma("unroll")
// The lane's class number i is the item's class z.
#define FOR_CLASSES(i, z, k) \
    UNROLLED for (int i = 0, z = lane(); i < CLASSES; i++, z += WARP) if (i + 1 < CLASSES || z < k)

__device__ int lane() { return threadIdx.x % WARP; }
__device__ int64 warp() { return (int64(blockIdx.x) * BLOCK + threadIdx.x) / WARP; }
__device__ int64 n_warps() { return int64(gridDim.x) * BLOCK / WARP; }

// The sum over the lanes whose numbers differ only in the bits from `low` up to, but without, `high`.
template <typename T>
__device__ T sum_of_lanes(T value, int low = 1, int high = WARP) {
    UNROLLED for (int bit = low; bit < high; bit *= 2) value += __shfl_xor_sync(WHOLE_WARP, value, bit);
    return value;
}

extern "C" __global__ void encode(const float *values, Stored *factor, int64 items, int k, int stride) {
    if (warp() >= items) return;
    FOR_CLASSES(i, z, k) factor[warp() * stride + z] = stored(values[warp() * k + z]);
}

extern "C" __global__ void decode(const Stored *factor, float *values, int64 items, int k, int stride) {
    if (warp() >= items) return;
    FOR_CLASSES(i, z, k) values[warp() * k + z] = loaded(factor[warp() * stride + z]);
}

// As in _random.pxd, so that a seed gives the same start on either device.
__device__ uint64 mix(uint64 key, uint64 position) {
    uint64 x = key + (position + 1) * 0x9E3779B97F4A7C15ULL;
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ULL;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBULL;
    return x ^ (x >> 31);
}

extern "C" __global__ void randomise(
    Stored *factor, uint64 key, int64 first, int64 items, int k, int stride
) {
    if (warp() >= items) return;
    const uint64 stream = mix(key, first + warp());
    FOR_CLASSES(i, z, k) {
        const uint64 bits = mix(stream, z / 2);
        const int draw = z % 2 ? bits & 0x7fffff : bits >> 41;
        factor[warp() * stride + z] = stored((draw + 0.5f) / 0x800000);
    }
}
