/* The public functions of spheres. */
#include "../kernels.h"
#include "modeless.h"
#include <carom/contacts.h>

carom_flaw carom_explain_round(const float *round, uint32_t fields) {
    return are_finite_floats(round, fields) ? CAROM_FLAW_NEGATIVE_SIZE : CAROM_FLAW_INFINITE;
}

carom_status carom_spheres_validate(const carom_spheres *set, carom_invalid *first) {
    return carom_call_validate(BATCH(spheres_validate), view_of_spheres(set), carom_explain_round, first);
}

carom_status carom_spheres_overlap(const carom_spheres *a, const carom_spheres *b, uint8_t *hits) {
    return call_overlap(BATCH(spheres_overlap), view_of_spheres(a), view_of_spheres(b), hits);
}

carom_status carom_spheres_query(const carom_spheres *set, carom_sphere probe, uint32_t *indices, uint32_t *found) {
    return call_query(BATCH(spheres_query), view_of_spheres(set), &probe, sizeof probe, indices, found);
}

carom_status carom_spheres_filter(const carom_spheres *a, const carom_spheres *b, carom_pairs candidates,
                                  carom_pair *kept, size_t *found) {
    return call_candidates(BATCH(spheres_overlap), view_of_spheres(a), view_of_spheres(b), candidates, kept, found);
}

carom_status carom_spheres_all_pairs(const carom_spheres *set, carom_pair *pairs, size_t capacity, size_t *found) {
    return carom_call_all_pairs(current_shapes_functions()->spheres_all_pairs, view_of_spheres(set), NULL, pairs,
                                capacity, found);
}

carom_status carom_spheres_all_pairs_between(const carom_spheres *a, const carom_spheres *b, carom_pair *pairs,
                                             size_t capacity, size_t *found) {
    const shape_view other = view_of_spheres(b);
    return carom_call_all_pairs(current_shapes_functions()->spheres_all_pairs, view_of_spheres(a), &other, pairs,
                                capacity, found);
}

carom_status carom_spheres_overlap_aabbs(const carom_spheres *a, const carom_aabbs *b, uint8_t *hits) {
    return call_overlap(BATCH(spheres_overlap_aabbs), view_of_spheres(a), view_of_aabbs(b), hits);
}

carom_status carom_spheres_filter_aabbs(const carom_spheres *a, const carom_aabbs *b, carom_pairs candidates,
                                        carom_pair *kept, size_t *found) {
    return call_candidates(BATCH(spheres_overlap_aabbs), view_of_spheres(a), view_of_aabbs(b), candidates, kept, found);
}

carom_status carom_spheres_query_aabb(const carom_spheres *set, carom_aabb probe, uint32_t *indices, uint32_t *found) {
    return call_query(BATCH(spheres_query_aabb), view_of_spheres(set), &probe, sizeof probe, indices, found);
}

carom_status carom_aabbs_query_sphere(const carom_aabbs *set, carom_sphere probe, uint32_t *indices, uint32_t *found) {
    return call_query(BATCH(aabbs_query_sphere), view_of_aabbs(set), &probe, sizeof probe, indices, found);
}

CAROM_OUTLINE bool spheres_overlap_in_default_mode(carom_sphere a, carom_sphere b) {
    return SINGLE_CODE(SINGLE(spheres_overlap), a, b);
}

bool carom_sphere_overlaps(carom_sphere a, carom_sphere b) {
    const quick_answer quick = spheres_touch_in_any_mode(&a, &b);
    return quick == QUICK_UNKNOWN ? spheres_overlap_in_default_mode(a, b) : quick == QUICK_HIT;
}

bool carom_sphere_overlaps_aabb(carom_sphere a, carom_aabb b) {
    return SINGLE_CODE(SINGLE(spheres_overlap_aabbs), a, b);
}

carom_sphere carom_sphere_from_center(carom_point center, float radius) {
    return (carom_sphere){center.x, center.y, center.z, radius};
}

carom_aabb carom_sphere_bounds(carom_sphere sphere) {
    return carom_call_bounds(SINGLE(spheres_bounds), &sphere, sizeof sphere);
}

carom_status carom_sphere_closest_point(carom_sphere sphere, carom_point point, carom_point *out) {
    return call_closest(SINGLE(sphere_closest), &sphere, sizeof sphere, point, out);
}

carom_status carom_spheres_contact(const carom_spheres *a, const carom_spheres *b, const carom_contact_arrays *out) {
    if (!out) return CAROM_INVALID_ARGUMENT;
    kernel_call call;
    start_call(&call, view_of_spheres(a));
    add_arrays(&call, view_of_spheres(b));
    require(&call, out->depth);
    call.batch.values[0] = out->depth;
    memcpy(call.batch.values + 1, out->normal, sizeof out->normal);
    return run_call(BATCH(spheres_contact), &call);
}

carom_status carom_spheres_contact_filter(const carom_spheres *a, const carom_spheres *b, carom_pairs candidates,
                                          carom_pair *kept, const carom_contact_arrays *out, size_t *found) {
    if (!out) return CAROM_INVALID_ARGUMENT;
    float *const values[MAX_VALUES] = {out->depth, out->normal[X], out->normal[Y], out->normal[Z]};
    return call_candidates_with_values(BATCH(spheres_contact), view_of_spheres(a), view_of_spheres(b), candidates, kept,
                                       values, found);
}

carom_contact carom_sphere_contact(carom_sphere a, carom_sphere b) {
    const kernel_result result = call_single(SINGLE(spheres_contact), &a, sizeof a, &b, sizeof b);
    return (carom_contact){result.values[0], {result.values[1], result.values[2], result.values[3]}};
}
