/* What an engine asks of a world beyond events: masks, fresh queries, a moving origin, and control of memory. */
#include "stage.h"

static void set_mask(carom_world *world, uint32_t id, uint64_t category, uint64_t mask) {
    assert_ok(carom_world_set_mask(world, &id, 1, category, mask));
}

static void put_crowd(carom_world *world, uint32_t first_id, uint32_t end_id, float side) {
    uint64_t seed = first_id;
    for (uint32_t id = first_id; id < end_id; id++)
        put_box(world, id, draw_box(&seed, side));
}

TEST(two_objects_pair_only_if_each_ones_category_meets_the_others_mask) {
    const uint64_t high = UINT64_C(1) << 63, low = UINT64_C(1) << 17;
    carom_world *world = create_world(NULL);
    for (uint32_t id = 1; id <= 3; id++)
        put_cube(world, id, 0, 1);
    set_mask(world, 1, high, low);
    set_mask(world, 2, low, high);
    set_mask(world, 3, low, 1);
    const carom_events events = step_world(world);
    assert_true(events.enter.count == 1 && events.enter.items[0].a == 1 && events.enter.items[0].b == 2);
    carom_world_destroy(world);
}

/* The bullets are too few to dominate, and no two have the same mask. First all are new; then they rest, and some
 * move; then all do. */
TEST(bullets_at_one_point_whose_masks_leave_each_other_out_take_linear_effort) {
    enum { BULLETS = 20000, OTHERS = 50000, PLAYER = BULLETS + OTHERS };
    static const uint32_t movers[] = {BULLETS, 0, 0, 1000, 1000, BULLETS};
    carom_world *world = create_world(NULL);
    for (uint32_t id = BULLETS; id < PLAYER; id++)
        put_cube(world, id, (float)(2 * id), (float)(2 * id + 1));
    put_cube(world, PLAYER, 0, 9);
    for (uint32_t frame = 0; frame < COUNT_OF(movers); frame++) {
        for (uint32_t id = 0; id < movers[frame]; id++) {
            put_sphere(world, id, (carom_sphere){1, 2, (float)frame / 8, 1});
            set_mask(world, id, 2, 1 | (uint64_t)id << 2);
        }
        assert_step(world, frame ? 0 : BULLETS, frame ? BULLETS : 0, 0);
        assert_in_range(statistics_of(world).candidates, movers[frame], 20 * PLAYER);
    }
    carom_world_destroy(world);
}

TEST(the_candidates_within_a_resting_group_do_not_count_against_a_step_of_other_objects) {
    enum { PARTS = 1600 };
    carom_world *world = create_world(&(carom_options){.size = sizeof(carom_options), .max_pairs = 1000});
    for (uint32_t id = 0; id < PARTS; id++) {
        put_cube(world, id, 0, 1);
        assert_ok(carom_world_set_group(world, &id, 1, 7));
        if (id % 100 == 99) assert_step(world, 0, 0, 0);
    }
    for (uint32_t frame = 0; frame < 23; frame++) {
        for (uint32_t k = 0; frame >= 20 && k < PARTS; k++)
            put_cube(world, PARTS + k, (float)(100 + 3 * k + frame), (float)(101 + 3 * k + frame));
        assert_step(world, 0, 0, 0);
    }
    carom_world_destroy(world);
}

TEST(a_mask_for_an_unknown_id_leaves_no_trace) {
    carom_world *world = create_world(NULL);
    const uint64_t bytes = statistics_of(world).bytes;
    assert_int_equal(carom_world_set_mask(world, &(uint32_t){1}, 1, 2, 3), CAROM_INVALID_ARGUMENT);
    assert_int_equal(statistics_of(world).bytes, bytes);
    carom_world_destroy(world);
}

TEST(masks_that_no_object_has_any_more_take_no_memory) {
    carom_world *world = create_world(NULL);
    put_cube(world, 1, 0, 1);
    put_cube(world, 2, 0, 1);
    set_mask(world, 2, 5, 3);
    assert_step(world, 1, 0, 0);
    uint64_t early_bytes = 0, category, mask;
    for (uint64_t k = 0; k < 50000; k++) {
        set_mask(world, 1, 1, k << 1 | 1);
        if (k == 5000) early_bytes = statistics_of(world).bytes;
    }
    assert_int_equal(statistics_of(world).bytes, early_bytes);
    assert_ok(carom_world_get_mask(world, 2, &category, &mask));
    assert_true(category == 5 && mask == 3);
    assert_step(world, 0, 1, 0);
    carom_world_destroy(world);
}

TEST(a_ray_sees_a_sphere_from_one_sync_to_the_next_and_no_event_does) {
    const carom_ray ray = {{-5, 0, 0}, {1, 0, 0}, 10};
    carom_world *world = create_world(NULL);
    put_cube(world, 1, 0.5f, 1);
    step_world(world);
    carom_ray_hit hit;
    put_sphere(world, 2, (carom_sphere){0, 0, 0, 1});
    assert_ok(carom_world_sync_queries(world));
    remove_one(world, 2);
    assert_ok(carom_world_raycast_closest(world, ray, CAROM_ALL_LAYERS, &hit));
    assert_true(hit.id == 2 && hit.t == 4);
    assert_ok(carom_world_sync_queries(world));
    assert_ok(carom_world_raycast_closest(world, ray, CAROM_ALL_LAYERS, &hit));
    assert_true(isinf(hit.t));
    assert_step(world, 0, 0, 0);
    carom_world_destroy(world);
}

/* So many queries build the trees of the awake objects, from which each sync must then take its object. */
TEST(queries_follow_each_of_many_single_moves_among_awake_objects) {
    enum { COUNT = 3000 };
    carom_world *world = create_world(NULL);
    for (uint32_t id = 0; id < COUNT; id++)
        put_cube(world, id, (float)(2 * id), (float)(2 * id + 1));
    step_world(world);
    for (uint32_t id = 0, seen, found; id < COUNT; id++) {
        const float before = (float)(2 * id), after = -before - 2;
        put_cube(world, id, after, after + 1);
        assert_ok(carom_world_sync_queries(world));
        assert_ok(carom_world_query_point(world, (carom_point){before, before, before}, 1, &seen, 1, &found));
        assert_int_equal(found, 0);
        assert_ok(carom_world_query_point(world, (carom_point){after, after, after}, 1, &seen, 1, &found));
        assert_true(found == 1 && seen == id);
        assert_ok(
            carom_world_query_aabb(world, (carom_aabb){{-1e9f, -1e9f, -1e9f}, {1e9f, 1e9f, 1e9f}}, 1, NULL, 0, &found));
        assert_int_equal(found, COUNT);
    }
    assert_step(world, 0, 0, 0);
    carom_world_destroy(world);
}

TEST(a_shift_wakes_nothing_though_its_rounding_makes_and_breaks_pairs) {
    carom_world *world = create_world(NULL);
    put_cube(world, 1, 0, 1);
    put_cube(world, 2, 1.125f, 2);
    put_sphere(world, 3, (carom_sphere){8.25f, 0, 0, 0.25f});
    put_sphere(world, 4, (carom_sphere){8.75f, 0, 0, 0.25f});
    assert_step(world, 1, 0, 0);
    assert_step(world, 0, 1, 0);
    assert_int_equal(carom_world_shift(world, (carom_vector){INFINITY, 0, 0}), CAROM_INVALID_ARGUMENT);
    assert_ok(carom_world_shift(world, (carom_vector){0x1p23f, 0x1p23f, 0x1p23f}));
    const carom_events events = step_world(world);
    assert_true(events.enter.count == 1 && events.enter.items[0].a == 1 && events.exit.count == 1);
    assert_int_equal(statistics_of(world).awake, 0);
    assert_step(world, 0, 1, 0);
    assert_int_equal(statistics_of(world).candidates, 0);
    carom_world_destroy(world);
}

TEST(the_only_pair_of_still_objects_stays_after_the_shift_that_made_it) {
    carom_world *world = create_world(NULL);
    put_cube(world, 1, 0, 1);
    put_cube(world, 2, 1 + 0x1p-10f, 2);
    for (uint32_t frame = 0; frame < 3; frame++)
        assert_step(world, 0, 0, 0);
    assert_int_equal(statistics_of(world).awake, 0);
    assert_ok(carom_world_shift(world, (carom_vector){0x1p20f, 0x1p20f, 0x1p20f}));
    assert_step(world, 1, 0, 0);
    assert_step(world, 0, 1, 0);
    carom_world_destroy(world);
}

/* The queries before the sync build trees of the objects where they were. */
TEST(queries_follow_a_shift_that_was_pending_in_a_snapshot_once_it_is_synced) {
    enum { COUNT = 100 };
    const carom_aabb before = {{0, 0, 0}, {10, 10, 10}}, after = {{50, 0, 0}, {60, 10, 10}};
    carom_world *world = create_world(NULL);
    put_crowd(world, 0, COUNT, 9);
    step_world(world);
    assert_ok(carom_world_shift(world, (carom_vector){50, 0, 0}));
    assert_ok(carom_world_trim(world)); /* which saves and loads */
    uint32_t found;
    for (uint32_t query = 0; query < 64; query++) {
        assert_ok(carom_world_query_aabb(world, before, CAROM_ALL_LAYERS, NULL, 0, &found));
        assert_int_equal(found, COUNT);
    }
    assert_ok(carom_world_sync_queries(world));
    assert_ok(carom_world_query_aabb(world, after, CAROM_ALL_LAYERS, NULL, 0, &found));
    assert_int_equal(found, COUNT);
    carom_world_destroy(world);
}

TEST(after_a_reserve_no_put_allocates) {
    enum { COUNT = 20000 };
    test_allocator allocator = {0};
    carom_options options = {0};
    lend_allocator(&options, &allocator);
    carom_world *world = create_world(&options);
    assert_int_equal(carom_world_reserve(world, CAROM_MAX_OBJECTS + 1, 0), CAROM_LIMIT_EXCEEDED);
    assert_int_equal(carom_world_reserve(world, 1, (size_t)1 << 27), CAROM_LIMIT_EXCEEDED);
    assert_ok(carom_world_reserve(world, COUNT, COUNT));
    for (uint32_t first = 0; first < COUNT; first += 1000) {
        step_world(world);
        const size_t calls = allocator.calls;
        put_crowd(world, first, first + 1000, 50);
        assert_int_equal(allocator.calls, calls);
    }
    carom_world_destroy(world);
}

/* A level is unloaded, and a pile comes and goes. The few that are left came last. */
TEST(neither_a_copy_nor_a_trimmed_world_keeps_the_memory_of_a_peak_of_pairs) {
    enum { LEVEL = 30000, PILE = 600, FEW = 1000 };
    carom_world *world = create_world(NULL), *fresh = create_world(NULL), *copy = create_world(NULL);
    put_crowd(world, 0, LEVEL, 60);
    put_crowd(world, LEVEL, LEVEL + FEW, 16);
    put_crowd(fresh, LEVEL, LEVEL + FEW, 16);
    step_world(world);
    for (uint32_t id = 0; id < LEVEL; id++)
        remove_one(world, id);
    step_world(world);
    assert_ok(carom_world_trim(world));
    put_crowd(world, 0, PILE, 0);
    assert_true(step_world(world).enter.count >= PILE * (PILE - 1) / 2);
    for (uint32_t id = 0; id < PILE; id++)
        remove_one(world, id);
    step_world(world);
    step_world(fresh);
    const carom_world_statistics usual = statistics_of(fresh);
    assert_true(statistics_of(world).bytes > 10 * usual.bytes);
    assert_ok(carom_world_copy(copy, world));
    assert_in_range(statistics_of(copy).bytes, 1, 2 * usual.bytes);
    assert_ok(carom_world_trim(world));
    assert_step(world, 0, usual.pairs, 0);
    assert_in_range(statistics_of(world).bytes, 1, usual.bytes * 3 / 2);
    carom_world_destroy(world);
    carom_world_destroy(fresh);
    carom_world_destroy(copy);
}

TEST(missing_arguments_and_unknown_ids_and_shapes_are_refused) {
    carom_world *world = create_world(NULL);
    const uint32_t id = 1;
    uint32_t found;
    uint64_t word;
    carom_geometry geometry;
    const carom_status statuses[] = {carom_world_put(world, &id, NULL),
                                     carom_world_put(world, &id, &(carom_geometries){.shape = (carom_shape)6}),
                                     carom_world_put_each(NULL, &id, &(carom_geometry){0}, 1),
                                     carom_world_put_each(world, NULL, &(carom_geometry){0}, 1),
                                     carom_world_put_each(world, &id, NULL, 1),
                                     carom_world_put_each(world, &id, &(carom_geometry){.shape = (carom_shape)6}, 1),
                                     carom_world_get_geometry(world, id, &geometry),
                                     carom_world_set_mask(world, &id, 1, 2, 3),
                                     carom_world_set_mask(world, NULL, 1, 2, 3),
                                     carom_world_get_mask(world, id, &word, &word),
                                     carom_world_list(world, NULL, 1, &found),
                                     carom_world_sync_queries(NULL),
                                     carom_world_shift(NULL, (carom_vector){0, 0, 0}),
                                     carom_world_reserve(NULL, 1, 1),
                                     carom_world_trim(NULL),
                                     carom_world_save(world, NULL, 0, NULL)};
    for (size_t k = 0; k < COUNT_OF(statuses); k++)
        assert_int_equal(statuses[k], CAROM_INVALID_ARGUMENT);
    carom_world_destroy(world);
}

TEST(a_segment_follows_a_shift_along_z) {
    const float zero = 0, one = 1, two = 2;
    const carom_geometries segment = {CAROM_SHAPE_SEGMENT, {.segments = {&zero, &zero, &two, &zero, 1}}};
    carom_world *world = create_world(NULL);
    assert_ok(carom_world_put(world, &(uint32_t){1}, &segment));
    assert_ok(carom_world_put_spheres(world, &(uint32_t){2}, &(carom_spheres){&one, &one, &zero, &one, 1}));
    assert_int_equal(step_world(world).enter.count, 1);
    assert_ok(carom_world_shift(world, (carom_vector){0, 0, 8}));
    assert_int_equal(step_world(world).stay.count, 1);
    carom_geometry moved;
    assert_ok(carom_world_get_geometry(world, 1, &moved));
    assert_int_equal(moved.shape, CAROM_SHAPE_CAPSULE);
    assert_memory_equal(&moved.as.capsule, (&(carom_capsule){{0, 0, 8}, {2, 0, 8}, 0}), sizeof(carom_capsule));
    carom_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_objects_pair_only_if_each_ones_category_meets_the_others_mask),
        cmocka_unit_test(bullets_at_one_point_whose_masks_leave_each_other_out_take_linear_effort),
        cmocka_unit_test(the_candidates_within_a_resting_group_do_not_count_against_a_step_of_other_objects),
        cmocka_unit_test(a_mask_for_an_unknown_id_leaves_no_trace),
        cmocka_unit_test(masks_that_no_object_has_any_more_take_no_memory),
        cmocka_unit_test(a_ray_sees_a_sphere_from_one_sync_to_the_next_and_no_event_does),
        cmocka_unit_test(queries_follow_each_of_many_single_moves_among_awake_objects),
        cmocka_unit_test(a_shift_wakes_nothing_though_its_rounding_makes_and_breaks_pairs),
        cmocka_unit_test(the_only_pair_of_still_objects_stays_after_the_shift_that_made_it),
        cmocka_unit_test(queries_follow_a_shift_that_was_pending_in_a_snapshot_once_it_is_synced),
        cmocka_unit_test(after_a_reserve_no_put_allocates),
        cmocka_unit_test(neither_a_copy_nor_a_trimmed_world_keeps_the_memory_of_a_peak_of_pairs),
        cmocka_unit_test(missing_arguments_and_unknown_ids_and_shapes_are_refused),
        cmocka_unit_test(a_segment_follows_a_shift_along_z),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
