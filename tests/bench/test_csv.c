/* The scene file reader and writer. */
#include "files/csv.h"
#include "files/scene_file.h"
#include "support/random.h"
#include "support/testing.h"
#include "write_csv.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

static char written[1 << 17];
static failure why, told; /* told: the remarks and notes on the last file that was read */

static bool read_bytes(const char *bytes, size_t size, scene_file *content) {
    FILE *stream = tmpfile();
    assert_int_equal(fwrite(bytes, 1, size, stream), size);
    rewind(stream);
    *content = (scene_file){0};
    gzFile unzipped = gzdopen(dup(fileno(stream)), "rb");
    const bool read = scene_file_read_csv(content, unzipped, "scene.csv", (table_request){0}, &why);
    gzclose(unzipped);
    fclose(stream);
    return read;
}

static const char *write_out(const scene_file *content) {
    FILE *stream = tmpfile();
    write_csv(stream, content);
    rewind(stream);
    written[fread(written, 1, sizeof written - 1, stream)] = '\0';
    fclose(stream);
    return written;
}

static void assert_reads_as(const char *text, const char *clean) {
    scene_file content;
    if (!read_bytes(text, strlen(text), &content)) fail_msg("%s\nwas refused: %s", text, why.text);
    assert_string_equal(write_out(&content), clean);
    failure_set(&told, "%s%s%s", content.remarks.text, content.notes[0].text, content.notes[1].text);
    scene_file_release(&content);
    assert_true(read_bytes(clean, strlen(clean), &content));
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
    assert_refused("x,y,radius,id\n1,2,3,", "column 4 (id): there is no value");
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
    assert_refused("x,y,radius,frame\n1,2,3,1.000", "not a plain whole number");
}

static void assert_told(const char *part) {
    if (!strstr(told.text, part)) fail_msg("\"%s\" is not in \"%s\"", part, told.text);
}

#define CIRCLES "frame,id,x,y,radius\n"
#define RECTANGLES "frame,id,min_x,min_y,max_x,max_y\n"
#define TURNED_RECTANGLES "frame,id,x,y,half_x,half_y,axis0_x,axis0_y,axis1_x,axis1_y\n"

TEST(columns_may_have_the_names_that_engines_give_them) {
    static const char *const rectangles[] = {
        "xmin,ymin,xmax,ymax\n1,2,5,8",
        "center.x,center.y,extents.x,extents.y\n3,5,2,3",
        "bounds.min.x,bounds.min.y,bounds.max.x,bounds.max.y\n1,2,5,8",
        "lowerBound.x,lowerBound.y,upperBound.x,upperBound.y\n1,2,5,8",
        "cx,cy,w,h\n3,5,4,6",
        "min_x,min_y,width,height\n1,2,4,6",
        "x,y,half_width,half_height\n3,5,2,3",
    };
    for (size_t i = 0; i < COUNT_OF(rectangles); i++)
        assert_reads_as(rectangles[i], RECTANGLES "0,0,1,2,5,8\n");
    assert_reads_as("pos_x,pos_y,r\n1,2,3", CIRCLES "0,0,1,2,3\n");
    assert_told("took pos_x as x, r as radius");
    assert_reads_as("x1,y1,x2,y2\n1,2,3,4", "frame,id,x0,y0,x1,y1\n0,0,1,2,3,4\n");
}

TEST(other_names_never_displace_the_usual_ones) {
    assert_reads_as("x,y,radius,r,px,py,pz,xmin,ymin,xmax,ymax\n1,2,3,9,9,9,9,9,9,9,9", CIRCLES "0,0,1,2,3\n");
    assert_told("ignored columns: r, px, py, pz, xmin, ymin, xmax, ymax");
    assert_reads_as("frame,tick,id,entity,x,y,radius,type\n4,9,5,9,1,2,3,box", CIRCLES "4,5,1,2,3\n");
    assert_reads_as("min_x,min_y,max_x,max_y,x,y,w,h,angle\n1,2,5,8,9,9,9,9,9", RECTANGLES "0,0,1,2,5,8\n");
    assert_refused("x,y,z,r,g,b\n1,2,3,255,0,0", "spheres need a column named radius");
}

TEST(a_column_that_is_not_read_is_named) {
    assert_reads_as("x,y,elevation,radius\n1,2,9,3", CIRCLES "0,0,1,2,3\n");
    assert_string_equal(told.text, "; ignored columns: elevation");
    assert_reads_as("x (m),y (m),radius (cm)\n1,2,3", CIRCLES "0,0,1,2,3\n");
    assert_told("'x (m)' and 'radius (cm)' have different units");
}

TEST(capsules_triangles_and_oriented_boxes_are_not_taken_for_simpler_shapes) {
    assert_reads_as("x0,y0,x1,y1,radius\n1,2,3,4,5", "frame,id,x0,y0,x1,y1,radius\n0,0,1,2,3,4,5\n");
    assert_reads_as("ax,ay,az,bx,by,bz,r\n1,2,3,4,5,6,7", "frame,id,x0,y0,z0,x1,y1,z1,radius\n0,0,1,2,3,4,5,6,7\n");
    assert_reads_as("x0,y0,x1,y1,x2,y2\n1,2,3,4,5,6", "frame,id,x0,y0,x1,y1,x2,y2\n0,0,1,2,3,4,5,6\n");
    assert_reads_as("x1,y1,x2,y2,x3,y3\n1,2,3,4,5,6", "frame,id,x0,y0,x1,y1,x2,y2\n0,0,1,2,3,4,5,6\n");
    /* A third of a turn about (1, 1, 1) takes x to y, y to z, and z to x. */
    assert_reads_as("x,y,z,half_x,half_y,half_z,qx,qy,qz,qw\n1,2,3,4,5,6,.5,.5,.5,.5",
                    "frame,id,x,y,z,half_x,half_y,half_z,axis0_x,axis0_y,axis0_z,axis1_x,axis1_y,axis1_z,axis2_x,"
                    "axis2_y,axis2_z\n0,0,1,2,3,4,5,6,0,1,0,0,0,1,1,0,0\n");
    assert_reads_as("cx,cy,w,h,angle (deg)\n1,2,6,8,90", TURNED_RECTANGLES "0,0,1,2,3,4,0,1,-1,0\n");
    assert_reads_as("x,y,hx,hy,angle_rad\n1,2,3,4,0.6435011087932844",
                    TURNED_RECTANGLES "0,0,1,2,3,4,0.800000012,0.600000024,-0.600000024,0.800000012\n");
}

TEST(a_shape_that_cannot_be_known_is_refused) {
    assert_refused("x,y,z,radius,half_height\n1,2,3,4,5",
                   "axis is not known; give both ends as x0,y0,z0,x1,y1,z1,radius");
    assert_refused("x,y,w,h\n1,2,3,4", "a corner or the centre; name it min_x,min_y");
    assert_refused("x,y,half_x,half_y,angle\n1,2,3,4,5", "'angle' may rotate the boxes");
    assert_refused("x,y,z,half_x,half_y,half_z,rot_x,rot_y,rot_z\n1,2,3,4,5,6,7,8,9", "'rot_x' may rotate");
    assert_refused("x,y,z,half_x,half_y,half_z,angle_deg\n1,2,3,4,5,6,7", "'angle_deg' may rotate");
    assert_refused("x0,y0,x1,y1,x2,y2,x3,y3\n1,2,3,4,5,6,7,8", "'x3' is a point more than triangles have");
    assert_refused("foo,bar\n1,2", "the first row is 'foo,bar'. If the file has none, name its columns");
    assert_refused("1,2,3\n4,5,6", "x,y,z,radius (spheres)");
}

TEST(a_shape_column_mixes_shapes) {
    assert_reads_as("shape,x,y,radius,hx,hy,angle_deg,x0,y0,x1,y1,x2,y2\n"
                    "Circle,1,2,3\ntri,,,,,,,1,2,3,4,5,6\nBoxCollider2D,3,5,0,2,3\nbox,1,2,,3,4,180\n"
                    "capsule,,,5,,,,1,2,3,4\nline,,,,,,,1,2,3,4",
                    "frame,id,shape,min_x,min_y,max_x,max_y,x,y,radius,x0,y0,x1,y1,half_x,half_y,axis0_x,axis0_y,"
                    "axis1_x,axis1_y,x2,y2\n"
                    "0,2,box,1,2,5,8,,,,,,,,,,,,,,,\n0,0,sphere,,,,,1,2,3,,,,,,,,,,,,\n"
                    "0,5,segment,,,,,,,,1,2,3,4,,,,,,,,\n0,4,capsule,,,,,,,5,1,2,3,4,,,,,,,,\n"
                    "0,3,oriented_box,,,,,1,2,,,,,,3,4,-1,0,0,-1,,\n0,1,triangle,,,,,,,,1,2,3,4,,,,,,,5,6\n");
    assert_reads_as("type,x,y,radius,half_x,half_y\nsphere,1,2,3,0,0", CIRCLES "0,0,1,2,3\n");
    assert_refused("shape,x,y,radius\nbox,1,2,3", "line 2, column 1 (shape): 'box' needs the columns min_x");
    assert_refused("shape,x,y,radius\ncylinder,1,2,3", "'cylinder' is none of box, sphere");
    assert_refused("shape,x,y,radius,half_x,half_y\n1,1,2,3,4,5", "'1' is none of");
    assert_refused("shape,x0,y0,z0,x1,y1,z1,radius\nsegment,1,2,3,4,5,6,", "column 4 (z0): segments are 2D");
}

TEST(frames_are_found_however_they_are_marked) {
    static const char *const forms[] = {
        "tick,entity,x,y,radius\n0,0,1,2,3\n0,1,4,5,6\n1,0,7,8,9",
        "frame,entity_id,x,y,radius\n0,0,1,2,3\n0,1,4,5,6\nframe,entity_id,x,y,radius\n1,0,7,8,9",
        "time,x,y,radius\n0.10,7,8,9\n0.05,1,2,3\n5e-2,4,5,6",
        "timestamp,id,x,y,radius\n9:59,0,1,2,3\n9:59,1,4,5,6\n10:00,0,7,8,9",
        "x,y,radius\n# frame 0\n1,2,3\n4,5,6\n# frame 1\n7,8,9",
        "# --- Tick: 0 ---\n# t=0.5\nx,y,radius\n1,2,3\n4,5,6\n#tick 1\n# t=0.6\nx,y,radius\n7,8,9",
        "x y radius\n# t = 0.25 s\n1 2 3\n4 5 6\n# t = 0.5 s\n7 8 9",
        "\xef\xbb\xbfx,y,radius\n1,2,3\n4,5,6\n\xef\xbb\xbfx,y,radius\n7,8,9",
        "# x y radius\n1 2 3\n4 5 6\n# x y radius\n7 8 9\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_reads_as(forms[i], CIRCLES "0,0,1,2,3\n0,1,4,5,6\n1,0,7,8,9\n");
    assert_refused("x,y,radius\n1,2,3\n# frame 1\n4,5,6", "line 2: later rows stand under comments");
}

TEST(a_still_scene_is_not_taken_for_a_recording) {
    static const char *const forms[] = {
        "id,timestamp,x,y,radius\n0,5,1,2,3\n1,6,4,5,6",
        "# frame 120 of the level\nx,y,radius\n1,2,3\n4,5,6",
        "x,y,radius\n# step 1: the walls\n1,2,3\n# step 2: the crates\n4,5,6",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_reads_as(forms[i], CIRCLES "0,0,1,2,3\n0,1,4,5,6\n");
    assert_told("2 blocks of rows taken as one frame");
}

TEST(ids_are_written_out_as_they_were_given) {
    assert_reads_as("id,x,y,radius\n5,0,0,1\n4294967301,0,0,1\n-7,0,0,1\nCrate_7,0,0,1\n007,0,0,1\n\"a,\"\"b\",0,0,1",
                    CIRCLES "0,5,0,0,1\n0,4294967301,0,0,1\n0,-7,0,0,1\n0,Crate_7,0,0,1\n0,007,0,0,1\n"
                            "0,\"a,\"\"b\",0,0,1\n");
    assert_reads_as("id,x,y,radius\n5,0,0,1\n7.0,0,0,1", CIRCLES "0,5,0,0,1\n0,7,0,0,1\n");
    assert_reads_as("id,x,y,radius\n=A1,0,0,1\n@Node@2,0,0,1", CIRCLES "0,'=A1,0,0,1\n0,'@Node@2,0,0,1\n");
    assert_refused("id,x,y,radius\nCrate,0,0,1\nCrate,0,0,1", "line 3, column id: Crate is already on line 2");
    assert_reads_as("body,x,y,radius\ncar,0,0,1\ncar,1,0,1", CIRCLES "0,0,0,0,1\n0,1,1,0,1\n");
    assert_refused("id,x,y,radius\n1,0,0,1\n2,1,0,1\nTotal,1,0,2", "looks like a row of totals");
    assert_told("so the column is not taken as the id");
}

TEST(groups_and_masks_are_read) {
    assert_reads_as("group,x,y,radius\n3,0,0,1\n,0,0,1\ncar,0,0,1\n3,0,0,1",
                    "frame,id,group,x,y,radius\n0,0,1,0,0,1\n0,1,0,0,0,1\n0,2,2,0,0,1\n0,3,1,0,0,1\n");
    assert_reads_as("category,mask,x,y,radius\n9223372036854775808,0b101,0,0,1\n,-2,0,0,1",
                    "frame,id,category,mask,x,y,radius\n0,0,0x8000000000000000,0x5,0,0,1\n"
                    "0,1,0x1,0xfffffffffffffffe,0,0,1\n");
    assert_reads_as("category,x,y,radius\nenemy,1,2,3", CIRCLES "0,0,1,2,3\n");
    assert_refused("group,x,y,radius\n-1,0,0,1", "could be a group or stand for none");
    assert_refused("layer,mask,x,y,radius\n1,2,0,0,1", "a mask but no category");
    assert_refused("mask,x,y,radius\n1.84467E+19,0,0,1", "not a set of 64 bits");
    assert_refused("mask,x,y,radius\n0101,0,0,1", "could be decimal, binary or hex");
}

TEST(floats_may_be_written_as_in_c_but_not_as_bits) {
    assert_reads_as("x,y,radius\n1.5f,-2F,0x1.8p1", CIRCLES "0,0,1.5,-2,3\n");
    assert_refused("x,y,radius\n0x3f800000,0,1", "'0x3f800000' could be a whole number or the bits of a float");
}

TEST(an_empty_cell_between_spaces_does_not_shift_the_row) {
    assert_refused("x y radius mass\n1  3 4", "line 2: 3 values, but the header names 4 columns");
    assert_reads_as("x y radius name\n1 2 3 \"\"", CIRCLES "0,0,1,2,3\n");
}

TEST(rounding_is_noted_when_it_moves_a_shape_by_a_good_part_of_its_size) {
    assert_reads_as("x,y,radius\n5000000.5,0,0.125\n5000000.3,0,0.125",
                    CIRCLES "0,0,5000000.5,0,0.125\n0,1,5000000.5,0,0.125\n");
    assert_told("line 3: rounding to float moves this shape by 0.2, and its size is 0.25");
    assert_reads_as("x,y,half_x,half_y\n1e8,0,1,1", RECTANGLES "0,0,100000000,-1,100000000,1\n");
    assert_told("moves this shape by 1, and its size is 2");
    assert_reads_as("x,y,radius\n5000000.3,0,50\n0.1,0,0", CIRCLES "0,0,5000000.5,0,50\n0,1,0.100000001,0,0\n");
    assert_string_equal(told.text, "");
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
    scene_file first = {0}, second;
    uint64_t seed = 1;
    for (size_t i = 0; i < 2000; i++) {
        uint32_t bits = i < COUNT_OF(special) ? special[i] : (uint32_t)draw_bits(&seed);
        if ((bits & 0x7fffffff) > 0x7f800000) bits = 0x7fc00000;
        scene_file_row row = {.shape = SHAPE_LINES, .dimensions = 2};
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
        cmocka_unit_test(columns_may_have_the_names_that_engines_give_them),
        cmocka_unit_test(other_names_never_displace_the_usual_ones),
        cmocka_unit_test(a_column_that_is_not_read_is_named),
        cmocka_unit_test(capsules_triangles_and_oriented_boxes_are_not_taken_for_simpler_shapes),
        cmocka_unit_test(a_shape_that_cannot_be_known_is_refused),
        cmocka_unit_test(a_shape_column_mixes_shapes),
        cmocka_unit_test(frames_are_found_however_they_are_marked),
        cmocka_unit_test(a_still_scene_is_not_taken_for_a_recording),
        cmocka_unit_test(ids_are_written_out_as_they_were_given),
        cmocka_unit_test(groups_and_masks_are_read),
        cmocka_unit_test(floats_may_be_written_as_in_c_but_not_as_bits),
        cmocka_unit_test(an_empty_cell_between_spaces_does_not_shift_the_row),
        cmocka_unit_test(rounding_is_noted_when_it_moves_a_shape_by_a_good_part_of_its_size),
        cmocka_unit_test(utf16_is_named_as_the_cause),
        cmocka_unit_test(a_line_may_be_as_long_as_the_limit_and_no_longer),
        cmocka_unit_test(a_header_of_too_many_columns_is_refused),
        cmocka_unit_test(floats_that_are_written_read_back_with_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
