/* Finds the pairs among listed objects with the broadphase, which knows nothing of layers and masks.
 *
 * Usually it is quickest to give it all objects at once, and to drop the candidates that may not pair. But a swarm of
 * bullets that ignore each other would then take quadratic time. So such a sweep has a budget of candidates. If that is
 * exceeded, or if one filter that cannot pair with itself dominates, the objects are split by their filters and the
 * parts are swept against each other. */
#include "../broadphase/limit.h"
#include "../containers/hash.h"
#include "search.h"

enum {
    FILTER_SAMPLES = 16,
    DOMINANT_SAMPLES = 6,     /* that must have one filter, for that to be split off before anything is tried */
    MOST_DOMINANT_SPLITS = 6, /* in a row; this bounds the depth of the recursion */
    FIRST_WAIT = 4,           /* steps until a sweep that was crowded is tried again */
    LONGEST_WAIT = 1 << 16
};

typedef struct swept_pairs {
    const pair_search *search;
    const carom_pair *pairs;
    list_range a, b;
    bool filters;
} swept_pairs;

static uint32_t keys_of_plain_run(const void *data, uint32_t first, uint32_t count, carom_pair *restrict keys,
                                  uint32_t *unused) {
    (void)unused;
    const swept_pairs *const swept = data;
    const carom_pair *const pairs = swept->pairs + first;
    const uint32_t base = swept->search->list.handles[swept->a.first] & KEY_BITS;
    for (size_t i = 0; i < count; i++)
        keys[i] = (carom_pair){base + pairs[i].a, base + pairs[i].b};
    return count;
}

/* Writes the candidates that may pair to kept, and returns how many. */
static uint32_t drop_filtered(const swept_pairs *swept, const carom_pair *pairs, uint32_t count, candidates *tags,
                              carom_pair *kept) {
    const carom_world *const world = swept->search->world;
    const uint32_t *const a_tags = swept->search->list.tags + swept->a.first, *const b_tags = swept->search->list.tags +
                                                                                              swept->b.first;
    const mask_entry *const masks = world->masks.entries.data;
    for (size_t i = 0; i < count; i++) {
        tags->a[i] = a_tags[pairs[i].a];
        tags->b[i] = b_tags[pairs[i].b];
    }
    uint32_t kept_count = 0;
    for (uint32_t first = 0; first < count; first += 64) {
        uint64_t allowed = 0, met = world->masks.count ? 0 : UINT64_MAX;
        for (uint32_t i = min_u32(first + 64, count); i-- > first;)
            allowed = 2 * allowed + layers_collide(&world->edits.matrix, tags->a[i], tags->b[i]);
        for (uint32_t i = min_u32(first + 64, count); world->masks.count && i-- > first;)
            met = 2 * met + masks_meet(&masks[tags->a[i] >> LAYER_BITS], &masks[tags->b[i] >> LAYER_BITS]);
        for (allowed &= met; allowed; allowed &= allowed - 1)
            kept[kept_count++] = pairs[first + lowest_bit(allowed)];
    }
    return kept_count;
}

/* The searched objects come first in the list, and a pair within one range has a < b. */
static bool has_unsearched(const carom_pair *pairs, uint32_t count, uint32_t searched) {
    uint32_t signs = 0;
    for (size_t i = 0; i < count; i++)
        signs |= searched - 1 - pairs[i].a;
    return signs >> 31;
}

static uint32_t drop_unsearched(const carom_pair *pairs, uint32_t count, uint32_t searched, carom_pair *kept) {
    uint32_t kept_count = 0;
    for (uint32_t first = 0; first < count; first += 64) {
        uint64_t wanted = 0;
        for (uint32_t i = min_u32(first + 64, count); i-- > first;)
            wanted = 2 * wanted + (pairs[i].a < searched);
        for (; wanted; wanted &= wanted - 1)
            kept[kept_count++] = pairs[first + lowest_bit(wanted)];
    }
    return kept_count;
}

static uint32_t keys_of_swept(const void *data, uint32_t first, uint32_t count, carom_pair *keys, uint32_t *unused) {
    (void)unused;
    const swept_pairs *const swept = data;
    const pair_search *const search = swept->search;
    const carom_pair *pairs = swept->pairs + first;
    candidates list;
    if (swept->filters ||
        (swept->a.first == 0 && swept->a.count > search->searched && has_unsearched(pairs, count, search->searched))) {
        count = swept->filters ? drop_filtered(swept, pairs, count, &list, keys)
                               : drop_unsearched(pairs, count, search->searched, keys);
        pairs = keys;
    }
    const uint32_t *const a_handles = search->list.handles + swept->a.first, *const b_handles =
                                                                                 search->list.handles + swept->b.first;
    const uint32_t wanted_bits = search->has_bounds ? UINT32_MAX : ~SHAPE_BITS; /* true shapes need no second test */
    CAROM_UNROLL_A_LITTLE
    for (size_t i = 0; i < count; i++) {
        list.a[i] = a_handles[pairs[i].a] & wanted_bits;
        list.b[i] = b_handles[pairs[i].b] & wanted_bits;
    }
    list.count = count;
    return carom_keys_of_touching(&search->world->objects, &list, keys);
}

static carom_geometries view_of_range(const pair_search *self, list_range range) {
    const float *columns[BOX_FIELDS];
    for (uint32_t k = 0; k < BOX_FIELDS; k++)
        columns[k] = self->list.shapes.first + k * self->list.shapes.stride + range.first;
    if (self->is_flat) columns[Z] = columns[BOX_MAX + Z] = NULL;
    if (!self->has_bounds)
        return (carom_geometries){CAROM_SHAPE_SPHERE,
                                  {.spheres = {columns[X], columns[Y], columns[Z], columns[RADIUS], range.count}}};
    const float *const *const max = columns + BOX_MAX;
    return (carom_geometries){CAROM_SHAPE_AABB,
                              {.aabbs = {{columns[X], columns[Y], columns[Z]}, {max[X], max[Y], max[Z]}, range.count}}};
}

/* One call of the broadphase. A sweep whose candidates may be in vain has a budget, and returns false if that is
 * exceeded. */
static bool sweep(pair_search *self, list_range a, list_range b, bool has_budget) {
    carom_world *const world = self->world;
    const bool is_within = a.first == b.first, filters = has_budget && self->list.tags;
    const carom_geometries a_shapes = view_of_range(self, a), b_shapes = view_of_range(self, b);
    carom_broadphase_set_limit(world->broadphase,
                               has_budget ? carom_candidate_budget(world, a.count + (is_within ? 0 : b.count))
                                          : carom_candidate_limit(&world->host));
    carom_pairs found;
    leave_library(&world->host);
    const carom_status status =
        carom_broadphase_find_touching(world->broadphase, &a_shapes, is_within ? NULL : &b_shapes, &found);
    enter_library(&world->host);
    if (has_budget && status == CAROM_LIMIT_EXCEEDED) return false;
    self->status = status;
    if (status != CAROM_OK) return true;
    const swept_pairs swept = {self, found.items, a, b, filters};
    const bool is_plain = self->is_plain_run && is_within && !filters;
    if (!is_plain && world->host.options.workers == 1)
        warm_up(self->list.handles + a.first, a.count * sizeof(uint32_t), found.count);
    carom_add_candidates(self, (key_list){is_plain ? keys_of_plain_run : keys_of_swept, &swept, (uint32_t)found.count});
    return true;
}

/* The filters of a range, combined: each `any` field is their bitwise OR, and each `all` field their AND. */
typedef struct filter_summary {
    uint32_t any_tag, all_tags, layers, any_row, all_rows;
    mask_entry any, all;
} filter_summary;

static filter_summary summarize(const pair_search *self, list_range range) {
    const carom_world *const world = self->world;
    const uint32_t *const tags = self->list.tags + range.first;
    filter_summary sum = {.all_tags = UINT32_MAX, .all_rows = CAROM_ALL_LAYERS};
    for (size_t i = 0; i < range.count; i++) {
        sum.any_tag |= tags[i];
        sum.all_tags &= tags[i];
    }
    const uint32_t differing = sum.any_tag ^ sum.all_tags;
    for (size_t i = 0, end = differing & LAYER_MASK ? range.count : 1; i < end; i++)
        sum.layers |= 1U << (tags[i] & LAYER_MASK);
    for (uint32_t left = sum.layers; left; left &= left - 1) {
        sum.any_row |= world->edits.matrix.rows[lowest_bit(left)];
        sum.all_rows &= world->edits.matrix.rows[lowest_bit(left)];
    }
    sum.any = sum.all = *mask_entry_of(&world->masks, tags[0]);
    for (size_t i = 1, end = differing & ~LAYER_MASK ? range.count : 1; i < end; i++) {
        const mask_entry *const own = (const mask_entry *)world->masks.entries.data + (tags[i] >> LAYER_BITS);
        sum.any.category |= own->category;
        sum.any.mask |= own->mask;
        sum.all.category &= own->category;
        sum.all.mask &= own->mask;
    }
    return sum;
}

static bool may_pair(const carom_world *world, uint32_t a_tag, uint32_t b_tag) {
    return layers_collide(&world->edits.matrix, a_tag, b_tag) &&
           masks_meet(mask_entry_of(&world->masks, a_tag), mask_entry_of(&world->masks, b_tag));
}

/* Which objects a split moves to the front: those whose tag equals this one in the given bits. If bits is 0, it moves
 * the objects that may pair with this tag. */
typedef struct split_rule {
    uint32_t tag, bits;
} split_rule;

CAROM_INLINE bool goes_first(const carom_world *world, split_rule rule, uint32_t tag) {
    return rule.bits ? ((tag ^ rule.tag) & rule.bits) == 0 : may_pair(world, rule.tag, tag);
}

CAROM_INLINE void swap_words(void *array, uint32_t i, uint32_t j) {
    uint32_t *const words = array, at_i, at_j;
    memcpy(&at_i, &words[i], sizeof at_i);
    memcpy(&at_j, &words[j], sizeof at_j);
    memcpy(&words[i], &at_j, sizeof at_j);
    memcpy(&words[j], &at_i, sizeof at_i);
}

/* Hoare's partition. */
static void split_range(pair_search *self, list_range range, split_rule rule, list_range halves[2]) {
    const list_columns list = self->list;
    uint32_t low = range.first, high = range.first + range.count;
    for (;; low++, high--) {
        while (low < high && goes_first(self->world, rule, list.tags[low]))
            low++;
        while (low < high && !goes_first(self->world, rule, list.tags[high - 1]))
            high--;
        if (low == high) break;
        swap_words(list.handles, low, high - 1);
        swap_words(list.tags, low, high - 1);
        for (uint32_t k = 0; k < BOX_FIELDS; k++)
            swap_words(list.shapes.first + k * list.shapes.stride, low, high - 1);
        self->is_plain_run = false;
    }
    halves[0] = (list_range){range.first, low - range.first};
    halves[1] = (list_range){low, range.count - halves[0].count};
}

/* A filter that many of a range's objects have, or ABSENT. */
static uint32_t dominant_filter(const pair_search *self, list_range range) {
    uint32_t samples[FILTER_SAMPLES];
    for (uint32_t k = 0; k < FILTER_SAMPLES; k++)
        samples[k] = self->list.tags[range.first + scaled_hash(k * XXH_PRIME32_1, range.count)];
    for (uint32_t k = 0; k + DOMINANT_SAMPLES <= FILTER_SAMPLES; k++) {
        uint32_t same = 0;
        for (uint32_t other = k; other < FILTER_SAMPLES; other++)
            same += samples[other] == samples[k];
        if (same >= DOMINANT_SAMPLES) return samples[k];
    }
    return ABSENT;
}

/* Sweeps with a budget, unless the same filters exceeded it not long ago. */
static bool try_sweep(pair_search *self, list_range a, list_range b, const filter_summary sums[2]) {
    search_hints *const hints = &self->world->hints;
    const uint32_t name[] = {sums[0].any_tag, sums[0].all_tags, sums[1].any_tag, sums[1].all_tags, a.first == b.first};
    const uint32_t bit = (uint32_t)(XXH3_64bits(name, sizeof name) % (8 * sizeof hints->crowded));
    if (has_bit(hints->crowded, bit)) return false;
    if (sweep(self, a, b, true)) return true;
    set_bit(hints->crowded, bit);
    if (hints->steps_to_retry == 0)
        hints->steps_to_retry = hints->wait = min_u32(max_u32(2 * hints->wait, FIRST_WAIT), LONGEST_WAIT);
    return false;
}

/* NOLINTNEXTLINE(misc-no-recursion): each level splits off a dominant filter, or removes a differing bit of the tags */
static void sweep_by_filters(pair_search *self, list_range a, list_range b, uint32_t dominant_splits) {
    const bool is_within = a.first == b.first;
    if (self->status != CAROM_OK || a.count == 0 || b.count < 1U + is_within) return;
    filter_summary sums[2] = {summarize(self, a)};
    sums[1] = is_within ? sums[0] : summarize(self, b);
    if (!(sums[0].any_row & sums[1].layers) || !masks_meet(&sums[0].any, &sums[1].any)) return;
    const uint32_t differing[2] = {sums[0].any_tag ^ sums[0].all_tags, sums[1].any_tag ^ sums[1].all_tags};
    list_range sides[2] = {a, b}, halves[2];
    if (!(sums[1].layers & ~sums[0].all_rows) && masks_meet(&sums[0].all, &sums[1].all)) {
        sweep(self, a, b, false);
        return;
    }
    if (!differing[0] || !differing[1]) { /* one side has a single filter, so the other can be sorted out exactly */
        const uint32_t mixed = !differing[0];
        split_range(self, sides[mixed], (split_rule){sums[!mixed].any_tag, 0}, halves);
        if (halves[0].count > 0) sweep(self, sides[!mixed], halves[0], false);
        return;
    }
    const uint32_t larger = b.count > a.count;
    split_rule rule = {dominant_splits < MOST_DOMINANT_SPLITS ? dominant_filter(self, sides[larger]) : ABSENT,
                       FILTER_MASK};
    const uint32_t opposite = is_within || rule.tag == ABSENT ? rule.tag : dominant_filter(self, sides[!larger]);
    if (opposite == ABSENT || may_pair(self->world, rule.tag, opposite)) {
        if (try_sweep(self, a, b, sums)) return;
        rule = (split_rule){0, 1U << highest_bit(differing[larger])};
    }
    dominant_splits += rule.bits == FILTER_MASK;
    split_range(self, sides[larger], rule, halves);
    sweep_by_filters(self, halves[0], is_within ? halves[0] : sides[!larger], dominant_splits);
    sweep_by_filters(self, halves[1], is_within ? halves[1] : sides[!larger], dominant_splits);
    if (is_within) sweep_by_filters(self, halves[0], halves[1], dominant_splits);
}

void carom_sweep_ranges(pair_search *self, list_range a, list_range b) {
    if (self->list.tags)
        sweep_by_filters(self, a, b, 0);
    else if (self->status == CAROM_OK)
        sweep(self, a, b, false);
}

bool carom_try_one_sweep(pair_search *self, list_range all) {
    return self->status != CAROM_OK || try_sweep(self, all, all, (const filter_summary[2]){{0}, {0}});
}
