/* Every function that kernel_list.h names. */
#ifndef CAROM_SHAPES_ALL_SHAPES_INL
#define CAROM_SHAPES_ALL_SHAPES_INL

#include "obb_ray.inl"
#include "point.inl"
#include "segment.inl"
#include "sphere_ray.inl"
#include "triangle_ray.inl"

#if LANES == 1
#include "closest_point.inl"
#include "plane_from_points.inl"
#include "ray_normal.inl"
#endif

#endif
