/* Lines and cells of delimited text. It knows nothing of scenes. */
#ifndef BENCH_CSV_H
#define BENCH_CSV_H

#include "common/failure.h"

#include <stdint.h>

#define CSV_MAX_LINE 65536 /* bytes */
#define CSV_MAX_CELLS 4096
#define CSV_MAX_LINES (UINT32_C(1) << 26)

typedef struct csv_reader {
    FILE *stream;
    const char *path;
    char separator;     /* 0 while it is unknown. Once it is set, a quoted cell may hold line breaks. */
    uint32_t line;      /* on which text began, from 1 */
    uint32_t next_line; /* less 1 */
    char text[CSV_MAX_LINE + 1];
    size_t at, filled;
    char buffer[1 << 16];
} csv_reader;

typedef enum csv_step { CSV_LINE, CSV_END, CSV_FAILED } csv_step;

/* Reads the next line into reader->text, without its ending (LF, CRLF or CR) or a byte order mark. */
csv_step csv_read_line(csv_reader *reader, failure *why);

/* Refuses a file of too many lines far sooner than reading them would, and rewinds it. For regular files only. */
bool csv_check_length(FILE *stream, const char *path, failure *why);

typedef struct csv_cells {
    uint32_t count; /* without the empty ones at the end; at most CSV_MAX_CELLS, where the rest are dropped */
    char *text[CSV_MAX_CELLS];
} csv_cells;

/* Cuts line up in place, and takes the quotes and spaces off each cell. A separator ' ' means any run of blanks. */
void csv_split(char *line, char separator, csv_cells *out);

#endif
