/* The trees that a query traverses, and how their leaves are stored. */
#ifndef CAROM_BVH_LEAF_H
#define CAROM_BVH_LEAF_H

#include "../shapes/primitives/sphere.h"
#include "../shapes/primitives/triangle.h"
#include "tree.h"

/* A tree that changes has nodes for leaves. A fixed one packs them: a leaf of n items is n words of each field and then
 * the n items, with no gap before the next leaf. Spheres and triangles are kept there whole, so that a leaf is tested
 * as one vector. Of other shapes a leaf has the bounds. PLACED_TRIANGLES are the packed triangles of an instance: its
 * transform is applied to them, and to the nodes, as they are read. */
typedef enum leaf_format { NODE_LEAVES, PACKED_BOUNDS, PACKED_SPHERES, PACKED_TRIANGLES, PLACED_TRIANGLES } leaf_format;

CAROM_INLINE bool holds_triangles(leaf_format format) { return format >= PACKED_TRIANGLES; }

CAROM_INLINE uint32_t fields_in_leaf(leaf_format format) {
    return holds_triangles(format) ? TRIANGLE_FIELDS : format == PACKED_SPHERES ? SPHERE_FIELDS : BOX_FIELDS;
}

/* A packed leaf's position has the number of items before it in its high bits, and its own count less one in the low
 * LEAF_COUNT_BITS. */
enum { LEAF_COUNT_BITS = 4, LARGEST_LEAF = 1 << LEAF_COUNT_BITS };

/* Spheres are so cheap to test that larger leaves pay. */
CAROM_INLINE uint32_t leaf_size_of(leaf_format format) { return format == PACKED_SPHERES ? LARGEST_LEAF : NODE_WIDTH; }

CAROM_INLINE uint32_t packed_reference(uint32_t first, uint32_t count) {
    return IS_LEAF | first << LEAF_COUNT_BITS | (count - 1);
}

/* Every packed item has this bit. A vector that is loaded from a short leaf runs on into its items, which then read as
 * ordinary floats: some CPUs are slow on subnormal ones. */
#define PACKED_ITEM UINT32_C(0x40000000)

/* No tree is deeper. */
enum { MAX_DEPTH = 28 };
_Static_assert((int)MAX_HEIGHT <= (int)MAX_DEPTH, "a traversal's stack has room for a dynamic tree");

/* Where an instance puts its mesh. */
typedef struct placement {
    float transform[3][4];
    bool has_inverse; /* that is accurate enough to take rays into the mesh's own space */
    float rounding;   /* in that space, how far the rounding of a placed vertex can move it along an axis */
    double inverse[3][3], inverse_norm; /* the norm is the largest sum of the sizes of a row */
} placement;

/* What a fixed set knows of a node beside its boxes, for the nearest queries that boxes cannot settle. Everything below
 * the node lies in the slab low <= normal . point <= high. The normal is 0 unless the shapes are triangles. */
typedef struct node_details {
    uint32_t least_ids[NODE_WIDTH];
    float normal[3], low, high;
} node_details;

/* A few trees that share their memory. */
typedef struct tree_view {
    const node *nodes;
    const float *packed;
    const placement *placed;     /* for PLACED_TRIANGLES */
    const node_details *details; /* one for each node, or NULL */
    float farthest;              /* as in a forest */
    float reach;                 /* no coordinate in the tree is larger than this, before it is placed */
    leaf_format format;
    uint32_t not_box_bits; /* an item with none of these bits is a box, and so the same as its bounds */
    uint32_t root_count;
    uint32_t roots[NODE_WIDTH];
} tree_view;

_Static_assert((int)SIZE_CLASSES <= (int)NODE_WIDTH, "a view has room for a forest");

/* Starts a view of trees whose leaves are nodes. */
CAROM_INLINE void view_nodes(tree_view *view, const node *nodes, uint32_t not_box_bits) {
    view->nodes = nodes;
    view->packed = NULL;
    view->placed = NULL;
    view->details = NULL;
    view->reach = view->farthest = INFINITY;
    view->format = NODE_LEAVES;
    view->not_box_bits = not_box_bits;
}

CAROM_INLINE void view_forest(tree_view *view, const forest *trees) {
    view->reach = trees->reach;
    view->farthest = trees->farthest;
    view->root_count = 0;
    for (uint32_t left = trees->classes; left; left &= left - 1)
        view->roots[view->root_count++] = trees->trees[lowest_bit(left)].root;
}

typedef struct leaf_view {
    const float *fields; /* field k of lane i is fields[k * count + i] */
    const uint32_t *items;
    uint32_t count;
    leaf_format format;
    const placement *placed;
} leaf_view;

/* The triangles of a leaf of PLACED_TRIANGLES, once they are placed: field k of lane i is fields[k * NODE_WIDTH + i].
 */
typedef struct placed_leaf {
    float fields[TRIANGLE_FIELDS * NODE_WIDTH];
} placed_leaf;

CAROM_INLINE leaf_view open_leaf(const tree_view *in, leaf_format format, uint32_t reference) {
    if (format == NODE_LEAVES) {
        const node *const leaf = &in->nodes[position_of(reference)];
        return (leaf_view){bounds_of(leaf), leaf->children, NODE_WIDTH, format, NULL};
    }
    const size_t first = position_of(reference) >> LEAF_COUNT_BITS, fields = fields_in_leaf(format);
    const uint32_t count = reference % LARGEST_LEAF + 1;
    const float *const start = in->packed + first * (fields + 1);
    return (leaf_view){start, (const uint32_t *)(const void *)(start + fields * count), count, format, in->placed};
}

#endif
