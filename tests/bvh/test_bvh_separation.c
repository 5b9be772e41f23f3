/* What is particular to the separations of a tree: seams, long lists and arguments. */
#include "../support/guard_pages.h"
#include "surfaces.h"

enum { ROOM = 4000 };

typedef struct contacts {
    carom_proximity items[ROOM];
    size_t count;
} contacts;

/* The result lives until the next call. */
static const contacts *contacts_of(const carom_bvh *bvh, carom_geometry probe, float margin) {
    static contacts found;
    assert_ok(carom_bvh_separation_batch(bvh, &probe, 1, margin, NULL, found.items, ROOM, &found.count));
    assert_in_range(found.count, 0, ROOM);
    return &found;
}

/* Of the contacts whose normal is within a thousandth of that direction. */
static size_t count_along(const contacts *found, double x, double y, double z) {
    const double length = hypot(hypot(x, y), z);
    size_t count = 0;
    for (size_t k = 0; k < found->count; k++) {
        const carom_vector n = found->items[k].separation.normal;
        count += hypot(hypot(n.x - x / length, n.y - y / length), n.z - z / length) < 1e-3;
    }
    return count;
}

static float least_distance_of(const contacts *found) {
    float least = INFINITY;
    for (size_t k = 0; k < found->count; k++)
        least = fminf(least, found->items[k].separation.distance);
    return least;
}

TEST(a_ball_beside_a_seam_is_pushed_up_and_one_beside_the_rim_away_from_it) {
    subject floor = new_mesh(make_floor(4, 8));
    FOR_EACH_TARGET {
        const contacts *found = contacts_of(floor.bvh, ball(-0.1875f, 0.25f, 0.5f, 0.5f), 0);
        assert_true(found->count > 0 && count_along(found, 0, 1, 0) == found->count);
        assert_within(least_distance_of(found), -0.25, 1e-5);
        found = contacts_of(floor.bvh, ball(-4.1875f, 0.25f, 0.5f, 0.5f), 0);
        assert_true(found->count > 0 && count_along(found, -0.6, 0.8, 0) == found->count);
        assert_within(least_distance_of(found), -0.1875, 1e-5);
    }
    free_mesh(&floor);
}

/* Triangle strips and mended T-junctions have such triangles. */
TEST(a_triangle_with_little_or_no_area_on_a_seam_pushes_nothing_sideways) {
    const carom_point middles[] = {{0, 0, 0}, {0, 0, 0.5f}, {1e-6f, 0, 0.5f}};
    for (size_t i = 0; i < COUNT_OF(middles); i++) {
        shape_set triangles = make_floor(4, 8);
        add_sheet(&triangles, (carom_point){9, 0, 9}, (carom_vector){1, 0, 0}, (carom_vector){0, 0, 1}, 1);
        set_shape_at(&triangles, triangles.count - 1, TRIANGLE({0, 0, 0}, middles[i], {0, 0, 1}));
        subject floor = new_mesh(triangles);
        const contacts *const found = contacts_of(floor.bvh, ball(-0.1875f, 0.25f, 0.5f, 0.5f), 0);
        assert_true(found->count > 0 && count_along(found, 0, 1, 0) == found->count);
        free_mesh(&floor);
    }
}

/* Returns how many bodies were pushed any other way, and prints the first few. */
static uint32_t count_sideways_pushes(const subject *floor, uint32_t rounds, uint64_t seed) {
    static const float heights[] = {-0.1f, -0.01f, -1e-5f, 0, 1e-5f, 0.02f}, margins[] = {0.001f, 0.05f, 0.25f};
    uint32_t faults = 0;
    for (uint32_t round = 0; round < rounds; round++) {
        const float x = draw_near_seam(&seed, 2), z = draw_near_seam(&seed, 2);
        const float y = heights[draw_below(&seed, COUNT_OF(heights))];
        const float margin = fmaxf(y, 0) + margins[draw_below(&seed, COUNT_OF(margins))];
        const carom_geometry body = body_at(round % BODIES, x, y, z);
        const contacts *const found = contacts_of(floor->bvh, body, margin);
        const float least = least_distance_of(found);
        if (count_along(found, 0, 1, 0) == found->count && fabsf(least - y) < 1e-4f) continue;
        if (round % BODIES >= FIRST_TILTED && y <= 0 && least < 1e-4f && least > y - 1e-4f) continue;
        if (faults++ >= 1) continue;
        fprintf(stderr, "body %u at height %g, margin %g, floor of %u triangles: %zu of %zu push up, least %g\n",
                round % BODIES, y, margin, floor->count, count_along(found, 0, 1, 0), found->count, least);
        print_geometry(&body);
    }
    return faults;
}

TEST(a_flat_floor_pushes_every_body_only_up_however_fine_it_is) {
    static const uint32_t sides[] = {1, 8, 32, 128};
    uint32_t faults = 0;
    for (size_t k = 0; k < COUNT_OF(sides); k++) {
        subject floor = new_mesh(make_floor(4, sides[k]));
        FOR_EACH_TARGET {
            faults +=
                count_sideways_pushes(&floor, (uint32_t)count_rounds(3) * (sides[k] > 32 ? 8 : 160), target_index);
        }
        free_mesh(&floor);
    }
    assert_int_equal(faults, 0);
}

/* A corner of each body, or an end of its axis, is within a rounding error of a line between cells. */
TEST(a_floor_pushes_only_up_where_a_body_ends_just_at_a_seam) {
    const carom_geometry bodies[] = {
        BOX({1, -0.1f, -1}, {2, 1.9f, 0}),
        body_at(5, -0x1.e84b4p-24f, -0.1f, 0),
        body_at(5, -0x1.00000ap-2f, -0.1f, 0),
        CAPSULE({0x1.cp-22f, 0x1.fffd6p-2f, 0x1.c0284ep+0f}, {0x1.000008p+0f, 0x1.7ffebp-1f, 0x1.80284ep+0f}, 0.5f),
        CAPSULE({-0x1.ff6ecap-2f, 0.5f, 0x1.28p-20f}, {0x1.00489ap-1f, 0.5f, 0x1.000024p-1f}, 0.5f),
        CAPSULE({-0x1.003fb8p+0f, 0.49f, -0x1.c00016p+0f}, {-0x1.fdc8p-11f, 0.49f, -0x1.400016p+0f}, 0.5f)};
    subject floor = new_mesh(make_floor(4, 32)), fine = new_mesh(make_floor(4, 128)),
            tile = new_mesh(make_floor(2, 16));
    placed_meshes tiles = new_tiled_floor(&tile);
    const carom_bvh *const floors[] = {floor.bvh, fine.bvh, tiles.tested.bvh};
    for (size_t k = 0; k < COUNT_OF(floors) * COUNT_OF(bodies); k++) {
        const carom_geometry *const body = &bodies[k / COUNT_OF(floors)];
        const float margin = 0.25f;
        const contacts *const found = contacts_of(floors[k % COUNT_OF(floors)], *body, margin);
        REQUIRE_OF(found->count > 0 && count_along(found, 0, 1, 0) == found->count, body, body, &margin, 1);
    }
    free_mesh(&fine);
    free_tiled_floor(&tiles);
    free_mesh(&tile);
    free_mesh(&floor);
}

TEST(a_floor_of_several_instances_pushes_only_up) {
    uint32_t faults = 0;
    for (uint32_t side = 1; side <= 16; side *= 4) {
        subject tile = new_mesh(make_floor(2, side));
        placed_meshes tiles = new_tiled_floor(&tile);
        FOR_EACH_TARGET faults += count_sideways_pushes(&tiles.tested, (uint32_t)count_rounds(2) * 120, target_index);
        free_tiled_floor(&tiles);
        free_mesh(&tile);
    }
    assert_int_equal(faults, 0);
}

TEST(a_slope_pushes_a_ball_only_along_its_normal) {
    shape_set triangles = {CAROM_SHAPE_TRIANGLE, 0, NULL};
    add_sheet(&triangles, (carom_point){-4, -1.5f, -4}, (carom_vector){8, 2, 0}, (carom_vector){0, 1, 8}, 21);
    subject slope = new_mesh(triangles);
    uint64_t seed = 1;
    FOR_EACH_TARGET for (uint32_t round = 0; round < 300; round++) {
        const float x = draw_near_seam(&seed, 3), z = draw_near_seam(&seed, 3);
        const carom_geometry body = ball(x, x / 4 + z / 8 + draw_between(&seed, 0.2f, 0.5f), z, 0.5f);
        const contacts *const found = contacts_of(slope.bvh, body, 0.05f);
        REQUIRE_OF(found->count > 0 && count_along(found, -2, 8, -1) == found->count, &body, &body, &x, 1);
    }
    free_mesh(&slope);
}

/* Two sheets meet along the z axis, and each rises by that much for every unit that it leaves it. */
static subject new_fold(float rise, uint32_t side) {
    shape_set triangles = {CAROM_SHAPE_TRIANGLE, 0, NULL};
    for (int way = -1; way <= 1; way += 2)
        add_sheet(&triangles, (carom_point){0, 0, -2}, (carom_vector){4 * (float)way, 4 * rise, 0},
                  (carom_vector){0, 0, 4}, side);
    return new_mesh(triangles);
}

TEST(a_ridge_pushes_away_from_its_edge_and_a_valley_from_both_its_sides) {
    uint64_t seed = 2;
    for (uint32_t side = 1; side <= 16; side *= 4) {
        subject ridge = new_fold(-1, side), valley = new_fold(1, side);
        FOR_EACH_TARGET for (uint32_t round = 0; round < 100; round++) {
            const float x = draw_near_seam(&seed, 1) / 4, z = draw_near_seam(&seed, 1);
            const contacts *found = contacts_of(ridge.bvh, ball(x, 0.375f, z, 0.5f), 0.1f);
            assert_true(found->count > 0 && count_along(found, x, 0.375, 0) == found->count);
            assert_within(least_distance_of(found), hypot(x, 0.375) - 0.5, 1e-4);

            found = contacts_of(ridge.bvh, body_at(4, x, -0.01f, z), 0);
            assert_true(found->count > 0 && count_along(found, 0, 1, 0) == found->count);

            found = contacts_of(valley.bvh, ball(x / 4, 0.6f, z, 0.5f), 0);
            const size_t left = count_along(found, 1, 1, 0), right = count_along(found, -1, 1, 0);
            assert_true(left > 0 && right > 0 && left + right == found->count);
        }
        free_mesh(&ridge);
        free_mesh(&valley);
    }
}

TEST(the_corner_of_a_block_and_the_corner_of_a_floor_push_away_from_themselves) {
    static const carom_vector edges[3] = {{-4, 0, 0}, {0, 0, -4}, {0, -4, 0}};
    uint64_t seed = 3;
    for (uint32_t round = 0; round < 4; round++) {
        shape_set triangles = {CAROM_SHAPE_TRIANGLE, 0, NULL};
        for (uint32_t face = 0; face < (round % 2 ? 3 : 1); face++)
            add_sheet(&triangles, (carom_point){0, 0, 0}, edges[face], edges[(face + 1) % 3], round < 2 ? 1 : 16);
        subject corner = new_mesh(triangles);
        FOR_EACH_TARGET for (uint32_t i = 0; i < 50; i++) {
            const carom_point at = draw_point_near(&seed, &(aim){.at = {0.15f, 0.15f, 0.15f}}, 0.125f);
            const contacts *const found = contacts_of(corner.bvh, ball(at.x, at.y, at.z, 0.5f), 0.25f);
            assert_true(found->count > 0 && count_along(found, at.x, at.y, at.z) == found->count);
        }
        free_mesh(&corner);
    }
}

TEST(a_neighbour_that_the_filter_hides_makes_no_seam) {
    subject tile = new_mesh(make_floor(2, 4));
    placed_meshes tiles = new_tiled_floor(&tile);
    const carom_geometry probe = ball(-0.1875f, 0.25f, -1.5f, 0.5f);
    carom_query_filter filter = CAROM_QUERY_FILTER_ALL;
    filter.ignore = (const uint32_t[]){0};
    static contacts found;
    assert_ok(carom_bvh_separation_batch(tiles.tested.bvh, &probe, 1, 0, &filter, found.items, ROOM, &found.count));
    assert_true(found.count > 0 && count_along(&found, -0.6, 0.8, 0) == found.count && found.items[0].id == 1);
    free_tiled_floor(&tiles);
    free_mesh(&tile);
}

TEST(a_mesh_in_the_plane_pushes_out_of_it_and_a_fixed_set_within_it) {
    const shape_set triangle = new_shape_set(CAROM_SHAPE_TRIANGLE, 1);
    set_shape_at(&triangle, 0, TRIANGLE({-20, 4, 0}, {30, 4, 0}, {5, -20, 0}));
    carom_bvh *const set = create_bvh(NULL, &triangle);
    subject mesh = new_mesh(triangle);
    const contacts *found = contacts_of(set, ball(5, 3, 0, 0.5f), 0);
    assert_true(count_along(found, 0, 1, 0) == 1 && fabsf(least_distance_of(found) + 1.5f) < 1e-3f);
    found = contacts_of(mesh.bvh, ball(5, 3, 0, 0.5f), 0);
    assert_true(count_along(found, 0, 0, 1) + count_along(found, 0, 0, -1) == 1);
    assert_within(least_distance_of(found), -0.5, 1e-3);
    carom_bvh_destroy(set);
    free_mesh(&mesh);
}

TEST(a_soup_of_triangles_that_share_no_corner_loses_none) {
    scenery scene = {4, SMOOTH, 5};
    subject soup = new_mesh(draw_set(&scene, CAROM_SHAPE_TRIANGLE, 600));
    carom_bvh *const set = create_bvh(NULL, soup.sets);
    static contacts wanted;
    size_t total = 0;
    FOR_EACH_TARGET for (uint32_t i = 0; i < 30; i++) {
        const carom_geometry probe = draw_geometry(&scene, (carom_shape)(i % SHAPE_KINDS), i % 5 ? 1 : 4);
        wanted = *contacts_of(set, probe, 0.25f);
        const contacts *const found = contacts_of(soup.bvh, probe, 0.25f);
        assert_int_equal(found->count, wanted.count);
        assert_memory_equal(found->items, wanted.items, wanted.count * sizeof *wanted.items);
        total += found->count;
    }
    assert_true(total > 1000);
    carom_bvh_destroy(set);
    free_mesh(&soup);
}

/* Each target gives the bits of the first, and one probe in five is many times as large as the others. */
static size_t check_on_every_target(subject *tested, scenery *scene, uint32_t count, float size) {
    carom_geometry *const probes = allocate_array(count, sizeof *probes);
    const uint32_t first = draw_below(&scene->seed, SHAPE_KINDS);
    for (uint32_t i = 0; i < count; i++)
        probes[i] = draw_geometry(scene, (carom_shape)((first + i) % SHAPE_KINDS), i % 5 == 2 ? size : size / 16);
    const float margin = size / 32 * (float)draw_below(&scene->seed, 3);
    draw_way_of_asking(scene, tested);
    const size_t total = check_separation_batch(tested, probes, count, margin, 2 * draw_bits(&scene->seed));
    carom_proximity *const list = allocate_output(total, sizeof *list);
    size_t found;
    ASK(tested, carom_bvh_separation_batch(tested->bvh, probes, count, margin, FILTER_OF(tested), list, total, &found));
    FOR_EACH_TARGET check_piece_of_list(tested, probes, 0, count, margin, list, total, total);
    free(list);
    free(probes);
    return total;
}

TEST(probes_that_reach_thousands_of_objects_agree_beside_ones_that_reach_few) {
    size_t most = 0;
    FOR_EACH_ROUND(SHAPE_KINDS) {
        scenery scene = {round, round % 2 ? GRID : SMOOTH, 12};
        const shape_set set = draw_set(&scene, (carom_shape)(round % SHAPE_KINDS), 4000);
        carom_bvh *const bvh = create_bvh(NULL, &set);
        subject tested = new_subject(bvh, set);
        const carom_geometry probes[] = {ball(0, 0, 0, 0.5f), ball(1, 0, 0, 6), ball(9, 9, 9, 0), ball(0, 1, 0, 1)};
        const size_t found = check_separation_batch(&tested, probes, COUNT_OF(probes), 0.5f, round);
        most = found > most ? found : most;
        check_on_every_target(&tested, &scene, 8, 16);
        free_subject(&tested);
        carom_bvh_destroy(bvh);
        free(set.fields);
    }
    assert_true(most > 2000);
}

TEST(rough_and_level_ground_loses_nothing_but_seams) {
    size_t total = 0;
    FOR_EACH_ROUND(4) {
        scenery scene = {round, round % 2 ? GRID : SMOOTH, 1};
        subject ground = new_mesh(make_ground(round / 2 % 2 ? 6 : 18, 0, round % 3 ? 0.2f : 0));
        uint64_t found[QUERY_KINDS] = {0};
        total += check_on_every_target(&ground, &scene, 24, 2);
        FOR_EACH_TARGET check_aimed_queries(&scene, &ground, 10, found);
        free_mesh(&ground);
    }
    assert_true(total > 20);
}

TEST(every_capacity_gets_the_first_proximities_and_no_byte_past_it_is_written) {
    enum { PROBES = 5, EACH = 5 };
    carom_bvh *const bvh = create_row(40);
    carom_geometry *const probes = allocate_guarded(PROBES * sizeof *probes);
    for (uint32_t i = 0; i < PROBES; i++)
        probes[i] = ball(6 + 9 * (float)i, 0, 0, 4);
    FOR_EACH_TARGET for (size_t capacity = 0; capacity <= PROBES * EACH + 1; capacity++) {
        carom_proximity *const out = allocate_guarded(capacity * sizeof *out);
        size_t found;
        assert_ok(carom_bvh_separation_batch(bvh, probes, PROBES, 1, NULL, out, capacity, &found));
        assert_int_equal(found, PROBES * EACH);
        for (size_t k = 0; k < capacity && k < found; k++) {
            assert_true(out[k].probe == k / EACH && out[k].id == k / EACH * 3 + k % EACH && out[k].part == 0);
            assert_within(out[k].separation.distance, 3 * abs((int)(k % EACH) - 2) - 5, 1e-4);
        }
        release_guarded(out, capacity * sizeof *out);
    }
    release_guarded(probes, PROBES * sizeof *probes);
    carom_bvh_destroy(bvh);
}

TEST(a_bad_margin_finds_nothing_and_a_missing_or_unknown_argument_is_refused) {
    static const float bad_margins[] = {NAN, INFINITY, -INFINITY, -1, -0x1p-149f};
    carom_bvh *const bvh = create_row(4);
    for (size_t k = 0; k < COUNT_OF(bad_margins); k++)
        assert_int_equal(contacts_of(bvh, ball(0, 0, 0, 5), bad_margins[k])->count, 0);
    assert_int_equal(contacts_of(bvh, ball(0, 0, 0, 2), -0.0f)->count, 2);
    assert_int_equal(contacts_of(bvh, ball(0, 0, 0, 2), FLT_MAX)->count, 4);
    assert_int_equal(contacts_of(bvh, ball(0, 0, 0, -1), FLT_MAX)->count, 0);

    carom_geometry probes[100];
    for (size_t i = 0; i < COUNT_OF(probes); i++)
        probes[i] = ball(0, 0, 0, 1);
    probes[99].shape = (carom_shape)SHAPE_KINDS;
    carom_proximity out = {.id = 7};
    size_t found = 7;
    assert_invalid(carom_bvh_separation_batch(bvh, probes, 100, 0, NULL, &out, 1, &found));
    assert_invalid(carom_bvh_separation_batch(NULL, probes, 1, 0, NULL, &out, 1, &found));
    assert_invalid(carom_bvh_separation_batch(bvh, NULL, 1, 0, NULL, &out, 1, &found));
    assert_invalid(carom_bvh_separation_batch(bvh, probes, 1, 0, NULL, NULL, 1, &found));
    assert_invalid(carom_bvh_separation_batch(bvh, probes, 1, 0, NULL, &out, 1, NULL));
    assert_invalid(carom_bvh_separation_batch(bvh, probes, 1, 0, &(carom_query_filter){.size = 1}, &out, 1, &found));
    assert_true(out.id == 7 && found == 7);
    assert_ok(carom_bvh_separation_batch(bvh, NULL, 0, 0, NULL, NULL, 0, &found));
    assert_int_equal(found, 0);
    carom_bvh_destroy(bvh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_beside_a_seam_is_pushed_up_and_one_beside_the_rim_away_from_it),
        cmocka_unit_test(a_triangle_with_little_or_no_area_on_a_seam_pushes_nothing_sideways),
        cmocka_unit_test(a_flat_floor_pushes_every_body_only_up_however_fine_it_is),
        cmocka_unit_test(a_floor_pushes_only_up_where_a_body_ends_just_at_a_seam),
        cmocka_unit_test(a_floor_of_several_instances_pushes_only_up),
        cmocka_unit_test(a_slope_pushes_a_ball_only_along_its_normal),
        cmocka_unit_test(a_ridge_pushes_away_from_its_edge_and_a_valley_from_both_its_sides),
        cmocka_unit_test(the_corner_of_a_block_and_the_corner_of_a_floor_push_away_from_themselves),
        cmocka_unit_test(a_neighbour_that_the_filter_hides_makes_no_seam),
        cmocka_unit_test(a_mesh_in_the_plane_pushes_out_of_it_and_a_fixed_set_within_it),
        cmocka_unit_test(a_soup_of_triangles_that_share_no_corner_loses_none),
        cmocka_unit_test(probes_that_reach_thousands_of_objects_agree_beside_ones_that_reach_few),
        cmocka_unit_test(rough_and_level_ground_loses_nothing_but_seams),
        cmocka_unit_test(every_capacity_gets_the_first_proximities_and_no_byte_past_it_is_written),
        cmocka_unit_test(a_bad_margin_finds_nothing_and_a_missing_or_unknown_argument_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
