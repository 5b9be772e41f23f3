/* Reads the shape in one row of a scene file. */
#ifndef BENCH_CSV_SHAPES_H
#define BENCH_CSV_SHAPES_H

#include "files/csv_header.h"
#include "files/csv_numbers.h"
#include "files/scene_file.h"

/* Starts as all zero, but for the radius. */
typedef struct shape_reader {
    float given_radius; /* the value of GIVEN_CELL */
    decimal_marks marks;
    uint32_t layouts_used; /* as bits, by their index in the header */
    uint32_t faulty_cell;  /* after a failure, the cell that caused it */
    uint32_t rounded_line; /* the first whose shape was moved by a good part of its size, or 0 */
    double rounded_by, rounded_size;

    /* Rows of one kind tend to come together, so the last word in the shape column is remembered. */
    char last_word[NAME_SIZE];
    uint32_t last_kinds;
} shape_reader;

/* Sets the row's shape, dimensions and values from the cells of the reader's current line. */
bool csv_read_shape(shape_reader *shapes, const csv_header *header, const csv_reader *reader, const csv_cells *cells,
                    scene_file_row *row, failure *why);

#endif
