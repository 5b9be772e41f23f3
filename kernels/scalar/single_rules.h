/* Every rule, for a vocabulary of one lane. Include tracked_number.h or exact_number.h first. */
#ifndef CAROM_SCALAR_SINGLE_RULES_H
#define CAROM_SCALAR_SINGLE_RULES_H

#include "rules.h"
#include "single_closest.h"
#include "single_normals.h"
#include "single_planes.h"

CAROM_INLINE kernel_result result_of(answer lane) {
    kernel_result result = {.code = code_of(lane.hit, lane.many)};
    memcpy(result.values, lane.values, sizeof result.values);
    return result;
}

#endif
