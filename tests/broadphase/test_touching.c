/* carom_broadphase_find_touching. */
#include "../support/allocator.h"
#include "../support/float_modes.h"
#include "../support/guard_pages.h"
#include "../support/schedulers.h"
#include "../support/testing.h"
#include "mixtures.h"
#include "particles.h"

#ifdef SANITIZED
enum { SMALL_ROUNDS = 144, LARGE_ROUNDS = 2, PARTICLE_ROUNDS = 12, PATH_SHAPES = 1500 };
#else
enum { SMALL_ROUNDS = 288, LARGE_ROUNDS = 8, PARTICLE_ROUNDS = 120, PATH_SHAPES = 9000 };
#endif

static void expect_scratch_within_limit(carom_broadphase_statistics did) {
    assert_in_range(did.bytes - did.pair_bytes, 0, 256 * did.boxes + 40 * 1024);
}

/* Every target, each with another number of workers, must give one order and the same statistics, which are returned.
 * Brute force checks the first target. */
static carom_broadphase_statistics check_everywhere(shape_set a, const shape_set *b, uint64_t round) {
    static const uint32_t worker_counts[] = {2, 3, 64};
    carom_broadphase_statistics first = {0};
    uint64_t order = 0, seed = round;
    FOR_EACH_TARGET {
        carom_options options = {0};
        if (target_index) lend_shuffled_scheduler(&options, worker_counts[(round + target_index) % 3], &seed);
        if (target_index == 1 && round % 4 == 0) lend_threads(&options, 2);
        carom_broadphase *const broadphase = create_broadphase(options);
        carom_pairs found;
        assert_ok(find_touching(broadphase, a, b, &found));
        const carom_broadphase_statistics did = statistics_of(broadphase);
        const uint64_t digest = digest_in_order(found) + did.invalid + did.columns + did.copies + did.candidates;
        assert_int_equal(did.pairs, found.count);
        if (target_index == 0) {
            first = did;
            order = digest;
        }
        if (digest != order || (target_index == 0 && !touch_as_brute_force_says(a, b, found)))
            fail_msg("round %d is wrong on %s", (int)round, carom_target_name());
        carom_broadphase_destroy(broadphase);
    }
    if (a.count && (!b || b->count))
        assert_int_equal(first.invalid, count_invalid_shapes(a) + (b ? count_invalid_shapes(*b) : 0));
    expect_scratch_within_limit(first);
    return first;
}

static void check_mixture(uint64_t round, carom_shape a_shape, const carom_shape *b_shape, uint32_t count) {
    uint64_t seed = round * 1000003 + count;
    const uint32_t dimensions = a_shape == CAROM_SHAPE_SEGMENT || draw_below(&seed, 3) == 0 ? 2 : 3;
    const uint32_t split = b_shape ? draw_below(&seed, count + 1) : 0;
    const mixture mix = draw_mixture(&seed, count, dimensions);
    const shape_set a = shapes_of_boxes(a_shape, draw_boxes(&seed, &mix, count - split, dimensions));
    const shape_set b = shapes_of_boxes(b_shape ? *b_shape : a_shape,
                                        draw_boxes(&seed, &mix, split, round % 5 ? dimensions : 5 - dimensions));
    check_everywhere(a, b_shape ? &b : NULL, round);
    free_shapes(a);
    free_shapes(b);
}

TEST(small_mixtures_of_any_shape_and_any_two_shapes_agree_with_brute_force) {
    for (uint64_t round = 0, seed = 1; round < SMALL_ROUNDS; round++) {
        const carom_shape a = (carom_shape)(round % SHAPE_KINDS), b = (carom_shape)(round / SHAPE_KINDS % SHAPE_KINDS);
        check_mixture(round, a, round / 36 % 4 == 3 ? NULL : &b, draw_below(&seed, draw_below(&seed, 200) + 1));
    }
}

TEST(mixtures_of_spheres_and_of_segments_agree_with_brute_force) {
    for (uint64_t round = 0, seed = 2; round < SMALL_ROUNDS / 2; round++) {
        const carom_shape shape = round % 2 ? CAROM_SHAPE_SPHERE : CAROM_SHAPE_SEGMENT;
        check_mixture(round, shape, round % 3 ? NULL : &shape, draw_below(&seed, round < LARGE_ROUNDS ? 10000 : 700));
    }
}

TEST(large_sets_of_the_other_shapes_agree_with_brute_force) {
    for (carom_shape shape = CAROM_SHAPE_CAPSULE; shape <= CAROM_SHAPE_TRIANGLE; shape++) {
        const shape_set many = shapes_of_boxes(shape, draw_scene(shape, 8200, ORDINARY, ON_LATTICE, 5));
        const shape_set some = shapes_of_boxes(shape - 2, draw_scene(shape, 200, ORDINARY, INVALID, 50));
        assert_true(check_everywhere(many, &some, shape).pairs > 0);
        free_shapes(many);
        free_shapes(some);
    }
}

/* The cell list copies no sphere twice. */
static bool used_the_cell_list(carom_broadphase_statistics did) {
    return did.copies <= did.boxes && did.candidates > 8 * did.boxes;
}

TEST(dense_spheres_with_ties_and_outliers_agree_with_brute_force) {
    uint32_t cell_lists = 0;
    for (uint64_t round = 0; round < PARTICLE_ROUNDS; round++) {
        uint64_t seed = round;
        const uint32_t count = 1024 + draw_below(&seed, round % 12 == 11 ? 12000 : round % 2 ? 1500 : 200);
        const shape_set set = draw_particles(&seed, draw_particle_recipe(&seed, count));
        cell_lists += used_the_cell_list(check_everywhere(set, NULL, round));
        free_shapes(set);
    }
    assert_in_range(cell_lists, PARTICLE_ROUNDS / 3, PARTICLE_ROUNDS - 1);
}

static shape_set make_lattice(uint32_t side, float radius) {
    const shape_set set = make_shapes(CAROM_SHAPE_SPHERE, side * side * side, 3);
    for (uint32_t i = 0; i < set.count; i++) {
        const uint32_t x = i % side, y = i / side % side, z = i / side / side;
        set_shape(set, i, (float[MOST_FIELDS]){(float)x, (float)y, (float)z, radius});
    }
    return set;
}

TEST(a_lattice_of_spheres_touches_along_its_edges_and_not_at_one_ulp_less) {
    const float radii[] = {0.5f, nextafterf(0.5f, 0), 1, nextafterf(1, 0)};
    const size_t edges = (size_t)3 * 12 * 12 * 11, diagonals = (size_t)6 * 12 * 11 * 11 + (size_t)4 * 11 * 11 * 11;
    const size_t expected[] = {edges, 0, edges + diagonals + (size_t)3 * 12 * 12 * 10, edges + diagonals};
    for (uint32_t i = 0; i < COUNT_OF(radii); i++) {
        const shape_set set = make_lattice(12, radii[i]);
        assert_int_equal(check_everywhere(set, NULL, i).pairs, expected[i]);
        free_shapes(set);
    }
}

/* Scaling by a power of two keeps every tie. The scales lie on both sides of the radii that the cell list takes, and
 * reach from denormals to squares that overflow. At the larger offset, neighbours are one ulp apart. */
TEST(a_lattice_of_spheres_has_the_same_pairs_at_any_scale_and_offset) {
    static const float scales[] = {0x1p-149f, 0x1p-41f, 0x1p-40f, 0x1p+40f, 0x1p+41f, 0x1p+103f};
    static const float offsets[] = {-5, 0x1p+24f - 12};
    const size_t within_two = (size_t)3 * 11 * 11 * (10 + 9) + (size_t)6 * 11 * 10 * 10 + (size_t)4 * 10 * 10 * 10;
    for (uint32_t round = 0; round < COUNT_OF(scales) * COUNT_OF(offsets); round++) {
        const shape_set set = make_lattice(11, 1);
        for (uint32_t k = 0; k < 4; k++)
            for (uint32_t i = 0; i < set.count; i++)
                set.fields[k][i] = (set.fields[k][i] + (k < 3 ? offsets[round % 2] : 0)) * scales[round / 2];
        assert_int_equal(check_everywhere(set, NULL, round).pairs, within_two);
        free_shapes(set);
    }
}

TEST(spheres_at_one_centre_all_pair) {
    const shape_set set = make_lattice(11, 1);
    for (uint32_t k = 0; k < 3; k++)
        memset(set.fields[k], 0, set.count * sizeof(float));
    assert_int_equal(check_everywhere(set, NULL, 0).pairs, set.count * (set.count - 1) / 2);
    free_shapes(set);
}

TEST(the_segments_of_a_zigzag_touch_only_their_neighbours) {
    const shape_set set = make_shapes(CAROM_SHAPE_SEGMENT, 3000, 2);
    for (uint32_t i = 0; i < set.count; i++)
        set_shape(set, i,
                  (float[MOST_FIELDS]){0.1f * (float)i, (float)(i % 2), 0.1f * (float)(i + 1), (float)(1 - i % 2)});
    assert_int_equal(check_everywhere(set, NULL, 0).pairs, set.count - 1);
    free_shapes(set);
}

TEST(the_triangles_of_a_mesh_touch_where_they_share_a_corner) {
    enum { SIDE = 20 };
    const shape_set set = make_shapes(CAROM_SHAPE_TRIANGLE, 2 * SIDE * SIDE, 3);
    for (uint32_t i = 0; i < set.count; i++) {
        const uint32_t u = i / 2 % SIDE, v = i / 2 / SIDE,
                       corners[3][2] = {{u + 1, v}, {u, v + 1}, {u + i % 2, v + i % 2}};
        float fields[MOST_FIELDS] = {0};
        for (size_t c = 0; c < 3; c++) {
            fields[3 * c] = 0.3f * (float)corners[c][0];
            fields[3 * c + 1] = 0.3f * (float)corners[c][1];
            fields[3 * c + 2] = sinf(fields[3 * c]) * cosf(fields[3 * c + 1]);
        }
        set_shape(set, i, fields);
    }
    /* Six triangles meet at an inner corner, three on a side, and two at two of the four outer corners. Two triangles
     * that share an edge meet at two corners. */
    const uint32_t at_corners = 15 * (SIDE - 1) * (SIDE - 1) + 3 * 4 * (SIDE - 1) + 2;
    assert_int_equal(check_everywhere(set, NULL, 0).pairs, at_corners - (3 * SIDE * SIDE - 2 * SIDE));
    free_shapes(set);
}

/* One set for each path through the call: the test of all pairs; the columns with spheres, with segments and with the
 * bounds of capsules; and the cell list. */
enum { PATHS = 5 };
static shape_set set_for_path(uint32_t path) {
    static const carom_shape shapes[] = {CAROM_SHAPE_SPHERE, CAROM_SHAPE_SPHERE, CAROM_SHAPE_SEGMENT,
                                         CAROM_SHAPE_CAPSULE};
    uint64_t seed = path;
    particle_recipe dense = plain_particles(PATH_SHAPES, 3);
    dense.outliers = 20;
    return path < COUNT_OF(shapes) ? shapes_of_boxes(shapes[path], draw_uniform(path, path ? PATH_SHAPES : 60))
                                   : draw_particles(&seed, dense);
}

static carom_status find_with(carom_options options, shape_set set, uint64_t *order, size_t *count) {
    carom_broadphase *const broadphase = create_broadphase(options);
    carom_pairs found = {0};
    const carom_status status = find_touching(broadphase, set, NULL, &found);
    *order = digest_in_order(found);
    *count = found.count;
    carom_broadphase_destroy(broadphase);
    return status;
}

TEST(max_pairs_counts_the_pairs_that_touch_and_not_their_boxes) {
    for (uint32_t path = 0; path < PATHS; path++) {
        const shape_set set = set_for_path(path);
        uint64_t order, limited_order, seed = 1;
        size_t count, limited_count;
        assert_ok(find_with((carom_options){0}, set, &order, &count));
        carom_options options = {.max_pairs = count};
        lend_shuffled_scheduler(&options, 1 + path % 2, &seed);
        assert_ok(find_with(options, set, &limited_order, &limited_count));
        assert_int_equal(limited_order, order);
        options.max_pairs--;
        assert_int_equal(find_with(options, set, &limited_order, &limited_count), CAROM_LIMIT_EXCEEDED);
        free_shapes(set);
    }
}

TEST(after_too_many_pairs_the_object_still_works) {
    for (uint32_t path = 0; path < PATHS; path++) {
        const shape_set set = set_for_path(path);
        shape_set half = set;
        half.count /= 2;
        uint64_t order, seed = 1;
        size_t count;
        assert_ok(find_with((carom_options){0}, half, &order, &count));
        carom_options options = {.max_pairs = count + 1};
        lend_shuffled_scheduler(&options, 2, &seed);
        carom_broadphase *const broadphase = create_broadphase(options);
        carom_pairs found;
        assert_int_equal(find_touching(broadphase, set, NULL, &found), CAROM_LIMIT_EXCEEDED);
        assert_ok(find_touching(broadphase, half, NULL, &found));
        assert_int_equal(digest_in_order(found), order);
        carom_broadphase_destroy(broadphase);
        free_shapes(set);
    }
}

TEST(after_any_refused_allocation_the_object_still_works_and_once_warm_it_allocates_nothing) {
    for (uint32_t path = 0; path < PATHS; path++) {
        const shape_set set = set_for_path(path);
        uint64_t order, seed = 1;
        size_t count;
        assert_ok(find_with((carom_options){0}, set, &order, &count));
        for (size_t call = 2, refusals = 1; refusals; call++) {
            test_allocator allocator = {.refuse_call = call};
            carom_options options = {0};
            lend_allocator(&options, &allocator);
            lend_shuffled_scheduler(&options, 2, &seed);
            carom_broadphase *const broadphase = create_broadphase(options);
            carom_pairs found;
            const carom_status status = find_touching(broadphase, set, NULL, &found);
            refusals = allocator.refusals;
            allocator.refuse_call = 0;
            assert_int_equal(status, refusals ? CAROM_OUT_OF_MEMORY : CAROM_OK);
            assert_ok(find_touching(broadphase, set, NULL, &found));
            assert_int_equal(digest_in_order(found), order);
            const size_t warm_calls = allocator.calls;
            assert_ok(find_touching(broadphase, set, NULL, &found));
            assert_int_equal(allocator.calls, warm_calls);
            carom_broadphase_destroy(broadphase);
            assert_int_equal(allocator.bytes, 0);
        }
        free_shapes(set);
    }
}

TEST(neither_the_hosts_float_mode_nor_what_follows_the_arrays_changes_a_pair) {
    for (uint32_t path = 0; path < PATHS; path++) {
        shape_set set = set_for_path(path), guarded = set;
        guarded.count = set.count -= 1 + path;
        const size_t size = set.count * sizeof(float);
        for (uint32_t k = 0; k < MOST_FIELDS; k++)
            if (set.fields[k]) guarded.fields[k] = memcpy(allocate_guarded(size), set.fields[k], size);
        uint64_t order, guarded_order;
        size_t count;
        assert_ok(find_with((carom_options){0}, set, &order, &count));
        FOR_EACH_TARGET {
            set_float_mode(HOSTILE_FLOAT_MODE);
            const carom_status status = find_with((carom_options){0}, guarded, &guarded_order, &count);
            const bool restored = get_float_mode() == HOSTILE_FLOAT_MODE;
            set_float_mode(USUAL_FLOAT_MODE);
            assert_true(status == CAROM_OK && restored);
            assert_int_equal(guarded_order, order);
        }
        for (uint32_t k = 0; k < MOST_FIELDS; k++)
            if (set.fields[k]) release_guarded(guarded.fields[k], size);
        free_shapes(set);
    }
}

TEST(bad_arguments_are_refused) {
    const shape_set set = make_lattice(2, 0.5f);
    const carom_geometries good = geometries_from(set, 0);
    carom_geometries unknown = good, no_radii = good, too_many = good;
    unknown.shape = (carom_shape)SHAPE_KINDS;
    no_radii.as.spheres.radius = NULL;
    too_many.as.spheres.count = CAROM_MAX_BOXES;
    carom_broadphase *const broadphase = create_broadphase((carom_options){0});
    carom_pairs found;
    assert_int_equal(carom_broadphase_find_touching(NULL, &good, NULL, &found), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_broadphase_find_touching(broadphase, NULL, &good, &found), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_broadphase_find_touching(broadphase, &good, NULL, NULL), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_broadphase_find_touching(broadphase, &unknown, NULL, &found), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_broadphase_find_touching(broadphase, &good, &unknown, &found), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_broadphase_find_touching(broadphase, &good, &no_radii, &found), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_broadphase_find_touching(broadphase, &good, &too_many, &found), CAROM_LIMIT_EXCEEDED);
    assert_ok(carom_broadphase_find_touching(broadphase, &good, NULL, &found));
    assert_int_equal(found.count, 12);
    carom_broadphase_destroy(broadphase);
    free_shapes(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_mixtures_of_any_shape_and_any_two_shapes_agree_with_brute_force),
        cmocka_unit_test(mixtures_of_spheres_and_of_segments_agree_with_brute_force),
        cmocka_unit_test(large_sets_of_the_other_shapes_agree_with_brute_force),
        cmocka_unit_test(dense_spheres_with_ties_and_outliers_agree_with_brute_force),
        cmocka_unit_test(a_lattice_of_spheres_touches_along_its_edges_and_not_at_one_ulp_less),
        cmocka_unit_test(a_lattice_of_spheres_has_the_same_pairs_at_any_scale_and_offset),
        cmocka_unit_test(spheres_at_one_centre_all_pair),
        cmocka_unit_test(the_segments_of_a_zigzag_touch_only_their_neighbours),
        cmocka_unit_test(the_triangles_of_a_mesh_touch_where_they_share_a_corner),
        cmocka_unit_test(max_pairs_counts_the_pairs_that_touch_and_not_their_boxes),
        cmocka_unit_test(after_too_many_pairs_the_object_still_works),
        cmocka_unit_test(after_any_refused_allocation_the_object_still_works_and_once_warm_it_allocates_nothing),
        cmocka_unit_test(neither_the_hosts_float_mode_nor_what_follows_the_arrays_changes_a_pair),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
