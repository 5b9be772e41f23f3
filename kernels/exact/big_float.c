/* Schoolbook arithmetic on 32-bit digits. */
#include "big_float.h"

/* The digit at a power of 2^32, inside the number or not. */
static uint32_t digit_at(const big_float_digits *a, int32_t power) {
    const int32_t index = power - a->exponent;
    return index >= 0 && index < a->length ? a->digits[index] : 0;
}

static void trim_zeros(big_float_digits *a) {
    while (a->length > 0 && a->digits[a->length - 1] == 0)
        a->length--;
    int32_t low = 0;
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): every digit below length is set */
    while (low < a->length && a->digits[low] == 0)
        low++;
    if (low == 0) return;
    a->length -= low;
    a->exponent += low;
    for (int32_t i = 0; i < a->length; i++)
        a->digits[i] = a->digits[i + low];
}

big_float carom_big_float_of(float value, int32_t scale) {
    const uint32_t bits = float_bits(value), biased = bits >> 23 & 255;
    const uint32_t significand = biased == 255 ? 0 : (bits & 0x7FFFFF) | (biased ? 0x800000 : 0);
    /* value = significand * 2^(biased - SIGNIFICAND_BIAS). The power is counted from the bottom of the lowest digit
     * that a float can reach. */
    enum { SIGNIFICAND_BIAS = 127 + 23, FRACTION_DIGITS = (SIGNIFICAND_BIAS + 31) / 32 };
    const uint32_t above_bottom = max_u32(biased, 1) + (32 * FRACTION_DIGITS - SIGNIFICAND_BIAS);
    const uint64_t shifted = (uint64_t)significand << above_bottom % 32;
    big_float made;
    big_float_digits *const result = made.at;
    result->length = 2;
    result->exponent = (int32_t)(above_bottom / 32) - FRACTION_DIGITS + scale;
    result->negative = bits >> 31;
    result->digits[0] = (uint32_t)shifted;
    result->digits[1] = (uint32_t)(shifted >> 32);
    trim_zeros(result);
    return made;
}

/* Whether |a| < |b|, where all their digits lie in [low, high). */
static bool is_smaller(const big_float_digits *a, const big_float_digits *b, int32_t low, int32_t high) {
    for (int32_t power = high - 1; power >= low; power--)
        if (digit_at(a, power) != digit_at(b, power)) return digit_at(a, power) < digit_at(b, power);
    return false;
}

big_float carom_big_float_add(const big_float_digits *a, const big_float_digits *b, bool subtract) {
    /* The exponent of zero means nothing, so zero takes the other term's range of digits. */
    const big_float_digits *const a_range = a->length ? a : b, *const b_range = b->length ? b : a;
    const int32_t low = a_range->exponent < b_range->exponent ? a_range->exponent : b_range->exponent;
    const int32_t a_high = a_range->exponent + a_range->length, b_high = b_range->exponent + b_range->length;
    const int32_t high = a_high > b_high ? a_high : b_high;
    CAROM_ASSERT(high - low < BIG_FLOAT_DIGITS);
    const bool b_negative = b->negative != subtract, cancels = a->negative != b_negative;
    const bool b_leads = cancels && is_smaller(a, b, low, high);
    const big_float_digits *const big = b_leads ? b : a, *const little = b_leads ? a : b;

    /* To subtract, add the complement and one, and drop the last carry. */
    const uint32_t complement = cancels ? UINT32_MAX : 0;
    uint64_t carry = cancels;
    big_float made;
    big_float_digits *const result = made.at;
    for (int32_t i = 0; i < high - low; i++) {
        carry += (uint64_t)digit_at(big, low + i) + (digit_at(little, low + i) ^ complement);
        result->digits[i] = (uint32_t)carry;
        carry >>= 32;
    }
    result->digits[high - low] = cancels ? 0 : (uint32_t)carry;
    result->length = high - low + 1;
    result->exponent = low;
    result->negative = b_leads ? b_negative : a->negative;
    trim_zeros(result);
    return made;
}

big_float carom_big_float_multiply(const big_float_digits *a, const big_float_digits *b) {
    big_float made;
    big_float_digits *const result = made.at;
    result->length = a->length && b->length ? a->length + b->length : 0;
    CAROM_ASSERT(result->length <= BIG_FLOAT_DIGITS);
    result->exponent = a->exponent + b->exponent;
    result->negative = a->negative != b->negative;
    for (int32_t i = 0; i < a->length; i++) {
        uint64_t carry = 0;
        for (int32_t j = 0; j < b->length; j++) {
            carry += (uint64_t)a->digits[i] * b->digits[j] + (i ? result->digits[i + j] : 0);
            result->digits[i + j] = (uint32_t)carry;
            carry >>= 32;
        }
        result->digits[i + b->length] = (uint32_t)carry;
    }
    trim_zeros(result);
    return made;
}

double carom_big_float_value(const big_float_digits *a) {
    if (a->length == 0) return 0;
    const int32_t top = a->exponent + a->length - 1;
    const double leading = digit_at(a, top) + (digit_at(a, top - 1) + digit_at(a, top - 2) * 0x1p-32) * 0x1p-32;
    const int32_t power = top < -30 ? -30 : top > 29 ? 29 : top;
    const uint64_t scale_bits = (uint64_t)(1023 + 32 * power) << 52;
    double scale;
    memcpy(&scale, &scale_bits, sizeof scale);
    return a->negative ? -leading * scale : leading * scale;
}
