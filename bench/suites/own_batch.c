/* The library's batches of queries, in the form of a peer. */
#include "suites/trees.h"

#include <math.h>

/* Each probe has this much room for its results: a hit, a row of neighbours, or more pairs or contacts than the
 * average probe finds. */
enum { PAIRS_EACH = 32, RESULT_BYTES = PAIRS_EACH * sizeof(carom_pair) };

static bool is_ray(tree_question question) { return question == ASK_CLOSEST || question == ASK_ANY; }

tree_batch tree_batch_make(memory_pool *memory, tree_question question, const tree_probe *probes, uint32_t count,
                           uint32_t call_size) {
    carom_ray *const rays = is_ray(question) ? pool_allocate(memory, count, sizeof *rays) : NULL;
    carom_point *const points = question == ASK_NEAREST ? pool_allocate(memory, count, sizeof *points) : NULL;
    carom_sweep *const sweeps = is_body_sweep(question) ? pool_allocate(memory, count, sizeof *sweeps) : NULL;
    carom_geometry *const shapes = rays || points || sweeps ? NULL : pool_allocate(memory, count, sizeof *shapes);
    for (uint32_t i = 0; i < count; i++) {
        const float *const origin = probes[i].ray.origin;
        if (rays) rays[i] = probes[i].ray;
        if (points) points[i] = (carom_point){origin[0], origin[1], origin[2]};
        if (sweeps) sweeps[i] = tree_probe_sweep(&probes[i], question);
        if (shapes) shapes[i] = tree_probe_shape(&probes[i], question);
    }
    return (tree_batch){question, count,  call_size, rays,
                        shapes,   points, sweeps,    pool_allocate(memory, count, RESULT_BYTES)};
}

/* One call of the library, for count probes from first on. answers begins at the first's, unless it is NULL. */
typedef void batch_call(const carom_bvh *bvh, const tree_batch *batch, uint32_t first, uint32_t count, float *answers);

static void closest(const carom_bvh *bvh, const tree_batch *batch, uint32_t first, uint32_t count, float *answers) {
    carom_hit *const hits = batch->results;
    carom_bvh_raycast_batch(bvh, batch->rays + first, count, NULL, hits);
    for (uint32_t i = 0; answers && i < count; i++)
        answers[i] = hits[i].t;
}

static void any(const carom_bvh *bvh, const tree_batch *batch, uint32_t first, uint32_t count, float *answers) {
    uint8_t *const hits = batch->results;
    carom_bvh_raycast_any_batch(bvh, batch->rays + first, count, NULL, hits);
    for (uint32_t i = 0; answers && i < count; i++)
        answers[i] = hits[i] ? 0 : INFINITY;
}

static void touching(const carom_bvh *bvh, const tree_batch *batch, uint32_t first, uint32_t count, float *answers) {
    carom_pair *const pairs = batch->results;
    const size_t capacity = (size_t)batch->count * PAIRS_EACH;
    size_t found = 0;
    carom_bvh_query_batch(bvh, batch->shapes + first, count, NULL, pairs, capacity, &found);
    for (uint32_t i = 0; answers && i < count; i++)
        answers[i] = 0;
    for (size_t i = 0; answers && i < found && i < capacity; i++)
        answers[pairs[i].a]++;
}

static void contacts(const carom_bvh *bvh, const tree_batch *batch, uint32_t first, uint32_t count, float *answers) {
    carom_proximity *const near = batch->results;
    const size_t capacity = (size_t)batch->count * RESULT_BYTES / sizeof *near;
    size_t found = 0;
    carom_bvh_separation_batch(bvh, batch->shapes + first, count, 0, NULL, near, capacity, &found);
    for (uint32_t i = 0; answers && i < count; i++)
        answers[i] = INFINITY;
    for (size_t i = 0; answers && i < found && i < capacity; i++)
        answers[near[i].probe] = tree_deeper(answers[near[i].probe], &near[i]);
}

static void sweep(const carom_bvh *bvh, const tree_batch *batch, uint32_t first, uint32_t count, float *answers) {
    carom_hit *const hits = batch->results;
    carom_bvh_sweep_batch(bvh, batch->sweeps + first, count, NULL, hits);
    for (uint32_t i = 0; answers && i < count; i++)
        answers[i] = hits[i].t;
}

static void nearest(const carom_bvh *bvh, const tree_batch *batch, uint32_t first, uint32_t count, float *answers) {
    uint32_t *const found = batch->results, *const ids = found + count;
    float *const distances = (float *)batch->results + (size_t)count * (1 + NEIGHBORS);
    carom_bvh_nearest_batch(bvh, batch->points + first, count, INFINITY, NULL, ids, distances, NEIGHBORS, found);
    for (size_t i = 0; answers && i < count; i++)
        answers[i] = found[i] > 0 ? distances[i * NEIGHBORS + found[i] - 1] : INFINITY;
}

static batch_call *call_for(const tree_batch *batch) {
    if (batch->sweeps) return sweep;
    if (batch->points) return nearest;
    if (batch->shapes) return batch->question == ASK_CONTACTS ? contacts : touching;
    return batch->question == ASK_ANY ? any : closest;
}

void tree_ask_batch(void *tree, const tree_batch *batch, float *answers) {
    batch_call *const call = call_for(batch);
    const carom_bvh *const bvh = tree_bvh(tree);
    for (uint32_t first = 0; first < batch->count; first += batch->call_size) {
        const uint32_t left = batch->count - first;
        call(bvh, batch, first, left < batch->call_size ? left : batch->call_size, answers ? answers + first : NULL);
    }
}
