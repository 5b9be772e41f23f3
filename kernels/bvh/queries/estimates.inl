/* Runs the estimates of the shapes' kernels on whole vectors of what the traversals propose. */
#ifndef CAROM_BVH_ESTIMATES_INL
#define CAROM_BVH_ESTIMATES_INL

#include "../../shapes/rays/ray_entry.inl"
#include "../traverse/lanes.inl"
#include "ranking.h"

/* shape is a constant. A ray that starts in its shape has no normal. */
CAROM_INLINE void estimate_vector_of_hits(carom_shape shape, const ray_candidates *candidates, const carom_ray *rays,
                                          uint32_t lane, hit_values *out, estimated_hits *found) {
    const bool is_triangle = shape == CAROM_SHAPE_TRIANGLE, is_sphere = shape == CAROM_SHAPE_SPHERE;
    const uint32_t fields = is_triangle ? TRIANGLE_FIELDS : is_sphere ? SPHERE_FIELDS : BOX_FIELDS;
    vfloat in[TRIANGLE_FIELDS + RAY_FIELDS], *const ray = in + fields;
    load_rows((box_rows){candidates->fields, NODE_WIDTH}, fields, lane, in);
    gather_quads(rays->origin, candidates->rays + lane, sizeof *rays, ray + RAY_ORIGIN);
    gather_quads(rays->direction, candidates->rays + lane, sizeof *rays, ray + RAY_DIRECTION);
    answer plane;
    const answer time = is_triangle ? miss_unless(is_valid_triangle_ray(in), estimate_triangle_time(in, &plane))
                        : is_sphere ? estimate_sphere_ray(in)
                                    : estimate_box_ray(in);
    const answer normal = is_triangle ? estimate_triangle_normal(in)
                          : is_sphere ? estimate_sphere_normal(in)
                                      : estimate_box_normal(in);
    const vmask enters = both(time.hit, less(zero(), time.values[0]));
    vfloat values[8] = {zero(), time.values[0]};
    point_on_ray(ray, time.values[0], values + offsetof(hit_values, point) / sizeof(float));
    CAROM_UNROLL
    for (size_t k = 0; k < 3; k++)
        values[offsetof(hit_values, normal) / sizeof(float) + k] = choose(enters, normal.values[k], zero());
    store_octets((float *)(void *)(out + lane), values);
    const vmask certain = and_not(time.certain, and_not(enters, normal.certain));
    found->hits |= bits_of(both(time.hit, certain)) << lane;
    found->uncertain |= bits_of(not(certain)) << lane;
}

static estimated_hits estimate_hits(carom_shape shape, const ray_candidates *candidates, const carom_ray *rays,
                                    hit_values out[NODE_WIDTH]) {
    estimated_hits found = {0, 0};
    CAROM_KEEP_LOOP
    for (uint32_t lane = 0; lane < candidates->count; lane += LANES) {
        if (shape == CAROM_SHAPE_TRIANGLE)
            estimate_vector_of_hits(CAROM_SHAPE_TRIANGLE, candidates, rays, lane, out, &found);
        else if (shape == CAROM_SHAPE_SPHERE)
            estimate_vector_of_hits(CAROM_SHAPE_SPHERE, candidates, rays, lane, out, &found);
        else
            estimate_vector_of_hits(CAROM_SHAPE_AABB, candidates, rays, lane, out, &found);
    }
    return found;
}

#if LANES == 1
/* A leaf's lanes are too few, and the square roots too slow, for a vector of doubles to pay. */
void carom_estimate_ranks(const tree_view *in, leaf_arrival leaf, const float point[3], float limit,
                          sphere_ranks *out) {
    const leaf_view spheres = open_leaf(in, PACKED_SPHERES, leaf.reference);
    const float from[3] = {point[X], point[Y], point[Z]};
    uint32_t count = 0, doubtful = 0;
    for (uint32_t left = leaf.lanes; left; left &= left - 1) {
        const uint32_t lane = lowest_bit(left);
        float sphere[SPHERE_FIELDS];
        load_rows(rows_of_leaf(&spheres), SPHERE_FIELDS, lane, sphere);
        const answer distance = estimate_sphere_distance(sphere, from);
        if (CAROM_RARELY(!distance.certain || !(distance.values[0] < limit)))
            doubtful |= 1U << lane;
        else
            out->ranks[count++] = rank_of(distance.values[0], spheres.items[lane] & ITEM_INDEX_MASK);
    }
    out->count = count;
    out->doubtful = doubtful;
}
#endif

#endif
