/* Lines and cells of delimited text. It knows nothing of scenes. */
#ifndef BENCH_CSV_H
#define BENCH_CSV_H

#include "common/failure.h"

#include <stdint.h>
#include <zlib.h>

#define CSV_MAX_LINE 65536 /* bytes */
#define CSV_MAX_CELLS 4096
#define CSV_MAX_LINES (UINT32_C(1) << 26)

typedef struct csv_reader {
    gzFile stream; /* zlib passes bytes that are not gzip through as they are */
    const char *path;
    char separator; /* 0 while it is unknown. Once it is set, a quoted cell may hold line breaks. */
    uint32_t line;  /* the line on which text began, from 1 */
    uint32_t lines_read;
    char text[CSV_MAX_LINE + 1];
    size_t at, filled;
    char buffer[1 << 16];
} csv_reader;

typedef enum csv_step { CSV_LINE, CSV_END, CSV_FAILED } csv_step;

/* Reads the next line into reader->text, without its ending (LF, CRLF or CR) or a byte order mark. */
csv_step csv_read_line(csv_reader *reader, failure *why);

/* Refuses a file of too many lines far sooner than reading them would, and rewinds it. For regular files only. */
bool csv_check_length(gzFile stream, const char *path, failure *why);

typedef struct csv_cells {
    uint32_t count; /* without the empty cells at the end; at most CSV_MAX_CELLS, where the rest are dropped */
    uint32_t words; /* the same, but a last cell "" is counted: for rows that are separated by blanks */
    char *text[CSV_MAX_CELLS];
} csv_cells;

/* Cuts line up in place, and takes the quotes and spaces off each cell. A separator ' ' means any run of blanks. */
void csv_split(char *line, char separator, csv_cells *out);

/* The text of a cell, or "" if the row has no such cell. */
static inline const char *csv_cell(const csv_cells *cells, uint32_t index) {
    return index < cells->count ? cells->text[index] : "";
}

/* Writes text as one cell of a comma-separated row, in quotes if it needs them. Text that a spreadsheet would run as a
 * formula gets an apostrophe in front, which csv_unescape takes off again. */
void csv_write_text(FILE *stream, const char *text);
const char *csv_unescape(const char *cell);

#endif
