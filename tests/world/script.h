/* The choices that a model run makes: from a seed, or from a fuzzer's bytes. */
#ifndef TESTS_WORLD_SCRIPT_H
#define TESTS_WORLD_SCRIPT_H

#include "../support/random.h"
#include "oracle.h"

#include <carom/carom.h>
#include <float.h>
#include <math.h>

typedef enum scene_kind {
    WILD, /* it begins empty, and edits are large jumps of any number of objects */
    SLOW, /* it begins full, most calls are frames in which the objects creep, and most edits are of a few objects */
    HEAP  /* slow too, and so dense that the world cannot keep all candidates, nor probe for all that it filters out */
} scene_kind;

typedef struct script {
    const uint8_t *bytes; /* NULL: all comes from the seed */
    size_t size;          /* bytes left; when they run out, so does the script */
    uint64_t seed;        /* also fills in the bulk of a fuzzer's shapes */
    uint32_t calls;       /* left */
    scene_kind scene;
} script;

/* A slow scene makes fewer calls, since most of them are several steps. */
static inline script script_of_seed(uint64_t seed, uint32_t calls) {
    static const scene_kind kinds[] = {WILD, SLOW, HEAP, WILD, WILD};
    const scene_kind kind = kinds[seed % (sizeof kinds / sizeof kinds[0])];
    return (script){.seed = seed, .calls = kind == WILD ? calls : calls / 2, .scene = kind};
}

static inline uint32_t choose(script *from, uint32_t limit) {
    if (!from->bytes) return draw_below(&from->seed, limit);
    uint32_t value = 0;
    for (uint32_t span = limit - 1; span > 0 && from->size > 0; span >>= 8, from->size--)
        value = value << 8 | *from->bytes++;
    from->seed += value;
    return value % limit;
}

static inline bool goes_on(script *from) { return from->calls-- > 0 && (!from->bytes || from->size > 0); }

/* What kind of scene a run has. */
typedef struct setting {
    uint32_t objects, layers, id_step;
    uint32_t cells;             /* coordinates are halves below this, so that many shapes just touch */
    uint32_t odd_one_in;        /* of the numbers, this share is extreme or invalid */
    uint32_t first_kind, kinds; /* of shapes */
    uint32_t mask_bits;         /* that categories and masks are drawn from; 0 if they are never set */
    bool is_flat;
} setting;

enum { MOST_IN_HEAP = 128 };

static inline setting choose_setting(script *from, uint32_t most_objects) {
    static const uint32_t layers[] = {1, 1, 3, 32}, steps[] = {1, 1U << 20, 0x9e3779b9}, odds[] = {40, 2000, 1U << 30};
    setting chosen;
    chosen.objects = 2 + (most_objects - 2) / (1U << choose(from, 3) * 2);
    chosen.layers = layers[choose(from, 4)];
    chosen.id_step = steps[choose(from, 3)];
    chosen.odd_one_in = odds[choose(from, 3)];
    const uint32_t mixture = choose(from, 5); /* boxes, spheres, both, or all shapes */
    chosen.first_kind = mixture == 1;
    chosen.kinds = mixture < 2 ? 1 : mixture == 2 ? 2 : 6;
    chosen.mask_bits = choose(from, 3) * 2;
    chosen.is_flat = choose(from, 4) == 0;
    const uint32_t room = chosen.objects * (chosen.is_flat ? 1U : 4U) << choose(from, 3);
    for (chosen.cells = 2; chosen.cells * chosen.cells * (chosen.is_flat ? 1 : chosen.cells) < room;)
        chosen.cells++;
    if (from->scene == HEAP) {
        chosen.objects = most_objects < MOST_IN_HEAP ? most_objects : MOST_IN_HEAP;
        chosen.cells = 1;
    }
    return chosen;
}

static inline float draw_number(uint64_t *seed, const setting *scene, float low, float high) {
    static const float odd[] = {NAN,       INFINITY,  -INFINITY,  FLT_MAX, -FLT_MAX, 0x1p70f,
                                -0x1p101f, 0x1p-140f, -0x1p-149f, -0.0f,   -1,       0x1p-70f};
    if (draw_below(seed, scene->odd_one_in) == 0) return odd[draw_below(seed, sizeof odd / sizeof odd[0])];
    const float value = draw_between(seed, low, high);
    return draw_below(seed, 2) ? value : (float)(int)(2 * value) / 2;
}

/* The fields that the kind does not have are 0. */
static inline void draw_shape(uint64_t *seed, const setting *scene, carom_shape kind, float size,
                              float shape[MOST_FIELDS]) {
    const int axes = scene->is_flat || kind == CAROM_SHAPE_SEGMENT ? 2 : 3,
              second = kind == CAROM_SHAPE_SEGMENT ? 2 : 3;
    memset(shape, 0, MOST_FIELDS * sizeof *shape);
    for (int k = 0; k < axes; k++) {
        shape[k] = draw_number(seed, scene, -1, (float)scene->cells);
        if (kind == CAROM_SHAPE_SPHERE) continue;
        const float length = draw_number(seed, scene, kind == CAROM_SHAPE_AABB || kind == CAROM_SHAPE_OBB ? 0 : -size,
                                         kind == CAROM_SHAPE_OBB ? size : 2 * size);
        shape[second + k] = isinf(shape[k]) || kind == CAROM_SHAPE_OBB ? length : shape[k] + length;
        if (kind == CAROM_SHAPE_TRIANGLE) shape[6 + k] = shape[k] + draw_between(seed, -size, size);
    }
    if (kind == CAROM_SHAPE_SPHERE || kind == CAROM_SHAPE_CAPSULE)
        shape[fields_of_kind(kind) - 1] = draw_number(seed, scene, 0, size);
    static const float turned[9] = {0.6f, 0.8f, 0, -0.8f, 0.6f, 0, 0, 0, 1};
    if (kind == CAROM_SHAPE_OBB) memcpy(shape + 6, turned, sizeof turned);
}

static inline carom_ray draw_ray(uint64_t *seed, const setting *scene) {
    setting wilder = *scene;
    if (draw_below(seed, 4) == 0) wilder.odd_one_in = 8;
    carom_ray ray = {.max_t = draw_below(seed, 3) ? draw_number(seed, &wilder, 0, 9) : INFINITY};
    for (int k = 0; k < (scene->is_flat ? 2 : 3); k++) {
        ray.origin[k] = draw_number(seed, &wilder, -1, (float)scene->cells);
        ray.direction[k] = draw_number(seed, &wilder, -1.2f, 1.2f);
    }
    return ray;
}

#endif
