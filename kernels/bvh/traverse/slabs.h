/* A ray, or a box that moves along one, made ready for the slab test (Kay and Kajiya, 1986).
 *
 * The test computes the time at a face as (face - origin) * scale. The difference and the scale are each rounded by at
 * most 2^-21 of themselves, also where the scale is subnormal, so SLAB_MARGIN puts an entry before the true time
 * and an exit after it. Rounding the product keeps that order, even through overflow. The difference cannot overflow
 * while the origin is within SLAB_REACH; an axis on which it is not gets a NaN scale, and so rules nothing out. */
#ifndef CAROM_BVH_SLABS_H
#define CAROM_BVH_SLABS_H

#include "../../base/bits.h"
#include "../../shapes/aabb.h"
#include "../../shapes/ray.h"

#define SLAB_MARGIN 0x1p-19f
#define SLAB_REACH 0x1p100f

/* Each array has a spare element, so that compilers can fill it as one vector. */
typedef struct slab_ray {
    float entry_origin[4], exit_origin[4]; /* the front and the back corner of the box */
    float entry_scale[4], exit_scale[4];   /* 1 / direction, made a little smaller and a little larger */
    uint32_t backward[4];                  /* all ones on an axis along which it enters by a box's max */
} slab_ray;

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
        out->entry_scale[k] = float_of_bits(finite_size | flags) * (1 - SLAB_MARGIN);
        out->exit_scale[k] = float_of_bits(float_bits(size) | flags) * (1 + SLAB_MARGIN);
        out->backward[k] = 0U - (sign >> 31);
    }
}

/* An ordinary ray needs none of the precautions of aim_slabs. Its direction is not zero, its limit is valid, its origin
 * is within farthest, and that, its direction and the reciprocal of each non-zero component are within SLAB_REACH. The
 * tests are on bits, which order as sizes do, with NaN above infinity. */
CAROM_INLINE bool is_ordinary_ray(const float *ray, float farthest) {
    uint32_t distance = 0, fastest = 0, slowest = UINT32_MAX; /* of the components that are not 0 */
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t speed = bits_at(ray + RAY_DIRECTION + k) << 1;
        distance = max_u32(distance, bits_at(ray + RAY_ORIGIN + k) << 1);
        fastest = max_u32(fastest, speed);
        slowest = min_u32(slowest, speed - 1);
    }
    return distance <= float_bits(min_f32(farthest, SLAB_REACH)) << 1 && fastest - 1 < float_bits(SLAB_REACH) << 1 &&
           slowest >= float_bits(1 / SLAB_REACH) << 1 && bits_at(ray + RAY_LIMIT) <= float_bits(INFINITY);
}

#endif
