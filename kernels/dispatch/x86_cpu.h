/* Which x86 targets a CPU and its operating system can run. */
#ifndef CAROM_DISPATCH_X86_CPU_H
#define CAROM_DISPATCH_X86_CPU_H

#include "../base/compiler.h"

typedef enum x86_level { X86_SSE2, X86_AVX2, X86_AVX512 } x86_level;

/* A pure function of two CPUID words and of XCR0, which says what registers the system saves.
 * read_xcr0 is called only where that instruction exists. */
x86_level carom_x86_level_of(uint32_t leaf1_ecx, uint32_t leaf7_ebx, uint64_t (*read_xcr0)(void));

/* What XCR0 should say on macOS, which turns the AVX-512 bits on only at a thread's first use of those registers.
 * Before Darwin 21.3 (macOS 12.2), returning from a signal could corrupt the mask registers, so there the bits are
 * cleared. darwin_release is the kernel's version, such as "21.3.0". */
uint64_t carom_macos_xcr0(uint64_t xcr0, bool has_avx512, const char *darwin_release);

#ifdef CAROM_X86
x86_level carom_x86_level(void);
#endif

#endif
