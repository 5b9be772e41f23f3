/* Turns one format of recordings into the other, by docs/file-formats.md. Both take one recording, with its header. */
#ifndef TESTS_BENCH_RECORDING_FORMATS_H
#define TESTS_BENCH_RECORDING_FORMATS_H

#include <stdint.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { AT_RECORDING_FORMAT = 8, RECORDING_HEADER_BYTES = 12, CHUNK_HEAD_BYTES = 8, CHUNK_CHECKSUM_BYTES = 4 };

/* The bytes of the head and the content of the chunk at that offset, or 0 if the file ends first. */
static inline size_t chunk_length(const uint8_t *bytes, size_t size, size_t at) {
    if (at + CHUNK_HEAD_BYTES > size) return 0;
    size_t content = 0;
    for (size_t k = 0; k < 4; k++)
        content |= (size_t)bytes[at + 4 + k] << 8 * k;
    return content <= size - at - CHUNK_HEAD_BYTES ? CHUNK_HEAD_BYTES + content : 0;
}

/* Drops the checksums, and returns the new size. */
static inline size_t convert_to_format_1(uint8_t *bytes, size_t size) {
    size_t end = RECORDING_HEADER_BYTES;
    bytes[AT_RECORDING_FORMAT] = 1;
    for (size_t at = end, length; (length = chunk_length(bytes, size, at)) > 0; at += length + CHUNK_CHECKSUM_BYTES) {
        memmove(bytes + end, bytes + at, length);
        end += length;
    }
    return end;
}

/* Adds a checksum to each whole chunk, and returns the new size. out has room for twice the bytes. */
static inline size_t convert_to_format_2(const uint8_t *bytes, size_t size, uint8_t *out) {
    size_t end = RECORDING_HEADER_BYTES;
    memcpy(out, bytes, end);
    out[AT_RECORDING_FORMAT] = 2;
    uint32_t checksum = 0;
    for (size_t at = end, length; (length = chunk_length(bytes, size, at)) > 0; at += length) {
        memcpy(out + end, bytes + at, length);
        end += length;
        checksum = XXH32(bytes + at, length, checksum);
        for (size_t k = 0; k < CHUNK_CHECKSUM_BYTES; k++)
            out[end++] = (uint8_t)(checksum >> 8 * k);
    }
    return end;
}

#endif
