"""What the processor and the OpenMP runtime can do."""

cdef extern from *:
    """
    #ifdef _OPENMP
    #include <omp.h>
    #define PLSI_OPENMP 1
    #else
    #define PLSI_OPENMP 0
    #define omp_get_max_threads() 1
    #endif

    #if !PLSI_OPENMP || defined(__clang__)  /* LLVM's runtime restarts itself in a child */
    #define plsi_dismiss() 1
    #elif defined(__GNUC__) && __GNUC__ >= 9
    #define plsi_dismiss() (omp_pause_resource_all(omp_pause_soft) == 0)
    #else
    #define plsi_dismiss() 0
    #endif

    #if defined(__x86_64__) && defined(__GNUC__)
    #define plsi_avx2() (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    #define plsi_avx512() (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") && \
                           __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw"))
    #elif defined(_M_X64)
    #include <windows.h>
    #define plsi_avx2() IsProcessorFeaturePresent(PF_AVX2_INSTRUCTIONS_AVAILABLE)
    #define plsi_avx512() IsProcessorFeaturePresent(PF_AVX512F_INSTRUCTIONS_AVAILABLE)
    #else
    #define plsi_avx2() 0
    #define plsi_avx512() 0
    #endif
    """
    const bint PLSI_OPENMP
    int omp_get_max_threads()
    bint plsi_dismiss()
    bint plsi_avx2()
    bint plsi_avx512()

HAS_OPENMP = PLSI_OPENMP


def instruction_sets():
    """The vector extensions that this CPU runs, widest first."""
    return [name for name, runs in [("avx512", plsi_avx512()), ("avx2", plsi_avx2())] if runs]


def max_threads():
    return omp_get_max_threads()


def dismiss_threads():
    """End the calling thread's pool. Returns whether a forked child can then start its own."""
    return plsi_dismiss()
