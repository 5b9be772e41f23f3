/* The broadphase as a guest: the host's allocator, limits, stack and floating-point mode. */
#include "../support/allocator.h"
#include "../support/float_modes.h"
#include "../support/schedulers.h"
#include "../support/testing.h"
#include "mixtures.h"

static uint64_t order_of(box_set set) {
    carom_broadphase *broadphase = create_broadphase((carom_options){0});
    carom_pairs found;
    assert_ok(find_pairs(broadphase, set, NULL, &found));
    const uint64_t order = digest_in_order(found);
    carom_broadphase_destroy(broadphase);
    return order;
}

/* False if the call that was to fail never came. */
static bool survives_refusal(box_set set, uint64_t order, uint32_t workers, size_t call) {
    uint64_t seed = call;
    test_allocator allocator = {.refuse_call = call};
    carom_options options = {.size = sizeof options};
    lend_allocator(&options, &allocator);
    lend_shuffled_scheduler(&options, workers, &seed);
    carom_broadphase *broadphase;
    carom_pairs found;
    carom_status status = carom_broadphase_create(&options, &broadphase);
    if (status == CAROM_OK) status = find_pairs(broadphase, set, NULL, &found);
    assert_int_equal(status, allocator.refusals ? CAROM_OUT_OF_MEMORY : CAROM_OK);
    if (broadphase) {
        assert_ok(find_pairs(broadphase, set, NULL, &found));
        assert_int_equal(digest_in_order(found), order);
        assert_int_equal(statistics_of(broadphase).bytes, allocator.bytes);
    }
    carom_broadphase_destroy(broadphase);
    assert_int_equal(allocator.bytes, 0);
    return allocator.refusals;
}

TEST(after_any_refused_allocation_the_object_still_works) {
    const box_set sets[] = {draw_uniform(1, 40), draw_scene(2, 1500, ANY_SCALE, ORDINARY, 3), draw_uniform(3, 9000)};
    for (uint32_t i = 0; i < COUNT_OF(sets); i++) {
        const uint64_t order = order_of(sets[i]);
        size_t call = 1;
        while (survives_refusal(sets[i], order, 1 + i, call))
            call++;
        assert_true(call > 2);
        free_boxes(sets[i]);
    }
}

TEST(a_steady_scene_allocates_nothing_once_warm) {
    test_allocator allocator = {0};
    carom_options options = {0};
    lend_allocator(&options, &allocator);
    carom_broadphase *broadphase = create_broadphase(options);
    size_t warm_calls = 0;
    for (uint64_t frame = 0; frame < 60; frame++) {
        const box_set set = draw_uniform(frame, 8000);
        carom_pairs found;
        assert_ok(find_pairs(broadphase, set, NULL, &found));
        if (frame == 9) warm_calls = allocator.calls;
        free_boxes(set);
    }
    assert_int_equal(allocator.calls, warm_calls);
    carom_broadphase_destroy(broadphase);
}

TEST(max_pairs_is_allowed_and_one_more_is_not) {
    static const uint32_t counts[] = {30, 500, 13000};
    for (uint32_t i = 0; i < COUNT_OF(counts); i++) {
        const box_set set = draw_uniform(i, counts[i]);
        const size_t pairs = count_pairs_by_brute_force(set, NULL);
        for (size_t missing = 0; missing < 2; missing++) {
            uint64_t seed = 1;
            carom_options options = {.max_pairs = pairs - missing};
            lend_shuffled_scheduler(&options, 3, &seed);
            carom_broadphase *broadphase = create_broadphase(options);
            carom_pairs found = {NULL, pairs};
            assert_int_equal(find_pairs(broadphase, set, NULL, &found), missing ? CAROM_LIMIT_EXCEEDED : CAROM_OK);
            assert_int_equal(found.count, pairs);
            carom_broadphase_destroy(broadphase);
        }
        free_boxes(set);
    }
}

TEST(half_an_allocator_is_refused) {
    carom_broadphase *broadphase;
    const carom_options options = {.size = sizeof options, .allocate = test_allocate};
    assert_int_equal(carom_broadphase_create(&options, &broadphase), CAROM_INVALID_ARGUMENT);
}

TEST(any_struct_is_refused_if_it_is_smaller_than_its_first_version) {
    const size_t first_options = offsetof(carom_options, workers) + sizeof(uint32_t);
    const size_t first_statistics = offsetof(carom_world_statistics, is_recording);
    carom_world *world;
    for (size_t size = 1; size < first_options; size++)
        assert_int_equal(carom_world_create(&(carom_options){.size = size}, &world), CAROM_INVALID_ARGUMENT);
    assert_ok(carom_world_create(&(carom_options){.size = first_options}, &world));

    carom_world_statistics statistics = {.events_ticks = 7, .is_recording = 7};
    for (statistics.size = 1; statistics.size < first_statistics; statistics.size++)
        assert_int_equal(carom_world_get_statistics(world, &statistics), CAROM_INVALID_ARGUMENT);
    assert_ok(carom_world_get_statistics(world, &statistics));
    assert_true(statistics.events_ticks == 0 && statistics.is_recording == 7);

    bool hit;
    const carom_ray ray = {.max_t = 1};
    carom_query_filter filter = CAROM_QUERY_FILTER_ALL;
    for (filter.size = 1; filter.size < offsetof(carom_query_filter, context) + sizeof(void *); filter.size++)
        assert_int_equal(carom_bvh_raycast_any(carom_world_bvh(world), ray, &filter, &hit), CAROM_INVALID_ARGUMENT);
    assert_ok(carom_bvh_raycast_any(carom_world_bvh(world), ray, &filter, &hit));
    carom_world_destroy(world);
}

static bool saw_another_mode;

static void *allocate_in_hosts_mode(void *allocator, size_t size, size_t alignment) {
    saw_another_mode |= get_float_mode() != HOSTILE_FLOAT_MODE;
    return test_allocate(allocator, size, alignment);
}

static void run_in_hosts_mode(void *scheduler, uint32_t count, void (*task)(void *, uint32_t), void *data) {
    (void)scheduler;
    for (uint32_t index = 0; index < count; index++) {
        saw_another_mode |= get_float_mode() != HOSTILE_FLOAT_MODE;
        task(data, index);
    }
    saw_another_mode |= get_float_mode() != HOSTILE_FLOAT_MODE;
}

TEST(the_hosts_float_mode_changes_no_pair_and_is_in_force_in_its_callbacks) {
    const box_set set = draw_scene(4, 9000, ORDINARY, INVALID, 50);
    for (uint32_t i = 0; i < set.count; i++)
        set_box(set, i, transform_box(get_box(set, i), 0x1p-135f, 0));
    const uint64_t order = order_of(set);
    test_allocator allocator = {0};
    const carom_options options = {sizeof options, 0,    &allocator,        allocate_in_hosts_mode,
                                   test_release,   NULL, run_in_hosts_mode, 2};
    carom_pairs found;
    set_float_mode(HOSTILE_FLOAT_MODE);
    carom_broadphase *broadphase = create_broadphase(options);
    const carom_status status = find_pairs(broadphase, set, NULL, &found);
    saw_another_mode |= get_float_mode() != HOSTILE_FLOAT_MODE;
    set_float_mode(USUAL_FLOAT_MODE);
    assert_ok(status);
    assert_false(saw_another_mode);
    assert_int_equal(digest_in_order(found), order);
    carom_broadphase_destroy(broadphase);
    free_boxes(set);
}

TEST(a_size_of_0_means_the_first_version_of_any_struct) {
    test_allocator allocator = {0};
    carom_options options = {0};
    lend_allocator(&options, &allocator);
    options.size = 0;
    carom_world *world;
    carom_broadphase *broadphase;
    assert_ok(carom_world_create(&options, &world));
    assert_ok(carom_broadphase_create(&options, &broadphase));
    assert_true(allocator.calls > 0);

    carom_world_statistics of_world = {.events_ticks = 7, .is_recording = 7};
    carom_broadphase_statistics of_broadphase = {.pair_bytes = 7};
    assert_ok(carom_world_get_statistics(world, &of_world));
    assert_ok(carom_broadphase_get_statistics(broadphase, &of_broadphase));
    assert_true(of_world.events_ticks == 0 && of_world.is_recording == 7 && of_broadphase.pair_bytes == 0);

    bool hit;
    assert_ok(carom_bvh_raycast_any(carom_world_bvh(world), (carom_ray){.max_t = 1}, &(carom_query_filter){0}, &hit));
    carom_broadphase_destroy(broadphase);
    carom_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_any_refused_allocation_the_object_still_works),
        cmocka_unit_test(a_steady_scene_allocates_nothing_once_warm),
        cmocka_unit_test(max_pairs_is_allowed_and_one_more_is_not),
        cmocka_unit_test(half_an_allocator_is_refused),
        cmocka_unit_test(any_struct_is_refused_if_it_is_smaller_than_its_first_version),
        cmocka_unit_test(the_hosts_float_mode_changes_no_pair_and_is_in_force_in_its_callbacks),
        cmocka_unit_test(a_size_of_0_means_the_first_version_of_any_struct),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
