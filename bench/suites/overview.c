/* The one screen that a run without options prints, and the worst loss. */
#include "suites/summary.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static bool is_on_widest(const row *self) { return row_time(self) > 0 && !strcmp(self->target, widest_target()); }

static void print_titled_kernels(const row_list *rows) {
    grid table = {.left_aligned = 1};
    char auto_target[sizeof rows->items->target];
    snprintf(auto_target, sizeof auto_target, "auto-%s", widest_target());
    grid_column(&table, "test");
    for (const row *self = rows->items; self < rows->items + rows->count; self++) {
        const row *plain = self->title && is_on_widest(self) ? rows_find(rows, self, "plain") : NULL;
        if (!plain) continue;
        grid_line *const line = grid_add_line(&table);
        APPEND(line->cells[0], "%s", self->title);
        summary_write_target(&table, rows, plain, MILLIONS_PER_SECOND);
        for (uint32_t i = 0; carom_target_at(i); i++) {
            const row *on_target = rows_find(rows, self, carom_target_at(i));
            if (on_target) summary_write_target(&table, rows, on_target, MILLIONS_PER_SECOND);
        }
        const row *vectorised = rows_find(rows, self, auto_target);
        if (vectorised) summary_write_target(&table, rows, vectorised, MILLIONS_PER_SECOND);
    }
    grid_print(&table, "Kernels: millions of tests per second, and the speed-up over the plain C loop");
}

static void print_other_kernels(const row_list *rows) {
    double log_sum = 0;
    uint32_t count = 0, losses = 0;
    for (const row *self = rows->items; self < rows->items + rows->count; self++) {
        const double speedup =
            self->title || !is_on_widest(self) ? NAN : row_time(rows_find(rows, self, "plain")) / row_time(self);
        if (isnan(speedup)) continue;
        count++;
        losses += speedup < 1;
        log_sum += log(speedup);
    }
    if (count)
        printf("  %" PRIu32 " others on %s: geometric mean %.1fx, %" PRIu32 " slower than plain\n", count,
               widest_target(), exp(log_sum / count), losses);
}

/* The fastest peer of self that takes longer than time, or NULL. */
static const row *next_peer(const row_list *rows, const row *self, double time) {
    const row *next = NULL;
    for (const row *peer = rows->items; peer < rows->items + rows->count; peer++)
        if (peer->baseline && row_same_work(peer, self) && row_time(peer) > time && !(row_time(next) < row_time(peer)))
            next = peer;
    return next;
}

static void write_shares(char (*cell)[GRID_CELL_SIZE], const row_list *rows, const row *self) {
    for (const figure *share = self->suite->details; share->heading; share++)
        APPEND(*cell, "%s %s %.0f%%", **cell ? "," : "of which", share->heading, share->value(rows, self));
}

static void print_beside_peers(const row_list *rows) {
    enum { JOB, SCENE, COUNT, TIME, PEERS };
    grid table = {.left_aligned = 1 << JOB | 1 << SCENE | 1 << PEERS};
    *grid_add_line(&table) = (grid_line){{"job", "scene", "count", "time", "speed-up over"}};
    for (const row *self = rows->items; self < rows->items + rows->count; self++) {
        if (!self->title || !is_on_widest(self) || rows_find(rows, self, "plain")) continue;
        grid_line *line = grid_add_line(&table);
        APPEND(line->cells[JOB], "%s", self->title);
        APPEND(line->cells[SCENE], "%s", self->scene);
        APPEND(line->cells[COUNT], "%" PRIu32, self->count);
        grid_write_figure(line, TIME, row_time(self) / 1e3, row_is_noisy(self));
        if (self->suite->details_are_shares) write_shares(&line->cells[PEERS], rows, self);
        for (const row *peer = next_peer(rows, self, 0); peer; peer = next_peer(rows, self, row_time(peer))) {
            APPEND(line->cells[PEERS], "%s%s ", *line->cells[PEERS] ? ", " : "", peer->target);
            grid_write_ratio(line, PEERS, row_time(peer) / row_time(self), row_is_noisy(self) || row_is_noisy(peer), 0);
        }
    }
    char title[128];
    snprintf(title, sizeof title, "Whole frames on %s: microseconds, and the speed-up over each peer in this build",
             widest_target());
    grid_print(&table, title);
}

void overview_print(const row_list *rows) {
    print_titled_kernels(rows);
    print_other_kernels(rows);
    print_beside_peers(rows);
}

/* The fastest peer or inexact loop that did the work of self, or NULL. */
static const row *fastest_rival(const row_list *rows, const row *self) {
    const row *fastest = NULL;
    for (const row *other = self; other < rows->items + rows->count && row_same_work(other, self); other++)
        if (row_is_baseline_of(other, self) && other->baseline->kind != OWN_VARIANT &&
            !(row_time(fastest) < row_time(other)))
            fastest = other;
    return fastest;
}

void overview_print_worst_loss(FILE *stream, const row_list *rows) {
    const row *worst = NULL, *winner = NULL;
    const double tie = 0.9995; /* from here on, a ratio is shown as 1x; the report has the same rule */
    double least = tie;
    uint32_t contests = 0, losses = 0;
    for (const row *self = rows->items; self < rows->items + rows->count; self++) {
        const row *const rival = row_is_widest(rows, self) ? fastest_rival(rows, self) : NULL;
        const double ratio = row_time(rival) / row_time(self);
        contests += rival != NULL;
        losses += ratio < tie;
        if (!(ratio < least)) continue;
        least = ratio;
        worst = self;
        winner = rival;
    }
    if (contests) fprintf(stream, "Losses to plain, auto or a peer: %" PRIu32 " of %" PRIu32 ".\n", losses, contests);
    if (!worst) return;
    fprintf(stream, "The worst is %s, at %s%.3gx the speed of %s.\n", worst->name,
            row_is_noisy(worst) || row_is_noisy(winner) ? "~" : "", least, winner->target);
}
