#include "../support/float_modes.h"
#include "stage.h"

enum { A = 1, B = 2 };

/* Each story is told on every target, with A and B awake and with them at rest. */
static void tell(void (*story)(carom_world *world)) {
    FOR_EACH_TARGET {
        for (int pause = 0; pause <= 40; pause += 40) {
            carom_world *world = create_world(NULL);
            put_cube(world, B, 1, 3);
            put_cube(world, A, 0, 2);
            const carom_events events = step_world(world);
            assert_true(events.enter.count == 1 && events.enter.items[0].a == A && events.enter.items[0].b == B);
            for (int frame = 0; frame < pause; frame++)
                assert_step(world, 0, 1, 0);
            assert_int_equal(statistics_of(world).awake, pause ? 0 : 2);
            story(world);
            carom_world_destroy(world);
        }
    }
}

static void remove_b(carom_world *world) {
    remove_one(world, B);
    assert_step(world, 0, 0, 1);
    assert_step(world, 0, 0, 0);
}

static void remove_both(carom_world *world) {
    assert_ok(carom_world_remove(world, (const uint32_t[]){A, B, A}, 3));
    assert_step(world, 0, 0, 1);
    assert_step(world, 0, 0, 0);
    assert_int_equal(statistics_of(world).objects, 0);
}

TEST(removing_one_or_both_gives_one_exit) {
    tell(remove_b);
    tell(remove_both);
}

static void put_b_again(carom_world *world) {
    for (int times = 1; times <= 3; times++) {
        for (int time = 0; time < times; time++) {
            remove_one(world, B);
            put_cube(world, B, 1, 3);
        }
        assert_step(world, 1, 0, 1);
        carom_slots slots;
        assert_ok(carom_world_slots(world, &slots));
        assert_int_not_equal(slots.enter[0], slots.exit[0]);
    }
}

TEST(an_id_that_is_removed_and_put_again_exits_and_enters) { tell(put_b_again); }

static void change_layers(carom_world *world) {
    for (uint32_t a = 0; a < CAROM_LAYER_COUNT; a++)
        for (uint32_t b = a; b < CAROM_LAYER_COUNT; b++)
            assert_ok(carom_world_set_layers_collide(world, a, b, a == 0 && b == 31));
    set_layer(world, B, 5);
    assert_step(world, 0, 0, 1);
    set_layer(world, B, 31);
    assert_step(world, 1, 0, 0);
    for (int frame = 0; frame < 40; frame++)
        assert_step(world, 0, 1, 0);
    assert_ok(carom_world_set_layers_collide(world, 31, 0, false));
    assert_step(world, 0, 0, 1);
}

TEST(a_layer_or_the_matrix_gives_events_though_nothing_moves) { tell(change_layers); }

static void change_groups(carom_world *world) {
    assert_ok(carom_world_set_group(world, (const uint32_t[]){A, B}, 2, 9));
    assert_step(world, 0, 0, 1);
    put_sphere(world, B, (carom_sphere){1, 1, 1, 1});
    assert_step(world, 0, 0, 0);
    assert_ok(carom_world_set_group(world, (const uint32_t[]){B}, 1, 8));
    assert_step(world, 1, 0, 0);
}

TEST(a_shared_group_parts_a_pair_and_outlasts_a_change_of_shape) { tell(change_groups); }

static void spoil_b(carom_world *world) {
    put_cube(world, B, 1, NAN);
    assert_step(world, 0, 0, 1);
    put_sphere(world, B, (carom_sphere){3, 3, 3, 1.7f}); /* its bounds reach A, but the corner is 1.73 away */
    assert_step(world, 0, 0, 0);
    carom_object object;
    assert_ok(carom_world_get_object(world, B, &object));
    assert_true(object.aabb.min[0] <= 1.3f && object.aabb.min[0] > 1.29f && object.aabb.max[2] < 4.71f);
}

TEST(an_invalid_shape_and_a_near_miss_touch_nothing) { tell(spoil_b); }

static void let_others_come_and_go(carom_world *world) {
    for (uint32_t frame = 0; frame < 1000; frame++) {
        put_cube(world, 100 + frame, 10 + 2 * (float)frame, 11 + 2 * (float)frame);
        if (frame >= 30) remove_one(world, 100 + frame - 30);
        assert_step(world, 0, 1, 0);
    }
}

TEST(resting_is_not_leaving) { tell(let_others_come_and_go); }

static void edit_while_reading(carom_world *world) {
    const carom_events events = step_world(world);
    remove_one(world, B);
    for (uint32_t id = 10; id < 300; id++)
        put_cube(world, id, 0, 1);
    assert_true(events.stay.items[0].a == A && events.stay.items[0].b == B);
    uint32_t ids[2], found;
    assert_ok(carom_world_query_point(world, (carom_point){1, 1, 1}, CAROM_ALL_LAYERS, ids, 2, &found));
    assert_true(found == 2 && ids[0] == A && ids[1] == B);
}

TEST(edits_change_neither_events_nor_queries_until_the_next_step) { tell(edit_while_reading); }

static void make_bad_calls(carom_world *world) {
    const uint32_t with_unknown[] = {A, 77};
    const float zero = 0;
    const carom_spheres point = {&zero, &zero, &zero, &zero, 1};
    const carom_ray ray = {{0}, {1}, 1};
    uint32_t found;
    const carom_status statuses[] = {
        carom_world_remove(world, with_unknown, 2),
        carom_world_remove(world, NULL, 1),
        carom_world_set_layer(world, with_unknown, 2, 3),
        carom_world_set_layer(world, with_unknown, 1, 32),
        carom_world_set_group(world, with_unknown, 2, 3),
        carom_world_set_layers_collide(world, 0, 32, false),
        carom_world_toggle_layers_collide(world, 32, 0),
        carom_world_get_layers_collide(world, 0, 0, NULL),
        carom_world_put_spheres(world, NULL, &point),
        carom_world_put_spheres(NULL, with_unknown, &point),
        carom_world_put_spheres(world, with_unknown, &(carom_spheres){&zero, &zero, &zero, NULL, 1}),
        carom_world_put_spheres_strided(world, with_unknown, &point, 0),
        carom_world_put_aabbs(world, with_unknown, NULL),
        carom_world_put_aabbs(world, with_unknown, &(carom_aabbs){{&zero, &zero, &zero}, {&zero, &zero, NULL}, 1}),
        carom_world_get_object(world, 77, &(carom_object){0}),
        carom_world_step(world, NULL),
        carom_world_slots(world, NULL),
        carom_world_copy(world, NULL),
        carom_world_digest(world, NULL),
        carom_world_get_statistics(world, &(carom_world_statistics){.size = 1}),
        carom_world_query_point(world, (carom_point){0}, 1, NULL, 1, &found),
        carom_world_raycast_closest(world, ray, 1, NULL),
        carom_world_raycast_any(world, ray, 1, NULL),
        carom_world_raycast_all(world, ray, 1, NULL, 1, &found),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        assert_int_equal(statuses[i], CAROM_INVALID_ARGUMENT);
    const carom_spheres too_many = {&zero, &zero, &zero, &zero, CAROM_MAX_OBJECTS + 1};
    assert_int_equal(carom_world_put_spheres(world, with_unknown, &too_many), CAROM_LIMIT_EXCEEDED);
    assert_ok(carom_world_copy(world, world));
    assert_step(world, 0, 1, 0);
}

TEST(a_bad_call_is_refused_and_does_nothing) { tell(make_bad_calls); }

static void watch_the_digest(carom_world *world) {
    uint64_t digests[6];
    for (int k = 0; k < 6; k++) {
        if (k == 1) put_cube(world, B, 1, 3.5f);
        if (k == 2) set_layer(world, B, 1);
        if (k == 3) assert_ok(carom_world_set_group(world, (const uint32_t[]){B}, 1, 1));
        if (k == 4) assert_ok(carom_world_toggle_layers_collide(world, 8, 9));
        if (k == 5) put_cube(world, A, -0.0f, 2);
        step_world(world);
        assert_ok(carom_world_digest(world, &digests[k]));
        for (int earlier = 0; earlier < k; earlier++)
            assert_int_equal(digests[earlier] == digests[k], earlier == 4);
    }
}

TEST(the_digest_follows_shapes_layers_groups_and_the_matrix_but_not_the_sign_of_zero) { tell(watch_the_digest); }

static void copy_into_a_smaller_limit(carom_world *world) {
    put_cube(world, 3, 0, 3);
    step_world(world);
    carom_world *small = create_world(&(carom_options){.max_pairs = 2});
    assert_int_equal(carom_world_copy(small, world), CAROM_LIMIT_EXCEEDED);
    assert_step(small, 0, 0, 0);
    carom_world_destroy(small);
}

TEST(a_copy_keeps_its_own_limit) { tell(copy_into_a_smaller_limit); }

static uint64_t tick(void *ticks) {
    assert_int_equal(get_float_mode(), HOSTILE_FLOAT_MODE);
    return ++*(uint64_t *)ticks;
}

static void *allocate_in_hosts_mode(void *allocator, size_t size, size_t alignment) {
    assert_int_equal(get_float_mode(), HOSTILE_FLOAT_MODE);
    return test_allocate(allocator, size, alignment);
}

TEST(the_clock_and_the_allocator_run_in_the_hosts_float_mode) {
    const carom_options options = {
        .allocator = &(test_allocator){0}, .allocate = allocate_in_hosts_mode, .release = test_release};
    uint64_t ticks = 0;
    set_float_mode(HOSTILE_FLOAT_MODE);
    carom_world *world = create_world(&options);
    assert_ok(carom_world_set_clock(world, tick, &ticks));
    put_cube(world, A, 0, 2);
    put_cube(world, B, 1, 3);
    step_world(world);
    set_float_mode(USUAL_FLOAT_MODE);
    const carom_world_statistics last = statistics_of(world);
    assert_true(last.prepare_ticks && last.find_ticks && last.events_ticks);
    const uint64_t of_recorder = 1; /* which counts for no stage */
    assert_int_equal(last.prepare_ticks + last.find_ticks + last.events_ticks + of_recorder, ticks - 1);
    carom_world_destroy(world);
}

TEST(debris_that_ignores_itself_meets_a_still_level_after_each_refused_allocation) {
    enum { TILES = 256, FEW = 10, DEBRIS = 1000 };
    for (size_t call = 1, refusals = 1; refusals > 0; call++) {
        test_allocator allocator = {0};
        carom_options options = {0};
        lend_allocator(&options, &allocator);
        carom_world *world = create_world(&options);
        assert_ok(carom_world_set_layers_collide(world, 1, 1, false));
        assert_ok(carom_world_set_layers_collide(world, 0, 0, call % 2));
        for (uint32_t id = 0; id < TILES; id++) {
            put_cube(world, id, (float)id * 5, (float)id * 5 + 1);
            set_layer(world, id, 1);
        }
        for (uint32_t frame = 0; frame < 4; frame++) {
            for (uint32_t i = 0; i < FEW; i++)
                put_cube(world, DEBRIS + i, (float)(i * 5 + frame % 2), (float)(i * 5 + frame % 2) + 1);
            step_world(world);
        }
        remove_one(world, DEBRIS);
        for (uint32_t i = 1; i < TILES; i++)
            put_cube(world, DEBRIS + i, (float)i * 5, (float)i * 5 + 1);
        allocator.refuse_call = allocator.calls + (call + 1) / 2;
        carom_events events;
        if (carom_world_step(world, &events) == CAROM_OUT_OF_MEMORY) events = step_world(world);
        assert_int_equal(events.enter.count, TILES - FEW);
        assert_int_equal(events.stay.count, FEW - 1);
        assert_int_equal(events.exit.count, 1);
        refusals = allocator.refusals;
        carom_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(removing_one_or_both_gives_one_exit),
        cmocka_unit_test(an_id_that_is_removed_and_put_again_exits_and_enters),
        cmocka_unit_test(a_layer_or_the_matrix_gives_events_though_nothing_moves),
        cmocka_unit_test(a_shared_group_parts_a_pair_and_outlasts_a_change_of_shape),
        cmocka_unit_test(an_invalid_shape_and_a_near_miss_touch_nothing),
        cmocka_unit_test(resting_is_not_leaving),
        cmocka_unit_test(edits_change_neither_events_nor_queries_until_the_next_step),
        cmocka_unit_test(a_bad_call_is_refused_and_does_nothing),
        cmocka_unit_test(the_digest_follows_shapes_layers_groups_and_the_matrix_but_not_the_sign_of_zero),
        cmocka_unit_test(a_copy_keeps_its_own_limit),
        cmocka_unit_test(the_clock_and_the_allocator_run_in_the_hosts_float_mode),
        cmocka_unit_test(debris_that_ignores_itself_meets_a_still_level_after_each_refused_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
