/* What is particular to the sweeps of a tree: the skin that a sweep shrinks, seams, ties, and never ending too deep. */
#include "../geometry/distances.h"
#include "../support/guard_pages.h"
#include "surfaces.h"

/* On every target, with the same bits. */
static carom_hit hit_of(const carom_bvh *bvh, carom_sweep sweep) {
    carom_hit first = {.t = NAN}, hit;
    FOR_EACH_TARGET {
        assert_ok(carom_bvh_sweep_batch(bvh, &sweep, 1, NULL, &hit));
        if (target_index == 0) first = hit;
        assert_memory_equal(&hit, &first, sizeof hit);
    }
    return first;
}

static void expect_hit(carom_hit hit, double t, carom_vector normal) {
    assert_within(hit.t, t, 1e-4);
    assert_within(
        length_of_vector((carom_vector){hit.normal.x - normal.x, hit.normal.y - normal.y, hit.normal.z - normal.z}), 0,
        1e-4);
}

TEST(a_ball_on_a_floor_is_stopped_by_a_wall_and_by_the_floor_only_if_it_moves_into_them) {
    const carom_vector up = {0, 1, 0}, down = {0, -1, 0}, back = {-1, 0, 0};
    shape_set triangles = make_floor(4, 8);
    add_sheet(&triangles, (carom_point){2, 0, -4}, (carom_vector){0, 8, 0}, (carom_vector){0, 0, 8}, 8);
    subject room = new_mesh(triangles);
    for (uint32_t k = 0; k < 3; k++) {
        const float z = 0.25f * (float)k;
        expect_hit(hit_of(room.bvh, (carom_sweep){ball(0, 0.5f, z, 0.5f), {3, 0, 0}, 0}), 0.5, back);
        expect_hit(hit_of(room.bvh, (carom_sweep){ball(0, 0.52f, z, 0.5f), {3, 0, 0}, 0.02f}), 1.48 / 3, back);
        const carom_sweep clear[] = {
            {ball(0, 0.5f, z, 0.5f), up, 0},          {ball(0, 0.52f, z, 0.5f), up, 0.02f},
            {ball(1.5f, 0.5f, z, 0.5f), back, 0},     {ball(1.48f, 0.52f, z, 0.5f), back, 0.02f},
            {ball(1.5f, 0.5f, z, 0.5f), back, 0.02f}, {ball(0, 0.4f, z, 0.5f), up, 0},
            {ball(0, 0.4f, z, 0.5f), up, 0.02f}};
        for (size_t i = 0; i < COUNT_OF(clear); i++)
            assert_true(hit_of(room.bvh, clear[i]).t == INFINITY);
        const carom_hit sunk = hit_of(room.bvh, (carom_sweep){ball(0, 0.4f, z, 0.5f), down, 0.02f});
        expect_hit(sunk, 0, up);
        assert_true(sunk.t == 0);
    }
    free_mesh(&room);
}

TEST(a_thin_wall_stops_a_shape_of_no_thickness_that_touches_the_floor_and_a_move_of_any_length) {
    shape_set triangles = make_floor(4, 1);
    add_sheet(&triangles, (carom_point){2, 0, -4}, (carom_vector){0, 8, 0}, (carom_vector){0, 0, 8}, 1);
    subject room = new_mesh(triangles);
    const carom_geometry thin[] = {ball(0, 0, 2, 0), CAPSULE({0, 0, 2}, {0, 1, 2}, 0), BOX({0, 0, 2}, {0, 1, 3}),
                                   TRIANGLE({0, 0, 2}, {0, 1, 2}, {0, 1, 3})};
    for (size_t i = 0; i < COUNT_OF(thin); i++) {
        const float t = hit_of(room.bvh, (carom_sweep){thin[i], {3, 1, 0}, 0.1f}).t;
        assert_true(3 * t > 1.9f && 3 * t < 2);
    }
    const float lengths[] = {10, 1e4f, 1e6f, 1e20f, FLT_MAX};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        const carom_hit hit = hit_of(room.bvh, (carom_sweep){ball(0, 1, 0.3f, 0.004f), {lengths[i], 0, 0}, 0});
        assert_within((double)hit.t * lengths[i], 1.996, 1e-3);
    }
    free_mesh(&room);
}

static uint32_t count_snags(const subject *floor, uint32_t rounds, uint64_t seed) {
    static const float heights[] = {-0.1f, -0.01f, -1e-5f, 0, 1e-5f, 0.01f, 0.02f}, skins[] = {0, 0.02f, 0.02f};
    uint32_t snags = 0;
    for (uint32_t round = 0; round < rounds; round++) {
        const float x = draw_near_seam(&seed, 1), z = draw_near_seam(&seed, 1);
        const float y = heights[draw_below(&seed, COUNT_OF(heights))], skin = skins[draw_below(&seed, COUNT_OF(skins))];
        const float across = draw_near_seam(&seed, 1.5f), along = draw_near_seam(&seed, 1.5f);
        const carom_sweep sweep = {
            body_at(round % BODIES, x, round % BODIES < FIRST_TILTED ? y : fabsf(y), z), {across, 0, along}, skin};
        const carom_hit hit = hit_of(floor->bvh, sweep);
        if (is_miss(&hit) || snags++ >= 1) continue;
        fprintf(stderr, "body %u at height %g snags on a floor of %u triangles\n", round % BODIES, y, floor->count);
        print_geometry(&sweep.shape);
        print_floats("move and skin", &sweep.move, 4);
        print_floats("t, point and normal", &hit.t, 7);
    }
    return snags;
}

TEST(no_seam_stops_a_body_that_slides_over_it_at_its_skin_within_it_or_sunk) {
    uint32_t snags = 0;
    for (uint32_t side = 1; side <= 64; side *= 4) {
        subject floor = new_mesh(make_floor(4, side)), tile = new_mesh(make_floor(2, side / 4 + 1));
        placed_meshes tiles = new_tiled_floor(&tile);
        snags += count_snags(&floor, (uint32_t)count_rounds(4) * (side < 64 ? 120 : 16), side);
        snags += count_snags(&tiles.tested, (uint32_t)count_rounds(2) * (side < 64 ? 120 : 16), side + 1);
        free_tiled_floor(&tiles);
        free_mesh(&tile);
        free_mesh(&floor);
    }
    assert_int_equal(snags, 0);
}

TEST(a_body_that_starts_deep_in_one_thing_never_passes_its_middle_through_a_thin_wall) {
    const uint32_t ids[] = {0, 1};
    const carom_geometry shapes[] = {BOX({-50, -50, -50}, {50, 10, 50}), BOX({5, -50, -50}, {5, 50, 50})};
    carom_world *world;
    assert_ok(carom_world_create(NULL, &world));
    assert_ok(carom_world_put_each(world, ids, shapes, 2));
    assert_ok(carom_world_sync_queries(world));
    for (uint32_t round = 0; round < 3 * BODIES; round++) {
        const float length = ldexpf(10, (int)(round / BODIES) * 2);
        const carom_hit hit =
            hit_of(carom_world_bvh(world), (carom_sweep){body_at(round % BODIES, 0, 0, 0), {length, 0, 0}, 0.02f});
        assert_true(hit.id == 1 && hit.t * length > 3.9f && hit.t * length < 5);
    }
    carom_world_destroy(world);
}

TEST(a_ball_in_the_plane_of_a_mesh_slides_over_it_but_is_stopped_by_a_fixed_set) {
    const shape_set triangle = new_shape_set(CAROM_SHAPE_TRIANGLE, 1);
    set_shape_at(&triangle, 0, TRIANGLE({-20, 4, 0}, {30, 4, 0}, {5, -20, 0}));
    carom_bvh *const set = create_bvh(NULL, &triangle);
    subject mesh = new_mesh(triangle);
    const carom_sweep deeper = {ball(5, 3, 0, 0.5f), {0, -1, 0}, 0};
    expect_hit(hit_of(set, deeper), 0, (carom_vector){0, 1, 0});
    assert_true(hit_of(mesh.bvh, deeper).t == INFINITY);
    carom_bvh_destroy(set);
    free_mesh(&mesh);
}

TEST(of_hits_at_one_time_the_nearest_comes_first_and_then_the_lowest_id) {
    const shape_set set = new_shape_set(CAROM_SHAPE_SPHERE, 300);
    for (uint32_t i = 0; i < set.count; i++)
        set_shape_at(&set, i, ball(i < 100 || i % 7 ? 2.0625f : 2, 0, 0, 1));
    carom_bvh *const bvh = create_bvh(NULL, &set);
    for (uint32_t k = 0; k < 4; k++) {
        const carom_sweep sweep = {ball(k % 2 ? -0.5f : 0.25f, 0, 0, 1), {k / 2 ? 1000 : 1, 0, 0}, 0.125f};
        assert_int_equal(hit_of(bvh, sweep).id, 105);
    }
    carom_bvh_destroy(bvh);
    free(set.fields);
}

/* Whether a shape with these bounds can come within the skin. */
static bool is_near_path(carom_aabb box, const carom_sweep *sweep, double end) {
    const carom_aabb start = bounds_of_shape(sweep->shape);
    const double move[3] = {sweep->move.x * end, sweep->move.y * end, sweep->move.z * end};
    for (size_t k = 0; k < 3; k++)
        if (box.min[k] > start.max[k] + fmax(move[k], 0) + sweep->skin ||
            box.max[k] < start.min[k] + fmin(move[k], 0) - sweep->skin)
            return false;
    return true;
}

/* The rule of bvh.h in exact arithmetic, for a shape that does not start deep in anything. */
static void check_exactly(const subject *tested, const carom_sweep *sweep, carom_hit hit) {
    const bool may_be_2d = !tested->is_mesh;
    const double end = fmin(hit.t, 1);
    double skin = sweep->skin, doubt = 0;
    for (uint32_t i = 0; i < tested->count; i++) {
        if (!is_near_path(shape_at(&tested->bounds, i).as.aabb, sweep, 0)) continue;
        const carom_geometry target = shape_of_subject(tested, i);
        skin = fmin(skin, least_distance(&target, sweep, 0, 0, may_be_2d));
        doubt = fmax(doubt, tolerance_of_sweep(&target, sweep));
    }
    for (uint32_t i = 0; i < tested->count; i++) {
        const bool is_hit = hit.t <= 1 && hit.id == id_at(tested, i) && hit.part == part_at(tested, i);
        if (!is_hit && !is_near_path(shape_at(&tested->bounds, i).as.aabb, sweep, end)) continue;
        const carom_geometry target = shape_of_subject(tested, i);
        const double tolerance = fmax(doubt, tolerance_of_sweep(&target, sweep));
        REQUIRE_OF_SWEEP(least_distance(&target, sweep, 0, end, may_be_2d) >= skin - tolerance, &target, sweep, &hit);
        if (!is_hit) continue;
        REQUIRE_OF_SWEEP(least_distance(&target, sweep, 0, 1, may_be_2d) < skin, &target, sweep, &hit);
        REQUIRE_OF_SWEEP(least_distance(&target, sweep, end, end, may_be_2d) <= skin + tolerance, &target, sweep, &hit);
        REQUIRE_OF_SWEEP(!fault_of_touch(&target, sweep, hit, may_be_2d), &target, sweep, &hit);
    }
}

/* Each body falls with a skin, or sinks a little, and then moves on with a skin that may be wider than its gap. */
TEST(a_sweep_from_within_its_skin_keeps_its_least_gap_by_the_exact_distances) {
    shape_set triangles = make_floor(3, 2);
    add_sheet(&triangles, (carom_point){0, 0, -3}, (carom_vector){3, 1, 0}, (carom_vector){0, 0, 6}, 1);
    add_sheet(&triangles, (carom_point){-2, 0, -3}, (carom_vector){0, 3, 0}, (carom_vector){0, 0, 6}, 1);
    subject level = new_mesh(triangles);
    uint64_t seed = 1;
    uint32_t hits = 0;
    for (uint32_t round = 0; round < 6 * BODIES * count_rounds(3); round++) {
        const float x = draw_between(&seed, -0.5f, 2), z = draw_between(&seed, -2, 2);
        carom_sweep sweep = {body_at(round % BODIES, x, 2, z), {0, -4, 0}, 0.02f * (float)draw_below(&seed, 2)};
        carom_hit hit = hit_of(level.bvh, sweep);
        if (round % 3 == 0) check_exactly(&level, &sweep, hit);
        sweep.shape = moved_by(sweep.shape, sweep.move, hit.t + (draw_below(&seed, 3) ? 0 : 0.01));
        sweep.move = draw_point_near(&seed, &(aim){.size = 0}, 4);
        sweep.move.y *= draw_below(&seed, 2) ? 0 : 0.25f;
        sweep.skin = 0.02f * (float)draw_below(&seed, 4);
        hit = hit_of(level.bvh, sweep);
        check_exactly(&level, &sweep, hit);
        hits += hit.t > 0 && hit.t <= 1;
    }
    assert_true(hits > 4);
    free_mesh(&level);
}

/* A ball of radius 1 with 12 side^2 triangles: a cube, blown up. */
static shape_set make_fine_ball(uint32_t side) {
    static const carom_vector axes[3] = {{2, 0, 0}, {0, 2, 0}, {0, 0, 2}};
    shape_set set = {CAROM_SHAPE_TRIANGLE, 0, NULL};
    for (uint32_t face = 0; face < 6; face++) {
        const carom_vector out = face < 3 ? (carom_vector){0, 0, 0} : axes[(face + 2) % 3];
        add_sheet(&set, (carom_point){out.x - 1, out.y - 1, out.z - 1}, axes[face % 3], axes[(face + 1) % 3], side);
    }
    for (size_t i = 0; i < (size_t)3 * set.count; i++) {
        float *const x = &set.fields[i / set.count * 3 * set.count + i % set.count];
        const float length = (float)length_of_vector((carom_vector){x[0], x[set.count], x[2 * set.count]});
        for (size_t k = 0; k < 3; k++)
            x[k * set.count] /= length;
    }
    return set;
}

TEST(the_exact_sweep_of_a_sphere_of_any_radius_agrees_on_a_finely_tessellated_ball) {
    static const float radii[] = {0, 1e-3f, 0.05f, 0.5f, 0.97f, 3, 100};
    subject globe = new_mesh(make_fine_ball(16));
    uint64_t seed = 2;
    uint32_t hits = 0;
    for (uint32_t round = 0; round < COUNT_OF(radii) * 4 * count_rounds(2); round++) {
        const float radius = radii[round % COUNT_OF(radii)], reach = radius + 1;
        const uint32_t way = round / COUNT_OF(radii) % 4;
        carom_point from = draw_point_near(&seed, &(aim){.size = 0}, 2 * reach);
        carom_point to = draw_point_near(&seed, &(aim){.size = 0}, reach);
        if (way == 1) from = (carom_point){0, 2 * reach, 0}, to = (carom_point){0, 0, 0}; /* onto a corner: ties */
        if (way == 2) from = (carom_point){-reach, reach, 0}, to = (carom_point){reach, reach, 0}; /* it grazes */
        if (way == 3) from = (carom_point){0, 0, 0};
        const carom_sphere sphere = {from.x, from.y, from.z, radius};
        const carom_vector move = {to.x - from.x, to.y - from.y, to.z - from.z};
        hits += check_sweep(&globe, sphere, move);
        carom_ray_hit found[2];
        assert_ok(carom_bvh_sweep_sphere(globe.bvh, sphere, move, NULL, &found[0]));
        FOR_EACH_TARGET {
            assert_ok(carom_bvh_sweep_sphere(globe.bvh, sphere, move, NULL, &found[1]));
            assert_true(same_hit(found[0], found[1]));
        }
    }
    assert_true(hits > 14);
    free_mesh(&globe);
}

TEST(short_and_very_long_sweeps_of_every_shape_agree_on_a_dense_mesh_and_on_every_target) {
    enum { COUNT = 3 * SHAPE_KINDS };
    static const float lengths[] = {0.5f, 3, 1000};
    subject globe = new_mesh(make_fine_ball(16));
    uint32_t hits = 0;
    FOR_EACH_ROUND(3) {
        scenery scene = {round, SMOOTH, 0};
        carom_sweep sweeps[COUNT];
        for (uint32_t i = 0; i < COUNT; i++) {
            const float length = lengths[(i / SHAPE_KINDS + i) % COUNT_OF(lengths)];
            const carom_vector out = draw_point_near(&scene.seed, &(aim){.size = 0}, 1);
            const carom_geometry shape =
                draw_geometry(&scene, (carom_shape)(i % SHAPE_KINDS), round % 3 ? 0.5f : 0.05f);
            sweeps[i] = (carom_sweep){moved_by(shape, out, (1 + 0.75 * length) / length_of_vector(out)),
                                      {-length * out.x, -length * out.y, -length * out.z},
                                      0.01f * (float)draw_below(&scene.seed, 2)};
        }
        hits += check_sweep_batch(&globe, sweeps, COUNT, round);
        carom_hit first[COUNT], again[COUNT];
        assert_ok(carom_bvh_sweep_batch(globe.bvh, sweeps, COUNT, NULL, first));
        FOR_EACH_TARGET {
            assert_ok(carom_bvh_sweep_batch(globe.bvh, sweeps, COUNT, NULL, again));
            assert_memory_equal(again, first, sizeof first);
        }
    }
    assert_true(hits > COUNT / 3);
    free_mesh(&globe);
}

enum { WALKERS = 1000, LEGS = 8 };
static const float ROOM_HALF = 8;

/* A closed room of walls with no thickness. */
static shape_set make_room(void) {
    const float h = ROOM_HALF;
    const carom_vector axes[3] = {{2 * h, 0, 0}, {0, 2 * h, 0}, {0, 0, 2 * h}};
    shape_set set = {CAROM_SHAPE_TRIANGLE, 0, NULL};
    for (uint32_t face = 0; face < 6; face++) {
        const carom_vector out = face < 3 ? (carom_vector){0, 0, 0} : axes[(face + 2) % 3];
        add_sheet(&set, (carom_point){out.x - h, out.y - h, out.z - h}, axes[face % 3], axes[(face + 1) % 3],
                  1 + face % 2);
    }
    return set;
}

/* The least distance to anything, if that is below the skin. Its error is a small part of a sweep's tolerance. */
static float gap_of(const subject *room, const carom_aabb *boxes, carom_geometry shape, float skin) {
    const carom_aabb own = bounds_of_shape(shape);
    float gap = skin;
    for (uint32_t i = 0; i < room->count; i++) {
        bool is_near = true;
        for (size_t k = 0; k < 3; k++)
            is_near &= (boxes[i].min[k] <= own.max[k] + skin) & (boxes[i].max[k] >= own.min[k] - skin);
        if (is_near) gap = fminf(gap, separation_in(room, shape_of_subject(room, i), shape).distance);
    }
    return gap;
}

typedef struct walker {
    carom_point middle;
    float gap;
} walker;

/* From a hundredth to a thousand units: any way, or along the surface that stopped the last leg. */
static carom_vector draw_leg(uint64_t *seed, carom_vector n) {
    const carom_vector m = draw_point_near(seed, &(aim){.size = 0}, ldexpf(1, (int)draw_below(seed, 18) - 7));
    const float into = draw_below(seed, 2) ? m.x * n.x + m.y * n.y + m.z * n.z : 0;
    return (carom_vector){m.x - into * n.x, m.y - into * n.y, m.z - into * n.z};
}

/* Bodies start anywhere that is clear, and make a few sweeps, each from where the last one ended. Returns the hits. */
static uint32_t walk_about(const subject *room, const carom_aabb *boxes, uint64_t *seed) {
    static carom_sweep sweeps[WALKERS];
    static carom_hit hits[WALKERS];
    static walker walkers[WALKERS];
    uint32_t total = 0;
    for (uint32_t i = 0; i < WALKERS; i++) {
        hits[i].normal = (carom_vector){0, 0, 0};
        sweeps[i].skin = i % 3 ? 0.02f : 0;
        do {
            const carom_point at = draw_point_near(seed, &(aim){.size = 0}, ROOM_HALF - 1);
            sweeps[i].shape = body_at(i % BODIES, at.x, at.y - 0.5f, at.z);
            walkers[i] = (walker){at, gap_of(room, boxes, sweeps[i].shape, sweeps[i].skin)};
        } while (walkers[i].gap < 0);
    }
    for (uint32_t leg = 0; leg < LEGS; leg++) {
        for (uint32_t i = 0; i < WALKERS; i++)
            sweeps[i].move = draw_leg(seed, hits[i].normal);
        assert_ok(carom_bvh_sweep_batch(room->bvh, sweeps, WALKERS, NULL, hits));
        for (uint32_t i = 0; i < WALKERS; i++) {
            const carom_vector move = sweeps[i].move;
            const double t = fmin(hits[i].t, 1);
            carom_point *const at = &walkers[i].middle;
            *at = (carom_point){(float)(at->x + t * move.x), (float)(at->y + t * move.y), (float)(at->z + t * move.z)};
            const carom_geometry end = moved_by(sweeps[i].shape, move, t);
            const float gap = t > 0 ? gap_of(room, boxes, end, sweeps[i].skin) : walkers[i].gap;
            const double tolerance = 0x1p-17 * (4 * ROOM_HALF + length_of_vector(move));
            REQUIRE_OF_SWEEP(gap >= walkers[i].gap - tolerance, &end, &sweeps[i], &hits[i]);
            REQUIRE_OF_SWEEP(fmaxf(fmaxf(fabsf(at->x), fabsf(at->y)), fabsf(at->z)) < ROOM_HALF, &end, &sweeps[i],
                             &hits[i]);
            sweeps[i].shape = end;
            walkers[i].gap = gap;
            total += hits[i].t <= 1;
        }
    }
    return total;
}

/* Half are in a mesh, and half in a world that has shapes of every kind inside the same walls. */
TEST(no_sweep_of_a_million_at_any_speed_ends_deeper_in_anything_than_its_bound_allows) {
    enum { MOST = 64 };
    scenery scene = {3, SMOOTH, 2 * ROOM_HALF - 4};
    shape_set cluttered = make_room(), sets[SHAPE_KINDS];
    add_sheet(&cluttered, (carom_point){-8, -8, -3}, (carom_vector){11, 5, 0}, (carom_vector){1, 0, 6}, 2);
    for (uint32_t s = 0; s < SHAPE_KINDS; s++)
        sets[s] = s == CAROM_SHAPE_TRIANGLE ? make_room() : draw_set(&scene, (carom_shape)s, 3);
    carom_world *world;
    assert_ok(carom_world_create(NULL, &world));
    subject rooms[2] = {new_mesh(cluttered), new_mixed_subject(carom_world_bvh(world), sets, SHAPE_KINDS)};
    carom_aabb boxes[2][MOST];
    for (uint32_t r = 0; r < 2; r++) {
        for (uint32_t i = 0; i < rooms[r].count; i++) {
            const carom_geometry shape = shape_of_subject(&rooms[r], i);
            boxes[r][i] = bounds_of_shape(shape);
            if (r == 1) assert_ok(carom_world_put_each(world, &i, &shape, 1));
        }
    }
    assert_ok(carom_world_sync_queries(world));
    size_t hits = 0, rounds = 0;
    for (; rounds < 2 * count_rounds(1000000 / (2 * WALKERS * LEGS) + 1); rounds++)
        hits += walk_about(&rooms[rounds % 2], boxes[rounds % 2], &scene.seed);
    assert_in_range(hits, rounds * WALKERS * LEGS / 4, rounds * WALKERS * LEGS * 3 / 4);
    free_mesh(&rooms[0]);
    free_subject(&rooms[1]);
    carom_world_destroy(world);
    for (uint32_t s = 0; s < SHAPE_KINDS; s++)
        free(sets[s].fields);
}

TEST(a_bad_sweep_hits_nothing_and_disturbs_no_other_and_no_byte_past_the_arrays_is_touched) {
    const carom_sweep good = {ball(0, 4, 0, 1), {0, -4, 0}, 0};
    const carom_sweep bad[] = {{ball(0, 4, 0, -1), good.move, 0},  {ball(NAN, 4, 0, 1), good.move, 0},
                               {good.shape, {0, -INFINITY, 0}, 0}, {good.shape, {NAN, -4, 0}, 0},
                               {good.shape, good.move, -1},        {good.shape, good.move, INFINITY},
                               {good.shape, good.move, NAN}};
    carom_bvh *const bvh = create_row(4);
    FOR_EACH_TARGET for (uint32_t count = 1; count < 70; count += 4) {
        carom_sweep *const sweeps = allocate_guarded(count * sizeof *sweeps);
        carom_hit *const hits = allocate_guarded(count * sizeof *hits);
        for (uint32_t i = 0; i < count; i++)
            sweeps[i] = i % 2 ? bad[i / 2 % COUNT_OF(bad)] : good;
        assert_ok(carom_bvh_sweep_batch(bvh, sweeps, count, NULL, hits));
        for (uint32_t i = 0; i < count; i++)
            assert_true(i % 2 ? is_miss(&hits[i]) : hits[i].id == 0 && fabsf(hits[i].t - 0.5f) < 1e-4f);

        hits[0].t = 7;
        assert_invalid(carom_bvh_sweep_batch(NULL, sweeps, count, NULL, hits));
        assert_invalid(carom_bvh_sweep_batch(bvh, NULL, count, NULL, hits));
        assert_invalid(carom_bvh_sweep_batch(bvh, sweeps, count, NULL, NULL));
        assert_invalid(carom_bvh_sweep_batch(bvh, sweeps, count, &(carom_query_filter){.size = 1}, hits));
        sweeps[count - 1].shape.shape = (carom_shape)SHAPE_KINDS;
        assert_invalid(carom_bvh_sweep_batch(bvh, sweeps, count, NULL, hits));
        assert_true(hits[0].t == 7);
        release_guarded(sweeps, count * sizeof *sweeps);
        release_guarded(hits, count * sizeof *hits);
    }
    assert_ok(carom_bvh_sweep_batch(bvh, NULL, 0, NULL, NULL));
    carom_bvh_destroy(bvh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_on_a_floor_is_stopped_by_a_wall_and_by_the_floor_only_if_it_moves_into_them),
        cmocka_unit_test(a_thin_wall_stops_a_shape_of_no_thickness_that_touches_the_floor_and_a_move_of_any_length),
        cmocka_unit_test(no_seam_stops_a_body_that_slides_over_it_at_its_skin_within_it_or_sunk),
        cmocka_unit_test(a_body_that_starts_deep_in_one_thing_never_passes_its_middle_through_a_thin_wall),
        cmocka_unit_test(a_ball_in_the_plane_of_a_mesh_slides_over_it_but_is_stopped_by_a_fixed_set),
        cmocka_unit_test(of_hits_at_one_time_the_nearest_comes_first_and_then_the_lowest_id),
        cmocka_unit_test(a_sweep_from_within_its_skin_keeps_its_least_gap_by_the_exact_distances),
        cmocka_unit_test(the_exact_sweep_of_a_sphere_of_any_radius_agrees_on_a_finely_tessellated_ball),
        cmocka_unit_test(short_and_very_long_sweeps_of_every_shape_agree_on_a_dense_mesh_and_on_every_target),
        cmocka_unit_test(no_sweep_of_a_million_at_any_speed_ends_deeper_in_anything_than_its_bound_allows),
        cmocka_unit_test(a_bad_sweep_hits_nothing_and_disturbs_no_other_and_no_byte_past_the_arrays_is_touched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
