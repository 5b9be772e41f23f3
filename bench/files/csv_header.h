/* What the names in a scene file's header say about its rows. */
#ifndef BENCH_CSV_HEADER_H
#define BENCH_CSV_HEADER_H

#include "files/csv_layouts.h"

/* The columns that are not part of a shape. */
typedef enum csv_field {
    FIELD_FRAME,
    FIELD_TIME, /* stands in for the frame, if the rows look like a recording */
    FIELD_ID,
    FIELD_LAYER,
    FIELD_GROUP,
    FIELD_CATEGORY,
    FIELD_MASK,
    FIELD_SHAPE,
    FIELD_COUNT
} csv_field;

typedef struct csv_header {
    uint32_t cell_count;
    named_cell fields[FIELD_COUNT]; /* is_exact: under the field's usual name */

    /* Those that a row may have: one, unless there is a shape column. */
    csv_layout layouts[LAYOUT_COUNT];
    uint32_t layout_count;
    uint32_t default_layout; /* for a row that names no shape; layout_count if the columns allow several */
} csv_header;

typedef enum header_match {
    HEADER_NONE,    /* no column of a shape: a title, perhaps */
    HEADER_PARTIAL, /* some of a shape's columns; why says which is missing */
    HEADER_REFUSED, /* surely the header, but unusable; why says why */
    HEADER_FOUND
} header_match;

/* If the radius is given, the layouts have it as GIVEN_CELL. */
header_match csv_header_read(const csv_cells *cells, bool is_radius_given, csv_header *out, failure *why);

/* Whether the key (see csv_name_key) is one of the field's names. */
bool csv_field_has_name(csv_field field, const char *key);

/* The usual one. */
const char *csv_field_name(csv_field field);

/* Whether the column at that index is read. */
bool csv_header_uses(const csv_header *header, uint32_t cell);

/* For messages: the columns that describe a shape, and why a position with a full size is refused. */
const char *csv_shape_columns(shape_kind shape);
bool csv_refuse_ambiguous_box(failure *why);

#endif
