#include "suites/kernels/table.h"

#include <string.h>

/* The loop reads this many bytes from each column in turn, so that the prefetchers follow all columns, as for a kernel.
 */
enum { CHUNK = 128 };

/* Left to itself, a compiler does not vectorise these loops, so the width is spelled out. */
#ifdef __GNUC__
#define VECTOR_OF(bytes) __attribute__((vector_size(bytes)))
#else
#define VECTOR_OF(bytes)
#endif

static size_t list_columns(const batch *work, const char **columns) {
    size_t count = 0;
    for (int field = 0; field < MAX_FIELDS; field++) {
        if (work->a.columns[field]) columns[count++] = (const char *)work->a.columns[field];
        if (work->b.columns[field]) columns[count++] = (const char *)work->b.columns[field];
    }
    return count;
}

/* A batch's columns are followed by room enough for the last chunk. */
#define DEFINE_READ(name, attributes, bytes)                                                                           \
    attributes static void name(batch *work) {                                                                         \
        const char *columns[2 * MAX_FIELDS];                                                                           \
        const size_t column_count = list_columns(work, columns), size = work->count * sizeof(float);                   \
        uint64_t VECTOR_OF(bytes) seen = {0};                                                                          \
        for (size_t first = 0; first < size; first += CHUNK)                                                           \
            for (size_t column = 0; column < column_count; column++) {                                                 \
                uint64_t VECTOR_OF(bytes) part, chunk = {0};                                                           \
                UNROLLED for (size_t at = 0; at < CHUNK; at += sizeof part) {                                          \
                    memcpy(&part, columns[column] + first + at, sizeof part);                                          \
                    chunk |= part;                                                                                     \
                }                                                                                                      \
                seen |= chunk;                                                                                         \
            }                                                                                                          \
        const volatile uint64_t VECTOR_OF(bytes) kept = seen;                                                          \
        (void)kept;                                                                                                    \
    }

DEFINE_READ(read_usual, , 16)
#ifdef FOR_AVX2
DEFINE_READ(read_avx2, FOR_AVX2, 32)
DEFINE_READ(read_avx512, FOR_AVX512, 64)
#endif

baseline_loop *read_loop(size_t index) {
    static baseline_loop *const loops[] = {read_usual, WIDE_BASELINES(read)};
    return loops[index];
}
