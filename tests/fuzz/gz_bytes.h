/* Gives a fuzzer's input to a reader that takes a zlib stream. */
#ifndef TESTS_FUZZ_GZ_BYTES_H
#define TESTS_FUZZ_GZ_BYTES_H

#include "fuzz.h"

#include <unistd.h>
#include <zlib.h>

/* The caller closes it before the next call. */
static gzFile gz_stream_of(const void *bytes, size_t size) {
    static FILE *scratch;
    if (!scratch) scratch = tmpfile();
    REQUIRE(scratch);
    const int file = dup(fileno(scratch));
    REQUIRE(file >= 0 && ftruncate(file, 0) == 0 && pwrite(file, bytes, size, 0) == (ssize_t)size);
    REQUIRE(lseek(file, 0, SEEK_SET) == 0);
    gzFile stream = gzdopen(file, "rb");
    REQUIRE(stream);
    return stream;
}

#endif
