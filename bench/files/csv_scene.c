/* Reads a scene from CSV: finds the header, and tells comments from rows. csv_rows.c reads the rows. */
#include "common/memory.h"
#include "files/csv_rows.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { MAX_TITLE_LINES = 100 };

typedef struct parser {
    csv_reader reader;
    row_reader rows;
    table_request given;
    csv_cells cells;
    bool after_row;                      /* the line before was a row */
    char header_line[CSV_MAX_LINE + 1];  /* without a leading '#' */
    char header_names[CSV_MAX_LINE + 1]; /* the same, cut up into rows.names */
    char scratch[CSV_MAX_LINE + 1];
} parser;

static char *copy_line(char *to, const char *line) { return memcpy(to, line, strlen(line) + 1); }

/* Puts the file and the line before the cause that why already holds. */
static bool fail_on_line(const parser *state, failure *why) {
    return FAIL(why, "%s: line %" PRIu32 ": %s", state->reader.path, state->reader.line, why->text);
}

/* The text after '#', or NULL. A spreadsheet may have put the line in quotes. */
static const char *comment_of(const char *line) {
    line += strspn(line, " \t\"");
    return *line == '#' ? line + 1 : NULL;
}

static bool read_layer(const char **text, unsigned long *layer) {
    char *end;
    *layer = strtoul(*text, &end, 10);
    const bool valid = isdigit((unsigned char)**text) && *layer < CAROM_LAYER_COUNT;
    *text = end;
    return valid;
}

/* What follows "collide:" in a comment that starts so, or NULL. */
static const char *matrix_of(const char *comment) {
    comment += strspn(comment, " \t");
    for (const char *key = "collide:"; *key; key++, comment++)
        if (tolower((unsigned char)*comment) != *key) return NULL;
    return comment;
}

/* "# collide: 0-1 1-1" lists the pairs of layers that collide. */
static bool read_matrix(scene_file *content, const char *text, failure *why) {
    static const char gaps[] = " \t,;|\"";
    content->has_matrix = true;
    for (text += strspn(text, gaps); *text; text += strspn(text, gaps)) {
        unsigned long a, b;
        if (!read_layer(&text, &a) || *text++ != '-' || !read_layer(&text, &b))
            return FAIL(why, "'collide:' takes pairs of layers from 0 to 31, such as 0-1 1-1");
        content->facts.collide[a] |= UINT32_C(1) << b;
        content->facts.collide[b] |= UINT32_C(1) << a;
    }
    return true;
}

static bool read_comment(parser *state, const char *text, failure *why) {
    scene_file *content = state->rows.content;
    const char *matrix = matrix_of(text);
    const bool read = matrix ? read_matrix(content, matrix, why)
                             : frame_clues_add_comment(&state->rows.clues, text, content->rows, why);
    return read || fail_on_line(state, why);
}

static bool has_all_columns(const csv_layout *layout, const csv_cells *cells) {
    for (uint32_t column = 0; column < layout->count; column++)
        if (layout->cells[column] != NO_CELL && layout->cells[column] >= cells->count) return false;
    return true;
}

/* Below the header, '#' may also begin a cell: a colour, or a spreadsheet's #DIV/0!. No such row may vanish. */
static bool could_be_row(parser *state, const char *comment) {
    if (isspace((unsigned char)*comment) || matrix_of(comment)) return false;
    csv_split(copy_line(state->scratch, state->reader.text), state->reader.separator, &state->cells);
    for (uint32_t i = 0; i < state->rows.header.layout_count; i++)
        if (has_all_columns(&state->rows.header.layouts[i], &state->cells)) return true;
    return false;
}

static bool is_empty_row(const char *line) { return !line[strspn(line, " \t,;|")]; }

/* NumPy writes the header after a '#'. */
static const char *without_hash(const char *line) { return line + (*line == '#'); }

/* Tries the line with each separator. Sets the reader's once it is the header. */
static header_match try_header(parser *state, failure *why) {
    const char *text = without_hash(state->reader.text);
    header_match best = HEADER_NONE;
    for (const char *separator = ",;\t| "; *separator && best < HEADER_REFUSED; separator++) {
        csv_split(copy_line(state->scratch, text), *separator, &state->cells);
        failure cause;
        csv_header header;
        const header_match match = csv_header_read(&state->cells, state->given.radius > 0, &header, &cause);
        if (match == HEADER_FOUND) {
            state->rows.header = header;
            state->reader.separator = *separator;
            copy_line(state->header_line, text);
            csv_split(copy_line(state->header_names, text), *separator, &state->rows.names);
            return match;
        }
        if (match <= best) continue;
        *why = cause;
        best = match;
    }
    if (best != HEADER_NONE) fail_on_line(state, why);
    return best;
}

/* Adds the sets of columns that would do to the message. */
static bool fail_with_columns(failure *why) {
    failure_set(why, "%s. These sets of columns would do, without z for 2D", why->text);
    for (shape_kind shape = 0; shape < SHAPE_KIND_COUNT; shape++)
        failure_set(why, "%s%s %s (%s)", why->text, shape ? ";" : ":", csv_shape_columns(shape), shape_name(shape));
    return false;
}

/* What the lines that were not the header can tell the user. */
typedef struct header_search {
    failure hint; /* about the line that came nearest to being one */
    header_match best;
    char first_row[64];
} header_search;

static bool explain_no_header(const csv_reader *reader, const header_search *search, csv_step step, failure *why) {
    if (step == CSV_END && reader->line == 1) return FAIL(why, "%s: the file is empty", reader->path);
    if (search->best == HEADER_NONE)
        failure_set(why,
                    "%s: no header in the first %d lines; the first row is '%s'. If the file has none, name its "
                    "columns with --columns",
                    reader->path, MAX_TITLE_LINES, search->first_row);
    else
        *why = search->hint;
    return search->best != HEADER_REFUSED && fail_with_columns(why);
}

/* Reads up to the first row, past any title. A comment may be the header, as NumPy writes it, or only mention columns:
 * so the search goes on until a line that is neither. *step is the result of reading that line. */
static bool find_header(parser *state, csv_step *step, failure *why) {
    csv_reader *reader = &state->reader;
    header_search search = {.best = HEADER_NONE};
    while ((*step = csv_read_line(reader, why)) == CSV_LINE && reader->line <= MAX_TITLE_LINES) {
        const char *comment = comment_of(reader->text);
        if (comment && reader->separator && could_be_row(state, comment)) break;
        if (comment && !read_comment(state, comment, why)) return false;
        if (comment && reader->separator && state->rows.header.layouts[0].is_basic) continue;
        if (is_empty_row(reader->text)) continue;
        if (!comment && !*search.first_row) snprintf(search.first_row, sizeof search.first_row, "%.60s", reader->text);
        const header_match match = try_header(state, why);
        if (match == HEADER_REFUSED && !comment) return false;
        if (match == HEADER_PARTIAL || match == HEADER_REFUSED) search.hint = *why, search.best = match;
        if (match != HEADER_FOUND && reader->separator && !comment) break;
    }
    if (*step == CSV_FAILED) return false;
    return reader->separator || explain_no_header(reader, &search, *step, why);
}

static bool take_given_columns(parser *state, failure *why) {
    const char *const columns = state->given.columns;
    if (strlen(columns) > CSV_MAX_LINE) return FAIL(why, "--columns is longer than %d bytes", CSV_MAX_LINE);
    copy_line(state->header_line, columns);
    csv_split(copy_line(state->header_names, columns), ',', &state->rows.names);
    const header_match match = csv_header_read(&state->rows.names, state->given.radius > 0, &state->rows.header, why);
    if (match == HEADER_FOUND) return true;
    failure_set(why, "%s: --columns: %s", state->reader.path, match == HEADER_NONE ? "they name no shape" : why->text);
    return match != HEADER_REFUSED && fail_with_columns(why);
}

/* The first that gives the line a cell for each column, or else the one that gives most. A comma comes late, as it may
 * be a decimal mark. */
static char choose_separator(parser *state) {
    char chosen = ',';
    uint32_t most = 1;
    for (const char *separator = ";\t|, "; *separator; separator++) {
        csv_split(copy_line(state->scratch, state->reader.text), *separator, &state->cells);
        if (state->cells.count == state->rows.header.cell_count) return *separator;
        if (state->cells.count > most) chosen = *separator, most = state->cells.count;
    }
    return chosen;
}

static bool has_number(parser *state, char separator) {
    csv_split(copy_line(state->scratch, state->reader.text), separator, &state->cells);
    for (uint32_t cell = 0; cell < state->cells.count; cell++)
        if (csv_parse_double(state->cells.text[cell], &(double){0})) return true;
    return false;
}

/* As find_header, where the columns are given. A line without any number is a title, or a header that they replace. */
static bool find_first_row(parser *state, csv_step *step, failure *why) {
    csv_reader *reader = &state->reader;
    while ((*step = csv_read_line(reader, why)) == CSV_LINE) {
        if (reader->line > MAX_TITLE_LINES)
            return FAIL(why, "%s: no row of numbers in the first %d lines", reader->path, MAX_TITLE_LINES);
        if (is_empty_row(reader->text)) continue;
        reader->separator = choose_separator(state);
        const char *comment = comment_of(reader->text);
        const bool is_row = has_number(state, reader->separator) && (!comment || could_be_row(state, comment));
        if (is_row) break;
        if (comment && !read_comment(state, comment, why)) return false;
        if (!comment) copy_line(state->header_line, reader->text);
        reader->separator = 0;
    }
    return *step != CSV_FAILED;
}

static bool read_body_line(parser *state, failure *why) {
    char *text = state->reader.text;
    const bool after_row = state->after_row;
    state->after_row = false;
    if (!strcmp(without_hash(text), state->header_line)) {
        frame_clues_add_header(&state->rows.clues, state->rows.content->rows);
        return true;
    }
    const char *comment = comment_of(text);
    if (comment && !could_be_row(state, comment)) return read_comment(state, comment, why);
    if (comment && *text != '"') {
        failure_set(why,
                    "'%.40s' could be a value or start a comment; put a value in quotes, and a space after a "
                    "comment's '#'",
                    state->cells.text[0]);
        return fail_on_line(state, why);
    }
    csv_split(text, state->reader.separator, &state->cells);
    if (!state->cells.count) return true;
    state->after_row = true;
    state->rows.blocks += !after_row;
    return row_reader_add(&state->rows, &state->cells, why);
}

static bool read_scene(parser *state, failure *why) {
    csv_step step;
    const bool is_at_rows = state->given.columns ? take_given_columns(state, why) && find_first_row(state, &step, why)
                                                 : find_header(state, &step, why);
    if (!is_at_rows) return false;
    for (; step == CSV_LINE; step = csv_read_line(&state->reader, why))
        if (!read_body_line(state, why)) return false;
    return step == CSV_END && row_reader_finish(&state->rows, why);
}

bool scene_file_read_csv(scene_file *out, gzFile stream, const char *path, table_request given, failure *why) {
    parser *state = memory_allocate(1, sizeof *state);
    state->reader.stream = stream;
    state->reader.path = path;
    state->rows.reader = &state->reader;
    state->rows.content = out;
    state->given = given;
    state->rows.names_source = given.columns ? "--columns" : "the header";
    state->rows.shapes.given_radius = (float)given.radius;
    const bool read = read_scene(state, why);
    row_reader_release(&state->rows);
    free(state);
    return read;
}
