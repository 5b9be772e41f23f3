#include "results/json_file.h"

#include "common/memory.h"
#include "common/text.h"

#include <errno.h>
#include <math.h>
#include <string.h>

static size_t count_byte(const char *text, size_t size, char byte) {
    size_t count = 0;
    for (size_t at = 0; at < size; at++)
        count += text[at] == byte;
    return count;
}

static size_t skip_blanks(const char *text, size_t size, size_t at) {
    while (at < size && (text[at] == ' ' || text[at] == '\t' || text[at] == '\r' || text[at] == '\n'))
        at++;
    return at;
}

static bool refuse_size(failure *why) { return FAIL(why, "larger than the limit of %zu MiB", JSON_MAX_BYTES >> 20); }

/* Brackets and commas inside strings are counted too, which is near enough for a limit. */
static bool worth_parsing(const char *text, size_t size, failure *why) {
    const size_t first = skip_blanks(text, size, 0);
    if (size > JSON_MAX_BYTES) return refuse_size(why);
    if (first == size) return FAIL(why, "the file is empty");
    if (starts_with(text, size, "\xff\xfe") || starts_with(text, size, "\xfe\xff") || memchr(text, 0, size))
        return FAIL(why, "binary or UTF-16 text; a result file is JSON in UTF-8");
    if (text[first] != '{') return FAIL(why, "not a JSON object; write results with --benchmark_out=FILE");
    if (count_byte(text, size, '{') + count_byte(text, size, '[') > JSON_MAX_CONTAINERS)
        return FAIL(why, "more than the limit of %zu objects and arrays", JSON_MAX_CONTAINERS);
    if (count_byte(text, size, ',') > JSON_MAX_VALUES)
        return FAIL(why, "more than the limit of %zu values", JSON_MAX_VALUES);
    return true;
}

json_object *json_read_text(const char *text, size_t size, failure *why) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (starts_with(text, size, byte_order_mark)) {
        text += strlen(byte_order_mark);
        size -= strlen(byte_order_mark);
    }
    if (!worth_parsing(text, size, why)) return NULL;

    /* Not in strict mode, since Google Benchmark writes a bare NaN. */
    json_tokener *tokener = json_tokener_new_ex(JSON_MAX_DEPTH);
    if (!tokener) {
        failure_set(why, "out of memory");
        return NULL;
    }
    json_object *root = json_tokener_parse_ex(tokener, text, (int)size);
    const enum json_tokener_error error = json_tokener_get_error(tokener);
    const size_t end = json_tokener_get_parse_end(tokener);
    json_tokener_free(tokener);
    if (root && skip_blanks(text, size, end) == size) return root;

    const size_t line = 1 + count_byte(text, end < size ? end : size, '\n');
    if (root)
        failure_set(why, "line %zu: more text follows the JSON; a file holds one run", line);
    else if (error == json_tokener_continue)
        failure_set(why, "line %zu: the JSON is truncated; did the run finish?", line);
    else if (error == json_tokener_error_depth)
        failure_set(why, "line %zu: nested deeper than the limit of %d levels", line, JSON_MAX_DEPTH);
    else
        failure_set(why, "line %zu: not valid JSON (%s)", line, json_tokener_error_desc(error));
    json_object_put(root);
    return NULL;
}

/* Reads in growing steps, so that a pipe works as well as a file. The caller frees *text, even on failure. */
static bool read_all(FILE *stream, char **text, size_t *size, failure *why) {
    for (size_t capacity = (size_t)1 << 16;; capacity *= 2) {
        *text = memory_resize(*text, capacity + 1, 1);
        *size += fread(*text + *size, 1, capacity + 1 - *size, stream);
        if (ferror(stream)) return FAIL(why, "%s", strerror(errno));
        if (*size > JSON_MAX_BYTES) return refuse_size(why);
        if (feof(stream)) return true;
    }
}

json_object *json_read_file(const char *path, failure *why) {
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        failure_set(why, "%s", strerror(errno));
        return NULL;
    }
    char *text = NULL;
    size_t size = 0;
    json_object *root = read_all(stream, &text, &size, why) ? json_read_text(text, size, why) : NULL;
    free(text);
    fclose(stream);
    return root;
}

json_object *json_member(const json_object *object, const char *key, json_type type) {
    json_object *member = NULL;
    return json_object_object_get_ex(object, key, &member) && json_object_is_type(member, type) ? member : NULL;
}

bool json_number(const json_object *object, const char *key, double *out) {
    const json_object *member = json_member(object, key, json_type_double);
    if (!member) member = json_member(object, key, json_type_int);
    if (!member || !isfinite(json_object_get_double(member))) return false;
    *out = json_object_get_double(member);
    return true;
}

const char *json_text(json_object *object, const char *key, const char *fallback) {
    json_object *member = json_member(object, key, json_type_string);
    if (!member) return fallback;
    /* json-c owns these bytes and they are writable; the length does not change. */
    char *text = (char *)json_object_get_string(member);
    text_make_printable(text, (size_t)json_object_get_string_len(member));
    return text;
}

void json_add_text(json_object *object, const char *key, const char *text) {
    json_object_object_add(object, key, text ? json_object_new_string(text) : NULL);
}

static json_object *new_number(double number) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.7g", number);
    return isfinite(number) ? json_object_new_double_s(number, digits) : NULL;
}

void json_add_number(json_object *object, const char *key, double number) {
    json_object_object_add(object, key, new_number(number));
}

void json_append_number(json_object *array, double number) { json_object_array_add(array, new_number(number)); }

void json_add_count(json_object *object, const char *key, uint64_t count) {
    json_object_object_add(object, key, json_object_new_uint64(count));
}

static json_object *add(json_object *object, const char *key, json_object *member) {
    json_object_object_add(object, key, member);
    return member;
}

json_object *json_add_object(json_object *object, const char *key) {
    return add(object, key, json_object_new_object());
}

json_object *json_add_array(json_object *object, const char *key) { return add(object, key, json_object_new_array()); }

json_object *json_append_object(json_object *array) {
    json_object *item = json_object_new_object();
    json_object_array_add(array, item);
    return item;
}

void json_append_as_text(json_object *array, json_object *item) {
    const char *text = json_object_to_json_string_ext(item, JSON_C_TO_STRING_PLAIN);
    json_object_set_serializer(json_append_object(array), json_object_userdata_to_json_string, memory_copy_text(text),
                               json_object_free_userdata);
    json_object_put(item);
}

void json_print(FILE *stream, json_object *value) {
    const int style = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
    fprintf(stream, "%s\n", json_object_to_json_string_ext(value, style));
}
