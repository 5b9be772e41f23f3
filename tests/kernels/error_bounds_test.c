/* Inputs made to bring a filter or an estimate near its error bound, which random ones seldom do. */
#include "../support/random.h"
#include "../support/testing.h"
#include "suites.h"
#include "trial.h"

#include <float.h>
#include <string.h>

enum { TRIALS = 16 };

/* Fills one element. `shared` starts alike for each element of a trial, so that they can have one probe. */
typedef void element_maker(uint64_t *seed, uint64_t shared, float *element);

/* Checks the elements against the oracle on every target, and returns the share of them that hit. */
static double check_subject(const subject *tested, element_maker *make) {
    uint64_t seed = 1;
    uint32_t hits = 0;
    for (uint32_t number = 0; number < TRIALS; number++) {
        trial elements = {.tested = tested, .shapes = layout_of(tested->word), .number = number};
        for (int i = 0; i < TRIAL_SIZE; i++)
            make(&seed, number, elements.elements[i]);
        hits += check_trial(&elements);
    }
    return (double)hits / (TRIALS * TRIAL_SIZE);
}

static double check_elements(const char *function, element_maker *make) {
    return check_subject(subject_named(function), make);
}

static float draw_scaled(uint64_t *seed, uint32_t most_halvings) {
    const float value = draw_between(seed, -1, 1);
    return ldexpf(value, -(int)draw_below(seed, most_halvings + 1));
}

static float nudged(uint64_t *seed, float value) {
    const uint32_t way = draw_below(seed, 3);
    return way ? nextafterf(value, way == 1 ? INFINITY : -INFINITY) : value;
}

/* A box that is one point, and a ray exactly through it, so that every true gap is 0. The filter's bound is least
 * beside its error when two axes are long and the third is short, when those two and the ray lie nearly along x, and
 * when every number is just above a power of two. */
static void make_point_box_on_ray(uint64_t *seed, uint64_t shared, float *element) {
    float *const axes = element + 6, *const ray = element + 15;
    const float to_center = (float)(129 + 2 * draw_below(seed, 4));
    for (int k = 0; k < 3; k++) {
        const float along = (float)(32769 + 2 * draw_below(&shared, 512)) * (k ? 0x1p-23f : 0x1p-15f);
        element[k] = to_center * along;
        ray[3 + k] = 137 * along;
        axes[k] = draw_between(seed, 1, 1.02f) * (k ? 1 : 256);
        axes[3 + k] = draw_between(seed, 1, 1.02f) * (k ? -1 : 256);
    }
    axes[8] = 1;
    ray[6] = INFINITY;
}

TEST(a_ray_through_an_oriented_box_of_no_size_hits_it_where_float_errs_most) {
    assert_true(check_elements("obbs_raycast", make_point_box_on_ray) == 1);
}

/* Offsets of a Pythagorean quadruple with all their bits in use, from a centre that may round them away. */
static void make_touching_spheres(uint64_t *seed, uint64_t shared, float *element) {
    (void)shared;
    const float m = (float)draw_below(seed, 2048), n = (float)draw_below(seed, 2048), p = (float)draw_below(seed, 2048);
    const float offset[3] = {m * m + n * n - p * p, 2 * m * p, 2 * n * p}, reach = m * m + n * n + p * p;
    for (int k = 0; k < 3; k++) {
        element[k] = draw_below(seed, 4) ? 0 : draw_scaled(seed, 40);
        element[4 + k] = offset[k] != 0 ? offset[k] : draw_scaled(seed, 40);
    }
    element[3] = draw_below(seed, 4) ? 0 : fabsf(draw_scaled(seed, 40));
    element[7] = reach;
    if (draw_below(seed, 4) == 0) memcpy(element + 4, (float[]){draw_scaled(seed, 40), reach, 0}, 3 * sizeof(float));
}

TEST(spheres_that_only_touch_are_told_from_those_that_rounding_makes_touch) {
    const double hits = check_elements("spheres_overlap", make_touching_spheres);
    assert_true(hits > 0.3 && hits < 0.8);
}

/* Four points nearly on one line through the origin, at such different distances that their differences round. */
static void make_nearly_collinear(uint64_t *seed, uint64_t shared, float *element) {
    const float x = (float)(1 + draw_below(&shared, 15)), y = (float)(1 + draw_below(&shared, 15));
    for (size_t end = 0; end < 4; end++) {
        const float along = ldexpf((float)draw_below(seed, 1 << 20) - 0x1p19f, -(int)draw_below(seed, 12));
        element[2 * end] = along * x;
        element[2 * end + 1] = draw_below(seed, 3) ? along * y : nudged(seed, along * y);
    }
}

/* Lines at any small angle, which cross near an axis, so that a coordinate of the point cancels. */
static void make_shallow_crossing(uint64_t *seed, uint64_t shared, float *element) {
    (void)shared;
    const float point[2] = {draw_scaled(seed, 30), draw_scaled(seed, 30)}, slope = draw_between(seed, -2, 2);
    for (size_t line = 0; line < 2; line++) {
        const float own_slope = slope + draw_scaled(seed, 24);
        for (size_t end = 0; end < 2; end++) {
            const float along = draw_between(seed, 0.1f, 1) * (end ? 1.0f : -1.0f);
            element[4 * line + 2 * end] = point[0] + along;
            element[4 * line + 2 * end + 1] = point[1] + along * own_slope;
        }
    }
}

TEST(lines_and_segments_that_are_nearly_parallel_meet_where_the_oracle_says) {
    assert_true(check_elements("segments_intersect", make_nearly_collinear) > 0.05);
    assert_true(check_elements("lines_through_intersect", make_nearly_collinear) > 0.3);
    assert_true(check_elements("segments_intersect", make_shallow_crossing) > 0.8);
    assert_true(check_elements("lines_through_intersect", make_shallow_crossing) > 0.8);
}

/* A thin triangle around the origin, and a point near one of its corners, edges or its face, or far above them. */
static void make_point_by_sliver(uint64_t *seed, uint64_t shared, float *element) {
    (void)shared;
    const float width = draw_scaled(seed, 20), height = 1024 * draw_scaled(seed, 40);
    const float s = draw_below(seed, 2) ? draw_between(seed, 0, 1) : draw_scaled(seed, 30), t = draw_scaled(seed, 30);
    float along[3], aside[3];
    for (int k = 0; k < 3; k++) {
        along[k] = draw_between(seed, -1, 1);
        aside[k] = draw_between(seed, -1, 1);
    }
    const size_t first = draw_below(seed, 3);
    for (size_t k = 0; k < 3; k++) {
        const float normal = along[(k + 1) % 3] * aside[(k + 2) % 3] - along[(k + 2) % 3] * aside[(k + 1) % 3];
        const float start = -s * along[k] + draw_scaled(seed, 30), ac = 0.5f * along[k] + width * aside[k];
        element[3 * first + k] = start;
        element[3 * ((first + 1) % 3) + k] = start + along[k];
        element[3 * ((first + 2) % 3) + k] = start + ac;
        element[9 + k] = start + s * along[k] + t * ac + height * normal;
    }
}

TEST(the_closest_point_of_a_thin_triangle_is_within_an_ulp_at_the_borders_of_its_regions) {
    assert_true(check_elements("triangle_closest_point", make_point_by_sliver) == 1);
}

/* The ray starts nearly on the plane, runs nearly along it, and ends nearly where it crosses. */
static void make_grazed_plane(uint64_t *seed, uint64_t shared, float *element) {
    float *const ray = element + 4;
    for (int k = 0; k < 7; k++)
        ray[k] = draw_between(&shared, 0.5f, 1);
    element[0] = draw_between(seed, -1, 1);
    element[1] = draw_between(seed, -1, 1);
    element[2] = -(element[0] * ray[3] + element[1] * ray[4]) / ray[5] + draw_scaled(seed, 26);
    const double t = ray[6] * (draw_below(seed, 2) ? 1 : draw_between(seed, -0.2f, 1));
    double distance = 0;
    for (int k = 0; k < 3; k++)
        distance += element[k] * (ray[k] + t * ray[3 + k]);
    element[3] = (float)distance;
}

TEST(a_ray_that_grazes_a_plane_meets_it_when_the_oracle_says) {
    const double hits = check_elements("planes_raycast", make_grazed_plane);
    assert_true(hits > 0.3 && hits < 0.8);
}

/* Everything lies exactly in the plane z = x, and one corner is nearly on the ray. */
static void make_coplanar_triangle(uint64_t *seed, uint64_t shared, float *element) {
    float *const ray = element + 9;
    for (int k = 0; k < 6; k++)
        ray[k] = k % 3 == 2 ? ray[k - 2] : draw_between(&shared, -1, 1);
    ray[6] = 1;
    const float t = draw_below(seed, 4) ? draw_between(seed, -0.2f, 1.2f) : 1;
    for (size_t corner = 0; corner < 3; corner++) {
        const float aside = corner ? draw_between(seed, 0, 1) : 0;
        element[3 * corner] = element[3 * corner + 2] = nudged(seed, ray[0] + t * ray[3] - aside * ray[4]);
        element[3 * corner + 1] = ray[1] + t * ray[4] + aside * ray[3] * draw_between(seed, 0.5f, 1);
    }
}

TEST(a_ray_in_the_plane_of_a_triangle_hits_the_corner_that_it_grazes) {
    const double hits = check_elements("triangles_raycast", make_coplanar_triangle);
    assert_true(hits > 0.1 && hits < 0.7);
}

/* A whole number of 11 bits, of either sign, at one of many scales. Its product with another such number is a float. */
static float draw_short(uint64_t *seed, uint32_t most_halvings) {
    const float whole = (float)(1024 + draw_below(seed, 1024)) * (draw_below(seed, 2) ? 1.0f : -1.0f);
    return ldexpf(whole, -(int)draw_below(seed, most_halvings + 1));
}

/* The inputs of the next three tie exactly, but lie at such different scales that even doubles round. */
static void make_point_on_flat_box(uint64_t *seed, uint64_t shared, float *element) {
    float *const box = element + 3;
    const float a = draw_short(&shared, 0), b = draw_short(&shared, 0), point = draw_short(seed, 0);
    const float center = ldexpf(draw_short(&shared, 4), -33);
    memcpy(box, (float[]){center * b, -center * a, 0, 0, FLT_MAX, 1, a * 4095, b * 4095, 0, b, -a, 0, 0, 0, 1},
           15 * sizeof(float));
    memcpy(element, (float[]){point * b, -point * a, 0}, 3 * sizeof(float));
}

static void make_point_on_segment(uint64_t *seed, uint64_t shared, float *element) {
    const float x = draw_short(&shared, 2), y = draw_short(&shared, 2), start = ldexpf(draw_short(&shared, 4), -34);
    const float end = 2047, point = fabsf(draw_short(seed, 0));
    memcpy(element, (float[]){point * x, point * y, 0, 0, start * x, start * y, end * x, end * y}, 8 * sizeof(float));
}

/* The ray and the first edge lie in one upright plane. */
static void make_ray_through_edge(uint64_t *seed, uint64_t shared, float *element) {
    const float x = draw_short(&shared, 0), z = draw_short(&shared, 0), origin = ldexpf(draw_short(&shared, 4), -33);
    const float along = fabsf(draw_short(&shared, 0)),
                ends[2] = {fabsf(draw_short(seed, 1)), fabsf(draw_short(seed, 1))};
    const float low = -0x1p21f * draw_between(seed, 1, 2), high = 0x1p21f * draw_between(seed, 1, 2);
    memcpy(element, (float[]){ends[0] * x, low, ends[0] * z, ends[1] * x, high, ends[1] * z, along * z, 0, -along * x},
           9 * sizeof(float));
    memcpy(element + 9, (float[]){origin * x, 0, origin * z, along * x, 0, along * z, INFINITY}, 7 * sizeof(float));
}

TEST(exact_ties_that_doubles_round_are_hits) {
    assert_true(check_elements("points_query_obb", make_point_on_flat_box) == 1);
    assert_true(check_elements("spheres_query_segment", make_point_on_segment) == 1);
    assert_true(check_elements("triangles_raycast", make_ray_through_edge) == 1);
}

/* The ray passes an edge of the box at two times, p / q and r / s, which differ by as little as such quotients can. */
static void make_ray_past_edge(uint64_t *seed, uint64_t shared, float *element) {
    const float q = (float)((1 << 24) - 1 - draw_below(&shared, 9999)), s = q - 1;
    const float p = q - (float)draw_below(seed, 3), r = s - (q - p);
    memcpy(element, (float[]){p, 0, -1, 2 * p, r, 1, 0, 0, 0, q, s, 0, INFINITY}, 13 * sizeof(float));
}

TEST(a_ray_through_an_edge_of_a_box_is_told_from_the_nearest_miss) {
    const double hits = check_elements("aabbs_raycast", make_ray_past_edge);
    assert_true(hits > 0.2 && hits < 0.5);
}

/* A sphere of no size within an ulp of the plane. */
static void make_point_by_frustum(uint64_t *seed, uint64_t shared, float *element) {
    float *const planes = element + 4;
    for (int k = 0; k < 3; k++) {
        planes[k] = draw_between(&shared, 1, 1.05f);
        element[k] = draw_between(seed, 0.6f, 0.8f);
    }
    planes[3] = 0;
    element[2] =
        (float)(((double)planes[3] - (double)planes[0] * element[0] - (double)planes[1] * element[1]) / planes[2]);
}

TEST(a_point_by_a_plane_of_a_frustum_is_on_the_side_that_the_oracle_says) {
    const subject *const with_one_plane = subject_named("spheres_query_frustum") + 1;
    const double hits = check_subject(with_one_plane, make_point_by_frustum);
    assert_true(hits > 0.3 && hits < 0.7);
}

int test_error_bounds(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ray_through_an_oriented_box_of_no_size_hits_it_where_float_errs_most),
        cmocka_unit_test(spheres_that_only_touch_are_told_from_those_that_rounding_makes_touch),
        cmocka_unit_test(lines_and_segments_that_are_nearly_parallel_meet_where_the_oracle_says),
        cmocka_unit_test(the_closest_point_of_a_thin_triangle_is_within_an_ulp_at_the_borders_of_its_regions),
        cmocka_unit_test(a_ray_that_grazes_a_plane_meets_it_when_the_oracle_says),
        cmocka_unit_test(a_ray_in_the_plane_of_a_triangle_hits_the_corner_that_it_grazes),
        cmocka_unit_test(exact_ties_that_doubles_round_are_hits),
        cmocka_unit_test(a_ray_through_an_edge_of_a_box_is_told_from_the_nearest_miss),
        cmocka_unit_test(a_point_by_a_plane_of_a_frustum_is_on_the_side_that_the_oracle_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
