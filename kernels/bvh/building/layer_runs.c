#include "layer_runs.h"

/* A counting sort, through a copy in which each index is labelled with its layer. Returns a bit for each layer. */
static uint32_t sort_by_layer(layer_runs *runs, const box_row *rows, uint32_t *indices, uint32_t count,
                              uint32_t *labelled) {
    uint32_t counts[4][TREE_LAYERS] = {{0}}; /* four, so that neighbours do not wait for each other */
    for (uint32_t i = 0; i < count; i++)
        labelled[i] = layer_of(rows[indices[i]].tag) << ITEM_INDEX_BITS | indices[i];
    for (uint32_t i = 0; i < count; i++)
        counts[i % 4][labelled[i] >> ITEM_INDEX_BITS]++;
    uint32_t next[TREE_LAYERS], layers = 0;
    for (uint32_t layer = 0, total = 0; layer < TREE_LAYERS; total += runs->counts[layer++]) {
        next[layer] = runs->firsts[layer] = total;
        runs->counts[layer] = counts[0][layer] + counts[1][layer] + counts[2][layer] + counts[3][layer];
        layers |= (uint32_t)(runs->counts[layer] > 0) << layer;
    }
    for (uint32_t i = 0; i < count && layers & (layers - 1); i++)
        indices[next[labelled[i] >> ITEM_INDEX_BITS]++] = labelled[i] & ITEM_INDEX_MASK;
    return layers;
}

build_input carom_group_by_layer(layer_runs *runs, item_source rows, uint32_t layers_used, void *scratch,
                                 uint32_t count) {
    if (count == 0) return (build_input){.layers = 0};
    arena room = {scratch, 0};
    uint32_t *const indices = take_array(&room, count, sizeof *indices);
    void *const spare = take_array(&room, count, BUILD_BYTES_PER_ITEM);
    *runs = (layer_runs){.counts = {count}};
    const uint32_t layers = layers_used == 1 ? 1 : sort_by_layer(runs, rows.records, indices, count, spare);
    return (build_input){rows, indices, runs->firsts, runs->counts, layers, spare, THOROUGH_BUILD};
}
