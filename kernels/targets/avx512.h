/* Opens the avx512 target, which CAROM_END_REGION closes. TARGET stays undefined on other architectures. */
#ifndef CAROM_TARGETS_AVX512_H
#define CAROM_TARGETS_AVX512_H

#include "region.h"

#ifdef CAROM_X86
#include "../simd/x86_intrinsics.h"

/* Clang 18 to 21 have a feature of its own for 512-bit vectors, which zig cc turns off unless its CPU has them. Other
 * releases do not know the name. */
#if defined(__clang__) && __clang_major__ >= 18 && __clang_major__ <= 21
CAROM_BEGIN_REGION("avx2,fma,bmi,bmi2,popcnt,avx512f,avx512vl,avx512dq,avx512bw,evex512")
#else
CAROM_BEGIN_REGION("avx2,fma,bmi,bmi2,popcnt,avx512f,avx512vl,avx512dq,avx512bw")
#endif
#include "../simd/avx512.h"

#define TARGET(table) table##_avx512
#endif

#endif
