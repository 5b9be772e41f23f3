#include "suites/kernels/shapes.h"

void draw_obb(random_state *random, bool is_3d, double spread, float *fields) {
    float box[6], turn[3];
    draw_centered_box(random, is_3d, spread, box);
    draw_direction(random, is_3d, turn);
    const carom_quaternion rotation = {turn[0], turn[1], turn[2], random_float(random, -1, 1)};
    carom_obb turned = {0};
    (void)carom_obb_from_quaternion((carom_point){box[0], box[1], box[2]}, (carom_vector){box[3], box[4], box[5]},
                                    rotation, &turned);
    memcpy(fields, &turned, sizeof turned);
}

void draw_plane(random_state *random, bool is_3d, double spread, float *fields) {
    draw_direction(random, is_3d, fields);
    fields[3] = random_float(random, -spread, spread);
}

void draw_triangle(random_state *random, bool is_3d, double spread, float *fields) {
    float center[3], first[3], second[3];
    draw_point(random, is_3d, spread, center);
    draw_direction(random, is_3d, first);
    draw_direction(random, is_3d, second);
    for (int axis = 0; axis < 3; axis++) {
        fields[axis] = center[axis] + first[axis];
        fields[3 + axis] = center[axis] + second[axis];
        fields[6 + axis] = center[axis] - first[axis] - second[axis];
    }
}

void draw_triangle_2d(random_state *random, bool is_3d, double spread, float *fields) {
    float corners[9];
    (void)is_3d;
    draw_triangle(random, false, spread, corners);
    for (size_t corner = 0; corner < 3; corner++)
        memcpy(fields + 2 * corner, corners + 3 * corner, 2 * sizeof(float));
}

/* The view of a camera that looks at the origin: left, right, bottom, top, near and far. */
void draw_frustum(random_state *random, bool is_3d, double spread, float *fields) {
    static const float seen[6][4] = {{0.8F, 0, 0.6F, -3},       {-0.8F, 0, 0.6F, -3}, {0, 0.96F, 0.28F, -1.4F},
                                     {0, -0.96F, 0.28F, -1.4F}, {0, 0, 1, -4.9F},     {0, 0, -1, -5}};
    float camera[15];
    draw_obb(random, is_3d, spread, camera);
    for (size_t plane = 0; plane < 6; plane++) {
        const float *normal = seen[plane];
        for (size_t axis = 0; axis < 3; axis++)
            fields[4 * plane + axis] =
                normal[0] * camera[6 + axis] + normal[1] * camera[9 + axis] + normal[2] * camera[12 + axis];
        fields[4 * plane + 3] = normal[3];
    }
}

void draw_short_ray(random_state *random, bool is_3d, double spread, float *fields) {
    draw_ray(random, is_3d, spread, fields);
    fields[6] = 4;
}

void draw_moving_sphere(random_state *random, bool is_3d, double spread, float *fields) {
    draw_sphere(random, is_3d, spread, fields);
    draw_point(random, is_3d, 1, fields + 4);
}

void draw_moving_box(random_state *random, bool is_3d, double spread, float *fields) {
    draw_box(random, is_3d, spread, fields);
    draw_point(random, is_3d, 1, fields + 6);
}

/* In sixteenths, from 0 to 1. */
static float grid_share(random_state *random) { return (float)random_below(random, 17) / 16; }

void tie_point_sphere(random_state *random, bool is_3d, float *a, float *b) {
    float box[6];
    tie_box_sphere(random, is_3d, box, b);
    for (int axis = 0; axis < 3; axis++)
        a[axis] = box[axis] > 0 ? box[axis] : box[3 + axis];
}

/* A cube of side 10, turned so that its axes are exact: they have the length 5/4. */
static const float turned_cube[15] = {0, 0, 0, 6.25F, 6.25F, 6.25F, 0.75F, 1, 0, -1, 0.75F, 0, 0, 0, 1.25F};

void tie_point_obb(random_state *random, bool is_3d, float *a, float *b) {
    (void)is_3d;
    memcpy(b, turned_cube, sizeof turned_cube);
    const float along = grid_share(random);
    memcpy(a, (float[]){3 - 4 * along, 4 + 3 * along, grid_share(random)}, 3 * sizeof(float));
}

void tie_point_triangle(random_state *random, bool is_3d, float *a, float *b) {
    (void)is_3d;
    memcpy(b, (float[]){1, 2, 4, 7, -3, 5}, 6 * sizeof(float));
    const float along = grid_share(random);
    memcpy(a, (float[]){1 + 3 * along, 2 + 5 * along, 0}, 3 * sizeof(float));
}

void tie_point_plane(random_state *random, bool is_3d, float *a, float *b) {
    float unused[15];
    tie_point_obb(random, is_3d, a, unused);
    memcpy(b, (float[]){3, 4, 0, 25}, 4 * sizeof(float));
}

/* The faces of the cube from -1 to 1. */
static const float cube_planes[FRUSTUM_FIELDS] = {1, 0,  0, -1, -1, 0, 0, -1, 0, 1, 0,  -1,
                                                  0, -1, 0, -1, 0,  0, 1, -1, 0, 0, -1, -1};

void tie_sphere_frustum(random_state *random, bool is_3d, float *a, float *b) {
    (void)is_3d;
    memcpy(b, cube_planes, sizeof cube_planes);
    for (int field = 1; field < 4; field++)
        a[field] = grid_share(random);
    a[0] = 1 + a[3];
}

void tie_box_frustum(random_state *random, bool is_3d, float *a, float *b) {
    tie_boxes(random, is_3d, a, b);
    memcpy(b, cube_planes, sizeof cube_planes);
}

void tie_sphere_segment(random_state *random, bool is_3d, float *a, float *b) {
    (void)is_3d;
    memcpy(b, (float[]){0, 0, 4, 3}, 4 * sizeof(float));
    const float along = grid_share(random), away = grid_share(random);
    memcpy(a, (float[]){4 * along - 3 * away, 3 * along + 4 * away, 0, 5 * away}, 4 * sizeof(float));
}

static const float ray_along_x[7] = {0, 0, 0, 1, 0, 0, 64};

/* The ray passes through the lowest edge of the cube. */
void tie_obb_ray(random_state *random, bool is_3d, float *a, float *b) {
    (void)is_3d;
    memcpy(b, ray_along_x, sizeof ray_along_x);
    memcpy(a, turned_cube, sizeof turned_cube);
    a[0] = 16 + grid_share(random);
    a[1] = 7;
}

/* The ray ends on the plane. */
void tie_plane_ray(random_state *random, bool is_3d, float *a, float *b) {
    (void)is_3d;
    memcpy(b, ray_along_x, sizeof ray_along_x);
    for (int axis = 0; axis < 3; axis++)
        a[axis] = 1 + grid_share(random);
    a[3] = 64 * a[0];
}

/* The ray passes through an edge; in 2D, through a corner. */
void tie_triangle_ray(random_state *random, bool is_3d, float *a, float *b) {
    memcpy(b, ray_along_x, sizeof ray_along_x);
    const float x = 8 + grid_share(random), size = 1 + grid_share(random), y = is_3d ? size : 0;
    memcpy(a, (float[]){x, y, 1, x - 1, is_3d ? -y : size, -1, x + 1, 2 * size, 0}, 9 * sizeof(float));
}

/* They touch at the end of the move. */
void tie_moving_spheres(random_state *random, bool is_3d, float *a, float *b) {
    tie_spheres(random, is_3d, a, b);
    for (int axis = 0; axis < 3; axis++) {
        b[4 + axis] = 0;
        a[4 + axis] = -a[axis];
        a[axis] *= 2;
    }
}

void tie_moving_boxes(random_state *random, bool is_3d, float *a, float *b) {
    tie_boxes(random, is_3d, a, b);
    for (int axis = 0; axis < 3; axis++) {
        b[6 + axis] = 0;
        a[6 + axis] = -1;
        a[axis] += 1;
        a[3 + axis] += 1;
    }
}
