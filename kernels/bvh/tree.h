/* The nodes of a bounding volume hierarchy, and a forest of such trees that share one array of nodes. All leaves of a
 * tree are equally deep, as in a B-tree. */
#ifndef CAROM_BVH_TREE_H
#define CAROM_BVH_TREE_H

#include "../base/bits.h"
#include "../shapes/aabb.h"

/* A leaf holds items. An item's low bits are an index that no other item of the forest has; the rest are the owner's.
 */
#define ITEM_INDEX_MASK UINT32_C(0x03FFFFFF)

enum { FOREST_TREES = 32 };

/* Six arrays of box fields that lie stride floats apart. */
typedef struct box_columns {
    float *first;
    size_t stride;
} box_columns;

/* Where a build gets the items' bounds. gather_bounds turns indices of records into items, in place, and writes their
 * boxes; min x is NaN for an item that must be left out. It may write on to a multiple of NODE_WIDTH. */
typedef struct item_source {
    const void *records;
    size_t record_size;
    bool (*gather_bounds)(const void *records, uint32_t *indices, uint32_t count, box_columns out);
} item_source;

/* One vector of the widest target. Wider nodes make fewer steps, and each reads more memory. */
enum { NODE_WIDTH = 16 };

/* Built in bulk, the most items need 7 levels. A tree that insertions have brought to this height is built again. */
enum { MAX_HEIGHT = 10 };

/* A lane whose min x is NaN is empty. */
typedef struct node {
    float bounds[BOX_FIELDS][NODE_WIDTH];
    uint32_t children[NODE_WIDTH]; /* nodes, or in a leaf items */
} node;

typedef struct tree {
    uint32_t root;
    uint32_t height; /* 1 if the root is a leaf */
    uint32_t count;  /* of items */
} tree;

typedef struct forest {
    tree trees[FOREST_TREES];
    uint32_t used; /* a bit for each tree that holds an item */
} forest;

CAROM_INLINE carom_aabb box_in_lane(const node *in, uint32_t lane) {
    carom_aabb box;
    for (uint32_t k = 0; k < 3; k++) {
        box.min[k] = in->bounds[BOX_MIN + k][lane];
        box.max[k] = in->bounds[BOX_MAX + k][lane];
    }
    return box;
}

CAROM_INLINE void set_box_in_lane(node *in, uint32_t lane, carom_aabb box) {
    for (uint32_t k = 0; k < 3; k++) {
        in->bounds[BOX_MIN + k][lane] = box.min[k];
        in->bounds[BOX_MAX + k][lane] = box.max[k];
    }
}

CAROM_INLINE void clear_lanes(node *in, uint32_t first, uint32_t end) {
    for (uint32_t lane = first; lane < end; lane++) {
        for (uint32_t k = 0; k < BOX_FIELDS; k++)
            in->bounds[k][lane] = standard_nan();
        in->children[lane] = 0;
    }
}

/* The middle of an interval, with infinity brought so near that differences of middles are finite. */
CAROM_INLINE float middle_of(float min, float max) {
    const float far_away = 0x1p124f;
    return 0.5f * (max_f32(min_f32(min, far_away), -far_away) + max_f32(min_f32(max, far_away), -far_away));
}

/* The box around all lanes. */
carom_aabb carom_node_bounds(const node *in);

#endif
