/* The plain separations do the library's whole job, and the rows of separations and of the game are what they claim. */
#include "support/testing.h"

#include "reference/vector.h"
#include "scenes/game.h"
#include "suites/separations/shape_pairs.h"
#include "suites/suite.h"

#include <string.h>

enum { COUNT = 1000 };

/* The pairs lie up to 50 from the origin, where a float's step is 4e-6. */
static const float tolerance = 2e-4F;

static carom_geometry a[COUNT], b[COUNT];
static carom_separation plain[COUNT];

static void separate_plainly(const shape_pair *pair) {
    static carom_pair items[COUNT];
    for (uint32_t i = 0; i < COUNT; i++)
        items[i] = (carom_pair){i, i};
    memory_pool memory = {0};
    pair->plain(shapes_as_structs(&memory, pair->a, a, COUNT, pair->dimensions == 3),
                shapes_as_structs(&memory, pair->b, b, COUNT, pair->dimensions == 3), (carom_pairs){items, COUNT},
                plain);
    pool_release(&memory);
}

static bool is_on(const carom_geometry *shape, carom_point point) {
    return carom_geometry_overlaps(
        shape, &(carom_geometry){CAROM_SHAPE_SPHERE, {.sphere = {point.x, point.y, point.z, tolerance}}});
}

/* A face that wins a near tie against an edge may have its point a little way off, so a few may differ. */
static void assert_plain_agrees(const shape_pair *pair) {
    separate_plainly(pair);
    uint32_t stray_points = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        carom_separation own;
        assert_ok(carom_geometry_separation(&a[i], &b[i], &own));
        if (!(fabsf(plain[i].distance - own.distance) <= tolerance))
            fail_msg("%s, pair %u: %g, not %g", pair->batch_function, i, plain[i].distance, own.distance);
        assert_true(fabsf(vector_length_squared(plain[i].normal) - 1) < 1e-5F);
        stray_points += !is_on(&a[i], plain[i].point) ||
                        !is_on(&b[i], vector_add_scaled(plain[i].point, plain[i].normal, plain[i].distance));
    }
    if (stray_points > COUNT / 200) fail_msg("%s has %u stray points", pair->batch_function, stray_points);
}

TEST(the_table_has_each_of_the_21_pairs) {
    uint32_t seen[6] = {0};
    for (const shape_pair *pair = shape_pairs; pair->batch_function; pair++) {
        seen[pair->a] |= 1U << pair->b;
        seen[pair->b] |= 1U << pair->a;
    }
    for (size_t shape = 0; shape < COUNT_OF(seen); shape++)
        assert_int_equal(seen[shape], 0x3f);
}

TEST(all_drawn_pairs_touch_and_each_plain_loop_gives_their_depth_and_a_point_on_both_shapes) {
    for (const shape_pair *pair = shape_pairs; pair->batch_function; pair++) {
        shape_pairs_draw(pair, COUNT, a, b);
        for (uint32_t i = 0; i < COUNT; i++)
            assert_true(carom_geometry_overlaps(&a[i], &b[i]));
        assert_plain_agrees(pair);
    }
}

TEST(a_plain_loop_gives_the_distance_of_a_sphere_or_a_capsule_that_does_not_touch) {
    for (const shape_pair *pair = shape_pairs; pair->batch_function; pair++) {
        if (pair->b != CAROM_SHAPE_SPHERE && pair->b != CAROM_SHAPE_CAPSULE) continue;
        shape_pairs_draw(pair, COUNT, a, b);
        for (uint32_t i = 0; i < COUNT; i++)
            b[i] = shape_moved(b[i], (carom_vector){2, 1, 0});
        assert_plain_agrees(pair);
    }
}

static void separate_too_deeply(const float *first, const float *second, carom_pairs pairs, carom_separation *out) {
    shape_pairs[0].plain(first, second, pairs, out);
    for (size_t i = 0; i < pairs.count; i += 10)
        out[i].distance -= 0.001F;
}

TEST(the_baselines_of_separations_pass_their_checks_and_a_wrong_one_fails) {
    const run_settings settings = {.covers = COVER_FULL, .count = 300};
    row_list rows = {0};
    suite_plan(&separation_suite, &settings, &rows);
    suite_plan(&world_pair_suite, &settings, &rows);
    failure why;
    for (row *self = rows.items; self < rows.items + rows.count; self++)
        if (self->baseline && !row_check(&rows, self, &why)) fail_msg("%s: %s", self->name, why.text);

    row *wrong = rows.items;
    while (strcmp(wrong->target, "plain") != 0)
        wrong++;
    shape_pair spoilt = shape_pairs[0];
    spoilt.plain = separate_too_deeply;
    wrong->subject = &spoilt;
    assert_false(row_check(&rows, wrong, &why));
    free(rows.items);
}

static bool touches_level(const game *scene, carom_geometry shape, float drop) {
    shape = shape_moved(shape, (carom_vector){0, -drop, 0});
    bool touches = false;
    for (uint32_t i = 0; i < scene->triangle_count && !touches; i++)
        touches =
            carom_geometry_overlaps(&shape, &(carom_geometry){CAROM_SHAPE_TRIANGLE, {.triangle = scene->triangles[i]}});
    return touches;
}

/* The third and fourth of its rooms have rough floors. */
TEST(the_games_characters_stay_just_above_the_floor_and_its_other_bodies_lie_on_it) {
    memory_pool memory = {0};
    game scene = game_make(&memory, 200);
    for (int frame_number = 0; frame_number < 40; frame_number++) {
        game_advance(&scene);
        for (uint32_t i = (uint32_t)frame_number % 10; i < scene.body_count; i += 10) {
            assert_int_equal(touches_level(&scene, scene.bodies[i], 0), i >= scene.character_count);
            assert_true(touches_level(&scene, scene.bodies[i], GAME_MARGIN));
        }
    }
    pool_release(&memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_table_has_each_of_the_21_pairs),
        cmocka_unit_test(all_drawn_pairs_touch_and_each_plain_loop_gives_their_depth_and_a_point_on_both_shapes),
        cmocka_unit_test(a_plain_loop_gives_the_distance_of_a_sphere_or_a_capsule_that_does_not_touch),
        cmocka_unit_test(the_baselines_of_separations_pass_their_checks_and_a_wrong_one_fails),
        cmocka_unit_test(the_games_characters_stay_just_above_the_floor_and_its_other_bodies_lie_on_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
