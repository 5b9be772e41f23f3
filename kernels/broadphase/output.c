/* The narrow phase: gathers the true shapes of pairs from the caller's arrays, and gives them to an exact kernel. */
#include "output.h"
#include "../batch/functions.h"

_Static_assert((int)PADDING >= (int)MAX_LANES && NARROW_BLOCK % MAX_LANES == 0, "pairs are gathered in whole vectors");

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
    const batch_functions *const functions = current_batch_functions();
    uint8_t bits[NARROW_BLOCK / 8];
    kernel_batch batch = {.output = bits};
    gather_plan plans[SIDES];
    for (uint32_t side = 0; side < SIDES; side++) {
        const size_t first_input = side == narrow->swapped ? 0 : narrow->sets[1 - side].fields;
        lay_out_rows(&narrow->sets[side], scratch + first_input * NARROW_BLOCK, batch.in + first_input, &plans[side]);
    }
    memset(pairs + count, 0, PADDING * sizeof *pairs);

    uint32_t kept = 0;
    for (uint32_t first = 0; first < count; first += NARROW_BLOCK) {
        batch.count = min_u32(count - first, NARROW_BLOCK);
        functions->gather_pairs(&plans[0], &plans[1], pairs + first, batch.count);
        narrow->kernel(&batch);
        for (uint32_t i = 0; i < batch.count; i++) {
            pairs[kept] = pairs[first + i];
            kept += bits[i / 8] >> i % 8 & 1;
        }
    }
    return kept;
}
