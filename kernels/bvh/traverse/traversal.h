/* The three ways through a tree: many boxes at once, one region, and nearest first. */
#ifndef CAROM_BVH_TRAVERSAL_H
#define CAROM_BVH_TRAVERSAL_H

#include "../leaf.h"
#include "slabs.h"

/* The most hits that a traversal reports at once. */
enum { HIT_BLOCK = 128 };

/* Probe probes[i] has yet to look into the child at children[i]. */
typedef struct hit_list {
    uint32_t probes[HIT_BLOCK], children[HIT_BLOCK];
} hit_list;

/* Probe probes[i] touches the bounds of items[i]. Returns false to stop the traversal. */
typedef bool hit_visitor(void *visitor, const uint32_t *probes, const uint32_t *items, uint32_t count);

/* Some boxes against a forest. They are valid, or else their min x is NaN. */
typedef struct box_traversal {
    const node *nodes;
    const forest *in;
    box_columns probes;
    const uint32_t *probe_layers; /* that each probe sees */
    uint32_t count;               /* at most HIT_BLOCK */
    hit_list *lists;              /* room for MAX_HEIGHT + 1 */
    hit_visitor *visit;
    void *visitor;
} box_traversal;

/* A plane, ready to be tested against boxes. */
typedef struct culling_plane {
    float normal[3];
    float outer, inner; /* its distance, a little less and a little more */
    uint32_t corner[3]; /* the fields of a box's front corner; BOX_FIELDS where the normal is 0 */
} culling_plane;

/* A frustum's planes past this many are left to the exact test. */
enum { MOST_CULLING_PLANES = 16 };

typedef enum region_kind { REGION_BOX, REGION_BALL, REGION_PATH, REGION_PLANES } region_kind;

/* How much a traversal knows of a probe from its region. */
typedef enum region_fit {
    HOLDS_PROBE, /* nothing more, so it must confirm each item */
    IS_PROBE,    /* a box that touches the region is a hit, and so is any shape inside it */
    TESTS_BOUNDS /* any item whose bounds touch the region is a hit */
} region_fit;

/* Finds the items that touch a probe, in any order. */
typedef struct region_traversal {
    region_kind kind;
    region_fit fit;
    uint32_t layers;
    union {
        carom_aabb box;
        struct {
            float center[3];
            float outer, inner; /* the squared radius, a little more and a little less */
        } ball;
        slab_ray path; /* until time 1 */
        struct {
            uint32_t count;
            culling_plane each[MOST_CULLING_PLANES];
        } planes;
    } region;
    /* The exact test, for an item that the region leaves in doubt. */
    bool (*confirm)(struct region_traversal *self, const leaf_view *leaf, uint32_t lane, const carom_aabb *bounds);
    void (*take)(struct region_traversal *self, const uint32_t *items, uint32_t count);
} region_traversal;

/* A child that waits for its turn. */
typedef struct pending_child {
    uint32_t reference;
    float key;
} pending_child;

/* Goes through leaves by rising key, and leaves out all whose key is over the limit. For a ray or a moving box the key
 * is a time no later than that of the first touch. For a point it is a squared distance, at most 2^-21 of itself too
 * large.
 *
 * The traversal returns at each leaf that has something, and the next call goes on from there. With no call in its
 * loop, the ray stays in registers. */
typedef struct ordered_traversal {
    const float *ray; /* for a point, only the origin */
    float limit;      /* the caller may lower it; below 0 it ends the traversal */
    uint32_t layers;
    slab_ray slabs; /* for a moving box */

    /* The last leaf, and the key of each of its lanes. */
    leaf_view leaf;
    float keys[LARGEST_LEAF];
    uint32_t certain_hits; /* a bit for each lane whose shape a ray is known to hit within the limit */

    uint32_t waiting;
    pending_child stack[(NODE_WIDTH - 1) * MAX_DEPTH + 2 * NODE_WIDTH];
} ordered_traversal;

/* Resumes the traversal at the top of its stack. Returns a bit for each lane of the next leaf that may be within the
 * limit, or 0 at the end. */
typedef uint32_t ordered_function(ordered_traversal *traversal, const tree_view *in);

/* A view has at least one root. */
CAROM_INLINE void start_in_order(ordered_traversal *self, const tree_view *in) {
    self->waiting = in->root_count;
    self->stack[in->root_count - 1] = (pending_child){in->roots[0], 0};
    CAROM_KEEP_LOOP
    for (uint32_t i = 1; i < in->root_count; i++)
        self->stack[in->root_count - 1 - i] = (pending_child){in->roots[i], 0};
}

CAROM_INLINE uint32_t next_in_order(ordered_traversal *self, const tree_view *in, ordered_function *resume) {
    for (; self->waiting > 0; self->waiting--)
        if (self->stack[self->waiting - 1].key <= self->limit) return resume(self, in);
    return 0;
}

/* Returns the lane in *lanes that has the least key, and clears its bit. A key is never negative, so its bits order as
 * it does. */
CAROM_INLINE uint32_t take_nearest(const ordered_traversal *self, uint32_t *lanes) {
    uint32_t nearest = lowest_bit(*lanes);
    for (uint32_t left = *lanes & (*lanes - 1); left; left &= left - 1)
        nearest =
            float_bits(self->keys[lowest_bit(left)]) < float_bits(self->keys[nearest]) ? lowest_bit(left) : nearest;
    *lanes ^= 1U << nearest;
    return nearest;
}

#endif
