/* The bit numbers are those of Intel's manual, volume 2, under CPUID, and volume 1, chapter 13. */
#include "../../kernels/dispatch/x86_cpu.h"
#include "../support/testing.h"

static uint64_t xcr0;
static int xcr0_reads;

static uint64_t read_xcr0(void) {
    xcr0_reads++;
    return xcr0;
}

static x86_level level_of(uint32_t leaf1_ecx, uint32_t leaf7_ebx, uint64_t saved_registers) {
    xcr0 = saved_registers;
    xcr0_reads = 0;
    return carom_x86_level_of(leaf1_ecx, leaf7_ebx, read_xcr0);
}

static uint32_t all_but(int bit) { return ~(UINT32_C(1) << bit); }

TEST(without_osxsave_it_is_sse2_and_xgetbv_never_runs) {
    assert_int_equal(level_of(all_but(27), UINT32_MAX, 0xE7), X86_SSE2);
    assert_int_equal(xcr0_reads, 0);
}

TEST(the_registers_that_the_system_saves_limit_the_target) {
    assert_int_equal(level_of(UINT32_MAX, UINT32_MAX, 0x03), X86_SSE2);
    assert_int_equal(level_of(UINT32_MAX, UINT32_MAX, 0x07), X86_AVX2);
    assert_int_equal(level_of(UINT32_MAX, UINT32_MAX, 0xE7), X86_AVX512);
    for (int bit = 0; bit < 32; bit++) {
        const x86_level expected = bit == 1 || bit == 2 ? X86_SSE2 : bit >= 5 && bit <= 7 ? X86_AVX2 : X86_AVX512;
        assert_int_equal(level_of(UINT32_MAX, UINT32_MAX, all_but(bit)), expected);
    }
}

TEST(each_feature_of_leaf_1_that_a_target_uses_is_needed_and_no_other) {
    enum { SSE3 = 0, SSSE3 = 9, FMA = 12, SSE41 = 19, SSE42 = 20, POPCNT = 23, OSXSAVE = 27, AVX = 28 };
    for (int bit = 0; bit < 32; bit++) {
        const bool needed = bit == SSE3 || bit == SSSE3 || bit == FMA || bit == SSE41 || bit == SSE42 ||
                            bit == POPCNT || bit == OSXSAVE || bit == AVX;
        assert_int_equal(level_of(all_but(bit), UINT32_MAX, 0xE7), needed ? X86_SSE2 : X86_AVX512);
    }
}

TEST(each_feature_of_leaf_7_that_a_target_uses_is_needed_and_no_other) {
    enum { BMI1 = 3, AVX2 = 5, BMI2 = 8, F = 16, DQ = 17, CD = 28, BW = 30, VL = 31 };
    for (int bit = 0; bit < 32; bit++) {
        const bool for_avx2 = bit == BMI1 || bit == AVX2 || bit == BMI2;
        const bool for_avx512 = bit == F || bit == DQ || bit == CD || bit == BW || bit == VL;
        assert_int_equal(level_of(UINT32_MAX, all_but(bit), 0xE7), for_avx2     ? X86_SSE2
                                                                   : for_avx512 ? X86_AVX2
                                                                                : X86_AVX512);
    }
}

static x86_level level_on_macos(uint64_t saved_registers, bool has_avx512, const char *darwin_release) {
    return level_of(UINT32_MAX, UINT32_MAX, carom_macos_xcr0(saved_registers, has_avx512, darwin_release));
}

TEST(macos_gets_avx512_from_12_2_on_whether_or_not_the_thread_has_used_it) {
    static const char *const unsafe[] = {"19.6.0", "20.6.0", "21.2.0", "21", "9.8.0", "", "unknown"};
    static const char *const safe[] = {"21.3.0", "21.10.0", "22.0.0", "25.1.0"};
    for (int used = 0; used < 2; used++) {
        const uint64_t saved_registers = used ? 0xE7 : 0x07;
        for (size_t k = 0; k < COUNT_OF(unsafe); k++)
            assert_int_equal(level_on_macos(saved_registers, true, unsafe[k]), X86_AVX2);
        for (size_t k = 0; k < COUNT_OF(safe); k++) {
            assert_int_equal(level_on_macos(saved_registers, true, safe[k]), X86_AVX512);
            assert_int_equal(level_on_macos(saved_registers, false, safe[k]), X86_AVX2);
        }
    }
}

#ifdef CAROM_X86
TEST(this_cpu_gets_the_level_that_the_compilers_own_detection_gives) {
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                      __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
    assert_int_equal(carom_x86_level(), !avx2 ? X86_SSE2 : avx512 ? X86_AVX512 : X86_AVX2);
    assert_ok(carom_target_use(NULL));
    assert_string_equal(carom_target_name(), !avx2 ? "sse2" : avx512 ? "avx512" : "avx2");
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_osxsave_it_is_sse2_and_xgetbv_never_runs),
        cmocka_unit_test(the_registers_that_the_system_saves_limit_the_target),
        cmocka_unit_test(each_feature_of_leaf_1_that_a_target_uses_is_needed_and_no_other),
        cmocka_unit_test(each_feature_of_leaf_7_that_a_target_uses_is_needed_and_no_other),
        cmocka_unit_test(macos_gets_avx512_from_12_2_on_whether_or_not_the_thread_has_used_it),
#ifdef CAROM_X86
        cmocka_unit_test(this_cpu_gets_the_level_that_the_compilers_own_detection_gives),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
