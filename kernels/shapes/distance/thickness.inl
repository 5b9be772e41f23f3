/* How thick a shape is, and which way a triangle faces, in doubles. */
#ifndef CAROM_SHAPES_THICKNESS_INL
#define CAROM_SHAPES_THICKNESS_INL

#include "../../exact/doubles.inl"
#include "proximity.h"

static void find_triangle_edges(const float *corners, double edges[3][3]) {
    for (size_t k = 0; k < 3; k++)
        f64_offset(corners + 3 * k, corners + 3 * ((k + 1) % 3), edges[k]);
}

float carom_half_thickness(const carom_geometry *shape, bool is_flat) {
    const float *const fields = fields_of(shape);
    if (shape->shape == CAROM_SHAPE_SPHERE) return fields[RADIUS];
    if (shape->shape == CAROM_SHAPE_CAPSULE) return fields[CAPSULE_RADIUS];
    if (shape->shape == CAROM_SHAPE_TRIANGLE && is_flat) {
        double edges[3][3];
        find_triangle_edges(fields, edges);
        const double perimeter = f64_length(edges[0]) + f64_length(edges[1]) + f64_length(edges[2]);
        return perimeter > 0 ? (float)(fabs(f64_cross_2d(edges[0], edges[1])) / perimeter) : 0;
    }
    if (shape->shape != CAROM_SHAPE_AABB && shape->shape != CAROM_SHAPE_OBB) return 0;
    const bool is_turned = shape->shape == CAROM_SHAPE_OBB;
    double least = FLT_MAX;
    for (size_t k = 0; k < 3; k++) {
        double axis[3] = {k == X, k == Y, k == Z};
        if (is_turned) f64_vector(fields + OBB_AXES + 3 * k, axis);
        const double half = is_turned ? fields[OBB_HALF_SIZE + k] / f64_length(axis)
                                      : f64_difference(fields[BOX_MAX + k], fields[BOX_MIN + k]) / 2;
        const bool is_depth = is_flat && axis[X] == 0 && axis[Y] == 0;
        if (!is_depth) least = f64_minimum(half, least);
    }
    return (float)least;
}

uint32_t carom_widest_feature(const float *corners, carom_vector direction) {
    const double unit[3] = {direction.x, direction.y, direction.z};
    double edges[3][3], normal[3];
    find_triangle_edges(corners, edges);
    f64_cross(edges[0], edges[1], normal);
    const double facing = f64_dot(normal, unit);
    if (facing * facing > (1 - 0x1p-14) * f64_dot(normal, normal)) return WHOLE_FACE;
    uint32_t longest = 0;
    for (uint32_t k = 1; k < 3; k++)
        if (f64_dot(edges[k], edges[k]) > f64_dot(edges[longest], edges[longest])) longest = k;
    return 1U << longest | 1U << (longest + 1) % 3;
}

#endif
