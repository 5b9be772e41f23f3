/* Depth first, with the nearest child first: for rays, moving boxes and nearest neighbours. */
#ifndef CAROM_BVH_TRAVERSE_ORDERED_INL
#define CAROM_BVH_TRAVERSE_ORDERED_INL

#include "../shapes/sphere_ray.inl"
#include "../shapes/triangle_ray.inl"
#include "lanes.inl"

typedef enum ordered_kind { BY_RAY, BY_MOVING_BOX, BY_DISTANCE } ordered_kind;

/* A child that waits for its turn. */
typedef struct pending_child {
    uint32_t reference;
    float key;
} pending_child;

/* Returns the lanes whose boxes may be within the limit, and their keys. */
CAROM_INLINE vmask test_boxes(const ordered_traversal *self, ordered_kind kind, float limit, box_rows boxes,
                              uint32_t lane, vfloat *keys) {
    if (kind != BY_DISTANCE) return passes_slabs(&self->slabs, kind == BY_RAY, limit, boxes, lane, keys);
    *keys = squared_distance_to_boxes(self->ray + RAY_ORIGIN, boxes, lane);
    return at_most(*keys, splat(limit));
}

/* Lanes that are left out get a negative key. */
CAROM_INLINE uint32_t test_node(const ordered_traversal *self, ordered_kind kind, float limit, const node *in,
                                float keys[NODE_WIDTH]) {
    uint32_t bits = 0;
    CAROM_UNROLL
    for (uint32_t lane = 0; lane < NODE_WIDTH; lane += LANES) {
        vfloat key;
        const vmask within = and_not(test_boxes(self, kind, limit, rows_of_node(in), lane, &key),
                                     is_unwanted(in->layers + lane, int_splat(self->layers)));
        store(keys + lane, choose(within, key, splat(-1)));
        bits |= bits_of(within) << lane;
    }
    return bits;
}

/* Puts all children on the stack by falling key, with no branch: a child's place is the number of larger keys. So the
 * lanes that were left out come to lie above the others, where the caller does not count them. */
CAROM_INLINE void push_in_order(pending_child *top, const node *in, const float keys[NODE_WIDTH]) {
    uint32_t distinct[NODE_WIDTH], places[NODE_WIDTH], pairs[2 * NODE_WIDTH];
    CAROM_UNROLL
    for (size_t lane = 0; lane < NODE_WIDTH; lane += LANES) {
        const vint key = as_int(load(keys + lane));
        const vint kept = int_and(shift_right(int_add(int_maximum(key, int_splat(0U - 32)), int_splat(32)), 1),
                                  int_splat(0U - NODE_WIDTH));
        int_store(distinct + lane, int_or(kept, counting_from((uint32_t)lane)));
        store_interleaved(pairs + 2 * lane, int_load(in->children + lane), key);
    }
    CAROM_UNROLL
    for (uint32_t lane = 0; lane < NODE_WIDTH; lane += LANES) {
        vint larger = int_splat(0);
        CAROM_UNROLL
        for (uint32_t other = 0; other < NODE_WIDTH; other++)
            larger = int_add(larger, shift_right(int_sub(int_load(distinct + lane), int_splat(distinct[other])), 31));
        int_store(places + lane, larger);
    }
    CAROM_UNROLL
    for (size_t lane = 0; lane < NODE_WIDTH; lane++)
        memcpy(&top[places[lane]], pairs + 2 * lane, sizeof *top);
}

CAROM_INLINE uint32_t append_entries(uint32_t *entries, uint32_t count, vfloat keys, uint32_t lane, uint32_t bits) {
    const vint entry = int_or(int_and(as_int(keys), int_splat(0U - LARGEST_LEAF)), counting_from(lane));
    return append_lanes(entries, count, entry, bits & ALL_LANES);
}

/* A ray against a vector of spheres or triangles, by the float filter of their kernel. */
CAROM_INLINE vmask may_hit_shapes(const float *ray, float limit, const leaf_view *leaf, uint32_t lane) {
    const uint32_t fields = fields_in_leaf(leaf->format);
    vfloat in[TRIANGLE_FIELDS + RAY_FIELDS];
    load_rows(rows_of_leaf(leaf), fields, lane, in);
    CAROM_UNROLL
    for (uint32_t k = 0; k < RAY_FIELDS; k++)
        in[fields + k] = splat(k == RAY_LIMIT ? limit : ray[k]);
    return not(leaf->format == PACKED_SPHERES ? filter_sphere_ray(in, 3).certain : filter_triangle_ray(in, 3).certain);
}

/* A sphere is within a distance d if its centre is within d + radius. reach is at least d. The margin covers 9u. */
CAROM_INLINE vmask may_reach_spheres(const float *point, float reach, const leaf_view *leaf, uint32_t lane) {
    vfloat sphere[SPHERE_FIELDS], offset[3];
    load_rows(rows_of_leaf(leaf), SPHERE_FIELDS, lane, sphere);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        offset[k] = sub(sphere[k], splat(point[k]));
    const vfloat most = mul(add(sphere[RADIUS], splat(reach)), splat(1 + 0x1p-20f));
    return at_most(f32_dot(offset, offset), mul(most, most));
}

/* Lists the lanes of a leaf that may be within the limit. Where their shapes are tested, the keys are 0. */
CAROM_INLINE uint32_t test_leaf(const ordered_traversal *self, ordered_kind kind, float limit, const leaf_view *leaf,
                                uint32_t *entries) {
    const uint32_t wanted = wanted_in_leaf(leaf, self->layers);
    const bool has_shapes = leaf->format == PACKED_SPHERES || (leaf->format == PACKED_TRIANGLES && kind == BY_RAY);
    uint32_t count = 0;
    if (has_shapes && kind != BY_MOVING_BOX) {
        for (uint32_t lane = 0; lane < leaf->count; lane += LANES) {
            const vmask within = kind == BY_RAY ? may_hit_shapes(self->ray, limit, leaf, lane)
                                                : may_reach_spheres(self->ray, sqrtf(limit), leaf, lane);
            count = append_entries(entries, count, zero(), lane, bits_of(within) & wanted >> lane);
        }
        return count;
    }
    leaf_bounds room;
    const box_rows boxes = bounds_in_leaf(leaf, &room);
    for (uint32_t lane = 0; lane < leaf->count; lane += LANES) {
        vfloat keys;
        const uint32_t within = bits_of(test_boxes(self, kind, limit, boxes, lane, &keys));
        count = append_entries(entries, count, keys, lane, within & wanted >> lane);
    }
    return count;
}

/* format is a constant where that pays, and otherwise the view's. */
CAROM_INLINE void traverse_in_order(ordered_traversal *traversal, const tree_view *in, ordered_kind kind,
                                    leaf_format format) {
    const ordered_traversal self = *traversal; /* a copy, which the visitor cannot change, may stay in registers */
    const node *const nodes = in->nodes;
    pending_child stack[(NODE_WIDTH - 1) * MAX_DEPTH + 2 * NODE_WIDTH], *top = stack;
    for (uint32_t i = in->root_count; i > 1; i--)
        *top++ = (pending_child){in->roots[i - 1], 0};
    float limit = self.limit;
    for (uint32_t reference = in->roots[0];;) {
        if (reference & IS_LEAF) {
            const leaf_view leaf = open_leaf(in, format, reference);
            uint32_t entries[LARGEST_LEAF];
            const uint32_t count = test_leaf(&self, kind, limit, &leaf, entries);
            if (count > 0) {
                const leaf_view shown = leaf;
                self.visit(traversal, &shown, entries, count);
                limit = traversal->limit;
                if (limit < 0) return;
            }
        } else {
            const node *const parent = &nodes[reference];
            float keys[NODE_WIDTH];
            const uint32_t bits = test_node(&self, kind, limit, parent, keys), others = bits & (bits - 1);
            if (bits != 0 && others == 0) {
                reference = parent->children[lowest_bit(bits)];
                continue;
            }
            if (others != 0 && (others & (others - 1)) == 0) {
                const uint32_t first = lowest_bit(bits), second = lowest_bit(others);
                const uint32_t near = float_bits(keys[first]) <= float_bits(keys[second]) ? first : second;
                *top++ = (pending_child){parent->children[first ^ second ^ near], keys[first ^ second ^ near]};
                reference = parent->children[near];
                continue;
            }
            if (bits != 0) {
                CAROM_ASSERT(top + NODE_WIDTH <= stack + sizeof stack / sizeof *stack);
                push_in_order(top, parent, keys);
                top += count_bits(bits) - 1;
                reference = top->reference;
                continue;
            }
        }
        do {
            if (top == stack) return;
        } while ((--top)->key > limit);
        reference = top->reference;
    }
}

CAROM_OUTLINE void traverse_ray_among_triangles(ordered_traversal *traversal, const tree_view *in) {
    traverse_in_order(traversal, in, BY_RAY, PACKED_TRIANGLES);
}

CAROM_OUTLINE void traverse_ray_among_spheres(ordered_traversal *traversal, const tree_view *in) {
    traverse_in_order(traversal, in, BY_RAY, PACKED_SPHERES);
}

CAROM_OUTLINE void traverse_moving_box(ordered_traversal *traversal, const tree_view *in) {
    traverse_in_order(traversal, in, BY_MOVING_BOX, in->format);
}

/* Against bounds, a ray is a moving box of no size. */
static void traverse_ray(ordered_traversal *traversal, const tree_view *in) {
    if (in->format == PACKED_TRIANGLES)
        traverse_ray_among_triangles(traversal, in);
    else if (in->format == PACKED_SPHERES)
        traverse_ray_among_spheres(traversal, in);
    else
        traverse_moving_box(traversal, in);
}

static void traverse_from_point(ordered_traversal *traversal, const tree_view *in) {
    traverse_in_order(traversal, in, BY_DISTANCE, in->format);
}

#endif
