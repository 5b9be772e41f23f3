#include "calls.h"

static carom_flaw explain_sphere(const float *sphere, uint32_t fields) {
    return carom_has_infinity(sphere, fields) ? CAROM_FLAW_INFINITE : CAROM_FLAW_NEGATIVE_SIZE;
}

carom_status carom_spheres_validate(const carom_spheres *set, carom_invalid *first) {
    return carom_call_validate(KERNEL_spheres_validate, shapes_of_spheres(set), explain_sphere, first);
}

carom_status carom_spheres_overlap(const carom_spheres *a, const carom_spheres *b, uint8_t *hits) {
    return call_overlap(KERNEL_spheres_overlap, shapes_of_spheres(a), shapes_of_spheres(b), hits);
}

carom_status carom_spheres_query(const carom_spheres *set, carom_sphere probe, uint32_t *indices, uint32_t *found) {
    return carom_call_query(KERNEL_spheres_query, shapes_of_spheres(set), &probe, sizeof probe, indices, found);
}

carom_status carom_spheres_filter(const carom_spheres *a, const carom_spheres *b, carom_pairs candidates,
                                  carom_pair *kept, size_t *found) {
    return carom_call_filter(KERNEL_spheres_overlap, shapes_of_spheres(a), shapes_of_spheres(b), candidates, kept,
                             found);
}

carom_status carom_spheres_all_pairs(const carom_spheres *set, carom_pair *pairs, size_t capacity, size_t *found) {
    return carom_call_all_pairs(carom_current_target()->spheres_all_pairs, shapes_of_spheres(set), NULL, pairs,
                                capacity, found);
}

carom_status carom_spheres_all_pairs_between(const carom_spheres *a, const carom_spheres *b, carom_pair *pairs,
                                             size_t capacity, size_t *found) {
    const shapes other = shapes_of_spheres(b);
    return carom_call_all_pairs(carom_current_target()->spheres_all_pairs, shapes_of_spheres(a), &other, pairs,
                                capacity, found);
}

carom_status carom_spheres_overlap_aabbs(const carom_spheres *a, const carom_aabbs *b, uint8_t *hits) {
    return call_overlap(KERNEL_spheres_overlap_aabbs, shapes_of_spheres(a), shapes_of_aabbs(b), hits);
}

carom_status carom_spheres_filter_aabbs(const carom_spheres *a, const carom_aabbs *b, carom_pairs candidates,
                                        carom_pair *kept, size_t *found) {
    return carom_call_filter(KERNEL_spheres_overlap_aabbs, shapes_of_spheres(a), shapes_of_aabbs(b), candidates, kept,
                             found);
}

carom_status carom_spheres_query_aabb(const carom_spheres *set, carom_aabb probe, uint32_t *indices, uint32_t *found) {
    return carom_call_query(KERNEL_spheres_query_aabb, shapes_of_spheres(set), &probe, sizeof probe, indices, found);
}

carom_status carom_aabbs_query_sphere(const carom_aabbs *set, carom_sphere probe, uint32_t *indices, uint32_t *found) {
    return carom_call_query(KERNEL_aabbs_query_sphere, shapes_of_aabbs(set), &probe, sizeof probe, indices, found);
}

bool carom_sphere_overlaps(carom_sphere a, carom_sphere b) {
    return call_single(KERNEL_spheres_overlap, &a, sizeof a, &b, sizeof b).code;
}

bool carom_sphere_overlaps_aabb(carom_sphere a, carom_aabb b) {
    return call_single(KERNEL_spheres_overlap_aabbs, &a, sizeof a, &b, sizeof b).code;
}
