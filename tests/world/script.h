/* The choices that a model run makes: from a seed, or from a fuzzer's bytes. */
#ifndef TESTS_WORLD_SCRIPT_H
#define TESTS_WORLD_SCRIPT_H

#include "../support/random.h"

#include <carom/carom.h>
#include <float.h>
#include <math.h>

typedef struct script {
    const uint8_t *bytes; /* NULL: all comes from the seed */
    size_t size;          /* bytes left; when they run out, so does the script */
    uint64_t seed;        /* also fills in the bulk of a fuzzer's shapes */
    uint32_t calls;       /* left */
} script;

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
    uint32_t cells;       /* coordinates are halves below this, so that many shapes just touch */
    uint32_t odd_one_in;  /* of the numbers, this share is extreme or invalid */
    uint32_t sphere_odds; /* in 4 */
    bool is_flat;
} setting;

static inline setting choose_setting(script *from, uint32_t most_objects) {
    static const uint32_t layers[] = {1, 1, 3, 32}, steps[] = {1, 1U << 20, 0x9e3779b9}, odds[] = {40, 2000, 1U << 30};
    setting chosen;
    chosen.objects = 2 + (most_objects - 2) / (1U << choose(from, 3) * 2);
    chosen.layers = layers[choose(from, 4)];
    chosen.id_step = steps[choose(from, 3)];
    chosen.odd_one_in = odds[choose(from, 3)];
    chosen.sphere_odds = choose(from, 3) * 2;
    chosen.is_flat = choose(from, 4) == 0;
    const uint32_t room = chosen.objects * (chosen.is_flat ? 1U : 4U) << choose(from, 3);
    for (chosen.cells = 2; chosen.cells * chosen.cells * (chosen.is_flat ? 1 : chosen.cells) < room;)
        chosen.cells++;
    return chosen;
}

static inline float draw_number(uint64_t *seed, const setting *scene, float low, float high) {
    static const float odd[] = {NAN,       INFINITY,  -INFINITY,  FLT_MAX, -FLT_MAX, 0x1p70f,
                                -0x1p101f, 0x1p-140f, -0x1p-149f, -0.0f,   -1,       0x1p-70f};
    if (draw_below(seed, scene->odd_one_in) == 0) return odd[draw_below(seed, sizeof odd / sizeof odd[0])];
    const float value = draw_between(seed, low, high);
    return draw_below(seed, 2) ? value : (float)(int)(2 * value) / 2;
}

/* A box, or a sphere and two zeros. */
static inline void draw_shape(uint64_t *seed, const setting *scene, bool is_sphere, float size, float shape[6]) {
    for (int k = 0; k < 6; k++)
        shape[k] = 0;
    for (int k = 0; k < (scene->is_flat ? 2 : 3); k++) {
        shape[k] = draw_number(seed, scene, -1, (float)scene->cells);
        if (is_sphere) continue;
        const float length = draw_number(seed, scene, 0, 2 * size);
        shape[3 + k] = isinf(shape[k]) ? length : shape[k] + length;
    }
    if (is_sphere) shape[3] = draw_number(seed, scene, 0, size);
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
