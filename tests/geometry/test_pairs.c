/* Every cell of the shape-by-shape table, in every form of call, against one oracle. */
#include "../kernels/convex.h"
#include "../support/float_modes.h"
#include "set.h"
#include "worst_cases.h"

#include <stdio.h>
#include <string.h>

/* More than a group of vectors on any target, and an odd tail. */
enum { BATCH = 67, LARGE = 1300 };

static bool truly_touch(const shape_pair *pair) {
    forget_rationals();
    if (flaw_of_shape(&pair->a) || flaw_of_shape(&pair->b)) return false;
    const convex a = convex_of(&pair->a), b = convex_of(&pair->b);
    return convexes_touch(&a, &b);
}

static void expect_answer(const char *form, const shape_pair *pair, bool given, bool wanted) {
    if (given == wanted) return;
    print_shape(&pair->a);
    print_shape(&pair->b);
    fail_msg("%s on %s says %d", form, carom_target_name(), given);
}

static void check_batch(const shape_pair *pairs, const bool *wanted, uint32_t count) {
    shape_set sets[2] = {make_set(&pairs->a, sizeof *pairs, count), make_set(&pairs->b, sizeof *pairs, count)};
    FOR_EACH_TARGET for (int first = 0; first < 2; first++) {
        uint8_t hits[(LARGE + 7) / 8];
        set_float_mode(first ? HOSTILE_FLOAT_MODE : USUAL_FLOAT_MODE);
        const carom_status status = carom_geometries_overlap(&sets[first].view, &sets[!first].view, hits);
        set_float_mode(USUAL_FLOAT_MODE);
        assert_ok(status);
        for (uint32_t i = 0; i < count; i++)
            expect_answer("overlap", &pairs[i], hits[i / 8] >> i % 8 & 1, wanted[i]);
    }
    release_set(&sets[0]);
    release_set(&sets[1]);
}

typedef shape_pair pair_drawer(carom_shape a, carom_shape b, uint32_t round, uint64_t *seed);

static shape_pair draw_flavour(carom_shape a, carom_shape b, uint32_t round, uint64_t *seed) {
    return draw_pair(a, b, round % FLAVOURS, seed);
}

/* The oracle is slow, so a batch repeats fewer pairs, which still puts each in several lanes. */
static uint32_t check_cell(carom_shape a, carom_shape b, pair_drawer *draw, uint32_t round, uint64_t *seed) {
    const uint32_t distinct = draw == draw_flavour && round % FLAVOURS == WILD ? 7 : 23;
    shape_pair pairs[BATCH];
    bool wanted[BATCH];
    uint32_t hits = 0;
    for (uint32_t i = 0; i < BATCH; i++) {
        pairs[i] = i < distinct ? draw(a, b, round, seed) : pairs[i - distinct];
        wanted[i] = i < distinct ? truly_touch(&pairs[i]) : wanted[i - distinct];
        hits += wanted[i];
        if (i >= distinct) continue;
        expect_answer("overlaps", &pairs[i], carom_geometry_overlaps(&pairs[i].a, &pairs[i].b), wanted[i]);
        expect_answer("overlaps, reversed", &pairs[i], carom_geometry_overlaps(&pairs[i].b, &pairs[i].a), wanted[i]);
    }
    check_batch(pairs, wanted, BATCH);
    return hits;
}

static void check_every_cell(pair_drawer *draw, uint32_t rounds) {
    uint64_t seed = 1;
    for (carom_shape a = 0; a < SHAPES; a++) {
        for (carom_shape b = a; b < SHAPES; b++) {
            uint32_t hits = 0;
            for (uint32_t round = 0; round < rounds; round++)
                hits += check_cell(a, b, draw, round, &seed);
            assert_in_range(hits, rounds * BATCH / 100, rounds * BATCH * 19 / 20);
        }
    }
}

TEST(every_pair_of_shapes_agrees_with_the_exact_distance) { check_every_cell(draw_flavour, rounds_of(FLAVOURS)); }

TEST(shapes_at_rest_agree_whether_they_are_level_turned_or_tilted) {
    check_every_cell(draw_resting_pair, rounds_of(RESTING_WAYS));
}

TEST(each_float_filter_is_right_where_its_rounding_is_worst) {
    for (size_t k = 0; k < COUNT_OF(worst_cases); k++) {
        shape_pair pairs[BATCH];
        bool wanted[BATCH];
        for (uint32_t i = 0; i < BATCH; i++) {
            memcpy(&pairs[i].a, &worst_cases[k][0], sizeof pairs[i].a);
            memcpy(&pairs[i].b, &worst_cases[k][1], sizeof pairs[i].b);
            wanted[i] = i ? wanted[0] : truly_touch(&pairs[0]);
        }
        check_batch(pairs, wanted, BATCH);
    }
}

static void check_query(const shape_set *set, const shape_pair *pairs, const carom_geometry *probe) {
    uint32_t indices[LARGE], found, next = 0;
    assert_ok(carom_geometries_query(&set->view, probe, indices, &found));
    for (uint32_t i = 0; i < set->count; i++) {
        const bool is_listed = next < found && indices[next] == i;
        expect_answer("query", &(shape_pair){pairs[i].a, *probe}, is_listed,
                      carom_geometry_overlaps(&pairs[i].a, probe));
        next += is_listed;
    }
    assert_int_equal(next, found);
}

static void check_filter(const shape_set *a, const shape_set *b, const shape_pair *pairs, uint64_t *seed) {
    carom_pair items[LARGE], wanted[LARGE];
    size_t count = 0, found;
    for (uint32_t i = 0; i < LARGE; i++) {
        items[i].a = draw_below(seed, a->count);
        items[i].b = draw_below(seed, b->count);
        if (carom_geometry_overlaps(&pairs[items[i].a].a, &pairs[items[i].b].b)) wanted[count++] = items[i];
    }
    assert_ok(carom_geometries_filter(&a->view, &b->view, (carom_pairs){items, LARGE}, items, &found));
    assert_int_equal(found, count);
    assert_memory_equal(items, wanted, count * sizeof *items);
}

TEST(probes_and_candidates_get_the_answers_of_single_pairs) {
    uint64_t seed = 2;
    for (uint32_t cell = 0; cell < SHAPES * SHAPES; cell++) {
        FOR_EACH_TARGET {
            shape_pair pairs[150];
            for (uint32_t i = 0; i < COUNT_OF(pairs); i++)
                pairs[i] =
                    draw_pair(cell / SHAPES, cell % SHAPES, (cell + target_index) % 4 ? i % FLAVOURS : FLAT, &seed);
            shape_set a = make_set(&pairs->a, sizeof *pairs, COUNT_OF(pairs)),
                      b = make_set(&pairs->b, sizeof *pairs, 40);
            for (uint32_t probe = 0; probe < 3; probe++)
                check_query(&a, pairs, &pairs[probe].b);
            check_filter(&a, &b, pairs, &seed);
            release_set(&a);
            release_set(&b);
        }
    }
}

TEST(bad_arguments_are_refused_and_nothing_is_written) {
    uint64_t seed = 3;
    for (uint32_t cell = 0; cell < SHAPES * SHAPES; cell++) {
        const shape_pair pairs[2] = {draw_pair(cell / SHAPES, cell % SHAPES, RANDOM, &seed), pairs[0]};
        shape_set a = make_set(&pairs->a, sizeof *pairs, 2), b = make_set(&pairs->b, sizeof *pairs, 1);
        carom_geometries unknown = a.view, holed = a.view, empty = {.shape = b.view.shape};
        carom_geometry odd = pairs->b;
        unknown.shape = odd.shape = SHAPES;
        holed.as.spheres.y = NULL;
        uint8_t hits = 7;
        uint32_t indices[2] = {7, 7}, count = 7;
        carom_pair items[LARGE] = {{1, 0}, [LARGE - 1] = {0, 1}};
        size_t found = 7;
        float t[2] = {7, 7};
        const carom_geometries *const bad[] = {NULL, &unknown, &holed};
        for (size_t k = 0; k < COUNT_OF(bad); k++) {
            assert_int_equal(carom_geometries_overlap(bad[k], &a.view, &hits), CAROM_INVALID_ARGUMENT);
            assert_int_equal(carom_geometries_overlap(&a.view, bad[k], &hits), CAROM_INVALID_ARGUMENT);
            assert_int_equal(carom_geometries_query(bad[k], &pairs->b, indices, &count), CAROM_INVALID_ARGUMENT);
            assert_int_equal(carom_geometries_filter(bad[k], &b.view, (carom_pairs){items, 1}, items, &found),
                             CAROM_INVALID_ARGUMENT);
            assert_int_equal(carom_geometries_raycast(bad[k], (carom_ray){.max_t = 1}, t), CAROM_INVALID_ARGUMENT);
            assert_int_equal(carom_geometries_bounds(bad[k], &(carom_aabb_arrays){{t, t, t}, {t, t, t}}),
                             CAROM_INVALID_ARGUMENT);
            assert_int_equal(carom_geometries_validate(bad[k], NULL), CAROM_INVALID_ARGUMENT);
        }
        assert_int_equal(carom_geometries_overlap(&a.view, &b.view, &hits), CAROM_INVALID_ARGUMENT);
        assert_int_equal(carom_geometries_query(&a.view, &odd, indices, &count), CAROM_INVALID_ARGUMENT);
        assert_int_equal(carom_geometries_query(&a.view, NULL, indices, &count), CAROM_INVALID_ARGUMENT);
        assert_int_equal(carom_geometries_filter(&a.view, &b.view, (carom_pairs){items, LARGE}, items, &found),
                         CAROM_INVALID_ARGUMENT);
        assert_true(hits == 7 && indices[0] == 7 && count == 7 && found == 7 && t[0] == 7 && items[0].a == 1);
        assert_false(carom_geometry_overlaps(&pairs->a, &odd) || carom_geometry_overlaps(NULL, &pairs->a));

        assert_ok(carom_geometries_query(&empty, &pairs->a, NULL, &count));
        assert_ok(carom_geometries_filter(&a.view, &empty, (carom_pairs){NULL, 0}, NULL, &found));
        assert_true(count == 0 && found == 0);
        release_set(&a);
        release_set(&b);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pair_of_shapes_agrees_with_the_exact_distance),
        cmocka_unit_test(shapes_at_rest_agree_whether_they_are_level_turned_or_tilted),
        cmocka_unit_test(each_float_filter_is_right_where_its_rounding_is_worst),
        cmocka_unit_test(probes_and_candidates_get_the_answers_of_single_pairs),
        cmocka_unit_test(bad_arguments_are_refused_and_nothing_is_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
