#include "suites/row.h"

#include "common/memory.h"
#include "common/platform.h"
#include "common/simulated_workers.h"
#include "common/text.h"
#include "suites/suite.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

void row_set_scene(row *self, const char *base, uint32_t dimensions) {
    size_t length = strlen(base);
    if (length > 100) /* cut between two UTF-8 characters */
        for (length = 100; length && ((unsigned char)base[length] & 0xc0) == 0x80;)
            length--;
    snprintf(self->scene, sizeof self->scene, "%.*s%s", (int)length, base, dimensions == 2 ? "-2d" : "");
    text_make_printable(self->scene, strlen(self->scene));
    self->dimensions = dimensions;
}

bool row_same_work(const row *a, const row *b) {
    return a->count == b->count && !strcmp(a->function, b->function) && !strcmp(a->scene, b->scene);
}

row *rows_add(row_list *list, const row *model, const char *target_format, ...) {
    list->items = memory_reserve(list->items, &list->capacity, list->count + 1, sizeof(row));
    row *added = &list->items[list->count++];
    *added = *model;
    char target[sizeof added->target];
    va_list arguments;
    va_start(arguments, target_format);
    vsnprintf(target, sizeof target, target_format, arguments);
    va_end(arguments);
    memcpy(added->target, target, sizeof target);
    snprintf(added->name, sizeof added->name, "%s/%s/%s/%" PRIu32, model->function, target, model->scene, model->count);
    return added;
}

row *rows_add_baseline(row_list *list, const row *model, const baseline *other) {
    row *const added = rows_add(list, model, "%s", other->name);
    added->baseline = other;
    added->threads = NULL;
    return added;
}

void rows_add_targets(row_list *list, const row *model) {
    const carom_options *const threads = model->threads;
    row each = *model;
    each.threads = NULL;
    for (uint32_t i = 0; (each.library_target = carom_target_at(i)) != NULL; i++)
        rows_add(list, &each, "%s", each.library_target);
    each.threads = threads;
    for (uint32_t i = carom_target_at(1) ? 1 : 0; threads && (each.library_target = carom_target_at(i)) != NULL; i++)
        rows_add(list, &each, "%s-threads%" PRIu32 "%s", each.library_target, threads->workers,
                 workers_are_simulated(threads) ? "-simulated" : "");
}

const char *widest_target(void) {
    uint32_t last = 0;
    while (carom_target_at(last + 1))
        last++;
    return carom_target_at(last);
}

/* Plays one repetition with each setting, which is in no result. One that falls behind the quickest is cut short. */
static bool choose_setting(row *self, failure *why) {
    self->setting = self->baseline ? self->baseline->settings : NULL;
    if (!self->setting || !self->setting[1].name) return true;
    double least = INFINITY;
    for (row tried = *self; tried.setting->name; tried.setting++) {
        measurement result = {0};
        if (!trial_measure(&tried, self->min_iterations, least, &result, why)) return false;
        if (result.nanoseconds < least) self->setting = tried.setting;
        least = fmin(least, result.nanoseconds);
    }
    return true;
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
    reference.baseline = NULL;
    reference.threads = NULL;
    if (self->baseline) reference.kind = self->suite->kind;
    return trial_solve(&reference, &self->expected, why);
}

static bool agrees_with_scalar(const row_list *list, row *self, failure *why) {
    if (!find_expected(list, self, why)) return false;
    if (!strcmp(self->target, "scalar")) return true;
    answer found;
    if (!trial_solve(self, &found, why)) return false;
    if (found.digest != self->expected.digest)
        return FAIL(why, "its answer has the digest %016" PRIx64 ", but scalar's has %016" PRIx64, found.digest,
                    self->expected.digest);
    return self->baseline || found.detail == self->expected.detail ||
           FAIL(why, "it finds what scalar finds, but in another order or with other bits");
}

bool row_check(const row_list *list, row *self, failure *why) {
    const bool passed = choose_setting(self, why) && (self->inexact || agrees_with_scalar(list, self, why));
    self->state = passed ? ROW_CHECKED : ROW_FAILED;
    return passed;
}

/* Where the stack lies within a page differs from process to process, and can slow a kernel by a fifth, since a load
 * waits for an earlier store to the same offset in another page. So each measurement has the stack at another offset.
 * The stride is an odd multiple of the stack's alignment, near the golden section of a page. */
static size_t next_stack_offset(void) {
    enum { PAGE = 4096, STRIDE = 157 * 16 };
    static size_t offset;
    return offset = (offset + STRIDE) % PAGE;
}

bool row_measure(const row *self, uint64_t iterations, measurement *out, failure *why) {
    *out = (measurement){0};
    if (!self->inexact) snprintf(out->label, sizeof out->label, "digest=%016" PRIx64, self->expected.digest);
    if (self->setting) APPEND(out->label, "%ssetting=%s", self->inexact ? "" : " ", self->setting->name);
    if (self->baseline) measurement_count(out, "baseline", 1);
    volatile char *const padding = PLATFORM_STACK_ALLOCATE(1 + next_stack_offset());
    *padding = 0;
    return trial_measure(self, iterations, INFINITY, out, why);
}

const row *rows_find(const row_list *list, const row *like, const char *target) {
    for (size_t i = 0; i < list->count; i++) {
        const row *other = &list->items[i];
        if (row_same_work(other, like) && !strcmp(other->target, target) && row_time(other) > 0) return other;
    }
    return NULL;
}

static bool is_measured_library(const row *self) { return !self->baseline && !self->threads && row_time(self) > 0; }

bool row_is_widest(const row_list *list, const row *self) {
    for (const row *next = self + 1; next < list->items + list->count && row_same_work(next, self); next++)
        if (is_measured_library(next)) return false;
    return is_measured_library(self);
}

bool row_is_baseline_of(const row *other, const row *self) {
    return other->baseline && row_time(other) > 0 && row_same_work(other, self) &&
           (!other->library_target || !strcmp(other->library_target, self->target));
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
