#include "filter.h"

#include "../containers/bitset.h"

enum {
    FILTER_SAMPLES = 32, /* boxes of each side from which a split is chosen */
    SEEDS = 8,           /* of those, the ones from which a split is grown */
    LEAST_SAVING = 32    /* a split must leave out one pair in this many */
};

/* What some boxes have between them. It is all that the rules ask of a set, as of a single box. */
typedef struct filter_summary {
    uint64_t categories, masks;
    uint32_t layers, colliding_layers;
    uint32_t group; /* that all are in, or 0 */
    bool has_searched;
} filter_summary;

CAROM_INLINE filter_summary summary_of_row(const pair_filter *filter, uint32_t id) {
    const box_row *const row = &filter->rows[id];
    const mask_entry *const entry = &filter->masks[mask_number_of(row->tag)];
    const uint32_t layer = layer_of(row->tag);
    return (filter_summary){entry->category, entry->mask, 1U << layer, filter->layer_rows[layer], row->group, true};
}

static filter_summary summary_of(const pair_filter *filter, uint32_t id) {
    filter_summary own = filter->rows ? summary_of_row(filter, id) : (filter_summary){1, 1, 1, 1, 0, true};
    own.has_searched = !filter->searched || has_bit(filter->searched, id);
    return own;
}

CAROM_INLINE filter_summary joined(filter_summary a, filter_summary b) {
    return (filter_summary){a.categories | b.categories,
                            a.masks | b.masks,
                            a.layers | b.layers,
                            a.colliding_layers | b.colliding_layers,
                            a.group == b.group ? a.group : 0,
                            a.has_searched || b.has_searched};
}

/* False if no box of one set may pair with a box of the other. For two single boxes, true means that they may. */
CAROM_INLINE bool may_pair(filter_summary a, filter_summary b) {
    const bool masks_meet = ((a.categories & b.masks) != 0) & ((b.categories & a.masks) != 0);
    const bool share_group = (a.group != 0) & (a.group == b.group);
    return masks_meet & ((a.colliding_layers & b.layers) != 0) & !share_group & (a.has_searched | b.has_searched);
}

static uint32_t drop_unsearched(const uint64_t *searched, carom_pair *pairs, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const carom_pair pair = pairs[kept] = pairs[i];
        kept += has_either_bit(searched, pair.a, pair.b);
    }
    return kept;
}

uint32_t carom_drop_filtered(const pair_filter *shared, carom_pair *pairs, uint32_t count) {
    const pair_filter filter = *shared; /* a copy that the stores cannot alias */
    if (filter.searched) count = drop_unsearched(filter.searched, pairs, count);
    if (!filter.rows) return count;
    for (uint32_t i = 0; i < count; i++) {
        prefetch(&filter.rows[pairs[i].a]);
        prefetch(&filter.rows[pairs[i].b]);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const carom_pair pair = pairs[kept] = pairs[i];
        kept += may_pair(summary_of_row(&filter, pair.a), summary_of_row(&filter, pair.b));
    }
    return kept;
}

/* A part of each side, which may not pair with each other. With one side, the two are the same. */
typedef struct exclusion {
    filter_summary parts[SIDES];
    bool is_two_sided;
} exclusion;

/* The exclusion with one more box in a part, if it still holds with that box. Returns whether it does. */
static bool try_adding(exclusion *self, uint32_t side, filter_summary box) {
    const filter_summary grown = joined(self->parts[side], box);
    if (may_pair(grown, self->is_two_sided ? self->parts[1 - side] : grown)) return false;
    self->parts[side] = grown;
    return true;
}

typedef struct filter_sample {
    filter_summary boxes[SIDES][FILTER_SAMPLES];
} filter_sample;

/* Starts from one sampled box of each side, and adds all others that fit. Returns how many pairs it leaves out. */
static uint32_t grow_from_seed(const filter_sample *sample, uint32_t seed, exclusion *self) {
    const uint32_t last_side = self->is_two_sided;
    self->parts[0] = sample->boxes[0][seed];
    self->parts[1] = sample->boxes[last_side][seed];
    if (may_pair(self->parts[0], self->parts[1])) return 0;
    uint32_t sizes[SIDES] = {0, 0};
    for (uint32_t i = 0; i < FILTER_SAMPLES; i++)
        for (uint32_t side = 0; side <= last_side; side++)
            sizes[side] += try_adding(self, side, sample->boxes[side][i]);
    return sizes[0] * sizes[last_side];
}

/* Moves the boxes that fit into a part to the end, and returns how many they are. */
static uint32_t move_part_to_end(const pair_filter *filter, exclusion *self, uint32_t side, record *records,
                                 uint32_t count) {
    uint32_t others = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!try_adding(self, side, summary_of(filter, records[i].id))) swap_records(&records[others++], &records[i]);
    return count - others;
}

/* Where few boxes may pair and yet no large part excludes another, there are many different masks. This finds the value
 * of the categories that best halves the first side. False if most may pair, or if no value divides them. */
static bool find_middle_category(const filter_sample *sample, uint32_t last_side, uint64_t *middle) {
    const filter_summary *const boxes = sample->boxes[0];
    uint32_t allowed = 0, best = 0;
    for (uint32_t i = 0; i < FILTER_SAMPLES; i++)
        allowed += may_pair(boxes[i], sample->boxes[last_side][(i + 1) % FILTER_SAMPLES]);
    for (uint32_t i = 0; i < FILTER_SAMPLES && allowed < FILTER_SAMPLES / 4; i++) {
        uint32_t higher = 0;
        for (uint32_t k = 0; k < FILTER_SAMPLES; k++)
            higher += boxes[k].categories > boxes[i].categories;
        const uint32_t smaller_half = min_u32(higher, FILTER_SAMPLES - higher);
        if (smaller_half > best) *middle = boxes[i].categories;
        best = max_u32(best, smaller_half);
    }
    return best > 0;
}

static uint32_t move_higher_to_end(const pair_filter *filter, uint64_t middle, record *records, uint32_t count) {
    uint32_t others = 0;
    for (uint32_t i = 0; i < count; i++)
        if (summary_of(filter, records[i].id).categories <= middle) swap_records(&records[others++], &records[i]);
    return count - others;
}

bool carom_split_by_filter(const pair_filter *filter, column boxes, record *records, filter_split *out) {
    const uint32_t sides = boxes.counts[1] ? 2 : 1, firsts[SIDES] = {0, boxes.counts[0]};
    filter_sample sample;
    for (uint32_t side = 0; side < sides; side++)
        for (uint32_t i = 0; i < FILTER_SAMPLES; i++)
            sample.boxes[side][i] =
                summary_of(filter, boxes.records[firsts[side] + index_of_draw(i, side, boxes.counts[side])].id);

    exclusion best = {.is_two_sided = sides == 2}, next = best;
    uint32_t most_saved = 0;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        const uint32_t saved = grow_from_seed(&sample, seed, &next);
        if (saved > most_saved) best = next;
        most_saved = max_u32(most_saved, saved);
    }
    uint64_t middle = 0;
    const bool saves_half = 2 * most_saved >= FILTER_SAMPLES * FILTER_SAMPLES;
    *out = (filter_split){.only_halves = !saves_half && find_middle_category(&sample, sides - 1, &middle)};
    if (!out->only_halves && most_saved * LEAST_SAVING < FILTER_SAMPLES * FILTER_SAMPLES) return false;

    if (records != boxes.records) memcpy(records, boxes.records, column_size(boxes) * sizeof *records);
    if (out->only_halves) out->sizes[0] = move_higher_to_end(filter, middle, records, boxes.counts[0]);
    for (uint32_t side = 0; side < sides && !out->only_halves; side++)
        out->sizes[side] = move_part_to_end(filter, &best, side, records + firsts[side], boxes.counts[side]);
    return true;
}
