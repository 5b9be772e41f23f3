/* The profile command, and a user's own peer. */
#include "results/json_file.h"
#include "shell.h"

/* 2,000 boxes on a grid, of which 20 move. Frame 20 adds as many again, frame 40 moves them all, and in frame 60 one
 * box grows to cover the grid. They become still in between. */
#define WRITE_LEVEL                                                                                                    \
    "awk 'BEGIN { print \"frame,id,min_x,min_y,max_x,max_y\"; for (f = 0; f < 64; f++) for (i = 0; i < (f < 20 ? "     \
    "2000 : 4000); i++) {"                                                                                             \
    " x = i % 64 * 3 + (i < 20 ? f % 2 : f >= 40) / 4; y = int(i / 64) * 3; s = i == 0 && f == 60 ? 999 : 1;"          \
    " print f \",\" i \",\" x \",\" y \",\" x + s \",\" y + s } }' >level.csv"

TEST(profile_names_a_mass_spawn_a_mass_wake_and_a_giant_object) {
    assert_exits(0, WRITE_LEVEL);
    assert_exits(0, "bench profile level.csv --worst 20 --passes 5 --csv frames.csv");
    assert_holds(shell_out, "queries are not timed");
    assert_holds(shell_out, "The first frame loads 2000 objects");
    assert_null(strstr(shell_out, "  frame 0\n"));
    assert_holds(shell_out, "  frame 20\n    a mass spawn: 2000 objects were added\n");
    assert_holds(shell_out, "  frame 40\n    a mass wake: 3980 objects moved after lying still\n");
    assert_holds(shell_out, "  frame 60\n    a giant object: 0 touches or has just left 3999 others\n");
    assert_prints("cut -d, -f1,7-10,14-16 frames.csv | sed -n '1p;22p;42p;63p'",
                  "frame,objects,puts,spawns,removals,pairs,enters,exits\n20,4000,2020,2000,0,0,0,0\n40,4000,4000,0,0,"
                  "0,0,0\n61,4000,20,0,0,0,0,3999\n");
}

/* Half of 10,000 resting circles move in frame 20. That is so many that the world wakes them all. */
TEST(profile_counts_only_the_objects_that_moved_though_more_woke) {
    assert_exits(0, "awk 'BEGIN { print \"frame,x,y\"; for (f = 0; f < 22; f++) for (i = 0; i < 10000; i++) "
                    "print f \",\" 3 * i \",\" (f >= 20 && i % 2) }' >half.csv");
    assert_exits(0, "bench profile half.csv --radius 1 --worst 20 --csv frames.csv");
    assert_holds(shell_out, "  frame 20\n    a mass wake: 5000 objects moved after lying still\n    a dropped tree: ");
    assert_prints("cut -d, -f1,8,11,12,19,20 frames.csv | sed -n '1p;22p'",
                  "frame,puts,awake,wakes,moves,filter_changes\n20,5000,10000,5000,5000,0\n");
}

TEST(the_command_that_profile_prints_has_its_options_and_runs_whatever_the_file_is_named) {
    assert_exits(0, "bench profile pile-2d --count 50 --seed 7 --passes 2 --frame-rate 0.5");
    assert_holds(shell_out,
                 " replay pile-2d --count 50 --seed 7 --frames 300 --frame-rate 0.5 --passes 2 --first-frame ");
    assert_exits(0, "name='$(touch run) it'\\''s; *.csv'; printf '4 0 0\\n9 1 1' >\"$name\";"
                    "bench profile \"$name\" --columns 'frame, x, y' --radius 0.1 | sed -n 's/ *see it: //p' >command");
    assert_exits(0, "grep -q -e '--first-frame 9$' command && sh command && test -s replay.html && test ! -e run");
    assert_exits(0,
                 "printf 'x,y,radius\\n0,0,1' >./-a.csv; bench profile -- -a.csv | sed -n 's/ *see it: //p' >command;"
                 "rm replay.html; sh command && test -s replay.html");
}

static bool is_named(json_object *event, const char *name) { return !strcmp(json_text(event, "name", ""), name); }

static double number_in(const json_object *object, const char *key) {
    double number = 0;
    assert_true(json_number(object, key, &number));
    return number;
}

static bool starts_in_a_frame(const json_object *events, const json_object *task) {
    for (size_t i = 0; i < json_object_array_length(events); i++) {
        json_object *event = json_object_array_get_idx(events, i);
        if (is_named(event, "frame") && number_in(event, "ts") <= number_in(task, "ts") &&
            number_in(task, "ts") <= number_in(event, "ts") + number_in(event, "dur"))
            return true;
    }
    return false;
}

TEST(a_trace_has_each_frame_and_the_tasks_that_lie_within_them) {
    assert_exits(0, "bench profile uniform --count 60000 --frames 3 --passes 1 --threads 2 --trace trace.json");
    failure why;
    json_object *trace = json_read_file("trace.json", &why);
    const json_object *events = json_member(trace, "traceEvents", json_type_array);
    assert_non_null(events);
    int frames = 0, tasks = 0;
    for (size_t i = 0; i < json_object_array_length(events); i++) {
        json_object *event = json_object_array_get_idx(events, i);
        if (is_named(event, "frame")) {
            assert_int_equal((int)number_in(json_member(event, "args", json_type_object), "frame"), frames);
            frames++;
        } else if (is_named(event, "task")) {
            assert_true(starts_in_a_frame(events, event));
            tasks++;
        }
    }
    assert_int_equal(frames, 3);
    assert_true(tasks > 0);
    json_object_put(trace);
}

TEST(profile_refuses_a_bad_path_and_a_scene_of_lines) {
    assert_refuses("bench profile uniform --csv no/such/folder.csv", "no/such/folder.csv");
    assert_refuses("bench profile \"$data/lines.csv\" --csv left.csv", "lines");
    assert_exits(1, "ls | grep left");
    assert_refuses("cp \"$data/game.carom\" . && bench profile game.carom --csv game.carom", "is an input");
    assert_refuses("bench profile game.carom --trace ./game.carom", "is an input");
}

#define BUILD_PEER(edit)                                                                                               \
    "sed '" edit "' \"$data/../docs/examples/peer/sort_and_sweep.c\" | cc -shared -fPIC -I\"$data/../bench/peers\" "   \
    "-xc - -o mine.so && "
#define PEER_ROWS " --peer mine.so --benchmark_filter=^broadphase_find/"

TEST(a_users_peer_and_the_stateful_ones_follow_objects_that_come_and_go) {
    assert_exits(0, BUILD_PEER("") RUN "--scene churn --count 300" PEER_ROWS);
    assert_holds(shell_out, " mine");
    assert_exits(0, "bench generate churn-2d --count 300 --frames 9 >flat.csv && " RUN "--scene flat.csv" PEER_ROWS);
    assert_holds(shell_out, " mine");
    assert_exits(0, "bench generate churn --count 300 --frames 9 >solid.csv && " RUN "--scene solid.csv" PEER_ROWS);
    assert_holds(shell_out, " mine");
}

TEST(a_peer_that_loses_pairs_fails_its_row) {
    assert_exits(1, BUILD_PEER("s/return self->pair_count;/return self->pair_count - 1;/") RUN
                 "--scene uniform --count 300" PEER_ROWS);
    assert_holds(shell_err, "broadphase_find/mine/uniform/300");
    assert_exits(0, "(echo frame,min_x,min_y,max_x,max_y; seq -f %g,0,0,1,1 0 9; echo 7,0,0,1,1) >spawn.csv");
    assert_exits(1, BUILD_PEER("s/return self->pair_count;/return self->pair_count * 0;/") RUN
                 "--scene spawn.csv" PEER_ROWS);
    assert_holds(shell_err, "in frame 7 it finds other pairs");
}

TEST(a_library_that_is_no_usable_peer_is_refused_with_the_reason) {
    assert_refuses(RUN "--peer absent.so", "cannot load the peer absent.so");
    assert_refuses(BUILD_PEER("s/carom_bench_get_peer/other/") RUN PEER_ROWS, "carom_bench_get_peer");
    assert_refuses(BUILD_PEER("s/CAROM_BENCH_PEER_VERSION/2/") RUN PEER_ROWS, "version 2");
    assert_refuses(BUILD_PEER("s/\"mine\"/\"avx2\"/") RUN PEER_ROWS, "its name");
    assert_refuses(BUILD_PEER("") RUN "--scene \"$data/spheres.csv\"" PEER_ROWS, "has no row in this run");
}

TEST(a_users_peer_races_the_world_too_unless_the_file_has_filters) {
    assert_exits(0, BUILD_PEER("") "bench generate churn --count 300 --frames 9 >plain.csv && for scene in 'sleepy "
                                   "--count 300' plain.csv; do " RUN
                                   "--peer mine.so --benchmark_filter=^world_step/mine --benchmark_format=csv --scene "
                                   "$scene || exit; done");
    static const char *const rows[] = {"world_step/mine/sleepy/", "world_step/mine-exact/sleepy/",
                                       "world_step/mine/plain.csv/300", "world_step/mine-exact/plain.csv/300"};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_holds(shell_out, rows[i]);
    assert_exits(0, "printf 'group,min_x,min_y,max_x,max_y\\n1,0,0,1,1\\n1,0,0,1,1\\n' >grouped.csv &&"
                    "bench run --scene grouped.csv --peer mine.so --benchmark_list_tests");
    assert_holds(shell_out, "broadphase_find/mine/");
    assert_null(strstr(shell_out, "world_step/mine"));
    assert_exits(1, BUILD_PEER("s/return self->pair_count;/return self->pair_count - 1;/") RUN
                 "--scene uniform --count 300 --peer mine.so --benchmark_filter=^world_step/mine");
    assert_holds(shell_err, "world_step/mine-exact/uniform/300");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(profile_names_a_mass_spawn_a_mass_wake_and_a_giant_object),
        cmocka_unit_test(profile_counts_only_the_objects_that_moved_though_more_woke),
        cmocka_unit_test(the_command_that_profile_prints_has_its_options_and_runs_whatever_the_file_is_named),
        cmocka_unit_test(a_trace_has_each_frame_and_the_tasks_that_lie_within_them),
        cmocka_unit_test(profile_refuses_a_bad_path_and_a_scene_of_lines),
        cmocka_unit_test(a_users_peer_and_the_stateful_ones_follow_objects_that_come_and_go),
        cmocka_unit_test(a_peer_that_loses_pairs_fails_its_row),
        cmocka_unit_test(a_library_that_is_no_usable_peer_is_refused_with_the_reason),
        cmocka_unit_test(a_users_peer_races_the_world_too_unless_the_file_has_filters),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
