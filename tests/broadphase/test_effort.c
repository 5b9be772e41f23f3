/* Scenes that could make the broadphase quadratic. The statistics count its work, so no test needs a clock. */
#include "../support/testing.h"
#include "mixtures.h"
#include "particles.h"

enum { BOXES = 100000 };

/* Frees the boxes, and returns the pairs' number. */
static size_t expect_no_cliff(box_set set, uint64_t bytes_per_box) {
    carom_broadphase *broadphase;
    carom_pairs found;
    assert_ok(carom_broadphase_create(NULL, &broadphase));
    assert_ok(find_pairs(broadphase, set, NULL, &found));
    for (size_t i = 0; i < found.count; i++)
        assert_true(is_true_pair(set, NULL, found.items[i]));
    const carom_broadphase_statistics did = statistics_of(broadphase);
    assert_in_range(did.copies, did.boxes - did.invalid, 6 * did.boxes);
    assert_in_range(did.candidates, did.pairs, 12 * (did.boxes + did.pairs));
    assert_in_range(did.columns, 8, did.boxes / 30);
    assert_in_range(did.bytes - did.pair_bytes, 1, bytes_per_box * did.boxes);
    carom_broadphase_destroy(broadphase);
    free_boxes(set);
    return found.count;
}

TEST(a_uniform_scene_takes_at_most_80_bytes_of_scratch_a_box) {
    assert_in_range(expect_no_cliff(draw_uniform(1, BOXES), 80), BOXES * 9 / 10, BOXES * 11 / 10);
}

TEST(endless_rods_clusters_and_boxes_of_every_scale_make_no_cliff) {
    expect_no_cliff(draw_scene(2, BOXES, ORDINARY, ENDLESS_ROD, 10), 256);
    expect_no_cliff(draw_scene(3, BOXES, IN_CLUSTER, FAR_AWAY, 1000), 256);
    expect_no_cliff(draw_scene(4, BOXES, ANY_SCALE, ANY_SCALE, 1), 256);
    expect_no_cliff(draw_scene(5, BOXES, POINT, HUGE_BOX, 20000), 256);
}

TEST(crossed_layers_of_rods_make_no_cliff) {
    const box_set set = make_boxes(BOXES, 3);
    for (uint32_t i = 0; i < BOXES; i++) {
        const carom_aabb block = stretch(cube((float)i, (float)i + 1), 2, false, (float)(i % 2), (float)(i % 2) + 0.5f);
        set_box(set, i, stretch(block, i % 2, false, 0, BOXES));
    }
    assert_int_equal(expect_no_cliff(set, 256), 0);
}

TEST(a_row_along_any_axis_makes_no_cliff) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        const box_set set = make_boxes(BOXES, 3);
        for (uint32_t i = 0; i < BOXES; i++)
            set_box(set, i, stretch(cube(0, 1), axis, false, 2.0f * (float)i, 2.0f * (float)i + 1));
        assert_int_equal(expect_no_cliff(set, 80), 0);
    }
}

static carom_broadphase_statistics effort_for_boxes(box_set set) {
    carom_broadphase *broadphase;
    carom_pairs found;
    assert_ok(carom_broadphase_create(NULL, &broadphase));
    assert_ok(find_pairs(broadphase, set, NULL, &found));
    if (set.count <= 5000) assert_true(agrees_with_brute_force(set, NULL, found));
    const carom_broadphase_statistics did = statistics_of(broadphase);
    carom_broadphase_destroy(broadphase);
    free_boxes(set);
    return did;
}

TEST(voxels_and_bricks_that_all_but_touch_are_no_candidates) {
    static const uint32_t sides[] = {10, 17, 46};
    for (uint32_t round = 0; round < 2 * COUNT_OF(sides); round++) {
        const uint32_t side = sides[round / 2], bricks = round % 2;
        const float pitch[3] = {bricks ? 0.4f : 1, bricks ? 0.1f : 1, bricks ? 0.2f : 1};
        const box_set set = make_boxes(side * side * side, 3);
        for (uint32_t i = 0; i < set.count; i++) {
            const uint32_t place[3] = {i % side, i / side % side, i / side / side};
            for (uint32_t k = 0; k < 3; k++) {
                const float bond = k == 0 && bricks && place[1] % 2 ? 0.5f : 0;
                set.min[k][i] = ((float)place[k] + bond) * pitch[k] - 3.3f;
                set.max[k][i] = set.min[k][i] + 0.999f * pitch[k];
            }
        }
        const carom_broadphase_statistics did = effort_for_boxes(set);
        assert_int_equal(did.pairs, 0);
        assert_in_range(did.candidates, 0, did.boxes / 2);
    }
}

TEST(a_fine_scene_within_a_coarse_one_is_parted_from_it_at_once) {
    for (uint32_t count = 1000; count <= BOXES; count *= 10) {
        const box_set set = draw_uniform(count, count);
        for (uint32_t i = 0; i < count; i += 2)
            set_box(set, i, transform_box(get_box(set, i), 0.001f, 5));
        const carom_broadphase_statistics did = effort_for_boxes(set);
        assert_in_range(did.depth, 1, 2);
        assert_in_range(did.candidates, did.pairs, 2 * did.boxes);
    }
}

TEST(sheets_that_the_sample_misses_keep_memory_linear) {
    const box_set set = draw_uniform(6, 4000000);
    for (uint32_t i = 0; i < 32000; i++)
        set_box(set, set.count - 1 - i, stretch(cube(0, 252), i % 3, false, 260 + (float)i, 260.5f + (float)i));
    expect_no_cliff(set, 256);
}

/* The scene is longest along x, which is therefore swept, so that each sheet would lie in every column. Some of the
 * samples miss them. */
TEST(a_grid_is_coarsened_if_large_boxes_were_not_sampled) {
    uint64_t seed_of_sheets = 1;
    for (uint64_t seed = 0; seed < 10; seed++) {
        const box_set set = draw_uniform(seed, 500000);
        for (uint32_t i = 0; i < set.count; i++) {
            const float shift = 30 * (float)(i % 2), place = 200 + (float)i;
            const carom_aabb box = stretch(get_box(set, i), 0, false, set.min[0][i] + shift, set.max[0][i] + shift);
            set_box(set, i,
                    draw_below(&seed_of_sheets, 30) ? box : stretch(cube(0, 126), 0, false, place, place + 0.5f));
        }
        expect_no_cliff(set, 120);
    }
}

TEST(a_heap_of_one_side_costs_nothing_where_the_other_is_absent) {
    const box_set heap = make_boxes(BOXES, 3), others = draw_uniform(7, 1000);
    set_box(others, 0, cube(0, 1));
    carom_broadphase *broadphase;
    carom_pairs found;
    assert_ok(carom_broadphase_create(NULL, &broadphase));
    assert_ok(find_pairs(broadphase, heap, &others, &found));
    assert_int_equal(found.count, BOXES);
    assert_in_range(statistics_of(broadphase).candidates, BOXES, 20 * BOXES);
    carom_broadphase_destroy(broadphase);
    free_boxes(heap);
    free_boxes(others);
}

TEST(twenty_billion_pairs_are_refused_and_their_memory_returned) {
    const box_set heap = make_boxes(200000, 3), few = make_boxes(100, 3);
    carom_broadphase *broadphase;
    carom_pairs found;
    assert_ok(carom_broadphase_create(NULL, &broadphase));
    assert_int_equal(find_pairs(broadphase, heap, NULL, &found), CAROM_LIMIT_EXCEEDED);
    assert_in_range(statistics_of(broadphase).bytes, 1, 256 * heap.count);
    assert_ok(find_pairs(broadphase, few, NULL, &found));
    assert_int_equal(found.count, 4950);
    carom_broadphase_destroy(broadphase);
    free_boxes(heap);
    free_boxes(few);
}

/* Frees the shapes. */
static carom_broadphase_statistics effort_for(shape_set shapes, size_t max_pairs, carom_status expected) {
    const carom_options options = {.size = sizeof options, .max_pairs = max_pairs};
    carom_broadphase *broadphase;
    carom_pairs found;
    assert_ok(carom_broadphase_create(&options, &broadphase));
    assert_int_equal(find_touching(broadphase, shapes, NULL, &found), expected);
    const carom_broadphase_statistics did = statistics_of(broadphase);
    assert_in_range(did.bytes - did.pair_bytes, 1, 256 * shapes.count);
    carom_broadphase_destroy(broadphase);
    free_shapes(shapes);
    return did;
}

TEST(one_huge_or_far_or_slightly_larger_sphere_makes_no_cliff) {
    static const float outliers[][MOST_FIELDS] = {
        {9, 9, 9, 0.5f}, {9, 9, 9, 1e30f}, {1e30f, 9, -1e9f, 0.5f}, {9, 9, 9, 0.95f}};
    static const float densities[] = {0.5f, 5};
    for (size_t d = 0; d < COUNT_OF(densities); d++) {
        uint64_t usual = 0;
        for (size_t i = 0; i < COUNT_OF(outliers); i++) {
            uint64_t seed = 1;
            const shape_set set = draw_particles(&seed, plain_particles(BOXES, densities[d]));
            set_shape(set, 777, outliers[i]);
            const carom_broadphase_statistics did = effort_for(set, 0, CAROM_OK);
            if (i == 0) usual = did.candidates + did.copies;
            assert_in_range(did.candidates + did.copies, usual / 2, usual + usual / 8 + 2 * (uint64_t)BOXES);
        }
    }
}

/* Every fifth shape gets the value in one field. Among spheres, one of the valid ones is huge. */
static uint64_t effort_with_invalid_field(carom_shape shape, uint32_t field, float value) {
    const shape_set set = shapes_of_boxes(shape, draw_uniform(1, BOXES / 5));
    for (uint32_t i = 0; i < set.count; i += 5)
        set.fields[field][i] = value;
    if (shape == CAROM_SHAPE_SPHERE) set_shape(set, 777, (float[MOST_FIELDS]){9, 9, 9, 1e6f});
    const carom_broadphase_statistics did = effort_for(set, 0, CAROM_OK);
    assert_int_equal(did.invalid, did.boxes / 5);
    return did.candidates + did.copies;
}

TEST(the_work_does_not_depend_on_what_makes_a_shape_invalid) {
    static const carom_shape shapes[] = {CAROM_SHAPE_SPHERE, CAROM_SHAPE_SEGMENT};
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        const uint64_t usual = effort_with_invalid_field(shapes[s], 3, NAN);
        assert_int_equal(effort_with_invalid_field(shapes[s], 3, INFINITY), usual);
        assert_int_equal(effort_with_invalid_field(shapes[s], 0, -INFINITY), usual);
        assert_int_equal(effort_with_invalid_field(shapes[s], 1, NAN), usual);
        if (shapes[s] == CAROM_SHAPE_SPHERE) assert_int_equal(effort_with_invalid_field(shapes[s], 3, -1e-30f), usual);
    }
}

TEST(a_clump_of_tiny_spheres_among_dense_ones_makes_no_cliff) {
    uint64_t seed = 1;
    const shape_set set = draw_particles(&seed, plain_particles(BOXES, 5));
    for (uint32_t i = 0; i < set.count; i += 10)
        for (uint32_t k = 0; k < 4; k++)
            set.fields[k][i] /= 1000;
    const carom_broadphase_statistics did = effort_for(set, 0, CAROM_OK);
    assert_in_range(did.candidates, did.pairs, 12 * (did.boxes + did.pairs));
}

TEST(five_billion_pairs_of_spheres_at_one_centre_are_refused) {
    const shape_set set = make_shapes(CAROM_SHAPE_SPHERE, BOXES, 3);
    for (uint32_t i = 0; i < set.count; i++)
        set_shape(set, i, (float[MOST_FIELDS]){1, 2, 3, 0.5f});
    assert_int_equal(effort_for(set, 1 << 20, CAROM_LIMIT_EXCEEDED).pair_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_uniform_scene_takes_at_most_80_bytes_of_scratch_a_box),
        cmocka_unit_test(endless_rods_clusters_and_boxes_of_every_scale_make_no_cliff),
        cmocka_unit_test(crossed_layers_of_rods_make_no_cliff),
        cmocka_unit_test(a_row_along_any_axis_makes_no_cliff),
        cmocka_unit_test(voxels_and_bricks_that_all_but_touch_are_no_candidates),
        cmocka_unit_test(a_fine_scene_within_a_coarse_one_is_parted_from_it_at_once),
        cmocka_unit_test(sheets_that_the_sample_misses_keep_memory_linear),
        cmocka_unit_test(a_grid_is_coarsened_if_large_boxes_were_not_sampled),
        cmocka_unit_test(a_heap_of_one_side_costs_nothing_where_the_other_is_absent),
        cmocka_unit_test(twenty_billion_pairs_are_refused_and_their_memory_returned),
        cmocka_unit_test(one_huge_or_far_or_slightly_larger_sphere_makes_no_cliff),
        cmocka_unit_test(the_work_does_not_depend_on_what_makes_a_shape_invalid),
        cmocka_unit_test(a_clump_of_tiny_spheres_among_dense_ones_makes_no_cliff),
        cmocka_unit_test(five_billion_pairs_of_spheres_at_one_centre_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
