#include "../../../kernels/targets/region.h"
#include "probe.h"

#ifdef CAROM_X86
#include "../../../kernels/simd/x86_intrinsics.h"

CAROM_BEGIN_REGION("avx2,fma,bmi,bmi2,popcnt,avx512f,avx512vl,avx512dq,avx512bw")
#include "../../../kernels/simd/avx512.h"

#define PROBES avx512_probes
#include "probes.h"
CAROM_END_REGION
#endif
