/* The command line, and the commands that write CSV. */
#include "shell.h"

TEST(every_command_has_help_on_stdout) {
    static const char *const commands[] = {"",       "run",     "check", "info",   "generate", "pairs",
                                           "events", "compare", "ab",    "report", "replay"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        char line[64], usage[64];
        snprintf(line, sizeof line, "bench %s --help", commands[i]);
        snprintf(usage, sizeof usage, "Usage: carom-bench %s", commands[i]);
        assert_exits(0, line);
        assert_holds(shell_out, usage);
        assert_string_equal(shell_err, "");
    }
}

TEST(the_version_is_that_of_the_library) {
    assert_exits(0, "bench --version");
    assert_holds(shell_out, carom_version());
}

TEST(info_names_the_targets_and_the_scenes) {
    assert_exits(0, "CAROM_TARGET=scalar bench info");
    for (uint32_t i = 0; carom_target_at(i); i++)
        assert_holds(shell_out, carom_target_at(i));
    assert_holds(shell_out, "in use    scalar");
    assert_holds(shell_out, "fountain");
    assert_holds(shell_out, " particles10 ");
    assert_exits(0, "for scene in $(bench info | tail -n 1); do"
                    " bench run --scene $scene --benchmark_list_tests | grep /$scene/ || exit 1; done");
}

TEST(bad_usage_exits_with_2_and_names_the_cause) {
    assert_refuses("bench pears", "unknown command 'pears'");
    assert_refuses("bench pairs", "needs SCENE|FILE");
    assert_refuses("bench pairs pile rods", "unexpected argument 'rods'");
    assert_refuses("bench pairs pile --colour", "unknown option '--colour'");
    assert_refuses("bench pairs pile --count", "--count needs a value");
    assert_refuses("bench pairs pile --count 0", "whole number from 1");
    assert_refuses("bench pairs pile --count=1,000", "not '1,000'");
    assert_refuses("bench pairs pile --shape cones", "boxes or spheres");
    assert_refuses("bench pairs heap", "neither a file nor a scene");
    assert_refuses("bench pairs heap.csv", "cannot read heap.csv: No such file");
    assert_refuses("bench pairs .", "is a folder");
    assert_refuses("bench pairs \"$data/boxes.csv\" --count 3", "for generated scenes");
    assert_refuses("bench pairs \"$data/lines.csv\"", "lines, which have no bounds");
    assert_refuses("bench events \"$data/lines.csv\"", "no bounds");
}

TEST(the_samples_have_the_pairs_that_they_describe) {
    assert_prints("bench pairs \"$data/boxes.csv\"", "frame,a,b\n0,1,2\n0,1,3\n0,1,4\n0,2,3\n0,3,5\n0,4,5\n");
    assert_prints("bench pairs \"$data/spheres.csv\"", "frame,a,b\n0,0,1\n0,0,3\n0,4,5\n");
    assert_prints("bench pairs - <\"$data/segments.csv\"", "frame,a,b\n0,0,1\n0,0,3\n0,1,2\n0,1,4\n0,2,3\n");
    assert_prints("bench pairs \"$data/mixed.csv\"",
                  "frame,a,b\n0,ball,cart\n0,ball,floor\n0,ball,wheel\n0,floor,wheel\n");
    assert_prints("bench pairs \"$data/recording.csv\"", "frame,a,b\n1,1,2\n2,1,2\n2,1,3\n3,1,2\n");
}

TEST(a_recording_gives_an_exit_for_parting_and_for_removal) {
    assert_prints("bench events \"$data/recording.csv\"",
                  "frame,event,a,b\n1,enter,1,2\n2,enter,1,3\n2,stay,1,2\n3,exit,1,3\n3,stay,1,2\n4,exit,1,2\n");
}

TEST(a_change_of_layer_in_a_recording_changes_the_events) {
    assert_prints("printf '#collide: 0-1\\nframe,layer,x,y,radius\\n0,0,0,0,1\\n0,0,1,0,1\\n1,0,0,0,1\\n1,1,1,0,1\\n"
                  "2,1,0,0,1\\n2,1,1,0,1\\n' | bench events -",
                  "frame,event,a,b\n1,enter,0,1\n2,exit,0,1\n");
}

TEST(each_read_says_in_one_line_what_it_understood) {
    assert_exits(0, "printf 'tick,entity,x,y,elevation,radius\\n3,Crate_7,0,0,5,1\\n3,-7,1,0,5,1\\n4,-7,1,0,5,1\\n' |"
                    "bench events -");
    assert_string_equal(shell_out, "frame,event,a,b\n3,enter,-7,Crate_7\n4,exit,-7,Crate_7\n");
    assert_string_equal(shell_err, "carom-bench: read standard input: 2D spheres, 2 frames, up to 2 objects; took tick "
                                   "as frame, entity as id; ignored columns: elevation\n");
}

TEST(a_gzipped_file_is_read_whole_or_not_at_all) {
    assert_prints("bench generate pile --count 3000 | gzip >a.csv.gz && bench pairs pile --count 3000 >expected &&"
                  "bench pairs a.csv.gz | cmp - expected && cat a.csv.gz | bench pairs - | cmp - expected",
                  "");
    assert_refuses("head -c 40000 a.csv.gz >cut.csv.gz; bench pairs cut.csv.gz", "the gzip file is cut short");
    assert_refuses("bench pairs - <cut.csv.gz", "the gzip file is cut short");
}

#define REGROUPED                                                                                                      \
    "printf 'frame,group,x,y,radius\\n0,5,0,0,1\\n0,5,1,0,1\\n0,0,1,0,1\\n1,5,0,0,1\\n1,6,1,0,1\\n1,6,1,0,1\\n' |"
#define MASKED                                                                                                         \
    "printf "                                                                                                          \
    "'id,category,mask,x,y,radius\\n1,0x8000000000000000,131072,0,0,1\\n2,131072,0x8000000000000000,0,0,1\\n3,131072," \
    "1,0,0,1\\n' |"

TEST(groups_and_masks_are_applied) {
    assert_prints(REGROUPED "bench pairs -", "frame,a,b\n0,0,2\n0,1,2\n1,0,1\n1,0,2\n");
    assert_prints(REGROUPED "bench events -",
                  "frame,event,a,b\n0,enter,0,2\n0,enter,1,2\n1,exit,1,2\n1,enter,0,1\n1,stay,0,2\n");
    assert_prints(MASKED "bench pairs -", "frame,a,b\n0,1,2\n");
    assert_prints(MASKED "bench events -", "frame,event,a,b\n0,enter,1,2\n");
}

/* Object 1 is at the corner of the box: a sphere misses it, and a box touches it. */
#define SPHERE_BECOMES_BOX                                                                                             \
    "printf "                                                                                                          \
    "'frame,shape,x,y,radius,half_x,half_y\\n0,box,0,0,,1,1\\n0,sphere,2,2,1\\n0,sphere,2,0,1\\n1,box,0,0,,1,1\\n1,"   \
    "box,2,2,,1,1\\n' |"

#define TRACKED "frame,id,x,y,radius\n3,7,1.5,2,0.25\n3,8,2,2,0.25\n"

TEST(a_given_radius_makes_spheres_of_positions_and_capsules_of_ends) {
    assert_prints("printf 'frame,id,x,y\\n3,7,1.5,2\\n3,8,2,2' | tee t.csv | bench generate - --radius 0.25", TRACKED);
    assert_prints("printf 'frame;id;x;y;radius\\n3;7;1,5;2;9\\n3;8;2;2;9' | bench generate - --radius 0.25", TRACKED);
    assert_holds(shell_err, "ignored columns: radius");
    assert_prints("printf 'x,y,z,height\\n1,2,3,4' | bench generate - --radius 2",
                  "frame,id,x,y,z,radius\n0,0,1,2,3,2\n");
    assert_prints("printf 'x0,y0,x1,y1\\n1,2,3,4' | bench generate - --radius 2",
                  "frame,id,x0,y0,x1,y1,radius\n0,0,1,2,3,4,2\n");
    assert_exits(0, "bench run --scene t.csv --radius 1 --benchmark_list_tests | grep world_step/scalar/t.csv");
    assert_refuses("bench pairs t.csv", "spheres need a column named radius, or --radius R");
    assert_refuses("bench pairs \"$data/boxes.csv\" --radius 1", "describe boxes, which take no --radius");
    assert_refuses("bench pairs t.csv --radius 1e39", "too large for a float");
}

TEST(given_columns_stand_in_for_a_header_whatever_the_separator) {
    static const char *const files[] = {"3,7,1.5,2\\n3,8,2,2", "\\357\\273\\2773;7;1,5;2\\r\\n3;8;2;2",
                                        "# made by a tracker, version 2\\n\\n  3  7 1,5 2\\n  3  8 2 2",
                                        "3.0\\t7.0\\t1.5\\t2\\n3.0\\t8.0\\t2\\t2",
                                        "Tracks\\nstep|who|east|north\\n3|7|1.5|2\\nstep|who|east|north\\n3|8|2|2"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        char line[256];
        snprintf(line, sizeof line, "printf '%s' | bench generate - --columns frame,id,x,y --radius 0.25", files[i]);
        assert_prints(line, TRACKED);
    }
    assert_prints("printf 'He 0 0 1\\nNe 1 0 1' | bench pairs - --columns _,x,y,radius", "frame,a,b\n0,0,1\n");
}

TEST(given_columns_that_do_not_fit_are_refused_with_the_cause) {
    assert_refuses("echo 0,1,2,3,4 | tee bare.csv | bench pairs -", "name its columns with --columns");
    assert_refuses("bench pairs bare.csv --columns id,x,y,radius", "line 1: 5 values, but --columns names 4 columns");
    assert_refuses("bench pairs bare.csv --columns frame,id,x,y,z", "--columns: spheres need a column named radius");
    assert_refuses("bench pairs bare.csv --columns one,two", "--columns: they name no shape");
    assert_refuses("printf '1,x\\n1,2' | bench pairs - --columns x,y --radius 1", "line 1, column 2 (y)");
    assert_refuses("bench pairs uniform --radius 1", "are for CSV files");
    assert_refuses("bench pairs \"$data/game.carom\" --columns x,y", "are for CSV files");
    assert_refuses("bench run --scene uniform --radius 1", "need a CSV file");
}

TEST(boxes_and_spheres_share_a_recording) {
    assert_prints(SPHERE_BECOMES_BOX "bench events -",
                  "frame,event,a,b\n0,enter,0,2\n0,enter,1,2\n1,exit,0,2\n1,exit,1,2\n1,enter,0,1\n");
}

/* Each kind of shape touches the unit square, and then misses it while their bounds still overlap. */
TEST(every_kind_of_shape_is_paired_by_its_true_shape) {
    static const char *const rows[][2] = {
        {"sphere,4,5,5", "sphere,4,5,4.9"},
        {"segment,,,,,,,2,0,0,2", "segment,,,,,,,2.1,0,0,2.1"},
        {"capsule,,,0.75,,,,3,0,0,3", "capsule,,,0.7,,,,3,0,0,3"},
        {"box,2,2,,1.42,3,45", "box,2,2,,1.41,3,45"},
        {"triangle,,,,,,,2,0,0,2,3,3", "triangle,,,,,,,2.1,0,0,2.1,3,3"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char line[512];
        snprintf(line, sizeof line,
                 "printf 'frame,shape,x,y,radius,hx,hy,angle_deg,x0,y0,x1,y1,x2,y2\\n0,%s\\n0,box,.5,.5,,.5,.5\\n"
                 "1,%s\\n1,box,.5,.5,,.5,.5\\n' >two.csv; bench pairs two.csv; bench events two.csv",
                 rows[i][0], rows[i][1]);
        assert_prints(line, "frame,a,b\n0,0,1\nframe,event,a,b\n0,enter,0,1\n1,exit,0,1\n");
    }
}

TEST(a_file_of_one_new_shape_is_paired_in_3d) {
    assert_prints(
        "printf 'x0,y0,z0,x1,y1,z1,radius\\n0,0,0,0,0,6,2\\n3,4,2,3,4,9,3\\n-3,-4.01,2,-3,-4.01,9,3' | bench pairs -",
        "frame,a,b\n0,0,1\n");
    assert_prints(
        "printf 'x,y,z,hx,hy,hz,qx,qy,qz,qw\\n0,0,0,4,1,1,0,0,1,1\\n0,5,0,1,1,1,0,0,0,1\\n3,0,0,1,1,1,0,0,0,1' |"
        "bench pairs -",
        "frame,a,b\n0,0,1\n");
    assert_exits(0, "printf 'x0,y0,x1,y1,radius\\n0,0,1,1,1\\n0,0,1,1,-1' | bench pairs -");
    assert_holds(shell_err, "note: standard input: line 3");
}

TEST(segments_have_events_too) {
    assert_prints("printf 'frame,x0,y0,x1,y1\\n7,0,0,2,2\\n7,0,2,2,0\\n9,0,0,2,2\\n9,0,1,2,3\\n' | bench events -",
                  "frame,event,a,b\n7,enter,0,1\n9,exit,0,1\n");
}

/* Tests each box of a 2D scene file against the earlier boxes of its frame. */
#define TOUCHING_BY_AWK                                                                                                \
    "awk -F, 'NR > 1 { for (i = NR - 1; i > 1 && f[i] == $1; i--)"                                                     \
    "if (x0[i] <= $5 && $3 <= x1[i] && y0[i] <= $6 && $4 <= y1[i])"                                                    \
    "print $1 \",\" (id[i] < $2 ? id[i] \",\" $2 : $2 \",\" id[i]);"                                                   \
    "f[NR] = $1; id[NR] = $2; x0[NR] = $3; y0[NR] = $4; x1[NR] = $5; y1[NR] = $6 }' "

TEST(what_enters_or_stays_is_what_touches) {
    assert_prints("bench generate churn-2d --count 300 --frames 20 -o churn.csv &&" TOUCHING_BY_AWK
                  "churn.csv | sort >touching && test -s touching &&"
                  "bench pairs churn.csv | sed 1d | sort | cmp - touching &&"
                  "bench events churn.csv | sed -nE 's/enter,|stay,//p' | sort | cmp - touching",
                  "");
}

TEST(a_generated_scene_and_its_file_have_the_same_pairs) {
    assert_prints("bench generate mixed --count 500 --frames 3 --seed 9 | bench pairs - >read &&"
                  "bench pairs mixed --count 500 --frames 3 --seed 9 | cmp - read",
                  "");
}

TEST(pruning_has_11811_pairs) { assert_prints("bench pairs pruning | grep -c '^0,'", "11811\n"); }

TEST(an_invalid_shape_is_noted_on_stderr_and_hits_nothing) {
    assert_exits(0, "printf 'min_x,min_y,max_x,max_y\\n0,0,4,4\\n\\n3,0,1,4\\n1,1,2,2\\n' | bench pairs -");
    assert_string_equal(shell_out, "frame,a,b\n0,0,2\n");
    assert_holds(shell_err, "line 4");
}

TEST(a_failed_command_leaves_an_existing_output_untouched) {
    assert_refuses("mkdir kept && echo old >kept/out.csv && bench pairs \"$data/lines.csv\" -o kept/out.csv", "lines");
    assert_refuses("trap '' XFSZ; ulimit -f 8; bench generate pile -o kept/out.csv", "cannot write");
    assert_prints("ls kept; cat kept/out.csv", "out.csv\nold\n");
    assert_refuses("bench generate pile -o missing/out.csv", "cannot write missing/out.csv");
}

TEST(an_interrupted_command_leaves_no_file_behind) {
    assert_exits(0, "mkdir cut; \"$program\" generate uniform --count 100 --frames 1000000 -o cut/out.csv &"
                    "until test -s cut/*.part; do sleep 0.01; done; kill $!; wait; rmdir cut");
}

TEST(a_full_disk_is_an_error) {
    if (access("/dev/full", W_OK) != 0) skip();
    assert_refuses("bench generate pile >/dev/full", "cannot write");
    assert_refuses("bench info >/dev/full", "cannot write");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_has_help_on_stdout),
        cmocka_unit_test(the_version_is_that_of_the_library),
        cmocka_unit_test(info_names_the_targets_and_the_scenes),
        cmocka_unit_test(bad_usage_exits_with_2_and_names_the_cause),
        cmocka_unit_test(the_samples_have_the_pairs_that_they_describe),
        cmocka_unit_test(a_recording_gives_an_exit_for_parting_and_for_removal),
        cmocka_unit_test(a_change_of_layer_in_a_recording_changes_the_events),
        cmocka_unit_test(each_read_says_in_one_line_what_it_understood),
        cmocka_unit_test(a_gzipped_file_is_read_whole_or_not_at_all),
        cmocka_unit_test(groups_and_masks_are_applied),
        cmocka_unit_test(a_given_radius_makes_spheres_of_positions_and_capsules_of_ends),
        cmocka_unit_test(given_columns_stand_in_for_a_header_whatever_the_separator),
        cmocka_unit_test(given_columns_that_do_not_fit_are_refused_with_the_cause),
        cmocka_unit_test(boxes_and_spheres_share_a_recording),
        cmocka_unit_test(every_kind_of_shape_is_paired_by_its_true_shape),
        cmocka_unit_test(a_file_of_one_new_shape_is_paired_in_3d),
        cmocka_unit_test(segments_have_events_too),
        cmocka_unit_test(what_enters_or_stays_is_what_touches),
        cmocka_unit_test(a_generated_scene_and_its_file_have_the_same_pairs),
        cmocka_unit_test(pruning_has_11811_pairs),
        cmocka_unit_test(an_invalid_shape_is_noted_on_stderr_and_hits_nothing),
        cmocka_unit_test(a_failed_command_leaves_an_existing_output_untouched),
        cmocka_unit_test(an_interrupted_command_leaves_no_file_behind),
        cmocka_unit_test(a_full_disk_is_an_error),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
