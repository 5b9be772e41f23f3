/* Building a carom_bvh and asking it questions, beside other libraries' trees. An iteration asks all probes. */
#include "suites/suite.h"
#include "suites/trees.h"

#include <math.h>
#include <string.h>

typedef struct tree_job {
    const char *function;
    tree_content content;
    tree_question question; /* for a build, the one that checks it */
    probe_pattern pattern;
    uint32_t probes;
    const char *title; /* NULL unless it is in the default run */
} tree_job;

enum { RAYS = 128 * 128, SHAPES = 1024, VIEWS = 16 };

static const tree_job jobs[] = {
    {"bvh_create_mesh", OF_TRIANGLES, ASK_CLOSEST, RANDOM_RAYS, SHAPES, NULL},
    {"bvh_raycast_closest", OF_TRIANGLES, ASK_CLOSEST, RANDOM_RAYS, RAYS, "16384 rays at a mesh"},
    {"bvh_raycast_closest_camera", OF_TRIANGLES, ASK_CLOSEST, CAMERA_RAYS, 4 * RAYS, NULL},
    {"bvh_raycast_any", OF_TRIANGLES, ASK_ANY, RANDOM_RAYS, RAYS, NULL},
    {"bvh_raycast_any_camera", OF_TRIANGLES, ASK_ANY, CAMERA_RAYS, 4 * RAYS, NULL},
    {"bvh_query_capsule", OF_TRIANGLES, ASK_CAPSULE, ON_SURFACE, SHAPES, NULL},
    {"bvh_contacts_capsule", OF_TRIANGLES, ASK_CONTACTS, ON_SURFACE, SHAPES, NULL},
    {"bvh_sweep_sphere", OF_TRIANGLES, ASK_SWEEP, SHORT_MOVES, SHAPES, NULL},
    {"bvh_raycast_closest", OF_SPHERES, ASK_CLOSEST, RANDOM_RAYS, RAYS, NULL},
    {"bvh_raycast_any", OF_SPHERES, ASK_ANY, RANDOM_RAYS, RAYS, NULL},
    {"bvh_nearest", OF_POINTS, ASK_NEAREST, RANDOM_RAYS, RAYS, NULL},
    {"bvh_query_frustum", OF_WORLD, ASK_FRUSTUM, RANDOM_RAYS, VIEWS, NULL},
};

static bool times_build(const tree_job *job) { return !strcmp(job->function, "bvh_create_mesh"); }

static const tree_content contents[] = {[TREE_MESH] = OF_TRIANGLES,
                                        [TREE_LEVEL] = OF_TRIANGLES,
                                        [TREE_SPHERES] = OF_SPHERES,
                                        [TREE_POINTS] = OF_POINTS,
                                        [TREE_BOXES] = OF_WORLD};

typedef struct tree_trial {
    trial base;
    const tree_job *job;
    tree_scene scene;
    tree_probe *probes;
    uint32_t probe_count;
    void *own;             /* the library's tree, which chooses the probes and checks the answers */
    const tree_peer *peer; /* carom_tree, unless the row has a baseline */
    void *tree;            /* the peer's */
} tree_trial;

static bool build(void *state) {
    tree_trial *const run = state;
    const row *const self = run->base.row;
    run->tree = self->baseline ? run->peer->create(&run->scene.input, self->setting)
                               : tree_create(&run->scene.input, self->threads);
    return run->tree || FAIL(run->base.why, "the tree could not be built");
}

static bool demolish(void *state) {
    tree_trial *const run = state;
    if (run->tree) run->peer->destroy(run->tree);
    if (run->own == run->tree) run->own = NULL;
    run->tree = NULL;
    return true;
}

static void finish(void *state) {
    tree_trial *const run = state;
    demolish(run);
    if (run->own) carom_tree.destroy(run->own);
}

/* Peers differ on a ray or a sweep that starts in a shape, so those are drawn again. A small scene gets fewer probes.
 */
static bool start(void *state) {
    enum { MOST_DRAWS = 100, FULL_SCENE = 10000 };
    tree_trial *const run = state;
    const row *const self = run->base.row;
    const tree_job *const job = run->job = self->subject;
    run->peer = self->baseline ? (const tree_peer *)self->baseline : &carom_tree;
    if (!trial_fullest_frame(&run->base)) return false;
    run->scene = tree_scene_make(&run->base, job->content);
    if (!build(run)) return false;
    run->own = self->baseline ? tree_create(&run->scene.input, NULL) : run->tree;
    if (!run->own) return FAIL(run->base.why, "the library's tree could not be built");
    run->probe_count = self->count < FULL_SCENE ? job->probes / 16 : job->probes;
    /* A character meets so few triangles that the branch predictor could learn a thousand of them. */
    if (run->scene.is_level && job->probes == SHAPES) run->probe_count *= RAYS / SHAPES;
    run->probes = pool_allocate(&run->base.memory, run->probe_count, sizeof *run->probes);
    if (!times_build(job)) run->base.items = run->probe_count;
    random_state random = {2};
    const bool must_be_clear = job->content == OF_SPHERES || job->question == ASK_SWEEP;
    for (uint32_t i = 0; i < run->probe_count; i++) {
        uint32_t draws = 0;
        do
            run->probes[i] = tree_scene_probe(&run->scene, job->pattern, i, run->probe_count, &random);
        while (must_be_clear && ++draws < MOST_DRAWS && !tree_is_clear(run->own, &run->probes[i]));
    }
    return true;
}

static bool ask_all(void *state) {
    const tree_trial *const run = state;
    tree_asker *const ask = run->peer->ask[run->job->question];
    for (uint32_t k = 0; k < run->probe_count; k++)
        ask(run->tree, &run->probes[k]);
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
    [ASK_CONTACTS] = {0.02, 1e-3, 0.02},
};

/* The digest is always that of the library's answers. A peer has to come near each of them. */
static bool solve(void *state, answer *out) {
    const tree_trial *const run = state;
    const tree_question question = run->job->question;
    const tolerance allowed = tolerances[question];
    uint32_t outliers = 0;
    for (uint32_t i = 0; i < run->probe_count; i++) {
        const float own = carom_tree.ask[question](run->own, &run->probes[i]);
        const bool is_count = question == ASK_CAPSULE || question == ASK_FRUSTUM;
        uint32_t bits;
        memcpy(&bits, &own, sizeof bits);
        out->digest = digest_add(out->digest, is_count ? (uint64_t)own : own < INFINITY);
        out->detail = digest_add(out->detail, bits);
        if (run->tree == run->own || !run->peer->ask[question]) continue;
        const float other = run->peer->ask[question](run->tree, &run->probes[i]);
        outliers += other != own && !(fabsf(other - own) <= allowed.relative * fminf(own, other) + allowed.absolute);
    }
    return outliers <= ceil(allowed.outliers * run->probe_count) ||
           FAIL(run->base.why, "%u of its %u answers are not near the library's", (unsigned)outliers,
                (unsigned)run->probe_count);
}

static void report_bytes(void *state, measurement *out) {
    const tree_trial *const run = state;
    if (run->base.row->baseline) return;
    size_t bytes = 0;
    const carom_options options = memory_counting(NULL, &bytes);
    void *const tree = tree_create(&run->scene.input, &options);
    measurement_count(out, "bytes_per_shape", (double)bytes / run->scene.input.count);
    if (tree) carom_tree.destroy(tree);
}

static const trial_kind asking = {sizeof(tree_trial), start, NULL, ask_all, solve, NULL, finish};
static const trial_kind building = {sizeof(tree_trial), start, demolish, build, solve, report_bytes, finish};

static void add_peer(row_list *rows, const row *model, const tree_peer *peer) {
    const tree_job *const job = model->subject;
    if (peer->contents >> job->content & 1 && (times_build(job) || peer->ask[job->question]))
        rows_add_baseline(rows, model, &peer->about);
}

static void add_baselines(const run_settings *settings, row_list *rows, row model) {
    (void)settings;
    add_peer(rows, &model, &scan_peer);
    for (uint32_t i = 0; peer_at(i); i++)
        if (peer_at(i)->kind == TREE_PEER) add_peer(rows, &model, (const tree_peer *)peer_at(i));
}

static void plan(const run_settings *settings, row_list *rows, row model) {
    static const count_choices usual = {10000, {100000}, 1000}, points = {100000, {100000, 1000000}, 1000},
                               level = {100000, {100000}, 1000};
    model.min_iterations = 2;
    for (const tree_job *job = jobs; job < jobs + COUNT_OF(jobs); job++) {
        model.function = job->function;
        model.subject = job;
        model.title = job->title;
        model.kind = times_build(job) ? &building : &asking;
        model.threads = times_build(job) ? settings->threads : NULL;
        model.warm_ups = times_build(job) ? 0 : 1;
        shape_kind shape;
        /* Rays would lie in the plane of 2D triangles, where the peers find no hits. */
        if (settings->file && job->content == OF_TRIANGLES && settings_given_scene(settings, &model, &shape) &&
            shape == SHAPE_TRIANGLES && model.count > 0 && model.dimensions == 3)
            plan_work(settings, rows, &model);
        for (uint32_t cursor = 0; next_scene(FAMILY_TREES, &cursor, &model);) {
            const bool is_level = model.recipe->variant == TREE_LEVEL;
            if (contents[model.recipe->variant] != job->content || (is_level && job->pattern == CAMERA_RAYS)) continue;
            plan_scene(settings, rows, model, job->title && !is_level,
                       is_level                    ? &level
                       : job->content == OF_POINTS ? &points
                                                   : &usual);
        }
    }
}

static const figure ratios[] = {{"bytes each", .counter = "bytes_per_shape"}, {0}};

const suite tree_suite = {&asking,
                          plan,
                          add_baselines,
                          "Trees",
                          "nanoseconds for each query, or for each shape of a build",
                          NANOSECONDS_PER_ITEM,
                          .ratios = ratios};
