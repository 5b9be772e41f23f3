/* The plain loops of bench/reference, and the auto loops, give the library's exact answer away from ties.
 *
 * To find the ties, the library also runs on copies of a batch whose fields are nudged at random. A test whose exact
 * answer changes is a tie, and how far a value moves is the rounding that an inexact loop is allowed. */
#include "kernels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 1024, ALL_PAIRS_COUNT = 32, MOST_TESTS = 1024, NUDGES = 6 };

/* Enough shapes for the vectorised part of a loop to run. */
enum { VALIDATED_COUNT = 64 };

/* Relative to a field, and about a hundred roundings. */
static const double nudge_size = 1e-5;

/* What a kernel said of one test, whatever form its output has. */
typedef struct test_result {
    uint8_t byte; /* 0 for a miss */
    float values[MAX_VALUES];
} test_result;

/* The number of the test that gave the kept-th index or pair. Candidates are searched from the number first. */
static size_t test_number(const batch *work, const kernel_form *form, size_t kept, size_t first) {
    if (work->indices) return work->indices[kept];
    const carom_pair pair = work->pairs[kept];
    if (tests_all_pairs(form)) return (size_t)pair.a * work->count + pair.b;
    while (first < work->tests && memcmp(&work->candidates.items[first], &pair, sizeof pair) != 0)
        first++;
    assert_true(first < work->tests);
    return first;
}

static void read_results(const batch *work, const kernel_form *form, bool by_library, test_result *results) {
    const bool lists_hits = work->indices || work->pairs, packed = by_library && form->gives == OUTCOME_BITS;
    memset(results, 0, MOST_TESTS * sizeof *results);
    for (size_t at = 0, next = 0; at < (lists_hits ? work->found : work->tests); at++) {
        const size_t number = lists_hits ? test_number(work, form, at, next) : at;
        test_result *result = &results[number];
        next = number + 1;
        for (uint32_t value = 0; value < form->values; value++)
            result->values[value] = work->values[value] ? work->values[value][at] : 0;
        if (work->bytes)
            result->byte = packed ? work->bytes[at / 8] >> at % 8 & 1 : work->bytes[at];
        else
            result->byte = lists_hits || isfinite(result->values[0]);
    }
}

static void nudge(random_state *random, float *floats, size_t count) {
    for (size_t i = 0; floats && i < count; i++)
        floats[i] *= random_float(random, 1 - nudge_size, 1 + nudge_size);
}

/* In slack, byte is 1 for a tie, and each value is the most that the nudges moved it. */
static void find_slack(const batch_request *request, const test_result *exact, test_result *slack) {
    static test_result nudged[MOST_TESTS];
    const kernel_form *form = request->subject->form;
    random_state random = {7};
    batch work;
    batch_generate(&work, request);
    memset(slack, 0, MOST_TESTS * sizeof *slack);
    for (int round = 0; round < NUDGES; round++) {
        for (int field = 0; field < MAX_FIELDS; field++) {
            nudge(&random, work.a.columns[field], work.count);
            nudge(&random, work.b.columns[field], work.count);
        }
        nudge(&random, work.probe, MAX_FIELDS);
        assert_ok(request->subject->run(&work));
        read_results(&work, form, true, nudged);
        for (size_t i = 0; i < MOST_TESTS; i++) {
            slack[i].byte |= nudged[i].byte != exact[i].byte;
            for (uint32_t value = 0; value < form->values; value++)
                slack[i].values[value] =
                    fmaxf(slack[i].values[value], fabsf(nudged[i].values[value] - exact[i].values[value]));
        }
    }
    batch_release(&work);
}

static bool is_close(float value, float exact, float slack) {
    if (!isfinite(exact)) return isnan(exact) ? isnan(value) : value == exact;
    return fabsf(value - exact) <= 4 * slack + 1e-5F * (1 + fabsf(exact));
}

/* So that a loop which writes nothing cannot pass on what the last one wrote. */
static void spoil_outputs(batch *work) {
    if (work->bytes) memset(work->bytes, 0xff, work->tests);
    for (int value = 0; value < MAX_VALUES; value++)
        if (work->values[value]) memset(work->values[value], 0x7e, work->tests * sizeof(float));
    work->found = 0;
}

/* The plain loop, then each auto loop that this CPU runs, then NULL. */
static baseline_loop *loop_at(const kernel *subject, size_t index) {
    static const char *const targets[] = AUTO_TARGETS;
    if (index == 0) return subject->plain;
    const bool runs = index <= COUNT_OF(targets) && carom_target_use(targets[index - 1]) == CAROM_OK;
    return runs ? subject->vectorised[index - 1] : NULL;
}

static void check_answers(const kernel *subject, bool is_3d) {
    static test_result exact[MOST_TESTS], slack[MOST_TESTS], inexact[MOST_TESTS];
    const kernel_form *form = subject->form;
    if (form->gives == OUTCOME_NUMBER) return;
    const batch_request request = {subject, is_3d,        tests_all_pairs(form) ? ALL_PAIRS_COUNT : COUNT,
                                   true,    BATCH_RANDOM, 50};
    batch work;
    batch_generate(&work, &request);
    assert_ok(subject->run(&work));
    read_results(&work, form, true, exact);
    find_slack(&request, exact, slack);

    for (size_t loop = 0; loop_at(subject, loop); loop++) {
        spoil_outputs(&work);
        loop_at(subject, loop)(&work);
        read_results(&work, form, false, inexact);
        size_t ties = 0, hits = 0;
        for (size_t i = 0; i < MOST_TESTS; i++) {
            bool agrees = inexact[i].byte == exact[i].byte;
            for (uint32_t value = 0; value < form->values; value++)
                agrees &= is_close(inexact[i].values[value], exact[i].values[value],
                                   slack[i].values[value] + form->plain_error);
            if (!agrees && !slack[i].byte)
                fail_msg("%s loop of %s in %dD, test %zu: %d and %g, not %d and %g", loop ? "the auto" : "the plain",
                         subject->name, 2 + is_3d, i, inexact[i].byte, inexact[i].values[0], exact[i].byte,
                         exact[i].values[0]);
            ties += slack[i].byte;
            hits += exact[i].byte != 0;
        }
        if (ties > MOST_TESTS / 100 || hits < MOST_TESTS / 20)
            fail_msg("%s has %zu ties and %zu hits, which proves little", subject->name, ties, hits);
    }
    batch_release(&work);
}

/* Sets a run of fields of one valid shape to a special value, for every run and value. */
static void check_validation(const kernel *subject, bool is_3d) {
    const float special_values[] = {NAN, INFINITY, -INFINITY, 0, -100, 1};
    const kernel_form *form = subject->form;
    if (form->gives != OUTCOME_NUMBER) return;
    const size_t fields = form->a->fields;
    for (size_t choice = 0; fields > 0 && choice < COUNT_OF(special_values) * fields * fields; choice++) {
        const size_t first = choice % fields, last = choice / fields % fields;
        const float value = special_values[choice / fields / fields];
        /* Axes that are equal but not zero lie in one plane, which is a tie. */
        if (last < first || (last > first && isfinite(value) && value != 0)) continue;
        batch work;
        batch_generate(&work, &(batch_request){subject, is_3d, VALIDATED_COUNT, .with_structs = true});
        for (size_t field = 0, at = 0; field < fields; field++) {
            if (!work.a.columns[field]) continue;
            if (first <= field && field <= last) work.a.columns[field][0] = work.a.structs[at] = value;
            at++;
        }
        assert_ok(subject->run(&work));
        const bool invalid = work.found != 0;
        for (size_t loop = 0; loop_at(subject, loop); loop++) {
            loop_at(subject, loop)(&work);
            if (invalid != (work.found != 0))
                fail_msg("loop %zu of %s is wrong with %g in fields %zu to %zu", loop, subject->name, value, first,
                         last);
        }
        batch_release(&work);
    }
}

TEST(every_plain_and_auto_loop_gives_the_exact_answer_away_from_ties) { for_each_kernel(check_answers); }
TEST(plain_validation_refuses_the_shapes_that_the_library_refuses) { for_each_kernel(check_validation); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_plain_and_auto_loop_gives_the_exact_answer_away_from_ties),
        cmocka_unit_test(plain_validation_refuses_the_shapes_that_the_library_refuses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
