#include "pages/packing.h"

#include "common/failure.h"
#include "common/memory.h"

#include <zlib.h>

enum { CHUNK_SIZE = 1 << 16, MAX_NUMBER_SIZE = 5 };

struct packer {
    z_stream stream;
    uint8_t pending[CHUNK_SIZE];
    size_t pending_size;
    uint8_t *compressed;
    size_t size, capacity;
};

packer *packer_create(void) {
    packer *numbers = memory_allocate(1, sizeof *numbers);
    /* The numbers are runs of zeros and noise. Looking for longer matches takes much time, and gains nothing. */
    if (deflateInit2(&numbers->stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS, 6, Z_RLE) == Z_OK) return numbers;
    complain("out of memory; try a smaller scene");
    exit(EXIT_BAD_INPUT);
}

void packer_destroy(packer *numbers) {
    if (!numbers) return;
    deflateEnd(&numbers->stream);
    free(numbers->compressed);
    free(numbers);
}

static void compress_pending(packer *numbers, int flush) {
    z_stream *stream = &numbers->stream;
    stream->next_in = numbers->pending;
    stream->avail_in = (uInt)numbers->pending_size;
    do {
        numbers->compressed = memory_reserve(numbers->compressed, &numbers->capacity, numbers->size + CHUNK_SIZE, 1);
        stream->next_out = numbers->compressed + numbers->size;
        stream->avail_out = CHUNK_SIZE;
        deflate(stream, flush);
        numbers->size += CHUNK_SIZE - stream->avail_out;
    } while (stream->avail_out == 0);
    numbers->pending_size = 0;
}

void packer_add(packer *numbers, uint32_t number) {
    if (numbers->pending_size > CHUNK_SIZE - MAX_NUMBER_SIZE) compress_pending(numbers, Z_NO_FLUSH);
    for (; number >= 0x80; number >>= 7)
        numbers->pending[numbers->pending_size++] = (uint8_t)(number | 0x80);
    numbers->pending[numbers->pending_size++] = (uint8_t)number;
}

size_t packer_length(const packer *numbers) { return (numbers->size + 2) / 3 * 4; }

char *packer_finish(packer *numbers) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    compress_pending(numbers, Z_FINISH);
    char *const text = memory_allocate(packer_length(numbers) + 1, 1), *end = text;
    /* Six bits to a digit. A browser needs no '=' at the end. */
    for (size_t bit = 0; bit < 8 * numbers->size; bit += 6) {
        const size_t at = bit / 8;
        const unsigned next = at + 1 < numbers->size ? numbers->compressed[at + 1] : 0;
        *end++ = digits[((unsigned)numbers->compressed[at] << 8 | next) >> (10 - bit % 8) & 63];
    }
    return text;
}
