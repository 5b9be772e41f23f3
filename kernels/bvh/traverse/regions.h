/* Going through a tree in any order, for all that touches some probes. Each probe stands in the tree as a region: a
 * simple shape that is quick to test against boxes. */
#ifndef CAROM_BVH_REGIONS_H
#define CAROM_BVH_REGIONS_H

#include "../leaf.h"
#include "slabs.h"

/* A plane, ready to be tested against boxes. It is scaled by a power of two, so that its normal's 1-norm is from 1/8 to
 * 3/4. On an axis where the normal is 0, the front corner repeats the field of another axis. */
typedef struct culling_plane {
    float normal[3], minus_distance;
    uint32_t corner[3]; /* the fields of a box's front corner, each times the size of a float */
} culling_plane;

typedef enum region_kind { REGION_BOX, REGION_BALL, REGION_PATH, REGION_PLANES } region_kind;

typedef struct region {
    union {
        carom_aabb box; /* valid. Only the world's step also passes boxes whose min x is NaN */
        struct {
            float center[3];
            float outer, inner; /* the squared radius, a little more and a little less */
        } ball;
        slab_ray path; /* until time 1 */
        struct {
            const culling_plane *each;
            uint32_t count;
        } planes;
    } as;
    uint32_t layers;
} region;

/* How much a traversal knows of a probe from its region. */
typedef enum region_fit {
    HOLDS_PROBE, /* nothing more, so every item is a candidate */
    IS_PROBE,    /* a box that touches the region is a hit, and so is any shape inside it */
    TESTS_BOUNDS /* any item whose bounds touch the region is a hit */
} region_fit;

enum {
    MOST_PROBES = 64, /* in one traversal */
    LEAF_ROOM = 128,
    MOST_CANDIDATES = 96,

    /* Nodes go breadth first until this many wait, and then depth first, so that their list stays bounded. */
    BREADTH_ROOM = 320,
    NODE_ROOM = BREADTH_ROOM + (NODE_WIDTH - 1) * MAX_DEPTH + 2 * NODE_WIDTH
};

/* The items that each probe has hit. A bucket is full with more than `most`, and has room for a leaf more. */
typedef struct item_buckets {
    uint32_t *items, *counts;
    uint32_t room, most;
} item_buckets;

CAROM_INLINE uint32_t *bucket_of(const item_buckets *buckets, uint32_t probe) {
    return buckets->items + (size_t)probe * buckets->room;
}

CAROM_INLINE bool is_bucket_full(const item_buckets *buckets, uint32_t probe) {
    return buckets->counts[probe] > buckets->most;
}

/* Lists the items of the first count buckets in a row, each with its probe, and returns how many they are. It copies
 * whole pieces, so that a bucket that fits in one takes no branch. piece is a constant, at most LARGEST_LEAF, and the
 * lists need room for one piece more. */
CAROM_INLINE uint32_t join_buckets(const item_buckets *buckets, uint32_t count, size_t piece, uint32_t *items,
                                   uint32_t *probes) {
    uint32_t total = 0;
    for (uint32_t probe = 0; probe < count; total += buckets->counts[probe++]) {
        size_t at = 0;
        do {
            memcpy(items + total + at, bucket_of(buckets, probe) + at, piece * sizeof *items);
            for (size_t i = 0; i < piece; i++)
                probes[total + at + i] = probe;
        } while ((at += piece) < buckets->counts[probe]);
    }
    return total;
}

/* A candidate is a lane of a leaf that its probe's region leaves in doubt. One word has both numbers. */
CAROM_INLINE uint32_t probe_of_candidate(uint32_t candidate) { return candidate >> LEAF_COUNT_BITS; }
CAROM_INLINE uint32_t lane_of_candidate(uint32_t candidate) { return candidate % LARGEST_LEAF; }

typedef struct region_traversal region_traversal;

/* Some probes whose regions are of one kind. The two functions return false to stop the traversal. */
typedef struct region_plan {
    region_kind kind;
    region_fit fit;
    const region *regions;
    const uint8_t *probes; /* the numbers of the regions to use */
    uint32_t count;
    item_buckets hits; /* by those numbers. The traversal adds to them, and leaves the last hits there */

    bool (*empty_bucket)(region_traversal *self, uint32_t probe); /* that is full */
    bool (*decide)(region_traversal *self, const tree_view *in);  /* the candidates */

    /* The first hit will stop it. So it goes depth first, and tests each leaf and candidate as soon as it is found. */
    bool wants_one_hit;
} region_plan;

struct region_traversal {
    region_plan plan;
    uint32_t first_node; /* the nodes before this one have been visited */
    uint32_t node_count, leaf_count, candidate_count;
    uint32_t nodes[NODE_ROOM], leaves[LEAF_ROOM];
    uint8_t node_probes[NODE_ROOM], leaf_probes[LEAF_ROOM];
    uint32_t candidates[MOST_CANDIDATES], candidate_leaves[MOST_CANDIDATES];
};

#endif
