#include "../bvh.h"

/* A caller's struct may be newer than the library's. Its other members then get zeros. */
void carom_query_filter_init(carom_query_filter *filter, size_t size) {
    if (!filter) return;
    carom_query_filter all = CAROM_QUERY_FILTER_ALL;
    all.size = size;
    memset(filter, 0, size);
    memcpy(filter, &all, size < sizeof all ? size : sizeof all);
}
