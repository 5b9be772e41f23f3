/* Every function that kernel_list.h names. */
#ifndef CAROM_SHAPES_ALL_SHAPES_INL
#define CAROM_SHAPES_ALL_SHAPES_INL

#include "aabb_cast.inl"
#include "box_flat.inl"
#include "box_round.inl"
#include "capsule_ray.inl"
#include "obb_ray.inl"
#include "point.inl"
#include "segment.inl"
#include "segment_ray.inl"
#include "sphere_ray.inl"
#include "triangle_ray.inl"
#include "triangle_round.inl"

#if LANES == 1
#include "closest_point.inl"
#include "obb_closest.inl"
#include "plane_from_points.inl"
#include "ray_normal.inl"
#endif

#endif
