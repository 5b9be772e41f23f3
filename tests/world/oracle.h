/* A world as plain arrays, which answers by testing everything. It knows shapes only through the functions for single
 * pairs, which other tests hold to exact arithmetic. */
#ifndef TESTS_WORLD_ORACLE_H
#define TESTS_WORLD_ORACLE_H

#include "../pairs/event_model.h"

#include <math.h>

enum { MOST_OBJECTS = 640, MOST_FIELDS = 15, KINDS = CAROM_SHAPE_TRIANGLE + 1 };

typedef struct thing {
    uint32_t id, life; /* life is 0 while it is absent, and differs each time that it is added */
    uint32_t layer, group;
    uint64_t category, mask;
    carom_shape kind;
    float shape[MOST_FIELDS];
} thing;

typedef struct world_state {
    thing things[MOST_OBJECTS];
    uint32_t rows[CAROM_LAYER_COUNT];
} world_state;

typedef struct oracle {
    world_state edited, stepped, visible; /* the last is what queries see */
    event_model events;
} oracle;

static inline carom_sphere sphere_of(const thing *it) {
    return (carom_sphere){it->shape[0], it->shape[1], it->shape[2], it->shape[3]};
}

static inline carom_aabb box_of(const thing *it) {
    return (carom_aabb){{it->shape[0], it->shape[1], it->shape[2]}, {it->shape[3], it->shape[4], it->shape[5]}};
}

static inline uint32_t fields_of_kind(carom_shape kind) {
    static const uint32_t fields[] = {6, 4, 4, 7, 15, 9};
    return fields[kind];
}

static inline carom_geometry geometry_of(const thing *it) {
    carom_geometry geometry = {.shape = it->kind};
    memcpy(&geometry.as, it->shape, sizeof it->shape);
    return geometry;
}

/* Each public view is its arrays in the order of the fields, and then the count. */
static inline carom_geometries view_of_arrays(carom_shape kind, const float *const *arrays, uint32_t count) {
    carom_geometries view = {.shape = kind};
    memcpy(&view.as, arrays, fields_of_kind(kind) * sizeof *arrays);
    memcpy((char *)&view.as + fields_of_kind(kind) * sizeof *arrays, &count, sizeof count);
    return view;
}

static inline carom_geometries view_of_thing(const thing *it) {
    const float *arrays[MOST_FIELDS];
    for (int k = 0; k < MOST_FIELDS; k++)
        arrays[k] = &it->shape[k];
    return view_of_arrays(it->kind, arrays, 1);
}

static inline bool things_touch(const thing *a, const thing *b) {
    const carom_geometry first = geometry_of(a), second = geometry_of(b);
    return carom_geometry_overlaps(&first, &second);
}

static inline carom_aabb bounds_of_thing(const thing *it) {
    const carom_geometries alone = view_of_thing(it);
    carom_aabb box;
    const carom_aabb_arrays out = {{&box.min[0], &box.min[1], &box.min[2]}, {&box.max[0], &box.max[1], &box.max[2]}};
    REQUIRE(carom_geometries_bounds(&alone, &out) == CAROM_OK);
    return box;
}

/* Bounds only save time. */
static inline bool are_apart(const carom_aabb *a, const carom_aabb *b) {
    return a->min[0] > b->max[0] || b->min[0] > a->max[0] || a->min[1] > b->max[1] || b->min[1] > a->max[1];
}

/* From malloc. */
static inline contact *list_contacts(const world_state *now, uint32_t objects, size_t *count) {
    contact *contacts = malloc(((size_t)objects * objects / 2 + 1) * sizeof *contacts);
    carom_aabb bounds[MOST_OBJECTS];
    *count = 0;
    for (uint32_t i = 0; i < objects; i++) {
        const thing *a = &now->things[i];
        if (a->life) bounds[i] = bounds_of_thing(a);
        for (uint32_t j = 0; j < i && a->life; j++) {
            const thing *b = &now->things[j];
            if (!b->life || are_apart(&bounds[i], &bounds[j])) continue;
            if (!(now->rows[a->layer] >> b->layer & 1) || (a->group && a->group == b->group)) continue;
            if (!(a->category & b->mask) || !(b->category & a->mask) || !things_touch(a, b)) continue;
            const carom_pair pair = a->id < b->id ? (carom_pair){a->id, b->id} : (carom_pair){b->id, a->id};
            contacts[(*count)++] = (contact){pair, (uint64_t)a->life << 32 | b->life, 0};
        }
    }
    return realloc(contacts, (*count + 1) * sizeof *contacts);
}

static inline int compare_hits(const void *first, const void *second) {
    const carom_ray_hit *a = first, *b = second;
    return a->t != b->t ? (a->t > b->t) - (a->t < b->t) : (a->id > b->id) - (a->id < b->id);
}

/* What the ray hits, in order; or with no ray, what touches the probe, by id. Returns how many. */
static inline uint32_t list_hits(const world_state *now, uint32_t objects, const carom_ray *ray, const thing *probe,
                                 uint32_t layers, uint64_t categories, carom_ray_hit *hits) {
    uint32_t count = 0;
    for (const thing *it = now->things; it < now->things + objects; it++) {
        if (!it->life || !(layers >> it->layer & 1) || !(categories == UINT64_MAX || categories & it->category))
            continue;
        float t = INFINITY;
        const carom_geometries alone = view_of_thing(it);
        if (ray) REQUIRE(carom_geometries_raycast(&alone, *ray, &t) == CAROM_OK);
        if (!ray && things_touch(it, probe)) t = 0;
        if (t < INFINITY) hits[count++] = (carom_ray_hit){it->id, t};
    }
    qsort(hits, count, sizeof *hits, compare_hits);
    return count;
}

static inline void copy_oracle(oracle *to, const oracle *from) {
    contact *contacts = realloc(to->events.contacts, (from->events.count + 1) * sizeof *contacts);
    if (from->events.count) memcpy(contacts, from->events.contacts, from->events.count * sizeof *contacts);
    *to = *from;
    to->events.contacts = contacts;
}

#endif
