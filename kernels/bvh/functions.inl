/* The trees' part of a target. */
#ifndef CAROM_BVH_FUNCTIONS_INL
#define CAROM_BVH_FUNCTIONS_INL

#include "kd_order.inl"
#include "sah_split.inl"
#include "traverse_boxes.inl"
#include "traverse_ordered.inl"
#include "traverse_region.inl"

const bvh_functions TARGET(carom_bvh) = {traverse_boxes,      traverse_region, traverse_ray, traverse_moving_box,
                                         traverse_from_point, kd_order,        sah_split};

#endif
