/* The nodes of a bounding volume hierarchy, and a forest of such trees that share one array of nodes. */
#ifndef CAROM_BVH_TREE_H
#define CAROM_BVH_TREE_H

#include "size_class.h"

/* A leaf holds items. An item's low bits are an index that no other item of the forest has; the high bits are the
 * owner's to use. */
enum { ITEM_INDEX_BITS = 26 };
#define ITEM_INDEX_MASK ((UINT32_C(1) << ITEM_INDEX_BITS) - 1)

/* Each item is on one layer, and a traversal can leave layers out. */
enum { TREE_LAYERS = 32 };

/* Six arrays of box fields that lie stride floats apart. */
typedef struct box_columns {
    float *first;
    size_t stride;
} box_columns;

/* One vector of the widest target. */
enum { GATHER_WIDTH = 16 };

/* Where a build gets the items' bounds. gather_bounds turns indices of records into items, in place, and writes their
 * boxes; min x is NaN for an item that must be left out. It may write on to a multiple of GATHER_WIDTH. */
typedef struct item_source {
    const void *records;
    size_t record_size;
    void (*gather_bounds)(const void *records, uint32_t *indices, uint32_t count, box_columns out);
} item_source;

/* One AVX2 vector. Wider nodes make fewer steps, but a ray then has more children to put in order. */
enum { NODE_WIDTH = 8 };

/* Four cache lines. An empty lane has no layers, and bounds from +infinity to -infinity. */
typedef struct node {
    float bounds[BOX_FIELDS][NODE_WIDTH];
    uint32_t children[NODE_WIDTH]; /* references, or in a leaf items */
    uint32_t layers[NODE_WIDTH];   /* a bit for each layer that has an item below the lane */
} node;

/* A reference is the index of an inner node, or this bit and the position of a leaf. */
#define IS_LEAF UINT32_C(0x80000000)

CAROM_INLINE uint32_t position_of(uint32_t reference) { return reference & ~IS_LEAF; }

/* A bulk build of 2^26 items has 9 levels. A tree that insertions have brought to this height is built again. */
enum { MAX_HEIGHT = 11 };

/* A tree whose leaves are nodes too, and are all equally deep, as in a B-tree. */
typedef struct tree {
    uint32_t root;   /* a reference */
    uint32_t height; /* 1 if the root is a leaf */
} tree;

typedef struct forest {
    tree trees[SIZE_CLASSES];
    uint32_t classes; /* a bit for each tree that holds an item */
    uint32_t used;    /* a bit for each layer that has an item */
    uint32_t counts[TREE_LAYERS];
    box_size typical;
    float reach;    /* no coordinate in it is larger than this */
    float farthest; /* a ray whose origin has a larger coordinate is moved nearer first */
} forest;

/* An origin within this many times the reach counts as near to any tree. */
enum { NEAR_REACHES = 128 };

/* The float tests of a ray are blurred by a share of the distance from its origin. Returns the distance at which that
 * blur begins to let many more of count items through. */
CAROM_INLINE float farthest_origin(float reach, uint32_t count) {
    return count <= NODE_WIDTH * NODE_WIDTH ? INFINITY : reach * max_f32(0x1p16f / sqrtf((float)count), NEAR_REACHES);
}

CAROM_INLINE float reach_of_box(carom_aabb box) {
    float reach = 0;
    for (uint32_t k = 0; k < 3; k++)
        reach = max_f32(max_f32(-box.min[k], box.max[k]), reach);
    return reach;
}

CAROM_INLINE carom_aabb box_in_columns(const float *first, size_t stride, size_t at) {
    carom_aabb box;
    for (uint32_t k = 0; k < 3; k++) {
        box.min[k] = first[(BOX_MIN + k) * stride + at];
        box.max[k] = first[(BOX_MAX + k) * stride + at];
    }
    return box;
}

/* A node's bounds as one array, in which the fields lie NODE_WIDTH floats apart. */
CAROM_INLINE const float *bounds_of(const node *in) { return (const float *)(const void *)in; }

CAROM_INLINE carom_aabb box_in_lane(const node *in, uint32_t lane) {
    return box_in_columns(bounds_of(in), NODE_WIDTH, lane);
}

CAROM_INLINE void set_box_in_lane(node *in, uint32_t lane, carom_aabb box) {
    for (uint32_t k = 0; k < 3; k++) {
        in->bounds[BOX_MIN + k][lane] = box.min[k];
        in->bounds[BOX_MAX + k][lane] = box.max[k];
    }
}

CAROM_INLINE void clear_lanes(node *in, uint32_t first, uint32_t end) {
    for (uint32_t lane = first; lane < end; lane++) {
        set_box_in_lane(in, lane, (carom_aabb){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}});
        in->children[lane] = in->layers[lane] = 0;
    }
}

/* Builds clamp coordinates to this size, so that sums and differences of a few coordinates are finite. */
#define FAR_AWAY 0x1p124f

CAROM_INLINE float made_finite(float value) { return max_f32(min_f32(value, FAR_AWAY), -FAR_AWAY); }
CAROM_INLINE float middle_of(float min, float max) { return 0.5f * (made_finite(min) + made_finite(max)); }

/* Gives a lane the box and the layers of all lanes of its child. */
void carom_summarize_child(node *parent, uint32_t lane, const node *child);

/* Finds the reach and the farthest origin of a forest of count items, from its roots. */
void carom_measure_forest(forest *trees, const node *nodes, uint32_t count);

#endif
