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
    APPEND(added->cells[0], "%s", self->function);
    APPEND(added->cells[1], "%s", self->scene);
    APPEND(added->cells[2], "%" PRIu32, self->count);
    return added;
}

static bool is_shown(const row *self, const suite *shown) { return self->suite == shown && row_time(self) > 0; }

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

static void print_table(grid *table, const suite *shown, const char *subject) {
    char title[128];
    snprintf(title, sizeof title, "%s: %s", shown->name, subject);
    grid_print(table, title);
}

static void print_targets(const row_list *rows, const suite *shown) {
    grid table = start_grid();
    grid_column(&table, "plain");
    const row *previous = NULL;
    for (size_t i = 0; i < rows->count; i++) {
        const row *self = &rows->items[i];
        if (!is_shown(self, shown)) continue;
        if (!previous || !row_same_work(previous, self)) add_named_line(&table, self);
        previous = self;
        summary_write_target(&table, rows, self, shown->unit);
    }
    print_table(&table, shown, shown->timing);
}

static void write_value(grid *table, const char *heading, double value, bool is_count) {
    const size_t column = grid_column(table, heading);
    grid_line *const line = &table->lines[table->count - 1];
    if (is_count && value == floor(value))
        APPEND(line->cells[column], "%.0f", value);
    else if (isfinite(value))
        grid_write_figure(line, column, value, false);
}

static void write_figures(grid *table, const row_list *rows, const row *self, const figure *figures) {
    for (const figure *shown = figures; shown->heading; shown++) {
        double value = shown->value ? shown->value(rows, self) : row_counter(self, shown->counter);
        if (shown->scale != 0) value *= shown->scale;
        if (shown->per_item) value /= self->count;
        write_value(table, shown->heading, value, shown->counter && shown->scale == 0 && !shown->per_item);
    }
}

/* The speed-up of self over each baseline, and that of its threaded form over self. */
static void write_speedups(grid *table, const row_list *rows, const row *self) {
    for (const row *other = self + 1; other < rows->items + rows->count && row_same_work(other, self); other++) {
        char heading[sizeof "x " + sizeof other->target];
        if (other->threads && !strcmp(other->library_target, self->target))
            write_value(table, "x threads", row_time(self) / row_time(other), false);
        if (!row_is_baseline_of(other, self)) continue;
        snprintf(heading, sizeof heading, "x %s", other->library_target ? other->baseline->name : other->target);
        write_value(table, heading, row_time(other) / row_time(self), false);
    }
}

/* Whether the last line has anything after its names and its target. */
static bool has_figures(const grid *table) {
    for (size_t column = NAME_COLUMNS + 1; column < GRID_COLUMNS; column++)
        if (*table->lines[table->count - 1].cells[column]) return true;
    return false;
}

/* A line for each row of the widest target; or with every_target, for each of every SIMD target. */
static grid tabulate(const row_list *rows, const suite *shown, const figure *figures, bool every_target) {
    grid table = start_grid();
    grid_column(&table, "target");
    for (uint32_t target = 0; carom_target_at(target); target++)
        for (const row *self = rows->items; self < rows->items + rows->count; self++) {
            if (!is_shown(self, shown) || strcmp(self->target, carom_target_at(target)) != 0) continue;
            if (!(every_target && target > 0) && !row_is_widest(rows, self)) continue;
            grid_line *const line = add_named_line(&table, self);
            APPEND(line->cells[NAME_COLUMNS], "%s", self->target);
            if (figures == shown->ratios) write_speedups(&table, rows, self);
            write_figures(&table, rows, self, figures);
            if (!has_figures(&table)) table.count--;
        }
    return table;
}

static void print_settings(const row_list *rows, const suite *shown) {
    grid table = start_grid();
    const size_t peer = grid_column(&table, "peer"), setting = grid_column(&table, "setting");
    table.left_aligned |= 1U << peer | 1U << setting;
    for (const row *self = rows->items; self < rows->items + rows->count; self++) {
        if (!is_shown(self, shown) || !self->setting) continue;
        grid_line *const line = add_named_line(&table, self);
        APPEND(line->cells[peer], "%s", self->target);
        APPEND(line->cells[setting], "%s", self->setting->name);
    }
    print_table(&table, shown, "each peer's quickest setting");
}

void summary_print(const run_settings *settings, const row_list *rows) {
    const suite *shown;
    for (uint32_t i = 0; (shown = suite_at(i)) != NULL; i++) {
        print_targets(rows, shown);
        grid table = tabulate(rows, shown, shown->ratios, settings->covers == COVER_FULL);
        print_table(&table, shown, "ratios");
        if (shown->details) {
            table = tabulate(rows, shown, shown->details, false);
            print_table(&table, shown, shown->details_title);
        }
        print_settings(rows, shown);
    }
}

double summary_time_per_item(const row_list *rows, const row *self) {
    (void)rows;
    return in_unit(self, NANOSECONDS_PER_ITEM);
}

const row *summary_on_uniform(const row_list *rows, const row *self) {
    row like = *self;
    row_set_scene(&like, "uniform", self->dimensions);
    return rows_find(rows, &like, self->target);
}

double summary_time_beside_uniform(const row_list *rows, const row *self) {
    return row_time(self) / row_time(summary_on_uniform(rows, self));
}
