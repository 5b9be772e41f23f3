/* The host may run with flush-to-zero, traps or another rounding mode. Each call and task that does float arithmetic
 * sets the default mode, and restores the host's before it returns or calls back.
 *
 * Compilers do not know that arithmetic depends on the mode. So do the arithmetic in a function that they cannot see
 * into, or on values that are read from memory after entering and written to memory before leaving. */
#ifndef CAROM_BASE_FLOAT_MODE_H
#define CAROM_BASE_FLOAT_MODE_H

#include "assertions.h"

#if defined(CAROM_X86) || defined(__i386__) || defined(_M_IX86)

/* MXCSR: the low six bits are sticky flags, and the rest is the mode. */
typedef uint32_t float_mode;
enum { FLOAT_MODE_BITS = 0xFFC0, FLOAT_MODE_DEFAULT = 0x1F80 };
#ifdef __GNUC__
CAROM_INLINE float_mode read_float_mode(void) {
    float_mode mode;
    __asm__ volatile("stmxcsr %0" : "=m"(mode) : : "memory");
    return mode;
}
CAROM_INLINE void write_float_mode(float_mode mode) { __asm__ volatile("ldmxcsr %0" : : "m"(mode) : "memory"); }
#else
CAROM_INLINE float_mode read_float_mode(void) { return _mm_getcsr(); }
CAROM_INLINE void write_float_mode(float_mode mode) { _mm_setcsr(mode); }
#endif

#elif defined(CAROM_ARM64)

/* FPCR holds only the mode. */
typedef uint64_t float_mode;
enum { FLOAT_MODE_BITS = 0x7FFFFFFF, FLOAT_MODE_DEFAULT = 0 };
#ifdef __GNUC__
CAROM_INLINE float_mode read_float_mode(void) {
    float_mode mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode) : : "memory");
    return mode;
}
CAROM_INLINE void write_float_mode(float_mode mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
enum { FPCR_REGISTER = 0x5A20 }; /* ARM64_FPCR, which only some of the toolchains' headers define */
CAROM_INLINE float_mode read_float_mode(void) { return (float_mode)_ReadStatusReg(FPCR_REGISTER); }
CAROM_INLINE void write_float_mode(float_mode mode) { _WriteStatusReg(FPCR_REGISTER, (__int64)mode); }
#endif

#elif defined(__wasm__)

/* WebAssembly has one mode. */
typedef uint32_t float_mode;
enum { FLOAT_MODE_BITS = 0, FLOAT_MODE_DEFAULT = 0 };
CAROM_INLINE float_mode read_float_mode(void) { return 0; }
CAROM_INLINE void write_float_mode(float_mode mode) { (void)mode; }

#else
#define CAROM_PORTABLE_FLOAT_MODE 1
#endif

#ifdef CAROM_PORTABLE_FLOAT_MODE

#include <fenv.h>
typedef fenv_t float_mode;

CAROM_INLINE float_mode enter_float_mode(void) {
    float_mode host;
    fegetenv(&host);
    fesetenv(FE_DFL_ENV);
    return host;
}

CAROM_INLINE void leave_float_mode(float_mode host) { fesetenv(&host); }

#else

/* Returns the host's mode. Writing the mode is slow, and rarely needed. */
CAROM_INLINE float_mode enter_float_mode(void) {
    const float_mode host = read_float_mode();
    if (CAROM_RARELY((host & FLOAT_MODE_BITS) != FLOAT_MODE_DEFAULT)) write_float_mode(FLOAT_MODE_DEFAULT);
    return host;
}

CAROM_INLINE void leave_float_mode(float_mode host) {
    if (CAROM_RARELY((host & FLOAT_MODE_BITS) != FLOAT_MODE_DEFAULT)) write_float_mode(host);
}

#endif

#endif
