/* How one object is stored and named inside the world. */
#ifndef CAROM_WORLD_RECORD_H
#define CAROM_WORLD_RECORD_H

#include "../shapes/kernels.h"

/* An object's place is its index in the table. Its handle is the place with these bits of its tag, so that a list of
 * handles can be dealt with without reading the table. */
#define PLACE_MASK UINT32_C(0x03FFFFFF)
#define IS_GROUPED UINT32_C(0x20000000)
#define IS_ODD UINT32_C(0x40000000) /* tells an object from the one that had its place at the last step */
#define IS_SPHERE UINT32_C(0x80000000)
#define HANDLE_BITS (IS_GROUPED | IS_ODD | IS_SPHERE)

/* A page is this many places in a row. */
enum { PAGE_PLACES = 64 };

#define LAYER_MASK UINT32_C(31)

typedef struct object_record {
    float shape[BOX_FIELDS]; /* as it was put, bit for bit: a box, or a sphere and two zeros */
    uint32_t group;
    uint32_t tag; /* the layer, and the bits above */
} object_record;

enum { RECORD_GROUP = 6, RECORD_TAG = 7, RECORD_WORDS = 8 };

CAROM_INLINE uint32_t place_of(uint32_t handle) { return handle & PLACE_MASK; }

#endif
