#include "../support/processes.h"
#include "../support/testing.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static const char *const all_names[] = {"scalar", "sse2", "avx2", "avx512", "neon", "simd128"};

static const char *best_target(void) {
    uint32_t index = 0;
    while (carom_target_at(index + 1))
        index++;
    return carom_target_at(index);
}

static bool is_listed(const char *name) {
    for (uint32_t index = 0; carom_target_at(index); index++)
        if (strcmp(carom_target_at(index), name) == 0) return true;
    return false;
}

static const char *this_program;

/* The first choice is made once in a process, so each trial runs this program again. */
static bool starts_on(const char *wish, bool asks_for_best, const char *expected) {
    set_variable("CAROM_TARGET", wish);
    return program_succeeds(this_program, asks_for_best ? "best" : "first", expected);
}

static int run_trial(const char *kind, const char *expected) {
    if (strcmp(kind, "best") == 0) carom_target_use(NULL);
    return strcmp(carom_target_name(), expected) != 0;
}

TEST(a_process_starts_on_the_best_target) { assert_true(starts_on(NULL, false, best_target())); }

TEST(the_environment_chooses_any_target_that_can_run) {
    for (size_t k = 0; k < COUNT_OF(all_names); k++)
        assert_true(starts_on(all_names[k], false, is_listed(all_names[k]) ? all_names[k] : best_target()));
}

TEST(an_unknown_name_in_the_environment_gives_the_best_target) {
    assert_true(starts_on("", false, best_target()));
    assert_true(starts_on("scalar2", false, best_target()));
}

TEST(a_call_overrules_the_environment) { assert_true(starts_on("scalar", true, best_target())); }

TEST(the_list_starts_with_scalar_and_ends_with_null) {
    assert_string_equal(carom_target_at(0), "scalar");
    assert_null(carom_target_at(COUNT_OF(all_names)));
    assert_null(carom_target_at(UINT32_MAX));
}

TEST(a_listed_target_is_used_and_any_other_is_refused_without_a_change) {
    for (size_t k = 0; k < COUNT_OF(all_names); k++) {
        const bool listed = is_listed(all_names[k]);
        assert_ok(carom_target_use("scalar"));
        assert_int_equal(carom_target_use(all_names[k]), listed ? CAROM_OK : CAROM_UNSUPPORTED);
        assert_string_equal(carom_target_name(), listed ? all_names[k] : "scalar");
    }
}

TEST(an_unknown_name_is_an_invalid_argument_and_changes_nothing) {
    assert_ok(carom_target_use("scalar"));
    assert_int_equal(carom_target_use(""), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_target_use("avx"), CAROM_INVALID_ARGUMENT);
    assert_string_equal(carom_target_name(), "scalar");
    assert_ok(carom_target_use(NULL));
    assert_string_equal(carom_target_name(), best_target());
}

static void *switch_targets(void *unused) {
    for (int round = 0; round < 20; round++)
        FOR_EACH_TARGET continue;
    return unused;
}

TEST(answers_hold_while_another_thread_switches_the_target) {
    const float x[] = {0, 3, 0}, y[] = {0, 4, 6}, radius[] = {1, 3, 3};
    const carom_spheres set = {x, y, NULL, radius, 3};
    pthread_t switcher;
    assert_int_equal(pthread_create(&switcher, NULL, switch_targets, NULL), 0);
    uint32_t wrong = 0;
    for (int round = 0; round < 20000; round++) {
        uint32_t indices[3], found = 0;
        wrong += carom_spheres_query(&set, (carom_sphere){0, 0, 0, 2}, indices, &found) != CAROM_OK || found != 2;
    }
    pthread_join(switcher, NULL);
    assert_int_equal(wrong, 0);
}

int main(int argc, char **argv) {
    if (argc == 3) return run_trial(argv[1], argv[2]);
    this_program = argv[0];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_process_starts_on_the_best_target),
        cmocka_unit_test(the_environment_chooses_any_target_that_can_run),
        cmocka_unit_test(an_unknown_name_in_the_environment_gives_the_best_target),
        cmocka_unit_test(a_call_overrules_the_environment),
        cmocka_unit_test(the_list_starts_with_scalar_and_ends_with_null),
        cmocka_unit_test(a_listed_target_is_used_and_any_other_is_refused_without_a_change),
        cmocka_unit_test(an_unknown_name_is_an_invalid_argument_and_changes_nothing),
        cmocka_unit_test(answers_hold_while_another_thread_switches_the_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
