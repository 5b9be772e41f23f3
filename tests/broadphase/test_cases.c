#include "../support/guard_pages.h"
#include "../support/testing.h"
#include "mixtures.h"

static void expect_pairs(box_set a, const box_set *b, size_t expected) {
    carom_broadphase *broadphase;
    assert_ok(carom_broadphase_create(NULL, &broadphase));
    FOR_EACH_TARGET {
        carom_pairs found;
        assert_ok(find_pairs(broadphase, a, b, &found));
        assert_int_equal(found.count, expected);
        if (target_index == 0) assert_true(agrees_with_brute_force(a, b, found));
    }
    carom_broadphase_destroy(broadphase);
}

static box_set make_chain(uint32_t count, float length) {
    const box_set set = make_boxes(count, 3);
    for (uint32_t i = 0; i < count; i++)
        set_box(set, i, stretch(cube(0, 1), 0, false, 2.0f * (float)i, 2.0f * (float)i + length));
    return set;
}

TEST(a_nan_in_any_field_breaks_a_chain_at_that_box_alone) {
    const box_set set = make_chain(1000, 2.5f);
    expect_pairs(set, NULL, 999);
    for (int field = 0; field < 6; field++) {
        float *value = field < 3 ? &set.min[field][500] : &set.max[field - 3][500];
        const float was = *value;
        *value = NAN;
        expect_pairs(set, NULL, 997);
        *value = was;
    }
    free_boxes(set);
}

/* Alone the few boxes go to the all-pairs kernel, and among many parked ones they are swept. */
static void expect_pairs_of_few(const carom_aabb *boxes, uint32_t count, size_t expected) {
    for (uint32_t total = count; total <= count + 200; total += 200) {
        const box_set set = make_boxes(total, 3);
        for (uint32_t i = 0; i < total; i++)
            set_box(set, i, i < count ? boxes[i] : cube(INFINITY, -INFINITY));
        expect_pairs(set, NULL, expected);
        free_boxes(set);
    }
}

TEST(tiny_and_vast_boxes_pair_in_one_scene) {
    const carom_aabb boxes[] = {cube(0, 2), cube(1, 3), cube(0x1p100f, 0x1p101f), cube(0x1p101f, 0x1p102f),
                                cube(-0x1p102f, -0x1p101f)};
    expect_pairs_of_few(boxes, COUNT_OF(boxes), 2);
}

TEST(an_inverted_box_hits_nothing) {
    const carom_aabb boxes[] = {stretch(cube(1, 3), 0, false, 3, 1), cube(0, 4)};
    expect_pairs_of_few(boxes, COUNT_OF(boxes), 0);
}

TEST(an_infinite_box_meets_every_other) {
    const box_set set = make_chain(1001, 1);
    set_box(set, 400, cube(-INFINITY, INFINITY));
    expect_pairs(set, NULL, 1000);
    free_boxes(set);
}

TEST(copies_of_one_box_all_pair) {
    const box_set set = make_boxes(2000, 3), few = make_boxes(300, 2);
    expect_pairs(set, NULL, 1999000);
    expect_pairs(set, &few, 600000);
    free_boxes(set);
    free_boxes(few);
}

TEST(a_set_between_itself_gives_each_pair_both_ways_and_each_box_with_itself) {
    const box_set set = make_chain(1000, 2);
    expect_pairs(set, &set, 2 * 999 + 1000);
    free_boxes(set);
}

TEST(the_box_pruning_test_has_its_known_pairs) {
    const box_set set = make_boxes(10000, 3);
    uint32_t number = 42;
    for (uint32_t i = 0; i < set.count; i++) {
        int draws[6];
        for (int k = 0; k < 6; k++) {
            number = 214013 * number + 2531011;
            draws[k] = (int)(number >> 16 & (k < 3 ? 4095 : 127));
        }
        for (int k = 0; k < 3; k++) {
            set.min[k][i] = (float)(draws[k] - 2048 - draws[3 + k]);
            set.max[k][i] = (float)(draws[k] - 2048 + draws[3 + k]);
        }
    }
    expect_pairs(set, NULL, 11811);
    free_boxes(set);
}

TEST(any_share_of_invalid_boxes_leaves_the_pairs_of_the_rest) {
    static const uint32_t counts[] = {2, 3, 73, 100, 3000}, percents[] = {1, 50, 97, 100};
    uint64_t seed = 5;
    for (size_t i = 0; i < COUNT_OF(counts) * COUNT_OF(percents); i++) {
        const box_set set = draw_uniform(seed, counts[i / COUNT_OF(percents)]);
        for (uint32_t box = 0; box < set.count; box++)
            if (draw_below(&seed, 100) < percents[i % COUNT_OF(percents)])
                set_box(set, box, draw_box(&seed, INVALID, 9, 3));
        expect_pairs(set, NULL, count_pairs_by_brute_force(set, NULL));
        free_boxes(set);
    }
}

TEST(nothing_past_the_callers_arrays_is_read) {
    for (uint32_t count = 0; count < 3040; count += count == 90 ? 2930 : 1) {
        const box_set set = draw_uniform(count, count);
        const size_t size = count * sizeof(float);
        box_set guarded = set;
        for (int k = 0; k < 3 && count; k++) {
            guarded.min[k] = memcpy(allocate_guarded(size), set.min[k], size);
            guarded.max[k] = memcpy(allocate_guarded(size), set.max[k], size);
        }
        expect_pairs(guarded, NULL, count_pairs_by_brute_force(set, NULL));
        for (int k = 0; k < 3 && count; k++) {
            release_guarded(guarded.min[k], size);
            release_guarded(guarded.max[k], size);
        }
        free_boxes(set);
    }
}

TEST(bad_arguments_are_refused) {
    const box_set set = make_chain(4, 2);
    const carom_aabbs good = view_of(set);
    carom_aabbs lame = good, too_many = good;
    lame.max[2] = NULL;
    too_many.count = CAROM_MAX_BOXES + 1;
    carom_broadphase *broadphase;
    carom_pairs found;
    carom_broadphase_statistics too_short = {.size = 1};
    assert_int_equal(carom_broadphase_create(NULL, NULL), CAROM_INVALID_ARGUMENT);
    assert_ok(carom_broadphase_create(NULL, &broadphase));
    assert_int_equal(carom_broadphase_find(NULL, &good, &found), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_broadphase_find(broadphase, NULL, &found), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_broadphase_find(broadphase, &good, NULL), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_broadphase_find(broadphase, &lame, &found), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_broadphase_find_between(broadphase, &good, NULL, &found), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_broadphase_find_between(broadphase, &lame, &good, &found), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_broadphase_get_statistics(broadphase, &too_short), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_broadphase_get_statistics(NULL, &too_short), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_broadphase_find(broadphase, &too_many, &found), CAROM_LIMIT_EXCEEDED);
    too_many.count = UINT32_MAX;
    assert_int_equal(carom_broadphase_find_between(broadphase, &too_many, &good, &found), CAROM_LIMIT_EXCEEDED);
    assert_ok(carom_broadphase_find(broadphase, &good, &found));
    assert_int_equal(found.count, 3);
    carom_broadphase_destroy(broadphase);
    carom_broadphase_destroy(NULL);
    free_boxes(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_nan_in_any_field_breaks_a_chain_at_that_box_alone),
        cmocka_unit_test(tiny_and_vast_boxes_pair_in_one_scene),
        cmocka_unit_test(an_inverted_box_hits_nothing),
        cmocka_unit_test(an_infinite_box_meets_every_other),
        cmocka_unit_test(copies_of_one_box_all_pair),
        cmocka_unit_test(a_set_between_itself_gives_each_pair_both_ways_and_each_box_with_itself),
        cmocka_unit_test(the_box_pruning_test_has_its_known_pairs),
        cmocka_unit_test(any_share_of_invalid_boxes_leaves_the_pairs_of_the_rest),
        cmocka_unit_test(nothing_past_the_callers_arrays_is_read),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
