/* The forms in which the broadphase holds boxes: records, lists of boxes and columns. */
#ifndef CAROM_BROADPHASE_RECORD_H
#define CAROM_BROADPHASE_RECORD_H

#include "../shapes/primitives/aabb.h"

/* What the two vectors of a record mean. Spheres and segments fit a record, so they travel through the broadphase as
 * they are, and are at hand when a candidate is confirmed. Any other shape travels as its bounding box.
 *
 * A sphere's bounds are rounded to nearest, not outward. That loses no pair, since rounding keeps order: if one
 * sphere's exact max is at least another's exact min, so is the rounded one. */
typedef enum record_form {
    BOX_FORM,     /* min and max */
    SEGMENT_FORM, /* min and max, of which the segment is a diagonal; max z is -0 if y falls as x rises */
    SPHERE_FORM,  /* the centre, and the radius three times */
    CENTER_FORM   /* a sphere that is bounded by its centre alone, for the cell list */
} record_form;

/* One copy of a valid box. Bit k of `continued` is set if, on axis k, the box began in an earlier cell. Two boxes
 * may share many cells, but in exactly one of them they have no such bit in common. Only that cell reports the pair,
 * so there are no duplicates to remove. */
typedef struct record {
    float front[3];
    uint32_t id;
    float back[3];
    uint32_t continued;
} record;

/* Vector code reads and writes whole vectors, so its arrays have room for this many more items. */
enum { PADDING = 16 };

CAROM_INLINE uint64_t record_bytes(uint32_t count) { return ((uint64_t)count + PADDING) * sizeof(record); }

CAROM_INLINE void swap_records(record *a, record *b) {
    const record first = *a;
    *a = *b;
    *b = first;
}

/* A box or a sphere, valid or not, as the world keeps it. filter.h has the meaning of the last two fields. */
typedef struct box_row {
    float shape[BOX_FIELDS]; /* a sphere has two zeros after it */
    uint32_t group, tag;
} box_row;

enum { ROW_GROUP = BOX_FIELDS, ROW_TAG, ROW_WORDS };

/* Boxes that are yet to be partitioned. They are records, or else some rows, or else the caller's arrays. The id of a
 * row is its index, and those of the arrays count from first_id. */
typedef struct box_list {
    const record *records;
    const box_row *rows;
    const uint32_t *indices;         /* of the rows; PADDING more indices of any rows follow */
    const float *fields[BOX_FIELDS]; /* of a record's front and back, or of a segment's ends; a z may be NULL */
    uint32_t first_id, count;
    record_form form;
    float radius_limit; /* larger spheres are left out, as invalid ones are */
} box_list;

/* Box `index` of a list, valid or not. */
CAROM_INLINE record read_record(const box_list *list, uint32_t index) {
    if (list->records) return list->records[index];
    if (list->rows) {
        const float *const row = list->rows[list->indices[index]].shape, *const back = row + BOX_MAX;
        const size_t step = list->form == BOX_FORM; /* a sphere's radius comes three times */
        return (record){{row[X], row[Y], row[Z]}, list->indices[index], {back[0], back[step], back[2 * step]}, 0};
    }
    record box = {.id = list->first_id + index};
    for (uint32_t k = 0; k < 3; k++) {
        box.front[k] = list->fields[k] ? list->fields[k][index] : 0;
        box.back[k] = list->fields[3 + k] ? list->fields[3 + k][index] : 0;
    }
    if (list->form != SEGMENT_FORM) return box;
    const float *const start = box.front, *const end = box.back;
    const bool falls = (end[X] < start[X]) != (end[Y] < start[Y]);
    return (record){{min_f32(start[X], end[X]), min_f32(start[Y], end[Y]), 0},
                    box.id,
                    {max_f32(start[X], end[X]), max_f32(start[Y], end[Y]), falls ? -0.0f : 0},
                    0};
}

/* The pairs wanted are those between the two sides, or those within the first if the second is empty. */
enum { SIDES = 2 };
typedef struct box_group {
    box_list sides[SIDES];
} box_group;

/* The records of one cell: those of the first side, then those of the second. */
typedef struct column {
    const record *records;
    uint32_t counts[SIDES];
} column;

CAROM_INLINE uint32_t column_size(column boxes) { return boxes.counts[0] + boxes.counts[1]; }
CAROM_INLINE uint32_t group_size(const box_group *boxes) { return boxes->sides[0].count + boxes->sides[1].count; }
CAROM_INLINE bool is_two_sided(const box_group *boxes) { return boxes->sides[1].count != 0; }

CAROM_INLINE box_group group_of_column(column boxes, record_form form) {
    return (box_group){{{.records = boxes.records, .count = boxes.counts[0], .form = form},
                        {.records = boxes.records + boxes.counts[0], .count = boxes.counts[1], .form = form}}};
}

/* Which of count boxes a sample draws. Steps of the golden ratio spread the draws evenly, and a square term keeps them
 * out of step with periodic input. */
CAROM_INLINE uint32_t index_of_draw(uint32_t draw, uint32_t salt, uint32_t count) {
    const uint32_t fraction = (draw + salt * 1009) * 0x9E3779B9U + draw * draw * 0x1F351U;
    return (uint32_t)((uint64_t)fraction * count >> 32);
}

/* Maps a coordinate x on one axis to the step (x - origin) * scale, which names a cell, a bucket or a byte. Both
 * numbers are finite and the scale is positive, so the map keeps the order of coordinates. No answer depends on
 * anything else about them. */
typedef struct quantizer {
    uint32_t axis;
    float origin, scale;
} quantizer;

#endif
