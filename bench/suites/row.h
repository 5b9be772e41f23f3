/* A row is one thing to check and to time: function/target/scene/count. */
#ifndef BENCH_ROW_H
#define BENCH_ROW_H

#include "scenes/scene.h"
#include "shim/harness.h"

typedef struct answer {
    uint64_t digest; /* covers what was found, in any order. It is the same in every release. */
    uint64_t detail; /* covers what only one release promises, such as the order. A baseline's is not compared. */
} answer;

typedef struct row row;

/* solve gives the row's answer. measure times that many iterations with a stopwatch, leaving out the set-up. */
typedef struct row_methods {
    bool (*solve)(const row *self, answer *out, failure *why);
    bool (*measure)(const row *self, uint64_t iterations, measurement *out, failure *why);
} row_methods;

typedef enum row_state { ROW_UNCHECKED, ROW_CHECKED, ROW_FAILED } row_state;

struct row {
    const char *function;
    char target[32];
    char scene[128];
    uint32_t count;

    const row_methods *methods;
    const void *subject;          /* for the methods */
    const void *baseline;         /* the peer or reference loop that runs in place of the library; or NULL */
    bool inexact;                 /* a baseline whose answer may differ */
    const char *library_target;   /* NULL: the best */
    const carom_options *threads; /* or NULL */
    scene *file;                  /* shared between rows; NULL if the scene is generated */
    uint32_t dimensions;
    uint64_t min_iterations;
    bool brief;        /* its set-up and an iteration take microseconds, so it gets many short repetitions */
    const char *title; /* such as "broadphase", if the overview shows this row; or NULL */

    row_state state;
    answer expected;
    measurement result; /* nanoseconds is 0 until it is measured */
};

typedef struct row_list {
    row *items;
    size_t count, capacity;
} row_list;

#define ROW_NAME_SIZE 256
void row_name(const row *self, char name[ROW_NAME_SIZE]);

/* Names the scene: base, and "-2d" in two dimensions. */
void row_set_scene(row *self, const char *base, uint32_t dimensions);

/* Whether it is the library alone, on one thread. */
bool row_is_library(const row *self);

/* Whether both have the same function, scene and count. */
bool row_same_work(const row *a, const row *b);

/* Adds a copy of model under that target name, and returns it. It is valid until the next addition. */
row *rows_add(row_list *list, const row *model, const char *target_format, ...) PRINTF_LIKE(3, 4);

/* Adds a copy for each target that this CPU runs; and with threads, one more for each but scalar. */
void rows_add_targets(row_list *list, const row *model, const carom_options *threads);

/* Compares the row's answer with that of the scalar target on one thread, and sets its state. */
bool row_check(const row_list *list, row *self, failure *why);

bool row_measure(const row *self, uint64_t iterations, measurement *out, failure *why);

/* The measured row with like's function, scene and count and that target, or NULL. */
const row *rows_find(const row_list *list, const row *like, const char *target);

void measurement_count(measurement *out, const char *name, double value);

/* Whether the middle half of its repetitions span more than this share of the median. self may be NULL. */
#define NOISY_PERCENT 10
bool row_is_noisy(const row *self);

/* These give NaN for a NULL row or a missing counter. */
double row_time(const row *self);
double row_counter(const row *self, const char *name);

/* Folds a word into a digest that depends on the order. */
uint64_t digest_add(uint64_t digest, uint64_t word);
uint64_t digest_add_pairs(uint64_t digest, carom_pairs pairs);
uint64_t digest_add_events(uint64_t digest, const carom_events *events);

#endif
