/* Brings an engine's data into the arrays that the kernels read. Inputs and outputs may not overlap. */
#ifndef CAROM_CONVERT_H
#define CAROM_CONVERT_H

#include "obbs.h"
#include "segments.h"
#include "triangles.h"

CAROM_BEGIN

/* Arrays that receive boxes, each with room for as many as go in. With min[2] and max[2] NULL, z is left out. */
typedef struct carom_aabb_arrays {
    float *min[3], *max[3];
} carom_aabb_arrays;

/* The first count boxes of arrays, as the kernels take them. */
CAROM_API carom_aabbs carom_aabb_arrays_view(const carom_aabb_arrays *arrays, uint32_t count);

/* Structs to arrays. first points at field_count adjacent floats in the first of count structs, which lie stride
 * bytes apart. Field f of struct i goes to arrays[f][i], bit for bit. */
CAROM_API carom_status carom_floats_unpack(const float *first, size_t stride, uint32_t count, uint32_t field_count,
                                           float *const *arrays);

/* centre - |half size| and centre + |half size|, each rounded to the nearest float. */
CAROM_API carom_status carom_aabbs_from_centers(const carom_vectors *centers, const carom_vectors *half_sizes,
                                                const carom_aabb_arrays *out);

/* The smallest float box around each shape, so that a broadphase never misses a hit. An invalid shape gets NaN. */
CAROM_API carom_status carom_spheres_bounds(const carom_spheres *set, const carom_aabb_arrays *out);
CAROM_API carom_status carom_segments_bounds(const carom_segments *set, const carom_aabb_arrays *out);
CAROM_API carom_status carom_triangles_bounds(const carom_triangles *set, const carom_aabb_arrays *out);

/* The boxes of carom_obb_bounds. */
CAROM_API carom_status carom_obbs_bounds(const carom_obbs *set, const carom_aabb_arrays *out);

CAROM_END

#endif
