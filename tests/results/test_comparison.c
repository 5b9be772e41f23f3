#include "checks.h"
#include "made_results.h"

#include "results/comparison.h"

#define KERNEL "f/avx2/uniform/64"
#define CALIBRATION "calibration/scalar/fixed/1"
#define WIDE "calibration/scalar/wide/1"
#define ROWS(...) ((const made_row[]){__VA_ARGS__, {0}})

typedef struct machine {
    const char *cpu_model, *targets;
} machine;

static const machine intel = {"Intel", "scalar,avx2"}, arm = {"Arm", "scalar,neon"};

/* The latest comparison, and what it points into. */
static results runs[2];
static comparison compared;

static int forget(void **state __attribute__((unused))) {
    comparison_free(&compared);
    results_free(&runs[0]);
    results_free(&runs[1]);
    return 0;
}

static void make_run(machine on, const made_row *rows, results *run) {
    failure why;
    json_object *root = made_results(on.cpu_model, on.targets);
    for (; rows->name; rows++)
        made_add(root, *rows);
    assert_true(results_from_json(root, run, &why));
    json_object_put(root);
}

/* The verdict of the first row. */
static verdict across(machine old_machine, const made_row *old_rows, machine new_machine, const made_row *new_rows) {
    forget(NULL);
    make_run(old_machine, old_rows, &runs[0]);
    make_run(new_machine, new_rows, &runs[1]);
    compared = comparison_make(&runs[0], &runs[1], (comparison_rules){.fail_above = 0.1, .cancel_drift = true});
    return compared.rows[0].verdict;
}

static bool passes(void) { return comparison_outcome(&compared) == EXIT_OK; }

static exit_code strict_outcome(void) {
    comparison strict = compared;
    strict.rules.strict = true;
    return comparison_outcome(&strict);
}

static bool is_in_doubt(void) { return comparison_outcome(&compared) == EXIT_INCONCLUSIVE; }

static verdict judged(const made_row *old_rows, const made_row *new_rows) {
    return across(intel, old_rows, intel, new_rows);
}

TEST(only_a_clear_slowdown_past_the_limit_fails) {
    static const struct {
        double time;
        verdict expected;
    } cases[] = {{100, VERDICT_NO_CLEAR_CHANGE},
                 {100.2, VERDICT_NO_CLEAR_CHANGE},
                 {80, VERDICT_FASTER},
                 {109, VERDICT_SLOWER},
                 {111, VERDICT_REGRESSION}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        assert_int_equal(judged(ROWS({KERNEL, .time = 100}), ROWS({KERNEL, .time = cases[index].time})),
                         cases[index].expected);
        assert_near(compared.rows[0].change.ratio, cases[index].time / 100);
        assert_int_equal(passes(), cases[index].expected != VERDICT_REGRESSION);
    }
}

TEST(a_few_wild_repetitions_do_not_fail_a_row) {
    assert_int_equal(judged(ROWS({KERNEL, .time = 100}), ROWS({KERNEL, .time = 100}, {KERNEL, 900, .repetitions = 3})),
                     VERDICT_NO_CLEAR_CHANGE);
}

TEST(drift_that_the_calibration_loop_shares_is_cancelled) {
    const made_row *before = ROWS({KERNEL, .time = 100}, {CALIBRATION, .time = 50});
    assert_int_equal(judged(before, ROWS({KERNEL, .time = 130}, {CALIBRATION, .time = 65})), VERDICT_NO_CLEAR_CHANGE);
    assert_near(compared.drift.clock.ratio, 1.3);
    assert_int_equal(compared.row_count, 1);
    assert_int_equal(judged(before, ROWS({KERNEL, .time = 100}, {CALIBRATION, .time = 40})), VERDICT_REGRESSION);
    assert_near(compared.rows[0].change.ratio, 1.25);
}

TEST(a_run_that_shared_its_core_fails_only_a_row_that_slowed_far_more) {
    const made_row fixed = {CALIBRATION, .time = 50}, wide = {WIDE, .time = 20}, slowed_wide = {WIDE, .time = 23};
    const made_row *alone = ROWS({KERNEL, .time = 100}, fixed, wide);
    const made_row *crowded = ROWS({KERNEL, .time = 155}, fixed, slowed_wide);
    assert_int_equal(judged(alone, crowded), VERDICT_INCONCLUSIVE);
    assert_int_equal(judged(crowded, alone), VERDICT_INCONCLUSIVE);
    assert_int_equal(judged(alone, ROWS({KERNEL, .time = 230}, fixed, slowed_wide)), VERDICT_REGRESSION);
    assert_true(fabs(compared.rows[0].change.ratio - 2) < 0.01);
}

TEST(noise_over_most_of_a_long_run_neither_makes_a_slowdown_nor_hides_one) {
    const made_row calm = {KERNEL, 100, .repetitions = 16}, slowed = {KERNEL, 125, .repetitions = 16};
    const made_row noisy = {KERNEL, 200, .repetitions = 48};
    assert_int_equal(judged(ROWS(calm, calm, calm, calm), ROWS(noisy, calm)), VERDICT_NO_CLEAR_CHANGE);
    assert_int_equal(judged(ROWS(calm, noisy), ROWS(slowed, slowed, slowed, slowed)), VERDICT_REGRESSION);
    assert_true(fabs(compared.rows[0].new_time / compared.rows[0].old_time - 1.25) < 0.002);
}

TEST(repetitions_that_suffice_for_one_row_are_too_few_for_two) {
    assert_int_equal(judged(ROWS({KERNEL, 100, .repetitions = 4}), ROWS({KERNEL, 200, .repetitions = 4})),
                     VERDICT_REGRESSION);
    const made_row other = {"g/avx2/uniform/64", 100, .repetitions = 4};
    assert_int_equal(judged(ROWS({KERNEL, 100, .repetitions = 4}, other), ROWS({KERNEL, 200, .repetitions = 4}, other)),
                     VERDICT_INCONCLUSIVE);
    assert_int_equal(compared.rows[1].verdict, VERDICT_TOO_FEW_REPETITIONS);
    assert_int_equal(compared.repetitions_needed, 5);
    assert_int_equal(comparison_outcome(&compared), EXIT_INCONCLUSIVE);
}

TEST(a_missing_row_and_an_error_fail_but_a_new_or_mended_row_does_not) {
    const made_row kernel = {KERNEL, .time = 100}, other = {"g/avx2/uniform/64", .time = 100};
    const made_row broken = {KERNEL, .repetitions = 1, .error = "mismatch"};
    assert_int_equal(judged(ROWS(kernel, other), ROWS(other)), VERDICT_MISSING);
    assert_false(passes());
    assert_int_equal(judged(ROWS(kernel), ROWS(kernel, broken)), VERDICT_ERROR);
    assert_false(passes());
    assert_int_equal(judged(ROWS(other), ROWS(kernel, other)), VERDICT_NEW);
    assert_int_equal(judged(ROWS(broken, other), ROWS(kernel, other)), VERDICT_NEW);
    assert_true(passes());
}

TEST(a_different_digest_fails_even_with_one_repetition) {
    const made_row first = {KERNEL, 100, 1, .digest = "1111111111111111"},
                   second = {KERNEL, 100, 1, .digest = "2222222222222222"};
    assert_int_equal(judged(ROWS(first), ROWS(second)), VERDICT_DIFFERENT_DIGEST);
    assert_false(passes());
    assert_int_equal(judged(ROWS(first), ROWS(first, second, first)), VERDICT_DIFFERENT_DIGEST);
    assert_int_equal(judged(ROWS(first), ROWS(first)), VERDICT_TOO_FEW_REPETITIONS);
}

TEST(another_cpu_model_gets_a_change_but_no_speed_verdict) {
    const char *name = "f/scalar/uniform/64";
    assert_int_equal(across(intel, ROWS({name, .time = 100}), arm, ROWS({name, .time = 300})), VERDICT_OTHER_CPU);
    assert_near(compared.rows[0].change.ratio, 3);
    assert_true(is_in_doubt());
}

TEST(a_target_that_the_other_cpu_lacks_is_skipped_and_its_digest_still_binds) {
    const made_row *before = ROWS({KERNEL, 100, .digest = "1111111111111111"}, {"f/auto-avx2/uniform/64", .time = 90});
    across(intel, before, arm, ROWS({"f/neon/uniform/64", 100, .digest = "1111111111111111"}));
    assert_int_equal(comparison_count(&compared, VERDICT_SKIPPED), 2);
    assert_true(is_in_doubt());
    across(intel, before, arm, ROWS({"f/neon/uniform/64", 100, .digest = "2222222222222222"}));
    assert_int_equal(comparison_count(&compared, VERDICT_DIFFERENT_DIGEST), 1);
}

TEST(a_target_that_a_build_lost_on_the_same_cpu_is_missing) {
    const made_row scalar = {"f/scalar/uniform/64", .time = 100};
    assert_int_equal(across(intel, ROWS({KERNEL, .time = 100}, scalar), (machine){"Intel", "scalar"}, ROWS(scalar)),
                     VERDICT_MISSING);
}

TEST(a_slowdown_without_proof_is_inconclusive_and_a_failure_comes_first) {
    const made_row lucky = {KERNEL, 100, .repetitions = 1}, noisy = {KERNEL, 200, .repetitions = 9};
    assert_int_equal(judged(ROWS(lucky, noisy), ROWS({KERNEL, .time = 130})), VERDICT_INCONCLUSIVE);
    assert_int_equal(comparison_outcome(&compared), EXIT_INCONCLUSIVE);
    judged(ROWS(lucky, noisy, {"g/avx2/uniform/64", .time = 100}), ROWS({KERNEL, .time = 130}));
    assert_int_equal(strict_outcome(), EXIT_CHECK_FAILED);
}

TEST(a_comparison_that_judged_no_speed_does_not_pass) {
    const made_row kernel = {KERNEL, .time = 100}, once = {KERNEL, 100, .repetitions = 1};
    const made_row noisy = {KERNEL, 200, .repetitions = 9}, peer = {"f/bullet/uniform/64", 100, .is_baseline = true};
    judged(ROWS(once), ROWS(once));
    assert_true(is_in_doubt());
    judged(ROWS(kernel), ROWS(once, noisy));
    assert_true(is_in_doubt());
    judged(ROWS(peer), ROWS(peer, kernel));
    assert_true(is_in_doubt());
    across(intel, ROWS(kernel), (machine){"AMD", "scalar,avx2"}, ROWS({KERNEL, .time = 1000}));
    assert_true(is_in_doubt());
}

TEST(strict_rules_pass_only_if_every_row_was_judged) {
    const made_row kernel = {KERNEL, .time = 100}, once = {KERNEL, 100, .repetitions = 1};
    const made_row noisy = {KERNEL, 200, .repetitions = 9}, other = {"g/avx2/uniform/64", .time = 100};
    judged(ROWS(kernel, other), ROWS(kernel, other));
    assert_int_equal(strict_outcome(), EXIT_OK);
    judged(ROWS(once, other), ROWS(once, other));
    assert_true(passes() && strict_outcome() == EXIT_INCONCLUSIVE);
    judged(ROWS(kernel, other), ROWS(once, noisy, other));
    assert_true(passes() && strict_outcome() == EXIT_INCONCLUSIVE);
}

TEST(the_smallest_slowdown_that_it_claims_to_catch_is_caught_and_a_smaller_one_is_not) {
    const made_row *before = ROWS({KERNEL, 100, .repetitions = 1}, {KERNEL, 140, .repetitions = 9});
    judged(before, ROWS({KERNEL, .time = 100}));
    const double claimed = 100 * (1 + comparison_measure_power(&compared).worst_slowdown);
    assert_int_equal(judged(before, ROWS({KERNEL, .time = claimed + 0.1})), VERDICT_REGRESSION);
    assert_int_equal(judged(before, ROWS({KERNEL, .time = claimed - 0.1})), VERDICT_INCONCLUSIVE);
}

TEST(a_slowdown_never_passes_however_the_wide_loop_changed) {
    const made_row fixed = {CALIBRATION, .time = 50};
    for (int step = 0; step <= 20; step++) {
        const made_row wide = {WIDE, .time = 10 + step};
        judged(ROWS({KERNEL, .time = 100}, fixed, {WIDE, .time = 20}), ROWS({KERNEL, .time = 130}, fixed, wide));
        assert_false(passes());
        judged(ROWS({KERNEL, .time = 100}, fixed, {WIDE, .time = 20}), ROWS({KERNEL, .time = 100}, fixed, wide));
        assert_true(passes());
    }
}

TEST(a_row_that_may_have_missed_every_calm_moment_is_not_failed) {
    const made_row fixed = {CALIBRATION, .time = 50}, calm = {WIDE, .time = 20}, shared = {WIDE, 32, .repetitions = 90};
    assert_int_equal(judged(ROWS({KERNEL, .time = 100}, fixed, calm), ROWS({KERNEL, .time = 150}, fixed, calm, shared)),
                     VERDICT_INCONCLUSIVE);
}

TEST(a_baseline_is_held_to_its_digest_but_not_to_its_speed) {
    const made_row before = {"f/bullet/uniform/64", 100, .digest = "1111111111111111"};
    made_row after = {before.name, 300, .digest = before.digest, .is_baseline = true};
    assert_int_equal(judged(ROWS(before), ROWS(after)), VERDICT_BASELINE);
    after.digest = "2222222222222222";
    assert_int_equal(judged(ROWS(before), ROWS(after)), VERDICT_DIFFERENT_DIGEST);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_clear_slowdown_past_the_limit_fails),
        cmocka_unit_test(a_few_wild_repetitions_do_not_fail_a_row),
        cmocka_unit_test(drift_that_the_calibration_loop_shares_is_cancelled),
        cmocka_unit_test(a_run_that_shared_its_core_fails_only_a_row_that_slowed_far_more),
        cmocka_unit_test(noise_over_most_of_a_long_run_neither_makes_a_slowdown_nor_hides_one),
        cmocka_unit_test(repetitions_that_suffice_for_one_row_are_too_few_for_two),
        cmocka_unit_test(a_missing_row_and_an_error_fail_but_a_new_or_mended_row_does_not),
        cmocka_unit_test(a_different_digest_fails_even_with_one_repetition),
        cmocka_unit_test(another_cpu_model_gets_a_change_but_no_speed_verdict),
        cmocka_unit_test(a_target_that_the_other_cpu_lacks_is_skipped_and_its_digest_still_binds),
        cmocka_unit_test(a_target_that_a_build_lost_on_the_same_cpu_is_missing),
        cmocka_unit_test(a_slowdown_without_proof_is_inconclusive_and_a_failure_comes_first),
        cmocka_unit_test(a_comparison_that_judged_no_speed_does_not_pass),
        cmocka_unit_test(strict_rules_pass_only_if_every_row_was_judged),
        cmocka_unit_test(the_smallest_slowdown_that_it_claims_to_catch_is_caught_and_a_smaller_one_is_not),
        cmocka_unit_test(a_slowdown_never_passes_however_the_wide_loop_changed),
        cmocka_unit_test(a_row_that_may_have_missed_every_calm_moment_is_not_failed),
        cmocka_unit_test(a_baseline_is_held_to_its_digest_but_not_to_its_speed),
    };
    return cmocka_run_group_tests(tests, NULL, forget);
}
