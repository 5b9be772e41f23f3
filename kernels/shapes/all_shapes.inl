/* Every function that kernel_list.h names. */
#ifndef CAROM_SHAPES_ALL_SHAPES_INL
#define CAROM_SHAPES_ALL_SHAPES_INL

#include "pairs/box_flat.inl"
#include "pairs/box_round.inl"
#include "pairs/capsules.inl"
#include "pairs/filters/box_flat.inl"
#include "pairs/filters/box_round.inl"
#include "pairs/filters/triangle_flat.inl"
#include "pairs/filters/triangle_round.inl"
#include "pairs/triangle_round.inl"
#include "primitives/point.inl"
#include "primitives/segment.inl"
#include "rays/aabb_cast.inl"
#include "rays/capsule_ray.inl"
#include "rays/obb_ray.inl"
#include "rays/segment_ray.inl"
#include "rays/sphere_ray.inl"
#include "rays/triangle_ray.inl"

#if LANES == 1
#include "distance/closest_point.inl"
#include "distance/obb_closest.inl"
#include "primitives/plane_from_points.inl"
#include "rays/ray_normal.inl"
#endif

#endif
