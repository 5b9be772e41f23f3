/* Takes the searched objects through the resting tree. Each task writes its candidates to its own part of one buffer.
 * Tasks cannot allocate, so one whose part is too small only counts; then the parts grow, and all run again. */
#include "search.h"

enum {
    PROBES_PER_TASK = SPLIT_SIZE(256),
    LINES_PER_PROBE = 8 /* about as many cache lines as one probe reads near the leaves of a tree */
};

typedef struct probe_share {
    size_t first_hit;
    uint32_t hits, rejected; /* by masks */
} probe_share;

typedef struct probe_job {
    const pair_search *search;
    uint32_t tasks, limit, budget;
    probe_share shares[MAX_WORKERS];
} probe_job;

typedef struct probe_task {
    const probe_job *job;
    const uint32_t *handles, *tags; /* of the probes */
    carom_pair *out;
    uint32_t room, hits, rejected;
} probe_task;

/* Objects that have changed are still in the tree, with their old bounds. */
static bool take_hits(void *visitor, const uint32_t *probes, const uint32_t *items, uint32_t count) {
    probe_task *const task = visitor;
    const carom_world *const world = task->job->search->world;
    carom_pair kept[HIT_BLOCK];
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = index_of(items[i]);
        const bool is_met = world->masks.count == 0 ||
                            masks_meet(mask_entry_of(&world->masks, task->tags[probes[i]]),
                                       mask_entry_of(&world->masks, stepped_records(&world->objects)[index].tag));
        const bool is_current = !is_changed(&world->objects, index);
        kept[kept_count] = (carom_pair){task->handles[probes[i]], items[i]};
        kept_count += is_met & is_current;
    }
    if (kept_count > 0 && task->hits + kept_count <= task->room)
        memcpy(task->out + task->hits, kept, kept_count * sizeof *kept);
    task->hits += kept_count;
    task->rejected += count - kept_count;
    return task->hits <= task->job->limit && task->rejected <= task->job->budget;
}

static void probe_tree(void *data, uint32_t number) {
    probe_job *const job = data;
    const pair_search *const search = job->search;
    const carom_world *const world = search->world;
    uint32_t handles[HIT_BLOCK], rows[HIT_BLOCK];
    float bounds[BOX_FIELDS * HIT_BLOCK];
    probe_task task = {.job = job, .handles = handles, .room = world->hints.hit_room[number]};
    if (task.room > 0) task.out = (carom_pair *)world->hits.data + job->shares[number].first_hit;
    box_traversal traversal = {.nodes = world->resting.nodes.data,
                               .in = &world->resting.trees,
                               .layers = CAROM_ALL_LAYERS,
                               .probe_layers = rows,
                               .probes = {bounds, HIT_BLOCK},
                               .visit = take_hits,
                               .visitor = &task};
    const uint32_t end = share_start(search->searched, job->tasks, number + 1);
    for (uint32_t first = share_start(search->searched, job->tasks, number); first < end; first += HIT_BLOCK) {
        traversal.end = min_u32(end - first, HIT_BLOCK);
        task.tags = search->list.tags ? search->list.tags + first : NULL;
        for (uint32_t i = 0; i < traversal.end; i++) {
            handles[i] = index_of(search->list.handles[first + i]);
            rows[i] = task.tags ? world->edits.matrix.rows[task.tags[i] & LAYER_MASK] : CAROM_ALL_LAYERS;
        }
        current_world_functions()->gather_bounds(edited_records(&world->objects), handles, traversal.end,
                                                 traversal.probes);
        if (!current_bvh_functions()->traverse_boxes(&traversal)) break;
    }
    job->shares[number].hits = task.hits;
    job->shares[number].rejected = task.rejected;
}

static uint32_t keys_of_hits(const void *data, uint32_t first, uint32_t count, carom_pair *keys, uint32_t *unused) {
    (void)unused;
    const carom_world *const world = data;
    const carom_pair *const hits = (const carom_pair *)world->hits.data + first;
    candidates list;
    for (size_t i = 0; i < count; i++) {
        list.a[i] = hits[i].a;
        list.b[i] = hits[i].b;
    }
    list.count = count;
    return carom_keys_of_touching(&world->objects, &list, keys);
}

static bool make_room_for_hits(carom_world *world, probe_job *job) {
    uint64_t total = 0;
    for (uint32_t task = 0; task < job->tasks; total += world->hints.hit_room[task++])
        job->shares[task].first_hit = (size_t)total;
    if (reserve_bytes(&world->host, &world->hits, total * sizeof(carom_pair), 0)) return true;
    memset(world->hints.hit_room, 0, sizeof world->hints.hit_room);
    return false;
}

/* Closes the gaps between the tasks' parts. */
static void add_hits(pair_search *self, const probe_job *job) {
    carom_pair *const hits = self->world->hits.data;
    uint32_t count = job->shares[0].hits;
    for (uint32_t task = 1; task < job->tasks; count += job->shares[task++].hits)
        if (job->shares[task].hits > 0)
            memmove(hits + count, hits + job->shares[task].first_hit, job->shares[task].hits * sizeof *hits);
    carom_add_candidates(self, (key_list){keys_of_hits, self->world, count});
}

bool carom_probe_resting(pair_search *self) {
    carom_world *const world = self->world;
    probe_job job;
    job.search = self;
    job.tasks = tasks_for(&world->host, self->searched, PROBES_PER_TASK);
    job.limit = carom_candidate_limit(&world->host);
    job.budget = carom_candidate_budget(world, world->objects.count);
    if (job.tasks == 1)
        warm_up(world->resting.nodes.data, world->resting.node_end * sizeof(node),
                (size_t)self->searched * LINES_PER_PROBE);
    for (bool fits = false; !fits;) {
        if (!make_room_for_hits(world, &job)) {
            self->status = CAROM_OUT_OF_MEMORY;
            return true;
        }
        carom_host_run(&world->host, job.tasks, probe_tree, &job);
        uint64_t hits = 0, rejected = 0;
        for (uint32_t task = 0; task < job.tasks; task++) {
            hits += job.shares[task].hits;
            rejected += job.shares[task].rejected;
        }
        if (rejected > job.budget || hits > job.limit) return false;
        fits = true;
        for (uint32_t task = 0; task < job.tasks; task++) {
            if (job.shares[task].hits <= world->hints.hit_room[task]) continue;
            world->hints.hit_room[task] = job.shares[task].hits + job.shares[task].hits / 4 + HIT_BLOCK;
            fits = false;
        }
    }
    add_hits(self, &job);
    return true;
}
