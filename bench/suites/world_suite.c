/* Whole frames through the world, edits and step together, beside the peers that also follow objects over time. */
#include "common/stopwatch.h"
#include "scenes/playback.h"
#include "suites/peer_trial.h"
#include "suites/summary.h"

#include <math.h>
#include <string.h>

enum { WARM_FRAMES = 40 /* enough for unchanged objects to become still */, MIN_FRAMES = 60, SOAK_FRAMES = 100000 };

typedef struct frame_time {
    double nanoseconds; /* the mean over the passes, so that the worst frame is never quicker than the mean frame */
    uint32_t number;
} frame_time;

static int compare_times(const void *a, const void *b) {
    const double first = ((const frame_time *)a)->nanoseconds, second = ((const frame_time *)b)->nanoseconds;
    return (first > second) - (first < second);
}

typedef struct world_trial {
    trial base;
    playback *player;
    playback_result stepped;

    /* Over the timed frames. */
    uint64_t frames;
    double nanoseconds, put, prepare, find, events;
    uint64_t early_bytes; /* a tenth of the way through */
    frame_time *times;    /* one for each frame. A short recording is played in several passes. */
    uint64_t time_count;
} world_trial;

/* A recording starts again in an empty world. Loading its first frame is timed only if there is no other. */
static bool prepare(void *state) {
    world_trial *const run = state;
    if (!trial_next_frame(&run->base)) return false;
    const scene_facts *const facts = scene_describe(run->base.source);
    run->base.untimed = run->base.restarted && facts->frames > 1;
    if (!run->base.restarted) return true;
    playback_destroy(run->player);
    run->player = playback_create(facts, run->base.row->threads, run->base.why);
    return run->player != NULL;
}

static uint64_t frames_in_a_pass(const scene_facts *facts) { return facts->frames > 1 ? facts->frames - 1 : 1; }

/* share_run is the share of the frame's times during which the thread was not preempted. */
static void add_frame(world_trial *run, double share_run) {
    const playback_result *stepped = &run->stepped;
    const double nanoseconds = (double)stepped->nanoseconds * share_run;
    if (!run->times) {
        const uint64_t pass = frames_in_a_pass(scene_describe(run->base.source));
        run->time_count = pass < run->base.timed_iterations ? pass : run->base.timed_iterations;
        run->times = pool_allocate(&run->base.memory, run->time_count, sizeof *run->times);
    }
    run->nanoseconds += nanoseconds;
    run->put += (double)stepped->put_nanoseconds * share_run;
    run->prepare += (double)stepped->statistics.prepare_ticks * share_run;
    run->find += (double)stepped->statistics.find_ticks * share_run;
    run->events += (double)stepped->statistics.events_ticks * share_run;
    if (run->frames == run->base.timed_iterations / 10) run->early_bytes = stepped->statistics.bytes;
    const uint64_t passes = run->frames / run->time_count + 1;
    frame_time *const kept = &run->times[run->frames++ % run->time_count];
    kept->nanoseconds += (nanoseconds - kept->nanoseconds) / (double)passes;
    kept->number = run->base.shapes.number;
}

/* The playback times the library's calls alone, without its own search for the edits. */
static bool step(void *state) {
    world_trial *const run = state;
    const stopwatch watch = stopwatch_start();
    if (!playback_step(run->player, &run->base.shapes, &run->stepped, run->base.why)) return false;
    if (run->base.timed_iterations && !run->base.untimed)
        add_frame(run, fmin(1, (double)stopwatch_read(watch) / (double)run->stepped.nanoseconds));
    return true;
}

/* The digest is that of the frame at which peers are checked, or of a recording's last. */
static bool solve(void *state, answer *out) {
    world_trial *const run = state;
    const scene *const file = run->base.row->file;
    const uint32_t frames = file ? scene_describe(file)->frames : WARM_FRAMES;
    while (run->base.frames_given < frames) {
        if (!trial_iterate(&run->base, 1)) return false;
        out->detail = digest_add_events(out->detail, &run->stepped.events);
        if (run->base.frames_given == (file ? frames : CHECKED_FRAMES))
            out->digest = digest_touching(&run->stepped.events);
    }
    return true;
}

static void report(void *state, measurement *out) {
    const world_trial *const run = state;
    const double frames = (double)run->frames;
    const carom_world_statistics *last = &run->stepped.statistics;
    qsort(run->times, run->time_count, sizeof *run->times, compare_times);
    const frame_time median = run->times[run->time_count / 2], worst = run->times[run->time_count - 1];
    out->nanoseconds = run->nanoseconds / frames;
    measurement_count(out, "stage_put_ns", run->put / frames);
    measurement_count(out, "stage_prepare_ns", run->prepare / frames);
    measurement_count(out, "stage_find_ns", run->find / frames);
    measurement_count(out, "stage_events_ns", run->events / frames);
    measurement_count(out, "median_frame_ns", median.nanoseconds);
    measurement_count(out, "worst_frame_ns", worst.nanoseconds);
    if (run->base.row->file) measurement_count(out, "worst_frame", worst.number);
    measurement_count(out, "objects", (double)last->objects);
    measurement_count(out, "awake", (double)last->awake);
    measurement_count(out, "pairs", (double)last->pairs);
    if (!run->early_bytes) return;
    measurement_count(out, "bytes", (double)last->bytes);
    measurement_count(out, "bytes_growth", (double)last->bytes / (double)run->early_bytes);
}

static void finish(void *state) { playback_destroy(((world_trial *)state)->player); }

/* Of the built-in peers, those that keep fat pairs follow objects over time. They are too slow to be worth running
 * where objects jump, come and go, or nearly all rest. */
static void add_baselines(const run_settings *settings, row_list *rows, row model) {
    const bool with_peers =
        !model.file && list_has("uniform,uniform-2d,pile,sleepy,slow,slow-fast5,clusters,fountain", model.scene);
    for (uint32_t i = 0; with_peers && peer_at(i); i++) {
        const broadphase_peer *const peer = (const broadphase_peer *)peer_at(i);
        if (peer_at(i)->kind == BROADPHASE_PEER && peer->traits & PEER_KEEPS_FAT_PAIRS)
            peer_add_rows(settings, rows, model, peer);
    }
    if (settings->user_peer) peer_add_rows(settings, rows, model, settings->user_peer);
}

static void plan(const run_settings *settings, row_list *rows, row model) {
    static const char usual_scenes[] =
        "uniform,pile,sleepy,slow,slow-fast5,clusters,fountain,teleport,churn,movers,uniform-2d";
    static const count_choices usual = {10000, {10000, 100000}, 1000}, movers = {11000, {11000, 1001000}, 3000};
    model.function = "world_step";
    model.title = "world step";
    model.threads = settings->threads;
    model.warm_ups = settings->file ? 0 : WARM_FRAMES - 1;
    model.min_iterations = settings->file ? frames_in_a_pass(scene_describe(settings->file)) : MIN_FRAMES;
    if (settings->file && scene_describe(settings->file)->frames == 1) model.min_iterations = 5;
    row given = model;
    shape_kind shape;
    if (settings_given_scene(settings, &given, &shape) && shape != SHAPE_LINES &&
        (given.file || !list_has(usual_scenes, given.scene)))
        plan_work(settings, rows, &given);
    for (const char *list = usual_scenes; next_listed_scene(&list, &model);)
        plan_scene(settings, rows, model, list_has("uniform,sleepy,churn", model.scene),
                   model.recipe->movers ? &movers : &usual);

    row soak = {.function = "world_soak",
                .scene = "churn",
                .count = 250,
                .suite = model.suite,
                .kind = model.kind,
                .library_target = widest_target(),
                .dimensions = 3,
                .warm_ups = model.warm_ups,
                .min_iterations = SOAK_FRAMES};
    if (settings->covers == COVER_FULL && !settings->count && settings_want_scene(settings, &soak, false))
        rows_add(rows, &soak, "%s", soak.library_target);
}

static double cost_beside_broadphase(const row_list *rows, const row *self) {
    row like = *self;
    like.function = "broadphase_find";
    return row_time(self) / row_time(rows_find(rows, &like, self->target));
}

/* The same movers among the fewest still objects. */
static double cost_beside_small_level(const row_list *rows, const row *self) {
    row like = *self;
    like.count = 11000;
    return strcmp(self->scene, "movers") ? NAN : row_time(self) / row_time(rows_find(rows, &like, self->target));
}

static double worst_over_median(const row_list *rows, const row *self) {
    (void)rows;
    return row_counter(self, "worst_frame_ns") / row_counter(self, "median_frame_ns");
}

/* Each pair is allowed 64 bytes, and the rest is put down to the objects. */
static double bytes_per_object(const row_list *rows, const row *self) {
    (void)rows;
    return (row_counter(self, "bytes") - 64 * row_counter(self, "pairs")) / row_counter(self, "objects");
}

static const trial_kind kind = {sizeof(world_trial), NULL, prepare, step, solve, report, finish};

static const figure ratios[] = {
    {"cost/broadphase", .value = cost_beside_broadphase},
    {"cost/uniform", .value = summary_time_beside_uniform},
    {"cost/11000", .value = cost_beside_small_level},
    {"worst/median", .value = worst_over_median},
    {"bytes/object", .value = bytes_per_object},
    {"bytes growth", .counter = "bytes_growth"},
    {0},
};

static const figure stages[] = {
    {"put", .counter = "stage_put_ns", .scale = 1e-3},
    {"prepare", .counter = "stage_prepare_ns", .scale = 1e-3},
    {"find", .counter = "stage_find_ns", .scale = 1e-3},
    {"events", .counter = "stage_events_ns", .scale = 1e-3},
    {"median frame", .counter = "median_frame_ns", .scale = 1e-3},
    {"worst frame", .counter = "worst_frame_ns", .scale = 1e-3},
    {"its number", .counter = "worst_frame"},
    {0},
};

const suite world_suite = {&kind,
                           plan,
                           add_baselines,
                           "World",
                           "microseconds per frame, edits and step together",
                           MICROSECONDS,
                           ratios,
                           "microseconds in each stage",
                           stages,
                           false};
