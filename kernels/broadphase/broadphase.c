/* The public functions of the broadphase. docs/broadphase.md explains the method. */
#include "../shapes/aabb.h"
#include "state.h"

/* Testing every pair is quickest while a set has no more boxes than this. */
enum { FEW_BOXES = 72 };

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

static void release_pairs(carom_broadphase *broadphase) {
    for (uint32_t t = 0; t < broadphase->host.options.workers; t++)
        carom_buffer_release(&broadphase->host, &broadphase->tasks[t].pairs);
}

void carom_broadphase_destroy(carom_broadphase *broadphase) {
    if (!broadphase) return;
    host_link *const host = &broadphase->host;
    release_pairs(broadphase);
    for (uint32_t t = 0; t < host->options.workers; t++)
        carom_buffer_release(host, &broadphase->tasks[t].scratch);
    carom_buffer_release(host, &broadphase->cursors);
    carom_buffer_release(host, &broadphase->records);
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
static carom_status find_by_all_pairs(carom_broadphase *broadphase, const box_group *boxes, bool between,
                                      carom_broadphase_statistics *out) {
    /* The kernel runs its vectors along the second set, so that should be the larger. */
    const bool swapped = between && boxes->sides[0].count > boxes->sides[1].count;
    const box_list *const a = &boxes->sides[swapped], *const b = &boxes->sides[between && !swapped];
    buffer *const result = &broadphase->tasks[0].pairs;
    uint32_t invalid = 0;
    all_pairs_job job = {.a_count = a->count, .b_count = b->count, .within = !between, .invalid = &invalid};
    memcpy(job.a, a->fields, sizeof job.a);
    memcpy(job.b, b->fields, sizeof job.b);
    for (;;) {
        job.pairs = result->data;
        job.capacity = result->size / sizeof(carom_pair);
        const size_t found = current_broadphase_functions()->aabbs_all_pairs(&job);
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

static carom_status find_pairs(carom_broadphase *broadphase, const box_group *boxes, bool between, carom_pairs *out) {
    const uint64_t front = boxes->sides[0].count, back = boxes->sides[1].count;
    if (front + back > CAROM_MAX_BOXES) return CAROM_LIMIT_EXCEEDED;
    const bool few = front <= FEW_BOXES || (between && back <= FEW_BOXES);
    carom_broadphase_statistics statistics = {.boxes = front + back};

    enter_library(&broadphase->host);
    const carom_status status = few ? find_by_all_pairs(broadphase, boxes, between, &statistics)
                                    : carom_find_by_columns(broadphase, boxes, &statistics);
    leave_library(&broadphase->host);

    if (status == CAROM_LIMIT_EXCEEDED) release_pairs(broadphase); /* they may be huge */
    if (status != CAROM_OK) return status;
    broadphase->statistics = statistics;
    *out = (carom_pairs){broadphase->tasks[0].pairs.data, (size_t)statistics.pairs};
    return CAROM_OK;
}

carom_status carom_broadphase_find(carom_broadphase *broadphase, const carom_aabbs *boxes, carom_pairs *out) {
    box_group group;
    group.sides[1] = (box_list){0};
    if (!broadphase || !out || !make_list(boxes, 0, &group.sides[0])) return CAROM_INVALID_ARGUMENT;
    return find_pairs(broadphase, &group, false, out);
}

carom_status carom_broadphase_find_between(carom_broadphase *broadphase, const carom_aabbs *a, const carom_aabbs *b,
                                           carom_pairs *out) {
    box_group group;
    if (!broadphase || !out || !make_list(a, 0, &group.sides[0]) || !make_list(b, a->count, &group.sides[1]))
        return CAROM_INVALID_ARGUMENT;
    return find_pairs(broadphase, &group, true, out);
}

carom_status carom_broadphase_get_statistics(const carom_broadphase *broadphase, carom_broadphase_statistics *out) {
    if (!broadphase) return CAROM_INVALID_ARGUMENT;
    carom_broadphase_statistics statistics = broadphase->statistics;
    statistics.bytes = broadphase->host.bytes;
    for (uint32_t t = 0; t < broadphase->host.options.workers; t++)
        statistics.pair_bytes += broadphase->tasks[t].pairs.size;
    return carom_copy_sized(out, &statistics, sizeof statistics);
}
