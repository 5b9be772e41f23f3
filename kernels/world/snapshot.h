/* Snapshot format 1, which docs/world.md describes. It holds no index, key or tree: those are made anew on loading. */
#ifndef CAROM_WORLD_SNAPSHOT_H
#define CAROM_WORLD_SNAPSHOT_H

#include "../containers/hash.h"
#include "state.h"

/* "CAROMWLD", as two little-endian words. */
#define SNAPSHOT_MAGIC UINT64_C(0x444C574D4F524143)

enum { SNAPSHOT_FORMAT = 1 };

/* The header, in 32-bit words. Every format begins with the first three fields, and ends with a checksum. */
enum {
    AT_MAGIC = 0,
    AT_SIZE = 2,
    AT_FORMAT = 4,
    AT_IS_SHIFTED,
    AT_ENTRIES,
    AT_PAIRS,
    AT_RESTING_PAIRS,
    AT_SLOT_LIMIT,
    AT_STEP_NUMBER,
    AT_WOKEN_LAYERS,
    AT_LAST_OBJECTS,
    AT_LAST_AWAKE,
    AT_DIGEST_OFFSET,
    AT_STEPPED_MATRIX = AT_DIGEST_OFFSET + 2,
    AT_EDITED_MATRIX = AT_STEPPED_MATRIX + CAROM_LAYER_COUNT,
    HEADER_WORDS = AT_EDITED_MATRIX + CAROM_LAYER_COUNT
};

enum { WORD_BYTES = 4, CHECKSUM_BYTES = 8, PAIR_WORDS = 3, MASK_WORDS = 4 };

/* An entry is a word of these bits, then the stepped object if there is one, and then the edited one if it is live and
 * unsynced. */
enum {
    ENTRY_STEPPED = 1,
    ENTRY_LIVE = 2,
    ENTRY_UNSYNCED = 4,
    ENTRY_CHANGED = 8,
    ENTRY_BORN = 16,
    ENTRY_MOVED = 32,
    ENTRY_DORMANT = 64,
    ENTRY_RESTING = 128,
    ALL_ENTRY_BITS = 255
};

/* An object is its id, a word that describes it, its group, its category and mask if it has any, and its fields. */
enum { OBJECT_HEAD_WORDS = 3, DESCRIBES_LAYER_SHIFT = 8, DESCRIBES_SHAPE = 0xFF, DESCRIBES_MASK = 1 << 16 };

/* Set in the word of a pair's slot if one of its objects has been removed, so that it exits at the next step. */
#define PAIR_MUST_EXIT UINT32_C(0x80000000)

#endif
