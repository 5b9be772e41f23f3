#include "../support/schedulers.h"
#include "../support/testing.h"
#include "model.h"

static const carom_options plain = {.size = sizeof plain};

static const uint32_t worker_counts[] = {1, 2, 3, 8};

static uint64_t run_seed(uint64_t seed, uint32_t calls, run_way way, carom_options options) {
    return run_model(script_of_seed(seed, calls), way, options, &(test_allocator){0});
}

#ifdef SANITIZED
enum { USUAL_SEEDS = 24 };
#else
enum { USUAL_SEEDS = 40 };
#endif

/* CAROM_TEST_SEEDS asks for a longer search. */
static uint64_t seed_count(void) {
    const char *text = getenv("CAROM_TEST_SEEDS");
    return text ? strtoull(text, NULL, 10) : USUAL_SEEDS;
}

TEST(every_call_agrees_with_brute_force_and_is_the_same_on_every_target_and_worker_count) {
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        const uint64_t expected = run_seed(seed, 300, (run_way){MOST_OBJECTS, .checks = true}, plain);
        FOR_EACH_TARGET {
            carom_options options = plain;
            uint64_t order = seed;
            lend_shuffled_scheduler(&options, worker_counts[(seed + target_index) % COUNT_OF(worker_counts)], &order);
            const run_way way = {MOST_OBJECTS, .is_hostile = (seed + target_index) % 3 == 0};
            assert_int_equal(run_seed(seed, 300, way, options), expected);
        }
    }
}

TEST(a_copy_continues_exactly_as_the_original_would) {
    for (uint64_t seed = 0; seed < seed_count(); seed++)
        assert_int_equal(run_seed(seed, 300, (run_way){MOST_OBJECTS, .moves_to_copies = true}, plain),
                         run_seed(seed, 300, (run_way){.most_objects = MOST_OBJECTS}, plain));
}

TEST(a_world_that_is_saved_and_loaded_after_every_call_continues_exactly_as_the_original_would) {
    for (uint64_t seed = 0; seed < seed_count(); seed++)
        assert_int_equal(run_seed(seed, 300, (run_way){MOST_OBJECTS, .moves_by_snapshots = true}, plain),
                         run_seed(seed, 300, (run_way){.most_objects = MOST_OBJECTS}, plain));
}

TEST(dropping_the_cache_at_random_steps_changes_no_event_order_or_slot) {
    for (uint64_t seed = 0; seed < seed_count(); seed++)
        assert_int_equal(run_seed(seed, 300, (run_way){MOST_OBJECTS, .drops_cache = true}, plain),
                         run_seed(seed, 300, (run_way){.most_objects = MOST_OBJECTS}, plain));
}

TEST(reserving_and_trimming_change_no_result) {
    for (uint64_t seed = 0; seed < seed_count(); seed++)
        assert_int_equal(run_seed(seed, 300, (run_way){MOST_OBJECTS, .resizes = true}, plain),
                         run_seed(seed, 300, (run_way){.most_objects = MOST_OBJECTS}, plain));
}

TEST(each_refused_allocation_is_reported_and_changes_no_later_result) {
    for (uint64_t seed = 0; seed < seed_count() / 8; seed++) {
        const script choices = script_of_seed(seed, 90);
        test_allocator counting = {0};
        carom_options options = plain;
        uint64_t order = seed;
        lend_shuffled_scheduler(&options, worker_counts[(seed + 1) % COUNT_OF(worker_counts)], &order);
        const bool resizes = seed % 3 == 0;
        const uint64_t expected =
            run_model(choices, (run_way){300, .checks = true, .resizes = resizes}, options, &counting);
        for (size_t call = 1; call <= counting.calls; call++) {
            test_allocator refusing = {.refuse_call = call};
            assert_int_equal(run_model(choices, (run_way){300, .resizes = resizes}, options, &refusing), expected);
            assert_int_equal(refusing.refusals, 1);
        }
    }
}

TEST(a_script_of_bytes_gives_the_same_answers_on_another_target) {
    uint64_t seed = 9;
    for (uint32_t round = 0; round < 8; round++) {
        uint8_t bytes[400];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (uint8_t)draw_bits(&seed);
        bytes[0] = bytes[1] = 0;
        const uint64_t expected = run_model_on_bytes(bytes, sizeof bytes);
        bytes[0] = 1;
        assert_int_equal(run_model_on_bytes(bytes, sizeof bytes), expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_call_agrees_with_brute_force_and_is_the_same_on_every_target_and_worker_count),
        cmocka_unit_test(a_copy_continues_exactly_as_the_original_would),
        cmocka_unit_test(a_world_that_is_saved_and_loaded_after_every_call_continues_exactly_as_the_original_would),
        cmocka_unit_test(dropping_the_cache_at_random_steps_changes_no_event_order_or_slot),
        cmocka_unit_test(reserving_and_trimming_change_no_result),
        cmocka_unit_test(each_refused_allocation_is_reported_and_changes_no_later_result),
        cmocka_unit_test(a_script_of_bytes_gives_the_same_answers_on_another_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
