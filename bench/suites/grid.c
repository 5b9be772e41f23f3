#include "suites/grid.h"

#include "common/memory.h"

grid_line *grid_add_line(grid *table) {
    table->lines = memory_resize(table->lines, table->count + 1, sizeof(grid_line));
    return memset(&table->lines[table->count++], 0, sizeof(grid_line));
}

size_t grid_column(grid *table, const char *heading) {
    grid_line *headings = table->count ? table->lines : grid_add_line(table);
    size_t column = 0;
    while (column + 1 < GRID_COLUMNS && *headings->cells[column] && strcmp(headings->cells[column], heading) != 0)
        column++;
    snprintf(headings->cells[column], GRID_CELL_SIZE, "%s", heading);
    return column;
}

void grid_write_figure(grid_line *line, size_t column, double value, bool noisy) {
    APPEND(line->cells[column], "%s%.*f", noisy ? "~" : "", (value < 9.995) + (value < 99.95), value);
}

void grid_write_ratio(grid_line *line, size_t column, double ratio, bool noisy, int width) {
    char text[32];
    snprintf(text, sizeof text, "%s%.*fx", noisy ? "~" : "", (ratio < 1) + (ratio < 9.95), ratio);
    APPEND(line->cells[column], "%*s", width, text);
}

/* 0 if the column has nothing below its heading. */
static int column_width(const grid *table, size_t column) {
    size_t width = 0;
    for (size_t i = table->count; i-- > 0 && (i || width);)
        if (strlen(table->lines[i].cells[column]) > width) width = strlen(table->lines[i].cells[column]);
    return (int)width;
}

static void print_line(const grid_line *line, const int *widths, uint32_t left_aligned) {
    size_t end = GRID_COLUMNS;
    while (end && !(widths[end - 1] && *line->cells[end - 1]))
        end--;
    for (size_t column = 0; column < end; column++) {
        const int left_width = column + 1 < end ? -widths[column] : 0;
        if (widths[column])
            printf("  %*s", left_aligned >> column & 1 ? left_width : widths[column], line->cells[column]);
    }
    putchar('\n');
}

void grid_print(grid *table, const char *title) {
    int widths[GRID_COLUMNS];
    for (size_t column = 0; column < GRID_COLUMNS; column++)
        widths[column] = column_width(table, column);
    if (table->count > 1) printf("\n%s\n", title);
    for (size_t i = 0; i < table->count && table->count > 1; i++)
        print_line(&table->lines[i], widths, table->left_aligned);
    free(table->lines);
}
