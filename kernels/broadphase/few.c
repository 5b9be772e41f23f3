/* A few boxes, or a few against many, go to the all-pairs kernel. */
#include "state.h"

carom_status carom_find_by_all_pairs(carom_broadphase *broadphase, const box_group *boxes, bool between,
                                     carom_broadphase_statistics *out) {
    const box_list *const a = &boxes->sides[0], *const b = &boxes->sides[between];
    buffer *const result = &broadphase->tasks[0].pairs;
    all_pairs_job job = {.a_count = a->count, .b_count = b->count, .within = !between};
    memcpy(job.a, a->fields, sizeof job.a);
    memcpy(job.b, b->fields, sizeof job.b);
    for (;;) {
        job.pairs = result->data;
        job.capacity = result->size / sizeof(carom_pair);
        out->pairs = carom_current_target()->aabbs_all_pairs(&job);
        if (out->pairs > broadphase->host.options.max_pairs) return CAROM_LIMIT_EXCEEDED;
        if (out->pairs <= job.capacity) return CAROM_OK;
        if (!reserve_bytes(&broadphase->host, result, 2 * out->pairs * sizeof(carom_pair), 0))
            return CAROM_OUT_OF_MEMORY;
    }
}
