/* Queries that are aimed at a subject's own shapes, at their own scale, so that they touch, graze and tie wherever
 * those lie and however large they are. */
#ifndef TESTS_BVH_AIMED_QUERIES_H
#define TESTS_BVH_AIMED_QUERIES_H

#include "scenery.h"

/* CAROM_TEST_ROUNDS multiplies the rounds, for a longer search. Under a sanitizer one round is usual. */
static inline size_t count_rounds(size_t usual) {
#ifdef SANITIZED
    usual = 1;
#endif
    const char *const factor = getenv("CAROM_TEST_ROUNDS");
    return factor ? usual * strtoul(factor, NULL, 10) : usual;
}

#define FOR_EACH_ROUND(usual) for (uint32_t round = 0; round < count_rounds(usual); round++)

typedef struct aim {
    float at[3];    /* a corner of a triangle or of another shape's bounds, or a point between two or three */
    float along[3]; /* from one corner to another */
    float size;
} aim;

static inline aim draw_aim(uint64_t *seed, const subject *tested) {
    if (tested->count == 0) return (aim){.size = 1};
    const uint32_t index = draw_below(seed, tested->count), a = draw_below(seed, 3), b = (a + 1) % 3, c = (a + 2) % 3;
    const carom_geometry shape = shape_of_subject(tested, index);
    const carom_aabb box = shape_at(&tested->bounds, index).as.aabb;
    float corners[3][3];
    memcpy(corners, &shape.as, sizeof corners);
    for (size_t k = 0; k < 9 && shape.shape != CAROM_SHAPE_TRIANGLE; k++)
        corners[k / 3][k % 3] = draw_below(seed, 2) ? box.min[k % 3] : box.max[k % 3];
    const uint32_t spread = draw_below(seed, 3);
    const float u = spread > 0 ? draw_between(seed, 0, 0.5f) : 0, v = spread > 1 ? draw_between(seed, 0, 0.5f) : 0;
    aim made = {.size = 0};
    for (size_t k = 0; k < 3; k++) {
        made.along[k] = corners[b][k] - corners[a][k];
        made.at[k] = corners[a][k] + u * made.along[k] + v * (corners[c][k] - corners[a][k]);
        made.size = fmaxf(made.size, fmaxf(box.max[k] - box.min[k], fabsf(made.at[k]) * 0x1p-23f));
    }
    return made;
}

/* Ends the ray at its first hit, a float before or after that, or not at all. */
static inline carom_ray end_near_hit(uint64_t *seed, const subject *tested, carom_ray ray) {
    carom_ray_hit hit;
    assert_ok(carom_bvh_raycast_closest(tested->bvh, ray, NULL, &hit));
    const float ends[] = {hit.t, nextafterf(hit.t, 0), nextafterf(hit.t, INFINITY), ray.max_t, ray.max_t, ray.max_t};
    ray.max_t = ends[draw_below(seed, COUNT_OF(ends))];
    return ray;
}

/* It starts about that far from a shape. It comes from any side; along an axis, or nearly, which keeps its aim from any
 * distance; along an edge; or through the origin of the coordinates. */
static inline carom_ray draw_ray_from(uint64_t *seed, const subject *tested, const aim *target, float distance) {
    enum { ANY_SIDE, ALONG_AXIS, NEAR_AXIS, ALONG_EDGE, THROUGH_ORIGIN, WAYS };
    const uint32_t way = draw_below(seed, WAYS), axis = draw_below(seed, 3);
    const float scales[] = {1, 1, 1 / distance, 0x1p-20f, 0x1p30f}, scale = scales[draw_below(seed, COUNT_OF(scales))];
    carom_ray ray = {.max_t = INFINITY};
    for (uint32_t k = 0; k < 3; k++) {
        float away = draw_between(seed, -1, 1) * distance;
        if (way == ALONG_AXIS && k != axis) away = 0;
        if (way == NEAR_AXIS && k != axis) away = draw_between(seed, -30, 30) * target->size;
        if (way == ALONG_EDGE) away = target->along[k] * exp2f(roundf(log2f(distance / target->size)));
        ray.origin[k] = target->at[k] + away;
        ray.direction[k] = way == THROUGH_ORIGIN ? -ray.origin[k] : (target->at[k] - ray.origin[k]) * scale;
    }
    return end_near_hit(seed, tested, ray);
}

/* On the aim, within a rounding error of it, close by, or far off. */
static inline float draw_distance(uint64_t *seed, const aim *target) {
    static const float sizes[] = {0, 0x1p-22f, 0.25f, 1, 1, 5, 5, 300, 1e6f};
    return sizes[draw_below(seed, COUNT_OF(sizes))] * target->size;
}

static inline carom_point draw_point_near(uint64_t *seed, const aim *target, float distance) {
    float at[3];
    for (size_t k = 0; k < 3; k++)
        at[k] = target->at[k] + draw_between(seed, -1, 1) * distance;
    return (carom_point){at[0], at[1], at[2]};
}

/* A shape that has a corner or its centre at the aim, or lies close by. */
static inline carom_geometry draw_probe_near(uint64_t *seed, const aim *target) {
    const carom_point a = draw_point_near(seed, target, draw_below(seed, 2) ? 0 : target->size);
    const float size = draw_distance(seed, target);
    const carom_point b = draw_point_near(seed, target, size), c = draw_point_near(seed, target, size);
    const float fields[SHAPE_KINDS][MOST_FIELDS] = {
        [CAROM_SHAPE_AABB] = {a.x, a.y - size, a.z, a.x + size, a.y, a.z + size},
        [CAROM_SHAPE_SPHERE] = {a.x, a.y, a.z, size / 2},
        [CAROM_SHAPE_SEGMENT] = {a.x, a.y, b.x, b.y},
        [CAROM_SHAPE_CAPSULE] = {a.x, a.y, a.z, b.x, b.y, b.z, draw_below(seed, 2) ? size / 4 : 0},
        [CAROM_SHAPE_OBB] = {a.x, a.y, a.z, size, size / 8, 0, 0.6f, 0.8f, 0, -0.8f, 0.6f, 0, 0, 0, 1},
        [CAROM_SHAPE_TRIANGLE] = {a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z}};
    const uint32_t shape = draw_below(seed, SHAPE_KINDS);
    return geometry_of((carom_shape)shape, fields[shape]);
}

typedef struct narrow_phase {
    const subject *tested;
    uint32_t hit_count, first; /* first is the best place in the subject's expected hits that was visited */
} narrow_phase;

/* It takes each object's t from the oracle, and ends the ray a float after that. */
static inline float shorten_to_hit(void *context, uint32_t id, float max_t) {
    narrow_phase *const self = context;
    uint32_t place = 0;
    while (place < self->hit_count && self->tested->expected[place].hit.id != id)
        place++;
    if (place == self->hit_count) return max_t;
    if (place < self->first) self->first = place;
    return nextafterf(self->tested->expected[place].hit.t, INFINITY);
}

/* A cast that is shortened at each hit still visits the first. */
static inline void check_shortened_cast(subject *tested, carom_ray ray) {
    narrow_phase visitor = {tested, check_ray(tested, ray), UINT32_MAX};
    const uint64_t mode = tested->float_mode;
    tested->float_mode = USUAL_FLOAT_MODE;
    ASK(tested, carom_bvh_cast(tested->bvh, ray, (carom_vector){0, 0, 0}, FILTER_OF(tested), shorten_to_hit, &visitor));
    tested->float_mode = mode;
    REQUIRE(visitor.first == (visitor.hit_count ? 0 : UINT32_MAX));
}

/* The queries that have no batch. */
static inline void check_aimed_singles(uint64_t *seed, subject *tested, uint64_t found[QUERY_KINDS]) {
    const aim target = draw_aim(seed, tested);
    carom_plane planes[6];
    for (size_t p = 0; p < COUNT_OF(planes); p++) {
        float normal[3] = {0, 0, 0};
        const float side = p % 2 ? -1 : 1;
        normal[(p / 2 + 1) % 3] = draw_below(seed, 2) ? 0 : draw_between(seed, -1, 1);
        normal[p / 2] = side;
        const float offset = normal[0] * target.at[0] + normal[1] * target.at[1] + normal[2] * target.at[2];
        planes[p] = (carom_plane){{normal[0], normal[1], normal[2]}, offset - draw_distance(seed, &target)};
    }
    found[FRUSTUMS] += check_frustum(tested, planes, 1 + draw_below(seed, COUNT_OF(planes)));

    const carom_ray ray = draw_ray_from(seed, tested, &target, draw_distance(seed, &target));
    const float radius = draw_below(seed, 3) ? target.size / 4 : 0, *const from = ray.origin, *const to = target.at;
    const carom_vector move = {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
    found[SWEEPS] += check_sweep(tested, (carom_sphere){from[0], from[1], from[2], radius}, move);
    check_shortened_cast(tested, ray);
    found[CASTS] += check_cast(tested, ray, (carom_vector){0, 0, 0});
    found[CASTS] += check_cast(tested, ray, (carom_vector){0, exp2f(floorf(log2f(target.size))), 0});
}

/* A batch of each kind with that many queries, and a few of each other query. */
static inline void check_aimed_queries(scenery *scene, subject *tested, uint32_t count, uint64_t found[QUERY_KINDS]) {
    uint64_t *const seed = &scene->seed;
    draw_way_of_asking(scene, tested);
    const batch asked = new_batch(count, draw_bits(seed));
    float max_distance = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        const aim target = draw_aim(seed, tested);
        asked.rays[i] = draw_ray_from(seed, tested, &target, draw_distance(seed, &target));
        asked.probes[i] = draw_probe_near(seed, &target);
        asked.points[i] = draw_point_near(seed, &target, draw_distance(seed, &target));
        if (i == 0 && draw_below(seed, 2)) max_distance = 2 * target.size;
    }
    found[RAYS] += check_ray_batch(tested, &asked);
    found[OVERLAPS] += check_probe_batch(tested, &asked);
    found[NEIGHBORS] += check_nearest_batch(tested, &asked, max_distance);
    found[BATCHES] += count;
    check_separations_and_sweeps(tested, &asked, found + SEPARATIONS, found + SHAPE_SWEEPS);
    free_batch(&asked);

    const uint32_t ignored = tested->count ? id_at(tested, draw_below(seed, tested->count)) : 0;
    for (uint32_t i = 0; i < 1 + count / 16; i++) {
        tested->ignore = i % 2 ? &ignored : NULL;
        check_aimed_singles(seed, tested, found);
    }
    tested->ignore = NULL;
}

#endif
