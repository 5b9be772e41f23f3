#include "scenes/cliff_stage.h"

#include "results/statistics.h"
#include "scenes/generator.h"

void stage_note(cliff_stage *stage, carom_status status) {
    if (stage->status == CAROM_OK) stage->status = status;
}

carom_world *stage_world(cliff_stage *stage) {
    stage_note(stage, carom_world_create(stage->options, &stage->worlds[stage->world_count]));
    return stage->worlds[stage->world_count++];
}

crowd stage_crowd(cliff_stage *stage, uint32_t count, uint32_t first_id) {
    float *const fields = pool_allocate(stage->memory, (size_t)count * 7, sizeof(float));
    crowd made = {.ids = (uint32_t *)(void *)(fields + (size_t)count * 6), .count = count};
    const double side = generator_side(3, stage->count);
    for (size_t axis = 0; axis < 3; axis++) {
        made.min[axis] = fields + axis * count;
        made.max[axis] = fields + (3 + axis) * count;
        for (uint32_t i = 0; i < count; i++) {
            made.min[axis][i] = random_float(&stage->random, 0, side);
            made.max[axis][i] = made.min[axis][i] + 1;
        }
    }
    for (uint32_t i = 0; i < count; i++)
        made.ids[i] = first_id + i;
    return made;
}

crowd crowd_part(crowd all, uint32_t first, uint32_t count) {
    return (crowd){{all.min[0] + first, all.min[1] + first, all.min[2] + first},
                   {all.max[0] + first, all.max[1] + first, all.max[2] + first},
                   all.ids + first,
                   count};
}

void crowd_move(crowd movers, uint32_t i, uint32_t axis, float distance) {
    movers.min[axis][i] += distance;
    movers.max[axis][i] += distance;
}

void stage_put(cliff_stage *stage, carom_world *world, crowd boxes) {
    const carom_aabbs view = {
        {boxes.min[0], boxes.min[1], boxes.min[2]}, {boxes.max[0], boxes.max[1], boxes.max[2]}, boxes.count};
    stage_note(stage, carom_world_put_aabbs(world, boxes.ids, &view));
}

void stage_step(cliff_stage *stage, carom_world *world) {
    carom_events events = {0};
    stage_note(stage, carom_world_step(world, &events));
    if (!stage->events) return;
    stage->events->digest = digest_add(digest_add(stage->events->digest, carom_pairs_digest(events.enter)),
                                       carom_pairs_digest(events.exit));
    stage->events->detail = digest_add_events(stage->events->detail, &events);
}

carom_world *stage_level(cliff_stage *stage, crowd boxes) {
    carom_world *const world = stage_world(stage);
    stage_put(stage, world, boxes);
    for (int step = 0; step < 3; step++)
        stage_step(stage, world);
    return world;
}

/* Each id has its own speed along each axis, of up to 1/64 of a box for each frame. */
void stage_nudge(cliff_stage *stage, crowd movers) {
    const float unit = stage->frame_number++ / 8 % 2 ? -0x1p-13f : 0x1p-13f;
    for (uint32_t axis = 0; axis < 3; axis++)
        for (uint32_t i = 0; i < movers.count; i++) {
            const uint32_t speed = movers.ids[i] * 2654435761U >> (8 + 8 * axis) & 255;
            crowd_move(movers, i, axis, unit * ((float)speed - 127.5f));
        }
}

void stage_frame(cliff_stage *stage, carom_world *world, crowd movers) {
    stage_nudge(stage, movers);
    stage_start_lap(stage);
    stage_put(stage, world, movers);
    stage_step(stage, world);
    stage_end_lap(stage);
}

double stage_steady(cliff_stage *stage, carom_world *world, crowd movers) {
    enum { WARM_FRAMES = 3, TIMED_FRAMES = 7 };
    for (int frame = 0; frame < WARM_FRAMES + TIMED_FRAMES; frame++) {
        if (frame == WARM_FRAMES) stage->lap_count = 0;
        stage_frame(stage, world, movers);
    }
    return stage_laps(stage).median;
}

void stage_start_lap(cliff_stage *stage) { stage->watch = stopwatch_start(); }

void stage_end_lap(cliff_stage *stage) {
    if (stage->lap_count < MOST_LAPS) stage->laps[stage->lap_count++] = (double)stopwatch_read(stage->watch);
}

lap_times stage_laps(cliff_stage *stage) {
    const sample sorted = sample_sort(stage->laps, stage->lap_count);
    double sum = 0;
    while (stage->lap_count > 0)
        sum += stage->laps[--stage->lap_count];
    return (lap_times){sample_quantile(sorted, 0.5), sum / (double)sorted.count, sample_quantile(sorted, 1)};
}
