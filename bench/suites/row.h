/* A row is one thing to check and to time: function/target/scene/count. */
#ifndef BENCH_ROW_H
#define BENCH_ROW_H

#include "peers/peers.h"
#include "scenes/answer.h"
#include "scenes/scene.h"
#include "shim/harness.h"

typedef enum row_state { ROW_UNCHECKED, ROW_CHECKED, ROW_FAILED } row_state;

typedef struct row {
    const char *function;
    char target[32];
    char scene[128];
    uint32_t count;
    char name[256]; /* of all four, once the row is in a list */

    uint32_t dimensions;
    scene *file;          /* shared between rows; NULL if the scene is generated */
    const recipe *recipe; /* NULL for a file */
    scene_family family;

    uint32_t warm_ups; /* untimed iterations, before the timed ones */
    uint64_t min_iterations;
    const char *title; /* such as "broadphase", if the overview shows this row; or NULL */

    const struct suite *suite;
    const struct trial_kind *kind; /* how it runs */
    const void *subject;           /* for the trial */
    const baseline *baseline;      /* what runs in place of the library; or NULL */
    const peer_setting *setting;   /* the baseline's quickest, once the row is checked; or NULL */
    const char *library_target;    /* NULL: the best */
    const carom_options *threads;  /* or NULL */
    bool inexact;                  /* a baseline whose answer may differ */
    bool made_exact;               /* a peer that is also charged for dropping its false pairs, and for any events */
    bool brief; /* its set-up and an iteration take microseconds, so it gets many short repetitions */

    row_state state;
    answer expected;
    measurement result; /* nanoseconds is 0 until it is measured */
} row;

typedef struct row_list {
    row *items;
    size_t count, capacity;
} row_list;

/* Names the scene: base, and "-2d" in two dimensions. */
void row_set_scene(row *self, const char *base, uint32_t dimensions);

/* Whether both have the same function, scene and count. */
bool row_same_work(const row *a, const row *b);

/* Adds a copy of model under that target name, and returns it. It is valid until the next addition. */
row *rows_add(row_list *list, const row *model, const char *target_format, ...) PRINTF_LIKE(3, 4);

/* Adds a copy under the baseline's name, and returns it likewise. */
row *rows_add_baseline(row_list *list, const row *model, const baseline *other);

/* Adds a copy for each target that this CPU runs; and if model has threads, one more with those for each but scalar. */
void rows_add_targets(row_list *list, const row *model);

/* The last of them, which a program gets by default. */
const char *widest_target(void);

/* Chooses the baseline's quickest setting, compares the row's answer with that of the scalar target on one thread, and
 * sets the row's state. */
bool row_check(const row_list *list, row *self, failure *why);

bool row_measure(const row *self, uint64_t iterations, measurement *out, failure *why);

/* The measured row with like's function, scene and count and that target, or NULL. */
const row *rows_find(const row_list *list, const row *like, const char *target);

/* Whether it is the library on one thread, on the widest target that was measured for its work. */
bool row_is_widest(const row_list *list, const row *self);

/* Whether other is a measured baseline for the work of self. One that is built for each target counts for its own. */
bool row_is_baseline_of(const row *other, const row *self);

void measurement_count(measurement *out, const char *name, double value);

/* Whether the middle half of its repetitions span more than this share of the median. self may be NULL. */
#define NOISY_PERCENT 10
bool row_is_noisy(const row *self);

/* These give NaN for a NULL row or a missing counter. */
double row_time(const row *self);
double row_counter(const row *self, const char *name);

#endif
