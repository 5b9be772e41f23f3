#include "narrow_phase.h"

#include "../batch/functions.h"
#include "functions.h"

_Static_assert((int)PADDING >= (int)MAX_LANES && NARROW_BLOCK % MAX_LANES == 0, "pairs are gathered in whole vectors");

uint32_t carom_quads_per_shape(const shape_view *set) {
    uint32_t present = 0;
    for (uint32_t k = 0; k < set->fields; k++)
        present += set->arrays[k] != NULL;
    return (present + 3) / 4;
}

/* Gives each of a set's arrays a row of scratch, and makes those rows the kernel's inputs. Returns how many there are.
 */
static uint32_t lay_out_rows(const shape_source *source, float *scratch, const float **in, gather_plan *out) {
    uint32_t rows = 0;
    for (uint32_t k = 0; k < source->set.fields; k++) {
        out->rows[rows] = scratch + (size_t)rows * NARROW_BLOCK;
        in[k] = source->set.arrays[k] ? out->rows[rows] : NULL;
        if (in[k]) out->arrays[rows++] = source->set.arrays[k];
    }
    out->arrays[source->packed ? 0 : rows] = NULL; /* gather_packed fills the rows of a packed set */
    return rows;
}

void carom_test_pairs(const shape_pairing *shapes, float *scratch, carom_pair *pairs, uint32_t count, uint8_t *bits) {
    const shape_source *const sides = shapes->sides;
    kernel_batch batch;
    gather_plan plans[SIDES];
    uint32_t quads[SIDES];
    for (uint32_t side = 0; side < SIDES; side++) {
        plans[side].rows[0] = scratch;
        const bool comes_first = side == (shapes->swapped ? 1U : 0U);
        const float **const inputs = batch.in + (comes_first ? 0 : sides[1 - side].set.fields);
        quads[side] = (lay_out_rows(&sides[side], scratch, inputs, &plans[side]) + 3) / 4;
        scratch += narrow_scratch_bytes(quads[side]) / sizeof(float);
    }
    memset(batch.values, 0, sizeof batch.values);
    memset(pairs + count, 0, PADDING * sizeof *pairs);

    for (uint32_t side = 0; side < SIDES; side++) /* so that the cache misses overlap */
        for (uint32_t i = 0; sides[side].packed && i < count; i++)
            prefetch(sides[side].packed + (size_t)(side ? pairs[i].b : pairs[i].a) * sides[side].row_quads * 4);

    for (uint32_t first = 0; first < count; first += NARROW_BLOCK) {
        batch.count = min_u32(count - first, NARROW_BLOCK);
        batch.output = bits + first / 8;
        if (plans[0].arrays[0] || plans[1].arrays[0])
            current_batch_functions()->gather_pairs(&plans[0], &plans[1], pairs + first, batch.count);
        for (uint32_t side = 0; side < SIDES; side++)
            if (sides[side].packed)
                current_broadphase_functions()->gather_packed(&sides[side], quads[side], pairs + first, batch.count,
                                                              side, plans[side].rows[0]);
        shapes->kernel(&batch);
    }
}

static void test_pairing(const void *shapes, void *scratch, carom_pair *pairs, uint32_t count, uint8_t *bits) {
    carom_test_pairs(shapes, scratch, pairs, count, bits);
}

narrow_phase carom_narrow_phase_of(const shape_pairing *shapes) {
    const uint32_t quads = carom_quads_per_shape(&shapes->sides[0].set) + carom_quads_per_shape(&shapes->sides[1].set);
    return (narrow_phase){test_pairing, shapes, narrow_scratch_bytes(quads)};
}

uint32_t carom_keep_touching(const narrow_phase *narrow, void *scratch, carom_pair *pairs, uint32_t count) {
    uint8_t bits[PAIR_SLACK / 8] = {0};
    CAROM_ASSERT(count <= PAIR_SLACK);
    narrow->test(narrow->shapes, scratch, pairs, count, bits);
    return current_batch_functions()->keep_pairs(bits, pairs, count, pairs);
}
