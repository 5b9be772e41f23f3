/* A trial is one run of a row: set up, iterate, clean up. Every row is checked and timed through this interface. */
#ifndef BENCH_TRIAL_H
#define BENCH_TRIAL_H

#include "common/memory.h"
#include "suites/row.h"

/* The first member of the state of every kind of trial. */
typedef struct trial {
    const row *row;
    failure *why;
    memory_pool memory; /* freed after the trial */
    double items;       /* the work of one iteration: the row's count or the last frame's, unless the trial sets it */
    uint64_t timed_iterations; /* how many there will be; 0 until the first begins */
    bool untimed;              /* prepare may set this, and the step then counts as no iteration */

    /* These follow trial_next_frame. */
    scene *source;
    frame shapes;
    bool restarted; /* shapes is the scene's first frame */
    uint64_t frames_given;

    carom_broadphase *broadphase; /* with the row's threads */
    carom_pair *mixed_pairs;      /* for trial_find_pairs */
    size_t mixed_capacity;
} trial;

/* Each function gets the state, and fills its trial's why if it fails. Only step and solve must be there. */
typedef struct trial_kind {
    size_t size; /* of the state, which starts zeroed */
    bool (*start)(void *state);

    /* An iteration is prepare, which is not timed, and then step. Without prepare, all steps are timed as one. */
    bool (*prepare)(void *state);
    bool (*step)(void *state);

    /* Gives the row's answer. It comes straight after start, and runs the iterations that it needs. */
    bool (*solve)(void *state, answer *out);

    /* Adds counters after the timed iterations. A trial that times parts of its step may also replace the time. */
    void (*report)(void *state, measurement *out);
    void (*finish)(void *state); /* even after a failure */
} trial_kind;

bool trial_solve(const row *self, answer *out, failure *why);

/* It stops early once it is clear that the mean iteration takes longer than the limit, and then gives infinity. */
bool trial_measure(const row *self, uint64_t iterations, double limit, measurement *out, failure *why);

/* The rest is for the kinds of trial. */

/* Runs that many iterations, untimed. */
bool trial_iterate(trial *run, uint64_t iterations);

/* Moves to the next frame of the row's scene. A file starts again after its last. */
bool trial_next_frame(trial *run);

/* Moves to the scene's fullest frame. */
bool trial_fullest_frame(trial *run);

/* Gives the bounding boxes of the current frame, which holds shapes of one kind. */
bool trial_bounds(trial *run, frame *out);

/* The pairs of indices whose shapes touch, in a frame of anything but lines. They live until the next search. */
bool trial_find_pairs(trial *run, const frame *shapes, carom_pairs *out);

#endif
