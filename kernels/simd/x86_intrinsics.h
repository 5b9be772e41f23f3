/* The x86 intrinsics. A test build may name a header that emulates them, to run AVX-512 code on any CPU. */
#ifndef CAROM_SIMD_X86_INTRINSICS_H
#define CAROM_SIMD_X86_INTRINSICS_H

#include "../base/compiler.h"

#ifdef CAROM_EMULATED_INTRINSICS
#include CAROM_EMULATED_INTRINSICS
#else
#include <immintrin.h>
#endif

/* For Microsoft's toolchain, older releases of clang declare only what the command line turns on. The order matters. */
#if defined(_MSC_VER) && defined(__clang__)
#include <smmintrin.h>

#include <avxintrin.h>

#include <avx2intrin.h>
#include <avx512fintrin.h>
#include <avx512vlintrin.h>
#include <bmi2intrin.h>
#include <bmiintrin.h>
#include <fmaintrin.h>

#include <avx512bwintrin.h>
#include <avx512dqintrin.h>

#include <avx512vlbwintrin.h>
#include <avx512vldqintrin.h>
#endif

/* Four floats at any byte offset. */
CAROM_INLINE __m128 load_quad(const void *from, size_t offset) {
    return _mm_castsi128_ps(_mm_loadu_si128((const void *)((const char *)from + offset)));
}

#endif
