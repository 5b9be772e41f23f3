#include "scenes/csv_header.h"

#include <ctype.h>
#include <string.h>

typedef struct layout {
    shape_kind shape;
    bool centered;
} layout;

static const layout layouts[] = {
    {SHAPE_BOXES, false}, {SHAPE_SPHERES, false}, {SHAPE_BOXES, true}, {SHAPE_SEGMENTS, false}, {SHAPE_LINES, false},
};

static const char *field_name(layout form, uint32_t field) {
    static const char *const centered[] = {"x", "y", "z", "half_x", "half_y", "half_z"};
    static const char *const optional[] = {"id", "layer", "frame"};
    if (field >= FRAME_COLUMNS) return optional[field - FRAME_COLUMNS];
    return form.centered ? centered[field] : frame_column_name(form.shape, 3, field);
}

/* "Min X", "minX", "min.x" and "min_x (m)" all name min_x. NumPy puts '#' before the first name. */
static bool names_column(const char *cell, const char *name) {
    static const char ignored[] = " _-.#\xc2\xa0";
    for (;; cell++, name++) {
        cell += strspn(cell, ignored);
        name += strspn(name, ignored);
        if (!*name) return !*cell || *cell == '(' || *cell == '[';
        if (tolower((unsigned char)*cell) != *name) return false;
    }
}

static uint32_t find_cell(const csv_cells *cells, const char *name, uint32_t from) {
    for (uint32_t cell = from; name && cell < cells->count; cell++)
        if (names_column(cells->text[cell], name)) return cell;
    return NO_CELL;
}

/* Returns how many of the shape's columns are there. *missing is one that it needs and lacks, or NULL. */
static uint32_t fit(const csv_cells *cells, layout form, csv_header *out, const char **missing) {
    *out = (csv_header){.shape = form.shape, .dimensions = 2, .centered = form.centered, .cell_count = cells->count};
    for (uint32_t field = 0; field < FIELD_COUNT; field++) {
        out->names[field] = field_name(form, field);
        out->cells[field] = find_cell(cells, out->names[field], 0);
        if (out->cells[field] != NO_CELL && strchr(out->names[field], 'z')) out->dimensions = 3;
    }
    uint32_t present = 0;
    *missing = NULL;
    for (uint32_t field = 0; field < FRAME_COLUMNS; field++) {
        if (out->cells[field] != NO_CELL)
            present++;
        else if (!*missing && frame_column_name(form.shape, out->dimensions, field))
            *missing = out->names[field];
    }
    return present;
}

static bool check_usable(const csv_cells *cells, const csv_header *header, failure *why) {
    if (cells->count == CSV_MAX_CELLS) return FAIL(why, "%d or more columns, which is past the limit", CSV_MAX_CELLS);
    for (uint32_t field = 0; field < FIELD_COUNT; field++)
        if (header->cells[field] != NO_CELL &&
            find_cell(cells, header->names[field], header->cells[field] + 1) != NO_CELL)
            return FAIL(why, "two columns are named %s", header->names[field]);
    if (header->shape == SHAPE_SEGMENTS && find_cell(cells, "z0", 0) != NO_CELL)
        return FAIL(why, "there is a column z0, but segments are 2D; remove it to use x and y alone");
    return true;
}

header_match csv_header_read(const csv_cells *cells, csv_header *out, failure *why) {
    header_match match = HEADER_NONE;
    uint32_t most_present = 1; /* one familiar word does not make a header */
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        csv_header header;
        const char *missing;
        const uint32_t present = fit(cells, layouts[i], &header, &missing);
        if (!missing && match != HEADER_FOUND) {
            *out = header;
            match = HEADER_FOUND;
        } else if (!missing && header.shape != out->shape) {
            failure_set(why, "the columns fit both %s and %s; remove or rename one set", shape_name(out->shape),
                        shape_name(header.shape));
            return HEADER_REFUSED;
        } else if (match != HEADER_FOUND && present > most_present) {
            failure_set(why, "%s need a column named %s", shape_name(header.shape), missing);
            most_present = present;
            match = HEADER_PARTIAL;
        }
    }
    return match == HEADER_FOUND && !check_usable(cells, out, why) ? HEADER_REFUSED : match;
}
