/* Runs a broadphase peer on a row's frames, in place of the broadphase or of the world. */
#ifndef BENCH_PEER_TRIAL_H
#define BENCH_PEER_TRIAL_H

#include "scenes/handles.h"
#include "suites/suite.h"

/* A generated scene's answer is that of the last of these first frames, for peers and the library alike. */
enum { CHECKED_FRAMES = 4 };

/* Past this a peer takes seconds for each frame. */
enum { MAX_PEER_COUNT = 200000 };

enum { WATCHED_BOXES = 16 };

typedef struct peer_trial {
    trial base;
    const broadphase_peer *peer;
    void *state;
    handle_map objects;
    carom_bench_frame boxes;
    uint32_t watched_handles[WATCHED_BOXES]; /* a sample of its objects */
    carom_aabb watched[WATCHED_BOXES];

    /* For the pass that makes its answer exact. */
    struct named_box *by_handle;
    carom_pair *overlapping;
    size_t overlapping_capacity;
    carom_pair_cache *cache;
    carom_events events;
} peer_trial;

extern const trial_kind peer_trial_kind;

/* Whether the peer can take the model's dimensions, count and file. */
bool peer_suits(const broadphase_peer *peer, const row *model);

/* If it suits, adds the peer's row, and a second in which it is also charged for making its answer exact. Outside the
 * world's rows, only a peer with fat pairs needs the second, and the overview leaves it out to save time. */
void peer_add_rows(const run_settings *settings, row_list *rows, row model, const broadphase_peer *peer);

#endif
