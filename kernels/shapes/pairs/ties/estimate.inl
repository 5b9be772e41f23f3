/* The loop of ties.h, for one target. */
#ifndef CAROM_SHAPES_TIES_ESTIMATE_INL
#define CAROM_SHAPES_TIES_ESTIMATE_INL

#include "../../primitives/capsule.h"
#include "../../primitives/segment.h"
#include "../../primitives/sphere.h"
#include "../../primitives/triangle.h"
#include "level.inl"
#include "ties.h"

/* A sphere or a segment takes the layout of a capsule or a triangle, so that six filters serve all the pairs. */
typedef struct stand_in {
    carom_shape shape;
    uint8_t fields, point_count;
    uint8_t own_fields, sources[OBB_FIELDS]; /* the shape's own field for each of the layout's */
} stand_in;

enum { ZERO_FIELD = OBB_FIELDS };

static const stand_in *stand_in_for(carom_shape shape, carom_shape other) {
    static const stand_in segment_as_capsule = {
        CAROM_SHAPE_CAPSULE, CAPSULE_FIELDS, 2, SEGMENT_FIELDS, {0, 1, ZERO_FIELD, 2, 3, ZERO_FIELD, ZERO_FIELD}};
    static const stand_in usual[] = {
        [CAROM_SHAPE_AABB] = {CAROM_SHAPE_AABB, BOX_FIELDS, 0, BOX_FIELDS, {0, 1, 2, 3, 4, 5}},
        [CAROM_SHAPE_SPHERE] = {CAROM_SHAPE_CAPSULE, CAPSULE_FIELDS, 1, SPHERE_FIELDS, {0, 1, 2, 0, 1, 2, 3}},
        [CAROM_SHAPE_SEGMENT] = {CAROM_SHAPE_TRIANGLE,
                                 TRIANGLE_FIELDS,
                                 2,
                                 SEGMENT_FIELDS,
                                 {0, 1, ZERO_FIELD, 2, 3, ZERO_FIELD, 2, 3, ZERO_FIELD}},
        [CAROM_SHAPE_CAPSULE] = {CAROM_SHAPE_CAPSULE, CAPSULE_FIELDS, 2, CAPSULE_FIELDS, {0, 1, 2, 3, 4, 5, 6}},
        [CAROM_SHAPE_OBB] =
            {CAROM_SHAPE_OBB, OBB_FIELDS, 0, OBB_FIELDS, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14}},
        [CAROM_SHAPE_TRIANGLE] =
            {CAROM_SHAPE_TRIANGLE, TRIANGLE_FIELDS, 3, TRIANGLE_FIELDS, {0, 1, 2, 3, 4, 5, 6, 7, 8}}};
    return shape == CAROM_SHAPE_SEGMENT && other == CAROM_SHAPE_CAPSULE ? &segment_as_capsule : &usual[shape];
}

static answer filter_in_doubles(carom_shape a, carom_shape b, vhalf *in);

CAROM_INLINE answer estimate_vector(const stand_in *const layouts[2], const vfloat *in) {
    solid shapes[2];
    CAROM_UNROLL
    for (size_t own = 0; own < 2; own++) {
        const vfloat *const fields = own ? in + layouts[0]->fields : in;
        shapes[own] = (solid){layouts[own]->shape, layouts[own]->point_count, fields,
                              layouts[own]->shape == CAROM_SHAPE_CAPSULE ? fields[CAPSULE_RADIUS] : zero()};
    }
    const answer level = touch_on_level(shapes);
    if (all(level.certain)) return level;
    vhalf halves[HALVES][MAX_INPUTS];
    for (uint32_t k = 0; k < (uint32_t)layouts[0]->fields + layouts[1]->fields; k++)
        for (uint32_t half = 0; half < HALVES; half++)
            halves[half][k] = half_of(widen(in[k]), half);
    half_mask hit[HALVES], certain[HALVES];
    for (uint32_t half = 0; half < HALVES; half++) {
        const answer filtered = filter_in_doubles(layouts[0]->shape, layouts[1]->shape, halves[half]);
        hit[half] = filtered.hit;
        certain[half] = filtered.certain;
    }
    return answer_of(either(level.hit, and_not(join_halves(hit), level.certain)),
                     either(level.certain, join_halves(certain)));
}

/* As store_lane_bits, but the rest of the byte is kept. */
CAROM_INLINE void replace_lane_bits(uint8_t *bits, size_t at, vmask mask) {
    const uint32_t others = VECTOR_FILLS_BYTES ? 0 : bits[at / 8] & ~(ALL_LANES << at % 8);
    bits[at / 8] = (uint8_t)(others | bits_of(mask) << at % 8);
}

void TARGET(carom_estimate_ties)(carom_shape a, carom_shape b, const kernel_batch *batch, uint32_t count,
                                 uint8_t *certain_bits) {
    const stand_in *const layouts[2] = {stand_in_for(a, b), stand_in_for(b, a)};
    const float *arrays[MAX_INPUTS];
    uint32_t fields = 0;
    for (size_t own = 0; own < 2; own++) {
        const float *const *const inputs = own ? batch->in + layouts[0]->own_fields : batch->in;
        for (uint32_t k = 0; k < layouts[own]->fields; k++)
            arrays[fields++] = layouts[own]->sources[k] == ZERO_FIELD ? NULL : inputs[layouts[own]->sources[k]];
    }
    for (size_t at = 0; at < count; at += LANES) {
        if (load_lane_bits(certain_bits, at) == ALL_LANES) continue;
        vfloat in[MAX_INPUTS];
        for (uint32_t k = 0; k < fields; k++)
            in[k] = arrays[k] ? load(arrays[k] + at) : zero();
        const answer found = estimate_vector(layouts, in);
        replace_lane_bits(batch->output, at, found.hit);
        replace_lane_bits(certain_bits, at, found.certain);
    }
}

#if LANES == 1
tie_bits carom_estimate_one_tie(carom_shape a, carom_shape b, const float *in) {
    tie_bits found = {0, 0};
    kernel_batch batch;
    for (uint32_t k = 0; k < (uint32_t)stand_in_for(a, b)->own_fields + stand_in_for(b, a)->own_fields; k++)
        batch.in[k] = in + k;
    batch.output = &found.hit;
    carom_estimate_ties_scalar(a, b, &batch, 1, &found.certain);
    return found;
}
#endif

#include "../../../exact/filter_in_doubles.inl"

#include "../filters/box_flat.inl"
#include "../filters/box_round.inl"
#include "../filters/triangle_flat.inl"
#include "../filters/triangle_round.inl"

/* The first shape is a capsule, an oriented box or a triangle. */
static answer filter_in_doubles(carom_shape a, carom_shape b, vhalf *in) {
    const box_kind kind = b == CAROM_SHAPE_OBB ? ORIENTED_BOX : ALIGNED_BOX;
    vhalf *const second = in + (a == CAROM_SHAPE_CAPSULE ? CAPSULE_FIELDS
                                : a == CAROM_SHAPE_OBB   ? OBB_FIELDS
                                                         : TRIANGLE_FIELDS);
    CAROM_KEEP_LOOP
    for (uint32_t own = 0; own < 2; own++)
        if ((own ? b : a) == CAROM_SHAPE_OBB) (void)remove_scale(own ? second : in);
    if (b == CAROM_SHAPE_CAPSULE) return filter_capsules(in, 3);
    if (b == CAROM_SHAPE_TRIANGLE)
        return a == CAROM_SHAPE_CAPSULE ? filter_capsule_triangle(in, 3) : filter_triangles(in, 3);
    if (a == CAROM_SHAPE_CAPSULE) return filter_capsule_in_frame(in, kind, second);
    if (a == CAROM_SHAPE_OBB) return filter_obb_in_frame(in, kind, second);
    return filter_triangle_in_frame(in, kind, second);
}

#endif
