/* The two kinds of table that a suite prints. Each covers the measured rows that have the given methods. */
#ifndef BENCH_SUMMARY_H
#define BENCH_SUMMARY_H

#include "suites/grid.h"
#include "suites/suite.h"

typedef enum summary_unit { MILLIONS_PER_SECOND, NANOSECONDS_PER_ITEM, MICROSECONDS } summary_unit;

/* A line for each function, scene and count, and a column for each target. */
void summary_print_targets(const row_list *rows, const row_methods *methods, const char *title, summary_unit unit);

/* Writes one cell of such a table, in its last line: the row's figure, and its speed-up over any plain loop. */
void summary_write_target(grid *table, const row_list *rows, const row *self, summary_unit unit);

/* Give either value or counter. NaN leaves a cell empty, and a column of empty cells is left out. */
typedef struct figure {
    const char *heading;
    double (*value)(const row_list *rows, const row *self);
    const char *counter;
    double scale;  /* of the counter */
    bool averaged; /* its geometric mean is shown */
} figure;

/* A line for each row of the best target (in a full run, of each SIMD target), and a column for each figure. */
void summary_print_figures(const run_settings *settings, const row_list *rows, const row_methods *methods,
                           const char *title, const figure *figures, size_t figure_count);

/* How many times as fast self is as that target on the same work. */
double summary_speedup(const row_list *rows, const row *self, const char *target);

/* The same for the target whose name is prefix and then that of self. */
double summary_speedup_over_prefixed(const row_list *rows, const row *self, const char *prefix);

/* How many times as fast the threaded form of self is. */
double summary_thread_gain(const row_list *rows, const row *self);

#endif
