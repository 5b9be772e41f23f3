/* How much memory a world holds. */
#include "stage.h"

enum { BYTES_PER_OBJECT = 300, BYTES_PER_PAIR = 64 };

/* Unit cubes, or the spheres in them, which go to and fro along an axis by that much in each frame. */
static void check_memory_of(carom_shape shape, uint32_t count, float spacing, float speed) {
    enum { FRAMES = 20 };
    test_allocator allocator = {0};
    carom_options options = {0};
    lend_allocator(&options, &allocator);
    carom_world *world = create_world(&options);
    const float side = spacing * cbrtf((float)count);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        uint64_t seed = 1;
        for (uint32_t id = 0; id < count; id++) {
            carom_aabb box = draw_box(&seed, side);
            const float offset = (float)abs((int)((frame + id) % 32) - 16) * speed;
            box.min[id % 3] += offset;
            box.max[id % 3] += offset;
            if (shape == CAROM_SHAPE_AABB)
                put_box(world, id, box);
            else
                put_sphere(world, id, (carom_sphere){box.min[0], box.min[1], box.min[2], 0.5f});
        }
        step_world(world);
        const carom_world_statistics last = statistics_of(world);
        assert_int_equal(last.bytes, allocator.bytes);
        assert_in_range(last.bytes, 1, BYTES_PER_OBJECT * last.objects + BYTES_PER_PAIR * last.pairs);
    }
    carom_world_destroy(world);
}

/* With about one pair for each box, and with almost none. Arrays grow by steps, so the counts lie at different places
 * between two of those. */
static void check_memory(float speed) {
#ifdef SANITIZED
    static const uint32_t counts[] = {10000};
#else
    static const uint32_t counts[] = {10000, 16500, 24000};
#endif
    for (size_t k = 0; k < COUNT_OF(counts); k++) {
        for (carom_shape shape = CAROM_SHAPE_AABB; shape <= CAROM_SHAPE_SPHERE; shape++) {
            check_memory_of(shape, counts[k], 1.6f, speed);
            check_memory_of(shape, counts[k], 5, speed);
        }
    }
}

TEST(still_boxes_and_spheres_take_at_most_300_bytes_each_and_64_a_pair) { check_memory(0); }
TEST(held_boxes_and_spheres_take_at_most_300_bytes_each_and_64_a_pair) { check_memory(0.01f); }
TEST(moving_boxes_and_spheres_take_at_most_300_bytes_each_and_64_a_pair) { check_memory(0.5f); }

/* Ids never repeat, and lives differ in length, so that objects also rest, wake and leave from the trees. */
TEST(memory_is_flat_over_100000_frames_of_churn) {
    enum { COUNT = 100, FRAMES = 100000 };
    test_allocator allocator = {0};
    carom_options options = {0};
    lend_allocator(&options, &allocator);
    carom_world *world = create_world(&options), *saved = create_world(&options);
    uint32_t ids[COUNT], next_id = 0;
    uint64_t seed = 1;
    test_allocator warm = {0};
    for (; next_id < COUNT; next_id++)
        put_box(world, ids[next_id] = next_id, draw_box(&seed, 7));
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        for (int k = 0; k < 3; k++) {
            uint32_t *const id = &ids[draw_below(&seed, 1 + draw_below(&seed, COUNT))];
            if (k > 0) remove_one(world, *id);
            put_box(world, k > 0 ? (*id = next_id++) : *id, draw_box(&seed, 7));
        }
        step_world(world);
        if (frame % 64 == 0) assert_ok(carom_world_copy(saved, world));
        if (frame == FRAMES / 10) warm = allocator;
    }
    assert_in_range(allocator.bytes, 1, warm.bytes + warm.bytes / 20);
    assert_in_range(allocator.calls - warm.calls, 0, 12);
    carom_world_destroy(world);
    carom_world_destroy(saved);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(still_boxes_and_spheres_take_at_most_300_bytes_each_and_64_a_pair),
        cmocka_unit_test(held_boxes_and_spheres_take_at_most_300_bytes_each_and_64_a_pair),
        cmocka_unit_test(moving_boxes_and_spheres_take_at_most_300_bytes_each_and_64_a_pair),
        cmocka_unit_test(memory_is_flat_over_100000_frames_of_churn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
