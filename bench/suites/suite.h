/* A suite says which rows a run has, how they run, and what their tables show. To add one, list it in suite.c. */
#ifndef BENCH_SUITE_H
#define BENCH_SUITE_H

#include "suites/trial.h"

typedef enum coverage {
    COVER_OVERVIEW, /* about a minute */
    COVER_FULL,
    COVER_CHECK /* every function on every kind of scene, small, and with no baselines or peers */
} coverage;

typedef struct run_settings {
    coverage covers;
    bool with_read;                   /* kernels also get the baseline that only reads their input */
    const char *scene_name;           /* only this scene; or NULL */
    const char *file_shape;           /* as in a scene_request; or NULL */
    scene *file;                      /* open, if that is a file */
    uint32_t count;                   /* or 0 */
    const carom_options *threads;     /* or NULL */
    const broadphase_peer *user_peer; /* or NULL */
} run_settings;

typedef enum summary_unit { MILLIONS_PER_SECOND, NANOSECONDS_PER_ITEM, MICROSECONDS } summary_unit;

/* A column of a table. Give either value or counter. NaN leaves a cell empty, and an empty column is left out. */
typedef struct figure {
    const char *heading; /* NULL ends a list */
    double (*value)(const row_list *rows, const row *self);
    const char *counter;
    double scale;  /* of the counter; 0 for none */
    bool per_item; /* the counter is divided by the row's count */
} figure;

typedef struct suite {
    const trial_kind *kind; /* of the library's rows, and of the baselines unless they are given another */

    /* Calls plan_scene or plan_work with copies of model, which has only its suite and its kind. */
    void (*plan)(const run_settings *settings, row_list *rows, row model);

    /* Adds the rows that do model's work in place of the library. It may be NULL. */
    void (*add_baselines)(const run_settings *settings, row_list *rows, row model);

    const char *name, *timing; /* for titles, such as "World" and "microseconds per frame" */
    summary_unit unit;
    const figure *ratios; /* shown beside the speed-ups over the baselines */
    const char *details_title;
    const figure *details;   /* in a table of their own; or NULL */
    bool details_are_shares; /* they are percentages of the time, which the overview shows too */
} suite;

extern const suite calibration_suite, kernel_suite, pair_cache_suite, broadphase_suite, touching_suite, world_suite,
    cliff_suite, query_suite, tree_suite, separation_suite, world_pair_suite, game_suite;

/* All but the calibration suite, from index 0; then NULL. */
const suite *suite_at(uint32_t index);

void suite_plan(const suite *chosen, const run_settings *settings, row_list *rows);
void suites_plan(const run_settings *settings, row_list *rows);

/* The rest is for the suites. */

/* Gives model the next scene of a family: each in its first form, and then the 2D forms of those that have both.
 * *cursor starts at 0. False after the last. */
bool next_scene(scene_family family, uint32_t *cursor, row *model);

/* Gives model the next scene of bodies in a list of names, and moves *list past it. False at the end. */
bool next_listed_scene(const char **list, row *model);

/* Gives model the file, or the scene of bodies, that the settings name. False if there is none. */
bool settings_given_scene(const run_settings *settings, row *model, shape_kind *shape);

/* Whether the run includes the model's scene. */
bool settings_want_scene(const run_settings *settings, const row *model, bool in_overview);

#define MAX_COUNTS 8

/* The sizes at which to run one scene. The list for a full run ends at the first 0. */
typedef struct count_choices {
    uint32_t overview, full[MAX_COUNTS], check;
} count_choices;

/* The index-th size to run, or 0 after the last. */
uint32_t settings_count(const run_settings *settings, const count_choices *choices, uint32_t index);

/* Adds the rows of model's function, scene and count: one for each target, and the suite's baselines. */
void plan_work(const run_settings *settings, row_list *rows, const row *model);

/* The same at each size, if the run includes the model's scene. */
void plan_scene(const run_settings *settings, row_list *rows, row model, bool in_overview, const count_choices *counts);

#endif
