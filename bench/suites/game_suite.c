/* All that a game asks of the library in one frame, and each part's share of the time. An iteration is one frame. */
#include "common/stopwatch.h"
#include "scenes/game.h"
#include "suites/suite.h"

#include <math.h>
#include <string.h>

enum { STEP, RAYS, SWEEPS, CONTACTS, STAGES };

/* Room for the contacts of each body with the level. The average body has about 3. */
enum { CONTACTS_PER_BODY = 16 };

typedef struct game_trial {
    trial base;
    game scene;
    carom_bvh *level;
    carom_world *world;
    uint32_t *ids;

    /* The answers of the last frame. */
    carom_events events;
    carom_hit *ray_hits, *sweep_hits;
    carom_separation *pair_contacts; /* of enter, and then of stay */
    size_t pair_capacity;
    carom_proximity *level_contacts;
    size_t level_contact_count;

    double nanoseconds[STAGES]; /* over the timed frames */
} game_trial;

static bool start(void *state) {
    game_trial *const run = state;
    memory_pool *const memory = &run->base.memory;
    const game *const scene = &run->scene;
    run->scene = game_make(memory, run->base.row->count);
    const uint32_t corners = 3 * scene->triangle_count; /* more than there are bodies, so they serve as ids too */
    run->ids = pool_allocate(memory, corners, sizeof *run->ids);
    for (uint32_t i = 0; i < corners; i++)
        run->ids[i] = i;
    run->ray_hits = pool_allocate(memory, scene->character_count, RAYS_PER_CHARACTER * sizeof *run->ray_hits);
    run->sweep_hits = pool_allocate(memory, scene->character_count, sizeof *run->sweep_hits);
    run->level_contacts = pool_allocate(memory, scene->body_count, CONTACTS_PER_BODY * sizeof *run->level_contacts);
    carom_status status = carom_bvh_create_mesh(NULL, &scene->triangles->a.x, sizeof(carom_point), corners, run->ids,
                                                scene->triangle_count, &run->level);
    if (status == CAROM_OK) status = carom_world_create(NULL, &run->world);
    return library_succeeded(status, "the game's level and world", run->base.why);
}

static bool prepare(void *state) {
    game_advance(&((game_trial *)state)->scene);
    return true;
}

static carom_status step_world(game_trial *run) {
    const carom_status status = carom_world_put_each(run->world, run->ids, run->scene.bodies, run->scene.body_count);
    return status == CAROM_OK ? carom_world_step(run->world, &run->events) : status;
}

static carom_status cast_rays(game_trial *run) {
    return carom_bvh_raycast_batch(run->level, run->scene.rays, RAYS_PER_CHARACTER * run->scene.character_count, NULL,
                                   run->ray_hits);
}

static carom_status sweep_characters(game_trial *run) {
    return carom_bvh_sweep_batch(run->level, run->scene.sweeps, run->scene.character_count, NULL, run->sweep_hits);
}

/* Between the bodies, and of each with the level. */
static carom_status find_contacts(game_trial *run) {
    const carom_pairs enter = run->events.enter, stay = run->events.stay;
    const size_t capacity = (size_t)CONTACTS_PER_BODY * run->scene.body_count;
    run->pair_contacts = memory_reserve(run->pair_contacts, &run->pair_capacity, enter.count + stay.count + 1,
                                        sizeof *run->pair_contacts);
    carom_status status = carom_world_separation(run->world, enter, run->pair_contacts);
    if (status == CAROM_OK) status = carom_world_separation(run->world, stay, run->pair_contacts + enter.count);
    if (status == CAROM_OK)
        status = carom_bvh_separation_batch(run->level, run->scene.bodies, run->scene.body_count, GAME_MARGIN, NULL,
                                            run->level_contacts, capacity, &run->level_contact_count);
    return status == CAROM_OK && run->level_contact_count > capacity ? CAROM_LIMIT_EXCEEDED : status;
}

static const struct {
    const char *counter;
    carom_status (*run)(game_trial *run);
} stages[STAGES] = {[STEP] = {"stage_step_ns", step_world},
                    [RAYS] = {"stage_rays_ns", cast_rays},
                    [SWEEPS] = {"stage_sweeps_ns", sweep_characters},
                    [CONTACTS] = {"stage_contacts_ns", find_contacts}};

static bool step(void *state) {
    game_trial *const run = state;
    for (size_t stage = 0; stage < STAGES; stage++) {
        const uint64_t began = stopwatch_now();
        if (!library_succeeded(stages[stage].run(run), "the game's frame", run->base.why)) return false;
        if (run->base.timed_iterations) run->nanoseconds[stage] += (double)(stopwatch_now() - began);
    }
    return true;
}

/* The digest holds the touching pairs and the rays that hit. The other answers are rounded, and go in the detail. */
static bool solve(void *state, answer *out) {
    enum { FRAMES = 2 };
    game_trial *const run = state;
    if (!trial_iterate(&run->base, FRAMES)) return false;
    const size_t rays = (size_t)RAYS_PER_CHARACTER * run->scene.character_count;
    out->digest = digest_touching(&run->events);
    for (size_t i = 0; i < rays; i++)
        out->digest = digest_add(out->digest, run->ray_hits[i].t < INFINITY);
    out->detail = answer_of_separations(run->pair_contacts, run->events.enter.count + run->events.stay.count).detail;
    out->detail = digest_add_words(out->detail, run->ray_hits, rays * sizeof(carom_hit));
    out->detail = digest_add_words(out->detail, run->sweep_hits, run->scene.character_count * sizeof(carom_hit));
    out->detail =
        digest_add_words(out->detail, run->level_contacts, run->level_contact_count * sizeof(carom_proximity));
    return true;
}

/* The stages are timed by the wall clock, and then scaled to add up to the frame. */
static void report(void *state, measurement *out) {
    const game_trial *const run = state;
    double total = 0;
    for (size_t stage = 0; stage < STAGES; stage++)
        total += run->nanoseconds[stage];
    for (size_t stage = 0; stage < STAGES; stage++)
        measurement_count(out, stages[stage].counter, out->nanoseconds * run->nanoseconds[stage] / fmax(total, 1));
    measurement_count(out, "pairs", (double)(run->events.enter.count + run->events.stay.count));
    measurement_count(out, "level_contacts", (double)run->level_contact_count);
}

static void finish(void *state) {
    const game_trial *const run = state;
    carom_world_destroy(run->world);
    carom_bvh_destroy(run->level);
    free(run->pair_contacts);
}

static void plan(const run_settings *settings, row_list *rows, row model) {
    static const count_choices counts = {1000, {1000, 25000}, 200};
    model.function = "game_frame";
    model.title = "a game's frame";
    model.family = FAMILY_GAMES;
    model.warm_ups = 2;
    model.min_iterations = 4;
    row_set_scene(&model, "game", 3);
    plan_scene(settings, rows, model, true, &counts);
}

/* Each counter is a median of its own, so the shares are taken of their sum. */
static double percent_in(const row *self, size_t chosen) {
    double total = 0;
    for (size_t stage = 0; stage < STAGES; stage++)
        total += row_counter(self, stages[stage].counter);
    return 100 * row_counter(self, stages[chosen].counter) / total;
}

#define DEFINE_SHARE(name, stage)                                                                                      \
    static double name(const row_list *rows, const row *self) {                                                        \
        (void)rows;                                                                                                    \
        return percent_in(self, stage);                                                                                \
    }

DEFINE_SHARE(step_share, STEP)
DEFINE_SHARE(ray_share, RAYS)
DEFINE_SHARE(sweep_share, SWEEPS)
DEFINE_SHARE(contact_share, CONTACTS)

static const trial_kind kind = {sizeof(game_trial), start, prepare, step, solve, report, finish};
static const figure counts[] = {{"pairs", .counter = "pairs"}, {"level contacts", .counter = "level_contacts"}, {0}};
static const figure shares[] = {{"step", .value = step_share},
                                {"rays", .value = ray_share},
                                {"sweeps", .value = sweep_share},
                                {"contacts", .value = contact_share},
                                {0}};

const suite game_suite = {&kind,
                          plan,
                          NULL,
                          "Game",
                          "microseconds per frame",
                          MICROSECONDS,
                          counts,
                          "percent of the frame",
                          shares,
                          .details_are_shares = true};
