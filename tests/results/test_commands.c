/* compare and ab as a user runs them. The programs that ab runs are this one, which plays a benchmark when its first
 * argument is "run". */
#include "checks.h"
#include "made_results.h"

#include "commands/commands.h"

#include <stdlib.h>
#include <unistd.h>

#define KERNEL "f/avx2/my (scene).csv/64"
#define STEADY "g/avx2/uniform/64"
#define TEN_ROUNDS "ONNOONNOONNOONNOONNO"
#define COMMAND(function, ...) call(function, (const char *[]){#function, __VA_ARGS__, NULL})

static char folder[] = "commands-XXXXXX";

static int call(int (*command)(int, char **), const char **arguments) {
    int count = 0;
    while (arguments[count])
        count++;
    return command(count, (char **)arguments);
}

/* Valid until the next call. */
static const char *content(const char *path) {
    static char text[1 << 16];
    FILE *stream = fopen(path, "rb");
    text[stream ? fread(text, 1, sizeof text - 1, stream) : 0] = '\0';
    if (stream) fclose(stream);
    return text;
}

static void append(const char *path, const char *text) {
    FILE *stream = fopen(path, "ab");
    fputs(text, stream);
    fclose(stream);
}

static void save(const char *path, made_row first, made_row second) {
    json_object *root = made_results("CPU", "scalar,avx2");
    made_add(root, first);
    if (second.name) made_add(root, second);
    json_object_to_file(path, root);
    json_object_put(root);
}

static const char *flag(char **argv, const char *prefix) {
    const char *value = NULL;
    for (; *argv; argv++)
        if (strncmp(*argv, prefix, strlen(prefix)) == 0) value = *argv + strlen(prefix);
    return value;
}

/* Its name says how it behaves. Each run adds a letter to the file "turns": a capital if it was given suspects. */
static int play_benchmark(char **argv) {
    const char *role = argv[0] + strlen("./"), *filter = flag(argv, "--benchmark_filter=");
    const bool again = filter && strcmp(filter, "^(f/avx2/my .scene..csv/64)$") == 0;
    const bool slow = strcmp(role, "slow") == 0 || (strcmp(role, "unlucky") == 0 && !again);
    const char *error = strcmp(role, "wrong") == 0 ? "mismatch" : NULL;
    if (strcmp(role, "silent") == 0) return EXIT_OK;
    if (!flag(argv, "--count=")) return EXIT_BAD_INPUT;
    append("turns", strcmp(role, "old") == 0 ? (again ? "O" : "o") : (again ? "N" : "n"));
    const size_t turn = strlen(content("turns"));
    const bool starts_stage = turn <= 4 || (turn > 10 && turn <= 14) || (turn > 90 && turn <= 94);
    /* These two are mostly disturbed: one until the first two stages are over, and the other for good. */
    const bool disturbed = strcmp(role, "murky") == 0 || (strcmp(role, "erratic") == 0 && turn <= 90);
    const double time = disturbed && !starts_stage ? 180 : slow ? 125 : 100;
    save(flag(argv, "--benchmark_out="), (made_row){KERNEL, time, 1, .digest = "aa", .error = error},
         (made_row){again ? NULL : STEADY, 100, .repetitions = 1});
    return error ? EXIT_CHECK_FAILED : EXIT_OK;
}

static const char *const roles[] = {"old", "same", "slow", "unlucky", "erratic", "murky", "wrong", "silent"};

static int enter_folder(void **state __attribute__((unused))) {
    if (!mkdtemp(folder) || chdir(folder) != 0) return 1;
    for (size_t index = 0; index < COUNT_OF(roles); index++)
        if (symlink(THIS_PROGRAM, roles[index]) != 0) return 1;
    save("old.json", (made_row){KERNEL, .time = 100}, (made_row){STEADY, .time = 2500});
    save("new.json", (made_row){KERNEL, .time = 125}, (made_row){STEADY, .time = 2500});
    return setenv("TMPDIR", ".", 1);
}

/* Fails if a command left a file behind. */
static int leave_folder(void **state __attribute__((unused))) {
    static const char *const files[] = {"old.json", "new.json", "once.json", "targets.json", "out", "turns"};
    for (size_t index = 0; index < COUNT_OF(roles); index++)
        remove(roles[index]);
    for (size_t index = 0; index < COUNT_OF(files); index++)
        remove(files[index]);
    return chdir("..") != 0 || rmdir(folder) != 0;
}

TEST(compare_prints_the_change_the_interval_and_the_verdict) {
    assert_int_equal(COMMAND(compare_command, "old.json", "new.json", "-o", "out"), EXIT_CHECK_FAILED);
    assert_contains(content("out"),
                    KERNEL "    100 ns    125 ns    +25.0%  +24.4% to +25.6%    FAIL slower: regression\n");
    assert_contains(content("out"), "\nFailed: 1 regressed, 1 no clear change. Judged the speed of 2 of 2 rows; the "
                                    "smallest slowdown that could have been caught is 10%.\n");
    assert_int_equal(COMMAND(compare_command, "old.json", "new.json", "--fail-above", "30%", "-o", "out"), EXIT_OK);
    assert_contains(content("out"), "\nPassed: 1 slower, 1 no clear change. ");
}

TEST(compare_writes_json_for_other_programs) {
    failure why;
    double change = 0;
    assert_int_equal(COMMAND(compare_command, "new.json", "old.json", "--format=json", "-o", "out"), EXIT_OK);
    json_object *root = json_read_file("out", &why);
    json_object *row = json_object_array_get_idx(json_member(root, "rows", json_type_array), 0);
    assert_true(json_object_get_boolean(json_member(root, "passed", json_type_boolean)));
    assert_string_equal(json_text(row, "name", ""), KERNEL);
    assert_string_equal(json_text(row, "verdict", ""), "faster");
    assert_true(json_number(row, "change", &change));
    assert_near(change, -0.2);
    json_object_put(root);
}

TEST(compare_says_how_many_repetitions_it_needs) {
    save("once.json", (made_row){KERNEL, 100, .repetitions = 1}, (made_row){0});
    assert_int_equal(COMMAND(compare_command, "once.json", "once.json", "-o", "out"), EXIT_INCONCLUSIVE);
    assert_contains(content("out"), "Too few repetitions for a speed verdict: this many rows need at least 4 a side");
    assert_contains(content("out"),
                    "\nSpeed not judged: 1 too few repetitions. Judged the speed of 0 of 1 row; no slowdown");
}

/* Compares once.json with a run on another CPU that has only this row. */
static int against_arm(made_row row, const char *option) {
    json_object *root = made_results("Arm", "scalar,neon");
    made_add(root, row);
    json_object_to_file("targets.json", root);
    json_object_put(root);
    return COMMAND(compare_command, "once.json", "targets.json", option, "-o", "out");
}

TEST(a_tenfold_slowdown_on_another_cpu_exits_with_3) {
    save("once.json", (made_row){"g/scalar/uniform/64", .time = 100}, (made_row){0});
    assert_int_equal(against_arm((made_row){"g/scalar/uniform/64", .time = 1000}, "--format=text"), EXIT_INCONCLUSIVE);
    assert_contains(content("out"), "use --digests-only.\nSpeed not judged: 1 not judged. ");
}

TEST(digests_only_passes_equal_answers_whatever_the_speed_and_the_missing_rows) {
    save("once.json", (made_row){STEADY, 100, .digest = "aa"}, (made_row){"g/fcl/uniform/64", 100, .digest = "aa"});
    assert_int_equal(against_arm((made_row){"g/neon/uniform/64", 1000, .digest = "aa"}, "--digests-only"), EXIT_OK);
    assert_contains(content("out"), "\nPassed: 2 skipped, 1 same digest. Digests checked: 1.\n");
    assert_int_equal(COMMAND(compare_command, "once.json", "once.json", "--digests-only", "--baseline=fcl",
                             "--target=avx2", "--format=json", "-o", "out"),
                     EXIT_OK);
    assert_contains(content("out"), "\"same_digest\"");
}

TEST(digests_only_passes_no_other_answer_no_error_and_no_run_without_a_shared_digest) {
    const char *name = "g/neon/uniform/64", *only = "--digests-only";
    save("once.json", (made_row){STEADY, 100, .digest = "aa"}, (made_row){0});
    assert_int_equal(against_arm((made_row){name, 100, .digest = "bb"}, only), EXIT_CHECK_FAILED);
    assert_int_equal(against_arm((made_row){name, 100, .error = "mismatch"}, only), EXIT_CHECK_FAILED);
    assert_int_equal(against_arm((made_row){"h/neon/uniform/64", 100, .digest = "aa"}, only), EXIT_INCONCLUSIVE);
    assert_contains(content("out"), "\nNo digest checked: 2 skipped. ");
}

TEST(digests_only_refuses_the_options_that_judge_speed) {
    static const char *const options[] = {"--strict", "--fail-above=5%", "--min-speedup=2"};
    for (size_t index = 0; index < COUNT_OF(options); index++)
        assert_int_equal(COMMAND(compare_command, "old.json", "new.json", "--digests-only", options[index]),
                         EXIT_BAD_INPUT);
}

TEST(bad_input_exits_with_2_and_leaves_every_file_as_it_was) {
    static const char *const mistakes[] = {"--fail-above=0.1",       "--fail-above=ten", "--fail-above=-5%",
                                           "--fail-above=nan",       "--format=xml",     "--output=./old.json",
                                           "--output=no/such/folder"};
    remove("out");
    append("out", "precious");
    assert_int_equal(COMMAND(compare_command, "old.json", "absent.json", "-o", "out"), EXIT_BAD_INPUT);
    for (size_t index = 0; index < COUNT_OF(mistakes); index++)
        assert_int_equal(COMMAND(compare_command, "old.json", "new.json", "-o", "out", mistakes[index]),
                         EXIT_BAD_INPUT);
    assert_string_equal(content("out"), "precious");
    assert_contains(content("old.json"), "carom_format");
}

static int ab_of(const char *old_program, const char *new_program, const char *option) {
    remove("turns");
    return COMMAND(ab_command, old_program, new_program, "--rounds=5", option, "-o", "out", "--", "--count=64",
                   "--benchmark_filter=avx2");
}

static int ab(const char *new_program) { return ab_of("./old", new_program, "--format=text"); }

TEST(ab_alternates_the_builds_and_passes_equal_ones) {
    assert_int_equal(ab("./same"), EXIT_OK);
    assert_string_equal(content("turns"), "onnoonnoon");
}

TEST(ab_fails_a_row_only_after_measuring_it_again) {
    assert_int_equal(ab("./slow"), EXIT_CHECK_FAILED);
    assert_string_equal(content("turns"), "onnoonnoon" TEN_ROUNDS TEN_ROUNDS TEN_ROUNDS TEN_ROUNDS);
    assert_contains(content("out"), "+25.0% to +25.0%    FAIL slower: regression (measured again)");
}

TEST(ab_clears_a_suspect_that_was_only_unlucky) {
    assert_int_equal(ab("./unlucky"), EXIT_OK);
    assert_contains(content("out"), "no clear change (measured again)");
}

TEST(ab_looks_a_third_time_at_a_row_that_stays_unclear) {
    assert_int_equal(ab_of("./erratic", "./slow", "--format=text"), EXIT_CHECK_FAILED);
    assert_int_equal(strlen(content("turns")), 2 * 5 * (1 + 8 + 24));
}

TEST(ab_reports_a_row_that_errored) {
    assert_int_equal(ab("./wrong"), EXIT_CHECK_FAILED);
    assert_contains(content("out"), "FAIL error: mismatch");
}

TEST(ab_exits_with_2_when_a_program_gives_no_result) {
    assert_int_equal(ab("./absent"), EXIT_BAD_INPUT);
    assert_int_equal(ab("./silent"), EXIT_BAD_INPUT);
    assert_int_equal(COMMAND(ab_command, "./old", "./same"), EXIT_BAD_INPUT);
}

TEST(ab_exits_with_3_for_a_row_that_stays_in_doubt) {
    assert_int_equal(ab_of("./murky", "./slow", "--format=text"), EXIT_INCONCLUSIVE);
    assert_contains(content("out"),
                    "\nInconclusive: 1 inconclusive, 1 no clear change. Judged the speed of 1 of 2 rows");
}

TEST(a_strict_ab_measures_a_row_again_until_it_can_be_judged) {
    assert_int_equal(ab_of("./old", "./same", "--strict"), EXIT_OK);
    assert_int_equal(ab_of("./old", "./murky", "--strict"), EXIT_INCONCLUSIVE);
    assert_int_equal(strlen(content("turns")), 2 * 5 * (1 + 8 + 24));
}

TEST(ab_measures_again_when_it_has_judged_no_row) {
    remove("turns");
    assert_int_equal(COMMAND(ab_command, "./old", "./same", "--rounds=1", "-o", "out", "--", "--count=64"), EXIT_OK);
    assert_int_equal(strlen(content("turns")), 2 * (1 + 8));
    assert_contains(content("out"), "Judged the speed of 2 of 2 rows");
}

TEST(ab_runs_each_build_once_for_digests_only) {
    remove("turns");
    assert_int_equal(COMMAND(ab_command, "./old", "./slow", "--digests-only", "-o", "out", "--", "--count=64"),
                     EXIT_OK);
    assert_string_equal(content("turns"), "on");
}

TEST(compare_judges_only_the_rows_that_the_filter_matches) {
    assert_int_equal(COMMAND(compare_command, "old.json", "new.json", "--filter=^g/", "-o", "out"), EXIT_OK);
    assert_int_equal(COMMAND(compare_command, "old.json", "new.json", "--filter=-^g/", "-o", "out"), EXIT_CHECK_FAILED);
    assert_int_equal(COMMAND(compare_command, "old.json", "new.json", "--filter=nothing"), EXIT_BAD_INPUT);
    assert_int_equal(COMMAND(compare_command, "old.json", "new.json", "--filter=("), EXIT_BAD_INPUT);
}

TEST(a_filtered_row_is_still_held_to_the_digest_of_another_target) {
    const made_row scalar = {"g/scalar/uniform/64", .time = 100, .digest = "00000000000000aa"};
    save("once.json", scalar, (made_row){0});
    save("targets.json", scalar, (made_row){STEADY, .time = 100, .digest = "00000000000000bb"});
    assert_int_equal(COMMAND(compare_command, "once.json", "targets.json", "--filter=/avx2/", "-o", "out"),
                     EXIT_CHECK_FAILED);
    assert_contains(content("out"), "FAIL different digest: 00000000000000bb, was 00000000000000aa");
}

static int avx2_against_sse2(const char *option) {
    return COMMAND(compare_command, "targets.json", "--baseline=sse2", "--target=avx2", option, "-o", "out");
}

TEST(compare_judges_one_target_against_another_in_one_file) {
    save("targets.json", (made_row){"g/sse2/uniform/64", .time = 180}, (made_row){STEADY, .time = 100});
    assert_int_equal(avx2_against_sse2("--min-speedup=1.5"), EXIT_OK);
    assert_contains(content("out"), STEADY "    180 ns    100 ns     1.80x  1.79x to 1.81x      fast enough\n");
    assert_int_equal(avx2_against_sse2("--min-speedup=2"), EXIT_CHECK_FAILED);
    assert_contains(content("out"), "FAIL too slow");
    assert_int_equal(avx2_against_sse2("--min-speedup=1.803"), EXIT_INCONCLUSIVE);
    assert_int_equal(avx2_against_sse2("--filter=/avx2/"), EXIT_OK);
    assert_int_equal(avx2_against_sse2("--baseline=neon"), EXIT_BAD_INPUT);
    assert_int_equal(avx2_against_sse2("--baseline=avx2"), EXIT_BAD_INPUT);
    assert_int_equal(COMMAND(compare_command, "targets.json", "--baseline=avx2", "--target=sse2", "-o", "out"),
                     EXIT_CHECK_FAILED);
    assert_int_equal(COMMAND(compare_command, "targets.json", "--target=avx2"), EXIT_BAD_INPUT);
    assert_int_equal(COMMAND(compare_command, "targets.json"), EXIT_BAD_INPUT);
}

TEST(a_filter_that_leaves_out_a_row_of_the_target_leaves_out_its_baseline) {
    json_object *root = made_results("CPU", "sse2,avx2");
    made_add(root, (made_row){"f/sse2/uniform/64", .time = 100});
    made_add(root, (made_row){"f/avx2/uniform/64", .time = 200});
    made_add(root, (made_row){"g/sse2/uniform/64", .time = 200});
    made_add(root, (made_row){"g/avx2/uniform/64", .time = 100});
    json_object_to_file("targets.json", root);
    json_object_put(root);
    assert_int_equal(avx2_against_sse2("--filter=^f/avx2/"), EXIT_CHECK_FAILED);
    assert_int_equal(avx2_against_sse2("--filter=-^f/avx2/"), EXIT_OK);
    assert_contains(content("out"), "\nPassed: 1 faster. ");
}

TEST(compare_says_when_the_compiler_or_the_flags_differ) {
    json_object *root = json_object_from_file("old.json");
    json_add_text(json_member(root, "context", json_type_object), "compiler", "Clang 14");
    json_add_text(json_member(root, "context", json_type_object), "flags", "-O2");
    json_object_to_file("once.json", root);
    json_object_put(root);
    assert_int_equal(COMMAND(compare_command, "old.json", "once.json", "-o", "out"), EXIT_OK);
    assert_contains(content("out"), "The compilers differ: unknown in the old run, Clang 14 in the new.\n");
    assert_contains(content("out"), "The flags differ: none in the old run, -O2 in the new.\n");
    assert_int_equal(COMMAND(compare_command, "once.json", "once.json", "-o", "out"), EXIT_OK);
    assert_null(strstr(content("out"), "differ"));
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "run") == 0) return play_benchmark(argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compare_prints_the_change_the_interval_and_the_verdict),
        cmocka_unit_test(compare_writes_json_for_other_programs),
        cmocka_unit_test(compare_says_how_many_repetitions_it_needs),
        cmocka_unit_test(a_tenfold_slowdown_on_another_cpu_exits_with_3),
        cmocka_unit_test(digests_only_passes_equal_answers_whatever_the_speed_and_the_missing_rows),
        cmocka_unit_test(digests_only_passes_no_other_answer_no_error_and_no_run_without_a_shared_digest),
        cmocka_unit_test(digests_only_refuses_the_options_that_judge_speed),
        cmocka_unit_test(bad_input_exits_with_2_and_leaves_every_file_as_it_was),
        cmocka_unit_test(ab_alternates_the_builds_and_passes_equal_ones),
        cmocka_unit_test(ab_fails_a_row_only_after_measuring_it_again),
        cmocka_unit_test(ab_clears_a_suspect_that_was_only_unlucky),
        cmocka_unit_test(ab_looks_a_third_time_at_a_row_that_stays_unclear),
        cmocka_unit_test(ab_reports_a_row_that_errored),
        cmocka_unit_test(ab_exits_with_2_when_a_program_gives_no_result),
        cmocka_unit_test(ab_exits_with_3_for_a_row_that_stays_in_doubt),
        cmocka_unit_test(a_strict_ab_measures_a_row_again_until_it_can_be_judged),
        cmocka_unit_test(ab_measures_again_when_it_has_judged_no_row),
        cmocka_unit_test(ab_runs_each_build_once_for_digests_only),
        cmocka_unit_test(compare_judges_only_the_rows_that_the_filter_matches),
        cmocka_unit_test(a_filtered_row_is_still_held_to_the_digest_of_another_target),
        cmocka_unit_test(compare_judges_one_target_against_another_in_one_file),
        cmocka_unit_test(a_filter_that_leaves_out_a_row_of_the_target_leaves_out_its_baseline),
        cmocka_unit_test(compare_says_when_the_compiler_or_the_flags_differ),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
