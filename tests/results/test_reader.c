#include "checks.h"

#include "common/text.h"
#include "results/results.h"

#include <stdlib.h>

#define FILE_WITH(rows) "{\"context\": {\"carom_format\": \"1\"}, \"benchmarks\": [" rows "]}"
#define ROW(fields) "{\"name\": \"f/avx2/uniform/64\", " fields "}"
#define PLAIN_ROW ROW("\"real_time\": 5")

static bool parse(const char *text, size_t size, results *run, failure *why) {
    json_object *root = json_read_text(text, size, why);
    const bool read = root && results_from_json(root, run, why);
    json_object_put(root);
    return read;
}

static results accepted(const char *text) {
    results run = {0};
    failure why;
    if (parse(text, strlen(text), &run, &why)) return run;
    fail_msg("%s", why.text);
    abort(); /* cmocka does not declare that it never returns */
}

static void assert_refused(const char *text, size_t size, const char *cause) {
    results run;
    failure why;
    assert_false(parse(text, size, &run, &why));
    assert_contains(why.text, cause);
}

TEST(a_file_of_format_1_written_by_the_real_program_opens) {
    results run;
    failure why;
    const result_row wanted = {"spheres_overlap/avx2/uniform/768", "spheres_overlap", "avx2", "uniform", .count = 768};
    assert_true(results_read(FIXTURE, &run, &why));
    const result_row *row = results_find(&run, &wanted);
    assert_non_null(row);
    assert_near(row->times[0], 179.54944);
    assert_string_equal(row->digest, "f0c4b2169c7c8dea");
    assert_string_equal(run.targets, "scalar,sse2,avx2,avx512");
    results_free(&run);
}

TEST(repetitions_are_gathered_in_nanoseconds_and_a_bare_nan_is_no_obstacle) {
    results run = accepted(FILE_WITH(
        "{\"name\": \"g/sse2/pile-2d/8/real_time\", \"real_time\": 1},"
        "{\"name\": \"f/avx2/uniform/64\", \"real_time\": 2, \"time_unit\": \"us\"},"
        "{\"name\": \"f/avx2/uniform/64\", \"real_time\": 7, \"label\": \"digest=00000000000000AB\"},"
        "{\"name\": \"f/avx2/uniform/64_cv\", \"run_name\": \"f/avx2/uniform/64\", \"run_type\": \"aggregate\","
        " \"aggregate_name\": \"cv\", \"real_time\": NaN, \"depth\": -Infinity}"));
    assert_int_equal(run.row_count, 2);
    assert_int_equal(run.rows[0].repetitions, 2);
    assert_true(run.rows[0].times[0] == 7 && run.rows[0].times[1] == 2000);
    assert_string_equal(run.rows[0].digest, "00000000000000ab");
    assert_string_equal(run.rows[1].target, "sse2");
    assert_string_equal(run.rows[1].scene, "pile-2d");
    assert_int_equal(run.rows[1].count, 8);
    results_free(&run);
}

TEST(a_median_stands_for_its_row_only_where_the_repetitions_were_left_out) {
#define MEDIAN ROW("\"run_type\": \"aggregate\", \"aggregate_name\": \"median\", \"real_time\": 9")
    results alone = accepted(FILE_WITH(MEDIAN)), beside = accepted(FILE_WITH(MEDIAN "," PLAIN_ROW));
    assert_true(alone.rows[0].repetitions == 1 && alone.rows[0].times[0] == 9);
    assert_true(beside.rows[0].repetitions == 1 && beside.rows[0].times[0] == 5);
    results_free(&alone);
    results_free(&beside);
}

TEST(a_byte_order_mark_and_windows_line_ends_change_nothing) {
    results run = accepted("\xef\xbb\xbf\r\n" FILE_WITH("\r\n" PLAIN_ROW "\r\n") "\r\n\r\n");
    assert_true(run.row_count == 1 && run.rows[0].times[0] == 5);
    results_free(&run);
}

TEST(each_kind_of_bad_file_is_refused_with_its_cause) {
    static const char *const cases[][2] = {
        {"", "empty"},
        {" \r\n", "empty"},
        {"name,iterations\nf,1\n", "not a JSON object"},
        {"[1, 2]", "not a JSON object"},
        {"\xff\xfe{", "UTF-16"},
        {"{\n\"a\": ?}", "line 2: not valid JSON"},
        {"{\"name\": \"some-package\"}", "not a result file"},
        {"{\"context\": {}, \"benchmarks\": [" PLAIN_ROW "]}", "not written by carom-bench"},
        {"{\"context\": {\"carom_format\": \"2\"}, \"benchmarks\": []}", "format \"2\""},
        {"{\"a\": [[[[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]]]}", "nested deeper"},
        {FILE_WITH(PLAIN_ROW) "\n" FILE_WITH(PLAIN_ROW), "line 2: more text follows"},
        {FILE_WITH(""), "no rows"},
        {FILE_WITH(PLAIN_ROW ", null"), "item 2 of \"benchmarks\" has no name"},
        {FILE_WITH(ROW("\"real_time\": NaN")), "no real_time"},
        {FILE_WITH(ROW("\"real_time\": -1")), "no real_time"},
        {FILE_WITH(ROW("\"real_time\": 1e300")), "no real_time"},
        {FILE_WITH(ROW("\"real_time\": \"5\"")), "no real_time"},
        {FILE_WITH(ROW("\"real_time\": 5, \"time_unit\": \"days\"")), "unknown time_unit"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++)
        assert_refused(cases[index][0], strlen(cases[index][0]), cases[index][1]);
}

TEST(a_file_cut_at_any_byte_is_called_truncated) {
    static const char text[] = FILE_WITH(ROW("\"real_time\": 1.5e+01, \"x\": NaN, \"y\": false"));
    for (size_t size = 1; size < strlen(text); size++)
        assert_refused(text, size, "truncated");
}

TEST(a_file_past_a_limit_is_refused_before_it_is_parsed) {
    char *text = calloc(JSON_MAX_BYTES + 1, 1);
    assert_refused(text, JSON_MAX_BYTES + 1, "limit of 128 MiB");
    assert_refused(memset(text, '{', JSON_MAX_CONTAINERS + 1), JSON_MAX_CONTAINERS + 1, "limit of 250000 objects");
    memset(text + 1, ',', JSON_MAX_VALUES + 1);
    assert_refused(text, JSON_MAX_VALUES + 2, "limit of 6000000 values");
    free(text);
}

TEST(the_message_names_the_file) {
    results run;
    failure why;
    assert_false(results_read("no-such-file.json", &run, &why));
    assert_contains(why.text, "no-such-file.json: ");
}

TEST(control_characters_and_broken_utf8_become_question_marks) {
    char text[] = "caf\xc3\xa9 \xf0\x9f\x8e\xb1 \x1b[2J\n \xe9 \xc0\xaf \xc2\x9b \xed\xa0\x80 \xe2\x82";
    text_make_printable(text, strlen(text));
    assert_string_equal(text, "caf\xc3\xa9 \xf0\x9f\x8e\xb1 ?[2J? ? ?? ?? ??? ??");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_of_format_1_written_by_the_real_program_opens),
        cmocka_unit_test(repetitions_are_gathered_in_nanoseconds_and_a_bare_nan_is_no_obstacle),
        cmocka_unit_test(a_median_stands_for_its_row_only_where_the_repetitions_were_left_out),
        cmocka_unit_test(a_byte_order_mark_and_windows_line_ends_change_nothing),
        cmocka_unit_test(each_kind_of_bad_file_is_refused_with_its_cause),
        cmocka_unit_test(a_file_cut_at_any_byte_is_called_truncated),
        cmocka_unit_test(a_file_past_a_limit_is_refused_before_it_is_parsed),
        cmocka_unit_test(the_message_names_the_file),
        cmocka_unit_test(control_characters_and_broken_utf8_become_question_marks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
