/* Rounding toward +infinity for the length of a batch. One addition then gives a face of the smallest box around a
 * shape, which takes ten operations when rounding to nearest. */
#ifndef CAROM_BATCH_ROUNDING_H
#define CAROM_BATCH_ROUNDING_H

#include "../base/float_mode.h"

/* The rounding field of MXCSR or FPCR. WebAssembly has no such mode. */
#if defined(CAROM_X86)
enum { UPWARD_MODE_BITS = 2 << 13 };
#elif defined(CAROM_NEON)
enum { UPWARD_MODE_BITS = 1 << 22 };
#endif

#if defined(CAROM_X86) || defined(CAROM_NEON)
#define HAS_UPWARD_MODE 1

/* Leaves the default mode, and returns whether sums now round upward. Under Valgrind, for one, they do not. */
CAROM_INLINE bool start_rounding_upward(void) {
    write_float_mode(read_float_mode() | UPWARD_MODE_BITS);
    const volatile float one = 1, above = one + FLT_MIN;
    return above > one;
}

CAROM_INLINE void stop_rounding_upward(void) { write_float_mode(read_float_mode() & ~(float_mode)UPWARD_MODE_BITS); }
#else
#define HAS_UPWARD_MODE 0
CAROM_INLINE bool start_rounding_upward(void) { return false; }
CAROM_INLINE void stop_rounding_upward(void) {}
#endif

/* Compilers assume rounding to nearest, under which 0 - (a - b) may become 0 + (b - a). They cannot rearrange a
 * subtraction from this zero, since for all they know it is -0. */
CAROM_INLINE float opaque_zero(void) {
    static const volatile float value = 0;
    return value;
}

#endif
