#include "suites/peer_trial.h"

#include "common/memory.h"
#include "common/stopwatch.h"
#include "scenes/finder.h"

#include <inttypes.h>

/* Whether most of a sample of the boxes have left their last places altogether. */
static bool boxes_jumped(peer_trial *run, const carom_bench_frame *boxes) {
    uint32_t jumps = 0;
    for (uint32_t k = 0; k < WATCHED_BOXES && boxes->count; k++) {
        const uint32_t i = k * (boxes->count / WATCHED_BOXES);
        carom_aabb now = {{0}, {0}};
        for (int axis = 0; axis < 3 && boxes->min[axis]; axis++) {
            now.min[axis] = boxes->min[axis][i];
            now.max[axis] = boxes->max[axis][i];
        }
        jumps += run->watched_handles[k] == boxes->handles[i] && !carom_aabb_overlaps(now, run->watched[k]);
        run->watched_handles[k] = boxes->handles[i];
        run->watched[k] = now;
    }
    return jumps > WATCHED_BOXES / 2;
}

static carom_bench_frame present_frame(peer_trial *run, bool keeps_state) {
    const float *const *const fields = run->shapes.columns;
    handle_map *const objects = &run->objects;
    if (keeps_state) {
        handle_map_follow(objects, &run->shapes);
    } else {
        for (; objects->limit < run->shapes.count; objects->limit++)
            objects->handles[objects->limit] = objects->indices[objects->limit] = objects->limit;
    }
    return (carom_bench_frame){run->shapes.count,
                               {fields[0], fields[1], fields[2]},
                               {fields[3], fields[4], fields[5]},
                               objects->handles,
                               objects->limit,
                               handle_map_removed(objects),
                               objects->removed_count};
}

/* Times one frame. A peer that keeps state is rebuilt when the scene restarts, and after a teleport, where a rebuild is
 * quicker than an update. It is also rebuilt for each frame of a still scene, whose job is to find the pairs of a new
 * set of boxes: an update would have nothing to do. */
static uint64_t step(peer_trial *run) {
    run->shapes = frame_loop_next(&run->loop);
    const bool keeps_state = peer_keeps_state(run->peer);
    carom_bench_frame boxes = present_frame(run, keeps_state);
    const bool unrelated = boxes_jumped(run, &boxes) || run->shapes.changed == 0;
    if (keeps_state && (unrelated || run->loop.restarted)) {
        boxes.removed_count = 0;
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
    run->objects = handle_map_make(scene_describe(run->loop.source)->max_count);
    run->state = run->peer->create(false);
    for (int i = 0; i < CHECKED_FRAMES; i++)
        step(run);
    return true;
}

void peer_trial_finish(peer_trial *run) {
    run->peer->destroy(run->state);
    handle_map_release(&run->objects);
    frame_loop_close(&run->loop);
}

static bool boxes_overlap(const carom_aabbs *boxes, carom_pair pair) {
    for (int axis = 0; axis < 3 && boxes->min[axis]; axis++)
        if (boxes->min[axis][pair.a] > boxes->max[axis][pair.b] || boxes->min[axis][pair.b] > boxes->max[axis][pair.a])
            return false;
    return true;
}

/* A peer may still list the pairs of objects that have gone. */
static uint32_t index_of(const peer_trial *run, uint32_t handle) {
    return handle < run->objects.limit ? run->objects.indices[handle] : NO_INDEX;
}

/* Of the overlapping pairs among the candidates of the last update. */
static uint64_t digest_found(const peer_trial *run) {
    const carom_aabbs boxes = frame_aabbs(&run->shapes);
    const carom_pairs candidates = run->peer->candidates(run->state);
    carom_pair *pairs = memory_allocate(candidates.count, sizeof *pairs);
    size_t live = 0, count = 0;
    for (size_t i = 0; i < candidates.count; i++) {
        const uint32_t a = index_of(run, candidates.items[i].a), b = index_of(run, candidates.items[i].b);
        if (a != b && a < boxes.count && b < boxes.count)
            pairs[live++] = a < b ? (carom_pair){a, b} : (carom_pair){b, a};
    }
    carom_pairs_sort(pairs, live);
    for (size_t i = 0; i < live; i++) {
        const bool repeats = count && pairs[count - 1].a == pairs[i].a && pairs[count - 1].b == pairs[i].b;
        if (!repeats && boxes_overlap(&boxes, pairs[i])) pairs[count++] = pairs[i];
    }
    const uint64_t digest = carom_pairs_digest((carom_pairs){pairs, count});
    free(pairs);
    return digest;
}

/* A row's answer is that of one early frame, but a peer may go wrong only when objects come or go. */
static bool agrees_in_every_frame(peer_trial *run, failure *why) {
    finder search;
    bool going = finder_start(&search, NULL, why);
    for (uint32_t left = scene_describe(run->loop.source)->frames; left > 0 && going; left--) {
        carom_pairs pairs;
        step(run);
        going = finder_pairs(&search, &run->shapes, &pairs, why) &&
                (digest_found(run) == carom_pairs_digest(pairs) ||
                 FAIL(why, "in frame %" PRIu32 " it finds other pairs than the library", run->shapes.number));
    }
    finder_release(&search);
    return going;
}

bool peer_solve(const row *self, answer *out, failure *why) {
    peer_trial run;
    if (!peer_trial_start(&run, self, why)) return false;
    out->digest = digest_found(&run);
    const bool agrees = !self->file || agrees_in_every_frame(&run, why);
    peer_trial_finish(&run);
    return agrees;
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

static bool has_ordinary_boxes(scene *file) {
    scene_rewind(file);
    for (frame shapes; scene_next(file, &shapes);)
        if (!are_ordinary_boxes(&shapes)) return false;
    return true;
}

bool peer_suits(const broadphase_peer *peer, const row *model) {
    return (peer->traits & (model->dimensions == 3 ? CAROM_BENCH_PEER_3D : CAROM_BENCH_PEER_2D)) &&
           model->count <= MAX_PEER_COUNT && (!model->file || has_ordinary_boxes(model->file));
}
