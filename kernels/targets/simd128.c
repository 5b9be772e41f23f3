#include "target.h"

#ifdef CAROM_SIMD128
#include "../simd/simd128.h"

#define TARGET carom_target_simd128
#define TARGET_NAME "simd128"
#include "bodies.h"
#endif
