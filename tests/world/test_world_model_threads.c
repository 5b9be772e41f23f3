/* The model test on real threads. It is short, since ThreadSanitizer runs it too. */
#include "../support/testing.h"
#include "model.h"

TEST(every_call_agrees_with_brute_force_on_real_threads) {
    static const uint32_t worker_counts[] = {2, 3, 8};
    for (uint64_t seed = 0; seed < COUNT_OF(worker_counts); seed++) {
        const script calls = script_of_seed(seed, 300);
        const run_way way = {MOST_OBJECTS, .checks = true};
        const uint64_t expected = run_model(calls, way, (carom_options){0}, &(test_allocator){0});
        FOR_EACH_TARGET {
            carom_options options = {0};
            lend_threads(&options, worker_counts[(seed + target_index) % COUNT_OF(worker_counts)]);
            assert_int_equal(run_model(calls, way, options, &(test_allocator){0}), expected);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_call_agrees_with_brute_force_on_real_threads)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
