#include "../support/testing.h"
#include "mixtures.h"

#ifdef SANITIZED
enum { SMALL_ROUNDS = 2000, LARGE_ROUNDS = 10 };
#else
enum { SMALL_ROUNDS = 4000, LARGE_ROUNDS = 60 };
#endif

/* The first target is checked by brute force, and the others must give its order. Returns the depth. */
static uint64_t check_every_target(carom_broadphase *broadphase, box_set a, const box_set *b, uint64_t round) {
    uint64_t order = 0;
    FOR_EACH_TARGET {
        carom_pairs found;
        assert_ok(find_pairs(broadphase, a, b, &found));
        if (target_index == 0) order = digest_in_order(found);
        if (target_index == 0 ? !agrees_with_brute_force(a, b, found) : digest_in_order(found) != order)
            fail_msg("round %d is wrong on %s", (int)round, carom_target_name());
        const carom_broadphase_statistics statistics = statistics_of(broadphase);
        assert_int_equal(statistics.pairs, found.count);
        assert_int_equal(statistics.boxes, a.count + (b ? b->count : 0));
        if (a.count && (!b || b->count))
            assert_int_equal(statistics.invalid, count_invalid(a) + (b ? count_invalid(*b) : 0));
    }
    return statistics_of(broadphase).depth;
}

static uint64_t check_mixtures(uint64_t rounds, uint32_t fewest, uint32_t most) {
    carom_broadphase *broadphase;
    assert_ok(carom_broadphase_create(NULL, &broadphase));
    uint64_t depth = 0;
    for (uint64_t round = 0; round < rounds; round++) {
        uint64_t seed = round * 1000003 + most;
        const uint32_t count = fewest + draw_below(&seed, draw_below(&seed, most - fewest) + 1);
        const uint32_t dimensions = 2 + (draw_below(&seed, 3) > 0);
        const mixture mix = draw_mixture(&seed, count, dimensions), other = draw_mixture(&seed, count, 3);
        const uint32_t split = round % 3 == 0 ? draw_below(&seed, count + 1) : 0;
        const box_set a = draw_boxes(&seed, &mix, count - split, dimensions);
        const box_set b = draw_boxes(&seed, round % 2 ? &mix : &other, split, round % 5 ? dimensions : 5 - dimensions);
        const uint64_t reached = check_every_target(broadphase, a, round % 3 == 0 ? &b : NULL, round);
        depth = reached > depth ? reached : depth;
        free_boxes(a);
        free_boxes(b);
    }
    carom_broadphase_destroy(broadphase);
    return depth;
}

TEST(small_mixtures_agree_with_brute_force) { check_mixtures(SMALL_ROUNDS, 0, 700); }

TEST(large_mixtures_agree_with_brute_force_several_levels_down) {
    assert_true(check_mixtures(LARGE_ROUNDS, 1000, 12000) >= 3);
}

/* Most of one set, or of both, lies outside the bounds of the other. */
TEST(sets_that_meet_in_a_corner_or_not_at_all_agree_with_brute_force) {
    carom_broadphase *broadphase;
    assert_ok(carom_broadphase_create(NULL, &broadphase));
    uint32_t culled = 0;
    for (uint64_t round = 0; round < LARGE_ROUNDS; round++) {
        uint64_t seed = round;
        const uint32_t count = 1024 + draw_below(&seed, 3000),
                       other_count = 1 + draw_below(&seed, round % 2 ? 150 : 3000);
        const box_set many =
            draw_scene(seed, count, round % 3 ? ORDINARY : ON_LATTICE, (box_kind)(round % BOX_KINDS), 200);
        const box_set other = draw_scene(round, other_count, ON_LATTICE, INVALID, 7);
        const float offset = floorf(cbrtf(4.0f * (float)count) * draw_between(&seed, 0.6f, 1.2f));
        for (uint32_t i = 0; i < other.count; i++)
            set_box(other, i, transform_box(get_box(other, i), 1, offset));
        check_every_target(broadphase, round % 4 < 2 ? many : other, round % 4 < 2 ? &other : &many, round);
        culled += statistics_of(broadphase).copies < count / 2;
        free_boxes(many);
        free_boxes(other);
    }
    assert_true(culled > LARGE_ROUNDS / 2);
    carom_broadphase_destroy(broadphase);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_mixtures_agree_with_brute_force),
        cmocka_unit_test(large_mixtures_agree_with_brute_force_several_levels_down),
        cmocka_unit_test(sets_that_meet_in_a_corner_or_not_at_all_agree_with_brute_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
