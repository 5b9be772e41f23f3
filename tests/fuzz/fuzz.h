/* What the fuzz targets share. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <carom/target.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size); /* NOLINT(readability-identifier-naming) */

/* A crash is how a target tells libFuzzer to keep the input. */
#define REQUIRE(condition) ((condition) ? (void)0 : crash(#condition, __FILE__, __LINE__))

_Noreturn static inline void crash(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
    abort();
}

/* Any number names one of this CPU's targets. */
static inline void use_target(uint32_t choice) {
    uint32_t count = 1;
    while (carom_target_at(count))
        count++;
    REQUIRE(carom_target_use(carom_target_at(choice % count)) == CAROM_OK);
}

#endif
