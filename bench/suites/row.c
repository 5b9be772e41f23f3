#include "suites/row.h"

#include "common/memory.h"
#include "common/platform.h"
#include "common/simulated_workers.h"
#include "common/stopwatch.h"
#include "scenes/random.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

void row_name(const row *self, char name[ROW_NAME_SIZE]) {
    snprintf(name, ROW_NAME_SIZE, "%s/%s/%s/%" PRIu32, self->function, self->target, self->scene, self->count);
}

void row_set_scene(row *self, const char *base, uint32_t dimensions) {
    size_t length = strlen(base);
    if (length > 100) /* cut between two UTF-8 characters */
        for (length = 100; length && ((unsigned char)base[length] & 0xc0) == 0x80;)
            length--;
    snprintf(self->scene, sizeof self->scene, "%.*s%s", (int)length, base, dimensions == 2 ? "-2d" : "");
    for (char *letter = self->scene; *letter; letter++)
        if ((unsigned char)*letter < ' ' || *letter == 0x7f) *letter = '?';
    self->dimensions = dimensions;
}

bool row_is_library(const row *self) { return !self->baseline && !self->threads; }

bool row_same_work(const row *a, const row *b) {
    return a->count == b->count && !strcmp(a->function, b->function) && !strcmp(a->scene, b->scene);
}

row *rows_add(row_list *list, const row *model, const char *target_format, ...) {
    if (list->count == list->capacity) {
        list->capacity = list->capacity ? 2 * list->capacity : 256;
        list->items = memory_resize(list->items, list->capacity, sizeof(row));
    }
    row *added = &list->items[list->count++];
    *added = *model;
    va_list arguments;
    va_start(arguments, target_format);
    vsnprintf(added->target, sizeof added->target, target_format, arguments);
    va_end(arguments);
    return added;
}

void rows_add_targets(row_list *list, const row *model, const carom_options *threads) {
    row each = *model;
    for (uint32_t i = 0; (each.library_target = carom_target_at(i)) != NULL; i++)
        rows_add(list, &each, "%s", each.library_target);
    each.threads = threads;
    for (uint32_t i = carom_target_at(1) ? 1 : 0; threads && (each.library_target = carom_target_at(i)) != NULL; i++)
        rows_add(list, &each, "%s-threads%" PRIu32 "%s", each.library_target, threads->workers,
                 workers_are_simulated(threads) ? "-simulated" : "");
}

static bool solve(const row *self, answer *out, failure *why) {
    *out = (answer){0};
    carom_target_use(self->library_target);
    return self->methods->solve(self, out, why);
}

static bool find_expected(const row_list *list, row *self, failure *why) {
    for (size_t i = 0; i < list->count; i++) {
        const row *other = &list->items[i];
        if (other->state != ROW_CHECKED || other->inexact || !row_same_work(other, self)) continue;
        self->expected = other->expected;
        return true;
    }
    row reference = *self;
    reference.library_target = "scalar";
    reference.baseline = reference.threads = NULL;
    return solve(&reference, &self->expected, why);
}

static bool agrees_with_scalar(const row_list *list, row *self, failure *why) {
    if (!find_expected(list, self, why)) return false;
    if (!strcmp(self->target, "scalar")) return true;
    answer found;
    if (!solve(self, &found, why)) return false;
    if (found.digest != self->expected.digest)
        return FAIL(why, "its answer has the digest %016" PRIx64 ", but scalar's has %016" PRIx64, found.digest,
                    self->expected.digest);
    return self->baseline || found.detail == self->expected.detail ||
           FAIL(why, "it finds what scalar finds, but in another order or with other bits");
}

bool row_check(const row_list *list, row *self, failure *why) {
    const bool passed = self->inexact || agrees_with_scalar(list, self, why);
    self->state = passed ? ROW_CHECKED : ROW_FAILED;
    return passed;
}

/* Where the stack lies within a page differs from process to process, and can slow a kernel by a fifth, since a load
 * waits for an earlier store to the same offset in another page. So each measurement has the stack at another offset.
 */
static size_t next_stack_offset(void) {
    enum {
        PAGE = 4096,
        STRIDE = 157 * 16
    }; /* an odd multiple of the stack's alignment, near the golden section of a page */
    static size_t offset;
    return offset = (offset + STRIDE) % PAGE;
}

bool row_measure(const row *self, uint64_t iterations, measurement *out, failure *why) {
    *out = (measurement){0};
    if (!self->inexact) snprintf(out->label, sizeof out->label, "digest=%016" PRIx64, self->expected.digest);
    carom_target_use(self->library_target);
    stopwatch_count_waiting(self->threads != NULL);
    if (self->baseline) measurement_count(out, "baseline", 1);
    volatile char *const padding = PLATFORM_STACK_ALLOCATE(1 + next_stack_offset());
    *padding = 0;
    return self->methods->measure(self, iterations, out, why);
}

const row *rows_find(const row_list *list, const row *like, const char *target) {
    for (size_t i = 0; i < list->count; i++) {
        const row *other = &list->items[i];
        if (row_same_work(other, like) && !strcmp(other->target, target) && row_time(other) > 0) return other;
    }
    return NULL;
}

void measurement_count(measurement *out, const char *name, double value) {
    if (out->counter_count < MAX_COUNTERS) out->counters[out->counter_count++] = (counter){name, value};
}

double row_time(const row *self) {
    return self && self->state == ROW_CHECKED && self->result.nanoseconds > 0 ? self->result.nanoseconds : NAN;
}

bool row_is_noisy(const row *self) { return self && self->result.spread * 100 > NOISY_PERCENT; }

double row_counter(const row *self, const char *name) {
    for (uint32_t i = 0; self && i < self->result.counter_count; i++)
        if (!strcmp(self->result.counters[i].name, name)) return self->result.counters[i].value;
    return NAN;
}

uint64_t digest_add(uint64_t digest, uint64_t word) { return random_bits(&(random_state){digest ^ word}); }

uint64_t digest_add_pairs(uint64_t digest, carom_pairs pairs) {
    for (size_t i = 0; i < pairs.count; i++)
        digest = digest_add(digest, (uint64_t)pairs.items[i].a << 32 | pairs.items[i].b);
    return digest_add(digest, pairs.count);
}

uint64_t digest_add_events(uint64_t digest, const carom_events *events) {
    return digest_add_pairs(digest_add_pairs(digest_add_pairs(digest, events->enter), events->stay), events->exit);
}
