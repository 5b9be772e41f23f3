/* The world. docs/world.md describes it, and the folders beside this file have its jobs:
 *
 *     objects/   the table of objects, and the edits
 *     step/      from the edits to events; begin with step.c
 *     queries/   the world as a carom_bvh
 *     saving/    snapshots and recordings */
#ifndef CAROM_WORLD_STATE_H
#define CAROM_WORLD_STATE_H

#include "../broadphase/mask_table.h"
#include "../broadphase/rows.h"
#include "../bvh/building/layer_runs.h"
#include "../pairs/pair_set.h"
#include "functions.h"
#include "queries/awake_trees.h"
#include "saving/recorder.h"
#include "step/holds.h"
#include "step/still.h"

/* What the world keeps of the last successful step, apart from the objects and their pairs. */
typedef struct step_summary {
    layer_matrix matrix;
    uint64_t digest_offset; /* what the syncs since then have taken from the sum of the objects' hashes */
    uint32_t objects, awake;
    uint64_t candidates;
    uint64_t prepare_ticks, find_ticks, events_ticks;
} step_summary;

/* The edits since the last step that are not of single objects. */
typedef struct world_edits {
    layer_matrix matrix;
    bool is_shifted;          /* the origin has moved */
    bool has_dead_keys;       /* a snapshot was loaded in which some pairs are those of removed objects */
    bool has_synced_removals; /* queries no longer see some object of the last step at its index */
} world_edits;

/* The lists that the stages of a step hand on. They mean nothing between steps. */
typedef struct step_lists {
    buffer searched;                      /* a bit for each index; all clear between steps */
    buffer marks;                         /* a byte for each; likewise */
    buffer parted;                        /* the kept candidates that no longer touch */
    buffer picked_keys, picked_positions; /* the pairs that exit unless the step finds them */
} step_lists;

struct carom_world {
    host_link host;

    /* All that events, their order and their slots depend on. */
    object_table objects;
    mask_table masks;
    world_edits edits;
    pair_set pairs; /* a pair's key is the indices of its objects, the lower first */
    step_summary last;

    /* The cache, which can be dropped at any time. */
    still_objects still;
    held_objects holds;
    awake_trees *awake; /* the one thing that a query may change */

    carom_broadphase *broadphase;
    buffer scratch; /* for one stage of one call at a time */
    step_lists lists;

    recorder recorder;
    uint64_t (*now)(void *clock);
    void *clock;
};

/* Threads pass the objects between their caches, which for fewer than this costs more than they save. */
enum { LEAST_SHARED = SPLIT_SIZE(49152) };

/* Set in the key of a pair whose object has been removed. No search finds such a key, so the pair exits even if another
 * object has taken the index. */
#define DEAD_KEY UINT32_C(0x80000000)

/* These count the objects as edited, and the pairs of the last step. */
CAROM_INLINE uint32_t awake_count(const carom_world *world) { return world->objects.count - world->still.count; }
CAROM_INLINE uint32_t unlinked_count(const carom_world *world) {
    return touching_count(&world->pairs) - world->still.linked_count;
}

/* A bit for each layer that has an object; or without the still ones, that may have an awake object. */
CAROM_INLINE uint32_t layers_in_use(const carom_world *world, bool with_still) {
    uint32_t layers = 0;
    FOR_EACH_INDEX(0, world->objects.layers_used, layer)
        if (world->objects.layer_counts[layer] > (with_still ? 0 : world->still.tree.trees.counts[layer]))
            layers |= 1U << layer;
    return layers;
}

/* How a tree gets the bounds of some rows. */
CAROM_INLINE item_source items_in(const box_row *rows) {
    return (item_source){rows, sizeof *rows, current_world_functions()->gather_bounds};
}

/* Lists the objects in a state for a build, in the scratch, where there is room. rows has their layers and bounds. */
CAROM_INLINE build_input list_for_build(const carom_world *world, object_state state, const box_row *rows,
                                        layer_runs *runs) {
    const uint32_t count = carom_objects_list(&world->objects, state, world->scratch.data);
    return carom_group_by_layer(runs, items_in(rows), world->objects.layers_used, world->scratch.data, count);
}

/* Finds or adds a combination in the table of masks. */
carom_status carom_number_mask(carom_world *world, uint64_t category, uint64_t mask, uint32_t *number);

/* What some stepped objects of a page add to the digest. */
uint64_t carom_hash_stepped(const carom_world *world, uint32_t page, uint64_t bits);

#endif
