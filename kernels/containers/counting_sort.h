/* Grouping a short list by a small key, such as the two shapes of a pair, so that like items fill vectors. */
#ifndef CAROM_CONTAINERS_COUNTING_SORT_H
#define CAROM_CONTAINERS_COUNTING_SORT_H

#include <stdint.h>

/* Lists the numbers from 0 to count - 1 in `sorted`, by keys[number], and those with equal keys in ascending order.
 * Each key is below key_count, and count is at most 2^16. The numbers that have key k end before sorted[ends[k]]. */
void carom_sort_by_small_keys(const uint8_t *keys, uint32_t count, uint32_t key_count, uint32_t *ends,
                              uint16_t *sorted);

#endif
