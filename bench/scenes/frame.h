/* The shapes of a scene at one instant. */
#ifndef BENCH_FRAME_H
#define BENCH_FRAME_H

#include <carom/carom.h>

typedef enum shape_kind { SHAPE_BOXES, SHAPE_SPHERES, SHAPE_SEGMENTS, SHAPE_LINES } shape_kind;

#define FRAME_COLUMNS 6

typedef struct frame {
    shape_kind shape;
    uint32_t dimensions; /* 2 or 3 */
    uint32_t number;     /* the frame column of a file, or else from 0 */
    uint32_t count;
    uint32_t changed;       /* shapes from this index on are as they were in the frame before */
    const uint32_t *ids;    /* distinct */
    const uint32_t *layers; /* NULL: all on layer 0 */

    /* Boxes: min x, y, z, max x, y, z. Spheres: x, y, z, radius. Segments: x0, y0, x1, y1. Lines: a, b, c.
     * In 2D the z columns are NULL. */
    const float *columns[FRAME_COLUMNS];
} frame;

/* "boxes", "spheres", "segments" or "lines". */
const char *shape_name(shape_kind shape);

/* The column's name in a scene file, or NULL if such a frame has no such column. */
const char *frame_column_name(shape_kind shape, uint32_t dimensions, uint32_t column);

/* The frame as the library takes it. Use the one that matches its shape. */
carom_aabbs frame_aabbs(const frame *shapes);
carom_spheres frame_spheres(const frame *shapes);
carom_segments frame_segments(const frame *shapes);
carom_lines frame_lines(const frame *shapes);

/* Its flaw is CAROM_FLAW_NONE if all are valid. */
carom_invalid frame_first_invalid(const frame *shapes);

#endif
