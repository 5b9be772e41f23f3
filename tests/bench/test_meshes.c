#include "shell.h"

#include "files/meshes/formats.h"
#include "support/random.h"

#include <math.h>

#define HEADER "frame,id,min_x,min_y,min_z,max_x,max_y,max_z\n"

TEST(polygons_become_triangles_and_each_triangle_a_box) {
    assert_prints("bench generate \"$data/tent.obj\" | sed -n '2p;$p'", "0,0,-1,0,0,1,1.5,0\n0,6,3,1,0,4,2,0\n");
    assert_prints("bench pairs \"$data/tent.obj\" | grep -c '^0,'", "14\n"); /* all of the six, but the two ends */
}

TEST(points_and_lines_are_skipped) {
    assert_prints(
        "printf 'v 0 0 0\\nv 1 0 0\\nv 0 2 3\\np 1\\nl 1 2\\nf 1 2 3\\n' >MIXED.OBJ; bench generate MIXED.OBJ",
        HEADER "0,0,0,0,0,1,2,3\n");
    assert_refuses("printf 'v 0 0 0\\nv 1 0 0\\nl 1 2\\n' >wire.obj; bench pairs wire.obj", "no triangles");
}

TEST(stl_and_ply_are_read) {
    assert_prints("printf 'solid s\\nfacet normal 0 0 1\\nouter loop\\nvertex 0 0 0\\nvertex 1 0 0\\nvertex 0 2 3\\n"
                  "endloop\\nendfacet\\nendsolid s\\n' >one.stl; bench generate one.stl",
                  HEADER "0,0,0,0,0,1,2,3\n");
    assert_prints("printf 'ply\\nformat ascii 1.0\\nelement vertex 3\\nproperty float x\\nproperty float y\\n"
                  "property float z\\nelement face 1\\nproperty list uchar int vertex_indices\\nend_header\\n"
                  "0 0 0\\n1 0 0\\n0 2 3\\n3 0 1 2\\n' >one.ply; bench generate one.ply",
                  HEADER "0,0,0,0,0,1,2,3\n");
}

/* The triangle (0,0,0), (1,0,0), (0,1,0), used by a node that doubles it and by a child that first moves it. */
TEST(node_transforms_apply_from_the_leaf_up) {
    assert_prints("echo '{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],"
                  "\"nodes\":[{\"mesh\":0,\"scale\":[2,2,2],\"children\":[1]},{\"mesh\":0,\"translation\":[5,0,1]}],"
                  "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
                  "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
                  "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],\"buffers\":[{\"byteLength\":36,\"uri\":"
                  "\"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}]}'"
                  ">nodes.gltf; bench generate nodes.gltf",
                  HEADER "0,0,0,0,0,2,2,0\n0,1,10,0,2,12,2,2\n");
}

TEST(a_mesh_is_read_as_triangles_on_request) {
    assert_prints("bench generate \"$data/tent.obj\" --shape triangles | sed -n '1p;$p'",
                  "frame,id,x0,y0,z0,x1,y1,z1,x2,y2,z2\n0,6,3,1,0,4,1.5,0,3,2,0\n");
    assert_prints("printf 'v 0 0 0\\nv 2 0 0\\nv 0 2 0\\nv 2 1 0\\nv 1 2 0\\nv 2 2 0\\nf 1 2 3\\nf 4 5 6' >apart.obj;"
                  "bench pairs apart.obj; bench pairs apart.obj --shape triangles",
                  "frame,a,b\n0,0,1\nframe,a,b\n");
    assert_refuses("bench pairs \"$data/tent.obj\" --shape spheres", "boxes or triangles");
}

TEST(a_run_reads_a_mesh_of_triangles_only_once) {
    assert_exits(0, "bench run --scene \"$data/tent.obj\" --shape triangles --benchmark_list_tests");
    assert_holds(shell_out, "triangles_find_touching_shifted/scalar/tent.obj/7");
    assert_holds(shell_err, "3D triangles");
    assert_null(strstr(strchr(shell_err, '\n'), "3D triangles"));
}

TEST(no_vertex_of_an_obj_is_skipped_however_it_is_written) {
    static const char *const first_lines[] = {
        "\\357\\273\\277v 0.5 0 0", "  v\\t0.5  0 0 ",     "v .5 0 0", "v 0,5 0 0", "v 0.5 0 0 # 2",
        "v 0.5 0 0 1 1 1 1",        "v 0.5 \\\\\\r\\n0 0",
    };
    for (size_t i = 0; i < COUNT_OF(first_lines); i++) {
        char line[256];
        snprintf(line, sizeof line, "printf '%s\\nv 1 0 0\\nv 1 2 3\\nv 9 9 9\\n f 1 2 3' >a.obj; bench generate a.obj",
                 first_lines[i]);
        assert_prints(line, HEADER "0,0,0.5,0,0,1,2,3\n");
    }
    assert_refuses("printf 'v 0 0 0\\nv 1 0\\n' >flat.obj; bench pairs flat.obj", "line 2: a vertex needs three");
    assert_refuses("printf 'v 0 0 0\\nv 1 nan 0\\n' >nan.obj; bench pairs nan.obj", "line 2: a vertex needs three");
}

TEST(a_mesh_that_is_too_far_from_the_origin_for_floats_gets_a_note) {
    assert_exits(
        0, "printf 'v 5000000.1 0 0\\nv 5000000.4 0 0\\nv 5000000.1 0.3 0\\nf 1 2 3' >far.obj; bench pairs far.obj");
    assert_holds(shell_err, "note: far.obj: rounding to float");
}

TEST(a_gltf_extension_that_changes_the_geometry_is_refused_by_name) {
    assert_refuses("echo '{\"extensionsRequired\":[\"KHR_texture_transform\",\"EXT_meshopt_compression\"]}' >a.gltf;"
                   "bench pairs a.gltf",
                   "extension EXT_meshopt_compression");
    assert_refuses("echo '{\"extensionsUsed\":[\"EXT_mesh_gpu_instancing\"]}' >a.gltf; bench pairs a.gltf",
                   "extension EXT_mesh_gpu_instancing");
}

TEST(a_gltf_with_a_null_in_a_transform_or_broken_json_or_another_version_is_refused_with_the_cause) {
    assert_refuses("echo '{\"nodes\":[{\"translation\":[null,2,3.5]}]}' >a.gltf; bench pairs a.gltf",
                   "a node's translation is not all numbers");
    assert_refuses("echo '{\"nodes\":[{} {}]}' >a.gltf; bench pairs a.gltf", "its JSON is not valid");
    assert_refuses("echo '{\"asset\":{\"version\":\"1.0\"}}' >a.gltf; bench pairs a.gltf", "it is not glTF 2");
}

#define NODES(count, children)                                                                                         \
    "awk 'BEGIN { printf \"{\\\"asset\\\":{\\\"version\\\":\\\"2.0\\\"},\\\"scenes\\\":[{\\\"nodes\\\":[0]}],"         \
    "\\\"nodes\\\":[\"; for (i = 1; i < " #count "; i++) printf \"{\\\"children\\\":[%s]},\", " children ";"           \
    "print \"{}]}\" }' >nodes.gltf; bench pairs nodes.gltf"

TEST(gltf_nodes_may_nest_to_any_depth_but_must_form_trees) {
    assert_refuses(NODES(20000, "i"), "the mesh has no triangles");
    assert_refuses(NODES(3, "0"), "is its own ancestor");
    assert_refuses(NODES(60, "i \",\" i"), "a node has two parents");
    assert_refuses(NODES(2, "7"), "an index in it is out of range");
}

static void save(const char *path, const void *bytes, size_t size) {
    FILE *const stream = fopen(path, "wb");
    assert_int_equal(fwrite(bytes, 1, size, stream), size);
    fclose(stream);
}

/* The corners of the file's triangles, a triangle to a line. */
static void assert_triangles(const char *path, const char *expected) {
    char line[128];
    snprintf(line, sizeof line, "bench generate %s --shape triangles >out.csv && sed 1d out.csv | cut -d, -f3-", path);
    assert_prints(line, expected);
}

static void assert_text_gives(const char *path, const char *text, const char *expected) {
    save(path, text, strlen(text));
    assert_triangles(path, expected);
}

#define PLY_VERTICES(count) "element vertex " #count "\nproperty float x\nproperty float y\nproperty float z\n"
#define PLY_FACES(count) "element face " #count "\nproperty list uchar int vertex_indices\nend_header\n"
#define TEXT_PLY "ply\nformat ascii 1.0\n"

TEST(the_strips_of_a_ply_are_read_with_their_restarts) {
    assert_text_gives("strips.ply",
                      TEXT_PLY PLY_VERTICES(5) "element tristrips 1\nproperty list int int vertex_indices\nend_header\n"
                                               "0 0 0\n0 1 0\n3 0 0\n3 1 0\n6 0 1\n10 0 1 2 3 3 -1 2 3 4 -1\n",
                      "0,0,0,0,1,0,3,0,0\n3,0,0,0,1,0,3,1,0\n3,0,0,3,1,0,6,0,1\n");
}

TEST(a_ply_may_have_comments_anywhere_any_types_and_either_byte_order) {
    assert_text_gives("remarks.ply",
                      TEXT_PLY
                      "element vertex 3\nproperty short z\ncomment depth first\nproperty double x\n"
                      "obj_info scanned\nproperty uchar y\n" PLY_FACES(1) "-1 0 0\n0 1.5 0\n0 0 200\n3 0 1 2\n",
                      "0,0,-1,1.5,0,0,0,200,0\n");
    assert_exits(0, "tr '\\n' '\\r' <remarks.ply >returns.ply");
    assert_triangles("returns.ply", "0,0,-1,1.5,0,0,0,200,0\n");
    static const char big[] = "ply\nformat binary_big_endian 1.0\n" PLY_VERTICES(1) PLY_FACES(1) /* 1, 2, 3 */
        "\x3f\x80\0\0\x40\0\0\0\x40\x40\0\0\3\0\0\0\0\0\0\0\0\0\0\0\0";
    save("big.ply", big, sizeof big - 1);
    assert_exits(0, "bench generate big.ply | grep -x 0,0,1,2,3,1,2,3");
    save("big.ply", big, sizeof big - 2);
    assert_refuses("bench pairs big.ply", "face 0 is cut short");
}

static void assert_text_is_refused(const char *path, const char *text, const char *cause) {
    char line[64];
    snprintf(line, sizeof line, "bench pairs %s", path);
    save(path, text, strlen(text));
    assert_refuses(line, cause);
}

TEST(a_mesh_whose_data_do_not_fit_together_is_refused_with_the_cause) {
    assert_text_is_refused("a.ply", TEXT_PLY PLY_VERTICES(1) PLY_FACES(1) "0 0 0\n3 0 0 1\n", "a vertex that is not");
    assert_text_is_refused("a.ply", TEXT_PLY PLY_VERTICES(1) PLY_FACES(1) "0 0 0\n3 0 0 0\n3 0 0 0\n", "more data");
    assert_text_is_refused("a.ply", TEXT_PLY "elements vertex 1\nproperty float x\nend_header\n",
                           "its header is not valid");
    assert_text_is_refused("a.obj", "v 0 0 0\nf 1 1 -2\n", "a vertex that is not there");
    assert_text_is_refused("a.obj", "v 0 0 0\nf 1 1 0\n", "a vertex that is not there");
    assert_text_is_refused("a.stl", "solid\nfacet\nvertex 0 0 0\n", "neither whole text");
}

TEST(a_ply_with_an_unknown_type_or_a_false_length_is_refused_with_the_cause) {
    assert_text_is_refused("a.ply", TEXT_PLY PLY_VERTICES(1) "property int64 id\n" PLY_FACES(0) "0 0 0 0\n",
                           "a type that PLY does not define");
#define LONG_FACE "element face 1\nproperty list int int vertex_indices\nend_header\n"
    assert_text_is_refused("a.ply", TEXT_PLY LONG_FACE "-3 0 1 2\n", "face 0 is cut short");
    assert_text_is_refused("a.ply", "ply\nformat binary_big_endian 1.0\n" LONG_FACE "\xf0...", "face 0 is cut short");
}

TEST(a_normal_that_is_nan_does_not_stop_a_ply) {
    assert_text_gives(
        "a.ply",
        TEXT_PLY PLY_VERTICES(3) "property float nx\n" PLY_FACES(1) "0 0 0 nan\n1 0 0 -nan\n0 2 3 1\n3 0 1 2\n",
        "0,0,0,1,0,0,0,2,3\n");
}

TEST(an_stl_may_have_any_name_any_letter_case_and_any_lines) {
    assert_text_gives("a.stl",
                      "solid one facet of a solid\nFACET\nVERTEX 0 0 0\nVERTEX 1E0 0 0\nVERTEX 0 2 "
                      "3\nENDFACET\nendsolid one facet of a solid\n",
                      "0,0,0,1,0,0,0,2,3\n");
    assert_text_gives("a.stl", "solid a facet vertex 0 0 0 vertex 1 0 0 vertex 0 2 3 endfacet endsolid a",
                      "0,0,0,1,0,0,0,2,3\n");
}

TEST(a_binary_stl_is_known_by_its_size_whatever_its_header_says) {
    struct {
        char header[80];
        uint32_t count;
        float normal[3], corners[9];
        char attributes[2];
    } stl = {"solid endsolid ", 1, {0}, {1, 2, 3, NAN, 2, 3, 4, 5, 6}, ""};
    save("binary.stl", &stl, 134);
    assert_exits(0, "bench generate binary.stl --shape triangles");
    assert_holds(shell_out, "\n0,0,1,2,3,nan,2,3,4,5,6\n");
}

TEST(decimals_become_the_nearest_float_in_each_format) {
    char expected[64];
    snprintf(expected, sizeof expected, "%.9g,%.9g,%.9g,1,0,0,0,1,0\n", 1.18f, -1.32f, 2.3e-5f);
#define POINT "1.18 -1.32 2.3e-5\n"
    assert_text_gives("a.obj", "v " POINT "v 1 0 0\nv 0 1 0\nf -3 -2 -1", expected);
    assert_text_gives("a.ply", TEXT_PLY PLY_VERTICES(3) PLY_FACES(1) POINT "1 0 0\n0 1 0\n3 0 1 2", expected);
    assert_text_gives("a.stl", "solid\nfacet\nvertex " POINT "vertex 1 0 0\nvertex 0 1 0\nendfacet\nendsolid",
                      expected);
}

/* A U of area 7, whose inner corners lie on the diagonals of its square. */
TEST(a_concave_face_is_covered_exactly_in_each_format) {
    static const char *const files[][2] = {
        {"u.obj", "v 0 0 0\nv 3 0 0\nv 3 3 0\nv 2 3 0\nv 2 1 0\nv 1 1 0\nv 1 3 0\nv 0 3 0\nf 1 2 3 4 5 6 7 8"},
        {"u.ply", TEXT_PLY PLY_VERTICES(8) PLY_FACES(1) "0 0 0\n3 0 0\n3 3 0\n2 3 0\n2 1 0\n1 1 0\n1 3 0\n0 3 0\n"
                                                        "8 0 1 2 3 4 5 6 7"},
        {"u.fbx", "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nObjects: {\n"
                  "Geometry: 1, \"Geometry::\", \"Mesh\" {\nVertices: *24 {\n"
                  "a: 0,0,0,3,0,0,3,3,0,2,3,0,2,1,0,1,1,0,1,3,0,0,3,0\n}\n"
                  "PolygonVertexIndex: *8 {\na: 0,1,2,3,4,5,6,-8\n}\n}\n"
                  "Model: 2, \"Model::u\", \"Mesh\" {\nVersion: 232\n}\n}\n"
                  "Connections: {\nC: \"OO\",2,0\nC: \"OO\",1,2\n}\n"}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        save(files[i][0], files[i][1], strlen(files[i][1]));
        char line[256];
        snprintf(line, sizeof line,
                 "bench generate %s --shape triangles | awk -F, 'NR > 1 { twice = ($6 - $3) * ($10 - $4) - ($7 - $4) "
                 "* ($9 - $3); area += twice > 0 ? twice / 2 : 99 } END { print NR - 1, area }'",
                 files[i][0]);
        assert_prints(line, "6 7\n");
    }
    assert_exits(0, "printf 'v 0 0 0\\nv 4 3 0\\nv 4 0 0\\nv 0 1 0\\nf 1 2 3 4' >bow.obj; bench pairs bow.obj");
    assert_holds(shell_err, "faces that cross themselves");
}

/* Columns of random heights, side by side: many corners lie on one line, or twice in one place. The triangles' areas
 * add up to the polygon's only if none lies outside it. */
TEST(any_skyline_in_any_plane_is_covered_exactly) {
    enum { COLUMNS = 9, CORNERS = 2 * COLUMNS + 2 };
    for (uint64_t round = 0, seed = 1; round < 3000; round++) {
        int flat[CORNERS][2] = {{COLUMNS, 0}, {0, 0}}, area = 0;
        for (int x = 0; x < COLUMNS; x++) {
            const int height = 1 + (int)draw_below(&seed, 4);
            memcpy(flat[2 + 2 * x], (int[2][2]){{x, height}, {x + 1, height}}, sizeof(int[2][2]));
            area += height;
        }
        carom_point corners[CORNERS];
        const uint32_t first = draw_below(&seed, CORNERS), axis = round % 3;
        for (uint32_t i = 0; i < CORNERS; i++) {
            const int *const at = flat[(first + i) % CORNERS];
            float point[3];
            point[axis] = (float)at[0], point[(axis + 1) % 3] = (float)(round % 2 ? at[1] : -at[1]);
            point[(axis + 2) % 3] = (float)at[0] / 2;
            corners[i] = (carom_point){point[0], point[1], point[2]};
        }
        uint32_t triangles[CORNERS - 2][3];
        assert_true(triangulate(corners, CORNERS, triangles));
        int covered = 0;
        for (size_t t = 0; t < CORNERS - 2; t++) {
            const int *a = flat[(first + triangles[t][0]) % CORNERS], *b = flat[(first + triangles[t][1]) % CORNERS];
            const int *c = flat[(first + triangles[t][2]) % CORNERS];
            covered += abs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]));
        }
        assert_int_equal(covered, 2 * area);
    }
}

/* Writes posed.gltf, with ' for ". Its accessors are: 0, the corners (0,0,0), (1,0,0), (0,1,0); 1, joints; 2, weights,
 * by which the corners follow joint 0, joint 1, and both; 3, inverse bind matrices; 4, a sparse morph target that lifts
 * the last corner by 4; 5, the same corners as normalised bytes; 6, one that is too long for the buffer. */
static void save_gltf(const char *nodes, const char *mesh, const char *skin) {
    static const struct {
        float corners[9];
        uint8_t joints[12];
        float weights[12], binds[32], lift[3];
        uint32_t lifted;
        uint8_t small_corners[12];
    } data = {{0, 0, 0, 1, 0, 0, 0, 1, 0},
              {0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0},
              {1, 0, 0, 0, 1, 0, 0, 0, 0.5f, 0.5f, 0, 0},
              {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -1, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -3, 1},
              {0, 0, 4},
              2,
              {0, 0, 0, 9, 255, 0, 0, 9, 0, 255, 0, 9}};
    save("posed.bin", &data, sizeof data);
    char text[2048];
    snprintf(text, sizeof text,
             "{'asset':{'version':'2.0'},'extensionsRequired':['KHR_mesh_quantization'],'scene':1,"
             "'scenes':[{'nodes':[]},{'nodes':[0]}],'nodes':[%s],'meshes':[{%s}],'skins':[{'joints':[1,2]%s}],"
             "'buffers':[{'uri':'posed.bin','byteLength':252}],'bufferViews':[{'buffer':0,'byteLength':240},"
             "{'buffer':0,'byteOffset':240,'byteLength':12,'byteStride':4}],'accessors':["
             "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
             "{'bufferView':0,'byteOffset':36,'componentType':5121,'count':3,'type':'VEC4'},"
             "{'bufferView':0,'byteOffset':48,'componentType':5126,'count':3,'type':'VEC4'},"
             "{'bufferView':0,'byteOffset':96,'componentType':5126,'count':2,'type':'MAT4'},"
             "{'componentType':5126,'count':3,'type':'VEC3','sparse':{'count':1,'values':{'bufferView':0,"
             "'byteOffset':224},'indices':{'bufferView':0,'byteOffset':236,'componentType':5125}}},"
             "{'bufferView':1,'componentType':5121,'normalized':true,'count':3,'type':'VEC3'},"
             "{'bufferView':1,'componentType':5126,'count':3,'type':'VEC3'}]}",
             nodes, mesh, skin);
    for (char *quote = text; (quote = strchr(quote, '\'')) != NULL;)
        *quote = '"';
    save("posed.gltf", text, strlen(text));
}

#define BONES ",{'translation':[0,0,1],'children':[2]},{'translation':[10,0,2]}"

TEST(a_skinned_gltf_mesh_follows_its_joints_and_not_its_node) {
    const char *const nodes = "{'mesh':0,'skin':0,'translation':[50,50,50]}" BONES;
    const char *const mesh = "'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]";
    save_gltf(nodes, mesh, "");
    assert_triangles("posed.gltf", "0,0,1,11,0,3,5,1,2\n");
    save_gltf(nodes, mesh, ",'inverseBindMatrices':3");
    assert_triangles("posed.gltf", "0,0,0,11,0,0,5,1,0\n");
}

TEST(a_gltf_mesh_is_morphed_by_the_weights_of_its_node_or_else_by_its_own) {
    save_gltf("{'mesh':0,'children':[3]}" BONES ",{'mesh':0,'weights':[-1],'rotation':[0,0,1,0]}",
              "'weights':[0.5],'primitives':[{'attributes':{'POSITION':0},'targets':[{'POSITION':4}]}]", "");
    assert_triangles("posed.gltf", "0,0,0,1,0,0,0,1,2\n0,0,0,-1,0,0,0,-1,-4\n");
}

TEST(quantised_positions_strips_and_fans_of_a_gltf_are_read_and_lines_skipped) {
    save_gltf("{'mesh':0}" BONES,
              "'primitives':[{'attributes':{'POSITION':5},'mode':5},{'attributes':{'POSITION':0},'mode':3},"
              "{'attributes':{'POSITION':0},'mode':6}]",
              "");
    assert_triangles("posed.gltf", "0,0,0,1,0,0,0,1,0\n0,0,0,1,0,0,0,1,0\n");
    save_gltf("{'mesh':0}" BONES, "'primitives':[{'attributes':{'POSITION':6}}]", "");
    assert_refuses("bench pairs posed.gltf", "an accessor reaches past its buffer");
}

/* Draco's encoder made the buffer, from the triangle (0,0,0), (1,0,0), (0,2,3). Two primitives share it. The file is
 * edited by that script of sed's, and then given to that command. */
#define WITH_DRACO(edit, command)                                                                                      \
    "echo \"{'asset':{'version':'2.0'},'extensionsRequired':['KHR_draco_mesh_compression'],"                           \
    "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1," DRACO_EXTENSION "},"     \
    "{'attributes':{'POSITION':2}," DRACO_EXTENSION                                                                    \
    "}]}],'accessors':[{'componentType':5126,'count':3,'type':'VEC3'},"                                                \
    "{'componentType':5123,'count':3,'type':'SCALAR'},{'componentType':5126,'count':3,'type':'VEC3'}],"                \
    "'bufferViews':[{'buffer':0,'byteLength':70}],'buffers':[{'byteLength':70,'uri':"                                  \
    "'data:application/octet-stream;base64,"                                                                           \
    "RFJBQ08CAgEBAAAAAwEAAQAAAQf/AREB/wAAAQAJAwAAAAAAgD8AAAAAAAAAAAAAAAAAAABAAABAQAAAAAAAAAAAAAAAAA=='}]}\""           \
    "| sed \"" edit "\" | tr \\' '\"' >draco.gltf; bench " command " draco.gltf"
#define DRACO_EXTENSION "'extensions':{'KHR_draco_mesh_compression':{'bufferView':0,'attributes':{'POSITION':0}}}"

TEST(a_gltf_that_draco_compressed_is_read) {
    assert_prints(WITH_DRACO("", "generate"), HEADER "0,0,0,0,0,1,2,3\n0,1,0,0,0,1,2,3\n");
}

TEST(a_compressed_gltf_whose_parts_do_not_fit_together_is_refused_with_the_cause) {
    assert_refuses(WITH_DRACO("s/'bufferView':0/'bufferView':9999999/", "pairs"), "an index in it is out of range");
    assert_refuses(WITH_DRACO("s/'bufferView':0,//", "pairs"), "names no buffer view");
    assert_refuses(WITH_DRACO("s/'buffer':0/'buffer':9999999/", "pairs"), "an index in it is out of range");
    assert_refuses(WITH_DRACO("s/'POSITION':2/'POSITION':9999999/", "pairs"), "an index in it is out of range");
    assert_refuses(WITH_DRACO("s/'buffer':0/&,'byteOffset':1/", "pairs"), "reaches past its buffer");
    assert_refuses(WITH_DRACO("s/'POSITION':0}}/'POSITION':5}}/", "pairs"), "compressed data have no POSITION");
    assert_refuses(WITH_DRACO("s/'POSITION':0}}/'NORMAL':0}}/", "pairs"), "compressed data have no POSITION");
    assert_refuses(WITH_DRACO("s/RFJB/AAAA/", "pairs"), "Draco cannot decompress it");
    assert_refuses(WITH_DRACO("s/'byteLength':70/'byteLength':40/", "pairs"), "Draco cannot decompress it");
}

TEST(a_glb_is_read_without_its_images_and_refused_if_it_is_cut_short) {
    struct {
        uint32_t header[5];
        char json[400];
        uint32_t binary_head[2];
        float corners[9];
    } glb = {
        {0x46546C67, 2, sizeof glb, sizeof glb.json, 0x4E4F534A}, "", {36, 0x004E4942}, {0, 0, 0, 1, 0, 0, 0, 2, 3}};
    snprintf(glb.json, sizeof glb.json, "%-399s",
             "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0}],\"images\":[{\"bufferView\":7}],"
             "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
             "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
             "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],\"buffers\":[{\"byteLength\":36}]}");
    glb.json[sizeof glb.json - 1] = ' ';
    save("one.glb", &glb, sizeof glb);
    assert_triangles("one.glb", "0,0,0,1,0,0,0,2,3\n");
    save("one.glb", &glb, sizeof glb - 1);
    assert_refuses("bench pairs one.glb", "it is cut short");
}

TEST(a_mesh_of_another_type_gets_the_list_of_types) {
    assert_refuses("echo '<COLLADA/>' >a.dae; bench pairs a.dae", "must end in .obj, .stl, .ply, .gltf, .glb or .fbx");
    assert_refuses("printf 'MM\\0\\0' >a.3ds; bench pairs a.3ds", "must end in .obj");
}

TEST(a_broken_mesh_is_named) {
    assert_refuses("echo '{\"asset\"' >cut.gltf; bench pairs cut.gltf", "cut.gltf: cannot read this mesh");
    assert_refuses(": >empty.stl; bench pairs empty.stl", "empty.stl: cannot read this mesh");
}

#define BUNNY "/usr/share/glmark2/models/bunny.obj"

TEST(the_stanford_bunny_has_434619_pairs) {
    if (access(BUNNY, R_OK) != 0) skip();
    assert_prints("bench pairs " BUNNY " | grep -c '^0,'", "434619\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(polygons_become_triangles_and_each_triangle_a_box),
        cmocka_unit_test(points_and_lines_are_skipped),
        cmocka_unit_test(stl_and_ply_are_read),
        cmocka_unit_test(node_transforms_apply_from_the_leaf_up),
        cmocka_unit_test(a_mesh_is_read_as_triangles_on_request),
        cmocka_unit_test(a_run_reads_a_mesh_of_triangles_only_once),
        cmocka_unit_test(no_vertex_of_an_obj_is_skipped_however_it_is_written),
        cmocka_unit_test(a_mesh_that_is_too_far_from_the_origin_for_floats_gets_a_note),
        cmocka_unit_test(a_gltf_extension_that_changes_the_geometry_is_refused_by_name),
        cmocka_unit_test(a_gltf_with_a_null_in_a_transform_or_broken_json_or_another_version_is_refused_with_the_cause),
        cmocka_unit_test(gltf_nodes_may_nest_to_any_depth_but_must_form_trees),
        cmocka_unit_test(the_strips_of_a_ply_are_read_with_their_restarts),
        cmocka_unit_test(a_ply_may_have_comments_anywhere_any_types_and_either_byte_order),
        cmocka_unit_test(a_mesh_whose_data_do_not_fit_together_is_refused_with_the_cause),
        cmocka_unit_test(a_ply_with_an_unknown_type_or_a_false_length_is_refused_with_the_cause),
        cmocka_unit_test(a_normal_that_is_nan_does_not_stop_a_ply),
        cmocka_unit_test(an_stl_may_have_any_name_any_letter_case_and_any_lines),
        cmocka_unit_test(a_binary_stl_is_known_by_its_size_whatever_its_header_says),
        cmocka_unit_test(decimals_become_the_nearest_float_in_each_format),
        cmocka_unit_test(a_concave_face_is_covered_exactly_in_each_format),
        cmocka_unit_test(any_skyline_in_any_plane_is_covered_exactly),
        cmocka_unit_test(a_skinned_gltf_mesh_follows_its_joints_and_not_its_node),
        cmocka_unit_test(a_gltf_mesh_is_morphed_by_the_weights_of_its_node_or_else_by_its_own),
        cmocka_unit_test(quantised_positions_strips_and_fans_of_a_gltf_are_read_and_lines_skipped),
        cmocka_unit_test(a_gltf_that_draco_compressed_is_read),
        cmocka_unit_test(a_compressed_gltf_whose_parts_do_not_fit_together_is_refused_with_the_cause),
        cmocka_unit_test(a_glb_is_read_without_its_images_and_refused_if_it_is_cut_short),
        cmocka_unit_test(a_mesh_of_another_type_gets_the_list_of_types),
        cmocka_unit_test(a_broken_mesh_is_named),
        cmocka_unit_test(the_stanford_bunny_has_434619_pairs),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
