/* Building a carom_bvh and asking it questions, beside Embree, Bullet and nanoflann. An iteration asks all probes. */
#include "common/memory.h"
#include "common/stopwatch.h"
#include "suites/summary.h"
#include "suites/tree_scenes.h"
#include "suites/tree_trial.h"

#include <math.h>
#include <string.h>

typedef struct tree_job {
    const char *function;
    tree_content content;
    tree_question question; /* for a build, the one that checks it */
    probe_pattern pattern;
    uint32_t probes;
    const char *title; /* NULL unless it is in the default run */
    bool times_build;
} tree_job;

enum { RAYS = 128 * 128, SHAPES = 1024, VIEWS = 16 };

static const tree_job jobs[] = {
    {"bvh_create_mesh", OF_TRIANGLES, ASK_CLOSEST, RANDOM_RAYS, SHAPES, NULL, true},
    {"bvh_raycast_closest", OF_TRIANGLES, ASK_CLOSEST, RANDOM_RAYS, RAYS, "16384 rays at a mesh", false},
    {"bvh_raycast_closest_camera", OF_TRIANGLES, ASK_CLOSEST, CAMERA_RAYS, 4 * RAYS, NULL, false},
    {"bvh_raycast_any", OF_TRIANGLES, ASK_ANY, RANDOM_RAYS, RAYS, NULL, false},
    {"bvh_raycast_any_camera", OF_TRIANGLES, ASK_ANY, CAMERA_RAYS, 4 * RAYS, NULL, false},
    {"bvh_query_capsule", OF_TRIANGLES, ASK_CAPSULE, ON_SURFACE, SHAPES, NULL, false},
    {"bvh_sweep_sphere", OF_TRIANGLES, ASK_SWEEP, SHORT_MOVES, SHAPES, NULL, false},
    {"bvh_raycast_closest", OF_SPHERES, ASK_CLOSEST, RANDOM_RAYS, RAYS, NULL, false},
    {"bvh_raycast_any", OF_SPHERES, ASK_ANY, RANDOM_RAYS, RAYS, NULL, false},
    {"bvh_nearest", OF_POINTS, ASK_NEAREST, RANDOM_RAYS, RAYS, NULL, false},
    {"bvh_query_frustum", OF_WORLD, ASK_FRUSTUM, RANDOM_RAYS, VIEWS, NULL, false},
};

static const char *const scene_names[] = {
    [OF_TRIANGLES] = "ball", [OF_SPHERES] = "spheres", [OF_POINTS] = "points", [OF_WORLD] = "boxes"};

typedef struct trial {
    const tree_job *job;
    tree_scene scene;
    tree_probe *probes;
    uint32_t probe_count;
    void *own, *other; /* the library's tree, and the peer's if the row has one */
    const tree_peer *peer;
} trial;

static void finish(trial *run) {
    if (run->peer && run->other) run->peer->destroy(run->other);
    if (run->own) carom_tree.destroy(run->own);
    tree_scene_close(&run->scene);
    free(run->probes);
}

/* Peers differ on a ray or a sweep that starts in a shape, so those are drawn again. A small scene gets fewer probes.
 */
static bool start(trial *run, const row *self, failure *why) {
    enum { MOST_DRAWS = 100, FULL_SCENE = 10000 };
    const tree_job *const job = self->subject;
    *run = (trial){job, tree_scene_open(self, job->content), .peer = self->baseline};
    run->probe_count = self->count < FULL_SCENE ? job->probes / 16 : job->probes;
    run->probes = memory_allocate(run->probe_count, sizeof *run->probes);
    run->own = tree_create(&run->scene.input, self->threads);
    if (!run->own) {
        finish(run);
        return FAIL(why, "the tree could not be built");
    }
    random_state random = {2};
    const bool must_be_clear = job->content == OF_SPHERES || job->question == ASK_SWEEP;
    for (uint32_t i = 0; i < run->probe_count; i++) {
        uint32_t draws = 0;
        do
            run->probes[i] = tree_scene_probe(&run->scene, job->pattern, i, run->probe_count, &random);
        while (must_be_clear && ++draws < MOST_DRAWS && !tree_is_clear(run->own, &run->probes[i]));
    }
    if (run->peer) run->other = run->peer->create(&run->scene.input);
    return true;
}

/* How far a peer's answer may be from ours, and for what share of the probes it may be further. Rounding decides
 * whether a ray that grazes a shape hits it. Bullet's GJK stops at a fixed distance, and so differs more. */
typedef struct tolerance {
    double relative, absolute, outliers;
} tolerance;

static const tolerance tolerances[TREE_QUESTIONS] = {
    [ASK_CLOSEST] = {1e-3, 1e-4, 0.002}, [ASK_ANY] = {0, 0, 0.002},    [ASK_CAPSULE] = {0.05, 1, 0.02},
    [ASK_SWEEP] = {0, 0.01, 0.02},       [ASK_NEAREST] = {1e-5, 0, 0}, [ASK_FRUSTUM] = {0, 0, 0},
};

/* The digest is always that of the library's answers. A peer has to come near each of them. */
static bool solve(const row *self, answer *out, failure *why) {
    trial run;
    if (!start(&run, self, why)) return false;
    const tree_question question = run.job->question;
    const tolerance allowed = tolerances[question];
    uint32_t outliers = 0;
    for (uint32_t i = 0; i < run.probe_count; i++) {
        const float own = carom_tree.ask[question](run.own, &run.probes[i]);
        const bool is_count = question == ASK_CAPSULE || question == ASK_FRUSTUM;
        uint32_t bits;
        memcpy(&bits, &own, sizeof bits);
        out->digest = digest_add(out->digest, is_count ? (uint64_t)own : own < INFINITY);
        out->detail = digest_add(out->detail, bits);
        if (!run.peer || !run.peer->ask[question]) continue;
        const float other = run.peer->ask[question](run.other, &run.probes[i]);
        outliers += other != own && !(fabsf(other - own) <= allowed.relative * fminf(own, other) + allowed.absolute);
    }
    finish(&run);
    return outliers <= ceil(allowed.outliers * run.probe_count) ||
           FAIL(why, "%u of its %u answers are not near the library's", (unsigned)outliers, (unsigned)run.probe_count);
}

static void *allocate_counted(void *bytes, size_t size, size_t alignment) {
    *(size_t *)bytes += size;
    char *const start = memory_allocate(size + alignment, 1), *const block =
                                                                  start + alignment - (uintptr_t)start % alignment;
    block[-1] = (char)(block - start);
    return block;
}

static void release_counted(void *bytes, void *block, size_t size) {
    *(size_t *)bytes -= size;
    free((char *)block - ((unsigned char *)block)[-1]);
}

static double bytes_per_shape(const tree_input *input) {
    size_t bytes = 0;
    const carom_options options = {.allocator = &bytes, .allocate = allocate_counted, .release = release_counted};
    void *const tree = tree_create(input, &options);
    const double each = (double)bytes / input->count;
    if (tree) carom_tree.destroy(tree);
    return each;
}

/* Each build follows the release of the tree before, which is not timed. */
static uint64_t time_builds(trial *run, const row *self, uint64_t iterations) {
    const tree_peer *const builder = run->peer ? run->peer : &carom_tree;
    void **const tree = run->peer ? &run->other : &run->own;
    uint64_t total = 0;
    for (uint64_t i = 0; i < iterations && *tree; i++) {
        builder->destroy(*tree);
        const stopwatch watch = stopwatch_start();
        *tree = run->peer ? builder->create(&run->scene.input) : tree_create(&run->scene.input, self->threads);
        total += stopwatch_read(watch);
    }
    return total;
}

static uint64_t time_questions(const trial *run, uint64_t iterations) {
    tree_asker *const ask = (run->peer ? run->peer : &carom_tree)->ask[run->job->question];
    void *const tree = run->peer ? run->other : run->own;
    const stopwatch watch = stopwatch_start();
    for (uint64_t i = 0; i < iterations; i++)
        for (uint32_t k = 0; k < run->probe_count; k++)
            ask(tree, &run->probes[k]);
    return stopwatch_read(watch);
}

static bool measure(const row *self, uint64_t iterations, measurement *out, failure *why) {
    trial run;
    if (!start(&run, self, why)) return false;
    if (run.job->times_build) {
        out->nanoseconds = (double)time_builds(&run, self, iterations) / (double)iterations;
        out->items = run.scene.input.count;
        if (!run.peer) measurement_count(out, "bytes_per_shape", bytes_per_shape(&run.scene.input));
    } else {
        time_questions(&run, 1);
        out->nanoseconds = (double)time_questions(&run, iterations) / (double)iterations;
        out->items = run.probe_count;
    }
    finish(&run);
    return true;
}

static const row_methods methods = {solve, measure};

static void add_peer(row_list *rows, const row *model, const tree_peer *peer) {
    const tree_job *const job = model->subject;
    if (peer->contents >> job->content & 1 && (job->times_build || peer->ask[job->question]))
        rows_add(rows, model, "%s", peer->name)->baseline = peer;
}

static void add_rows(const run_settings *settings, row_list *rows, const row *model) {
    rows_add_targets(rows, model, ((const tree_job *)model->subject)->times_build ? settings->threads : NULL);
    if (settings->covers == COVER_CHECK) return;
    add_peer(rows, model, &scan_peer);
    for (const tree_peer *const *peer = tree_peers; *peer; peer++)
        add_peer(rows, model, *peer);
}

static void plan(const run_settings *settings, row_list *rows) {
    static const count_choices usual = {{10000}, {100000}, 1000}, points = {{100000}, {100000, 1000000}, 1000};
    for (const tree_job *job = jobs; job < jobs + COUNT_OF(jobs); job++) {
        row model = {.function = job->function, .methods = &methods, .subject = job, .title = job->title};
        model.min_iterations = 2;
        shape_kind shape;
        if (settings->file) {
            /* Rays would lie in the plane of 2D triangles, where the peers find no hits. */
            if (job->content == OF_TRIANGLES && settings_given_scene(settings, &model, &shape) &&
                shape == SHAPE_TRIANGLES && model.count > 0 && scene_describe(settings->file)->dimensions == 3)
                add_rows(settings, rows, &model);
            continue;
        }
        row_set_scene(&model, scene_names[job->content], 3);
        if (!settings_want_scene(settings, &model, job->title != NULL)) continue;
        const count_choices *const counts = job->content == OF_POINTS ? &points : &usual;
        for (uint32_t size = 0; (model.count = settings_count(settings, counts, size)) != 0; size++)
            add_rows(settings, rows, &model);
    }
}

static double over_embree(const row_list *rows, const row *self) { return summary_speedup(rows, self, "embree"); }
static double over_robust(const row_list *rows, const row *self) {
    return summary_speedup(rows, self, "embree-robust");
}
static double over_bullet(const row_list *rows, const row *self) { return summary_speedup(rows, self, "bullet"); }
static double over_nanoflann(const row_list *rows, const row *self) { return summary_speedup(rows, self, "nanoflann"); }
static double over_scan(const row_list *rows, const row *self) { return summary_speedup(rows, self, "scan"); }

static void print(const run_settings *settings, const row_list *rows) {
    static const figure figures[] = {{"bytes each", .counter = "bytes_per_shape", .scale = 1},
                                     {"x embree", .value = over_embree},
                                     {"x embree-robust", .value = over_robust},
                                     {"x bullet", .value = over_bullet},
                                     {"x nanoflann", .value = over_nanoflann},
                                     {"x scan", .value = over_scan},
                                     {"x 1 thread", .value = summary_thread_gain}};
    summary_print_targets(rows, &methods, "Trees: nanoseconds for each query, or for each shape of a build",
                          NANOSECONDS_PER_ITEM);
    summary_print_figures(settings, rows, &methods, "Trees: ratios", figures, COUNT_OF(figures));
}

const suite tree_suite = {plan, print};
