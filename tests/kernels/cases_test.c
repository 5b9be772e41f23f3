/* Small inputs of the kinds that break collision libraries, with answers worked out on paper. */
#include "../support/float_modes.h"
#include "../support/random.h"
#include "../support/testing.h"
#include "suites.h"
#include "trial.h"

#include <string.h>

typedef struct known_case {
    const char *function;
    float in[MAX_FIELDS];
    result right;
} known_case;

#define INF INFINITY
#define NO_POINT                                                                                                       \
    { NAN, NAN }
#define CUBE(low, high) low, low, low, high, high, high

static void assert_result(const known_case *known, const result *got, int values) {
    assert_int_equal(got->code, known->right.code);
    assert_memory_equal(got->values, known->right.values, (size_t)values * sizeof(float));
}

/* In its single form, and as a whole batch on every target, under a host that flushes to zero. */
static void check_cases(const known_case *cases, size_t count) {
    for (const known_case *known = cases; known < cases + count; known++) {
        const subject *tested = subject_named(known->function);
        trial copies = {.tested = tested, .shapes = layout_of(tested->word)};
        result got[TRIAL_SIZE] = {{0}};
        tested->single(known->in, (int)strlen(copies.shapes.roles), got);
        assert_result(known, got, tested->values);
        if (!tested->run) continue;
        for (int i = 0; i < TRIAL_SIZE; i++)
            memcpy(copies.elements[i], known->in, sizeof known->in);
        FOR_EACH_TARGET {
            const call arguments = prepare_call(&copies, TRIAL_SIZE);
            set_float_mode(HOSTILE_FLOAT_MODE);
            const carom_status status = tested->run(&arguments);
            set_float_mode(USUAL_FLOAT_MODE);
            assert_ok(status);
            collect_results(&copies, &arguments, TRIAL_SIZE, &(result){0}, got);
            for (int i = 0; i < TRIAL_SIZE; i++)
                assert_result(known, &got[i], tested->values);
        }
    }
}

#define CASES(name, ...)                                                                                               \
    TEST(name) {                                                                                                       \
        static const known_case cases[] = {__VA_ARGS__};                                                               \
        check_cases(cases, COUNT_OF(cases));                                                                           \
    }

/* clang-format off */
CASES(lines_meet_even_if_vertical_or_nearly_parallel,
    {"lines_intersect", {1, 1, 2,  -1, 2, -2}, {CAROM_MEET_ONE, {2, 0}}},
    {"lines_intersect", {-1, 2, -2,  3, -6, -6}, {CAROM_MEET_NONE, NO_POINT}},
    {"lines_intersect", {-1, 2, -2,  3, -6, 6}, {CAROM_MEET_MANY, NO_POINT}},
    {"lines_intersect", {3, 2, 10,  4, 3, 6}, {CAROM_MEET_ONE, {18, -22}}},
    {"lines_intersect", {3, 5, 8,  1, 3, 4}, {CAROM_MEET_ONE, {1, 1}}},
    {"lines_intersect", {1, 2, 5,  3, -2, -1}, {CAROM_MEET_ONE, {1, 2}}},
    {"lines_intersect", {3, 1, 8,  5, -2, 9}, {CAROM_MEET_ONE, {25.0f / 11, 13.0f / 11}}},
    {"lines_intersect", {1, 0, 3,  0, 1, 4}, {CAROM_MEET_ONE, {3, 4}}},
    {"lines_intersect", {4097, 4096, 0,  4098, 4097, 1}, {CAROM_MEET_ONE, {-4096, 4097}}})

CASES(segments_meet_even_if_in_line_points_or_far_from_the_origin,
    {"segments_intersect", {-4097, -4096, 4097, 4096,  -4098, -4097, 4098, 4097}, {CAROM_MEET_ONE, {0, 0}}},
    {"segments_intersect", {0, 0, 4097, 4099,  0, 8, 8194, 8206}, {CAROM_MEET_NONE, NO_POINT}},
    {"lines_through_intersect", {0, 0, 4097, 4099,  0, 8, 8194, 8206}, {CAROM_MEET_NONE, NO_POINT}},
    {"segments_intersect", {0, 0, 6, 3,  4, 2, 10, 5}, {CAROM_MEET_MANY, NO_POINT}},
    {"segments_intersect", {0, 0, 6, 3,  6, 3, 10, 5}, {CAROM_MEET_ONE, {6, 3}}},
    {"segments_intersect", {0, 0, 6, 3,  8, 4, 10, 5}, {CAROM_MEET_NONE, NO_POINT}},
    {"segments_intersect", {5, 2, 5, 2,  5, 7, 5, 9}, {CAROM_MEET_NONE, NO_POINT}},
    {"segments_intersect", {5, 2, 5, 2,  3, 0, 7, 4}, {CAROM_MEET_ONE, {5, 2}}},
    {"segments_intersect", {1e5f, 1e5f, 100004, 100004,  1e5f, 100004, 100004, 1e5f}, {CAROM_MEET_ONE, {100002, 100002}}})

CASES(spheres_and_boxes_touch_to_the_last_bit_at_any_scale,
    {"spheres_overlap", {0, 0, 0, 2,  3, 4, 0, 3}, {.code = 1}},
    {"spheres_overlap", {0, 0, 0, 2,  3, 4, 0, 3 - 0x1p-22f}, {.code = 0}},
    {"spheres_overlap", {0, 0, 0, 0x1p65f,  0x1p70f, 0, 0, 0x1p65f}, {.code = 0}},
    {"spheres_overlap", {0, 0, 0, 0x1p-70f,  0x3p-70f, 0, 0, 0x1p-70f}, {.code = 0}},
    {"aabbs_overlap", {3, 1, 1, 1, 3, 3,  CUBE(0, 4)}, {.code = 0}},
    {"aabbs_query", {CUBE(0, 4),  3, 1, 1, 1, 3, 3}, {.code = 0}})

CASES(rays_hit_along_faces_from_inside_and_from_afar,
    {"aabbs_raycast", {CUBE(2, 4),  0, 2, 3, 1, 0, 0, INF}, {1, {2}}},
    {"aabbs_raycast", {CUBE(2, 4),  0, 4, 3, 1, 0, 0, INF}, {1, {2}}},
    {"aabbs_raycast", {CUBE(2, 4),  0, 2, 3, 1, -0.0f, 0, INF}, {1, {2}}},
    {"aabbs_raycast", {CUBE(2, 4),  0, 4, 3, 1, -0.0f, 0, INF}, {1, {2}}},
    {"aabbs_raycast", {CUBE(2, 4),  0, 5, 3, 1, 0, 0, INF}, {0, {INF}}},
    {"aabbs_raycast", {CUBE(2, 4),  3, 3, 3, 1, 0, 0, INF}, {1, {0}}},
    {"aabbs_raycast", {10, -32, -32, 11, 32, 32,  8, -30, 0, 1, 0, 0, INF}, {1, {2}}},
    {"aabb_raycast_normal", {10, -32, -32, 11, 32, 32,  8, -30, 0, 1, 0, 0, INF}, {1, {-1, 0, 0}}},
    {"spheres_raycast", {0, 0, 0, 0.625f,  -8192, 0.375f, 0, 1, 0, 0, INF}, {1, {8191.5f}}},
    {"spheres_raycast", {0, 0, 0, 0.625f,  -8192, 1, 0, 1, 0, 0, INF}, {0, {INF}}})

CASES(moving_spheres_meet_between_the_ends_and_at_0_only_if_they_touch_already,
    {"spheres_contact", {1, 2, 3, 0.5f,  1, 2, 3, 0.5f}, {1, {1, 1, 0, 0}}},
    {"spheres_sweep", {-8, 0, 0, 0.5f, 20, 0, 0,  8, 0, 0, 0.5f, -20, 0, 0}, {1, {0.375f}}},
    {"spheres_sweep", {0, 0, 0, 1, 5, 0, 0,  3, 0, 0, 1, 5, 0, 0}, {0, {INF}}},
    {"spheres_sweep", {0, 0, 0, 1, 5, 0, 0,  1, 0, 0, 1, 5, 0, 0}, {1, {0}}})
/* clang-format on */

TEST(a_probe_around_the_origin_hits_no_spare_lane) {
    static float far[70];
    for (int i = 0; i < 70; i++)
        far[i] = 100;
    FOR_EACH_TARGET {
        for (uint32_t count = 0; count <= 70; count++) {
            uint32_t indices[70], spheres = 1, boxes = 1, points = 1;
            const carom_sphere ball = {0, 0, 0, 1};
            assert_ok(carom_spheres_query(&(carom_spheres){far, far, far, far, count}, ball, indices, &spheres));
            assert_ok(carom_aabbs_query(&(carom_aabbs){{far, far, far}, {far, far, far}, count},
                                        carom_sphere_bounds(ball), indices, &boxes));
            assert_ok(carom_points_query_sphere(&(carom_points){far, far, far, count}, ball, indices, &points));
            assert_int_equal(spheres + boxes + points, 0);
        }
    }
}

/* A bumpy fan around a hub, and rays that are aimed at its spokes as well as floats allow. */
TEST(no_ray_slips_between_triangles_that_share_an_edge) {
    enum { BLADES = 6 };
    static const float rim[BLADES][2] = {{2, 0}, {1, 2}, {-1, 2}, {-2, 0}, {-1, -2}, {1, -2}};
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        float hub[3][BLADES], tips[3][BLADES + 1], t[BLADES];
        for (int k = 0; k < 3; k++) {
            const float center = draw_between(&seed, -0.2f, 0.2f);
            for (int i = 0; i < BLADES; i++) {
                hub[k][i] = center;
                tips[k][i] = (k < 2 ? rim[i][k] : 0) + draw_between(&seed, -0.2f, 0.2f);
            }
            tips[k][BLADES] = tips[k][0];
        }
        carom_ray ray = {{draw_between(&seed, -1, 1), draw_between(&seed, -1, 1), 9}, {0}, INFINITY};
        const float along = round % 4 ? draw_between(&seed, 0, 0.9f) : 0;
        for (int k = 0; k < 3; k++)
            ray.direction[k] = hub[k][0] + along * (tips[k][round % BLADES] - hub[k][0]) - ray.origin[k];
        const carom_triangles fan = {
            {hub[0], hub[1], hub[2]}, {tips[0], tips[1], tips[2]}, {tips[0] + 1, tips[1] + 1, tips[2] + 1}, BLADES};
        FOR_EACH_TARGET {
            assert_ok(carom_triangles_raycast(&fan, ray, t));
            float first = INFINITY;
            for (int i = 0; i < BLADES; i++)
                first = fminf(first, t[i]);
            assert_true(fabsf(first - 1) < 1e-5f);
        }
    }
}

TEST(a_rising_sphere_stops_at_the_same_height_whatever_the_frame_rate) {
    static const float steps[] = {1000, 3, 1, 1.0f / 7, 1.0f / 30, 1.0f / 60, 1.0f / 144, 1.0f / 5000};
    const carom_sphere resting = carom_sphere_from_center((carom_point){0, 0.4f, 0}, 0.1f);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        carom_sphere rising = {0.1f, -0.8f, 0, 0.1f};
        for (float t = INFINITY; t > 1 && rising.y < 1;) {
            t = carom_sphere_sweep(resting, (carom_vector){0, 0, 0}, rising, (carom_vector){0, steps[i], 0});
            rising.y += fminf(t, 1) * steps[i];
        }
        assert_true(fabs(rising.y - 0.226795) < 5e-7);
    }
}

TEST(a_maker_needs_somewhere_to_put_its_result) {
    const carom_point a = {0, 0, 0}, b = {1, 0, 0}, c = {0, 1, 0};
    assert_int_equal(carom_plane_from_points(a, b, c, NULL), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_plane_from_normal_and_distance(b, 1, NULL), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_ray_from_points(a, b, NULL), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_sphere_closest_point(carom_sphere_from_center(a, 1), b, NULL), CAROM_INVALID_ARGUMENT);
}

int test_cases(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_meet_even_if_vertical_or_nearly_parallel),
        cmocka_unit_test(segments_meet_even_if_in_line_points_or_far_from_the_origin),
        cmocka_unit_test(spheres_and_boxes_touch_to_the_last_bit_at_any_scale),
        cmocka_unit_test(rays_hit_along_faces_from_inside_and_from_afar),
        cmocka_unit_test(moving_spheres_meet_between_the_ends_and_at_0_only_if_they_touch_already),
        cmocka_unit_test(a_probe_around_the_origin_hits_no_spare_lane),
        cmocka_unit_test(no_ray_slips_between_triangles_that_share_an_edge),
        cmocka_unit_test(a_rising_sphere_stops_at_the_same_height_whatever_the_frame_rate),
        cmocka_unit_test(a_maker_needs_somewhere_to_put_its_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
