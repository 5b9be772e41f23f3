#include "counting_sort.h"

#include <string.h>

/* ends holds each key's count, then its start, and once the numbers are placed its end. */
void carom_sort_by_small_keys(const uint8_t *keys, uint32_t count, uint32_t key_count, uint32_t *ends,
                              uint16_t *sorted) {
    memset(ends, 0, key_count * sizeof *ends);
    for (uint32_t i = 0; i < count; i++)
        ends[keys[i]]++;
    for (uint32_t key = 0, start = 0; key < key_count; key++) {
        const uint32_t own = ends[key];
        ends[key] = start;
        start += own;
    }
    for (uint32_t i = 0; i < count; i++)
        sorted[ends[keys[i]]++] = (uint16_t)i;
}
