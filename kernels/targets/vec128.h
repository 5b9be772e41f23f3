/* Opens the 128-bit target that every CPU of this architecture has. TARGET stays undefined if there is none. */
#ifndef CAROM_TARGETS_VEC128_H
#define CAROM_TARGETS_VEC128_H

#include "../base/compiler.h"

#if defined(CAROM_X86)
#include "../simd/sse2.h"
#elif defined(CAROM_NEON)
#include "../simd/neon.h"
#elif defined(CAROM_SIMD128)
#include "../simd/simd128.h"
#endif

#ifdef LANES
#define TARGET(table) table##_vec128
#endif

#endif
