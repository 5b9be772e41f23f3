/* The ordered traversal of one query: depth first, with the nearest child first. */
#ifndef CAROM_BVH_DEPTH_FIRST_INL
#define CAROM_BVH_DEPTH_FIRST_INL

#include "ordered_tests.inl"

typedef struct node_test {
    vmask within[NODE_WIDTH / LANES];
    uint32_t bits;
} node_test;

CAROM_INLINE node_test test_node(const probe_vectors *probe, ordered_kind kind, const node *in,
                                 float keys[NODE_WIDTH]) {
    node_test result;
    result.bits = 0;
    CAROM_UNROLL_A_LITTLE
    for (uint32_t lane = 0; lane < NODE_WIDTH; lane += LANES) {
        vfloat key;
        const vmask within = test_children(probe, kind, in, lane, &key);
        store(keys + lane, key);
        result.within[lane / LANES] = within;
        result.bits |= bits_of(within) << lane;
    }
    return result;
}

/* Puts all children on the stack by falling key, with no branch: a child's place is the number of larger keys. Lanes
 * that failed the test get the least keys, so they land past the new top of the stack. */
CAROM_INLINE void push_in_order(pending_child *top, const node *in, const float keys[NODE_WIDTH],
                                const node_test *test) {
    uint32_t distinct[NODE_WIDTH], places[NODE_WIDTH], pairs[2 * NODE_WIDTH];
    CAROM_UNROLL
    for (uint32_t lane = 0; lane < NODE_WIDTH; lane += LANES) {
        const vint key = as_int(load(keys + lane));
        const vint own = int_or(int_and(key, int_splat(0U - NODE_WIDTH)), counting_from(lane));
        int_store(distinct + lane,
                  as_int(choose(test->within[lane / LANES], as_float(own), as_float(int_splat(UINT32_MAX)))));
        store_interleaved(pairs + (size_t)2 * lane, int_load(in->children + lane), key);
    }
    CAROM_KEEP_LOOP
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

/* Up to this many children are put in order by comparing. Those branches are well predicted for rays that are alike. */
enum { FEW_CHILDREN = 4 };

/* Returns the nearest child that passed the test, and pushes the others. At least one passed. Children are fetched
 * early, so that their cache misses overlap any mispredicted branch. */
CAROM_INLINE uint32_t descend(const tree_view *in, ordered_kind kind, leaf_format format, const node *parent,
                              const float keys[NODE_WIDTH], const node_test *test, pending_child **top) {
    uint32_t left = test->bits;
    pending_child near = {parent->children[lowest_bit(left)], keys[lowest_bit(left)]};
    if (kind != FROM_POINT) prefetch_child(in, format, near.reference);
    if ((left &= left - 1) == 0) return near.reference;
    if (kind == FROM_POINT || count_bits(left) >= FEW_CHILDREN) {
        push_in_order(*top, parent, keys, test);
        *top += count_bits(left);
        prefetch_child(in, format, (*top)[-1].reference);
        if (kind == FROM_POINT && (left & (left - 1))) prefetch_child(in, format, (*top)[-2].reference);
        return (*top)->reference;
    }
    for (pending_child *const bottom = *top; left; left &= left - 1) {
        const pending_child other = {parent->children[lowest_bit(left)], keys[lowest_bit(left)]};
        prefetch_child(in, format, other.reference);
        pending_child *at = (*top)++;
        if (other.key < near.key) {
            *at = near;
            near = other;
            continue;
        }
        for (; at != bottom && at[-1].key < other.key; at--)
            *at = at[-1];
        *at = other;
    }
    return near.reference;
}

/* The loop of every ordered_function. kind is a constant, and so is format where that pays. */
CAROM_INLINE bool next_leaf(ordered_traversal *self, const tree_view *in, ordered_kind kind, leaf_format format) {
    const probe_vectors probe = splat_probe(&self->probe, kind, self->limit);
    pending_child *top = self->stack + self->waiting - 1;
    for (uint32_t reference = top->reference;;) {
        if (reference & IS_LEAF) {
            const leaf_arrival leaf = test_leaf(&self->probe, &probe, kind, in, format, reference, self->keys);
            if (leaf.lanes != 0) {
                self->leaf = leaf;
                self->waiting = (uint32_t)(top - self->stack);
                return true;
            }
        } else {
            CAROM_ASSERT(top + NODE_WIDTH <= self->stack + sizeof self->stack / sizeof *top);
            float keys[NODE_WIDTH];
            node room;
            const node *const parent = open_node(in, format, reference, &room);
            const node_test test = test_node(&probe, kind, parent, keys);
            if (test.bits != 0) {
                reference = descend(in, kind, format, parent, keys, &test, &top);
                continue;
            }
        }
        do {
            if (top == self->stack) return false;
        } while ((--top)->key > self->limit);
        reference = top->reference;
        if (kind == FROM_POINT && top != self->stack) prefetch_child(in, format, top[-1].reference);
    }
}

static bool next_among_triangles(ordered_traversal *self, const tree_view *in) {
    return next_leaf(self, in, RAY_AMONG_TRIANGLES, PACKED_TRIANGLES);
}

static bool next_among_spheres(ordered_traversal *self, const tree_view *in) {
    return next_leaf(self, in, RAY_AMONG_SPHERES, PACKED_SPHERES);
}

static bool next_for_thick_ray(ordered_traversal *self, const tree_view *in) {
    return next_leaf(self, in, THICK_RAY_AMONG_TRIANGLES, PACKED_TRIANGLES);
}

CAROM_OUTLINE bool next_for_moving_box(ordered_traversal *self, const tree_view *in) {
    return next_leaf(self, in, MOVING_BOX, in->format);
}

static bool next_for_rounded_box(ordered_traversal *self, const tree_view *in) {
    return next_leaf(self, in, MOVING_ROUNDED_BOX, in->format);
}

static bool next_among_bounds(ordered_traversal *self, const tree_view *in) {
    if (in->format != NODE_LEAVES) return next_for_moving_box(self, in);
    return next_leaf(self, in, RAY_AMONG_BOUNDS, NODE_LEAVES);
}

CAROM_OUTLINE bool next_spheres_for_point(ordered_traversal *self, const tree_view *in) {
    return next_leaf(self, in, FROM_POINT, PACKED_SPHERES);
}

static bool next_for_point(ordered_traversal *self, const tree_view *in) {
    if (LANES == NODE_WIDTH && in->format == PACKED_SPHERES) return next_spheres_for_point(self, in);
    return next_leaf(self, in, FROM_POINT, in->format);
}

#endif
