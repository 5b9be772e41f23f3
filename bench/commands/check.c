/* The check command: every target against scalar, on the rows of the benchmark at small sizes. */
#include "commands/commands.h"
#include "shim/thread_pool.h"
#include "suites/kernels/kernel.h"
#include "suites/suite.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Each of the two targets is timed this often, in turn, and its best time counts: noise only ever adds time. */
enum { ROUNDS = 15, CALLS = 100 };

static bool check_row(const row_list *rows, row *self) {
    failure why;
    if (row_check(rows, self, &why)) return true;
    complain("%s: %s", self->name, why.text);
    return false;
}

/* A line for each function, whose rows are adjacent. The threaded rows must agree, so they add nothing to a digest. */
static bool check_answers(const run_settings *settings) {
    row_list rows = {0};
    suites_plan(settings, &rows);
    bool all_passed = true;
    uint64_t all = 0;
    putchar('\n');
    for (size_t i = 0; i < rows.count;) {
        const char *function = rows.items[i].function;
        bool passed = true;
        uint64_t digest = 0;
        for (; i < rows.count && !strcmp(rows.items[i].function, function); i++) {
            row *self = &rows.items[i];
            passed = check_row(&rows, self) && passed;
            if (!strcmp(self->target, "scalar"))
                digest = digest_add(digest_add(digest, self->expected.digest), self->expected.detail);
        }
        printf("%-32s %016" PRIx64 "  %s\n", function, digest, passed ? "ok" : "FAILED");
        all = digest_add(all, digest);
        all_passed = all_passed && passed;
    }
    printf("%-32s %016" PRIx64 "  %s\n", "all", all, all_passed ? "ok" : "FAILED");
    free(rows.items);
    return all_passed;
}

static double measure_speedup(const row *scalar, const row *baseline) {
    double best[2] = {INFINITY, INFINITY};
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        measurement result;
        failure why;
        if (!row_measure(turn % 2 ? baseline : scalar, CALLS, &result, &why)) return 0;
        best[turn % 2] = fmin(best[turn % 2], result.nanoseconds);
    }
    return best[0] / best[1];
}

static bool check_speed(const char *targets, double least) {
    row_list rows = {0};
    suite_plan(&kernel_suite, &(run_settings){.covers = COVER_OVERVIEW}, &rows);
    bool passed = true;
    const row *scalar = rows.items;
    putchar('\n');
    for (const row *self = rows.items; self < rows.items + rows.count; self++) {
        if (!strcmp(self->target, "scalar")) scalar = self;
        if (!((const kernel *)self->subject)->form->headline || !list_has(targets, self->target)) continue;
        const double speedup = self == scalar ? 1 : measure_speedup(scalar, self);
        printf("%-32s %-7s %5.1f x scalar  %s\n", self->function, self->target, speedup,
               speedup >= least ? "ok" : "FAILED");
        if (speedup >= least) continue;
        complain("%s on %s is %.2f times as fast as scalar, which is below %g", self->function, self->target, speedup,
                 least);
        passed = false;
    }
    free(rows.items);
    return passed;
}

static int check_required(const char *list) {
    int code = EXIT_OK;
    for (char name[LIST_NAME_SIZE]; list_next(&list, name);) {
        const carom_status status = carom_target_use(name);
        if (status == CAROM_INVALID_ARGUMENT) {
            complain("--require: there is no target '%s'", name);
            return EXIT_BAD_INPUT;
        }
        if (status == CAROM_OK) continue;
        complain("%s is required, but this CPU and build run only %s", name, machine_describe().targets);
        code = EXIT_CHECK_FAILED;
    }
    return code;
}

int check_command(int argc, char **argv) {
    const char *required = NULL;
    double min_speedup = 0;
    const option options[] = {
        {"require", 0, "TARGET,...", "fail unless this CPU runs these", .text = &required},
        {"min-speedup", 0, "X", "fail unless they (or the best) run the main kernels X times as fast as scalar",
         .number = &min_speedup},
    };
    const command_syntax syntax = {.description =
                                       "Checks every target of this CPU, and two threads, against the scalar "
                                       "target on one.\nThe digests are equal on all machines for one "
                                       "release of carom.\n",
                                   .options = options,
                                   .option_count = COUNT_OF(options)};
    arguments_parse(&syntax, argc, argv);
    int code = check_required(required ? required : "");
    if (code == EXIT_BAD_INPUT) return code;

    machine_print();
    carom_options threads = {.size = sizeof threads};
    const bool threaded = thread_pool_start(&threads, 2);
    if (!threaded) complain("cannot start a thread, so threads are not checked");
    if (!check_answers(&(run_settings){.covers = COVER_CHECK, .threads = threaded ? &threads : NULL}))
        code = EXIT_CHECK_FAILED;
    thread_pool_stop(&threads);
    carom_target_use(NULL);
    if (min_speedup > 0 && !check_speed(required ? required : carom_target_name(), min_speedup))
        code = EXIT_CHECK_FAILED;
    return code;
}
