/* Points alone. A point against a shape is in that shape's file. */
#ifndef CAROM_SHAPES_POINT_INL
#define CAROM_SHAPES_POINT_INL

#include "../../batch/answer.inl"
#include "point.h"

CAROM_INLINE answer validate_point(const vfloat *in, uint32_t axes) {
    (void)axes;
    return answer_of(are_finite(in, POINT_FIELDS), always());
}

#endif
