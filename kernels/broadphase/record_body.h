/* Records and rulers, a vector at a time. */
#ifndef CAROM_BROADPHASE_RECORD_BODY_H
#define CAROM_BROADPHASE_RECORD_BODY_H

#include "../simd/derived.inl"
#include "record.h"

enum { RECORD_MIN = 0, RECORD_ID = 3, RECORD_MAX = 4, RECORD_LATE = 7, RECORD_FIELDS = 8 };

CAROM_INLINE void load_records(const record *from, vfloat out[RECORD_FIELDS]) {
    gather_octets(from, offsets_in_order(), sizeof(record), out);
}

/* An offset counts eight bytes, the largest step that an x86 address can scale by. */
CAROM_INLINE vint offset_of_record(vint index) { return shift_left(index, 2); }

CAROM_INLINE void gather_records(const record *from, const uint32_t offsets[LANES], vfloat out[RECORD_FIELDS]) {
    gather_octets(from, offsets, 8, out);
}

/* Takes the line from another core, too. Compilers emit PREFETCHW only where CPUID promises it, but the one kind of CPU
 * that has AVX2 and makes no such promise, Haswell, treats it as a no-op. */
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

/* A ruler that ends at two marks. */
typedef struct vruler {
    vfloat origin, scale, lowest, highest;
} vruler;

CAROM_INLINE vruler ruler_between(ruler along, float lowest, float highest) {
    return (vruler){splat(along.origin), splat(along.scale), splat(lowest), splat(highest)};
}

CAROM_INLINE vint mark_of(vruler along, vfloat x) {
    return to_int(clamp(mul(sub(x, along.origin), along.scale), along.lowest, along.highest));
}

#endif
