/* The broadphase, with the order of its pairs. */
#include "golden.h"

enum { MOST_BOXES = 20011 };

typedef enum layout { EVEN, FLAT, CLUSTERS, RODS } layout;

typedef struct scene {
    layout layout;
    material kind;
    uint32_t count;
    uint32_t extent; /* of the whole, in units; a box takes up to 3 */
} scene;

/* From sizes that need no partition to those that need several levels and several tasks. */
static const scene scenes[] = {
    {EVEN, SMOOTH, 2, 1},           {EVEN, GRID, 37, 8},      {FLAT, NEAR, 301, 40},
    {EVEN, SMOOTH, MOST_BOXES, 70}, {FLAT, GRID, 3001, 130},  {CLUSTERS, SMOOTH, 6007, 2000},
    {RODS, SMOOTH, 2003, 120},      {EVEN, BROKEN, 1501, 60}, {EVEN, VAST, 1009, 25},
    {EVEN, TINY, 1009, 25},         {EVEN, MIXED, 503, 40},
};

static carom_aabbs make_boxes(const scene *recipe, float fields[6][MOST_BOXES], uint64_t seed) {
    const uint32_t axes = recipe->layout == FLAT ? 2 : 3, extent = recipe->extent * UNIT;
    carom_aabbs boxes = {{NULL}, {NULL}, recipe->count};
    for (uint32_t axis = 0; axis < axes; axis++) {
        boxes.min[axis] = fields[axis];
        boxes.max[axis] = fields[3 + axis];
        for (uint32_t i = 0; i < recipe->count; i++) {
            uint32_t low = draw_below(&seed, extent), size = draw_below(&seed, 3 * UNIT);
            if (recipe->layout == CLUSTERS && i % 16) {
                uint64_t cluster = i % 3 * 3 + axis;
                low = draw_below(&cluster, extent) + low / 80;
            }
            if (recipe->layout == RODS && i % 9 == 4 * axis) {
                low = 0;
                size = extent;
            }
            const int32_t start = (int32_t)low - (int32_t)(extent / 2);
            fields[axis][i] = float_of(recipe->kind, start, &seed);
            fields[3 + axis][i] = float_of(recipe->kind, start + (int32_t)size, &seed);
        }
    }
    return boxes;
}

static void find_in_each_scene(digest *sum, const carom_options *options, bool between) {
    static float first[6][MOST_BOXES], second[6][MOST_BOXES];
    carom_broadphase *broadphase;
    must(carom_broadphase_create(options, &broadphase));
    for (size_t k = 0; k < sizeof scenes / sizeof scenes[0]; k++) {
        const carom_aabbs a = make_boxes(&scenes[k], first, k);
        carom_pairs pairs;
        if (between) {
            scene fewer = scenes[k];
            fewer.count = fewer.count / 3 + 1;
            const carom_aabbs b = make_boxes(&fewer, second, 100 + k);
            must(carom_broadphase_find_between(broadphase, &a, &b, &pairs));
        } else {
            must(carom_broadphase_find(broadphase, &a, &pairs));
        }
        note_pairs(sum, pairs);
    }
    carom_broadphase_destroy(broadphase);
}

static void broadphase_find(digest *sum, const carom_options *options) { find_in_each_scene(sum, options, false); }
static void broadphase_find_between(digest *sum, const carom_options *options) {
    find_in_each_scene(sum, options, true);
}

const golden_case broadphase_cases[] = {
    OPTIONS_CASE(broadphase_find),
    OPTIONS_CASE(broadphase_find_between),
    {NULL, NULL, NULL},
};
