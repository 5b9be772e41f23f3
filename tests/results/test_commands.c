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
    const double erratic = turn > 90 ? 125 : turn % 2 ? 90 : 180; /* until the first two looks are over */
    const double time = strcmp(role, "erratic") == 0 ? erratic : slow ? 125 : 100;
    save(flag(argv, "--benchmark_out="), (made_row){KERNEL, time, 1, .error = error},
         (made_row){again ? NULL : STEADY, 100, .repetitions = 1});
    return error ? EXIT_CHECK_FAILED : EXIT_OK;
}

static const char *const roles[] = {"old", "same", "slow", "unlucky", "erratic", "wrong", "silent"};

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
    static const char *const files[] = {"old.json", "new.json", "once.json", "out", "turns"};
    for (size_t index = 0; index < COUNT_OF(roles); index++)
        remove(roles[index]);
    for (size_t index = 0; index < COUNT_OF(files); index++)
        remove(files[index]);
    return chdir("..") != 0 || rmdir(folder) != 0;
}

TEST(compare_prints_the_change_the_interval_and_the_verdict) {
    assert_int_equal(COMMAND(compare_command, "old.json", "new.json", "-o", "out"), EXIT_CHECK_FAILED);
    assert_contains(content("out"),
                    KERNEL "    100 ns    126 ns    +25.0%  +24.5% to +25.5%    FAIL slower: regression\n");
    assert_contains(content("out"), "Failed: 1 regressed, 1 no clear change\n");
    assert_int_equal(COMMAND(compare_command, "old.json", "new.json", "--fail-above", "30%", "-o", "out"), EXIT_OK);
    assert_contains(content("out"), "Passed: 1 slower, 1 no clear change\n");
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
    assert_int_equal(COMMAND(compare_command, "once.json", "once.json", "-o", "out"), EXIT_OK);
    assert_contains(content("out"), "Too few repetitions for a speed verdict: this many rows need at least 4 a side");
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

static int ab(const char *new_program) {
    remove("turns");
    return COMMAND(ab_command, "./old", new_program, "--rounds=5", "-o", "out", "--", "--count=64",
                   "--benchmark_filter=avx2");
}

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
    assert_int_equal(ab("./erratic"), EXIT_CHECK_FAILED);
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

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "run") == 0) return play_benchmark(argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compare_prints_the_change_the_interval_and_the_verdict),
        cmocka_unit_test(compare_writes_json_for_other_programs),
        cmocka_unit_test(compare_says_how_many_repetitions_it_needs),
        cmocka_unit_test(bad_input_exits_with_2_and_leaves_every_file_as_it_was),
        cmocka_unit_test(ab_alternates_the_builds_and_passes_equal_ones),
        cmocka_unit_test(ab_fails_a_row_only_after_measuring_it_again),
        cmocka_unit_test(ab_clears_a_suspect_that_was_only_unlucky),
        cmocka_unit_test(ab_looks_a_third_time_at_a_row_that_stays_unclear),
        cmocka_unit_test(ab_reports_a_row_that_errored),
        cmocka_unit_test(ab_exits_with_2_when_a_program_gives_no_result),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
