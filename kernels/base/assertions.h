/* CAROM_ASSERT states an invariant of the library, never a demand on its caller. The sanitizer and fuzz builds
 * define CAROM_ASSERTIONS and check it. In any other build it is only type-checked, since the library never prints
 * or aborts. */
#ifndef CAROM_BASE_ASSERTIONS_H
#define CAROM_BASE_ASSERTIONS_H

#include "compiler.h"

#ifdef CAROM_ASSERTIONS
#include <stdio.h>
#include <stdlib.h>

static inline _Noreturn void fail_assertion(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: assertion failed: %s\n", file, line, condition);
    abort();
}

#define CAROM_ASSERT(condition) ((condition) ? (void)0 : fail_assertion(__FILE__, __LINE__, #condition))
#else
#define CAROM_ASSERT(condition) ((void)(0 && (condition)))
#endif

#endif
