#include "scenes/motion.h"
#include "support/testing.h"

static void assert_motion(motion axis, double position, double velocity) {
    if (!(fabs(axis.position - position) < 1e-9 && fabs(axis.velocity - velocity) < 1e-9))
        fail_msg("at %.12g with velocity %.12g, not %g and %g", axis.position, axis.velocity, position, velocity);
}

TEST(the_path_under_constant_acceleration_does_not_depend_on_the_step) {
    for (int steps = 1; steps <= 1000; steps *= 10) {
        motion axis = {1, 10};
        for (int step = 0; step < steps; step++)
            motion_advance(&axis, -9.8, 2.0 / steps);
        assert_motion(axis, 1.4, -9.6);
    }
}

TEST(drag_approaches_exponential_decay_and_never_reverses_the_motion) {
    motion fine = {0, 8}, coarse = {0, 8};
    for (int step = 0; step < 1000; step++)
        motion_drag(&fine, 0.5, 0.002);
    assert_true(fabs(fine.velocity - 8 * exp(-1)) < 0.002);
    motion_drag(&coarse, 0.5, 1000);
    assert_true(coarse.velocity > 0 && coarse.velocity < 0.1);
}

/* From 11 at 1 a second between 10 and 14, for 10 seconds: to 14, back to 10, and on to 13. The other way: to 10, 14,
 * 10 and 11. */
TEST(bouncing_between_two_ends_does_not_depend_on_the_step) {
    for (int steps = 1; steps <= 27; steps *= 3) {
        motion up = {11, 1}, down = {11, -1};
        for (int step = 0; step < steps; step++) {
            motion_advance(&up, 0, 10.0 / steps);
            motion_confine(&up, 10, 4);
            motion_advance(&down, 0, 10.0 / steps);
            motion_confine(&down, 10, 4);
        }
        assert_motion(up, 13, 1);
        assert_motion(down, 11, 1);
    }
}

TEST(the_floor_returns_a_share_of_the_speed) {
    motion above = {0.5, -4}, below = {-0.5, -4};
    assert_false(motion_bounce(&above, 0.5));
    assert_motion(above, 0.5, -4);
    assert_true(motion_bounce(&below, 0.5));
    assert_motion(below, 0.25, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_path_under_constant_acceleration_does_not_depend_on_the_step),
        cmocka_unit_test(drag_approaches_exponential_decay_and_never_reverses_the_motion),
        cmocka_unit_test(bouncing_between_two_ends_does_not_depend_on_the_step),
        cmocka_unit_test(the_floor_returns_a_share_of_the_speed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
