/* The run command. No test here depends on a timing. */
#include "shell.h"

#include <json-c/json.h>
#include <math.h>

static const char *text_at(json_object *object, const char *key) {
    const char *text = json_object_get_string(json_object_object_get(object, key));
    if (!text) fail_msg("there is no %s", key);
    return text;
}

TEST(the_overview_prints_the_cpu_and_a_column_for_each_target) {
    assert_exits(0, RUN "--count 20");
    static const char *const parts[] = {
        "\ncpu ",          "spheres_overlap", "segments_intersect", "pair_cache_update", "unordered_map",
        "broadphase_find", "sweep",           "world_step",         "world_query_aabb"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_holds(shell_out, parts[i]);
    for (uint32_t i = 0; carom_target_at(i); i++)
        assert_holds(strstr(shell_out, "function"), carom_target_at(i));
}

TEST(rows_are_named_by_function_target_scene_and_count) {
    assert_prints("bench --benchmark_list_tests --target scalar --count 4096 --benchmark_filter=^spheres_overlap/",
                  "calibration/scalar/fixed/1\ncalibration/scalar/wide/1\nspheres_overlap/scalar/uniform/4096\n");
}

TEST(the_result_file_is_json_with_our_context_and_a_digest_for_each_row) {
    assert_exits(0, RUN "--scene pile --count 200 --benchmark_filter=^broadphase_find/ --benchmark_repetitions=2 "
                        "--benchmark_out=run.json && ! grep NaN run.json");
    json_object *file = json_object_from_file("run.json"), *context = json_object_object_get(file, "context");
    assert_string_equal(text_at(context, "carom_format"), "1");
    assert_string_equal(text_at(context, "carom_version"), carom_version());
    static const char *const keys[] = {"carom_commit", "cpu_model", "compiler", "targets"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        assert_true(*text_at(context, keys[i]));
    json_object_put(file);
    assert_exits(
        0, "grep -c '\"name\": \"broadphase_find/sweep/pile/200\"' run.json; grep -o 'digest=[0-9a-f]*' run.json | "
           "sort -u | grep -c .");
    assert_string_equal(shell_out, "2\n3\n"); /* two digests are the calibration loops' */
}

TEST(csv_results_have_a_column_for_every_counter) {
    assert_exits(0, RUN "--scene uniform --count 50 --target scalar --benchmark_format=csv "
                        "'--benchmark_filter=^(aabbs_overlap|world_step)/' "
                        "--benchmark_out_format=csv --benchmark_out=run.csv >shown.csv; "
                        "grep -h ^name, shown.csv run.csv | grep hit_rate | grep -c stage_put_ns");
    assert_string_equal(shell_out, "2\n");
}

TEST(simulated_workers_are_labelled_as_such_and_need_a_number) {
    assert_exits(0, RUN "--scene uniform --count 50 --threads 8 --simulate --benchmark_filter=^world_step/");
    assert_holds(shell_out, "-threads8-simulated");
    assert_exits(2, RUN "--scene uniform --count 50 --simulate");
}

TEST(a_cliff_is_timed_beside_its_usual_cost) {
    assert_exits(0, RUN "--scene single-puts --count 1000 --benchmark_format=csv");
    assert_holds(shell_out, "over_usual");
}

TEST(each_kind_of_file_can_be_timed) {
    static const char *const cases[][2] = {{"boxes", "aabbs_filter"},
                                           {"spheres", "spheres_query"},
                                           {"segments", "segments_filter"},
                                           {"lines", "lines_intersect"},
                                           {"recording", "worst frame"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char line[256];
        snprintf(line, sizeof line, RUN "--full --threads 2 --scene \"$data/%s.csv\"", cases[i][0]);
        assert_exits(0, line);
        assert_holds(shell_out, cases[i][1]);
    }
}

TEST(a_run_that_would_time_nothing_is_an_error) {
    assert_refuses("bench run --benchmark_filter=nothing", "matches no row");
    assert_refuses("bench run --benchmark_filter pile", "write --benchmark_filter=pile");
    assert_refuses("bench run --target mmx", "'mmx'");
    assert_refuses("bench run --scene heap", "neither a file nor a scene");
    assert_refuses("bench run '--benchmark_filter=('", "not a regular expression");
    assert_refuses("bench run --benchmark_colour=yes", "--benchmark_colour");
    assert_refuses("bench run --benchmark_format=xml", "'xml'");
    assert_refuses("bench run --benchmark_min_time=soon", "'soon'");
    assert_refuses("bench run --benchmark_min_time=0x", "'0x'");
    assert_refuses("bench run --benchmark_min_time=1e999", "'1e999'");
    assert_refuses("bench run --benchmark_min_warmup_time=5x", "'5x'");
    assert_refuses("bench run --benchmark_out=missing/run.json", "cannot write missing/run.json");
}

#define ONE_ROW "--target scalar --benchmark_filter=^spheres_overlap/ "

TEST(times_may_be_spelled_as_any_version_of_google_benchmark_spells_them) {
    assert_exits(0, "for time in 1e-05 1E-5s 0 .0001 7x; do " RUN ONE_ROW
                    "--benchmark_min_time=$time --benchmark_out=run.json || exit; done;"
                    "test $(grep -c '\"iterations\": 7,' run.json) = 3");
    assert_exits(0,
                 RUN ONE_ROW "--benchmark_min_warmup_time=0.001s && " RUN ONE_ROW "--benchmark_min_warmup_time=1e-3");
}

TEST(the_plain_and_auto_baselines_need_no_full_run) {
    assert_exits(0, RUN "--target plain --benchmark_filter=^spheres_overlap/");
    assert_holds(shell_out, "plain");
    assert_exits(0, "bench --benchmark_list_tests --benchmark_filter=^spheres_overlap/");
    assert_holds(shell_out, "spheres_overlap/auto-");
}

TEST(a_speed_up_is_over_the_plain_loop) {
    assert_exits(0, RUN "--target plain,scalar --benchmark_filter=^spheres_overlap/");
    char *rest = strstr(strstr(shell_out, "spheres_overlap"), "uniform") + strlen("uniform");
    strtod(rest, &rest); /* the count */
    const double plain = strtod(rest, &rest), scalar = strtod(rest, &rest), speedup = strtod(rest, &rest);
    assert_int_equal(*rest, 'x');
    assert_true(fabs(speedup / (scalar / plain) - 1) < 0.07 || fabs(speedup - scalar / plain) < 0.01);
}

TEST(the_best_loop_is_named_only_if_both_loops_ran) {
    assert_exits(0, RUN "--benchmark_filter=^spheres_overlap/");
    assert_holds(shell_out, "x best loop");
    const bool has_auto_loop = strstr(shell_out, "x auto") != NULL;
    assert_exits(0, RUN "'--benchmark_filter=^spheres_overlap/(plain|scalar|sse2|avx2|avx512|neon)/'");
    assert_holds(shell_out, "x plain");
    assert_int_equal(strstr(shell_out, "x best loop") == NULL, has_auto_loop);
}

TEST(an_interrupted_run_keeps_what_it_has_finished) {
    assert_exits(
        0, "rm -f shown; \"$program\" run " ONE_ROW "--benchmark_repetitions=5 --benchmark_min_time=0.05 "
           "--benchmark_enable_random_interleaving=false --benchmark_format=console --benchmark_out=cut.json >shown "
           "2>said &"
           "until grep -qs fixed/1_median shown; do sleep 0.01; done; kill $!; wait $!; test $? = 143 &&"
           "grep -q 'interrupted; kept' said && bench report cut.json -o cut.html && ! grep 'not run' cut.json shown &&"
           "grep -c '\"name\": \"calibration/scalar/fixed/1\"' cut.json");
    assert_string_equal(shell_out, "5\n");
}

TEST(the_worst_frame_of_a_short_recording_is_no_quicker_than_its_mean) {
    assert_exits(0, RUN "--scene \"$data/recording.csv\" --benchmark_filter=^world_step/ --benchmark_min_time=0.002 "
                        "--benchmark_out=run.json");
    json_object *file = json_object_from_file("run.json"), *rows = json_object_object_get(file, "benchmarks");
    size_t checked = 0;
    for (size_t i = 0; i < json_object_array_length(rows); i++) {
        json_object *entry = json_object_array_get_idx(rows, i),
                    *worst = json_object_object_get(entry, "worst_frame_ns");
        checked += worst != NULL;
        if (worst)
            assert_true(json_object_get_double(worst) >=
                        json_object_get_double(json_object_object_get(entry, "real_time")));
    }
    assert_true(checked > 0);
    json_object_put(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_overview_prints_the_cpu_and_a_column_for_each_target),
        cmocka_unit_test(rows_are_named_by_function_target_scene_and_count),
        cmocka_unit_test(the_result_file_is_json_with_our_context_and_a_digest_for_each_row),
        cmocka_unit_test(csv_results_have_a_column_for_every_counter),
        cmocka_unit_test(simulated_workers_are_labelled_as_such_and_need_a_number),
        cmocka_unit_test(a_cliff_is_timed_beside_its_usual_cost),
        cmocka_unit_test(each_kind_of_file_can_be_timed),
        cmocka_unit_test(a_run_that_would_time_nothing_is_an_error),
        cmocka_unit_test(times_may_be_spelled_as_any_version_of_google_benchmark_spells_them),
        cmocka_unit_test(the_plain_and_auto_baselines_need_no_full_run),
        cmocka_unit_test(a_speed_up_is_over_the_plain_loop),
        cmocka_unit_test(the_best_loop_is_named_only_if_both_loops_ran),
        cmocka_unit_test(an_interrupted_run_keeps_what_it_has_finished),
        cmocka_unit_test(the_worst_frame_of_a_short_recording_is_no_quicker_than_its_mean),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
