/* Everyday patterns of use that could cost a world far more than they should. docs/performance.md says what each is
 * compared with. */
#include "scenes/cliff_stage.h"
#include "scenes/generator.h"

#include <string.h>

enum { FEW_MOVERS = 1000, REPEATS = 5 };

static double all_moving(cliff_stage *stage, crowd all) { return stage_steady(stage, stage_world(stage), all); }

static double copy_time(cliff_stage *stage, carom_world *to, const carom_world *from) {
    for (int k = 0; k < REPEATS; k++) {
        stage_start_lap(stage);
        stage_note(stage, carom_world_copy(to, from));
        stage_end_lap(stage);
    }
    return stage_laps(stage).median;
}

/* For one frame, a pool of objects lies at one point. */
static cliff_costs copy_after_spike(cliff_stage *stage) {
    const crowd all = stage_crowd(stage, stage->count, 0);
    const crowd pool = stage_crowd(stage, stage->count < 10000 ? stage->count / 4 : 2500, 0);
    for (uint32_t axis = 0; axis < 3; axis++)
        for (uint32_t i = 0; i < pool.count; i++)
            crowd_move(pool, i, axis, -pool.min[axis][i]);
    carom_world *const world = stage_world(stage), *const saved = stage_world(stage);
    stage_steady(stage, world, all);
    const double before = copy_time(stage, saved, world);
    stage_frame(stage, world, pool);
    stage_steady(stage, world, all);
    return (cliff_costs){copy_time(stage, saved, world), before};
}

/* The few objects came after the level, so they lie at the far end of the world's table. */
static cliff_costs copy_after_unload(cliff_stage *stage) {
    const crowd level = stage_crowd(stage, stage->count, 0), few = stage_crowd(stage, FEW_MOVERS, stage->count);
    carom_world *const old = stage_level(stage, level), *const fresh = stage_world(stage),
                       *const saved = stage_world(stage);
    stage_put(stage, old, few);
    stage_note(stage, carom_world_remove(old, level.ids, level.count));
    stage_steady(stage, old, few);
    stage_steady(stage, fresh, few);
    const double usual = copy_time(stage, saved, fresh);
    return (cliff_costs){copy_time(stage, saved, old), usual};
}

static void deal_layers(cliff_stage *stage, carom_world *world, crowd all) {
    const uint32_t each = all.count / CAROM_LAYER_COUNT;
    for (uint32_t layer = 0; layer < CAROM_LAYER_COUNT; layer++)
        stage_note(stage, carom_world_set_layer(world, all.ids + (size_t)layer * each, each, layer));
}

static cliff_costs resting_layers(cliff_stage *stage) {
    const crowd level = stage_crowd(stage, stage->count, 0), movers = stage_crowd(stage, FEW_MOVERS, stage->count);
    carom_world *const world = stage_world(stage);
    stage_put(stage, world, level);
    deal_layers(stage, world, level);
    const double cost = stage_steady(stage, world, movers);
    return (cliff_costs){cost, stage_steady(stage, stage_level(stage, level), movers)};
}

/* 32 layers, each of which ignores only itself; or 64 categories, each of which ignores a quarter of them all. */
static cliff_costs moving_filters(cliff_stage *stage) {
    const bool by_masks = stage->variant;
    const crowd all = stage_crowd(stage, stage->count, 0);
    carom_world *const world = stage_world(stage);
    stage_put(stage, world, all);
    for (uint32_t i = 0; i < all.count && by_masks; i++)
        stage_note(stage, carom_world_set_mask(world, &all.ids[i], 1, UINT64_C(1) << i % 64,
                                               ~(UINT64_C(0x1111111111111111) << i % 4)));
    if (!by_masks) deal_layers(stage, world, all);
    for (uint32_t layer = 0; layer < CAROM_LAYER_COUNT && !by_masks; layer++)
        stage_note(stage, carom_world_set_layers_collide(world, layer, layer, false));
    const double cost = stage_steady(stage, world, all);
    return (cliff_costs){cost, all_moving(stage, all)};
}

/* Values that are the same for every shape, as arrays. */
enum { ZERO, THIN, HALF, COSINE, SINE, MINUS_SINE, ONE, CONSTANTS };

/* Each shape is made from the corners of its box. A flat scene has no z arrays. */
static void put_every_shape(cliff_stage *stage, carom_world *world, crowd all, const float *const same[CONSTANTS],
                            bool is_flat) {
    const uint32_t each = all.count / 6;
    for (uint32_t shape = 0; shape < 6; shape++) {
        const crowd part = crowd_part(all, shape * each, each);
        const float *const x0 = part.min[0], *const y0 = part.min[1], *const z0 = is_flat ? NULL : part.min[2];
        const float *const x1 = part.max[0], *const y1 = part.max[1], *const z1 = is_flat ? NULL : part.max[2];
        const carom_obbs turned = {{x0, y0, is_flat ? same[ZERO] : z0},
                                   {same[HALF], same[THIN], same[HALF]},
                                   {{same[COSINE], same[SINE], same[ZERO]},
                                    {same[MINUS_SINE], same[COSINE], same[ZERO]},
                                    {same[ZERO], same[ZERO], same[ONE]}},
                                   each};
        const carom_geometries views[] = {
            {CAROM_SHAPE_AABB, {.aabbs = {{x0, y0, z0}, {x1, y1, z1}, each}}},
            {CAROM_SHAPE_SPHERE, {.spheres = {x0, y0, z0, same[HALF], each}}},
            {CAROM_SHAPE_SEGMENT, {.segments = {x0, y0, x1, y1, each}}},
            {CAROM_SHAPE_CAPSULE, {.capsules = {{x0, y1, z0}, {x1, y0, z1}, same[THIN], each}}},
            {CAROM_SHAPE_OBB, {.obbs = turned}},
            {CAROM_SHAPE_TRIANGLE, {.triangles = {{x0, y0, z0}, {x1, y0, z1}, {x1, y1, z0}, each}}}};
        stage_note(stage, carom_world_put(world, part.ids, &views[shape]));
    }
}

/* Beside a frame of the shapes' bounds. */
static cliff_costs all_shapes(cliff_stage *stage) {
    const bool is_flat = stage->variant;
    static const float values[CONSTANTS] = {0, 0.25f, 0.5f, 0.6f, 0.8f, -0.8f, 1};
    const uint32_t each = stage->count / 6;
    const crowd all = stage_crowd(stage, 6 * each, 0);
    float *const arrays = pool_allocate(stage->memory, (size_t)CONSTANTS * each, sizeof(float));
    const float *same[CONSTANTS];
    for (uint32_t k = 0; k < CONSTANTS * each; k++)
        arrays[k] = values[k / each];
    for (size_t k = 0; k < CONSTANTS; k++)
        same[k] = arrays + k * each;
    const float stretch = (float)(generator_side(2, stage->count) / generator_side(3, stage->count));
    for (uint32_t k = 0; k < 2 * all.count && is_flat; k++)
        crowd_move(all, k / 2, k % 2, all.min[k % 2][k / 2] * (stretch - 1));
    carom_world *const world = stage_world(stage);
    for (int frame = 0; frame < 2 * REPEATS; frame++) {
        stage_nudge(stage, all);
        stage_start_lap(stage);
        put_every_shape(stage, world, all, same, is_flat);
        stage_step(stage, world);
        stage_end_lap(stage);
    }
    for (uint32_t i = 0; i < all.count; i++) {
        carom_object object = {0};
        stage_note(stage, carom_world_get_object(world, all.ids[i], &object));
        for (uint32_t axis = 0; axis < 3; axis++) {
            all.min[axis][i] = axis < 2 || !is_flat ? object.aabb.min[axis] : 0;
            all.max[axis][i] = axis < 2 || !is_flat ? object.aabb.max[axis] : 1;
        }
    }
    const double cost = stage_laps(stage).median;
    return (cliff_costs){cost, all_moving(stage, all)};
}

static cliff_costs single_puts(cliff_stage *stage) {
    const crowd all = stage_crowd(stage, stage->count, 0);
    carom_world *const world = stage_world(stage);
    const double usual = stage_steady(stage, world, all);
    for (int frame = 0; frame < REPEATS; frame++) {
        stage_nudge(stage, all);
        stage_start_lap(stage);
        for (uint32_t i = 0; i < all.count; i++)
            stage_put(stage, world, crowd_part(all, i, 1));
        stage_step(stage, world);
        stage_end_lap(stage);
    }
    return (cliff_costs){stage_laps(stage).median, usual};
}

/* Each object moves once in a period of frames, and they take turns. */
static cliff_costs taking_turns(cliff_stage *stage) {
    const uint32_t period = stage->variant;
    enum { WARM_FRAMES = 60, TIMED_FRAMES = 40 };
    const crowd all = stage_crowd(stage, stage->count, 0);
    carom_world *const world = stage_level(stage, all);
    for (uint32_t frame = 0; frame < WARM_FRAMES + TIMED_FRAMES; frame++) {
        if (frame == WARM_FRAMES) stage->lap_count = 0;
        stage_frame(stage, world, crowd_part(all, frame % period * (all.count / period), all.count / period));
    }
    const double cost = stage_laps(stage).mean;
    return (cliff_costs){cost, all_moving(stage, all)};
}

/* A share of a level moves for one frame in every 40, and is still in between. The first time, memory grows. */
static cliff_costs waking_and_settling(cliff_stage *stage) {
    const uint32_t percent = stage->variant;
    enum { PERIOD = 40 };
    const crowd all = stage_crowd(stage, stage->count, 0);
    carom_world *const world = stage_level(stage, all);
    double worst = INFINITY;
    for (uint32_t round = 0; round < 3; round++) {
        for (uint32_t frame = 0; frame < PERIOD; frame++)
            stage_frame(stage, world, crowd_part(all, 0, frame ? 0 : (uint32_t)((uint64_t)all.count * percent / 100)));
        worst = fmin(worst, stage_laps(stage).worst);
    }
    return (cliff_costs){worst, all_moving(stage, all)};
}

/* A level is a row of chunks. Every 20 frames, the one at the back makes way for a new one in front. */
static cliff_costs streaming(cliff_stage *stage) {
    enum { CHUNKS = 100, SWAPS = 20, FRAMES_PER_SWAP = 20 };
    const crowd all = stage_crowd(stage, stage->count, 0);
    const uint32_t each = all.count / CHUNKS;
    const float width = (float)generator_side(3, all.count) / CHUNKS * 4;
    for (uint32_t i = 0; i < each * CHUNKS; i++) {
        const uint32_t chunk = i / each;
        crowd_move(all, i, 0, (float)chunk * width + all.min[0][i] * (4.0f / CHUNKS - 1));
        crowd_move(all, i, 1, all.min[1][i] * -0.75f);
    }
    carom_world *const world = stage_level(stage, crowd_part(all, 0, each * CHUNKS));
    double swapping = 0;
    for (uint32_t swap = 0; swap < SWAPS; swap++) {
        const crowd chunk = crowd_part(all, swap * each, each);
        for (uint32_t i = 0; i < each; i++)
            crowd_move(chunk, i, 0, width * CHUNKS);
        stage_start_lap(stage);
        stage_note(stage, carom_world_remove(world, chunk.ids, each));
        stage_put(stage, world, chunk);
        for (int frame = 0; frame < FRAMES_PER_SWAP; frame++)
            stage_step(stage, world);
        swapping += (double)stopwatch_read(stage->watch);
        stage_start_lap(stage);
        stage_level(stage, chunk);
        carom_world_destroy(stage->worlds[--stage->world_count]);
        stage_end_lap(stage);
    }
    return (cliff_costs){swapping / SWAPS, stage_laps(stage).median};
}

typedef enum wear { ERODING, CHURNING, GROWING } wear;

/* Each frame, one object in 500 is removed, or jumps nearby, or is added. */
static cliff_costs wearing(cliff_stage *stage) {
    const uint32_t kind = stage->variant;
    enum { FRAMES = 400, WARM_FRAMES = 20, ONE_IN = 500 };
    const uint32_t each = stage->count / ONE_IN;
    const crowd all = stage_crowd(stage, stage->count, 0),
                extra = stage_crowd(stage, kind == GROWING ? each * FRAMES : 1, all.count);
    carom_world *const world = stage_level(stage, all);
    if (kind == GROWING) stage_note(stage, carom_world_reserve(world, all.count + extra.count, (size_t)all.count * 4));
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        const crowd some = crowd_part(kind == GROWING ? extra : all, frame * each, each);
        for (uint32_t k = 0; k < 3 * each && kind == CHURNING; k++)
            crowd_move(some, k / 3, k % 3, random_float(&stage->random, -2, 2));
        stage_start_lap(stage);
        if (kind == ERODING)
            stage_note(stage, carom_world_remove(world, some.ids, each));
        else
            stage_put(stage, world, some);
        stage_step(stage, world);
        if (frame >= WARM_FRAMES) stage_end_lap(stage);
    }
    const lap_times frames = stage_laps(stage);
    return (cliff_costs){frames.worst, frames.median};
}

/* A still level is shifted, beside a frame in which all its objects move. */
static cliff_costs shifting(cliff_stage *stage) {
    const crowd all = stage_crowd(stage, stage->count, 0);
    carom_world *const world = stage_level(stage, all);
    for (int k = 0; k < REPEATS; k++) {
        stage_start_lap(stage);
        stage_note(stage, carom_world_shift(world, (carom_vector){k % 2 ? -100.0f : 100.0f, 0, 0}));
        stage_step(stage, world);
        stage_end_lap(stage);
        stage_step(stage, world);
    }
    const double cost = stage_laps(stage).median;
    return (cliff_costs){cost, all_moving(stage, all)};
}

/* Moves one object, syncs and casts one ray. It is compared with a frame in which all objects move. */
static cliff_costs syncing(cliff_stage *stage) {
    const crowd all = stage_crowd(stage, stage->count, 0);
    carom_world *const world = stage_world(stage);
    const double usual = stage_steady(stage, world, all);
    for (uint32_t k = 0; k < MOST_LAPS; k++) {
        const crowd one = crowd_part(all, random_below(&stage->random, all.count), 1);
        crowd_move(one, 0, 1, 0.5f);
        const carom_ray ray = {{one.min[0][0] + 0.5f, one.max[1][0] + 2, one.min[2][0] + 0.5f}, {0, -1, 0}, 4};
        carom_ray_hit hit;
        stage_start_lap(stage);
        stage_put(stage, world, one);
        stage_note(stage, carom_world_sync_queries(world));
        stage_note(stage, carom_world_raycast_closest(world, ray, CAROM_ALL_LAYERS, &hit));
        stage_end_lap(stage);
    }
    return (cliff_costs){stage_laps(stage).median, usual};
}

/* Saving is compared with a copy, and loading with putting the level into a new world until it is still. */
static cliff_costs snapshots(cliff_stage *stage) {
    const bool loads = stage->variant;
    const crowd all = stage_crowd(stage, stage->count, 0);
    stage_start_lap(stage);
    carom_world *const world = stage_level(stage, all);
    const double building = (double)stopwatch_read(stage->watch);
    size_t size = 0;
    carom_world_save(world, NULL, 0, &size);
    void *const bytes = pool_allocate(stage->memory, size, 1);
    stage_note(stage, carom_world_save(world, bytes, size, &size));
    carom_world *const other = stage_world(stage);
    for (int k = 0; k < REPEATS; k++) {
        stage_start_lap(stage);
        stage_note(stage, loads ? carom_world_load(other, bytes, size) : carom_world_save(world, bytes, size, &size));
        stage_end_lap(stage);
    }
    const double cost = stage_laps(stage).median;
    return (cliff_costs){cost, loads ? building : copy_time(stage, other, world)};
}

typedef struct write_buffer {
    uint8_t bytes[1 << 16];
    size_t used;
} write_buffer;

/* Copies as fwrite does, but the disk's part is left out. */
static bool write_and_forget(void *file, const void *bytes, size_t size) {
    write_buffer *const buffer = file;
    if (buffer->used + size > sizeof buffer->bytes) buffer->used = 0;
    if (size > sizeof buffer->bytes) return false;
    memcpy(buffer->bytes + buffer->used, bytes, size);
    buffer->used += size;
    return true;
}

static cliff_costs recording(cliff_stage *stage) {
    const crowd all = stage_crowd(stage, stage->count, 0);
    carom_world *const world = stage_world(stage);
    const double usual = stage_steady(stage, world, all);
    stage_note(stage, carom_world_set_recorder(world, write_and_forget,
                                               pool_allocate(stage->memory, 1, sizeof(write_buffer))));
    return (cliff_costs){stage_steady(stage, world, all), usual};
}

const recipe pattern_recipes[] = {
    {"copy-after-spike", .play = copy_after_spike, .forms = ONLY_3D, .count = 10000},
    {"copy-after-unload", .play = copy_after_unload, .forms = ONLY_3D, .count = 1000000},
    {"resting-layers", .play = resting_layers, .forms = ONLY_3D, .count = 100000},
    {"moving-layers", .play = moving_filters, .forms = ONLY_3D, .variant = false, .count = 100000},
    {"masks", .play = moving_filters, .forms = ONLY_3D, .variant = true, .count = 100000},
    {"all-shapes", .play = all_shapes, .forms = ONLY_3D, .variant = false, .count = 100000},
    {"all-shapes-flat", .play = all_shapes, .forms = ONLY_3D, .variant = true, .count = 100000},
    {"recording", .play = recording, .forms = ONLY_3D, .count = 100000},
    {"single-puts", .play = single_puts, .forms = ONLY_3D, .count = 100000},
    {"turns-of-20", .play = taking_turns, .forms = ONLY_3D, .variant = 20, .count = 100000},
    {"turns-of-100", .play = taking_turns, .forms = ONLY_3D, .variant = 100, .count = 100000},
    {"waking-45", .play = waking_and_settling, .forms = ONLY_3D, .variant = 45, .count = 100000},
    {"waking-all", .play = waking_and_settling, .forms = ONLY_3D, .variant = 100, .count = 100000},
    {"streaming", .play = streaming, .forms = ONLY_3D, .count = 1000000},
    {"eroding", .play = wearing, .forms = ONLY_3D, .variant = ERODING, .count = 1000000},
    {"churning", .play = wearing, .forms = ONLY_3D, .variant = CHURNING, .count = 100000},
    {"growing", .play = wearing, .forms = ONLY_3D, .variant = GROWING, .count = 100000},
    {"shift", .play = shifting, .forms = ONLY_3D, .count = 1000000},
    {"sync", .play = syncing, .forms = ONLY_3D, .count = 100000},
    {"save", .play = snapshots, .forms = ONLY_3D, .variant = false, .count = 100000},
    {"load", .play = snapshots, .forms = ONLY_3D, .variant = true, .count = 100000},
    {0},
};
