/* The dynamic tree. Insertion is an R-tree's (Guttman, 1984), with full nodes split on the way down. Removal merges a
 * sparse node into a sibling, as in a B-tree. */
#include "dynamic_tree.h"

#define ALL_USED ((1U << NODE_WIDTH) - 1)

enum {
    MOST_FREE_PER_USED = 32, /* nodes; with more, a copy would cost more for the free ones than for the others */
    BUILT_ONE_IN = 8, /* the trees are built again once insertions can have placed all items but one in so many */
    SPARSE_LANES = 3, /* a node with no more children than this is merged, if a sibling has room */
    SPARSEST = 2      /* with fewer items for each node than this, the trees are built again; splitting leaves 3 */
};

/* Of two nodes that need not grow to take a box, the smaller should; this is how much its size counts beside growth.
 * With much more, small nodes reach for boxes that others already hold. */
static const float size_weight = 1.0f / 4096;

/* A node's side counts for at most this many of the box's, so that an endless one does not swamp the other terms. */
static const float most_sides = 4096;

static node *node_at(const dynamic_tree *self, uint32_t index) { return (node *)self->nodes.data + index; }
static node_link *link_at(const dynamic_tree *self, uint32_t index) { return (node_link *)self->links.data + index; }
static uint32_t *leaf_slot_of(const dynamic_tree *self, uint32_t record) {
    return (uint32_t *)self->leaf_slots.data + record;
}

bool carom_dynamic_tree_reserve(host_link *host, dynamic_tree *self, uint32_t nodes, uint32_t index_limit) {
    return reserve_bytes(host, &self->nodes, (uint64_t)nodes * sizeof(node), self->node_end * sizeof(node)) &&
           reserve_bytes(host, &self->links, (uint64_t)nodes * sizeof(node_link), self->node_end * sizeof(node_link)) &&
           reserve_bytes(host, &self->leaf_slots, index_limit * sizeof(uint32_t), self->index_limit * sizeof(uint32_t));
}

/* Records which slot holds the child in a lane. height is that of the node. */
static void link_lane(dynamic_tree *self, uint32_t index, uint32_t lane, uint32_t height) {
    const uint32_t child = node_at(self, index)->children[lane];
    *(height == 1 ? leaf_slot_of(self, child & ITEM_INDEX_MASK) : &link_at(self, position_of(child))->parent) =
        index * NODE_WIDTH + lane;
    link_at(self, index)->lanes |= 1U << lane;
}

CAROM_OUTLINE void link_subtree(dynamic_tree *self, uint32_t index, uint32_t height) { /* NOLINT(misc-no-recursion) */
    *link_at(self, index) = (node_link){NO_SLOT, 0};
    for (uint32_t lane = 0; lane < NODE_WIDTH && node_at(self, index)->layers[lane]; lane++) {
        if (height > 1) link_subtree(self, position_of(node_at(self, index)->children[lane]), height - 1);
        link_lane(self, index, lane, height);
    }
}

void carom_dynamic_tree_build(dynamic_tree *self, const build_input *input, uint32_t index_limit) {
    self->item_count = self->node_end = self->free_count = self->index_limit = self->insertions = 0;
    memset(&self->trees, 0, sizeof self->trees);
    if (input->layers == 0) return;
    self->node_end = carom_bulk_build(&self->trees, self->nodes.data, 0, input);
    self->index_limit = index_limit;
    memset(self->leaf_slots.data, 0xFF, self->index_limit * sizeof(uint32_t));
    for (uint32_t left = self->trees.classes; left; left &= left - 1) {
        const tree built = self->trees.trees[lowest_bit(left)];
        link_subtree(self, position_of(built.root), built.height);
    }
    for (uint32_t layer = 0; layer < TREE_LAYERS; layer++)
        self->item_count += self->trees.counts[layer];
}

bool carom_dynamic_tree_needs_rebuild(const dynamic_tree *self) {
    const uint32_t count = self->item_count;
    if (self->insertions > count - count / BUILT_ONE_IN + NODE_WIDTH) return true;
    for (uint32_t left = self->trees.classes; left; left &= left - 1)
        if (self->trees.trees[lowest_bit(left)].height == MAX_HEIGHT) return true;
    if (self->free_count / MOST_FREE_PER_USED > self->node_end - self->free_count + MAX_HEIGHT) return true;
    return self->node_end - self->free_count > count / SPARSEST + count_bits_slowly(self->trees.classes) * MAX_HEIGHT;
}

static uint32_t take_node(dynamic_tree *self) {
    uint32_t index = self->first_free;
    if (self->free_count > 0) {
        self->free_count--;
        self->first_free = link_at(self, index)->parent;
    } else {
        index = self->node_end++;
        CAROM_ASSERT(self->node_end <= self->nodes.size / sizeof(node));
    }
    clear_lanes(node_at(self, index), 0, NODE_WIDTH);
    *link_at(self, index) = (node_link){NO_SLOT, 0};
    return index;
}

static void free_node(dynamic_tree *self, uint32_t index) {
    *link_at(self, index) = (node_link){self->first_free, 0};
    self->first_free = index;
    self->free_count++;
}

static uint32_t reference_to(uint32_t index, uint32_t height) { return height == 1 ? index | IS_LEAF : index; }

/* Returns the lane, whose bounds and layers the caller sets. height is that of the node. */
static uint32_t add_child(dynamic_tree *self, uint32_t index, uint32_t height, uint32_t child) {
    CAROM_ASSERT(link_at(self, index)->lanes != ALL_USED);
    const uint32_t lane = lowest_bit(~link_at(self, index)->lanes);
    node_at(self, index)->children[lane] = child;
    link_lane(self, index, lane, height);
    return lane;
}

/* height is that of the child. */
static void add_child_node(dynamic_tree *self, uint32_t parent, uint32_t child, uint32_t height) {
    const uint32_t lane = add_child(self, parent, height + 1, reference_to(child, height));
    carom_summarize_child(node_at(self, parent), lane, node_at(self, child));
}

static void drop_child(dynamic_tree *self, uint32_t index, uint32_t lane) {
    clear_lanes(node_at(self, index), lane, lane + 1);
    link_at(self, index)->lanes &= ~(1U << lane);
}

/* Moves the children whose bit is set in lanes, between two nodes of that height. */
static void move_children(dynamic_tree *self, uint32_t from, uint32_t lanes, uint32_t to, uint32_t height) {
    const node *const source = node_at(self, from);
    for (; lanes; lanes &= lanes - 1) {
        const uint32_t old_lane = lowest_bit(lanes), lane = add_child(self, to, height, source->children[old_lane]);
        set_box_in_lane(node_at(self, to), lane, box_in_lane(source, old_lane));
        node_at(self, to)->layers[lane] = source->layers[old_lane];
        drop_child(self, from, old_lane);
    }
}

/* A box to be inserted, and the terms of its cost of insertion. */
typedef struct insertion {
    carom_aabb box;
    axis_weights weights;
    box_size most; /* the longest sides that count */
} insertion;

static insertion insertion_of(carom_aabb box, box_size typical) {
    const box_size size = size_of(box);
    insertion result = {box, carom_axis_weights(size, typical), size};
    for (uint32_t k = 0; k < 3; k++)
        result.most.sides[k] = min_f32((size.sides[k] + typical.sides[k]) * most_sides, LONGEST_SIDE);
    return result;
}

/* Of the lanes whose bit is set, the one whose sides grow least. */
static uint32_t choose_lane(const node *in, uint32_t lanes, const insertion *of) {
    float costs[NODE_WIDTH] = {0};
    for (uint32_t k = 0; k < 3; k++) {
        CAROM_KEEP_LOOP
        for (uint32_t lane = 0; lane < NODE_WIDTH; lane++) {
            const float min = in->bounds[BOX_MIN + k][lane], max = in->bounds[BOX_MAX + k][lane];
            const float growth = max_f32(min - of->box.min[k], 0) + max_f32(of->box.max[k] - max, 0);
            const float side = min_f32(max - min, of->most.sides[k]);
            costs[lane] += (min_f32(growth, LONGEST_SIDE) + side * size_weight) * of->weights.of[k];
        }
    }
    uint32_t best = UINT32_MAX; /* the bits of a cost, which order as it does, with the lane in the lowest three */
    for (uint32_t lane = 0; lane < NODE_WIDTH; lane++) {
        const uint32_t if_unwanted = (lanes >> lane & 1) - 1;
        best = min_u32(best, (float_bits(costs[lane]) & (0U - NODE_WIDTH)) | lane | if_unwanted);
    }
    return best % NODE_WIDTH;
}

/* A bit for each lane in the upper half of a full node, along the axis on which their middles spread most. */
static uint32_t upper_half(const node *full, axis_weights weights) {
    float middles[3][NODE_WIDTH], widest = 0;
    uint32_t axis = 0, upper = 0;
    for (uint32_t k = 0; k < 3; k++) {
        float low = INFINITY, high = -INFINITY;
        for (uint32_t lane = 0; lane < NODE_WIDTH; lane++) {
            middles[k][lane] = middle_of(full->bounds[BOX_MIN + k][lane], full->bounds[BOX_MAX + k][lane]);
            low = min_f32(middles[k][lane], low);
            high = max_f32(middles[k][lane], high);
        }
        const float spread = (high - low) * weights.of[k];
        if (spread > widest) axis = k;
        widest = max_f32(spread, widest);
    }
    for (uint32_t lane = 0; lane < NODE_WIDTH; lane++) {
        uint32_t rank = 0;
        for (uint32_t other = 0; other < NODE_WIDTH; other++)
            rank += (uint32_t)(middles[axis][other] < middles[axis][lane]) |
                    ((uint32_t)(middles[axis][other] == middles[axis][lane]) & (uint32_t)(other < lane));
        upper |= (uint32_t)(rank >= NODE_WIDTH / 2) << lane;
    }
    return upper;
}

static uint32_t child_at(const dynamic_tree *self, uint32_t index, uint32_t lane) {
    return position_of(node_at(self, index)->children[lane]);
}

/* Moves half of the full node in a lane of parent to a new sibling. height is the full node's. */
static void split(dynamic_tree *self, uint32_t parent, uint32_t lane, uint32_t height, axis_weights weights) {
    const uint32_t index = child_at(self, parent, lane), sibling = take_node(self);
    move_children(self, index, upper_half(node_at(self, index), weights), sibling, height);
    carom_summarize_child(node_at(self, parent), lane, node_at(self, index));
    add_child_node(self, parent, sibling, height);
}

static void widen_lane(node *in, uint32_t lane, carom_aabb box, uint32_t layer) {
    for (uint32_t k = 0; k < 3; k++) {
        in->bounds[BOX_MIN + k][lane] = min_f32(box.min[k], in->bounds[BOX_MIN + k][lane]);
        in->bounds[BOX_MAX + k][lane] = max_f32(box.max[k], in->bounds[BOX_MAX + k][lane]);
    }
    in->layers[lane] |= 1U << layer;
}

static bool is_full(const dynamic_tree *self, uint32_t index) { return link_at(self, index)->lanes == ALL_USED; }

static bool make_room_at_root(dynamic_tree *self, uint32_t size_class) {
    tree *const into = &self->trees.trees[size_class];
    if (!(self->trees.classes >> size_class & 1)) *into = (tree){reference_to(take_node(self), 1), 1};
    self->trees.classes |= 1U << size_class;
    const uint32_t old_root = position_of(into->root);
    if (!is_full(self, old_root)) return true;
    if (into->height == MAX_HEIGHT) return false;
    into->root = take_node(self);
    add_child_node(self, into->root, old_root, into->height++);
    return true;
}

/* Goes down to a leaf with room, and widens the lanes on the way. The root has room. */
static uint32_t find_leaf(dynamic_tree *self, tree in, carom_aabb box, uint32_t layer) {
    const insertion wanted = insertion_of(box, self->trees.typical);
    uint32_t index = position_of(in.root);
    for (uint32_t height = in.height; height > 1; height--) {
        uint32_t lane = choose_lane(node_at(self, index), link_at(self, index)->lanes, &wanted);
        if (is_full(self, child_at(self, index, lane))) {
            const uint32_t halves = 1U << lane | 1U << lowest_bit(~link_at(self, index)->lanes);
            split(self, index, lane, height - 1, wanted.weights);
            lane = choose_lane(node_at(self, index), halves, &wanted);
        }
        widen_lane(node_at(self, index), lane, box, layer);
        index = child_at(self, index, lane);
    }
    return index;
}

bool carom_dynamic_tree_insert(dynamic_tree *self, uint32_t layer, item_source source, uint32_t record) {
    for (; self->index_limit <= record; self->index_limit++)
        *leaf_slot_of(self, self->index_limit) = NO_SLOT;
    float bounds[BOX_FIELDS * GATHER_WIDTH];
    uint32_t items[GATHER_WIDTH] = {record};
    source.gather_bounds(source.records, items, 1, (box_columns){bounds, GATHER_WIDTH});
    const carom_aabb box = box_in_columns(bounds, GATHER_WIDTH, 0);
    *leaf_slot_of(self, record) = NO_SLOT;
    if (isnan(box.min[X])) return true;

    forest *const all = &self->trees;
    carom_follow_size(&all->typical, self->item_count, size_of(box));
    const uint32_t size_class = size_class_of(box, all->typical);
    if (!make_room_at_root(self, size_class)) return false;
    const uint32_t leaf = find_leaf(self, all->trees[size_class], box, layer);
    widen_lane(node_at(self, leaf), add_child(self, leaf, 1, items[0]), box, layer);
    self->item_count++;
    self->insertions++;
    all->counts[layer]++;
    all->used |= 1U << layer;
    all->reach = max_f32(reach_of_box(box), all->reach);
    all->farthest = farthest_origin(all->reach, self->item_count);
    return true;
}

/* Shrinks the lanes above a node, as far up as they change. */
static void refit(dynamic_tree *self, uint32_t index) {
    for (uint32_t slot; (slot = link_at(self, index)->parent) != NO_SLOT; index = slot / NODE_WIDTH) {
        node *const parent = node_at(self, slot / NODE_WIDTH);
        const uint32_t lane = slot % NODE_WIDTH, layers = parent->layers[lane];
        const carom_aabb before = box_in_lane(parent, lane);
        carom_summarize_child(parent, lane, node_at(self, index));
        bool is_same = layers == parent->layers[lane];
        for (uint32_t k = 0; k < BOX_FIELDS; k++)
            is_same &= (k < BOX_MAX ? before.min[k] : before.max[k - BOX_MAX]) == parent->bounds[k][lane];
        if (is_same) return;
    }
}

static uint32_t count_children(const dynamic_tree *self, uint32_t index) {
    return count_bits_slowly(link_at(self, index)->lanes);
}

/* Moves the children of a sparse node to the best sibling that has room for them and one more. False if none has. */
static bool merge_into_sibling(dynamic_tree *self, uint32_t index, uint32_t height) {
    const uint32_t slot = link_at(self, index)->parent, parent = slot / NODE_WIDTH;
    const uint32_t count = count_children(self, index);
    if (count == 0) return true;
    if (count > SPARSE_LANES) return false;
    uint32_t roomy = 0;
    for (uint32_t left = link_at(self, parent)->lanes & ~(1U << slot % NODE_WIDTH); left; left &= left - 1)
        if (count + count_children(self, child_at(self, parent, lowest_bit(left))) < NODE_WIDTH)
            roomy |= 1U << lowest_bit(left);
    if (roomy == 0) return false;
    const insertion wanted = insertion_of(box_in_lane(node_at(self, parent), slot % NODE_WIDTH), self->trees.typical);
    const uint32_t lane = choose_lane(node_at(self, parent), roomy, &wanted), sibling = child_at(self, parent, lane);
    move_children(self, index, link_at(self, index)->lanes, sibling, height);
    carom_summarize_child(node_at(self, parent), lane, node_at(self, sibling));
    return true;
}

/* Frees a root that has no child, or whose only child can take its place. */
static void trim_root(dynamic_tree *self, uint32_t index) {
    forest *const all = &self->trees;
    uint32_t left = all->classes;
    while (position_of(all->trees[lowest_bit(left)].root) != index)
        left &= left - 1;
    tree *const own = &all->trees[lowest_bit(left)];
    if (count_children(self, index) == 0) {
        all->classes &= ~(1U << lowest_bit(left));
        free_node(self, index);
    } else if (count_children(self, index) == 1 && own->height > 1) {
        *own = (tree){node_at(self, index)->children[lowest_bit(link_at(self, index)->lanes)], own->height - 1};
        link_at(self, position_of(own->root))->parent = NO_SLOT;
        free_node(self, index);
    }
}

void carom_dynamic_tree_remove(dynamic_tree *self, uint32_t layer, uint32_t record) {
    uint32_t slot = *leaf_slot_of(self, record);
    if (slot == NO_SLOT) return;
    *leaf_slot_of(self, record) = NO_SLOT;
    self->item_count--;
    if (--self->trees.counts[layer] == 0) self->trees.used &= ~(1U << layer);
    for (uint32_t height = 1;; height++) {
        const uint32_t index = slot / NODE_WIDTH;
        drop_child(self, index, slot % NODE_WIDTH);
        slot = link_at(self, index)->parent;
        if (slot == NO_SLOT) {
            trim_root(self, index);
            return;
        }
        if (!merge_into_sibling(self, index, height)) {
            refit(self, index);
            return;
        }
        free_node(self, index);
    }
}

static bool holds_child(const node *parent, uint32_t lane, const node *child) {
    node summary;
    carom_summarize_child(&summary, 0, child);
    for (uint32_t k = 0; k < 3; k++)
        if (summary.bounds[BOX_MIN + k][0] < parent->bounds[BOX_MIN + k][lane] ||
            summary.bounds[BOX_MAX + k][0] > parent->bounds[BOX_MAX + k][lane])
            return false;
    return summary.layers[0] == parent->layers[lane];
}

/* Adds the items below a node to the counts of their layers. */
/* NOLINTNEXTLINE(misc-no-recursion) */
CAROM_OUTLINE bool is_sound_below(const dynamic_tree *self, uint32_t reference, uint32_t height, uint32_t *counts) {
    const uint32_t index = position_of(reference);
    if (index >= self->node_end || reference != reference_to(index, height)) return false;
    const node *const in = node_at(self, index);
    for (uint32_t lane = 0; lane < NODE_WIDTH; lane++) {
        const bool is_used = link_at(self, index)->lanes >> lane & 1;
        if (is_used != (in->layers[lane] != 0)) return false;
        if (!is_used) continue;
        const uint32_t child = in->children[lane], slot = index * NODE_WIDTH + lane;
        if (height == 1) {
            if (*leaf_slot_of(self, child & ITEM_INDEX_MASK) != slot) return false;
            counts[lowest_bit(in->layers[lane])]++;
        } else if (!is_sound_below(self, child, height - 1, counts) ||
                   link_at(self, position_of(child))->parent != slot ||
                   !holds_child(in, lane, node_at(self, position_of(child)))) {
            return false;
        }
    }
    return link_at(self, index)->lanes != 0;
}

bool carom_dynamic_tree_is_sound(const dynamic_tree *self) {
    const forest *const all = &self->trees;
    uint32_t counts[TREE_LAYERS] = {0};
    for (uint32_t left = all->classes; left; left &= left - 1)
        if (!is_sound_below(self, all->trees[lowest_bit(left)].root, all->trees[lowest_bit(left)].height, counts))
            return false;
    for (uint32_t layer = 0; layer < TREE_LAYERS; layer++)
        if (counts[layer] != all->counts[layer] || (all->used >> layer & 1) != (counts[layer] > 0)) return false;
    return true;
}

void carom_dynamic_tree_copy(dynamic_tree *to, const dynamic_tree *from) {
    const dynamic_tree own = *to;
    *to = *from;
    to->nodes = own.nodes;
    to->links = own.links;
    to->leaf_slots = own.leaf_slots;
    for (uint32_t first = 0, end = 0; first < from->node_end; first = ++end) {
        while (end < from->node_end && link_at(from, end)->lanes) /* a free node has none */
            end++;
        if (end > first) memcpy(node_at(to, first), node_at(from, first), (end - first) * sizeof(node));
    }
    copy_bytes(&to->links, &from->links, from->node_end * sizeof(node_link));
}

void carom_dynamic_tree_copy_items(dynamic_tree *to, const dynamic_tree *from, uint32_t first, uint32_t count) {
    if (first >= from->index_limit) return;
    memcpy(leaf_slot_of(to, first), leaf_slot_of(from, first),
           min_u32(count, from->index_limit - first) * sizeof(uint32_t));
}

void carom_dynamic_tree_release(host_link *host, dynamic_tree *self) {
    RELEASE_BUFFERS(host, &self->nodes, &self->links, &self->leaf_slots);
}
