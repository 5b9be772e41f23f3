/* Spheres and boxes against each other, against a frustum, and circles against segments. */
#ifndef BENCH_REFERENCE_SOLIDS_H
#define BENCH_REFERENCE_SOLIDS_H

#include "reference/vector.h"

static inline bool plain_sphere_overlaps(carom_sphere a, carom_sphere b) {
    const float reach = a.radius + b.radius;
    return vector_length_squared(vector_sub(sphere_center(a), sphere_center(b))) <= reach * reach;
}

static inline bool plain_aabb_overlaps(carom_aabb a, carom_aabb b) {
    return a.min[0] <= b.max[0] && b.min[0] <= a.max[0] && a.min[1] <= b.max[1] && b.min[1] <= a.max[1] &&
           a.min[2] <= b.max[2] && b.min[2] <= a.max[2];
}

static inline bool plain_sphere_overlaps_aabb(carom_sphere sphere, carom_aabb box) {
    const carom_point center = sphere_center(sphere);
    const carom_point closest = vector_min(vector_max(center, vector_from(box.min)), vector_from(box.max));
    return vector_length_squared(vector_sub(center, closest)) <= sphere.radius * sphere.radius;
}

static inline bool plain_circle_overlaps_segment(carom_sphere circle, carom_segment segment) {
    const float along_x = segment.x1 - segment.x0, along_y = segment.y1 - segment.y0;
    const float x = circle.x - segment.x0, y = circle.y - segment.y0;
    const float inverse = 1 / (along_x * along_x + along_y * along_y);
    const float t = plain_clamp((x * along_x + y * along_y) * inverse, 0, 1);
    const float gap_x = x - t * along_x, gap_y = y - t * along_y;
    return gap_x * gap_x + gap_y * gap_y <= circle.radius * circle.radius;
}

static inline carom_contact plain_sphere_contact(carom_sphere a, carom_sphere b) {
    const carom_vector offset = vector_sub(sphere_center(b), sphere_center(a));
    const float reach = a.radius + b.radius, squared = vector_length_squared(offset);
    if (squared > reach * reach) return (carom_contact){-INFINITY, {0, 0, 0}};
    const float distance = sqrtf(squared);
    return (carom_contact){reach - distance, vector_scale(offset, 1 / distance)};
}

/* As in an engine, the normal must be a unit vector. */
static inline bool plain_sphere_reaches_front(carom_sphere sphere, carom_plane plane) {
    return vector_dot(sphere_center(sphere), plane.normal) + sphere.radius >= plane.distance;
}

/* Tests the corner that lies furthest along the normal. */
static inline bool plain_aabb_reaches_front(carom_aabb box, carom_plane plane) {
    const carom_point corner = {plane.normal.x < 0 ? box.min[0] : box.max[0],
                                plane.normal.y < 0 ? box.min[1] : box.max[1],
                                plane.normal.z < 0 ? box.min[2] : box.max[2]};
    return vector_dot(corner, plane.normal) >= plane.distance;
}

typedef struct plain_frustum {
    carom_plane left, right, bottom, top, nearest, furthest;
} plain_frustum;

static inline bool plain_sphere_in_frustum(carom_sphere sphere, plain_frustum view) {
    return plain_sphere_reaches_front(sphere, view.left) && plain_sphere_reaches_front(sphere, view.right) &&
           plain_sphere_reaches_front(sphere, view.bottom) && plain_sphere_reaches_front(sphere, view.top) &&
           plain_sphere_reaches_front(sphere, view.nearest) && plain_sphere_reaches_front(sphere, view.furthest);
}

static inline bool plain_aabb_in_frustum(carom_aabb box, plain_frustum view) {
    return plain_aabb_reaches_front(box, view.left) && plain_aabb_reaches_front(box, view.right) &&
           plain_aabb_reaches_front(box, view.bottom) && plain_aabb_reaches_front(box, view.top) &&
           plain_aabb_reaches_front(box, view.nearest) && plain_aabb_reaches_front(box, view.furthest);
}

#endif
