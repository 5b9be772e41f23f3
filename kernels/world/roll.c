#include "roll.h"

#include "functions.h"

enum { LAYER_SHIFT = 27 };

/* Room for whole vectors and for listing a whole page. It is an odd number of cache lines, so that the columns do not
 * compete for the same sets of the cache. */
static size_t stride_for(uint32_t count) { return ((size_t)count + PAGE_PLACES + 31) / 32 * 32 + 16; }

uint64_t carom_roll_bytes(uint32_t count) { return (uint64_t)stride_for(count) * (1 + BOX_FIELDS) * sizeof(float); }

static void list_places(const object_table *table, selection which, uint32_t *places) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < table->page_count; index++) {
        if (which != RESTING && which != UNDISTURBED && (index = next_busy_page(table, index)) == table->page_count)
            return;
        uint8_t bits[8];
        store_little_endian(bits, selected_in(page_at(table, index), which), sizeof bits);
        count += current_batch_functions()->list_bits(bits, PAGE_PLACES, index * PAGE_PLACES, places + count);
    }
}

/* Until the list is grouped, the room for its bounds holds each place with its layer. */
static uint32_t *labelled_places(const roll *list) { return (uint32_t *)(void *)list->bounds.first; }

void carom_roll_call(roll *list, const object_table *table, selection which, uint32_t count, void *scratch) {
    const size_t stride = stride_for(count);
    *list = (roll){.handles = scratch, .bounds = {(float *)scratch + stride, stride}, .count = count};
    list_places(table, which, list->handles);
    if (table->layers_used == 1) {
        list->counts[0] = count;
        list->layers = count > 0;
        return;
    }
    const object_record *const records = which == SEARCHED ? edited_records(table) : stepped_records(table);
    uint32_t *const labelled = labelled_places(list);
    uint32_t counts[4][CAROM_LAYER_COUNT] = {{0}}; /* four, so that neighbours do not wait for each other */
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t layer = records[list->handles[i]].tag & LAYER_MASK;
        labelled[i] = layer << LAYER_SHIFT | list->handles[i];
        counts[i % 4][layer]++;
    }
    for (uint32_t layer = 0; layer < CAROM_LAYER_COUNT; layer++) {
        list->counts[layer] = counts[0][layer] + counts[1][layer] + counts[2][layer] + counts[3][layer];
        list->layers |= (uint32_t)(list->counts[layer] > 0) << layer;
    }
}

void carom_roll_group(roll *list, const uint32_t *order) {
    if ((list->layers & (list->layers - 1)) == 0) return;
    uint32_t next[CAROM_LAYER_COUNT], total = 0;
    for (uint32_t left = list->layers, k = 0; left; left &= left - 1, k++) {
        const uint32_t layer = order ? order[k] : lowest_bit(left);
        next[layer] = list->firsts[layer] = total;
        total += list->counts[layer];
    }
    const uint32_t *const labelled = labelled_places(list);
    for (uint32_t i = 0; i < total; i++)
        list->handles[next[labelled[i] >> LAYER_SHIFT]++] = place_of(labelled[i]);
}

void carom_roll_gather(roll *list, const object_record *records) {
    list->is_flat = current_world_functions()->gather_bounds(records, list->handles, list->count, list->bounds);
}
