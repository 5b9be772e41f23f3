/* What differs between compilers. Every source file of the library includes this, directly or not. */
#ifndef CAROM_BASE_COMPILER_H
#define CAROM_BASE_COMPILER_H

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) ||        \
    defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__)
#error "carom's answers are exact only under IEEE arithmetic: compile it without -ffast-math or /fp:fast"
#endif
#if defined(FLT_EVAL_METHOD) && (FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2)
#error "carom needs float arithmetic without excess precision: on 32-bit x86, compile it with -msse2 -mfpmath=sse"
#endif
_Static_assert(sizeof 1.0 == sizeof(double), "compile carom without -fsingle-precision-constant");

/* A fused multiply and add rounds once, and so would change a value's bits from one target to the next. gcc ignores the
 * standard pragma, and its own has side effects, so a build that passes -ffp-contract=off says so. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#elif defined(__GNUC__) && !defined(CAROM_CONTRACTION_IS_OFF)
#pragma GCC optimize("fp-contract=off")
#endif

/* Arm comes first. Windows' ARM64EC is Arm code with x86-64's data layout, and its compilers define x86-64's macros. */
#if defined(__aarch64__) || defined(__arm64ec__) || defined(_M_ARM64) || defined(_M_ARM64EC)
#define CAROM_ARM64 1
#if (defined(__ARM_NEON) || defined(_MSC_VER)) && !defined(__ARM_BIG_ENDIAN)
#define CAROM_NEON 1
#endif
#elif defined(__x86_64__) || defined(_M_X64)
#define CAROM_X86 1
#elif defined(__wasm_simd128__)
#define CAROM_SIMD128 1
#endif

#ifdef _MSC_VER
#include <intrin.h>
#endif

/* CAROM_INLINE marks the steps of hot loops, which must be inlined to keep vectors in registers.
 * CAROM_LAZY_INLINE leaves that to the compiler, for builds where compile time matters more than speed. */
#if defined(_MSC_VER) && !defined(__clang__)
#define CAROM_INLINE static __forceinline
#define CAROM_OUTLINE static __declspec(noinline)
#elif defined(__OPTIMIZE__) && !defined(CAROM_LAZY_INLINE)
#define CAROM_INLINE static inline __attribute__((always_inline))
#define CAROM_OUTLINE static __attribute__((noinline, unused))
#else
#define CAROM_INLINE static inline
#define CAROM_OUTLINE static __attribute__((noinline, unused))
#endif

/* Stands before a short loop over fields or axes, whose arrays then live in registers. */
#if defined(__clang__) && !defined(CAROM_LAZY_INLINE)
#pragma clang diagnostic ignored "-Wpass-failed"
#define CAROM_UNROLL _Pragma("clang loop unroll(full)")
#elif defined(__GNUC__) && !defined(CAROM_LAZY_INLINE)
#define CAROM_UNROLL _Pragma("GCC unroll 32")
#else
#define CAROM_UNROLL
#endif

/* Stands before a short loop with a long body, of which one copy is enough. */
#if defined(__clang__)
#define CAROM_KEEP_LOOP _Pragma("clang loop unroll(disable)")
#elif defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(CAROM_LAZY_INLINE)
#define CAROM_KEEP_LOOP _Pragma("GCC unroll 1")
#else
#define CAROM_KEEP_LOOP
#endif

/* Stands before a long loop whose body is a few instructions. */
#if defined(__GNUC__) && !defined(CAROM_LAZY_INLINE)
#define CAROM_UNROLL_A_LITTLE _Pragma("GCC unroll 4")
#else
#define CAROM_UNROLL_A_LITTLE
#endif

#ifdef __GNUC__
#define CAROM_RARELY(condition) __builtin_expect(!!(condition), 0)
#else
#define CAROM_RARELY(condition) (condition)
#endif

enum { CACHE_LINE = 64 };

CAROM_INLINE void prefetch(const void *address) {
#if defined(__GNUC__)
    __builtin_prefetch(address);
#elif defined(CAROM_X86)
    _mm_prefetch((const char *)address, _MM_HINT_T0);
#else
    (void)address;
#endif
}

/* The address may lie past the end of its array, so it is worked out as an integer. */
CAROM_INLINE void prefetch_ahead(const void *address, size_t bytes) {
    prefetch((const void *)((uintptr_t)address + bytes)); /* NOLINT(performance-no-int-to-ptr) */
}

/* MinGW's C library takes square roots on the x87 unit, which rounds twice and has a rounding mode of its own. Those
 * calls, which a build without optimisation makes, would change the last bit of some values. */
#if defined(__MINGW32__) && defined(__SSE2__)
#include <emmintrin.h>
CAROM_INLINE double sse_sqrt(double a) { return _mm_cvtsd_f64(_mm_sqrt_sd(_mm_setzero_pd(), _mm_set_sd(a))); }
CAROM_INLINE float sse_sqrtf(float a) { return _mm_cvtss_f32(_mm_sqrt_ss(_mm_set_ss(a))); }
#define sqrt sse_sqrt
#define sqrtf sse_sqrtf
#endif

#endif
