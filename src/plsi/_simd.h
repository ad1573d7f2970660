/* Float32 vector primitives: AVX-512, AVX2, or portable code, by the flags of this build.
 * Loads and stores need no alignment, but are fastest on it. */
#ifndef PLSI_SIMD_H
#define PLSI_SIMD_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#if defined(__x86_64__) || defined(_M_X64)
#include <immintrin.h>
#endif

#ifdef __GNUC__
#define PLSI_INLINE static inline __attribute__((always_inline))
#define prefetch(p) __builtin_prefetch(p)
#define prefetch_to_write(p) __builtin_prefetch(p, 1)
#define lowest_bit __builtin_ctz
/* Makes `cdef inline` binding, so that constant arguments unroll loops and keep vectors in registers. */
#undef CYTHON_INLINE
#define CYTHON_INLINE inline __attribute__((always_inline))
#else
#define PLSI_INLINE static __forceinline
#define prefetch(p) ((void)(p))
#define prefetch_to_write(p) ((void)(p))
PLSI_INLINE int lowest_bit(unsigned mask) {
    int bit = 0;
    while (!(mask >> bit & 1)) bit++;
    return bit;
}
#endif

#if defined(__AVX512F__)

#define WIDTH 16
#define REGISTERS 32
typedef __m512 vec;
#define vload _mm512_loadu_ps
#define vstore _mm512_storeu_ps
#define vset _mm512_set1_ps
#define vadd _mm512_add_ps
#define vsub _mm512_sub_ps
#define vmul _mm512_mul_ps
#define vdiv _mm512_div_ps
#define vmin _mm512_min_ps
#define vmax _mm512_max_ps
#define vfma _mm512_fmadd_ps
#define vsqrt _mm512_sqrt_ps
#define vsum _mm512_reduce_add_ps
#define vbits(op, a, b) _mm512_castsi512_ps(_mm512_##op(_mm512_castps_si512(a), b))
#define viadd(a, b) vbits(add_epi32, a, _mm512_castps_si512(b))
#define visub(a, b) vbits(sub_epi32, a, _mm512_castps_si512(b))
#define vshift_up(a, n) vbits(slli_epi32, a, n)
#define vshift_down(a, n) vbits(srai_epi32, a, n)
#define vmantissa_bits(a) vbits(and_si512, a, _mm512_set1_epi32(0x7FFFFF))
#define vfrom_int(a) _mm512_cvtepi32_ps(_mm512_castps_si512(a))
#define vmask_less(a, b) ((unsigned)_mm512_cmp_ps_mask(a, b, _CMP_LT_OQ))
#define vwhere_less(a, b, yes, no) _mm512_mask_blend_ps(_mm512_cmp_ps_mask(a, b, _CMP_LT_OQ), no, yes)

#elif defined(__AVX2__)

#define WIDTH 8
#define REGISTERS 16
typedef __m256 vec;
#define vload _mm256_loadu_ps
#define vstore _mm256_storeu_ps
#define vset _mm256_set1_ps
#define vadd _mm256_add_ps
#define vsub _mm256_sub_ps
#define vmul _mm256_mul_ps
#define vdiv _mm256_div_ps
#define vmin _mm256_min_ps
#define vmax _mm256_max_ps
#define vfma _mm256_fmadd_ps
#define vsqrt _mm256_sqrt_ps
#define vbits(op, a, b) _mm256_castsi256_ps(_mm256_##op(_mm256_castps_si256(a), b))
#define viadd(a, b) vbits(add_epi32, a, _mm256_castps_si256(b))
#define visub(a, b) vbits(sub_epi32, a, _mm256_castps_si256(b))
#define vshift_up(a, n) vbits(slli_epi32, a, n)
#define vshift_down(a, n) vbits(srai_epi32, a, n)
#define vmantissa_bits(a) vbits(and_si256, a, _mm256_set1_epi32(0x7FFFFF))
#define vfrom_int(a) _mm256_cvtepi32_ps(_mm256_castps_si256(a))
#define vmask_less(a, b) ((unsigned)_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LT_OQ)))
#define vwhere_less(a, b, yes, no) _mm256_blendv_ps(no, yes, _mm256_cmp_ps(a, b, _CMP_LT_OQ))
PLSI_INLINE float vsum(vec a) {
    __m128 s = _mm_add_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
    s = _mm_add_ps(s, _mm_movehl_ps(s, s));
    return _mm_cvtss_f32(_mm_add_ss(s, _mm_movehdup_ps(s)));
}

#else

#ifdef __GNUC__ /* the compiler's own vectors: SSE2 on x86, NEON on Arm */
#define WIDTH 4
typedef float vec __attribute__((vector_size(16)));
typedef int32_t ivec __attribute__((vector_size(16)));
typedef uint32_t uvec __attribute__((vector_size(16)));
PLSI_INLINE vec vset(float x) { return (vec){x, x, x, x}; }
PLSI_INLINE vec vsqrt(vec a) { return (vec){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])}; }
PLSI_INLINE float vsum(vec a) { return (a[0] + a[2]) + (a[1] + a[3]); }
PLSI_INLINE vec vfloats(ivec i) { return (vec){(float)i[0], (float)i[1], (float)i[2], (float)i[3]}; }
PLSI_INLINE unsigned vmask_less(vec a, vec b) {
    ivec less = a < b;
    return (less[0] & 1) | (less[1] & 2) | (less[2] & 4) | (less[3] & 8);
}
PLSI_INLINE vec vwhere_less(vec a, vec b, vec yes, vec no) {
    return (vec)(((a < b) & (ivec)yes) | (~(a < b) & (ivec)no));
}
#else
#define WIDTH 1
typedef float vec;
typedef int32_t ivec;
typedef uint32_t uvec;
#define vset(x) ((float)(x))
#define vsqrt sqrtf
#define vsum(a) (a)
#define vfloats(i) ((float)(i))
#define vmask_less(a, b) ((unsigned)((a) < (b)))
#define vwhere_less(a, b, yes, no) ((a) < (b) ? (yes) : (no))
#endif
#define REGISTERS 16
PLSI_INLINE vec vload(const float *p) { vec a; memcpy(&a, p, sizeof a); return a; }
PLSI_INLINE void vstore(float *p, vec a) { memcpy(p, &a, sizeof a); }
PLSI_INLINE uvec vto_bits(vec a) { uvec u; memcpy(&u, &a, sizeof u); return u; }
PLSI_INLINE vec vfrom_bits(uvec u) { vec a; memcpy(&a, &u, sizeof a); return a; }
#define vadd(a, b) ((a) + (b))
#define vsub(a, b) ((a) - (b))
#define vmul(a, b) ((a) * (b))
#define vdiv(a, b) ((a) / (b))
#define vfma(a, b, c) ((a) * (b) + (c))
PLSI_INLINE vec vmin(vec a, vec b) { return vwhere_less(a, b, a, b); }
PLSI_INLINE vec vmax(vec a, vec b) { return vwhere_less(b, a, a, b); }
#define viadd(a, b) vfrom_bits(vto_bits(a) + vto_bits(b))
#define visub(a, b) vfrom_bits(vto_bits(a) - vto_bits(b))
#define vshift_up(a, n) vfrom_bits(vto_bits(a) << n)
#define vshift_down(a, n) vfrom_bits((uvec)((ivec)vto_bits(a) >> n))
#define vmantissa_bits(a) vfrom_bits(vto_bits(a) & 0x7FFFFF)
#define vfrom_int(a) vfloats((ivec)vto_bits(a))

#endif

/* out[0..3] = the sums of a, b, c and d, which share their shuffles. */
PLSI_INLINE void vsum4(float *out, vec a, vec b, vec c, vec d) {
#if defined(__AVX512F__)
    vec ab = vadd(_mm512_unpacklo_ps(a, b), _mm512_unpackhi_ps(a, b));
    vec cd = vadd(_mm512_unpacklo_ps(c, d), _mm512_unpackhi_ps(c, d));
    vec all = vadd(_mm512_shuffle_ps(ab, cd, 0x44), _mm512_shuffle_ps(ab, cd, 0xEE));
    __m256 s = _mm256_add_ps(_mm512_castps512_ps256(all), _mm512_extractf32x8_ps(all, 1));
#elif defined(__AVX2__)
    __m256 s = _mm256_hadd_ps(_mm256_hadd_ps(a, b), _mm256_hadd_ps(c, d));
#endif
#if defined(__AVX512F__) || defined(__AVX2__)
    _mm_storeu_ps(out, _mm_add_ps(_mm256_castps256_ps128(s), _mm256_extractf128_ps(s, 1)));
#else
    out[0] = vsum(a), out[1] = vsum(b), out[2] = vsum(c), out[3] = vsum(d);
#endif
}

/* A load whose result is used more than once. GCC would repeat it for each use, and wait for the load ports. */
PLSI_INLINE vec vload_once(const float *p) {
    vec a = vload(p);
#if defined(__GNUC__) && defined(__x86_64__)
    __asm__("" : "+v"(a));
#endif
    return a;
}

PLSI_INLINE vec vabs(vec a) { return vmax(a, vsub(vset(0.0f), a)); }

/* Two values to a word, each with 8 significant bits. The word itself is the first value, and its lower half
 * is the upper half of the second. Packing what was unpacked gives the same word. */
#define vsecond(words) vshift_up(words, 16)
PLSI_INLINE vec vpack(vec first, vec second) {
    const union { uint32_t bits; float value; } half = {0x8000};
    vec low = vshift_down(viadd(second, vset(half.value)), 16);
    first = vwhere_less(vabs(first), vset(1e-37f), vset(2e-37f), first); /* so that no borrow passes 0 */
    vec high = vshift_down(viadd(visub(first, low), vset(half.value)), 16);
    return viadd(vshift_up(high, 16), low);
}

/* log2 of a positive normal number, to about 2 ulp; 0 gives -127. With x = m 2^e and m within a factor
 * sqrt 2 of 1, log2 m = 2 atanh(s) / ln 2 for s = (m - 1) / (m + 1), and |s| < 0.172. */
PLSI_INLINE vec vlog2(vec x) {
    vec e = vshift_down(visub(x, vset(0.70710678f)), 23);
    vec m = visub(x, vshift_up(e, 23));
    vec s = vdiv(vsub(m, vset(1.0f)), vadd(m, vset(1.0f)));
    vec t = vmul(s, s);
    vec p = vfma(t, vset(0.43171768f), vset(0.57671520f));
    p = vfma(t, p, vset(0.96179884f));
    p = vfma(t, p, vset(2.88539008f));
    return vfma(s, p, vfrom_int(e));
}

/* log2 to within 0.001, in half the time. Read as an integer, a float is its logarithm joined up by straight
 * lines between the powers of 2, and a cubic in the mantissa m bends those lines. */
PLSI_INLINE vec vrough_log2(vec x) {
    vec m = viadd(vmantissa_bits(x), vset(1.0f));
    vec p = vfma(m, vset(0.1592200f), vset(-1.0597452f));
    p = vfma(m, p, vset(2.0646957f));
    return vfma(m, p, vfma(vfrom_int(x), vset(1.0f / 8388608), vset(-127 - 1.1641705f)));
}

/* 2^x for x from -125 to 127, to about 2 ulp. Adding 1.5 * 2^23 leaves round(x) in the low bits. */
PLSI_INLINE vec vexp2(vec x) {
    vec rounded = vadd(x, vset(12582912.0f));
    vec f = vsub(x, vsub(rounded, vset(12582912.0f)));
    vec p = vfma(f, vset(0.00132647f), vset(0.00967151f));
    p = vfma(f, p, vset(0.05550734f));
    p = vfma(f, p, vset(0.24022242f));
    p = vfma(f, p, vset(0.69314698f));
    p = vfma(f, p, vset(1.0f));
    return viadd(p, vshift_up(rounded, 23));
}

/* Treat denormals as zero on this thread, which they would slow a hundredfold. Pass the result to
 * restore_denormals before the thread leaves the kernel. */
#if defined(__x86_64__) || defined(_M_X64)
PLSI_INLINE uint64_t flush_denormals(void) {
    unsigned state = _mm_getcsr();
    _mm_setcsr(0x9FC0); /* flush, round to nearest, no traps */
    return state;
}
PLSI_INLINE void restore_denormals(uint64_t state) { _mm_setcsr((unsigned)state); }
#elif defined(__aarch64__) && defined(__GNUC__)
PLSI_INLINE void restore_denormals(uint64_t state) { __asm__ volatile("msr fpcr, %0" : : "r"(state)); }
PLSI_INLINE uint64_t flush_denormals(void) {
    uint64_t state;
    __asm__ volatile("mrs %0, fpcr" : "=r"(state));
    restore_denormals(1 << 24);
    return state;
}
#else
#define flush_denormals() 0
#define restore_denormals(state) ((void)(state))
#endif

#endif
