/* The narrow phase: gathers the true shapes of pairs into short arrays, and gives those to an exact kernel. */
#include "output.h"
#include "../batch/functions.h"
#include "functions.h"

_Static_assert((int)PADDING >= (int)MAX_LANES && NARROW_BLOCK % MAX_LANES == 0, "pairs are gathered in whole vectors");

uint32_t carom_quads_per_shape(const shape_view *set) {
    uint32_t present = 0;
    for (uint32_t k = 0; k < set->fields; k++)
        present += set->arrays[k] != NULL;
    return (present + 3) / 4;
}

/* Gives each of a set's arrays a row of scratch, and makes those rows the kernel's inputs. */
static void lay_out_rows(const shape_view *set, float *scratch, const float **in, gather_plan *out) {
    size_t rows = 0;
    for (uint32_t k = 0; k < set->fields; k++) {
        if (!set->arrays[k]) continue;
        in[k] = scratch + rows * NARROW_BLOCK;
        out->arrays[rows++] = set->arrays[k];
    }
    out->arrays[rows] = NULL;
    out->out = scratch;
    out->row_length = NARROW_BLOCK;
}

uint32_t carom_keep_touching(const narrow_phase *narrow, float *scratch, carom_pair *pairs, uint32_t count) {
    uint8_t bits[NARROW_BLOCK / 8];
    kernel_batch batch = {.output = bits};
    gather_plan plans[SIDES];
    const uint32_t quads[SIDES] = {carom_quads_per_shape(&narrow->sets[0]), carom_quads_per_shape(&narrow->sets[1])};
    for (uint32_t side = 0; side < SIDES; side++) {
        const bool comes_first = side == (narrow->swapped ? 1U : 0U);
        const size_t first_input = comes_first ? 0 : narrow->sets[1 - side].fields;
        lay_out_rows(&narrow->sets[side], scratch + (size_t)side * quads[0] * 4 * NARROW_BLOCK, batch.in + first_input,
                     &plans[side]);
        if (narrow->packed[side]) plans[side].arrays[0] = NULL; /* gather_packed fills its rows instead */
    }
    memset(pairs + count, 0, PADDING * sizeof *pairs);

    for (uint32_t side = 0; side < SIDES; side++) /* so that the cache misses overlap */
        for (uint32_t i = 0; narrow->packed[side] && i < count; i++)
            prefetch(narrow->packed[side] + (size_t)(side ? pairs[i].b : pairs[i].a) * quads[side] * 4);

    uint32_t kept = 0;
    for (uint32_t first = 0; first < count; first += NARROW_BLOCK) {
        batch.count = min_u32(count - first, NARROW_BLOCK);
        if (plans[0].arrays[0] || plans[1].arrays[0])
            current_batch_functions()->gather_pairs(&plans[0], &plans[1], pairs + first, batch.count);
        for (uint32_t side = 0; side < SIDES; side++)
            if (narrow->packed[side])
                current_broadphase_functions()->gather_packed(narrow->packed[side], quads[side], pairs + first,
                                                              batch.count, side, plans[side].out);
        narrow->kernel(&batch);
        uint32_t hits[NARROW_BLOCK];
        const uint32_t found = current_batch_functions()->list_bits(bits, batch.count, first, hits);
        for (uint32_t i = 0; i < found; i++)
            pairs[kept++] = pairs[hits[i]];
    }
    return kept;
}
