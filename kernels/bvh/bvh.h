/* What a carom_bvh is, and what every query does with one. */
#ifndef CAROM_BVH_BVH_H
#define CAROM_BVH_BVH_H

#include "../base/host.h"
#include "../shapes/geometry.h"
#include "functions.h"
#include <carom/bvh.h>

/* Returns false to stop. */
typedef bool tree_visitor(void *query, const tree_view *in);

/* How queries reach objects that belong to someone else, and that may change between queries. All of these expect the
 * default floating-point mode. */
typedef struct bvh_source {
    /* Shows trees that together hold every object on those layers. Their leaves are nodes. */
    void (*for_each_tree)(const carom_bvh *bvh, uint32_t layers, tree_visitor *visit, void *query);

    /* Writes the ids of those items that queries see and whose category meets categories, and returns how many. */
    uint32_t (*identify)(const carom_bvh *bvh, uint64_t categories, const uint32_t *items, uint32_t count,
                         uint32_t *ids);

    /* fields has room for MAX_SHAPE_FIELDS. */
    carom_shape (*read_shape)(const carom_bvh *bvh, uint32_t item, float *fields);
} bvh_source;

struct carom_bvh {
    const bvh_source *source; /* NULL if this is the first member of a fixed_set */
    uint32_t not_box_bits;    /* as in a tree_view */
};

typedef struct fixed_set {
    carom_bvh bvh;
    tree_view trees;
    carom_shape shape;
    const float *shapes; /* the fields of each shape by id, unless the leaves have them */
} fixed_set;

CAROM_INLINE const fixed_set *as_fixed_set(const carom_bvh *bvh) { return (const fixed_set *)(const void *)bvh; }

/* What one query sees. */
typedef struct query_scope {
    const carom_bvh *bvh;
    const carom_query_filter *filter;
    float_mode host;
} query_scope;

/* False if there is no bvh, or the filter is too small to be one. */
CAROM_INLINE bool set_scope(query_scope *scope, const carom_bvh *bvh, const carom_query_filter *filter) {
    static const carom_query_filter all = CAROM_QUERY_FILTER_ALL;
    if (!bvh || (filter && declared_size(filter, SIZE_UP_TO(carom_query_filter, context)) == 0)) return false;
    scope->bvh = bvh;
    scope->filter = filter ? filter : &all;
    return true;
}

/* The trees of a fixed set. NULL for a world, for an empty set, or if the filter leaves out layer 0 or category 1. */
CAROM_INLINE const tree_view *fixed_trees(const query_scope *scope) {
    if (scope->bvh->source || !(scope->filter->layers & scope->filter->categories & 1)) return NULL;
    const tree_view *const trees = &as_fixed_set(scope->bvh)->trees;
    return trees->root_count > 0 ? trees : NULL;
}

CAROM_INLINE void for_each_tree(const query_scope *scope, tree_visitor *visit, void *query) {
    if (scope->bvh->source)
        scope->bvh->source->for_each_tree(scope->bvh, scope->filter->layers, visit, query);
    else if (fixed_trees(scope))
        visit(query, fixed_trees(scope));
}

/* Writes the ids of the items that pass the filter's categories, and returns how many. */
CAROM_INLINE uint32_t identify_items(const query_scope *scope, const uint32_t *items, uint32_t count, uint32_t *ids) {
    if (scope->bvh->source)
        return scope->bvh->source->identify(scope->bvh, scope->filter->categories, items, count, ids);
    for (size_t i = 0; i < count; i++)
        ids[i] = items[i] & ITEM_INDEX_MASK;
    return count;
}

CAROM_INLINE bool is_accepted(query_scope *scope, uint32_t id) {
    if (!scope->filter->accept) return true;
    leave_float_mode(scope->host);
    const bool accepted = scope->filter->accept(scope->filter->context, id);
    scope->host = enter_float_mode();
    return accepted;
}

CAROM_INLINE void read_lane(const leaf_view *leaf, uint32_t lane, uint32_t count, float *fields) {
    CAROM_UNROLL
    for (size_t k = 0; k < count; k++)
        fields[k] = leaf->fields[k * leaf->count + lane];
}

/* The shape in a lane of a leaf. fields has room for MAX_SHAPE_FIELDS. */
CAROM_INLINE carom_shape read_shape(const carom_bvh *bvh, const leaf_view *leaf, uint32_t lane, float *fields) {
    if (leaf->format == PACKED_TRIANGLES) {
        read_lane(leaf, lane, TRIANGLE_FIELDS, fields);
        return CAROM_SHAPE_TRIANGLE;
    }
    if (leaf->format == PACKED_SPHERES) {
        read_lane(leaf, lane, SPHERE_FIELDS, fields);
        return CAROM_SHAPE_SPHERE;
    }
    if (!(leaf->items[lane] & bvh->not_box_bits)) {
        read_lane(leaf, lane, BOX_FIELDS, fields);
        return CAROM_SHAPE_AABB;
    }
    if (bvh->source) return bvh->source->read_shape(bvh, leaf->items[lane], fields);
    const fixed_set *const set = as_fixed_set(bvh);
    const size_t count = carom_shape_kernels[set->shape].fields;
    memcpy(fields, set->shapes + (leaf->items[lane] & ITEM_INDEX_MASK) * count, count * sizeof *fields);
    return set->shape;
}

/* Tests the bits, so the answer is the same in any floating-point mode. */
CAROM_INLINE bool are_all_finite(const float *values, uint32_t count) {
    uint32_t largest = 0;
    CAROM_UNROLL
    for (uint32_t k = 0; k < count; k++)
        largest = max_u32(largest, float_bits(values[k]) << 1);
    return largest < float_bits(INFINITY) << 1;
}

#endif
