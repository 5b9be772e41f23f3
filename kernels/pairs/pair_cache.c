/* The public pair cache: a pair set in which each pair of ids is its own key. */
#include "../containers/functions.h"
#include "pair_set.h"

struct carom_pair_cache {
    host_link host;
    pair_set pairs;
    buffer sort_room;
};

carom_status carom_pair_cache_create(const carom_options *options, carom_pair_cache **out) {
    host_link host;
    if (out) *out = NULL;
    if (!out || carom_host_link(&host, options) != CAROM_OK) return CAROM_INVALID_ARGUMENT;
    carom_pair_cache *const cache = carom_host_allocate(&host, sizeof *cache);
    if (!cache) return CAROM_OUT_OF_MEMORY;
    *cache = (carom_pair_cache){.host = host};
    if (!carom_pair_set_reserve(&cache->host, &cache->pairs, 0, 0)) {
        carom_pair_cache_destroy(cache);
        return CAROM_OUT_OF_MEMORY;
    }
    *out = cache;
    return CAROM_OK;
}

void carom_pair_cache_destroy(carom_pair_cache *cache) {
    if (!cache) return;
    carom_pair_set_release(&cache->host, &cache->pairs);
    carom_buffer_release(&cache->host, &cache->sort_room);
    carom_host_release(&cache->host, cache, sizeof *cache);
}

/* Drops repeats, and pairs of an id with itself, from the new pairs. */
static carom_status drop_repeats(carom_pair_cache *cache) {
    carom_pair *const pairs = new_pairs_of(&cache->pairs);
    const size_t count = cache->pairs.new_count;
    if (!reserve_bytes(&cache->host, &cache->sort_room, carom_sort_room(count), 0)) return CAROM_OUT_OF_MEMORY;
    carom_sort_tagged_pairs(pairs, NULL, count, cache->sort_room);
    carom_pair last = {0, 0};
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const carom_pair pair = pairs[i];
        pairs[kept] = pair;
        kept += pair.a != pair.b && key_of(pair) != key_of(last);
        last = pair;
    }
    cache->pairs.new_count = kept;
    return kept > cache->host.options.max_pairs ? CAROM_LIMIT_EXCEEDED : CAROM_OK;
}

/* A list far past the limit is refused without reading all of it. */
static carom_status note_all(carom_pair_cache *cache, carom_pairs now) {
    const containers_functions *const kernels = current_containers_functions();
    const size_t max_pairs = cache->host.options.max_pairs;
    warm_table(&cache->pairs.positions_by_key, now.count);
    for (size_t first = 0; first < now.count; first += KEY_BLOCK) {
        const uint32_t count = block_length(first, now.count);
        carom_pair keys[KEY_BLOCK];
        kernels->order_pairs(now.items + first, count, keys);
        if (!carom_pair_set_note(&cache->host, &cache->pairs, keys, count)) return CAROM_OUT_OF_MEMORY;
        const carom_status status = cache->pairs.new_count > max_pairs + max_pairs / 2 ? drop_repeats(cache) : CAROM_OK;
        if (status != CAROM_OK) return status;
    }
    return drop_repeats(cache);
}

static carom_status update(carom_pair_cache *cache, carom_pairs now) {
    pair_set *const pairs = &cache->pairs;
    const carom_status status = note_all(cache, now);
    if (status != CAROM_OK) return status;
    const uint32_t stays = carom_pair_set_count(pairs, 0), enters = (uint32_t)pairs->new_count;
    if (stays + enters > cache->host.options.max_pairs) return CAROM_LIMIT_EXCEEDED;
    if (!carom_pair_set_reserve(&cache->host, pairs, stays + enters, touching_count(pairs) + enters))
        return CAROM_OUT_OF_MEMORY;
    carom_pair_set_commit(pairs, 0, stays, NULL);
    return CAROM_OK;
}

carom_status carom_pair_cache_update(carom_pair_cache *cache, carom_pairs now, carom_events *out) {
    if (!cache || !out || (now.count && !now.items)) return CAROM_INVALID_ARGUMENT;
    const carom_status status = update(cache, now);
    if (status == CAROM_OK)
        *out = carom_pair_set_events(&cache->pairs);
    else
        carom_pair_set_abandon(&cache->pairs);
    return status;
}

carom_status carom_pair_cache_slots(const carom_pair_cache *cache, carom_slots *out) {
    if (!cache || !out) return CAROM_INVALID_ARGUMENT;
    *out = carom_pair_set_slots(&cache->pairs);
    return CAROM_OK;
}
