/* What single rays and batches of rays share. All of it expects the default floating-point mode. */
#ifndef CAROM_BVH_RAYS_H
#define CAROM_BVH_RAYS_H

#include "../bvh.h"

_Static_assert(sizeof(carom_ray) == RAY_FIELDS * sizeof(float), "a ray is its fields");
CAROM_INLINE const float *fields_of_ray(const carom_ray *ray) { return (const float *)(const void *)ray; }

/* One ray, by itself. index is its place in the call. */
void carom_trace_ray(query_scope *scope, uint32_t index, const float *ray, carom_hit *hit);
bool carom_ray_hits_any(query_scope *scope, uint32_t index, const float *ray);

/* The inputs are a shape and then a ray that has a hit at t. Writes t, the point and the normal. */
void carom_describe_hit(carom_shape shape, const float *in, float t, carom_hit *hit);

/* A t may be an ulp early, so a search for the first hit goes a little past the closest so far. */
CAROM_INLINE float limit_after_hit(float t) { return t * (1 + 0x1p-20f) + FLT_MIN; }

/* A ray as one tree's traversal takes it: in the space of an instance's mesh, and starting near the tree. Those steps
 * round, so it has a thickness above 0, within which the true ray lies. */
typedef struct local_ray {
    float fields[RAY_FIELDS], thickness;
    double start; /* the true ray's time at its origin */
} local_ray;

/* The true ray is valid, and the local one has a limit of 0. If there can be none, its thickness is infinite. */
void carom_make_local_ray(const tree_view *in, const float *ray, local_ray *out);

/* Returns false unless it is an ordinary ray. */
CAROM_INLINE bool aim_local_ray(ordered_probe *out, const local_ray *ray) {
    return ray->thickness < SLAB_REACH && aim_ordinary_ray(out, ray->fields, ray->thickness, SLAB_REACH);
}

/* A limit in a local ray's time, rounded up. It is negative if the true ray ends before the start. */
CAROM_INLINE float local_limit(float limit, double start) {
    return start == 0 ? limit : (float)((limit - start) * (1 + 0x1p-22) + 0x1p-149);
}

#endif
