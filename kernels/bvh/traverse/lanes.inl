/* What the traversals ask of one vector of a node's or a leaf's lanes. */
#ifndef CAROM_BVH_LANES_INL
#define CAROM_BVH_LANES_INL

#include "../../shapes/primitives/sphere.inl"
#include "../../shapes/primitives/triangle.inl"
#include "../functions.h"
#include "placing.inl"

_Static_assert(NODE_WIDTH % LANES == 0, "a node is a whole number of vectors");

/* The boxes of a node or a leaf: field k of lane i is first[k * stride + i]. */
typedef struct box_rows {
    const float *first;
    size_t stride;
} box_rows;

CAROM_INLINE box_rows rows_of_node(const node *in) { return (box_rows){bounds_of(in), NODE_WIDTH}; }

CAROM_INLINE vfloat load_row(box_rows rows, size_t field, uint32_t lane) {
    return load(rows.first + field * rows.stride + lane);
}

CAROM_INLINE void load_rows(box_rows rows, uint32_t fields, uint32_t lane, vfloat *out) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < fields; k++)
        out[k] = load_row(rows, k, lane);
}

CAROM_INLINE box_rows rows_of_leaf(const leaf_view *leaf) { return (box_rows){leaf->fields, leaf->count}; }

/* The lanes that have nothing on the wanted layers. That includes the empty ones. */
CAROM_INLINE vmask is_unwanted(const uint32_t *layers, vint wanted) {
    return int_equal(int_and(int_load(layers), wanted), int_splat(0));
}

/* A bit for each lane of a leaf that holds an item on the wanted layers. */
CAROM_INLINE uint32_t wanted_in_leaf(const leaf_view *leaf, uint32_t layers) {
    if (leaf->format != NODE_LEAVES) return (1U << leaf->count) - 1;
    const node *const in = (const node *)(const void *)leaf->fields;
    uint32_t unwanted = 0;
    CAROM_UNROLL
    for (uint32_t lane = 0; lane < NODE_WIDTH; lane += LANES)
        unwanted |= bits_of(is_unwanted(in->layers + lane, int_splat(layers))) << lane;
    return unwanted ^ ((1U << NODE_WIDTH) - 1);
}

typedef struct leaf_bounds {
    float fields[BOX_FIELDS * LARGEST_LEAF];
} leaf_bounds;

CAROM_INLINE void store_bounds(leaf_bounds *out, uint32_t lane, const vfloat box[BOX_FIELDS]) {
    CAROM_UNROLL
    for (size_t k = 0; k < BOX_FIELDS; k++)
        store(out->fields + k * LARGEST_LEAF + lane, box[k]);
}

CAROM_OUTLINE void place_leaf(const leaf_view *leaf, placed_leaf *out) {
    for (uint32_t lane = 0; lane < leaf->count; lane += LANES) {
        vfloat corners[TRIANGLE_FIELDS];
        load_rows(rows_of_leaf(leaf), TRIANGLE_FIELDS, lane, corners);
        const transform_vectors transform = splat_transform(leaf->placed);
        place_corners(&transform, corners);
        CAROM_UNROLL
        for (size_t k = 0; k < TRIANGLE_FIELDS; k++)
            store(out->fields + k * NODE_WIDTH + lane, corners[k]);
    }
}

/* A triangle whose placed corners overflow is invalid, and its bounds are NaN. */
CAROM_OUTLINE void bound_placed_triangles(const leaf_view *leaf, leaf_bounds *out) {
    placed_leaf placed;
    place_leaf(leaf, &placed);
    for (uint32_t lane = 0; lane < leaf->count; lane += LANES) {
        vfloat corners[TRIANGLE_FIELDS];
        load_rows((box_rows){placed.fields, NODE_WIDTH}, TRIANGLE_FIELDS, lane, corners);
        store_bounds(out, lane, construct_triangle_bounds(corners, 3).values);
    }
}

CAROM_INLINE void bound_packed_shapes(const leaf_view *leaf, leaf_bounds *out) {
    for (uint32_t lane = 0; lane < leaf->count; lane += LANES) {
        vfloat shape[TRIANGLE_FIELDS], box[BOX_FIELDS];
        if (leaf->format == PACKED_SPHERES) {
            load_rows(rows_of_leaf(leaf), SPHERE_FIELDS, lane, shape);
            bound_sphere(shape, box);
        } else {
            load_rows(rows_of_leaf(leaf), TRIANGLE_FIELDS, lane, shape);
            bound_corners(shape, box);
        }
        store_bounds(out, lane, box);
    }
}

/* The bounds of a leaf's items, which are worked out in room if the leaf has their shapes. */
CAROM_INLINE box_rows bounds_in_leaf(const leaf_view *leaf, leaf_bounds *room) {
    if (leaf->format == NODE_LEAVES || leaf->format == PACKED_BOUNDS) return rows_of_leaf(leaf);
    if (leaf->format == PLACED_TRIANGLES)
        bound_placed_triangles(leaf, room);
    else
        bound_packed_shapes(leaf, room);
    return (box_rows){room->fields, LARGEST_LEAF};
}

/* A node as queries see it. One of PLACED_TRIANGLES is placed in room. */
CAROM_INLINE const node *open_node(const tree_view *in, leaf_format format, uint32_t reference, node *room) {
    if (format != PLACED_TRIANGLES) return &in->nodes[reference];
    place_node(in->placed, &in->nodes[reference], room);
    return room;
}

/* Starts to fetch a child, with no branch on it. A leaf is about as large as a node, or a line more if it holds
 * spheres.
 */
CAROM_INLINE void prefetch_child(const tree_view *in, leaf_format format, uint32_t reference) {
    const size_t item_bytes = (fields_in_leaf(format) + 1) * sizeof(float);
    const uintptr_t as_packed = (uintptr_t)in->packed + (position_of(reference) >> LEAF_COUNT_BITS) * item_bytes;
    const uintptr_t as_node = (uintptr_t)in->nodes + position_of(reference) * sizeof(node);
    const uintptr_t is_packed = format == NODE_LEAVES ? 0 : 0 - (uintptr_t)(reference >> 31);
    const size_t bytes = sizeof(node) + (format == PACKED_SPHERES ? CACHE_LINE : 0);
    CAROM_UNROLL
    for (size_t at = 0; at < bytes; at += CACHE_LINE)
        prefetch_ahead(NULL, (as_node ^ ((as_node ^ as_packed) & is_packed)) + at);
}

typedef struct slab_vectors {
    vfloat entry_origin[3], exit_origin[3], entry_scale[3], exit_scale[3];
    size_t entry_field[3], exit_field[3];
} slab_vectors;

CAROM_INLINE slab_vectors splat_slabs(const slab_ray *ray) {
    slab_vectors out;
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        out.entry_origin[k] = splat(ray->entry_origin[k]);
        out.exit_origin[k] = splat(ray->exit_origin[k]);
        out.entry_scale[k] = splat(ray->entry_scale[k]);
        out.exit_scale[k] = splat(ray->exit_scale[k]);
        out.entry_field[k] = ray->entry_field[k];
        out.exit_field[k] = ray->exit_field[k];
    }
    return out;
}

/* The field comes times the size of a float, as in a slab_ray. Times a node's stride, it is an offset that x86 scales
 * at no cost. */
CAROM_INLINE vfloat load_face(box_rows boxes, size_t field, uint32_t lane) {
    return load((const float *)(const void *)((const char *)(boxes.first + lane) + field * boxes.stride));
}

/* The slab test. Returns the lanes that may be touched by the limit, and a time no later than each one's first touch. A
 * NaN, from 0 x infinity in the plane of a face, leaves that face out. */
CAROM_INLINE vmask passes_slabs(const slab_vectors *ray, vfloat limit, box_rows boxes, uint32_t lane, vfloat *entry) {
    vfloat enter = zero(), leave = limit;
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat front = sub(ray->entry_origin[k], load_face(boxes, ray->entry_field[k], lane));
        const vfloat back = sub(ray->exit_origin[k], load_face(boxes, ray->exit_field[k], lane));
        enter = maximum(mul(front, ray->entry_scale[k]), enter);
        leave = minimum(mul(back, ray->exit_scale[k]), leave);
    }
    *entry = enter;
    return at_most(enter, leave);
}

/* The squared distance from a point to each box, within 5u of itself unless it underflows. Nothing is fused, so it is
 * the same on every target. */
CAROM_INLINE vfloat squared_distance_to_boxes(const vfloat point[3], box_rows boxes, uint32_t lane) {
    vfloat squares[3];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat nearest = clamp(point[k], load_row(boxes, BOX_MIN + k, lane), load_row(boxes, BOX_MAX + k, lane));
        squares[k] = mul(sub(nearest, point[k]), sub(nearest, point[k]));
    }
    return add(add(squares[X], squares[Y]), squares[Z]);
}

#endif
