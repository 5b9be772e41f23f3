/* The batch kernels on each target, beside inexact loops and the memory limit. An iteration is one call. */
#include "suites/kernels/batch.h"
#include "suites/suite.h"

#include <math.h>
#include <string.h>

enum { MAX_ALL_PAIRS_COUNT = 2048 };

/* A larger batch takes longer to make than a brief repetition takes to run. */
enum { MAX_BRIEF_COUNT = 8192 };

/* Each call on a shuffled batch is timed by itself, and a call on a smaller batch is too short for that. */
enum { MIN_SHUFFLED_COUNT = 64 };

static const char *const auto_targets[] = AUTO_TARGETS;

static const baseline plain_baseline = {.name = "plain", .kind = INEXACT_LOOP},
                      auto_baseline = {.name = "auto", .kind = INEXACT_LOOP},
                      read_baseline = {.name = "read", .kind = OWN_VARIANT};

typedef struct kernel_trial {
    trial base;
    const kernel *subject;
    baseline_loop *loop; /* NULL for the library */
    batch work;
    random_state random;
} kernel_trial;

static size_t auto_index(const char *target) {
    size_t index = 0;
    while (index < COUNT_OF(auto_targets) && strcmp(auto_targets[index], target) != 0)
        index++;
    return index;
}

static baseline_loop *baseline_of(const row *self) {
    const kernel *subject = self->subject;
    if (!self->baseline) return NULL;
    if (self->baseline == &plain_baseline) return subject->plain;
    const size_t index = auto_index(self->library_target);
    return self->baseline == &read_baseline ? read_loop(index) : subject->vectorised[index];
}

/* Fills the batch from the scene's fullest frame. A filter's candidates are the pairs whose bounds overlap. */
static bool load_frame(kernel_trial *run, const batch_request *request) {
    frame bounds;
    carom_pairs candidates = {0};
    if (!trial_fullest_frame(&run->base)) return false;
    if (run->subject->form->pairs == PAIRING_CANDIDATES &&
        !(trial_bounds(&run->base, &bounds) && trial_find_pairs(&run->base, &bounds, &candidates)))
        return false;
    batch_from_frame(&run->work, request, &run->base.shapes, candidates);
    return true;
}

static bool start(void *state) {
    kernel_trial *const run = state;
    const row *const self = run->base.row;
    run->subject = self->subject;
    run->loop = baseline_of(self);
    batch_request request = {run->subject, self->dimensions == 3, self->count,
                             .with_structs = self->baseline == &plain_baseline};
    if (self->family == FAMILY_BATCHES) {
        request.content = (batch_content)self->recipe->variant;
        request.hits = self->recipe->hits;
        batch_generate(&run->work, &request);
    } else if (!load_frame(run, &request)) {
        return false;
    }
    run->base.items = (double)run->work.tests;
    return true;
}

static bool shuffle(void *state) {
    kernel_trial *const run = state;
    batch_shuffle(&run->work, run->subject->form, run->base.row->baseline == &plain_baseline, &run->random);
    return true;
}

static bool step(void *state) {
    kernel_trial *const run = state;
    run->loop ? run->loop(&run->work) : (void)run->subject->run(&run->work);
    return true;
}

static bool solve(void *state, answer *out) {
    kernel_trial *const run = state;
    if (!library_succeeded(run->subject->run(&run->work), run->subject->name, run->base.why)) return false;
    *out = batch_answer(&run->work, run->subject->form);
    return true;
}

static void report(void *state, measurement *out) {
    const kernel_trial *const run = state;
    const kernel_form *const form = run->subject->form;
    const batch *const work = &run->work;
    const bool reads = run->base.row->baseline == &read_baseline;
    if (!tests_all_pairs(form))
        out->bytes =
            out->items * (batch_input_bytes(form, work->is_3d) + (reads ? 0 : batch_output_bytes(form, work->is_3d)));
    if (!form->fixed_hit_rate && !reads && work->tests)
        measurement_count(out, "hit_rate", (double)batch_hits(work, form, !run->loop) / out->items);
}

static void finish(void *state) { batch_release(&((kernel_trial *)state)->work); }

static const trial_kind repeated = {sizeof(kernel_trial), start, NULL, step, solve, report, finish};
static const trial_kind shuffled = {sizeof(kernel_trial), start, shuffle, step, solve, report, finish};

static void add_baselines(const run_settings *settings, row_list *rows, row model) {
    const kernel *subject = model.subject;
    const pairing pairs = subject->form->pairs;
    model.inexact = true;
    rows_add_baseline(rows, &model, &plain_baseline);
    model.baseline = &auto_baseline;
    for (uint32_t i = 0; carom_target_at(i); i++) {
        if (auto_index(carom_target_at(i)) == COUNT_OF(auto_targets)) continue;
        model.library_target = carom_target_at(i);
        if (subject->vectorised[0]) rows_add(rows, &model, "auto-%s", model.library_target);
    }
    if (settings->with_read && model.library_target &&
        (pairs == PAIRING_EACH || pairs == PAIRING_PROBE || pairs == PAIRING_ALONE))
        rows_add_baseline(rows, &model, &read_baseline);
}

static void plan_batch(const run_settings *settings, row_list *rows, row model) {
    if (tests_all_pairs(((const kernel *)model.subject)->form) && model.count > MAX_ALL_PAIRS_COUNT) return;
    plan_work(settings, rows, &model);
}

static bool suits(const run_settings *settings, const kernel_form *form, const recipe *content) {
    if (content->variant == BATCH_EXTREME) return settings->covers == COVER_CHECK || settings->scene_name;
    if (content->variant == BATCH_TIES) return form->tie != NULL;
    float a[MAX_FIELDS] = {0}, b[MAX_FIELDS] = {0};
    if (content->variant != BATCH_RANDOM)
        return form->vary && form->vary(&(random_state){0}, (batch_content)content->variant, a, b);
    if (form->fixed_hit_rate) return content->hits == 1;
    if (content->hits == 100) return form->with_all_hits;
    return content->hits != 10 || form->usual_hits == 10 || settings->scene_name;
}

static void plan_generated(const run_settings *settings, row_list *rows, row model) {
    const kernel_form *form = ((const kernel *)model.subject)->form;
    const bool usual =
        model.recipe->variant == BATCH_RANDOM && model.recipe->hits == (form->usual_hits ? form->usual_hits : 1);
    if (!suits(settings, form, model.recipe)) return;
    if (!settings_want_scene(settings, &model, usual && (model.dimensions == 3 || form->dimensions == 2))) return;
    const uint32_t in_l1 = batch_count_in_l1(form, model.dimensions == 3);
    count_choices counts = {in_l1, {in_l1, 4096, 1 << 15, 1 << 18, 1 << 22}, in_l1 - 3};
    if (!usual || !form->headline) counts.full[1] = 0;
    for (uint32_t size = 0; (model.count = settings_count(settings, &counts, size)) != 0; size++) {
        model.brief = model.count <= (tests_all_pairs(form) ? in_l1 : MAX_BRIEF_COUNT);
        model.kind = model.count >= MIN_SHUFFLED_COUNT && model.count < DISTINCT_SHAPES ? &shuffled : &repeated;
        plan_batch(settings, rows, model);
    }
}

static bool takes(const shape_type *type, shape_kind shape) {
    return !type || (type->scene_shape && !strcmp(type->scene_shape, shape_name(shape)));
}

static bool has_form(const kernel_form *form, const row *model) {
    return !form->dimensions || form->dimensions == model->dimensions;
}

static void plan(const run_settings *settings, row_list *rows, row model) {
    uint32_t dimensions;
    const bool on_frame =
        settings->file || (settings->scene_name && !recipe_find(FAMILY_BATCHES, settings->scene_name, &dimensions));
    model.warm_ups = 1;
    for (uint32_t i = 0; kernel_at(i); i++) {
        const kernel_form *form = kernel_at(i)->form;
        model.function = kernel_at(i)->name;
        model.subject = kernel_at(i);
        model.title = form->title;
        shape_kind shape;
        if (on_frame && settings_given_scene(settings, &model, &shape) && takes(form->a, shape) &&
            takes(form->b, shape) && has_form(form, &model))
            plan_batch(settings, rows, model);
        for (uint32_t cursor = 0; !on_frame && next_scene(FAMILY_BATCHES, &cursor, &model);)
            if (has_form(form, &model)) plan_generated(settings, rows, model);
    }
}

/* There is no figure if a filter left out one of the kernel's loops, since that loop may be the faster. */
static double over_best(const row_list *rows, const row *self) {
    char auto_target[sizeof "auto-" + sizeof self->target];
    snprintf(auto_target, sizeof auto_target, "auto-%s", self->target);
    const double plain = row_time(rows_find(rows, self, "plain")),
                 vectorised = row_time(rows_find(rows, self, auto_target));
    if (!((const kernel *)self->subject)->vectorised[0] || auto_index(self->target) == COUNT_OF(auto_targets))
        return plain / row_time(self);
    return isnan(plain) || isnan(vectorised) ? NAN : fmin(plain, vectorised) / row_time(self);
}

static const figure ratios[] = {
    {"x best loop", .value = over_best}, {"hits %", .counter = "hit_rate", .scale = 100}, {0}};

const suite kernel_suite = {&repeated,
                            plan,
                            add_baselines,
                            "Kernels",
                            "millions of tests per second, and the speed-up over the plain loop",
                            MILLIONS_PER_SECOND,
                            .ratios = ratios};
