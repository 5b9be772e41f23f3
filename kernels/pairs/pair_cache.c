/* The public pair cache: a pair set in which each pair of ids is its own key. */
#include "../containers/functions.h"
#include "../containers/tasks.h"
#include "pair_set.h"

struct carom_pair_cache {
    host_link host;
    pair_set pairs;
    buffer scratch;
    buffer distinct; /* only for a list that is far longer than the limit */
};

carom_status carom_pair_cache_create(const carom_options *options, carom_pair_cache **out) {
    host_link host;
    if (out) *out = NULL;
    if (!out || carom_host_link(&host, options) != CAROM_OK) return CAROM_INVALID_ARGUMENT;
    carom_pair_cache *const cache = carom_host_allocate(&host, sizeof *cache);
    if (!cache) return CAROM_OUT_OF_MEMORY;
    *cache = (carom_pair_cache){.host = host};
    if (!carom_pair_set_reserve(&cache->host, &cache->pairs, 0)) {
        carom_pair_cache_destroy(cache);
        return CAROM_OUT_OF_MEMORY;
    }
    *out = cache;
    return CAROM_OK;
}

void carom_pair_cache_destroy(carom_pair_cache *cache) {
    if (!cache) return;
    carom_pair_set_release(&cache->host, &cache->pairs);
    RELEASE_BUFFERS(&cache->host, &cache->scratch, &cache->distinct);
    carom_host_release(&cache->host, cache, sizeof *cache);
}

static void sort_one_share(void *sort, uint32_t share) { carom_sort_share(sort, share); }

/* Sorts a list of pairs with a <= b, and drops repeats and the pairs of an id with itself. False if out of memory. */
static bool drop_repeats(carom_pair_cache *cache, carom_pair *pairs, uint32_t *count) {
    shared_sort sort = {
        .from.items = pairs, .count = *count, .shares = carom_sort_shares(*count, cache->host.options.workers)};
    if (sort.count == 0) return true;
    const uint64_t list_bytes = whole_lines((uint64_t)sort.count * sizeof *pairs);
    if (!reserve_bytes(&cache->host, &cache->scratch, list_bytes + sort.shares * carom_sort_room(sort.count), 0))
        return false;
    sort.to.items = cache->scratch.data;
    sort.room = (char *)cache->scratch.data + list_bytes;
    carom_host_run(&cache->host, sort.shares, sort_one_share, &sort);
    carom_pair last = {0, 0};
    uint32_t kept = 0;
    for (size_t i = 0; i < sort.count; i++) {
        const carom_pair pair = pairs[kept] = sort.to.items[i];
        kept += pair.a != pair.b && key_of(pair) != key_of(last);
        last = pair;
    }
    *count = kept;
    return true;
}

/* A list that is longer than this can be within the limit only through repeats. */
static uint32_t longest_list(const carom_pair_cache *cache) {
    return (uint32_t)(cache->host.options.max_pairs + cache->host.options.max_pairs / 2 + KEY_BLOCK);
}

/* Replaces a very long list by its distinct pairs, a piece at a time. So memory follows the limit and not the list, and
 * a list far past the limit is refused without reading all of it. */
static carom_status shorten(carom_pair_cache *cache, carom_pairs *now) {
    const uint32_t room = longest_list(cache);
    if (!reserve_bytes(&cache->host, &cache->distinct, (uint64_t)room * sizeof(carom_pair), 0))
        return CAROM_OUT_OF_MEMORY;
    carom_pair *const distinct = cache->distinct.data;
    uint32_t count = 0;
    for (size_t first = 0; first < now->count;) {
        const uint32_t piece = now->count - first < room - count ? (uint32_t)(now->count - first) : room - count;
        current_containers_functions()->order_pairs(now->items + first, piece, distinct + count);
        first += piece;
        count += piece;
        if (!drop_repeats(cache, distinct, &count)) return CAROM_OUT_OF_MEMORY;
        if (count > cache->host.options.max_pairs) return CAROM_LIMIT_EXCEEDED;
    }
    *now = (carom_pairs){distinct, count};
    return CAROM_OK;
}

static carom_status update(carom_pair_cache *cache, carom_pairs now) {
    host_link *const host = &cache->host;
    pair_set *const set = &cache->pairs;
    carom_status status = now.count > longest_list(cache) ? shorten(cache, &now) : CAROM_OK;
    if (status != CAROM_OK) return status;
    const key_list old = {keys_of(set), touching_count(set)};
    if (!carom_pair_set_match(host, set, old, (key_list){now.items, (uint32_t)now.count}, &cache->scratch) ||
        !drop_repeats(cache, set->join.keys.data, &set->join.count))
        return CAROM_OUT_OF_MEMORY;
    status = carom_pair_set_prepare(host, set, &cache->scratch);
    if (status == CAROM_OK) carom_pair_set_commit(host, set, NULL, NULL, cache->scratch);
    return status;
}

carom_status carom_pair_cache_update(carom_pair_cache *cache, carom_pairs now, carom_events *out) {
    if (!cache || !out || (now.count && !now.items)) return CAROM_INVALID_ARGUMENT;
    const carom_status status = update(cache, now);
    if (status == CAROM_OK) *out = carom_pair_set_events(&cache->pairs);
    return status;
}

carom_status carom_pair_cache_slots(const carom_pair_cache *cache, carom_slots *out) {
    if (!cache || !out) return CAROM_INVALID_ARGUMENT;
    *out = carom_pair_set_slots(&cache->pairs);
    return CAROM_OK;
}
