#include "files/csv_rows.h"

#include "common/memory.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { MAX_LISTED_COLUMNS = 12 };

static bool has_field(const row_reader *rows, csv_field field) { return rows->header.fields[field].cell != NO_CELL; }

static const char *field_heading(const row_reader *rows, csv_field field) {
    return csv_cell(&rows->names, rows->header.fields[field].cell);
}

static bool read_whole(const char *cell, uint32_t max, uint32_t *value, failure *why) {
    if (!*cell) return FAIL(why, "there is no value");
    return (csv_parse_whole(cell, value) && *value <= max) ||
           FAIL(why, "'%.40s' is not a plain whole number from 0 to %" PRIu32, cell, max);
}

static bool read_group(row_reader *rows, const char *cell, uint32_t *group, failure *why) {
    char key[NAME_SIZE];
    csv_name_key(cell, key);
    double number = 1;
    const bool is_number = csv_parse_double(cell, &number);
    if (is_number && number < 0)
        return FAIL(why, "'%.40s' could be a group or stand for none; number groups from 1, and write 0 for none",
                    cell);
    if (!*cell || (is_number && number == 0) || csv_name_is_listed(key, "none|null|nan|na|n/a")) cell = "0";
    return key_column_read(&rows->groups, cell, rows->content->groups, rows->content->rows, group, why);
}

/* Any text can be an id, so a spreadsheet's row of totals under numbered rows would pass for a shape. */
static bool read_id(row_reader *rows, const char *cell, uint32_t *id, failure *why) {
    if (!*cell) return FAIL(why, "there is no value");
    if (rows->ids.count == 0 && rows->content->rows > 0 && isalpha((unsigned char)*cell)) {
        char key[NAME_SIZE];
        csv_name_key(cell, key);
        if (csv_name_is_listed(key, "total|totals|grand_total|sum|average|mean"))
            return FAIL(why, "'%.40s' looks like a row of totals; remove it", cell);
    }
    return key_column_read(&rows->ids, csv_unescape(cell), rows->content->ids, rows->content->rows, id, why);
}

static bool read_field(row_reader *rows, csv_field field, const char *cell, scene_file_row *row, failure *why) {
    scene_file *content = rows->content;
    switch (field) {
    case FIELD_FRAME:
        return read_whole(cell, UINT32_MAX, &row->frame, why);
    case FIELD_TIME:
        if (!*cell) rows->clues.timeless_line = row->line;
        return key_column_read(&rows->clues.times, cell, content->numbers, content->rows, &row->frame, why);
    case FIELD_ID:
        return read_id(rows, cell, &row->id, why);
    case FIELD_LAYER:
        return read_whole(cell, CAROM_LAYER_COUNT - 1, &row->layer, why);
    case FIELD_GROUP:
        return read_group(rows, cell, &row->group, why);
    case FIELD_CATEGORY:
        return !*cell || csv_read_bits(cell, &row->category, why);
    case FIELD_MASK:
        return !*cell || csv_read_bits(cell, &row->mask, why);
    default:
        return true;
    }
}

/* Puts the line and the column before the cause that why already holds. */
static bool fail_in_cell(const row_reader *rows, uint32_t cell, failure *why) {
    return FAIL(why, "%s: line %" PRIu32 ", column %" PRIu32 " (%.40s): %s", rows->reader->path, rows->reader->line,
                cell + 1, csv_cell(&rows->names, cell), why->text);
}

/* Where blanks separate the cells, an empty cell leaves no trace, and the cells after it would shift. */
static bool check_cell_count(const row_reader *rows, const csv_cells *cells, failure *why) {
    const uint32_t expected = rows->header.cell_count;
    const bool is_short = rows->reader->separator == ' ' && cells->words < expected;
    if (cells->count <= expected && !is_short) return true;
    return FAIL(why, "%s: line %" PRIu32 ": %" PRIu32 " values, but %s names %" PRIu32 " columns%s", rows->reader->path,
                rows->reader->line, is_short ? cells->words : cells->count, rows->names_source, expected,
                is_short ? "; between spaces, write an empty cell as \"\"" : "");
}

bool row_reader_add(row_reader *rows, const csv_cells *cells, failure *why) {
    scene_file *content = rows->content;
    if (content->rows == 0) {
        content->has_ids = has_field(rows, FIELD_ID);
        content->facts.has_layers = has_field(rows, FIELD_LAYER);
        content->facts.has_groups = has_field(rows, FIELD_GROUP);
        content->facts.has_masks = has_field(rows, FIELD_MASK);
    }
    if (!check_cell_count(rows, cells, why)) return false;
    scene_file_row row = {.line = rows->reader->line, .category = 1, .mask = UINT64_MAX};
    if (!csv_read_shape(&rows->shapes, &rows->header, rows->reader, cells, &row, why))
        return fail_in_cell(rows, rows->shapes.faulty_cell, why);
    for (csv_field field = 0; field < FIELD_COUNT; field++) {
        const uint32_t cell = rows->header.fields[field].cell;
        if (cell != NO_CELL && !read_field(rows, field, csv_cell(cells, cell), &row, why))
            return fail_in_cell(rows, cell, why);
    }
    return scene_file_add(content, &row, rows->reader->path, why);
}

static void ignore_field(row_reader *rows, csv_field field) { rows->header.fields[field].cell = NO_CELL; }

static bool find_frames(row_reader *rows, failure *why) {
    if (has_field(rows, FIELD_FRAME)) return true;
    frame_source source;
    if (!frame_clues_apply(&rows->clues, has_field(rows, FIELD_TIME), rows->content, &source, why))
        return FAIL(why, "%s: %s", rows->reader->path, why->text);
    if (source != FRAMES_BY_TIMES) ignore_field(rows, FIELD_TIME);
    if (source == FRAMES_BY_COMMENTS) APPEND(rows->content->remarks.text, "; a frame after each frame comment");
    if (source == FRAMES_BY_HEADERS) APPEND(rows->content->remarks.text, "; a frame after each header");
    if (source == FRAMES_NONE && rows->blocks > 1 && !rows->content->has_ids)
        APPEND(rows->content->remarks.text, "; %" PRIu32 " blocks of rows taken as one frame", rows->blocks);
    return true;
}

/* Group 0 means none, so it must keep rank 0 when the groups are ranked. No other cell can rank before it. */
static bool finish_groups(row_reader *rows, failure *why) {
    scene_file *content = rows->content;
    uint32_t unused;
    if (!content->facts.has_groups) return true;
    if (!key_column_read(&rows->groups, "0", content->groups, content->rows, &unused, why))
        return FAIL(why, "%s: %s", rows->reader->path, why->text);
    free((void *)key_column_finish(&rows->groups, KEYS_AS_NAMES, content->groups, content->rows));
    return true;
}

/* A column under another name than id may hold something else, such as the owner of several shapes. */
static bool check_ids(row_reader *rows, failure *why) {
    scene_file *content = rows->content;
    carom_pair lines;
    uint32_t id;
    if (!content->has_ids || !scene_file_find_repeated_id(content, &id, &lines)) return true;
    char digits[sizeof "4294967295"];
    snprintf(digits, sizeof digits, "%" PRIu32, id);
    failure_set(why, "line %" PRIu32 ", column %.40s: %.40s is already on line %" PRIu32 " of the same frame%s",
                lines.b, field_heading(rows, FIELD_ID), content->facts.id_names ? content->facts.id_names[id] : digits,
                lines.a, content->facts.frames == 1 ? " (a recording needs a column named frame)" : "");
    if (rows->header.fields[FIELD_ID].is_exact) return FAIL(why, "%s: %s", rows->reader->path, why->text);
    scene_file_note(content, "%s, so the column is not taken as the id", why->text);
    ignore_field(rows, FIELD_ID);
    scene_file_drop_ids(content);
    return true;
}

/* The usual name for the column at that index, if the header has another; else NULL. */
static const char *usual_name(const csv_header *header, uint32_t cell) {
    for (csv_field field = 0; field < FIELD_COUNT; field++) {
        if (header->fields[field].cell != cell) continue;
        if (field == FIELD_TIME) return csv_field_name(FIELD_FRAME);
        return header->fields[field].is_exact ? NULL : csv_field_name(field);
    }
    for (const csv_layout *layout = header->layouts; layout < header->layouts + header->layout_count; layout++)
        for (uint32_t index = 0; index < LAYOUT_MAX_QUANTITIES; index++)
            if (*layout->usual_names[index] && layout->cells[layout->starts[index]] == cell)
                return layout->usual_names[index];
    return NULL;
}

static void describe_columns(row_reader *rows) {
    scene_file *content = rows->content;
    const char *lead = "; took ";
    for (uint32_t cell = 0; cell < rows->names.count; cell++) {
        const char *usual = usual_name(&rows->header, cell);
        if (!usual) continue;
        APPEND(content->remarks.text, "%s%.24s as %s", lead, rows->names.text[cell], usual);
        lead = ", ";
    }
    if (!content->has_ids && content->facts.frames > 1) APPEND(content->remarks.text, "; ids are row numbers");
    uint32_t ignored = 0;
    for (uint32_t cell = 0; cell < rows->names.count; cell++) {
        if (csv_header_uses(&rows->header, cell) || ++ignored > MAX_LISTED_COLUMNS) continue;
        const char *name = rows->names.text[cell];
        APPEND(content->remarks.text, "%s%.32s", ignored == 1 ? "; ignored columns: " : ", ",
               *name ? name : "(no name)");
    }
    if (ignored > MAX_LISTED_COLUMNS)
        APPEND(content->remarks.text, " and %" PRIu32 " more", ignored - MAX_LISTED_COLUMNS);
}

/* Units are not converted, which does harm only if the lengths do not all have the same one. */
static void note_mixed_units(row_reader *rows) {
    const csv_header *header = &rows->header;
    const char *first = NULL, *first_unit = NULL;
    for (const csv_layout *layout = header->layouts; layout < header->layouts + header->layout_count; layout++) {
        for (uint32_t column = 0; column < layout->starts[2] && layout->shape != SHAPE_LINES; column++) {
            char key[NAME_SIZE];
            const char *name = csv_cell(&rows->names, layout->cells[column]), *unit = csv_name_key(name, key);
            if (!*unit || strspn(unit + 1, "xyz012") > 0) continue; /* min[x] has an index, not a unit */
            if (!first) first = name, first_unit = unit;
            if (!strncmp(unit + 1, first_unit + 1, strcspn(unit + 1, ")]")) && strlen(unit) == strlen(first_unit))
                continue;
            scene_file_note(rows->content, "'%.40s' and '%.40s' have different units, which are not converted", first,
                            name);
            return;
        }
    }
}

/* Leaves only the layouts that some row has, so that the columns of the others count as ignored. */
static void drop_unused_layouts(row_reader *rows) {
    csv_header *header = &rows->header;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < header->layout_count; i++)
        if (rows->shapes.layouts_used >> i & 1) header->layouts[kept++] = header->layouts[i];
    header->layout_count = kept;
}

bool row_reader_finish(row_reader *rows, failure *why) {
    scene_file *content = rows->content;
    const shape_reader *shapes = &rows->shapes;
    if (!csv_check_decimal_marks(&shapes->marks, rows->reader->path, why)) return false;
    content->facts.id_names = key_column_finish(&rows->ids, KEYS_AS_NAMES, content->ids, content->rows);
    if (content->facts.id_names) {
        content->id_texts = rows->ids;
        rows->ids = (string_table){0};
    }
    if (!finish_groups(rows, why) || !find_frames(rows, why) || !scene_file_finish(content, rows->reader->path, why) ||
        !check_ids(rows, why))
        return false;

    drop_unused_layouts(rows);
    describe_columns(rows);
    note_mixed_units(rows);
    if (shapes->rounded_line)
        scene_file_note(content,
                        "line %" PRIu32 ": rounding to float moves this shape by %.2g, and its size is %.2g; bring the "
                        "scene nearer to the origin",
                        shapes->rounded_line, shapes->rounded_by, shapes->rounded_size);
    return true;
}

void row_reader_release(row_reader *rows) {
    string_table_release(&rows->ids);
    string_table_release(&rows->groups);
    frame_clues_release(&rows->clues);
}
