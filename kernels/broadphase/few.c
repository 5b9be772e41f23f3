/* A few boxes, or a few against many, go to the all-pairs kernel. */
#include "state.h"

static void swap_members(carom_pair *pairs, size_t count) {
    for (size_t i = 0; i < count; i++)
        pairs[i] = (carom_pair){pairs[i].b, pairs[i].a};
}

carom_status carom_find_by_all_pairs(carom_broadphase *broadphase, const box_group *boxes, bool between,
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
        if (!reserve_bytes(&broadphase->host, result, (out->pairs + SPARE) * 3 / 2 * sizeof(carom_pair), 0))
            return CAROM_OUT_OF_MEMORY;
    }
    if (swapped) swap_members(job.pairs, (size_t)out->pairs);
    out->invalid = invalid;
    out->candidates = between ? (uint64_t)a->count * b->count : (uint64_t)a->count * (a->count - 1) / 2;
    return CAROM_OK;
}
