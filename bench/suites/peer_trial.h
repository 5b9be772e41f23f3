/* Runs a broadphase peer on a row's frames. */
#ifndef BENCH_PEER_TRIAL_H
#define BENCH_PEER_TRIAL_H

#include "peers/peers.h"
#include "scenes/handles.h"
#include "suites/frame_loop.h"

/* A generated scene's answer is that of the last of these first frames, for peers and the library alike. */
enum { CHECKED_FRAMES = 4 };

/* Past this a peer takes seconds for each frame. */
enum { MAX_PEER_COUNT = 200000 };

enum { WATCHED_BOXES = 16 };

typedef struct peer_trial {
    const broadphase_peer *peer;
    void *state;
    frame_loop loop;
    frame shapes; /* of the last update */
    handle_map objects;
    uint32_t watched_handles[WATCHED_BOXES]; /* a sample of its objects */
    carom_aabb watched[WATCHED_BOXES];
} peer_trial;

/* Runs the checked frames of self, whose baseline is the peer. After success, call peer_trial_finish. */
bool peer_trial_start(peer_trial *run, const row *self, failure *why);
void peer_trial_finish(peer_trial *run);

/* The methods of such a row. */
bool peer_solve(const row *self, answer *out, failure *why);
bool peer_measure(const row *self, uint64_t iterations, measurement *out, failure *why);

/* Whether the peer can take the model's dimensions, count and file. */
bool peer_suits(const broadphase_peer *peer, const row *model);

#endif
