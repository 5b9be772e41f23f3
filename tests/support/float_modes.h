/* The floating-point mode of a host that does all that it can to get wrong answers. */
#ifndef TESTS_FLOAT_MODES_H
#define TESTS_FLOAT_MODES_H

#include <stdint.h>

#if (defined(__x86_64__) || defined(_M_X64)) && !defined(__arm64ec__) && !defined(_M_ARM64EC)
#include <xmmintrin.h>
/* Flush-to-zero, denormals-are-zero, rounding toward zero, and traps on invalid, division by zero and overflow. */
enum { USUAL_FLOAT_MODE = 0x1F80, HOSTILE_FLOAT_MODE = 0xF940 };
static inline uint64_t get_float_mode(void) { return _mm_getcsr() & 0xFFC0; }
static inline void set_float_mode(uint64_t mode) { _mm_setcsr((unsigned)mode); }
#elif defined(__aarch64__) || defined(__arm64ec__)
/* Flush-to-zero, and rounding toward zero. */
enum { USUAL_FLOAT_MODE = 0, HOSTILE_FLOAT_MODE = 0x1C00000 };
static inline uint64_t get_float_mode(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode) : : "memory");
    return mode;
}
static inline void set_float_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
enum { USUAL_FLOAT_MODE = 0, HOSTILE_FLOAT_MODE = 0 };
static inline uint64_t get_float_mode(void) { return 0; }
static inline void set_float_mode(uint64_t mode) { (void)mode; }
#endif

#endif
