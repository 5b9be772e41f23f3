/* Reads a scene from CSV. The program never leaves the "C" locale, so strtof takes a decimal point everywhere. */
#include "common/memory.h"
#include "scenes/csv_header.h"
#include "scenes/scene_file.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MAX_TITLE_LINES = 100 };

typedef struct parser {
    csv_reader reader;
    csv_cells cells;
    csv_header header;
    scene_file *content;
    uint32_t point_line, comma_line; /* the last with each decimal mark, or 0 */
    bool comma_is_decimal;           /* some number could not have had it between thousands */
    char scratch[CSV_MAX_LINE + 1];
} parser;

/* Puts the place before the cause that why already holds. */
static bool fail_on_line(const parser *state, failure *why) {
    return FAIL(why, "%s: line %" PRIu32 ": %s", state->reader.path, state->reader.line, why->text);
}

static bool fail_in_cell(const parser *state, uint32_t field, failure *why) {
    return FAIL(why, "%s: line %" PRIu32 ", column %" PRIu32 " (%s): %s", state->reader.path, state->reader.line,
                state->header.cells[field] + 1, state->header.names[field], why->text);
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

/* "# collide: 0-1 1-1" lists the pairs of layers that collide. Other comments mean nothing. */
static bool read_comment(parser *state, const char *text, failure *why) {
    static const char gaps[] = " \t,;|\"";
    text = matrix_of(text);
    if (!text) return true;
    state->content->has_matrix = true;
    for (text += strspn(text, gaps); *text; text += strspn(text, gaps)) {
        unsigned long a, b;
        if (!read_layer(&text, &a) || *text++ != '-' || !read_layer(&text, &b)) {
            failure_set(why, "'collide:' takes pairs of layers from 0 to 31, such as 0-1 1-1");
            return fail_on_line(state, why);
        }
        state->content->collide[a] |= UINT32_C(1) << b;
        state->content->collide[b] |= UINT32_C(1) << a;
    }
    return true;
}

/* Below the header, '#' may also begin a cell: a colour, or a spreadsheet's #DIV/0!. No such row may vanish. */
static bool could_be_row(parser *state, const char *comment) {
    if (isspace((unsigned char)*comment) || matrix_of(comment)) return false;
    memcpy(state->scratch, state->reader.text, strlen(state->reader.text) + 1);
    csv_split(state->scratch, state->reader.separator, &state->cells);
    for (uint32_t field = 0; field < FRAME_COLUMNS; field++)
        if (state->header.cells[field] != NO_CELL && state->header.cells[field] >= state->cells.count) return false;
    return true;
}

/* Tries the line with each separator. Sets the reader's once it is the header. */
static header_match try_header(parser *state, failure *why) {
    const char *comment = comment_of(state->reader.text);
    const char *text = comment && state->reader.text[0] == '#' ? comment : state->reader.text;
    header_match best = HEADER_NONE;
    for (const char *separator = ",;\t| "; *separator && best < HEADER_REFUSED; separator++) {
        memcpy(state->scratch, text, strlen(text) + 1);
        csv_split(state->scratch, *separator, &state->cells);
        failure cause;
        csv_header header;
        const header_match match = csv_header_read(&state->cells, &header, &cause);
        if (match == HEADER_FOUND) {
            state->header = header;
            state->reader.separator = *separator;
            return match;
        }
        if (match <= best) continue;
        *why = cause;
        best = match;
    }
    if (best != HEADER_NONE) fail_on_line(state, why);
    return best;
}

/* Reads up to the header, past any title. A comment may be the header, as NumPy writes it, or only mention columns:
 * so the search goes on until a line that is neither. *step is the result of reading that line. */
static bool find_header(parser *state, csv_step *step, failure *why) {
    csv_reader *reader = &state->reader;
    failure hint = {""};
    while ((*step = csv_read_line(reader, why)) == CSV_LINE && (reader->separator || reader->line <= MAX_TITLE_LINES)) {
        const char *comment = comment_of(reader->text);
        if (comment && !read_comment(state, comment, why)) return false;
        if (comment && reader->separator && could_be_row(state, comment)) break;
        if (comment && reader->separator) continue;
        if (!reader->text[strspn(reader->text, " \t,;|")]) continue;
        const header_match match = try_header(state, why);
        if (match == HEADER_REFUSED && !comment) return false;
        if (match == HEADER_PARTIAL || match == HEADER_REFUSED) hint = *why;
        if (match != HEADER_FOUND && reader->separator) break;
    }
    if (*step == CSV_FAILED) return false;
    if (reader->separator) return true;
    if (*hint.text) return FAIL(why, "%s", hint.text);
    if (*step == CSV_END && reader->line == 1) return FAIL(why, "%s: the file is empty", reader->path);
    return FAIL(why,
                "%s: no header in the first %d lines; it must name columns such as x,y,z,radius or "
                "min_x,min_y,max_x,max_y or x0,y0,x1,y1 or a,b,c",
                reader->path, MAX_TITLE_LINES);
}

/* Whether the comma could stand between thousands, as in 1,250. */
static bool groups_thousands(const char *number, const char *comma) {
    number += strspn(number, "+-");
    return *number != '0' && comma > number && comma - number <= 3 && strlen(comma) == 4;
}

/* The field's text as strtod takes it, or NULL. A file whose cells are not parted by commas may use decimal commas. */
static const char *number_text(parser *state, uint32_t field, failure *why) {
    const uint32_t cell = state->header.cells[field];
    const char *text = cell < state->cells.count ? state->cells.text[cell] : "";
    if (!*text) {
        failure_set(why, "there is no value");
        return NULL;
    }
    const char *comma = state->reader.separator == ',' ? NULL : strchr(text, ',');
    if (strchr(text, '.')) state->point_line = state->reader.line;
    if (comma) state->comma_line = state->reader.line;
    if (state->point_line && state->comma_line) {
        failure_set(why,
                    "line %" PRIu32 " has '.' in a number and line %" PRIu32 " has ','; use one decimal mark, and "
                    "nothing between thousands",
                    state->point_line, state->comma_line);
        return NULL;
    }
    if (!comma) return text;
    if (state->reader.separator == ';' || !groups_thousands(text, comma)) state->comma_is_decimal = true;
    memcpy(state->scratch, text, strlen(text) + 1);
    state->scratch[comma - text] = '.';
    return state->scratch;
}

static const char *cell_text(const parser *state, uint32_t field) {
    return state->cells.text[state->header.cells[field]];
}

static bool read_float(parser *state, uint32_t field, float *value, failure *why) {
    const char *text = number_text(state, field, why);
    if (!text) return false;
    char *end;
    errno = 0;
    *value = strtof(text, &end);
    if (*end) return FAIL(why, "'%.40s' is not a number", cell_text(state, field));
    if (errno == ERANGE && isinf(*value)) return FAIL(why, "%.40s is too large for a float", cell_text(state, field));
    return true;
}

static bool read_integer(parser *state, uint32_t field, uint32_t *value, failure *why) {
    const uint32_t max = field == FIELD_LAYER ? CAROM_LAYER_COUNT - 1 : UINT32_MAX;
    const char *text = number_text(state, field, why);
    if (!text) return false;
    const char *mark = strchr(text, '.');
    char *end;
    const double number = strtod(text, &end);
    if (*end || !(number >= 0 && number <= max) || number != floor(number) || (mark && groups_thousands(text, mark)))
        return FAIL(why, "'%.40s' is not a plain whole number from 0 to %" PRIu32, cell_text(state, field), max);
    *value = (uint32_t)number;
    return true;
}

static bool read_row(parser *state, failure *why) {
    if (state->cells.count > state->header.cell_count) {
        failure_set(why, "%" PRIu32 " values, but the header names %" PRIu32 " columns", state->cells.count,
                    state->header.cell_count);
        return fail_on_line(state, why);
    }
    scene_file_row row = {.line = state->reader.line};
    uint32_t *const integers[] = {&row.id, &row.layer, &row.frame};
    for (uint32_t field = 0; field < FIELD_COUNT; field++) {
        if (state->header.cells[field] == NO_CELL) continue;
        const bool read = field < FRAME_COLUMNS ? read_float(state, field, &row.values[field], why)
                                                : read_integer(state, field, integers[field - FRAME_COLUMNS], why);
        if (!read) return fail_in_cell(state, field, why);
    }
    for (int axis = 0; axis < 3 && state->header.centered; axis++) {
        const float center = row.values[axis], half = fabsf(row.values[3 + axis]);
        row.values[axis] = center - half;
        row.values[3 + axis] = center + half;
    }
    return scene_file_add(state->content, &row, state->reader.path, why);
}

static bool read_body_line(parser *state, failure *why) {
    char *text = state->reader.text;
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
    return !state->cells.count || read_row(state, why);
}

static bool read_scene(parser *state, failure *why) {
    csv_step step;
    if (!find_header(state, &step, why)) return false;
    scene_file *content = state->content;
    content->shape = state->header.shape;
    content->dimensions = state->header.dimensions;
    content->has_ids = state->header.cells[FIELD_ID] != NO_CELL;
    content->has_layers = state->header.cells[FIELD_LAYER] != NO_CELL;

    for (; step == CSV_LINE; step = csv_read_line(&state->reader, why))
        if (!read_body_line(state, why)) return false;
    if (step == CSV_FAILED) return false;
    if (state->comma_line && !state->comma_is_decimal)
        return FAIL(why,
                    "%s: line %" PRIu32 ": a comma could be a decimal mark or stand between thousands; write 1.25 "
                    "or 1250",
                    state->reader.path, state->comma_line);
    return scene_file_finish(content, state->reader.path, why);
}

bool scene_file_read_csv(scene_file *out, FILE *stream, const char *path, failure *why) {
    parser *state = memory_allocate(1, sizeof *state);
    state->reader.stream = stream;
    state->reader.path = path;
    state->content = out;
    const bool read = read_scene(state, why);
    free(state);
    return read;
}
