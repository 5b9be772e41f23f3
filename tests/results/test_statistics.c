#include "checks.h"

#include "results/statistics.h"
#include "scenes/random.h"

/* Times with a long tail, as on a busy machine. */
static sample draw(random_state *random, double *values, size_t count, double scale) {
    for (size_t index = 0; index < count; index++)
        values[index] = scale * (1 + 0.02 / random_between(random, 0.01, 1));
    return sample_sort(values, count);
}

/* Walks through every order of the two sides' values. A set bit is a value of the other side. */
static size_t rank_by_counting(unsigned count, unsigned other_count, unsigned other_rank, double risk) {
    double orders = 0, with_at_least[16] = {0};
    for (unsigned order = 0; order < 1U << (count + other_count); order++) {
        if ((unsigned)__builtin_popcount(order) != other_count) continue;
        orders++;
        for (unsigned at = 0, own = 0, others = 0; others < other_rank; at++)
            order >> at & 1 ? (void)others++ : (void)with_at_least[++own]++;
    }
    for (unsigned rank = 1; rank <= count; rank++)
        if (2 * with_at_least[rank] <= risk * orders) return rank;
    return 0;
}

TEST(the_precedence_rank_agrees_with_counting_every_order) {
    static const double risks[] = {0.201, 0.0501, 1.01e-3};
    for (unsigned count = 1; count <= 8; count++)
        for (unsigned other_count = 1; other_count <= 8; other_count++)
            for (unsigned other_rank = 1; other_rank <= other_count && other_rank <= 3; other_rank++)
                for (size_t r = 0; r < COUNT_OF(risks); r++)
                    assert_int_equal(precedence_rank(count, other_count, other_rank, risks[r]),
                                     rank_by_counting(count, other_count, other_rank, risks[r]));
}

TEST(more_rows_need_more_repetitions) {
    assert_int_equal(repetitions_needed(0.05), 4);
    assert_int_equal(repetitions_needed(0.05 / 1215), 9); /* 2 / C(18, 9) is 0.05 / 1215.5 */
    assert_int_equal(repetitions_needed(0.05 / 1216), 10);
}

/* Of 4000 trials. */
static void count_errors(size_t old_count, size_t new_count, size_t *misses, size_t *estimates_too_low) {
    random_state random = {2};
    *misses = *estimates_too_low = 0;
    for (int trial = 0; trial < 4000; trial++) {
        double old_values[100], new_values[100];
        const sample before = draw(&random, old_values, old_count, 1);
        const ratio_estimate estimate = estimate_ratio(before, draw(&random, new_values, new_count, 1.25), 0.05);
        *misses += estimate.low > 1.25 || estimate.high < 1.25;
        *estimates_too_low += estimate.ratio < 1.25;
    }
}

TEST(the_interval_misses_the_true_ratio_as_often_as_it_says) {
    size_t misses, too_low;
    count_errors(10, 10, &misses, &too_low);
    assert_in_range(misses, 95, 165); /* the exact level is 2 C(10, 5) / C(20, 5) = 3.3 %, or 130 */
}

TEST(the_side_with_more_repetitions_does_not_look_faster) {
    size_t misses, too_low;
    count_errors(10, 100, &misses, &too_low);
    assert_in_range(misses, 50, 235);
    assert_in_range(too_low, 1400, 2600); /* the fastest of each side would give 3636 */
}

TEST(one_repetition_that_reads_too_fast_does_not_move_the_estimate_of_many) {
    random_state random = {3};
    double values[40], with_outlier[40];
    const sample usual = draw(&random, values, 40, 1);
    memcpy(with_outlier, values, sizeof values);
    with_outlier[0] /= 2;
    assert_true(estimate_ratio(usual, (sample){with_outlier, 40}, 0.05).ratio == 1);
}

TEST(too_few_values_give_an_estimate_without_bounds) {
    const ratio_estimate estimate = estimate_ratio((sample){(double[]){2}, 1}, (sample){(double[]){3}, 1}, 0.05);
    assert_true(estimate.ratio == 1.5 && estimate.low == 0 && isinf(estimate.high));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_precedence_rank_agrees_with_counting_every_order),
        cmocka_unit_test(more_rows_need_more_repetitions),
        cmocka_unit_test(the_side_with_more_repetitions_does_not_look_faster),
        cmocka_unit_test(the_interval_misses_the_true_ratio_as_often_as_it_says),
        cmocka_unit_test(one_repetition_that_reads_too_fast_does_not_move_the_estimate_of_many),
        cmocka_unit_test(too_few_values_give_an_estimate_without_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
