/* Tests every shape against every other. Set b is copied into the first-level cache a tile at a time, and each shape of
 * set a is tested against the whole tile. Pairs come out by tile, then by a, then by b, whatever the vector width. */
#ifndef CAROM_BATCH_ALL_PAIRS_INL
#define CAROM_BATCH_ALL_PAIRS_INL

#include "all_pairs.h"
#include "answer.inl"

/* Shapes in a tile. Larger tiles spread the cost of each probe further, and take more stack. */
enum { TILE = 256 };

/* A copy of the shapes from first to first + count, with a bit for each that is valid. */
typedef struct tile {
    _Alignas(CACHE_LINE) float fields[ALL_PAIRS_FIELDS][TILE];
    uint64_t valid[TILE / 64];
    uint32_t first, count, invalid;
} tile;

/* The kind of shape that is paired. predicate and exact are NULL if the filter is always certain of two valid shapes.
 */
typedef struct pair_test {
    uint32_t fields;
    stage_function *predicate;
    single_function *exact;
    void (*fill)(const float *const *arrays, tile *out); /* fill_tile, for this shape */
} pair_test;

/* Copies and validates the shapes that out->first and out->count select. */
CAROM_INLINE void fill_tile(uint32_t fields, filter_function *is_valid, const float *const *arrays, tile *out) {
    memset(out->valid, 0, sizeof out->valid);
    out->invalid = out->count;
    for (uint32_t at = 0; at < out->count; at += LANES) {
        const uint32_t some = min_u32(out->count - at, LANES);
        vfloat shape[ALL_PAIRS_FIELDS];
        CAROM_KEEP_LOOP
        for (uint32_t k = 0; k < fields; k++) {
            shape[k] = arrays[k] ? load_some(arrays[k] + out->first + at, some) : zero();
            store(out->fields[k] + at, shape[k]);
        }
        const uint32_t valid = bits_of(is_valid(shape, 3).hit) & live_lanes(some);
        out->valid[at / 64] |= (uint64_t)valid << at % 64;
        out->invalid -= count_lanes(valid);
    }
}

/* The exact hits of a probe among one vector of a tile's shapes. */
CAROM_OUTLINE uint32_t refine_in_tile(uint32_t fields, stage_function *predicate, single_function *exact,
                                      const float *probe, const tile *others, uint32_t at, uint32_t lanes) {
    vfloat in[2 * ALL_PAIRS_FIELDS];
    for (uint32_t k = 0; k < fields; k++) {
        in[k] = load(others->fields[k] + at);
        in[fields + k] = splat(probe[k]);
    }
    const answer bounded = predicate(in);
    uint32_t hits = bits_of(both(bounded.hit, bounded.certain));
    for (lanes &= ~bits_of(bounded.certain); CAROM_RARELY(lanes); lanes &= lanes - 1) {
        float element[2 * ALL_PAIRS_FIELDS];
        for (uint32_t k = 0; k < fields; k++) {
            element[k] = others->fields[k][at + lowest_bit(lanes)];
            element[fields + k] = probe[k];
        }
        hits |= (uint32_t)is_hit_code(exact(element).code) << lowest_bit(lanes);
    }
    return hits;
}

/* Past the capacity, pairs are only counted. */
CAROM_INLINE size_t emit_pairs(const all_pairs_job *job, size_t found, uint32_t a, uint32_t first_b, uint64_t hits) {
    for (; hits; hits &= hits - 1, found++)
        if (found < job->capacity) job->pairs[found] = (carom_pair){a, first_b + lowest_bit(hits)};
    return found;
}

/* Tests shape a against the shapes of a tile, starting at index `from`, and returns the new number of pairs. */
CAROM_INLINE size_t probe_tile(pair_test test, filter_function *touch, uint32_t axes, const all_pairs_job *job,
                               size_t found, uint32_t a, const float *probe, const tile *others, uint32_t from) {
    vfloat in[2 * ALL_PAIRS_FIELDS];
    CAROM_UNROLL
    for (uint32_t k = 0; k < test.fields; k++)
        in[test.fields + k] = splat(probe[k]);
    while (from < others->count) {
        const uint32_t word = from - from % 64, end = min_u32(word + 64, others->count);
        const uint64_t wanted = others->valid[word / 64] & UINT64_MAX << from % 64;
        uint64_t hits = 0;
        CAROM_KEEP_LOOP
        for (uint32_t at = from - from % LANES; at < end; at += LANES) {
            CAROM_UNROLL
            for (uint32_t k = 0; k < test.fields; k++)
                in[k] = load(others->fields[k] + at);
            const answer filtered = touch(in, axes);
            const uint32_t lanes = (uint32_t)(wanted >> at % 64) & ALL_LANES;
            uint32_t bits = bits_of(filtered.hit);
            if (CAROM_RARELY(lanes & ~bits_of(filtered.certain)))
                bits = refine_in_tile(test.fields, test.predicate, test.exact, probe, others, at, lanes);
            hits |= (uint64_t)bits << at % 64;
        }
        found = emit_pairs(job, found, a, others->first + word, hits & wanted);
        from = end;
    }
    return found;
}

/* The body of an all_pairs_function. The filter `touch` may assume that both its shapes are valid. */
CAROM_INLINE size_t pair_all(pair_test test, filter_function *touch, const all_pairs_job *shared_job) {
    CAROM_ASSERT(test.fields <= ALL_PAIRS_FIELDS);
    const all_pairs_job job = *shared_job; /* a copy that the pairs cannot alias */
    const bool is_2d = LANES > 1 && !job.a[Z] && !job.b[Z];
    size_t found = 0;
    uint32_t invalid = 0;
    tile others, probes;
    for (others.first = 0; others.first < job.b_count; others.first += others.count) {
        others.count = min_u32(job.b_count - others.first, TILE);
        test.fill(job.b, &others);
        invalid += others.invalid;
        const uint32_t a_count = job.within ? others.first + others.count : job.a_count;
        for (probes.first = 0; probes.first < a_count; probes.first += probes.count) {
            probes.count = min_u32(a_count - probes.first, TILE);
            const bool on_diagonal = job.within && probes.first == others.first;
            const tile *const from = on_diagonal ? &others : &probes;
            if (!on_diagonal) test.fill(job.a, &probes);
            if (!job.within && others.first == 0) invalid += probes.invalid;
            for (uint32_t i = 0; i < probes.count; i++) {
                if (!(from->valid[i / 64] >> i % 64 & 1)) continue;
                float probe[ALL_PAIRS_FIELDS];
                CAROM_UNROLL
                for (uint32_t k = 0; k < test.fields; k++)
                    probe[k] = from->fields[k][i];
                const uint32_t a = probes.first + i, start = on_diagonal ? i + 1 : 0;
                found = is_2d ? probe_tile(test, touch, 2, &job, found, a, probe, &others, start)
                              : probe_tile(test, touch, 3, &job, found, a, probe, &others, start);
            }
        }
    }
    if (job.invalid) *job.invalid = invalid;
    return found;
}

#endif
