/* The check command, and runs that cover every peer and row. No test here depends on a timing. */
#include "shell.h"

TEST(every_peer_finds_the_pairs_that_the_library_finds) {
    assert_exits(
        0, RUN
        "--full --count 150 '--benchmark_filter=^(broadphase|world_step).*/(bullet|cgal|fcl|box2d|sweep)(-exact)?/'");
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
    static const char *const parts[] = {"\ncpu ",          " plain ",
                                        "sphere-sphere",   "AABB-AABB",
                                        "line-line",       "slower than plain",
                                        "broadphase ",     "sweep ",
                                        "pair cache ",     "unordered_map ",
                                        "world step ",     "batched rays ",
                                        "single ",         "Losses to plain, auto or a peer: ",
                                        "a game's frame ", "%, contacts "};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_holds(shell_out, parts[i]);
}

/* Each library has rows that agree with carom's, or else the run and its result file say that it is missing. */
TEST(every_library_is_raced_or_said_to_be_missing) {
    static const struct {
        const char *library, *rows[6];
        bool has_settings;
    } libraries[] = {
        {"abseil", {"pair_cache_update/flat_hash_map/steady"}},
        {"box2d", {"world_step/box2d/uniform-2d", "world_step/box2d-exact/uniform-2d"}},
        {"bullet",
         {"world_step/bullet/slow-fast5", "world_step/bullet-exact/slow/", "bvh_sweep_sphere/bullet/level"},
         true},
        {"cgal", {"broadphase_find/cgal/slow/", "broadphase_find_touching/cgal/sheet"}, true},
        {"embree",
         {"bvh_create_mesh/embree-low/ball", "bvh_raycast_any/embree/level", "bvh_raycast_closest/embree-robust/ball",
          "bvh_raycast_batch/embree-16/ball", "bvh_raycast_any_batch/embree-16/level",
          "bvh_raycast_batch_props/embree-robust/level"},
         true},
        {"fcl", {"broadphase_find/fcl/slow/"}},
        {"jolt",
         {"bvh_raycast_closest/jolt/level", "bvh_sweep_sphere/jolt/ball", "bvh_contacts_capsule/jolt/level",
          "bvh_separation_batch_capsule/jolt/level", "bvh_sweep_batch_obb/jolt/level",
          "geometry_separation_obb_capsule/jolt/hits100"},
         true},
        {"nanoflann",
         {"bvh_nearest/nanoflann/points", "bvh_nearest_batch/nanoflann/points",
          "broadphase_find_touching/nanoflann/particles10"},
         true},
    };
    assert_exits(
        0, RUN "--full --count 400 --benchmark_out=run.csv --benchmark_out_format=csv '--benchmark_filter="
               "^(bvh|pair_cache|broadphase_find_touching)|^geometry_separation.*/jolt/|"
               "^(world_step|broadphase_find)/.*/(slow|slow-fast5|uniform-2d)/'"
               " >screen && grep ^missing screen | cut -c11- | cut -d' ' -f1 >said && bench info | grep ^missing | cut "
               "-c11- | cut -d' ' -f1 | cmp - said &&"
               "test \"$(sed -n 's/^missing_peers: //p' run.csv)\" = \"$(cat said)\" && cat run.csv");
    char missing[128];
    read_back("said", missing, sizeof missing);
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        for (size_t k = 0; k < COUNT_OF(libraries[i].rows) && libraries[i].rows[k]; k++) {
            const char *const line = strstr(shell_out, libraries[i].rows[k]), *const setting =
                                                                                  line ? strstr(line, "setting=")
                                                                                       : NULL;
            if (!line != (strstr(missing, libraries[i].library) != NULL))
                fail_msg("%s, with these missing: %s", libraries[i].rows[k], missing);
            if (line) assert_int_equal(setting && setting < strchr(line, '\n'), libraries[i].has_settings);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_peer_finds_the_pairs_that_the_library_finds),
        cmocka_unit_test(one_shape_is_enough_for_a_run),
        cmocka_unit_test(check_passes_and_its_digests_do_not_depend_on_the_default_target),
        cmocka_unit_test(check_fails_for_a_missing_target_or_a_lost_lead),
        cmocka_unit_test(a_run_without_options_prints_one_screen_and_keeps_every_row),
        cmocka_unit_test(every_library_is_raced_or_said_to_be_missing),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
