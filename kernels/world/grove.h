/* The trees of the resting objects. They are packed when many objects come to rest, and otherwise changed in place, one
 * object at a time, so that a steady scene has no frame that pays for a large rebuild. */
#ifndef CAROM_WORLD_GROVE_H
#define CAROM_WORLD_GROVE_H

#include "packing.h"

/* A seat is a lane of a node: node * NODE_WIDTH + lane. */
typedef struct node_link {
    uint32_t parent; /* its seat, ABSENT for a root; for a free node, the next free one */
    uint32_t lanes;  /* a bit for each that is used */
} node_link;

typedef struct grove {
    forest trees;
    buffer nodes; /* those from node_end on are lent to the trees of the awake objects */
    buffer links; /* one per node */
    buffer seats; /* for each resting object's place, its seat; ABSENT if it is invalid */
    uint32_t node_end, free_count, first_free, seat_count;
} grove;

/* Makes room for nodes in all, and for the seats of places. On failure no tree has changed. */
bool carom_grove_reserve(host_link *host, grove *self, uint32_t nodes, uint32_t places);

/* Builds all trees again, from the table's count resting objects. */
void carom_grove_pack(grove *self, const object_table *table, uint32_t count, void *scratch);

/* Whether so many nodes are nearly empty, or a tree is so high, that packing pays. */
bool carom_grove_is_worn(const grove *self, uint32_t count);

/* Takes at most MAX_HEIGHT + 1 nodes. False if the tree is too high to take the object. */
bool carom_grove_insert(grove *self, const object_record *records, uint32_t place);

void carom_grove_remove(grove *self, uint32_t layer, uint32_t place);

void carom_grove_copy(grove *to, const grove *from);
void carom_grove_release(host_link *host, grove *self);

#endif
