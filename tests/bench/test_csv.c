/* The scene file reader and writer. */
#include "scenes/csv.h"
#include "scenes/scene_file.h"
#include "support/random.h"
#include "support/testing.h"

#include <math.h>
#include <string.h>

static char written[1 << 17];
static failure why;

static bool read_bytes(const char *bytes, size_t size, scene_file *content) {
    FILE *stream = tmpfile();
    assert_int_equal(fwrite(bytes, 1, size, stream), size);
    rewind(stream);
    *content = (scene_file){0};
    const bool read = scene_file_read_csv(content, stream, "scene.csv", &why);
    fclose(stream);
    return read;
}

static const char *write_out(const scene_file *content) {
    FILE *stream = tmpfile();
    uint32_t all[CAROM_LAYER_COUNT];
    memset(all, 0xff, sizeof all);
    for (uint32_t index = 0; index < content->frames; index++) {
        const frame shapes = scene_file_frame(content, index);
        if (index == 0) scene_file_write_header(stream, &shapes, content->has_matrix ? content->collide : all);
        scene_file_write_frame(stream, &shapes);
    }
    rewind(stream);
    written[fread(written, 1, sizeof written - 1, stream)] = '\0';
    fclose(stream);
    return written;
}

static void assert_reads_as(const char *text, const char *clean) {
    scene_file content;
    if (!read_bytes(text, strlen(text), &content)) fail_msg("%s\nwas refused: %s", text, why.text);
    assert_string_equal(write_out(&content), clean);
    scene_file_release(&content);
}

static void assert_refused(const char *text, const char *cause) {
    scene_file content;
    if (read_bytes(text, strlen(text), &content)) fail_msg("%s\nwas read", text);
    if (!strstr(why.text, cause)) fail_msg("\"%s\" is not in \"%s\"", cause, why.text);
    scene_file_release(&content);
}

TEST(the_columns_tell_the_shape) {
    assert_reads_as("max_z,min_z,max_y,min_y,max_x,min_x\n6,3,5,2,4,1",
                    "frame,id,min_x,min_y,min_z,max_x,max_y,max_z\n0,0,1,2,3,4,5,6\n");
    assert_reads_as("x,y,half_x,half_y\n1,2,-3,4", "frame,id,min_x,min_y,max_x,max_y\n0,0,-2,-2,4,6\n");
    assert_reads_as("x,y,z,radius,layer\n1,2,3,4,31", "frame,id,layer,x,y,z,radius\n0,0,31,1,2,3,4\n");
    assert_reads_as("x0,y0,x1,y1,id\n1,2,3,4,4294967295", "frame,id,x0,y0,x1,y1\n0,4294967295,1,2,3,4\n");
    assert_reads_as("a,b,c\n1,2,3", "frame,id,a,b,c\n0,0,1,2,3\n");
}

TEST(a_file_as_people_save_it_reads_as_the_clean_one) {
    static const char *const forms[] = {
        "\xef\xbb\xbfx,y,radius\r\n1.5,-2,3\r\n4,5,0.25\r\n",
        "x,y,radius\r1.5,-2,3\r4,5,0.25",
        "X;Y;Radius\n1,5;-2;3\n4;5;0,25\n",
        "sep=;\nx;y;radius\n1.5;-2;3\n4;5;0.25\n",
        "x\ty\tradius\n1,5\t-2\t3\n4\t5\t0,25\n",
        "x | y | radius\n1.5 | -2 | 3\n4 | 5 | .25\n",
        "  x    y  radius\n1.5   -2       3\n  4    5    0.25\n",
        "\"x\",\"y\",\"radius\"\n\"1.5\",\"-2\",\"3\"\n\"4\",\"5\",\"0.25\"\n",
        "Level 3, exported on Monday\n,,\n\nx (m), y (m), radius [m]\n1.5, -2, +3\n\n,,\n4, 5, 2.5E-1\n\n",
        "# x,y,radius\n1.5,-2,3\n# the second\n4,5,0.25\n",
        ",note,radius,y,x,\n0,\"big, \"\"red\"\"\nand round\",3,-2,1.5,\n1,5\" wide,0.25,5,4,\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_reads_as(forms[i], "frame,id,x,y,radius\n0,0,1.5,-2,3\n0,1,4,5,0.25\n");
}

TEST(rows_are_grouped_by_frame_and_ids_default_to_their_place_in_it) {
    assert_reads_as("frame,a,b,c\n9,1,1,1\n2,2,2,2\n9,3,3,3\n2.0,4,4,4",
                    "frame,id,a,b,c\n2,0,2,2,2\n2,1,4,4,4\n9,0,1,1,1\n9,1,3,3,3\n");
}

TEST(a_comment_carries_the_layer_matrix) {
    assert_reads_as("# Collide: 31-0, 2-2\nx,y,radius\n0,0,1\n# collide: 1-0",
                    "# collide: 0-1 0-31 2-2\nframe,id,x,y,radius\n0,0,0,0,1\n");
    assert_reads_as("# collide:\nx,y,radius\n0,0,1", "# collide:\nframe,id,x,y,radius\n0,0,0,0,1\n");
    assert_refused("# collide: 0-32\nx,y,radius\n0,0,1", "line 1: 'collide:' takes pairs of layers");
}

TEST(a_bad_cell_is_named_by_file_line_and_column) {
    assert_refused("x,y,radius\n\n1,two,3", "scene.csv: line 3, column 2 (y): 'two' is not a number");
    assert_refused("x,y,radius\n1,2", "line 2, column 3 (radius): there is no value");
    assert_refused("x,y,radius\n1,2,3 m", "'3 m' is not a number");
    assert_refused("x,y,radius\n1e39,2,3", "column 1 (x): 1e39 is too large");
    assert_refused("x,y,radius,layer\n1,2,3,32", "column 4 (layer): '32' is not a plain whole number from 0 to 31");
    assert_refused("x,y,radius,id\n1,2,3,-1", "column 4 (id)");
    assert_refused("x,y,radius,id\n1,2,3,4294967296", "column 4 (id)");
    assert_refused("x,y,radius,frame\n1,2,3,0.5", "column 4 (frame)");
    assert_refused("x,y,radius,id\n1,2,3,7\n1,2,3,8\n1,2,3,7", "line 4, column id: 7 is already on line 2");
}

TEST(a_row_that_starts_with_a_hash_is_never_dropped_as_a_comment) {
    assert_refused("x,y,radius\n#DIV/0!,2,3\n1,2,3", "line 2: '#DIV/0!' could be a value or start a comment");
    assert_refused("colour,x,y,radius\nred,1,2,3\n#ff0000,1,2,3", "line 3: '#ff0000'");
    assert_reads_as("colour,x,y,radius\n\"#ff0000\",1,2,3\n#note\n# red,4,5,6\n####",
                    "frame,id,x,y,radius\n0,0,1,2,3\n");
}

TEST(a_bad_header_says_what_is_wrong) {
    assert_refused("", "the file is empty");
    assert_refused("1,2,3\n4,5,6", "no header");
    assert_refused("x,y,radius\n", "no shapes");
    assert_refused("min_x,min_y,min_z,max_x,max_y\n1,2,3,4,5", "line 1: boxes need a column named max_z");
    assert_refused("x,y,X,radius\n1,2,3,4", "two columns are named x");
    assert_refused("x,y,radius,a,b,c\n1,2,3,4,5,6", "both spheres and lines");
    assert_refused("x0,y0,z0,x1,y1,z1\n1,2,3,4,5,6", "segments are 2D");
}

TEST(a_number_that_could_mean_two_things_is_refused) {
    assert_refused("x,y,radius\n1,5,2,3", "line 2: 4 values, but the header names 3");
    assert_refused("x\ty\tradius\n1,250\t2\t3", "decimal mark or stand between thousands");
    assert_refused("x;y;radius\n1.250;2,5;3", "use one decimal mark");
    assert_refused("x,y,radius,id\n1,2,3,1.000", "not a plain whole number");
}

TEST(utf16_is_named_as_the_cause) {
    scene_file content;
    assert_false(read_bytes("\xff\xfex\0,\0y\0", 8, &content));
    assert_non_null(strstr(why.text, "UTF-16"));
    scene_file_release(&content);
}

TEST(a_line_may_be_as_long_as_the_limit_and_no_longer) {
    static char text[CSV_MAX_LINE + 16] = "a,b,c\n1,2,3";
    memset(text + strlen(text), ' ', CSV_MAX_LINE - strlen("1,2,3"));
    assert_reads_as(text, "frame,id,a,b,c\n0,0,1,2,3\n");
    text[strlen(text)] = ' ';
    assert_refused(text, "line 2: longer than 65536 bytes");
}

TEST(a_header_of_too_many_columns_is_refused) {
    static char text[2 * CSV_MAX_CELLS + 16] = "a,b,c";
    for (size_t at = strlen(text); at + 2 < sizeof text; at += 2)
        text[at] = ',', text[at + 1] = 'q';
    assert_refused(text, "4096 or more columns");
}

TEST(floats_that_are_written_read_back_with_the_same_bits) {
    static const uint32_t special[] = {0, 0x80000000, 1, 0x007fffff, 0x7f7fffff, 0x7f800000, 0xff800000, 0x7fc00000};
    scene_file first = {.shape = SHAPE_LINES, .dimensions = 2}, second;
    uint64_t seed = 1;
    for (size_t i = 0; i < 2000; i++) {
        uint32_t bits = i < COUNT_OF(special) ? special[i] : (uint32_t)draw_bits(&seed);
        if ((bits & 0x7fffffff) > 0x7f800000) bits = 0x7fc00000;
        scene_file_row row = {0};
        memcpy(row.values, &bits, sizeof bits);
        assert_true(scene_file_add(&first, &row, "", &why));
    }
    assert_true(scene_file_finish(&first, "", &why));
    const char *text = write_out(&first);
    assert_true(read_bytes(text, strlen(text), &second));
    assert_int_equal(second.rows, first.rows);
    assert_memory_equal(second.columns[0], first.columns[0], first.rows * sizeof(float));
    scene_file_release(&first);
    scene_file_release(&second);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_columns_tell_the_shape),
        cmocka_unit_test(a_file_as_people_save_it_reads_as_the_clean_one),
        cmocka_unit_test(rows_are_grouped_by_frame_and_ids_default_to_their_place_in_it),
        cmocka_unit_test(a_comment_carries_the_layer_matrix),
        cmocka_unit_test(a_bad_cell_is_named_by_file_line_and_column),
        cmocka_unit_test(a_row_that_starts_with_a_hash_is_never_dropped_as_a_comment),
        cmocka_unit_test(a_bad_header_says_what_is_wrong),
        cmocka_unit_test(a_number_that_could_mean_two_things_is_refused),
        cmocka_unit_test(utf16_is_named_as_the_cause),
        cmocka_unit_test(a_line_may_be_as_long_as_the_limit_and_no_longer),
        cmocka_unit_test(a_header_of_too_many_columns_is_refused),
        cmocka_unit_test(floats_that_are_written_read_back_with_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
