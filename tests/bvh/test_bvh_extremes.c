/* Queries from far away, among heaps of ties, and in trees that are as deep or as crowded as they can be. */
#include "aimed_queries.h"

#include "placed_meshes.h"

/* Returns how many hit. From that far, many shapes share one t. */
static uint32_t check_far_rays(subject *tested, uint64_t seed) {
    const batch asked = new_batch(48, seed);
    float distance = 1;
    for (uint32_t i = 0; i < asked.count; i++) {
        const aim target = draw_aim(&seed, tested);
        distance = i % 8 ? distance * 10 : 1e5f;
        asked.rays[i] = draw_ray_from(&seed, tested, &target, i % 12 == 11 ? 3 : distance);
    }
    const uint32_t hits = check_ray_batch(tested, &asked);
    for (uint32_t i = 0; i < 8; i++) {
        const float *const from = asked.rays[i].origin, *const along = asked.rays[i].direction;
        check_cast(tested, asked.rays[i], (carom_vector){0, 0, 0});
        if (i % 4 == 0)
            check_sweep(tested, (carom_sphere){from[0], from[1], from[2], 0.01f},
                        (carom_vector){2 * along[0], 2 * along[1], 2 * along[2]});
    }
    free_batch(&asked);
    return hits;
}

TEST(rays_from_far_away_agree_on_fine_ground_and_on_small_shapes) {
    shape_set sets[3 + SHAPE_KINDS] = {make_ground(16, 0, 0), make_ground(16, 0.3f, 0), make_ground(22, 0, 0.2f)};
    for (uint32_t shape = 0; shape < SHAPE_KINDS; shape++)
        sets[3 + shape] = draw_set(&(scenery){shape, shape % 2 ? SMOOTH : GRID, 20}, (carom_shape)shape, 300);
    for (uint32_t s = 0; s < COUNT_OF(sets); s++) {
        carom_bvh *const bvh = create_bvh(NULL, &sets[s]);
        subject tested = new_subject(bvh, sets[s]);
        uint32_t hits = 0;
        FOR_EACH_TARGET FOR_EACH_ROUND(1) hits += check_far_rays(&tested, s + 11 * target_index + 100 * round);
        assert_true(hits > 0);
        free_subject(&tested);
        carom_bvh_destroy(bvh);
        free(sets[s].fields);
    }
}

TEST(rays_from_far_away_agree_on_instances_and_in_a_world) {
    const shape_set ground = make_ground(12, 0, 0.2f), *const triangles[] = {&ground, &ground, &ground};
    carom_bvh *const mesh = create_bvh(NULL, &ground), *bvh;
    const carom_instance instances[] = {{mesh, {{0.6f, 0, 0.8f, 0}, {0, 1, 0, 0}, {-0.8f, 0, 0.6f, 0}}, 0, 1},
                                        {mesh, {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, -0.125f}}, 0, 1},
                                        {mesh, {{3, 1, 0, 1}, {0, -0.1f, 0.7f, 0}, {0.3f, 2, 0, 0}}, 0, 1}};
    assert_ok(carom_bvh_create_instances(NULL, instances, COUNT_OF(instances), &bvh));
    placed_meshes all = place_meshes(bvh, instances, triangles, COUNT_OF(instances));

    carom_world *world;
    carom_events events;
    const carom_geometries view = view_of_set(&ground);
    assert_ok(carom_world_create(NULL, &world));
    assert_ok(carom_world_put(world, all.parts, &view)); /* the first instance's parts count from 0 */
    subject in_world = new_subject(carom_world_bvh(world), ground);
    FOR_EACH_TARGET {
        for (uint32_t step = 0; step < 1 + 20 * target_index; step++)
            assert_ok(carom_world_step(world, &events));
        FOR_EACH_ROUND(1) {
            assert_true(check_far_rays(&all.tested, target_index + 10 * round) > 0);
            assert_true(check_far_rays(&in_world, target_index + 10 * round) > 0);
        }
    }
    free_subject(&in_world);
    carom_world_destroy(world);
    free_placed_meshes(&all);
    carom_bvh_destroy(bvh);
    carom_bvh_destroy(mesh);
    free(ground.fields);
}

/* Each point is compared with the distances to all shapes, with no limit and with the last distance as the limit. */
static void check_all_nearest(subject *tested, const batch *asked) {
    static const uint32_t counts[] = {1, 8, 3, 40};
    for (uint32_t i = 0; i < asked->count; i++) {
        tested->capacity = counts[(i + asked->seed) % COUNT_OF(counts)];
        const uint32_t found = check_nearest(tested, asked->points[i], INFINITY, true);
        assert_int_equal(found, tested->capacity < tested->count ? tested->capacity : tested->count);
        check_nearest(tested, asked->points[i], tested->expected[found - 1].hit.t, false);
    }
    check_nearest_batch(tested, asked, INFINITY);
}

/* The first corner of each triangle, as a sphere with no radius. */
static shape_set corners_of(const shape_set *triangles) {
    const shape_set points = new_shape_set(CAROM_SHAPE_SPHERE, triangles->count);
    memcpy(points.fields, triangles->fields, (size_t)3 * points.count * sizeof(float));
    return points;
}

/* From high up, the distances of many shapes round to the same float, and then the lowest ids win. */
TEST(the_nearest_from_high_above_a_level_or_tilted_floor_agree) {
    static const float heights[] = {3, 100, 3000, 1e5f, 1e8f, 1e19f}, slopes[] = {0, 0.75f};
    for (uint32_t s = 0; s < 2 * COUNT_OF(slopes); s++) {
        const shape_set floor = make_ground(12, slopes[s / 2], 0), set = s % 2 ? corners_of(&floor) : floor;
        carom_bvh *const bvh = create_bvh(NULL, &set);
        subject tested = new_subject(bvh, set);
        FOR_EACH_TARGET FOR_EACH_ROUND(1) {
            uint64_t seed = 100 * round + 10 * target_index + s;
            const batch asked = new_batch(COUNT_OF(heights), seed);
            for (uint32_t i = 0; i < asked.count; i++) {
                const float x = draw_between(&seed, -1, 1), y = draw_between(&seed, -1, 1);
                asked.points[i] = (carom_point){x - slopes[s / 2] * heights[i], y, heights[i]};
            }
            check_all_nearest(&tested, &asked);
            free_batch(&asked);
        }
        free_subject(&tested);
        carom_bvh_destroy(bvh);
        free(floor.fields);
        if (s % 2) free(set.fields);
    }
}

TEST(among_many_points_that_coincide_the_lowest_ids_are_the_nearest) {
    enum { COUNT = 1500 };
    static uint32_t ids[COUNT];
    const shape_set set = new_shape_set(CAROM_SHAPE_SPHERE, COUNT);
    uint64_t seed = 1;
    for (uint32_t i = 0; i < COUNT; i++) {
        const float x = draw_between(&seed, -9, 9), y = draw_between(&seed, -9, 9);
        set_shape_at(&set, i, draw_below(&seed, 2) ? ball(x, y, x / 2, 0) : ball(i % 3 ? 1 : -1, 0.1f, 0, 0));
        ids[i] = i * UINT32_C(0x9E3779B1);
    }
    carom_bvh *const bvh = create_bvh(NULL, &set);
    carom_world *world;
    const carom_geometries view = view_of_set(&set);
    assert_ok(carom_world_create(NULL, &world));
    assert_ok(carom_world_put(world, ids, &view));
    assert_ok(carom_world_sync_queries(world));
    subject tested = new_subject(bvh, set);
    carom_point points[] = {{1, 0.1f, 0}, {0, 0.1f, 0}, {1.01f, 0.11f, 0.02f}, {-1, 0.1f, 1e-30f}, {1, 0.1f, 1e9f}};
    FOR_EACH_TARGET for (uint32_t in_world = 0; in_world < 2; in_world++) {
        tested.bvh = in_world ? carom_world_bvh(world) : bvh;
        tested.ids = in_world ? ids : NULL;
        tested.refused = target_index % 2 * 2;
        check_all_nearest(&tested, &(batch){COUNT_OF(points), target_index + in_world, .points = points});
    }
    free_subject(&tested);
    carom_world_destroy(world);
    carom_bvh_destroy(bvh);
    free(set.fields);
}

typedef enum hard_set { ALL_EQUAL, EXPONENTIAL, NESTED, ENDLESS, HALF_ENDLESS, HARD_SETS } hard_set;

static carom_geometry hard_box(hard_set kind, uint32_t i) {
    carom_aabb box = {{0, 0, 0}, {1, 1, 1}};
    const uint32_t axis = i / 270 % 3, round = i / 810;
    const float power = ldexpf(1 + (float)round / 64, (int)(i % 270) - 145);
    if (kind == EXPONENTIAL) box.min[axis] = box.max[axis] = power;
    for (int k = 0; k < 3 && (kind == NESTED || kind == ENDLESS); k++) {
        box.max[k] = kind == NESTED ? power : INFINITY;
        box.min[k] = -box.max[k];
    }
    if (kind == HALF_ENDLESS) {
        box.min[axis] = i % 2 ? -INFINITY : power;
        box.max[axis] = i % 2 ? power : INFINITY;
    }
    return (carom_geometry){CAROM_SHAPE_AABB, {.aabb = box}};
}

/* Every query of these batches meets a great part of the tree, so that many stacks are full at once. */
static void check_crowded_batches(subject *tested, uint64_t seed) {
    const batch asked = new_batch(10, seed);
    for (uint32_t i = 0; i < asked.count; i++) {
        const float near = ldexpf(1, -14 * (int)i), side = i % 2 ? 1 : -1;
        asked.rays[i] = (carom_ray){
            {i % 3 ? -side * FLT_MAX / 2 : -side, near / 2, near / 2}, {side, i % 4 ? 0 : near, 0}, INFINITY};
        asked.probes[i] = i % 6 ? ball(0, 0, 0, near * near) : hard_box(ENDLESS, 0);
        asked.points[i] = (carom_point){-near, near / 2, side};
    }
    tested->capacity = 8;
    assert_true(check_batches(tested, &asked, INFINITY) > 0);
    free_batch(&asked);
}

TEST(equal_exponentially_spaced_and_endless_boxes_get_a_tree_that_works) {
    for (uint32_t kind = 0; kind < HARD_SETS; kind++) {
        const shape_set set = new_shape_set(CAROM_SHAPE_AABB, 9000);
        for (uint32_t i = 0; i < set.count; i++)
            set_shape_at(&set, i, hard_box((hard_set)kind, i));
        carom_bvh *const bvh = create_bvh(NULL, &set);
        subject tested = new_subject(bvh, set);
        const carom_geometry everything = hard_box(ENDLESS, 0);
        assert_int_equal(check_overlap(&tested, &everything), set.count);
        assert_true(check_ray(&tested, (carom_ray){{-1, 0.5f, 0.5f}, {1, 0, 0}, INFINITY}) > 0);
        assert_int_equal(check_nearest(&tested, (carom_point){-1, -2, -3}, INFINITY, true), set.count);
        check_crowded_batches(&tested, kind);
        free_subject(&tested);
        carom_bvh_destroy(bvh);
        free(set.fields);
    }
}

/* The triangles lie around the x axis, and each is larger than the last. So do the instances. */
TEST(nested_instances_of_nested_triangles_agree) {
    enum { COUNT = 17 };
    const shape_set set = new_shape_set(CAROM_SHAPE_TRIANGLE, COUNT);
    const shape_set *triangles[COUNT];
    carom_instance instances[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        const float s = ldexpf(1, 7 * (int)i - 60);
        set_shape_at(&set, i, geometry_of(set.shape, (const float[9]){s, -s, -s, -s, 2 * s, -s, 0, -s, 2 * s}));
    }
    carom_bvh *const mesh = create_bvh(NULL, &set), *bvh;
    for (uint32_t i = 0; i < COUNT; i++) {
        const float s = ldexpf(1, 7 * (int)i - 60);
        instances[i] = (carom_instance){mesh, {{s, 0, 0, 0}, {0, s, 0, 0}, {0, 0, s, 0}}, 0, 1};
        triangles[i] = &set;
    }
    assert_ok(carom_bvh_create_instances(NULL, instances, COUNT, &bvh));
    placed_meshes all = place_meshes(bvh, instances, triangles, COUNT);
    FOR_EACH_TARGET check_crowded_batches(&all.tested, target_index);
    free_placed_meshes(&all);
    carom_bvh_destroy(bvh);
    carom_bvh_destroy(mesh);
    free(set.fields);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_from_far_away_agree_on_fine_ground_and_on_small_shapes),
        cmocka_unit_test(rays_from_far_away_agree_on_instances_and_in_a_world),
        cmocka_unit_test(the_nearest_from_high_above_a_level_or_tilted_floor_agree),
        cmocka_unit_test(among_many_points_that_coincide_the_lowest_ids_are_the_nearest),
        cmocka_unit_test(equal_exponentially_spaced_and_endless_boxes_get_a_tree_that_works),
        cmocka_unit_test(nested_instances_of_nested_triangles_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
