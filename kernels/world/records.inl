/* Between the caller's arrays, the table's records and the broadphase's arrays, by transposing. */
#ifndef CAROM_WORLD_RECORDS_INL
#define CAROM_WORLD_RECORDS_INL

#include "../containers/sort.h"
#include "../shapes/sphere.inl"
#include "functions.h"

/* How far ahead a large put fetches. It reads eight arrays at once, which is more than CPUs follow well. */
enum { FETCH_RECORDS = 128 };

CAROM_INLINE void fetch_for_put(const object_record *old, const object_record *records, const given_shapes *shapes,
                                size_t first) {
    for (uint32_t k = 0; k < LANES; k += CACHE_LINE / sizeof *old) {
        prefetch_ahead(old + k, FETCH_RECORDS * sizeof *old);
        prefetch_ahead(records + k, FETCH_RECORDS * sizeof *old);
    }
    for (uint32_t k = 0; k < BOX_FIELDS; k++)
        if (shapes->fields[k]) prefetch_ahead(shapes->fields[k] + first, FETCH_RECORDS * sizeof(float));
}

/* Gives the words of some records new shapes, and returns a bit for each that changed. */
CAROM_INLINE uint32_t replace_shapes(vfloat words[RECORD_WORDS], const given_shapes *shapes, size_t first) {
    const vint tags = int_or(int_and(as_int(words[RECORD_TAG]), int_splat(~(SHAPE_BITS | SECOND_CELL))),
                             int_splat(shapes->shape_bits));
    vmask same = int_equal(tags, as_int(words[RECORD_TAG]));
    words[RECORD_TAG] = as_float(tags);
    CAROM_UNROLL
    for (uint32_t k = 0; k < BOX_FIELDS; k++) {
        const float *const field = shapes->fields[k];
        const vfloat given = !field ? zero() : load(field + first);
        same = both(same, int_equal(as_int(given), as_int(words[k])));
        words[k] = given;
    }
    return ~bits_of(same) & ALL_LANES;
}

static uint64_t put_page(const object_record *old, object_record *records, const given_shapes *shapes, size_t first) {
    const given_shapes own = *shapes; /* a copy that the stores cannot alias */
    uint64_t changed = 0;
    for (uint32_t at = 0; at < PAGE_OBJECTS; at += LANES) {
        vfloat words[RECORD_WORDS];
        if (own.is_large && LANES > 1) fetch_for_put(old + at, records + at, &own, first + at);
        gather_octets(old + at, offsets_in_order(), sizeof(object_record), words);
        const uint32_t lanes = replace_shapes(words, &own, first + at);
        changed |= (uint64_t)lanes << at;
        if (lanes || old != records) store_octets((float *)(void *)(records + at), words);
    }
    return changed;
}

/* Replaces spheres by their bounds, and marks invalid boxes. Returns the lanes that are 2D. */
CAROM_INLINE vmask bound_records(vfloat words[RECORD_WORDS]) {
    const vmask is_sphere =
        int_equal(int_and(as_int(words[RECORD_TAG]), int_splat(SHAPE_BITS)), int_splat(SPHERE_BITS));
    const vmask flat = both(equal(words[Z], zero()), equal(words[BOX_MAX + Z], zero()));
    if (any(is_sphere)) {
        const answer box = construct_sphere_bounds(words, 3);
        CAROM_UNROLL
        for (uint32_t k = 0; k < BOX_FIELDS; k++)
            words[k] = choose(is_sphere, box.values[k], words[k]);
    }
    words[BOX_MIN + X] = choose(is_valid_box(words, 3), words[BOX_MIN + X], splat(standard_nan()));
    return flat;
}

static list_summary gather_list(const object_record *records, uint32_t *indices, uint32_t count, bool wants_bounds,
                                list_columns out) {
    for (uint32_t at = count; at % LANES != 0; at++)
        indices[at] = indices[0];
    vmask flat = always();
    vint in_any = int_splat(0), in_all = int_splat(UINT32_MAX);
    for (uint32_t at = 0; at < count; at += LANES) {
        vfloat words[RECORD_WORDS];
        gather_octets(records, indices + at, sizeof(object_record), words);
        const vint tags = as_int(words[RECORD_TAG]);
        in_any = int_or(in_any, tags);
        in_all = int_and(in_all, tags);
        int_store(out.handles + at, int_or(int_load(indices + at), int_and(tags, int_splat(HANDLE_BITS))));
        if (out.tags) int_store(out.tags + at, int_and(tags, int_splat(FILTER_MASK)));
        flat = both(flat, wants_bounds ? bound_records(words) : equal(words[Z], zero()));
        CAROM_UNROLL
        for (uint32_t k = 0; k < BOX_FIELDS; k++)
            if (k < SPHERE_FIELDS || wants_bounds) store(out.shapes.first + k * out.shapes.stride + at, words[k]);
    }
    uint32_t lanes[2][LANES];
    int_store(lanes[0], in_any);
    int_store(lanes[1], in_all);
    list_summary summary = {0, UINT32_MAX, all(flat)};
    for (uint32_t lane = 0; lane < LANES; lane++) {
        summary.in_any |= lanes[0][lane];
        summary.in_all &= lanes[1][lane];
    }
    return summary;
}

static bool gather_bounds(const void *records, uint32_t *indices, uint32_t count, box_columns out) {
    return gather_list(records, indices, count, true, (list_columns){indices, NULL, out}).is_flat;
}

static void gather_shapes(const void *rows, size_t row_size, uint32_t *numbers, uint32_t count, uint32_t fields,
                          box_columns out) {
    for (uint32_t at = count; at % LANES != 0; at++)
        numbers[at] = numbers[0];
    for (uint32_t field = 0; field < fields; field += 4) {
        const uint32_t from = min_u32(field, fields - 4); /* the last four may overlap the ones before */
        for (uint32_t at = 0; at < count; at += LANES) {
            vfloat quad[4];
            gather_quads((const float *)rows + from, numbers + at, row_size, quad);
            CAROM_UNROLL
            for (uint32_t k = 0; k < 4; k++)
                store(out.first + (from + k) * out.stride + at, quad[k]);
        }
    }
}

/* Plain C, which compilers vectorise. */
static handle_bits make_keys(const candidates *restrict list, carom_pair *restrict keys) {
    handle_bits bits = {0, 0};
    for (size_t i = 0; i < list->count; i++) {
        const uint32_t a = list->a[i], b = list->b[i];
        keys[i] = ordered_pair(a & KEY_BITS, b & KEY_BITS);
        bits.in_any |= a | b;
        bits.in_both |= a & b;
    }
    return bits;
}

#endif
