/* The snapshot formats, which docs/world.md describes. A snapshot holds the objects, their pending edits, the pairs and
 * their slots. It holds no index or key, and nothing of the step's cache. */
#ifndef CAROM_WORLD_SNAPSHOT_H
#define CAROM_WORLD_SNAPSHOT_H

#include "../../containers/hash.h"
#include "../state.h"

/* "CAROMWLD", as two little-endian words. */
#define SNAPSHOT_MAGIC UINT64_C(0x444C574D4F524143)

enum { SNAPSHOT_FORMAT = 2 };

/* The header, in 32-bit words. Every format begins with the first three fields, and ends with a checksum. */
enum {
    AT_MAGIC = 0,
    AT_SIZE = 2,
    AT_FORMAT = 4,
    AT_IS_SHIFTED,
    AT_ENTRIES,
    AT_PAIRS,
    AT_SLOT_LIMIT,
    AT_LAST_OBJECTS,
    AT_DIGEST_OFFSET,
    AT_STEPPED_MATRIX = AT_DIGEST_OFFSET + 2,
    AT_EDITED_MATRIX = AT_STEPPED_MATRIX + CAROM_LAYER_COUNT,
    HEADER_WORDS = AT_EDITED_MATRIX + CAROM_LAYER_COUNT
};

enum { WORD_BYTES = 4, CHECKSUM_BYTES = 8, PAIR_WORDS = 3, MASK_WORDS = 4 };

/* An entry is a word of these bits, then the stepped object if there is one, and then the edited one if it is live and
 * unsynced. */
enum { ENTRY_STEPPED = 1, ENTRY_LIVE = 2, ENTRY_UNSYNCED = 4, ENTRY_CHANGED = 8, ALL_ENTRY_BITS = 15 };

/* An object is its id, a word that describes it, its group, its category and mask if it has any, and its fields. */
enum { OBJECT_HEAD_WORDS = 3, DESCRIBES_LAYER_SHIFT = 8, DESCRIBES_SHAPE = 0xFF, DESCRIBES_MASK = 1 << 16 };

/* Set in the word of a pair's slot if one of its objects has been removed, so that it exits at the next step. */
#define PAIR_MUST_EXIT UINT32_C(0x80000000)

/* A snapshot in the host's memory, which is not counted among the world's bytes. */
typedef struct owned_snapshot {
    host_link host;
    uint8_t *bytes;
    size_t size;
} owned_snapshot;

/* False if out of memory. */
bool carom_take_snapshot(const carom_world *world, owned_snapshot *out);
void carom_release_snapshot(owned_snapshot *snapshot);

/* Checks the magic, the size, the checksum and the format. */
carom_status carom_check_snapshot(const uint8_t *bytes, size_t size);

/* Reads a checked snapshot into a new world. On failure that world is fit only to be destroyed. */
carom_status carom_read_snapshot(carom_world *world, const uint8_t *bytes, size_t size);

#endif
