/* Between the caller's arrays, the table's records and the trees' arrays, by transposing. */
#ifndef CAROM_WORLD_RECORDS_INL
#define CAROM_WORLD_RECORDS_INL

#include "../../shapes/primitives/sphere.inl"
#include "../functions.h"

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
CAROM_INLINE uint32_t replace_shapes(vfloat words[ROW_WORDS], const given_shapes *shapes, size_t first) {
    const vint tags = int_or(int_and(as_int(words[ROW_TAG]), int_splat(FILTER_MASK)), int_splat(shapes->tag));
    vmask same = int_equal(tags, as_int(words[ROW_TAG]));
    words[ROW_TAG] = as_float(tags);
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
        vfloat words[ROW_WORDS];
        if (own.is_large && LANES > 1) fetch_for_put(old + at, records + at, &own, first + at);
        gather_octets(old + at, offsets_in_order(), sizeof(object_record), words);
        const uint32_t lanes = replace_shapes(words, &own, first + at);
        changed |= (uint64_t)lanes << at;
        if (lanes || old != records) store_octets((float *)(void *)(records + at), words);
    }
    return changed;
}

static void standardize(const void *floats, uint32_t count, uint32_t *words) {
    for (size_t at = 0; at < count; at += LANES) {
        const vfloat given = load((const float *)floats + at);
        const vint magnitude = int_and(as_int(given), int_splat(0x7FFFFFFF));
        const vfloat number = choose(int_equal(magnitude, int_splat(0)), zero(), given);
        int_store(words + at,
                  as_int(choose(int_less(as_int(splat(INFINITY)), magnitude), splat(standard_nan()), number)));
    }
}

CAROM_INLINE void gather_rows(const box_row *rows, const uint32_t *indices, vfloat words[ROW_WORDS]) {
    gather_octets(rows, indices, sizeof(box_row), words);
}

CAROM_INLINE vmask has_shape(const vfloat words[ROW_WORDS], carom_shape shape) {
    return int_equal(int_and(as_int(words[ROW_TAG]), int_splat(SHAPE_BITS)), int_splat(tag_of_shape(shape)));
}

static void gather_bounds(const void *records, uint32_t *indices, uint32_t count, box_columns out) {
    for (uint32_t at = count; at % LANES != 0; at++)
        indices[at] = indices[0];
    for (uint32_t at = 0; at < count; at += LANES) {
        vfloat words[ROW_WORDS];
        gather_rows(records, indices + at, words);
        int_store(indices + at,
                  int_or(int_load(indices + at), int_and(as_int(words[ROW_TAG]), int_splat(HANDLE_BITS))));
        const vmask is_sphere = has_shape(words, CAROM_SHAPE_SPHERE);
        if (any(is_sphere)) {
            const answer box = construct_sphere_bounds(words, 3);
            CAROM_UNROLL
            for (uint32_t k = 0; k < BOX_FIELDS; k++)
                words[k] = choose(is_sphere, box.values[k], words[k]);
        }
        words[BOX_MIN + X] = choose(is_valid_box(words, 3), words[BOX_MIN + X], splat(standard_nan()));
        CAROM_UNROLL
        for (uint32_t k = 0; k < BOX_FIELDS; k++)
            store(out.first + k * out.stride + at, words[k]);
    }
}

#endif
