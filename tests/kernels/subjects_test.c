/* Every row of the two tables, against its oracle. CAROM_TEST_ROUNDS=100 makes it a long search. */
#include "../support/float_modes.h"
#include "../support/testing.h"
#include "oracle.h"
#include "suites.h"
#include "trial.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Twelve rounds meet each scale class with each depth. Under ASan, which looks for other faults, each depth is enough.
 */
#ifdef __SANITIZE_ADDRESS__
enum { USUAL_ROUNDS = 4 };
#else
enum { USUAL_ROUNDS = 12 };
#endif

static uint32_t count_trials(void) {
    const char *rounds = getenv("CAROM_TEST_ROUNDS");
    return FLAVOURS * (rounds ? (uint32_t)strtoul(rounds, NULL, 10) : USUAL_ROUNDS);
}

static result miss_of(const subject *tested) {
    result missed = {.code = tested->misses == NO_SIDE ? CAROM_SIDE_INVALID : 0};
    for (int k = 0; tested->misses == NANS && k < tested->values; k++)
        missed.values[k] = NAN;
    if (tested->misses == NEVER) missed.values[0] = INFINITY;
    if (tested->misses == NO_DEPTH) missed.values[0] = -INFINITY;
    return missed;
}

static void report(const trial *elements, uint32_t i, const result *got, const char *complaint) {
    print_error("%s on %s, trial %u, element %u:", elements->tested->name, carom_target_name(), elements->number, i);
    for (size_t k = 0; elements->shapes.roles[k]; k++)
        print_error(" %a", elements->elements[i % TRIAL_SIZE][k]);
    print_error("\ngave %d", got->code);
    for (int k = 0; k < elements->tested->values; k++)
        print_error(" %a", got->values[k]);
    print_error("\n");
    set_float_mode(USUAL_FLOAT_MODE);
    fail_msg("%s", complaint);
}

static bool is_allowed(const verdict *right, int k, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    if (isnan(right->low[k])) return bits == 0x7FC00000;
    return bits != 0x80000000 && right->low[k] <= value && value <= right->high[k];
}

/* A ray that is cut at the t of its hit keeps the normal of that hit. The subject's other tests hold t to its bound. */
static void uncut_ray(const trial *elements, float *in) {
    const char *const name = elements->tested->name, *const suffix = strstr(name, "_raycast_normal");
    if (!suffix) return;
    char timer[40];
    snprintf(timer, sizeof timer, "%.*ss_raycast", (int)(suffix - name), name);
    const int fields = (int)strlen(elements->shapes.roles);
    const float max_t = in[fields - 1];
    result uncut = {0};
    in[fields - 1] = INFINITY;
    subject_named(timer)->single(in, fields, &uncut);
    if (!(uncut.values[0] <= max_t && max_t < FLT_MAX)) in[fields - 1] = max_t;
}

static void check_with_oracle(const trial *elements, uint32_t i, const result *got) {
    const subject *tested = elements->tested;
    float in[MAX_FIELDS];
    uncut_ray(elements, memcpy(in, elements->elements[i], sizeof in));
    const result missed = miss_of(tested);
    verdict right = {.code = missed.code, .claimed = got->values, .fields = (int)strlen(elements->shapes.roles)};
    for (int k = 0; k < MAX_RESULTS; k++)
        right.low[k] = right.high[k] = missed.values[k];
    forget_rationals();
    if (are_valid(&elements->shapes, in)) {
        tested->judge(in, &right);
    } else if (tested->misses == ANY_BOX) {
        if (flaw_of('G', in) == CAROM_FLAW_NAN && !flaw_of('b', got->values)) report(elements, i, got, "a valid box");
        return;
    }
    char complaint[200];
    snprintf(complaint, sizeof complaint, "the oracle gives %d", right.code);
    if (got->code != right.code) report(elements, i, got, complaint);
    for (int k = 0; k < tested->values; k++) {
        if (is_allowed(&right, k, got->values[k])) continue;
        snprintf(complaint, sizeof complaint, "value %d should be in [%a, %a]", k, right.low[k], right.high[k]);
        report(elements, i, got, complaint);
    }
}

static void check_same_bits(const trial *elements, uint32_t i, const result *got, const result *reference) {
    if (got->code != reference->code || memcmp(got->values, reference->values, sizeof got->values) != 0)
        report(elements, i, got, "that differs from the first answer for this element");
}

static void run_batch(const trial *elements, uint32_t count, uint64_t mode, result *out) {
    const call arguments = prepare_call(elements, count);
    set_float_mode(mode);
    const carom_status status = elements->tested->run(&arguments);
    const uint64_t mode_after = get_float_mode();
    set_float_mode(USUAL_FLOAT_MODE);
    assert_ok(status);
    assert_int_equal(mode_after, mode);
    const result missed = miss_of(elements->tested);
    collect_results(elements, &arguments, count, &missed, out);
}

static void check_batch(const trial *elements, uint32_t count, uint64_t mode, const result *reference) {
    static result got[MAX_COUNT];
    run_batch(elements, count, mode, got);
    for (uint32_t i = 0; i < count; i++)
        check_same_bits(elements, i, &got[i], &reference[i % TRIAL_SIZE]);
}

static void run_singles(const trial *elements, uint64_t mode, result *out) {
    if (!elements->tested->single) {
        run_batch(elements, TRIAL_SIZE, mode, out);
        return;
    }
    memset(out, 0, TRIAL_SIZE * sizeof *out);
    set_float_mode(mode);
    for (int i = 0; i < TRIAL_SIZE; i++)
        elements->tested->single(elements->elements[i], (int)strlen(elements->shapes.roles), &out[i]);
    const uint64_t mode_after = get_float_mode();
    set_float_mode(USUAL_FLOAT_MODE);
    assert_int_equal(mode_after, mode);
}

uint32_t check_trial(const trial *elements) {
    result reference[TRIAL_SIZE], hostile[TRIAL_SIZE];
    run_singles(elements, USUAL_FLOAT_MODE, reference);
    run_singles(elements, HOSTILE_FLOAT_MODE, hostile);
    uint32_t hits = 0;
    for (uint32_t i = 0; i < TRIAL_SIZE; i++) {
        check_with_oracle(elements, i, &reference[i]);
        check_same_bits(elements, i, &hostile[i], &reference[i]);
        hits += reference[i].code == 1;
    }
    if (!elements->tested->run) return hits;
    FOR_EACH_TARGET {
        check_batch(elements, TRIAL_SIZE, USUAL_FLOAT_MODE, reference);
        check_batch(elements, TRIAL_SIZE - 7, HOSTILE_FLOAT_MODE, reference);
    }
    return hits;
}

static void agrees_with_the_oracle(void **state) {
    const subject *tested = *state;
    uint32_t hits = 0;
    for (uint32_t number = 0; number < count_trials(); number++) {
        trial elements;
        draw_trial(tested, number, &elements);
        hits += check_trial(&elements);
    }
    assert_in_range(hits, TRIAL_SIZE / 2, count_trials() * TRIAL_SIZE - 1);
}

/* Lattice trials are rich in hits and ties, and these three are 3D, flat and mixed. */
static const uint32_t lattice_trials[] = {LATTICE, LATTICE + 9 * FLAVOURS, LATTICE + 6 * FLAVOURS};

TEST(any_count_reads_and_writes_only_its_own_arrays) {
    for (const subject *tested = batch_subjects; tested->name; tested++) {
        for (uint32_t kind = 0; kind < COUNT_OF(lattice_trials); kind++) {
            trial elements;
            result reference[TRIAL_SIZE];
            draw_trial(tested, lattice_trials[kind], &elements);
            run_singles(&elements, USUAL_FLOAT_MODE, reference);
            FOR_EACH_TARGET {
                for (uint32_t count = 0; count <= TRIAL_SIZE; count += kind ? 13 : 1)
                    check_batch(&elements, count, USUAL_FLOAT_MODE, reference);
                check_batch(&elements, kind == 2 ? 600 : 200, USUAL_FLOAT_MODE, reference);
            }
        }
    }
}

TEST(a_batch_of_many_blocks_gives_the_answers_of_its_elements) {
    for (const subject *tested = batch_subjects; tested->name; tested++) {
        trial elements, ties;
        result reference[TRIAL_SIZE];
        draw_trial(tested, RANDOM, &elements);
        draw_trial(tested, LATTICE, &ties);
        for (int i = 0; i < TRIAL_SIZE; i += 9)
            memcpy(elements.elements[i], ties.elements[i],
                   (size_t)ties.shapes.starts[ties.shapes.sets] * sizeof(float));
        run_singles(&elements, USUAL_FLOAT_MODE, reference);
        FOR_EACH_TARGET {
            check_batch(&elements, tested->gives == LIST ? BLOCKS_COUNT : 2100, USUAL_FLOAT_MODE, reference);
        }
        if (tested->gives == BITS || (tested->gives == VALUES && strchr(tested->word, 'm')))
            check_batch(&elements, MAX_COUNT, USUAL_FLOAT_MODE, reference);
    }
}

/* The library looks at a batch's first elements to choose how to take the rest. Here they mislead it both ways. */
TEST(a_batch_whose_ties_are_all_at_its_start_or_all_after_it_gives_the_answers_of_its_elements) {
    for (const subject *tested = batch_subjects; tested->name; tested++) {
        for (int ties_lead = 0; ties_lead < 2; ties_lead++) {
            trial elements, others;
            result reference[TRIAL_SIZE];
            draw_trial(tested, TIES, &elements);
            draw_trial(tested, ties_lead ? INVALID : RANDOM, &others);
            for (int i = ties_lead ? 40 : 0; i < (ties_lead ? TRIAL_SIZE : 30); i++)
                memcpy(elements.elements[i], others.elements[i],
                       (size_t)others.shapes.starts[others.shapes.sets] * sizeof(float));
            memset(elements.flat, 0, sizeof elements.flat);
            memset(elements.resting, 0, sizeof elements.resting);
            run_singles(&elements, USUAL_FLOAT_MODE, reference);
            FOR_EACH_TARGET { check_batch(&elements, 333, USUAL_FLOAT_MODE, reference); }
        }
    }
}

enum { SOME = 10 };

static void assert_refused(const trial *elements, const call *arguments) {
    if (elements->tested->run(arguments) != CAROM_INVALID_ARGUMENT || !is_untouched(arguments, SOME))
        fail_msg("%s took a bad argument", elements->tested->name);
}

static void refuse_bad_views(const trial *elements, int set) {
    const layout *shapes = &elements->shapes;
    call c = prepare_call(elements, SOME);
    c.views[set] = NULL;
    if (shapes->kinds[set]->letter != 'm') assert_refused(elements, &c);
    for (int k = shapes->starts[set]; k < shapes->starts[set + 1]; k++) {
        c = prepare_call(elements, SOME);
        arrays_of_view(set)[k - shapes->starts[set]] = NULL;
        const bool only_z = strchr("PDM", shapes->roles[k]) && shapes->kinds[set]->letter != 'T';
        if (!only_z) assert_refused(elements, &c);
    }
    c = prepare_call(elements, SOME);
    --*count_of_view(elements, set);
    if (shapes->sets > 1) assert_refused(elements, &c);
}

static void refuse_missing_outputs(const trial *elements) {
    const subject *tested = elements->tested;
    const call good = prepare_call(elements, SOME);
    call bad[4] = {good, good, good, good};
    bad[0].bytes = NULL;
    bad[0].indices = NULL;
    bad[0].kept = NULL;
    bad[1].found = NULL;
    bad[1].kept_count = NULL;
    bad[2].values[0] = NULL;
    bad[3].candidates.items = NULL;
    if (tested->gives != VALUES && tested->gives != BOXED) assert_refused(elements, &bad[0]);
    if (tested->gives == LIST || tested->gives == FILTER) assert_refused(elements, &bad[1]);
    if (tested->values) assert_refused(elements, &bad[2]);
    if (tested->gives == FILTER) assert_refused(elements, &bad[3]);
}

static void refuse_wrong_indices(const trial *elements) {
    const carom_pair wrong[] = {{SOME, 0}, {0, SOME}, {UINT32_MAX, 0}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        call c = prepare_call(elements, SOME);
        c.candidates = (carom_pairs){(carom_pair[]){{0, SOME - 1}, {1, SOME - 2}, wrong[i]}, 3};
        assert_refused(elements, &c);
    }
}

TEST(a_missing_array_an_unequal_count_or_a_wrong_index_is_refused_and_nothing_is_written) {
    for (const subject *tested = batch_subjects; tested->name; tested++) {
        trial elements;
        draw_trial(tested, RANDOM, &elements);
        for (int set = 0; set < elements.shapes.sets; set++)
            refuse_bad_views(&elements, set);
        refuse_missing_outputs(&elements);
        if (tested->gives == FILTER) refuse_wrong_indices(&elements);
    }
}

static int run_table(const subject *table) {
    static char names[128][160];
    struct CMUnitTest tests[128];
    size_t count = 0;
    for (; table[count].name; count++) {
        snprintf(names[count], sizeof *names, "%s(%s)_agrees_with_the_oracle_on_every_target_and_in_any_float_mode",
                 table[count].name, table[count].word);
        tests[count] = (struct CMUnitTest){names[count], agrees_with_the_oracle, NULL, NULL, (void *)&table[count]};
    }
    return _cmocka_run_group_tests("oracle", tests, count, NULL, NULL);
}

int test_subjects(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_count_reads_and_writes_only_its_own_arrays),
        cmocka_unit_test(a_batch_of_many_blocks_gives_the_answers_of_its_elements),
        cmocka_unit_test(a_batch_whose_ties_are_all_at_its_start_or_all_after_it_gives_the_answers_of_its_elements),
        cmocka_unit_test(a_missing_array_an_unequal_count_or_a_wrong_index_is_refused_and_nothing_is_written),
    };
    return run_table(batch_subjects) + run_table(single_subjects) + cmocka_run_group_tests(tests, NULL, NULL);
}
