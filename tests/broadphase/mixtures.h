/* Random scenes, each a mixture of a few kinds of box. */
#ifndef TESTS_BROADPHASE_MIXTURES_H
#define TESTS_BROADPHASE_MIXTURES_H

#include "../support/random.h"
#include "boxes.h"

#include <float.h>

typedef enum box_kind {
    ORDINARY,
    ON_LATTICE, /* so that boxes touch exactly, and end on the borders of cells */
    FLAT,
    POINT,
    ROD,
    IN_CLUSTER,
    IN_ROW,
    ANY_SCALE,
    SHRUNK, /* toward one of two points, so that shells lie within shells */
    BRICK,  /* on the lattice but for a thin gap */
    INVALID,
    /* These meet many others, so mixtures have fewer of them. */
    DUPLICATE,
    SHEET,
    ENDLESS_ROD,
    HUGE_BOX,
    FAR_AWAY,
    BOX_KINDS
} box_kind;

static inline carom_aabb draw_ordinary(uint64_t *seed, float side, float size) {
    carom_aabb box;
    for (int k = 0; k < 3; k++) {
        box.min[k] = draw_between(seed, 0, side);
        box.max[k] = box.min[k] + draw_between(seed, size / 2, size * 1.5f);
    }
    return box;
}

static inline carom_aabb transform_box(carom_aabb box, float scale, float offset) {
    for (int k = 0; k < 3; k++) {
        box.min[k] = box.min[k] * scale + offset;
        box.max[k] = box.max[k] * scale + offset;
    }
    return box;
}

/* Apart from one axis, or along it. */
static inline carom_aabb stretch(carom_aabb box, uint32_t axis, bool across, float min, float max) {
    for (uint32_t k = 0; k < 3; k++) {
        if ((k == axis) == across) continue;
        box.min[k] = min;
        box.max[k] = max;
    }
    return box;
}

static inline carom_aabb draw_box(uint64_t *seed, box_kind kind, float side, uint32_t dimensions) {
    static const float bad_ends[][2] = {
        {NAN, 1}, {0, NAN}, {3, 1}, {INFINITY, -INFINITY}, {INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    const uint32_t axis = draw_below(seed, dimensions), pick = draw_below(seed, 6);
    const float far = pick % 2 ? INFINITY : FLT_MAX;
    carom_aabb box = draw_ordinary(seed, side, kind == POINT ? 0 : 1);
    switch (kind) {
    case ON_LATTICE:
        for (int k = 0; k < 3; k++) {
            box.min[k] = floorf(box.min[k]);
            box.max[k] = floorf(box.max[k]);
        }
        return box;
    case FLAT:
        return stretch(box, dimensions - 1, false, pick ? 0.0f : -0.0f, 0);
    case ROD:
        return stretch(box, axis, false, box.min[axis], box.min[axis] + draw_between(seed, 0, side));
    case IN_CLUSTER:
        return transform_box(draw_ordinary(seed, side / 2, 1), 1, (float)(pick * pick) * 300 * side);
    case IN_ROW:
        return stretch(draw_ordinary(seed, side * side * side / 2, 1), 1, true, -3, -2);
    case ANY_SCALE:
        return transform_box(transform_box(draw_ordinary(seed, side / 3, 1), 1, -side / 6),
                             ldexpf(1, (int)draw_below(seed, 30)), 0);
    case SHRUNK:
        return transform_box(box, ldexpf(1, -3 * (int)draw_below(seed, 4) - 2), pick < 2 ? side / 8 : 0);
    case BRICK:
        for (int k = 0; k < 3; k++) {
            box.min[k] = floorf(box.min[k]);
            box.max[k] = box.min[k] + 0.999f;
        }
        return box;
    case INVALID:
        return stretch(box, axis, false, bad_ends[pick][0], bad_ends[pick][1]);
    case DUPLICATE:
        return cube((float)pick, (float)pick + 1);
    case SHEET:
        return stretch(transform_box(box, 1, pick % 2 ? 2 * side : 0), axis, true, 0, side);
    case ENDLESS_ROD:
        return stretch(box, axis, false, pick == 0 ? 0 : -far, pick == 1 ? 0 : far);
    case HUGE_BOX:
        return pick < 2 ? cube(-far, far) : draw_ordinary(seed, side, side / 2);
    case FAR_AWAY:
        return transform_box(box, 1, ldexpf(pick % 2 ? 1 : -1, 20 + (int)draw_below(seed, 108)));
    default:
        return box;
    }
}

typedef struct mixture {
    box_kind kinds[4];
    uint32_t weights[4], total;
    float side, scale, offset;
    bool shuffled; /* or else kind after kind */
} mixture;

static inline mixture draw_mixture(uint64_t *seed, uint32_t count, uint32_t dimensions) {
    static const float scales[] = {1, 1, 1, 1, 1, 0x1p-60f, 0x1p-140f, 0x1p+90f};
    mixture mix = {.scale = scales[draw_below(seed, 8)], .shuffled = draw_below(seed, 3)};
    const uint32_t kinds = 1 + draw_below(seed, 4);
    for (uint32_t i = 0; i < kinds; i++) {
        mix.kinds[i] = (box_kind)draw_below(seed, i == 0 && count > 300 ? DUPLICATE : BOX_KINDS);
        mix.weights[i] =
            mix.kinds[i] >= DUPLICATE ? 1 + draw_below(seed, 20000 / (count + 100) + 1) : 300 + draw_below(seed, 1000);
        mix.total += mix.weights[i];
    }
    const float room = (float)count * draw_between(seed, 1, 8);
    mix.side = dimensions == 3 ? cbrtf(room) : sqrtf(room);
    mix.offset = draw_below(seed, 5) ? 0 : -1e6f * mix.scale;
    return mix;
}

static inline box_set draw_boxes(uint64_t *seed, const mixture *mix, uint32_t count, uint32_t dimensions) {
    const box_set set = make_boxes(count, dimensions);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t lot = mix->shuffled ? draw_below(seed, mix->total) : (uint32_t)((uint64_t)i * mix->total / count),
                 kind = 0;
        for (; lot >= mix->weights[kind]; kind++)
            lot -= mix->weights[kind];
        set_box(set, i,
                transform_box(draw_box(seed, mix->kinds[kind], mix->side, dimensions), mix->scale, mix->offset));
    }
    return set;
}

/* One kind of box, with every so many of another, at about one pair for each ordinary box. */
static inline box_set draw_scene(uint64_t seed, uint32_t count, box_kind most, box_kind some, uint32_t every) {
    const box_set set = make_boxes(count, 3);
    for (uint32_t i = 0; i < count; i++)
        set_box(set, i, draw_box(&seed, i % every == every - 1 ? some : most, cbrtf(4.0f * (float)count), 3));
    return set;
}

static inline box_set draw_uniform(uint64_t seed, uint32_t count) {
    return draw_scene(seed, count, ORDINARY, ORDINARY, 1);
}

#endif
