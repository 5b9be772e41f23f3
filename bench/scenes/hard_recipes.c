/* Scenes of the kinds that make a broadphase slow or wrong. */
#include "scenes/generator.h"

#include <float.h>

static void spoil(generator *scene, uint32_t percent) {
    const float halves[] = {NAN, -1, -INFINITY}; /* NaN, inverted, and empty */
    generator_scatter_in_cube(scene);
    for (uint32_t i = 0; i < scene->count; i++) {
        if (random_below(&scene->random, 100) >= percent) continue;
        const uint32_t axis = random_below(&scene->random, scene->dimensions);
        scene->bodies[i].half[axis] = halves[random_below(&scene->random, 3)];
    }
}

static void lay_out_invalid1(generator *scene) { spoil(scene, 1); }
static void lay_out_invalid50(generator *scene) { spoil(scene, 50); }
static void lay_out_invalid100(generator *scene) { spoil(scene, 100); }

/* In the plane every such rod crosses every one on the other axis, so there they all lie along x. */
static void stretch_a_tenth(generator *scene, float half_length) {
    generator_scatter_in_cube(scene);
    for (uint32_t i = 0; i < scene->count; i += 10)
        for (uint32_t axis = 0; axis < scene->dimensions; axis++)
            scene->bodies[i].half[axis] = axis == (scene->dimensions == 3 ? i % 3 : 0) ? half_length : 0.01F;
}

static void lay_out_infinite_rods(generator *scene) { stretch_a_tenth(scene, INFINITY); }
static void lay_out_huge_rods(generator *scene) { stretch_a_tenth(scene, FLT_MAX); }

/* (1 + x / n)^n for n = 2^24, since the last bit of exp differs between C libraries. */
static double exponential(double x) {
    double power = 1 + x * 0x1p-24;
    for (int squaring = 0; squaring < 24; squaring++)
        power *= power;
    return power;
}

static void lay_out_exponential(generator *scene) {
    const double size = generator_root(scene, (scene->dimensions == 3 ? 170.0 : 74.0) / scene->count);
    generator_scatter_in_cube(scene);
    for (uint32_t i = 0; i < scene->count; i++) {
        body *item = &scene->bodies[i];
        const double scale = exponential(random_between(&scene->random, 0, 20));
        for (uint32_t axis = 0; axis < scene->dimensions; axis++) {
            item->axes[axis].position = scale * random_gaussian(&scene->random);
            item->half[axis] = (float)(item->half[axis] * size * scale);
        }
    }
}

/* In 3D one layer lies above the other; in 2D, beside it. */
static void lay_out_crossed(generator *scene) {
    const double middle = scene->count / 4.0;
    for (uint32_t i = 0; i < scene->count; i++) {
        const uint32_t layer = i % 2, place = i / 2;
        double center[3] = {middle, middle, layer}, half[3] = {0.25, 0.25, 0.25};
        half[layer] = middle + 1;
        center[1 - layer] = place;
        if (scene->dimensions == 2 && layer) center[0] += 2 * middle + 3;
        scene->bodies[i] = body_at_rest(center, half);
    }
    generator_shuffle(scene);
}

/* The sheets are stacked outside the cube, a share of them along each axis. */
static void lay_out_sheets(generator *scene) {
    const uint32_t sheets = scene->count / 125;
    const double middle = scene->side / 2;
    generator_scatter_in_cube(scene);
    for (uint32_t sheet = 0; sheet < sheets; sheet++) {
        const uint32_t axis = sheet % scene->dimensions, place = sheet / scene->dimensions;
        double center[3] = {middle, middle, middle}, half[3] = {middle, middle, middle};
        center[axis] = scene->side + 2 + place;
        half[axis] = 0.25;
        scene->bodies[scene->count - sheets + sheet] = body_at_rest(center, half);
    }
}

static void line_up(generator *scene, int axis) {
    for (uint32_t i = 0; i < scene->count; i++) {
        double center[3] = {0, 0, 0};
        center[axis] = 2.0 * i;
        scene->bodies[i] = body_at_rest(center, (double[]){0.5, 0.5, 0.5});
    }
    generator_shuffle(scene);
}

static void lay_out_row_x(generator *scene) { line_up(scene, 0); }
static void lay_out_row_y(generator *scene) { line_up(scene, 1); }
static void lay_out_row_z(generator *scene) { line_up(scene, 2); }

const recipe hard_recipes[] = {
    {"invalid1", "uniform, with 1 % NaN, inverted or empty", lay_out_invalid1, generator_drift, .hard = true},
    {"invalid50", "the same with half", lay_out_invalid50, generator_drift, .hard = true},
    {"invalid100", "the same with all", lay_out_invalid100, generator_drift, .hard = true},
    {"infinite-rods", "uniform, with a tenth thin and endless", lay_out_infinite_rods, generator_drift, .hard = true},
    {"huge-rods", "the same, reaching to FLT_MAX", lay_out_huge_rods, generator_drift, .hard = true},
    {"exponential", "places and sizes over nine powers of ten", lay_out_exponential, .hard = true},
    {"crossed", "two layers of long rods, none touching", lay_out_crossed, .hard = true},
    {"sheets", "uniform, with the last 0.8 % world-sized sheets", lay_out_sheets, generator_drift, .hard = true},
    {"row-x", "separate boxes in a row along x", lay_out_row_x, .hard = true},
    {"row-y", "the same along y", lay_out_row_y, .hard = true},
    {"row-z", "the same along z", lay_out_row_z, .hard = true, .forms = ONLY_3D},
    {0},
};
