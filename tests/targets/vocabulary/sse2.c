#include "probe.h"

#ifdef CAROM_X86
#include "../../../kernels/simd/sse2.h"

#define PROBES sse2_probes
#include "probes.h"
#endif
