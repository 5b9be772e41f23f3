#include "suites/summary.h"

#include "common/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

enum { MAX_COLUMNS = 32, CELL_SIZE = 128, NAME_COLUMNS = 3 };

typedef struct line {
    char cells[MAX_COLUMNS][CELL_SIZE];
} line;

/* The first line holds the headings. */
typedef struct grid {
    line *lines;
    size_t count;
} grid;

static line *add_line(grid *table) {
    table->lines = memory_resize(table->lines, table->count + 1, sizeof(line));
    return memset(&table->lines[table->count++], 0, sizeof(line));
}

static void set_cell(line *within, size_t column, const char *format, ...) PRINTF_LIKE(3, 4);

static void set_cell(line *within, size_t column, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(within->cells[column], CELL_SIZE, format, arguments);
    va_end(arguments);
}

static grid start_grid(void) {
    grid table = {0};
    *add_line(&table) = (line){{"function", "scene", "count"}};
    return table;
}

static line *add_named_line(grid *table, const row *self) {
    line *added = add_line(table);
    set_cell(added, 0, "%s", self->function);
    set_cell(added, 1, "%s", self->scene);
    set_cell(added, 2, "%" PRIu32, self->count);
    return added;
}

/* 0 if the column has nothing below its heading. */
static int column_width(const grid *table, size_t column) {
    size_t width = 0;
    for (size_t i = table->count; i-- > 0 && (i || width);)
        if (strlen(table->lines[i].cells[column]) > width) width = strlen(table->lines[i].cells[column]);
    return (int)width;
}

static void print_grid(grid *table, const char *title) {
    int widths[MAX_COLUMNS];
    for (size_t column = 0; column < MAX_COLUMNS; column++)
        widths[column] = column_width(table, column);
    if (table->count > 1) printf("\n%s\n", title);
    for (size_t i = 0; i < table->count && table->count > 1; i++) {
        const line *shown = &table->lines[i];
        size_t end = MAX_COLUMNS;
        while (end && !(widths[end - 1] && *shown->cells[end - 1]))
            end--;
        for (size_t column = 0; column < end; column++)
            if (widths[column]) printf("  %*s", column < 2 ? -widths[column] : widths[column], shown->cells[column]);
        putchar('\n');
    }
    free(table->lines);
}

/* Enough for three significant digits. */
static int decimals(double value) { return (value < 9.995) + (value < 99.95); }

static bool is_shown(const row *self, const row_methods *methods) {
    return self->methods == methods && row_time(self) > 0;
}

/* The column with that heading, which is added if it is new. */
static size_t column_of(grid *table, const char *heading) {
    line *headings = &table->lines[0];
    size_t column = NAME_COLUMNS;
    while (column + 1 < MAX_COLUMNS && *headings->cells[column] && strcmp(headings->cells[column], heading) != 0)
        column++;
    set_cell(headings, column, "%s", heading);
    return column;
}

static double in_unit(const row *self, summary_unit unit) {
    if (unit == MICROSECONDS) return row_time(self) / 1e3;
    return unit == NANOSECONDS_PER_ITEM ? row_time(self) / self->result.items
                                        : self->result.items / row_time(self) * 1e3;
}

void summary_print_targets(const row_list *rows, const row_methods *methods, const char *title, summary_unit unit) {
    grid table = start_grid();
    const row *previous = NULL;
    for (size_t i = 0; i < rows->count; i++) {
        const row *self = &rows->items[i];
        if (!is_shown(self, methods)) continue;
        if (!previous || !row_same_work(previous, self)) add_named_line(&table, self);
        previous = self;
        const size_t column = column_of(&table, self->target);
        const double value = in_unit(self, unit), speedup = summary_speedup(rows, self, "scalar");
        if (unit == MILLIONS_PER_SECOND && !self->baseline && speedup > 0 && strcmp(self->target, "scalar") != 0)
            set_cell(&table.lines[table.count - 1], column, "%.*f %4.1fx", decimals(value), value, speedup);
        else
            set_cell(&table.lines[table.count - 1], column, "%.*f", decimals(value), value);
    }
    print_grid(&table, title);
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
static bool fill_figures(line *into, const row_list *rows, const row *self, const figure *figures, size_t figure_count,
                         mean *means) {
    bool any = false;
    set_cell(into, NAME_COLUMNS, "%s", self->target);
    for (size_t i = 0; i < figure_count; i++) {
        const figure *shown = &figures[i];
        const double value = shown->value ? shown->value(rows, self) : row_counter(self, shown->counter) * shown->scale;
        if (!isfinite(value)) continue;
        set_cell(into, NAME_COLUMNS + 1 + i, "%.*f", shown->scale == 1 && value == floor(value) ? 0 : decimals(value),
                 value);
        if (shown->averaged) means[i] = (mean){means[i].log_sum + log(value), means[i].count + 1};
        any = true;
    }
    return any;
}

static void add_means(grid *table, const char *target, const mean *means, size_t figure_count) {
    line *added = NULL;
    for (size_t i = 0; i < figure_count; i++) {
        if (means[i].count < 2) continue;
        if (!added) added = add_line(table);
        const double value = exp(means[i].log_sum / means[i].count);
        set_cell(added, 0, "geometric mean");
        set_cell(added, NAME_COLUMNS, "%s", target);
        set_cell(added, NAME_COLUMNS + 1 + i, "%.*f", decimals(value), value);
    }
}

void summary_print_figures(const run_settings *settings, const row_list *rows, const row_methods *methods,
                           const char *title, const figure *figures, size_t figure_count) {
    grid table = start_grid();
    column_of(&table, "target");
    for (size_t i = 0; i < figure_count; i++)
        column_of(&table, figures[i].heading);
    for (uint32_t target = 0; carom_target_at(target); target++) {
        mean means[MAX_COLUMNS] = {{0}};
        for (size_t i = 0; i < rows->count; i++) {
            const row *self = &rows->items[i];
            if (!is_shown(self, methods) || strcmp(self->target, carom_target_at(target)) != 0) continue;
            if (!is_featured(settings, rows, self)) continue;
            if (!fill_figures(add_named_line(&table, self), rows, self, figures, figure_count, means)) table.count--;
        }
        add_means(&table, carom_target_at(target), means, figure_count);
    }
    print_grid(&table, title);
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
