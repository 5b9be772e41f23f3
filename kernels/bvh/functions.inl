/* The trees' part of a target. */
#ifndef CAROM_BVH_FUNCTIONS_INL
#define CAROM_BVH_FUNCTIONS_INL

#include "building/kd_order.inl"
#include "building/sah_split.inl"
#include "queries/estimates.inl"
#include "queries/sort_lists.inl"
#include "traverse/depth_first.inl"
#include "traverse/fleet.inl"
#include "traverse/regions.inl"

const bvh_functions TARGET(carom_bvh) = {
    .traverse_regions = traverse_regions,
    .next_leaf = {[RAY_AMONG_TRIANGLES] = next_among_triangles,
                  [RAY_AMONG_SPHERES] = next_among_spheres,
                  [RAY_AMONG_BOUNDS] = next_among_bounds,
                  [THICK_RAY_AMONG_TRIANGLES] = next_for_thick_ray,
                  [MOVING_BOX] = next_for_moving_box,
                  [MOVING_ROUNDED_BOX] = next_for_rounded_box,
                  [FROM_POINT] = next_for_point},
    .choose_visits = choose_visits,
    .make_visits = make_visits,
    .estimate_hits = estimate_hits,
    .place_triangles = place_triangles,
    .place_node = place_node,
    .place_leaf = place_leaf,
    .sort_lists = sort_lists,
    .kd_order = kd_order,
    .sah_split = sah_split,
};

#endif
