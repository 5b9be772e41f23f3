/* Which target is in use. A target is an instruction set for which every layer's hot loops are compiled.
 *
 * Each layer declares its own table of those loops, with one copy for each target, and picks the copy by
 * current_target(). So a program links only the layers that it calls. Every target gives the same results, and so
 * the choice may change at any moment. */
#ifndef CAROM_DISPATCH_DISPATCH_H
#define CAROM_DISPATCH_DISPATCH_H

#include "../base/atomics.h"

#include <stddef.h>

/* Slowest first. VEC128 is the 128-bit set that every CPU of the architecture has: SSE2, NEON or SIMD128. */
typedef enum target_id { TARGET_SCALAR, TARGET_VEC128, TARGET_AVX2, TARGET_AVX512 } target_id;

/* The copies of a table that this build has, in the order of target_id. */
#if defined(CAROM_X86)
#define TABLES_OF_ALL_TARGETS(table) &table##_scalar, &table##_vec128, &table##_avx2, &table##_avx512
#elif defined(CAROM_NEON) || defined(CAROM_SIMD128)
#define TABLES_OF_ALL_TARGETS(table) &table##_scalar, &table##_vec128
#else
#define TABLES_OF_ALL_TARGETS(table) &table##_scalar
#endif

/* The library's only global state: 1 + the target_id, or 0 until the first use. */
extern shared_word carom_chosen_target;

/* Makes the first choice: the target that CAROM_TARGET names, or else the best. */
target_id carom_choose_target(void);

CAROM_INLINE target_id current_target(void) {
    const long chosen = peek_atomic(&carom_chosen_target);
    return CAROM_RARELY(chosen == 0) ? carom_choose_target() : (target_id)(chosen - 1);
}

/* The target for a job on count elements. AVX-512 leaves a short job to AVX2, which pads them less. */
CAROM_INLINE target_id target_for(size_t count, size_t most_for_avx2) {
    const target_id chosen = current_target();
    return chosen == TARGET_AVX512 && count <= most_for_avx2 ? TARGET_AVX2 : chosen;
}

#endif
