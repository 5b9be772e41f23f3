/* Loads, copies and quantizes records, a vector at a time. */
#ifndef CAROM_BROADPHASE_RECORD_INL
#define CAROM_BROADPHASE_RECORD_INL

#include "../simd/derived.inl"
#include "record.h"

enum { RECORD_MIN = 0, RECORD_ID = 3, RECORD_MAX = 4, RECORD_CONTINUED = 7, RECORD_FIELDS = 8 };

CAROM_INLINE void load_records(const record *from, vfloat out[RECORD_FIELDS]) {
    gather_octets(from, offsets_in_order(), sizeof(record), out);
}

/* An offset counts eight bytes, the largest step that an x86 address can scale by. */
CAROM_INLINE vint offset_of_record(vint index) { return shift_left(index, 2); }

CAROM_INLINE void gather_records(const record *from, const uint32_t offsets[LANES], vfloat out[RECORD_FIELDS]) {
    gather_octets(from, offsets, 8, out);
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
