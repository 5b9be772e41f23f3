#include "../support/random.h"
#include "../support/testing.h"
#include "event_model.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Small ids, ids that differ in few or in high bits, one busy object, and magnitudes of every size. */
static uint32_t draw_id(uint64_t *seed, uint32_t kind) {
    const uint32_t bits = (uint32_t)draw_bits(seed);
    const uint32_t ids[] = {bits, bits % 1000, bits & 0xC0000003, 7, bits >> draw_below(seed, 32), ~(bits % 3)};
    return ids[kind];
}

TEST(sorting_agrees_with_qsort_at_every_size_and_spread) {
    static const size_t counts[] = {1, 2, 16, 17, 100, 512, 513, 3000, 20000};
    uint64_t seed = 1;
    for (size_t size = 0; size < COUNT_OF(counts); size++)
        for (uint32_t kinds = 0; kinds < 36; kinds++) {
            const size_t count = counts[size];
            carom_pair *sorted = malloc(count * sizeof *sorted), *expected = malloc(count * sizeof *expected);
            for (size_t i = 0; i < count; i++) {
                sorted[i].a = draw_id(&seed, kinds / 6);
                sorted[i].b = draw_id(&seed, kinds % 6);
                expected[i] = sorted[i];
            }
            qsort(expected, count, sizeof *expected, compare_pairs);
            assert_ok(carom_pairs_sort(sorted, count));
            assert_memory_equal(sorted, expected, count * sizeof *sorted);
            free(sorted);
            free(expected);
        }
}

TEST(only_an_empty_list_may_be_null) {
    assert_ok(carom_pairs_sort(NULL, 0));
    assert_int_equal(carom_pairs_sort(NULL, 1), CAROM_INVALID_ARGUMENT);
}

TEST(the_digest_is_the_one_that_the_header_defines) {
    const uint8_t first[] = {1, 0, 0, 0, 2, 0, 0, 0}, second[] = {4, 3, 2, 1, 255, 255, 255, 255};
    const uint64_t sum = XXH3_64bits(first, 8) + XXH3_64bits(second, 8);
    uint8_t words[16] = {[8] = 2};
    for (int k = 0; k < 8; k++)
        words[k] = (uint8_t)(sum >> 8 * k);
    const carom_pair pairs[] = {{1, 2}, {0x01020304, UINT32_MAX}};
    assert_int_equal(carom_pairs_digest((carom_pairs){pairs, 2}), XXH3_64bits(words, 16));
}

TEST(the_digest_ignores_order_but_not_direction_or_repeats) {
    const carom_pair pairs[] = {{1, 2}, {3, 4}, {1, 2}, {4, 3}};
    const uint64_t digest = carom_pairs_digest((carom_pairs){pairs, 2});
    assert_int_equal(carom_pairs_digest((carom_pairs){pairs + 1, 2}), digest);
    assert_int_not_equal(carom_pairs_digest((carom_pairs){pairs + 2, 2}), digest);
    assert_int_not_equal(carom_pairs_digest((carom_pairs){pairs, 3}), digest);
    assert_int_not_equal(carom_pairs_digest((carom_pairs){NULL, 0}), digest);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorting_agrees_with_qsort_at_every_size_and_spread),
        cmocka_unit_test(only_an_empty_list_may_be_null),
        cmocka_unit_test(the_digest_is_the_one_that_the_header_defines),
        cmocka_unit_test(the_digest_ignores_order_but_not_direction_or_repeats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
