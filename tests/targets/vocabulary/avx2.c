#include "../../../kernels/targets/region.h"
#include "probe.h"

#ifdef CAROM_X86
#include "../../../kernels/simd/x86_intrinsics.h"

CAROM_BEGIN_REGION("avx2,fma,bmi,bmi2,popcnt")
#include "../../../kernels/simd/avx2.h"

#define PROBES avx2_probes
#include "probes.h"
CAROM_END_REGION
#endif
