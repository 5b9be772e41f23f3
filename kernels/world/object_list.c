/* Collecting the objects that are in some state, grouped by layer. */
#include "object_list.h"

#include "functions.h"

enum { LAYER_SHIFT = 27 };

/* Room for whole vectors and for listing a whole page. It is an odd number of cache lines, so that the columns do not
 * compete for the same sets of the cache. */
static size_t stride_for(uint32_t count) { return ((size_t)count + PAGE_OBJECTS + 31) / 32 * 32 + 16; }

uint64_t carom_list_bytes(uint32_t count) { return (uint64_t)stride_for(count) * (1 + BOX_FIELDS) * sizeof(float); }

static void list_indices(const object_table *table, selection which, uint32_t *indices) {
    uint32_t count = 0;
    for (uint32_t page = 0; page < table->page_count; page++) {
        if (which != RESTING && which != UNDISTURBED && (page = next_busy_page(table, page)) == table->page_count)
            return;
        uint8_t bits[8];
        store_little_endian(bits, selected_in(page_at(table, page), which), sizeof bits);
        count += current_batch_functions()->list_bits(bits, PAGE_OBJECTS, page * PAGE_OBJECTS, indices + count);
    }
}

/* Until the list is grouped, the room for its bounds holds each index with its layer. */
static uint32_t *labelled_indices(const object_list *list) { return (uint32_t *)(void *)list->bounds.first; }

void carom_list_collect(object_list *list, const object_table *table, selection which, uint32_t count, void *scratch) {
    const size_t stride = stride_for(count);
    *list = (object_list){.handles = scratch, .bounds = {(float *)scratch + stride, stride}, .count = count};
    list_indices(table, which, list->handles);
    if (table->layers_used == 1) {
        list->counts[0] = count;
        list->layers = count > 0;
        return;
    }
    const object_record *const records = which == SEARCHED ? edited_records(table) : stepped_records(table);
    uint32_t *const labelled = labelled_indices(list);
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

void carom_list_group(object_list *list, const uint32_t *order) {
    if ((list->layers & (list->layers - 1)) == 0) return;
    uint32_t next[CAROM_LAYER_COUNT], total = 0;
    for (uint32_t left = list->layers, k = 0; left; left &= left - 1, k++) {
        const uint32_t layer = order ? order[k] : lowest_bit(left);
        next[layer] = list->firsts[layer] = total;
        total += list->counts[layer];
    }
    const uint32_t *const labelled = labelled_indices(list);
    for (uint32_t i = 0; i < total; i++)
        list->handles[next[labelled[i] >> LAYER_SHIFT]++] = index_of(labelled[i]);
}

void carom_list_gather(object_list *list, const object_record *records) {
    list->is_flat = current_world_functions()->gather_bounds(records, list->handles, list->count, list->bounds);
}

build_input carom_list_for_build(object_list *list, const object_table *table, selection which, uint32_t count,
                                 void *scratch) {
    carom_list_collect(list, table, which, count, scratch);
    carom_list_group(list, NULL);
    return (build_input){stepped_items(table), list->handles, list->firsts,
                         list->counts,         list->layers,  list->bounds.first};
}
