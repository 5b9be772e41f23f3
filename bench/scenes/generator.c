#include "scenes/generator.h"

#include <string.h>

/* The last bit of cbrt differs between C libraries. Newton's steps from a power of two do not. */
static double cube_root(double value) {
    int exponent;
    frexp(value, &exponent);
    double root = ldexp(1, exponent / 3);
    for (int step = 0; step < 8; step++)
        root = (2 * root + value / (root * root)) / 3;
    return root;
}

double generator_root(const generator *scene, double value) {
    return scene->dimensions == 3 ? cube_root(value) : sqrt(value);
}

double generator_side(uint32_t dimensions, uint32_t count) {
    return dimensions == 3 ? cube_root(4.0 * count) : sqrt(2.0 * count);
}

void generator_scatter(generator *scene, const double extent[3]) {
    memcpy(scene->span, extent, sizeof scene->span);
    for (uint32_t i = 0; i < scene->count; i++) {
        body *item = &scene->bodies[i];
        *item = (body){0};
        for (uint32_t axis = 0; axis < generator_axes(scene); axis++) {
            item->axes[axis].position = random_between(&scene->random, 0, extent[axis]);
            item->axes[axis].velocity = random_between(&scene->random, -3, 3);
            item->half[axis] = random_float(&scene->random, 0.25, 0.75);
        }
    }
}

void generator_scatter_in_cube(generator *scene) {
    generator_scatter(scene, (double[]){scene->side, scene->side, scene->side});
}

void generator_shuffle(generator *scene) {
    for (uint32_t left = scene->count; left > 1; left--) {
        body *chosen = &scene->bodies[random_below(&scene->random, left)];
        const body last = scene->bodies[left - 1];
        scene->bodies[left - 1] = *chosen;
        *chosen = last;
    }
}

static uint32_t count_movers(const generator *scene) {
    const uint32_t movers = scene->recipe->movers;
    return movers && movers < scene->count ? movers : scene->count;
}

void generator_drift(generator *scene, double seconds) {
    const uint32_t movers = count_movers(scene);
    for (uint32_t i = 0; i < movers; i++) {
        body *item = &scene->bodies[i];
        for (uint32_t axis = 0; axis < scene->dimensions; axis++) {
            if (item->axes[axis].velocity == 0) continue;
            motion_advance(&item->axes[axis], 0, seconds);
            motion_confine(&item->axes[axis], item->low[axis], scene->span[axis]);
        }
    }
}

body body_at_rest(const double center[3], const double half[3]) {
    body item = {0};
    for (int axis = 0; axis < 3; axis++) {
        item.axes[axis].position = center[axis];
        item.half[axis] = (float)half[axis];
    }
    return item;
}

generator *generator_create(memory_pool *memory, const recipe *chosen, shape_kind shape, uint32_t dimensions,
                            uint32_t count, uint32_t seed) {
    generator *scene = pool_allocate(memory, 1, sizeof *scene);
    *scene = (generator){.recipe = chosen, .shape = shape, .dimensions = dimensions, .count = count, .seed = seed};
    scene->side = generator_side(dimensions, count);
    if (chosen->lay_out) scene->bodies = pool_allocate(memory, count, sizeof(body));
    scene->ids = pool_allocate(memory, count, sizeof(uint32_t));
    for (uint32_t column = 0; column < FRAME_COLUMNS; column++)
        if (frame_column_name(shape, dimensions, column))
            scene->columns[column] = pool_allocate(memory, count, sizeof(float));
    return scene;
}

void generator_rewind(generator *scene) { scene->frames_made = 0; }

static void write_box(const generator *scene, uint32_t i) {
    const body *item = &scene->bodies[i];
    for (uint32_t axis = 0; axis < scene->dimensions; axis++) {
        scene->columns[axis][i] = (float)(item->axes[axis].position - item->half[axis]);
        scene->columns[3 + axis][i] = (float)(item->axes[axis].position + item->half[axis]);
    }
}

/* The radius is the mean half size, but at most twice the least, so that a floor or a wall swallows nothing. */
static void write_sphere(const generator *scene, uint32_t i) {
    const body *item = &scene->bodies[i];
    double sum = 0, least = INFINITY;
    for (uint32_t axis = 0; axis < scene->dimensions; axis++) {
        scene->columns[axis][i] = (float)item->axes[axis].position;
        sum += item->half[axis];
        if (item->half[axis] < least) least = item->half[axis];
    }
    const double mean = sum / scene->dimensions;
    scene->columns[3][i] = (float)(mean > 2 * least ? 2 * least : mean);
}

static void make_still_shapes(generator *scene) {
    const double side = generator_root(scene, scene->recipe->volume * scene->count);
    scene->random.counter = scene->seed + 1;
    for (uint32_t i = 0; i < scene->count; i++) {
        float fields[MOST_SHAPE_FIELDS] = {0};
        for (int k = 0; k < 3; k++)
            fields[k] = random_float(&scene->random, 0, side);
        if (scene->recipe->make) scene->recipe->make(&scene->random, i, scene->count, fields);
        for (int k = 0; k < MOST_SHAPE_FIELDS; k++)
            if (scene->columns[k]) scene->columns[k][i] = fields[k];
    }
}

frame generator_next(generator *scene, double seconds) {
    frame shapes = {.shape = scene->shape,
                    .dimensions = scene->dimensions,
                    .number = scene->frames_made++,
                    .count = scene->count,
                    .ids = scene->ids};
    if (shapes.number == 0) {
        scene->random.counter = scene->seed;
        for (uint32_t i = 0; i < scene->count; i++)
            scene->ids[i] = i;
        (scene->recipe->lay_out ? scene->recipe->lay_out : make_still_shapes)(scene);
        shapes.changed = scene->count;
    } else if (scene->recipe->advance) {
        scene->recipe->advance(scene, seconds);
        shapes.changed = count_movers(scene);
    }
    for (uint32_t i = 0; i < shapes.changed && scene->bodies; i++)
        (scene->shape == SHAPE_BOXES ? write_box : write_sphere)(scene, i);
    for (uint32_t column = 0; column < FRAME_COLUMNS; column++)
        shapes.columns[column] = scene->columns[column];
    return shapes;
}
