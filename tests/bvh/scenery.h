/* Random shapes and probes, of materials that make ties, overflow and invalid values common. */
#ifndef TESTS_BVH_SCENERY_H
#define TESTS_BVH_SCENERY_H

#include "../support/random.h"
#include "../support/testing.h"

#include <stdlib.h>

#define REQUIRE(condition) ((condition) ? (void)0 : fail_requirement(#condition, __FILE__, __LINE__))

/* cmocka's assertions do not return, but analysers do not know that. */
_Noreturn static inline void fail_requirement(const char *condition, const char *file, int line) {
    fail_msg("%s:%d: not true: %s", file, line, condition);
    abort();
}

#include "sweep_agreement.h"

typedef enum material {
    SMOOTH,
    GRID,   /* halves: many ties */
    NEAR,   /* within an ulp of the grid */
    TURNED, /* GRID, with what right-angle turns leave in place of zeros */
    FLAT,   /* GRID in the plane z = 0 */
    FAR,    /* SMOOTH, where floats are coarse */
    VAST,   /* GRID, so large that differences overflow */
    TINY,   /* GRID, among the subnormal floats */
    BEAMS,  /* SMOOTH, with some very long shapes, and endless boxes */
    BROKEN, /* GRID, with some NaNs, infinities and wrong signs */
    MATERIALS
} material;

typedef struct scenery {
    uint64_t seed;
    material kind;
    float side; /* of the cube around the origin in which the shapes lie; at most 14 if they are VAST */
} scenery;

static inline float draw_value(scenery *self, float low, float high) {
    const float value = draw_between(&self->seed, low, high);
    return self->kind == SMOOTH || self->kind == FAR || self->kind == BEAMS ? value : roundf(value * 2) / 2;
}

/* Makes a length or a coordinate of the material. */
static inline float finish_value(scenery *self, float value) {
    static const float broken[] = {NAN, INFINITY, -INFINITY, -1, -0.0f, FLT_MAX};
    if (self->kind == BROKEN && draw_below(&self->seed, 40) == 0) return broken[draw_below(&self->seed, 6)];
    if (self->kind == TURNED && value == 0) return draw_residue(&self->seed);
    if (self->kind == NEAR && value != 0 && draw_below(&self->seed, 3) == 0)
        return nextafterf(value, draw_below(&self->seed, 2) ? INFINITY : -INFINITY);
    return value * (self->kind == VAST ? 0x1p124f : self->kind == TINY ? 0x1p-146f : 1);
}

static inline void draw_place(scenery *self, float place[3]) {
    for (int k = 0; k < 3; k++)
        place[k] = draw_value(self, -self->side / 2, self->side / 2) + (self->kind == FAR ? 0x1p20f : 0);
}

/* A point within reach of a place, on each axis. */
static inline void draw_near(scenery *self, const float place[3], const float low[3], const float high[3], float *out) {
    for (int k = 0; k < 3; k++)
        out[k] = k == 2 && self->kind == FLAT ? 0 : finish_value(self, place[k] + draw_value(self, low[k], high[k]));
}

static inline carom_geometry draw_geometry(scenery *self, carom_shape shape, float size) {
    static const float none[3] = {0, 0, 0};
    float place[3], fields[MOST_FIELDS], up[3] = {size, size, size};
    draw_place(self, place);
    const uint32_t long_axis = self->kind == BEAMS ? draw_below(&self->seed, 30) : 3;
    if (long_axis < 3) up[long_axis] = 30 * size;
    const float down[3] = {-up[0], -up[1], -up[2]};
    for (size_t point = 0; point < 3; point++)
        draw_near(self, place, shape == CAROM_SHAPE_AABB && point ? none : down,
                  shape == CAROM_SHAPE_AABB && !point ? none : up, fields + 3 * point);
    const float radius = finish_value(self, draw_value(self, 0, size));
    if (shape == CAROM_SHAPE_AABB && long_axis < 3 && draw_below(&self->seed, 2)) fields[3 + long_axis] = INFINITY;
    if (shape == CAROM_SHAPE_SPHERE) fields[3] = radius;
    if (shape == CAROM_SHAPE_CAPSULE) fields[6] = radius;
    if (shape == CAROM_SHAPE_SEGMENT) memmove(fields + 2, fields + 3, 2 * sizeof *fields);
    if (shape == CAROM_SHAPE_OBB) {
        static const float turns[3][9] = {
            {1, 0, 0, 0, 1, 0, 0, 0, 1}, {0.6f, 0.8f, 0, -0.8f, 0.6f, 0, 0, 0, 1}, {1, 0, 1, 0, 1, 0, -1, 0, 1}};
        draw_near(self, none, none, up, fields + 3);
        memcpy(fields + 6, turns[draw_below(&self->seed, 3)], sizeof turns[0]);
    }
    return geometry_of(shape, fields);
}

static inline shape_set draw_set(scenery *self, carom_shape shape, uint32_t count) {
    const shape_set set = new_shape_set(shape, count);
    for (uint32_t i = 0; i < count; i++)
        set_shape_at(&set, i, draw_geometry(self, shape, 1));
    return set;
}

static inline carom_sphere draw_sphere(scenery *self, float size) {
    return draw_geometry(self, CAROM_SHAPE_SPHERE, size).as.sphere;
}

/* Often along an axis or a plane. */
static inline carom_vector draw_move(scenery *self) {
    float move[3];
    for (int k = 0; k < 3; k++)
        move[k] = draw_below(&self->seed, 4) ? finish_value(self, draw_value(self, -4, 4)) : 0;
    return (carom_vector){move[0], move[1], self->kind == FLAT ? 0 : move[2]};
}

static inline carom_ray draw_ray(scenery *self) {
    const carom_sphere start = draw_sphere(self, 1);
    const carom_vector move = draw_move(self);
    const float max_t = draw_below(&self->seed, 2) ? INFINITY : draw_value(self, 0, 3);
    return (carom_ray){{start.x, start.y, start.z}, {move.x, move.y, move.z}, max_t};
}

/* Most have the middle of the scene in front of them. */
static inline carom_plane draw_plane(scenery *self) {
    carom_vector normal = {draw_value(self, -1, 1), draw_value(self, -1, 1), draw_value(self, 0.3f, 1)};
    if (draw_below(&self->seed, 16) == 0) normal = (carom_vector){0, 0, 0};
    const float middle = self->kind == FAR ? 0x1p20f * (normal.x + normal.y + normal.z) : 0;
    return (carom_plane){normal, finish_value(self, middle + draw_value(self, -self->side / 2, 1))};
}

enum { OVERLAPS, FRUSTUMS, RAYS, SWEEPS, NEIGHBORS, CASTS, BATCHES, SEPARATIONS, SHAPE_SWEEPS, QUERY_KINDS };

static inline void assert_each_found_some(const uint64_t found[QUERY_KINDS]) {
    for (int kind = 0; kind < QUERY_KINDS; kind++)
        assert_true(found[kind] > (kind < SEPARATIONS ? 5 : 0)); /* sanitizer builds make few of the last two */
}

static inline void draw_way_of_asking(scenery *self, subject *tested) {
    const uint32_t count = tested->count, capacities[] = {0, 1, 8, 40, count / 2, count, count + 3, count + 3};
    tested->capacity = capacities[draw_below(&self->seed, COUNT_OF(capacities))];
    tested->refused = draw_below(&self->seed, 4) ? 0 : 2 + draw_below(&self->seed, 3);
    tested->seen_layers = draw_below(&self->seed, 4) ? CAROM_ALL_LAYERS : (uint32_t)draw_bits(&self->seed);
    tested->seen_categories = draw_below(&self->seed, 4)   ? 5
                              : draw_below(&self->seed, 2) ? UINT64_MAX
                                                           : draw_bits(&self->seed);
    tested->float_mode = draw_below(&self->seed, 3) ? USUAL_FLOAT_MODE : HOSTILE_FLOAT_MODE;
}

/* Checks one query of each kind, and adds up what each found. */
static inline void check_each_query(scenery *self, subject *tested, uint64_t found[QUERY_KINDS]) {
    draw_way_of_asking(self, tested);
    const float size = draw_below(&self->seed, 3) ? 1 : 5;
    const carom_geometry probe = draw_geometry(self, (carom_shape)draw_below(&self->seed, SHAPE_KINDS), size);
    found[OVERLAPS] += check_overlap(tested, &probe);

    carom_plane planes[20];
    const uint32_t plane_count = draw_below(&self->seed, 8) ? draw_below(&self->seed, 7) : COUNT_OF(planes);
    for (uint32_t p = 0; p < plane_count; p++)
        planes[p] = draw_plane(self);
    found[FRUSTUMS] += check_frustum(tested, planes, plane_count);

    const carom_ray ray = draw_ray(self);
    found[RAYS] += check_ray(tested, ray);
    const carom_sphere around = draw_sphere(self, size);
    found[SWEEPS] +=
        check_sweep(tested, draw_sphere(self, 1), (carom_vector){ray.direction[0], ray.direction[1], ray.direction[2]});
    const float max_distance = draw_below(&self->seed, 4) ? around.radius : INFINITY;
    const bool with_distances = draw_below(&self->seed, 2);
    found[NEIGHBORS] +=
        check_nearest(tested, (carom_point){around.x, around.y, around.z}, max_distance, with_distances);
    const float half = draw_below(&self->seed, 2) ? around.radius / 4 : 0;
    found[CASTS] += check_cast(tested, ray, (carom_vector){half, 0, half});
}

/* Checks a batch of each kind, of that many queries. */
static inline void check_each_batch(scenery *self, subject *tested, uint32_t count, uint64_t found[QUERY_KINDS]) {
    draw_way_of_asking(self, tested);
    const batch asked = new_batch(count, draw_bits(&self->seed));
    for (uint32_t i = 0; i < count; i++) {
        const float size = draw_below(&self->seed, 8) ? 1 : 5;
        asked.rays[i] = draw_ray(self);
        asked.probes[i] = draw_geometry(self, (carom_shape)draw_below(&self->seed, SHAPE_KINDS), size);
        memcpy(&asked.points[i], asked.rays[i].origin, sizeof *asked.points);
    }
    found[BATCHES] +=
        check_batches(tested, &asked, draw_below(&self->seed, 2) ? draw_sphere(self, 5).radius : INFINITY);
    check_separations_and_sweeps(tested, &asked, found + SEPARATIONS, found + SHAPE_SWEEPS);
    free_batch(&asked);
}

static inline carom_bvh *create_bvh(const carom_options *options, const shape_set *set) {
    const carom_geometries view = view_of_set(set);
    carom_bvh *bvh;
    assert_ok(carom_bvh_create(options, &view, &bvh));
    return bvh;
}

static inline carom_geometry ball(float x, float y, float z, float radius) {
    return (carom_geometry){CAROM_SHAPE_SPHERE, {.sphere = {x, y, z, radius}}};
}

/* Spheres of radius 1 at x = 0, 3, 6 and so on. */
static inline carom_bvh *create_row(uint32_t count) {
    const shape_set set = new_shape_set(CAROM_SHAPE_SPHERE, count);
    for (uint32_t i = 0; i < count; i++)
        set_shape_at(&set, i, ball(3 * (float)i, 0, 0, 1));
    carom_bvh *const bvh = create_bvh(NULL, &set);
    memset(set.fields, 0, (size_t)4 * count * sizeof(float)); /* the tree has a copy */
    free(set.fields);
    return bvh;
}

/* Ground of 2 side^2 triangles over the square from -1 to 1, which rises along x by the slope and has bumps up to that
 * height. The ids are shuffled, so that the lowest of several that tie may lie anywhere in a tree. */
static inline shape_set make_ground(uint32_t side, float slope, float bumps) {
    const shape_set set = new_shape_set(CAROM_SHAPE_TRIANGLE, 2 * side * side);
    for (uint32_t i = 0; i < set.count; i++) {
        const uint32_t corners[3][2] = {{1, 0}, {0, 1}, {i % 2, i % 2}};
        float fields[9];
        for (size_t c = 0; c < 3; c++) {
            const uint32_t u = i / 2 % side + corners[c][0], v = i / 2 / side + corners[c][1];
            fields[3 * c] = 2 * (float)u / (float)side - 1;
            fields[3 * c + 1] = 2 * (float)v / (float)side - 1;
            fields[3 * c + 2] = slope * fields[3 * c] + draw_between(&(uint64_t){u << 16 | v}, 0, bumps);
        }
        set_shape_at(&set, (uint32_t)((uint64_t)i * 7919 % set.count), geometry_of(set.shape, fields));
    }
    return set;
}

#endif
