#include "suites/kernels/shapes.h"

#include <math.h>

void draw_point(random_state *random, bool is_3d, double spread, float *fields) {
    for (int axis = 0; axis < 3; axis++)
        fields[axis] = axis < 2 || is_3d ? random_float(random, -spread, spread) : 0;
}

void draw_direction(random_state *random, bool is_3d, float *fields) {
    float length;
    do {
        draw_point(random, is_3d, 1, fields);
        length = sqrtf(fields[0] * fields[0] + fields[1] * fields[1] + fields[2] * fields[2]);
    } while (length > 1 || length < 0.1F);
    for (int axis = 0; axis < 3; axis++)
        fields[axis] /= length;
}

void draw_sphere(random_state *random, bool is_3d, double spread, float *fields) {
    draw_point(random, is_3d, spread, fields);
    fields[3] = random_float(random, 0.25, 0.75);
}

void draw_centered_box(random_state *random, bool is_3d, double spread, float *fields) {
    draw_point(random, is_3d, spread, fields);
    for (int axis = 0; axis < 3; axis++)
        fields[3 + axis] = random_float(random, 0.25, 0.75);
}

void draw_box(random_state *random, bool is_3d, double spread, float *fields) {
    draw_centered_box(random, is_3d, spread, fields);
    for (int axis = 0; axis < 3; axis++) {
        const float center = fields[axis], half = fields[3 + axis];
        fields[axis] = center - half;
        fields[3 + axis] = center + half;
    }
}

void draw_ends(random_state *random, bool is_3d, double spread, double least_half, double most_half, float ends[6]) {
    float center[3], direction[3];
    draw_point(random, is_3d, spread, center);
    draw_direction(random, is_3d, direction);
    const float half = random_float(random, least_half, most_half);
    for (int axis = 0; axis < 3; axis++) {
        ends[axis] = center[axis] - half * direction[axis];
        ends[3 + axis] = center[axis] + half * direction[axis];
    }
}

void draw_segment(random_state *random, bool is_3d, double spread, float *fields) {
    float ends[6];
    (void)is_3d;
    draw_ends(random, false, spread, 0.5, 1.5, ends);
    for (int axis = 0; axis < 2; axis++) {
        fields[axis] = ends[axis];
        fields[2 + axis] = ends[3 + axis];
    }
}

void draw_line(random_state *random, bool is_3d, double spread, float *fields) {
    (void)is_3d;
    draw_direction(random, false, fields);
    fields[2] = random_float(random, -spread, spread);
}

void draw_ray(random_state *random, bool is_3d, double spread, float *fields) {
    draw_point(random, is_3d, spread, fields);
    draw_direction(random, is_3d, fields + 3);
    fields[6] = INFINITY;
}

/* Ties lie on a grid of sixteenths, as level geometry does, so that every sum here is exact. */
static float on_grid(random_state *random, uint32_t least, uint32_t most) {
    return (float)(least + random_below(random, most - least + 1)) / 16;
}

static float either_sign(random_state *random, float value) { return random_below(random, 2) ? value : -value; }

/* A vector whose length, which is returned, is exact: a multiple of (2, 3, 6) or of (3, 4). It is above 1. */
static float draw_whole_vector(random_state *random, bool is_3d, float *vector) {
    static const float sides[2][4] = {{3, 4, 0, 5}, {2, 3, 6, 7}};
    const float scale = on_grid(random, 4, 16);
    for (int axis = 0; axis < 3; axis++)
        vector[axis] = either_sign(random, sides[is_3d][axis] * scale);
    return sides[is_3d][3] * scale;
}

static const float unit_sphere[4] = {0, 0, 0, 1}, unit_box[6] = {-1, -1, -1, 1, 1, 1};

void tie_spheres(random_state *random, bool is_3d, float *a, float *b) {
    memcpy(b, unit_sphere, sizeof unit_sphere);
    a[3] = draw_whole_vector(random, is_3d, a) - 1;
}

void tie_boxes(random_state *random, bool is_3d, float *a, float *b) {
    const uint32_t touching = random_below(random, is_3d ? 3 : 2);
    memcpy(b, unit_box, sizeof unit_box);
    for (uint32_t axis = 0; axis < 3; axis++) {
        a[axis] = axis == touching ? 1 : -on_grid(random, 0, 16);
        a[3 + axis] = a[axis] + on_grid(random, 8, 24);
    }
}

void tie_sphere_box(random_state *random, bool is_3d, float *a, float *b) {
    memcpy(b, unit_box, sizeof unit_box);
    a[3] = draw_whole_vector(random, is_3d, a);
    for (int axis = 0; axis < 3; axis++)
        a[axis] += copysignf(1, a[axis]);
}

void tie_box_sphere(random_state *random, bool is_3d, float *a, float *b) {
    const float corner[3] = {is_3d ? 2.0F : 3.0F, is_3d ? 3.0F : 4.0F, 6};
    memcpy(b, unit_sphere, sizeof unit_sphere);
    b[3] = is_3d ? 7.0F : 5.0F;
    for (int axis = 0; axis < 3; axis++) {
        const float size = on_grid(random, 8, 24);
        a[axis] = random_below(random, 2) ? corner[axis] : -corner[axis] - size;
        a[3 + axis] = a[axis] + size;
    }
}

/* Parallel, or the same. So are those of tie_lines_through. */
void tie_lines(random_state *random, bool is_3d, float *a, float *b) {
    (void)is_3d;
    memcpy(b, (float[]){3, 5, 8}, 3 * sizeof(float));
    const float scale = on_grid(random, 1, 64);
    for (int field = 0; field < 3; field++)
        a[field] = b[field] * scale;
    a[2] += on_grid(random, 0, 1);
}

static const float slope[4] = {1, 2, 4, 7};

void tie_lines_through(random_state *random, bool is_3d, float *a, float *b) {
    (void)is_3d;
    memcpy(b, slope, sizeof slope);
    const float scale = on_grid(random, 1, 64), shift = on_grid(random, 0, 1);
    memcpy(a, (float[]){1 + shift, 2, 1 + shift + 3 * scale, 2 + 5 * scale}, sizeof slope);
}

/* With an end in common. */
void tie_segments(random_state *random, bool is_3d, float *a, float *b) {
    (void)is_3d;
    memcpy(b, slope, sizeof slope);
    const size_t end = random_below(random, 2);
    for (size_t axis = 0; axis < 2; axis++) {
        a[axis] = b[2 * end + axis];
        a[2 + axis] = a[axis] + either_sign(random, on_grid(random, 1, 32));
    }
}

static const float ray_along_x[7] = {0, 0, 0, 1, 0, 0, INFINITY};

void tie_sphere_ray(random_state *random, bool is_3d, float *a, float *b) {
    const float scale = on_grid(random, 1, 8);
    memcpy(b, ray_along_x, sizeof ray_along_x);
    a[0] = on_grid(random, 64, 1024);
    a[1] = (is_3d ? 3.0F : 5.0F) * scale;
    a[2] = 4 * scale;
    a[3] = 5 * scale;
}

/* The ray runs through one edge of the box, and through nothing else of it. */
void tie_box_ray(random_state *random, bool is_3d, float *a, float *b) {
    (void)is_3d;
    memcpy(b, ray_along_x, sizeof ray_along_x);
    b[4] = 1;
    const float along = on_grid(random, 64, 1024), size = on_grid(random, 8, 24);
    memcpy(a, (float[]){along, along - size, -size, along + size, along, size}, sizeof unit_box);
}
