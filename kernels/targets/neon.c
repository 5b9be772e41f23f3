#include "target.h"

#ifdef CAROM_NEON
#include "../simd/neon.h"

#define TARGET carom_target_neon
#define TARGET_NAME "neon"
#include "bodies.h"
#endif
