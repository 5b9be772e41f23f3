/* The times, points and boxes of every shape are within the bounds that the headers state. */
#include "../kernels/convex.h"
#include "../support/float_modes.h"
#include "distances.h"
#include "set.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define expect(condition, pair)                                                                                        \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            print_shape(&(pair).a);                                                                                    \
            print_shape(&(pair).b);                                                                                    \
            fail_msg("%s", #condition);                                                                                \
        }                                                                                                              \
    } while (0)

static double length_of(V v) { return mpq_get_d(root(square(v))); }

/* A capsule serves as a path: it starts at a, with its radius, and moves toward b. */
static carom_vector move_of(const carom_capsule *path) {
    return (carom_vector){path->b.x - path->a.x, path->b.y - path->a.y, path->b.z - path->a.z};
}

static bool has_touched(const shape_pair *pair, carom_vector move, double t) {
    forget_rationals();
    convex path = convex_of(&pair->b);
    const convex target = convex_of(&pair->a);
    path.points[1] = plus(path.points[0], scaled(vec(&move.x), of(fmin(t, 0x1p1000))));
    return convexes_touch(&target, &path);
}

static void check_time(const shape_pair *pair, carom_vector move, float limit, float t) {
    if (!is_valid(pair) || !isfinite(move.x + 0.0 + move.y + move.z)) {
        expect(t == INFINITY, *pair);
    } else if (t == INFINITY) {
        expect(!has_touched(pair, move, limit), *pair);
    } else {
        expect(t <= limit && !signbit(t), *pair);
        expect(has_touched(pair, move, t == 0 ? 0 : t == FLT_MAX ? limit : fmin(t + ulp_at(t), limit)), *pair);
        expect(t == 0 || !has_touched(pair, move, t - ulp_at(t)), *pair);
    }
}

TEST(a_moving_sphere_first_touches_each_shape_within_an_ulp_of_its_time) {
    uint64_t seed = 1;
    uint32_t later_hits = 0;
    for (uint32_t round = 0; round < rounds_of(8 * SHAPES * FLAVOURS); round++) {
        forget_rationals();
        const shape_pair pair = draw_pair(round % SHAPES, CAROM_SHAPE_CAPSULE, round / SHAPES % FLAVOURS, &seed);
        const carom_capsule *const path = &pair.b.as.capsule;
        const carom_sphere sphere = carom_sphere_from_center(path->a, path->radius);
        const carom_vector move = move_of(path);
        set_float_mode(round % 7 ? USUAL_FLOAT_MODE : HOSTILE_FLOAT_MODE);
        const float t = carom_geometry_sweep_sphere(&pair.a, sphere, move);
        set_float_mode(USUAL_FLOAT_MODE);
        check_time(&pair, move, 1, t);
        later_hits += t > 0 && t <= 1;
    }
    assert_true(later_hits > 50);
}

static void check_capsule_normal(const shape_pair *pair, carom_ray ray, float t) {
    const carom_capsule capsule = pair->a.as.capsule;
    const carom_vector normal = carom_capsule_raycast_normal(capsule, ray);
    const float single = carom_capsule_raycast(capsule, ray);
    assert_memory_equal(&single, &t, sizeof t);
    if (t == 0 || t == INFINITY) {
        expect(normal.x == 0 && normal.y == 0 && normal.z == 0, *pair);
        return;
    }
    expect(fabs(hypot(hypot((double)normal.x, normal.y), normal.z) - 1) < 0x1p-22, *pair);
    if (t == FLT_MAX) return;
    const carom_vector move = {ray.direction[0], ray.direction[1], ray.direction[2]};
    double before = fmax(t - ulp_at(t), 0), after = t + ulp_at(t);
    for (int step = 0; step < 28; step++)
        *(has_touched(pair, move, (before + after) / 2) ? &after : &before) = (before + after) / 2;
    const convex core = convex_of(&pair->a),
                 point = {{plus(vec(ray.origin), scaled(vec(ray.direction), of(before)))}, 1, of(0)};
    const V outward = unit(capsule.radius > 0 ? shortest_between(&core, &point) : scaled(vec(ray.direction), of(-1)));
    const double size = capsule.radius + length_of(minus(core.points[0], vec(ray.origin))) +
                        length_of(minus(core.points[1], vec(ray.origin)));
    const double bound = capsule.radius > 0 ? 0x1p-18 * sqrt(size / capsule.radius) : 0x1p-23;
    for (int k = 0; k < 3; k++)
        expect(fabs((&normal.x)[k] - mpq_get_d(outward.at[k])) <= bound, *pair);
}

static carom_vector normal_of(const carom_geometry *shape, carom_ray ray) {
    if (shape->shape == CAROM_SHAPE_AABB) return carom_aabb_raycast_normal(shape->as.aabb, ray);
    if (shape->shape == CAROM_SHAPE_SPHERE) return carom_sphere_raycast_normal(shape->as.sphere, ray);
    if (shape->shape == CAROM_SHAPE_CAPSULE) return carom_capsule_raycast_normal(shape->as.capsule, ray);
    if (shape->shape == CAROM_SHAPE_OBB) return carom_obb_raycast_normal(shape->as.obb, ray);
    return carom_triangle_raycast_normal(shape->as.triangle, ray);
}

/* The ray keeps its normal if it is cut at its own t, and loses it well before. */
static void check_normal_at_limit(const shape_pair *pair, carom_ray ray, float t) {
    if (pair->a.shape == CAROM_SHAPE_SEGMENT) return;
    const carom_vector whole = normal_of(&pair->a, ray);
    ray.max_t = t;
    const carom_vector cut = normal_of(&pair->a, ray);
    expect(fabsf(whole.x - cut.x) + fabsf(whole.y - cut.y) + fabsf(whole.z - cut.z) < 0x1p-10f, *pair);
    ray.max_t = fmaxf(t - 3 * (float)ulp_at(t), 0);
    const carom_vector missed = normal_of(&pair->a, ray);
    expect(missed.x == 0 && missed.y == 0 && missed.z == 0, *pair);
}

TEST(a_ray_enters_each_shape_within_an_ulp_of_its_time) {
    static const float limits[] = {1, 1, INFINITY, 0.75f, 0};
    uint64_t seed = 2;
    for (uint32_t round = 0; round < rounds_of(8 * SHAPES * FLAVOURS); round++) {
        static const carom_shape kinds[] = {0, 1, 2, 2, 3, 3, 3, 4, 5};
        forget_rationals();
        shape_pair pair = draw_pair(kinds[round % 9], CAROM_SHAPE_CAPSULE, round % FLAVOURS, &seed);
        pair.b.as.capsule.radius = 0;
        const carom_point from = pair.b.as.capsule.a;
        const carom_vector move = move_of(&pair.b.as.capsule);
        const carom_ray ray = {
            {from.x, from.y, from.z}, {move.x, move.y, move.z}, limits[draw_below(&seed, COUNT_OF(limits))]};
        shape_set set = make_set(&pair.a, 0, 35);
        float t[35], first = 0;
        FOR_EACH_TARGET {
            assert_ok(carom_geometries_raycast(&set.view, ray, t));
            if (target_index == 0) first = t[0];
            for (size_t i = 0; i < COUNT_OF(t); i++)
                expect(memcmp(&t[i], &first, sizeof first) == 0, pair);
        }
        check_time(&pair, move, ray.max_t, first);
        if (pair.a.shape == CAROM_SHAPE_CAPSULE) check_capsule_normal(&pair, ray, first);
        if (first > 0 && first < INFINITY) check_normal_at_limit(&pair, ray, first);
        release_set(&set);
    }
}

TEST(the_closest_point_of_a_capsule_is_on_its_surface) {
    uint64_t seed = 4;
    for (uint32_t round = 0; round < rounds_of(40 * FLAVOURS); round++) {
        forget_rationals();
        shape_pair pair = draw_pair(CAROM_SHAPE_CAPSULE, CAROM_SHAPE_SPHERE, round % FLAVOURS, &seed);
        pair.b.as.sphere.radius = 0;
        const float *const from = fields(&pair.b);
        carom_point closest;
        const carom_status status =
            carom_capsule_closest_point(pair.a.as.capsule, (carom_point){from[0], from[1], from[2]}, &closest);
        expect(status == (is_valid(&pair) ? CAROM_OK : CAROM_INVALID_SHAPE), pair);
        if (status != CAROM_OK) continue;
        const convex core = convex_of(&pair.a), point = convex_of(&pair.b);
        const bool is_inside = convexes_touch(&core, &point);
        const V inward = shortest_between(&point, &core);
        const V exact = is_inside ? vec(from) : plus(vec(from), minus(inward, scaled(unit(inward), core.radius)));
        const double size = pair.a.as.capsule.radius + length_of(minus(core.points[0], vec(from))) +
                            length_of(minus(core.points[1], vec(from)));
        for (int k = 0; k < 3; k++) {
            const double value = mpq_get_d(exact.at[k]);
            expect(fabs((&closest.x)[k] - value) <= (is_inside ? 0 : ulp_at(value) + 0x1p-44 * size), pair);
        }
    }
}

/* Whether face is the first float, going outward, that no point of the shape is beyond. */
static bool is_tight_face(const convex *shape, int axis, float way, float face) {
    Q reach = NULL;
    for (int i = 0; i < shape->count; i++) {
        const Q own = add(mul(shape->points[i].at[axis], of(way)), shape->radius);
        reach = reach ? most(reach, own) : own;
    }
    const float outer = way * face, inner = nextafterf(outer, -INFINITY);
    return (outer == INFINITY || sgn(sub(of(outer), reach)) >= 0) &&
           (inner == -INFINITY || sgn(sub(of(inner), reach)) < 0);
}

TEST(bounds_are_the_smallest_boxes_and_flaws_are_named) {
    uint64_t seed = 5;
    for (uint32_t round = 0; round < rounds_of(12 * SHAPES * FLAVOURS); round++) {
        forget_rationals();
        const shape_pair pair =
            draw_pair(round % SHAPES, CAROM_SHAPE_SPHERE, round % 4 ? INVALID : round / 12 % FLAVOURS, &seed);
        const carom_flaw flaw = flaw_of_shape(&pair.a);
        shape_set set = make_set(&pair.a, 0, 35);
        FOR_EACH_TARGET {
            float faces[6][35];
            carom_invalid first;
            assert_ok(carom_geometries_bounds(
                &set.view, &(carom_aabb_arrays){{faces[0], faces[1], faces[2]}, {faces[3], faces[4], faces[5]}}));
            expect(carom_geometries_validate(&set.view, &first) == (flaw ? CAROM_INVALID_SHAPE : CAROM_OK), pair);
            expect(first.flaw == flaw && first.index == (flaw ? 0 : 35), pair);
            const carom_aabb single = pair.a.shape == CAROM_SHAPE_OBB ? carom_obb_bounds(pair.a.as.obb)
                                                                      : carom_capsule_bounds(pair.a.as.capsule);
            for (int k = 0; k < 6; k++) {
                const float face = faces[k][k % 2 ? 0 : 34];
                if (pair.a.shape == CAROM_SHAPE_OBB || pair.a.shape == CAROM_SHAPE_CAPSULE)
                    expect(memcmp(&face, (const float *)&single + k, sizeof face) == 0, pair);
                expect(flaw ? isnan(face) : face != 0 || !signbit(face), pair);
                if (flaw || pair.a.shape == CAROM_SHAPE_OBB) continue;
                const convex shape = convex_of(&pair.a);
                expect(is_tight_face(&shape, k % 3, k < 3 ? -1 : 1, face), pair);
            }
        }
        release_set(&set);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_moving_sphere_first_touches_each_shape_within_an_ulp_of_its_time),
        cmocka_unit_test(a_ray_enters_each_shape_within_an_ulp_of_its_time),
        cmocka_unit_test(the_closest_point_of_a_capsule_is_on_its_surface),
        cmocka_unit_test(bounds_are_the_smallest_boxes_and_flaws_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
