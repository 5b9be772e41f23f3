/* Going through a tree in any order, for all that touches some probes. Each probe stands in the tree as a region: a
 * simple shape that is quick to test against boxes. */
#ifndef CAROM_BVH_REGIONS_H
#define CAROM_BVH_REGIONS_H

#include "../leaf.h"
#include "slabs.h"

/* A plane, ready to be tested against boxes. */
typedef struct culling_plane {
    float normal[3];
    float outer, inner; /* its distance, a little less and a little more */
    uint32_t corner[3]; /* the fields of a box's front corner; BOX_FIELDS where the normal is 0 */
} culling_plane;

typedef enum region_kind { REGION_BOX, REGION_BALL, REGION_PATH, REGION_PLANES } region_kind;

typedef struct region {
    union {
        carom_aabb box; /* valid, or else its min x is NaN */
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
    HIT_BLOCK = 128,  /* the most hits, or candidates, that it reports at once */

    /* Nodes go breadth first until this many wait, and then depth first, so that their list stays bounded. */
    BREADTH_ROOM = 384,
    NODE_ROOM = BREADTH_ROOM + (NODE_WIDTH - 1) * MAX_DEPTH + 2 * NODE_WIDTH
};

/* Entry i of such a list belongs to the probe numbered probes[i]. */
typedef struct probe_list {
    uint32_t probes[HIT_BLOCK], entries[HIT_BLOCK];
} probe_list;

/* A candidate is a lane of a leaf. Its entry is the leaf's reference, and its lane is in the low bits of its probe. */
CAROM_INLINE uint32_t probe_of_candidate(uint32_t both) { return both >> LEAF_COUNT_BITS; }
CAROM_INLINE uint32_t lane_of_candidate(uint32_t both) { return both % LARGEST_LEAF; }

typedef struct region_traversal region_traversal;

/* Some probes whose regions are of one kind. take and decide return false to stop the traversal. */
typedef struct region_plan {
    region_kind kind;
    region_fit fit;
    bool wants_one; /* any one hit will do, so leaves are tested as soon as they are found */
    const region *regions;
    const uint32_t *probes; /* the numbers of the regions to use */
    uint32_t count;

    /* Gets the items that are hits. It may overwrite the list. */
    bool (*take)(region_traversal *self, probe_list *hits, uint32_t count);

    /* Gets the items that the region leaves in doubt. It may overwrite the list too. */
    bool (*decide)(region_traversal *self, const tree_view *in, probe_list *candidates, uint32_t count);
} region_plan;

struct region_traversal {
    region_plan plan;
    uint32_t node_probes[NODE_ROOM], nodes[NODE_ROOM];
    probe_list leaves, hits, candidates;
};

#endif
