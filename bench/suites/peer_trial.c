#include "suites/peer_trial.h"

#include "common/memory.h"
#include "common/stopwatch.h"

#include <string.h>

/* Whether most of a sample of the boxes have left their last places altogether. */
static bool boxes_jumped(peer_trial *run, const carom_aabbs *boxes) {
    uint32_t jumps = 0;
    for (uint32_t k = 0; k < WATCHED_BOXES; k++) {
        const uint32_t i = k * (boxes->count / WATCHED_BOXES);
        carom_aabb now = {{0}, {0}};
        for (int axis = 0; axis < 3 && boxes->min[axis]; axis++) {
            now.min[axis] = boxes->min[axis][i];
            now.max[axis] = boxes->max[axis][i];
        }
        jumps += !carom_aabb_overlaps(now, run->watched[k]);
        run->watched[k] = now;
    }
    return jumps > WATCHED_BOXES / 2;
}

/* Times one frame. A peer that keeps state is rebuilt when the scene restarts, and after a teleport, where a rebuild is
 * quicker than an update. It is also rebuilt for each frame of a still scene, whose job is to find the pairs of a new
 * set of boxes: an update would have nothing to do. */
static uint64_t step(peer_trial *run) {
    run->shapes = frame_loop_next(&run->loop);
    const carom_aabbs boxes = frame_aabbs(&run->shapes);
    const bool unrelated = boxes_jumped(run, &boxes) || run->shapes.changed == 0;
    if (run->peer->keeps_state && (unrelated || run->loop.restarted)) {
        run->peer->destroy(run->state);
        run->state = run->peer->create(!run->loop.restarted || scene_describe(run->loop.source)->frames == 1);
    }
    const stopwatch watch = stopwatch_start();
    run->peer->update(run->state, &boxes);
    return stopwatch_read(watch);
}

bool peer_trial_start(peer_trial *run, const row *self, failure *why) {
    *run = (peer_trial){.peer = self->baseline};
    if (!frame_loop_open(&run->loop, self, why)) return false;
    run->state = run->peer->create(false);
    for (int i = 0; i < CHECKED_FRAMES; i++)
        step(run);
    return true;
}

void peer_trial_finish(peer_trial *run) {
    run->peer->destroy(run->state);
    frame_loop_close(&run->loop);
}

static bool boxes_overlap(const carom_aabbs *boxes, carom_pair pair) {
    for (int axis = 0; axis < 3 && boxes->min[axis]; axis++)
        if (boxes->min[axis][pair.a] > boxes->max[axis][pair.b] || boxes->min[axis][pair.b] > boxes->max[axis][pair.a])
            return false;
    return true;
}

bool peer_solve(const row *self, answer *out, failure *why) {
    peer_trial run;
    if (!peer_trial_start(&run, self, why)) return false;
    const carom_aabbs boxes = frame_aabbs(&run.shapes);
    const carom_pairs candidates = run.peer->candidates(run.state);
    carom_pair *pairs = memory_allocate(candidates.count, sizeof *pairs);
    for (size_t i = 0; i < candidates.count; i++) {
        const carom_pair pair = candidates.items[i];
        pairs[i] = pair.a < pair.b ? pair : (carom_pair){pair.b, pair.a};
    }
    carom_pairs_sort(pairs, candidates.count);
    size_t count = 0;
    for (size_t i = 0; i < candidates.count; i++) {
        const bool repeats = count && pairs[count - 1].a == pairs[i].a && pairs[count - 1].b == pairs[i].b;
        if (!repeats && boxes_overlap(&boxes, pairs[i])) pairs[count++] = pairs[i];
    }
    out->digest = carom_pairs_digest((carom_pairs){pairs, count});
    free(pairs);
    peer_trial_finish(&run);
    return true;
}

bool peer_measure(const row *self, uint64_t iterations, measurement *out, failure *why) {
    peer_trial run;
    if (!peer_trial_start(&run, self, why)) return false;
    for (uint64_t i = 0; i < iterations; i++) {
        out->nanoseconds += (double)step(&run) / (double)iterations;
        out->items += run.shapes.count / (double)iterations;
    }
    peer_trial_finish(&run);
    return true;
}

/* Peers promise nothing for boxes that are invalid or reach very far. */
static bool are_ordinary_boxes(const frame *shapes) {
    if (shapes->shape != SHAPE_BOXES) return false;
    for (uint32_t axis = 0; axis < shapes->dimensions; axis++)
        for (uint32_t i = 0; i < shapes->count; i++) {
            const float min = shapes->columns[axis][i], max = shapes->columns[3 + axis][i];
            if (!(-1e12F < min && min <= max && max < 1e12F)) return false;
        }
    return true;
}

/* A peer that keeps state follows boxes by their index, so it would be timed unfairly where objects come and go. */
static bool suits_file(const broadphase_peer *peer, scene *file) {
    frame first = {0};
    scene_rewind(file);
    for (frame shapes; scene_next(file, &shapes);) {
        if (!first.ids) first = shapes;
        const bool same = shapes.count == first.count && !memcmp(shapes.ids, first.ids, first.count * sizeof(uint32_t));
        if (!are_ordinary_boxes(&shapes) || (peer->keeps_state && !same)) return false;
    }
    return true;
}

bool peer_suits(const broadphase_peer *peer, const row *model) {
    return (model->dimensions == 3 ? peer->does_3d : peer->does_2d) && model->count <= MAX_PEER_COUNT &&
           (!model->file || suits_file(peer, model->file));
}
