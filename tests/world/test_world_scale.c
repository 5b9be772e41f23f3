/* Large and long scenes. Effort is judged by the statistics, never by the clock. */
#include "../pairs/event_model.h"
#include "stage.h"

TEST(tiles_on_a_layer_that_ignores_itself_are_never_compared) {
    carom_world *world = create_world(NULL);
    assert_ok(carom_world_set_layers_collide(world, 0, 0, false));
    for (uint32_t id = 0; id < 256 * 256; id++) {
        const float x = (float)(id & 255), y = (float)(id >> 8);
        put_box(world, id, (carom_aabb){{x, y, 0}, {x + 1, y + 1, 0}});
    }
    for (int frame = 0; frame < 3; frame++) {
        assert_step(world, 0, 0, 0);
        assert_int_equal(statistics_of(world).candidates, 0);
    }
    assert_int_equal(statistics_of(world).awake, 0);
    put_sphere(world, UINT32_MAX, (carom_sphere){100, 100, 0, 0.5f});
    set_layer(world, UINT32_MAX, 1);
    assert_step(world, 4, 0, 0);
    assert_int_equal(statistics_of(world).candidates, 4);
    carom_world_destroy(world);
}

TEST(bullets_at_one_point_pair_only_with_the_player) {
    enum { BULLETS = 100000 };
    carom_world *world = create_world(NULL);
    assert_ok(carom_world_set_layers_collide(world, 0, 0, false));
    for (uint32_t id = 0; id <= BULLETS; id++)
        put_sphere(world, id, (carom_sphere){1, 2, 3, 0.1f});
    set_layer(world, 500, 1);
    for (int frame = 0; frame < 4; frame++) {
        put_cube(world, 500, 0, 4 + (float)frame);
        assert_step(world, frame ? 0 : BULLETS, frame ? BULLETS : 0, 0);
        assert_int_equal(statistics_of(world).candidates, BULLETS);
    }
    remove_one(world, 500);
    assert_step(world, 0, 0, BULLETS);
    carom_world_destroy(world);
}

TEST(far_too_many_pairs_are_refused_in_little_memory_and_the_world_still_works) {
    test_allocator allocator = {0};
    carom_options options = {.max_pairs = 1000};
    lend_allocator(&options, &allocator);
    carom_world *world = create_world(&options);
    for (uint32_t id = 0; id < 20000; id++)
        put_cube(world, id, 0, 1);
    assert_int_equal(carom_world_step(world, &(carom_events){0}), CAROM_LIMIT_EXCEEDED);
    assert_in_range(allocator.peak_bytes, 1, 64 << 20);
    for (uint32_t id = 3; id < 20000; id++)
        remove_one(world, id);
    assert_step(world, 3, 0, 0);
    carom_world_destroy(world);
}

enum { CROWD = 5000 };

/* The broadphase knows nothing of rest, so it is an oracle for a crowd that is too large for brute force. The ids
 * below loners do not pair with each other. */
static void check_crowd(carom_world *world, carom_broadphase *broadphase, const carom_aabbs *boxes, uint32_t loners,
                        event_model *model) {
    carom_pairs pairs;
    assert_ok(carom_broadphase_find(broadphase, boxes, &pairs));
    contact *now = calloc(pairs.count + 1, sizeof *now);
    size_t count = 0;
    for (size_t i = 0; i < pairs.count; i++)
        if (pairs.items[i].b >= loners) now[count++].pair = pairs.items[i];
    const carom_events events = step_world(world);
    carom_slots slots;
    assert_ok(carom_world_slots(world, &slots));
    check_events(model, now, count, &events, &slots);
}

/* The crowd arrives a few at a time, so that its tree grows by splitting. Some jump about; then most leave. */
TEST(a_crowd_that_wakes_and_rests_bit_by_bit_keeps_its_pairs) {
    static float fields[6][CROWD];
    carom_aabbs boxes = {{fields[0], fields[1], fields[2]}, {fields[3], fields[4], fields[5]}, 0};
    carom_world *world = create_world(NULL);
    carom_broadphase *broadphase;
    assert_ok(carom_broadphase_create(NULL, &broadphase));
    event_model model = {0};
    uint64_t seed = 1;
    for (uint32_t frame = 0; frame < 330; frame++) {
        for (int k = 0; k < 25; k++) {
            if (frame >= 240 && boxes.count > 600) {
                remove_one(world, --boxes.count);
                remove_one(world, --boxes.count);
                continue;
            }
            const uint32_t id = frame < 240 && boxes.count < CROWD ? boxes.count++ : draw_below(&seed, boxes.count);
            const carom_aabb box = draw_box(&seed, 25);
            for (int axis = 0; axis < 3; axis++) {
                fields[axis][id] = box.min[axis];
                fields[3 + axis][id] = box.max[axis];
            }
            put_box(world, id, box);
        }
        check_crowd(world, broadphase, &boxes, 0, &model);
        assert_in_range(statistics_of(world).awake, 0, 25 * 17);
    }
    free(model.contacts);
    carom_broadphase_destroy(broadphase);
    carom_world_destroy(world);
}

/* All are put each frame. The share that moves decides how the world finds its pairs with the rest. */
TEST(a_level_keeps_its_pairs_whatever_share_of_it_moves) {
    enum { COUNT = 33000, LONERS = 9000 };
    static const uint32_t one_in[] = {1, 3, 3, 3, 500, 3, 1};
    static float fields[6][COUNT];
    static uint32_t ids[COUNT];
    const carom_aabbs boxes = {{fields[0], fields[1], fields[2]}, {fields[3], fields[4], fields[5]}, COUNT};
    carom_world *world = create_world(NULL);
    carom_broadphase *broadphase;
    assert_ok(carom_broadphase_create(NULL, &broadphase));
    assert_ok(carom_world_set_layers_collide(world, 7, 7, false));
    event_model model = {0};
    uint64_t seed = 1;
    for (uint32_t frame = 0; frame < COUNT_OF(one_in); frame++) {
        for (uint32_t id = 0; id < COUNT; id += one_in[frame]) {
            const carom_aabb box = draw_box(&seed, 60);
            ids[id] = id;
            for (int axis = 0; axis < 3; axis++) {
                fields[axis][id] = box.min[axis];
                fields[3 + axis][id] = box.max[axis];
            }
        }
        assert_ok(carom_world_put_aabbs(world, ids, &boxes));
        assert_ok(carom_world_set_layer(world, ids, LONERS, 7));
        check_crowd(world, broadphase, &boxes, LONERS, &model);
        if (frame == 2) assert_int_equal(statistics_of(world).awake, COUNT / 3);
    }
    free(model.contacts);
    carom_broadphase_destroy(broadphase);
    carom_world_destroy(world);
}

TEST(objects_that_are_put_unchanged_cost_no_search) {
    carom_world *world = create_world(NULL);
    for (int frame = 0; frame < 3; frame++) {
        uint64_t seed = 1;
        for (uint32_t id = 0; id < CROWD; id++)
            put_box(world, id, draw_box(&seed, 25));
        step_world(world);
    }
    const carom_world_statistics last = statistics_of(world);
    assert_true(last.pairs > CROWD && last.awake == 0 && last.candidates == 0);
    carom_world_destroy(world);
}

TEST(a_query_with_many_hits_lists_the_lowest_in_order) {
    enum { COUNT = 30000 };
    static uint32_t ids[COUNT];
    carom_world *world = create_world(NULL);
    uint64_t seed = 1;
    for (uint32_t id = 0; id < COUNT; id++)
        put_box(world, 3 * id, draw_box(&seed, 99));
    step_world(world);
    for (uint32_t capacity = COUNT, found; capacity > 0; capacity /= 7) {
        assert_ok(carom_world_query_aabb(world, (carom_aabb){{0}, {100, 100, 100}}, 1, ids, capacity, &found));
        assert_int_equal(found, COUNT);
        for (uint32_t i = 0; i < capacity; i++)
            assert_int_equal(ids[i], 3 * i);
    }
    carom_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_on_a_layer_that_ignores_itself_are_never_compared),
        cmocka_unit_test(bullets_at_one_point_pair_only_with_the_player),
        cmocka_unit_test(far_too_many_pairs_are_refused_in_little_memory_and_the_world_still_works),
        cmocka_unit_test(a_crowd_that_wakes_and_rests_bit_by_bit_keeps_its_pairs),
        cmocka_unit_test(a_level_keeps_its_pairs_whatever_share_of_it_moves),
        cmocka_unit_test(objects_that_are_put_unchanged_cost_no_search),
        cmocka_unit_test(a_query_with_many_hits_lists_the_lowest_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
