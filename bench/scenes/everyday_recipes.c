/* Scenes that stand for what games and simulations do. y is up. */
#include "scenes/generator.h"

static void move_anywhere(generator *scene, body *item) {
    for (uint32_t axis = 0; axis < scene->dimensions; axis++)
        item->axes[axis].position = random_between(&scene->random, 0, scene->side);
}

static void advance_teleport(generator *scene, double seconds) {
    (void)seconds;
    for (uint32_t i = 0; i < scene->count; i++)
        move_anywhere(scene, &scene->bodies[i]);
}

/* One body in each run of ten gives way to a new one. */
static void advance_churn(generator *scene, double seconds) {
    generator_drift(scene, seconds);
    for (uint32_t first = 0; first < scene->count; first += 10) {
        const uint32_t i = first + random_below(&scene->random, 10);
        if (i >= scene->count) break;
        move_anywhere(scene, &scene->bodies[i]);
        const bool wraps = scene->ids[i] > UINT32_MAX - scene->count;
        scene->ids[i] = wraps ? i : scene->ids[i] + scene->count;
    }
}

/* As uniform, but with the speeds multiplied: that of one body in 20 by few, and the rest by most. */
static void scale_speeds(generator *scene, double most, double few) {
    generator_scatter_in_cube(scene);
    for (uint32_t i = 0; i < scene->count; i++)
        for (int axis = 0; axis < 3; axis++)
            scene->bodies[i].axes[axis].velocity *= i % 20 ? most : few;
    generator_shuffle(scene);
}

static void lay_out_sleepy(generator *scene) { scale_speeds(scene, 0, 1); }
static void lay_out_slow(generator *scene) { scale_speeds(scene, 0.1, 0.1); }
static void lay_out_slow_fast5(generator *scene) { scale_speeds(scene, 0.1, 1); }

static void lay_out_terrain(generator *scene) {
    const double side = scene->dimensions == 3 ? sqrt(1.5 * scene->count) : 0.75 * scene->count;
    generator_scatter(scene, (double[]){side, 2, side});
    for (uint32_t i = 0; i < scene->count; i++)
        scene->bodies[i].axes[1].velocity = 0;
}

/* Puts a body at position, free to move within the scene's span around it. */
static void tether(const generator *scene, body *item, uint32_t axis, double position) {
    item->axes[axis].position = position;
    item->low[axis] = (float)(position - scene->span[axis] / 2);
}

static void lay_out_pile(generator *scene) {
    enum { HEIGHT = 10 };
    const double jiggle = 0.1;
    const uint32_t crates = scene->count - 1, stacks = crates / HEIGHT + 1;
    const uint32_t width = scene->dimensions == 3 ? (uint32_t)ceil(sqrt(stacks)) : stacks;
    generator_scatter(scene, (double[]){jiggle, jiggle, jiggle});
    for (uint32_t i = 0; i < crates; i++) {
        body *crate = &scene->bodies[i];
        const uint32_t cell[3] = {i / HEIGHT % width, i % HEIGHT, i / HEIGHT / width};
        for (uint32_t axis = 0; axis < generator_axes(scene); axis++) {
            tether(scene, crate, axis, cell[axis] + 0.5);
            crate->axes[axis].velocity /= 10;
            crate->half[axis] = random_float(&scene->random, 0.45, 0.55);
        }
    }
    const double middle = width / 2.0;
    scene->bodies[crates] = body_at_rest((double[]){middle, -0.5, middle}, (double[]){middle + 1, 0.5, middle + 1});
    generator_shuffle(scene);
}

static void lay_out_clusters(generator *scene) {
    enum { CLUSTERS = 32 };
    const double sigma = generator_root(scene, scene->count / (scene->dimensions == 3 ? 356.0 : 201.0));
    generator_scatter(scene, (double[]){sigma, sigma, sigma});
    double centers[CLUSTERS][3];
    for (int cluster = 0; cluster < CLUSTERS; cluster++)
        for (int axis = 0; axis < 3; axis++)
            centers[cluster][axis] = random_between(&scene->random, 0, 100 * scene->side);
    for (uint32_t i = 0; i < scene->count; i++) {
        const double *center = centers[random_below(&scene->random, CLUSTERS)];
        for (uint32_t axis = 0; axis < scene->dimensions; axis++)
            tether(scene, &scene->bodies[i], axis, center[axis] + sigma * random_gaussian(&scene->random));
    }
}

static void lay_out_mixed(generator *scene) {
    const double middle = scene->side / 2;
    generator_scatter_in_cube(scene);
    for (uint32_t i = 0; i < scene->count; i++) {
        const double size = fmin(0.25 / generator_root(scene, 1 - random_between(&scene->random, 0, 1)), middle);
        for (uint32_t axis = 0; axis < scene->dimensions; axis++)
            scene->bodies[i].half[axis] = (float)(size * random_between(&scene->random, 0.5, 1.5));
    }
    for (uint32_t wall = 0; wall < 2 * scene->dimensions && wall < scene->count; wall++) {
        double center[3] = {middle, middle, middle}, half[3] = {middle, middle, middle};
        center[wall / 2] = wall % 2 ? scene->side : 0;
        half[wall / 2] = 0.5;
        scene->bodies[wall] = body_at_rest(center, half);
    }
    generator_shuffle(scene);
}

static void lay_out_rods(generator *scene) {
    generator_scatter_in_cube(scene);
    for (uint32_t i = 0; i < scene->count; i++) {
        body *rod = &scene->bodies[i];
        for (int axis = 0; axis < 3; axis++)
            rod->half[axis] /= 5;
        const uint32_t along = random_below(&scene->random, scene->dimensions);
        rod->half[along] = random_float(&scene->random, 2, 6);
    }
}

static const double gravity = -9.8, air_drag = 0.1, restitution = 0.7;
static const double spent_speed = 5; /* a bounce that is slower ends the flight */

static void launch(generator *scene, body *item) {
    item->axes[1] = (motion){0, random_between(&scene->random, 9, 11)};
    for (uint32_t axis = 0; axis < scene->dimensions; axis += 2)
        item->axes[axis].velocity = random_between(&scene->random, -3, 3);
}

static void lay_out_fountain(generator *scene) {
    const double side = scene->dimensions == 3 ? sqrt(scene->count) : 0.5 * scene->count;
    generator_scatter(scene, (double[]){side, 0, side});
    for (uint32_t i = 0; i < scene->count; i++) {
        motion *height = &scene->bodies[i].axes[1];
        launch(scene, &scene->bodies[i]);
        if (random_below(&scene->random, 5) < 2) height->velocity *= restitution; /* already bounced once */
        motion_advance(height, gravity, random_between(&scene->random, 0, -2 * height->velocity / gravity));
    }
}

static void advance_fountain(generator *scene, double seconds) {
    for (uint32_t i = 0; i < scene->count; i++) {
        body *item = &scene->bodies[i];
        for (uint32_t axis = 0; axis < scene->dimensions; axis++) {
            motion_advance(&item->axes[axis], axis == 1 ? gravity : 0, seconds);
            motion_drag(&item->axes[axis], air_drag, seconds);
            if (axis != 1) motion_confine(&item->axes[axis], 0, scene->span[axis]);
        }
        if (motion_bounce(&item->axes[1], restitution) && item->axes[1].velocity < spent_speed) launch(scene, item);
    }
}

static uint32_t pruning_draw(uint32_t *state) {
    *state = 214013 * *state + 2531011;
    return *state >> 16 & 0x7fff;
}

static void lay_out_pruning(generator *scene) {
    uint32_t state = 42 + scene->seed;
    for (uint32_t i = 0; i < scene->count; i++) {
        double center[3], half[3];
        for (int axis = 0; axis < 3; axis++)
            center[axis] = (pruning_draw(&state) & 4095) - 2048.0;
        for (int axis = 0; axis < 3; axis++)
            half[axis] = pruning_draw(&state) & 127;
        scene->bodies[i] = body_at_rest(center, half);
    }
}

static void lay_out_approach(generator *scene) {
    const double half[3] = {0.1, 0.1, 0.1};
    scene->bodies[0] = body_at_rest((double[]){0, 0.4F, 0}, half);
    scene->bodies[1] = body_at_rest((double[]){0.1F, -0.8F, 0}, half);
    scene->bodies[1].axes[1].velocity = 1;
}

static carom_sphere sphere_of(const body *item) {
    return (carom_sphere){(float)item->axes[0].position, (float)item->axes[1].position, 0, item->half[0]};
}

/* The rising sphere stops at the lowest float at which it touches the other, however long the step. */
static void advance_approach(generator *scene, double seconds) {
    motion *rise = &scene->bodies[1].axes[1];
    const carom_sphere resting = sphere_of(&scene->bodies[0]);
    carom_sphere probe = sphere_of(&scene->bodies[1]);
    float clear = probe.y;
    motion_advance(rise, 0, seconds);
    float touching = probe.y = (float)fmin(rise->position, resting.y);
    if (!carom_sphere_overlaps(resting, probe)) return;
    for (probe.y = (clear + touching) / 2; probe.y > clear && probe.y < touching; probe.y = (clear + touching) / 2)
        *(carom_sphere_overlaps(resting, probe) ? &touching : &clear) = probe.y;
    *rise = (motion){touching, 0};
}

const recipe everyday_recipes[] = {
    {"uniform", "particles", generator_scatter_in_cube, .advance = generator_drift},
    {"teleport", "new places every frame: spawning, rollback", generator_scatter_in_cube, .advance = advance_teleport},
    {"sleepy", "a settled level, where one box in 20 moves", lay_out_sleepy, .advance = generator_drift},
    {"slow", "uniform at a tenth of its speed", lay_out_slow, .advance = generator_drift},
    {"slow-fast5", "the same, with 5 % at full speed", lay_out_slow_fast5, .advance = generator_drift},
    {"terrain", "a crowd on the ground", lay_out_terrain, .advance = generator_drift},
    {"pile", "stacked crates on a floor", lay_out_pile, .advance = generator_drift},
    {"clusters", "32 battles on a large map", lay_out_clusters, .advance = generator_drift},
    {"mixed", "dust to buildings, within walls", lay_out_mixed, .advance = generator_drift},
    {"rods", "beams and fast bullets", lay_out_rods, .advance = generator_drift},
    {"fountain", "projectiles under gravity and drag", lay_out_fountain, .advance = advance_fountain},
    {"pruning", "the still boxes of Terdiman's \"Box pruning revisited\"", lay_out_pruning, .advance = NULL},
    {"churn", "particles, a tenth of them replaced each frame", generator_scatter_in_cube, .advance = advance_churn},
    {"movers", "1,000 particles among others that rest", generator_scatter_in_cube, generator_drift, .movers = 1000},
    {"approach", "a sphere rises until it touches another", lay_out_approach, advance_approach, .shape = SHAPE_SPHERES,
     .count = 2},
    {0},
};
