#include "files/csv.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static size_t read_bytes(gzFile stream, char *bytes, unsigned size) {
    const int count = gzread(stream, bytes, size);
    return count > 0 ? (size_t)count : 0;
}

/* Why the stream ended early, or NULL. */
static const char *stream_error(gzFile stream) {
    int code;
    gzerror(stream, &code);
    if (code == Z_OK) return NULL;
    if (code == Z_ERRNO) return strerror(errno);
    return code == Z_BUF_ERROR ? "the gzip file is cut short" : "the gzip file is damaged";
}

static int peek(csv_reader *reader) {
    if (reader->at == reader->filled) {
        reader->at = 0;
        reader->filled = read_bytes(reader->stream, reader->buffer, sizeof reader->buffer);
    }
    return reader->at < reader->filled ? (unsigned char)reader->buffer[reader->at] : EOF;
}

/* The next byte, with every kind of line ending as '\n'. */
static int take(csv_reader *reader) {
    const int byte = peek(reader);
    if (byte == EOF) return EOF;
    reader->at++;
    if (byte == '\r' && peek(reader) == '\n') reader->at++;
    if (byte != '\r' && byte != '\n') return byte;
    reader->lines_read++;
    return '\n';
}

static csv_step refuse(const csv_reader *reader, const char *cause, failure *why) {
    failure_set(why, "%s: line %" PRIu32 ": %s", reader->path, reader->line, cause);
    return CSV_FAILED;
}

static bool refuse_length(const char *path, failure *why) {
    return FAIL(why, "%s: more than %" PRIu32 " lines, which is the limit", path, CSV_MAX_LINES);
}

/* It stops at a stretch with no line feed: csv_read_line then counts the lines, or refuses the long one. */
bool csv_check_length(gzFile stream, const char *path, failure *why) {
    char stretch[CSV_MAX_LINE];
    uint32_t lines = 0, found;
    do {
        const size_t size = read_bytes(stream, stretch, sizeof stretch);
        found = 0;
        for (size_t at = 0; at < size; at++)
            found += stretch[at] == '\n';
        lines += found;
    } while (found && lines <= CSV_MAX_LINES);
    if (lines > CSV_MAX_LINES) return refuse_length(path, why);
    if (stream_error(stream)) return FAIL(why, "%s: %s", path, stream_error(stream));
    return gzrewind(stream) == 0 || FAIL(why, "cannot read %s: %s", path, strerror(errno));
}

typedef enum quoting { CELL_START, CELL_PLAIN, CELL_QUOTED, CELL_QUOTE_ENDED } quoting;

/* A quote counts only at the start of a cell, or doubled within a quoted one. */
static quoting after_byte(quoting state, int byte, char separator) {
    if (state == CELL_QUOTED) return byte == '"' ? CELL_QUOTE_ENDED : CELL_QUOTED;
    if (byte == separator || (byte == ' ' && state == CELL_START)) return CELL_START;
    return byte == '"' && state != CELL_PLAIN ? CELL_QUOTED : CELL_PLAIN;
}

csv_step csv_read_line(csv_reader *reader, failure *why) {
    reader->line = reader->lines_read + 1;
    if (reader->line > CSV_MAX_LINES && peek(reader) != EOF) {
        refuse_length(reader->path, why);
        return CSV_FAILED;
    }
    size_t length = 0;
    quoting state = CELL_START;
    int byte;
    while ((byte = take(reader)) != EOF && (byte != '\n' || state == CELL_QUOTED)) {
        if (byte == 0) return refuse(reader, "this is UTF-16 or binary data; save it as CSV in UTF-8", why);
        if (length == CSV_MAX_LINE && state == CELL_QUOTED) break;
        if (length == CSV_MAX_LINE) return refuse(reader, "longer than 65536 bytes, which is the limit", why);
        reader->text[length++] = (char)byte;
        if (reader->separator && reader->text[0] != '#') state = after_byte(state, byte, reader->separator);
        /* Files that were joined have a byte order mark before each header. */
        if (length == 3 && !memcmp(reader->text, "\xef\xbb\xbf", 3)) length = 0, state = CELL_START;
    }
    reader->text[length] = '\0';
    if (byte == EOF && stream_error(reader->stream)) return refuse(reader, stream_error(reader->stream), why);
    if (state == CELL_QUOTED) return refuse(reader, "a quote is never closed", why);
    return byte == EOF && length == 0 ? CSV_END : CSV_LINE;
}

static bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

static char *trimmed(char *first, char *end) {
    while (end > first && is_blank(end[-1]))
        end--;
    *end = '\0';
    while (is_blank(*first))
        first++;
    return first;
}

void csv_split(char *line, char separator, csv_cells *out) {
    out->count = out->words = 0;
    bool more = true;
    for (uint32_t index = 0; more && index < CSV_MAX_CELLS; index++) {
        while (separator == ' ' && is_blank(*line))
            line++;
        char *const first = line, *end = line;
        for (quoting state = CELL_START; *line; line++) {
            if (state != CELL_QUOTED && (*line == separator || (separator == ' ' && *line == '\t'))) break;
            const quoting before = state;
            state = after_byte(state, *line, separator);
            if (*line != '"' || before == CELL_PLAIN || before == CELL_QUOTE_ENDED) *end++ = *line;
        }
        if (line != first) out->words = index + 1;
        more = *line++ != '\0';
        out->text[index] = trimmed(first, end);
        if (*out->text[index]) out->count = index + 1;
    }
}

static bool is_formula(const char *text) {
    if (*text == '-' || *text == '+') return text[1 + strspn(text + 1, "0123456789.")] != '\0';
    return *text == '=' || *text == '@';
}

/* A formula may already stand behind apostrophes. It gets one more, so that reading it back gives the same text. */
static bool needs_apostrophe(const char *text) { return is_formula(text + strspn(text, "'")); }

void csv_write_text(FILE *stream, const char *text) {
    const bool quoted = strpbrk(text, ",;\t\"\n") != NULL;
    if (quoted) fputc('"', stream);
    if (needs_apostrophe(text)) fputc('\'', stream);
    for (; *text; text++) {
        if (*text == '"') fputc('"', stream);
        fputc(*text, stream);
    }
    if (quoted) fputc('"', stream);
}

const char *csv_unescape(const char *cell) { return *cell == '\'' && needs_apostrophe(cell) ? cell + 1 : cell; }
