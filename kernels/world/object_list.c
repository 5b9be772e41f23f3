/* Collecting the objects that are in some state, for the broadphase or for a tree. */
#include "object_list.h"

enum {
    OBJECTS_PER_TASK = SPLIT_SIZE(4096),
    LIST_BLOCK = 256, /* indices that are gathered at once */

    LAYER_SHIFT = 32 - LAYER_BITS
};

/* Room for whole vectors and for listing a whole page. It is an odd number of cache lines, so that the columns do not
 * compete for the same sets of the cache. */
static size_t stride_for(uint32_t count) { return ((size_t)count + PAGE_OBJECTS + 31) / 32 * 32 + 16; }

uint64_t carom_list_bytes(uint32_t count, bool has_tags) {
    return (uint64_t)stride_for(count) * (1U + BOX_FIELDS + has_tags) * sizeof(float);
}

list_columns carom_list_columns(void *scratch, uint32_t count, bool has_tags) {
    const size_t stride = stride_for(count);
    uint32_t *const words = scratch;
    return (list_columns){
        words, has_tags ? words + (1 + BOX_FIELDS) * stride : NULL, {(float *)scratch + stride, stride}};
}

static uint32_t next_page_with(const object_table *table, selection which, uint32_t from) {
    return next_bit(which == RESTING || which == UNSEARCHED ? table->occupied.data : table->busy.data, from,
                    table->page_count);
}

/* indices has room for a whole page. */
static uint32_t list_page(uint32_t page, uint64_t bits, uint32_t *indices) {
    if (bits == UINT64_MAX) {
        for (uint32_t i = 0; i < PAGE_OBJECTS; i++)
            indices[i] = page * PAGE_OBJECTS + i;
        return PAGE_OBJECTS;
    }
    uint8_t bytes[8];
    store_little_endian(bytes, bits, sizeof bytes);
    return bits ? current_batch_functions()->list_bits(bytes, PAGE_OBJECTS, page * PAGE_OBJECTS, indices) : 0;
}

/* A task's share begins after whole vectors, and so usually within a page. */
typedef struct list_share {
    uint32_t first, page, skipped;
    list_summary summary;
} list_share;

typedef struct list_job {
    const object_table *table;
    selection which;
    bool wants_bounds;
    list_columns list;
    list_share shares[MAX_WORKERS + 1];
} list_job;

static void add_summary(list_summary *sum, list_summary more) {
    *sum = (list_summary){sum->in_any | more.in_any, sum->in_all & more.in_all, sum->is_flat && more.is_flat};
}

static void gather_share(void *data, uint32_t task) {
    list_job *const job = data;
    const object_table *const table = job->table;
    const list_columns list = job->list;
    const uint32_t end = job->shares[task + 1].first;
    uint32_t indices[LIST_BLOCK + 2 * PAGE_OBJECTS], waiting = 0, page = job->shares[task].page,
                                                     skipped = job->shares[task].skipped;
    list_summary summary = {0, UINT32_MAX, true};
    for (uint32_t first = job->shares[task].first; first < end;) {
        const uint32_t count = min_u32(end - first, LIST_BLOCK);
        for (; waiting < count; page = next_page_with(table, job->which, page + 1)) {
            uint64_t bits = selected_in(page_at(table, page), job->which);
            for (; skipped > 0; skipped--)
                bits &= bits - 1;
            waiting += list_page(page, bits, indices + waiting);
        }
        const list_columns out = {list.handles + first,
                                  list.tags ? list.tags + first : NULL,
                                  {list.shapes.first + first, list.shapes.stride}};
        add_summary(&summary, current_world_functions()->gather_list(edited_records(table), indices, count,
                                                                     job->wants_bounds, out));
        first += count;
        waiting -= count;
        memmove(indices, indices + count, waiting * sizeof *indices);
    }
    job->shares[task].summary = summary;
}

list_summary carom_list_objects(host_link *host, const object_table *table, selection which, bool wants_bounds,
                                list_columns list, list_range range) {
    list_job job;
    job.table = table;
    job.which = which;
    job.wants_bounds = wants_bounds;
    job.list = list;
    const uint32_t tasks = tasks_for(host, range.count, OBJECTS_PER_TASK);
    for (uint32_t task = 0, page = next_page_with(table, which, 0), before = 0; task < tasks; task++) {
        const uint32_t start = share_start(range.count, tasks, task) / GATHER_WIDTH * GATHER_WIDTH;
        for (; start > 0; page = next_page_with(table, which, page + 1)) {
            const uint32_t count = count_flags(selected_in(page_at(table, page), which));
            if (before + count > start) break;
            before += count;
        }
        job.shares[task] = (list_share){.first = range.first + start, .page = page, .skipped = start - before};
    }
    job.shares[tasks].first = range.first + range.count;
    carom_host_run(host, tasks, gather_share, &job);
    for (uint32_t task = 1; task < tasks; task++)
        add_summary(&job.shares[0].summary, job.shares[task].summary);
    return job.shares[0].summary;
}

/* A counting sort, through a copy in which each index is labelled with its layer. Returns a bit for each layer. */
static uint32_t group_by_layer(layer_runs *runs, const object_record *records, uint32_t *indices, uint32_t count,
                               uint32_t *labelled) {
    uint32_t counts[4][CAROM_LAYER_COUNT] = {{0}}; /* four, so that neighbours do not wait for each other */
    for (uint32_t i = 0; i < count; i++)
        labelled[i] = records[indices[i]].tag << LAYER_SHIFT | indices[i];
    for (uint32_t i = 0; i < count; i++)
        counts[i % 4][labelled[i] >> LAYER_SHIFT]++;
    uint32_t next[CAROM_LAYER_COUNT], layers = 0;
    for (uint32_t layer = 0, total = 0; layer < CAROM_LAYER_COUNT; total += runs->counts[layer++]) {
        next[layer] = runs->firsts[layer] = total;
        runs->counts[layer] = counts[0][layer] + counts[1][layer] + counts[2][layer] + counts[3][layer];
        layers |= (uint32_t)(runs->counts[layer] > 0) << layer;
    }
    for (uint32_t i = 0; i < count && layers & (layers - 1); i++)
        indices[next[labelled[i] >> LAYER_SHIFT]++] = index_of(labelled[i]);
    return layers;
}

build_input carom_list_for_build(layer_runs *runs, const object_table *table, selection which, uint32_t count,
                                 void *scratch) {
    if (count == 0) return (build_input){.layers = 0};
    const list_columns list = carom_list_columns(scratch, count, false);
    uint32_t listed = 0, layers = 1;
    for (uint32_t page = next_page_with(table, which, 0); page < table->page_count;
         page = next_page_with(table, which, page + 1))
        listed += list_page(page, selected_in(page_at(table, page), which), list.handles + listed);
    CAROM_ASSERT(listed == count);
    *runs = (layer_runs){.counts = {count}};
    if (table->layers_used != 1)
        layers =
            group_by_layer(runs, stepped_records(table), list.handles, count, (uint32_t *)(void *)list.shapes.first);
    return (build_input){stepped_items(table), list.handles, runs->firsts, runs->counts, layers,
                         list.shapes.first,    false};
}
