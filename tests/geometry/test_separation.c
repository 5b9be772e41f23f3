/* Separations and contacts against the exact oracle, and each form of call against the single one. */
#include "../kernels/rational.h"
#include "../support/float_modes.h"
#include "../support/guard_pages.h"
#include "../support/literals.h"
#include "distances.h"
#include "faults.h"
#include "set.h"

#include <float.h>
#include <math.h>
#include <string.h>

static void end_call(carom_status status, uint64_t mode) {
    const uint64_t left = get_float_mode();
    set_float_mode(USUAL_FLOAT_MODE);
    assert_true(status == CAROM_OK && left == mode);
}

/* Odd turns run in the hostile floating-point mode. */
#define MODE_OF(turn) ((turn) % 2 ? HOSTILE_FLOAT_MODE : USUAL_FLOAT_MODE)
#define CALL(turn, call) (set_float_mode(MODE_OF(turn)), end_call(call, MODE_OF(turn)))

static carom_separation separation_of(carom_geometry a, carom_geometry b) {
    carom_separation out;
    memset(&out, 0xA5, sizeof out);
    assert_ok(carom_geometry_separation(&a, &b, &out));
    return out;
}

static uint32_t count_difference(const char *fault, uint32_t round, const shape_pair *pair, carom_separation given,
                                 carom_separation wanted) {
    const carom_separation both[2] = {given, wanted};
    return report(memcmp(&given, &wanted, sizeof given) ? fault : NULL, round, pair, &both[0].distance, 14);
}

TEST(the_separation_of_any_two_shapes_is_within_its_bounds_and_the_same_on_every_target) {
    uint64_t seed = 1;
    uint32_t faults = 0, rounds = 0, touching = 0;
    for (uint32_t round = 0; round < rounds_of(2 * HARD_PAIRS); round += ROUND_STEP, rounds++) {
        forget_rationals();
        const shape_pair pair = draw_hard_pair(round, &seed);
        const carom_separation given = separation_of(pair.a, pair.b);
        faults += report(fault_of_separation(&pair.a, &pair.b, given, true), round, &pair, &given.distance, 7);
        touching += given.distance <= 0;
        FOR_EACH_TARGET {
            carom_separation again;
            CALL(round + target_index, carom_geometry_separation(&pair.a, &pair.b, &again));
            faults += count_difference("the bits differ", round, &pair, again, given);
        }
    }
    assert_int_equal(faults, 0);
    assert_in_range(touching, rounds / 4, rounds * 3 / 4);
}

TEST(a_contact_is_the_shortest_move_that_parts_any_two_shapes) {
    uint64_t seed = 2;
    uint32_t faults = 0;
    for (uint32_t round = 0; round < rounds_of(HARD_PAIRS); round += ROUND_STEP) {
        forget_rationals();
        const shape_pair pair = draw_hard_pair(round, &seed);
        carom_contact given[2];
        assert_ok(carom_geometry_contact(&pair.a, &pair.b, &given[0]));
        faults += report(fault_of_contact(&pair.a, &pair.b, given[0]), round, &pair, &given[0].depth, 4);
        FOR_EACH_TARGET {
            CALL(round + target_index, carom_geometry_contact(&pair.a, &pair.b, &given[1]));
            const bool differs = memcmp(&given[0], &given[1], sizeof *given) != 0;
            faults += report(differs ? "the bits differ" : NULL, round, &pair, &given[0].depth, 8);
        }
    }
    assert_int_equal(faults, 0);
}

enum { DRAWN = FLAVOURS * TWISTS, ASKED = 3 * DRAWN + 1 };

/* Hard pairs of one cell of the table, or only ordinary ones, or only ones that need no z arrays. */
typedef enum mixture { HARD, ORDINARY, WITHOUT_Z, MIXTURES } mixture;

static void draw_cell(uint32_t cell, mixture kind, uint64_t *seed, shape_pair pairs[DRAWN]) {
    for (uint32_t i = 0; i < DRAWN; i++) {
        forget_rationals();
        pairs[i] = kind == HARD ? draw_hard_pair(i * SHAPES * SHAPES + cell, seed)
                                : draw_pair(cell % SHAPES, cell / SHAPES, kind == ORDINARY ? RANDOM : FLAT, seed);
        for (int side = 0; side < 2 && kind == WITHOUT_Z; side++) {
            carom_geometry *const shape = side ? &pairs[i].b : &pairs[i].a;
            if (shape->shape == CAROM_SHAPE_OBB) shape->as.obb.half_size.z = 0;
            if (shape->shape == CAROM_SHAPE_AABB) shape->as.aabb.min[2] = shape->as.aabb.max[2] = 0;
        }
    }
}

/* The pairs as they were drawn, then those in any order, and then any shape with any other. */
static carom_pair *draw_indices(uint64_t *seed) {
    carom_pair *const items = allocate_guarded(ASKED * sizeof *items);
    for (uint32_t i = 0; i < ASKED; i++) {
        items[i].a = i < DRAWN ? i : draw_below(seed, DRAWN);
        items[i].b = i < 2 * DRAWN + DRAWN / 2 ? items[i].a : draw_below(seed, DRAWN);
    }
    return items;
}

/* Asks all the pairs at once and then in pieces, each into the end of a block that a guard page follows. */
static uint32_t check_batch(const shape_pair pairs[DRAWN], uint32_t cell, uint64_t *seed) {
    shape_set a = make_set(&pairs->a, sizeof *pairs, DRAWN), b = make_set(&pairs->b, sizeof *pairs, DRAWN);
    carom_pair *const items = draw_indices(seed);
    carom_separation wanted[ASKED], *const block = allocate_guarded(sizeof wanted);
    for (uint32_t i = 0; i < ASKED; i++)
        wanted[i] = separation_of(pairs[items[i].a].a, pairs[items[i].b].b);
    uint32_t faults = 0;
    FOR_EACH_TARGET for (uint32_t split = 0; split < 2; split++) {
        for (uint32_t first = 0, count; first < ASKED; first += count) {
            count = split ? 1 + draw_below(seed, ASKED - first < 40 ? ASKED - first : 40) : ASKED;
            carom_separation *const out = memset(block + ASKED - count, 0xA5, count * sizeof *out);
            CALL(cell + split, carom_geometries_separation(&a.view, &b.view, (carom_pairs){items + first, count}, out));
            for (uint32_t i = first; i < first + count; i++)
                faults += count_difference("a batch differs from the single call", i,
                                           &(shape_pair){pairs[items[i].a].a, pairs[items[i].b].b}, out[i - first],
                                           wanted[i]);
        }
    }
    release_guarded(block, sizeof wanted);
    release_guarded(items, ASKED * sizeof *items);
    release_set(&a);
    release_set(&b);
    return faults;
}

TEST(a_batch_has_the_bits_of_the_single_call_in_any_order_and_however_it_is_split) {
    uint64_t seed = 3;
    uint32_t faults = 0;
    for (uint32_t round = 0; round < rounds_of(SHAPES * SHAPES * MIXTURES); round += ROUND_STEP) {
        shape_pair pairs[DRAWN];
        draw_cell(round % (SHAPES * SHAPES), round / (SHAPES * SHAPES) % MIXTURES, &seed, pairs);
        faults += check_batch(pairs, round, &seed);
    }
    assert_int_equal(faults, 0);
}

enum { WORLD_PAIRS = 10 * SHAPES * SHAPES, OBJECTS = 2 * WORLD_PAIRS };

static uint32_t id_of(uint32_t index, bool is_sparse) { return is_sparse ? UINT32_MAX - index * 0x9E3779B1U : index; }

/* Objects 2 i and 2 i + 1 are a hard pair. No two collide, so that a step has little to do. */
static carom_world *create_world(carom_geometry shapes[OBJECTS], bool is_sparse, uint64_t *seed) {
    carom_world *world;
    uint32_t ids[OBJECTS];
    for (uint32_t i = 0; i < OBJECTS; i += 2) {
        forget_rationals();
        const shape_pair pair = draw_hard_pair(draw_below(seed, HARD_PAIRS), seed);
        shapes[i] = pair.a;
        shapes[i + 1] = pair.b;
        ids[i] = id_of(i, is_sparse);
        ids[i + 1] = id_of(i + 1, is_sparse);
    }
    assert_ok(carom_world_create(NULL, &world));
    assert_ok(carom_world_set_layers_collide(world, 0, 0, false));
    assert_ok(carom_world_put_each(world, ids, shapes, OBJECTS));
    return world;
}

static uint32_t check_world(const carom_world *world, const carom_geometry *shapes, bool is_sparse, uint64_t *seed) {
    const uint32_t count = 1 + draw_below(seed, draw_below(seed, 4) ? 2 * OBJECTS : 20);
    carom_pair indices[2 * OBJECTS], *const ids = allocate_guarded(count * sizeof *ids);
    carom_separation *const out = allocate_guarded(count * sizeof *out);
    for (uint32_t i = 0; i < count; i++) {
        indices[i].a = draw_below(seed, OBJECTS);
        indices[i].b = draw_below(seed, 8) ? indices[i].a ^ 1 : draw_below(seed, 2) ? indices[i].a : i % OBJECTS;
        ids[i] = (carom_pair){id_of(indices[i].a, is_sparse), id_of(indices[i].b, is_sparse)};
    }
    CALL(count, carom_world_separation(world, (carom_pairs){ids, count}, out));
    uint32_t faults = 0;
    for (uint32_t i = 0; i < count; i++) {
        const shape_pair pair = {shapes[indices[i].a], shapes[indices[i].b]};
        faults +=
            count_difference("a world differs from the single call", i, &pair, out[i], separation_of(pair.a, pair.b));
    }
    release_guarded(ids, count * sizeof *ids);
    release_guarded(out, count * sizeof *out);
    return faults;
}

TEST(a_world_gives_the_single_calls_bits_for_the_shapes_that_queries_see) {
    uint64_t seed = 4;
    uint32_t faults = 0;
    FOR_EACH_TARGET for (uint32_t round = 0; round < rounds_of(2); round++) {
        const bool is_sparse = round % 2;
        static carom_geometry shapes[OBJECTS];
        carom_world *const world = create_world(shapes, is_sparse, &seed);
        carom_events events;
        assert_ok((round + target_index) % 2 ? carom_world_sync_queries(world) : carom_world_step(world, &events));
        faults += check_world(world, shapes, is_sparse, &seed);

        for (uint32_t i = 0; i < OBJECTS; i += 3) { /* queries see none of these edits yet */
            const uint32_t id = id_of(i, is_sparse);
            assert_ok(i % 2 ? carom_world_remove(world, &id, 1)
                            : carom_world_put_each(world, &id, &shapes[OBJECTS - 1 - i], 1));
        }
        faults += check_world(world, shapes, is_sparse, &seed);

        for (uint32_t i = 0; i < OBJECTS; i += 3) {
            const uint32_t id = id_of(i, is_sparse);
            shapes[i] = shapes[OBJECTS - 1 - i];
            assert_ok(carom_world_put_each(world, &id, &shapes[i], 1));
        }
        assert_ok(carom_world_sync_queries(world));
        faults += check_world(world, shapes, is_sparse, &seed);
        carom_world_destroy(world);
    }
    assert_int_equal(faults, 0);
}

static void expect_separation(carom_geometry a, carom_geometry b, float distance, carom_vector normal) {
    const carom_separation forth = separation_of(a, b), back = separation_of(b, a);
    assert_within(forth.distance, distance, 1e-5);
    assert_within(back.distance, distance, 1e-5);
    for (int k = 0; k < 3; k++) {
        assert_within((&forth.normal.x)[k], (&normal.x)[k], 1e-5);
        assert_within((&back.normal.x)[k], -(&normal.x)[k], 1e-5);
    }
    assert_null(fault_of_separation(&a, &b, forth, true));
    assert_null(fault_of_separation(&b, &a, back, true));
}

TEST(boxes_that_overlap_part_by_a_face_and_boxes_that_are_apart_are_nearest_at_an_edge) {
    const carom_geometry cube = BOX({0, 0, 0}, {1, 1, 1}), beside = BOX({0.75f, 0, 0}, {2, 1, 1});
    expect_separation(cube, beside, -0.25f, (carom_vector){1, 0, 0});
    assert_true(separation_of(cube, beside).point.x == 1);
    expect_separation(cube, BOX({4, 5, 0}, {5, 6, 1}), 5, (carom_vector){0.6f, 0.8f, 0});
}

TEST(every_shape_leaves_endless_ground_upwards_and_a_tile_within_its_plane) {
    const carom_geometry ground = BOX({-INFINITY, -INFINITY, -INFINITY}, {INFINITY, 0, INFINITY});
    const carom_geometry tile = BOX({-50, -50, 0}, {50, 0, 0});
    const carom_geometry sunk[] = {BOX({1, -3, 0}, {2, -1, 0}),
                                   SPHERE(1, -2, 0, 1),
                                   SEGMENT(1, -3, 2, 4),
                                   CAPSULE({1, -2, 0}, {4, -1, 0}, 1),
                                   OBB({1, -2, 0}, {1, 1, 0}, {{1, 1, 0}, {-1, 1, 0}, {0, 0, 1}}),
                                   TRIANGLE({1, -3, 0}, {2, -1, 0}, {0, -2, 0})};
    for (size_t k = 0; k < COUNT_OF(sunk); k++) {
        expect_separation(ground, sunk[k], -3, (carom_vector){0, 1, 0});
        expect_separation(tile, sunk[k], -3, (carom_vector){0, 1, 0});
    }
}

static bool is_junk(const void *block, size_t size) {
    for (size_t k = 0; k < size; k++)
        if (((const uint8_t *)block)[k] != 0xA5) return false;
    return true;
}

enum { MANY = 1300 };

TEST(a_missing_shape_or_an_index_out_of_range_is_refused_and_nothing_is_written) {
    uint64_t seed = 5;
    static carom_separation out[MANY];
    static carom_pair items[MANY];
    memset(out, 0xA5, sizeof out);
    FOR_EACH_TARGET for (uint32_t cell = 0; cell < SHAPES * SHAPES; cell++) {
        const shape_pair pair = draw_pair(cell / SHAPES, cell % SHAPES, RANDOM, &seed);
        shape_set a = make_set(&pair.a, 0, 3), b = make_set(&pair.b, 0, 2);
        carom_geometries unknown = a.view, holed = a.view, empty = {.shape = b.view.shape};
        carom_geometry odd = pair.b;
        unknown.shape = odd.shape = SHAPES;
        holed.as.spheres.y = NULL;
        const carom_pairs one = {items, 1}, all = {items, MANY};
        const carom_geometries *const bad_sets[] = {NULL, &unknown, &holed};
        for (size_t k = 0; k < COUNT_OF(bad_sets); k++) {
            assert_invalid(carom_geometries_separation(bad_sets[k], &b.view, one, out));
            assert_invalid(carom_geometries_separation(&b.view, bad_sets[k], one, out));
        }
        const carom_pair bad_pairs[] = {{3, 0}, {0, 2}, {UINT32_MAX, 0}, {0, 0x80000000}};
        for (size_t k = 0; k < COUNT_OF(bad_pairs); k++) {
            carom_pair *const item = &items[k % 2 ? MANY - 1 : draw_below(&seed, MANY)];
            *item = bad_pairs[k];
            assert_invalid(carom_geometries_separation(&a.view, &b.view, all, out));
            *item = (carom_pair){0, 0};
        }
        assert_invalid(carom_geometries_separation(&a.view, &empty, one, out));
        assert_invalid(carom_geometries_separation(&a.view, &b.view, (carom_pairs){NULL, 1}, out));
        assert_invalid(carom_geometries_separation(&a.view, &b.view, one, NULL));
        assert_ok(carom_geometries_separation(&a.view, &empty, (carom_pairs){NULL, 0}, NULL));

        const carom_geometry *const bad_shapes[] = {NULL, &odd};
        for (size_t k = 0; k < COUNT_OF(bad_shapes); k++) {
            assert_invalid(carom_geometry_separation(bad_shapes[k], &pair.b, out));
            assert_invalid(carom_geometry_separation(&pair.a, bad_shapes[k], out));
            assert_invalid(carom_geometry_contact(bad_shapes[k], &pair.b, (carom_contact *)out));
            assert_invalid(carom_geometry_contact(&pair.a, bad_shapes[k], (carom_contact *)out));
        }
        assert_invalid(carom_geometry_separation(&pair.a, &pair.b, NULL));
        assert_invalid(carom_geometry_contact(&pair.a, &pair.b, NULL));
        release_set(&a);
        release_set(&b);
    }
    assert_true(is_junk(out, sizeof out));
}

TEST(an_id_that_queries_do_not_see_is_refused_and_nothing_is_written) {
    enum { FIRST = 7, SECOND = 900, GONE = 8, PENDING = 9 };
    const uint32_t ids[] = {FIRST, SECOND, GONE, PENDING}, unseen[] = {GONE, PENDING, 0, UINT32_MAX};
    const carom_geometry shapes[] = {SPHERE(0, 0, 0, 1), BOX({0.5f, -1, -1}, {2, 1, 1}), SPHERE(9, 0, 0, 1),
                                     SPHERE(0, 1, 0, 1)};
    static carom_separation out[MANY];
    static carom_pair items[MANY];
    memset(out, 0xA5, sizeof out);
    for (size_t i = 0; i < MANY; i++)
        items[i] = (carom_pair){FIRST, SECOND};
    carom_world *world;
    carom_events events;
    assert_ok(carom_world_create(NULL, &world));
    assert_ok(carom_world_separation(world, (carom_pairs){NULL, 0}, NULL));
    assert_invalid(carom_world_separation(world, (carom_pairs){items, 1}, out));
    assert_ok(carom_world_put_each(world, ids, shapes, 3));
    assert_ok(carom_world_step(world, &events));
    assert_ok(carom_world_remove(world, &ids[2], 1));
    assert_ok(carom_world_step(world, &events));
    assert_ok(carom_world_put_each(world, &ids[3], &shapes[3], 1));
    FOR_EACH_TARGET for (size_t k = 0; k < 2 * COUNT_OF(unseen); k++) {
        items[MANY - 1] = k % 2 ? (carom_pair){FIRST, unseen[k / 2]} : (carom_pair){unseen[k / 2], FIRST};
        assert_invalid(carom_world_separation(world, (carom_pairs){items, MANY}, out));
    }
    assert_invalid(carom_world_separation(NULL, events.stay, out));
    assert_invalid(carom_world_separation(world, (carom_pairs){NULL, 1}, out));
    assert_invalid(carom_world_separation(world, events.stay, NULL));
    assert_true(is_junk(out, sizeof out));

    assert_ok(carom_world_separation(world, events.stay, out));
    assert_true(events.stay.count == 1 && out[0].distance == -0.5f && out[0].normal.x == 1);
    carom_world_destroy(world);
}

TEST(a_steps_own_list_follows_the_edits_that_a_sync_has_shown) {
    const uint32_t ids[] = {5, 3}, newcomer = 9;
    const carom_geometry shapes[] = {SPHERE(0, 0, 0, 1), SPHERE(1, 0, 0, 1)};
    const carom_geometry moved = SPHERE(4, 0, 0, 1), far = SPHERE(0, 50, 0, 1), back = BOX({-4, -1, -1}, {-3, 1, 1});
    carom_world *world;
    carom_events events;
    carom_separation out;
    assert_ok(carom_world_create(NULL, &world));
    assert_ok(carom_world_put_each(world, ids, shapes, 2));
    assert_ok(carom_world_step(world, &events));
    assert_true(events.enter.count == 1 && events.enter.items[0].a == 3);

    assert_ok(carom_world_put_each(world, &ids[1], &moved, 1));
    assert_ok(carom_world_sync_queries(world));
    assert_ok(carom_world_separation(world, events.enter, &out));
    assert_true(out.distance == 2 && out.normal.x == -1);

    assert_ok(carom_world_remove(world, &ids[1], 1));
    assert_ok(carom_world_put_each(world, &newcomer, &far, 1)); /* it takes the place that has come free */
    assert_ok(carom_world_separation(world, events.enter, &out));
    assert_true(out.distance == 2 && out.normal.x == -1);
    assert_ok(carom_world_sync_queries(world));
    assert_invalid(carom_world_separation(world, events.enter, &out));

    assert_ok(carom_world_put_each(world, &ids[1], &back, 1));
    assert_ok(carom_world_sync_queries(world));
    assert_ok(carom_world_separation(world, events.enter, &out));
    assert_true(out.distance == 2 && out.normal.x == 1);
    carom_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_separation_of_any_two_shapes_is_within_its_bounds_and_the_same_on_every_target),
        cmocka_unit_test(a_contact_is_the_shortest_move_that_parts_any_two_shapes),
        cmocka_unit_test(a_batch_has_the_bits_of_the_single_call_in_any_order_and_however_it_is_split),
        cmocka_unit_test(a_world_gives_the_single_calls_bits_for_the_shapes_that_queries_see),
        cmocka_unit_test(boxes_that_overlap_part_by_a_face_and_boxes_that_are_apart_are_nearest_at_an_edge),
        cmocka_unit_test(every_shape_leaves_endless_ground_upwards_and_a_tile_within_its_plane),
        cmocka_unit_test(a_missing_shape_or_an_index_out_of_range_is_refused_and_nothing_is_written),
        cmocka_unit_test(an_id_that_queries_do_not_see_is_refused_and_nothing_is_written),
        cmocka_unit_test(a_steps_own_list_follows_the_edits_that_a_sync_has_shown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
