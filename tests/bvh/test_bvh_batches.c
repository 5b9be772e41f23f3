/* What is particular to batches: their sizes, capacities, filters and arguments. */
#include "../support/guard_pages.h"
#include "aimed_queries.h"

static const carom_ray along_row = {{-2, 0, 0}, {1, 0, 0}, INFINITY};

TEST(batches_of_every_small_size_and_of_hundreds_agree) {
    uint64_t found[QUERY_KINDS] = {0};
    const shape_set ground = make_ground(10, 0, 0.3f);
    carom_bvh *const bvh = create_bvh(NULL, &ground);
    subject tested = new_subject(bvh, ground);
    FOR_EACH_TARGET {
        scenery scene = {target_index, SMOOTH, 2};
        for (uint32_t count = target_index % 3; count < 36; count += 3)
            check_aimed_queries(&scene, &tested, count, found);
        check_aimed_queries(&scene, &tested, 300, found);
    }
    assert_each_found_some(found);
    free_subject(&tested);
    carom_bvh_destroy(bvh);
    free(ground.fields);
}

TEST(queries_that_touch_graze_and_tie_agree_on_every_shape) {
    static const material kinds[] = {GRID, SMOOTH, FAR, TURNED};
    uint64_t found[QUERY_KINDS] = {0};
    FOR_EACH_TARGET for (uint32_t shape = 0; shape < SHAPE_KINDS; shape++) {
        scenery scene = {10 * target_index + shape, kinds[(target_index + shape) % COUNT_OF(kinds)], 10};
        const shape_set set = draw_set(&scene, (carom_shape)shape, 200);
        carom_bvh *const bvh = create_bvh(NULL, &set);
        subject tested = new_subject(bvh, set);
        FOR_EACH_ROUND(3)
            check_aimed_queries(&scene, &tested, 40, found);
        free_subject(&tested);
        carom_bvh_destroy(bvh);
        free(set.fields);
    }
    assert_each_found_some(found);
}

TEST(a_capacity_may_cut_the_pairs_anywhere_even_within_a_probe_that_finds_thousands) {
    enum { COUNT = 6000 };
    const shape_set set = draw_set(&(scenery){1, SMOOTH, 30}, CAROM_SHAPE_SPHERE, COUNT);
    carom_bvh *const bvh = create_bvh(NULL, &set);
    subject tested = new_subject(bvh, set);
    FOR_EACH_TARGET for (uint64_t seed = 0; seed < 2; seed++) {
        scenery scene = {2 * target_index + seed, SMOOTH, 30};
        const batch asked = new_batch(40, scene.seed);
        for (uint32_t i = 0; i < asked.count; i++)
            asked.probes[i] =
                i % 9 == 2 ? ball(0, 0, 0, 4 + (float)i) : draw_geometry(&scene, (carom_shape)(i % SHAPE_KINDS), 3);
        assert_true(check_probe_batch(&tested, &asked) > 2 * COUNT);
        free_batch(&asked);
    }
    free_subject(&tested);
    carom_bvh_destroy(bvh);
    free(set.fields);
}

TEST(every_capacity_gets_the_first_pairs_and_no_byte_past_it_is_written) {
    enum { PROBES = 24, EACH = 5, TOTAL = PROBES * EACH };
    carom_bvh *const row = create_row(100);
    carom_geometry *const probes = allocate_guarded(PROBES * sizeof *probes);
    for (uint32_t i = 0; i < PROBES; i++)
        probes[i] = ball(3 * (float)(90 - 3 * i + 2), 0, 0, 5);
    FOR_EACH_TARGET for (size_t capacity = 1; capacity <= TOTAL + 1; capacity++) {
        carom_pair *const pairs = allocate_guarded(capacity * sizeof *pairs);
        size_t found;
        assert_ok(carom_bvh_query_batch(row, probes, PROBES, NULL, pairs, capacity, &found));
        assert_int_equal(found, TOTAL);
        for (size_t i = 0; i < capacity && i < TOTAL; i++)
            assert_true(pairs[i].a == i / EACH && pairs[i].b == 90 - 3 * (i / EACH) + i % EACH);
        release_guarded(pairs, capacity * sizeof *pairs);
    }
    release_guarded(probes, PROBES * sizeof *probes);
    carom_bvh_destroy(row);
}

TEST(no_byte_past_the_rays_the_points_or_their_answers_is_touched) {
    carom_bvh *const row = create_row(100);
    FOR_EACH_TARGET for (uint32_t count = 1; count < 36; count++) {
        enum { RAYS_IN, POINTS_IN, IGNORED, HITS, BYTES, IDS, DISTANCES, FOUND, ARRAYS };
        const size_t sizes[ARRAYS] = {sizeof(carom_ray), sizeof(carom_point), 4, sizeof(carom_hit), 1, 12, 12, 4};
        void *arrays[ARRAYS];
        for (size_t a = 0; a < ARRAYS; a++)
            arrays[a] = allocate_guarded(count * sizes[a]);
        for (uint32_t i = 0; i < count; i++)
            ((carom_ray *)arrays[RAYS_IN])[i] = along_row;
        carom_query_filter filter = CAROM_QUERY_FILTER_ALL;
        filter.ignore = arrays[IGNORED];
        assert_ok(carom_bvh_raycast_batch(row, arrays[RAYS_IN], count, &filter, arrays[HITS]));
        assert_ok(carom_bvh_raycast_any_batch(row, arrays[RAYS_IN], count, &filter, arrays[BYTES]));
        assert_ok(carom_bvh_nearest_batch(row, arrays[POINTS_IN], count, INFINITY, &filter, arrays[IDS],
                                          arrays[DISTANCES], 3, arrays[FOUND]));
        assert_true(((carom_hit *)arrays[HITS])[count - 1].id == 1 && ((uint32_t *)arrays[IDS])[3 * count - 1] == 3);
        for (size_t a = 0; a < ARRAYS; a++)
            release_guarded(arrays[a], count * sizes[a]);
    }
    carom_bvh_destroy(row);
}

TEST(a_batch_finds_from_none_to_hundreds_of_neighbours) {
    static const uint32_t counts[] = {0, 1, 2, 7, 8, 9, 15, 16, 17, 31, 32, 33, 64, 65, 128, 129, 256, 257, 600};
    FOR_EACH_TARGET {
        scenery scene = {target_index, target_index % 2 ? GRID : SMOOTH, 8};
        const shape_set set = draw_set(&scene, CAROM_SHAPE_SPHERE, 700);
        memset(set.fields + (size_t)3 * set.count, 0, set.count * sizeof(float)); /* points */
        carom_bvh *const bvh = create_bvh(NULL, &set);
        subject tested = new_subject(bvh, set);
        for (uint32_t c = 0; c < COUNT_OF(counts); c++) {
            const batch asked = new_batch(20, draw_bits(&scene.seed));
            for (uint32_t i = 0; i < asked.count; i++)
                memcpy(&asked.points[i], draw_ray(&scene).origin, sizeof *asked.points);
            tested.capacity = counts[c];
            assert_int_equal(check_nearest_batch(&tested, &asked, INFINITY), asked.count * counts[c]);
            check_nearest_batch(&tested, &asked, 2.5f);
            free_batch(&asked);
        }
        free_subject(&tested);
        carom_bvh_destroy(bvh);
        free(set.fields);
    }
}

TEST(an_invalid_query_finds_nothing_and_disturbs_no_other) {
    enum { COUNT = 7 * 3 * 2 };
    static const float broken[] = {NAN, -INFINITY, INFINITY};
    carom_bvh *const row = create_row(100);
    float rays[COUNT][7], spheres[COUNT][4];
    const batch asked = new_batch(COUNT, 0);
    for (uint32_t i = 0; i < COUNT; i++) {
        memcpy(rays[i], (const float[7]){3 * (float)i, 5, 0, 0, -1, 0, 9}, sizeof *rays);
        memcpy(spheres[i], (const float[4]){3 * (float)i, 0, 0, 1}, sizeof *spheres);
        if (i % 2) rays[i][i % 7] = i % 7 == 6 && i % 3 == 2 ? -1 : broken[i % 3];
        if (i % 2) spheres[i][i / 6 % 3] = broken[i % 3];
        memcpy(&asked.rays[i], rays[i], sizeof *rays);
        memcpy(&asked.points[i], spheres[i], sizeof *asked.points);
        asked.probes[i] = geometry_of(CAROM_SHAPE_SPHERE, spheres[i]);
    }
    FOR_EACH_TARGET {
        carom_hit hits[COUNT];
        uint8_t is_blocked[COUNT];
        carom_pair pairs[COUNT];
        uint32_t ids[COUNT], found[COUNT];
        size_t total;
        assert_ok(carom_bvh_raycast_batch(row, asked.rays, COUNT, NULL, hits));
        assert_ok(carom_bvh_raycast_any_batch(row, asked.rays, COUNT, NULL, is_blocked));
        assert_ok(carom_bvh_query_batch(row, asked.probes, COUNT, NULL, pairs, COUNT, &total));
        assert_ok(carom_bvh_nearest_batch(row, asked.points, COUNT, INFINITY, NULL, ids, NULL, 1, found));
        assert_int_equal(total, COUNT / 2);
        for (uint32_t i = 0; i < COUNT; i++) {
            const carom_hit hit = {i, 0, 4, {3 * (float)i, 1, 0}, {0, 1, 0}}, miss = {.t = INFINITY};
            assert_memory_equal(&hits[i], i % 2 ? &miss : &hit, sizeof hit);
            assert_true(is_blocked[i] == 1 - i % 2 && found[i] == 1 - i % 2);
            assert_true(i % 2 || (ids[i] == i && pairs[i / 2].a == i && pairs[i / 2].b == i));
        }
    }
    free_batch(&asked);
    carom_bvh_destroy(row);
}

/* It refuses the first sphere, which it finds with batches of its own. */
static bool is_not_first(void *row, uint32_t id) {
    carom_ray rays[20];
    carom_hit hits[COUNT_OF(rays)];
    for (size_t i = 0; i < COUNT_OF(rays); i++)
        rays[i] = along_row;
    assert_ok(carom_bvh_raycast_batch(row, rays, COUNT_OF(rays), NULL, hits));
    return id != hits[id % COUNT_OF(rays)].id;
}

TEST(accept_may_make_batches_of_its_own_and_works_together_with_ignore) {
    enum { COUNT = 20 };
    carom_bvh *const row = create_row(100);
    const batch asked = new_batch(COUNT, 0);
    uint32_t ignored[COUNT], ids[COUNT], found[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        asked.rays[i] = along_row;
        asked.probes[i] = ball(3, 0, 0, 2);
        ignored[i] = 1 + i % 2;
    }
    const carom_query_filter filter = {sizeof filter, CAROM_ALL_LAYERS, 1, is_not_first, row, ignored};
    FOR_EACH_TARGET {
        carom_hit hits[COUNT];
        carom_pair pairs[COUNT];
        size_t total;
        assert_ok(carom_bvh_raycast_batch(row, asked.rays, COUNT, &filter, hits));
        assert_ok(carom_bvh_query_batch(row, asked.probes, COUNT, &filter, pairs, COUNT, &total));
        assert_ok(carom_bvh_nearest_batch(row, asked.points, COUNT, INFINITY, &filter, ids, NULL, 1, found));
        assert_int_equal(total, COUNT);
        for (uint32_t i = 0; i < COUNT; i++)
            assert_true(hits[i].id == 2 - i % 2 && pairs[i].b == hits[i].id && ids[i] == hits[i].id);
    }
    free_batch(&asked);
    carom_bvh_destroy(row);
}

TEST(a_filter_from_before_ignore_is_read_no_further_than_its_end) {
    const size_t old_size = offsetof(carom_query_filter, ignore);
    carom_bvh *const row = create_row(3);
    const carom_query_filter all = CAROM_QUERY_FILTER_ALL;
    void *const old = allocate_guarded(old_size);
    for (size_t size = 0; size <= old_size; size += old_size) {
        carom_hit hit;
        carom_ray_hit single;
        memcpy(old, &all, old_size);
        memcpy(old, &size, sizeof size);
        assert_ok(carom_bvh_raycast_batch(row, &along_row, 1, old, &hit));
        assert_ok(carom_bvh_raycast_closest(row, along_row, old, &single));
        assert_true(hit.t == 1 && single.t == 1);
    }
    release_guarded(old, old_size);
    carom_bvh_destroy(row);
}

TEST(a_filter_is_started_up_to_its_size_and_no_further) {
    const size_t sizes[] = {offsetof(carom_query_filter, ignore), sizeof(carom_query_filter),
                            sizeof(carom_query_filter) + 16};
    carom_bvh *const row = create_row(3);
    for (size_t size = 0; size < sizes[2] + 8; size++) {
        carom_query_filter room[3];
        memset(room, 0xA5, sizeof room);
        carom_query_filter_init(room, size);
        for (size_t i = size ? size : sizes[0]; i < sizeof room; i++)
            assert_int_equal(((const uint8_t *)room)[i], 0xA5);
        if (size != sizes[0] && size != sizes[1] && size != sizes[2]) continue;
        assert_true(room->layers == CAROM_ALL_LAYERS && room->categories == UINT64_MAX && !room->accept);
        assert_true(!room->context &&
                    (size == sizes[0] ? room->size == size : room->size >= sizes[1] && !room->ignore));
        carom_hit hit;
        assert_ok(carom_bvh_raycast_batch(row, &along_row, 1, room, &hit));
        assert_true(hit.t == 1);
    }
    carom_query_filter_init(NULL, sizeof(carom_query_filter));
    carom_bvh_destroy(row);
}

TEST(a_batch_of_none_needs_no_arrays) {
    carom_bvh *const row = create_row(3);
    size_t total = 7;
    uint32_t found = 7;
    assert_ok(carom_bvh_raycast_batch(row, NULL, 0, NULL, NULL));
    assert_ok(carom_bvh_raycast_any_batch(row, NULL, 0, NULL, NULL));
    assert_ok(carom_bvh_query_batch(row, NULL, 0, NULL, NULL, 0, &total));
    assert_ok(carom_bvh_nearest_batch(row, NULL, 0, 1, NULL, NULL, NULL, 8, NULL));
    assert_ok(carom_bvh_nearest_batch(row, &(carom_point){0, 0, 0}, 1, 1, NULL, NULL, NULL, 0, &found));
    assert_true(total == 0 && found == 0);
    carom_bvh_destroy(row);
}

TEST(a_batch_with_a_missing_or_unknown_argument_is_refused_and_writes_nothing) {
    carom_bvh *const row = create_row(3);
    const carom_geometry probes[] = {ball(0, 0, 0, 1), {.shape = (carom_shape)6}};
    const carom_query_filter too_small = {.size = sizeof(size_t)};
    const carom_point point = {0, 0, 0};
    carom_hit hit = {.id = 7};
    carom_pair pair = {7, 7};
    uint8_t byte = 7;
    uint32_t id = 7, found = 7;
    size_t total = 7;
    assert_invalid(carom_bvh_raycast_batch(NULL, &along_row, 1, NULL, &hit));
    assert_invalid(carom_bvh_raycast_batch(row, NULL, 1, NULL, &hit));
    assert_invalid(carom_bvh_raycast_batch(row, &along_row, 1, &too_small, &hit));
    assert_invalid(carom_bvh_raycast_batch(row, &along_row, 1, NULL, NULL));
    assert_invalid(carom_bvh_raycast_any_batch(NULL, &along_row, 1, NULL, &byte));
    assert_invalid(carom_bvh_raycast_any_batch(row, NULL, 1, NULL, &byte));
    assert_invalid(carom_bvh_raycast_any_batch(row, &along_row, 1, &too_small, &byte));
    assert_invalid(carom_bvh_raycast_any_batch(row, &along_row, 1, NULL, NULL));
    assert_invalid(carom_bvh_query_batch(row, probes, 2, NULL, &pair, 1, &total));
    assert_int_equal(total, 7);
    assert_invalid(carom_bvh_query_batch(NULL, probes, 1, NULL, &pair, 1, &total));
    assert_invalid(carom_bvh_query_batch(row, NULL, 1, NULL, &pair, 1, &total));
    assert_invalid(carom_bvh_query_batch(row, probes, 1, &too_small, &pair, 1, &total));
    assert_invalid(carom_bvh_query_batch(row, probes, 1, NULL, NULL, 1, &total));
    assert_invalid(carom_bvh_query_batch(row, probes, 1, NULL, &pair, 1, NULL));
    assert_invalid(carom_bvh_nearest_batch(NULL, &point, 1, 1, NULL, &id, NULL, 1, &found));
    assert_invalid(carom_bvh_nearest_batch(row, NULL, 1, 1, NULL, &id, NULL, 1, &found));
    assert_invalid(carom_bvh_nearest_batch(row, &point, 1, 1, &too_small, &id, NULL, 1, &found));
    assert_invalid(carom_bvh_nearest_batch(row, &point, 1, 1, NULL, NULL, NULL, 1, &found));
    assert_invalid(carom_bvh_nearest_batch(row, &point, 1, 1, NULL, &id, NULL, 1, NULL));
    assert_true(hit.id == 7 && pair.a == 7 && pair.b == 7 && byte == 7 && id == 7);
    carom_bvh_destroy(row);
}

TEST(the_geometry_of_an_unknown_id_or_part_is_refused_and_a_world_gives_what_queries_see) {
    carom_bvh *const row = create_row(3);
    carom_geometry shape;
    assert_invalid(carom_bvh_get_geometry(row, 3, 0, &shape));
    assert_invalid(carom_bvh_get_geometry(row, 2, 1, &shape));
    assert_invalid(carom_bvh_get_geometry(row, 2, 0, NULL));
    assert_invalid(carom_bvh_get_geometry(NULL, 0, 0, &shape));
    carom_bvh_destroy(row);

    carom_world *world;
    const uint32_t id = 77;
    const carom_geometry put = ball(1, 2, 3, 4);
    assert_ok(carom_world_create(NULL, &world));
    const carom_bvh *const bvh = carom_world_bvh(world);
    assert_ok(carom_world_put_each(world, &id, &put, 1));
    assert_invalid(carom_bvh_get_geometry(bvh, id, 0, &shape));
    assert_ok(carom_world_sync_queries(world));
    assert_ok(carom_world_remove(world, &id, 1));
    assert_ok(carom_bvh_get_geometry(bvh, id, 0, &shape));
    assert_true(shape.shape == CAROM_SHAPE_SPHERE && shape.as.sphere.radius == 4);
    assert_invalid(carom_bvh_get_geometry(bvh, id, 1, &shape));
    assert_ok(carom_world_sync_queries(world));
    assert_invalid(carom_bvh_get_geometry(bvh, id, 0, &shape));
    carom_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batches_of_every_small_size_and_of_hundreds_agree),
        cmocka_unit_test(queries_that_touch_graze_and_tie_agree_on_every_shape),
        cmocka_unit_test(a_capacity_may_cut_the_pairs_anywhere_even_within_a_probe_that_finds_thousands),
        cmocka_unit_test(every_capacity_gets_the_first_pairs_and_no_byte_past_it_is_written),
        cmocka_unit_test(no_byte_past_the_rays_the_points_or_their_answers_is_touched),
        cmocka_unit_test(a_batch_finds_from_none_to_hundreds_of_neighbours),
        cmocka_unit_test(an_invalid_query_finds_nothing_and_disturbs_no_other),
        cmocka_unit_test(accept_may_make_batches_of_its_own_and_works_together_with_ignore),
        cmocka_unit_test(a_filter_from_before_ignore_is_read_no_further_than_its_end),
        cmocka_unit_test(a_filter_is_started_up_to_its_size_and_no_further),
        cmocka_unit_test(a_batch_of_none_needs_no_arrays),
        cmocka_unit_test(a_batch_with_a_missing_or_unknown_argument_is_refused_and_writes_nothing),
        cmocka_unit_test(the_geometry_of_an_unknown_id_or_part_is_refused_and_a_world_gives_what_queries_see),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
