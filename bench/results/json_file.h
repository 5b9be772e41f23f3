/* JSON in and out through json-c, with limits on what is read and plain words for what is wrong. */
#ifndef BENCH_JSON_FILE_H
#define BENCH_JSON_FILE_H

#include "common/failure.h"

#include <json.h>

/* json-c takes up to a kilobyte for each object or array, so the size of the file alone would not bound the memory. */
#define JSON_MAX_BYTES ((size_t)128 << 20)
#define JSON_MAX_CONTAINERS ((size_t)250000)
#define JSON_MAX_VALUES ((size_t)6000000)
#define JSON_MAX_DEPTH 16

/* Both return an object, which the caller releases with json_object_put. Their messages do not name the file. */
json_object *json_read_file(const char *path, failure *why);
json_object *json_read_text(const char *text, size_t size, failure *why);

/* The member of that name and type, or NULL. object may be NULL, or no object at all. */
json_object *json_member(const json_object *object, const char *key, json_type type);

/* A member that is a finite number. */
bool json_number(const json_object *object, const char *key, double *out);

/* A member that is a string, or else fallback. It is made printable in place, as by text_make_printable. */
const char *json_text(json_object *object, const char *key, const char *fallback);

/* Add a member. A NULL text and a number that is not finite become null; numbers keep seven digits. */
void json_add_text(json_object *object, const char *key, const char *text);
void json_add_number(json_object *object, const char *key, double number);
void json_add_count(json_object *object, const char *key, uint64_t count);
void json_append_number(json_object *array, double number);

/* Add an empty member or item, and return it. */
json_object *json_add_object(json_object *object, const char *key);
json_object *json_add_array(json_object *object, const char *key);
json_object *json_append_object(json_object *array);

/* Releases item, and appends a stand-in that can only be written out, but takes a small part of the memory. */
void json_append_as_text(json_object *array, json_object *item);

/* Indented, with a final newline. */
void json_print(FILE *stream, json_object *value);

#endif
