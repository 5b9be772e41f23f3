/* What the names in a scene file's header say about its rows. */
#ifndef BENCH_CSV_HEADER_H
#define BENCH_CSV_HEADER_H

#include "scenes/csv.h"
#include "scenes/frame.h"

/* A row's fields are those of frame.columns, and then these. */
enum { FIELD_ID = FRAME_COLUMNS, FIELD_LAYER, FIELD_FRAME, FIELD_COUNT };

#define NO_CELL UINT32_MAX

typedef struct csv_header {
    shape_kind shape;
    uint32_t dimensions;
    bool centered; /* boxes, given as centre and half size */
    uint32_t cell_count;
    uint32_t cells[FIELD_COUNT]; /* where each field is, or NO_CELL */
    const char *names[FIELD_COUNT];
} csv_header;

typedef enum header_match {
    HEADER_NONE,    /* no column of a shape: a title, perhaps */
    HEADER_PARTIAL, /* some of a shape's columns; why says which is missing */
    HEADER_REFUSED, /* surely the header, but unusable; why says why */
    HEADER_FOUND
} header_match;

header_match csv_header_read(const csv_cells *cells, csv_header *out, failure *why);

#endif
