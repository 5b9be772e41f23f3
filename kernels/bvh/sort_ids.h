/* Sorting a query's results where they lie, with no memory but a little stack. */
#ifndef CAROM_BVH_SORT_IDS_H
#define CAROM_BVH_SORT_IDS_H

#include "../base/bits.h"

/* Ascending. No id comes twice. */
void carom_sort_ids(uint32_t *ids, uint32_t count);

#endif
