/* What real scenes do to shapes that makes an exact test hard. Each function changes two shapes that were drawn as ties
 * or at random, and returns false if the scene means nothing for them. */
#include "suites/kernels/shapes.h"

#include <math.h>

/* Turns the points and axes of a shape from one coordinate axis towards the next. */
static void turn(carom_shape shape, size_t from, double cosine, double sine, float *fields) {
    static const struct {
        uint8_t count, starts[4];
    } vectors[] = {[CAROM_SHAPE_SPHERE] = {1, {0}},
                   [CAROM_SHAPE_SEGMENT] = {2, {0, 2}},
                   [CAROM_SHAPE_CAPSULE] = {2, {0, 3}},
                   [CAROM_SHAPE_OBB] = {4, {0, 6, 9, 12}},
                   [CAROM_SHAPE_TRIANGLE] = {3, {0, 3, 6}}};
    for (size_t k = 0; k < vectors[shape].count; k++) {
        float *const vector = fields + vectors[shape].starts[k];
        const double u = vector[from], v = vector[(from + 1) % 3];
        vector[from] = (float)(u * cosine - v * sine);
        vector[(from + 1) % 3] = (float)(u * sine + v * cosine);
    }
}

static bool turn_pair(const carom_shape shapes[2], bool tilts, float *const fields[2]) {
    const bool has_segment = shapes[0] == CAROM_SHAPE_SEGMENT;
    /* An axis-aligned box cannot tilt. A segment cannot leave z = 0, so only its partner tilts, and nothing turns. */
    if (tilts ? shapes[1] == CAROM_SHAPE_AABB : has_segment) return false;
    if (shapes[0] == CAROM_SHAPE_CAPSULE && shapes[1] == CAROM_SHAPE_CAPSULE)
        fields[0][2] = fields[0][5] = 0; /* logs */
    for (size_t side = 0; side < 2; side++) {
        if (!has_segment) turn(shapes[side], 2, 0.8, 0.6, fields[side]);
        if (tilts) turn(shapes[side], 0, 0.96, 0.28, fields[side]);
    }
    return true;
}

/* Half of a unit square of the floor, under or beside a crate whose sides run along the grid. */
static bool lay_tile(random_state *random, const carom_shape shapes[2], float *const fields[2]) {
    if (shapes[0] != CAROM_SHAPE_TRIANGLE || shapes[1] == CAROM_SHAPE_TRIANGLE) return false;
    const float x = (float)random_below(random, 4) - 2, z = (float)random_below(random, 4) - 2;
    const float half = (float)random_below(random, 2);
    const carom_triangle tile = {{x + half, 0, z + half}, {x + 1, 0, z}, {x, 0, z + 1}};
    const carom_aabb box = {{-1, 0, -1}, {1, 2, 1}};
    const carom_obb crate = {{0, 1, 0}, {1, 1, 1}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    memcpy(fields[0], &tile, sizeof tile);
    if (shapes[1] == CAROM_SHAPE_AABB)
        memcpy(fields[1], &box, sizeof box);
    else
        memcpy(fields[1], &crate, sizeof crate);
    return true;
}

static bool make_sliver(carom_shape shape, float *fields) {
    for (size_t k = 0; k < 3 && shape == CAROM_SHAPE_TRIANGLE; k++)
        fields[6 + k] = (fields[k] + fields[3 + k]) / 2;
    return shape == CAROM_SHAPE_TRIANGLE;
}

/* Returns whether the shape has no thickness in the plane z = 0. */
static bool flatten(random_state *random, carom_shape shape, float *fields) {
    if (shape == CAROM_SHAPE_SPHERE || shape == CAROM_SHAPE_CAPSULE) return false;
    for (size_t k = 2; k < 9 && shape != CAROM_SHAPE_SEGMENT; k += 3)
        fields[k] = 0;
    if (shape != CAROM_SHAPE_OBB) return true;
    draw_direction(random, false, fields + 6);
    memcpy(fields + 9, (float[]){-fields[7], fields[6], 0, 0, 0, 1}, 6 * sizeof(float));
    return true;
}

static bool scale_axes(random_state *random, carom_shape shape, float *fields) {
    for (size_t k = 0; k < 3 && shape == CAROM_SHAPE_OBB; k++) {
        const float scale = random_float(random, 0.5, 4);
        fields[3 + k] *= scale;
        for (size_t j = 0; j < 3; j++)
            fields[6 + 3 * k + j] *= scale;
    }
    return shape == CAROM_SHAPE_OBB;
}

bool vary_pair(random_state *random, batch_content content, const carom_shape shapes[2], float *const fields[2]) {
    if (content == BATCH_TURNED || content == BATCH_TILTED) return turn_pair(shapes, content == BATCH_TILTED, fields);
    if (content == BATCH_TILES) return lay_tile(random, shapes, fields);
    if (content == BATCH_SLIVERS) return make_sliver(shapes[0], fields[0]) || make_sliver(shapes[1], fields[1]);
    uint32_t changed = 0;
    for (size_t side = 0; side < 2; side++) {
        if (content == BATCH_FLAT) changed += flatten(random, shapes[side], fields[side]);
        if (content == BATCH_SCALED) changed += scale_axes(random, shapes[side], fields[side]);
    }
    return changed >= (content == BATCH_FLAT ? 2U : 1U);
}

bool vary_triangle_ray(random_state *random, batch_content content, float *triangle, float *ray) {
    if (content == BATCH_VERTICES) {
        static const float slanted[7] = {0, 0, 0, 0.3F, -0.7F, 0.9F, INFINITY};
        const size_t corner = random_below(random, 3);
        memcpy(ray, slanted, sizeof slanted);
        draw_triangle(random, true, 2, triangle);
        for (size_t k = 0; k < 3; k++)
            triangle[3 * corner + k] = 2 * ray[3 + k];
    } else if (content == BATCH_EDGE_ON) { /* the ray runs along x */
        const float x = (float)random_below(random, 32), z = (float)random_below(random, 2) - 1;
        const float half = (float)random_below(random, 2);
        memcpy(triangle, (float[]){x + half, 0, z + half, x + 1, 0, z, x, 0, z + 1}, 9 * sizeof(float));
    }
    return content == BATCH_VERTICES || content == BATCH_EDGE_ON;
}
