/* Which x86 targets a CPU and its operating system can run. */
#ifndef CAROM_DISPATCH_X86_CPU_H
#define CAROM_DISPATCH_X86_CPU_H

#include "../base/compiler.h"

typedef enum x86_level { X86_SSE2, X86_AVX2, X86_AVX512 } x86_level;

/* A pure function of two CPUID words and of XCR0, which says what registers the system saves.
 * read_xcr0 is called only where that instruction exists. */
x86_level carom_x86_level_of(uint32_t leaf1_ecx, uint32_t leaf7_ebx, uint64_t (*read_xcr0)(void));

#ifdef CAROM_X86
x86_level carom_x86_level(void);
#endif

#endif
