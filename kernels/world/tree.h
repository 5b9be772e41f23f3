/* Bounding volume trees, one per layer. All leaves of a tree are equally deep, as in a B-tree. */
#ifndef CAROM_WORLD_TREE_H
#define CAROM_WORLD_TREE_H

#include "record.h"
#include <carom/world.h>

/* One vector of the widest target. Wider nodes make fewer steps, and each reads more memory. */
enum { NODE_WIDTH = 16 };

/* Packed, the most objects need 7 levels. A tree that insertions have brought to this height is built again. */
enum { MAX_HEIGHT = 10 };

/* A lane whose min x is NaN is empty. */
typedef struct node {
    float bounds[BOX_FIELDS][NODE_WIDTH];
    uint32_t children[NODE_WIDTH]; /* nodes, or in a leaf handles */
} node;

typedef struct tree {
    uint32_t root;
    uint32_t height; /* 1 if the root is a leaf */
    uint32_t count;  /* objects */
} tree;

typedef struct forest {
    tree trees[CAROM_LAYER_COUNT];
    uint32_t layers; /* a bit for each tree that holds something */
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
