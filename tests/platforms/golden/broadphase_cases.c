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

/* Two sets, of which the second lies in a corner of the first. */
static void broadphase_find_between_local(digest *sum, const carom_options *options) {
    static float first[6][MOST_BOXES], second[6][MOST_BOXES];
    const carom_aabbs many = make_boxes(&(scene){EVEN, BROKEN, MOST_BOXES, 70}, first, 1);
    const carom_aabbs few = make_boxes(&(scene){EVEN, SMOOTH, 101, 9}, second, 2);
    carom_broadphase *broadphase;
    carom_pairs pairs;
    must(carom_broadphase_create(options, &broadphase));
    must(carom_broadphase_find_between(broadphase, &few, &many, &pairs));
    note_pairs(sum, pairs);
    carom_broadphase_destroy(broadphase);
}

/* Shapes whose points are corners of the boxes. Their radii lie from the least to the most, in 1 / UNIT. */
static carom_geometries make_shapes(carom_shape shape, const scene *recipe, uint32_t least, uint32_t most,
                                    float fields[7][MOST_BOXES], uint64_t seed) {
    const carom_aabbs boxes = make_boxes(recipe, fields, seed);
    const float *const *const low = boxes.min, *const *const high = boxes.max;
    for (uint32_t i = 0; i < boxes.count; i++)
        fields[6][i] = float_of(recipe->kind, (int32_t)(least + draw_below(&seed, most - least + 1)), &seed);
    switch (shape) {
    case CAROM_SHAPE_SPHERE:
        return (carom_geometries){shape, {.spheres = {low[0], low[1], low[2], fields[6], boxes.count}}};
    case CAROM_SHAPE_SEGMENT:
        return (carom_geometries){shape, {.segments = {low[0], high[1], high[0], low[1], boxes.count}}};
    case CAROM_SHAPE_CAPSULE:
        return (carom_geometries){
            shape, {.capsules = {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}, fields[6], boxes.count}}};
    default:
        return (carom_geometries){
            shape,
            {.triangles = {
                 {low[0], low[1], low[2]}, {high[0], low[1], high[2]}, {low[0], high[1], high[2]}, boxes.count}}};
    }
}

static void broadphase_find_touching(digest *sum, const carom_options *options) {
    static const struct {
        carom_shape a, b; /* b is a box for the pairs within a */
        scene place;
        uint32_t least, most;
    } sets[] = {
        {CAROM_SHAPE_SPHERE, CAROM_SHAPE_AABB, {EVEN, GRID, 37, 8}, 0, 2 * UNIT},
        {CAROM_SHAPE_SPHERE, CAROM_SHAPE_AABB, {EVEN, SMOOTH, 9001, 30}, UNIT, UNIT},
        {CAROM_SHAPE_SPHERE, CAROM_SHAPE_AABB, {EVEN, NEAR, 2003, 18}, UNIT, UNIT},
        {CAROM_SHAPE_SPHERE, CAROM_SHAPE_AABB, {FLAT, SMOOTH, 3001, 50}, UNIT * 3 / 4, UNIT},
        {CAROM_SHAPE_SPHERE, CAROM_SHAPE_AABB, {CLUSTERS, SMOOTH, 6007, 2000}, 0, UNIT},
        {CAROM_SHAPE_SPHERE, CAROM_SHAPE_SPHERE, {EVEN, BROKEN, 1501, 40}, 0, 2 * UNIT},
        {CAROM_SHAPE_SEGMENT, CAROM_SHAPE_AABB, {FLAT, NEAR, 2003, 100}, 0, 0},
        {CAROM_SHAPE_TRIANGLE, CAROM_SHAPE_AABB, {EVEN, GRID, 503, 20}, 0, 0},
        {CAROM_SHAPE_TRIANGLE, CAROM_SHAPE_CAPSULE, {EVEN, SMOOTH, 4201, 50}, 0, UNIT},
        {CAROM_SHAPE_CAPSULE, CAROM_SHAPE_SPHERE, {FLAT, TINY, 301, 60}, 0, UNIT},
    };
    static float first[7][MOST_BOXES], second[7][MOST_BOXES];
    carom_broadphase *broadphase;
    must(carom_broadphase_create(options, &broadphase));
    for (size_t k = 0; k < sizeof sets / sizeof sets[0]; k++) {
        const carom_geometries a = make_shapes(sets[k].a, &sets[k].place, sets[k].least, sets[k].most, first, k);
        const bool within = sets[k].b == CAROM_SHAPE_AABB;
        const carom_geometries b =
            within ? a : make_shapes(sets[k].b, &sets[k].place, sets[k].least, sets[k].most, second, 100 + k);
        carom_pairs pairs;
        must(carom_broadphase_find_touching(broadphase, &a, within ? NULL : &b, &pairs));
        note_pairs(sum, pairs);
    }
    carom_broadphase_destroy(broadphase);
}

const golden_case broadphase_cases[] = {
    OPTIONS_CASE(broadphase_find),
    OPTIONS_CASE(broadphase_find_between),
    OPTIONS_CASE(broadphase_find_between_local),
    OPTIONS_CASE(broadphase_find_touching),
    {NULL, NULL, NULL},
};
