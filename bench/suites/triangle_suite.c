/* All touching triangles of the user's mesh, and those between it and a shifted copy, beside exact peers. An iteration
 * finds all pairs from the triangles alone. */
#include "common/memory.h"
#include "files/scene_file.h"
#include "suites/summary.h"
#include "suites/touching_trial.h"

#include <math.h>

/* The copy is moved by these shares of the mesh's extent, so that the two surfaces cut through each other. */
static const float shift_shares[3] = {0.031F, 0.017F, 0.023F};

static const char within_name[] = "triangles_find_touching", between_name[] = "triangles_find_touching_shifted";

static float extent_of(const float *values, uint32_t count) {
    float low = INFINITY, high = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        low = fminf(low, values[i]);
        high = fmaxf(high, values[i]);
    }
    return high - low;
}

static void add_shifted_copy(touching_trial *trial, const frame *mesh) {
    const uint32_t fields = shape_field_count(SHAPE_TRIANGLES);
    frame copy = *mesh;
    trial->derived_arrays = memory_allocate((size_t)mesh->count * fields, sizeof(float));
    for (size_t field = 0; field < fields; field++) {
        const float shift = shift_shares[field % 3] * extent_of(mesh->columns[field % 3], mesh->count);
        float *const column = trial->derived_arrays + field * mesh->count;
        for (uint32_t i = 0; i < mesh->count; i++)
            column[i] = mesh->columns[field][i] + shift;
        copy.columns[field] = column;
    }
    trial->b = frame_geometries(&copy);
    trial->has_b = true;
}

static bool prepare(touching_trial *trial, const row *self, failure *why) {
    const frame *const mesh = self->subject;
    const triangle_peer *const peer = self->baseline;
    trial->a = frame_geometries(mesh);
    if (self->function == between_name) add_shifted_copy(trial, mesh);
    trial->triangle_peer = peer;
    if (peer) trial->peer_state = peer->create(&trial->a.as.triangles, trial->has_b ? &trial->b.as.triangles : NULL);
    return touching_trial_find(trial, why);
}

static const touching_setup setup = {prepare, .reports_statistics = false};

static bool solve(const row *self, answer *out, failure *why) { return touching_trial_solve(&setup, self, out, why); }

static bool measure(const row *self, uint64_t iterations, measurement *out, failure *why) {
    return touching_trial_measure(&setup, self, iterations, out, why);
}

static const row_methods methods = {solve, measure};

/* Returns NULL if the run has no mesh. If the run holds it as boxes, the file is read again, and that scene stays open
 * for as long as the rows live: to the end. */
static const frame *mesh_triangles(const run_settings *settings) {
    static scene *reread;
    static frame mesh;
    if (!settings->file || !scene_file_is_mesh(settings->scene_name)) return NULL;
    scene *source = settings->file;
    if (scene_describe(source)->shape != SHAPE_TRIANGLES) {
        failure why;
        scene_close(reread);
        source = reread = scene_open(&(scene_request){.name = settings->scene_name, .shape = "triangles"}, &why);
        if (!source) return NULL;
    }
    scene_rewind(source);
    return scene_next(source, &mesh) ? &mesh : NULL;
}

static void plan(const run_settings *settings, row_list *rows) {
    const frame *const mesh = mesh_triangles(settings);
    if (!mesh) return;
    const carom_geometries all = frame_geometries(mesh);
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
