#include "region.h"
#include "target.h"

#ifdef CAROM_X86
#include "../pairs/hash.h"
#include "../simd/x86_intrinsics.h"

CAROM_BEGIN_REGION("avx2,fma,bmi,bmi2,popcnt,avx512f,avx512vl,avx512dq,avx512bw")
#include "../simd/avx512.h"

#define TARGET carom_target_avx512
#define TARGET_NAME "avx512"
#include "bodies.h"
CAROM_END_REGION
#endif
