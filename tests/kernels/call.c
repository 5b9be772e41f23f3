/* A trial as the arguments of a batch function, and its outputs as results. */
#include "../support/guard_pages.h"
#include "../support/testing.h"
#include "trial.h"

#include <ctype.h>
#include <string.h>

enum { BYTES_AT = MAX_FIELDS, INDICES_AT, CANDIDATES_AT, KEPT_AT, VALUES_AT, BLOCKS = VALUES_AT + 6 };
enum { BLOCK_SIZE = MAX_COUNT * sizeof(carom_pair), JUNK = 0xA5 };

static void *ending_at_guard(int block, size_t size) {
    static char *blocks[BLOCKS];
    if (!blocks[block]) blocks[block] = allocate_guarded(BLOCK_SIZE);
    return memset(blocks[block] + BLOCK_SIZE - size, JUNK, size);
}

/* Every view is some pointers, and then a count. */
static const float *views[4][16];

const float **arrays_of_view(int set) { return views[set]; }

uint32_t *count_of_view(const trial *elements, int set) {
    return (uint32_t *)&views[set][elements->shapes.starts[set + 1] - elements->shapes.starts[set]];
}

static const void *prepare_view(const trial *elements, int set, uint32_t count) {
    const layout *shapes = &elements->shapes;
    const bool reversed = elements->tested->gives == FILTER && set >= shapes->sets / 2;
    for (int k = shapes->starts[set]; k < shapes->starts[set + 1]; k++) {
        float *array = ending_at_guard(k, count * sizeof(float));
        for (uint32_t i = 0; i < count; i++)
            array[reversed ? count - 1 - i : i] = elements->elements[i % TRIAL_SIZE][k];
        const bool left_out = count == 0 || (elements->flat[set] && isupper(shapes->roles[k]));
        views[set][k - shapes->starts[set]] = left_out ? NULL : array;
    }
    *count_of_view(elements, set) = count;
    return elements->resting[set] ? NULL : views[set];
}

call prepare_call(const trial *elements, uint32_t count) {
    static uint32_t found;
    static size_t kept_count;
    const layout *shapes = &elements->shapes;
    const int set_fields = shapes->starts[shapes->sets];
    call c = {.probe = elements->elements[0] + set_fields,
              .planes = (uint32_t)(shapes->shapes - shapes->sets),
              .found = memset(&found, JUNK, sizeof found),
              .kept_count = memset(&kept_count, JUNK, sizeof kept_count)};
    for (int set = 0; set < shapes->sets; set++)
        c.views[set] = prepare_view(elements, set, count);
    if (count == 0) return c;

    carom_pair *candidates = ending_at_guard(CANDIDATES_AT, count * sizeof(carom_pair));
    for (uint32_t i = 0; i < count; i++)
        candidates[i] = (carom_pair){i, count - 1 - i};
    c.candidates = (carom_pairs){candidates, count};
    c.kept = count % 2 ? candidates : ending_at_guard(KEPT_AT, count * sizeof(carom_pair));
    c.bytes = ending_at_guard(BYTES_AT, elements->tested->gives == BITS ? (count + 7) / 8 : count);
    c.indices = ending_at_guard(INDICES_AT, count * sizeof(uint32_t));
    for (int k = 0; k < elements->tested->values; k++)
        c.values[k] = ending_at_guard(VALUES_AT + k, count * sizeof(float));
    return c;
}

static bool is_junk(const void *output, size_t size) {
    for (size_t i = 0; output && i < size; i++)
        if (((const uint8_t *)output)[i] != JUNK) return false;
    return true;
}

bool is_untouched(const call *c, uint32_t count) {
    bool untouched = is_junk(c->found, sizeof *c->found) && is_junk(c->kept_count, sizeof *c->kept_count) &&
                     is_junk(c->bytes, (count + 7) / 8) && is_junk(c->indices, count * sizeof *c->indices) &&
                     is_junk(c->kept, count * sizeof *c->kept);
    for (int k = 0; k < 6; k++)
        untouched = untouched && is_junk(c->values[k], count * sizeof(float));
    return untouched;
}

static void copy_values(const call *c, size_t place, result *out) {
    for (int k = 0; k < 6 && c->values[k]; k++)
        memcpy(&out->values[k], &c->values[k][place], sizeof(float));
}

static void collect_listed(const call *c, form gives, uint32_t count, result *out) {
    const size_t found = gives == LIST ? *c->found : *c->kept_count;
    assert_true(found <= count);
    for (size_t place = 0, next = 0; place < found; place++) {
        const uint32_t i = gives == LIST ? c->indices[place] : c->kept[place].a;
        if (i < next || i >= count || (gives == FILTER && c->kept[place].b != count - 1 - i))
            fail_msg("hit %zu of %u is out of order", place, count);
        out[i].code = 1;
        copy_values(c, place, &out[i]);
        next = i + 1;
    }
}

void collect_results(const trial *elements, const call *c, uint32_t count, const result *missed, result *out) {
    const form gives = elements->tested->gives;
    for (uint32_t i = 0; i < count; i++) {
        out[i] = *missed;
        if (gives == LIST || gives == FILTER) continue;
        copy_values(c, i, &out[i]);
        if (gives == BITS || gives == BYTES)
            out[i].code = gives == BITS ? c->bytes[i / 8] >> i % 8 & 1 : c->bytes[i];
        else
            out[i].code = gives == BOXED ? !isnan(out[i].values[0]) : isfinite(out[i].values[0]);
    }
    if (gives == LIST || gives == FILTER) collect_listed(c, gives, count, out);
    if (gives == BITS && count % 8) assert_int_equal(c->bytes[count / 8] >> count % 8, 0);
}
