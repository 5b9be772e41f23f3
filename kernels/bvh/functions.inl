/* The trees' part of a target. */
#ifndef CAROM_BVH_FUNCTIONS_INL
#define CAROM_BVH_FUNCTIONS_INL

#include "building/kd_order.inl"
#include "building/sah_split.inl"
#include "traverse/ordered.inl"
#include "traverse/regions.inl"
#include "traverse/traverse_boxes.inl"

const bvh_functions TARGET(carom_bvh) = {traverse_boxes,   traverse_region,    next_for_moving_box,
                                         next_for_point,   next_among_spheres, next_among_triangles,
                                         next_among_nodes, kd_order,           sah_split};

#endif
