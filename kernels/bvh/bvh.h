/* What a carom_bvh is, and what every query does with one. */
#ifndef CAROM_BVH_BVH_H
#define CAROM_BVH_BVH_H

#include "../base/host.h"
#include "../shapes/geometry.h"
#include "functions.h"
#include <carom/bvh.h>

/* Returns false to stop. */
typedef bool tree_visitor(void *query, const tree_view *in);

/* How queries reach objects that may change between queries: those of a world, and instances. All but get_geometry
 * and destroy expect the default floating-point mode. */
typedef struct bvh_source {
    /* Shows trees that together hold every object on those layers. Their leaves are nodes. */
    void (*for_each_tree)(const carom_bvh *bvh, uint32_t layers, tree_visitor *visit, void *query);

    /* Says that count queries are coming. Returns whether for_each_tree has good trees ready for them. If it has not,
     * the next query should go alone. */
    bool (*expect_batch)(const carom_bvh *bvh, uint32_t layers, uint32_t count);

    /* Writes the ids of those items whose category meets categories, and returns how many. ids may be items. Unless
     * probes is NULL, it has a word for each item, and those of the items that are left out are dropped from it. */
    uint32_t (*identify)(const carom_bvh *bvh, uint64_t categories, const uint32_t *items, uint32_t count,
                         uint32_t *ids, uint32_t *probes);

    /* The fields of an item's shape. Instances have no use for it. */
    const float *(*find_shape)(const carom_bvh *bvh, uint32_t item, carom_shape *shape);

    carom_status (*get_geometry)(const carom_bvh *bvh, uint32_t id, uint32_t part, carom_geometry *out);
    void (*destroy)(carom_bvh *bvh); /* NULL if the bvh is part of something else */
} bvh_source;

typedef struct instance {
    tree_view view; /* of the mesh: as PLACED_TRIANGLES, unless the transform is the identity */
    placement placed;
    float bounds[BOX_FIELDS]; /* the min x is NaN if it can hit nothing */
    bool is_valid;
    uint32_t layer;
    uint64_t category;
    const carom_bvh *mesh;
} instance;

struct carom_bvh {
    const bvh_source *source;  /* NULL if this is the first member of a fixed_set */
    const instance *instances; /* NULL unless its items are the ids of instances */
    uint32_t not_box_bits;     /* as in a tree_view */
    bool is_mesh;              /* or instances: it has seams, and is never 2D */
};

typedef struct fixed_set {
    carom_bvh bvh;
    tree_view trees;
    carom_shape shape;
    uint32_t count;
    float bounds[BOX_FIELDS]; /* of all, unless there is no root */
    const float *shapes;      /* the fields of each shape by id, unless the leaves have them */
    const uint32_t *leaves;   /* else the reference of each id's leaf. An invalid shape's is in no tree */
} fixed_set;

CAROM_INLINE const fixed_set *as_fixed_set(const carom_bvh *bvh) { return (const fixed_set *)(const void *)bvh; }

/* The id is below the set's count. fields has room for MAX_SHAPE_FIELDS. */
void carom_read_fixed_shape(const fixed_set *set, uint32_t id, float *fields);

/* What the queries of one call see. */
typedef struct query_scope {
    const carom_bvh *bvh;
    const carom_query_filter *filter;
    const uint32_t *ignore; /* the filter's, unless that is too old to have one */
    float_mode host;
} query_scope;

/* False if there is no bvh, or the filter is too small to be one. */
CAROM_INLINE bool set_scope(query_scope *scope, const carom_bvh *bvh, const carom_query_filter *filter) {
    static const carom_query_filter all = CAROM_QUERY_FILTER_ALL;
    scope->bvh = bvh;
    scope->filter = filter ? filter : &all;
    const size_t size = declared_size(scope->filter, SIZE_UP_TO(carom_query_filter, context));
    scope->ignore = size >= SIZE_UP_TO(carom_query_filter, ignore) ? scope->filter->ignore : NULL;
    return bvh && size > 0;
}

/* The trees of a fixed set. NULL for any other bvh, for an empty set, or if the filter leaves out layer 0 or category
 * 1. */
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

/* Lets a world build its trees for the count queries that a call has left. Returns whether they should go together.
 * Otherwise the next one goes alone. */
CAROM_INLINE bool prepare_batch(const query_scope *scope, uint32_t count, uint32_t fewest) {
    const bvh_source *const source = scope->bvh->source;
    return count >= fewest && (!source || source->expect_batch(scope->bvh, scope->filter->layers, count));
}

CAROM_INLINE bool sees_category(uint64_t categories, uint64_t category) {
    return categories == UINT64_MAX || categories & category;
}

/* As a source's identify, with the filter's categories. */
CAROM_INLINE uint32_t identify_items(const query_scope *scope, const uint32_t *items, uint32_t count, uint32_t *ids,
                                     uint32_t *probes) {
    if (scope->bvh->source)
        return scope->bvh->source->identify(scope->bvh, scope->filter->categories, items, count, ids, probes);
    for (size_t i = 0; i < count; i++)
        ids[i] = items[i] & ITEM_INDEX_MASK;
    return count;
}

/* False if the filter's categories leave the item out. */
CAROM_INLINE bool identify_item(const query_scope *scope, uint32_t item, uint32_t *id) {
    return identify_items(scope, &item, 1, id, NULL) > 0;
}

CAROM_INLINE bool accepts_every_id(const query_scope *scope) { return !scope->filter->accept && !scope->ignore; }

/* Whether the filter's ignore and accept let a query see an object. query is its index in the call. */
CAROM_INLINE bool is_accepted(query_scope *scope, uint32_t query, uint32_t id) {
    if (scope->ignore && scope->ignore[query] == id) return false;
    if (!scope->filter->accept) return true;
    leave_float_mode(scope->host);
    const bool accepted = scope->filter->accept(scope->filter->context, id);
    scope->host = enter_float_mode();
    return accepted;
}

/* Where a shape is stored: field k is at fields[k * stride]. */
typedef struct stored_shape {
    const float *fields;
    uint32_t stride;
    carom_shape shape;
} stored_shape;

CAROM_INLINE stored_shape find_shape(const carom_bvh *bvh, const leaf_view *leaf, uint32_t lane) {
    stored_shape found = {leaf->fields + lane, leaf->count, CAROM_SHAPE_AABB};
    if (holds_triangles(leaf->format)) {
        found.shape = CAROM_SHAPE_TRIANGLE;
    } else if (leaf->format == PACKED_SPHERES) {
        found.shape = CAROM_SHAPE_SPHERE;
    } else if (leaf->items[lane] & bvh->not_box_bits && bvh->source) {
        found.fields = bvh->source->find_shape(bvh, leaf->items[lane], &found.shape);
        found.stride = 1;
    } else if (leaf->items[lane] & bvh->not_box_bits) {
        const fixed_set *const set = as_fixed_set(bvh);
        const size_t fields = carom_shape_kernels[set->shape].fields;
        found = (stored_shape){set->shapes + (leaf->items[lane] & ITEM_INDEX_MASK) * fields, 1, set->shape};
    }
    return found;
}

CAROM_INLINE void copy_fields(const float *from, size_t stride, uint32_t count, float *to, size_t to_stride) {
    CAROM_UNROLL
    for (size_t k = 0; k < count; k++)
        to[k * to_stride] = from[k * stride];
}

/* Field k goes to out[k * stride]. placed is NULL unless the shape is one of PLACED_TRIANGLES. */
CAROM_INLINE void copy_shape(stored_shape from, const placement *placed, float *out, size_t stride) {
    if (placed) {
        float corners[TRIANGLE_FIELDS];
        copy_fields(from.fields, from.stride, TRIANGLE_FIELDS, corners, 1);
        carom_place_triangle(placed, corners);
        copy_fields(corners, 1, TRIANGLE_FIELDS, out, stride);
    } else if (from.shape == CAROM_SHAPE_TRIANGLE) {
        copy_fields(from.fields, from.stride, TRIANGLE_FIELDS, out, stride);
    } else if (from.shape == CAROM_SHAPE_AABB) {
        copy_fields(from.fields, from.stride, BOX_FIELDS, out, stride);
    } else if (from.shape == CAROM_SHAPE_SPHERE) {
        copy_fields(from.fields, from.stride, SPHERE_FIELDS, out, stride);
    } else {
        CAROM_KEEP_LOOP
        for (size_t k = 0; k < carom_shape_kernels[from.shape].fields; k++)
            out[k * stride] = from.fields[k * from.stride];
    }
}

/* The shape in a lane of a leaf, as queries see it. fields has room for MAX_SHAPE_FIELDS. */
CAROM_INLINE carom_shape read_shape(const carom_bvh *bvh, const leaf_view *leaf, uint32_t lane, float *fields) {
    const stored_shape found = find_shape(bvh, leaf, lane);
    copy_shape(found, leaf->placed, fields, 1);
    return found.shape;
}

/* Its bounds, as carom_geometries_bounds gives them. */
CAROM_INLINE void read_bounds(const carom_bvh *bvh, const leaf_view *leaf, uint32_t lane, float box[BOX_FIELDS]) {
    if (leaf->format == NODE_LEAVES || leaf->format == PACKED_BOUNDS) {
        copy_fields(leaf->fields + lane, leaf->count, BOX_FIELDS, box, 1);
        return;
    }
    float fields[MAX_SHAPE_FIELDS];
    const carom_shape shape = read_shape(bvh, leaf, lane, fields);
    memcpy(box, carom_shape_kernels[shape].bounds.single(fields).values, BOX_FIELDS * sizeof *box);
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
