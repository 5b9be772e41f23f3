/* carom_broadphase_find_touching on each target, beside the pairs of the shapes' bounds alone, and beside the peers for
 * equal spheres. An iteration finds all pairs of a still scene. */
#include "common/memory.h"
#include "common/stopwatch.h"
#include "peers/particle_peers.h"
#include "scenes/finder.h"
#include "scenes/true_shapes.h"
#include "suites/summary.h"

#include <math.h>
#include <string.h>

/* The value of row.baseline for carom_broadphase_find on bounds that are given. Any other is a particle_peer. */
static const char bounds_baseline[] = "bounds-only";

/* Of the scenes of equal spheres, this one alone is also timed by its bounds. */
static const char sparse_scene[] = "particles1";

/* The one scene that the overview shows. */
static const char overview_scene[] = "particles10";

/* The share of the pairs by which a peer's rounding may change their number. */
#define PEER_TOLERANCE 1e-4

typedef struct trial {
    shape_scene scene;
    carom_geometries input;
    float *bounds;
    carom_broadphase *broadphase;
    const particle_peer *peer;
    void *peer_state;
    carom_pairs pairs;
} trial;

static bool find_with_library(trial *run, failure *why) {
    return library_succeeded(carom_broadphase_find_touching(run->broadphase, &run->input, NULL, &run->pairs),
                             "carom_broadphase_find_touching", why);
}

static bool find(trial *run, failure *why) {
    if (!run->peer) return find_with_library(run, why);
    run->pairs = run->peer->find(run->peer_state, &run->input.as.spheres);
    return true;
}

static bool replace_with_bounds(trial *run, const row *self, failure *why) {
    run->bounds = memory_allocate((size_t)self->count * 6, sizeof(float));
    carom_aabb_arrays arrays = {{NULL}, {NULL}};
    for (size_t k = 0; k < self->dimensions; k++) {
        arrays.min[k] = run->bounds + k * self->count;
        arrays.max[k] = run->bounds + (3 + k) * self->count;
    }
    run->input = (carom_geometries){CAROM_SHAPE_AABB, {.aabbs = carom_aabb_arrays_view(&arrays, self->count)}};
    return library_succeeded(carom_geometries_bounds(&run->scene.shapes, &arrays), "carom_geometries_bounds", why);
}

static bool start_peer(trial *run, const particle_peer *peer, failure *why) {
    const double exact = (double)run->pairs.count;
    run->peer = peer;
    run->peer_state = peer->create();
    run->pairs = peer->find(run->peer_state, &run->input.as.spheres);
    return fabs((double)run->pairs.count - exact) <= 2 + exact * PEER_TOLERANCE ||
           FAIL(why, "%s finds %zu pairs, and the library %.0f", peer->name, run->pairs.count, exact);
}

/* Finds the pairs once. Call finish whether it succeeds or not. */
static bool start(trial *run, const row *self, failure *why) {
    *run = (trial){.scene = shape_scene_make(self->subject, self->count)};
    run->input = run->scene.shapes;
    if (self->baseline == bounds_baseline && !replace_with_bounds(run, self, why)) return false;
    return library_succeeded(carom_broadphase_create(self->threads, &run->broadphase), "carom_broadphase_create",
                             why) &&
           find_with_library(run, why) &&
           (!self->baseline || self->baseline == bounds_baseline || start_peer(run, self->baseline, why));
}

static void finish(trial *run) {
    if (run->peer) run->peer->destroy(run->peer_state);
    carom_broadphase_destroy(run->broadphase);
    free(run->bounds);
    free(run->scene.arrays);
}

static bool solve(const row *self, answer *out, failure *why) {
    trial run;
    const bool solved = start(&run, self, why);
    if (solved) *out = (answer){carom_pairs_digest(run.pairs), digest_add_pairs(0, run.pairs)};
    finish(&run);
    return solved;
}

static bool measure(const row *self, uint64_t iterations, measurement *out, failure *why) {
    trial run;
    bool going = start(&run, self, why);
    const stopwatch watch = stopwatch_start();
    for (uint64_t i = 0; i < iterations && going; i++)
        going = find(&run, why);
    out->nanoseconds = (double)stopwatch_read(watch) / (double)iterations;
    out->items = self->count;
    measurement_count(out, "pairs", (double)run.pairs.count);
    carom_broadphase_statistics statistics = {.size = sizeof statistics};
    if (going && !run.peer && carom_broadphase_get_statistics(run.broadphase, &statistics) == CAROM_OK) {
        measurement_count(out, "candidates", (double)statistics.candidates);
        measurement_count(out, "scratch_bytes", (double)(statistics.bytes - statistics.pair_bytes));
    }
    finish(&run);
    return going;
}

static const row_methods methods = {solve, measure};

static void add_baselines(row_list *rows, row model, const shape_recipe *recipe) {
    model.inexact = true;
    model.baseline = bounds_baseline;
    if (!recipe->equal || strcmp(recipe->name, sparse_scene) == 0) rows_add(rows, &model, "%s", bounds_baseline);
    for (const particle_peer *const *peer = particle_peers; recipe->equal && *peer; peer++) {
        model.baseline = *peer;
        if ((*peer)->runs_here()) rows_add(rows, &model, "%s", (*peer)->name);
    }
}

static void plan(const run_settings *settings, row_list *rows) {
    static const count_choices counts = {{SCENE_DEFAULT_COUNT}, {10000, 100000, 1000000}, 3000};
    row model = {.function = "broadphase_find_touching", .methods = &methods, .min_iterations = 3};
    for (const shape_recipe *recipe = shape_recipes; recipe->name; recipe++) {
        const bool in_overview = strcmp(recipe->name, overview_scene) == 0;
        model.subject = recipe;
        model.title = in_overview ? "touching spheres" : NULL;
        row_set_scene(&model, recipe->name, recipe->dimensions);
        if (!settings_want_scene(settings, &model, in_overview)) continue;
        for (uint32_t size = 0; (model.count = settings_count(settings, &counts, size)) != 0; size++) {
            rows_add_targets(rows, &model, settings->threads);
            if (settings->covers != COVER_CHECK) add_baselines(rows, model, recipe);
        }
    }
}

static double per_shape(const row_list *rows, const row *self) {
    (void)rows;
    return row_time(self) / self->count;
}

static double pairs_per_shape(const row_list *rows, const row *self) {
    (void)rows;
    return row_counter(self, "pairs") / self->count;
}

static double scratch_per_shape(const row_list *rows, const row *self) {
    (void)rows;
    return row_counter(self, "scratch_bytes") / self->count;
}

static double over_cell_list(const row_list *rows, const row *self) { return summary_speedup(rows, self, "cell-list"); }
static double over_nanoflann(const row_list *rows, const row *self) { return summary_speedup(rows, self, "nanoflann"); }
static double over_bounds(const row_list *rows, const row *self) {
    return summary_speedup(rows, self, bounds_baseline);
}

static void print(const run_settings *settings, const row_list *rows) {
    static const figure ratios[] = {
        {"ns/shape", .value = per_shape},
        {"pairs/shape", .value = pairs_per_shape},
        {"x cell-list", .value = over_cell_list},
        {"x nanoflann", .value = over_nanoflann},
        {"x bounds-only", .value = over_bounds},
        {"x threads", .value = summary_thread_gain},
        {"scratch/shape", .value = scratch_per_shape},
    };
    summary_print_targets(rows, &methods, "Touching shapes: microseconds per frame", MICROSECONDS);
    summary_print_figures(settings, rows, &methods, "Touching shapes: ratios", ratios, COUNT_OF(ratios));
}

const suite touching_suite = {plan, print};
