/* The shapes that batches are made of, and the library's views of them. */
#ifndef BENCH_KERNEL_SHAPES_H
#define BENCH_KERNEL_SHAPES_H

#include "suites/kernels/kernel.h"

#include <string.h>

shape_drawer draw_point, draw_sphere, draw_centered_box, draw_box, draw_segment, draw_line, draw_ray, draw_obb,
    draw_plane, draw_triangle, draw_triangle_2d, draw_frustum, draw_short_ray, draw_moving_sphere, draw_moving_box,
    draw_capsule;

void draw_direction(random_state *random, bool is_3d, float *fields); /* of length 1 */

/* Draws the two ends of a segment, as 3D points. Half of its length is between least_half and most_half. */
void draw_ends(random_state *random, bool is_3d, double spread, double least_half, double most_half, float ends[6]);

typedef struct centered_box {
    carom_point center;
    carom_vector half_size;
} centered_box;

#define AABB_Z_FIELDS (FIELD_BIT(carom_aabb, min[2]) | FIELD_BIT(carom_aabb, max[2]))
#define CENTERED_BOX_Z_FIELDS (FIELD_BIT(centered_box, center.z) | FIELD_BIT(centered_box, half_size.z))
#define RAY_Z_FIELDS (FIELD_BIT(carom_ray, origin[2]) | FIELD_BIT(carom_ray, direction[2]))

/* The fields of each type are in the order of the struct that it names. */
static const shape_type sphere_type = {FLOATS_IN(carom_sphere), FIELD_BIT(carom_sphere, z), draw_sphere, "spheres"};
static const shape_type box_type = {FLOATS_IN(carom_aabb), AABB_Z_FIELDS, draw_box, "boxes"};
static const shape_type centered_box_type = {FLOATS_IN(centered_box), CENTERED_BOX_Z_FIELDS, draw_centered_box, NULL};
static const shape_type segment_type = {FLOATS_IN(carom_segment), 0, draw_segment, "segments"};
static const shape_type line_type = {FLOATS_IN(carom_line), 0, draw_line, "lines"};
static const shape_type ray_type = {FLOATS_IN(carom_ray), RAY_Z_FIELDS, draw_ray, NULL};

tie_drawer tie_spheres, tie_boxes, tie_sphere_box, tie_box_sphere, tie_lines, tie_lines_through, tie_segments,
    tie_sphere_ray, tie_box_ray, tie_point_sphere, tie_point_obb, tie_point_triangle, tie_point_plane,
    tie_sphere_frustum, tie_box_frustum, tie_sphere_segment, tie_obb_ray, tie_plane_ray, tie_triangle_ray,
    tie_moving_spheres, tie_moving_boxes;

/* Pointers to views of an operand's columns, for use as arguments. */
#define THREE_OF(work, side, first)                                                                                    \
    { (work)->side.columns[first], (work)->side.columns[(first) + 1], (work)->side.columns[(first) + 2] }
#define SPHERES_OF(work, side)                                                                                         \
    (&(carom_spheres){(work)->side.columns[0], (work)->side.columns[1], (work)->side.columns[2],                       \
                      (work)->side.columns[3], (work)->count})
#define AABBS_OF(work, side) (&(carom_aabbs){THREE_OF(work, side, 0), THREE_OF(work, side, 3), (work)->count})
#define SEGMENTS_OF(work, side)                                                                                        \
    (&(carom_segments){(work)->side.columns[0], (work)->side.columns[1], (work)->side.columns[2],                      \
                       (work)->side.columns[3], (work)->count})
#define LINES_OF(work, side)                                                                                           \
    (&(carom_lines){(work)->side.columns[0], (work)->side.columns[1], (work)->side.columns[2], (work)->count})
#define VECTORS_OF(work, side, first)                                                                                  \
    (&(carom_vectors){(work)->side.columns[first], (work)->side.columns[(first) + 1],                                  \
                      (work)->side.columns[(first) + 2], (work)->count})

/* Six values as boxes. */
#define AABB_VALUES_OF(work)                                                                                           \
    (&(carom_aabb_arrays){{(work)->values[0], (work)->values[1], (work)->values[2]},                                   \
                          {(work)->values[3], (work)->values[4], (work)->values[5]}})

static inline carom_sphere sphere_from(const float *f) { return (carom_sphere){f[0], f[1], f[2], f[3]}; }
static inline carom_aabb aabb_from(const float *f) { return (carom_aabb){{f[0], f[1], f[2]}, {f[3], f[4], f[5]}}; }
static inline carom_line line_from(const float *f) { return (carom_line){f[0], f[1], f[2]}; }
static inline carom_segment segment_from(const float *f) { return (carom_segment){f[0], f[1], f[2], f[3]}; }
static inline carom_ray ray_from(const float *f) { return (carom_ray){{f[0], f[1], f[2]}, {f[3], f[4], f[5]}, f[6]}; }

/* Defines run_<name> for a function that takes these arguments, and then lists indices. */
#define DEFINE_RUN_LISTING(name, ...)                                                                                  \
    static carom_status run_##name(batch *work) {                                                                      \
        uint32_t found = 0;                                                                                            \
        const carom_status status = carom_##name(__VA_ARGS__, work->indices, &found);                                  \
        work->found = found;                                                                                           \
        return status;                                                                                                 \
    }
#define DEFINE_RUN_QUERY(name, SET_OF, probe_from) DEFINE_RUN_LISTING(name, SET_OF(work, a), probe_from(work->probe))

/* Defines run_<name> for a function that takes these arguments, in which the batch is called work. */
#define DEFINE_RUN(name, ...)                                                                                          \
    static carom_status run_##name(batch *work) { return carom_##name(__VA_ARGS__); }

/* What a level holds beside spheres and boxes: points, oriented boxes, planes, triangles, and shapes that move. */

typedef struct moving_sphere {
    carom_sphere sphere;
    carom_vector move;
} moving_sphere;

typedef struct moving_box {
    carom_aabb box;
    carom_vector move;
} moving_box;

enum { FRUSTUM_PLANES = 6, FRUSTUM_FIELDS = FRUSTUM_PLANES * FLOATS_IN(carom_plane) };
_Static_assert((int)FRUSTUM_FIELDS <= (int)MAX_FIELDS, "A frustum, the largest shape, must fit in a row of fields.");

#define TRIANGLE_Z_FIELDS                                                                                              \
    (FIELD_BIT(carom_triangle, a.z) | FIELD_BIT(carom_triangle, b.z) | FIELD_BIT(carom_triangle, c.z))
#define MOVING_SPHERE_Z_FIELDS (FIELD_BIT(moving_sphere, sphere.z) | FIELD_BIT(moving_sphere, move.z))
#define MOVING_BOX_Z_FIELDS                                                                                            \
    (FIELD_BIT(moving_box, box.min[2]) | FIELD_BIT(moving_box, box.max[2]) | FIELD_BIT(moving_box, move.z))

static const shape_type point_type = {FLOATS_IN(carom_point), FIELD_BIT(carom_point, z), draw_point, NULL};
static const shape_type obb_type = {FLOATS_IN(carom_obb), 0, draw_obb, NULL};
static const shape_type plane_type = {FLOATS_IN(carom_plane), FIELD_BIT(carom_plane, normal.z), draw_plane, NULL};
static const shape_type triangle_type = {FLOATS_IN(carom_triangle), TRIANGLE_Z_FIELDS, draw_triangle, NULL};
static const shape_type triangle_2d_type = {FLOATS_IN(carom_triangle_2d), 0, draw_triangle_2d, NULL};
static const shape_type frustum_type = {FRUSTUM_FIELDS, 0, draw_frustum, NULL};
static const shape_type moving_sphere_type = {FLOATS_IN(moving_sphere), MOVING_SPHERE_Z_FIELDS, draw_moving_sphere,
                                              NULL};
static const shape_type moving_box_type = {FLOATS_IN(moving_box), MOVING_BOX_Z_FIELDS, draw_moving_box, NULL};

/* An endless ray would hit half of all planes. */
static const shape_type short_ray_type = {FLOATS_IN(carom_ray), RAY_Z_FIELDS, draw_short_ray, NULL};

#define POINTS_OF(work, side) VECTORS_OF(work, side, 0)
#define OBBS_OF(work, side)                                                                                            \
    (&(carom_obbs){THREE_OF(work, side, 0),                                                                            \
                   THREE_OF(work, side, 3),                                                                            \
                   {THREE_OF(work, side, 6), THREE_OF(work, side, 9), THREE_OF(work, side, 12)},                       \
                   (work)->count})
#define PLANES_OF(work, side) (&(carom_planes){THREE_OF(work, side, 0), (work)->side.columns[3], (work)->count})
#define TRIANGLES_OF(work, side)                                                                                       \
    (&(carom_triangles){THREE_OF(work, side, 0), THREE_OF(work, side, 3), THREE_OF(work, side, 6), (work)->count})

static inline carom_plane plane_from(const float *f) { return (carom_plane){{f[0], f[1], f[2]}, f[3]}; }

static inline carom_triangle_2d triangle_2d_from(const float *f) {
    return (carom_triangle_2d){f[0], f[1], f[2], f[3], f[4], f[5]};
}

static inline carom_triangle triangle_from(const float *f) {
    return (carom_triangle){{f[0], f[1], f[2]}, {f[3], f[4], f[5]}, {f[6], f[7], f[8]}};
}

static inline carom_obb obb_from(const float *f) {
    return (carom_obb){
        {f[0], f[1], f[2]}, {f[3], f[4], f[5]}, {{f[6], f[7], f[8]}, {f[9], f[10], f[11]}, {f[12], f[13], f[14]}}};
}

/* Capsules, and the ties of the shapes that only geometry.h tests: one shape at rest on another. */

#define CAPSULE_Z_FIELDS (FIELD_BIT(carom_capsule, a.z) | FIELD_BIT(carom_capsule, b.z))

static const shape_type capsule_type = {FLOATS_IN(carom_capsule), CAPSULE_Z_FIELDS, draw_capsule, NULL};

static inline carom_capsule capsule_from(const float *f) {
    return (carom_capsule){{f[0], f[1], f[2]}, {f[3], f[4], f[5]}, f[6]};
}

/* Makes a shape of the kind upper stand on one of the kind lower, whose top is level at y = 0. Places, sizes and turns
 * about y are any floats, as in a game. Two triangles instead share a corner or an edge, as in a mesh. */
void draw_at_rest(random_state *random, carom_shape upper, carom_shape lower, float *a, float *b);

/* A shape_varier for any pair of those shapes, and the one for a ray at triangles. */
bool vary_pair(random_state *random, batch_content content, const carom_shape shapes[2], float *const fields[2]);
shape_varier vary_triangle_ray;

#endif
