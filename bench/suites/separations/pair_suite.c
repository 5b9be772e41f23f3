/* The separations of touching pairs: in a batch beside the plain loop, and one a call beside other libraries. An
 * iteration does all the pairs. */
#include "reference/vector.h"
#include "suites/separations/shape_pairs.h"
#include "suites/suite.h"

#include <string.h>

static const baseline plain_baseline = {.name = "plain", .kind = INEXACT_LOOP};

typedef struct pair_trial {
    trial base;
    const shape_pair *pair;
    carom_geometry *a, *b;
    carom_pairs pairs; /* each a with its own b */
    carom_separation *out;

    /* The same shapes, in the one form that the row reads. */
    carom_geometries a_arrays, b_arrays;
    const float *a_structs, *b_structs;
    const separation_peer *peer;
    void *peer_state;
} pair_trial;

static bool is_batch(const row *self) { return self->function == ((const shape_pair *)self->subject)->batch_function; }

static bool start(void *state) {
    pair_trial *const run = state;
    const row *const self = run->base.row;
    memory_pool *const memory = &run->base.memory;
    const shape_pair *const pair = run->pair = self->subject;
    const uint32_t count = self->count;
    const bool is_3d = pair->dimensions == 3;
    run->a = pool_allocate(memory, count, sizeof *run->a);
    run->b = pool_allocate(memory, count, sizeof *run->b);
    run->out = pool_allocate(memory, count, sizeof *run->out);
    shape_pairs_draw(pair, count, run->a, run->b);
    carom_pair *const items = pool_allocate(memory, count, sizeof *items);
    for (uint32_t i = 0; i < count; i++)
        items[i] = (carom_pair){i, i};
    run->pairs = (carom_pairs){items, count};
    if (self->baseline == &plain_baseline) {
        run->a_structs = shapes_as_structs(memory, pair->a, run->a, count, is_3d);
        run->b_structs = shapes_as_structs(memory, pair->b, run->b, count, is_3d);
    } else if (self->baseline) {
        run->peer = (const separation_peer *)self->baseline;
        run->peer_state = run->peer->create(run->a, run->b, count, self->setting);
        if (!run->peer_state) return FAIL(run->base.why, "the peer could not make the shapes");
    } else if (is_batch(self)) {
        run->a_arrays = shapes_as_arrays(memory, pair->a, run->a, count, is_3d);
        run->b_arrays = shapes_as_arrays(memory, pair->b, run->b, count, is_3d);
    }
    return true;
}

static bool separate_one_by_one(const pair_trial *run, carom_separation *out) {
    carom_status status = CAROM_OK;
    for (size_t i = 0; i < run->pairs.count && status == CAROM_OK; i++)
        status = carom_geometry_separation(&run->a[i], &run->b[i], &out[i]);
    return library_succeeded(status, "carom_geometry_separation", run->base.why);
}

static bool step(void *state) {
    const pair_trial *const run = state;
    if (run->peer)
        run->peer->separate(run->peer_state, run->out);
    else if (run->a_structs)
        run->pair->plain(run->a_structs, run->b_structs, run->pairs, run->out);
    else if (is_batch(run->base.row))
        return library_succeeded(carom_geometries_separation(&run->a_arrays, &run->b_arrays, run->pairs, run->out),
                                 "carom_geometries_separation", run->base.why);
    else
        return separate_one_by_one(run, run->out);
    return true;
}

/* How far a baseline's answer may be from the library's, and for what share of the pairs it may be further. Where two
 * normals are nearly as good, rounding chooses. A peer may round the edges of its boxes, and iterates to a tolerance.
 */
typedef struct tolerance {
    float distance, least_cosine;
    double outliers;
} tolerance;

static const tolerance for_plain = {1e-4F, 0.999F, 0.002}, for_peers = {0.04F, 0.9F, 0.02};

static bool is_near(const carom_separation *own, const carom_separation *other, tolerance allowed) {
    if (other->distance == INFINITY) return own->distance >= -allowed.distance; /* a peer's miss */
    return fabsf(other->distance - own->distance) <= allowed.distance &&
           vector_dot(other->normal, own->normal) >= allowed.least_cosine;
}

/* The digest is always that of the single calls. A batch has to give their bits, and a baseline has to come near. */
static bool solve(void *state, answer *out) {
    pair_trial *const run = state;
    const size_t count = run->pairs.count;
    carom_separation *const own = pool_allocate(&run->base.memory, count, sizeof *own);
    if (!separate_one_by_one(run, own) || !step(run)) return false;
    *out = answer_of_separations(own, count);
    if (!run->base.row->baseline)
        return memcmp(own, run->out, count * sizeof *own) == 0 ||
               FAIL(run->base.why, "its bits are not those of the single calls");
    const tolerance allowed = run->peer ? for_peers : for_plain;
    size_t outliers = 0;
    for (size_t i = 0; i < count; i++)
        outliers += !is_near(&own[i], &run->out[i], allowed);
    return (double)outliers <= 2 + allowed.outliers * (double)count ||
           FAIL(run->base.why, "%zu of its %zu answers are not near the library's", outliers, count);
}

static void finish(void *state) {
    const pair_trial *const run = state;
    if (run->peer_state) run->peer->destroy(run->peer_state);
}

static void add_baselines(const run_settings *settings, row_list *rows, row model) {
    (void)settings;
    const shape_pair *const pair = model.subject;
    if (is_batch(&model)) rows_add_baseline(rows, &model, &plain_baseline);
    for (uint32_t i = 0; !is_batch(&model) && pair->dimensions == 3 && peer_at(i); i++) {
        const separation_peer *const peer = (const separation_peer *)peer_at(i);
        if (peer_at(i)->kind == SEPARATION_PEER && peer->shapes >> pair->a & peer->shapes >> pair->b & 1)
            rows_add_baseline(rows, &model, peer_at(i));
    }
}

static void plan(const run_settings *settings, row_list *rows, row model) {
    static const count_choices counts = {100000, {100000}, 203};
    model.family = FAMILY_BATCHES;
    model.warm_ups = 1;
    model.min_iterations = 1;
    for (int single = 0; single < 2; single++)
        for (const shape_pair *pair = shape_pairs; pair->batch_function; pair++) {
            model.function = single ? pair->single_function : pair->batch_function;
            model.subject = pair;
            row_set_scene(&model, "hits100", pair->dimensions);
            plan_scene(settings, rows, model, false, &counts);
        }
}

static const trial_kind kind = {sizeof(pair_trial), start, NULL, step, solve, NULL, finish};
static const figure ratios[] = {{0}};

const suite separation_suite = {&kind,
                                plan,
                                add_baselines,
                                "Separations",
                                "nanoseconds for each pair, and the speed-up over the plain loop",
                                NANOSECONDS_PER_ITEM,
                                .ratios = ratios};
