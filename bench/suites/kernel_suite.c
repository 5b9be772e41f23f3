/* The batch kernels on each target, beside inexact loops and the memory limit. */
#include "common/stopwatch.h"
#include "scenes/finder.h"
#include "suites/frame_loop.h"
#include "suites/kernels/batch.h"
#include "suites/kernels/read.h"
#include "suites/summary.h"

#include <math.h>
#include <string.h>

enum { MAX_ALL_PAIRS_COUNT = 2048 };

/* A larger batch takes longer to make than a brief repetition takes to run. */
enum { MAX_BRIEF_COUNT = 8192 };

typedef struct batch_scene {
    const char *name;
    batch_content content;
    uint32_t hits;
} batch_scene;

static const batch_scene batch_scenes[] = {
    {"uniform", BATCH_RANDOM, 1},   {"hits10", BATCH_RANDOM, 10}, {"hits50", BATCH_RANDOM, 50},
    {"hits100", BATCH_RANDOM, 100}, {"ties", BATCH_TIES, 0},      {"extreme", BATCH_EXTREME, 50},
};

static const char *const auto_targets[] = AUTO_TARGETS;

/* The values of row.baseline in this suite. */
static const char plain_baseline[] = "plain", read_baseline[] = "read", auto_baseline[] = "auto";

static const batch_scene *find_batch_scene(const char *name) {
    for (size_t i = 0; i < COUNT_OF(batch_scenes); i++) {
        const size_t length = strlen(batch_scenes[i].name);
        if (!strncmp(name, batch_scenes[i].name, length) && (!name[length] || !strcmp(name + length, "-2d")))
            return &batch_scenes[i];
    }
    return NULL;
}

/* Fills the batch from the scene's fullest frame. */
static bool load_frame(const row *self, const batch_request *request, batch *work, failure *why) {
    frame_loop loop;
    if (!frame_loop_open(&loop, self, why)) return false;
    frame shapes = frame_loop_next(&loop);
    while (shapes.count < self->count)
        shapes = frame_loop_next(&loop);
    finder search;
    carom_pairs candidates = {0};
    const bool filters = request->subject->form->pairs == PAIRING_CANDIDATES;
    const bool loaded =
        finder_start(&search, NULL, why) && (!filters || finder_candidates(&search, &shapes, &candidates, why));
    if (loaded) batch_from_frame(work, request, &shapes, candidates);
    finder_release(&search);
    frame_loop_close(&loop);
    return loaded;
}

static bool load_batch(const row *self, batch *work, failure *why) {
    batch_request request = {self->subject, self->dimensions == 3, self->count,
                             .with_structs = self->baseline == plain_baseline};
    const batch_scene *generated = self->file ? NULL : find_batch_scene(self->scene);
    if (!generated) return load_frame(self, &request, work, why);
    request.content = generated->content;
    request.hits = generated->hits;
    batch_generate(work, &request);
    return true;
}

static bool solve(const row *self, answer *out, failure *why) {
    const kernel *subject = self->subject;
    batch work;
    if (!load_batch(self, &work, why)) return false;
    const bool solved = library_succeeded(subject->run(&work), subject->name, why);
    if (solved) *out = batch_answer(&work, subject->form);
    batch_release(&work);
    return solved;
}

static size_t auto_index(const char *target) {
    size_t index = 0;
    while (index < COUNT_OF(auto_targets) && strcmp(auto_targets[index], target) != 0)
        index++;
    return index;
}

static baseline_loop *baseline_of(const row *self) {
    const kernel *subject = self->subject;
    if (!self->baseline) return NULL;
    if (self->baseline == plain_baseline) return subject->plain;
    const size_t index = auto_index(self->library_target);
    return self->baseline == read_baseline ? read_loop(index) : subject->vectorised[index];
}

static uint64_t time_calls(const kernel *subject, baseline_loop *loop, batch *work, uint64_t calls) {
    const stopwatch watch = stopwatch_start();
    for (uint64_t call = 0; call < calls; call++)
        loop ? loop(work) : (void)subject->run(work);
    return stopwatch_read(watch);
}

static bool measure(const row *self, uint64_t iterations, measurement *out, failure *why) {
    const kernel *subject = self->subject;
    const kernel_form *form = subject->form;
    batch work;
    if (!load_batch(self, &work, why)) return false;
    time_calls(subject, baseline_of(self), &work,
               1 + iterations / 8); /* fills the caches, and powers up the vector units */
    out->nanoseconds = (double)time_calls(subject, baseline_of(self), &work, iterations) / (double)iterations;
    out->items = (double)work.tests;
    const bool reads = self->baseline == read_baseline;
    if (!tests_all_pairs(form))
        out->bytes =
            out->items * (batch_input_bytes(form, work.is_3d) + (reads ? 0 : batch_output_bytes(form, work.is_3d)));
    if (!form->fixed_hit_rate && !reads && work.tests)
        measurement_count(out, "hit_rate", (double)batch_hits(&work, form, !self->baseline) / out->items);
    batch_release(&work);
    return true;
}

static const row_methods methods = {solve, measure};

static void add_baselines(const run_settings *settings, row_list *rows, row model) {
    const kernel *subject = model.subject;
    const pairing pairs = subject->form->pairs;
    model.inexact = true;
    model.baseline = plain_baseline;
    rows_add(rows, &model, "plain");
    model.baseline = auto_baseline;
    for (uint32_t i = 0; carom_target_at(i); i++) {
        if (auto_index(carom_target_at(i)) == COUNT_OF(auto_targets)) continue;
        model.library_target = carom_target_at(i);
        if (subject->vectorised[0]) rows_add(rows, &model, "auto-%s", model.library_target);
    }
    model.baseline = read_baseline;
    if (settings->with_read && model.library_target &&
        (pairs == PAIRING_EACH || pairs == PAIRING_PROBE || pairs == PAIRING_ALONE))
        rows_add(rows, &model, "read");
}

static void add_rows(const run_settings *settings, row_list *rows, const row *model) {
    if (tests_all_pairs(((const kernel *)model->subject)->form) && model->count > MAX_ALL_PAIRS_COUNT) return;
    rows_add_targets(rows, model, NULL);
    if (settings->covers != COVER_CHECK) add_baselines(settings, rows, *model);
}

static bool suits(const run_settings *settings, const kernel_form *form, const batch_scene *content) {
    if (content->content == BATCH_EXTREME) return settings->covers == COVER_CHECK || settings->scene_name;
    if (content->content == BATCH_TIES) return form->tie != NULL;
    if (form->fixed_hit_rate) return content->hits == 1;
    if (content->hits == 100) return form->with_all_hits;
    return content->hits != 10 || form->usual_hits == 10 || settings->scene_name;
}

static void plan_generated(const run_settings *settings, row_list *rows, row model, uint32_t dimensions) {
    const kernel_form *form = ((const kernel *)model.subject)->form;
    const uint32_t in_l1 = batch_count_in_l1(form, dimensions == 3);
    for (size_t i = 0; i < COUNT_OF(batch_scenes); i++) {
        const batch_scene *content = &batch_scenes[i];
        const bool usual =
            content->content == BATCH_RANDOM && content->hits == (form->usual_hits ? form->usual_hits : 1);
        row_set_scene(&model, content->name, dimensions);
        if (!suits(settings, form, content)) continue;
        if (!settings_want_scene(settings, &model, usual && (dimensions == 3 || form->dimensions == 2))) continue;
        count_choices counts = {{in_l1}, {in_l1, 4096, 1 << 15, 1 << 18, 1 << 22}, in_l1 - 3};
        if (!usual || !form->headline) counts.full[1] = 0;
        for (uint32_t size = 0; (model.count = settings_count(settings, &counts, size)) != 0; size++) {
            model.brief = model.count <= (tests_all_pairs(form) ? in_l1 : MAX_BRIEF_COUNT);
            add_rows(settings, rows, &model);
        }
    }
}

static bool takes(const shape_type *type, shape_kind shape) {
    return !type || (type->scene_shape && !strcmp(type->scene_shape, shape_name(shape)));
}

static void plan(const run_settings *settings, row_list *rows) {
    const bool on_frame = settings->file || (settings->scene_name && !find_batch_scene(settings->scene_name));
    for (uint32_t i = 0; kernel_at(i); i++) {
        const kernel *subject = kernel_at(i);
        const kernel_form *form = subject->form;
        row model = {.function = subject->name, .methods = &methods, .subject = subject, .title = form->title};
        shape_kind shape;
        if (on_frame && settings_given_scene(settings, &model, &shape) && takes(form->a, shape) &&
            takes(form->b, shape) && (!form->dimensions || form->dimensions == model.dimensions))
            add_rows(settings, rows, &model);
        for (uint32_t dimensions = 3; dimensions >= 2 && !on_frame; dimensions--)
            if (!form->dimensions || form->dimensions == dimensions) plan_generated(settings, rows, model, dimensions);
    }
}

static double over_plain(const row_list *rows, const row *self) { return summary_speedup(rows, self, "plain"); }
static double over_auto(const row_list *rows, const row *self) {
    return summary_speedup_over_prefixed(rows, self, "auto-");
}

/* There is no figure if a filter left out one of the kernel's loops, since that loop may be the faster. */
static double over_best(const row_list *rows, const row *self) {
    const kernel *subject = self->subject;
    const double plain = over_plain(rows, self), vectorised = over_auto(rows, self);
    if (!subject->vectorised[0] || auto_index(self->target) == COUNT_OF(auto_targets)) return plain;
    return isnan(plain) || isnan(vectorised) ? NAN : fmin(plain, vectorised);
}
static double over_read(const row_list *rows, const row *self) { return summary_speedup(rows, self, "read"); }

static void print(const run_settings *settings, const row_list *rows) {
    static const figure figures[] = {
        {"hits %", .counter = "hit_rate", .scale = 100},
        {"x plain", .value = over_plain},
        {"x auto", .value = over_auto},
        {"x best loop", .value = over_best},
        {"x read", .value = over_read},
    };
    summary_print_targets(rows, &methods, "Kernels: millions of tests per second, and the speed-up over the plain loop",
                          MILLIONS_PER_SECOND);
    summary_print_figures(settings, rows, &methods,
                          "Kernels: speed against the inexact plain and auto-vectorised loops", figures,
                          COUNT_OF(figures));
}

const suite kernel_suite = {plan, print};
