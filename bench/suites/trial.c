#include "suites/trial.h"

#include "common/stopwatch.h"

#include <math.h>

enum { LOADING_ITERATIONS = 4 };

/* Call finish whether it succeeds or not. */
static bool start(const row *self, trial **out, failure *why) {
    trial *const run = *out = memory_allocate(1, self->kind->size);
    *run = (trial){.row = self, .why = why, .items = self->count};
    carom_target_use(self->library_target);
    stopwatch_count_waiting(self->threads != NULL);
    return library_succeeded(carom_broadphase_create(self->threads, &run->broadphase), "carom_broadphase_create",
                             why) &&
           (!self->kind->start || self->kind->start(run));
}

static void finish(trial *run) {
    if (run->row->kind->finish) run->row->kind->finish(run);
    if (!run->row->file) scene_close(run->source);
    carom_broadphase_destroy(run->broadphase);
    free(run->mixed_pairs);
    pool_release(&run->memory);
    free(run);
}

typedef struct totals {
    double nanoseconds, items;
} totals;

/* Adds the steps that can share one stopwatch: all that are left, or one if each must be prepared. */
static bool time_steps(trial *run, uint64_t *left, totals *sum) {
    const trial_kind *const kind = run->row->kind;
    const uint64_t steps = kind->prepare ? 1 : *left;
    if (kind->prepare && !kind->prepare(run)) return false;
    stopwatch_read(stopwatch_start()); /* brings the clock back into the caches, as it was for its overhead */
    const stopwatch watch = stopwatch_start();
    for (uint64_t i = 0; i < steps; i++)
        if (!kind->step(run)) return false;
    const double nanoseconds = (double)stopwatch_read(watch) - stopwatch_overhead();
    if (run->untimed) return true;
    *left -= steps;
    sum->nanoseconds += nanoseconds;
    sum->items += run->items * (double)steps;
    return true;
}

static bool iterate(trial *run, uint64_t left, double most_nanoseconds, totals *sum) {
    while (left > 0 && sum->nanoseconds <= most_nanoseconds)
        if (!time_steps(run, &left, sum)) return false;
    if (left > 0) sum->nanoseconds = INFINITY;
    return true;
}

bool trial_iterate(trial *run, uint64_t iterations) { return iterate(run, iterations, INFINITY, &(totals){0}); }

bool trial_solve(const row *self, answer *out, failure *why) {
    *out = (answer){0};
    trial *run;
    const bool solved = start(self, &run, why) && self->kind->solve(run, out);
    finish(run);
    return solved;
}

bool trial_measure(const row *self, uint64_t iterations, double limit, measurement *out, failure *why) {
    const double count = (double)iterations;
    /* A brief repetition would be over before the vector units had powered up. */
    const uint64_t warm_ups = self->warm_ups + (self->brief ? iterations / 8 : 0);
    totals sum = {0};
    trial *run;
    /* The first iterations may load a scene, so they say nothing of the mean. */
    const uint64_t loading = warm_ups < LOADING_ITERATIONS ? warm_ups : LOADING_ITERATIONS;
    const bool ready = start(self, &run, why) && trial_iterate(run, loading) &&
                       iterate(run, warm_ups - loading, limit * (double)(warm_ups + iterations), &sum);
    if (sum.nanoseconds < INFINITY) sum = (totals){0};
    run->timed_iterations = iterations;
    const bool measured = ready && iterate(run, iterations, limit * count, &sum);
    out->nanoseconds = fmax(sum.nanoseconds / count, 1);
    out->items = sum.items / count;
    if (measured && self->kind->report) self->kind->report(run, out);
    finish(run);
    return measured;
}

bool trial_next_frame(trial *run) {
    const row *const self = run->row;
    run->restarted = run->frames_given++ == 0;
    if (run->restarted) {
        const scene_request request = {
            .name = self->scene, .frames = SCENE_MAX_FRAMES, .count = self->count, .family = self->family};
        run->source = self->file ? self->file : scene_open(&request, run->why);
        if (!run->source) return false;
        scene_rewind(run->source);
    }
    while (!scene_next(run->source, &run->shapes)) {
        scene_rewind(run->source);
        run->restarted = true;
    }
    run->items = run->shapes.count;
    return true;
}

bool trial_fullest_frame(trial *run) {
    do {
        if (!trial_next_frame(run)) return false;
    } while (run->shapes.count < run->row->count);
    return true;
}

bool trial_bounds(trial *run, frame *out) {
    const carom_geometries shapes = frame_geometries(&run->shapes);
    carom_aabb_arrays bounds = {{NULL}, {NULL}};
    *out = (frame){.shape = SHAPE_BOXES, .dimensions = run->shapes.dimensions, .count = run->shapes.count};
    for (uint32_t axis = 0; axis < (out->dimensions == 2 ? 2U : 3U); axis++) {
        out->columns[axis] = bounds.min[axis] = pool_allocate(&run->memory, out->count, sizeof(float));
        out->columns[3 + axis] = bounds.max[axis] = pool_allocate(&run->memory, out->count, sizeof(float));
    }
    return library_succeeded(carom_geometries_bounds(&shapes, &bounds), "carom_geometries_bounds", run->why);
}

/* The pairs within one part of a frame, or between two. */
static bool search(trial *run, const frame *first, const frame *second, carom_pairs *out) {
    const carom_geometries a = frame_geometries(first), b = frame_geometries(second);
    return library_succeeded(carom_broadphase_find_touching(run->broadphase, &a, first == second ? NULL : &b, out),
                             "carom_broadphase_find_touching", run->why);
}

bool trial_find_pairs(trial *run, const frame *shapes, carom_pairs *out) {
    if (shapes->shape != SHAPE_MIXED) return search(run, shapes, shapes, out);
    frame parts[SHAPE_KIND_COUNT];
    const frame *const end = parts + frame_split(shapes, parts);
    size_t count = 0;
    for (const frame *first = parts; first < end; first++)
        for (const frame *second = first; second < end; second++) {
            carom_pairs found;
            if (!search(run, first, second, &found)) return false;
            if (count + found.count > MOST_PAIRS)
                return library_succeeded(CAROM_LIMIT_EXCEEDED, "mixed shapes", run->why);
            run->mixed_pairs =
                memory_reserve(run->mixed_pairs, &run->mixed_capacity, count + found.count, sizeof(carom_pair));
            const uint32_t a = (uint32_t)(first->ids - shapes->ids), b = (uint32_t)(second->ids - shapes->ids);
            for (size_t i = 0; i < found.count; i++)
                run->mixed_pairs[count++] = (carom_pair){a + found.items[i].a, b + found.items[i].b};
        }
    *out = (carom_pairs){run->mixed_pairs, count};
    return true;
}
