/* What the patterns of use are made from: crowds of unit boxes, worlds, and timed frames. */
#ifndef BENCH_CLIFF_STAGE_H
#define BENCH_CLIFF_STAGE_H

#include "common/memory.h"
#include "common/stopwatch.h"
#include "scenes/answer.h"
#include "scenes/random.h"

typedef struct crowd {
    float *min[3], *max[3];
    uint32_t *ids, count;
} crowd;

enum { MOST_STAGE_WORLDS = 3, MOST_LAPS = 512 };

/* It owns the worlds of one scene. After a failure the scene runs on, and status keeps it. */
typedef struct cliff_stage {
    const carom_options *options;
    uint32_t count, variant;
    random_state random;
    carom_world *worlds[MOST_STAGE_WORLDS];
    memory_pool *memory;
    uint32_t world_count, frame_number;
    carom_status status; /* the first failure */
    answer *events;      /* gets every step's events, unless it is NULL */
    stopwatch watch;
    double laps[MOST_LAPS]; /* in nanoseconds */
    uint32_t lap_count;
} cliff_stage;

void stage_note(cliff_stage *stage, carom_status status);
carom_world *stage_world(cliff_stage *stage);

/* Scattered in a cube in which the stage's count of boxes would have about one pair each. */
crowd stage_crowd(cliff_stage *stage, uint32_t count, uint32_t first_id);
crowd crowd_part(crowd all, uint32_t first, uint32_t count);
void crowd_move(crowd movers, uint32_t i, uint32_t axis, float distance);

void stage_put(cliff_stage *stage, carom_world *world, crowd boxes);
void stage_step(cliff_stage *stage, carom_world *world);

/* Puts the boxes, and steps until they are still. */
carom_world *stage_level(cliff_stage *stage, crowd boxes);

/* Moves each box a little, to and fro. */
void stage_nudge(cliff_stage *stage, crowd movers);

/* Nudges, and then makes a lap of the put and the step. */
void stage_frame(cliff_stage *stage, carom_world *world, crowd movers);

/* The median of a few such frames, once they are warm. */
double stage_steady(cliff_stage *stage, carom_world *world, crowd movers);

typedef struct lap_times {
    double median, mean, worst;
} lap_times;

void stage_start_lap(cliff_stage *stage);
void stage_end_lap(cliff_stage *stage);

/* Sums up the laps so far, and forgets them. */
lap_times stage_laps(cliff_stage *stage);

#endif
