/* Error messages and exit codes. A function that can fail takes a failure last, fills it, and returns false or NULL. */
#ifndef BENCH_FAILURE_H
#define BENCH_FAILURE_H

#include <carom/base.h>

#include <stdbool.h>
#include <stdio.h>

#if defined(__MINGW32__)
#define PRINTF_LIKE(text, first) __attribute__((format(__MINGW_PRINTF_FORMAT, text, first)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#else
#define PRINTF_LIKE(text, first)
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef enum exit_code { EXIT_OK = 0, EXIT_CHECK_FAILED = 1, EXIT_BAD_INPUT = 2, EXIT_INCONCLUSIVE = 3 } exit_code;

typedef struct failure {
    char text[1024]; /* one line, without the program's name or a final full stop */
} failure;

/* Writes the message, cut to fit and with control characters as '?'. An argument may be why->text itself. */
void failure_set(failure *why, const char *format, ...) PRINTF_LIKE(2, 3);

/* failure_set as an expression that is false, for `return FAIL(why, "...")`. A macro, so that analysers see that. */
#define FAIL(...) (failure_set(__VA_ARGS__), false)

enum { MOST_PAIRS = 1 << 26 }; /* in one frame: the library's default */

/* True for CAROM_OK; else says which call failed and why. */
bool library_succeeded(carom_status status, const char *call, failure *why);

/* Prints "carom-bench: <message>" on stderr, and returns EXIT_BAD_INPUT. */
int failure_report(const failure *why);

/* Prints a line in the same manner. */
void complain(const char *format, ...) PRINTF_LIKE(1, 2);

/* The code, or EXIT_BAD_INPUT with a message if stdout could not be written. */
int exit_code_after_flush(int code);

#endif
