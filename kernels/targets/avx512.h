/* Opens the avx512 target, which CAROM_END_REGION closes. TARGET stays undefined on other architectures. */
#ifndef CAROM_TARGETS_AVX512_H
#define CAROM_TARGETS_AVX512_H

#include "region.h"

#ifdef CAROM_X86
#include "../simd/x86_intrinsics.h"

CAROM_BEGIN_REGION("avx2,fma,bmi,bmi2,popcnt,avx512f,avx512vl,avx512dq,avx512bw")
#include "../simd/avx512.h"

#define TARGET(table) table##_avx512
#endif

#endif
