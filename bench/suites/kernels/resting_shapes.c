#include "suites/kernels/shapes.h"

void draw_capsule(random_state *random, bool is_3d, double spread, float *fields) {
    draw_ends(random, is_3d, spread, 0.25, 0.75, fields);
    fields[6] = random_float(random, 0.2, 0.5);
}

static carom_obb upright_box(carom_point center, carom_vector half_size, float turn) {
    carom_obb box = {0};
    (void)carom_obb_from_quaternion(center, half_size, (carom_quaternion){0, turn, 0, 1}, &box);
    return box;
}

static carom_geometry floor_of(carom_shape shape) {
    if (shape == CAROM_SHAPE_AABB) return (carom_geometry){shape, {.aabb = {{-4.1F, -1, -4.1F}, {4.1F, 0, 4.1F}}}};
    if (shape == CAROM_SHAPE_CAPSULE)
        return (carom_geometry){shape, {.capsule = {{-4.1F, -0.3F, 0}, {4.1F, -0.3F, 0}, 0.3F}}};
    if (shape == CAROM_SHAPE_OBB)
        return (carom_geometry){
            shape, {.obb = upright_box((carom_point){0, -0.7F, 0}, (carom_vector){4.1F, 0.7F, 4.1F}, 0.3F)}};
    return (carom_geometry){shape, {.triangle = {{-9.1F, 0, -5.3F}, {9.2F, 0, -5.4F}, {0.3F, 0, 9.5F}}}};
}

/* Half of the capsules stand, and half lie. */
static carom_geometry standing_at(random_state *random, carom_shape shape, float x, float z) {
    const float size = random_float(random, 0.2, 0.5), turn = random_float(random, -1, 1);
    if (shape == CAROM_SHAPE_SPHERE) return (carom_geometry){shape, {.sphere = {x, size, z, size}}};
    if (shape == CAROM_SHAPE_SEGMENT) return (carom_geometry){shape, {.segment = {x, 0, x + turn, size}}};
    if (shape == CAROM_SHAPE_OBB)
        return (carom_geometry){
            shape, {.obb = upright_box((carom_point){x, size, z}, (carom_vector){0.4F, size, 0.6F}, turn)}};
    if (shape == CAROM_SHAPE_TRIANGLE)
        return (carom_geometry){shape, {.triangle = {{x, 0, z}, {x + size, 0, z + turn}, {x - turn, size, z}}}};
    if (random_below(random, 2)) return (carom_geometry){shape, {.capsule = {{x, size, z}, {x, size + 1, z}, size}}};
    return (carom_geometry){shape, {.capsule = {{x - turn, size, z - 0.5F}, {x + turn, size, z + 0.5F}, size}}};
}

void draw_at_rest(random_state *random, carom_shape upper, carom_shape lower, float *a, float *b) {
    const float x = random_float(random, -2, 2), z = lower == CAROM_SHAPE_CAPSULE ? 0 : random_float(random, -2, 2);
    const carom_geometry below = floor_of(lower), above = standing_at(random, upper, x, z);
    memcpy(a, &above.as, sizeof above.as);
    memcpy(b, &below.as, sizeof below.as);
    if (upper != CAROM_SHAPE_TRIANGLE || lower != CAROM_SHAPE_TRIANGLE) return;
    draw_triangle(random, true, 8, a);
    memcpy(a, b + (size_t)3 * random_below(random, 2), (1 + random_below(random, 2)) * sizeof(carom_point));
}
