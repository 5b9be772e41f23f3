/* The tables of a run. */
#ifndef BENCH_SUMMARY_H
#define BENCH_SUMMARY_H

#include "suites/grid.h"
#include "suites/suite.h"

/* For each suite: the measured rows with a column for each target, the ratios, any details, and the peers' settings. */
void summary_print(const run_settings *settings, const row_list *rows);

/* Writes one cell of such a table, in its last line: the row's figure, and its speed-up over any plain loop. */
void summary_write_target(grid *table, const row_list *rows, const row *self, summary_unit unit);

/* Values for a figure. */
double summary_time_per_item(const row_list *rows, const row *self);
double summary_time_beside_uniform(const row_list *rows, const row *self);

/* The measured row that differs from self only in having the uniform scene, or NULL. */
const row *summary_on_uniform(const row_list *rows, const row *self);

/* The one screen that a run without options prints. Each row that has a title gets a line: beside its plain loop if it
 * has one, and otherwise beside its peers. The other rows that have a plain loop share one line. */
void overview_print(const row_list *rows);

/* Counts the losses to a peer or an inexact loop, and names the worst. Nothing if none ran. */
void overview_print_worst_loss(FILE *stream, const row_list *rows);

#endif
