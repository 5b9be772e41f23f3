/* What a level holds beside spheres and boxes: points, oriented boxes, planes, triangles, and shapes that move. */
#ifndef BENCH_KERNEL_LEVEL_SHAPES_H
#define BENCH_KERNEL_LEVEL_SHAPES_H

#include "suites/kernels/shapes.h"

#include <string.h>

void draw_obb(random_state *random, bool is_3d, double spread, float *fields);
void draw_plane(random_state *random, bool is_3d, double spread, float *fields);
void draw_triangle(random_state *random, bool is_3d, double spread, float *fields);
void draw_triangle_2d(random_state *random, bool is_3d, double spread, float *fields);
void draw_frustum(random_state *random, bool is_3d, double spread, float *fields);
void draw_short_ray(random_state *random, bool is_3d, double spread, float *fields);
void draw_moving_sphere(random_state *random, bool is_3d, double spread, float *fields);
void draw_moving_box(random_state *random, bool is_3d, double spread, float *fields);

static const shape_type point_type = {3, 0x04, draw_point, NULL};
static const shape_type obb_type = {15, 0, draw_obb, NULL};
static const shape_type plane_type = {4, 0x04, draw_plane, NULL};
static const shape_type triangle_type = {9, 0x124, draw_triangle, NULL};
static const shape_type triangle_2d_type = {6, 0, draw_triangle_2d, NULL};
static const shape_type frustum_type = {24, 0, draw_frustum, NULL};
static const shape_type short_ray_type = {7, 0x24, draw_short_ray, NULL}; /* an endless one hits half of all planes */
static const shape_type moving_sphere_type = {7, 0x44, draw_moving_sphere, NULL};
static const shape_type moving_box_type = {9, 0x124, draw_moving_box, NULL};

void tie_point_sphere(random_state *random, bool is_3d, float *a, float *b);
void tie_point_box(random_state *random, bool is_3d, float *a, float *b);
void tie_point_obb(random_state *random, bool is_3d, float *a, float *b);
void tie_point_triangle(random_state *random, bool is_3d, float *a, float *b);
void tie_point_plane(random_state *random, bool is_3d, float *a, float *b);
void tie_sphere_frustum(random_state *random, bool is_3d, float *a, float *b);
void tie_box_frustum(random_state *random, bool is_3d, float *a, float *b);
void tie_sphere_segment(random_state *random, bool is_3d, float *a, float *b);
void tie_obb_ray(random_state *random, bool is_3d, float *a, float *b);
void tie_plane_ray(random_state *random, bool is_3d, float *a, float *b);
void tie_triangle_ray(random_state *random, bool is_3d, float *a, float *b);
void tie_moving_spheres(random_state *random, bool is_3d, float *a, float *b);
void tie_moving_boxes(random_state *random, bool is_3d, float *a, float *b);

#define THREE_OF(work, side, first)                                                                                    \
    { (work)->side.columns[first], (work)->side.columns[(first) + 1], (work)->side.columns[(first) + 2] }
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

#endif
