/* Batches of probes. A block of probes goes through the trees together, and each probe's items collect in its bucket.
 * A probe that overflows its bucket goes again alone, and the next block has fewer probes with larger buckets. */
#include "overlaps.h"

enum {
    BLOCK_PROBES = 32,                                        /* more hide more cache misses, and take more stack */
    BLOCK_ITEMS = BLOCK_PROBES * (SHORT_LIST + LARGEST_LEAF), /* in all buckets together */
    BUCKET_PIECE = 16, /* items that are copied at once; most probes have fewer */
    FEW_PROBES = 2     /* fewer than this go alone */
};

typedef struct pair_writer {
    carom_pair *pairs;
    size_t capacity, found;
} pair_writer;

CAROM_INLINE size_t room_left(const pair_writer *out) {
    return out->found < out->capacity ? out->capacity - out->found : 0;
}

/* The ids are ranked at the start of the room that is left, and so become pairs from the last to the first. */
static void query_alone(overlap_query *query, const carom_geometry *probes, uint32_t index, pair_writer *out) {
    const size_t room = room_left(out);
    carom_pair *const pairs = room ? out->pairs + out->found : NULL;
    uint32_t *const ids = (uint32_t *)(void *)pairs;
    ranking lowest;
    start_ranking_ids(&lowest, ids, room < UINT32_MAX ? (uint32_t)room : UINT32_MAX);
    carom_find_overlaps_alone(query, probes, index, &lowest);
    for (size_t i = room ? min_u32(lowest.found, lowest.capacity) : 0; i-- > 0;)
        pairs[i] = (carom_pair){index, ids[i]};
    out->found += lowest.found;
}

typedef struct probe_block {
    overlap_query query;
    uint32_t overflowed; /* a bit for each probe */
    uint32_t counts[BLOCK_PROBES], items[BLOCK_ITEMS + SHORT_LIST];
    uint32_t starts[BLOCK_PROBES + 1]; /* once the items are sorted ids, where each probe's begin */
    union {
        region regions[BLOCK_PROBES]; /* during the traversal */
        uint8_t probes[BLOCK_ITEMS];  /* and after it, the probe of each id */
    };
} probe_block;

/* With no layers, the probe leaves the traversal soon. */
static bool give_up_probe(region_traversal *traversal, uint32_t probe) {
    probe_block *const block = (probe_block *)(void *)traversal;
    block->overflowed |= 1U << probe;
    block->counts[probe] = block->regions[probe].layers = 0;
    return true;
}

/* One traversal takes the probes that have the same shape and the same kind of region. */
CAROM_OUTLINE void fill_buckets(probe_block *block, item_buckets buckets, uint32_t count) {
    enum { REGION_KINDS = REGION_PLANES + 1 };
    overlap_query *const query = &block->query;
    uint32_t groups[BLOCK_PROBES], used = 0;
    for (uint32_t i = 0; i < count; i++) {
        region_kind kind;
        prefetch_ahead(query->probes + i, count * sizeof *query->probes);
        const bool is_valid = carom_region_of_probe(query->probes + i, &block->regions[i], &kind);
        block->regions[i].layers = query->scope->filter->layers;
        used |= groups[i] = is_valid ? 1U << ((uint32_t)query->probes[i].shape * REGION_KINDS + kind) : 0;
        block->counts[i] = 0;
    }
    block->overflowed = 0;
    for (; used; used &= used - 1) {
        const uint32_t group = lowest_bit(used);
        uint8_t members[BLOCK_PROBES];
        uint32_t listed = 0;
        for (uint32_t i = 0; i < count; i++) {
            members[listed] = (uint8_t)i;
            listed += groups[i] >> group & 1;
        }
        query->traversal.plan = (region_plan){.kind = (region_kind)(group % REGION_KINDS),
                                              .fit = fit_of_probe((carom_shape)(group / REGION_KINDS)),
                                              .regions = block->regions,
                                              .probes = members,
                                              .count = listed,
                                              .hits = buckets,
                                              .empty_bucket = give_up_probe};
        carom_find_overlaps(query);
    }
    for (uint32_t left = block->overflowed; left; left &= left - 1)
        block->counts[lowest_bit(left)] = 0;
}

/* Turns the buckets into lists of sorted ids, which lie in a row in the buckets' memory. */
CAROM_OUTLINE void sort_buckets(probe_block *block, item_buckets buckets, uint32_t count) {
    uint32_t ids[BLOCK_ITEMS + SHORT_LIST], probes[BLOCK_ITEMS + SHORT_LIST];
    const uint32_t items = join_buckets(&buckets, count, BUCKET_PIECE, ids, probes);
    const uint32_t total = carom_keep_seen(&block->query, ids, probes, items);
    for (size_t first = 0; first < total; first += BUCKET_PIECE)
        for (size_t i = first; i < first + BUCKET_PIECE; i++)
            block->probes[i] = (uint8_t)probes[i];
    if (total < items) {
        memset(block->counts, 0, sizeof block->counts);
        for (size_t i = 0; i < total; i++)
            block->counts[block->probes[i]]++;
    }
    uint32_t *const starts = block->starts, longest = starts[0] = 0;
    for (uint32_t i = 0; i < BLOCK_PROBES; i++) {
        const uint32_t length = i < count ? block->counts[i] : 0;
        starts[i + 1] = starts[i] + length;
        longest = max_u32(longest, length);
    }
    if (longest <= SHORT_LIST) {
        current_bvh_functions()->sort_lists(ids, starts, count, block->items);
        return;
    }
    memcpy(block->items, ids, total * sizeof *ids);
    for (uint32_t i = 0; i < count; i++)
        carom_sort_ids(block->items + starts[i], starts[i + 1] - starts[i]);
}

/* Writes the pairs of the block's probes from `from` to before `to`. first is the index of its probe 0. */
static void write_pairs(const probe_block *block, uint32_t first, uint32_t from, uint32_t to, pair_writer *out) {
    const size_t start = block->starts[from], count = block->starts[to] - start;
    const size_t fitting = count < room_left(out) ? count : room_left(out);
    carom_pair *const pairs = fitting ? out->pairs + out->found : NULL;
    for (size_t i = 0; i < fitting; i++)
        pairs[i] = (carom_pair){first + block->probes[start + i], block->items[start + i]};
    out->found += count;
}

static void query_block(probe_block *block, const carom_geometry *probes, uint32_t first, uint32_t count,
                        pair_writer *out) {
    const uint32_t room = BLOCK_ITEMS / count;
    const item_buckets buckets = {block->items, block->counts, room, room - LARGEST_LEAF};
    block->query.first = first;
    block->query.probes = probes + first;
    fill_buckets(block, buckets, count);
    sort_buckets(block, buckets, count);
    uint32_t done = 0;
    for (uint32_t left = block->overflowed; left; left &= left - 1) {
        write_pairs(block, first, done, lowest_bit(left), out);
        done = lowest_bit(left);
        query_alone(&block->query, probes, first + done, out);
    }
    write_pairs(block, first, done, count, out);
}

/* As many probes as leave each a bucket for twice the ids that the last ones had. */
static uint32_t size_of_next_block(size_t ids, uint32_t probes) {
    const size_t fitting = BLOCK_ITEMS / (2 * (ids / probes) + LARGEST_LEAF);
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
    probe_block block;
    pair_writer out = {pairs, capacity, 0};
    block.query.scope = &scope;
    scope.host = enter_float_mode();
    for (uint32_t first = 0, most = BLOCK_PROBES; first < count;) {
        const size_t before = out.found;
        const bool go_together = prepare_batch(&scope, count - first, FEW_PROBES);
        const uint32_t some = go_together ? min_u32(count - first, most) : 1;
        if (some >= FEW_PROBES)
            query_block(&block, probes, first, some, &out);
        else
            query_alone(&block.query, probes, first, &out);
        first += some;
        if (first < count) most = size_of_next_block(out.found - before, some);
    }
    leave_float_mode(scope.host);
    *found = out.found;
    return CAROM_OK;
}
