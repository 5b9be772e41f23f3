/* golden                checks every digest against pins.h, on each target that this CPU has
 * golden TARGET         also checks that the library chooses TARGET by itself
 * golden TARGET --only  checks that choice, and the digests on it alone, for slow emulators
 * golden --pins         prints a new pins.h, from the scalar target */
#include "../../support/float_modes.h"
#include "golden.h"

#include <stdio.h>

static const golden_case *const groups[] = {overlap_cases,    line_cases,  point_cases,    ray_cases,
                                            motion_cases,     shape_cases, geometry_cases, bvh_cases,
                                            broadphase_cases, event_cases, world_cases};

static const struct {
    const char *name;
    uint64_t value;
} pins[] = {
#include "pins.h"
};

/* What the library's host does. None of it may change an answer. */
typedef struct host {
    const char *name;
    uint32_t workers;
    uint64_t float_mode;
} host;

static const host plain_host = {"alone", 1, USUAL_FLOAT_MODE};
static const host hostile_host = {"with 3 workers and another floating-point mode", 3, HOSTILE_FLOAT_MODE};
static const host large_host = {"with 16 workers", 16, USUAL_FLOAT_MODE};

/* The odd tasks backwards, and then the even ones. */
static void run_out_of_order(void *scheduler, uint32_t count, void (*task)(void *, uint32_t), void *data) {
    (void)scheduler;
    for (uint32_t index = count; index-- > 0;)
        if (index % 2) task(data, index);
    for (uint32_t index = 0; index < count; index += 2)
        task(data, index);
}

static uint64_t digest_of(const golden_case *subject, const host *caller) {
    const carom_options options = {
        .size = sizeof options, .parallel_for = run_out_of_order, .workers = caller->workers};
    digest sum = {0};
    set_float_mode(caller->float_mode);
    if (subject->with_options) subject->with_options(&sum, &options);
    for (uint32_t index = 0; subject->on_sample && index < SAMPLES; index++)
        subject->on_sample(&sum, sample_at(index));
    note(&sum, get_float_mode() == caller->float_mode);
    set_float_mode(USUAL_FLOAT_MODE);
    return sum.value;
}

static void print_hex(uint64_t value) { printf("%08x%08x", (unsigned)(value >> 32), (unsigned)(value & 0xFFFFFFFF)); }

static void print_pins(void) {
    must(carom_target_use("scalar"));
    printf("/* Written by tests/platforms/pin. */\n/* clang-format off */\n");
    for (size_t group = 0; group < sizeof groups / sizeof groups[0]; group++) {
        for (const golden_case *subject = groups[group]; subject->name; subject++) {
            printf("{\"%s\", UINT64_C(0x", subject->name);
            print_hex(digest_of(subject, &plain_host));
            printf(")},\n");
        }
    }
}

static bool holds(const golden_case *subject, const host *caller) {
    const uint64_t value = digest_of(subject, caller);
    for (size_t k = 0; k < sizeof pins / sizeof pins[0]; k++)
        if (strcmp(pins[k].name, subject->name) == 0 && pins[k].value == value) return true;
    printf("FAILED: %s on %s, %s, gives ", subject->name, carom_target_name(), caller->name);
    print_hex(value);
    printf(", which is not its pin\n");
    return false;
}

static bool all_hold_on(const char *target, bool with_every_host) {
    must(carom_target_use(target));
    size_t count = 0, failures = 0;
    for (size_t group = 0; group < sizeof groups / sizeof groups[0]; group++) {
        for (const golden_case *subject = groups[group]; subject->name; subject++, count++)
            failures += !holds(subject, &hostile_host) || (with_every_host && !holds(subject, &plain_host)) ||
                        (with_every_host && subject->with_options && !holds(subject, &large_host));
    }
    printf("%s: %u of %u digests hold\n", target, (unsigned)(count - failures), (unsigned)count);
    if (count != sizeof pins / sizeof pins[0]) printf("FAILED: there is not one pin for each case\n");
    return failures == 0 && count == sizeof pins / sizeof pins[0];
}

int main(int count, char **arguments) {
    if (count > 1 && strcmp(arguments[1], "--pins") == 0) {
        print_pins();
        return 0;
    }
    bool passed = true;
    if (count > 1 && strcmp(arguments[1], carom_target_name()) != 0) {
        printf("FAILED: the library chose %s, not %s\n", carom_target_name(), arguments[1]);
        passed = false;
    }
    const bool only = count > 2 && strcmp(arguments[2], "--only") == 0;
    if (only) passed &= all_hold_on(carom_target_name(), false);
    for (uint32_t index = 0; !only && carom_target_at(index); index++)
        passed &= all_hold_on(carom_target_at(index), !carom_target_at(index + 1));
    if (!passed) printf("If a change of answers or of their order is meant, run tests/platforms/pin.\n");
    return !passed;
}
