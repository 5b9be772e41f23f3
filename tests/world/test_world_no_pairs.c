/* Crowds whose bounds overlap in millions of pairs, of which none touches or may pair. Only touching pairs count
 * against max_pairs, so each steps with the default limit and with the least. */
#include "stage.h"

typedef void put_function(carom_world *world, uint32_t id, float offset);

enum { ONLY_PAIR = 1 << 20 };

/* The crowd is new, creeps, and comes to rest; then a few of it jump, and then all do. Far away, one pair touches. */
static void play_with_limit(put_function *put, uint32_t count, size_t max_pairs) {
    static const struct {
        uint32_t one_in; /* of the objects are put; 0 for none */
        float offset;
    } frames[] = {{1, 0}, {1, 0x1p-8f}, {1, 0x1p-7f}, {1, 0x3p-8f}, {0, 0}, {50, 0.5f}, {1, 0.25f}};
    enum { PAUSE = 17 };
    test_allocator allocator = {0};
    carom_options options = {.max_pairs = max_pairs};
    lend_allocator(&options, &allocator);
    carom_world *world = create_world(&options);
    put_cube(world, ONLY_PAIR, -9, -8);
    put_cube(world, ONLY_PAIR + 1, -8, -7);
    for (size_t k = 0; k < COUNT_OF(frames); k++) {
        for (uint32_t id = 0; frames[k].one_in > 0 && id < count; id += frames[k].one_in)
            put(world, id, frames[k].offset);
        for (uint32_t steps = frames[k].one_in > 0 ? 1 : PAUSE; steps > 0; steps--)
            assert_step(world, k == 0, k > 0, 0);
    }
    assert_in_range(allocator.peak_bytes, 1, (size_t)1000 * count + (1 << 20));
    carom_world_destroy(world);
}

static void play(put_function *put, uint32_t count) {
    play_with_limit(put, count, 0);
    play_with_limit(put, count, 1);
}

static void put_in_heap(carom_world *world, uint32_t id, float offset) {
    uint64_t seed = id;
    carom_aabb box = draw_box(&seed, 1);
    box.min[0] += offset;
    box.max[0] += offset;
    put_box(world, id, box);
}

static uint64_t draw_two_bits(uint64_t *seed) {
    const uint64_t first = UINT64_C(1) << draw_below(seed, 32);
    return first | UINT64_C(1) << draw_below(seed, 32);
}

/* Every category lies in the low half of the word, and every mask in the high half. */
static void put_masked(carom_world *world, uint32_t id, float offset) {
    uint64_t seed = ~(uint64_t)id;
    const uint64_t category = draw_two_bits(&seed), mask = draw_two_bits(&seed) << 32;
    put_in_heap(world, id, offset);
    assert_ok(carom_world_set_mask(world, &id, 1, category, mask));
}

TEST(a_heap_with_many_different_masks_that_leave_each_other_out_steps) { play(put_masked, 20000); }

static void put_grouped(carom_world *world, uint32_t id, float offset) {
    put_in_heap(world, id, offset);
    assert_ok(carom_world_set_group(world, &id, 1, 7));
}

TEST(a_heap_that_is_one_large_group_steps) { play(put_grouped, 20000); }

static void put_diagonal(carom_world *world, uint32_t id, float offset) {
    const float x = (float)id + offset;
    const carom_geometry segment = {CAROM_SHAPE_SEGMENT, {.segment = {x, 0, x + 20000, 20000}}};
    assert_ok(carom_world_put_each(world, &id, &segment, 1));
}

/* Each step tests all 68 million pairs, so the full size takes only one. */
TEST(long_parallel_segments_whose_bounds_all_overlap_step) {
    play(put_diagonal, 600);
#ifndef SANITIZED
    carom_world *world = create_world(NULL);
    for (uint32_t id = 0; id < 11700; id++)
        put_diagonal(world, id, 0);
    assert_step(world, 0, 0, 0);
    carom_world_destroy(world);
#endif
}

/* The segments creep, so the world tries to keep their candidates, finds too many, and searches again without. */
TEST(a_step_that_gives_up_its_fat_boxes_survives_each_refused_allocation) {
    enum { COUNT = 100, FRAMES = 4 };
    for (size_t call = 1, refusals = 1; refusals > 0; call++) {
        test_allocator allocator = {0};
        carom_options options = {0};
        lend_allocator(&options, &allocator);
        carom_world *world = create_world(&options);
        size_t steps_calls = 0;
        for (uint32_t frame = 0; frame < FRAMES; frame++) {
            for (uint32_t id = 0; id < COUNT; id++) /* segment 0 lies on segment 1 in every other frame */
                put_diagonal(world, id, (float)frame / 4 + (id == 0 ? (float)(frame % 2) : 0));
            const size_t before = allocator.calls;
            allocator.refuse_call = call > steps_calls ? before + call - steps_calls : 0;
            carom_events events;
            if (carom_world_step(world, &events) == CAROM_OUT_OF_MEMORY) events = step_world(world);
            allocator.refuse_call = 0;
            steps_calls += allocator.calls - before;
            assert_int_equal(events.enter.count, frame % 2);
            assert_int_equal(events.exit.count, frame == 2);
            assert_int_equal(events.stay.count, 0);
        }
        refusals = allocator.refusals;
        carom_world_destroy(world);
        assert_int_equal(allocator.bytes, 0);
    }
}

/* Each rank sees only the lower ones, so no two see each other. */
static void put_ranked(carom_world *world, uint32_t id, float offset) {
    put_in_heap(world, id, offset);
    assert_ok(carom_world_set_mask(world, &id, 1, UINT64_C(1) << id % 64, (UINT64_C(1) << id % 64) - 1));
}

TEST(a_heap_with_masks_that_look_only_one_way_steps) { play(put_ranked, 20000); }

TEST(the_few_pairs_of_a_heap_of_many_ranks_are_all_found) {
    enum { COUNT = 3200, RANKS = 64, OF_A_RANK = COUNT / RANKS };
    carom_world *world = create_world(NULL);
    for (uint32_t id = 0; id < COUNT; id++) { /* a rank also sees itself, and the one that is 32 above */
        const uint64_t own = UINT64_C(1) << id % RANKS;
        put_cube(world, id, (float)id / (2 * COUNT), 1);
        assert_ok(carom_world_set_mask(world, &id, 1, own, (own - 1) | own | own << 32));
    }
    assert_step(world, RANKS * OF_A_RANK * (OF_A_RANK - 1) / 2 + RANKS / 2 * OF_A_RANK * OF_A_RANK, 0, 0);
    carom_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heap_with_many_different_masks_that_leave_each_other_out_steps),
        cmocka_unit_test(a_heap_that_is_one_large_group_steps),
        cmocka_unit_test(long_parallel_segments_whose_bounds_all_overlap_step),
        cmocka_unit_test(a_step_that_gives_up_its_fat_boxes_survives_each_refused_allocation),
        cmocka_unit_test(a_heap_with_masks_that_look_only_one_way_steps),
        cmocka_unit_test(the_few_pairs_of_a_heap_of_many_ranks_are_all_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
