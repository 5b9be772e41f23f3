#include "probe.h"

#include "../../../kernels/simd/scalar.h"

#define PROBES scalar_probes
#include "probes.h"
