#include "../pairs/event_model.h"
#include "../support/schedulers.h"
#include "stage.h"

enum { COUNT = 20000, TASKS = 6, PROBES = 20 };

/* After the first frame, one object in four moves. */
static uint64_t play_frame(carom_world *world, uint32_t frame) {
    uint64_t seed = frame;
    for (uint32_t id = 0; id < COUNT; id += frame ? 4 : 1)
        put_box(world, id, draw_box(&seed, 43));
    const carom_events events = step_world(world);
    carom_slots slots;
    assert_ok(carom_world_slots(world, &slots));
    return fold_events(0, &events, &slots);
}

TEST(real_threads_give_the_same_events_and_slots) {
    carom_options options = {0};
    lend_threads(&options, 3);
    carom_world *threaded = create_world(&options), *plain = create_world(NULL);
    for (uint32_t frame = 0; frame < 4; frame++)
        assert_int_equal(play_frame(threaded, frame), play_frame(plain, frame));
    carom_world_destroy(threaded);
    carom_world_destroy(plain);
}

typedef struct inquiry {
    const carom_world *world;
    uint64_t answers[TASKS];
} inquiry;

/* One task reads the whole world beside the queries of the others. */
static void ask(void *data, uint32_t index) {
    inquiry *const shared = data;
    uint64_t seed = index, answer = 0;
    if (index == 1) {
        carom_world *copy;
        REQUIRE(carom_world_create(NULL, &copy) == CAROM_OK && carom_world_copy(copy, shared->world) == CAROM_OK);
        REQUIRE(carom_world_digest(copy, &answer) == CAROM_OK);
        carom_world_destroy(copy);
    }
    for (int probe = 0; probe < PROBES; probe++) {
        const carom_aabb box = draw_box(&seed, 43);
        const carom_ray ray = {{box.min[0], box.min[1], box.min[2]}, {1, -2, 3}, 9};
        uint32_t lowest = 0, found;
        carom_ray_hit hit;
        REQUIRE(carom_world_query_aabb(shared->world, box, CAROM_ALL_LAYERS, &lowest, 1, &found) == CAROM_OK);
        REQUIRE(carom_world_raycast_closest(shared->world, ray, CAROM_ALL_LAYERS, &hit) == CAROM_OK);
        answer = ((answer * 31 + found) * 31 + lowest) * 31 + hit.id;
    }
    shared->answers[index] = answer;
}

TEST(queries_on_several_threads_allocate_nothing_and_agree_with_those_on_one) {
    test_allocator allocator = {0};
    carom_options options = {0};
    lend_allocator(&options, &allocator);
    carom_world *world = create_world(&options);
    for (uint32_t frame = 0; frame < 4; frame++) {
        play_frame(world, frame);
        const size_t calls = allocator.calls;
        inquiry together = {.world = world}, alone = {.world = world};
        run_on_threads(NULL, TASKS, ask, &together);
        for (uint32_t index = 0; index < TASKS; index++)
            ask(&alone, index);
        assert_memory_equal(together.answers, alone.answers, sizeof alone.answers);
        assert_int_equal(allocator.calls, calls);
    }
    carom_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_threads_give_the_same_events_and_slots),
        cmocka_unit_test(queries_on_several_threads_allocate_nothing_and_agree_with_those_on_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
