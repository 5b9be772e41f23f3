#include "../pairs/event_model.h"
#include "../support/painted_stack.h"
#include "../support/schedulers.h"
#include "stage.h"

enum { COUNT = 20000, TASKS = 6, PROBES = 20 };

/* After the first frame, one object in four moves. */
static void play_frame(carom_world *world, uint32_t frame) {
    uint64_t seed = frame;
    for (uint32_t id = 0; id < COUNT; id += frame ? 4 : 1)
        put_box(world, id, draw_box(&seed, 43));
    step_world(world);
}

enum { CROWD = 52000 };

typedef struct body {
    uint32_t id;
    float fields[7];
} body;

typedef struct counted_scheduler {
    carom_options lent;
    uint32_t calls;
} counted_scheduler;

static void count_and_run(void *scheduler, uint32_t count, void (*task)(void *, uint32_t), void *data) {
    counted_scheduler *const counted = scheduler;
    counted->calls++;
    counted->lent.parallel_for(counted->lent.scheduler, count, task, data);
}

/* Large enough for every stage to be shared. Each frame puts in another way. */
static void edit_crowd(carom_world *world, uint32_t frame, bool has_capsules) {
    static body bodies[CROWD];
    static float arrays[7][CROWD];
    static uint32_t ids[CROWD];
    static const uint32_t counts[] = {CROWD, CROWD, CROWD, CROWD / 2, 0, 0, 1500, CROWD / 2, CROWD};
    const uint32_t count = counts[frame];
    uint64_t seed = frame;
    for (uint32_t i = 0; i < count; i++) {
        const carom_aabb box = draw_box(&seed, 60);
        ids[i] = bodies[i].id = frame == 2 ? draw_below(&seed, CROWD) : i + (frame == 7 ? 33 : 0);
        for (uint32_t k = 0; k < 7; k++)
            arrays[k][i] = bodies[i].fields[k] = k < 3 ? box.min[k] : k < 6 ? box.max[k - 3] : 0.5f;
    }
    const float *const in = bodies->fields;
    const carom_aabbs boxes = {{arrays[0], arrays[1], arrays[2]}, {arrays[3], arrays[4], arrays[5]}, count};
    const carom_geometries capsules = {
        CAROM_SHAPE_CAPSULE,
        {.capsules = {{arrays[0], arrays[1], arrays[2]}, {arrays[3], arrays[4], arrays[5]}, arrays[6], count}}};
    if (frame == 3) assert_ok(carom_world_remove(world, ids, count));
    if (frame == 3 || frame == 8)
        assert_ok(carom_world_put_spheres_strided(world, &bodies->id,
                                                  &(carom_spheres){in, in + 1, in + 2, in + 6, count}, sizeof(body)));
    else
        assert_ok(frame == 7 && has_capsules ? carom_world_put(world, ids, &capsules)
                                             : carom_world_put_aabbs(world, ids, &boxes));
    if (frame == 5) assert_ok(carom_world_shift(world, (carom_vector){0.1f, 0.2f, 0.3f}));
    if (frame == 7) assert_ok(carom_world_set_mask(world, ids, count / 4, 2, 1));
    if (frame == 4) { /* a level that comes to rest */
        for (uint32_t id = CROWD; id < 3 * CROWD; id++)
            put_box(world, id, draw_box(&seed, 120));
    }
}

static uint64_t step_and_fold(carom_world *world, uint64_t digest) {
    const carom_events events = step_world(world);
    carom_slots slots;
    assert_ok(carom_world_slots(world, &slots));
    return fold_events(digest, &events, &slots);
}

static uint64_t play_crowd(const carom_options *options, bool has_capsules) {
    carom_world *world = create_world(options);
    uint64_t digest = 0;
    for (uint32_t frame = 0; frame < 9; frame++) {
        edit_crowd(world, frame, has_capsules);
        digest = step_and_fold(world, digest);
    }
    carom_world_destroy(world);
    return digest;
}

TEST(any_number_of_workers_in_any_order_gives_the_same_events_and_slots) {
    static const uint32_t worker_counts[] = {2, 3, 8, 0}; /* the last is the default */
    const uint64_t expected = play_crowd(NULL, true);
    for (size_t k = 0; k < COUNT_OF(worker_counts); k++) {
        counted_scheduler counted = {.calls = 0};
        uint64_t order = k;
        if (worker_counts[k] == 3)
            lend_threads(&counted.lent, 3);
        else
            lend_shuffled_scheduler(&counted.lent, worker_counts[k], &order);
        const carom_options options = {
            .scheduler = &counted, .parallel_for = count_and_run, .workers = worker_counts[k]};
        assert_int_equal(play_crowd(&options, true), expected);
        assert_true(counted.calls > 50);
    }
}

/* The crowd creeps, but for one box in 400 that jumps in each frame. It is large enough for the checks of its fat boxes
 * and the tests of its kept candidates to be shared. With trims, the world never gets to use what it has kept. */
static uint64_t play_slow_crowd(const carom_options *options, bool trims) {
    carom_world *world = create_world(options);
    uint64_t digest = 0, most_candidates = 0;
    for (uint32_t frame = 0; frame < 6; frame++) {
        uint64_t seed = 1, jumps = frame;
        for (uint32_t id = 0; id < CROWD; id++) {
            carom_aabb box = draw_box(&seed, 50);
            if (id % 400 == 0) box = draw_box(&jumps, 50);
            box.min[id % 3] += (float)frame / 64;
            box.max[id % 3] += (float)frame / 64;
            put_box(world, id, box);
        }
        if (trims) assert_ok(carom_world_trim(world));
        digest = step_and_fold(world, digest);
        if (statistics_of(world).candidates > most_candidates) most_candidates = statistics_of(world).candidates;
    }
    const uint64_t pairs = statistics_of(world).pairs;
    assert_true(trims || most_candidates > pairs + pairs / 4); /* only fat boxes give so many */
    carom_world_destroy(world);
    return digest;
}

TEST(a_slow_crowd_gives_the_same_events_and_slots_with_any_workers_and_without_its_cache) {
    static const uint32_t worker_counts[] = {1, 2, 3, 8};
    const uint64_t expected = play_slow_crowd(NULL, true);
    for (size_t k = 0; k < COUNT_OF(worker_counts); k++) {
        carom_options options = {0};
        lend_threads(&options, worker_counts[k]);
        assert_int_equal(play_slow_crowd(&options, false), expected);
    }
}

TEST(tasks_on_boxes_and_spheres_use_at_most_16_kib_of_stack) {
#ifdef CAN_MEASURE_STACK
    FOR_EACH_TARGET {
        size_t deepest = 0;
        const carom_options options = {.scheduler = &deepest, .parallel_for = run_on_painted_stack, .workers = 8};
        play_crowd(&options, false);
        play_slow_crowd(&options, false);
        assert_in_range(deepest, 1, 16 << 10);
    }
#else
    skip();
#endif
}

TEST(threads_give_the_pair_cache_the_same_events_and_slots) {
    enum { PAIRS = 60000 };
    static carom_pair pairs[PAIRS];
    uint64_t digests[2] = {0, 0};
    for (uint32_t threaded = 0; threaded < 2; threaded++) {
        carom_options options = {0};
        if (threaded) lend_threads(&options, 3);
        carom_pair_cache *cache;
        assert_ok(carom_pair_cache_create(&options, &cache));
        uint64_t seed = 1;
        for (uint32_t frame = 0; frame < 3; frame++) {
            for (uint32_t i = 0; i < PAIRS; i += frame ? 7 : 1)
                pairs[i] = (carom_pair){draw_below(&seed, 999), draw_below(&seed, 999)};
            carom_events events;
            carom_slots slots;
            assert_ok(carom_pair_cache_update(cache, (carom_pairs){pairs, PAIRS}, &events));
            assert_ok(carom_pair_cache_slots(cache, &slots));
            digests[threaded] = fold_events(digests[threaded], &events, &slots);
        }
        carom_pair_cache_destroy(cache);
    }
    assert_int_equal(digests[0], digests[1]);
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
        cmocka_unit_test(any_number_of_workers_in_any_order_gives_the_same_events_and_slots),
        cmocka_unit_test(a_slow_crowd_gives_the_same_events_and_slots_with_any_workers_and_without_its_cache),
        cmocka_unit_test(tasks_on_boxes_and_spheres_use_at_most_16_kib_of_stack),
        cmocka_unit_test(threads_give_the_pair_cache_the_same_events_and_slots),
        cmocka_unit_test(queries_on_several_threads_allocate_nothing_and_agree_with_those_on_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
