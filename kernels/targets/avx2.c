#include "region.h"
#include "target.h"

#ifdef CAROM_X86
#include "../pairs/hash.h"
#include "../simd/x86_intrinsics.h"

CAROM_BEGIN_REGION("avx2,fma,bmi,bmi2,popcnt")
#include "../simd/avx2.h"

#define TARGET carom_target_avx2
#define TARGET_NAME "avx2"
#include "bodies.h"
CAROM_END_REGION
#endif
