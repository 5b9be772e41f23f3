/* Queries and rays into a world, beside Bullet's tree. An iteration makes PROBES queries. */
#include "scenes/generator.h"
#include "scenes/playback.h"
#include "suites/kernels/shapes.h"
#include "suites/peer_trial.h"

#include <string.h>

enum { PROBES = 4096, SETTLING_STEPS = 40 };

/* A probe meets about 7 of the usual boxes; a ray meets about 4. */
static const float probe_half_size = 1, ray_length = 10;

typedef struct query_trial {
    peer_trial other; /* for the library, only its base is used */
    playback *player;
    const carom_world *world;
    carom_ray rays[PROBES];
    uint32_t capacity, *ids;
    carom_ray_hit *hits;
    uint64_t found; /* in the last iteration */
} query_trial;

/* Makes one query, and leaves what was found in run->ids, or in run->hits for rays. */
typedef carom_status query_runner(query_trial *run, carom_ray ray, uint32_t *found);

static carom_status query_point(query_trial *run, carom_ray ray, uint32_t *found) {
    const carom_point point = {ray.origin[0], ray.origin[1], ray.origin[2]};
    return carom_world_query_point(run->world, point, CAROM_ALL_LAYERS, run->ids, run->capacity, found);
}

static carom_status query_aabb(query_trial *run, carom_ray ray, uint32_t *found) {
    carom_aabb probe;
    for (int axis = 0; axis < 3; axis++) {
        probe.min[axis] = ray.origin[axis] - probe_half_size;
        probe.max[axis] = ray.origin[axis] + probe_half_size;
    }
    if (!run->other.peer)
        return carom_world_query_aabb(run->world, probe, CAROM_ALL_LAYERS, run->ids, run->capacity, found);
    *found = run->other.peer->queries->query_aabb(run->other.state, probe, run->ids);
    return CAROM_OK;
}

static carom_status query_sphere(query_trial *run, carom_ray ray, uint32_t *found) {
    const carom_sphere probe = {ray.origin[0], ray.origin[1], ray.origin[2], probe_half_size};
    return carom_world_query_sphere(run->world, probe, CAROM_ALL_LAYERS, run->ids, run->capacity, found);
}

static carom_status query_closest(query_trial *run, carom_ray ray, uint32_t *found) {
    carom_status status = CAROM_OK;
    if (run->other.peer)
        run->hits[0] = run->other.peer->queries->raycast_closest(run->other.state, ray);
    else
        status = carom_world_raycast_closest(run->world, ray, CAROM_ALL_LAYERS, run->hits);
    *found = run->hits[0].t < INFINITY;
    return status;
}

static carom_status query_any(query_trial *run, carom_ray ray, uint32_t *found) {
    bool hit = false;
    const carom_status status = carom_world_raycast_any(run->world, ray, CAROM_ALL_LAYERS, &hit);
    *found = hit;
    return status;
}

static carom_status query_all(query_trial *run, carom_ray ray, uint32_t *found) {
    return carom_world_raycast_all(run->world, ray, CAROM_ALL_LAYERS, run->hits, run->capacity, found);
}

typedef struct query_kind {
    const char *function;
    query_runner *run;
    const char *title; /* NULL unless peers also make this query */
} query_kind;

static const query_kind queries[] = {
    {"world_query_point", query_point, NULL},   {"world_query_aabb", query_aabb, "4096 box queries"},
    {"world_query_sphere", query_sphere, NULL}, {"world_raycast_closest", query_closest, "4096 rays"},
    {"world_raycast_any", query_any, NULL},     {"world_raycast_all", query_all, NULL},
};

/* Steps the world to the frame at which a peer is checked. The first frame is repeated until still objects rest. */
static bool fill_world(query_trial *run, trial *base) {
    if (!trial_next_frame(base)) return false;
    run->player = playback_create(scene_describe(base->source), NULL, base->why);
    if (!run->player) return false;
    run->world = playback_world(run->player);
    for (int i = 0; i < SETTLING_STEPS + CHECKED_FRAMES; i++) {
        playback_result stepped;
        if (i > SETTLING_STEPS && !trial_next_frame(base)) return false;
        if (!playback_step(run->player, &base->shapes, &stepped, base->why)) return false;
        base->shapes.changed = 0;
    }
    return true;
}

static bool fill_peer(peer_trial *other) {
    if (!peer_trial_kind.start(other)) return false;
    for (int i = 0; i < CHECKED_FRAMES; i++)
        if (!peer_trial_kind.prepare(other) || !peer_trial_kind.step(other)) return false;
    other->peer->queries->prepare(other->state);
    return true;
}

static bool start(void *state) {
    query_trial *const run = state;
    trial *const base = state;
    run->capacity = base->row->count;
    run->ids = pool_allocate(&base->memory, run->capacity, sizeof *run->ids);
    run->hits = pool_allocate(&base->memory, run->capacity, sizeof *run->hits);
    random_state random = {1};
    const double side = generator_side(3, run->capacity);
    for (int i = 0; i < PROBES; i++) {
        for (int axis = 0; axis < 3; axis++)
            run->rays[i].origin[axis] = random_float(&random, 0, side);
        draw_direction(&random, true, run->rays[i].direction);
        run->rays[i].max_t = ray_length;
    }
    const bool filled = base->row->baseline ? fill_peer(&run->other) : fill_world(run, base);
    base->items = PROBES;
    return filled;
}

static bool step(void *state) {
    query_trial *const run = state;
    query_runner *const query = ((const query_kind *)run->other.base.row->subject)->run;
    run->found = 0;
    for (int i = 0; i < PROBES; i++) {
        uint32_t found = 0;
        query(run, run->rays[i], &found);
        run->found += found;
    }
    return true;
}

/* The digest holds the ids in any order. A peer's t is inexact, so that goes in the detail. */
static bool solve(void *state, answer *out) {
    query_trial *const run = state;
    const query_kind *const query = run->other.base.row->subject;
    for (int i = 0; i < PROBES; i++) {
        uint32_t found = 0;
        uint64_t sum = 0;
        if (!library_succeeded(query->run(run, run->rays[i], &found), query->function, run->other.base.why))
            return false;
        for (uint32_t k = 0; k < found; k++) {
            const uint32_t id = run->ids[k] | run->hits[k].id; /* one of the two lists stays zero */
            sum += digest_add(0, id);
            out->detail = digest_add(digest_add(out->detail, id), (uint64_t)(run->hits[k].t * 0x1p58));
        }
        out->digest = digest_add(out->digest, sum);
    }
    return true;
}

static void report(void *state, measurement *out) {
    measurement_count(out, "found_per_probe", (double)((const query_trial *)state)->found / PROBES);
}

static void finish(void *state) {
    query_trial *const run = state;
    if (run->other.peer) peer_trial_kind.finish(&run->other);
    playback_destroy(run->player);
}

static void add_baselines(const run_settings *settings, row_list *rows, row model) {
    (void)settings;
    for (uint32_t i = 0; model.title && peer_at(i); i++) {
        const broadphase_peer *const peer = (const broadphase_peer *)peer_at(i);
        if (peer_at(i)->kind == BROADPHASE_PEER && peer->queries && peer_suits(peer, &model))
            rows_add_baseline(rows, &model, peer_at(i));
    }
}

static void plan(const run_settings *settings, row_list *rows, row model) {
    static const count_choices counts = {10000, {10000, 100000}, 2000};
    model.warm_ups = 1;
    model.min_iterations = 3;
    for (const query_kind *query = queries; query < queries + COUNT_OF(queries); query++) {
        model.function = query->function;
        model.title = query->title;
        model.subject = query;
        for (const char *list = "movers,uniform"; next_listed_scene(&list, &model);)
            plan_scene(settings, rows, model, query->title && !strcmp(model.scene, "movers"), &counts);
    }
}

static const trial_kind kind = {sizeof(query_trial), start, NULL, step, solve, report, finish};
static const figure ratios[] = {{"found", .counter = "found_per_probe"}, {0}};

const suite query_suite = {&kind,           plan, add_baselines, "Queries", "nanoseconds each", NANOSECONDS_PER_ITEM,
                           .ratios = ratios};
