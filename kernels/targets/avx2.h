/* Opens the avx2 target, which CAROM_END_REGION closes. TARGET stays undefined on other architectures. */
#ifndef CAROM_TARGETS_AVX2_H
#define CAROM_TARGETS_AVX2_H

#include "region.h"

#ifdef CAROM_X86
#include "../simd/x86_intrinsics.h"

CAROM_BEGIN_REGION("avx2,fma,bmi,bmi2,popcnt")
#include "../simd/avx2.h"

#define TARGET(table) table##_avx2
#endif

#endif
