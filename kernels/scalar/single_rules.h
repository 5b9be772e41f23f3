/* Every rule, for a vocabulary of one lane. Include tracked_number.h or exact_number.h first. */
#ifndef CAROM_SCALAR_SINGLE_RULES_H
#define CAROM_SCALAR_SINGLE_RULES_H

#include "rules.h"
#include "single_closest.h"
#include "single_normals.h"
#include "single_planes.h"

/* Only the first count values are read. Copying all as a block would wait for the stores that made them. */
CAROM_INLINE kernel_result result_of(const answer *lane, uint32_t count) {
    const float *const v = lane->values;
    return (kernel_result){code_of(lane->hit, lane->many),
                           {count > 0 ? v[0] : 0, count > 1 ? v[1] : 0, count > 2 ? v[2] : 0, count > 3 ? v[3] : 0,
                            count > 4 ? v[4] : 0, count > 5 ? v[5] : 0}};
}

#endif
