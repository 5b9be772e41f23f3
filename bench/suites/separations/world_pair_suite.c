/* carom_world_separation on the pairs of a step, beside the same pairs from arrays. An iteration does all the pairs. */
#include "scenes/generator.h"
#include "suites/kernels/shapes.h"
#include "suites/separations/shape_pairs.h"
#include "suites/suite.h"

/* One call of carom_geometries_separation for each two kinds. Sorting the shapes and pairs by kind is not timed. */
static const baseline arrays_baseline = {.name = "arrays", .kind = OWN_VARIANT};

enum { KINDS = 4 };
static const carom_shape kinds[KINDS] = {CAROM_SHAPE_SPHERE, CAROM_SHAPE_CAPSULE, CAROM_SHAPE_AABB, CAROM_SHAPE_OBB};

/* The object id is number id / KINDS among the shapes of kinds[id % KINDS]. */
typedef struct world_pair_trial {
    trial base;
    carom_world *world;
    carom_pairs ids;
    carom_separation *out;
    carom_geometries arrays[KINDS];
    carom_pairs by_kinds[KINDS][KINDS];
} world_pair_trial;

static void sort_by_kinds(world_pair_trial *run, const carom_geometry *shapes, uint32_t count) {
    memory_pool *const memory = &run->base.memory;
    carom_geometry *const of_kind = pool_allocate(memory, count, sizeof *of_kind);
    carom_pair *next = pool_allocate(memory, run->ids.count, sizeof *next);
    for (uint32_t a = 0; a < KINDS; a++) {
        uint32_t found = 0;
        for (uint32_t id = a; id < count; id += KINDS)
            of_kind[found++] = shapes[id];
        run->arrays[a] = shapes_as_arrays(memory, kinds[a], of_kind, found, true);
        for (uint32_t b = 0; b < KINDS; b++) {
            const carom_pair *const first = next;
            for (size_t i = 0; i < run->ids.count; i++) {
                const carom_pair pair = run->ids.items[i];
                if (pair.a % KINDS == a && pair.b % KINDS == b) *next++ = (carom_pair){pair.a / KINDS, pair.b / KINDS};
            }
            run->by_kinds[a][b] = (carom_pairs){first, (size_t)(next - first)};
        }
    }
}

/* The shapes lie as the boxes of the uniform scene do. */
static bool start(void *state) {
    world_pair_trial *const run = state;
    const uint32_t count = run->base.row->count;
    carom_geometry *const shapes = pool_allocate(&run->base.memory, count, sizeof *shapes);
    uint32_t *const ids = pool_allocate(&run->base.memory, count, sizeof *ids);
    const double spread = generator_side(3, count) / 2;
    random_state random = {5};
    for (uint32_t id = 0; id < count; id++) {
        float at[3];
        draw_point(&random, true, spread, at);
        shapes[id] = shape_moved(shape_draw(&random, kinds[id % KINDS], true), (carom_vector){at[0], at[1], at[2]});
        ids[id] = id;
    }
    carom_events events;
    carom_status status = carom_world_create(NULL, &run->world);
    if (status == CAROM_OK) status = carom_world_put_each(run->world, ids, shapes, count);
    if (status == CAROM_OK) status = carom_world_step(run->world, &events);
    if (status != CAROM_OK) return library_succeeded(status, "the world", run->base.why);
    run->ids = events.enter;
    run->base.items = (double)(run->ids.count ? run->ids.count : 1);
    run->out = pool_allocate(&run->base.memory, run->ids.count, sizeof *run->out);
    if (run->base.row->baseline) sort_by_kinds(run, shapes, count);
    return true;
}

static bool step(void *state) {
    const world_pair_trial *const run = state;
    if (!run->base.row->baseline)
        return library_succeeded(carom_world_separation(run->world, run->ids, run->out), "carom_world_separation",
                                 run->base.why);
    carom_status status = CAROM_OK;
    carom_separation *out = run->out;
    for (uint32_t a = 0; a < KINDS; a++)
        for (uint32_t b = 0; b < KINDS && status == CAROM_OK; out += run->by_kinds[a][b++].count)
            status = carom_geometries_separation(&run->arrays[a], &run->arrays[b], run->by_kinds[a][b], out);
    return library_succeeded(status, "carom_geometries_separation", run->base.why);
}

/* The arrays have to give the world's bits, in their own order. */
static bool solve(void *state, answer *out) {
    world_pair_trial *const run = state;
    if (!step(run)) return false;
    *out = answer_of_separations(run->out, run->ids.count);
    if (!run->base.row->baseline) return true;
    return library_succeeded(carom_world_separation(run->world, run->ids, run->out), "carom_world_separation",
                             run->base.why) &&
           (answer_of_separations(run->out, run->ids.count).detail == out->detail ||
            FAIL(run->base.why, "its bits are not those of the world"));
}

static void report(void *state, measurement *out) {
    measurement_count(out, "pairs", (double)((const world_pair_trial *)state)->ids.count);
}

static void finish(void *state) { carom_world_destroy(((world_pair_trial *)state)->world); }

static void add_baselines(const run_settings *settings, row_list *rows, row model) {
    (void)settings;
    rows_add_baseline(rows, &model, &arrays_baseline);
}

static void plan(const run_settings *settings, row_list *rows, row model) {
    static const count_choices counts = {10000, {10000, 100000}, 1000};
    model.function = "world_separation";
    model.family = FAMILY_GAMES;
    model.warm_ups = 1;
    model.min_iterations = 2;
    row_set_scene(&model, "solids", 3);
    plan_scene(settings, rows, model, false, &counts);
}

static const trial_kind kind = {sizeof(world_pair_trial), start, NULL, step, solve, report, finish};
static const figure ratios[] = {{"pairs", .counter = "pairs"}, {0}};

const suite world_pair_suite = {
    &kind,           plan, add_baselines, "A step's separations", "nanoseconds for each pair", NANOSECONDS_PER_ITEM,
    .ratios = ratios};
