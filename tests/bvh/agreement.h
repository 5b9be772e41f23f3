/* Compares each query with what testing every shape gives. The includer defines REQUIRE. */
#ifndef TESTS_BVH_AGREEMENT_H
#define TESTS_BVH_AGREEMENT_H

#include "../support/float_modes.h"
#include "shape_set.h"

#include <float.h>
#include <math.h>

/* A shape that a query should find, with its t or distance. */
typedef struct finding {
    carom_ray_hit hit;
    uint32_t index;
} finding;

/* A bvh, and what it should hold. A shape's index counts through the sets, one after the other. */
typedef struct subject {
    const carom_bvh *bvh;
    shape_set sets[SHAPE_KINDS];
    uint32_t count;

    /* By index, or NULL for those of a fixed set. The triangles of an instance share an id, and come in a row. */
    const uint32_t *ids, *parts, *layers;
    const uint64_t *categories;
    bool is_mesh; /* a mesh or instances, which are never 2D and have seams */

    /* How the next queries are asked. */
    uint64_t float_mode, seen_categories;
    uint32_t seen_layers, capacity;
    uint32_t refused;       /* unless this is 0, the filter refuses the ids that it divides */
    const uint32_t *ignore; /* as in the filter */

    shape_set bounds;
    carom_bvh **singles; /* a tree of each shape alone */
    finding *expected;
    uint32_t *indices;
    float *values;
} subject;

/* Runs the statement that follows for each set, whose shapes have the indices from first on. */
#define FOR_EACH_SET(self) for (uint32_t s = 0, first = 0; first < (self)->count; first += (self)->sets[s++].count)

static inline subject new_mixed_subject(const carom_bvh *bvh, const shape_set *sets, uint32_t set_count) {
    subject self = {bvh, .float_mode = USUAL_FLOAT_MODE, .seen_categories = 5, .seen_layers = CAROM_ALL_LAYERS};
    for (uint32_t s = 0; s < set_count; s++) {
        self.sets[s] = sets[s];
        self.count += sets[s].count;
    }
    const size_t n = self.capacity = self.count;
    self.bounds = new_shape_set(CAROM_SHAPE_AABB, self.count);
    self.singles = allocate_array(n, sizeof(carom_bvh *));
    self.expected = allocate_array(n, sizeof *self.expected);
    self.indices = allocate_array(n, sizeof *self.indices);
    self.values = allocate_array(n, sizeof *self.values);
    FOR_EACH_SET(&self) {
        float *const f = self.bounds.fields + first;
        const carom_aabb_arrays out = {{f, f + n, f + 2 * n}, {f + 3 * n, f + 4 * n, f + 5 * n}};
        const carom_geometries view = view_of_set(&sets[s]);
        REQUIRE(carom_geometries_bounds(&view, &out) == CAROM_OK);
    }
    return self;
}

static inline subject new_subject(const carom_bvh *bvh, shape_set shapes) { return new_mixed_subject(bvh, &shapes, 1); }

/* The set that holds the shape with that index. *index becomes its place there. */
static inline const shape_set *set_holding(const subject *self, uint32_t *index) {
    const shape_set *set = self->sets;
    for (; *index >= set->count; set++)
        *index -= set->count;
    return set;
}

static inline carom_geometry shape_of_subject(const subject *self, uint32_t index) {
    const shape_set *const set = set_holding(self, &index);
    return shape_at(set, index);
}

static inline void free_subject(subject *self) {
    for (uint32_t i = 0; i < self->count; i++)
        carom_bvh_destroy(self->singles[i]);
    free(self->bounds.fields);
    free((void *)self->singles);
    free(self->expected);
    free(self->indices);
    free(self->values);
}

static inline bool accept_id(void *context, uint32_t id) {
    const subject *const self = context;
    REQUIRE(get_float_mode() == self->float_mode);
    return id % self->refused != 0;
}

/* The filter lives until the end of the statement. */
#define FILTER_OF(self)                                                                                                \
    (&(carom_query_filter){sizeof(carom_query_filter), (self)->seen_layers, (self)->seen_categories,                   \
                           (self)->refused ? accept_id : NULL, (self), (self)->ignore})

static inline void end_query(const subject *self, carom_status status) {
    const uint64_t mode = get_float_mode();
    set_float_mode(USUAL_FLOAT_MODE);
    REQUIRE(status == CAROM_OK && mode == self->float_mode);
}

#define ASK(self, call) (set_float_mode((self)->float_mode), end_query(self, call))

static inline uint32_t bits_of_float(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline bool same_hit(carom_ray_hit a, carom_ray_hit b) {
    return a.id == b.id && bits_of_float(a.t) == bits_of_float(b.t);
}

/* Orders hits, and findings too, which begin with one. */
static inline int by_value_and_id(const void *first, const void *second) {
    const carom_ray_hit *const a = first, *const b = second;
    return a->t != b->t ? (a->t > b->t) - (a->t < b->t) : (a->id > b->id) - (a->id < b->id);
}

static inline uint32_t id_at(const subject *self, uint32_t i) { return self->ids ? self->ids[i] : i; }

static inline uint32_t part_at(const subject *self, uint32_t i) { return self->parts ? self->parts[i] : 0; }

static inline bool is_seen(const subject *self, uint32_t i) {
    const uint64_t category = self->categories ? self->categories[i] : 1;
    if (!(self->seen_layers >> (self->layers ? self->layers[i] : 0) & 1)) return false;
    if (self->seen_categories != UINT64_MAX && !(self->seen_categories & category)) return false;
    if (self->ignore && *self->ignore == id_at(self, i)) return false;
    return !self->refused || id_at(self, i) % self->refused != 0;
}

/* Lists the objects that the filter sees and whose value is finite, by value and then by id. An instance is listed with
 * the first of its triangles that has the least value. */
static inline uint32_t expect_by_values(subject *self) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        if (!(self->values[i] < INFINITY) || !is_seen(self, i)) continue;
        const finding found = {{id_at(self, i), self->values[i]}, i};
        if (count == 0 || self->expected[count - 1].hit.id != found.hit.id)
            self->expected[count++] = found;
        else if (found.hit.t < self->expected[count - 1].hit.t)
            self->expected[count - 1] = found;
    }
    qsort(self->expected, count, sizeof *self->expected, by_value_and_id);
    return count;
}

/* Gives the shapes of the view that the kernel has listed the value 0, and the others infinity. */
static inline void value_indices(const subject *self, uint32_t listed, float *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        values[i] = INFINITY;
    for (uint32_t i = 0; i < listed; i++)
        values[self->indices[i]] = 0;
}

static inline void check_ids(subject *self, uint32_t *ids, uint32_t found) {
    REQUIRE(found == expect_by_values(self));
    for (uint32_t i = 0; i < found && i < self->capacity; i++)
        REQUIRE(ids[i] == self->expected[i].hit.id);
    free(ids);
}

/* Each check returns how many objects the query found. */
static inline uint32_t check_overlap(subject *self, const carom_geometry *probe) {
    uint32_t *const ids = allocate_array(self->capacity, sizeof *ids), hits, found;
    FOR_EACH_SET(self) {
        const carom_geometries view = view_of_set(&self->sets[s]);
        REQUIRE(carom_geometries_query(&view, probe, self->indices, &hits) == CAROM_OK);
        value_indices(self, hits, self->values + first, self->sets[s].count);
    }
    ASK(self, carom_bvh_query(self->bvh, probe, FILTER_OF(self), ids, self->capacity, &found));
    check_ids(self, ids, found);
    return found;
}

static inline uint32_t check_frustum(subject *self, const carom_plane *planes, uint32_t plane_count) {
    const carom_geometries view = view_of_set(&self->bounds);
    uint32_t *const ids = allocate_array(self->capacity, sizeof *ids), hits, found;
    REQUIRE(carom_aabbs_query_frustum(&view.as.aabbs, planes, plane_count, self->indices, &hits) == CAROM_OK);
    ASK(self, carom_bvh_query_frustum(self->bvh, planes, plane_count, FILTER_OF(self), ids, self->capacity, &found));
    value_indices(self, hits, self->values, self->count);
    check_ids(self, ids, found);
    return found;
}

static inline carom_ray_hit first_expected(const subject *self, uint32_t count) {
    return count > 0 ? self->expected[0].hit : (carom_ray_hit){0, INFINITY};
}

static inline uint32_t check_ray(subject *self, carom_ray ray) {
    FOR_EACH_SET(self) {
        const carom_geometries view = view_of_set(&self->sets[s]);
        REQUIRE(carom_geometries_raycast(&view, ray, self->values + first) == CAROM_OK);
    }
    const uint32_t count = expect_by_values(self);
    carom_ray_hit *const hits = allocate_array(self->capacity, sizeof *hits), closest;
    uint32_t found;
    bool any;
    ASK(self, carom_bvh_raycast_closest(self->bvh, ray, FILTER_OF(self), &closest));
    ASK(self, carom_bvh_raycast_any(self->bvh, ray, FILTER_OF(self), &any));
    ASK(self, carom_bvh_raycast_all(self->bvh, ray, FILTER_OF(self), hits, self->capacity, &found));
    REQUIRE(same_hit(closest, first_expected(self, count)) && any == (count > 0) && found == count);
    for (uint32_t i = 0; i < count && i < self->capacity; i++)
        REQUIRE(same_hit(hits[i], self->expected[i].hit));
    free(hits);
    return found;
}

static inline uint32_t check_sweep(subject *self, carom_sphere sphere, carom_vector move) {
    for (uint32_t i = 0; i < self->count; i++) {
        const carom_geometry target = shape_of_subject(self, i);
        self->values[i] = carom_geometry_sweep_sphere(&target, sphere, move);
    }
    carom_ray_hit hit;
    ASK(self, carom_bvh_sweep_sphere(self->bvh, sphere, move, FILTER_OF(self), &hit));
    REQUIRE(same_hit(hit, first_expected(self, expect_by_values(self))));
    return hit.t < INFINITY;
}

static inline bool is_within(const carom_geometry *shape, carom_point point, double distance) {
    const carom_geometry ball = {CAROM_SHAPE_SPHERE, {.sphere = {point.x, point.y, point.z, (float)distance}}};
    return carom_geometry_overlaps(shape, &ball);
}

/* A distance comes from a tree of that shape alone. A sphere of that radius and a smaller one then confirm it. */
static inline float distance_to_shape_at(subject *self, uint32_t i, carom_point point) {
    uint32_t place = i;
    const shape_set *const set = set_holding(self, &place);
    const carom_geometries one = view_of_part(set, place, 1);
    if (!self->singles[i]) REQUIRE(carom_bvh_create(NULL, &one, &self->singles[i]) == CAROM_OK);
    uint32_t id, found;
    float distance;
    REQUIRE(carom_bvh_nearest(self->singles[i], point, INFINITY, NULL, &id, &distance, 1, &found) == CAROM_OK);
    const carom_aabb box = shape_at(&self->bounds, i).as.aabb;
    REQUIRE(found == (!isnan(box.min[0]) && isfinite(point.x) && isfinite(point.y) && isfinite(point.z)));
    if (!found) return INFINITY;
    const carom_geometry shape = shape_of_subject(self, i);
    double size = 0;
    for (int k = 0; k < 3 && shape.shape != CAROM_SHAPE_AABB; k++)
        size += (double)box.max[k] - (double)box.min[k];
    const bool may_be_flat = shape.shape == CAROM_SHAPE_TRIANGLE || shape.shape == CAROM_SHAPE_OBB;
    const double error = (double)distance * 0x1p-21 + size * (may_be_flat ? 0x1p-23 : 0x1p-40) + 0x1p-148;
    REQUIRE((distance == 0) == is_within(&shape, point, 0));
    REQUIRE(distance == FLT_MAX ? !is_within(&shape, point, FLT_MAX / 2) : is_within(&shape, point, distance));
    REQUIRE(!((double)distance - error >= 0) || !is_within(&shape, point, (double)distance - error));
    return distance;
}

/* k is the capacity. */
static inline uint32_t check_nearest(subject *self, carom_point point, float max_distance, bool with_distances) {
    for (uint32_t i = 0; i < self->count; i++) {
        const carom_geometry shape = shape_of_subject(self, i);
        const bool is_near = max_distance == INFINITY || is_within(&shape, point, max_distance);
        const float distance = is_near ? distance_to_shape_at(self, i, point) : INFINITY;
        self->values[i] = distance < INFINITY && distance > max_distance ? max_distance : distance;
    }
    const uint32_t count = expect_by_values(self), k = self->capacity;
    uint32_t *const ids = allocate_array(k, sizeof *ids), found;
    float *const distances = with_distances ? allocate_array(k, sizeof *distances) : NULL;
    ASK(self, carom_bvh_nearest(self->bvh, point, max_distance, FILTER_OF(self), ids, distances, k, &found));
    REQUIRE(found == (count < k ? count : k));
    for (uint32_t i = 0; i < found; i++)
        REQUIRE(same_hit((carom_ray_hit){ids[i], distances ? distances[i] : self->expected[i].hit.t},
                         self->expected[i].hit));
    free(ids);
    free(distances);
    return found;
}

typedef struct cast_log {
    const subject *self;
    carom_ray_hit *visits;
    uint32_t count;
} cast_log;

static inline float log_visit(void *context, uint32_t id, float max_t) {
    cast_log *const log = context;
    REQUIRE(get_float_mode() == log->self->float_mode && log->count < log->self->count);
    log->visits[log->count++] = (carom_ray_hit){id, 0};
    return max_t;
}

/* Whether a + b is a float. */
static inline bool adds_exactly(float a, float b) { return (a + b) - a == b && (a + b) - b == a; }

/* The batch kernels have a moving box only until time 1, and with corners that are floats. Other casts are skipped. */
static inline uint32_t check_cast(subject *self, carom_ray ray, carom_vector half_size) {
    const float half[3] = {half_size.x, half_size.y, half_size.z};
    const bool is_ray = half[0] == 0 && half[1] == 0 && half[2] == 0;
    carom_aabb mover;
    for (int k = 0; k < 3 && !is_ray; k++) {
        if (!adds_exactly(ray.origin[k], half[k]) || !adds_exactly(ray.origin[k], -half[k])) return 0;
        mover.min[k] = ray.origin[k] - half[k];
        mover.max[k] = ray.origin[k] + half[k];
        ray.max_t = 1;
    }
    const carom_vector move = {ray.direction[0], ray.direction[1], ray.direction[2]}, rest = {0, 0, 0};
    for (uint32_t i = 0; i < self->count; i++) {
        const carom_aabb box = shape_at(&self->bounds, i).as.aabb;
        const float t = is_ray ? carom_aabb_raycast(box, ray) : carom_aabb_sweep(mover, move, box, rest);
        self->values[i] = t < INFINITY ? 0 : INFINITY;
    }
    cast_log log = {self, allocate_array(self->count, sizeof *log.visits), 0};
    ASK(self, carom_bvh_cast(self->bvh, ray, half_size, FILTER_OF(self), log_visit, &log));
    qsort(log.visits, log.count, sizeof *log.visits, by_value_and_id);
    REQUIRE(log.count == expect_by_values(self));
    for (uint32_t i = 0; i < log.count; i++)
        REQUIRE(log.visits[i].id == self->expected[i].hit.id);
    free(log.visits);
    return log.count;
}

#endif
