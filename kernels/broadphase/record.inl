/* Loads, copies and quantizes records, a vector at a time. */
#ifndef CAROM_BROADPHASE_RECORD_INL
#define CAROM_BROADPHASE_RECORD_INL

#include "../shapes/primitives/aabb.inl"
#include "../shapes/primitives/segment.h"
#include "record.h"

enum { RECORD_FRONT = 0, RECORD_ID = 3, RECORD_BACK = 4, RECORD_CONTINUED = 7, RECORD_FIELDS = 8 };

CAROM_INLINE void load_records(const record *from, vfloat out[RECORD_FIELDS]) {
    gather_octets(from, offsets_in_order(), sizeof(record), out);
}

/* An offset counts eight bytes, the largest step that an x86 address can scale by. */
enum { OFFSET_UNIT = 8 };
CAROM_INLINE vint offset_of_record(vint index) { return shift_left(index, 2); }

CAROM_INLINE void gather_records(const record *from, const uint32_t offsets[LANES], vfloat out[RECORD_FIELDS]) {
    gather_octets(from, offsets, OFFSET_UNIT, out);
}

/* The first `left` lanes. left may be more than LANES. */
CAROM_INLINE vmask lanes_below(uint32_t left) { return int_less(lane_numbers(), int_splat(left)); }

CAROM_OUTLINE void load_last_fields(const box_list *list, size_t first, uint32_t left, vfloat out[BOX_FIELDS]) {
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < BOX_FIELDS; k++)
        out[k] = list->fields[k] ? load_some(list->fields[k] + first, left) : zero();
}

/* Makes records of the ends of segments, and returns the lanes that are valid. */
CAROM_INLINE vmask to_segment_form(vfloat front[3], vfloat back[3]) {
    const vfloat ends[SEGMENT_FIELDS] = {front[X], front[Y], back[X], back[Y]};
    const vfloat slope = mul(sub(back[X], front[X]), sub(back[Y], front[Y]));
    /* The sign of the product survives underflow and overflow, and does not matter if a factor is 0. */
    back[Z] = as_float(int_and(as_int(slope), as_int(splat(-0.0f))));
    CAROM_UNROLL
    for (uint32_t k = 0; k < 2; k++) {
        front[k] = minimum(ends[SEGMENT_START + k], ends[SEGMENT_END + k]);
        back[k] = maximum(ends[SEGMENT_START + k], ends[SEGMENT_END + k]);
    }
    return are_finite(ends, SEGMENT_FIELDS);
}

/* Loads up to left boxes from index first, and returns the lanes that hold valid ones. */
CAROM_INLINE vmask load_boxes(const box_list *list, size_t first, uint32_t left, vfloat out[RECORD_FIELDS]) {
    const vmask live = left >= LANES ? always() : lanes_below(left);
    if (list->records) {
        load_records(list->records + first, out);
        return live;
    }
    vfloat *const front = out + RECORD_FRONT, *const back = out + RECORD_BACK;
    vint ids = counting_from(list->first_id + (uint32_t)first);
    if (list->rows) {
        vfloat row[ROW_WORDS];
        gather_octets(list->rows, list->indices + first, sizeof(box_row), row);
        ids = int_load(list->indices + first);
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++) {
            front[k] = row[k];
            back[k] = list->form == BOX_FORM ? row[BOX_MAX + k] : row[BOX_MAX];
        }
    } else if (LANES > 1 && CAROM_RARELY(left < LANES)) {
        const box_list copy = *list; /* so that the list itself can stay in registers */
        vfloat last[BOX_FIELDS];
        load_last_fields(&copy, first, left, last);
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++) {
            front[k] = last[k];
            back[k] = last[3 + k];
        }
    } else {
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++) {
            front[k] = k == Z && !list->fields[k] ? zero() : load(list->fields[k] + first);
            back[k] = k == Z && !list->fields[3 + k] ? zero() : load(list->fields[3 + k] + first);
        }
    }
    out[RECORD_ID] = as_float(ids);
    out[RECORD_CONTINUED] = zero();
    if (list->form == BOX_FORM)
        return both(both(live, is_interval(front[X], back[X])),
                    both(is_interval(front[Y], back[Y]), is_interval(front[Z], back[Z])));
    if (list->form == SEGMENT_FORM) return both(live, to_segment_form(front, back));
    return both(both(live, are_finite(front, 3)),
                both(at_most(zero(), back[X]), at_most(back[X], splat(list->radius_limit))));
}

/* The bounds of records on one axis. */
typedef struct vextent {
    vfloat min, max;
} vextent;

CAROM_INLINE vextent empty_extent(void) { return (vextent){splat(INFINITY), splat(-INFINITY)}; }

CAROM_INLINE vextent extent_between(record_form form, vfloat front, vfloat back) {
    if (form == BOX_FORM || form == SEGMENT_FORM) return (vextent){front, back};
    if (form == SPHERE_FORM) return (vextent){sub(front, back), add(front, back)};
    return (vextent){front, front};
}

CAROM_INLINE vextent extent_of(record_form form, const vfloat box[RECORD_FIELDS], uint32_t axis) {
    return extent_between(form, box[RECORD_FRONT + axis], box[RECORD_BACK + axis]);
}

CAROM_INLINE vmask extents_overlap(vextent a, vextent b) { return both(at_most(a.min, b.max), at_most(b.min, a.max)); }

/* The least min and the greatest max of all lanes. */
CAROM_OUTLINE void join_lanes(const vextent *extent, float *min, float *max) {
    float mins[LANES], maxes[LANES];
    store(mins, extent->min);
    store(maxes, extent->max);
    *min = mins[0];
    *max = maxes[0];
    CAROM_KEEP_LOOP
    for (uint32_t lane = 1; lane < LANES; lane++) {
        *min = min_f32(mins[lane], *min);
        *max = max_f32(maxes[lane], *max);
    }
}

CAROM_INLINE void store_extent(vextent extent, float *min, float *max) { join_lanes(&extent, min, max); }

/* Extends a range over the wanted lanes of an extent. */
CAROM_INLINE vextent widened(vextent range, vextent extent, vmask wanted) {
    const vfloat skipped = splat(standard_nan()); /* minimum and maximum ignore a NaN in their first operand */
    return (vextent){minimum(choose(wanted, extent.min, skipped), range.min),
                     maximum(choose(wanted, extent.max, skipped), range.max)};
}

/* Fetches a cache line in order to write it, taking it from another core if need be. Compilers emit PREFETCHW only
 * where CPUID promises it. Haswell is the one CPU that has AVX2 and makes no such promise, and it treats the
 * instruction as a no-op. */
CAROM_INLINE void prefetch_to_write(const record *address) {
#if defined(__GNUC__) && defined(CAROM_X86) && LANES >= 8
    __asm__("prefetchw %0" : : "m"(*(const char *)address));
#elif defined(__GNUC__)
    __builtin_prefetch(address, 1);
#else
    prefetch(address);
#endif
}

/* gcc would move a struct in halves. */
CAROM_INLINE void copy_record(record *to, const record *from) {
#if defined(__GNUC__) && LANES >= 8
    typedef float whole __attribute__((vector_size(sizeof(record)), may_alias, aligned(4)));
    *(whole *)to = *(const whole *)from;
#else
    *to = *from;
#endif
}

/* A quantizer in every lane, whose steps are clamped to a range. */
typedef struct vquantizer {
    vfloat origin, scale, lowest, highest;
} vquantizer;

CAROM_INLINE vquantizer clamped_quantizer(quantizer along, float lowest, float highest) {
    return (vquantizer){splat(along.origin), splat(along.scale), splat(lowest), splat(highest)};
}

CAROM_INLINE vint quantize(vquantizer along, vfloat x) {
    return to_int(clamp(mul(sub(x, along.origin), along.scale), along.lowest, along.highest));
}

#endif
