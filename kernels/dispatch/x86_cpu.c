/* Reads the features of an x86 CPU from CPUID and XCR0. */
#include "x86_cpu.h"

#include <stdlib.h>

/* Every feature that a target's region or MSVC's /arch turns on, the implied ones included. */
enum {
    LEAF1_SSE3_TO_SSE42 = 1 << 0 | 1 << 9 | 1 << 19 | 1 << 20,
    LEAF1_FMA = 1 << 12,
    LEAF1_POPCNT = 1 << 23,
    LEAF1_OSXSAVE = 1 << 27,
    LEAF1_AVX = 1 << 28,
    LEAF7_BMI1 = 1 << 3,
    LEAF7_AVX2 = 1 << 5,
    LEAF7_BMI2 = 1 << 8,
    XCR0_YMM = 0x06,
    XCR0_ZMM = 0xE0
};
#define LEAF7_AVX512_F_DQ_CD_BW_VL (1U << 16 | 1U << 17 | 1U << 28 | 1U << 30 | 1U << 31)

static bool has_all(uint64_t word, uint64_t features) { return (word & features) == features; }

x86_level carom_x86_level_of(uint32_t leaf1_ecx, uint32_t leaf7_ebx, uint64_t (*read_xcr0)(void)) {
    if (!has_all(leaf1_ecx, LEAF1_SSE3_TO_SSE42 | LEAF1_FMA | LEAF1_POPCNT | LEAF1_OSXSAVE | LEAF1_AVX))
        return X86_SSE2;
    const uint64_t xcr0 = read_xcr0();
    if (!has_all(xcr0, XCR0_YMM) || !has_all(leaf7_ebx, LEAF7_BMI1 | LEAF7_AVX2 | LEAF7_BMI2)) return X86_SSE2;
    return has_all(xcr0, XCR0_ZMM) && has_all(leaf7_ebx, LEAF7_AVX512_F_DQ_CD_BW_VL) ? X86_AVX512 : X86_AVX2;
}

uint64_t carom_macos_xcr0(uint64_t xcr0, bool has_avx512, const char *darwin_release) {
    char *rest;
    const long major = strtol(darwin_release, &rest, 10), minor = *rest == '.' ? strtol(rest + 1, NULL, 10) : 0;
    const bool keeps_masks = major > 21 || (major == 21 && minor >= 3);
    return has_avx512 && keeps_masks ? xcr0 | XCR0_ZMM : xcr0 & ~(uint64_t)XCR0_ZMM;
}

#ifdef CAROM_X86

#ifdef __APPLE__
#include <sys/sysctl.h>
#endif

typedef struct cpuid_words {
    uint32_t eax, ebx, ecx, edx;
} cpuid_words;

static cpuid_words read_cpuid(uint32_t leaf) {
    cpuid_words words;
#if defined(__GNUC__) || defined(__clang__)
    __asm__ volatile("cpuid" : "=a"(words.eax), "=b"(words.ebx), "=c"(words.ecx), "=d"(words.edx) : "a"(leaf), "c"(0));
#else
    int raw[4];
    __cpuidex(raw, (int)leaf, 0);
    memcpy(&words, raw, sizeof words);
#endif
    return words;
}

static uint64_t read_system_xcr0(void) {
#if defined(__GNUC__) || defined(__clang__)
    uint32_t xcr0, high;
    __asm__ volatile("xgetbv" : "=a"(xcr0), "=d"(high) : "c"(0));
#else
    uint32_t xcr0 = (uint32_t)_xgetbv(0);
#endif
#ifdef __APPLE__
    /* A call that fails leaves these as they are, which rules AVX-512 out. */
    int has_avx512 = 0;
    char release[64] = "";
    sysctlbyname("hw.optional.avx512f", &has_avx512, &(size_t){sizeof has_avx512}, NULL, 0);
    sysctlbyname("kern.osrelease", release, &(size_t){sizeof release - 1}, NULL, 0);
    return carom_macos_xcr0(xcr0, has_avx512 != 0, release);
#else
    return xcr0;
#endif
}

x86_level carom_x86_level(void) {
    const uint32_t leaf7_ebx = read_cpuid(0).eax >= 7 ? read_cpuid(7).ebx : 0;
    return carom_x86_level_of(read_cpuid(1).ecx, leaf7_ebx, read_system_xcr0);
}

#endif
