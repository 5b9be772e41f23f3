#include "checks.h"

#include "results/statistics.h"
#include "scenes/random.h"

#include <stdlib.h>

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Times with a long tail, as on a busy machine. */
static sample draw(random_state *random, double *values, size_t count, double scale) {
    for (size_t index = 0; index < count; index++)
        values[index] = scale * (1 + 0.02 / random_between(random, 0.01, 1));
    qsort(values, count, sizeof *values, ascending);
    return (sample){values, count};
}

/* Adds the greatest value to the orderings of one value fewer. chances[j][u] is P(U = u) for i and j values. */
static size_t cut_by_recurrence(size_t before, size_t after, double risk) {
    static double chances[61][3601];
    memset(chances, 0, sizeof chances[0] * (after + 1));
    for (size_t j = 0; j <= after; j++)
        chances[j][0] = 1;
    for (size_t i = 1; i <= before; i++)
        for (size_t j = 1; j <= after; j++)
            for (size_t u = i * j + 1; u-- > 0;)
                chances[j][u] =
                    ((u >= j ? chances[j][u - j] * (double)i : 0) + chances[j - 1][u] * (double)j) / (double)(i + j);
    size_t cut = 0;
    double tail = chances[after][0];
    while (2 * tail <= risk)
        tail += chances[after][++cut];
    return cut;
}

TEST(the_cut_is_one_more_than_the_critical_value_in_the_published_tables) {
    assert_int_equal(rank_cut(3, 3, 0.05), 0);
    assert_int_equal(rank_cut(4, 4, 0.05), 1);
    assert_int_equal(rank_cut(5, 5, 0.05), 3);
    assert_int_equal(rank_cut(10, 10, 0.05), 24);
    assert_int_equal(rank_cut(20, 20, 0.05), 128);
    assert_int_equal(rank_cut(10, 10, 0.01), 17);
}

TEST(the_cut_agrees_with_an_independent_recurrence) {
    static const size_t counts[] = {1, 2, 5, 9, 12, 31, 50};
    static const double risks[] = {0.0501, 1.01e-3, 1.01e-7};
    for (size_t i = 0; i < 7; i++)
        for (size_t j = 0; j < 7; j++)
            for (size_t r = 0; r < 3; r++)
                assert_int_equal(rank_cut(counts[i], counts[j], risks[r]),
                                 cut_by_recurrence(counts[i], counts[j], risks[r]));
}

TEST(the_cut_for_many_repetitions_is_close_and_errs_on_the_safe_side) {
    const size_t usual = cut_by_recurrence(60, 60, 0.05), strict = cut_by_recurrence(60, 60, 1e-5);
    assert_in_range(rank_cut(60, 60, 0.05), usual - 2, usual);
    assert_in_range(rank_cut(60, 60, 1e-5), strict - 30, strict);
}

TEST(more_rows_need_more_repetitions) {
    assert_int_equal(repetitions_needed(0.05), 4);
    assert_int_equal(repetitions_needed(0.05 / 1215), 9); /* 2 / C(18, 9) is 0.05 / 1215.5 */
    assert_int_equal(repetitions_needed(0.05 / 1216), 10);
}

TEST(the_estimate_is_read_from_the_sorted_list_of_all_ratios) {
    random_state random = {1};
    for (int trial = 0; trial < 200; trial++) {
        double old_values[20], new_values[20], ratios[400];
        const sample before = draw(&random, old_values, 5 + random_below(&random, 16), 1);
        const sample after = draw(&random, new_values, 5 + random_below(&random, 16), 1.1);
        const size_t count = before.count * after.count, cut = rank_cut(before.count, after.count, 0.05);
        for (size_t index = 0; index < count; index++)
            ratios[index] = after.values[index % after.count] / before.values[index / after.count];
        qsort(ratios, count, sizeof *ratios, ascending);
        const ratio_estimate estimate = estimate_ratio(before, after, 0.05);
        assert_true(estimate.ratio == (ratios[(count - 1) / 2] + ratios[count / 2]) / 2);
        assert_true(estimate.low == ratios[cut - 1] && estimate.high == ratios[count - cut]);
    }
}

TEST(the_interval_misses_the_true_ratio_as_often_as_it_says) {
    random_state random = {2};
    size_t misses = 0;
    for (int trial = 0; trial < 4000; trial++) {
        double old_values[10], new_values[10];
        const sample before = draw(&random, old_values, 10, 1);
        const ratio_estimate estimate = estimate_ratio(before, draw(&random, new_values, 10, 1.25), 0.05);
        misses += estimate.low > 1.25 || estimate.high < 1.25;
    }
    assert_in_range(misses, 130, 215); /* the exact level for 10 and 10 is 4.3 %, or 173 */
}

TEST(too_few_values_give_an_estimate_without_bounds) {
    const ratio_estimate estimate = estimate_ratio((sample){(double[]){2}, 1}, (sample){(double[]){3}, 1}, 0.05);
    assert_true(estimate.ratio == 1.5 && estimate.low == 0 && isinf(estimate.high));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cut_is_one_more_than_the_critical_value_in_the_published_tables),
        cmocka_unit_test(the_cut_agrees_with_an_independent_recurrence),
        cmocka_unit_test(the_cut_for_many_repetitions_is_close_and_errs_on_the_safe_side),
        cmocka_unit_test(more_rows_need_more_repetitions),
        cmocka_unit_test(the_estimate_is_read_from_the_sorted_list_of_all_ratios),
        cmocka_unit_test(the_interval_misses_the_true_ratio_as_often_as_it_says),
        cmocka_unit_test(too_few_values_give_an_estimate_without_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
