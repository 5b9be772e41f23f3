/* That a row's figures can be believed: wrong answers are caught, and batches are what they claim. */
#include "kernels.h"
#include "results/comparison.h"
#include "suites/schedule.h"
#include "suites/summary.h"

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

/* FNV-1a over the fields of one test, from the columns or from the structs. */
static uint64_t hash_test(const batch *work, const kernel_form *form, size_t i, bool from_structs) {
    if (form->pairs == PAIRING_CANDIDATES)
        return (uint64_t)work->candidates.items[i].a << 32 | work->candidates.items[i].b;
    uint64_t hash = 0;
    const operand *const sides[] = {&work->a, &work->b};
    for (size_t side = 0; side < 2; side++)
        for (size_t field = 0, k = 0; field < MAX_FIELDS; field++) {
            if (!sides[side]->columns[field]) continue;
            const size_t floats = shape_floats(side ? form->b : form->a, work->is_3d);
            uint32_t bits;
            memcpy(&bits, from_structs ? &sides[side]->structs[i * floats + k++] : &sides[side]->columns[field][i],
                   sizeof bits);
            hash = (hash ^ bits) * UINT64_C(0x100000001b3);
        }
    return hash;
}

static void check_shuffle(const kernel *subject, bool is_3d) {
    enum { COUNT = 255 };
    batch work;
    batch_generate(&work, &(batch_request){subject, is_3d, COUNT, true, BATCH_RANDOM, 50});
    uint64_t before[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        before[i] = hash_test(&work, subject->form, i, false);
    batch_shuffle(&work, subject->form, false, &(random_state){7});
    bool taken[COUNT] = {false};
    size_t run = 0;
    for (size_t i = 0, last = COUNT; i < COUNT; i++) {
        const uint64_t hash = hash_test(&work, subject->form, i, false);
        assert_int_equal(hash, hash_test(&work, subject->form, i, true));
        size_t from = 0;
        while (from < COUNT && (taken[from] || before[from] != hash))
            from++;
        if (from == COUNT) fail_msg("%s has a new test at %zu", subject->name, i);
        taken[from % COUNT] = true;
        run = from == last + 1 ? run + 1 : 1;
        assert_true(run < 8);
        last = from;
    }
    batch_release(&work);
}

TEST(a_shuffled_batch_has_the_same_tests_and_no_long_run_of_them_in_the_same_order) { for_each_kernel(check_shuffle); }

TEST(a_batch_that_a_branch_predictor_could_learn_is_shuffled_between_calls) {
    row_list rows = {0};
    suite_plan(&kernel_suite, &(run_settings){.covers = COVER_FULL}, &rows);
    for (const row *self = rows.items; self < rows.items + rows.count; self++)
        assert_int_equal(self->kind->prepare != NULL, self->count < 65536);
    free(rows.items);
}

static bool do_nothing(void *state) { return state != NULL; }

static void report_cost_of_setting(void *state, measurement *out) {
    out->nanoseconds = 1e9 * ((const trial *)state)->row->setting->values[0];
}

TEST(a_peer_is_timed_with_its_quickest_setting_and_its_label_names_it) {
    static const trial_kind kind = {sizeof(trial), .step = do_nothing, .solve = solve_as_told,
                                    .report = report_cost_of_setting};
    static const suite owner = {&kind};
    static const peer_setting settings[] = {{"usual", {3}}, {"best, by far", {1}}, {"fair", {2}}, {0}};
    static const baseline peer = {"peer", TREE_PEER, settings};
    row tuned = {"f",
                 "peer",
                 "scene",
                 .suite = &owner,
                 .kind = &kind,
                 .subject = &(answer){1, 2},
                 .baseline = &peer,
                 .min_iterations = 1};
    failure why;
    measurement result = {0};
    assert_true(row_check(&(row_list){&tuned, 1, 1}, &tuned, &why) && row_measure(&tuned, 1, &result, &why));
    assert_true(result.nanoseconds == 1e9);
    assert_string_equal(result.label, "digest=0000000000000001 setting=best, by far");
}

static row timed(const char *function, const char *target, const baseline *other, const char *library_target,
                 double nanoseconds) {
    row made = {function,
                .scene = "scene",
                .count = 7,
                .baseline = other,
                .library_target = library_target,
                .state = ROW_CHECKED,
                .result.nanoseconds = nanoseconds};
    snprintf(made.target, sizeof made.target, "%s", target);
    snprintf(made.name, sizeof made.name, "%s/%s/scene/7", function, target);
    return made;
}

static void assert_worst_loss(row *rows, size_t count, const char *expected) {
    char line[256] = "";
    FILE *const stream = tmpfile();
    assert_non_null(stream);
    overview_print_worst_loss(stream, &(row_list){rows, count, count});
    assert_int_equal(fseek(stream, 0, SEEK_SET), 0);
    line[fread(line, 1, sizeof line - 1, stream)] = '\0';
    fclose(stream);
    assert_string_equal(line, expected);
}

TEST(the_worst_loss_is_the_widest_targets_to_a_peer_or_a_loop_and_never_to_a_variant_of_carom) {
    static const baseline loop = {"auto", INEXACT_LOOP}, peer = {"peer", TREE_PEER}, variant = {"scan", OWN_VARIANT};
    row rows[] = {
        timed("wins", "sse2", NULL, "sse2", 900),       timed("wins", "avx2", NULL, "avx2", 100),
        timed("wins", "scan", &variant, NULL, 1),       timed("wins", "auto-sse2", &loop, "sse2", 2),
        timed("wins", "peer", &peer, NULL, 200),        timed("loses", "avx2", NULL, "avx2", 100),
        timed("loses", "auto-avx2", &loop, "avx2", 80), timed("worst", "avx2", NULL, "avx2", 100),
        timed("worst", "peer-exact", &peer, NULL, 90),  timed("worst", "peer", &peer, NULL, 25),
    };
    assert_worst_loss(rows, 3, "");
    assert_worst_loss(rows, 5, "Losses to plain, auto or a peer: 0 of 1.\n");
    assert_worst_loss(
        rows, 7,
        "Losses to plain, auto or a peer: 1 of 2.\nThe worst is loses/avx2/scene/7, at 0.8x the speed of auto-avx2.\n");
    assert_worst_loss(
        rows, 10,
        "Losses to plain, auto or a peer: 2 of 3.\nThe worst is worst/avx2/scene/7, at 0.25x the speed of peer.\n");
    rows[6].result.nanoseconds = 99.7;
    assert_worst_loss(rows, 7,
                      "Losses to plain, auto or a peer: 1 of 2.\nThe worst is loses/avx2/scene/7, at 0.997x the speed "
                      "of auto-avx2.\n");
    rows[6].result.nanoseconds = 99.99;
    assert_worst_loss(rows, 7, "Losses to plain, auto or a peer: 0 of 2.\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_must_find_what_scalar_finds_and_only_a_peer_may_use_another_order),
        cmocka_unit_test(every_row_of_a_full_run_has_a_name_of_its_own),
        cmocka_unit_test(batches_have_the_hit_rate_that_they_claim),
        cmocka_unit_test(the_default_repetitions_are_enough_for_compare_and_fit_a_result_file),
        cmocka_unit_test(long_repetitions_are_few_unless_the_user_asks_for_both),
        cmocka_unit_test(a_shuffled_batch_has_the_same_tests_and_no_long_run_of_them_in_the_same_order),
        cmocka_unit_test(a_batch_that_a_branch_predictor_could_learn_is_shuffled_between_calls),
        cmocka_unit_test(a_peer_is_timed_with_its_quickest_setting_and_its_label_names_it),
        cmocka_unit_test(the_worst_loss_is_the_widest_targets_to_a_peer_or_a_loop_and_never_to_a_variant_of_carom),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
