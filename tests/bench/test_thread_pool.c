#include "shim/thread_pool.h"
#include "support/testing.h"

enum { MOST_TASKS = 37, JOBS = 300 };

static void count_visit(void *visits, uint32_t index) { ((uint32_t *)visits)[index]++; }

TEST(each_task_has_run_once_when_parallel_for_returns) {
    for (uint32_t workers = 1; workers <= 4; workers++) {
        carom_options options = {.size = sizeof options};
        assert_true(thread_pool_start(&options, workers));
        assert_int_equal(options.workers, workers);
        for (uint32_t job = 0; job < JOBS; job++) {
            uint32_t visits[MOST_TASKS] = {0};
            const uint32_t count = job % MOST_TASKS;
            options.parallel_for(options.scheduler, count, count_visit, visits);
            for (uint32_t i = 0; i < MOST_TASKS; i++)
                assert_int_equal(visits[i], i < count);
        }
        thread_pool_stop(&options);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_task_has_run_once_when_parallel_for_returns)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
