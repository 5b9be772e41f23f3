#include "shell.h"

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
        "\\357\\273\\277v 0.5 0 0", "  v\\t0.5  0 0 ",     "v .5 0 0", "v 0.5 0 0 # 2",
        "v 0.5 0 0 1 1 1 1",        "v 0.5 \\\\\\r\\n0 0",
    };
    for (size_t i = 0; i < COUNT_OF(first_lines); i++) {
        char line[256];
        snprintf(line, sizeof line, "printf '%s\\nv 1 0 0\\nv 1 2 3\\nv 9 9 9\\n f 1 2 3' >a.obj; bench generate a.obj",
                 first_lines[i]);
        assert_prints(line, HEADER "0,0,0.5,0,0,1,2,3\n");
    }
    assert_refuses("printf 'v 0 0 0\\nv 1 0\\n' >flat.obj; bench pairs flat.obj", "line 2: a vertex has 2 numbers");
}

TEST(a_mesh_that_is_too_far_from_the_origin_for_floats_gets_a_note) {
    assert_exits(
        0, "printf 'v 5000000.1 0 0\\nv 5000000.4 0 0\\nv 5000000.1 0.3 0\\nf 1 2 3' >far.obj; bench pairs far.obj");
    assert_holds(shell_err, "note: far.obj: rounding to float");
}

TEST(a_gltf_extension_that_changes_the_geometry_is_refused_by_name) {
    assert_refuses("echo '{\"extensionsRequired\":[\"KHR_texture_transform\",\"KHR_mesh_quantization\"]}' >a.gltf;"
                   "bench pairs a.gltf",
                   "extension KHR_mesh_quantization");
    assert_refuses("printf 'glTF%016d{\"extensionsUsed\":[\"EXT_mesh_gpu_instancing\"]}' 0 >a.glb; bench pairs a.glb",
                   "extension EXT_mesh_gpu_instancing");
}

TEST(a_gltf_with_a_null_in_a_transform_or_with_loose_json_is_refused_with_the_cause) {
    assert_refuses("echo '{\"nodes\":[{\"translation\":[null,2,3.5]}]}' >a.gltf; bench pairs a.gltf",
                   "a node's translation is not all numbers");
    assert_refuses("echo '{\"nodes\":[{},]}' >a.gltf; bench pairs a.gltf", "its JSON is not valid");
}

#define NODES(count, children)                                                                                         \
    "awk 'BEGIN { printf \"{\\\"asset\\\":{\\\"version\\\":\\\"2.0\\\"},\\\"scenes\\\":[{\\\"nodes\\\":[0]}],"         \
    "\\\"nodes\\\":[\"; for (i = 1; i < " #count "; i++) printf \"{\\\"children\\\":[%s]},\", " children ";"           \
    "print \"{}]}\" }' >nodes.gltf; bench pairs nodes.gltf"

TEST(gltf_nodes_past_the_limits_are_refused) {
    assert_refuses(NODES(20000, "i"), "nested more than 1000 deep");
    assert_refuses(NODES(3, "0"), "nested more than 1000 deep");
    assert_refuses(NODES(60, "i \",\" i"), "more than 4194304 nodes");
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
        cmocka_unit_test(a_gltf_with_a_null_in_a_transform_or_with_loose_json_is_refused_with_the_cause),
        cmocka_unit_test(gltf_nodes_past_the_limits_are_refused),
        cmocka_unit_test(a_mesh_of_another_type_gets_the_list_of_types),
        cmocka_unit_test(a_broken_mesh_is_named),
        cmocka_unit_test(the_stanford_bunny_has_434619_pairs),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
