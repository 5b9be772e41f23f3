/* Spheres, boxes, conversions and lists of pairs. */
#include "calls.h"

VALIDATE(spheres_validate, spheres)
OVERLAP(spheres_overlap, spheres, spheres)
QUERY(spheres_query, spheres, sphere_at)
FILTER(spheres_filter, spheres, spheres)
DECIDES(sphere_overlaps, A(sphere), B(sphere))

VALIDATE(aabbs_validate, aabbs)
OVERLAP(aabbs_overlap, aabbs, aabbs)
QUERY(aabbs_query, aabbs, aabb_at)
FILTER(aabbs_filter, aabbs, aabbs)
DECIDES(aabb_overlaps, A(aabb), B(aabb))

OVERLAP(spheres_overlap_aabbs, spheres, aabbs)
FILTER(spheres_filter_aabbs, spheres, aabbs)
QUERY(spheres_query_aabb, spheres, aabb_at)
QUERY(aabbs_query_sphere, aabbs, sphere_at)
DECIDES(sphere_overlaps_aabb, A(sphere), B(aabb))

BOUNDS(aabbs_from_centers, &in->a.centers, &in->b.half_sizes)
BOUNDS(spheres_bounds, &in->a.spheres)

enum { FEW = 67 };

CASE(spheres_all_pairs) {
    static carom_pair pairs[FEW * FEW];
    carom_spheres a = in->a.spheres, b = in->b.spheres;
    a.count = b.count = FEW;
    size_t found;
    must(carom_spheres_all_pairs(&a, pairs, FEW * FEW, &found));
    note_pairs(sum, (carom_pairs){pairs, found});
    must(carom_spheres_all_pairs_between(&a, &b, pairs, FEW * FEW, &found));
    note_pairs(sum, (carom_pairs){pairs, found});
}

CASE(aabbs_all_pairs) {
    static carom_pair pairs[FEW * FEW];
    carom_aabbs a = in->a.aabbs, b = in->b.aabbs;
    a.count = b.count = FEW;
    size_t found;
    must(carom_aabbs_all_pairs(&a, pairs, FEW * FEW, &found));
    note_pairs(sum, (carom_pairs){pairs, found});
    must(carom_aabbs_all_pairs_between(&a, &b, pairs, FEW * FEW, &found));
    note_pairs(sum, (carom_pairs){pairs, found});
}

CASE(floats_unpack) {
    float fields[7][FEW];
    float *const arrays[] = {fields[0], fields[1], fields[2], fields[3], fields[4], fields[5], fields[6]};
    float structs[7 * FEW];
    memcpy(structs, in->a.min, sizeof structs);
    for (uint32_t count = 1; count <= 7; count++) {
        must(carom_floats_unpack(structs, 7 * sizeof(float), FEW, count, arrays));
        note_words(sum, fields, count * FEW);
    }
}

CASE(pairs_sort) {
    carom_pair items[SET_SIZE];
    memcpy(items, in->candidate_items, sizeof items);
    must(carom_pairs_sort(items, SET_SIZE));
    note_pairs(sum, (carom_pairs){items, SET_SIZE});
}

CASE(pairs_digest) { note(sum, carom_pairs_digest(in->candidates)); }

const golden_case overlap_cases[] = {
    SAMPLE_CASE(spheres_validate),
    SAMPLE_CASE(spheres_overlap),
    SAMPLE_CASE(spheres_query),
    SAMPLE_CASE(spheres_filter),
    SAMPLE_CASE(sphere_overlaps),
    SAMPLE_CASE(aabbs_validate),
    SAMPLE_CASE(aabbs_overlap),
    SAMPLE_CASE(aabbs_query),
    SAMPLE_CASE(aabbs_filter),
    SAMPLE_CASE(aabb_overlaps),
    SAMPLE_CASE(spheres_overlap_aabbs),
    SAMPLE_CASE(spheres_filter_aabbs),
    SAMPLE_CASE(spheres_query_aabb),
    SAMPLE_CASE(aabbs_query_sphere),
    SAMPLE_CASE(sphere_overlaps_aabb),
    SAMPLE_CASE(aabbs_from_centers),
    SAMPLE_CASE(spheres_bounds),
    SAMPLE_CASE(spheres_all_pairs),
    SAMPLE_CASE(aabbs_all_pairs),
    SAMPLE_CASE(floats_unpack),
    SAMPLE_CASE(pairs_sort),
    SAMPLE_CASE(pairs_digest),
    {NULL, NULL, NULL},
};
