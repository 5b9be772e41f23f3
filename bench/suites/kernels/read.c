#include "suites/kernels/read.h"

#include "suites/kernels/table.h"

#include <string.h>

/* A few cache lines from each column in turn: the prefetchers then follow all columns at once, as for a kernel. */
enum { STRETCH = 32 };

INLINED uint32_t bits_of(const float *value) {
    uint32_t bits;
    memcpy(&bits, value, sizeof bits);
    return bits;
}

INLINED void read_columns(batch *work) {
    const float *columns[2 * MAX_FIELDS];
    size_t column_count = 0;
    for (int field = 0; field < MAX_FIELDS; field++) {
        if (work->a.columns[field]) columns[column_count++] = work->a.columns[field];
        if (work->b.columns[field]) columns[column_count++] = work->b.columns[field];
    }
    uint32_t seen[STRETCH] = {0};
    size_t first = 0;
    for (; first + STRETCH <= work->count; first += STRETCH)
        for (size_t column = 0; column < column_count; column++)
            for (size_t i = 0; i < STRETCH; i++)
                seen[i] |= bits_of(&columns[column][first + i]);
    uint32_t all = 0;
    for (size_t i = 0; i < STRETCH; i++)
        all |= seen[i];
    for (size_t column = 0; column < column_count; column++)
        for (size_t i = first; i < work->count; i++)
            all |= bits_of(&columns[column][i]);
    work->found = all;
}

static void read_usual(batch *work) { read_columns(work); }

#ifdef FOR_AVX2
FOR_AVX2 static void read_avx2(batch *work) { read_columns(work); }
FOR_AVX512 static void read_avx512(batch *work) { read_columns(work); }
#endif

baseline *read_baseline(size_t index) {
    static baseline *const loops[] = {read_usual, WIDE_BASELINES(read)};
    return loops[index];
}
