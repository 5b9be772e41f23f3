/* The shapes of a scene at one instant. */
#ifndef BENCH_FRAME_H
#define BENCH_FRAME_H

#include <carom/carom.h>

typedef enum shape_kind {
    SHAPE_BOXES,
    SHAPE_SPHERES,
    SHAPE_SEGMENTS,
    SHAPE_LINES,
    SHAPE_CAPSULES,
    SHAPE_ORIENTED_BOXES,
    SHAPE_TRIANGLES,
    SHAPE_MIXED /* several of the kinds above, but never lines */
} shape_kind;

#define SHAPE_KIND_COUNT ((uint32_t)SHAPE_MIXED)
#define SHAPE_BIT(shape) (UINT32_C(1) << (shape)) /* for sets of kinds */

#define FRAME_COLUMNS 15

typedef struct frame {
    shape_kind shape;
    uint32_t dimensions; /* 2 or 3 */
    uint32_t number;     /* the frame column of a file, or else from 0 */
    uint32_t count;
    uint32_t changed;                   /* shapes from this index on are as they were in the frame before */
    const uint32_t *ids;                /* distinct */
    const uint32_t *layers;             /* NULL: all on layer 0 */
    const uint32_t *groups;             /* NULL: all in group 0, which is no group */
    const uint64_t *categories, *masks; /* both NULL: no masks */
    const uint32_t *kinds;              /* for SHAPE_MIXED, the shape_kind of each object, ascending; else NULL */

    /* The floats of each object, in the order of the library's struct for its shape; frame_column_name names them.
     * In 2D the z columns are NULL, except for oriented boxes. To read a mixed frame, use frame_split. */
    const float *columns[FRAME_COLUMNS];

    const struct world_edits *edits; /* in a recording, what the game did since the frame before; else NULL */
} frame;

shape_kind kind_of_shape(carom_shape shape);

/* The floats of one such shape. */
uint32_t shape_field_count(shape_kind shape);

/* The plural, such as "boxes". */
const char *shape_name(shape_kind shape);

/* The value that stands for the kind in a scene file's shape column, such as "box". */
const char *shape_keyword(shape_kind shape);

/* The column's name in a scene file, or NULL if a file of such shapes has no such column. */
const char *frame_column_name(shape_kind shape, uint32_t dimensions, uint32_t column);

/* Whether a frame of such shapes has an array for the column. */
bool frame_has_column(shape_kind shape, uint32_t dimensions, uint32_t column);

/* The objects from first up to end, as a frame. */
frame frame_part(const frame *shapes, uint32_t first, uint32_t end);

/* Divides a frame into one frame for each kind of shape in it, and returns their number. Each part is a run of the
 * frame's objects, which starts at index part.ids - shapes->ids. */
uint32_t frame_split(const frame *shapes, frame parts[SHAPE_KIND_COUNT]);

/* The frame as the library takes it. Use the one that matches its shape. */
carom_aabbs frame_aabbs(const frame *shapes);
carom_geometries frame_geometries(const frame *shapes); /* of any one kind but lines */

/* Its flaw is CAROM_FLAW_NONE if all are valid. */
carom_invalid frame_first_invalid(const frame *shapes);

#endif
