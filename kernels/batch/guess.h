/* What guesses are written in.
 *
 * A guess is a kernel's first stage: its formula in float, with a proven bound on the error. It is sure of the lanes
 * outside that bound and leaves the rest to the rule. A comparison with NaN is false, so a guess that ends in
 * "error bound < size of the result" is unsure of overflow and of invalid shapes at no extra cost.
 *
 * In the derivations u is 2^-24, the relative error of one rounding. */
#ifndef CAROM_BATCH_GUESS_H
#define CAROM_BATCH_GUESS_H

#include "../scalar/tracked_number.h"

#include "../scalar/rules.h"

/* Whether a result is further from 0 than roundings * u * magnitude. FLT_MIN covers any products that underflowed. */
CAROM_INLINE vmask is_clear_of_zero(vfloat result, vfloat magnitude, float roundings) {
    return less(add_product(splat(FLT_MIN), magnitude, splat(roundings * 0x1p-24f)), absolute(result));
}

CAROM_INLINE vfloat cross(const vfloat a[2], const vfloat b[2]) { return sub_product(mul(a[X], b[Y]), a[Y], b[X]); }

#endif
