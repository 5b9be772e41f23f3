/* Small inputs of the kinds that break collision libraries in the field, with answers worked out on paper. */
#include "../support/literals.h"
#include "set.h"

#include <float.h>
#include <math.h>

#define E 0x1p-20f

/* clang-format off */
#define UPRIGHT {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
#define TURNED {{0.6f, 0.8f, 0}, {-0.8f, 0.6f, 0}, {0, 0, 1}}
#define DIAGONAL_XY {{1, 1, 0}, {-1, 1, 0}, {0, 0, 1}}
#define DIAGONAL_XZ {{1, 0, 1}, {0, 1, 0}, {-1, 0, 1}}
#define SLIGHTLY_LONG {{1.005f, 0, 0}, {0, 1.005f, 0}, {0, 0, 1.005f}}
/* clang-format on */
#define SMALL_CORNER TRIANGLE({0, 0, 0}, {6, 0, 0}, {0, 6, 0})
#define LARGE_CORNER TRIANGLE({0, 0, 0}, {8, 0, 0}, {0, 8, 0})

/* On every target, in both orders, alone and in a batch. */
static void expect_hit(bool hit, carom_geometry a, carom_geometry b) {
    const carom_geometry shapes[2] = {a, b};
    shape_set sets[2] = {make_set(&a, 0, 40), make_set(&b, 0, 40)};
    FOR_EACH_TARGET for (int first = 0; first < 2; first++) {
        uint32_t indices[40], found;
        assert_int_equal(carom_geometry_overlaps(&shapes[first], &shapes[!first]), hit);
        assert_ok(carom_geometries_query(&sets[first].view, &shapes[!first], indices, &found));
        assert_int_equal(found, hit ? 40 : 0);
    }
    release_set(&sets[0]);
    release_set(&sets[1]);
}

static void expect_contact(carom_geometry a, carom_geometry b, carom_contact wanted) {
    carom_contact contact;
    assert_ok(carom_geometry_contact(&a, &b, &contact));
    assert_memory_equal(&contact, &wanted, sizeof contact);
}

TEST(capsules_whose_axes_cross_part_along_the_normal_of_both) {
    const carom_geometry a = CAPSULE({-3, 0, 1}, {3, 0, 1}, 0.25f), b = CAPSULE({1, -2, 1}, {1, 5, 1}, 0.25f);
    expect_hit(true, a, b);
    carom_contact contact;
    assert_ok(carom_geometry_contact(&a, &b, &contact));
    assert_true(contact.depth == 0.5f && contact.normal.x == 0 && contact.normal.y == 0 &&
                fabsf(contact.normal.z) == 1);
}

TEST(parallel_capsules_and_one_of_no_length_touch_exactly) {
    expect_hit(true, CAPSULE({0, 0, 0}, {0, 0, 6}, 2), CAPSULE({3, 4, 2}, {3, 4, 9}, 3));
    expect_hit(false, CAPSULE({0, 0, 0}, {0, 0, 6}, 2), CAPSULE({3, 4 + E, 2}, {3, 4 + E, 9}, 3));
    expect_hit(true, CAPSULE({0, 0, 0}, {0, 0, 0}, 1), CAPSULE({-1, 2, 0}, {5, 2, 0}, 1));
}

TEST(oriented_boxes_touch_exactly_with_parallel_edges_and_edge_on_edge) {
    expect_hit(true, OBB({0, 0, 0}, {2, 1, 1}, TURNED), OBB({0, 0, 2}, {1, 3, 1}, UPRIGHT));
    expect_hit(false, OBB({0, 0, 0}, {2, 1, 1}, TURNED), OBB({0, 0, 2 + E}, {1, 3, 1}, UPRIGHT));
    expect_hit(true, OBB({0, 0, 0}, {1, 1, 4}, DIAGONAL_XY), OBB({2, 0, 0}, {1, 4, 1}, DIAGONAL_XZ));
    expect_hit(false, OBB({0, 0, 0}, {1, 1, 4}, DIAGONAL_XY), OBB({2 + E, 0, 0}, {1, 4, 1}, DIAGONAL_XZ));
}

/* These fail if the part of a filter's bound that grows with the skew is cut tenfold. */
TEST(axes_that_are_a_little_long_make_a_box_a_little_small) {
    const carom_geometry small = OBB({0, 0, 0}, {0.125f, 0.125f, 0.125f}, SLIGHTLY_LONG),
                         large = OBB({0, 0, 0}, {8, 0.125f, 0.125f}, SLIGHTLY_LONG);
    expect_hit(true, small, SPHERE(8.12f, 0, 0, 8));
    expect_hit(true, small, CAPSULE({8.12f, 0, 0}, {8.12f, 0.0625f, 0}, 8));
    expect_hit(false, large, BOX({7.97f, -1, -1}, {9, 1, 1}));
}

TEST(a_flat_box_that_is_tilted_by_a_hair_meets_the_plane_only_along_a_line) {
    const carom_geometry boxes[] = {OBB({0, 0, 0}, {4, 4, 0}, {{1, 0, 0}, {0, 1, 0}, {0x1p-149f, 0, 4}}),
                                    OBB({0, 0, 0}, {4, 4, 0}, {{1, 0, 0}, {0, 1, 0}, {0x1p-100f, 0, 0x1p60f}})};
    for (int k = 0; k < 2; k++) {
        expect_hit(false, boxes[k], TRIANGLE({1, 0, 0}, {2, 0, 0}, {1, 1, 0}));
        expect_hit(true, boxes[k], TRIANGLE({-1, 0, 0}, {2, 0, 0}, {1, 1, 0}));
        expect_hit(false, boxes[k], SEGMENT(1, 0, 2, 1));
        expect_hit(false, boxes[k], BOX({1, 1, 0}, {2, 2, 0}));
        expect_hit(false, boxes[k], OBB({2, 2, 0}, {1, 1, 0}, UPRIGHT));
    }
}

TEST(an_infinite_floor_holds_a_box_that_reaches_beyond_the_floats) {
    expect_hit(true, OBB({0, 1, 0}, {0x1p40f, 1, 1}, {{0x1p-100f, 0, 0}, {0, 1, 0}, {-0x1p-10f, 0, 1}}),
               BOX({0, -1, 0x1p125f}, {INFINITY, 0, 0x1p126f}));
    expect_hit(true, OBB({3e38f, 1, 0}, {3e38f, 1, 1}, {{0.7f, 0, 0.7f}, {0, 1, 0}, {-0.7f, 0, 0.7f}}),
               BOX({0, -1, 1.5e38f}, {INFINITY, 0, 2e38f}));
}

TEST(a_box_too_small_for_the_squares_of_its_faces_has_a_true_contact) {
    const float h = 0x1p-149f, long_axis = 0x1.4p120f;
    const carom_geometry speck = OBB({0, 0, 0}, {h, h, h}, {{long_axis, 0, 0}, {0, long_axis, 0}, {0, 0, long_axis}});
    expect_contact(speck, SPHERE(0, 0, 1, 0.9f), (carom_contact){-INFINITY, {0, 0, 0}});
    carom_contact contact;
    assert_ok(carom_geometry_contact(&speck, &SPHERE(0, 0, 0, 1), &contact));
    assert_true(contact.depth == 1 && hypotf(hypotf(contact.normal.x, contact.normal.y), contact.normal.z) == 1);
}

TEST(coplanar_and_degenerate_triangles_touch_exactly) {
    expect_hit(true, SMALL_CORNER, TRIANGLE({3, 3, 0}, {7, 4, 0}, {4, 7, 0}));
    expect_hit(false, SMALL_CORNER, TRIANGLE({3, 3 + E, 0}, {7, 4, 0}, {4, 7, 0}));
    expect_hit(false, SMALL_CORNER, TRIANGLE({4, 4, 0}, {4, 4, 0}, {4, 4, 0}));
    expect_hit(true, SMALL_CORNER, TRIANGLE({1, 1, -1}, {1, 1, 2}, {1, 1, 5}));
}

TEST(a_triangle_is_touched_at_an_edge_through_its_face_and_at_a_corner_of_a_box) {
    expect_hit(true, LARGE_CORNER, SPHERE(4, -3, 4, 5));
    expect_hit(false, LARGE_CORNER, SPHERE(4, -3, 4 + E, 5));
    expect_hit(true, LARGE_CORNER, CAPSULE({2, 2, -5}, {2, 2, 5}, 0.25f));
    expect_hit(true, TRIANGLE({3, 0, 0}, {0, 3, 0}, {0, 0, 3}), BOX({0, 0, 0}, {1, 1, 1}));
    expect_hit(false, TRIANGLE({3, 0, 0.5f}, {0, 3, 0.5f}, {4, 4, 0.5f}), BOX({0, 0, 0}, {1, 1, 1}));
}

TEST(the_closest_point_of_a_box_with_long_axes_is_in_the_box) {
    carom_point closest;
    assert_ok(carom_obb_closest_point((carom_obb){{0, 0, 0}, {1, 1, 1}, {{2, 0, 0}, {0, 2, 0}, {0, 0, 2}}},
                                      (carom_point){5, 0, 0}, &closest));
    assert_true(closest.x == 0.5f && closest.y == 0 && closest.z == 0);
}

TEST(a_core_inside_a_box_leaves_by_the_nearest_true_face) {
    const carom_geometry ground = BOX({-INFINITY, -INFINITY, -INFINITY}, {INFINITY, 0, INFINITY});
    expect_contact(ground, SPHERE(7, -100, 7, 1), (carom_contact){101, {0, 1, 0}});
    expect_contact(CAPSULE({0, -3, 0}, {5, -1, 0}, 1), ground, (carom_contact){4, {0, -1, 0}});
    expect_contact(OBB({0, 0, 0}, {4, 4, 1}, TURNED), SPHERE(0, 0, 0.5f, 1), (carom_contact){1.5f, {0, 0, 1}});
}

static float sweep(carom_geometry target, carom_sphere sphere, carom_vector move) {
    return carom_geometry_sweep_sphere(&target, sphere, move);
}

TEST(a_moving_sphere_meets_a_sliver_and_not_just_its_plane) {
    const float low = 6 - 0x1p-11f;
    const carom_geometry sliver = TRIANGLE({9, 6, 0}, {9, low, -3}, {9, low, -5});
    assert_true(sweep(sliver, (carom_sphere){9.25f, 4, -4, 0.25f}, (carom_vector){-0.125f, 0, 0}) == INFINITY);
    assert_true(sweep(sliver, (carom_sphere){10, low, -4, 0.25f}, (carom_vector){-1, 0, 0}) == 0.75f);
}

TEST(a_sphere_lands_on_a_huge_floor_when_it_lands_on_a_small_one) {
    static const float sizes[] = {4, 65536, INFINITY};
    for (size_t k = 0; k < COUNT_OF(sizes); k++) {
        const float h = sizes[k];
        assert_true(sweep(BOX({-h, -1, -h}, {h, 0, h}), (carom_sphere){0.3f, 3, 0.7f, 0.5f},
                          (carom_vector){0, -8, 0}) == 5.0f / 16);
    }
}

TEST(a_moving_sphere_meets_an_edge_grazes_a_corner_and_clears_a_face) {
    assert_true(sweep(LARGE_CORNER, (carom_sphere){4, -3, 12, 5}, (carom_vector){0, 0, -16}) == 0.5f);
    assert_true(sweep(LARGE_CORNER, (carom_sphere){-3, -4, 6, 5}, (carom_vector){0, 0, -12}) == 0.5f);
    assert_true(sweep(LARGE_CORNER, (carom_sphere){2, 2, 1 + E, 1}, (carom_vector){3, 0, 0}) == INFINITY);
}

TEST(shapes_in_the_plane_part_within_it_however_deep_they_are) {
    const carom_geometry circle = SPHERE(5, 3, 0, 0.5f);
    expect_contact(BOX({0, 0, 0}, {10, 4, 0}), circle, (carom_contact){1.5f, {0, 1, 0}});
    expect_contact(circle, BOX({0, 0, 0}, {10, 4, 0}), (carom_contact){1.5f, {0, -1, 0}});
    expect_contact(OBB({5, 2, 0}, {2, 5, 0}, {{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}), circle,
                   (carom_contact){1.5f, {0, 1, 0}});
    expect_contact(TRIANGLE({-20, 4, 0}, {30, 4, 0}, {5, -20, 0}), circle, (carom_contact){1.5f, {0, 1, 0}});
    expect_contact(CAPSULE({-3, 0, 0}, {3, 0, 0}, 0.25f), CAPSULE({1, -1, 0}, {1, 5, 0}, 0.25f),
                   (carom_contact){1.5f, {0, 1, 0}});
    carom_contact contact;
    assert_ok(carom_geometry_contact(&SEGMENT(0, 3, 10, 3), &circle, &contact));
    assert_true(contact.depth == 0.5f && fabsf(contact.normal.y) == 1);
    expect_contact(BOX({0, 0, -0.25f}, {10, 4, 0}), circle, (carom_contact){0.5f, {0, 0, 1}});
}

TEST(a_rectangle_needs_no_z_arrays_but_must_leave_out_all_seven) {
    const float x = 1, y = 2, half_x = 3, half_y = 1, cosine = 0, sine = 1, minus_sine = -1;
    carom_geometries set = {CAROM_SHAPE_OBB,
                            {.obbs = {{&x, &y}, {&half_x, &half_y}, {{&cosine, &sine}, {&minus_sine, &cosine}}, 1}}};
    const carom_geometry whole = OBB({1, 2, 0}, {3, 1, 0}, {{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}});
    const uint32_t id = 7;
    carom_world *world;
    carom_geometry stored;
    assert_ok(carom_world_create(NULL, &world));
    assert_ok(carom_world_put(world, &id, &set));
    assert_ok(carom_world_get_geometry(world, id, &stored));
    assert_memory_equal(&stored, &whole, sizeof whole);
    carom_world_destroy(world);

    carom_bvh *bvh;
    carom_ray_hit hit;
    assert_ok(carom_bvh_create(NULL, &set, &bvh));
    assert_ok(carom_bvh_raycast_closest(bvh, (carom_ray){{1, 9, 0}, {0, -1, 0}, 9}, NULL, &hit));
    assert_true(hit.t == 4);
    carom_bvh_destroy(bvh);

    carom_broadphase *broadphase;
    carom_pairs pairs;
    assert_ok(carom_broadphase_create(NULL, &broadphase));
    assert_ok(carom_broadphase_find_touching(broadphase, &set, &set, &pairs));
    assert_int_equal(pairs.count, 1);
    carom_broadphase_destroy(broadphase);

    assert_ok(carom_obbs_validate(&set.as.obbs, NULL));
    set.as.obbs.center[2] = &x;
    assert_int_equal(carom_obbs_validate(&set.as.obbs, NULL), CAROM_INVALID_ARGUMENT);
}

TEST(the_far_plane_of_an_infinite_projection_hides_nothing) {
    shape_set boxes = make_set(&BOX({1, 2, 3}, {4, 5, 6}), 0, 40), spheres = make_set(&SPHERE(1, 2, 3, 4), 0, 40);
    carom_bvh *bvh;
    assert_ok(carom_bvh_create(NULL, &boxes.view, &bvh));
    FOR_EACH_TARGET for (int sign = -1; sign <= 1; sign++) {
        const carom_plane planes[2] = {{{0, 0, 1}, 0.1f}, {{0, 0, 0}, 0.2f * (float)sign}};
        uint32_t indices[40], found[3];
        assert_ok(carom_aabbs_query_frustum(&boxes.view.as.aabbs, planes, 2, indices, &found[0]));
        assert_ok(carom_spheres_query_frustum(&spheres.view.as.spheres, planes, 2, indices, &found[1]));
        assert_ok(carom_bvh_query_frustum(bvh, planes, 2, NULL, indices, 40, &found[2]));
        for (int k = 0; k < 3; k++)
            assert_int_equal(found[k], sign > 0 ? 0 : 40);
        assert_int_equal(carom_sphere_in_frustum((carom_sphere){1, 2, 3, 4}, planes, 2), sign <= 0);
    }
    carom_bvh_destroy(bvh);
    release_set(&boxes);
    release_set(&spheres);
}

TEST(a_ray_that_ends_at_the_largest_float_has_no_normal_on_a_shape_beyond_it) {
    const carom_sphere sphere = {100, 0, 0, 1};
    carom_ray ray = {{0, 0, 0}, {1e-38f, 0, 0}, FLT_MAX};
    const carom_vector none = {0, 0, 0}, normal = carom_sphere_raycast_normal(sphere, ray);
    assert_true(carom_sphere_raycast(sphere, ray) == INFINITY);
    assert_memory_equal(&normal, &none, sizeof none);
    ray.max_t = INFINITY;
    assert_true(carom_sphere_raycast(sphere, ray) == FLT_MAX && carom_sphere_raycast_normal(sphere, ray).x == -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(capsules_whose_axes_cross_part_along_the_normal_of_both),
        cmocka_unit_test(parallel_capsules_and_one_of_no_length_touch_exactly),
        cmocka_unit_test(oriented_boxes_touch_exactly_with_parallel_edges_and_edge_on_edge),
        cmocka_unit_test(axes_that_are_a_little_long_make_a_box_a_little_small),
        cmocka_unit_test(a_flat_box_that_is_tilted_by_a_hair_meets_the_plane_only_along_a_line),
        cmocka_unit_test(an_infinite_floor_holds_a_box_that_reaches_beyond_the_floats),
        cmocka_unit_test(a_box_too_small_for_the_squares_of_its_faces_has_a_true_contact),
        cmocka_unit_test(coplanar_and_degenerate_triangles_touch_exactly),
        cmocka_unit_test(a_triangle_is_touched_at_an_edge_through_its_face_and_at_a_corner_of_a_box),
        cmocka_unit_test(the_closest_point_of_a_box_with_long_axes_is_in_the_box),
        cmocka_unit_test(a_core_inside_a_box_leaves_by_the_nearest_true_face),
        cmocka_unit_test(a_moving_sphere_meets_a_sliver_and_not_just_its_plane),
        cmocka_unit_test(a_sphere_lands_on_a_huge_floor_when_it_lands_on_a_small_one),
        cmocka_unit_test(a_moving_sphere_meets_an_edge_grazes_a_corner_and_clears_a_face),
        cmocka_unit_test(shapes_in_the_plane_part_within_it_however_deep_they_are),
        cmocka_unit_test(a_rectangle_needs_no_z_arrays_but_must_leave_out_all_seven),
        cmocka_unit_test(the_far_plane_of_an_infinite_projection_hides_nothing),
        cmocka_unit_test(a_ray_that_ends_at_the_largest_float_has_no_normal_on_a_shape_beyond_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
