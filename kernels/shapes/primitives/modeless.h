/* The two commonest single tests, without reading the floating-point mode, which on x86 takes longer than they do.
 *
 * Integer compares first find each float to be 0, or of a size between 2^-30 and 2^60. Their differences and the
 * squares of those then neither overflow nor underflow, so only the mode's rounding can matter. The vectors here hold
 * the fields of one shape, and so are not those of simd/. */
#ifndef CAROM_SHAPES_MODELESS_H
#define CAROM_SHAPES_MODELESS_H

#include "aabb.h"
#include "sphere.h"

typedef enum quick_answer { QUICK_MISS, QUICK_HIT, QUICK_UNKNOWN } quick_answer;

#ifdef CAROM_X86
#include <emmintrin.h>

/* Two floats from each place. They arrive in pairs, and a wider load would wait for those to be stored. */
CAROM_INLINE __m128 join_pairs(const void *first, const void *second) {
    __m128 pair = _mm_castsi128_ps(_mm_loadl_epi64(first));
#ifdef __GNUC__
    __asm__("" : "+x"(pair)); /* or gcc joins the two loads */
#endif
    return _mm_movelh_ps(pair, _mm_castsi128_ps(_mm_loadl_epi64(second)));
}

/* Only the upper 16 bits of a size are compared. Subtracting 1 first makes a zero the largest of all. */
CAROM_INLINE bool are_in_range(const __m128 *vectors, uint32_t count) {
    const __m128i size_bits = _mm_set1_epi32(0x7FFFFFFF);
    __m128i least = size_bits, most = size_bits;
    CAROM_UNROLL
    for (uint32_t k = 0; k < count; k++) {
        const __m128i bits = _mm_castps_si128(vectors[k]), size = _mm_and_si128(bits, size_bits);
        const __m128i below = _mm_and_si128(_mm_add_epi32(bits, size_bits), size_bits);
        least = k ? _mm_min_epi16(least, below) : below;
        most = k ? _mm_max_epi16(most, size) : size;
    }
    const __m128i is_small = _mm_sub_epi16(least, _mm_castps_si128(_mm_set1_ps(0x1p-30f))),
                  is_large = _mm_cmpgt_epi16(most, _mm_castps_si128(_mm_set1_ps(0x1p60f)));
    return _mm_movemask_ps(_mm_castsi128_ps(_mm_or_si128(is_small, is_large))) == 0;
}

/* This is filter_within, whose 9u another rounding at most doubles. */
CAROM_INLINE quick_answer spheres_touch_in_any_mode(const carom_sphere *a, const carom_sphere *b) {
    const __m128 both[2] = {join_pairs(&a->x, &a->z), join_pairs(&b->x, &b->z)};
    if (CAROM_RARELY(!are_in_range(both, 2) || _mm_movemask_ps(_mm_or_ps(both[0], both[1])) >> RADIUS))
        return QUICK_UNKNOWN;
    const __m128 lengths = _mm_sub_ps(both[0], _mm_or_ps(both[1], _mm_set_ps(-0.0f, 0, 0, 0)));
    float squares[SPHERE_FIELDS];
    _mm_storeu_ps(squares, _mm_mul_ps(lengths, lengths));
    const float gap = (squares[X] + squares[Y]) + (squares[Z] - squares[RADIUS]);
    if (CAROM_RARELY(fabsf(gap) <= squares[RADIUS] * (20 * 0x1p-24f))) return QUICK_UNKNOWN;
    return (quick_answer)(float_bits(gap) >> 31);
}

/* Two boxes touch if their intersection is a box. No branch depends on that, since it is often a toss-up. */
CAROM_INLINE quick_answer boxes_touch_in_any_mode(const carom_aabb *a, const carom_aabb *b) {
    const __m128 parts[3] = {_mm_loadu_ps((const float *)(const void *)a), _mm_loadu_ps((const float *)(const void *)b),
                             join_pairs(&a->max[Y], &b->max[Y])};
    if (CAROM_RARELY(!are_in_range(parts, 3))) return QUICK_UNKNOWN;
    const __m128 low = _mm_max_ps(parts[0], parts[1]), high_x = _mm_min_ps(parts[0], parts[1]),
                 high_yz = _mm_min_ps(parts[2], _mm_movehl_ps(parts[2], parts[2]));
    const __m128 inverted = _mm_cmplt_ps(_mm_shuffle_ps(high_x, high_yz, _MM_SHUFFLE(1, 0, 3, 3)),
                                         _mm_shuffle_ps(low, low, _MM_SHUFFLE(Z, Y, X, X)));
    return (quick_answer)(_mm_movemask_ps(inverted) == 0);
}

#else

#define spheres_touch_in_any_mode(a, b) QUICK_UNKNOWN
#define boxes_touch_in_any_mode(a, b) QUICK_UNKNOWN

#endif

#endif
