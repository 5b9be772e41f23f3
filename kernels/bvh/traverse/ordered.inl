/* Depth first, with the nearest child first: for rays, moving boxes and nearest neighbours. */
#ifndef CAROM_BVH_TRAVERSE_ORDERED_INL
#define CAROM_BVH_TRAVERSE_ORDERED_INL

#include "../../shapes/sphere_ray.inl"
#include "ray_triangles.inl"

typedef enum ordered_kind {
    RAY_AMONG_TRIANGLES,
    RAY_AMONG_SPHERES,
    RAY_AMONG_NODES,
    MOVING_BOX,
    FROM_POINT
} ordered_kind;

CAROM_INLINE bool is_in_packed_shapes(ordered_kind kind) {
    return kind == RAY_AMONG_TRIANGLES || kind == RAY_AMONG_SPHERES;
}

/* What the test of a node needs, as a value that can live in registers. */
typedef struct ordered_probe {
    slab_vectors slabs;
    vfloat point[3], limit;
    vint layers;
} ordered_probe;

CAROM_INLINE ordered_probe probe_of(const ordered_traversal *self, ordered_kind kind) {
    const float *const at = self->ray + RAY_ORIGIN;
    ordered_probe probe = {.point = {splat(at[X]), splat(at[Y]), splat(at[Z])},
                           .limit = splat(self->limit),
                           .layers = int_splat(self->layers)};
    if (kind != FROM_POINT) probe.slabs = kind == MOVING_BOX ? splat_slabs(&self->slabs) : slabs_of_tame_ray(self->ray);
    return probe;
}

/* Returns the lanes whose boxes may be within the limit, and their keys. */
CAROM_INLINE vmask test_boxes(const ordered_probe *probe, ordered_kind kind, box_rows boxes, uint32_t lane,
                              vfloat *keys) {
    if (kind != FROM_POINT) return passes_slabs(&probe->slabs, probe->limit, boxes, lane, keys);
    *keys = squared_distance_to_boxes(probe->point, boxes, lane);
    return at_most(*keys, probe->limit);
}

typedef struct node_test {
    vmask within[NODE_WIDTH / LANES];
    uint32_t bits;
} node_test;

/* A fixed set has one layer, and a tame ray misses an empty lane's bounds. */
CAROM_INLINE node_test test_node(const ordered_probe *probe, ordered_kind kind, const node *in,
                                 float keys[NODE_WIDTH]) {
    node_test result;
    result.bits = 0;
    CAROM_UNROLL_A_LITTLE
    for (uint32_t lane = 0; lane < NODE_WIDTH; lane += LANES) {
        vfloat key;
        vmask within = test_boxes(probe, kind, rows_of_node(in), lane, &key);
        if (!is_in_packed_shapes(kind)) within = and_not(within, is_unwanted(in->layers + lane, probe->layers));
        store(keys + lane, key);
        result.within[lane / LANES] = within;
        result.bits |= bits_of(within) << lane;
    }
    return result;
}

/* Starts to fetch a child, so that its cache miss overlaps any mispredicted branch. It takes no branch on the child. A
 * leaf is about as large as a node, or a line more if it holds spheres. */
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

/* Writes the keys of one vector of a leaf's lanes, and returns their bits. */
CAROM_INLINE uint32_t note_lanes(ordered_traversal *self, uint32_t lane, vmask within, vfloat keys) {
    store(self->keys + lane, keys);
    return bits_of(within) << lane;
}

CAROM_INLINE vmask may_hit_spheres(const float *ray, vfloat limit, const leaf_view *leaf, uint32_t lane) {
    vfloat in[SPHERE_FIELDS + RAY_FIELDS];
    load_rows(rows_of_leaf(leaf), SPHERE_FIELDS, lane, in);
    CAROM_UNROLL
    for (uint32_t k = 0; k < RAY_FIELDS; k++)
        in[SPHERE_FIELDS + k] = k == RAY_LIMIT ? limit : splat(ray[k]);
    return not(filter_sphere_ray(in, 3).certain);
}

/* A sphere is within a distance d if its centre is within d + radius. The margin covers 9 x 2^-24. */
CAROM_INLINE vmask may_reach_spheres(const ordered_probe *probe, vfloat reach, const leaf_view *leaf, uint32_t lane) {
    vfloat sphere[SPHERE_FIELDS], offset[3];
    load_rows(rows_of_leaf(leaf), SPHERE_FIELDS, lane, sphere);
    f32_offset(probe->point, sphere, offset);
    const vfloat most = mul(add(sphere[RADIUS], reach), splat(1 + 0x1p-20f));
    return at_most(f32_dot(offset, offset), mul(most, most));
}

/* With wide vectors, testing a few empty lanes costs less than a branch that depends on the leaf. */
CAROM_INLINE uint32_t lanes_to_test(const leaf_view *leaf, leaf_format format) {
    return LANES == NODE_WIDTH ? leaf_size_of(format) : leaf->count;
}

/* Returns a bit for each lane of a leaf that may be within the limit, and writes each lane's key. Spheres get the key
 * 0. */
CAROM_INLINE uint32_t test_leaf(ordered_traversal *self, const ordered_probe *probe, ordered_kind kind,
                                const sheared_ray *sheared, const leaf_view *leaf, uint32_t *certain) {
    uint32_t bits = 0;
    vfloat keys;
    if (kind == RAY_AMONG_TRIANGLES) {
        for (uint32_t lane = 0; lane < lanes_to_test(leaf, PACKED_TRIANGLES); lane += LANES) {
            const triangle_test test = filter_triangles(sheared, probe->limit, rows_of_leaf(leaf), lane);
            bits |= note_lanes(self, lane, not(test.misses), test.earliest);
            *certain |= bits_of(test.hits) << lane;
        }
    } else if (kind == RAY_AMONG_SPHERES) {
        for (uint32_t lane = 0; lane < lanes_to_test(leaf, PACKED_SPHERES); lane += LANES)
            bits |= note_lanes(self, lane, may_hit_spheres(self->ray, probe->limit, leaf, lane), zero());
    } else if (kind == FROM_POINT && leaf->format == PACKED_SPHERES) {
        for (uint32_t lane = 0; lane < lanes_to_test(leaf, PACKED_SPHERES); lane += LANES)
            bits |= note_lanes(self, lane, may_reach_spheres(probe, square_root(probe->limit), leaf, lane), zero());
    } else {
        leaf_bounds room;
        const box_rows boxes = bounds_in_leaf(leaf, &room);
        for (uint32_t lane = 0; lane < leaf->count; lane += LANES) {
            const vmask within = test_boxes(probe, kind, boxes, lane, &keys);
            bits |= note_lanes(self, lane, within, keys);
        }
    }
    return bits & wanted_in_leaf(leaf, self->layers);
}

/* Up to this many children are put in order by comparing. Those branches are well predicted for rays that are alike. */
enum { FEW_CHILDREN = 4 };

/* Returns the nearest child that passed the test, and pushes the others. At least one passed. */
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

/* The loop of every ordered_function. kind is a constant. */
CAROM_INLINE uint32_t next_leaf(ordered_traversal *self, const tree_view *in, ordered_kind kind, leaf_format format) {
    const ordered_probe probe = probe_of(self, kind);
    sheared_ray sheared;
    if (kind == RAY_AMONG_TRIANGLES) shear_ray(&sheared, self->ray);
    const node *const nodes = in->nodes;
    pending_child *top = self->stack + self->waiting - 1;
    for (uint32_t reference = top->reference;;) {
        if (reference & IS_LEAF) {
            const leaf_view leaf = open_leaf(in, format, reference);
            uint32_t certain = 0;
            const uint32_t bits = test_leaf(self, &probe, kind, &sheared, &leaf, &certain);
            if (bits != 0) {
                self->leaf = leaf;
                self->certain_hits = certain;
                self->waiting = (uint32_t)(top - self->stack);
                return bits;
            }
        } else {
            CAROM_ASSERT(top + NODE_WIDTH <= self->stack + sizeof self->stack / sizeof *top);
            float keys[NODE_WIDTH];
            const node_test test = test_node(&probe, kind, &nodes[reference], keys);
            if (test.bits != 0) {
                reference = descend(in, kind, format, &nodes[reference], keys, &test, &top);
                continue;
            }
        }
        do {
            if (top == self->stack) return self->waiting = 0;
        } while ((--top)->key > self->limit);
        reference = top->reference;
        if (kind == FROM_POINT && top != self->stack) prefetch_child(in, format, top[-1].reference);
    }
}

static uint32_t next_among_triangles(ordered_traversal *self, const tree_view *in) {
    return next_leaf(self, in, RAY_AMONG_TRIANGLES, PACKED_TRIANGLES);
}

static uint32_t next_among_spheres(ordered_traversal *self, const tree_view *in) {
    return next_leaf(self, in, RAY_AMONG_SPHERES, PACKED_SPHERES);
}

static uint32_t next_among_nodes(ordered_traversal *self, const tree_view *in) {
    return next_leaf(self, in, RAY_AMONG_NODES, NODE_LEAVES);
}

static uint32_t next_for_moving_box(ordered_traversal *self, const tree_view *in) {
    return next_leaf(self, in, MOVING_BOX, in->format);
}

CAROM_OUTLINE uint32_t next_spheres_for_point(ordered_traversal *self, const tree_view *in) {
    return next_leaf(self, in, FROM_POINT, PACKED_SPHERES);
}

static uint32_t next_for_point(ordered_traversal *self, const tree_view *in) {
    if (LANES == NODE_WIDTH && in->format == PACKED_SPHERES) return next_spheres_for_point(self, in);
    return next_leaf(self, in, FROM_POINT, in->format);
}

#endif
