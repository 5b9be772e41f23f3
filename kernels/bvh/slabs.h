/* A ray, or a box that moves along one, made ready for the slab test (Kay and Kajiya, 1986).
 *
 * The test computes the time at a face as (face - origin) * scale. The difference and the scale are each rounded by at
 * most 2^-21 of themselves, also where the scale is subnormal, so the margin below puts an entry before the true time
 * and an exit after it. Rounding the product keeps that order, even through overflow. The difference cannot overflow
 * while the origin is within the reach below; an axis on which it is not gets a NaN scale, and so rules nothing out. */
#ifndef CAROM_BVH_SLABS_H
#define CAROM_BVH_SLABS_H

#include "../base/bits.h"
#include "../shapes/aabb.h"
#include "../shapes/ray.h"

#define SLAB_MARGIN 0x1p-19f
#define SLAB_REACH 0x1p100f

typedef struct slab_ray {
    float entry_origin[3], exit_origin[3]; /* the front and the back corner of the box */
    float entry_scale[3], exit_scale[3];   /* 1 / direction, made a little smaller and a little larger */
    uint32_t entry_field[3], exit_field[3];
} slab_ray;

/* The first three fields of ray are its origin, and the next three its direction. All are finite. half_size is NULL for
 * a plain ray. */
CAROM_INLINE void aim_slabs(slab_ray *out, const float *ray, const float *half_size) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const float origin = ray[RAY_ORIGIN + k], direction = ray[RAY_DIRECTION + k];
        const uint32_t backward = float_bits(direction) >> 31;
        /* Widened by more than the roundings of this sum and the next two. */
        const float half = half_size ? half_size[k] + (half_size[k] + fabsf(origin)) * 0x1p-21f : 0;
        const float size = 1 / fabsf(direction), most = direction == 0 ? INFINITY : FLT_MAX;
        const float sign =
            CAROM_RARELY(!(fabsf(origin) + half <= SLAB_REACH)) ? standard_nan() : copysignf(1, direction);
        out->entry_origin[k] = half_size ? origin + copysignf(half, direction) : origin;
        out->exit_origin[k] = half_size ? origin - copysignf(half, direction) : origin;
        out->entry_scale[k] = sign * (1 - SLAB_MARGIN) * min_f32(size, most);
        out->exit_scale[k] = sign * (1 + SLAB_MARGIN) * size;
        out->entry_field[k] = k + BOX_MAX * backward;
        out->exit_field[k] = k + BOX_MAX * (1 - backward);
    }
}

#endif
