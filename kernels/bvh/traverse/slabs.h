/* A ray, or a box that moves along one, made ready for the slab test (Kay and Kajiya, 1986).
 *
 * The test computes the time at a face as (origin - face) * scale. The difference and the scale are each rounded by at
 * most 2^-21 of themselves, also where the scale is subnormal, so SLAB_MARGIN puts an entry before the true time
 * and an exit after it. Rounding the product keeps that order, even through overflow. The difference cannot overflow
 * while the origin is within SLAB_REACH; an axis on which it is not gets a NaN scale, and so rules nothing out. */
#ifndef CAROM_BVH_SLABS_H
#define CAROM_BVH_SLABS_H

#include "../../base/bits.h"
#include "../../shapes/primitives/aabb.h"
#include "../../shapes/primitives/ray.h"

#define SLAB_MARGIN 0x1p-19f
#define SLAB_REACH 0x1p100f

/* Each array has a spare element, so that compilers can fill it as one vector. */
typedef struct slab_ray {
    float entry_origin[4], exit_origin[4];  /* the front and the back corner of the box */
    float entry_scale[4], exit_scale[4];    /* -1 / direction, made a little smaller and a little larger */
    uint32_t entry_field[4], exit_field[4]; /* of a box, times the size of a float */
} slab_ray;

/* sign is the sign bit of the direction. */
CAROM_INLINE void choose_faces(slab_ray *out, uint32_t axis, uint32_t sign) {
    const uint32_t backward = 0U - (sign >> 31);
    out->entry_field[axis] = (axis + (BOX_MAX & backward)) * (uint32_t)sizeof(float);
    out->exit_field[axis] = (axis + (BOX_MAX & ~backward)) * (uint32_t)sizeof(float);
}

/* The origin and the direction of the ray are finite. half_size has four floats. */
CAROM_INLINE void aim_slabs(slab_ray *restrict out, const float *restrict ray, const float *restrict half_size) {
    const float directions[4] = {ray[RAY_DIRECTION + X], ray[RAY_DIRECTION + Y], ray[RAY_DIRECTION + Z], 1};
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 4; k++) {
        const float origin = ray[RAY_ORIGIN + k], direction = directions[k];
        const uint32_t sign = float_bits(direction) & UINT32_C(0x80000000);
        /* Widened by more than the roundings of this sum and the next two. */
        const float half = half_size[k] + (half_size[k] + fabsf(origin)) * 0x1p-21f;
        const float size = 1 / fabsf(direction);
        /* On bits, and with no branch: a size that overflowed becomes FLT_MAX, and one out of reach NaN. */
        const uint32_t finite_size = float_bits(size) - (uint32_t)((size == INFINITY) & (direction != 0));
        const uint32_t flags = sign | (0U - (uint32_t)(fabsf(origin) + half > SLAB_REACH));
        const float ahead = float_of_bits(float_bits(half) | sign);
        out->entry_origin[k] = origin + ahead;
        out->exit_origin[k] = origin - ahead;
        out->entry_scale[k] = float_of_bits(finite_size | flags) * -(1 - SLAB_MARGIN);
        out->exit_scale[k] = float_of_bits(float_bits(size) | flags) * -(1 + SLAB_MARGIN);
        choose_faces(out, k, sign);
    }
}

#endif
