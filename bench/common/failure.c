#include "common/failure.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

static failure describe(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

static failure describe(const char *format, va_list arguments) {
    failure why;
    vsnprintf(why.text, sizeof why.text, format, arguments);
    for (char *letter = why.text; *letter; letter++)
        if ((unsigned char)*letter < ' ' || *letter == 0x7f) *letter = '?';
    return why;
}

void failure_set(failure *why, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    *why = describe(format, arguments);
    va_end(arguments);
}

bool library_succeeded(carom_status status, const char *call, failure *why) {
    if (status == CAROM_LIMIT_EXCEEDED)
        return FAIL(why, "%s: more than %d pairs in one frame, which is the limit", call, MOST_PAIRS);
    return status == CAROM_OK || FAIL(why, "%s: %s", call, carom_status_text(status));
}

int failure_report(const failure *why) {
    fprintf(stderr, "carom-bench: %s\n", why->text);
    return EXIT_BAD_INPUT;
}

int exit_code_after_flush(int code) {
    if (code == EXIT_BAD_INPUT || (fflush(stdout) == 0 && !ferror(stdout))) return code;
    complain("cannot write the output: %s", strerror(errno));
    return EXIT_BAD_INPUT;
}

void complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const failure why = describe(format, arguments);
    va_end(arguments);
    failure_report(&why);
}
