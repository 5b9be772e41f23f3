#include "suites/peer_trial.h"

#include "reference/branch_free.h"

#include <inttypes.h>
#include <math.h>

/* A peer that keeps state pays in bursts, so its mean takes this many frames. A fat box must also have left
 * its first padding, which takes as many again. */
enum { MIN_BURSTY_FRAMES = 30 };

/* name is what the library's pairs call the box: the world gives its id, and the broadphase its index. */
typedef struct named_box {
    carom_aabb box;
    uint32_t name;
} named_box;

static bool keeps_state(const broadphase_peer *peer) { return (peer->traits & CAROM_BENCH_PEER_KEEPS_STATE) != 0; }

static bool replaces_world(const row *self) { return self->suite == &world_suite; }

static bool start(void *state) {
    peer_trial *const run = state;
    const row *const self = run->base.row;
    run->peer = (const broadphase_peer *)self->baseline;
    run->state = run->peer->create(self->setting, false);
    run->objects = handle_map_make(&run->base.memory, self->count);
    run->by_handle = pool_allocate(&run->base.memory, handle_limit_for(self->count), sizeof *run->by_handle);
    return library_succeeded(carom_pair_cache_create(NULL, &run->cache), "carom_pair_cache_create", run->base.why);
}

static void finish(void *state) {
    peer_trial *const run = state;
    run->peer->destroy(run->state);
    carom_pair_cache_destroy(run->cache);
    free(run->overlapping);
}

/* Whether most of a sample of the boxes have left their last places altogether. */
static bool boxes_jumped(peer_trial *run, const carom_bench_frame *boxes) {
    uint32_t jumps = 0;
    for (uint32_t k = 0; k < WATCHED_BOXES && boxes->count; k++) {
        const uint32_t i = k * (boxes->count / WATCHED_BOXES);
        const carom_aabb now = box_at(boxes, i);
        jumps += run->watched_handles[k] == boxes->handles[i] && !carom_aabb_overlaps(now, run->watched[k]);
        run->watched_handles[k] = boxes->handles[i];
        run->watched[k] = now;
    }
    return jumps > WATCHED_BOXES / 2;
}

static carom_bench_frame present_frame(peer_trial *run) {
    const float *const *const fields = run->base.shapes.columns;
    handle_map *const objects = &run->objects;
    if (keeps_state(run->peer)) {
        handle_map_follow(objects, &run->base.shapes);
    } else {
        for (; objects->limit < run->base.shapes.count; objects->limit++)
            objects->handles[objects->limit] = objects->indices[objects->limit] = objects->limit;
    }
    return (carom_bench_frame){run->base.shapes.count,
                               {fields[0], fields[1], fields[2]},
                               {fields[3], fields[4], fields[5]},
                               objects->handles,
                               objects->limit,
                               handle_map_removed(objects),
                               objects->removed_count};
}

/* A peer that keeps state is rebuilt when the scene restarts, and after a teleport, where a rebuild is quicker than an
 * update. In place of the broadphase it is also rebuilt for each frame of a still scene, whose job is to find the pairs
 * of a new set of boxes: an update would have nothing to do. As for the world, loading is timed only if that is all. */
static bool prepare(void *state) {
    peer_trial *const run = state;
    trial *const base = &run->base;
    if (!trial_next_frame(base)) return false;
    const bool loads = base->restarted && scene_describe(base->source)->frames > 1;
    base->untimed = loads && replaces_world(base->row);
    run->boxes = present_frame(run);
    const bool jumped = boxes_jumped(run, &run->boxes),
               is_new_set = base->shapes.changed == 0 && !replaces_world(base->row);
    if (keeps_state(run->peer) && (jumped || is_new_set || base->restarted)) {
        run->boxes.removed_count = 0;
        run->peer->destroy(run->state);
        run->state = run->peer->create(base->row->setting, !loads);
    }
    return true;
}

/* The candidates of the last update whose boxes overlap. A peer may still list the pairs of objects that have gone. */
static carom_pairs drop_false_pairs(peer_trial *run) {
    const carom_bench_frame *const boxes = &run->boxes;
    const uint32_t *const ids = replaces_world(run->base.row) ? run->base.shapes.ids : NULL;
    named_box *const by_handle = run->by_handle;
    for (uint32_t handle = 0; handle < boxes->handle_limit; handle++) {
        const uint32_t i = run->objects.indices[handle];
        by_handle[handle] =
            i < boxes->count ? (named_box){box_at(boxes, i), ids ? ids[i] : i} : (named_box){.box.min = {NAN}};
    }
    const carom_pairs candidates = run->peer->candidates(run->state);
    run->overlapping =
        memory_reserve(run->overlapping, &run->overlapping_capacity, candidates.count, sizeof(carom_pair));
    size_t count = 0;
    for (size_t i = 0; i < candidates.count; i++) {
        if (candidates.items[i].a >= boxes->handle_limit || candidates.items[i].b >= boxes->handle_limit) continue;
        const named_box *const a = &by_handle[candidates.items[i].a], *const b = &by_handle[candidates.items[i].b];
        run->overlapping[count] = (carom_pair){a->name, b->name};
        count += (size_t)branch_free_aabb_overlaps(a->box, b->box); /* no predictor could tell true from false */
    }
    return (carom_pairs){run->overlapping, count};
}

/* The library's pair cache makes the events. It also drops repeats, and puts the lower name of each pair first. */
static bool make_events(peer_trial *run) {
    return library_succeeded(carom_pair_cache_update(run->cache, drop_false_pairs(run), &run->events),
                             "carom_pair_cache_update", run->base.why);
}

static bool step(void *state) {
    peer_trial *const run = state;
    run->peer->update(run->state, &run->boxes);
    if (!run->base.row->made_exact) return true;
    if (replaces_world(run->base.row)) return make_events(run);
    drop_false_pairs(run);
    return true;
}

/* A row's answer is that of one frame, but a peer may go wrong only when objects come or go. */
static bool agrees_in_every_frame(peer_trial *run) {
    trial *const base = &run->base;
    for (uint32_t left = scene_describe(base->source)->frames; left > 0; left--) {
        carom_pairs pairs;
        if (!trial_iterate(base, 1) || !make_events(run) || !trial_find_pairs(base, &base->shapes, &pairs))
            return false;
        if (digest_touching(&run->events) != carom_pairs_digest(pairs))
            return FAIL(base->why, "in frame %" PRIu32 " it finds other pairs than the library", base->shapes.number);
    }
    return true;
}

/* The world's answer for a file is that of its last frame. */
static bool solve(void *state, answer *out) {
    peer_trial *const run = state;
    const row *const self = run->base.row;
    const uint32_t frames = self->file && replaces_world(self) ? scene_describe(self->file)->frames : CHECKED_FRAMES;
    while (run->base.frames_given < frames)
        if (!trial_iterate(&run->base, 1)) return false;
    if (!(self->made_exact && replaces_world(self)) && !make_events(run)) return false;
    out->digest = digest_touching(&run->events);
    return !self->file || replaces_world(self) || agrees_in_every_frame(run);
}

const trial_kind peer_trial_kind = {sizeof(peer_trial), start, prepare, step, solve, NULL, finish};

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

/* A peer knows nothing of layers, groups and masks, which the world obeys and the broadphase ignores. */
static bool file_suits(const row *model) {
    scene_rewind(model->file);
    for (frame shapes; scene_next(model->file, &shapes);) {
        const bool filters =
            shapes.layers || shapes.groups || shapes.masks || !(scene_describe(model->file)->collide[0] & 1);
        if (!are_ordinary_boxes(&shapes) || (filters && replaces_world(model))) return false;
    }
    return true;
}

bool peer_suits(const broadphase_peer *peer, const row *model) {
    return (peer->traits & (model->dimensions == 3 ? CAROM_BENCH_PEER_3D : CAROM_BENCH_PEER_2D)) &&
           model->count <= MAX_PEER_COUNT &&
           (model->file ? file_suits(model) : model->recipe->shape == SHAPE_BOXES && !model->recipe->hard);
}

/* In a still scene every frame costs a peer the same, so a few frames give its mean. */
void peer_add_rows(const run_settings *settings, row_list *rows, row model, const broadphase_peer *peer) {
    if (!peer_suits(peer, &model)) return;
    const bool still = model.file ? scene_describe(model.file)->frames == 1 : !model.recipe->advance;
    if (keeps_state(peer) && !still && model.min_iterations < MIN_BURSTY_FRAMES)
        model.min_iterations = MIN_BURSTY_FRAMES;
    if (peer->traits & PEER_KEEPS_FAT_PAIRS && !still && !model.file && model.warm_ups < MIN_BURSTY_FRAMES)
        model.warm_ups = MIN_BURSTY_FRAMES;
    model.kind = &peer_trial_kind;
    model = *rows_add_baseline(rows, &model, &peer->about);
    model.made_exact = true;
    if (replaces_world(&model) ||
        (peer->traits & PEER_KEEPS_FAT_PAIRS && (settings->covers == COVER_FULL || settings->scene_name)))
        rows_add(rows, &model, "%s" EXACT_SUFFIX, peer->about.name);
}
