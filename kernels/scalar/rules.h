/* Every rule. Include tracked_number.h or exact_number.h first. */
#ifndef CAROM_SCALAR_RULES_H
#define CAROM_SCALAR_RULES_H

#include "rule_aabbs.h"
#include "rule_bounds.h"
#include "rule_lines.h"
#include "rule_segments.h"
#include "rule_spheres.h"

#if LANES == 1
CAROM_INLINE kernel_result result_of(answer lane) {
    kernel_result result = {.code = (uint8_t)(lane.hit + lane.many)};
    memcpy(result.values, lane.values, sizeof result.values);
    return result;
}
#endif

#endif
