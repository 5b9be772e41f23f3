#include "target.h"

#ifdef CAROM_X86
#include "../simd/sse2.h"

#define TARGET carom_target_sse2
#define TARGET_NAME "sse2"
#include "bodies.h"
#endif
