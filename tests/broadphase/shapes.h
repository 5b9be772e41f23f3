/* Sets of any shape in arrays of the exact size, and their touching pairs by brute force: every two shapes' bounds are
 * compared, and those that overlap are tested singly. The bounds and the single test have oracles of their own. */
#ifndef TESTS_BROADPHASE_SHAPES_H
#define TESTS_BROADPHASE_SHAPES_H

#include "boxes.h"

enum { SHAPE_KINDS = CAROM_SHAPE_TRIANGLE + 1, MOST_FIELDS = 15 };

/* The fields are in the order of the shape's struct. In 2D the z arrays are NULL, but for an oriented box. */
typedef struct shape_set {
    carom_shape shape;
    float *fields[MOST_FIELDS];
    uint32_t count;
} shape_set;

static inline shape_set make_shapes(carom_shape shape, uint32_t count, uint32_t dimensions) {
    static const uint32_t field_counts[SHAPE_KINDS] = {6, 4, 4, 7, 15, 9};
    const bool flat = dimensions == 2 && shape != CAROM_SHAPE_SEGMENT && shape != CAROM_SHAPE_OBB;
    shape_set set = {.shape = shape, .count = count};
    for (uint32_t k = 0; k < field_counts[shape] && count; k++)
        if (!flat || k % 3 != 2) set.fields[k] = calloc(count, sizeof(float));
    return set;
}

static inline void free_shapes(shape_set set) {
    for (uint32_t k = 0; k < MOST_FIELDS; k++)
        free(set.fields[k]);
}

static inline void set_shape(shape_set set, uint32_t index, const float fields[MOST_FIELDS]) {
    for (uint32_t k = 0; k < MOST_FIELDS; k++)
        if (set.fields[k]) set.fields[k][index] = fields[k];
}

static inline carom_geometry get_shape(shape_set set, uint32_t index) {
    float fields[MOST_FIELDS];
    for (uint32_t k = 0; k < MOST_FIELDS; k++)
        fields[k] = set.fields[k] ? set.fields[k][index] : 0;
    carom_geometry shape = {.shape = set.shape};
    memcpy(&shape.as, fields, sizeof fields);
    return shape;
}

/* The shapes from first on. Every view is its arrays, in the order of the fields, and then its count. */
static inline carom_geometries geometries_from(shape_set set, uint32_t first) {
    static const size_t count_offsets[SHAPE_KINDS] = {
        offsetof(carom_aabbs, count),    offsetof(carom_spheres, count), offsetof(carom_segments, count),
        offsetof(carom_capsules, count), offsetof(carom_obbs, count),    offsetof(carom_triangles, count)};
    const float *arrays[MOST_FIELDS];
    for (uint32_t k = 0; k < MOST_FIELDS; k++)
        arrays[k] = set.fields[k] ? set.fields[k] + first : NULL;
    const uint32_t count = set.count - first;
    carom_geometries view = {.shape = set.shape};
    memcpy(&view.as, arrays, count_offsets[set.shape]);
    memcpy((char *)&view.as + count_offsets[set.shape], &count, sizeof count);
    return view;
}

/* A shape that lies in or around a box, and has its ties and its flaws. variant picks among the box's corners. */
static inline void set_shape_of_box(shape_set set, uint32_t index, carom_aabb box, uint32_t variant) {
    const float *const ends[2] = {box.min, box.max};
    const float x[2] = {ends[variant & 1][0], ends[~variant & 1][0]};
    const float y[2] = {ends[variant >> 1 & 1][1], ends[~variant >> 1 & 1][1]};
    const float z[2] = {box.min[2], box.max[2]};
    const float half[3] = {(box.max[0] - box.min[0]) / 2, (box.max[1] - box.min[1]) / 2, (z[1] - z[0]) / 2};
    const float thinnest = half[0] < half[1] ? half[0] : half[1], radius = half[2] < thinnest ? half[2] : thinnest;
    const float cosine = variant & 4 ? 1 : 0.8f, sine = variant & 4 ? 0 : 0.6f;
    const float shapes[SHAPE_KINDS][MOST_FIELDS] = {
        [CAROM_SHAPE_AABB] = {box.min[0], box.min[1], z[0], box.max[0], box.max[1], z[1]},
        [CAROM_SHAPE_SPHERE] = {box.min[0], box.min[1], z[0], variant & 4 ? radius : thinnest},
        [CAROM_SHAPE_SEGMENT] = {x[0], y[0], x[1], y[1]},
        [CAROM_SHAPE_CAPSULE] = {x[0], y[0], z[0], x[1], y[1], z[1], radius / 2},
        [CAROM_SHAPE_OBB] = {box.min[0], box.min[1], z[0], half[0], half[1], half[2], cosine, sine, 0, -sine, cosine, 0,
                             0, 0, 1},
        [CAROM_SHAPE_TRIANGLE] = {x[0], y[0], z[0], x[1], y[0], z[1], x[0], y[1], z[1]}};
    set_shape(set, index, shapes[set.shape]);
}

/* Frees the boxes. */
static inline shape_set shapes_of_boxes(carom_shape shape, box_set boxes) {
    const shape_set set = make_shapes(shape, boxes.count, boxes.dimensions);
    for (uint32_t i = 0; i < boxes.count; i++) {
        carom_aabb box = get_box(boxes, i);
        if (boxes.dimensions == 2 && shape != CAROM_SHAPE_AABB) box.max[2] = 1; /* so that circles have a radius */
        set_shape_of_box(set, i, box, i * 0x9E3779B9U >> 29);
    }
    free_boxes(boxes);
    return set;
}

/* b is NULL for the pairs within a. */
static inline carom_status find_touching(carom_broadphase *broadphase, shape_set a, const shape_set *b,
                                         carom_pairs *out) {
    const carom_geometries a_view = geometries_from(a, 0), b_view = geometries_from(b ? *b : a, 0);
    return carom_broadphase_find_touching(broadphase, &a_view, b ? &b_view : NULL, out);
}

static inline uint32_t count_invalid_shapes(shape_set set) {
    uint32_t invalid = 0;
    for (uint32_t i = 0; i < set.count; i++) {
        shape_set front = set;
        front.count = i + 1;
        const carom_geometries one = geometries_from(front, i);
        invalid += carom_geometries_validate(&one, NULL) != CAROM_OK;
    }
    return invalid;
}

static inline box_set bounds_of_shapes(shape_set set) {
    const box_set bounds = make_boxes(set.count, 3);
    const carom_geometries view = geometries_from(set, 0);
    const carom_aabb_arrays arrays = {{bounds.min[0], bounds.min[1], bounds.min[2]},
                                      {bounds.max[0], bounds.max[1], bounds.max[2]}};
    if (carom_geometries_bounds(&view, &arrays) != CAROM_OK) abort();
    return bounds;
}

/* The first box from `from` on that overlaps the given one, or the count. */
__attribute__((no_sanitize("address", "undefined", "thread"))) static inline uint32_t
next_overlapping(const box_set *set, uint32_t from, carom_aabb box) {
    for (; from < set->count; from++)
        if ((box.min[0] <= set->max[0][from]) & (set->min[0][from] <= box.max[0]) & (box.min[1] <= set->max[1][from]) &
                (set->min[1][from] <= box.max[1]) &&
            box.min[2] <= set->max[2][from] && set->min[2][from] <= box.max[2])
            break;
    return from;
}

/* Counts the touching pairs, and may stop once there are more than most. If there is a table with a bit for each (a,
 * b), it flips their bits. */
static inline size_t touch_by_brute_force(shape_set a, const shape_set *b, size_t most, uint8_t *table) {
    const shape_set other = b ? *b : a;
    const box_set a_bounds = bounds_of_shapes(a), b_bounds = bounds_of_shapes(other);
    size_t pairs = 0;
    for (uint32_t i = 0; i < a_bounds.count && pairs <= most; i++) {
        const carom_geometry first = get_shape(a, i);
        const carom_aabb box = get_box(a_bounds, i);
        for (uint32_t j = b ? 0 : i + 1; (j = next_overlapping(&b_bounds, j, box)) < other.count; j++) {
            const carom_geometry second = get_shape(other, j);
            if (!carom_geometry_overlaps(&first, &second)) continue;
            const size_t bit = (size_t)i * other.count + j;
            if (table) table[bit / 8] ^= (uint8_t)(1 << bit % 8);
            pairs++;
        }
    }
    free_boxes(a_bounds);
    free_boxes(b_bounds);
    return pairs;
}

/* True if the pairs are those of brute force, each once. */
static inline bool touch_as_brute_force_says(shape_set a, const shape_set *b, carom_pairs found) {
    const size_t row = b ? b->count : a.count;
    uint8_t *const table = calloc(a.count * row / 8 + 1, 1);
    bool agrees = found.count == touch_by_brute_force(a, b, found.count, table);
    for (size_t i = 0; agrees && i < found.count; i++) {
        const size_t bit = found.items[i].a * row + found.items[i].b;
        agrees = found.items[i].a < a.count && found.items[i].b < row && table[bit / 8] >> bit % 8 & 1;
        if (agrees) table[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    free(table);
    return agrees;
}

#endif
