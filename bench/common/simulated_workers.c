#include "common/simulated_workers.h"

#include "common/platform.h"
#include "common/stopwatch.h"

static void run_in_turn(void *options, uint32_t count, void (*task)(void *data, uint32_t index), void *data) {
    const uint32_t workers = ((const carom_options *)options)->workers;
    uint64_t busy[MOST_WORKERS] = {0}, total = 0, longest = 0;
    for (uint32_t index = 0; index < count; index++) {
        const uint64_t began = platform_now();
        task(data, index);
        const uint64_t nanoseconds = platform_now() - began;
        uint32_t first_free = 0;
        for (uint32_t worker = 1; worker < workers; worker++)
            if (busy[worker] < busy[first_free]) first_free = worker;
        busy[first_free] += nanoseconds;
        total += nanoseconds;
        if (busy[first_free] > longest) longest = busy[first_free];
    }
    stopwatch_discount(total - longest);
}

void simulated_workers_lend(carom_options *options, uint32_t workers) {
    options->scheduler = options;
    options->parallel_for = run_in_turn;
    options->workers = workers;
}

bool workers_are_simulated(const carom_options *options) { return options && options->parallel_for == run_in_turn; }
