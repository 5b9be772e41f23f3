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

/* One task's state. It never allocates. */
typedef struct column_search {
    const broadphase_functions *functions;
    scratch_arena scratch;
    pair_output out;
    uint64_t columns, copies;
    uint32_t depth;
} column_search;

/* Searches one column of a partition that is depth levels down. False if the scratch or the output was too small. */
bool carom_search_cell(column_search *search, const partition *split, uint32_t cell, uint32_t depth);

#endif
