#include "common/memory.h"
#include "common/text.h"
#include "files/mesh_formats.h"

static void append(obj_text *text, char byte) {
    text->bytes = memory_reserve(text->bytes, &text->capacity, text->size + 1, 1);
    text->bytes[text->size++] = byte;
}

/* The number of words in the line that starts at first, whose words are separated by single spaces. */
static size_t count_words(const obj_text *text, size_t first) {
    size_t words = 1;
    for (size_t at = first; at < text->size; at++)
        words += text->bytes[at] == ' ';
    return words;
}

/* A vertex is x y z, and then a weight, or a colour with or without alpha. */
static bool finish_line(obj_text *text, size_t first, size_t line, failure *why) {
    if (text->size > first && text->bytes[text->size - 1] == ' ') text->size--;
    if (starts_with(text->bytes + first, text->size - first, "mtllib ")) text->size = first;
    if (starts_with(text->bytes + first, text->size - first, "v ")) {
        const size_t numbers = count_words(text, first) - 1;
        if (numbers < 3 || numbers == 5 || numbers > 7)
            return FAIL(why, "line %zu: a vertex has %zu numbers; write it as v x y z", line, numbers);
        while (numbers == 7 && text->bytes[--text->size] != ' ')
            continue;
    }
    append(text, '\n');
    return true;
}

/* Drops indents, byte order marks and repeated blanks, and writes .5 as 0.5. */
static void append_to_line(obj_text *text, size_t first, char byte) {
    const bool starts_word = text->size == first || text->bytes[text->size - 1] == ' ';
    if (byte == '\t') byte = ' ';
    if (byte == ' ' && starts_word) return;
    if (byte == '.' && starts_word) append(text, '0');
    append(text, byte);
    if (text->size == first + 3 && starts_with(text->bytes + first, text->size - first, "\xef\xbb\xbf"))
        text->size = first;
}

bool obj_read_plain(FILE *stream, obj_text *out, failure *why) {
    out->bytes = memory_reserve(NULL, &out->capacity, 1, 1);
    size_t first = 0, line = 1;
    bool in_comment = false;
    for (int byte, before = 0; (byte = getc(stream)) != EOF; before = byte) {
        if (out->size >= OBJ_MAX_BYTES - 2) return FAIL(why, "larger than 4 GiB, which is the limit");
        if (byte == 0 && line == 1) return FAIL(why, "this is UTF-16 or binary data; save it as text in UTF-8");
        if (byte == '\n' && before == '\r') continue;
        if (byte != '\n' && byte != '\r') {
            in_comment |= byte == '#';
            if (!in_comment) append_to_line(out, first, (char)byte);
            continue;
        }
        if (before == '\\' && !in_comment) { /* the statement goes on in the next line */
            out->size--;
            append_to_line(out, first, ' ');
        } else {
            if (!finish_line(out, first, line, why)) return false;
            first = out->size;
        }
        in_comment = false;
        line++;
    }
    return ferror(stream) ? FAIL(why, "the file cannot be read") : finish_line(out, first, line, why);
}
