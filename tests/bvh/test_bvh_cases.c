/* Small cases with known answers, bad arguments, and sets that are hard to build a tree of. */
#include "../support/allocator.h"
#include "../support/schedulers.h"
#include "scenery.h"

static const carom_ray along_row = {{0, 0, 0}, {1, 0, 0}, INFINITY};
static const carom_point origin = {0, 0, 0};

TEST(the_nearest_come_by_distance_and_then_by_id_in_any_order_of_puts) {
    static const float x[] = {NAN, 3, 0, 0, -5, 0}, y[] = {0, 4, 5, 0, 0, 0}, z[] = {0, 0, 0, 1, 0, 1}, radius[6] = {0};
    FOR_EACH_TARGET {
        for (uint32_t first = 0; first < 6; first++) {
            carom_world *world;
            carom_events events;
            uint32_t ids[3], found;
            float distances[3];
            assert_ok(carom_world_create(NULL, &world));
            const carom_bvh *const bvh = carom_world_bvh(world);
            assert_ok(carom_bvh_nearest(bvh, origin, INFINITY, NULL, ids, distances, 3, &found));
            assert_int_equal(found, 0);
            for (uint32_t i = 0, id = first; i < 6; i++, id = (id + 5) % 6)
                assert_ok(carom_world_put_spheres(world, &id, &(carom_spheres){x + id, y + id, z + id, radius, 1}));
            assert_ok(carom_world_step(world, &events));
            assert_ok(carom_bvh_nearest(bvh, origin, 5, NULL, ids, distances, 3, &found));
            assert_true(found == 3 && ids[0] == 3 && ids[1] == 5 && ids[2] == 1);
            assert_true(distances[0] == 1 && distances[1] == 1 && distances[2] == 5);
            assert_ok(carom_bvh_nearest(bvh, origin, nextafterf(5, 0), NULL, ids, NULL, 3, &found));
            assert_int_equal(found, 2);
            assert_ok(carom_bvh_nearest(bvh, origin, INFINITY, NULL, NULL, NULL, 0, &found));
            assert_int_equal(found, 0);
            carom_world_destroy(world);
        }
    }
}

TEST(thousands_of_neighbours_need_no_room_for_their_distances) {
    enum { COUNT = 3000 };
    static uint32_t ids[2 * COUNT];
    carom_bvh *const row = create_row(COUNT);
    for (uint32_t k = COUNT / 2; k <= 2 * COUNT; k *= 2) {
        uint32_t found;
        assert_ok(carom_bvh_nearest(row, (carom_point){3 * COUNT, 0, 0}, INFINITY, NULL, ids, NULL, k, &found));
        assert_int_equal(found, k < COUNT ? k : COUNT);
        for (uint32_t i = 0; i < found; i++)
            assert_int_equal(ids[i], COUNT - 1 - i);
    }
    carom_bvh_destroy(row);
}

/* It also asks the tree a question of its own. */
static bool is_not_shooter(void *row, uint32_t id) {
    carom_ray_hit own;
    assert_ok(carom_bvh_raycast_closest(row, along_row, NULL, &own));
    return id != own.id;
}

TEST(a_ray_from_inside_an_agent_that_the_filter_leaves_out_hits_the_next_thing) {
    carom_bvh *const row = create_row(100);
    carom_query_filter filter = CAROM_QUERY_FILTER_ALL;
    carom_ray_hit hit;
    assert_ok(carom_bvh_raycast_closest(row, along_row, &filter, &hit));
    assert_true(hit.id == 0 && hit.t == 0);
    filter.accept = is_not_shooter;
    filter.context = row;
    assert_ok(carom_bvh_raycast_closest(row, along_row, &filter, &hit));
    assert_true(hit.id == 1 && hit.t == 2);
    filter.categories = ~UINT64_C(1);
    assert_ok(carom_bvh_raycast_closest(row, along_row, &filter, &hit));
    assert_true(hit.id == 0 && hit.t == INFINITY);
    carom_bvh_destroy(row);
}

typedef struct cast_plan {
    float answer, last_max_t;
    uint32_t visits, highest;
} cast_plan;

static float answer_visit(void *context, uint32_t id, float max_t) {
    cast_plan *const plan = context;
    plan->visits++;
    plan->highest = id > plan->highest ? id : plan->highest;
    plan->last_max_t = max_t;
    return plan->answer;
}

static cast_plan cast_along_row(const carom_bvh *row, float max_t, float half_size, float answer) {
    cast_plan plan = {.answer = answer};
    const carom_ray ray = {{0, 0, 0}, {1, 0, 0}, max_t};
    assert_ok(carom_bvh_cast(row, ray, (carom_vector){half_size, 0, 0}, NULL, answer_visit, &plan));
    return plan;
}

TEST(a_visitor_can_shorten_or_stop_a_cast_but_not_lengthen_it) {
    carom_bvh *const row = create_row(100);
    FOR_EACH_TARGET {
        const cast_plan shortened = cast_along_row(row, INFINITY, 0, 29);
        assert_true(shortened.visits == 11 && shortened.highest == 10 && shortened.last_max_t == 29);
        assert_int_equal(cast_along_row(row, INFINITY, 0, nextafterf(29, 0)).visits, 10);
        assert_int_equal(cast_along_row(row, INFINITY, 0, -1).visits, 1);
        assert_int_equal(cast_along_row(row, 29, 0, INFINITY).visits, 11);
        assert_int_equal(cast_along_row(row, 29, 0, NAN).visits, 11);
        assert_int_equal(cast_along_row(row, 29, -1, INFINITY).visits, 0);
    }
    carom_bvh_destroy(row);
}

TEST(a_cast_is_exact_where_the_faces_of_its_box_are_not_floats) {
    carom_bvh *const row = create_row(100);
    const float short_of_29 = nextafterf(29, 0), gap = 29 - short_of_29;
    assert_int_equal(cast_along_row(row, short_of_29, gap, INFINITY).visits, 11);
    assert_int_equal(cast_along_row(row, short_of_29, nextafterf(gap, 0), INFINITY).visits, 10);
    carom_bvh_destroy(row);
}

TEST(a_long_normal_culls_subnormal_points_as_the_batch_kernel_does) {
    FOR_EACH_TARGET {
        for (uint32_t k = 0; k < 19 * 19 * 7; k++) {
            const uint32_t a = 1 + k % 19, b = 1 + k / 19 % 19, c = 1 + k / (19 * 19);
            const float x = ldexpf((float)a, -149), y = ldexpf((float)b, -149), z = ldexpf((float)c, -149);
            carom_plane plane = {{0x1.99999ap60f, 0x1.333334p60f, 0}, 0};
            plane.normal.z = (float)(-((double)plane.normal.x * a + (double)plane.normal.y * b) / c);
            const carom_geometries point = {CAROM_SHAPE_AABB, {.aabbs = {{&x, &y, &z}, {&x, &y, &z}, 1}}};
            carom_bvh *bvh;
            uint32_t id, expected, found;
            assert_ok(carom_bvh_create(NULL, &point, &bvh));
            assert_ok(carom_aabbs_query_frustum(&point.as.aabbs, &plane, 1, &id, &expected));
            assert_ok(carom_bvh_query_frustum(bvh, &plane, 1, NULL, &id, 1, &found));
            assert_int_equal(found, expected);
            carom_bvh_destroy(bvh);
        }
    }
}

TEST(a_mesh_is_read_through_its_stride_and_its_indices) {
    static const float vertices[4][5] = {{0, 0, 0, 9, 9}, {8, 0, 0, 9, 9}, {0, 8, 0, 9, 9}, {8, 8, NAN, 9, 9}};
    uint32_t indices[] = {1, 3, 2, 0, 1, 2, 2, 1, 0};
    carom_bvh *mesh;
    assert_ok(carom_bvh_create_mesh(NULL, vertices[0], sizeof vertices[0], 4, indices, 3, &mesh));
    carom_ray_hit hits[3];
    uint32_t found;
    assert_ok(carom_bvh_raycast_all(mesh, (carom_ray){{4, 4, 3}, {0, 0, -2}, 9}, NULL, hits, 3, &found));
    assert_true(found == 2 && hits[0].id == 1 && hits[1].id == 2 && hits[0].t == 1.5f);
    assert_ok(carom_bvh_sweep_sphere(mesh, (carom_sphere){4, -3, 12, 5}, (carom_vector){0, 0, -16}, NULL, hits));
    assert_true(hits[0].id == 1 && hits[0].t == 0.5f);
    carom_bvh_destroy(mesh);

    indices[8] = 4;
    assert_int_equal(carom_bvh_create_mesh(NULL, vertices[0], 20, 4, indices, 3, &mesh), CAROM_INVALID_ARGUMENT);
    assert_null(mesh);
    assert_int_equal(carom_bvh_create_mesh(NULL, vertices[0], 8, 4, indices, 2, &mesh), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_bvh_create_mesh(NULL, NULL, 20, 4, indices, 2, &mesh), CAROM_INVALID_ARGUMENT);
    assert_int_equal(carom_bvh_create_mesh(NULL, vertices[0], 20, 4, NULL, 2, &mesh), CAROM_INVALID_ARGUMENT);
    assert_ok(carom_bvh_create_mesh(NULL, NULL, 0, 0, NULL, 0, &mesh));
    carom_bvh_destroy(mesh);
}

/* How many of a thousand bullets pass through a wall, where floats are 1/8 apart. */
static uint32_t count_tunnelling(const carom_bvh *wall, bool casts_between_positions) {
    uint64_t seed = 1;
    uint32_t through = 0;
    for (int bullet = 0; bullet < 1000; bullet++) {
        const float move = draw_between(&seed, 0.5f, 2);
        bool is_stopped = false;
        for (float x = 0x1p20f; x < 0x1p20f + 20 && !is_stopped; x += move) { /* NOLINT(cert-flp30-c) */
            const carom_ray path = {{x, 1, 1}, {casts_between_positions ? (x + move) - x : move, 0, 0}, 1};
            assert_ok(carom_bvh_raycast_any(wall, path, NULL, &is_stopped));
        }
        through += !is_stopped;
    }
    return through;
}

TEST(far_from_the_origin_only_bullets_that_are_cast_between_their_positions_all_hit_a_wall) {
    static const float vertices[] = {0x1p20f + 10, 0, 0, 0x1p20f + 10.5f, 5, 0, 0x1p20f + 10, 0, 5};
    static const uint32_t indices[] = {0, 1, 2};
    carom_bvh *wall;
    assert_ok(carom_bvh_create_mesh(NULL, vertices, 3 * sizeof(float), 3, indices, 1, &wall));
    assert_int_equal(count_tunnelling(wall, true), 0);
    assert_true(count_tunnelling(wall, false) > 0);
    carom_bvh_destroy(wall);
}

TEST(too_many_shapes_are_refused_before_any_is_read) {
    const float one = 1;
    const uint32_t index = 0, count = CAROM_BVH_MAX_SHAPES + 1;
    const carom_geometries spheres = {CAROM_SHAPE_SPHERE, {.spheres = {&one, &one, &one, &one, count}}};
    carom_bvh *bvh;
    assert_int_equal(carom_bvh_create(NULL, &spheres, &bvh), CAROM_LIMIT_EXCEEDED);
    assert_int_equal(carom_bvh_create_mesh(NULL, &one, 12, 1, &index, count, &bvh), CAROM_LIMIT_EXCEEDED);
}

TEST(a_missing_or_unknown_argument_is_refused) {
    carom_bvh *const row = create_row(3), *none;
    const carom_geometry probe = ball(0, 0, 0, 1), unknown = {.shape = (carom_shape)6};
    const carom_query_filter too_small = {.size = sizeof(size_t)};
    const carom_vector zero = {0, 0, 0};
    uint32_t ids[3], found;
    carom_ray_hit hit;
    assert_invalid(carom_bvh_create(NULL, NULL, &none));
    assert_invalid(carom_bvh_create(NULL, &(carom_geometries){.shape = (carom_shape)6}, &none));
    assert_invalid(carom_bvh_create(NULL, &(carom_geometries){.shape = CAROM_SHAPE_AABB}, NULL));
    assert_null(carom_world_bvh(NULL));
    assert_invalid(carom_bvh_query(NULL, &probe, NULL, ids, 3, &found));
    assert_invalid(carom_bvh_query(row, NULL, NULL, ids, 3, &found));
    assert_invalid(carom_bvh_query(row, &unknown, NULL, ids, 3, &found));
    assert_invalid(carom_bvh_query(row, &probe, &too_small, ids, 3, &found));
    assert_invalid(carom_bvh_query(row, &probe, NULL, NULL, 3, &found));
    assert_invalid(carom_bvh_query(row, &probe, NULL, ids, 3, NULL));
    assert_invalid(carom_bvh_query_frustum(row, NULL, 1, NULL, ids, 3, &found));
    assert_invalid(carom_bvh_raycast_closest(row, along_row, NULL, NULL));
    assert_invalid(carom_bvh_raycast_any(row, along_row, NULL, NULL));
    assert_invalid(carom_bvh_raycast_all(row, along_row, NULL, NULL, 1, &found));
    assert_invalid(carom_bvh_sweep_sphere(NULL, probe.as.sphere, zero, NULL, &hit));
    assert_invalid(carom_bvh_nearest(row, origin, 1, NULL, NULL, NULL, 1, &found));
    assert_invalid(carom_bvh_cast(row, along_row, zero, NULL, NULL, NULL));
    carom_bvh_destroy(row);
    carom_bvh_destroy(NULL);
}

TEST(a_refused_allocation_leaks_nothing_and_a_triangle_takes_under_100_bytes) {
    scenery scene = {1, SMOOTH, 40};
    const shape_set set = draw_set(&scene, CAROM_SHAPE_TRIANGLE, 6000);
    const carom_geometries view = view_of_set(&set);
    for (size_t call = 1;; call++) {
        test_allocator allocator = {.refuse_call = call};
        carom_options options = {0};
        lend_allocator(&options, &allocator);
        carom_bvh *bvh;
        const carom_status status = carom_bvh_create(&options, &view, &bvh);
        assert_int_equal(status, allocator.refusals ? CAROM_OUT_OF_MEMORY : CAROM_OK);
        assert_true((bvh == NULL) == (allocator.refusals > 0) && allocator.bytes < (size_t)100 * set.count);
        carom_bvh_destroy(bvh);
        assert_int_equal(allocator.bytes, 0);
        if (allocator.refusals) continue;
        assert_true(call > 2);
        break;
    }
    free(set.fields);
}

static float fold_visit(void *digest, uint32_t id, float max_t) {
    *(uint64_t *)digest = *(uint64_t *)digest * 1000003 + id;
    return max_t;
}

/* The order of a cast that meets everything shows the whole tree. */
static uint64_t digest_of_tree(const carom_bvh *bvh) {
    uint64_t digest = 0;
    assert_ok(carom_bvh_cast(bvh, along_row, (carom_vector){FLT_MAX, FLT_MAX, FLT_MAX}, NULL, fold_visit, &digest));
    return digest;
}

TEST(the_tree_is_the_same_on_every_target_and_with_any_workers_in_any_order) {
    scenery scene = {1, BEAMS, 60};
    const shape_set set = draw_set(&scene, CAROM_SHAPE_TRIANGLE, 40000);
    uint64_t first = 0, seed = 1;
    FOR_EACH_TARGET {
        carom_options options = {0};
        lend_shuffled_scheduler(&options, 1 + 3 * target_index, &seed);
        carom_bvh *const bvh = create_bvh(&options, &set);
        if (target_index == 0) first = digest_of_tree(bvh);
        assert_int_equal(digest_of_tree(bvh), first);
        carom_bvh_destroy(bvh);
    }
    free(set.fields);
}

TEST(a_great_many_ids_come_in_order_however_they_are_spread) {
    static const uint32_t steps[] = {1, 3, 70, 5000, UINT32_C(0x9E3779B1)};
    enum { COUNT = 30000 };
    static uint32_t ids[COUNT];
    const shape_set set = new_shape_set(CAROM_SHAPE_SPHERE, COUNT);
    for (uint32_t i = 0; i < COUNT; i++)
        set_shape_at(&set, i, ball((float)(i * 7919 % COUNT), 0, 0, 0.25f));
    for (size_t s = 0; s < COUNT_OF(steps); s++) {
        for (uint32_t i = 0; i < COUNT; i++)
            ids[i] = UINT32_MAX - i * steps[s];
        carom_world *world;
        carom_events events;
        const carom_geometries view = view_of_set(&set);
        assert_ok(carom_world_create(NULL, &world));
        assert_ok(carom_world_put_spheres(world, ids, &view.as.spheres));
        assert_ok(carom_world_step(world, &events));
        subject tested = new_subject(carom_world_bvh(world), set);
        tested.ids = ids;
        for (uint32_t reach = 30; reach <= COUNT; reach *= 10) {
            const carom_geometry probe = ball(0, 0, 0, (float)reach - 0.5f);
            assert_int_equal(check_overlap(&tested, &probe), reach);
        }
        free_subject(&tested);
        carom_world_destroy(world);
    }
    free(set.fields);
}

TEST(a_triangle_with_the_residues_of_a_right_angle_has_its_true_distance) {
    static const float vertices[] = {
        -8, 0, -1.31134158e-7f, 4.37113883e-8f, 0, 4, 0, 0, -4.37113883e-8f, 50, 0, 0, 51, 0, 0, 50, 0, 1};
    static const uint32_t orders[][3] = {{0, 1, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}, {1, 0, 2}, {0, 2, 1}};
    FOR_EACH_TARGET for (size_t k = 0; k < COUNT_OF(orders); k++) {
        carom_bvh *mesh;
        uint32_t id, found;
        float distance;
        const uint32_t indices[] = {orders[k][0], orders[k][1], orders[k][2], 3, 4, 5};
        assert_ok(carom_bvh_create_mesh(NULL, vertices, 3 * sizeof(float), 6, indices, 2, &mesh));
        assert_ok(carom_bvh_nearest(mesh, (carom_point){0, 1, 0}, INFINITY, NULL, &id, &distance, 1, &found));
        assert_true(found == 1 && id == 0 && distance == 1);
        carom_bvh_destroy(mesh);
    }
}

TEST(a_distance_that_is_given_back_as_the_limit_finds_its_object) {
    const float one = 1, none = 0;
    const carom_geometries point = {CAROM_SHAPE_SPHERE, {.spheres = {&one, &one, &none, &none, 1}}};
    carom_bvh *bvh;
    uint32_t id, found;
    float distance;
    assert_ok(carom_bvh_create(NULL, &point, &bvh));
    assert_ok(carom_bvh_nearest(bvh, (carom_point){0, 0, 0}, INFINITY, NULL, &id, &distance, 1, &found));
    assert_ok(carom_bvh_nearest(bvh, (carom_point){0, 0, 0}, distance, NULL, &id, NULL, 1, &found));
    assert_int_equal(found, 1);
    assert_ok(carom_bvh_nearest(bvh, (carom_point){0, 0, 0}, nextafterf(distance, 0), NULL, &id, NULL, 1, &found));
    assert_int_equal(found, 0);
    carom_bvh_destroy(bvh);
}

/* A point at y on the tangent at the origin is y^2 / (2 radius) from the sphere, to 15 digits. */
TEST(a_point_a_residue_along_the_tangent_of_a_sphere_is_all_but_on_it) {
    static const float radii[] = {10, 1}, residues[] = {4.37113883e-8f, 1e-8f};
    FOR_EACH_TARGET for (size_t k = 0; k < COUNT_OF(radii); k++) {
        const float none = 0;
        const carom_geometries sphere = {CAROM_SHAPE_SPHERE, {.spheres = {&radii[k], &none, &none, &radii[k], 1}}};
        const carom_point point = {0, residues[k], 0};
        const double truth = (double)point.y * point.y / (2 * radii[k]);
        carom_bvh *bvh;
        uint32_t id, found;
        float distance;
        assert_ok(carom_bvh_create(NULL, &sphere, &bvh));
        assert_ok(carom_bvh_nearest(bvh, point, INFINITY, NULL, &id, &distance, 1, &found));
        assert_true(found == 1 && distance >= truth && distance <= truth + 0x1p-40 * 2 * radii[k]);
        assert_ok(carom_bvh_nearest(bvh, point, distance, NULL, &id, NULL, 1, &found));
        assert_int_equal(found, 1);
        carom_bvh_destroy(bvh);
    }
}

/* The true t is 5 / 3, which rounds down. */
TEST(the_float_after_a_rounded_t_keeps_its_hit_and_those_that_tie_with_it) {
    const shape_set twins = new_shape_set(CAROM_SHAPE_SPHERE, 2);
    for (uint32_t i = 0; i < twins.count; i++)
        set_shape_at(&twins, i, ball(6, 0, 0, 1));
    carom_bvh *const bvh = create_bvh(NULL, &twins);
    FOR_EACH_TARGET for (uint32_t steps_up = 0; steps_up < 2; steps_up++) {
        const float t = 5.0f / 3, limit = steps_up ? nextafterf(t, INFINITY) : t;
        carom_ray_hit hit;
        assert_ok(carom_bvh_raycast_closest(bvh, (carom_ray){{0, 0, 0}, {3, 0, 0}, limit}, NULL, &hit));
        assert_true(hit.t == (steps_up ? t : INFINITY));
        cast_plan plan = {.answer = limit};
        const carom_ray endless = {{0, 0, 0}, {3, 0, 0}, INFINITY};
        assert_ok(carom_bvh_cast(bvh, endless, (carom_vector){0, 0, 0}, NULL, answer_visit, &plan));
        assert_int_equal(plan.visits, steps_up ? 2 : 1);
    }
    carom_bvh_destroy(bvh);
    free(twins.fields);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_nearest_come_by_distance_and_then_by_id_in_any_order_of_puts),
        cmocka_unit_test(thousands_of_neighbours_need_no_room_for_their_distances),
        cmocka_unit_test(a_ray_from_inside_an_agent_that_the_filter_leaves_out_hits_the_next_thing),
        cmocka_unit_test(a_visitor_can_shorten_or_stop_a_cast_but_not_lengthen_it),
        cmocka_unit_test(a_cast_is_exact_where_the_faces_of_its_box_are_not_floats),
        cmocka_unit_test(a_long_normal_culls_subnormal_points_as_the_batch_kernel_does),
        cmocka_unit_test(a_mesh_is_read_through_its_stride_and_its_indices),
        cmocka_unit_test(far_from_the_origin_only_bullets_that_are_cast_between_their_positions_all_hit_a_wall),
        cmocka_unit_test(too_many_shapes_are_refused_before_any_is_read),
        cmocka_unit_test(a_missing_or_unknown_argument_is_refused),
        cmocka_unit_test(a_refused_allocation_leaks_nothing_and_a_triangle_takes_under_100_bytes),
        cmocka_unit_test(the_tree_is_the_same_on_every_target_and_with_any_workers_in_any_order),
        cmocka_unit_test(a_great_many_ids_come_in_order_however_they_are_spread),
        cmocka_unit_test(a_triangle_with_the_residues_of_a_right_angle_has_its_true_distance),
        cmocka_unit_test(a_distance_that_is_given_back_as_the_limit_finds_its_object),
        cmocka_unit_test(a_point_a_residue_along_the_tangent_of_a_sphere_is_all_but_on_it),
        cmocka_unit_test(the_float_after_a_rounded_t_keeps_its_hit_and_those_that_tie_with_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
