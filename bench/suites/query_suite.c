/* Queries and rays into a world, beside Bullet's tree. An iteration makes PROBES queries. */
#include "common/memory.h"
#include "common/stopwatch.h"
#include "scenes/finder.h"
#include "scenes/generator.h"
#include "scenes/playback.h"
#include "suites/kernels/shapes.h"
#include "suites/peer_trial.h"
#include "suites/summary.h"

enum { PROBES = 4096, SETTLING_STEPS = 40 };

/* A probe meets about 7 of the usual boxes; a ray meets about 4. */
static const float probe_half_size = 1, ray_length = 10;

typedef struct trial {
    frame_loop loop;
    playback *player;
    peer_trial other; /* its peer is NULL for the library */
    carom_ray rays[PROBES];
    uint32_t capacity, *ids;
    carom_ray_hit *hits;
} trial;

/* Makes one query, and leaves what was found in run->ids, or in run->hits for rays. */
typedef carom_status query_runner(trial *run, carom_ray ray, uint32_t *found);

static carom_status query_point(trial *run, carom_ray ray, uint32_t *found) {
    const carom_point point = {ray.origin[0], ray.origin[1], ray.origin[2]};
    return carom_world_query_point(playback_world(run->player), point, CAROM_ALL_LAYERS, run->ids, run->capacity,
                                   found);
}

static carom_status query_aabb(trial *run, carom_ray ray, uint32_t *found) {
    carom_aabb probe;
    for (int axis = 0; axis < 3; axis++) {
        probe.min[axis] = ray.origin[axis] - probe_half_size;
        probe.max[axis] = ray.origin[axis] + probe_half_size;
    }
    if (!run->other.peer)
        return carom_world_query_aabb(playback_world(run->player), probe, CAROM_ALL_LAYERS, run->ids, run->capacity,
                                      found);
    *found = run->other.peer->queries->query_aabb(run->other.state, probe, run->ids);
    return CAROM_OK;
}

static carom_status query_sphere(trial *run, carom_ray ray, uint32_t *found) {
    const carom_sphere probe = {ray.origin[0], ray.origin[1], ray.origin[2], probe_half_size};
    return carom_world_query_sphere(playback_world(run->player), probe, CAROM_ALL_LAYERS, run->ids, run->capacity,
                                    found);
}

static carom_status query_closest(trial *run, carom_ray ray, uint32_t *found) {
    carom_status status = CAROM_OK;
    if (run->other.peer)
        run->hits[0] = run->other.peer->queries->raycast_closest(run->other.state, ray);
    else
        status = carom_world_raycast_closest(playback_world(run->player), ray, CAROM_ALL_LAYERS, run->hits);
    *found = run->hits[0].t < INFINITY;
    return status;
}

static carom_status query_any(trial *run, carom_ray ray, uint32_t *found) {
    bool hit = false;
    const carom_status status = carom_world_raycast_any(playback_world(run->player), ray, CAROM_ALL_LAYERS, &hit);
    *found = hit;
    return status;
}

static carom_status query_all(trial *run, carom_ray ray, uint32_t *found) {
    return carom_world_raycast_all(playback_world(run->player), ray, CAROM_ALL_LAYERS, run->hits, run->capacity, found);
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
static bool fill_world(trial *run, const row *self, failure *why) {
    if (!frame_loop_open(&run->loop, self, why)) return false;
    run->player = playback_create(scene_describe(run->loop.source), NULL, why);
    bool going = run->player != NULL;
    frame shapes = {0};
    for (int i = 0; i < SETTLING_STEPS + CHECKED_FRAMES && going; i++) {
        if (i == 0 || i > SETTLING_STEPS)
            shapes = frame_loop_next(&run->loop);
        else
            shapes.changed = 0;
        playback_result stepped;
        going = playback_step(run->player, &shapes, &stepped, why);
    }
    return going;
}

static void finish(trial *run) {
    if (run->other.state) peer_trial_finish(&run->other);
    playback_destroy(run->player);
    frame_loop_close(&run->loop);
    free(run->ids);
    free(run->hits);
    free(run);
}

static trial *start(const row *self, failure *why) {
    trial *run = memory_allocate(1, sizeof *run);
    run->capacity = self->count;
    run->ids = memory_allocate(run->capacity, sizeof *run->ids);
    run->hits = memory_allocate(run->capacity, sizeof *run->hits);
    random_state random = {1};
    const double side = generator_side(3, self->count);
    for (int i = 0; i < PROBES; i++) {
        for (int axis = 0; axis < 3; axis++)
            run->rays[i].origin[axis] = random_float(&random, 0, side);
        draw_direction(&random, true, run->rays[i].direction);
        run->rays[i].max_t = ray_length;
    }
    if (!(self->baseline ? peer_trial_start(&run->other, self, why) : fill_world(run, self, why))) {
        finish(run);
        return NULL;
    }
    if (self->baseline) run->other.peer->queries->prepare(run->other.state);
    return run;
}

/* The digest holds the ids in any order. A peer's t is inexact, so that goes in the detail. */
static bool solve(const row *self, answer *out, failure *why) {
    const query_kind *kind = self->subject;
    trial *run = start(self, why);
    if (!run) return false;
    bool going = true;
    for (int i = 0; i < PROBES && going; i++) {
        uint32_t found = 0;
        uint64_t sum = 0;
        going = library_succeeded(kind->run(run, run->rays[i], &found), kind->function, why);
        for (uint32_t k = 0; k < found; k++) {
            const uint32_t id = run->ids[k] | run->hits[k].id; /* one of the two lists stays zero */
            sum += digest_add(0, id);
            out->detail = digest_add(digest_add(out->detail, id), (uint64_t)(run->hits[k].t * 0x1p58));
        }
        out->digest = digest_add(out->digest, sum);
    }
    finish(run);
    return going;
}

static uint64_t run_every_probe(const query_kind *kind, trial *run) {
    uint64_t total = 0;
    for (int i = 0; i < PROBES; i++) {
        uint32_t found = 0;
        kind->run(run, run->rays[i], &found);
        total += found;
    }
    return total;
}

static bool measure(const row *self, uint64_t iterations, measurement *out, failure *why) {
    trial *run = start(self, why);
    if (!run) return false;
    measurement_count(out, "found_per_probe", (double)run_every_probe(self->subject, run) / PROBES);
    const stopwatch watch = stopwatch_start();
    for (uint64_t i = 0; i < iterations; i++)
        run_every_probe(self->subject, run);
    out->nanoseconds = (double)stopwatch_read(watch) / (double)iterations;
    out->items = PROBES;
    finish(run);
    return true;
}

static const row_methods methods = {solve, measure};

static void add_rows(const run_settings *settings, row_list *rows, const row *model) {
    rows_add_targets(rows, model, NULL);
    if (settings->covers == COVER_CHECK || !((const query_kind *)model->subject)->title) return;
    for (const broadphase_peer *const *peer = broadphase_peers; *peer; peer++)
        if ((*peer)->queries && peer_suits(*peer, model)) rows_add(rows, model, "%s", (*peer)->name)->baseline = *peer;
}

static void plan(const run_settings *settings, row_list *rows) {
    static const char *const scenes[] = {"movers", "uniform"};
    static const count_choices counts = {{10000}, {10000, 100000}, 2000};
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        for (size_t k = 0; k < COUNT_OF(scenes); k++) {
            row model = {.function = queries[i].function, .methods = &methods, .subject = &queries[i]};
            model.min_iterations = 3;
            model.title = queries[i].title;
            row_set_scene(&model, scenes[k], 3);
            if (!settings_want_scene(settings, &model, k == 0 && queries[i].title)) continue;
            for (uint32_t size = 0; (model.count = settings_count(settings, &counts, size)) != 0; size++)
                add_rows(settings, rows, &model);
        }
}

static double over_bullet(const row_list *rows, const row *self) { return summary_speedup(rows, self, "bullet"); }

static void print(const run_settings *settings, const row_list *rows) {
    static const figure figures[] = {{"found", .counter = "found_per_probe", .scale = 1},
                                     {"x bullet", .value = over_bullet}};
    summary_print_targets(rows, &methods, "Queries: nanoseconds each", NANOSECONDS_PER_ITEM);
    summary_print_figures(settings, rows, &methods, "Queries: ratios", figures, COUNT_OF(figures));
}

const suite query_suite = {plan, print};
