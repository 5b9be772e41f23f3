/* Which instruction set the library runs on. Every target gives the same bits; only the speed differs. */
#ifndef CAROM_TARGET_H
#define CAROM_TARGET_H

#include "base.h"

CAROM_BEGIN

/* Chooses "scalar", "sse2", "avx2", "avx512", "neon" or "simd128" for the whole process; NULL chooses the best.
 * Until it is called, the target is the one that the environment variable CAROM_TARGET names if this CPU can run it,
 * and else the best. CAROM_UNSUPPORTED: a target that cannot run here. CAROM_INVALID_ARGUMENT: no such target. */
CAROM_API carom_status carom_target_use(const char *name);

/* The target in use. */
CAROM_API const char *carom_target_name(void);

/* The targets that this CPU can run, from "scalar" at 0 up to the best; then NULL. */
CAROM_API const char *carom_target_at(uint32_t index);

CAROM_END

#endif
