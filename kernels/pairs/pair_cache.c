/* An update looks each pair up and writes the next list beside the last. Only when it has all the memory that it needs
 * does it change the table and the slots, so a failure changes nothing. */
#include "follower.h"
#include "keys.h"
#include <carom/pair_cache.h>

/* A frame's pairs and their slots: those that stayed, in the order given, and then those that entered. */
typedef struct pair_list {
    buffer pairs, slots;
} pair_list;

struct carom_pair_cache {
    host_link host;
    key_table table; /* from a pair to its slot */
    pair_list live;
    pair_list spare; /* the next list during an update, and the exits after it */
    buffer seen;     /* byte slot + 1 is set once this update has met the slot's pair */
    buffer unused;   /* a stack of free slots, with those of the last exits on top */
    uint32_t stay_count, enter_count, exit_count, unused_count, slot_limit;
    follower guide;
};

/* What an update has found. The pairs that look new fill the spare list from its end, and may repeat. */
typedef struct tally {
    size_t room, stays, newcomers;
} tally;

static uint32_t live_count(const carom_pair_cache *cache) { return cache->stay_count + cache->enter_count; }

static bool reserve_list(host_link *host, pair_list *list, size_t count) {
    return reserve_bytes(host, &list->pairs, (uint64_t)count * sizeof(carom_pair), 0) &&
           reserve_bytes(host, &list->slots, (uint64_t)count * sizeof(uint32_t), 0);
}

static bool reserve_slots(carom_pair_cache *cache, size_t limit) {
    return reserve_bytes(&cache->host, &cache->seen, limit + 1, cache->seen.size) &&
           reserve_bytes(&cache->host, &cache->unused, (uint64_t)limit * sizeof(uint32_t),
                         cache->unused_count * sizeof(uint32_t));
}

carom_status carom_pair_cache_create(const carom_options *options, carom_pair_cache **out) {
    if (!out) return CAROM_INVALID_ARGUMENT;
    *out = NULL;
    host_link host;
    const carom_status status = carom_host_link(&host, options);
    if (status != CAROM_OK) return status;
    carom_pair_cache *const cache = carom_host_allocate(&host, sizeof *cache);
    if (!cache) return CAROM_OUT_OF_MEMORY;
    memset(cache, 0, sizeof *cache);
    cache->host = host;
    if (!reserve_list(&cache->host, &cache->live, 1) || !reserve_list(&cache->host, &cache->spare, 1) ||
        !reserve_slots(cache, 1)) { /* so that no array is ever NULL */
        carom_pair_cache_destroy(cache);
        return CAROM_OUT_OF_MEMORY;
    }
    *out = cache;
    return CAROM_OK;
}

void carom_pair_cache_destroy(carom_pair_cache *cache) {
    if (!cache) return;
    buffer *const buffers[] = {&cache->table.buckets, &cache->live.pairs, &cache->live.slots, &cache->spare.pairs,
                               &cache->spare.slots,   &cache->seen,       &cache->unused};
    for (size_t k = 0; k < sizeof buffers / sizeof buffers[0]; k++)
        carom_buffer_release(&cache->host, buffers[k]);
    carom_host_release(&cache->host, cache, sizeof *cache);
}

static void file_block(carom_pair_cache *cache, const uint64_t *keys, const uint32_t *slots, uint32_t count,
                       tally *found) {
    carom_pair *const next_pairs = cache->spare.pairs.data;
    uint32_t *const next_slots = cache->spare.slots.data;
    uint8_t *const seen = cache->seen.data;
    uint32_t absent[KEY_BLOCK], absent_count = 0;
    size_t stays = found->stays;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t mark = slots[i] + 1; /* ABSENT gets mark 0, which is always set */
        next_pairs[stays] = pair_of(keys[i]);
        next_slots[stays] = slots[i];
        stays += seen[mark] ^ 1U;
        seen[mark] = 1;
        absent[absent_count] = i;
        absent_count += mark == 0;
    }
    found->stays = stays;
    for (uint32_t k = 0; k < absent_count; k++) {
        const carom_pair pair = pair_of(keys[absent[k]]);
        if (pair.a != pair.b) next_pairs[found->room - ++found->newcomers] = pair;
    }
}

static tally look_up(carom_pair_cache *cache, carom_pairs now) {
    tally found = {.room = now.count};
    uint8_t *const seen = cache->seen.data;
    seen[0] = 1;
    carom_follower_start(&cache->guide, cache->live.pairs.data, cache->live.slots.data, live_count(cache));
    for (size_t first = 0; first < now.count; first += KEY_BLOCK) {
        const uint32_t count = block_length(first, now.count);
        uint64_t keys[KEY_BLOCK];
        uint32_t slots[KEY_BLOCK];
        for (uint32_t i = 0; i < count; i++)
            keys[i] = ordered_key(now.items[first + i].a, now.items[first + i].b);
        carom_follower_find(&cache->guide, &cache->table, keys, count, slots);
        file_block(cache, keys, slots, count, &found);
    }
    return found;
}

static void forget_marks(carom_pair_cache *cache) { memset(cache->seen.data, 0, (size_t)cache->slot_limit + 1); }

/* Puts the newcomers behind the stays, in the order given. */
static void line_up_newcomers(carom_pair *pairs, tally found) {
    carom_pair *const newcomers = pairs + found.room - found.newcomers;
    for (size_t i = 0, j = found.newcomers; i + 1 < j; i++, j--) {
        const carom_pair first = newcomers[i];
        newcomers[i] = newcomers[j - 1];
        newcomers[j - 1] = first;
    }
    memmove(pairs + found.stays, newcomers, found.newcomers * sizeof *pairs);
}

static size_t drop_repeats(carom_pair *pairs, size_t count) {
    carom_sort_tagged_pairs(pairs, NULL, count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || key_of(pairs[i]) != key_of(pairs[kept - 1])) pairs[kept++] = pairs[i];
    return kept;
}

static carom_status make_room(carom_pair_cache *cache, tally *found) {
    const size_t max_pairs = cache->host.options.max_pairs;
    if (found->stays + found->newcomers > max_pairs)
        found->newcomers = drop_repeats((carom_pair *)cache->spare.pairs.data + found->stays, found->newcomers);
    if (found->stays + found->newcomers > max_pairs) return CAROM_LIMIT_EXCEEDED;
    const bool reserved = carom_table_reserve(&cache->host, &cache->table, found->stays + found->newcomers) &&
                          reserve_slots(cache, live_count(cache) + found->newcomers);
    return reserved ? CAROM_OK : CAROM_OUT_OF_MEMORY;
}

/* Moves the pairs that were not seen to the front of the old list, and clears the marks of the others. */
static void take_exits(carom_pair_cache *cache) {
    carom_pair *const pairs = cache->live.pairs.data;
    uint32_t *const slots = cache->live.slots.data;
    uint8_t *const seen = cache->seen.data;
    const uint32_t total = live_count(cache);
    uint32_t exits = 0;
    for (uint32_t first = 0; first < total; first += KEY_BLOCK) {
        uint32_t unseen[KEY_BLOCK], count = 0;
        uint64_t keys[KEY_BLOCK];
        for (uint32_t at = first, end = first + block_length(first, total); at < end; at++) {
            const uint32_t mark = slots[at] + 1;
            unseen[count] = at;
            count += seen[mark] ^ 1U;
            seen[mark] = 0;
        }
        for (uint32_t k = 0; k < count; k++, exits++) {
            keys[k] = key_of(pairs[unseen[k]]);
            pairs[exits] = pairs[unseen[k]];
            slots[exits] = slots[unseen[k]];
        }
        carom_table_remove(&cache->table, keys, count);
    }
    cache->exit_count = exits;
}

/* Gives the newcomers their slots, and drops their repeats. */
static void take_enters(carom_pair_cache *cache, tally found) {
    carom_pair *const pairs = cache->spare.pairs.data;
    uint32_t *const slots = cache->spare.slots.data;
    const uint32_t *const unused = cache->unused.data;
    size_t end = found.stays;
    for (size_t first = 0; first < found.newcomers; first += KEY_BLOCK) {
        const uint32_t count = block_length(first, found.newcomers), reusable = cache->unused_count;
        uint64_t keys[KEY_BLOCK];
        uint32_t fresh[KEY_BLOCK], given[KEY_BLOCK];
        for (uint32_t i = 0; i < count; i++) {
            keys[i] = key_of(pairs[found.stays + first + i]);
            fresh[i] = i < reusable ? unused[reusable - 1 - i] : cache->slot_limit + i - reusable;
        }
        const uint32_t taken = carom_table_find_or_insert(&cache->table, keys, count, fresh, given);
        for (uint32_t i = 0, next = 0; next < taken; i++) {
            if (given[i] != fresh[next]) continue;
            ((uint8_t *)cache->seen.data)[given[i] + 1] = 0;
            pairs[end] = pair_of(keys[i]);
            slots[end++] = fresh[next++];
        }
        cache->unused_count -= smaller(taken, reusable);
        cache->slot_limit += taken - smaller(taken, reusable);
    }
    cache->stay_count = (uint32_t)found.stays;
    cache->enter_count = (uint32_t)(end - found.stays);
}

static void commit(carom_pair_cache *cache, tally found) {
    take_exits(cache);
    take_enters(cache, found);
    const pair_list old = cache->live;
    cache->live = cache->spare;
    cache->spare = old;
    memcpy((uint32_t *)cache->unused.data + cache->unused_count, old.slots.data, cache->exit_count * sizeof(uint32_t));
    cache->unused_count += cache->exit_count;
}

carom_status carom_pair_cache_update(carom_pair_cache *cache, carom_pairs now, carom_events *out) {
    if (!cache || !out || (now.count && !now.items)) return CAROM_INVALID_ARGUMENT;
    if (!reserve_list(&cache->host, &cache->spare, now.count)) return CAROM_OUT_OF_MEMORY;
    tally found = look_up(cache, now);
    line_up_newcomers(cache->spare.pairs.data, found);
    const carom_status status = make_room(cache, &found);
    if (status != CAROM_OK) {
        forget_marks(cache);
        return status;
    }
    commit(cache, found);
    const carom_pair *const live = cache->live.pairs.data;
    *out = (carom_events){.enter = {live + cache->stay_count, cache->enter_count},
                          .stay = {live, cache->stay_count},
                          .exit = {cache->spare.pairs.data, cache->exit_count}};
    return CAROM_OK;
}

carom_status carom_pair_cache_slots(const carom_pair_cache *cache, carom_slots *out) {
    if (!cache || !out) return CAROM_INVALID_ARGUMENT;
    const uint32_t *const live = cache->live.slots.data, *const unused = cache->unused.data;
    *out = (carom_slots){.enter = live + cache->stay_count,
                         .stay = live,
                         .exit = unused + cache->unused_count - cache->exit_count,
                         .limit = cache->slot_limit};
    return CAROM_OK;
}
