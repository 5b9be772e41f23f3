/* The model's questions. */
#ifndef TESTS_WORLD_MODEL_QUERIES_H
#define TESTS_WORLD_MODEL_QUERIES_H

#include "model_edits.h"

/* Zero comes back as +0, and NaN as the standard one. */
static inline void check_fields(const void *given, const float *expected, size_t count) {
    for (size_t k = 0; k < count; k++) {
        uint32_t bits;
        float value;
        memcpy(&bits, (const char *)given + k * sizeof bits, sizeof bits);
        memcpy(&value, &bits, sizeof bits);
        REQUIRE(isnan(expected[k]) ? bits == 0x7FC00000 : value == expected[k] && bits != 0x80000000);
    }
}

static inline void check_object(const model *run, const thing *it) {
    carom_object object;
    REQUIRE(carom_world_get_object(run->world, it->id, &object) == (it->life ? CAROM_OK : CAROM_INVALID_ARGUMENT));
    if (!it->life) return;
    carom_geometry geometry;
    uint64_t category, mask;
    REQUIRE(carom_world_get_geometry(run->world, it->id, &geometry) == CAROM_OK && geometry.shape == it->kind);
    REQUIRE(carom_world_get_mask(run->world, it->id, &category, &mask) == CAROM_OK);
    REQUIRE(object.shape == it->kind && object.layer == it->layer && object.group == it->group);
    REQUIRE(category == it->category && mask == it->mask);
    check_fields(&geometry.as, it->shape, MOST_FIELDS);
    const carom_aabb bounds = it->kind == CAROM_SHAPE_AABB ? box_of(it) : bounds_of_thing(it);
    check_fields(object.aabb.min, bounds.min, 3);
    check_fields(object.aabb.max, bounds.max, 3);
    check_fields(&object.sphere, it->kind == CAROM_SHAPE_SPHERE ? it->shape : (const float[4]){0}, 4);
}

static inline void read_back(model *run) {
    check_object(run, &run->truth->edited.things[choose(&run->choices, run->scene.objects)]);
}

static inline uint32_t choose_layers(model *run) {
    return choose(&run->choices, 3) ? CAROM_ALL_LAYERS : (uint32_t)draw_bits(&run->choices.seed);
}

static inline uint32_t choose_capacity(model *run) {
    static const uint32_t capacities[] = {0, 1, 3, 40, MOST_OBJECTS, MOST_OBJECTS};
    return capacities[choose(&run->choices, 6)];
}

static inline void check_overlaps(const model *run, const thing *probe, uint32_t layers, uint64_t categories,
                                  const uint32_t *ids, uint32_t capacity, uint32_t found) {
    carom_ray_hit expected[MOST_OBJECTS];
    REQUIRE(found == list_hits(&run->truth->visible, run->scene.objects, NULL, probe, layers, categories, expected));
    for (uint32_t i = 0; i < found && i < capacity; i++)
        REQUIRE(ids[i] == expected[i].id);
}

/* Several at a time, since the first few after a step may take another path than the rest. */
static inline uint32_t choose_repeats(model *run) { return choose(&run->choices, 6) == 0 ? 16 : 1; }

static inline void query_shape(model *run) {
    const uint32_t kind = choose(&run->choices, 3), layers = choose_layers(run), capacity = choose_capacity(run);
    uint32_t *ids = capacity ? malloc(capacity * sizeof *ids) : NULL;
    for (uint32_t left = choose_repeats(run); left > 0; left--) {
        thing probe = {.kind = kind == 0 ? CAROM_SHAPE_SPHERE : CAROM_SHAPE_AABB};
        draw_shape(&run->choices.seed, &run->scene, probe.kind, left % 2 ? 6 : 1, probe.shape);
        if (kind == 2) memcpy(probe.shape + 3, probe.shape, 3 * sizeof(float));
        const carom_point point = {probe.shape[0], probe.shape[1], probe.shape[2]};
        uint32_t found;
        CALL_OK(run, kind == 0 ? carom_world_query_sphere(run->world, sphere_of(&probe), layers, ids, capacity, &found)
                     : kind == 1 ? carom_world_query_aabb(run->world, box_of(&probe), layers, ids, capacity, &found)
                                 : carom_world_query_point(run->world, point, layers, ids, capacity, &found));
        if (run->way.checks) check_overlaps(run, &probe, layers, UINT64_MAX, ids, capacity, found);
        fold(run, found);
        for (uint32_t i = 0; i < found && i < capacity; i++)
            fold(run, ids[i]);
    }
    free(ids);
}

/* Any shape as the probe, through the world's carom_bvh. */
static inline void query_by_category(model *run) {
    const carom_query_filter filter = {sizeof filter, choose_layers(run), choose_mask(run), NULL, NULL, NULL};
    thing probe = {.kind = (carom_shape)choose(&run->choices, 6)};
    draw_shape(&run->choices.seed, &run->scene, probe.kind, 3, probe.shape);
    const carom_geometry geometry = geometry_of(&probe);
    uint32_t ids[MOST_OBJECTS], found;
    CALL_OK(run, carom_bvh_query(carom_world_bvh(run->world), &geometry, &filter, ids, MOST_OBJECTS, &found));
    if (run->way.checks) check_overlaps(run, &probe, filter.layers, filter.categories, ids, MOST_OBJECTS, found);
    fold(run, found);
}

static inline void list_ids(model *run) {
    const uint32_t capacity = choose_capacity(run);
    uint32_t *ids = capacity ? malloc(capacity * sizeof *ids) : NULL, found, count = 0;
    CALL_OK(run, carom_world_list(run->world, ids, capacity, &found));
    carom_ray_hit expected[MOST_OBJECTS];
    for (uint32_t i = 0; i < run->scene.objects; i++)
        if (run->truth->edited.things[i].life) expected[count++] = (carom_ray_hit){run->truth->edited.things[i].id, 0};
    qsort(expected, count, sizeof *expected, compare_hits);
    REQUIRE(found == count);
    for (uint32_t i = 0; i < found && i < capacity; i++)
        REQUIRE(ids[i] == expected[i].id);
    free(ids);
}

static inline void fold_hit(model *run, carom_ray_hit hit) {
    uint32_t bits;
    memcpy(&bits, &hit.t, sizeof bits);
    fold(run, (uint64_t)bits << 32 | hit.id);
}

static inline void cast_ray(model *run) {
    const uint32_t layers = choose_layers(run), capacity = choose_capacity(run);
    carom_ray_hit *hits = capacity ? malloc(capacity * sizeof *hits) : NULL;
    for (uint32_t left = choose_repeats(run); left > 0; left--) {
        const carom_ray ray = draw_ray(&run->choices.seed, &run->scene);
        carom_ray_hit closest, expected[MOST_OBJECTS] = {{0, INFINITY}};
        uint32_t found;
        bool any;
        CALL_OK(run, carom_world_raycast_closest(run->world, ray, layers, &closest));
        CALL_OK(run, carom_world_raycast_any(run->world, ray, layers, &any));
        CALL_OK(run, carom_world_raycast_all(run->world, ray, layers, hits, capacity, &found));
        REQUIRE(any == (found > 0));
        fold(run, found);
        fold_hit(run, closest);
        for (uint32_t i = 0; i < found && i < capacity; i++)
            fold_hit(run, hits[i]);
        if (!run->way.checks) continue;
        REQUIRE(found == list_hits(&run->truth->visible, run->scene.objects, &ray, NULL, layers, UINT64_MAX, expected));
        REQUIRE(memcmp(&closest, expected, sizeof closest) == 0);
        REQUIRE(!hits || memcmp(hits, expected, (found < capacity ? found : capacity) * sizeof *hits) == 0);
    }
    free(hits);
}

/* After a failure, the edits are all there, and queries still see the last step or sync. */
static inline void check_nothing_changed(model *run) {
    for (uint32_t i = 0; i < run->scene.objects; i++)
        check_object(run, &run->truth->edited.things[i]);
    const thing probe = {.shape = {-INFINITY, -INFINITY, -INFINITY, (float)run->scene.cells / 2, INFINITY, INFINITY}};
    uint32_t ids[MOST_OBJECTS], found;
    REQUIRE(carom_world_query_aabb(run->world, box_of(&probe), CAROM_ALL_LAYERS, ids, MOST_OBJECTS, &found) ==
            CAROM_OK);
    check_overlaps(run, &probe, CAROM_ALL_LAYERS, UINT64_MAX, ids, MOST_OBJECTS, found);
}

#endif
