/* Building and testing text, and keeping names that came from a file as plain text wherever they are written. */
#ifndef BENCH_TEXT_H
#define BENCH_TEXT_H

#include "common/failure.h"

#include <string.h>

/* Adds to the text in an array of char, as much as fits. */
#define APPEND(array, ...) ((void)snprintf((array) + strlen(array), sizeof(array) - strlen(array), __VA_ARGS__))

/* Turns control characters, and bytes that are not UTF-8, into '?'. */
void text_make_printable(char *text, size_t size);

/* The characters in UTF-8 text. */
size_t text_width(const char *text);

/* Writes printable text as a Markdown code span: the one form in which GitHub makes no link, mention or emoji. */
void text_write_code_span(FILE *stream, const char *text, bool in_table);

/* Writes text as one word of a POSIX shell's command, with '?' for each control character. */
void text_write_shell_word(FILE *stream, const char *text);

const char *without_folders(const char *path);

/* The ending is in lower case, and the path in any. */
bool ends_with(const char *path, const char *ending);
bool starts_with(const char *bytes, size_t size, const char *prefix);

#endif
