/* Compares carom_bvh_separation_batch with carom_geometry_separation on every shape. The includer defines REQUIRE. */
#ifndef TESTS_BVH_SEPARATION_AGREEMENT_H
#define TESTS_BVH_SEPARATION_AGREEMENT_H

#include "batch_agreement.h"

#include <stdio.h>

static inline void print_floats(const char *name, const void *floats, size_t count) {
    fprintf(stderr, "%s:", name);
    for (size_t k = 0; k < count; k++)
        fprintf(stderr, " %a", (double)((const float *)floats)[k]);
    fputc('\n', stderr);
}

static inline void print_geometry(const carom_geometry *shape) {
    static const char *const names[SHAPE_KINDS] = {"aabb", "sphere", "segment", "capsule", "obb", "triangle"};
    print_floats(names[shape->shape], &shape->as, fields_of_shape(shape->shape));
}

/* REQUIRE, which first prints two shapes and some floats. */
#define REQUIRE_OF(condition, a, b, floats, count)                                                                     \
    do {                                                                                                               \
        const bool holds = (condition);                                                                                \
        if (!holds) {                                                                                                  \
            print_geometry(a);                                                                                         \
            print_geometry(b);                                                                                         \
            print_floats(#floats, floats, count);                                                                      \
        }                                                                                                              \
        REQUIRE(holds &&#condition);                                                                                   \
    } while (0)

static inline double length_of_vector(carom_vector v) { return hypot(hypot(v.x, (double)v.y), v.z); }

/* At least the diameter of two shapes together, from their bounds. */
static inline double diagonal_of(carom_aabb a, carom_aabb b) {
    double diagonal = 0;
    for (size_t k = 0; k < 3; k++)
        diagonal = hypot(diagonal, (double)fmaxf(a.max[k], b.max[k]) - fminf(a.min[k], b.min[k]));
    return diagonal;
}

/* At least an ulp of any point in the box. */
static inline double rounding_in(carom_aabb box) {
    double largest = FLT_MIN;
    for (size_t k = 0; k < 3; k++)
        largest = fmax(largest, fmaxf(fabsf(box.min[k]), fabsf(box.max[k])));
    return 0x1p-22 * largest;
}

/* The shape, or the centre or axis of a round one, lies in the plane z = 0. */
static inline bool lies_in_plane(carom_geometry shape) {
    if (shape.shape == CAROM_SHAPE_SPHERE) return shape.as.sphere.z == 0;
    if (shape.shape == CAROM_SHAPE_CAPSULE) return shape.as.capsule.a.z == 0 && shape.as.capsule.b.z == 0;
    const carom_aabb box = bounds_of_shape(shape);
    return fabsf(box.min[2]) <= 0x1p-148f && fabsf(box.max[2]) <= 0x1p-148f;
}

/* The single calls would take this pair for 2D, which the tree does not. */
static inline bool is_flat_pair_in_mesh(const subject *self, carom_geometry shape, carom_geometry probe) {
    return self->is_mesh && lies_in_plane(shape) && lies_in_plane(probe);
}

/* What the tree should give. For a flat pair in a mesh only the distance is of use: it is that of the pair lifted. */
static inline carom_separation separation_in(const subject *self, carom_geometry shape, carom_geometry probe) {
    if (is_flat_pair_in_mesh(self, shape, probe)) {
        const double height = fmin(diagonal_of(bounds_of_shape(shape), bounds_of_shape(probe)) + 0x1p-149, FLT_MAX);
        shape = moved_by(shape, (carom_vector){0, 0, 1}, height);
        probe = moved_by(probe, (carom_vector){0, 0, 1}, height);
    }
    carom_separation out;
    REQUIRE(carom_geometry_separation(&shape, &probe, &out) == CAROM_OK);
    return out;
}

static inline bool has_corner(carom_triangle triangle, carom_point p) {
    const carom_point corners[3] = {triangle.a, triangle.b, triangle.c};
    for (size_t c = 0; c < 3; c++)
        if (corners[c].x == p.x && corners[c].y == p.y && corners[c].z == p.z) return true;
    return false;
}

/* What any seam has: it is reached on an edge, and a triangle in the filter's sight has an end of that edge. */
static inline bool may_be_seam(const subject *self, uint32_t index, carom_point reached, double tolerance) {
    const carom_triangle own = shape_of_subject(self, index).as.triangle;
    const carom_point corners[4] = {own.a, own.b, own.c, own.a};
    for (size_t c = 0; c < 3; c++) {
        const carom_geometry edge = {CAROM_SHAPE_CAPSULE, {.capsule = {corners[c], corners[c + 1], 0}}};
        if (tolerance < FLT_MAX && !is_within(&edge, reached, tolerance)) continue;
        for (uint32_t i = 0; i < self->count; i++) {
            const carom_triangle other = shape_of_subject(self, i).as.triangle;
            if (i != index && is_seen(self, i) && (has_corner(other, corners[c]) || has_corner(other, corners[c + 1])))
                return true;
        }
    }
    return false;
}

static inline const carom_proximity *find_proximity(const carom_proximity *list, size_t count, uint32_t id,
                                                    uint32_t part) {
    size_t low = 0, high = count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (list[middle].id < id || (list[middle].id == id && list[middle].part < part))
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && list[low].id == id && list[low].part == part ? &list[low] : NULL;
}

/* A separation's error grows with the shapes, so a very large one may seem to be within the margin when it is not. */
static inline bool may_be_beyond(carom_aabb object, carom_aabb probe, float distance, float margin) {
    const double size = diagonal_of(object, probe);
    return distance > 0 && distance + 0x1p-18 * size > margin && size > 16 * (diagonal_of(probe, probe) + margin);
}

/* The list is what one probe has found. Of a mesh it may lack seams, but a probe that is clear keeps its least gap. */
static inline void check_proximities(const subject *self, const carom_geometry *probe, float margin,
                                     const carom_proximity *list, size_t count) {
    const carom_aabb around = bounds_of_shape(*probe);
    double least_gap = INFINITY, least_listed = INFINITY;
    size_t matched = 0;
    for (size_t k = 1; k < count; k++)
        REQUIRE(list[k - 1].id != list[k].id ? list[k - 1].id < list[k].id : list[k - 1].part < list[k].part);
    for (uint32_t i = 0; i < self->count && margin >= 0 && margin < INFINITY; i++) {
        if (!is_seen(self, i)) continue;
        const carom_geometry shape = shape_of_subject(self, i);
        const carom_separation wanted = separation_in(self, shape, *probe);
        const carom_proximity *const given = find_proximity(list, count, id_at(self, i), part_at(self, i));
        if (!given && wanted.distance > margin) continue;
        const carom_aabb box = shape_at(&self->bounds, i).as.aabb;
        const double tolerance = 0x1p-16 * diagonal_of(box, around) + rounding_in(box);
        if (!given && may_be_beyond(box, around, wanted.distance, margin)) continue;
        const bool is_lifted = is_flat_pair_in_mesh(self, shape, *probe);
        least_gap = fmin(least_gap, wanted.distance > 0 ? wanted.distance + tolerance : -INFINITY);
        if (!given) {
            REQUIRE_OF(self->is_mesh && (is_lifted || may_be_seam(self, i, wanted.point, tolerance)), &shape, probe,
                       &wanted, 7);
            continue;
        }
        const carom_separation both[2] = {given->separation, wanted};
        REQUIRE_OF(both[0].distance <= margin && (both[0].distance <= 0) == (wanted.distance <= 0), &shape, probe, both,
                   14);
        REQUIRE_OF(is_lifted ? fabs((double)both[0].distance - wanted.distance) <= tolerance
                             : !memcmp(&both[0], &both[1], sizeof wanted),
                   &shape, probe, both, 14);
        least_listed = fmin(least_listed, both[0].distance);
        matched++;
    }
    REQUIRE(matched == count);
    REQUIRE_OF(least_gap < 0 || least_gap > margin || least_listed <= least_gap, probe, probe, &margin, 1);
}

/* Asks a piece of the probes, which should find that piece of the whole list. */
static inline void check_piece_of_list(subject *self, const carom_geometry *probes, uint32_t first, uint32_t size,
                                       float margin, const carom_proximity *wanted, size_t total, size_t capacity) {
    carom_proximity *const out = capacity ? allocate_output(capacity, sizeof *out) : NULL;
    size_t found = SIZE_MAX;
    ASK(self,
        carom_bvh_separation_batch(self->bvh, probes + first, size, margin, FILTER_OF(self), out, capacity, &found));
    REQUIRE(found == total);
    for (size_t k = 0; k < found && k < capacity; k++) {
        out[k].probe += first;
        REQUIRE(!memcmp(&out[k], &wanted[k], sizeof *out));
    }
    free(out);
}

/* For every other seed, each probe ignores an object that it touches, if there is one. Returns how many were found. */
static inline size_t check_separation_batch(subject *self, const carom_geometry *probes, uint32_t count, float margin,
                                            uint64_t seed) {
    uint32_t *const ignored = allocate_ignored(&(batch){.count = count, .seed = seed});
    for (uint32_t i = 0, found; ignored && i < count; i++)
        REQUIRE(carom_bvh_query(self->bvh, &probes[i], NULL, &ignored[i], 1, &found) == CAROM_OK);
    size_t total = SIZE_MAX, found, *const starts = allocate_array(count + 1, sizeof *starts);
    ignore_from(self, ignored, 0);
    ASK(self, carom_bvh_separation_batch(self->bvh, probes, count, margin, FILTER_OF(self), NULL, 0, &total));
    REQUIRE(total <= (size_t)count * self->count);
    carom_proximity *const list = allocate_output(total, sizeof *list);
    ASK(self, carom_bvh_separation_batch(self->bvh, probes, count, margin, FILTER_OF(self), list, total, &found));
    REQUIRE(found == total);
    check_piece_of_list(self, probes, 0, count, margin, list, total, draw_below(&seed, (uint32_t)total));
    for (uint32_t i = 0; i < count; i++) {
        for (starts[i + 1] = starts[i]; starts[i + 1] < total && list[starts[i + 1]].probe == i;)
            starts[i + 1]++;
        ignore_from(self, ignored, i);
        check_proximities(self, &probes[i], margin, list + starts[i], starts[i + 1] - starts[i]);
    }
    REQUIRE(starts[count] == total);
    for (uint32_t first = 0, size; first < count; first += size) {
        size = draw_piece(&seed, count - first);
        found = starts[first + size] - starts[first];
        ignore_from(self, ignored, first);
        check_piece_of_list(self, probes, first, size, margin, list + starts[first], found,
                            draw_below(&seed, 2 * (uint32_t)found + 2));
    }
    self->ignore = NULL;
    free(ignored);
    free(starts);
    free(list);
    return total;
}

#endif
