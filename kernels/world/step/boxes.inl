/* The step's loops over bounds: making fat boxes, checking that objects stay in them, and comparing pairs. */
#ifndef CAROM_WORLD_BOXES_INL
#define CAROM_WORLD_BOXES_INL

#include "../objects/records.inl"
#include "holds.h"

/* Replaces spheres by their bounds. Those are rounded to nearest, which keeps order and so loses no pair. */
CAROM_INLINE void bound_spheres(vfloat words[ROW_WORDS]) {
    const vmask is_sphere = has_shape(words, CAROM_SHAPE_SPHERE);
    if (!any(is_sphere)) return;
    const vfloat radius = words[RADIUS];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        words[BOX_MAX + k] = choose(is_sphere, add(words[k], radius), words[BOX_MAX + k]);
        words[BOX_MIN + k] = choose(is_sphere, sub(words[k], radius), words[BOX_MIN + k]);
    }
}

/* Gathers records as the boxes that the broadphase sees: their bounds, with their groups, layers and masks. */
CAROM_INLINE void gather_as_boxes(const object_record *records, const uint32_t *indices, vfloat words[ROW_WORDS]) {
    gather_rows(records, indices, words);
    bound_spheres(words);
    words[ROW_TAG] = as_float(int_and(as_int(words[ROW_TAG]), int_splat(FILTER_MASK)));
}

/* Writes the first `left` lanes, or all. */
CAROM_INLINE void scatter_boxes(const vfloat words[ROW_WORDS], const uint32_t *indices, uint32_t left, box_row *boxes) {
    box_row rows[LANES];
    store_octets((float *)(void *)rows, words);
    for (uint32_t lane = 0; lane < min_u32(left, LANES); lane++)
        boxes[indices[lane]] = rows[lane];
}

static void write_bounds(const object_record *records, const uint32_t *indices, uint32_t count, box_row *boxes) {
    for (uint32_t at = 0; at < count; at += LANES) {
        vfloat box[ROW_WORDS];
        gather_as_boxes(records, indices + at, box);
        scatter_boxes(box, indices + at, count - at, boxes);
    }
}

typedef struct motion {
    vfloat box[ROW_WORDS];
    vfloat speed[3]; /* the distance in one step; it may be NaN */
    vfloat size;     /* the middle one of the box's three sides, so that neither a rod nor a plate misleads */
} motion;

/* The speed is that since the last step or sync, or the mean speed from the middle of the fat box if that is higher. */
CAROM_INLINE void measure_motion(const motion_source *from, const uint32_t *indices, motion *out) {
    const vfloat *const box = out->box;
    vfloat before[ROW_WORDS], sides[3];
    gather_as_boxes(from->edited, indices, out->box);
    gather_as_boxes(from->stepped, indices, before);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        sides[k] = sub(box[BOX_MAX + k], box[BOX_MIN + k]);
        out->speed[k] = maximum(absolute(sub(box[BOX_MIN + k], before[BOX_MIN + k])),
                                absolute(sub(box[BOX_MAX + k], before[BOX_MAX + k])));
    }
    out->size = maximum(minimum(sides[X], sides[Y]), minimum(maximum(sides[X], sides[Y]), sides[Z]));
    if (from->steps_held == 0) return;
    gather_rows(from->boxes, indices, before);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat twice_drift =
            add(sub(box[BOX_MIN + k], before[BOX_MIN + k]), sub(box[BOX_MAX + k], before[BOX_MAX + k]));
        out->speed[k] = maximum(mul(absolute(twice_drift), splat(0.5f / (float)from->steps_held)), out->speed[k]);
    }
}

static void measure_speeds(const motion_source *from, const uint32_t *indices, uint32_t count, float *mean,
                           float *most) {
    for (uint32_t at = 0; at < count; at += LANES) {
        motion own;
        measure_motion(from, indices + at, &own);
        const vfloat *const speed = own.speed, unknown = splat(INFINITY); /* minimum turns a NaN into this */
        store(mean + at, minimum(divide(add(add(speed[X], speed[Y]), speed[Z]), mul(own.size, splat(3))), unknown));
        store(most + at, minimum(divide(maximum(maximum(speed[X], speed[Y]), speed[Z]), own.size), unknown));
    }
}

static uint64_t write_fat_boxes(const motion_source *from, float steps, const uint32_t *indices, uint32_t count) {
    uint64_t unheld = 0;
    for (uint32_t at = 0; at < count; at += LANES) {
        motion own;
        measure_motion(from, indices + at, &own);
        vfloat margins[3];
        vmask is_held = is_valid_box(own.box, 3);
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++) {
            margins[k] = maximum(mul(own.speed[k], splat(steps)), mul(own.size, splat(LEAST_MARGIN)));
            is_held = both(is_held, less(margins[k], mul(own.size, splat(MOST_MARGIN))));
        }
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++) {
            const vfloat margin = choose(is_held, margins[k], zero());
            own.box[BOX_MIN + k] = sub(own.box[BOX_MIN + k], margin);
            own.box[BOX_MAX + k] = add(own.box[BOX_MAX + k], margin);
        }
        scatter_boxes(own.box, indices + at, count - at, from->boxes);
        unheld |= (uint64_t)(bits_of(is_held) ^ ALL_LANES) << at;
    }
    return unheld & low_bits(count);
}

static uint64_t find_escapes(const object_record *records, const box_row *boxes, uint64_t among) {
    uint64_t escaped = 0;
    for (uint32_t at = 0; at < PAGE_OBJECTS; at += LANES) {
        if (!(among >> at & ALL_LANES)) continue;
        vfloat box[ROW_WORDS], fat[ROW_WORDS];
        gather_as_boxes(records + at, offsets_in_order(), box);
        gather_rows(boxes + at, offsets_in_order(), fat);
        vmask stays = both(is_valid_box(box, 3), both(int_equal(as_int(box[ROW_GROUP]), as_int(fat[ROW_GROUP])),
                                                      int_equal(as_int(box[ROW_TAG]), as_int(fat[ROW_TAG]))));
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++)
            stays = both(
                stays, both(at_most(fat[BOX_MIN + k], box[BOX_MIN + k]), at_most(box[BOX_MAX + k], fat[BOX_MAX + k])));
        escaped |= (uint64_t)(bits_of(stays) ^ ALL_LANES) << at;
    }
    return escaped & among;
}

/* Two boxes are decided by their bounds, and where all shapes are spheres, nearly all pairs are by the float filter.
 * Other pairs are misses if their bounds are. */
CAROM_INLINE answer compare_vector(vfloat a[ROW_WORDS], vfloat b[ROW_WORDS], uint32_t shapes) {
    if (shapes == ONLY_BOXES) return answer_of(valid_boxes_touch(a, b, 3), always());
    if (shapes == ONLY_SPHERES) {
        const vfloat radii = as_float(int_or(as_int(a[RADIUS]), as_int(b[RADIUS])));
        return filter_within(a, b, add(a[RADIUS], b[RADIUS]), radii, 3);
    }
    const vmask are_boxes = both(has_shape(a, CAROM_SHAPE_AABB), has_shape(b, CAROM_SHAPE_AABB));
    if (shapes & ONLY_SPHERES) {
        bound_spheres(a);
        bound_spheres(b);
    }
    const vmask overlap = valid_boxes_touch(a, b, 3);
    return answer_of(overlap, either(are_boxes, not(overlap)));
}

CAROM_INLINE vint handles_of(const vfloat words[ROW_WORDS], const uint32_t indices[LANES], uint32_t shapes) {
    const vint tags = shapes == ONLY_SPHERES ? int_splat(tag_of_shape(CAROM_SHAPE_SPHERE)) : as_int(words[ROW_TAG]);
    return int_or(int_load(indices), int_and(tags, int_splat(HANDLE_BITS)));
}

/* With a constant for shapes, the compiler drops the words of a record that those do not need. */
CAROM_INLINE uint32_t compare_shapes(const object_record *records, const carom_pair *pairs, uint32_t count,
                                     bool is_large, uint8_t *bits, undecided_pairs *undecided, uint32_t shapes) {
    enum { FETCH_PAIRS = 48 };
    uint32_t listed = 0;
    for (size_t i = 0; is_large && i < min_u32(count, FETCH_PAIRS); i++) {
        prefetch(&records[pairs[i].a]);
        prefetch(&records[pairs[i].b]);
    }
    for (size_t at = 0; at < count; at += LANES) {
        if (is_large && at + FETCH_PAIRS < count) {
            CAROM_UNROLL
            for (size_t lane = 0; lane < LANES; lane++) {
                prefetch(&records[pairs[at + FETCH_PAIRS + lane].a]);
                prefetch(&records[pairs[at + FETCH_PAIRS + lane].b]);
            }
        }
        uint32_t firsts[LANES], seconds[LANES];
        CAROM_UNROLL
        for (size_t lane = 0; lane < LANES; lane++) {
            firsts[lane] = pairs[at + lane].a;
            seconds[lane] = pairs[at + lane].b;
        }
        vfloat a[ROW_WORDS], b[ROW_WORDS];
        gather_rows(records, firsts, a);
        gather_rows(records, seconds, b);
        const answer touch = compare_vector(a, b, shapes);
        store_lane_bits(bits, at, both(touch.hit, touch.certain));
        const uint32_t open = shapes == ONLY_BOXES ? 0 : live_lanes(count - (uint32_t)at) & ~bits_of(touch.certain);
        if (!open) continue;
        /* The kind of shape is in a handle's highest bits, so this orders each pair by its shapes. */
        const vint of_a = handles_of(a, firsts, shapes), of_b = handles_of(b, seconds, shapes);
        append_lanes(undecided->lower, listed, int_minimum(of_a, of_b), open);
        append_lanes(undecided->higher, listed, int_maximum(of_a, of_b), open);
        listed = append_lanes(undecided->places, listed, counting_from((uint32_t)at), open);
    }
    return listed;
}

static uint32_t compare_records(const object_record *records, uint32_t shapes, const carom_pair *pairs, uint32_t count,
                                bool is_large, uint8_t *bits, undecided_pairs *undecided) {
    if (shapes == ONLY_BOXES) return compare_shapes(records, pairs, count, is_large, bits, undecided, ONLY_BOXES);
    if (shapes == ONLY_SPHERES) return compare_shapes(records, pairs, count, is_large, bits, undecided, ONLY_SPHERES);
    if (shapes & ONLY_SPHERES) return compare_shapes(records, pairs, count, is_large, bits, undecided, UINT32_MAX);
    return compare_shapes(records, pairs, count, is_large, bits, undecided, ~(uint32_t)ONLY_SPHERES);
}

#endif
