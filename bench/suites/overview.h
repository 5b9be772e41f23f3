/* The one screen that a run without options prints. */
#ifndef BENCH_OVERVIEW_H
#define BENCH_OVERVIEW_H

#include "suites/row.h"

/* Each row that has a title gets a line: beside its plain loop if it has one, and otherwise beside its peers. The other
 * rows that have a plain loop share one line. */
void overview_print(const row_list *rows);

/* One line on the work in which the library is furthest behind a peer or an inexact loop. Nothing if none ran. */
void overview_print_worst_loss(FILE *stream, const row_list *rows);

#endif
