/* A sweep of one shape against another, against the exact oracle. */
#include "../kernels/rational.h"
#include "../support/float_modes.h"
#include "../support/literals.h"
#include "distances.h"
#include "faults.h"
#include "rare_cases.h"

#include <math.h>
#include <string.h>

static carom_hit hit_of(carom_geometry target, carom_sweep sweep) {
    carom_hit hit;
    memset(&hit, 0xA5, sizeof hit);
    assert_ok(carom_geometry_sweep(&target, &sweep, &hit));
    return hit;
}

static uint32_t report_sweep(const char *fault, uint32_t round, carom_geometry target, carom_sweep sweep,
                             carom_hit hit) {
    const float values[] = {sweep.move.x, sweep.move.y, sweep.move.z, sweep.skin,   hit.t,       hit.point.x,
                            hit.point.y,  hit.point.z,  hit.normal.x, hit.normal.y, hit.normal.z};
    return report(fault, round, &(shape_pair){target, sweep.shape}, values, COUNT_OF(values));
}

TEST(a_sweep_of_any_shape_against_any_other_is_within_its_tolerance_and_the_same_on_every_target) {
    uint64_t seed = 1;
    uint32_t faults = 0, rounds = 0, at_once = 0, later = 0;
    for (uint32_t round = 0; round < rounds_of(HARD_PAIRS); round += ROUND_STEP, rounds++) {
        forget_rationals();
        const shape_pair pair = draw_hard_pair(round, &seed);
        const carom_sweep sweep = draw_sweep(&pair, &seed);
        const carom_hit hit = hit_of(pair.a, sweep);
        faults += report_sweep(fault_of_sweep(&pair.a, &sweep, hit), round, pair.a, sweep, hit);
        at_once += hit.t == 0;
        later += hit.t > 0 && hit.t <= 1;
        FOR_EACH_TARGET {
            const uint64_t mode = (round + target_index) % 2 ? HOSTILE_FLOAT_MODE : USUAL_FLOAT_MODE;
            carom_hit again;
            set_float_mode(mode);
            const bool is_ok = carom_geometry_sweep(&pair.a, &sweep, &again) == CAROM_OK && get_float_mode() == mode;
            set_float_mode(USUAL_FLOAT_MODE);
            assert_true(is_ok);
            faults +=
                report_sweep(memcmp(&hit, &again, sizeof hit) ? "the bits differ" : NULL, round, pair.a, sweep, again);
        }
    }
    assert_int_equal(faults, 0);
    assert_true(at_once > rounds / 20 && later > rounds / 20);
}

/* What a character does next: it has been stopped, and moves along the surface, nearly along it, or away from it. */
TEST(a_sweep_along_the_surface_that_stopped_the_last_one_is_within_its_tolerance) {
    static const float tilts[] = {0, 0, 0x1p-20f, -0x1p-20f, 0x1p-12f, -0x1p-12f, -0x1p-7f, 1};
    uint64_t seed = 2;
    uint32_t faults = 0;
    for (uint32_t round = 0; round < rounds_of(20 * SHAPES * SHAPES); round += ROUND_STEP) {
        static const flavour kinds[] = {GRAZING, PARALLEL, LOPSIDED, RESTING, FLAT};
        forget_rationals();
        const shape_pair pair = draw_pair(round % SHAPES, round / SHAPES % SHAPES,
                                          kinds[round / (SHAPES * SHAPES) % COUNT_OF(kinds)], &seed);
        carom_separation start;
        assert_ok(carom_geometry_separation(&pair.a, &pair.b, &start));
        carom_sweep sweep = draw_sweep(&pair, &seed);
        const carom_vector m = sweep.move, n = start.normal;
        const float lift = tilts[draw_below(&seed, COUNT_OF(tilts))] * hypotf(hypotf(m.x, m.y), m.z) -
                           (m.x * n.x + m.y * n.y + m.z * n.z);
        sweep.shape = pair.b;
        sweep.move = (carom_vector){m.x + lift * n.x, m.y + lift * n.y, m.z + lift * n.z};
        const carom_hit hit = hit_of(pair.a, sweep);
        faults += report_sweep(fault_of_sweep(&pair.a, &sweep, hit), round, pair.a, sweep, hit);
    }
    assert_int_equal(faults, 0);
}

TEST(the_rare_cases_have_separations_and_sweeps_within_their_bounds) {
    uint32_t faults = 0;
    for (uint32_t k = 0; k < COUNT_OF(rare_cases); k++) {
        shape_pair pair;
        memcpy(&pair.a, &rare_cases[k].target, sizeof pair.a);
        memcpy(&pair.b, &rare_cases[k].shape, sizeof pair.b);
        const float *const f = rare_cases[k].move_and_skin;
        const carom_sweep sweep = {pair.b, {f[0], f[1], f[2]}, f[3]};
        const carom_hit hit = hit_of(pair.a, sweep);
        carom_separation start;
        assert_ok(carom_geometry_separation(&pair.a, &pair.b, &start));
        faults += report(fault_of_separation(&pair.a, &pair.b, start, true), k, &pair, &start.distance, 7);
        faults += report_sweep(fault_of_sweep(&pair.a, &sweep, hit), k, pair.a, sweep, hit);
    }
    assert_int_equal(faults, 0);
}

/* Each shape, with its lowest point at that height. */
static carom_geometry standing(carom_shape shape, float y) {
    const carom_geometry all[SHAPES] = {
        BOX({0, y, 0}, {1, y + 1, 1}),
        SPHERE(0, y + 0.5f, 0, 0.5f),
        SEGMENT(0, y, 1, y + 1),
        CAPSULE({0, y + 0.5f, 0}, {0, y + 1.5f, 0}, 0.5f),
        OBB({0, y + 0.5f, 0}, {1, 0.5f, 1}, {{0.6f, 0, 0.8f}, {0, 1, 0}, {-0.8f, 0, 0.6f}}),
        TRIANGLE({0, y, 0}, {1, y, 1}, {0, y + 1, 0})};
    return all[shape];
}

TEST(every_shape_lands_on_a_small_or_huge_floor_slides_along_it_and_leaves_it) {
    static const float sizes[] = {16, 4096, 0x1p24f};
    for (uint32_t round = 0; round < SHAPES * COUNT_OF(sizes); round++) {
        const float h = sizes[round / SHAPES];
        const carom_geometry floors[] = {BOX({-0x1p100f, -1, -0x1p100f}, {0x1p100f, 0, 0x1p100f}),
                                         BOX({-h, -h, -h}, {h, 0, h}),
                                         BOX({-INFINITY, -INFINITY, -INFINITY}, {INFINITY, 0, INFINITY}),
                                         OBB({0, -1, 0}, {h, 1, h}, {{0.8f, 0, 0.6f}, {0, 1, 0}, {-0.6f, 0, 0.8f}}),
                                         TRIANGLE({-h, 0, -h}, {h, 0, -h}, {0, 0, h})};
        for (size_t k = 0; k < COUNT_OF(floors); k++) {
            const carom_sweep fall = {standing(round % SHAPES, 2.125f), {1, -4, 1}, 0.125f};
            const carom_hit hit = hit_of(floors[k], fall);
            assert_int_equal(report_sweep(fault_of_sweep(&floors[k], &fall, hit), round, floors[k], fall, hit), 0);
            assert_within(hit.t, 0.5f, 1e-4);
            assert_within(hit.normal.y, 1, 1e-5);
            for (int sunk = -1; sunk <= 1; sunk++) {
                const carom_geometry shape = standing(round % SHAPES, -0.125f * (float)sunk);
                assert_true(hit_of(floors[k], (carom_sweep){shape, {3, 0, 1}, 0.125f}).t == INFINITY);
                assert_true(hit_of(floors[k], (carom_sweep){shape, {0, 1, 0}, 0.125f}).t == INFINITY);
                assert_true(hit_of(floors[k], (carom_sweep){shape, {3, -0.25f, 1}, 0.125f}).t == 0);
            }
        }
    }
}

TEST(a_point_passes_through_a_triangle_unless_it_has_a_skin) {
    const carom_geometry wall = TRIANGLE({1, -4, -4}, {1, 4, -4}, {1, 0, 4}), point = SPHERE(0, 0, 0, 0);
    assert_true(hit_of(wall, (carom_sweep){point, {2, 0, 0}, 0}).t == INFINITY);
    assert_within(hit_of(wall, (carom_sweep){point, {2, 0, 0}, 0.25f}).t, 0.375f, 1e-4);
}

TEST(a_bad_move_or_skin_hits_nothing_and_a_missing_shape_is_refused) {
    static const float bad[] = {NAN, INFINITY, -INFINITY};
    const carom_hit miss = {.t = INFINITY};
    for (uint32_t cell = 0; cell < SHAPES * SHAPES; cell++) {
        const carom_geometry target = standing(cell / SHAPES, 0);
        const carom_sweep good = {standing(cell % SHAPES, 4), {0, -8, 0}, 0.125f};
        assert_true(hit_of(target, good).t < 1);
        for (size_t k = 0; k <= 4 * COUNT_OF(bad); k++) {
            carom_sweep sweep = good;
            float *const values[] = {&sweep.skin, &sweep.move.x, &sweep.move.y, &sweep.move.z};
            *values[k % 4] = k / 4 < COUNT_OF(bad) ? bad[k / 4] : -0x1p-149f;
            const carom_hit hit = hit_of(target, sweep);
            assert_memory_equal(&hit, &miss, sizeof hit);
        }
        carom_sweep odd = good;
        odd.shape.shape = SHAPES;
        carom_hit hit = {.t = 7};
        assert_int_equal(carom_geometry_sweep(NULL, &good, &hit), CAROM_INVALID_ARGUMENT);
        assert_int_equal(carom_geometry_sweep(&odd.shape, &good, &hit), CAROM_INVALID_ARGUMENT);
        assert_int_equal(carom_geometry_sweep(&target, NULL, &hit), CAROM_INVALID_ARGUMENT);
        assert_int_equal(carom_geometry_sweep(&target, &odd, &hit), CAROM_INVALID_ARGUMENT);
        assert_int_equal(carom_geometry_sweep(&target, &good, NULL), CAROM_INVALID_ARGUMENT);
        assert_true(hit.t == 7);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sweep_of_any_shape_against_any_other_is_within_its_tolerance_and_the_same_on_every_target),
        cmocka_unit_test(a_sweep_along_the_surface_that_stopped_the_last_one_is_within_its_tolerance),
        cmocka_unit_test(the_rare_cases_have_separations_and_sweeps_within_their_bounds),
        cmocka_unit_test(every_shape_lands_on_a_small_or_huge_floor_slides_along_it_and_leaves_it),
        cmocka_unit_test(a_point_passes_through_a_triangle_unless_it_has_a_skin),
        cmocka_unit_test(a_bad_move_or_skin_hits_nothing_and_a_missing_shape_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
