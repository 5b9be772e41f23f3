/* How one object is stored and named inside the world. */
#ifndef CAROM_WORLD_RECORD_H
#define CAROM_WORLD_RECORD_H

#include "../bvh/tree.h"
#include "../shapes/kernels.h"
#include <carom/world.h>

/* An object's handle is its index in the table, with these bits of its tag, so that a list of
 * handles can be dealt with without reading the table. */
#define INDEX_MASK ITEM_INDEX_MASK
#define IS_GROUPED UINT32_C(0x20000000)
#define GENERATION_BIT UINT32_C(0x40000000) /* differs from that of the object that had this index at the last step */
#define IS_SPHERE UINT32_C(0x80000000)
#define HANDLE_BITS (IS_GROUPED | GENERATION_BIT | IS_SPHERE)

/* A page is this many consecutive objects. */
enum { PAGE_OBJECTS = 64 };

#define LAYER_MASK UINT32_C(31)

typedef struct object_record {
    float shape[BOX_FIELDS]; /* as it was put, bit for bit: a box, or a sphere and two zeros */
    uint32_t group;
    uint32_t tag; /* the layer, and the bits above */
} object_record;

enum { RECORD_GROUP = 6, RECORD_TAG = 7, RECORD_WORDS = 8 };

CAROM_INLINE uint32_t index_of(uint32_t handle) { return handle & INDEX_MASK; }

#endif
