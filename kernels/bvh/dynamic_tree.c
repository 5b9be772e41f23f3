/* The dynamic tree. Insertion is an R-tree's (Guttman, 1984), with full nodes split on the way down. Removal frees only
 * empty nodes. */
#include "dynamic_tree.h"

#define ALL_USED ((1U << NODE_WIDTH) - 1)

/* With fewer items per node than this, the trees are built again. Splitting alone leaves 7 or more. */
enum { SPARSEST = 5 };

/* Of two nodes that need not grow to take a box, the smaller should; this is how much its size counts beside growth. */
static const float size_weight = 1.0f / 64;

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
    *(height == 1 ? leaf_slot_of(self, child & ITEM_INDEX_MASK) : &link_at(self, child)->parent) =
        index * NODE_WIDTH + lane;
    link_at(self, index)->lanes |= 1U << lane;
}

static void link_built_tree(dynamic_tree *self, tree built, uint32_t first) {
    for (uint32_t height = 1, children = built.count; height <= built.height; height++) {
        const uint32_t level = (children + NODE_WIDTH - 1) / NODE_WIDTH;
        for (uint32_t index = first; index < first + level; index++)
            *link_at(self, index) = (node_link){NO_SLOT, 0};
        for (uint32_t child = 0; child < children; child++)
            link_lane(self, first + child / NODE_WIDTH, child % NODE_WIDTH, height);
        first += level;
        children = level;
    }
}

void carom_dynamic_tree_build(dynamic_tree *self, const build_input *input, uint32_t index_limit) {
    self->node_end = self->free_count = self->index_limit = 0;
    memset(&self->trees, 0, sizeof self->trees);
    if (input->trees == 0) return;
    self->node_end = carom_bulk_build(&self->trees, self->nodes.data, 0, input);
    self->index_limit = index_limit;
    memset(self->leaf_slots.data, 0xFF, self->index_limit * sizeof(uint32_t));
    for (uint32_t left = self->trees.used, first = 0; left; left &= left - 1) {
        link_built_tree(self, self->trees.trees[lowest_bit(left)], first);
        first = self->trees.trees[lowest_bit(left)].root + 1;
    }
}

bool carom_dynamic_tree_needs_rebuild(const dynamic_tree *self, uint32_t count) {
    for (uint32_t left = self->trees.used; left; left &= left - 1)
        if (self->trees.trees[lowest_bit(left)].height == MAX_HEIGHT) return true;
    return self->node_end - self->free_count > count / SPARSEST + count_bits_slowly(self->trees.used) * MAX_HEIGHT;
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
    link_at(self, index)->parent = self->first_free;
    self->first_free = index;
    self->free_count++;
}

static void add_child(dynamic_tree *self, uint32_t index, uint32_t height, uint32_t child, carom_aabb box) {
    CAROM_ASSERT(link_at(self, index)->lanes != ALL_USED);
    const uint32_t lane = lowest_bit(~link_at(self, index)->lanes);
    node_at(self, index)->children[lane] = child;
    set_box_in_lane(node_at(self, index), lane, box);
    link_lane(self, index, lane, height);
}

static void drop_child(dynamic_tree *self, uint32_t index, uint32_t lane) {
    clear_lanes(node_at(self, index), lane, lane + 1);
    link_at(self, index)->lanes &= ~(1U << lane);
}

/* A bit for each lane in the upper half of a full node, along the axis on which their middles spread most. */
static uint32_t upper_half(const node *full) {
    float middles[3][NODE_WIDTH], widest = 0;
    uint32_t axis = 0, upper = 0;
    for (uint32_t k = 0; k < 3; k++) {
        float low = INFINITY, high = -INFINITY;
        for (uint32_t lane = 0; lane < NODE_WIDTH; lane++) {
            middles[k][lane] = middle_of(full->bounds[BOX_MIN + k][lane], full->bounds[BOX_MAX + k][lane]);
            low = min_f32(middles[k][lane], low);
            high = max_f32(middles[k][lane], high);
        }
        if (high - low > widest) axis = k;
        widest = max_f32(high - low, widest);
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

/* Moves half of the full node in a lane of parent to a new sibling. height is the full node's. */
static void split(dynamic_tree *self, uint32_t parent, uint32_t lane, uint32_t height) {
    const uint32_t index = node_at(self, parent)->children[lane], sibling = take_node(self);
    const node *const full = node_at(self, index);
    for (uint32_t moved = upper_half(full); moved; moved &= moved - 1) {
        add_child(self, sibling, height, full->children[lowest_bit(moved)], box_in_lane(full, lowest_bit(moved)));
        drop_child(self, index, lowest_bit(moved));
    }
    set_box_in_lane(node_at(self, parent), lane, carom_node_bounds(full));
    add_child(self, parent, height + 1, sibling, carom_node_bounds(node_at(self, sibling)));
}

/* Of the lanes whose bit is set, the one whose edges grow least. */
static uint32_t choose_lane(const node *in, uint32_t lanes, carom_aabb box) {
    float costs[NODE_WIDTH] = {0};
    for (uint32_t k = 0; k < 3; k++) {
        for (uint32_t lane = 0; lane < NODE_WIDTH; lane++) {
            const float min = in->bounds[BOX_MIN + k][lane], max = in->bounds[BOX_MAX + k][lane];
            costs[lane] += max_f32(min - box.min[k], 0) + max_f32(box.max[k] - max, 0) + (max - min) * size_weight;
        }
    }
    uint32_t best = UINT32_MAX; /* the bits of a cost, which order as it does, with the lane in the lowest four */
    for (; lanes; lanes &= lanes - 1)
        best = min_u32(best, (float_bits(costs[lowest_bit(lanes)]) & (0U - NODE_WIDTH)) | lowest_bit(lanes));
    return best % NODE_WIDTH;
}

static void widen_lane(node *in, uint32_t lane, carom_aabb box) {
    for (uint32_t k = 0; k < 3; k++) {
        in->bounds[BOX_MIN + k][lane] = min_f32(box.min[k], in->bounds[BOX_MIN + k][lane]);
        in->bounds[BOX_MAX + k][lane] = max_f32(box.max[k], in->bounds[BOX_MAX + k][lane]);
    }
}

static bool is_full(const dynamic_tree *self, uint32_t index) { return link_at(self, index)->lanes == ALL_USED; }

static bool make_room_at_root(dynamic_tree *self, tree *into) {
    if (into->count == 0) *into = (tree){.root = take_node(self), .height = 1};
    if (!is_full(self, into->root)) return true;
    if (into->height == MAX_HEIGHT) return false;
    const uint32_t old_root = into->root;
    into->root = take_node(self);
    add_child(self, into->root, ++into->height, old_root, carom_node_bounds(node_at(self, old_root)));
    return true;
}

bool carom_dynamic_tree_insert(dynamic_tree *self, uint32_t which, item_source source, uint32_t record) {
    for (; self->index_limit <= record; self->index_limit++)
        *leaf_slot_of(self, self->index_limit) = NO_SLOT;
    node single;
    single.children[0] = record;
    source.gather_bounds(source.records, single.children, 1, (box_columns){single.bounds[0], NODE_WIDTH});
    const carom_aabb box = box_in_lane(&single, 0);
    if (isnan(box.min[X])) return true;

    tree *const into = &self->trees.trees[which];
    if (!make_room_at_root(self, into)) return false;
    uint32_t index = into->root;
    for (uint32_t height = into->height; height > 1; height--) {
        uint32_t lane = choose_lane(node_at(self, index), link_at(self, index)->lanes, box);
        if (is_full(self, node_at(self, index)->children[lane])) {
            const uint32_t halves = 1U << lane | 1U << lowest_bit(~link_at(self, index)->lanes);
            split(self, index, lane, height - 1);
            lane = choose_lane(node_at(self, index), halves, box);
        }
        widen_lane(node_at(self, index), lane, box);
        index = node_at(self, index)->children[lane];
    }
    add_child(self, index, 1, single.children[0], box);
    into->count++;
    self->trees.used |= 1U << which;
    return true;
}

/* Shrinks the boxes above a node, as far up as they change. */
static void refit(dynamic_tree *self, uint32_t index) {
    for (uint32_t slot; (slot = link_at(self, index)->parent) != NO_SLOT; index = slot / NODE_WIDTH) {
        node *const parent = node_at(self, slot / NODE_WIDTH);
        const carom_aabb before = box_in_lane(parent, slot % NODE_WIDTH), now = carom_node_bounds(node_at(self, index));
        if (memcmp(&before, &now, sizeof now) == 0) return;
        set_box_in_lane(parent, slot % NODE_WIDTH, now);
    }
}

void carom_dynamic_tree_remove(dynamic_tree *self, uint32_t which, uint32_t record) {
    uint32_t slot = *leaf_slot_of(self, record);
    if (slot == NO_SLOT) return;
    *leaf_slot_of(self, record) = NO_SLOT;
    if (--self->trees.trees[which].count == 0) self->trees.used &= ~(1U << which);
    while (slot != NO_SLOT) {
        const uint32_t index = slot / NODE_WIDTH;
        drop_child(self, index, slot % NODE_WIDTH);
        if (link_at(self, index)->lanes) {
            refit(self, index);
            return;
        }
        slot = link_at(self, index)->parent;
        free_node(self, index);
    }
}

/* Adds the items below a node to *items. */
static bool is_sound_below(const dynamic_tree *self, uint32_t index, uint32_t height,
                           uint32_t *items) { /* NOLINT(misc-no-recursion) */
    if (index >= self->node_end || link_at(self, index)->lanes == 0) return false;
    const node *const in = node_at(self, index);
    for (uint32_t lane = 0; lane < NODE_WIDTH; lane++) {
        const bool is_used = link_at(self, index)->lanes >> lane & 1;
        if (is_used == (bool)isnan(in->bounds[BOX_MIN + X][lane])) return false;
        if (!is_used) continue;
        const uint32_t child = in->children[lane], slot = index * NODE_WIDTH + lane;
        if (height == 1) {
            if (*leaf_slot_of(self, child & ITEM_INDEX_MASK) != slot) return false;
            ++*items;
            continue;
        }
        if (!is_sound_below(self, child, height - 1, items) || link_at(self, child)->parent != slot) return false;
        const carom_aabb outer = box_in_lane(in, lane), inner = carom_node_bounds(node_at(self, child));
        for (uint32_t k = 0; k < 3; k++)
            if (inner.min[k] < outer.min[k] || inner.max[k] > outer.max[k]) return false;
    }
    return true;
}

bool carom_dynamic_tree_is_sound(const dynamic_tree *self) {
    for (uint32_t which = 0; which < FOREST_TREES; which++) {
        const tree in = self->trees.trees[which];
        uint32_t items = 0;
        if ((self->trees.used >> which & 1) != (in.count > 0)) return false;
        if (in.count > 0 && (!is_sound_below(self, in.root, in.height, &items) || items != in.count)) return false;
    }
    return true;
}

void carom_dynamic_tree_copy(dynamic_tree *to, const dynamic_tree *from) {
    const dynamic_tree own = *to;
    *to = *from;
    to->nodes = own.nodes;
    to->links = own.links;
    to->leaf_slots = own.leaf_slots;
    copy_bytes(&to->nodes, &from->nodes, from->node_end * sizeof(node));
    copy_bytes(&to->links, &from->links, from->node_end * sizeof(node_link));
    copy_bytes(&to->leaf_slots, &from->leaf_slots, from->index_limit * sizeof(uint32_t));
}

void carom_dynamic_tree_release(host_link *host, dynamic_tree *self) {
    carom_buffer_release(host, &self->nodes);
    carom_buffer_release(host, &self->links);
    carom_buffer_release(host, &self->leaf_slots);
}
