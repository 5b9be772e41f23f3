/* The three ways through a tree: many boxes at once, one region, and nearest first. */
#ifndef CAROM_BVH_TRAVERSAL_H
#define CAROM_BVH_TRAVERSAL_H

#include "leaf.h"
#include "slabs.h"

/* The most hits that a traversal reports at once. That of many boxes keeps two lists of this length for each level. */
enum { HIT_BLOCK = 128 };

/* Probe probes[i] touches the bounds of items[i]. Returns false to stop the traversal. */
typedef bool hit_visitor(void *visitor, const uint32_t *probes, const uint32_t *items, uint32_t count);

/* Boxes first to end - 1 against a forest. They are valid, or else their min x is NaN. */
typedef struct box_traversal {
    const node *nodes;
    const forest *in;
    uint32_t layers;              /* that the probes see */
    const uint32_t *probe_layers; /* unless this is NULL, probe i sees only those that are in probe_layers[i] too */
    box_columns probes;
    uint32_t first, end;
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

/* A key is never negative, so its bits order as it does. An entry is those bits, with a lane in place of the lowest. */
CAROM_INLINE uint32_t lane_of_entry(uint32_t entry) { return entry % LARGEST_LEAF; }
CAROM_INLINE float key_of_entry(uint32_t entry) { return float_of_bits(entry - lane_of_entry(entry)); }

/* Visits leaves by rising key, and leaves out all whose key is over the limit. For a ray or a moving box the key is a
 * time no later than that of the first touch. For a point it is a squared distance, at most 2^-21 of itself too large.
 */
typedef struct ordered_traversal {
    float limit; /* visit may lower it; below 0 it stops the traversal */
    uint32_t layers;
    float ray[RAY_FIELDS]; /* for a point, only the origin */
    slab_ray slabs;
    /* Gets the lanes of a leaf that may be within the limit, in no order. */
    void (*visit)(struct ordered_traversal *self, const leaf_view *leaf, uint32_t *entries, uint32_t count);
} ordered_traversal;

#endif
