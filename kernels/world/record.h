/* How one object is stored and named inside the world. */
#ifndef CAROM_WORLD_RECORD_H
#define CAROM_WORLD_RECORD_H

#include "../bvh/tree.h"
#include "../shapes/geometry.h"
#include <carom/world.h>

/* An object's tag begins with its filter: its layer, and the number of its category and mask in the mask table. */
enum { LAYER_BITS = 5, SHAPE_SHIFT = 29 };
#define LAYER_MASK ((UINT32_C(1) << LAYER_BITS) - 1)
#define FILTER_MASK ITEM_INDEX_MASK

/* An object's handle is its index in the table, with the rest of its tag. So a list of handles can be dealt with
 * without reading the table. */
#define INDEX_MASK ITEM_INDEX_MASK
#define SECOND_CELL UINT32_C(0x04000000) /* which of its two cells holds a wide shape */
#define IS_GROUPED UINT32_C(0x08000000)
#define GENERATION_BIT UINT32_C(0x10000000) /* differs from that of the object that had this index at the last step */
#define SHAPE_BITS (UINT32_C(7) << SHAPE_SHIFT) /* a carom_shape */
#define HANDLE_BITS (~INDEX_MASK)
#define SPHERE_BITS ((uint32_t)CAROM_SHAPE_SPHERE << SHAPE_SHIFT)

/* What a pair's key keeps of each handle. It names an object for as long as that lives. */
#define KEY_BITS (INDEX_MASK | GENERATION_BIT)

/* A page is this many consecutive objects. */
enum { PAGE_OBJECTS = 64 };

typedef struct object_record {
    float
        shape[BOX_FIELDS]; /* as it was put, bit for bit: a box, or a sphere and two zeros; or a wide shape's bounds */
    uint32_t group;
    uint32_t tag;
} object_record;

enum { RECORD_GROUP = 6, RECORD_TAG = 7, RECORD_WORDS = 8 };

/* Every shape but a box or a sphere is wide, and lies in a cell beside the records. */
enum { CELL_FLOATS = 16 };
typedef struct shape_cell {
    float fields[CELL_FLOATS];
} shape_cell;

/* A float's bits, read without loading it as a float, which could change a NaN. */
CAROM_INLINE uint32_t bits_at(const float *value) {
    uint32_t bits;
    memcpy(&bits, value, sizeof bits);
    return bits;
}

/* index_of takes a handle. shape_of and is_wide take a handle or a tag. */
CAROM_INLINE uint32_t index_of(uint32_t handle) { return handle & INDEX_MASK; }
CAROM_INLINE carom_shape shape_of(uint32_t handle) { return (carom_shape)(handle >> SHAPE_SHIFT); }
CAROM_INLINE bool is_wide(uint32_t handle) { return shape_of(handle) > CAROM_SHAPE_SPHERE; }

/* Each index has two cells, so that a put never overwrites the shape that queries see. A page's first cells lie
 * together, and then its second ones. */
CAROM_INLINE uint32_t cell_of(uint32_t handle) {
    return 2 * index_of(handle) - handle % PAGE_OBJECTS + (handle & SECOND_CELL ? PAGE_OBJECTS : 0);
}

CAROM_INLINE uint32_t handle_of(const object_record *record, uint32_t index) {
    return (record->tag & HANDLE_BITS) | index;
}
CAROM_INLINE uint32_t mask_number_of(uint32_t tag) { return (tag & FILTER_MASK) >> LAYER_BITS; }

#endif
