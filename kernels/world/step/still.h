/* Still objects: those that have not changed for a while. They lie in a tree under their bounds, and cost a step
 * nothing. A sync also puts a few changed objects there, until the next step.
 *
 * Nor does a pair of two still objects, which is linked into a list for each of them. When an object wakes, its list
 * leads to its pairs, and those are unlinked. A step looks only at the pairs that are not linked. */
#ifndef CAROM_WORLD_STILL_H
#define CAROM_WORLD_STILL_H

#include "../../bvh/building/dynamic_tree.h"
#include "../../pairs/pair_set.h"
#include "../objects/table.h"

typedef struct still_objects {
    uint32_t count;
    dynamic_tree tree; /* of their stepped bounds; it leaves out the invalid ones */
    bool needs_refit;  /* the tree has not followed a shift of the origin yet */

    buffer linked; /* a bit for each position in the pair set; those past its end are clear */
    buffer links;  /* two for each position: see pair_lists.h */
    uint32_t linked_count;
    bool needs_linking; /* some pairs of two still objects may not be linked */

    uint32_t steps; /* so far, which wraps; it times the periods after which objects become dormant */
} still_objects;

/* Whether dropping the tree costs less than taking that many objects out of it. */
bool carom_should_wake_all(const still_objects *still, uint32_t waking);

/* These make still objects free, and cannot fail. The caller has reserved the room that queries need for them. */
void carom_wake(carom_world *world, uint32_t page, uint64_t bits);
void carom_wake_all(carom_world *world);

/* The objects of a page that may become still. */
CAROM_INLINE uint64_t ready_in(const page_flags *flags) { return awake_in(flags) & flags->dormant & ~flags->changed; }

/* Makes the ready objects still: all of them, or else as many as keeps frames even. The holds have ended. It also mends
 * the tree. False if out of memory. */
bool carom_settle(carom_world *world, uint32_t ready, bool settles_all);

/* Makes room for that many insertions into the tree. */
bool carom_reserve_insertions(carom_world *world, uint32_t count);

/* Makes one free object still, under its stepped bounds. False if the tree has no room for it. */
bool carom_insert_still(carom_world *world, uint32_t index);

/* Makes room for a tree that is built of that many objects. */
bool carom_reserve_still(carom_world *world, uint32_t count);

/* Makes room for the links of that many pairs. */
bool carom_reserve_links(carom_world *world, uint32_t pairs);

/* Links the pairs of two still objects, if there may be any that are not. False if out of memory. */
bool carom_link_still_pairs(carom_world *world);
void carom_unlink_all_pairs(carom_world *world);

/* Lets the links follow the pairs that a commit has moved. */
void carom_move_links(carom_world *world, pair_moves moves);

/* For the end of a step, before the objects are committed: notes which changed, and which become dormant. */
void carom_age_objects(carom_world *world);

/* Lets the tree follow a shift of the origin, once the stepped objects have. */
void carom_refit_still(carom_world *world);

/* The two halves of a copy: the first can fail and changes nothing, and the second cannot fail. */
bool carom_still_reserve_copy(carom_world *to, const carom_world *from);
void carom_still_copy(carom_world *to, const carom_world *from);

#endif
