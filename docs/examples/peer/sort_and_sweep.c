/* A broadphase for 'carom-bench run --peer'. It keeps its boxes sorted along x from frame to frame, and sweeps them.
 *
 *     cc -O2 -shared -fPIC -I bench/peers docs/examples/peer/sort_and_sweep.c -o mine.so
 *     bench/run run --peer ./mine.so --scene uniform */
#include "carom_bench_peer.h"

#include <stdbool.h>
#include <stdlib.h>

typedef struct entry {
    float min[3], max[3];
    uint32_t handle;
} entry;

typedef struct sweeper {
    entry *sorted;
    uint32_t count;
    carom_bench_pair *pairs;
    size_t pair_count, pair_room;
} sweeper;

static void *resized(void *block, size_t count, size_t size) {
    void *const moved = realloc(block, count * size + 1);
    if (!moved) abort();
    return moved;
}

static void *create(void) { return calloc(1, sizeof(sweeper)); }

static void destroy(void *state) {
    sweeper *const self = state;
    free(self->sorted);
    free(self->pairs);
    free(self);
}

static entry entry_at(const carom_bench_frame *frame, uint32_t i) {
    entry box = {.handle = frame->handles[i]};
    for (int axis = 0; axis < 3 && frame->min[axis]; axis++) {
        box.min[axis] = frame->min[axis][i];
        box.max[axis] = frame->max[axis][i];
    }
    return box;
}

/* Gives the objects that are still there their new boxes, in the old order, and appends the new objects. */
static void refresh(sweeper *self, const carom_bench_frame *frame) {
    uint32_t *const index_of = resized(NULL, frame->handle_limit, sizeof *index_of);
    for (uint32_t k = 0; k < frame->removed_count; k++)
        index_of[frame->removed[k]] = UINT32_MAX;
    for (uint32_t i = 0; i < frame->count; i++)
        index_of[frame->handles[i]] = i;
    uint32_t kept = 0;
    for (uint32_t k = 0; k < self->count; k++) {
        uint32_t *const index = &index_of[self->sorted[k].handle];
        if (*index != UINT32_MAX) self->sorted[kept++] = entry_at(frame, *index);
        *index = UINT32_MAX;
    }
    self->sorted = resized(self->sorted, frame->count, sizeof(entry));
    for (uint32_t i = 0; i < frame->count; i++)
        if (index_of[frame->handles[i]] != UINT32_MAX) self->sorted[kept++] = entry_at(frame, i);
    self->count = kept;
    free(index_of);
}

static int by_min_x(const void *first, const void *second) {
    const entry *const a = first, *const b = second;
    return (a->min[0] > b->min[0]) - (a->min[0] < b->min[0]);
}

static bool overlap_on(const entry *a, const entry *b, int axis) {
    return a->min[axis] <= b->max[axis] && b->min[axis] <= a->max[axis];
}

static void update(void *state, const carom_bench_frame *frame) {
    sweeper *const self = state;
    refresh(self, frame);
    qsort(self->sorted, self->count, sizeof(entry), by_min_x);
    self->pair_count = 0;
    const entry *const end = self->sorted + self->count;
    for (const entry *a = self->sorted; a < end; a++) {
        for (const entry *b = a + 1; b < end && b->min[0] <= a->max[0]; b++) {
            if (!overlap_on(a, b, 1) || !overlap_on(a, b, 2)) continue;
            if (self->pair_count == self->pair_room) {
                self->pair_room = 2 * self->pair_room + 64;
                self->pairs = resized(self->pairs, self->pair_room, sizeof *self->pairs);
            }
            self->pairs[self->pair_count++] = (carom_bench_pair){a->handle, b->handle};
        }
    }
}

static size_t pairs(void *state, const carom_bench_pair **found) {
    const sweeper *const self = state;
    *found = self->pairs;
    return self->pair_count;
}

const carom_bench_peer *carom_bench_get_peer(void) {
    static const carom_bench_peer peer = {CAROM_BENCH_PEER_VERSION,
                                          CAROM_BENCH_PEER_2D | CAROM_BENCH_PEER_3D | CAROM_BENCH_PEER_KEEPS_STATE,
                                          "mine",
                                          create,
                                          destroy,
                                          update,
                                          pairs};
    return &peer;
}
