#include "common/text.h"

#include <ctype.h>
#include <stdint.h>

static bool is_continuation(uint8_t byte) { return (byte & 0xc0) == 0x80; }

/* The bytes in the first character, or 0 if it is malformed or a control character. */
static size_t printable_length(const uint8_t *text, size_t size) {
    static const uint32_t least[] = {0, 0, 0xa0, 0x800, 0x10000};
    if (text[0] < 0x80) return text[0] >= 0x20 && text[0] != 0x7f;
    const size_t length = text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : 2;
    if (is_continuation(text[0]) || text[0] >= 0xf8 || length > size) return 0;
    uint32_t code = text[0] & (0x7fU >> length);
    for (size_t at = 1; at < length; at++) {
        if (!is_continuation(text[at])) return 0;
        code = code << 6 | (text[at] & 0x3fU);
    }
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

void text_make_printable(char *text, size_t size) {
    for (size_t at = 0; at < size;) {
        const size_t length = printable_length((const uint8_t *)text + at, size - at);
        if (length == 0) text[at++] = '?';
        at += length;
    }
}

size_t text_width(const char *text) {
    size_t width = 0;
    for (; *text; text++)
        width += !is_continuation((uint8_t)*text);
    return width;
}

static void write_backticks(FILE *stream, size_t count) {
    for (size_t written = 0; written < count; written++)
        fputc('`', stream);
}

void text_write_code_span(FILE *stream, const char *text, bool in_table) {
    size_t longest_run = 0, run = 0;
    for (const char *at = text; *at; at++) {
        run = *at == '`' ? run + 1 : 0;
        if (run > longest_run) longest_run = run;
    }
    const char *padding = longest_run > 0 || !*text ? " " : "";
    write_backticks(stream, longest_run + 1);
    fputs(padding, stream);
    for (; *text; text++) {
        if (*text == '|' && in_table) fputc('\\', stream);
        fputc(*text, stream);
    }
    fputs(padding, stream);
    write_backticks(stream, longest_run + 1);
}

void text_write_shell_word(FILE *stream, const char *text) {
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+.,/:@";
    const char *const quote = !*text || text[strspn(text, plain)] ? "'" : "";
    fputs(quote, stream);
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\'", stream); /* ends the quotes and gives the apostrophe; the next one opens them again */
        fputc((unsigned char)*text < ' ' || *text == 0x7F ? '?' : *text, stream);
    }
    fputs(quote, stream);
}

const char *without_folders(const char *path) {
    for (const char *slash; (slash = strpbrk(path, "/\\")) != NULL;)
        path = slash + 1;
    return path;
}

bool ends_with(const char *path, const char *ending) {
    const size_t length = strlen(path), ending_length = strlen(ending);
    for (size_t i = 0; i < ending_length; i++)
        if (length < ending_length || tolower((unsigned char)path[length - ending_length + i]) != ending[i])
            return false;
    return true;
}

bool starts_with(const char *bytes, size_t size, const char *prefix) {
    return size >= strlen(prefix) && memcmp(bytes, prefix, strlen(prefix)) == 0;
}
