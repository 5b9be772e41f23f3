/* Batches of probes. A block of probes goes through the trees together, and each probe's ids collect in a bucket. A
 * probe that overflows its bucket goes again alone, and the next block has fewer probes with larger buckets. */
#include "overlaps.h"

enum {
    BLOCK_PROBES = 32, /* more hide more cache misses, and take more stack */
    BLOCK_IDS = 1024,  /* in all buckets together */
    FEW_PROBES = 2     /* fewer than this go alone */
};

typedef struct pair_writer {
    carom_pair *pairs;
    size_t capacity, found;
} pair_writer;

CAROM_INLINE size_t room_left(const pair_writer *out) {
    return out->found < out->capacity ? out->capacity - out->found : 0;
}

/* The ids may lie at the start of the room that is left, so the pairs are written from the last to the first. */
CAROM_INLINE void write_pairs(pair_writer *out, uint32_t probe, const uint32_t *ids, uint32_t count) {
    for (size_t i = count < room_left(out) ? count : room_left(out); i-- > 0;)
        out->pairs[out->found + i] = (carom_pair){probe, ids[i]};
    out->found += count;
}

static void query_alone(overlap_query *query, const carom_geometry *probes, uint32_t index, pair_writer *out) {
    const size_t room = room_left(out);
    uint32_t *const ids = room ? (uint32_t *)(void *)(out->pairs + out->found) : NULL;
    ranking lowest;
    start_ranking_ids(&lowest, ids, room < UINT32_MAX ? (uint32_t)room : UINT32_MAX);
    carom_find_overlaps_alone(query, probes, index, &lowest);
    write_pairs(out, index, ids, lowest.found);
}

/* One traversal takes the probes that have the same shape and the same kind of region. */
CAROM_OUTLINE void fill_buckets(overlap_query *query, uint32_t count) {
    enum { REGION_KINDS = REGION_PLANES + 1 };
    region regions[BLOCK_PROBES];
    uint32_t groups[BLOCK_PROBES], used = 0;
    for (uint32_t i = 0; i < count; i++) {
        region_kind kind;
        const bool is_valid = carom_region_of_probe(query->probes + i, &regions[i], &kind);
        regions[i].layers = query->scope->filter->layers;
        used |= groups[i] = is_valid ? 1U << ((uint32_t)query->probes[i].shape * REGION_KINDS + kind) : 0;
        query->buckets.counts[i] = 0;
    }
    for (; used; used &= used - 1) {
        const uint32_t group = lowest_bit(used);
        uint32_t members[BLOCK_PROBES], listed = 0;
        for (uint32_t i = 0; i < count; i++) {
            members[listed] = i;
            listed += groups[i] >> group & 1;
        }
        query->fit = fit_of_probe((carom_shape)(group / REGION_KINDS));
        carom_find_overlaps(query, (region_kind)(group % REGION_KINDS), regions, members, listed);
    }
}

CAROM_OUTLINE void query_block(overlap_query *query, const carom_geometry *probes, uint32_t first, uint32_t count,
                               pair_writer *out) {
    uint32_t ids[BLOCK_IDS], counts[BLOCK_PROBES];
    const uint32_t room = BLOCK_IDS / count;
    query->first = first;
    query->probes = probes + first;
    query->alone = NULL;
    query->buckets = (id_buckets){ids, counts, room};
    fill_buckets(query, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *const own = ids + (size_t)i * room;
        if (room_left(out) > 0 && counts[i] > room) {
            query_alone(query, probes, first + i, out);
            continue;
        }
        if (room_left(out) > 0) carom_sort_ids(own, counts[i]);
        write_pairs(out, first + i, own, counts[i]);
    }
}

/* As many probes as leave each a bucket of twice the ids that the last ones had. */
static uint32_t size_of_next_block(size_t ids, uint32_t probes) {
    const size_t fitting = (size_t)BLOCK_IDS * probes / (2 * ids + 1);
    return fitting < BLOCK_PROBES ? max_u32((uint32_t)fitting, 1) : BLOCK_PROBES;
}

carom_status carom_bvh_query_batch(const carom_bvh *bvh, const carom_geometry *probes, uint32_t count,
                                   const carom_query_filter *filter, carom_pair *pairs, size_t capacity,
                                   size_t *found) {
    query_scope scope;
    if (!set_scope(&scope, bvh, filter) || (count && !probes) || !found || (count && capacity && !pairs))
        return CAROM_INVALID_ARGUMENT;
    for (uint32_t i = 0; i < count; i++)
        if (!is_known_shape(probes[i].shape)) return CAROM_INVALID_ARGUMENT;
    overlap_query query;
    pair_writer out = {pairs, capacity, 0};
    query.scope = &scope;
    scope.host = enter_float_mode();
    for (uint32_t first = 0, block = BLOCK_PROBES; first < count;) {
        const size_t before = out.found;
        const uint32_t some = should_go_together(&scope, count - first, FEW_PROBES) ? min_u32(count - first, block) : 1;
        if (some >= FEW_PROBES)
            query_block(&query, probes, first, some, &out);
        else
            query_alone(&query, probes, first, &out);
        first += some;
        if (first < count) block = size_of_next_block(out.found - before, some);
    }
    leave_float_mode(scope.host);
    *found = out.found;
    return CAROM_OK;
}
