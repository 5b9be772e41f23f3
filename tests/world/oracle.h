/* A world as plain arrays, which answers by testing everything. It knows shapes only through the functions for single
 * pairs, which other tests hold to exact arithmetic. */
#ifndef TESTS_WORLD_ORACLE_H
#define TESTS_WORLD_ORACLE_H

#include "../pairs/event_model.h"

#include <math.h>

enum { MOST_OBJECTS = 640 };

typedef struct thing {
    uint32_t id, life; /* life is 0 while it is absent, and differs each time that it is added */
    uint32_t layer, group;
    bool is_sphere;
    float shape[6];
} thing;

typedef struct snapshot {
    thing things[MOST_OBJECTS];
    uint32_t rows[CAROM_LAYER_COUNT];
} snapshot;

typedef struct oracle {
    snapshot edited, stepped;
    event_model events;
} oracle;

static inline carom_sphere sphere_of(const thing *it) {
    return (carom_sphere){it->shape[0], it->shape[1], it->shape[2], it->shape[3]};
}

static inline carom_aabb box_of(const thing *it) {
    return (carom_aabb){{it->shape[0], it->shape[1], it->shape[2]}, {it->shape[3], it->shape[4], it->shape[5]}};
}

static inline bool things_touch(const thing *a, const thing *b) {
    if (a->is_sphere && b->is_sphere) return carom_sphere_overlaps(sphere_of(a), sphere_of(b));
    if (a->is_sphere) return carom_sphere_overlaps_aabb(sphere_of(a), box_of(b));
    if (b->is_sphere) return carom_sphere_overlaps_aabb(sphere_of(b), box_of(a));
    return carom_aabb_overlaps(box_of(a), box_of(b));
}

/* Rounding keeps the order of the ends, so this only saves time. */
static inline float end_in_x(const thing *it, int side) {
    return it->is_sphere ? it->shape[0] + (side ? it->shape[3] : -it->shape[3]) : it->shape[3 * side];
}

/* From malloc. */
static inline contact *list_contacts(const snapshot *now, uint32_t objects, size_t *count) {
    contact *contacts = malloc(((size_t)objects * objects / 2 + 1) * sizeof *contacts);
    float ends[MOST_OBJECTS][2];
    *count = 0;
    for (uint32_t i = 0; i < objects; i++) {
        const thing *a = &now->things[i];
        const float low = ends[i][0] = a->life ? end_in_x(a, 0) : NAN, high = ends[i][1] = end_in_x(a, 1);
        for (uint32_t j = 0; j < i && a->life; j++) {
            if (!(ends[j][0] <= high && low <= ends[j][1])) continue;
            const thing *b = &now->things[j];
            if (!(now->rows[a->layer] >> b->layer & 1) || (a->group && a->group == b->group)) continue;
            if (!things_touch(a, b)) continue;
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
static inline uint32_t list_hits(const snapshot *now, uint32_t objects, const carom_ray *ray, const thing *probe,
                                 uint32_t layers, carom_ray_hit *hits) {
    uint32_t count = 0;
    for (const thing *it = now->things; it < now->things + objects; it++) {
        if (!it->life || !(layers >> it->layer & 1)) continue;
        float t = INFINITY;
        if (ray) t = it->is_sphere ? carom_sphere_raycast(sphere_of(it), *ray) : carom_aabb_raycast(box_of(it), *ray);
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
