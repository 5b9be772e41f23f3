/* The stated limits, under caps on memory (KiB) and CPU time (seconds). Work that grew faster than the input would miss
 * them by orders of magnitude. */
#include "shell.h"

#define SMALL_CAPS "ulimit -v 200000; ulimit -t 10; "

TEST(ten_million_rows_load_in_a_gigabyte) {
    assert_prints("ulimit -v 1000000; ulimit -t 60; awk 'BEGIN { print \"id,x,y,radius\";"
                  "for (i = 0; i < 1e7; i++) printf \"%d,%d,0,1\\n\", i * 7 % 1e7, i }' |"
                  "bench run --scene - --benchmark_list_tests --benchmark_filter=spheres_query/scalar",
                  "calibration/scalar/fixed/1\ncalibration/scalar/wide/1\nspheres_query/scalar/stdin-2d/10000000\n");
}

TEST(millions_of_named_objects_in_marked_frames_load_in_linear_time) {
    assert_prints(
        "ulimit -v 1000000; ulimit -t 60; awk 'BEGIN { print \"id,group,x,y,radius\"; for (i = 0; i < 2e6; i++) {"
        "if (i % 2 == 0) printf \"# t=%d.5\\n\", i; printf \"crate%d,g%d,%d,0,1\\n\", i, i, i } }' | gzip -1 |"
        "bench pairs - --frames 1",
        "frame,a,b\n0,crate0,crate1\n");
}

TEST(an_id_past_its_limit_is_refused) {
    assert_refuses("printf 'id,x,y,radius\\n%01025d,0,0,1' 0 | bench pairs -", "longer than 1024 bytes");
}

TEST(a_file_of_too_many_lines_is_refused_before_it_is_loaded) {
    assert_refuses("(echo a,b,c; yes 1,1,1 | head -n 5000000; yes '' | head -n 62108864) >long.csv; " SMALL_CAPS
                   "bench pairs long.csv",
                   "long.csv: more than 67108864 lines");
}

TEST(an_endless_stream_is_refused) {
    assert_refuses(SMALL_CAPS "(echo x,y,radius; yes '') | bench pairs -", "more than 67108864 lines");
    assert_refuses(SMALL_CAPS "yes | tr -d '\\n' | bench pairs -", "line 1: longer than 65536 bytes");
    assert_refuses(SMALL_CAPS "(echo x,y,radius; echo '\"'; yes) | bench pairs -", "line 2: a quote is never closed");
    assert_refuses(SMALL_CAPS "yes title | bench pairs -", "no header in the first 100 lines");
    assert_refuses(SMALL_CAPS "bench pairs /dev/zero", "binary data");
}

TEST(running_out_of_memory_is_a_message) {
    assert_refuses(SMALL_CAPS "(echo x,y,radius; yes 0,0,1) | bench pairs -", "out of memory");
    assert_refuses(SMALL_CAPS "bench pairs uniform --count 67108864", "out of memory");
}

TEST(options_past_their_limits_are_refused) {
    assert_refuses(SMALL_CAPS "bench generate uniform --count 67108865", "from 1 to 67108864");
    assert_refuses(SMALL_CAPS "bench generate uniform --frames 100000001", "from 1 to 100000000");
    assert_refuses(SMALL_CAPS "bench run --threads 257", "from 1 to 256");
}

TEST(a_frame_of_too_many_pairs_is_refused) {
    assert_refuses("ulimit -v 3000000; ulimit -t 30; (echo x,y,half_x,half_y; yes 0,0,1,1 | head -n 200000) |"
                   "bench pairs -",
                   "more than 67108864 pairs");
}

/* Without their filters, these 14,000 shapes would make 98 million pairs. */
TEST(the_limit_on_pairs_counts_only_those_that_layers_groups_and_masks_allow) {
    assert_prints(SMALL_CAPS "(echo group,x,y,radius; yes 1,0,0,1 | head -n 14000) | bench pairs -", "frame,a,b\n");
    assert_prints(SMALL_CAPS "(echo mask,x,y,radius; yes 2,0,0,1 | head -n 14000) | bench pairs -", "frame,a,b\n");
    assert_prints(SMALL_CAPS "(echo '# collide: 0-1'; echo x,y,radius; yes 0,0,1 | head -n 14000) | bench pairs -",
                  "frame,a,b\n");
}

/* The kinds of chunk, as docs/file-formats.md numbers them. */
enum { REMOVALS = 3, SHIFT = 4, OBJECTS = 5, STEP = 7 };

static void write_word(FILE *stream, uint32_t word) {
    for (int shift = 0; shift < 32; shift += 8)
        fputc((int)(word >> shift & 0xFF), stream);
}

/* Writes so many chunks, whose content is zeros. */
static void write_chunks(FILE *stream, uint32_t count, uint32_t kind, uint32_t bytes) {
    for (uint32_t chunk = 0; chunk < count; chunk++) {
        write_word(stream, kind);
        write_word(stream, bytes);
        for (uint32_t i = 0; i < bytes; i++)
            fputc(0, stream);
    }
}

/* Writes limit.carom: so many boxes apart from each other, then those chunks, and then a step. */
static void write_recording(uint32_t boxes, uint32_t count, uint32_t kind, uint32_t bytes) {
    FILE *const stream = fopen("limit.carom", "wb");
    assert_non_null(stream);
    fputs("CAROMREC", stream);
    write_word(stream, 1);
    for (uint32_t id = 0; id < boxes; id++) {
        const uint32_t x = 0x3F800000 + 16 * id; /* the bits of a float from 1 up */
        const uint32_t words[] = {OBJECTS, 36, id, CAROM_SHAPE_AABB, 0, x, 0, 0, x, 0, 0};
        for (size_t i = 0; i < sizeof words / sizeof *words; i++)
            write_word(stream, words[i]);
    }
    write_chunks(stream, count, kind, bytes);
    write_chunks(stream, 1, STEP, 0);
    assert_int_equal(fclose(stream), 0);
}

TEST(a_recording_is_read_up_to_its_limits_and_refused_past_them) {
    write_recording(1, 1, REMOVALS, 65536);
    assert_prints(SMALL_CAPS "bench pairs limit.carom", "frame,a,b\n");
    write_recording(1, 1, REMOVALS, 65540);
    assert_refuses(SMALL_CAPS "bench pairs limit.carom", "is over 64 KiB");
    write_recording(1, 1024, SHIFT, 12);
    assert_prints(SMALL_CAPS "bench pairs limit.carom", "frame,a,b\n");
    write_recording(1, 1025, SHIFT, 12);
    assert_refuses(SMALL_CAPS "bench pairs limit.carom", "a step has more than 1024 shifts");
}

TEST(a_long_recording_costs_no_memory_and_its_resting_objects_no_time) {
    write_recording(50000, 50000, STEP, 0);
    assert_prints(SMALL_CAPS "bench events limit.carom", "frame,event,a,b\n");
    assert_holds(shell_err, "50001 frames, 50000 objects");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ten_million_rows_load_in_a_gigabyte),
        cmocka_unit_test(millions_of_named_objects_in_marked_frames_load_in_linear_time),
        cmocka_unit_test(an_id_past_its_limit_is_refused),
        cmocka_unit_test(a_file_of_too_many_lines_is_refused_before_it_is_loaded),
        cmocka_unit_test(an_endless_stream_is_refused),
        cmocka_unit_test(running_out_of_memory_is_a_message),
        cmocka_unit_test(options_past_their_limits_are_refused),
        cmocka_unit_test(a_frame_of_too_many_pairs_is_refused),
        cmocka_unit_test(the_limit_on_pairs_counts_only_those_that_layers_groups_and_masks_allow),
        cmocka_unit_test(a_recording_is_read_up_to_its_limits_and_refused_past_them),
        cmocka_unit_test(a_long_recording_costs_no_memory_and_its_resting_objects_no_time),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
