/* The public functions of the broadphase. docs/broadphase.md explains the method. */
#include "../shapes/primitives/aabb.h"
#include "state.h"

/* Testing every pair is quickest while a set has no more boxes than this. */
enum { FEW_BOXES = 72 };

/* Boxes that make a task worth waking a thread for. */
enum { BOXES_PER_TASK = 4096 };

/* What counting and sorting boxes into cells costs beyond copying them into one, in the planner's unit. */
#define GRID_COST 0.2f

static size_t object_size(const host_link *host) {
    return sizeof(carom_broadphase) + host->options.workers * sizeof(column_task);
}

carom_status carom_broadphase_create(const carom_options *options, carom_broadphase **out) {
    host_link host;
    if (out) *out = NULL;
    if (!out || carom_host_link(&host, options) != CAROM_OK) return CAROM_INVALID_ARGUMENT;
    carom_broadphase *const broadphase = carom_host_allocate(&host, object_size(&host));
    if (!broadphase) return CAROM_OUT_OF_MEMORY;
    memset(broadphase, 0, object_size(&host));
    broadphase->host = host;
    *out = broadphase;
    return CAROM_OK;
}

void carom_release_pairs(host_link *host, carom_broadphase *broadphase) {
    for (uint32_t t = 0; t < broadphase->host.options.workers; t++)
        carom_buffer_release(host, &broadphase->tasks[t].pairs);
}

void carom_broadphase_destroy(carom_broadphase *broadphase) {
    if (!broadphase) return;
    host_link *const host = &broadphase->host;
    carom_release_pairs(host, broadphase);
    for (uint32_t t = 0; t < host->options.workers; t++)
        carom_buffer_release(host, &broadphase->tasks[t].scratch);
    RELEASE_BUFFERS(host, &broadphase->cursors, &broadphase->records, &broadphase->shapes);
    for (uint32_t side = 0; side < SIDES; side++)
        carom_buffer_release(host, &broadphase->culled[side]);
    carom_host_release(host, broadphase, object_size(host));
}

static bool make_list(const carom_aabbs *boxes, uint32_t first_id, box_list *out) {
    const shape_view set = view_of_aabbs(boxes);
    *out = (box_list){.first_id = first_id, .count = set.count};
    memcpy(out->fields, set.arrays, sizeof out->fields);
    return set.usable;
}

static void swap_members(carom_pair *pairs, size_t count) {
    for (size_t i = 0; i < count; i++)
        pairs[i] = (carom_pair){pairs[i].b, pairs[i].a};
}

/* Gives a few boxes, or a few against many, to the all-pairs kernel. */
static carom_status find_by_all_pairs(carom_broadphase *broadphase, pair_request *request) {
    /* The kernel runs its vectors along the second set, so that should be the larger. */
    const box_list *const sides = request->boxes.sides;
    const bool between = request->between, swapped = between && sides[0].count > sides[1].count;
    const box_list *const a = &sides[swapped], *const b = &sides[between && !swapped];
    carom_broadphase_statistics *const out = &request->statistics;
    buffer *const result = &broadphase->tasks[0].pairs;
    uint32_t invalid = 0;
    all_pairs_job job = {.a_count = a->count, .b_count = b->count, .within = !between, .invalid = &invalid};
    memcpy(job.a, a->fields, sizeof job.a);
    memcpy(job.b, b->fields, sizeof job.b);
    for (;;) {
        job.pairs = result->data;
        job.capacity = result->size / sizeof(carom_pair);
        const size_t found = request->all_pairs(&job);
        out->pairs = found;
        if (found > broadphase->host.options.max_pairs) return CAROM_LIMIT_EXCEEDED;
        if (found <= job.capacity) break;
        if (!reserve_bytes(&broadphase->host, result, (out->pairs + PADDING) * 3 / 2 * sizeof(carom_pair), 0))
            return CAROM_OUT_OF_MEMORY;
    }
    if (swapped) swap_members(job.pairs, (size_t)out->pairs);
    out->invalid = invalid;
    out->candidates = between ? (uint64_t)a->count * b->count : (uint64_t)a->count * (a->count - 1) / 2;
    return CAROM_OK;
}

bool carom_partition_boxes(carom_broadphase *broadphase, worker_team workers, const box_group *boxes,
                           const box_sample *sample) {
    partition *const top = &broadphase->top;
    if (!reserve_bytes(workers.host, &broadphase->cursors, carom_cursor_bytes(&top->grid, boxes, workers.tasks), 0))
        return false;
    top->cursors = broadphase->cursors.data;
    carom_count_copies(workers, boxes, sample, top);

    if (!reserve_bytes(workers.host, &broadphase->records, record_bytes(top->copies), 0)) return false;
    top->records = broadphase->records.data;
    if (top->copies) carom_make_copies(workers, boxes, top);
    return true;
}

static uint32_t count_tasks(const host_link *host, const box_group *boxes) {
    return tasks_for(host, group_size(boxes), BOXES_PER_TASK);
}

bool carom_cut_into_columns(carom_broadphase *broadphase, worker_team workers, const box_group *boxes) {
    partition *const top = &broadphase->top;
    box_sample sample;
    carom_draw_sample(boxes, 0, &sample);
    carom_measure_sample(&sample, &top->stats);
    if (!carom_plan_shells(&sample, &top->stats, group_size(boxes), 0, &top->grid))
        carom_plan_grid(&top->stats, boxes, sample.valid_share, GRID_COST, &top->grid);
    if (!carom_partition_boxes(broadphase, workers, boxes, &sample)) return false;
    carom_share_columns(broadphase, workers);
    return true;
}

carom_status carom_search_for_request(carom_broadphase *broadphase, pair_request *request, cell_function *search,
                                      const void *data, column_search start) {
    start.functions = request->workers.functions;
    start.out.narrow = request->narrow;
    const column_method method = {search, data, start, broadphase->host.options.max_pairs};
    search_totals totals = {.copies = broadphase->top.copies, .depth = 1};
    const carom_status status = carom_search_columns(broadphase, request->workers, &method, &totals);
    carom_broadphase_statistics *const out = &request->statistics;
    out->invalid -= broadphase->top.valid;
    out->pairs = totals.pairs;
    out->columns = totals.columns;
    out->copies = totals.copies;
    out->candidates = totals.candidates;
    out->depth = totals.depth;
    return status;
}

static carom_status find_by_columns(carom_broadphase *broadphase, pair_request *request) {
    const box_group *const boxes = &request->boxes;
    request->workers.tasks = count_tasks(&broadphase->host, boxes); /* culling may have left fewer boxes */
    if (!carom_cut_into_columns(broadphase, request->workers, boxes)) return CAROM_OUT_OF_MEMORY;
    const column_search start = {.form = boxes->sides[0].form,
                                 .scratch.budget =
                                     scratch_budget(&broadphase->top, request->statistics.boxes, request->spent),
                                 .out.second_id = boxes->sides[1].first_id};
    return carom_search_for_request(broadphase, request, carom_search_top_column, &broadphase->top, start);
}

carom_status carom_run_request(carom_broadphase *broadphase, pair_request *request) {
    const box_list *const front = &request->boxes.sides[0], *const back = &request->boxes.sides[request->between];
    if (!front->count || !back->count) {
        request->statistics.invalid = 0;
        return CAROM_OK;
    }
    if (request->between && !carom_cull_sides(broadphase, request)) return CAROM_OUT_OF_MEMORY;
    if (!front->count || !back->count) return CAROM_OK;
    const bool few = min_u32(front->count, back->count) <= FEW_BOXES && !front->records && !back->records;
    return few && request->all_pairs ? find_by_all_pairs(broadphase, request) : find_by_columns(broadphase, request);
}

carom_status carom_start_request(carom_broadphase *broadphase, pair_request *request) {
    const uint64_t boxes = (uint64_t)request->boxes.sides[0].count + request->boxes.sides[1].count;
    if (boxes > CAROM_MAX_BOXES) return CAROM_LIMIT_EXCEEDED;
    request->workers = (worker_team){current_broadphase_functions(), &broadphase->host,
                                     count_tasks(&broadphase->host, &request->boxes)};
    request->spent = 0;
    request->statistics = (carom_broadphase_statistics){.boxes = boxes, .invalid = boxes};
    enter_library(&broadphase->host);
    return CAROM_OK;
}

carom_status carom_finish_request(carom_broadphase *broadphase, const pair_request *request, carom_status status,
                                  carom_pairs *out) {
    leave_library(&broadphase->host);
    if (status == CAROM_LIMIT_EXCEEDED) carom_release_pairs(&broadphase->host, broadphase); /* they may be huge */
    if (status != CAROM_OK) return status;
    broadphase->statistics = request->statistics;
    *out = (carom_pairs){broadphase->tasks[0].pairs.data, (size_t)request->statistics.pairs};
    return CAROM_OK;
}

/* b is NULL for the pairs within a. */
static carom_status find_boxes(carom_broadphase *broadphase, const carom_aabbs *a, const carom_aabbs *b,
                               carom_pairs *out) {
    pair_request request;
    request.boxes.sides[1] = (box_list){0};
    if (!broadphase || !out || !make_list(a, 0, &request.boxes.sides[0])) return CAROM_INVALID_ARGUMENT;
    if (b && !make_list(b, a->count, &request.boxes.sides[1])) return CAROM_INVALID_ARGUMENT;
    request.between = b != NULL;
    request.narrow = NULL;
    request.all_pairs = current_broadphase_functions()->aabbs_all_pairs;
    const carom_status status = carom_start_request(broadphase, &request);
    if (status != CAROM_OK) return status;
    return carom_finish_request(broadphase, &request, carom_run_request(broadphase, &request), out);
}

carom_status carom_broadphase_find(carom_broadphase *broadphase, const carom_aabbs *boxes, carom_pairs *out) {
    return find_boxes(broadphase, boxes, NULL, out);
}

carom_status carom_broadphase_find_between(carom_broadphase *broadphase, const carom_aabbs *a, const carom_aabbs *b,
                                           carom_pairs *out) {
    return b ? find_boxes(broadphase, a, b, out) : CAROM_INVALID_ARGUMENT;
}

carom_status carom_broadphase_get_statistics(const carom_broadphase *broadphase, carom_broadphase_statistics *out) {
    if (!broadphase) return CAROM_INVALID_ARGUMENT;
    carom_broadphase_statistics statistics = broadphase->statistics;
    statistics.bytes = broadphase->host.bytes;
    for (uint32_t t = 0; t < broadphase->host.options.workers; t++)
        statistics.pair_bytes += broadphase->tasks[t].pairs.size;
    return carom_copy_sized(out, SIZE_UP_TO(carom_broadphase_statistics, pair_bytes), &statistics, sizeof statistics);
}
