/* carom_broadphase_find_touching on still shapes and on the user's mesh, beside the pairs of the shapes' bounds alone,
 * and beside the peers for equal spheres and for triangles. An iteration finds all pairs from the shapes alone. */
#include "files/scene_file.h"
#include "suites/summary.h"

#include <math.h>
#include <string.h>

static const baseline bounds_baseline = {.name = "bounds-only", .kind = OWN_VARIANT};

/* The function of the rows that pair a mesh with a copy of itself. The copy is moved by these shares of the mesh's
 * extent, so that the two surfaces cut through each other. */
static const char shifted_name[] = "triangles_find_touching_shifted";
static const float shift_shares[3] = {0.031F, 0.017F, 0.023F};

/* The share of the pairs by which a peer's rounding may change their number. */
#define PEER_TOLERANCE 1e-4

typedef struct touching_trial {
    trial base;
    carom_geometries a, copy;
    const carom_geometries *b; /* the copy, or NULL for the pairs within a */
    const touching_peer *peer; /* or NULL */
    void *peer_state;
    carom_pairs pairs;
} touching_trial;

static float extent_of(const float *values, uint32_t count) {
    float low = INFINITY, high = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        low = fminf(low, values[i]);
        high = fmaxf(high, values[i]);
    }
    return high - low;
}

static carom_geometries shifted_copy(trial *base) {
    const frame *const mesh = &base->shapes;
    frame copy = *mesh;
    for (size_t field = 0; field < shape_field_count(SHAPE_TRIANGLES); field++) {
        const float shift = shift_shares[field % 3] * extent_of(mesh->columns[field % 3], mesh->count);
        float *const column = pool_allocate(&base->memory, mesh->count, sizeof(float));
        for (uint32_t i = 0; i < mesh->count; i++)
            column[i] = mesh->columns[field][i] + shift;
        copy.columns[field] = column;
    }
    return frame_geometries(&copy);
}

static bool step(void *state) {
    touching_trial *const run = state;
    if (run->peer) run->pairs = run->peer->find(run->peer_state);
    return run->peer ||
           library_succeeded(carom_broadphase_find_touching(run->base.broadphase, &run->a, run->b, &run->pairs),
                             "carom_broadphase_find_touching", run->base.why);
}

/* The library finds the pairs first. A peer that rounds has no digest, but must find about as many. */
static bool start(void *state) {
    touching_trial *const run = state;
    const row *const self = run->base.row;
    if (!trial_next_frame(&run->base)) return false;
    frame shapes = run->base.shapes;
    if (self->baseline == &bounds_baseline && !trial_bounds(&run->base, &shapes)) return false;
    run->a = frame_geometries(&shapes);
    if (self->function == shifted_name) {
        run->copy = shifted_copy(&run->base);
        run->b = &run->copy;
    }
    if (!step(run)) return false;
    if (!self->baseline || self->baseline->kind != TOUCHING_PEER) return true;
    const double exact = (double)run->pairs.count;
    run->peer = (const touching_peer *)self->baseline;
    run->peer_state = run->peer->create(&run->a, run->b, self->setting);
    step(run);
    return fabs((double)run->pairs.count - exact) <= 2 + exact * PEER_TOLERANCE ||
           FAIL(run->base.why, "%s finds %zu pairs, and the library %.0f", self->target, run->pairs.count, exact);
}

static bool solve(void *state, answer *out) {
    *out = answer_of_pairs(((const touching_trial *)state)->pairs);
    return true;
}

static void report(void *state, measurement *out) {
    const touching_trial *const run = state;
    measurement_count(out, "pairs", (double)run->pairs.count);
    carom_broadphase_statistics statistics = {.size = sizeof statistics};
    if (run->peer || carom_broadphase_get_statistics(run->base.broadphase, &statistics) != CAROM_OK) return;
    measurement_count(out, "candidates", (double)statistics.candidates);
    measurement_count(out, "scratch_bytes", (double)(statistics.bytes - statistics.pair_bytes));
}

static void finish(void *state) {
    const touching_trial *const run = state;
    if (run->peer) run->peer->destroy(run->peer_state);
}

static bool takes_scene(const touching_peer *peer, const row *model) {
    if (!model->file)
        return peer->shape == CAROM_SHAPE_SPHERE ? model->recipe->equal
                                                 : model->recipe->shape == kind_of_shape(peer->shape);
    frame mesh;
    scene_rewind(model->file);
    if (peer->shape != CAROM_SHAPE_TRIANGLE || !scene_next(model->file, &mesh)) return false;
    const carom_geometries all = frame_geometries(&mesh);
    return frame_first_invalid(&mesh).flaw == CAROM_FLAW_NONE && (!peer->accepts || peer->accepts(&all));
}

/* Of the scenes of equal spheres, only the sparsest is also timed by its bounds. */
static void add_baselines(const run_settings *settings, row_list *rows, row model) {
    (void)settings;
    if (!model.file && (!model.recipe->equal || !strcmp(model.scene, "particles1")))
        rows_add_baseline(rows, &model, &bounds_baseline)->inexact = true;
    for (uint32_t i = 0; peer_at(i); i++) {
        const touching_peer *const peer = (const touching_peer *)peer_at(i);
        if (peer_at(i)->kind == TOUCHING_PEER && takes_scene(peer, &model))
            rows_add_baseline(rows, &model, peer_at(i))->inexact = peer->shape == CAROM_SHAPE_SPHERE;
    }
}

/* NULL if the run has no mesh. If the run holds it as boxes, the file is read again, and that scene stays open for as
 * long as the rows live: to the end. */
static scene *mesh_triangles(const run_settings *settings) {
    static scene *reread;
    if (!settings->file || !scene_file_is_mesh(settings->scene_name)) return NULL;
    if (scene_describe(settings->file)->shape == SHAPE_TRIANGLES) return settings->file;
    failure why;
    scene_close(reread);
    return reread = scene_open(&(scene_request){.name = settings->scene_name, .shape = "triangles"}, &why);
}

static void plan(const run_settings *settings, row_list *rows, row model) {
    static const count_choices counts = {SCENE_DEFAULT_COUNT, {10000, 100000, 1000000}, 3000};
    model.function = "broadphase_find_touching";
    model.threads = settings->threads;
    model.min_iterations = 3;
    for (uint32_t cursor = 0; next_scene(FAMILY_SHAPES, &cursor, &model);) {
        model.title = strcmp(model.scene, "particles10") ? NULL : "touching spheres";
        plan_scene(settings, rows, model, model.title != NULL, &counts);
    }
    model.file = mesh_triangles(settings);
    if (!model.file) return;
    row_set_scene(&model, scene_describe(model.file)->name, 3);
    model.count = scene_describe(model.file)->max_count;
    model.min_iterations = 1;
    model.function = "triangles_find_touching";
    plan_work(settings, rows, &model);
    model.function = shifted_name;
    plan_work(settings, rows, &model);
}

static const trial_kind kind = {sizeof(touching_trial), start, NULL, step, solve, report, finish};

static const figure ratios[] = {
    {"ns/shape", .value = summary_time_per_item},
    {"pairs/shape", .counter = "pairs", .per_item = true},
    {"scratch/shape", .counter = "scratch_bytes", .per_item = true},
    {0},
};

const suite touching_suite = {
    &kind, plan, add_baselines, "Touching shapes", "microseconds per frame", MICROSECONDS, .ratios = ratios};
