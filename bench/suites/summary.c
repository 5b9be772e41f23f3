#include "suites/summary.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The function, the scene and the count. */
enum { NAME_COLUMNS = 3 };

static grid start_grid(void) {
    grid table = {.left_aligned = 1 << 0 | 1 << 1};
    *grid_add_line(&table) = (grid_line){{"function", "scene", "count"}};
    return table;
}

static grid_line *add_named_line(grid *table, const row *self) {
    grid_line *added = grid_add_line(table);
    grid_write(added, 0, "%s", self->function);
    grid_write(added, 1, "%s", self->scene);
    grid_write(added, 2, "%" PRIu32, self->count);
    return added;
}

static bool is_shown(const row *self, const row_methods *methods) {
    return self->methods == methods && row_time(self) > 0;
}

static double in_unit(const row *self, summary_unit unit) {
    if (unit == MICROSECONDS) return row_time(self) / 1e3;
    return unit == NANOSECONDS_PER_ITEM ? row_time(self) / self->result.items
                                        : self->result.items / row_time(self) * 1e3;
}

void summary_write_target(grid *table, const row_list *rows, const row *self, summary_unit unit) {
    const size_t column = grid_column(table, self->target);
    grid_line *line = &table->lines[table->count - 1];
    const row *plain = rows_find(rows, self, "plain");
    grid_write_figure(line, column, in_unit(self, unit), row_is_noisy(self));
    if (plain && plain != self)
        grid_write_ratio(line, column, row_time(plain) / row_time(self), row_is_noisy(self) || row_is_noisy(plain), 7);
}

void summary_print_targets(const row_list *rows, const row_methods *methods, const char *title, summary_unit unit) {
    grid table = start_grid();
    grid_column(&table, "plain");
    const row *previous = NULL;
    for (size_t i = 0; i < rows->count; i++) {
        const row *self = &rows->items[i];
        if (!is_shown(self, methods)) continue;
        if (!previous || !row_same_work(previous, self)) add_named_line(&table, self);
        previous = self;
        summary_write_target(&table, rows, self, unit);
    }
    grid_print(&table, title);
}

static bool is_featured(const run_settings *settings, const row_list *rows, const row *self) {
    if (!row_is_library(self)) return false;
    if (settings->covers == COVER_FULL && strcmp(self->target, "scalar") != 0) return true;
    for (const row *next = self + 1; next < rows->items + rows->count && row_same_work(next, self); next++)
        if (row_is_library(next) && row_time(next) > 0) return false;
    return true;
}

typedef struct mean {
    double log_sum;
    uint32_t count;
} mean;

/* Returns whether the line has any figure. */
static bool fill_figures(grid_line *into, const row_list *rows, const row *self, const figure *figures,
                         size_t figure_count, mean *means) {
    bool any = false;
    grid_write(into, NAME_COLUMNS, "%s", self->target);
    for (size_t i = 0; i < figure_count; i++) {
        const figure *shown = &figures[i];
        const double value = shown->value ? shown->value(rows, self) : row_counter(self, shown->counter) * shown->scale;
        if (!isfinite(value)) continue;
        if (shown->scale == 1 && value == floor(value))
            grid_write(into, NAME_COLUMNS + 1 + i, "%.0f", value);
        else
            grid_write_figure(into, NAME_COLUMNS + 1 + i, value, false);
        if (shown->averaged) means[i] = (mean){means[i].log_sum + log(value), means[i].count + 1};
        any = true;
    }
    return any;
}

static void add_means(grid *table, const char *target, const mean *means, size_t figure_count) {
    grid_line *added = NULL;
    for (size_t i = 0; i < figure_count; i++) {
        if (means[i].count < 2) continue;
        if (!added) {
            added = grid_add_line(table);
            grid_write(added, 0, "geometric mean");
            grid_write(added, NAME_COLUMNS, "%s", target);
        }
        grid_write_figure(added, NAME_COLUMNS + 1 + i, exp(means[i].log_sum / means[i].count), false);
    }
}

void summary_print_figures(const run_settings *settings, const row_list *rows, const row_methods *methods,
                           const char *title, const figure *figures, size_t figure_count) {
    grid table = start_grid();
    grid_column(&table, "target");
    for (size_t i = 0; i < figure_count; i++)
        grid_column(&table, figures[i].heading);
    for (uint32_t target = 0; carom_target_at(target); target++) {
        mean means[GRID_COLUMNS] = {{0}};
        for (size_t i = 0; i < rows->count; i++) {
            const row *self = &rows->items[i];
            if (!is_shown(self, methods) || strcmp(self->target, carom_target_at(target)) != 0) continue;
            if (!is_featured(settings, rows, self)) continue;
            if (!fill_figures(add_named_line(&table, self), rows, self, figures, figure_count, means)) table.count--;
        }
        add_means(&table, carom_target_at(target), means, figure_count);
    }
    grid_print(&table, title);
}

double summary_speedup(const row_list *rows, const row *self, const char *target) {
    return row_time(rows_find(rows, self, target)) / row_time(self);
}

double summary_speedup_over_prefixed(const row_list *rows, const row *self, const char *prefix) {
    char target[2 * sizeof self->target];
    snprintf(target, sizeof target, "%s%s", prefix, self->target);
    return summary_speedup(rows, self, target);
}

double summary_thread_gain(const row_list *rows, const row *self) {
    for (const row *next = self + 1; next < rows->items + rows->count && row_same_work(next, self); next++)
        if (next->threads && !strcmp(next->library_target, self->target)) return row_time(self) / row_time(next);
    return NAN;
}
