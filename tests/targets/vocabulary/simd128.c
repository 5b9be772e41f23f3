#include "probe.h"

#ifdef CAROM_SIMD128
#include "../../../kernels/simd/simd128.h"

#define PROBES simd128_probes
#include "probes.h"
#endif
