/* Trees of the awake objects, which only queries need. Queries build them on demand, in memory that the step has set
 * aside, so a step that no query follows pays nothing. The answers are the same with any tree or none.
 *
 * How much is built depends on how many queries this frame and recent ones have had. One query scans the objects. A few
 * share a tree that is not sorted. Many get sorted trees, of the layers that they ask for.
 *
 * Queries may run on several threads. One wins the right to build, or to use the unsorted tree. The others do not wait
 * for it, but meanwhile scan. That is wasteful, so once it has happened the step builds the trees itself, for as long
 * as there are many queries. */
#ifndef CAROM_WORLD_AWAKE_TREES_H
#define CAROM_WORLD_AWAKE_TREES_H

#include "../../bvh/building/bulk_build.h"
#include "../../bvh/bvh.h"

typedef struct awake_trees {
    carom_bvh bvh; /* what carom_world_bvh gives out */
    const carom_world *world;
    uint32_t layers; /* a bit for each layer that may have an awake object */

    shared_word is_claimed; /* atomic: a query is building, or using the unsorted tree */
    forest unsorted;
    bool has_unsorted;

    /* Each sorted build adds a forest, for some layers that had none. The last takes all that are left. */
    shared_word built; /* atomic: the forests that may be read */
    forest forests[MOST_FORESTS];
    uint32_t built_layers[MOST_FORESTS]; /* that each forest was built for, whether or not they have objects */
    uint32_t node_count;

    shared_word queries;       /* atomic: since the last step, until there are enough to pay for sorting */
    shared_word was_contended; /* atomic: a query has found another one building */
    uint32_t recent_queries;   /* the most in one of the last frames that had any, which fades */
    uint32_t layers_to_prepare;
} awake_trees;

void carom_awake_trees_start(awake_trees *self, const carom_world *world);

/* Sets memory aside for that many awake objects. If that moves it, the trees are dropped. */
bool carom_awake_trees_reserve(carom_world *world, uint32_t awake);

/* Drops the trees at the end of a frame, and uses its count of queries to plan for the next frame. */
void carom_awake_trees_end_frame(awake_trees *self);

/* Drops the trees in the middle of a frame, and keeps its count of queries. */
void carom_awake_trees_drop(awake_trees *self);

/* The rest expect the default floating-point mode. This takes an object out of the trees, or else drops them. */
void carom_awake_trees_erase(const carom_world *world, uint32_t index);

/* For the end of a successful step. */
void carom_awake_trees_prepare(const carom_world *world);

/* As a source's expect_batch. A batch that is too small to pay for sorting is counted as its queries come. */
bool carom_awake_trees_expect(const carom_world *world, uint32_t layers, uint32_t count);

/* Shows the awake objects of those layers, in trees or as loose leaves. */
void carom_show_awake_objects(const carom_world *world, uint32_t layers, tree_view *view, tree_visitor *visit,
                              void *query);

#endif
