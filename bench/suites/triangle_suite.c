/* All touching triangles of the user's mesh, and those between it and a shifted copy, beside exact peers. An iteration
 * finds all pairs from the triangles alone. */
#include "common/memory.h"
#include "common/stopwatch.h"
#include "peers/triangle_peers.h"
#include "scenes/finder.h"
#include "scenes/scene_file.h"
#include "suites/summary.h"

#include <math.h>

enum { TRIANGLE_FIELDS = 9 };

/* The copy is moved by these shares of the mesh's extent, so that the two surfaces cut through each other. */
static const float shift_shares[3] = {0.031F, 0.017F, 0.023F};

static const char within_name[] = "triangles_find_touching", between_name[] = "triangles_find_touching_shifted";

typedef struct trial {
    carom_geometries mesh, copy;
    const carom_geometries *other; /* the copy, or NULL */
    float *shifted;
    carom_broadphase *broadphase;
    const triangle_peer *peer;
    void *peer_state;
    carom_pairs pairs;
} trial;

static carom_geometries view_of(const float *const f[TRIANGLE_FIELDS], uint32_t count) {
    return (carom_geometries){CAROM_SHAPE_TRIANGLE,
                              {.triangles = {{f[0], f[1], f[2]}, {f[3], f[4], f[5]}, {f[6], f[7], f[8]}, count}}};
}

static float extent_of(const float *values, uint32_t count) {
    float low = INFINITY, high = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        low = fminf(low, values[i]);
        high = fmaxf(high, values[i]);
    }
    return high - low;
}

static void make_shifted_copy(trial *run, const frame *mesh) {
    const float *columns[TRIANGLE_FIELDS];
    run->shifted = memory_allocate((size_t)mesh->count * TRIANGLE_FIELDS, sizeof(float));
    for (size_t field = 0; field < TRIANGLE_FIELDS; field++) {
        const float shift = shift_shares[field % 3] * extent_of(mesh->columns[field % 3], mesh->count);
        float *const column = run->shifted + field * mesh->count;
        for (uint32_t i = 0; i < mesh->count; i++)
            column[i] = mesh->columns[field][i] + shift;
        columns[field] = column;
    }
    run->copy = view_of(columns, mesh->count);
    run->other = &run->copy;
}

static bool find(trial *run, failure *why) {
    if (!run->peer)
        return library_succeeded(carom_broadphase_find_touching(run->broadphase, &run->mesh, run->other, &run->pairs),
                                 "carom_broadphase_find_touching", why);
    run->pairs = run->peer->find(run->peer_state);
    return true;
}

/* Finds the pairs once. Call finish whether it succeeds or not. */
static bool start(trial *run, const row *self, failure *why) {
    const frame *const mesh = self->subject;
    *run = (trial){.mesh = view_of(mesh->columns, mesh->count), .peer = self->baseline};
    if (self->function == between_name) make_shifted_copy(run, mesh);
    if (run->peer)
        run->peer_state = run->peer->create(&run->mesh.as.triangles, run->other ? &run->other->as.triangles : NULL);
    return library_succeeded(carom_broadphase_create(self->threads, &run->broadphase), "carom_broadphase_create",
                             why) &&
           find(run, why);
}

static void finish(trial *run) {
    if (run->peer) run->peer->destroy(run->peer_state);
    carom_broadphase_destroy(run->broadphase);
    free(run->shifted);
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
    finish(&run);
    return going;
}

static const row_methods methods = {solve, measure};

/* The run's own scene holds the mesh as boxes, so this reads it again. It lives as long as the rows do: to the end. */
static const frame *read_triangles(const run_settings *settings) {
    static scene *source;
    static frame mesh;
    failure why;
    if (!settings->file || !scene_file_is_mesh(settings->scene_name)) return NULL;
    scene_close(source);
    source = scene_open(&(scene_request){.name = settings->scene_name, .shape = "triangles"}, &why);
    return source && scene_next(source, &mesh) ? &mesh : NULL;
}

static void plan(const run_settings *settings, row_list *rows) {
    const frame *const mesh = read_triangles(settings);
    if (!mesh) return;
    const carom_geometries all = view_of(mesh->columns, mesh->count);
    const bool wants_peers = settings->covers != COVER_CHECK && carom_geometries_validate(&all, NULL) == CAROM_OK;
    for (int between = 0; between < 2; between++) {
        row model = {.function = between ? between_name : within_name,
                     .count = mesh->count,
                     .methods = &methods,
                     .subject = mesh};
        row_set_scene(&model, scene_describe(settings->file)->name, 3);
        rows_add_targets(rows, &model, settings->threads);
        for (const triangle_peer *const *peer = triangle_peers; wants_peers && *peer; peer++) {
            model.baseline = *peer;
            if ((*peer)->accepts(&all.as.triangles)) rows_add(rows, &model, "%s", (*peer)->name);
        }
    }
}

static double over_cgal(const row_list *rows, const row *self) { return summary_speedup(rows, self, "cgal"); }

static void print(const run_settings *settings, const row_list *rows) {
    static const figure figures[] = {
        {"pairs", .counter = "pairs", .scale = 1},
        {"x cgal", .value = over_cgal},
        {"x threads", .value = summary_thread_gain},
    };
    summary_print_targets(rows, &methods, "Touching triangles: microseconds", MICROSECONDS);
    summary_print_figures(settings, rows, &methods, "Touching triangles: ratios", figures, COUNT_OF(figures));
}

const suite triangle_suite = {plan, print};
