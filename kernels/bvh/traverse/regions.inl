/* One region against some trees. Inner nodes and leaves wait in separate lists. That takes no branch per node, and lets
 * their cache misses overlap. Inner nodes are taken breadth first until their list is long, and then depth first, so
 * that it stays bounded. */
#ifndef CAROM_BVH_TRAVERSE_REGION_INL
#define CAROM_BVH_TRAVERSE_REGION_INL

#include "lanes.inl"

/* Inner nodes go breadth first up to BREADTH_ROOM. The rest of their list is the depth-first stack. */
enum { LEAF_ROOM = 128, BREADTH_ROOM = 512, INNER_ROOM = BREADTH_ROOM + (NODE_WIDTH - 1) * MAX_DEPTH + 2 * NODE_WIDTH };

/* A corner is moved by this share of each coordinate, which is four times the error of a dot product with it. */
#define CORNER_MARGIN 0x1p-20f

/* The lanes in which a front corner is in front of every plane: with outward, the lanes where it may be, and without,
 * the lanes where it certainly is. The error is made up for by moving the corner, so an infinite face needs no care. */
CAROM_INLINE vmask passes_planes(const region_traversal *self, box_rows boxes, uint32_t lane, bool outward) {
    vfloat corners[BOX_FIELDS + 1];
    CAROM_UNROLL
    for (uint32_t k = 0; k < BOX_FIELDS; k++) {
        const vfloat face = load_row(boxes, k, lane);
        const vfloat grown = mul(face, splat(1 + CORNER_MARGIN)), shrunk = mul(face, splat(1 - CORNER_MARGIN));
        corners[k] = (k >= BOX_MAX) == outward ? maximum(grown, shrunk) : minimum(grown, shrunk);
    }
    corners[BOX_FIELDS] = zero();
    vmask behind = never(), in_front = always();
    for (uint32_t p = 0; p < self->region.planes.count; p++) {
        const culling_plane *const plane = &self->region.planes.each[p];
        vfloat height = mul(corners[plane->corner[X]], splat(plane->normal[X]));
        height = add_product(height, corners[plane->corner[Y]], splat(plane->normal[Y]));
        height = add_product(height, corners[plane->corner[Z]], splat(plane->normal[Z]));
        if (outward)
            behind = either(behind, both(less(height, splat(plane->outer)), is_finite(height)));
        else
            in_front = both(in_front, both(at_most(splat(plane->inner), height), is_finite(height)));
    }
    return outward ? not(behind) : in_front;
}

CAROM_INLINE void splat_box(const carom_aabb *box, vfloat out[BOX_FIELDS]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        out[BOX_MIN + k] = splat(box->min[k]);
        out[BOX_MAX + k] = splat(box->max[k]);
    }
}

CAROM_INLINE vfloat squared_distance_to_ball(const region_traversal *self, box_rows boxes, uint32_t lane) {
    const float *const center = self->region.ball.center;
    const vfloat point[3] = {splat(center[X]), splat(center[Y]), splat(center[Z])};
    return squared_distance_to_boxes(point, boxes, lane);
}

/* The lanes whose boxes may touch the region. */
CAROM_INLINE vmask may_touch(const region_traversal *self, region_kind kind, box_rows boxes, uint32_t lane) {
    vfloat probe[BOX_FIELDS], box[BOX_FIELDS], entry;
    if (kind == REGION_PLANES) return passes_planes(self, boxes, lane, true);
    if (kind == REGION_PATH) {
        const slab_vectors path = splat_slabs(&self->region.path);
        return passes_slabs(&path, splat(1), boxes, lane, &entry);
    }
    if (kind == REGION_BALL)
        return at_most(squared_distance_to_ball(self, boxes, lane), splat(self->region.ball.outer));
    splat_box(&self->region.box, probe);
    load_rows(boxes, BOX_FIELDS, lane, box);
    return valid_boxes_touch(probe, box, 3);
}

/* Of the lanes that may_touch returns, the ones whose boxes certainly touch the region. */
CAROM_INLINE vmask must_touch(const region_traversal *self, region_kind kind, box_rows boxes, uint32_t lane) {
    if (kind == REGION_PLANES) return passes_planes(self, boxes, lane, false);
    if (kind != REGION_BALL) return always();
    return less(squared_distance_to_ball(self, boxes, lane), splat(self->region.ball.inner));
}

/* The lanes whose boxes certainly lie inside a box or a ball. */
CAROM_INLINE vmask lies_inside(const region_traversal *self, region_kind kind, box_rows boxes, uint32_t lane) {
    vfloat box[BOX_FIELDS], farthest[3];
    load_rows(boxes, BOX_FIELDS, lane, box);
    vmask inside = always();
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        if (kind == REGION_BALL) {
            const vfloat center = splat(self->region.ball.center[k]);
            farthest[k] = maximum(sub(center, box[BOX_MIN + k]), sub(box[BOX_MAX + k], center));
        } else {
            inside = both(inside, both(at_most(splat(self->region.box.min[k]), box[BOX_MIN + k]),
                                       at_most(box[BOX_MAX + k], splat(self->region.box.max[k]))));
        }
    }
    return kind == REGION_BALL ? less(f32_dot(farthest, farthest), splat(self->region.ball.inner)) : inside;
}

/* Of the lanes that may touch the region, the ones that are certainly hits. */
CAROM_INLINE uint32_t certain_hits(const region_traversal *self, region_kind kind, box_rows boxes, uint32_t lane,
                                   vmask is_box) {
    if (kind == REGION_PATH || self->fit == HOLDS_PROBE) return 0;
    const vmask touches = must_touch(self, kind, boxes, lane);
    if (kind == REGION_PLANES || all(is_box)) return bits_of(touches);
    return bits_of(either(both(touches, is_box), lies_inside(self, kind, boxes, lane)));
}

/* Returns those of the lanes that the exact test confirms. */
CAROM_OUTLINE uint32_t confirm_lanes(region_traversal *self, leaf_view leaf, box_rows boxes, uint32_t first,
                                     uint32_t lanes) {
    uint32_t confirmed = 0;
    for (; lanes; lanes &= lanes - 1) {
        const uint32_t lane = first + lowest_bit(lanes);
        const carom_aabb bounds = box_in_columns(boxes.first, boxes.stride, lane);
        confirmed |= (uint32_t)self->confirm(self, &leaf, lane, &bounds) << lowest_bit(lanes);
    }
    return confirmed;
}

/* Appends the leaf's hits to the count items, and returns the new count. */
CAROM_INLINE uint32_t append_leaf(region_traversal *self, region_kind kind, const tree_view *in, leaf_format format,
                                  uint32_t reference, uint32_t *items, uint32_t count) {
    const leaf_view leaf = open_leaf(in, format, reference);
    leaf_bounds room;
    const box_rows boxes = bounds_in_leaf(&leaf, &room);
    const uint32_t wanted = wanted_in_leaf(&leaf, self->layers);
    for (uint32_t lane = 0; lane < leaf.count; lane += LANES) {
        const vint own = int_load(leaf.items + lane);
        const vmask is_box = int_equal(int_and(own, int_splat(in->not_box_bits)), int_splat(0));
        uint32_t hits = bits_of(may_touch(self, kind, boxes, lane)) & wanted >> lane;
        const uint32_t doubtful = hits & ~certain_hits(self, kind, boxes, lane, is_box);
        if (doubtful) hits ^= doubtful ^ confirm_lanes(self, leaf, boxes, lane, doubtful);
        count = append_lanes(items, count, own, hits);
    }
    return count;
}

typedef struct waiting_nodes {
    uint32_t inner[INNER_ROOM], leaves[LEAF_ROOM];
} waiting_nodes;

typedef struct waiting_counts {
    uint32_t inner, leaves;
} waiting_counts;

CAROM_INLINE void append_children(const region_traversal *self, region_kind kind, const node *in, waiting_nodes *lists,
                                  waiting_counts *counts) {
    CAROM_ASSERT(counts->inner + NODE_WIDTH <= INNER_ROOM);
    CAROM_KEEP_LOOP
    for (uint32_t lane = 0; lane < NODE_WIDTH; lane += LANES) {
        const vint children = int_load(in->children + lane);
        const uint32_t are_leaves = bits_of(has_sign(as_float(children)));
        const uint32_t hits = bits_of(and_not(may_touch(self, kind, rows_of_node(in), lane),
                                              is_unwanted(in->layers + lane, int_splat(self->layers))));
        counts->inner = append_lanes(lists->inner, counts->inner, children, hits & ~are_leaves);
        counts->leaves = append_lanes(lists->leaves, counts->leaves, children, hits & are_leaves);
    }
}

/* format is a constant where that pays, and else the view's. */
CAROM_INLINE void traverse_region_of_kind(region_traversal *self, region_kind kind, const tree_view *in,
                                          leaf_format format) {
    waiting_nodes lists;
    waiting_counts counts = {0, 0};
    uint32_t items[HIT_BLOCK + LARGEST_LEAF], item_count = 0, taken = 0;
    CAROM_KEEP_LOOP
    for (uint32_t i = 0; i < in->root_count; i++)
        *(in->roots[i] & IS_LEAF ? &lists.leaves[counts.leaves++] : &lists.inner[counts.inner++]) = in->roots[i];
    do {
        while (taken < counts.inner && counts.leaves <= LEAF_ROOM - NODE_WIDTH) {
            const uint32_t next =
                CAROM_RARELY(counts.inner >= BREADTH_ROOM) ? lists.inner[--counts.inner] : lists.inner[taken++];
            append_children(self, kind, &in->nodes[next], &lists, &counts);
        }
        for (uint32_t i = 0; i < counts.leaves; i++) {
            item_count = append_leaf(self, kind, in, format, lists.leaves[i], items, item_count);
            if (item_count <= HIT_BLOCK - LARGEST_LEAF) continue;
            self->take(self, items, item_count);
            item_count = 0;
        }
        counts.leaves = 0;
    } while (taken < counts.inner);
    self->take(self, items, item_count);
}

CAROM_OUTLINE void traverse_box_among_nodes(region_traversal *self, const tree_view *in) {
    traverse_region_of_kind(self, REGION_BOX, in, NODE_LEAVES);
}

/* Its branches on the kind are well predicted, and one copy saves much code. */
CAROM_OUTLINE void traverse_any_region(region_traversal *self, const tree_view *in) {
    traverse_region_of_kind(self, self->kind, in, in->format);
}

static void traverse_region(region_traversal *self, const tree_view *in) {
    if (self->kind == REGION_BOX && in->format == NODE_LEAVES)
        traverse_box_among_nodes(self, in);
    else
        traverse_any_region(self, in);
}

#endif
