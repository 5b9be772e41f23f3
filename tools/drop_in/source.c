#include "source.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *name_texts[MAX_NAMES];

_Noreturn void fail(const char *problem, const char *subject) {
    fprintf(stderr, "drop-in: %s: %s\n", subject, problem);
    exit(1);
}

void *allocate(size_t size) {
    void *const block = calloc(size, 1);
    if (!block) fail("out of memory", "allocating");
    return block;
}

bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

bool token_is(const token *item, const char *text) {
    return item->length == strlen(text) && memcmp(item->text, text, item->length) == 0;
}

const token *neighbor(const source *file, const token *item, int step) {
    static const token none = {.kind = TOKEN_BLANK, .text = ""};
    for (ptrdiff_t at = item - file->tokens + step; at >= 0 && (size_t)at < file->count; at += step) {
        const token *const other = &file->tokens[at];
        if (item->in_directive && !other->in_directive) break;
        if (other->kind != TOKEN_BLANK && other->in_directive == item->in_directive) return other;
    }
    return &none;
}

static char *copy_of(const char *text, size_t length) { return memcpy(allocate(length + 1), text, length); }

static size_t index_of_name(const token *item) {
    size_t hash = 0;
    for (size_t k = 0; k < item->length; k++)
        hash = hash * 31 + (unsigned char)item->text[k];
    for (size_t probe = 0; probe < MAX_NAMES; probe++) {
        const size_t index = (hash + probe) % MAX_NAMES;
        if (!name_texts[index]) name_texts[index] = copy_of(item->text, item->length);
        if (token_is(item, name_texts[index])) return index;
    }
    fail("too many", "names");
}

static char *read_text(const char *path) {
    FILE *const file = fopen(path, "rb");
    const long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (size < 0 || fseek(file, 0, SEEK_SET) != 0) fail("cannot be read", path);
    char *const text = allocate((size_t)size + 1);
    size_t length = 0;
    for (int byte = getc(file); byte != EOF && length < (size_t)size; byte = getc(file))
        if (byte != '\r') text[length++] = (char)byte;
    fclose(file);
    return text;
}

static bool is_word_part(char letter) { return isalnum((unsigned char)letter) || letter == '_'; }

/* The token at the start of a text that is not empty. */
static token first_token(const char *text) {
    token item = {.kind = TOKEN_OTHER, .text = text, .length = 1};
    if (starts_with(text, "/*") && strstr(text + 2, "*/")) {
        item.kind = TOKEN_BLANK;
        item.length = (size_t)(strstr(text + 2, "*/") - text) + 2;
    } else if (starts_with(text, "//")) {
        item.kind = TOKEN_BLANK;
        item.length = strcspn(text, "\n");
    } else if (starts_with(text, "\\\n") || isspace((unsigned char)*text)) {
        item.kind = TOKEN_BLANK;
        item.length = *text == '\\' ? 2 : *text == ' ' ? strspn(text, " ") : 1;
    } else if (starts_with(text, "#include <") || starts_with(text, "#include \"")) {
        item.kind = TOKEN_INCLUDE;
        item.length = strlen("#include <") + strcspn(text + strlen("#include <"), "\">\n");
        item.length += text[item.length] != 0;
    } else if (starts_with(text, "->") || starts_with(text, "##")) {
        item.length = 2;
    } else if (*text == '"' || *text == '\'') {
        while (text[item.length] && text[item.length] != *text)
            item.length += text[item.length] == '\\' && text[item.length + 1] ? 2 : 1;
        item.length += text[item.length] != 0;
    } else if (is_word_part(*text)) {
        const bool is_number = isdigit((unsigned char)*text);
        while (is_word_part(text[item.length]) || (is_number && text[item.length] == '.'))
            item.length++;
        if (!is_number) item.kind = TOKEN_NAME;
    }
    return item;
}

/* The path of the file that a directive includes, or NULL if that is not one of the project's. */
static char *included_path(const char *includer, const char *directive) {
    const bool is_public = starts_with(directive, "#include <carom/");
    if (!is_public && !starts_with(directive, "#include \"")) return NULL;
    const char *const base = is_public ? "include/" : includer;
    const char *name = directive + strlen("#include <");
    size_t folder = (size_t)(strrchr(base, '/') - base) + 1;
    for (; folder > 0 && starts_with(name, "../"); name += strlen("../")) {
        do
            folder--;
        while (folder > 0 && base[folder - 1] != '/');
    }
    const size_t length = strcspn(name, "\">\n");
    char *const path = memcpy(allocate(folder + length + 1), base, folder);
    memcpy(path + folder, name, length);
    return path;
}

/* Blanks the first two directives and the last, if they are an include guard. */
static void remove_guard(source *file) {
    token *first = file->tokens, *last = file->tokens + file->count;
    while (first < last && first->kind == TOKEN_BLANK)
        first++;
    if (first == last || !starts_with(first->text, "#ifndef ")) return;
    const char *const guard = first->text + strlen("#ifndef ");
    const size_t length = strcspn(guard, "\n");
    if (!starts_with(guard + length, "\n#define ") ||
        strncmp(guard + length + strlen("\n#define "), guard, length + 1) != 0)
        return;
    file->is_guarded = true;
    for (int lines = 0; first < last && lines < 2; first++) {
        lines += token_is(first, "\n");
        *first = (token){.kind = TOKEN_BLANK, .text = ""};
    }
    while (file->count > 0 && !token_is(&file->tokens[--file->count], "#"))
        continue;
}

static void split_into_tokens(source *file) { /* NOLINT(misc-no-recursion): includes nest */
    const char *text = file->text;
    file->tokens = allocate((strlen(text) + 1) * sizeof(token));
    bool in_directive = false;
    while (*text) {
        token item = first_token(text);
        const char *const path = item.kind == TOKEN_INCLUDE ? included_path(file->path, text) : NULL;
        if (path) item.included = load_source(path);
        if (*text == '#' || *text == '\n') in_directive = *text == '#';
        item.in_directive = in_directive;
        if (item.kind == TOKEN_NAME) item.name = index_of_name(&item);
        file->tokens[file->count++] = item;
        text += item.length;
    }
}

source *load_source(const char *path) { /* NOLINT(misc-no-recursion) */
    static source sources[MAX_SOURCES];
    static size_t count;
    for (size_t k = 0; k < count; k++)
        if (strcmp(sources[k].path, path) == 0) return &sources[k];
    if (count == MAX_SOURCES) fail("too many", "files");
    if (!strchr(path, '/')) fail("is not in a folder of the project", path);
    source *const file = &sources[count++];
    file->path = path;
    file->is_public = starts_with(path, "include/");
    file->text = read_text(path);
    split_into_tokens(file);
    remove_guard(file);
    return file;
}
