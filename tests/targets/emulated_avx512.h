/* The x86 intrinsics from SIMDe, which runs them on any CPU, and those that its release 0.7.4 lacks. */
#ifndef TESTS_EMULATED_AVX512_H
#define TESTS_EMULATED_AVX512_H

/* The 128-bit instructions may be real; nothing wider is. */
#define SIMDE_ENABLE_NATIVE_ALIASES
#define SIMDE_X86_AVX_NO_NATIVE
#include <simde/x86/avx512.h>

#define __mmask8 simde__mmask8
#define __mmask16 simde__mmask16
#define __mmask32 simde__mmask32
#define __mmask64 simde__mmask64

/* Defines a conversion of each lane, as a C cast does it. */
#define CONVERSION(name, to_vector, to_lane, from_vector, from_lane)                                                   \
    static inline to_vector name(from_vector a) {                                                                      \
        from_lane in[sizeof(from_vector) / sizeof(from_lane)];                                                         \
        to_lane out[sizeof(to_vector) / sizeof(to_lane)];                                                              \
        memcpy(in, &a, sizeof in);                                                                                     \
        for (size_t lane = 0; lane < sizeof out / sizeof out[0]; lane++)                                               \
            out[lane] = (to_lane)in[lane];                                                                             \
        to_vector result;                                                                                              \
        memcpy(&result, out, sizeof out);                                                                              \
        return result;                                                                                                 \
    }

#ifndef _mm512_cvtepi32_epi8
CONVERSION(_mm512_cvtepi32_epi8, simde__m128i, uint8_t, simde__m512i, uint32_t)
#endif
#ifndef _mm512_cvtepi32_ps
CONVERSION(_mm512_cvtepi32_ps, simde__m512, float, simde__m512i, int32_t)
#endif
#ifndef _mm512_cvttps_epi32
CONVERSION(_mm512_cvttps_epi32, simde__m512i, int32_t, simde__m512, float)
#endif
#ifndef _mm512_cvtepu32_epi64
CONVERSION(_mm512_cvtepu32_epi64, simde__m512i, uint64_t, simde__m256i, uint32_t)
#endif
#ifndef _mm512_cvtpd_ps
CONVERSION(_mm512_cvtpd_ps, simde__m256, float, simde__m512d, double)
#endif
#ifndef _mm512_cvtps_pd
CONVERSION(_mm512_cvtps_pd, simde__m512d, double, simde__m256, float)
#endif

#ifndef _mm512_extractf32x8_ps
#define _mm512_extractf32x8_ps(a, half) _mm256_castpd_ps(_mm512_extractf64x4_pd(_mm512_castps_pd(a), half))
#endif
#ifndef _mm512_kunpackb
#define _mm512_kunpackb(high, low) ((simde__mmask16)(((high)&255) << 8 | ((low)&255)))
#endif
#ifndef _mm_popcnt_u32
#define _mm_popcnt_u32 __builtin_popcount
#define _mm_popcnt_u64 __builtin_popcountll
#endif

#ifndef _mm512_i64gather_ps
static inline simde__m256 _mm512_i64gather_ps(simde__m512i indices, const void *from, int scale) {
    int64_t places[8];
    float lanes[8];
    memcpy(places, &indices, sizeof places);
    for (size_t lane = 0; lane < 8; lane++)
        memcpy(&lanes[lane], (const char *)from + places[lane] * scale, sizeof(float));
    return _mm256_loadu_ps(lanes);
}
#endif

/* Later releases have this one, but may read the lanes that are masked off. */
#undef _mm512_maskz_loadu_ps
static inline simde__m512 _mm512_maskz_loadu_ps(simde__mmask16 mask, const float *from) {
    float lanes[16] = {0};
    for (size_t lane = 0; lane < 16; lane++)
        if (mask >> lane & 1) lanes[lane] = from[lane];
    return _mm512_loadu_ps(lanes);
}

/* SIMDe multiplies and adds in two steps, and the target relies on one rounding. */
#define FUSED(name, vector, lane_type, formula)                                                                        \
    static inline vector name(vector first, vector second, vector third) {                                             \
        lane_type a[sizeof(vector) / sizeof(lane_type)], b[sizeof a / sizeof a[0]], c[sizeof a / sizeof a[0]];         \
        memcpy(a, &first, sizeof a);                                                                                   \
        memcpy(b, &second, sizeof b);                                                                                  \
        memcpy(c, &third, sizeof c);                                                                                   \
        for (size_t lane = 0; lane < sizeof a / sizeof a[0]; lane++)                                                   \
            c[lane] = formula;                                                                                         \
        memcpy(&third, c, sizeof c);                                                                                   \
        return third;                                                                                                  \
    }

#undef _mm512_fmadd_ps
#undef _mm512_fnmadd_ps
#undef _mm512_fnmadd_pd
FUSED(_mm512_fmadd_ps, simde__m512, float, fmaf(a[lane], b[lane], c[lane]))
FUSED(_mm512_fnmadd_ps, simde__m512, float, fmaf(-a[lane], b[lane], c[lane]))
FUSED(_mm512_fnmadd_pd, simde__m512d, double, fma(-a[lane], b[lane], c[lane]))

#endif
