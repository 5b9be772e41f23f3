/* Loads, copies and quantizes records, a vector at a time. */
#ifndef CAROM_BROADPHASE_RECORD_INL
#define CAROM_BROADPHASE_RECORD_INL

#include "../shapes/aabb.inl"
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

CAROM_INLINE vfloat load_field(const float *field, size_t first, uint32_t left) {
    return left >= LANES ? load(field + first) : load_some(field + first, left);
}

CAROM_INLINE vmask is_valid_record(const box_list *list, const vfloat box[RECORD_FIELDS]) {
    const vfloat *const front = box + RECORD_FRONT, *const back = box + RECORD_BACK;
    if (list->form == BOX_FORM)
        return both(both(is_interval(front[X], back[X]), is_interval(front[Y], back[Y])),
                    is_interval(front[Z], back[Z]));
    if (list->form == SEGMENT_FORM) return both(are_finite(front, 2), are_finite(back, 2));
    return both(are_finite(front, 3), both(at_most(zero(), back[X]), at_most(back[X], splat(list->radius_limit))));
}

/* Loads up to left boxes from index first, and returns the lanes that hold valid ones. */
CAROM_INLINE vmask load_boxes(const box_list *list, size_t first, uint32_t left, vfloat out[RECORD_FIELDS]) {
    const vmask live = left >= LANES ? always() : lanes_below(left);
    if (list->records) {
        load_records(list->records + first, out);
        return live;
    }
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const float *const front = list->fields[k], *const back = list->fields[3 + k];
        out[RECORD_FRONT + k] = k == Z && !front ? zero() : load_field(front, first, left);
        out[RECORD_BACK + k] = k == Z && !back ? zero() : load_field(back, first, left);
    }
    out[RECORD_ID] = as_float(counting_from(list->first_id + (uint32_t)first));
    out[RECORD_CONTINUED] = zero();
    return both(live, is_valid_record(list, out));
}

/* The bounds of records on one axis. */
typedef struct vextent {
    vfloat min, max;
} vextent;

CAROM_INLINE vextent extent_between(record_form form, vfloat front, vfloat back) {
    if (form == BOX_FORM) return (vextent){front, back};
    if (form == SPHERE_FORM) return (vextent){sub(front, back), add(front, back)};
    if (form == SEGMENT_FORM) return (vextent){minimum(front, back), maximum(front, back)};
    return (vextent){front, front};
}

CAROM_INLINE vextent extent_of(record_form form, const vfloat box[RECORD_FIELDS], uint32_t axis) {
    return extent_between(form, box[RECORD_FRONT + axis], box[RECORD_BACK + axis]);
}

CAROM_INLINE vmask extents_overlap(vextent a, vextent b) { return both(at_most(a.min, b.max), at_most(b.min, a.max)); }

/* The least and the greatest of a vector's lanes. */
CAROM_INLINE float least_lane(vfloat values) {
    float lanes[LANES], least = INFINITY;
    store(lanes, values);
    for (uint32_t lane = 0; lane < LANES; lane++)
        least = min_f32(lanes[lane], least);
    return least;
}

CAROM_INLINE float greatest_lane(vfloat values) { return -least_lane(sub(zero(), values)); }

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
