/* The check command, and runs that cover every peer and row. No test here depends on a timing. */
#include "shell.h"

TEST(every_peer_finds_the_pairs_that_the_library_finds) {
    assert_exits(0, RUN
                 "--full --count 150 '--benchmark_filter=^(broadphase|world_step).*/(bullet|cgal|fcl|box2d|sweep)/'");
    assert_holds(shell_out, "teleport-2d");
}

TEST(one_shape_is_enough_for_a_run) {
    assert_prints(RUN "--count 1 >tables && printf 'x,y,half_x,half_y\\n0,0,1,1\\n' |" RUN
                      "--full --scene - >>tables && ! grep -wE 'nan|inf' tables",
                  "");
}

TEST(check_passes_and_its_digests_do_not_depend_on_the_default_target) {
    assert_exits(0, "bench check --require scalar >best && CAROM_TARGET=scalar bench check | cmp - best && cat best");
    assert_holds(shell_out, "broadphase_find_between");
    assert_holds(shell_out, "world_step");
    assert_null(strstr(shell_out, "FAILED"));
}

TEST(check_fails_for_a_missing_target_or_a_lost_lead) {
    assert_exits(1, "bench check --require avx2,neon");
    assert_holds(shell_err, "is required");
    assert_exits(1, "bench check --require scalar --min-speedup 2");
    assert_holds(shell_err, "which is below 2");
    assert_refuses("bench check --require mmx", "no target 'mmx'");
}

TEST(a_run_without_options_prints_one_screen_and_keeps_every_row) {
    assert_exits(0,
                 RUN "--benchmark_out=run.json >screen && test $(wc -l <screen) -le 42 && ! grep -E '.{121}' screen &&"
                     "for row in $(bench --benchmark_list_tests); do echo \"\\\"$row\\\"\"; done | sort >planned &&"
                     "sed -n 's/.*\"run_name\": \\(.*\\),/\\1/p' run.json | sort | cmp - planned && cat screen");
    static const char *const parts[] = {"\ncpu ",      " plain ",           "sphere-sphere", "AABB-AABB",
                                        "line-line",   "slower than plain", "broadphase ",   "sweep ",
                                        "pair cache ", "unordered_map ",    "world step "};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_holds(shell_out, parts[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_peer_finds_the_pairs_that_the_library_finds),
        cmocka_unit_test(one_shape_is_enough_for_a_run),
        cmocka_unit_test(check_passes_and_its_digests_do_not_depend_on_the_default_target),
        cmocka_unit_test(check_fails_for_a_missing_target_or_a_lost_lead),
        cmocka_unit_test(a_run_without_options_prints_one_screen_and_keeps_every_row),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
