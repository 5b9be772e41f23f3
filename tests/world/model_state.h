/* The state of a model run, and how it calls the library. */
#ifndef TESTS_WORLD_MODEL_STATE_H
#define TESTS_WORLD_MODEL_STATE_H

#include "../support/allocator.h"
#include "../support/float_modes.h"
#include "oracle.h"
#include "script.h"

/* Only most_objects may change a run's digest. */
typedef struct run_way {
    uint32_t most_objects;
    bool checks;             /* against the oracle, which takes most of the time */
    bool is_hostile;         /* the host's floating-point mode */
    bool moves_to_copies;    /* after each call, the run goes on in a copy of the world */
    bool moves_by_snapshots; /* or in one that has loaded its snapshot */
    bool resizes;            /* now and then, the world is trimmed or reserves */
    bool drops_cache;        /* before random steps, by a trim, a snapshot or a copy */
} run_way;

/* How an object moves in each frame of a slow scene. */
typedef enum pace { CREEPS, STANDS, RUNS } pace;

typedef struct model {
    script choices;
    setting scene;
    run_way way;
    carom_options options;
    carom_world *world, *saved, *spare;
    oracle *truth, *saved_truth;
    uint32_t births, frames;
    pace paces[MOST_OBJECTS];
    uint64_t drop_seed; /* apart from the script's, so that dropping the cache changes no choice */
    float shifted;
    size_t failures;
    carom_status status; /* of the last call */
    uint64_t digest;
    void (*recheck)(struct model *run); /* after a call ran out of memory */
} model;

static inline bool is_slow(const model *run) { return run->choices.scene != WILD; }

static inline uint64_t mode_of(const model *run) { return run->way.is_hostile ? HOSTILE_FLOAT_MODE : USUAL_FLOAT_MODE; }

static inline bool must_retry(model *run, carom_status status) {
    const uint64_t mode = get_float_mode();
    set_float_mode(USUAL_FLOAT_MODE);
    REQUIRE(mode == mode_of(run));
    run->status = status;
    if (status != CAROM_OUT_OF_MEMORY) return false;
    run->failures++;
    if (run->world) run->recheck(run);
    return true;
}

/* Calls in the host's mode, and again if memory was refused. */
#define CALL(run, call)                                                                                                \
    do                                                                                                                 \
        set_float_mode(mode_of(run));                                                                                  \
    while (must_retry(run, call))

#define CALL_OK(run, call)                                                                                             \
    CALL(run, call);                                                                                                   \
    REQUIRE((run)->status == CAROM_OK)

static inline void fold(model *run, uint64_t word) {
    run->digest = (run->digest ^ run->digest >> 29 ^ word) * UINT64_C(0x9e3779b97f4a7c15);
}

#endif
