/* Finds the pairs of a partition's columns: it sweeps each, or partitions it again if it is crowded. */
#ifndef CAROM_BROADPHASE_SEARCH_H
#define CAROM_BROADPHASE_SEARCH_H

#include "partition.h"
#include "sweep.h"

/* Scratch memory, taken and given back like a stack. */
typedef struct scratch_arena {
    char *start;
    size_t size;
    uint64_t used;   /* past size after a refusal, which tells how much was wanted */
    uint64_t budget; /* a column is swept, however crowded, rather than partitioned past this */
} scratch_arena;

/* Returns an offset, since the arena may turn out too small. */
CAROM_INLINE uint64_t take_scratch(scratch_arena *scratch, uint64_t size) {
    const uint64_t offset = scratch->used;
    scratch->used += (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return offset;
}

CAROM_INLINE void *take_or_null(scratch_arena *scratch, uint64_t size) {
    const uint64_t offset = take_scratch(scratch, size);
    return scratch->used <= scratch->size ? scratch->start + offset : NULL;
}

/* One task's state. It never allocates. */
typedef struct column_search {
    const broadphase_functions *functions;
    record_form form;
    scratch_arena scratch;
    pair_output out;
    uint64_t columns, copies;
    uint32_t depth;
} column_search;

/* Gives the narrow phase, if there is one, its part of the scratch. False if that does not fit. */
CAROM_INLINE bool take_narrow_scratch(column_search *search) {
    if (!search->out.narrow) return true;
    search->out.narrow_scratch = take_or_null(&search->scratch, search->out.narrow->scratch_bytes);
    return search->out.narrow_scratch != NULL;
}

/* Adds the pairs of one cell to a task's output. False if its scratch or its output was too small. */
typedef bool cell_function(const void *data, column_search *search, uint32_t cell);

/* The cell_function of the columns of a partition, which is its data. */
cell_function carom_search_top_column;

#endif
