/* Compares each batch with the single calls, with testing every shape, and with itself when it is split. The includer
 * defines REQUIRE. */
#ifndef TESTS_BVH_BATCH_AGREEMENT_H
#define TESTS_BVH_BATCH_AGREEMENT_H

#include "../support/random.h"
#include "agreement.h"
#include "exact_sum.h"

/* The queries of a batch of each kind. */
typedef struct batch {
    uint32_t count;
    uint64_t seed; /* decides how it is split, and what its queries ignore */
    carom_ray *rays;
    carom_geometry *probes;
    carom_point *points;
} batch;

static inline batch new_batch(uint32_t count, uint64_t seed) {
    return (batch){count, seed, allocate_array(count, sizeof(carom_ray)), allocate_array(count, sizeof(carom_geometry)),
                   allocate_array(count, sizeof(carom_point))};
}

static inline void free_batch(const batch *self) {
    free(self->rays);
    free(self->probes);
    free(self->points);
}

/* An output starts as junk, so that a test sees what a call leaves unwritten. */
static inline void *allocate_output(size_t count, size_t size) {
    return memset(allocate_array(count, size), 0xA5, count * size);
}

/* The size of the next piece of a batch: often 1 or a few, and else any. */
static inline uint32_t draw_piece(uint64_t *seed, uint32_t left) {
    const uint32_t most = 1U << draw_below(seed, 5) * 2;
    return 1 + draw_below(seed, most < left ? most : left);
}

/* For every other seed, an id for each query to ignore, which the caller replaces with one that the query finds. */
static inline uint32_t *allocate_ignored(const batch *asked) {
    return asked->seed % 2 ? allocate_array(asked->count, sizeof(uint32_t)) : NULL;
}

static inline void ignore_from(subject *self, const uint32_t *ignored, uint32_t first) {
    self->ignore = ignored ? ignored + first : NULL;
}

static inline void check_segment_normal(carom_segment segment, carom_ray ray, carom_vector normal) {
    float ends[4];
    memcpy(ends, &segment, sizeof ends);
    const double d[3] = {ray.direction[0], ray.direction[1], ray.direction[2]};
    double cross[4] = {ends[2] * d[1], -ends[0] * d[1], -ends[3] * d[0], ends[1] * d[0]};
    const double side = sign_of_sum(cross, 4);
    const double across[3] = {side * ((double)ends[3] - ends[1]), side * ((double)ends[0] - ends[2]), 0};
    const double back[3] = {-d[0], -d[1], -d[2]}, *const way = side != 0 ? across : back;
    const double length = sqrt(way[0] * way[0] + way[1] * way[1] + way[2] * way[2]);
    const float given[3] = {normal.x, normal.y, normal.z};
    for (size_t k = 0; k < 3; k++)
        REQUIRE(fabs(given[k] - way[k] / length) <= 0x1p-23 && (way[k] != 0 || bits_of_float(given[k]) == 0));
}

/* The point and the normal, which follow from the ray and the shape that it hits. */
static inline void check_whole_hit(const subject *self, carom_ray ray, const carom_hit *hit) {
    carom_hit expected = {.t = INFINITY};
    if (hit->t < INFINITY) {
        carom_geometry shape;
        REQUIRE(carom_bvh_get_geometry(self->bvh, hit->id, hit->part, &shape) == CAROM_OK);
        expected = (carom_hit){hit->id, hit->part, hit->t, carom_ray_point_at(ray, hit->t), {0, 0, 0}};
        if (shape.shape == CAROM_SHAPE_AABB) expected.normal = carom_aabb_raycast_normal(shape.as.aabb, ray);
        if (shape.shape == CAROM_SHAPE_SPHERE) expected.normal = carom_sphere_raycast_normal(shape.as.sphere, ray);
        if (shape.shape == CAROM_SHAPE_CAPSULE) expected.normal = carom_capsule_raycast_normal(shape.as.capsule, ray);
        if (shape.shape == CAROM_SHAPE_OBB) expected.normal = carom_obb_raycast_normal(shape.as.obb, ray);
        if (shape.shape == CAROM_SHAPE_TRIANGLE)
            expected.normal = carom_triangle_raycast_normal(shape.as.triangle, ray);
        if (shape.shape == CAROM_SHAPE_SEGMENT && hit->t > 0) {
            check_segment_normal(shape.as.segment, ray, hit->normal);
            expected.normal = hit->normal;
        }
    }
    REQUIRE(!memcmp((const void *)hit, (const void *)&expected, sizeof expected));
}

/* Each check returns how many objects its queries found. Every ray is compared with testing every shape. */
static inline uint32_t check_ray_batch(subject *self, const batch *asked) {
    const uint32_t count = asked->count;
    carom_hit *const hits = allocate_output(count, sizeof *hits), *const pieces = allocate_output(count, sizeof *hits);
    uint8_t *const any = allocate_output(count, 1), *const any_pieces = allocate_output(count, 1);
    uint32_t *const ignored = allocate_ignored(asked), total = 0;
    uint64_t seed = asked->seed;
    for (uint32_t i = 0; ignored && i < count; i++) {
        carom_ray_hit first;
        REQUIRE(carom_bvh_raycast_closest(self->bvh, asked->rays[i], NULL, &first) == CAROM_OK);
        ignored[i] = first.id + (draw_below(&seed, 4) == 0);
    }
    ignore_from(self, ignored, 0);
    ASK(self, carom_bvh_raycast_batch(self->bvh, asked->rays, count, FILTER_OF(self), hits));
    ASK(self, carom_bvh_raycast_any_batch(self->bvh, asked->rays, count, FILTER_OF(self), any));
    for (uint32_t i = 0; i < count; i++) {
        ignore_from(self, ignored, i);
        const uint32_t found = check_ray(self, asked->rays[i]);
        REQUIRE(same_hit((carom_ray_hit){hits[i].id, hits[i].t}, first_expected(self, found)));
        REQUIRE(any[i] == (found > 0) && (found == 0 || hits[i].part == part_at(self, self->expected[0].index)));
        check_whole_hit(self, asked->rays[i], &hits[i]);
        total += any[i];
    }
    for (uint32_t first = 0, size; first < count; first += size) {
        size = draw_piece(&seed, count - first);
        ignore_from(self, ignored, first);
        ASK(self, carom_bvh_raycast_batch(self->bvh, asked->rays + first, size, FILTER_OF(self), pieces + first));
        ASK(self,
            carom_bvh_raycast_any_batch(self->bvh, asked->rays + first, size, FILTER_OF(self), any_pieces + first));
    }
    REQUIRE(!memcmp((const void *)hits, (const void *)pieces, count * sizeof *hits) && !memcmp(any, any_pieces, count));
    self->ignore = NULL;
    free(ignored);
    free(hits);
    free(pieces);
    free(any);
    free(any_pieces);
    return total;
}

/* Asks a piece of the probes, which should find these pairs, with room for all, for more, or for any fewer. */
static inline void check_pairs(subject *self, const batch *asked, uint32_t first, uint32_t size, carom_pairs expected,
                               size_t capacity) {
    carom_pair *const pairs = capacity ? allocate_output(capacity, sizeof *pairs) : NULL;
    size_t found = SIZE_MAX;
    ASK(self, carom_bvh_query_batch(self->bvh, asked->probes + first, size, FILTER_OF(self), pairs, capacity, &found));
    REQUIRE(found == expected.count);
    for (size_t i = 0; i < found && i < capacity; i++)
        REQUIRE(pairs[i].a == expected.items[i].a - first && pairs[i].b == expected.items[i].b);
    free(pairs);
}

static inline uint32_t check_probe_batch(subject *self, const batch *asked) {
    const uint32_t count = asked->count;
    carom_pair *const expected = allocate_array((size_t)count * self->count, sizeof *expected);
    uint32_t *const starts = allocate_array(count + 1, sizeof *starts), *const ignored = allocate_ignored(asked);
    uint64_t seed = asked->seed;
    for (uint32_t i = 0, found; i < count; i++) {
        if (ignored) REQUIRE(carom_bvh_query(self->bvh, &asked->probes[i], NULL, &ignored[i], 1, &found) == CAROM_OK);
        ignore_from(self, ignored, i);
        found = check_overlap(self, &asked->probes[i]);
        for (uint32_t k = 0; k < found; k++)
            expected[starts[i] + k] = (carom_pair){i, self->expected[k].hit.id};
        starts[i + 1] = starts[i] + found;
    }
    const uint32_t total = starts[count];
    const size_t capacities[] = {0, draw_below(&seed, total), starts[draw_below(&seed, count)], total, 2 * total + 100};
    ignore_from(self, ignored, 0);
    for (size_t c = 0; c < sizeof capacities / sizeof *capacities; c++)
        check_pairs(self, asked, 0, count, (carom_pairs){expected, total}, capacities[c]);
    for (uint32_t first = 0, size; first < count; first += size) {
        size = draw_piece(&seed, count - first);
        const uint32_t found = starts[first + size] - starts[first];
        ignore_from(self, ignored, first);
        check_pairs(self, asked, first, size, (carom_pairs){expected + starts[first], found},
                    draw_below(&seed, 2 * found + 2));
    }
    self->ignore = NULL;
    free(ignored);
    free(starts);
    free(expected);
    return total;
}

/* Asks a piece of the points, and compares each row with the single call. k is the capacity. */
static inline uint32_t check_rows(subject *self, const carom_point *points, uint32_t count, float max_distance,
                                  bool with_distances) {
    const uint32_t k = self->capacity, *const ignored = self->ignore;
    uint32_t *const ids = allocate_output((size_t)count * k, sizeof *ids), *const found =
                                                                               allocate_output(count, sizeof *found);
    float *const distances = with_distances ? allocate_output((size_t)count * k, sizeof *distances) : NULL;
    uint32_t total = 0;
    ASK(self,
        carom_bvh_nearest_batch(self->bvh, points, count, max_distance, FILTER_OF(self), ids, distances, k, found));
    uint32_t *const single_ids = allocate_array(k, sizeof *ids), single_found;
    float *const single_distances = allocate_array(k, sizeof *distances);
    for (uint32_t i = 0; i < count; i++) {
        ignore_from(self, ignored, i);
        ASK(self, carom_bvh_nearest(self->bvh, points[i], max_distance, FILTER_OF(self), single_ids, single_distances,
                                    k, &single_found));
        REQUIRE(found[i] == single_found && !memcmp(ids + (size_t)i * k, single_ids, found[i] * sizeof *ids));
        REQUIRE(!distances || !memcmp(distances + (size_t)i * k, single_distances, found[i] * sizeof *distances));
        total += found[i];
    }
    free(ids);
    free(found);
    free(distances);
    free(single_ids);
    free(single_distances);
    return total;
}

/* The distance to every shape is slow to confirm, so only one of the points is compared with that. */
static inline uint32_t check_nearest_batch(subject *self, const batch *asked, float max_distance) {
    const uint32_t count = asked->count;
    uint32_t *const ignored = allocate_ignored(asked), found;
    uint64_t seed = asked->seed;
    for (uint32_t i = 0; ignored && i < count; i++)
        REQUIRE(carom_bvh_nearest(self->bvh, asked->points[i], INFINITY, NULL, &ignored[i], NULL, 1, &found) ==
                CAROM_OK);
    ignore_from(self, ignored, 0);
    found = check_rows(self, asked->points, count, max_distance, draw_below(&seed, 2));
    for (uint32_t first = 0, size; first < count; first += size) {
        size = draw_piece(&seed, count - first);
        ignore_from(self, ignored, first);
        check_rows(self, asked->points + first, size, max_distance, draw_below(&seed, 2));
    }
    const uint32_t sample = draw_below(&seed, count);
    ignore_from(self, ignored, sample);
    if (count > 0) check_nearest(self, asked->points[sample], max_distance, true);
    self->ignore = NULL;
    free(ignored);
    return found;
}

/* They take turns to come first, since the first batch that a world gets builds its trees. */
static inline uint32_t check_batches(subject *self, const batch *asked, float max_distance) {
    uint32_t found = 0;
    for (uint64_t i = 0; i < 3; i++) {
        const uint64_t turn = (asked->seed / 2 + i) % 3;
        if (turn == 0) found += check_ray_batch(self, asked);
        if (turn == 1) found += check_probe_batch(self, asked);
        if (turn == 2) found += check_nearest_batch(self, asked, max_distance);
    }
    return found;
}

/* Zero comes back as +0, and NaN as the standard one. */
static inline void check_geometry_at(const subject *self, uint32_t i) {
    const carom_geometry shape = shape_of_subject(self, i);
    carom_geometry given;
    float fields[MOST_FIELDS], expected[MOST_FIELDS];
    ASK(self, carom_bvh_get_geometry(self->bvh, id_at(self, i), part_at(self, i), &given));
    REQUIRE(given.shape == shape.shape);
    memcpy(fields, &given.as, sizeof fields);
    memcpy(expected, &shape.as, sizeof expected);
    for (size_t k = 0; k < fields_of_shape(shape.shape); k++)
        REQUIRE(bits_of_float(fields[k]) == (isnan(expected[k]) ? 0x7FC00000 : bits_of_float(expected[k] + 0)));
}

static inline void check_geometries(const subject *self) {
    for (uint32_t i = 0; i < self->count; i++)
        check_geometry_at(self, i);
}

#endif
