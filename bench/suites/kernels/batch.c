#include "suites/kernels/batch.h"

#include "common/failure.h"
#include "common/memory.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { LINE = 64, PAGE = 4096 };
enum { L1_BUDGET = 25 * 1024 };

static bool has_b_columns(const kernel_form *form) { return form->b && form->pairs != PAIRING_PROBE; }

double batch_input_bytes(const kernel_form *form, bool is_3d) {
    const uint32_t floats = shape_floats(form->a, is_3d) + (has_b_columns(form) ? shape_floats(form->b, is_3d) : 0);
    return (double)(floats * sizeof(float) + (form->pairs == PAIRING_CANDIDATES ? sizeof(carom_pair) : 0));
}

double batch_output_bytes(const kernel_form *form, bool is_3d) {
    const shape_type values = {.fields = form->values, .z_fields = form->z_values};
    if (form->gives == OUTCOME_INDICES || form->gives == OUTCOME_PAIRS) return 0;
    return (form->gives == OUTCOME_BITS) / 8.0 + (form->gives == OUTCOME_BYTES) + 4.0 * shape_floats(&values, is_3d);
}

uint32_t batch_count_in_l1(const kernel_form *form, bool is_3d) {
    if (tests_all_pairs(form)) return 256;
    const double kept = form->gives == OUTCOME_PAIRS ? 4 : 2 * (form->gives == OUTCOME_INDICES); /* at 50 % hits */
    const double count = L1_BUDGET / (batch_input_bytes(form, is_3d) + batch_output_bytes(form, is_3d) + kept);
    return (uint32_t)(count / 64) * 64;
}

/* Hands out arrays that start on cache lines, spread evenly over the offsets within a page. Arrays at equal offsets
 * would fight over the same cache sets, and a load would wait for an unrelated store. */
typedef struct arena {
    char *base; /* NULL while only measuring */
    size_t used, arrays, spacing;
} arena;

static void *take(arena *space, size_t count, size_t size) {
    const size_t offset = space->arrays++ * space->spacing % PAGE;
    const size_t start = space->used + (offset + PAGE - space->used % PAGE) % PAGE;
    space->used = start + count * size;
    return space->base ? space->base + start : NULL;
}

static void take_operand(arena *space, const shape_type *type, const batch *work, bool with_structs, operand *out) {
    for (uint32_t field = 0; field < type->fields; field++)
        if (field_is_present(type->z_fields, field, work->is_3d))
            out->columns[field] = take(space, work->count, sizeof(float));
    if (with_structs) out->structs = take(space, work->count, shape_floats(type, work->is_3d) * sizeof(float));
}

/* Returns the candidates, which the batch sees as const. */
static carom_pair *take_arrays(arena *space, const batch_request *request, batch *work) {
    const kernel_form *form = request->subject->form;
    take_operand(space, form->a, work, request->with_structs || form->reads_structs, &work->a);
    if (has_b_columns(form)) take_operand(space, form->b, work, request->with_structs || form->reads_structs, &work->b);
    if (form->gives == OUTCOME_BITS || form->gives == OUTCOME_BYTES) work->bytes = take(space, work->tests, 1);
    if (form->gives == OUTCOME_INDICES) work->indices = take(space, work->tests, sizeof(uint32_t));
    if (form->gives == OUTCOME_PAIRS) work->pairs = take(space, work->tests, sizeof(carom_pair));
    for (uint32_t value = 0; value < form->values; value++)
        if (field_is_present(form->z_values, value, work->is_3d))
            work->values[value] = take(space, work->tests, sizeof(float));
    return form->pairs == PAIRING_CANDIDATES ? take(space, work->tests, sizeof(carom_pair)) : NULL;
}

/* The last block that was released, kept for the next batch: faulting in fresh pages would take longer than the timing.
 */
static struct {
    void *memory;
    size_t size;
} spare;

static char *take_memory(batch *work, size_t size) {
    if (spare.size < size) {
        work->memory_size = size;
        return work->memory = memory_allocate(size, 1);
    }
    work->memory = memset(spare.memory, 0, size);
    work->memory_size = spare.size;
    spare.memory = NULL;
    spare.size = 0;
    return work->memory;
}

void batch_release(batch *work) {
    free(spare.memory);
    spare.memory = work->memory;
    spare.size = work->memory_size;
}

static carom_pair *allocate(batch *work, const batch_request *request, size_t candidate_count) {
    const size_t count = request->count;
    const pairing pairs = request->subject->form->pairs;
    *work = (batch){.count = request->count, .is_3d = request->is_3d, .tests = count};
    if (pairs == PAIRING_CANDIDATES) work->tests = work->candidates.count = candidate_count;
    if (pairs == PAIRING_WITHIN) work->tests = count * (count - 1) / 2;
    if (pairs == PAIRING_BETWEEN) work->tests = count * count;

    arena space = {.arrays = 1}; /* one more page, for aligning the start */
    take_arrays(&space, request, work);
    char *memory = take_memory(work, space.used + (space.arrays + 1) * PAGE);
    space = (arena){.base = memory + PAGE - (uintptr_t)memory % PAGE, .spacing = PAGE / LINE / space.arrays * LINE};
    carom_pair *candidates = take_arrays(&space, request, work);
    work->candidates.items = candidates;
    return candidates;
}

static void store_shape(const shape_type *type, const batch *work, const operand *into, size_t i, const float *fields) {
    size_t at = i * shape_floats(type, work->is_3d);
    for (uint32_t field = 0; field < type->fields; field++) {
        if (!into->columns[field]) continue;
        into->columns[field][i] = fields[field];
        if (into->structs) into->structs[at++] = fields[field];
    }
}

static void store_probe(const shape_type *type, batch *work, const float *fields) {
    for (uint32_t field = 0; field < type->fields; field++)
        work->probe[field] = field_is_present(type->z_fields, field, work->is_3d) ? fields[field] : 0;
}

static void repeat_floats(float *floats, size_t filled, size_t count) {
    for (size_t at = filled; floats && at < count; at += filled)
        memcpy(floats + at, floats, (count - at < filled ? count - at : filled) * sizeof(float));
}

static void repeat_shapes(const shape_type *type, const batch *work, const operand *shapes) {
    const size_t floats = shape_floats(type, work->is_3d);
    for (uint32_t field = 0; field < type->fields; field++)
        repeat_floats(shapes->columns[field], DISTINCT_SHAPES, work->count);
    repeat_floats(shapes->structs, DISTINCT_SHAPES * floats, work->count * floats);
}

static void make_extreme(random_state *random, float *a, float *b) {
    static const float scales[] = {1, 1, 1, 1, 0x1p-140F, 0x1p-70F, 0x1p63F, 0x1p120F};
    const float special_values[] = {NAN, INFINITY, -INFINITY, 0, -0.0F, FLT_MAX, -FLT_MAX, 0x1p-149F};
    const float scale = scales[random_below(random, COUNT_OF(scales))];
    for (int field = 0; field < 2 * MAX_FIELDS; field++) {
        float *value = field < MAX_FIELDS ? &a[field] : &b[field - MAX_FIELDS];
        *value =
            random_below(random, 32) ? *value * scale : special_values[random_below(random, COUNT_OF(special_values))];
    }
}

static void generate(batch *work, const batch_request *request, double spread) {
    const kernel_form *form = request->subject->form;
    const bool ties = request->content >= BATCH_TIES;
    carom_pair *candidates = allocate(work, request, request->count);
    random_state random = {0};
    float a[MAX_FIELDS] = {0}, b[MAX_FIELDS] = {0};
    if (form->pairs == PAIRING_PROBE) {
        ties ? form->tie(&random, work->is_3d, a, b) : form->b->draw(&random, work->is_3d, 0, b);
        if (form->vary) form->vary(&random, request->content, a, b);
        store_probe(form->b, work, b);
    }
    for (uint32_t i = 0; i < work->count && i < DISTINCT_SHAPES; i++) {
        ties ? form->tie(&random, work->is_3d, a, b) : form->a->draw(&random, work->is_3d, spread, a);
        if (!ties && has_b_columns(form)) form->b->draw(&random, work->is_3d, spread, b);
        if (form->vary) form->vary(&random, request->content, a, b);
        if (request->content == BATCH_EXTREME) make_extreme(&random, a, b);
        store_shape(form->a, work, &work->a, i, a);
        if (has_b_columns(form)) store_shape(form->b, work, &work->b, i, b);
    }
    repeat_shapes(form->a, work, &work->a);
    if (has_b_columns(form)) repeat_shapes(form->b, work, &work->b);
    for (uint32_t i = 0; candidates && i < work->count; i++) {
        candidates[i].a = random_below(&random, work->count);
        candidates[i].b = random_below(&random, work->count);
    }
}

/* Bisects for the spread at which the kernel itself finds the wanted share of hits in a sample. */
static double search_spread(const batch_request *request) {
    const kernel *subject = request->subject;
    batch_request sample = {subject, request->is_3d, .count = tests_all_pairs(subject->form) ? 128 : 4096};
    double low = 0x1p-4, high = 0x1p12;
    for (int step = 0; step < 10; step++) {
        const double middle = sqrt(low * high);
        batch work;
        generate(&work, &sample, middle);
        subject->run(&work);
        *(batch_hits(&work, subject->form, true) * 100 > work.tests * request->hits ? &low : &high) = middle;
        batch_release(&work);
    }
    return low;
}

static double spread_for(const batch_request *request) {
    static struct {
        batch_request request;
        double spread;
    } known[1024];
    static size_t known_count;
    if (request->subject->form->fixed_hit_rate || request->content >= BATCH_TIES) return 8;
    for (size_t i = 0; i < known_count; i++) {
        const batch_request *other = &known[i].request;
        if (other->subject == request->subject && other->is_3d == request->is_3d && other->hits == request->hits)
            return known[i].spread;
    }
    known_count %= COUNT_OF(known);
    known[known_count].request = *request;
    return known[known_count++].spread = search_spread(request);
}

void batch_generate(batch *work, const batch_request *request) { generate(work, request, spread_for(request)); }

void batch_from_frame(batch *work, const batch_request *request, const frame *shapes, carom_pairs candidates) {
    const kernel_form *form = request->subject->form;
    carom_pair *copied = allocate(work, request, candidates.count);
    if (copied && candidates.count) memcpy(copied, candidates.items, candidates.count * sizeof *copied);
    for (uint32_t i = 0; i < work->count; i++) {
        float fields[MAX_FIELDS] = {0};
        for (uint32_t column = 0; column < FRAME_COLUMNS; column++)
            if (shapes->columns[column]) fields[column] = shapes->columns[column][i];
        store_shape(form->a, work, &work->a, i, fields);
        const uint32_t partner = form->pairs == PAIRING_EACH ? (i ? i : work->count) - 1 : i;
        if (has_b_columns(form)) store_shape(form->b, work, &work->b, partner, fields);
        if (form->pairs == PAIRING_PROBE && i == work->count / 2) store_probe(form->b, work, fields);
    }
}

/* One item in this many changes places with a random one. That breaks every run of outcomes that is long enough to be
 * recognised, at a fraction of the cost of a full shuffle. */
enum { SHUFFLE_STRIDE = 4 };

static void shuffle_items(void *items, uint32_t count, size_t words_each, const uint32_t *partners) {
    for (size_t k = 0; items && k < words_each; k++) {
        uint32_t *const words = (uint32_t *)items + k;
        for (size_t i = 0; i < count / SHUFFLE_STRIDE; i++) {
            uint32_t *const own = words + SHUFFLE_STRIDE * i * words_each,
                            *const other = words + partners[i] * words_each, kept;
            memcpy(&kept, own, sizeof kept);
            memmove(own, other, sizeof kept);
            memcpy(other, &kept, sizeof kept);
        }
    }
}

void batch_shuffle(batch *work, const kernel_form *form, bool only_structs, random_state *random) {
    static uint32_t partners[DISTINCT_SHAPES / SHUFFLE_STRIDE];
    for (uint32_t i = 0; i < work->count / SHUFFLE_STRIDE; i++)
        partners[i] = random_below(random, work->count);
    shuffle_items((void *)work->candidates.items, work->count, 2, partners);
    if (form->pairs == PAIRING_CANDIDATES) return;
    for (uint32_t field = 0; field < MAX_FIELDS && !only_structs; field++) {
        shuffle_items(work->a.columns[field], work->count, 1, partners);
        shuffle_items(work->b.columns[field], work->count, 1, partners);
    }
    shuffle_items(work->a.structs, work->count, shape_floats(form->a, work->is_3d), partners);
    if (has_b_columns(form)) shuffle_items(work->b.structs, work->count, shape_floats(form->b, work->is_3d), partners);
}

size_t batch_hits(const batch *work, const kernel_form *form, bool by_library) {
    if (!work->bytes && form->gives != OUTCOME_VALUES) return work->found;
    size_t hits = 0;
    for (size_t i = 0; i < work->tests; i++) {
        if (!work->bytes)
            hits += fabsf(work->values[0][i]) < INFINITY;
        else
            hits += (form->gives == OUTCOME_BITS && by_library ? work->bytes[i / 8] >> i % 8 & 1 : work->bytes[i]) != 0;
    }
    return hits;
}

static uint64_t digest_items(uint64_t digest, const void *items, size_t count, size_t size) {
    for (size_t at = 0; items && at < count * size; at += 8) {
        uint64_t word = 0;
        for (size_t byte = 0; byte < 8 && at + byte < count * size; byte++)
            word |= (uint64_t)((const uint8_t *)items)[at + byte] << 8 * byte;
        digest = digest_add(digest, word);
    }
    return digest;
}

answer batch_answer(const batch *work, const kernel_form *form) {
    const size_t results = work->indices || work->pairs ? work->found : work->tests;
    const carom_pairs pairs = {work->pairs, work->pairs ? work->found : 0};
    uint64_t digest = digest_add(carom_pairs_digest(pairs), work->found);
    digest = digest_items(digest, work->bytes, form->gives == OUTCOME_BITS ? (results + 7) / 8 : results, 1);
    digest = digest_items(digest, work->indices, results, sizeof(uint32_t));
    for (uint32_t value = 0; value < form->values; value++)
        digest = digest_items(digest, work->values[value], results, sizeof(float));
    return (answer){digest, digest_add_pairs(0, pairs)};
}
