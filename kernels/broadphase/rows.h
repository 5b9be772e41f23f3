/* The broadphase for an owner that keeps its boxes in rows, as the world does. Several searches may add to one list of
 * pairs. Each pair is two indices of rows, the lower first, and they come in no stated order. */
#ifndef CAROM_BROADPHASE_ROWS_H
#define CAROM_BROADPHASE_ROWS_H

#include "state.h"

typedef struct row_search {
    host_link *host;            /* the owner's, which has entered the library; all memory comes from it */
    const pair_filter *filter;  /* NULL if any two boxes may pair */
    const narrow_phase *narrow; /* NULL to keep every pair whose bounds overlap */
    size_t max_pairs;

    search_totals totals; /* of the searches so far */
} row_search;

/* Holds the totals.pairs pairs that were found. The owner may take it, and leave another buffer in its place. */
CAROM_INLINE buffer *found_pairs(carom_broadphase *broadphase) { return &broadphase->tasks[0].pairs; }

/* Adds the pairs within a list of rows; or if front is not 0, only those between that many first rows and the rest. */
carom_status carom_sweep_rows(carom_broadphase *broadphase, row_search *search, const box_list *rows, uint32_t front,
                              uint32_t tasks);

/* Adds the pairs that the owner finds in some other way, in blocks that the tasks share. find_in_block passes them to
 * commit_pairs, and may be called again for a block if it returns false for lack of room. */
carom_status carom_search_blocks(carom_broadphase *broadphase, row_search *search, cell_function *find_in_block,
                                 const void *data, uint32_t blocks, uint32_t tasks);

#endif
