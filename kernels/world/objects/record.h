/* How one object is stored. */
#ifndef CAROM_WORLD_RECORD_H
#define CAROM_WORLD_RECORD_H

#include "../../broadphase/filter.h"
#include "../../bvh/tree.h"
#include "../../shapes/geometry.h"
#include <carom/world.h>

/* A record has a box or a sphere as it was put, bit for bit. Every other shape is wide: it lies in a cell beside the
 * records, and its record has its bounds. The broadphase reads records as they are. */
typedef box_row object_record;

/* A cell's floats past the shape's fields are 0. */
enum { CELL_FLOATS = 16 };
typedef struct shape_cell {
    float fields[CELL_FLOATS];
} shape_cell;

/* Above its layer and mask number, a record's tag says where the shape is and of what kind. An object's handle is its
 * index in the table with those two, so that a tree's item leads straight to the shape. */
enum { SHAPE_SHIFT = 27 };
#define SECOND_CELL UINT32_C(0x04000000)
#define SHAPE_BITS (UINT32_C(7) << SHAPE_SHIFT)
#define HANDLE_BITS (SHAPE_BITS | SECOND_CELL)
_Static_assert(!(HANDLE_BITS & (FILTER_MASK | ITEM_INDEX_MASK)), "tags and handles have room for those bits");

/* Sets of kinds of shape have a bit for each. */
enum { ONLY_BOXES = 1 << CAROM_SHAPE_AABB, ONLY_SPHERES = 1 << CAROM_SHAPE_SPHERE };

/* A page is this many consecutive objects. */
enum { PAGE_OBJECTS = 64 };

/* index_of takes a handle. shape_of and is_wide take a handle or a tag. */
CAROM_INLINE uint32_t index_of(uint32_t handle) { return handle & ITEM_INDEX_MASK; }
CAROM_INLINE carom_shape shape_of(uint32_t handle) { return (carom_shape)(handle >> SHAPE_SHIFT); }
CAROM_INLINE bool is_wide(uint32_t handle) { return shape_of(handle) > CAROM_SHAPE_SPHERE; }
CAROM_INLINE uint32_t tag_of_shape(carom_shape shape) { return (uint32_t)shape << SHAPE_SHIFT; }
CAROM_INLINE uint32_t handle_of(const object_record *record, uint32_t index) {
    return (record->tag & HANDLE_BITS) | index;
}

/* A number for the shapes of two handles, in their order. */
enum { PAIR_KINDS = SHAPE_COUNT * SHAPE_COUNT };
CAROM_INLINE uint8_t kind_of_pair(uint32_t a, uint32_t b) { return (uint8_t)(shape_of(a) * SHAPE_COUNT + shape_of(b)); }

/* Each index has two cells, so that a put never overwrites the shape that queries see. A page's first cells lie
 * together, and then its second ones. */
CAROM_INLINE uint32_t cell_of(uint32_t handle) {
    return 2 * index_of(handle) - handle % PAGE_OBJECTS + (handle & SECOND_CELL ? PAGE_OBJECTS : 0);
}

#endif
