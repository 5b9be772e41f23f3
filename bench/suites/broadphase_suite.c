/* The broadphase on each target, beside its peers. An iteration is one frame. */
#include "suites/peer_trial.h"
#include "suites/summary.h"

#include <math.h>
#include <string.h>

enum { MAX_SMALL_COUNT = 256, MIN_FRAMES = 5 };

static const baseline all_pairs_baseline = {.name = "all-pairs", .kind = OWN_VARIANT};

typedef struct broadphase_trial {
    trial base;
    carom_pairs pairs;
    carom_pair *all_pairs; /* room for every pair, if the all-pairs kernel runs */
} broadphase_trial;

static bool prepare(void *state) { return trial_next_frame(state); }

static bool find_within(void *state) {
    broadphase_trial *const run = state;
    return trial_find_pairs(&run->base, &run->base.shapes, &run->pairs);
}

static bool find_between_halves(void *state) {
    broadphase_trial *const run = state;
    const uint32_t count = run->base.shapes.count;
    const frame low = frame_part(&run->base.shapes, 0, count / 2),
                high = frame_part(&run->base.shapes, count / 2, count);
    const carom_aabbs first = frame_aabbs(&low), second = frame_aabbs(&high);
    return library_succeeded(carom_broadphase_find_between(run->base.broadphase, &first, &second, &run->pairs),
                             "carom_broadphase_find_between", run->base.why);
}

static bool test_all_pairs(void *state) {
    broadphase_trial *const run = state;
    const carom_aabbs boxes = frame_aabbs(&run->base.shapes);
    const size_t capacity = (size_t)run->base.row->count * run->base.row->count / 2;
    if (!run->all_pairs)
        run->pairs.items = run->all_pairs = pool_allocate(&run->base.memory, capacity, sizeof(carom_pair));
    return library_succeeded(carom_aabbs_all_pairs(&boxes, run->all_pairs, capacity, &run->pairs.count),
                             "carom_aabbs_all_pairs", run->base.why);
}

static bool solve(void *state, answer *out) {
    broadphase_trial *const run = state;
    if (!trial_iterate(&run->base, CHECKED_FRAMES)) return false;
    *out = answer_of_pairs(run->pairs);
    return true;
}

static void report(void *state, measurement *out) {
    const broadphase_trial *const run = state;
    carom_broadphase_statistics statistics = {.size = sizeof statistics};
    if (carom_broadphase_get_statistics(run->base.broadphase, &statistics) != CAROM_OK) return;
    measurement_count(out, "pairs", (double)run->pairs.count);
    measurement_count(out, "invalid", (double)statistics.invalid);
    measurement_count(out, "columns", (double)statistics.columns);
    measurement_count(out, "copies", (double)statistics.copies);
    measurement_count(out, "candidates", (double)statistics.candidates);
    measurement_count(out, "depth", (double)statistics.depth);
    measurement_count(out, "bytes", (double)statistics.bytes);
    measurement_count(out, "pair_bytes", (double)statistics.pair_bytes);
}

static const trial_kind within = {sizeof(broadphase_trial), NULL, prepare, find_within, solve, report, NULL};
static const trial_kind between = {sizeof(broadphase_trial), NULL, prepare, find_between_halves, solve, report, NULL};
static const trial_kind all_pairs = {sizeof(broadphase_trial), NULL, prepare, test_all_pairs, solve, NULL, NULL};

static void add_baselines(const run_settings *settings, row_list *rows, row model) {
    const bool has_boxes = model.file ? scene_describe(model.file)->shape == SHAPE_BOXES : !model.recipe->hard;
    if (model.kind == &between || !has_boxes) return;
    for (uint32_t i = 0; peer_at(i); i++)
        if (peer_at(i)->kind == BROADPHASE_PEER)
            peer_add_rows(settings, rows, model, (const broadphase_peer *)peer_at(i));
    if (settings->user_peer) peer_add_rows(settings, rows, model, settings->user_peer);
    model.baseline = &all_pairs_baseline;
    model.kind = &all_pairs;
    model.threads = NULL;
    for (uint32_t i = 0; model.count <= MAX_SMALL_COUNT && (model.library_target = carom_target_at(i)) != NULL; i++)
        rows_add(rows, &model, "all-pairs-%s", model.library_target);
}

static count_choices counts_for(const row *model) {
    const char *const name = model->recipe->name;
    if (!strcmp(name, "uniform"))
        return (count_choices){SCENE_DEFAULT_COUNT, {16, 64, 256, 1000, 10000, 100000, 1000000}, 3000};
    count_choices counts = {SCENE_DEFAULT_COUNT, {1000, 10000, 100000, 1000000}, 3000};
    if (model->recipe->hard || model->dimensions == 2)
        counts = (count_choices){SCENE_DEFAULT_COUNT, {10000, 100000}, 3000};
    /* This scene's bounds are fixed, so its pairs grow with the square of the count, and it skips the largest. */
    if (!strcmp(name, "pruning")) counts.full[model->dimensions == 3 ? 3 : 1] = 0;
    return counts;
}

static void plan(const run_settings *settings, row_list *rows, row model) {
    model.function = "broadphase_find";
    model.title = "broadphase";
    model.threads = settings->threads;
    model.warm_ups = CHECKED_FRAMES;
    model.min_iterations = MIN_FRAMES;
    shape_kind shape;
    if (settings->file && settings_given_scene(settings, &model, &shape) && shape != SHAPE_LINES) {
        const uint32_t frames = scene_describe(settings->file)->frames;
        if (frames > MIN_FRAMES) model.min_iterations = frames;
        plan_work(settings, rows, &model);
    }
    for (uint32_t cursor = 0; next_scene(FAMILY_BODIES, &cursor, &model);) {
        const bool for_the_world = list_has("churn,movers", model.recipe->name) && !settings->scene_name;
        const count_choices counts = counts_for(&model);
        if (!model.recipe->count && !for_the_world)
            plan_scene(settings, rows, model, list_has("uniform,pile,clusters,mixed,uniform-2d", model.scene), &counts);
    }
    model.function = "broadphase_find_between";
    model.kind = &between;
    for (const char *list = "uniform,clusters,mixed"; next_listed_scene(&list, &model);)
        plan_scene(settings, rows, model, false, &(count_choices){SCENE_DEFAULT_COUNT, {10000, 100000}, 3000});
}

static double over_narrower(const row_list *rows, const row *self) {
    for (uint32_t i = 1; carom_target_at(i); i++)
        if (!strcmp(carom_target_at(i), self->target))
            return row_time(rows_find(rows, self, carom_target_at(i - 1))) / row_time(self);
    return NAN;
}

static double per_box_and_pair(const row *self) {
    return self ? row_time(self) / (self->count + row_counter(self, "pairs")) : NAN;
}

static double cost_beside_uniform(const row_list *rows, const row *self) {
    return per_box_and_pair(self) / per_box_and_pair(summary_on_uniform(rows, self));
}

static double growth(const row_list *rows, const row *self) {
    row like = *self;
    like.count /= 10;
    return row_time(self) / row_time(rows_find(rows, &like, self->target)) / 10;
}

static double scratch_per_box(const row_list *rows, const row *self) {
    (void)rows;
    return (row_counter(self, "bytes") - row_counter(self, "pair_bytes")) / self->count;
}

static const figure ratios[] = {
    {"ns/box", .value = summary_time_per_item},
    {"x narrower", .value = over_narrower},
    {"time/uniform", .value = summary_time_beside_uniform},
    {"cost/uniform", .value = cost_beside_uniform},
    {"growth", .value = growth},
    {0},
};

static const figure last_frame[] = {
    {"pairs", .counter = "pairs"},
    {"candidates", .counter = "candidates"},
    {"invalid", .counter = "invalid"},
    {"columns", .counter = "columns"},
    {"depth", .counter = "depth"},
    {"copies/box", .counter = "copies", .per_item = true},
    {"scratch/box", .value = scratch_per_box},
    {0},
};

const suite broadphase_suite = {&within,
                                plan,
                                add_baselines,
                                "Broadphase",
                                "microseconds per frame",
                                MICROSECONDS,
                                ratios,
                                "the work in the last frame",
                                last_frame,
                                false};
