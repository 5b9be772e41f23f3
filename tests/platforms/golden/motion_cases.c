/* Sweeps and contacts. */
#include "calls.h"

#define SWEEP(name, set)                                                                                               \
    CASE(name) {                                                                                                       \
        float t[2][SET_SIZE];                                                                                          \
        must(carom_##name(&in->a.set, &in->a.motions, &in->b.set, &in->b.motions, t[0]));                              \
        must(carom_##name(&in->a.set, &in->a.motions, &in->b.set, NULL, t[1]));                                        \
        note_words(sum, t, 2 * SET_SIZE);                                                                              \
    }

#define SWEEP_FILTER(name, set)                                                                                        \
    CASE(name) {                                                                                                       \
        carom_pair kept[SET_SIZE];                                                                                     \
        float t[SET_SIZE];                                                                                             \
        size_t found;                                                                                                  \
        must(carom_##name(&in->a.set, &in->a.motions, &in->b.set, &in->b.motions, in->candidates, kept, t, &found));   \
        note_pairs(sum, (carom_pairs){kept, found});                                                                   \
        note_words(sum, t, found);                                                                                     \
    }

SWEEP(spheres_sweep, spheres)
SWEEP_FILTER(spheres_sweep_filter, spheres)
BOUNDS(spheres_sweep_bounds, &in->a.spheres, &in->a.motions)
RETURNS(sphere_sweep, float, A(sphere), A(motion), B(sphere), B(motion))

SWEEP(aabbs_sweep, aabbs)
SWEEP_FILTER(aabbs_sweep_filter, aabbs)
BOUNDS(aabbs_sweep_bounds, &in->a.aabbs, &in->a.motions)
RETURNS(aabb_sweep, float, A(aabb), A(motion), B(aabb), B(motion))

CASE(spheres_contact) {
    float fields[4][SET_SIZE];
    const carom_contact_arrays out = {fields[0], {fields[1], fields[2], fields[3]}};
    must(carom_spheres_contact(&in->a.spheres, &in->b.spheres, &out));
    note_words(sum, fields, 4 * SET_SIZE);
}

CASE(spheres_contact_filter) {
    float fields[4][SET_SIZE];
    const carom_contact_arrays out = {fields[0], {fields[1], fields[2], fields[3]}};
    carom_pair kept[SET_SIZE];
    size_t found;
    must(carom_spheres_contact_filter(&in->a.spheres, &in->b.spheres, in->candidates, kept, &out, &found));
    note_pairs(sum, (carom_pairs){kept, found});
    for (uint32_t k = 0; k < 4; k++)
        note_words(sum, fields[k], found);
}

RETURNS(sphere_contact, carom_contact, A(sphere), B(sphere))

const golden_case motion_cases[] = {
    SAMPLE_CASE(spheres_sweep),          SAMPLE_CASE(spheres_sweep_filter), SAMPLE_CASE(spheres_sweep_bounds),
    SAMPLE_CASE(sphere_sweep),           SAMPLE_CASE(aabbs_sweep),          SAMPLE_CASE(aabbs_sweep_filter),
    SAMPLE_CASE(aabbs_sweep_bounds),     SAMPLE_CASE(aabb_sweep),           SAMPLE_CASE(spheres_contact),
    SAMPLE_CASE(spheres_contact_filter), SAMPLE_CASE(sphere_contact),       {NULL, NULL, NULL},
};
