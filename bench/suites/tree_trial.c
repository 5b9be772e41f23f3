#include "suites/tree_trial.h"

#include <math.h>
#include <string.h>

typedef struct tree_trial {
    trial base;
    const tree_job *job;
    tree_scene scene;
    tree_probe *probes;
    uint32_t probe_count;
    void *own;             /* the library's tree, which chooses the probes and checks the answers */
    const tree_peer *peer; /* carom_tree, unless the row has a baseline */
    void *tree;            /* the peer's */
    tree_batch batch;      /* of the probes; empty if they are asked one by one */

    /* The next iteration's moves. */
    random_state random;
    uint32_t *moved;
    prop_place *places;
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

/* A peer's row builds the library's tree only if it needs that. */
static bool need_own_tree(tree_trial *run) {
    if (!run->own) run->own = run->base.row->baseline ? tree_create(&run->scene.input, NULL) : run->tree;
    return run->own || FAIL(run->base.why, "the library's tree could not be built");
}

/* Peers differ on a ray or a sweep that starts in a shape, so those are drawn again. A small scene gets fewer probes.
 */
static bool draw_probes(tree_trial *run) {
    enum { MOST_DRAWS = 100, FULL_SCENE = 10000 };
    const tree_job *const job = run->job;
    const bool is_solid = !run->scene.input.indices && !run->scene.input.prop;
    const bool must_be_clear = job->question == ASK_SWEEP || is_body_sweep(job->question) ||
                               (is_solid && (job->question == ASK_CLOSEST || job->question == ASK_ANY));
    if (must_be_clear && !need_own_tree(run)) return false;
    run->probe_count = run->base.row->count < FULL_SCENE ? job->probes / 16 : job->probes;
    /* A character meets so few triangles that the branch predictor could learn a thousand of them. */
    if (run->scene.is_level && job->probes == SHAPES) run->probe_count *= RAYS / SHAPES;
    run->probes = pool_allocate(&run->base.memory, run->probe_count, sizeof *run->probes);
    random_state random = {2};
    for (uint32_t i = 0; i < run->probe_count; i++) {
        uint32_t draws = 0;
        do
            run->probes[i] = tree_scene_probe(&run->scene, job->pattern, i, run->probe_count, &random);
        while (must_be_clear && ++draws < MOST_DRAWS && !tree_is_clear(run->own, &run->probes[i], job->question));
    }
    return true;
}

static bool start(void *state) {
    tree_trial *const run = state;
    const row *const self = run->base.row;
    const tree_job *const job = run->job = self->subject;
    run->peer = self->baseline ? (const tree_peer *)self->baseline : &carom_tree;
    if (!trial_fullest_frame(&run->base)) return false;
    run->scene = tree_scene_make(&run->base, job->content);
    if (!build(run) || !draw_probes(run)) return false;
    if (job->work != BUILD) run->base.items = run->probe_count;
    if (call_size_of(job) && run->peer->ask_batch)
        run->batch =
            tree_batch_make(&run->base.memory, job->question, run->probes, run->probe_count, call_size_of(job));
    return true;
}

/* answers may be NULL. */
static void ask_probes(const tree_trial *run, float *answers) {
    tree_asker *const ask = run->peer->ask[run->job->question];
    if (run->batch.count) {
        run->peer->ask_batch(run->tree, &run->batch, answers);
        return;
    }
    for (uint32_t i = 0; i < run->probe_count; i++) {
        const float given = ask(run->tree, &run->probes[i]);
        if (answers) answers[i] = given;
    }
}

static bool ask_all(void *state) {
    ask_probes(state, NULL);
    return true;
}

/* How far a peer's answer may be from ours, and for what share of the probes it may be further. Rounding decides
 * whether a ray that grazes a shape hits it. Bullet's GJK stops at a fixed distance, and so differs more. */
typedef struct tolerance {
    double relative, absolute, outliers;
} tolerance;

static const tolerance tolerances[TREE_QUESTIONS] = {
    [ASK_CLOSEST] = {1e-3, 1e-4, 0.002},    [ASK_ANY] = {0, 0, 0.002},
    [ASK_CAPSULE] = {0.05, 1, 0.02},        [ASK_SWEEP] = {0, 0.01, 0.02},
    [ASK_NEAREST] = {1e-5, 0, 0},           [ASK_FRUSTUM] = {0, 0, 0},
    [ASK_CONTACTS] = {0.02, 1e-3, 0.02},    [ASK_SPHERE_SWEEP] = {0, 0.01, 0.002},
    [ASK_CAPSULE_SWEEP] = {0, 0.01, 0.002}, [ASK_AABB_SWEEP] = {0, 0.01, 0.002},
    [ASK_OBB_SWEEP] = {0, 0.01, 0.002},
};

/* The digest is always that of the library's single calls. Its batches have to give the same answers, and a peer has to
 * come near each of them. */
static bool solve(void *state, answer *out) {
    tree_trial *const run = state;
    if (!need_own_tree(run)) return false;
    const tree_question question = run->job->question;
    const baseline *const rival = run->base.row->baseline;
    const tolerance allowed = rival && rival->kind == TREE_PEER ? tolerances[question] : (tolerance){0, 0, 0};
    const bool is_count =
        question == ASK_CAPSULE || question == ASK_BOX || question == ASK_SPHERE || question == ASK_FRUSTUM;
    const bool is_compared = run->batch.count || (rival && run->peer->ask[question]);
    float *const answers = pool_allocate(&run->base.memory, run->probe_count, sizeof *answers);
    if (is_compared) ask_probes(run, answers);
    uint32_t outliers = 0;
    for (uint32_t i = 0; i < run->probe_count; i++) {
        const float own = carom_tree.ask[question](run->own, &run->probes[i]), other = is_compared ? answers[i] : own;
        uint32_t bits;
        memcpy(&bits, &own, sizeof bits);
        out->digest = digest_add(out->digest, is_count ? (uint64_t)own : own < INFINITY);
        out->detail = digest_add(out->detail, bits);
        outliers += other != own && !(fabsf(other - own) <= allowed.relative * fminf(own, other) + allowed.absolute);
    }
    return outliers <= ceil(allowed.outliers * run->probe_count) ||
           FAIL(run->base.why, "%u of its %u answers are not near the library's", (unsigned)outliers,
                (unsigned)run->probe_count);
}

/* An iteration is a hundred frames. In each, a hundred random props go to within half a unit of their first places. */
enum { MOVES_IN_CALL = 100, MOVE_COUNT = 100 * MOVES_IN_CALL };

static bool draw_moves(void *state) {
    tree_trial *const run = state;
    if (!run->moved) {
        run->moved = pool_allocate(&run->base.memory, MOVE_COUNT, sizeof *run->moved);
        run->places = pool_allocate(&run->base.memory, MOVE_COUNT, sizeof *run->places);
    }
    run->base.items = MOVE_COUNT;
    for (uint32_t i = 0; i < MOVE_COUNT; i++) {
        run->moved[i] = random_below(&run->random, run->scene.input.place_count);
        run->places[i] = run->scene.input.places[run->moved[i]];
        for (size_t k = 0; k < 3; k++)
            run->places[i].transform[k][3] += random_float(&run->random, -0.5, 0.5);
    }
    return true;
}

static bool move_props(void *state) {
    const tree_trial *const run = state;
    carom_status status = CAROM_OK;
    for (uint32_t first = 0; first < MOVE_COUNT && status == CAROM_OK; first += MOVES_IN_CALL)
        status = tree_move_props(run->tree, run->moved + first, run->places + first, MOVES_IN_CALL);
    return library_succeeded(status, "carom_bvh_move_instances", run->base.why);
}

static bool solve_after_moves(void *state, answer *out) { return trial_iterate(state, 1) && solve(state, out); }

static void report_bytes(void *state, measurement *out) {
    const tree_trial *const run = state;
    if (run->base.row->baseline) return;
    size_t bytes = 0;
    const carom_options options = memory_counting(NULL, &bytes);
    void *const tree = tree_create(&run->scene.input, &options);
    measurement_count(out, "bytes_per_shape", (double)bytes / run->scene.input.count);
    if (tree) carom_tree.destroy(tree);
}

const trial_kind tree_asking = {sizeof(tree_trial), start, NULL, ask_all, solve, NULL, finish};
const trial_kind tree_building = {sizeof(tree_trial), start, demolish, build, solve, report_bytes, finish};
const trial_kind tree_moving = {sizeof(tree_trial), start, draw_moves, move_props, solve_after_moves, NULL, finish};
