/* Opens the scalar target: plain C, one lane wide. TARGET(name) names this target's copy of a table. */
#ifndef CAROM_TARGETS_SCALAR_H
#define CAROM_TARGETS_SCALAR_H

#include "../simd/scalar.h"

#define TARGET(table) table##_scalar

#endif
