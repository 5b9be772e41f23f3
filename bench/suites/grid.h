/* A table of text, printed with its columns lined up. */
#ifndef BENCH_GRID_H
#define BENCH_GRID_H

#include "common/text.h"

#include <stdint.h>

enum { GRID_COLUMNS = 32, GRID_CELL_SIZE = 128 };

typedef struct grid_line {
    char cells[GRID_COLUMNS][GRID_CELL_SIZE];
} grid_line;

typedef struct grid {
    grid_line *lines; /* the first holds the headings */
    size_t count;
    uint32_t left_aligned; /* a bit for each column */
} grid;

/* An empty line, which is valid until the next is added. */
grid_line *grid_add_line(grid *table);

/* The column with that heading, which is added if it is new. */
size_t grid_column(grid *table, const char *heading);

/* Text is added to a cell with APPEND. This adds a number with three significant digits, after a ~ if it is noisy. */
void grid_write_figure(grid_line *line, size_t column, double value, bool noisy);

/* The same for a ratio, with two digits and an x, padded to at least width characters. */
void grid_write_ratio(grid_line *line, size_t column, double ratio, bool noisy, int width);

/* Prints it on stdout, leaving out empty columns, and frees it. A table with only headings prints nothing. */
void grid_print(grid *table, const char *title);

#endif
