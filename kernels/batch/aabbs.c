#include "calls.h"

static carom_flaw explain_box(const float *box, uint32_t fields) {
    for (uint32_t k = 0; k < fields / 2; k++)
        if (box[BOX_MIN + k] > box[BOX_MAX + k]) return CAROM_FLAW_INVERTED;
    return CAROM_FLAW_INFINITE;
}

carom_status carom_aabbs_validate(const carom_aabbs *set, carom_invalid *first) {
    return carom_call_validate(KERNEL_aabbs_validate, shapes_of_aabbs(set), explain_box, first);
}

carom_status carom_aabbs_overlap(const carom_aabbs *a, const carom_aabbs *b, uint8_t *hits) {
    return call_overlap(KERNEL_aabbs_overlap, shapes_of_aabbs(a), shapes_of_aabbs(b), hits);
}

carom_status carom_aabbs_query(const carom_aabbs *set, carom_aabb probe, uint32_t *indices, uint32_t *found) {
    return carom_call_query(KERNEL_aabbs_query, shapes_of_aabbs(set), &probe, sizeof probe, indices, found);
}

carom_status carom_aabbs_filter(const carom_aabbs *a, const carom_aabbs *b, carom_pairs candidates, carom_pair *kept,
                                size_t *found) {
    return carom_call_filter(KERNEL_aabbs_overlap, shapes_of_aabbs(a), shapes_of_aabbs(b), candidates, kept, found);
}

carom_status carom_aabbs_all_pairs(const carom_aabbs *set, carom_pair *pairs, size_t capacity, size_t *found) {
    return carom_call_all_pairs(carom_current_target()->aabbs_all_pairs, shapes_of_aabbs(set), NULL, pairs, capacity,
                                found);
}

carom_status carom_aabbs_all_pairs_between(const carom_aabbs *a, const carom_aabbs *b, carom_pair *pairs,
                                           size_t capacity, size_t *found) {
    const shapes other = shapes_of_aabbs(b);
    return carom_call_all_pairs(carom_current_target()->aabbs_all_pairs, shapes_of_aabbs(a), &other, pairs, capacity,
                                found);
}

bool carom_aabb_overlaps(carom_aabb a, carom_aabb b) {
    return call_single(KERNEL_aabbs_overlap, &a, sizeof a, &b, sizeof b).code;
}
