/* Turns the rows under a scene file's header into a scene_file, and says how they were understood. */
#ifndef BENCH_CSV_ROWS_H
#define BENCH_CSV_ROWS_H

#include "files/csv_frames.h"
#include "files/csv_shapes.h"

/* Zero it, and set the members up to content before the first row. */
typedef struct row_reader {
    const csv_reader *reader;
    csv_header header;
    const char *names_source; /* for messages: "the header" or "--columns" */
    csv_cells names;          /* the header's cells */
    scene_file *content;

    shape_reader shapes;
    key_column ids, groups;
    frame_clues clues;
    uint32_t blocks; /* runs of rows with no comment or empty line among them */
} row_reader;

/* Adds the cells of the reader's current line as a row. */
bool row_reader_add(row_reader *rows, const csv_cells *cells, failure *why);

/* Groups the rows into frames, and writes the content's remarks and notes. */
bool row_reader_finish(row_reader *rows, failure *why);

void row_reader_release(row_reader *rows);

#endif
