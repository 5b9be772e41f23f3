/* Held objects: slow movers, each inside a fat box that is a little larger than it. The pairs of fat boxes are found
 * once and kept, so a step only tests those candidates, and searches for no held object.
 *
 * All holds are made together, in a step that renews them by one search. An object that leaves its fat box is free
 * until the next renewal, and its kept candidates count for nothing meanwhile. */
#ifndef CAROM_WORLD_HOLDS_H
#define CAROM_WORLD_HOLDS_H

#include "../objects/table.h"

/* The margin of a fat box on each side, as a share of the object's size. Wider margins last longer, and make more
 * candidates. An object that would need more than MOST_MARGIN stays free, since a search for it then costs less. */
#define LEAST_MARGIN 0.11f
#define MOST_MARGIN 2.5f

typedef struct held_objects {
    uint32_t count;
    buffer boxes; /* a box_row for each index: a held object's fat box, and scratch for any other */

    buffer candidates; /* the keys of the pairs of boxes that overlapped at the last renewal */
    buffer touching;   /* a bit for each, as of the last step */
    uint32_t candidate_count;
    uint32_t
        intact_count; /* while this many objects are held, no candidate has a free or removed one; 0 after a wake */

    /* A tree of the fat boxes, once a free object has needed one. It still has the objects that have escaped. */
    forest trees;
    buffer nodes;
    bool has_tree;

    /* Whether holding pays. Costs are rough nanoseconds. */
    uint32_t age;         /* steps since the last renewal, that one included */
    uint32_t planned_age; /* that the fat boxes were made to reach */
    uint64_t spent;       /* in those steps */
    uint32_t wait;        /* steps until holding is tried again */
    uint32_t backoff;     /* the wait after the next try that does not pay */
} held_objects;

/* What it costs to search for an object, in those nanoseconds. */
enum { SWEEP_COST = 17, PAIR_COST = 8, PROBE_COST_PER_BIT = 7 /* of the number of objects in the tree */ };

CAROM_INLINE uint64_t probing_cost(uint32_t probes, uint32_t in_tree) {
    return in_tree ? (uint64_t)probes * (highest_bit(in_tree) + 1) * PROBE_COST_PER_BIT : 0;
}

/* How many objects are in each state as a step begins, as edited. */
typedef struct census {
    uint32_t moving, added; /* live objects that changed, and those of them that are new */
    uint32_t changed_held;  /* held objects that changed or were removed, */
    uint32_t waking;        /* and still ones */
    uint32_t ready;         /* that may become still */
    bool has_removed, has_empty_page;
} census;

/* Makes about as much room as holding that many objects with that many pairs takes. */
bool carom_reserve_holds(carom_world *world, uint32_t objects, uint32_t pairs);

/* Frees the held objects that have escaped. If the holds no longer pay, it ends them all and returns false. Their flags
 * then stay, to tell carom_renew_holds which objects have had fat boxes. */
bool carom_keep_holds(carom_world *world, const census *counts);

/* The steps that new fat boxes should last, or 0 if it is no time to make any. */
float carom_plan_holds(carom_world *world, const census *counts);

/* Gives every awake object a box, and holds those that are slow enough. False if out of memory. */
bool carom_renew_holds(carom_world *world, float steps);

/* Makes the pairs that the broadphase has found the kept candidates, none of which touches yet. False if out of memory.
 */
bool carom_keep_candidates(carom_world *world, uint32_t count);

/* Builds the tree, if there is none. False if out of memory. */
bool carom_build_held_tree(carom_world *world);

/* Makes every held object free. With back_off, it is some time before any is held again. */
void carom_drop_holds(carom_world *world, bool back_off);

#endif
