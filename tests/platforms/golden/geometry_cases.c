/* Every shape against every other. */
#include "calls.h"

static carom_capsule capsule_at(const shape_sets *sets, uint32_t i) {
    const carom_triangle corners = triangle_at(sets, i);
    return (carom_capsule){corners.a, corners.c, sets->spheres.radius[i]};
}

carom_geometries set_of(const shape_sets *sets, uint32_t shape) {
    const carom_triangles corners = sets->triangles;
    const carom_capsules capsules = {{corners.a[0], corners.a[1], corners.a[2]},
                                     {corners.c[0], corners.c[1], corners.c[2]},
                                     sets->spheres.radius,
                                     SET_SIZE};
    const carom_geometries all[SHAPES] = {{CAROM_SHAPE_AABB, {.aabbs = sets->aabbs}},
                                          {CAROM_SHAPE_SPHERE, {.spheres = sets->spheres}},
                                          {CAROM_SHAPE_SEGMENT, {.segments = sets->segments}},
                                          {CAROM_SHAPE_CAPSULE, {.capsules = capsules}},
                                          {CAROM_SHAPE_OBB, {.obbs = sets->obbs}},
                                          {CAROM_SHAPE_TRIANGLE, {.triangles = corners}}};
    return all[shape];
}

carom_geometry one_of(const shape_sets *sets, uint32_t shape, uint32_t i) {
    const carom_geometry all[SHAPES] = {{CAROM_SHAPE_AABB, {.aabb = aabb_at(sets, i)}},
                                        {CAROM_SHAPE_SPHERE, {.sphere = sphere_at(sets, i)}},
                                        {CAROM_SHAPE_SEGMENT, {.segment = segment_at(sets, i)}},
                                        {CAROM_SHAPE_CAPSULE, {.capsule = capsule_at(sets, i)}},
                                        {CAROM_SHAPE_OBB, {.obb = obb_at(sets, i)}},
                                        {CAROM_SHAPE_TRIANGLE, {.triangle = triangle_at(sets, i)}}};
    return all[shape];
}

carom_sweep sweep_of(const shape_sets *sets, uint32_t shape, uint32_t i) {
    carom_sweep sweep = {one_of(sets, shape, i), motion_at(sets, i), 0};
    if (i % 5 < 2) sweep.skin = sets->sizes[1][i];
    return sweep;
}

carom_geometries front_of(const shape_sets *sets, uint32_t shape) {
    carom_geometries set = set_of(sets, shape);
    uint32_t *const counts[SHAPES] = {&set.as.aabbs.count,    &set.as.spheres.count, &set.as.segments.count,
                                      &set.as.capsules.count, &set.as.obbs.count,    &set.as.triangles.count};
    *counts[shape] = FRONT;
    return set;
}

CASE(geometries_overlap) {
    for (uint32_t first = 0; first < SHAPES; first++) {
        for (uint32_t second = first; second < SHAPES; second++) {
            const carom_geometries a = front_of(&in->a, first), b = front_of(&in->b, second);
            uint8_t hits[(FRONT + 7) / 8];
            must(carom_geometries_overlap(&a, &b, hits));
            note_bytes(sum, hits, sizeof hits);
        }
    }
}

CASE(geometries_query) {
    for (uint32_t shape = 0; shape < SHAPES; shape++) {
        const carom_geometries set = front_of(&in->a, shape);
        const carom_geometry probe = one_of(&in->b, (shape + in->kind) % SHAPES, shape);
        uint32_t indices[FRONT], found;
        must(carom_geometries_query(&set, &probe, indices, &found));
        note_words(sum, indices, found);
    }
}

CASE(geometries_filter) {
    for (uint32_t shape = 0; shape < SHAPES; shape++) {
        const carom_geometries a = set_of(&in->a, shape), b = set_of(&in->b, (shape + in->kind) % SHAPES);
        carom_pair kept[FRONT];
        size_t found;
        must(carom_geometries_filter(&a, &b, (carom_pairs){in->candidates.items, FRONT}, kept, &found));
        note_pairs(sum, (carom_pairs){kept, found});
    }
}

CASE(geometries_raycast) {
    for (uint32_t shape = 0; shape < SHAPES; shape++) {
        const carom_geometries set = front_of(&in->a, shape);
        float t[FRONT];
        must(carom_geometries_raycast(&set, ray_at(&in->b, shape), t));
        note_words(sum, t, FRONT);
    }
}

CASE(geometries_bounds) {
    for (uint32_t shape = 0; shape < SHAPES; shape++) {
        const carom_geometries set = front_of(&in->a, shape);
        float faces[6][FRONT];
        const carom_aabb_arrays out = {{faces[0], faces[1], faces[2]}, {faces[3], faces[4], faces[5]}};
        must(carom_geometries_bounds(&set, &out));
        note_words(sum, faces, sizeof faces / sizeof(float));
    }
}

CASE(geometries_validate) {
    for (uint32_t shape = 0; shape < SHAPES; shape++) {
        const carom_geometries set = set_of(&in->a, shape);
        carom_invalid first;
        note(sum, carom_geometries_validate(&set, &first));
        note(sum, (uint64_t)first.index << 32 | first.flaw);
    }
}

CASE(geometry_overlaps) {
    for (uint32_t i = 0; i < SHAPES * SHAPES; i++) {
        const carom_geometry a = one_of(&in->a, i / SHAPES, i), b = one_of(&in->b, i % SHAPES, i);
        note(sum, carom_geometry_overlaps(&a, &b));
    }
}

CASE(geometry_sweep_sphere) {
    for (uint32_t i = 0; i < SHAPES * SHAPES; i++) {
        const carom_geometry target = one_of(&in->a, i % SHAPES, i);
        const float t = carom_geometry_sweep_sphere(&target, B(sphere), B(motion));
        note_words(sum, &t, 1);
    }
}

CASE(geometry_contact) {
    for (uint32_t i = 0; i < 2 * SHAPES * SHAPES; i++) {
        const carom_geometry a = one_of(&in->a, i / SHAPES % SHAPES, i), b = one_of(&in->b, i % SHAPES, i);
        carom_contact contact = {0, {0, 0, 0}};
        note(sum, carom_geometry_contact(&a, &b, &contact));
        note_words(sum, &contact, sizeof contact / sizeof(float));
    }
}

CASE(geometry_separation) {
    for (uint32_t i = 0; i < 2 * SHAPES * SHAPES; i++) {
        const carom_geometry a = one_of(&in->a, i / SHAPES % SHAPES, i), b = one_of(&in->b, i % SHAPES, i);
        carom_separation separation;
        must(carom_geometry_separation(&a, &b, &separation));
        note_words(sum, &separation, sizeof separation / sizeof(float));
    }
}

CASE(geometries_separation) {
    for (uint32_t shape = 0; shape < SHAPES; shape++) {
        const carom_geometries a = set_of(&in->a, shape), b = set_of(&in->b, (shape + in->kind) % SHAPES);
        carom_separation separations[FRONT];
        must(carom_geometries_separation(&a, &b, (carom_pairs){in->candidates.items, FRONT}, separations));
        note_words(sum, separations, sizeof separations / 4);
    }
}

CASE(geometry_sweep) {
    for (uint32_t i = 0; i < SHAPES * SHAPES; i++) {
        const carom_geometry target = one_of(&in->a, i / SHAPES, i);
        const carom_sweep sweep = sweep_of(&in->b, i % SHAPES, i);
        carom_hit hit;
        must(carom_geometry_sweep(&target, &sweep, &hit));
        note_words(sum, &hit, sizeof hit / sizeof(float));
    }
}

RETURNS(capsule_bounds, carom_aabb, A(capsule))
RETURNS(capsule_raycast, float, A(capsule), B(ray))
RETURNS(capsule_raycast_normal, carom_vector, A(capsule), B(ray))
MAKES(capsule_closest_point, carom_point, A(capsule), B(point))

const golden_case geometry_cases[] = {
    SAMPLE_CASE(geometries_overlap),
    SAMPLE_CASE(geometries_query),
    SAMPLE_CASE(geometries_filter),
    SAMPLE_CASE(geometries_raycast),
    SAMPLE_CASE(geometries_bounds),
    SAMPLE_CASE(geometries_validate),
    SAMPLE_CASE(geometry_overlaps),
    SAMPLE_CASE(geometry_sweep_sphere),
    SAMPLE_CASE(geometry_contact),
    SAMPLE_CASE(geometry_separation),
    SAMPLE_CASE(geometries_separation),
    SAMPLE_CASE(geometry_sweep),
    SAMPLE_CASE(capsule_bounds),
    SAMPLE_CASE(capsule_raycast),
    SAMPLE_CASE(capsule_raycast_normal),
    SAMPLE_CASE(capsule_closest_point),
    {NULL, NULL, NULL},
};
