/* That a row's figures can be believed: wrong answers are caught, and batches are what they claim. */
#include "kernels.h"
#include "results/comparison.h"
#include "suites/schedule.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A row's subject here is the answer that it gives. Scalar's is {1, 2}. */
static bool solve_as_told(void *state, answer *out) {
    const row *const self = ((const trial *)state)->row;
    *out = self->baseline || self->threads ? *(const answer *)self->subject : (answer){1, 2};
    return true;
}

static bool passes(bool is_baseline, answer given) {
    static const trial_kind kind = {sizeof(trial), .solve = solve_as_told};
    static const suite owner = {&kind};
    static const carom_options threads = {0};
    static const baseline other = {"other"};
    row checked = {"f",
                   "other",
                   "scene",
                   .suite = &owner,
                   .kind = &kind,
                   .subject = &given,
                   .baseline = is_baseline ? &other : NULL,
                   .threads = &threads};
    failure why;
    const bool passed = row_check(&(row_list){&checked, 1, 1}, &checked, &why);
    assert_int_equal(checked.state, passed ? ROW_CHECKED : ROW_FAILED);
    return passed;
}

TEST(a_row_must_find_what_scalar_finds_and_only_a_peer_may_use_another_order) {
    assert_true(passes(false, (answer){1, 2}));
    assert_false(passes(false, (answer){9, 2}));
    assert_false(passes(false, (answer){1, 9}));
    assert_true(passes(true, (answer){1, 9}));
    assert_false(passes(true, (answer){9, 2}));
}

TEST(every_row_of_a_full_run_has_a_name_of_its_own) {
    row_list rows = {0};
    suites_plan(&(run_settings){.covers = COVER_FULL, .with_read = true}, &rows);
    assert_true(rows.count > 100);
    for (const row *a = rows.items; a < rows.items + rows.count; a++)
        for (const row *b = rows.items; b < a; b++)
            if (row_same_work(a, b) && !strcmp(a->target, b->target))
                fail_msg("%s/%s/%s/%u is there twice", a->function, a->target, a->scene, a->count);
    free(rows.items);
}

static batch generate(const kernel *subject, bool is_3d, uint32_t hits) {
    batch work;
    batch_generate(
        &work, &(batch_request){subject, is_3d, tests_all_pairs(subject->form) ? 128 : 4096, true, BATCH_RANDOM, hits});
    assert_ok(subject->run(&work));
    return work;
}

static void check_hit_rate(const kernel *subject, bool is_3d) {
    const uint32_t wanted = subject->form->usual_hits ? subject->form->usual_hits : 1;
    if (subject->form->fixed_hit_rate) return;
    batch work = generate(subject, is_3d, wanted);
    const double percent = 100.0 * (double)batch_hits(&work, subject->form, true) / (double)work.tests;
    if (fabs(percent / wanted - 1) > 0.25) fail_msg("%s has %g %% hits, not %u", subject->name, percent, wanted);
    batch_release(&work);
}

TEST(batches_have_the_hit_rate_that_they_claim) { for_each_kernel(check_hit_rate); }

TEST(the_default_repetitions_are_enough_for_compare_and_fit_a_result_file) {
    const run_settings runs[] = {
        {.covers = COVER_OVERVIEW}, {.covers = COVER_FULL, .with_read = true}, {.count = 1000000}};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        row_list rows = {0};
        suites_plan(&runs[i], &rows);
        const schedule_plan plan = schedule_make(&runs[i], &rows, (harness_schedule){0});
        const size_t needed = repetitions_needed(COMPARISON_RISK / (double)rows.count), aggregates = 4,
                     entry_bytes = 700;
        size_t entries = 0;
        for (const row *self = rows.items; self < rows.items + rows.count; self++) {
            const uint32_t repetitions = schedule_row(&plan, self).repetitions;
            assert_true(self->baseline || repetitions >= needed);
            entries += repetitions + aggregates;
        }
        assert_true(entries < JSON_MAX_CONTAINERS && entries * entry_bytes < JSON_MAX_BYTES);
        free(rows.items);
    }
}

TEST(long_repetitions_are_few_unless_the_user_asks_for_both) {
    row only = {.brief = true};
    const row_list rows = {&only, 1, 1};
    const run_settings settings = {0};
    schedule_plan plan = schedule_make(&settings, &rows, (harness_schedule){.seconds = 1});
    assert_int_equal(schedule_row(&plan, &only).repetitions, 4);
    plan = schedule_make(&settings, &rows, (harness_schedule){.repetitions = 99, .seconds = 1});
    assert_int_equal(schedule_row(&plan, &only).repetitions, 99);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_must_find_what_scalar_finds_and_only_a_peer_may_use_another_order),
        cmocka_unit_test(every_row_of_a_full_run_has_a_name_of_its_own),
        cmocka_unit_test(batches_have_the_hit_rate_that_they_claim),
        cmocka_unit_test(the_default_repetitions_are_enough_for_compare_and_fit_a_result_file),
        cmocka_unit_test(long_repetitions_are_few_unless_the_user_asks_for_both),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
