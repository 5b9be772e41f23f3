/* Applying an instance's transform to its mesh. */
#ifndef CAROM_BVH_PLACING_INL
#define CAROM_BVH_PLACING_INL

#include "../../exact/doubles.inl"
#include "../functions.h"

/* The formula of carom_instance. Nothing is fused, so it is the same on every target. */
CAROM_INLINE vfloat place_coordinate(const vfloat row[4], const vdouble point[3]) {
    vdouble factors[3];
    f64_vector(row, factors);
    return narrow(f64_add(f64_dot(factors, point), widen(row[3])));
}

typedef struct transform_vectors {
    vfloat rows[3][4];
} transform_vectors;

CAROM_INLINE transform_vectors splat_transform(const placement *placed) {
    transform_vectors out;
    CAROM_UNROLL
    for (size_t k = 0; k < 12; k++)
        out.rows[k / 4][k % 4] = splat(placed->transform[k / 4][k % 4]);
    return out;
}

CAROM_INLINE void place_corners(const transform_vectors *transform, vfloat corners[TRIANGLE_FIELDS]) {
    CAROM_UNROLL
    for (size_t first = 0; first < TRIANGLE_FIELDS; first += 3) {
        vdouble corner[3];
        f64_vector(corners + first, corner);
        CAROM_UNROLL
        for (size_t k = 0; k < 3; k++)
            corners[first + k] = place_coordinate(transform->rows[k], corner);
    }
}

static void place_triangles(const float *transforms, float *corners) {
    CAROM_KEEP_LOOP
    for (size_t lane = 0; lane < NODE_WIDTH; lane += LANES) {
        transform_vectors transform;
        vfloat placed[TRIANGLE_FIELDS];
        CAROM_UNROLL
        for (size_t k = 0; k < 3; k++)
            load_quads(transforms + 12 * lane + 4 * k, 12 * sizeof(float), transform.rows[k]);
        CAROM_UNROLL
        for (size_t k = 0; k < TRIANGLE_FIELDS; k++)
            placed[k] = load(corners + k * NODE_WIDTH + lane);
        place_corners(&transform, placed);
        CAROM_UNROLL
        for (size_t k = 0; k < TRIANGLE_FIELDS; k++)
            store(corners + k * NODE_WIDTH + lane, placed[k]);
    }
}

/* Each step of the formula keeps the order of its operands. So the formula at the right corner of a box bounds all that
 * lies in the box, with no error to allow for. An infinite face stands for a finite one, and would turn 0 into NaN. */
CAROM_INLINE void place_boxes(const placement *placed, const vfloat box[BOX_FIELDS], vfloat out[BOX_FIELDS]) {
    vdouble faces[BOX_FIELDS];
    CAROM_UNROLL
    for (size_t k = 0; k < BOX_FIELDS; k++)
        faces[k] = widen(clamp(box[k], splat(-FLT_MAX), splat(FLT_MAX)));
    CAROM_KEEP_LOOP
    for (size_t k = 0; k < 3; k++) {
        const float *const row = placed->transform[k];
        vdouble lowest[3], highest[3];
        CAROM_UNROLL
        for (size_t j = 0; j < 3; j++) {
            const size_t to_lowest = (size_t)BOX_MAX * (bits_at(row + j) >> 31);
            lowest[j] = faces[j + to_lowest];
            highest[j] = faces[j + BOX_MAX - to_lowest];
        }
        const vfloat factors[4] = {splat(row[X]), splat(row[Y]), splat(row[Z]), splat(row[3])};
        out[BOX_MIN + k] = place_coordinate(factors, lowest);
        out[BOX_MAX + k] = place_coordinate(factors, highest);
    }
}

CAROM_OUTLINE void place_node(const placement *placed, const node *in, node *out) {
    CAROM_KEEP_LOOP
    for (uint32_t lane = 0; lane < NODE_WIDTH; lane += LANES) {
        vfloat box[BOX_FIELDS], moved[BOX_FIELDS];
        CAROM_UNROLL
        for (size_t k = 0; k < BOX_FIELDS; k++)
            box[k] = load(in->bounds[k] + lane);
        place_boxes(placed, box, moved);
        CAROM_UNROLL
        for (size_t k = 0; k < BOX_FIELDS; k++)
            store(out->bounds[k] + lane, moved[k]);
        int_store(out->children + lane, int_load(in->children + lane));
        int_store(out->layers + lane, int_load(in->layers + lane));
    }
}

#if LANES == 1
void carom_place_triangle(const placement *placed, float corners[TRIANGLE_FIELDS]) {
    const transform_vectors transform = splat_transform(placed);
    place_corners(&transform, corners);
}

void carom_place_box(const placement *placed, const float box[BOX_FIELDS], float out[BOX_FIELDS]) {
    place_boxes(placed, box, out);
}
#endif

#endif
