#include "probe.h"

#ifdef CAROM_NEON
#include "../../../kernels/simd/neon.h"

#define PROBES neon_probes
#include "probes.h"
#endif
