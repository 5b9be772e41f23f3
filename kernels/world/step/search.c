/* Stage 2: finds the pairs of the searched objects. They meet each other and the idle ones in one sweep of the
 * broadphase. They meet the still and the held ones by probing those objects' trees, or if that would cost more, in the
 * same sweep. */
#include "stages.h"

enum {
    SWEPT_PER_TASK = SPLIT_SIZE(12288),
    PROBES_PER_TASK = SPLIT_SIZE(2048),
    LINES_PER_PROBE = 8, /* about as many cache lines as one probe reads near the leaves of a tree */

    /* The most candidates that are kept, for each awake object and for each of their pairs. */
    CANDIDATES_PER_OBJECT = 8,
    CANDIDATES_PER_PAIR = 4
};

typedef struct pair_search {
    carom_world *world;
    row_search rows;
    const box_row *boxes; /* what the searched objects are searched as: their fat boxes, or their records */
    uint32_t *listed;     /* the indices of the searched objects, and then of those that are swept with them */
    uint32_t searched;
} pair_search;

/* Probing */

typedef struct probe_job {
    const pair_search *search;
    const forest *trees;
    const node *nodes;
    bool is_held_tree;
    uint64_t most_rejected; /* by the filter; with more, a sweep is quicker, as that can split by the filter */
} probe_job;

enum {
    FULL_BUCKET = 24, /* a probe with more hits hands them over during the traversal */
    BUCKET_ROOM = FULL_BUCKET + LARGEST_LEAF,
    BUCKET_PIECE = 4,    /* items that are copied at once; most probes have fewer */
    JOINED_BUCKETS = 16, /* whose hits go to the narrow phase at once */
    JOINED_ITEMS = JOINED_BUCKETS * FULL_BUCKET
};

/* A task's scratch for one block of probes. */
typedef struct probe_block {
    region_traversal traversal;
    const probe_job *job;
    pair_output *out;
    uint32_t handles[MOST_PROBES];
    uint8_t numbers[MOST_PROBES];
    float bounds[BOX_FIELDS * MOST_PROBES];
    region regions[MOST_PROBES];
    uint32_t counts[MOST_PROBES], buckets[MOST_PROBES * BUCKET_ROOM];
    uint32_t items[JOINED_ITEMS + BUCKET_PIECE], probes[JOINED_ITEMS + BUCKET_PIECE];
} probe_block;

/* Turns the buckets of some probes into pairs, and empties them. Returns false to stop. */
static bool take_hits(probe_block *block, uint32_t first, uint32_t probe_count) {
    const object_table *const table = &block->job->search->world->objects;
    const bool may_have_escaped = block->job->is_held_tree;
    const item_buckets some = {block->buckets + (size_t)first * BUCKET_ROOM, block->counts + first, BUCKET_ROOM, 0};
    const uint32_t count = join_buckets(&some, probe_count, BUCKET_PIECE, block->items, block->probes);
    memset(some.counts, 0, probe_count * sizeof *some.counts);
    pair_output *const out = block->out;
    if (!has_room(out, count)) return false;
    carom_pair *const keys = out->pairs + out->count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = index_of(block->items[i]);
        keys[kept] = ordered_pair(index_of(block->handles[first + block->probes[i]]), index);
        kept += !may_have_escaped || HAS_FLAG(table, held, index);
    }
    commit_pairs(out, kept, out->narrow != NULL);
    return out->rejected <= block->job->most_rejected;
}

static bool empty_bucket(region_traversal *traversal, uint32_t probe) {
    return take_hits((probe_block *)(void *)traversal, probe, 1);
}

static bool probe_tree(const void *data, column_search *task, uint32_t number) {
    const probe_job *const job = data;
    const pair_search *const search = job->search;
    if (task->out.rejected > job->most_rejected) return true;
    task->scratch.used = 0;
    take_narrow_scratch(task);
    probe_block *const block = take_or_null(&task->scratch, sizeof *block);
    if (!block) return false;

    const uint32_t first = number * MOST_PROBES, count = min_u32(search->searched - first, MOST_PROBES);
    block->job = job;
    block->out = &task->out;
    memcpy(block->handles, search->listed + first, count * sizeof *block->handles);
    current_world_functions()->gather_bounds(search->boxes, block->handles, count,
                                             (box_columns){block->bounds, MOST_PROBES});
    for (uint32_t i = 0; i < count; i++) {
        block->numbers[i] = (uint8_t)i;
        block->counts[i] = 0;
        block->regions[i].as.box = box_in_columns(block->bounds, MOST_PROBES, i);
        block->regions[i].layers =
            search->world->edits.matrix.rows[layer_of(search->boxes[index_of(block->handles[i])].tag)];
    }
    tree_view view;
    view_nodes(&view, job->nodes, 0);
    view_forest(&view, job->trees);
    const item_buckets hits = {block->buckets, block->counts, BUCKET_ROOM, FULL_BUCKET};
    block->traversal.plan = (region_plan){.kind = REGION_BOX,
                                          .fit = TESTS_BOUNDS,
                                          .regions = block->regions,
                                          .probes = block->numbers,
                                          .count = count,
                                          .hits = hits,
                                          .empty_bucket = empty_bucket};
    bool goes_on = current_bvh_functions()->traverse_regions(&block->traversal, &view);
    for (uint32_t done = 0; goes_on && done < count; done += JOINED_BUCKETS)
        goes_on = take_hits(block, done, min_u32(count - done, JOINED_BUCKETS));
    return !task->out.full;
}

/* What it costs to take some objects and their own pairs along in the sweep. */
static uint64_t sweeping_cost(uint32_t objects, uint32_t pairs) {
    return (uint64_t)objects * SWEEP_COST + (uint64_t)pairs * PAIR_COST / 2;
}

/* Sets *is_done, unless the filter rejects so many hits that the sweep is quicker after all. */
static carom_status probe(pair_search *self, probe_job job, uint64_t cost_of_sweep, bool *is_done) {
    carom_world *const world = self->world;
    const search_totals before = self->rows.totals;
    const uint32_t tasks = tasks_for(&world->host, self->searched, PROBES_PER_TASK);
    job.search = self;
    job.most_rejected = cost_of_sweep / PAIR_COST;
    const carom_status status = carom_search_blocks(world->broadphase, &self->rows, probe_tree, &job,
                                                    (self->searched + MOST_PROBES - 1) / MOST_PROBES, tasks);
    *is_done = self->rows.totals.rejected - before.rejected <= job.most_rejected;
    if (!*is_done) self->rows.totals = before;
    return status;
}

/* An upper bound on the probes that get past the root of a tree: those whose layer collides with one in the tree. */
static uint32_t count_probes(const pair_search *self, const forest *trees) {
    const carom_world *const world = self->world;
    uint32_t probes = 0;
    FOR_EACH_INDEX(0, world->objects.layers_used, layer)
        if (world->edits.matrix.rows[layer] & trees->used)
            probes += world->objects.layer_counts[layer] - trees->counts[layer];
    return min_u32(probes, self->searched);
}

static carom_status probe_still(pair_search *self, bool *is_done) {
    const still_objects *const still = &self->world->still;
    const uint32_t probes = count_probes(self, &still->tree.trees);
    const uint64_t cost_of_sweep = sweeping_cost(still->count, still->linked_count);
    *is_done = probes == 0;
    if (probes == 0 || cost_of_sweep < probing_cost(probes, still->count)) return CAROM_OK;
    warm_up(still->tree.nodes.data, still->tree.node_end * sizeof(node), (size_t)probes * LINES_PER_PROBE);
    return probe(self, (probe_job){.trees = &still->tree.trees, .nodes = still->tree.nodes.data}, cost_of_sweep,
                 is_done);
}

/* Its hits are those of fat boxes, so they need the narrow phase even if all objects are boxes. */
static carom_status probe_held(pair_search *self, const narrow_phase *narrow, bool *is_done) {
    const held_objects *const holds = &self->world->holds;
    const narrow_phase *const usual = self->rows.narrow;
    self->rows.narrow = narrow;
    const carom_status status =
        probe(self, (probe_job){.trees = &holds->trees, .nodes = holds->nodes.data, .is_held_tree = true},
              sweeping_cost(holds->count, holds->candidate_count), is_done);
    self->rows.narrow = usual;
    return status;
}

/* Sweeping */

typedef struct bounds_job {
    const carom_world *world;
    const uint32_t *indices;
    uint32_t count, tasks;
} bounds_job;

static void write_share_of_bounds(void *data, uint32_t task) {
    const bounds_job *const job = data;
    const uint32_t first = share_start(job->count, job->tasks, task),
                   end = share_start(job->count, job->tasks, task + 1);
    current_world_functions()->write_bounds(edited_records(&job->world->objects), job->indices + first, end - first,
                                            job->world->holds.boxes.data);
}

static uint32_t pad_indices(uint32_t *indices, uint32_t count) {
    for (uint32_t k = 0; k < PADDING; k++)
        indices[count + k] = indices[0];
    return count;
}

/* Appends the idle objects to the list, and the still ones if it is asked to. Returns the new count. */
static uint32_t list_unsearched(const pair_search *self, bool with_still) {
    const object_table *const table = &self->world->objects;
    const uint64_t *const searched = self->world->lists.searched.data;
    uint32_t count = self->searched;
    FOR_EACH_BIT((with_still ? table->occupied : table->busy).data, 0, table->page_count, page) {
        const page_flags *const flags = page_at(table, page);
        const uint64_t left_out = searched[page] | flags->held | (with_still ? 0 : flags->still);
        count = append_set_bits(self->listed, count, page * PAGE_OBJECTS, flags->live & ~left_out);
    }
    return count;
}

/* The layers that collide with any of some layers, and with all of them. */
typedef struct layer_reach {
    uint32_t any, all;
} layer_reach;

static layer_reach reach_of(const carom_world *world, uint32_t layers) {
    const uint32_t *const rows = world->edits.matrix.rows;
    layer_reach reach = {0, CAROM_ALL_LAYERS};
    FOR_EACH_INDEX(0, layers, layer)
        reach = (layer_reach){reach.any | rows[layer], reach.all & rows[layer]};
    return reach;
}

/* The broadphase reads the records themselves if they are all bounds, or all spheres. Otherwise it reads the boxes, of
 * which those of the held objects, and in a renewal all that are searched, are there already. */
static carom_status sweep(pair_search *self, const selection *chosen, pair_filter *filter, bool with_still,
                          bool with_held) {
    carom_world *const world = self->world;
    const object_table *const table = &world->objects;
    const uint32_t unheld = chosen->idle > 0 || with_still ? list_unsearched(self, with_still) : self->searched;
    const uint32_t count = unheld + (with_held ? carom_objects_list(table, HELD, self->listed + unheld) : 0);
    box_list list = {.rows = edited_records(table),
                     .indices = self->listed,
                     .count = pad_indices(self->listed, count),
                     .radius_limit = FLT_MAX};

    if (table->shapes_used == ONLY_SPHERES && !chosen->renews_holds) {
        list.form = SPHERE_FORM;
    } else if (table->shapes_used >> CAROM_SHAPE_SPHERE & 1 || chosen->renews_holds) {
        if (!carom_reserve_holds(world, index_limit_of(table), 0)) return CAROM_OUT_OF_MEMORY;
        const uint32_t first = chosen->renews_holds ? self->searched : 0;
        bounds_job job = {world, self->listed + first, unheld - first,
                          tasks_for(&world->host, unheld - first, SWEPT_PER_TASK)};
        carom_host_run(&world->host, job.tasks, write_share_of_bounds, &job);
        list.rows = world->holds.boxes.data;
    }

    /* Awake objects that never pair with each other, such as debris, are swept only against the rest. */
    const uint32_t own = layers_in_use(world, chosen->searches_all),
                   still = with_still ? world->still.tree.trees.used : 0;
    const bool is_between = !(reach_of(world, own).any & own);
    const uint32_t others = is_between && chosen->idle == 0 && !with_held ? still : still | own;
    if (others & ~reach_of(world, is_between ? own : others).all) filter->rows = edited_records(table);
    if (count > self->searched && !is_between) filter->searched = world->lists.searched.data;
    self->rows.filter = filter->rows || filter->searched ? filter : NULL;
    return carom_sweep_rows(world->broadphase, &self->rows, &list, is_between ? self->searched : 0,
                            tasks_for(&world->host, count, SWEPT_PER_TASK));
}

/* The stage */

static size_t most_candidates(const carom_world *world, uint32_t awake) {
    const uint64_t most =
        (uint64_t)awake * CANDIDATES_PER_OBJECT + (uint64_t)unlinked_count(world) * CANDIDATES_PER_PAIR;
    return most < INT32_MAX ? (size_t)most : INT32_MAX;
}

/* False if out of memory. */
static bool list_searched(pair_search *self) {
    carom_world *const world = self->world;
    const object_table *const table = &world->objects;
    if (!reserve_bytes(&world->host, &world->scratch, ((uint64_t)table->count + PADDING) * sizeof(uint32_t), 0))
        return false;
    self->listed = world->scratch.data;
    FOR_EACH_PAGE(table, busy, page) {
        const uint64_t searched = ((const uint64_t *)world->lists.searched.data)[page] & page_at(table, page)->live;
        self->searched = append_set_bits(self->listed, self->searched, page * PAGE_OBJECTS, searched);
    }
    return true;
}

carom_status carom_search(carom_world *world, const selection *chosen, findings *out) {
    *out = (findings){0};
    if (chosen->searched == 0) return CAROM_OK;
    const object_table *const table = &world->objects;
    const bool meets_still = world->still.count > 0 && !chosen->searches_all;
    const bool meets_held = world->holds.count > 0 && !chosen->renews_holds;
    const narrow_phase narrow = carom_narrow_phase_of_objects(table);
    const bool filters_hits = world->masks.count > 0 || table->has_groups; /* a tree applies the layers itself */
    pair_filter filter = {filters_hits ? edited_records(table) : NULL, world->edits.matrix.rows,
                          mask_entries(&world->masks), NULL};
    pair_search self = {world, {.host = &world->host, .filter = filter.rows ? &filter : NULL}, NULL, NULL, 0};
    if (chosen->renews_holds) {
        self.boxes = world->holds.boxes.data;
        self.rows.max_pairs = most_candidates(world, chosen->searched);
    } else {
        self.boxes = edited_records(table);
        self.rows.max_pairs = world->host.options.max_pairs;
        self.rows.narrow = table->shapes_used == ONLY_BOXES ? NULL : &narrow;
    }
    if ((meets_held && !carom_build_held_tree(world)) || !list_searched(&self)) return CAROM_OUT_OF_MEMORY;
    CAROM_ASSERT(self.searched == chosen->searched);

    bool has_met_still = !meets_still, has_met_held = !meets_held;
    carom_status status = meets_still ? probe_still(&self, &has_met_still) : CAROM_OK;
    if (status == CAROM_OK && meets_held) status = probe_held(&self, &narrow, &has_met_held);
    if (status == CAROM_OK) status = sweep(&self, chosen, &filter, !has_met_still, !has_met_held);
    *out = (findings){.touching = (uint32_t)self.rows.totals.pairs, .candidates = self.rows.totals.allowed};
    return status;
}
