#include "../support/painted_stack.h"
#include "../support/schedulers.h"
#include "../support/testing.h"
#include "mixtures.h"
#include "particles.h"

#ifdef SANITIZED
enum { THREAD_ROUNDS = 4, MOST_EXTRA_BOXES = 1000, SMALL_ROUNDS = 100 };
#else
enum { THREAD_ROUNDS = 12, MOST_EXTRA_BOXES = 16000, SMALL_ROUNDS = 1000 };
#endif

static uint64_t order_with(carom_options options, box_set a, const box_set *b) {
    carom_broadphase *broadphase;
    carom_pairs found;
    options.size = sizeof options;
    assert_ok(carom_broadphase_create(&options, &broadphase));
    assert_ok(find_pairs(broadphase, a, b, &found));
    if (options.workers == 0 && a.count < 2000) assert_true(agrees_with_brute_force(a, b, found));
    const carom_broadphase_statistics did = statistics_of(broadphase);
    const uint64_t order = digest_in_order(found) + did.invalid + did.columns + did.copies + did.candidates + did.depth;
    carom_broadphase_destroy(broadphase);
    return order;
}

TEST(any_number_of_workers_in_any_order_gives_the_same_pairs_and_statistics) {
    static const uint32_t worker_counts[] = {2, 3, 5, 1000};
    for (uint64_t round = 0; round < THREAD_ROUNDS; round++) {
        uint64_t seed = round;
        const uint32_t count = 9000 + draw_below(&seed, MOST_EXTRA_BOXES), dimensions = round % 4 == 1 ? 2 : 3;
        mixture mix = draw_mixture(&seed, count, dimensions);
        mix.offset = 0;
        const box_set a = draw_boxes(&seed, &mix, count, dimensions),
                      other = draw_boxes(&seed, &mix, count / 3, dimensions);
        const box_set *b = round % 3 ? NULL : &other;
        const uint64_t order = order_with((carom_options){0}, a, b);
        FOR_EACH_TARGET {
            carom_options options = {0};
            const uint32_t workers = worker_counts[(round + target_index) % COUNT_OF(worker_counts)];
            if (round % 2 == target_index % 2)
                lend_threads(&options, workers);
            else
                lend_shuffled_scheduler(&options, workers, &seed);
            assert_int_equal(order_with(options, a, b), order);
        }
        free_boxes(a);
        free_boxes(other);
    }
}

TEST(small_mixtures_agree_with_brute_force_when_threads_are_lent) {
    for (uint64_t round = 0; round < SMALL_ROUNDS; round++) {
        uint64_t seed = round;
        const uint32_t count = draw_below(&seed, 200);
        const mixture mix = draw_mixture(&seed, count, 3);
        const box_set set = draw_boxes(&seed, &mix, count, 3);
        carom_options options = {0};
        lend_threads(&options, 2);
        const uint64_t order = order_with((carom_options){0}, set, NULL);
        FOR_EACH_TARGET assert_int_equal(order_with(options, set, NULL), order);
        free_boxes(set);
    }
}

#ifdef CAN_MEASURE_STACK

TEST(a_task_uses_at_most_16_kib_of_stack) {
    const box_set set = draw_scene(1, 60000, ANY_SCALE, ANY_SCALE, 1);
    FOR_EACH_TARGET {
        size_t deepest = 0;
        order_with((carom_options){.scheduler = &deepest, .parallel_for = run_on_painted_stack, .workers = 2}, set,
                   NULL);
        assert_in_range(deepest, 4096, 16384);
    }
    free_boxes(set);
}

/* Boxes on a lattice give shapes that tie, and so reach the last stage of each exact test. */
TEST(so_does_one_for_spheres_and_segments_and_one_for_other_shapes_at_most_64) {
    for (uint32_t kinds = 0; kinds <= SHAPE_KINDS * SHAPE_KINDS; kinds++) {
        uint64_t seed = kinds;
        particle_recipe ties = plain_particles(9000, 3);
        ties.lattice = 0.1f;
        const bool dense = kinds == SHAPE_KINDS * SHAPE_KINDS;
        const carom_shape a_shape = (carom_shape)(kinds / SHAPE_KINDS), b_shape = (carom_shape)(kinds % SHAPE_KINDS);
        if (!dense && a_shape > b_shape) continue;
        const shape_set a = dense ? draw_particles(&seed, ties)
                                  : shapes_of_boxes(a_shape, draw_scene(1, 4200, ON_LATTICE, ANY_SCALE, 2));
        const shape_set b = shapes_of_boxes(b_shape, draw_scene(2, 4200, ON_LATTICE, ANY_SCALE, 2));
        FOR_EACH_TARGET {
            size_t deepest = 0;
            const carom_options options = {
                .size = sizeof options, .scheduler = &deepest, .parallel_for = run_on_painted_stack, .workers = 2};
            carom_broadphase *broadphase;
            carom_pairs found;
            assert_ok(carom_broadphase_create(&options, &broadphase));
            assert_ok(find_touching(broadphase, a, dense ? NULL : &b, &found));
            assert_in_range(deepest, 512, dense || b_shape <= CAROM_SHAPE_SEGMENT ? 16384 : 65536);
            carom_broadphase_destroy(broadphase);
        }
        free_shapes(a);
        free_shapes(b);
    }
}

#else
TEST(so_does_one_for_spheres_and_segments_and_one_for_other_shapes_at_most_64) { skip(); }
TEST(a_task_uses_at_most_16_kib_of_stack) { skip(); }
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_workers_in_any_order_gives_the_same_pairs_and_statistics),
        cmocka_unit_test(small_mixtures_agree_with_brute_force_when_threads_are_lent),
        cmocka_unit_test(a_task_uses_at_most_16_kib_of_stack),
        cmocka_unit_test(so_does_one_for_spheres_and_segments_and_one_for_other_shapes_at_most_64),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
