/* A node is made by splitting its items in two, and then the largest part again, until it has eight parts or only
 * leaves.
 *
 * Nodes are first drafted in a block in which each range of items has room for the most nodes that it can need. So no
 * task waits for another, and their order does not matter. The drafts are then copied together, depth first. */
#include "sah_build.h"

#include "../functions.h"

enum {
    TASK_ITEMS = 4096, /* a task builds the whole subtree of at most this many items, or else just one node */

    /* From this depth on, splits are even. The largest of eight parts then has at most 4 / 11 of the items, so
     * EVEN_LEVELS more levels bring 2^26 items down to a leaf, whatever their places. */
    EVEN_LEVELS = 16,
    EVEN_DEPTH = MAX_DEPTH - 1 - EVEN_LEVELS
};

/* The items below one node, and where that is drafted. */
typedef struct subtree {
    uint32_t first, count, draft, depth;
} subtree;

/* A node before its children have their places. A lane that is not in use has no items. */
typedef struct node_draft {
    float bounds[BOX_FIELDS][NODE_WIDTH];
    uint32_t firsts[NODE_WIDTH], counts[NODE_WIDTH]; /* of the items below each lane */
} node_draft;

typedef struct sah_builder {
    const sah_input *input;
    const bvh_functions *functions;
    node_draft *drafts;
    const subtree *tasks;
} sah_builder;

/* A node with an inner child is full, and any node has more than eight items. By induction, this many are enough. */
static uint32_t most_nodes(uint32_t count, uint32_t leaf_size) {
    return count > leaf_size ? (count - 1) / (NODE_WIDTH - 1) : 0;
}

/* Lists the subtrees of a drafted node's inner children, and returns how many. */
CAROM_OUTLINE uint32_t list_children(const sah_builder *self, subtree parent, subtree *out) {
    const node_draft *const draft = &self->drafts[parent.draft];
    uint32_t count = 0;
    for (uint32_t lane = 0, next = parent.draft + 1; lane < NODE_WIDTH; lane++) {
        if (draft->counts[lane] <= self->input->leaf_size) continue;
        out[count++] = (subtree){draft->firsts[lane], draft->counts[lane], next, parent.depth + 1};
        next += most_nodes(draft->counts[lane], self->input->leaf_size);
    }
    return count;
}

/* Writes one lane of a draft, and returns its priority for the next split: its area, or its count where splits are even
 * or it has no area. */
static double set_part(node_draft *draft, uint32_t lane, const sah_box *box, uint32_t first, uint32_t count,
                       bool evenly) {
    double sides[3];
    for (uint32_t k = 0; k < 3; k++) {
        const float min = box->min[k], max = -box->minus_max[k];
        draft->bounds[BOX_MIN + k][lane] = min > -FAR_AWAY ? min : -INFINITY;
        draft->bounds[BOX_MAX + k][lane] = max < FAR_AWAY ? max : INFINITY;
        sides[k] = (double)max - (double)min;
    }
    draft->firsts[lane] = first;
    draft->counts[lane] = count;
    const double area = (sides[X] + sides[Y]) * sides[Z] + sides[X] * sides[Y];
    return evenly || area == 0 ? count : area;
}

CAROM_OUTLINE void draft_node(const sah_builder *self, subtree range) {
    const sah_input *const input = self->input;
    const bool evenly = range.depth >= EVEN_DEPTH;
    node_draft *const draft = &self->drafts[range.draft];
    CAROM_ASSERT(range.depth < MAX_DEPTH);
    memset(draft->counts, 0, sizeof draft->counts);
    draft->firsts[0] = range.first;
    draft->counts[0] = range.count;
    double priorities[NODE_WIDTH] = {0};
    CAROM_KEEP_LOOP
    for (uint32_t lanes = 1; lanes < NODE_WIDTH; lanes++) {
        uint32_t largest = lanes;
        CAROM_KEEP_LOOP
        for (uint32_t lane = 0; lane < lanes; lane++)
            if (draft->counts[lane] > input->leaf_size && priorities[lane] >= priorities[largest]) largest = lane;
        if (largest == lanes) break;
        const uint32_t first = draft->firsts[largest], count = draft->counts[largest];
        sah_halves halves;
        self->functions->sah_split(input->items + first, count, input->leaf_size, evenly, &halves);
        const uint32_t left = halves.left_count;
        priorities[largest] = set_part(draft, largest, &halves.left, first, left, evenly);
        priorities[lanes] = set_part(draft, lanes, &halves.right, first + left, count - left, evenly);
    }
    for (uint32_t lane = 0; lane < NODE_WIDTH; lane++)
        if (draft->counts[lane] > 0 && draft->counts[lane] <= input->leaf_size)
            input->make_leaf(input->maker, input->items, draft->firsts[lane], draft->counts[lane]);
}

/* One task's drafts lie together, depth first, and so touch few pages. Returns their end. */
CAROM_OUTLINE uint32_t draft_subtree(const sah_builder *self, subtree range) { /* NOLINT(misc-no-recursion) */
    draft_node(self, range);
    subtree children[NODE_WIDTH];
    uint32_t end = range.draft + 1;
    for (uint32_t i = 0, count = list_children(self, range, children); i < count; i++) {
        children[i].draft = end;
        end = draft_subtree(self, children[i]);
    }
    return end;
}

static void run_draft_task(void *data, uint32_t index) {
    const sah_builder *const self = data;
    if (self->tasks[index].count > TASK_ITEMS)
        draft_node(self, self->tasks[index]);
    else
        draft_subtree(self, self->tasks[index]);
}

static uint32_t most_tasks(uint32_t count) { return count / TASK_ITEMS * NODE_WIDTH + 1; }

/* Level by level, while ranges are large. lists has room for twice most_tasks. */
static void draft_tree(host_link *host, sah_builder *self, subtree root, subtree *lists) {
    subtree *tasks = lists, *next = lists + most_tasks(root.count);
    tasks[0] = root;
    for (uint32_t count = 1; count > 0;) {
        self->tasks = tasks;
        carom_host_run(host, count, run_draft_task, self);
        uint32_t next_count = 0;
        for (uint32_t i = 0; i < count; i++)
            if (tasks[i].count > TASK_ITEMS) next_count += list_children(self, tasks[i], next + next_count);
        subtree *const done = tasks;
        tasks = next;
        next = done;
        count = next_count;
    }
}

/* Copies a subtree's drafts to the nodes from index on, and returns their end. With no nodes it only counts. */
/* NOLINTNEXTLINE(misc-no-recursion) */
CAROM_OUTLINE uint32_t copy_subtree(const sah_builder *self, subtree range, node *nodes, uint32_t index) {
    const node_draft *const draft = &self->drafts[range.draft];
    subtree children[NODE_WIDTH];
    list_children(self, range, children);
    if (nodes) memcpy(nodes[index].bounds, draft->bounds, sizeof draft->bounds);
    uint32_t end = index + 1, lane = 0;
    for (uint32_t child = 0; lane < NODE_WIDTH && draft->counts[lane] > 0; lane++) {
        const bool is_leaf = draft->counts[lane] <= self->input->leaf_size;
        if (nodes) {
            nodes[index].children[lane] = is_leaf ? packed_reference(draft->firsts[lane], draft->counts[lane]) : end;
            nodes[index].layers[lane] = 1;
        }
        if (is_leaf) continue;
        if (range.count <= TASK_ITEMS) children[child].draft = range.draft + (end - index);
        end = copy_subtree(self, children[child++], nodes, end);
    }
    if (nodes) clear_lanes(&nodes[index], lane, NODE_WIDTH);
    return end;
}

bool carom_sah_build(host_link *host, const sah_input *input, sah_tree *out) {
    CAROM_ASSERT(input->count > input->leaf_size);
    const subtree root = {0, input->count, 0, 0};
    const uint32_t drafts = most_nodes(input->count, input->leaf_size);
    const uint64_t size =
        (uint64_t)drafts * sizeof(node_draft) + (uint64_t)2 * most_tasks(input->count) * sizeof(subtree);
    sah_builder self = {input, current_bvh_functions(), NULL, NULL};
    self.drafts = size <= SIZE_MAX / 2 ? carom_host_allocate(host, (size_t)size) : NULL;
    if (!self.drafts) return false;
    draft_tree(host, &self, root, (subtree *)(void *)(self.drafts + drafts));
    out->node_count = copy_subtree(&self, root, NULL, 0);
    out->nodes = carom_host_allocate(host, out->node_count * sizeof(node));
    if (out->nodes) copy_subtree(&self, root, out->nodes, 0);
    carom_host_release(host, self.drafts, (size_t)size);
    return out->nodes != NULL;
}
