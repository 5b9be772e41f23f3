/* The sets of columns that can describe a shape, and how their values become the shape's floats. */
#ifndef BENCH_CSV_LAYOUTS_H
#define BENCH_CSV_LAYOUTS_H

#include "files/csv_names.h"
#include "scenes/frame.h"

/* A number, a vector or a few vectors, whose columns are named alike. */
typedef enum quantity {
    QUANTITY_NONE,
    QUANTITY_MIN,
    QUANTITY_MAX,
    QUANTITY_POSITION, /* a centre, unless a full size goes with it: then it could also be a corner */
    QUANTITY_CENTER,
    QUANTITY_HALF_SIZE,
    QUANTITY_SIZE,
    QUANTITY_RADIUS,
    QUANTITY_ENDS,
    QUANTITY_CORNERS,
    QUANTITY_QUATERNION,
    QUANTITY_AXES,
    QUANTITY_DEGREES,
    QUANTITY_RADIANS,
    QUANTITY_EQUATION,
    QUANTITY_COUNT
} quantity;

#define LAYOUT_MAX_QUANTITIES 3
#define LAYOUT_COUNT 18

/* One way to describe a shape, and where a header has its columns. */
typedef struct csv_layout {
    shape_kind shape;
    quantity quantities[LAYOUT_MAX_QUANTITIES];
    uint32_t dimensions;
    uint32_t count;                         /* of columns, those for z included */
    uint32_t starts[LAYOUT_MAX_QUANTITIES]; /* the first column of each quantity */
    uint32_t cells[FRAME_COLUMNS];          /* NO_CELL where the header lacks the column */
    uint32_t present;                       /* how many columns the header has */
    char missing[NAME_SIZE];                /* a column that is needed and absent, or empty if the layout fits */
    char repeated[NAME_SIZE];               /* a column that the header has twice, or empty */

    /* For each quantity that the header spells in another way than the usual one, the usual name of its first column.
     */
    char usual_names[LAYOUT_MAX_QUANTITIES][NAME_SIZE];

    /* It is one of the five basic layouts under its usual names. Other names and layouts never compete with those, so a
     * file may use them for its own data. */
    bool is_basic;
} csv_layout;

/* Matches every layout with a header. Layouts of one kind of box come in the order in which they are preferred. */
void csv_layouts_match(const name_index *header, csv_layout out[LAYOUT_COUNT]);

/* Whether the layout has a position and a full size, which cannot be read. */
bool csv_layout_is_ambiguous(const csv_layout *layout);

/* Turns the values of the layout's columns, with 0 for those that are absent, into the columns of a frame. */
void csv_layout_convert(const csv_layout *layout, double values[FRAME_COLUMNS]);

#endif
