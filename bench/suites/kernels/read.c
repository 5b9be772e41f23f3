#include "suites/kernels/read.h"

#include "suites/kernels/table.h"

#include <string.h>

/* Bytes from each column in turn: the prefetchers then follow all columns at once, as for a kernel. */
enum { STRETCH = 128 };

/* Left to itself, a compiler does not vectorise these loops, so the width is spelled out. */
#ifdef __GNUC__
#define WIDE(bytes) __attribute__((vector_size(bytes)))
#else
#define WIDE(bytes)
#endif

static size_t list_columns(const batch *work, const char **columns) {
    size_t count = 0;
    for (int field = 0; field < MAX_FIELDS; field++) {
        if (work->a.columns[field]) columns[count++] = (const char *)work->a.columns[field];
        if (work->b.columns[field]) columns[count++] = (const char *)work->b.columns[field];
    }
    return count;
}

/* A batch's columns are followed by room enough for the last stretch. */
#define DEFINE_READ(name, attributes, bytes)                                                                           \
    attributes static void name(batch *work) {                                                                         \
        const char *columns[2 * MAX_FIELDS];                                                                           \
        const size_t column_count = list_columns(work, columns), size = work->count * sizeof(float);                   \
        uint64_t WIDE(bytes) seen = {0};                                                                               \
        for (size_t first = 0; first < size; first += STRETCH)                                                         \
            for (size_t column = 0; column < column_count; column++) {                                                 \
                uint64_t WIDE(bytes) part, stretch = {0};                                                              \
                UNROLLED for (size_t at = 0; at < STRETCH; at += sizeof part) {                                        \
                    memcpy(&part, columns[column] + first + at, sizeof part);                                          \
                    stretch |= part;                                                                                   \
                }                                                                                                      \
                seen |= stretch;                                                                                       \
            }                                                                                                          \
        const volatile uint64_t WIDE(bytes) kept = seen;                                                               \
        (void)kept;                                                                                                    \
    }

DEFINE_READ(read_usual, , 16)
#ifdef FOR_AVX2
DEFINE_READ(read_avx2, FOR_AVX2, 32)
DEFINE_READ(read_avx512, FOR_AVX512, 64)
#endif

baseline *read_baseline(size_t index) {
    static baseline *const loops[] = {read_usual, WIDE_BASELINES(read)};
    return loops[index];
}
