/* Placed meshes against one set of all their placed triangles. */
#include "../support/allocator.h"
#include "aimed_queries.h"

#include "placed_meshes.h"

typedef enum placing {
    IN_PLACE,       /* the identity, or now and then that with one other entry */
    SHIFTED,        /* by halves, so that triangles of different instances coincide */
    QUARTER_TURNED, /* and mirrored, with the residues of a computed right angle */
    ROTATED,
    MIRRORED,
    SHEARED,
    STRETCHED, /* by up to 2^20 along each axis */
    DISTANT,   /* where floats are about as coarse as the triangles, or much coarser */
    SHRUNK,    /* as far as the subnormal floats */
    ENLARGED,
    OVERFLOWING, /* some vertices become infinite */
    NEARLY_SINGULAR,
    INVALID, /* singular, or not finite */
    PLACINGS,
    ANY_PLACING = PLACINGS
} placing;

static void draw_rotation(uint64_t *seed, float transform[3][4]) {
    float q[4], square = 0;
    for (size_t k = 0; k < 4; k++) {
        q[k] = draw_between(seed, -1, 1);
        square += q[k] * q[k];
    }
    for (size_t i = 0; i < 3; i++) {
        const size_t j = (i + 1) % 3, k = (i + 2) % 3;
        transform[i][i] = 1 - 2 * (q[j] * q[j] + q[k] * q[k]) / square;
        transform[i][j] = 2 * (q[i] * q[j] - q[k] * q[3]) / square;
        transform[i][k] = 2 * (q[i] * q[k] + q[j] * q[3]) / square;
    }
}

static void draw_identity(uint64_t *seed, float transform[3][4]) {
    for (int k = 0; k < 12; k++)
        transform[k / 4][k % 4] = k / 4 == k % 4 ? 1 : draw_below(seed, 4) ? 0 : -0.0f;
    if (draw_below(seed, 3) == 0) transform[draw_below(seed, 3)][draw_below(seed, 4)] += 0.5f;
}

static void draw_transform(uint64_t *seed, placing kind, float transform[3][4]) {
    static const float broken[] = {NAN, INFINITY, -INFINITY};
    if (kind == ANY_PLACING) kind = (placing)draw_below(seed, PLACINGS);
    if (kind == IN_PLACE) {
        draw_identity(seed, transform);
        return;
    }
    draw_rotation(seed, transform);
    const int power = 10 + (int)draw_below(seed, 110), turn = (int)draw_below(seed, 3);
    int stretches[3];
    for (int k = 0; k < 3; k++)
        stretches[k] = (int)draw_below(seed, 41) - 20;
    for (int row = 0; row < 3; row++) {
        transform[row][3] = roundf(draw_between(seed, -8, 8)) / 2;
        for (int k = 0; k < 3; k++) {
            float *const entry = &transform[row][k];
            const float sign = draw_below(seed, 2) ? 1 : -1;
            if (kind == SHIFTED) *entry = row == k ? 1 : 0;
            if (kind == QUARTER_TURNED) *entry = (row + turn) % 3 == k ? sign : draw_residue(seed);
            if (kind == MIRRORED) *entry = -*entry;
            if (kind == SHEARED) *entry = draw_between(seed, -2, 2);
            if (kind == STRETCHED) *entry = ldexpf(*entry, stretches[turn ? k : row]);
            if (kind == SHRUNK) *entry = ldexpf(*entry, -power - 25);
            if (kind == ENLARGED) *entry = ldexpf(*entry, power);
            if (kind == OVERFLOWING) *entry *= 0x1p127f;
        }
        if (kind == DISTANT) transform[row][3] += ldexpf(1, 14 + power % 14);
        if (kind == SHRUNK && turn) transform[row][3] = 0;
    }
    if (kind != NEARLY_SINGULAR && kind != INVALID) return;
    for (int k = 0; k < 3; k++)
        transform[turn][k] = power % 2 ? 0 : -2 * transform[(turn + 1) % 3][k];
    float *const entry = &transform[turn][draw_below(seed, 3)];
    if (kind == NEARLY_SINGULAR) *entry = power % 2 ? ldexpf(1, -power) : nextafterf(*entry, INFINITY);
    if (kind == INVALID && draw_below(seed, 2)) {
        draw_rotation(seed, transform);
        transform[turn][draw_below(seed, 4)] = broken[power % 3];
    }
}

enum { MESHES = 6, MOST_INSTANCES = 200 };

typedef struct level {
    shape_set sets[MESHES];
    carom_bvh *meshes[MESHES], *bvh;
    uint32_t count;
    carom_instance instances[MOST_INSTANCES];
    const shape_set *triangles[MOST_INSTANCES];
    test_allocator allocator;
} level;

/* The meshes are ground, level ground, triangles of the scene's material and of a broken one, one triangle, and none.
 */
static void make_level(level *self, scenery *scene, placing kind, uint32_t count, uint32_t mesh_size) {
    scenery broken = {scene->seed, BROKEN, 3};
    *self = (level){{make_ground(mesh_size, 0, 0.3f), make_ground(2, 0, 0),
                     draw_set(scene, CAROM_SHAPE_TRIANGLE, 5 * mesh_size), draw_set(&broken, CAROM_SHAPE_TRIANGLE, 9),
                     draw_set(scene, CAROM_SHAPE_TRIANGLE, 1), new_shape_set(CAROM_SHAPE_TRIANGLE, 0)},
                    .count = count};
    for (size_t m = 0; m < 2 && kind == IN_PLACE; m++) /* mirrored ground has many a -0, which placing makes +0 */
        for (size_t k = 0; k < (size_t)9 * self->sets[m].count; k++)
            self->sets[m].fields[k] *= -1;
    for (size_t m = 0; m < MESHES; m++)
        self->meshes[m] = create_bvh(NULL, &self->sets[m]);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t m = draw_below(&scene->seed, draw_below(&scene->seed, 2) ? 3 : MESHES);
        self->triangles[i] = &self->sets[m];
        self->instances[i] = (carom_instance){.mesh = self->meshes[m], .layer = draw_below(&scene->seed, 3) * 15 + 1};
        self->instances[i].category = draw_below(&scene->seed, 8) | (uint64_t)draw_below(&scene->seed, 2) << 63;
        draw_transform(&scene->seed, kind == INVALID && i % 2 ? ROTATED : kind, self->instances[i].transform);
    }
    carom_options options = {0};
    lend_allocator(&options, &self->allocator);
    assert_ok(carom_bvh_create_instances(&options, self->instances, count, &self->bvh));
    self->allocator.calls = 0;
}

/* Nothing since the build has allocated. */
static void free_level(level *self) {
    assert_int_equal(self->allocator.calls, 0);
    carom_bvh_destroy(self->bvh);
    assert_int_equal(self->allocator.bytes, 0);
    for (size_t m = 0; m < MESHES; m++) {
        carom_bvh_destroy(self->meshes[m]);
        free(self->sets[m].fields);
    }
}

static void check_level(const level *self, scenery *scene, uint32_t queries, uint64_t found[QUERY_KINDS]) {
    placed_meshes all = place_meshes(self->bvh, self->instances, self->triangles, self->count);
    check_aimed_queries(scene, &all.tested, queries, found);
    check_each_query(scene, &all.tested, found);
    check_geometries(&all.tested);
    for (uint32_t id = 0; id < self->count; id++) {
        carom_geometry shape;
        if (is_valid_instance(&self->instances[id]))
            assert_invalid(carom_bvh_get_geometry(self->bvh, id, self->triangles[id]->count, &shape));
        else if (self->triangles[id]->count > 0)
            assert_int_equal(carom_bvh_get_geometry(self->bvh, id, 0, &shape), CAROM_INVALID_SHAPE);
    }
    free_placed_meshes(&all);
}

TEST(every_query_of_instances_placed_in_any_way_agrees_with_one_set_of_their_triangles) {
    static const material kinds[] = {GRID, SMOOTH, FAR, BEAMS, NEAR, VAST, TINY};
    for (uint32_t kind = 0; kind <= ANY_PLACING; kind++) {
        uint64_t found[QUERY_KINDS] = {0};
        FOR_EACH_TARGET FOR_EACH_ROUND(2) {
            const uint32_t seed = (round * 10 + target_index) * 100 + kind;
            scenery scene = {seed, round == 0 ? GRID : kinds[seed % COUNT_OF(kinds)], 3};
            level placed;
            make_level(&placed, &scene, (placing)kind, 12, 4);
            check_level(&placed, &scene, 30, found);
            free_level(&placed);
        }
        assert_true(found[RAYS] > 0 && found[OVERLAPS] > 0 && found[NEIGHBORS] > 0 && found[FRUSTUMS] > 0);
    }
}

TEST(any_small_number_of_instances_agrees_and_so_do_a_few_fine_meshes) {
    uint64_t found[QUERY_KINDS] = {0};
    FOR_EACH_TARGET for (uint32_t count = target_index % 2; count < 20; count += 2) {
        scenery scene = {100 * target_index + count, SMOOTH, 3};
        level placed;
        make_level(&placed, &scene, count % 4 < 2 ? SHEARED : ROTATED, count, count == 3 || count == 4 ? 24 : 2);
        check_level(&placed, &scene, 16, found);
        free_level(&placed);
    }
    assert_each_found_some(found);
}

/* An id may come twice in a move. Instances jump, creep, become invalid and come back, and stop at the identity. */
static void move_some(level *self, uint64_t *seed, uint32_t count) {
    uint32_t ids[MOST_INSTANCES];
    float transforms[MOST_INSTANCES][3][4];
    for (uint32_t i = 0; i < count; i++) {
        ids[i] = draw_below(seed, self->count);
        carom_instance *const moved = &self->instances[ids[i]];
        if (draw_below(seed, 2)) draw_transform(seed, draw_below(seed, 8) ? ROTATED : ANY_PLACING, moved->transform);
        moved->transform[i % 3][3] += draw_between(seed, -1, 1) * (draw_below(seed, 4) ? 0.01f : 50);
        if (draw_below(seed, 6) == 0) draw_identity(seed, moved->transform);
        memcpy(transforms[i], moved->transform, sizeof moved->transform);
    }
    set_float_mode(count % 2 ? HOSTILE_FLOAT_MODE : USUAL_FLOAT_MODE);
    const carom_status status = carom_bvh_move_instances(self->bvh, ids, transforms[0][0], count);
    const uint64_t mode = get_float_mode();
    set_float_mode(USUAL_FLOAT_MODE);
    assert_true(status == CAROM_OK && mode == (count % 2 ? HOSTILE_FLOAT_MODE : USUAL_FLOAT_MODE));
}

TEST(instances_still_agree_after_many_moves_which_allocate_nothing) {
    static const uint32_t counts[] = {1, 9, MOST_INSTANCES};
    uint64_t found[QUERY_KINDS] = {0};
    FOR_EACH_TARGET FOR_EACH_ROUND(COUNT_OF(counts)) {
        scenery scene = {10 * round + target_index, SMOOTH, 3};
        level placed;
        make_level(&placed, &scene, target_index % 2 ? SHIFTED : INVALID,
                   counts[(round + target_index) % COUNT_OF(counts)], 2);
        for (uint32_t move = 1; move <= 256; move++) {
            move_some(&placed, &scene.seed, draw_piece(&scene.seed, placed.count));
            if (move == 1 || move % 128 == 0) check_level(&placed, &scene, 20, found);
        }
        free_level(&placed);
    }
    assert_each_found_some(found);
}

TEST(a_failed_move_moves_nothing) {
    scenery scene = {1, SMOOTH, 3};
    uint64_t found[QUERY_KINDS] = {0};
    level placed;
    make_level(&placed, &scene, ROTATED, 10, 3);
    const uint32_t ids[] = {0, 1, 10}, unknown = UINT32_MAX;
    const float transforms[3 * 12] = {1, 0, 0, 50, 0, 1, 0, 0, 0, 0, 1};
    assert_invalid(carom_bvh_move_instances(placed.bvh, ids, transforms, 3));
    assert_invalid(carom_bvh_move_instances(placed.bvh, &unknown, transforms, 1));
    assert_invalid(carom_bvh_move_instances(placed.bvh, NULL, transforms, 1));
    assert_invalid(carom_bvh_move_instances(placed.bvh, ids, NULL, 1));
    assert_invalid(carom_bvh_move_instances(NULL, ids, transforms, 1));
    assert_invalid(carom_bvh_move_instances(placed.meshes[0], ids, transforms, 1));
    assert_ok(carom_bvh_move_instances(placed.bvh, NULL, NULL, 0));
    check_level(&placed, &scene, 30, found);
    free_level(&placed);
}

TEST(a_refused_allocation_leaks_nothing_and_leaves_the_meshes_whole) {
    scenery scene = {2, SMOOTH, 3};
    uint64_t found[QUERY_KINDS] = {0};
    level placed;
    make_level(&placed, &scene, ROTATED, MOST_INSTANCES, 2);
    test_allocator allocator = {.refusals = 1};
    for (size_t call = 1; allocator.refusals; call++) {
        allocator = (test_allocator){.refuse_call = call};
        carom_options options = {0};
        lend_allocator(&options, &allocator);
        carom_bvh *bvh = placed.bvh;
        const carom_status status = carom_bvh_create_instances(&options, placed.instances, placed.count, &bvh);
        assert_int_equal(status, allocator.refusals ? CAROM_OUT_OF_MEMORY : CAROM_OK);
        assert_true((bvh == NULL) == (allocator.refusals > 0) && (call > 1 || allocator.refusals));
        carom_bvh_destroy(bvh);
        assert_int_equal(allocator.bytes, 0);
    }
    check_level(&placed, &scene, 10, found);
    free_level(&placed);
}

static const float corners[] = {0, 0, 0, 4, 0, 0, 0, 4, 0, 4, 4, 0};
static const uint32_t square[] = {0, 1, 2, 1, 3, 2};

TEST(only_meshes_can_be_placed_and_only_in_32_layers) {
    carom_bvh *mesh, *placed, *none, *const spheres = create_row(3);
    carom_world *world;
    assert_ok(carom_world_create(NULL, &world));
    assert_ok(carom_bvh_create_mesh(NULL, corners, 3 * sizeof(float), 4, square, 2, &mesh));
    carom_instance two[2] = {{mesh, .layer = 31}, {mesh, .layer = 0}};
    assert_ok(carom_bvh_create_instances(NULL, two, 2, &placed));
    const carom_bvh *const others[] = {NULL, spheres, placed, carom_world_bvh(world)};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        two[1].mesh = others[i];
        none = mesh;
        assert_invalid(carom_bvh_create_instances(NULL, two, 2, &none));
        assert_null(none);
    }
    two[0].layer = 32;
    assert_invalid(carom_bvh_create_instances(NULL, two, 1, &none));
    assert_invalid(carom_bvh_create_instances(NULL, NULL, 1, &none));
    assert_invalid(carom_bvh_create_instances(NULL, NULL, 0, NULL));
    assert_int_equal(carom_bvh_create_instances(NULL, two, CAROM_BVH_MAX_INSTANCES + 1, &none), CAROM_LIMIT_EXCEEDED);
    assert_ok(carom_bvh_create_instances(NULL, NULL, 0, &none));
    carom_bvh_destroy(none);
    carom_bvh_destroy(placed);
    carom_bvh_destroy(mesh);
    carom_bvh_destroy(spheres);
    carom_world_destroy(world);
}

/* The ball is within the bounds of more instances than are searched at once, and touches only those that it must not
 * see, and the last. */
TEST(a_layer_stays_hidden_among_hundreds_of_instances_around_one_probe) {
    enum { COUNT = 400 };
    carom_bvh *mesh, *placed;
    static carom_instance heap[COUNT];
    const float two_corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 4, 4, 0, 3, 4, 0, 4, 3, 0};
    assert_ok(
        carom_bvh_create_mesh(NULL, two_corners, 3 * sizeof(float), 6, (const uint32_t[]){0, 1, 2, 3, 4, 5}, 2, &mesh));
    for (uint32_t id = 0; id < COUNT; id++) {
        const bool is_hidden = id % 10 == 0, touches = is_hidden || id == COUNT - 1;
        const float x = touches ? -0.25f : -2, z = (float)id / (10 * COUNT);
        heap[id] = (carom_instance){mesh, {{1, 0, 0, x}, {0, 1, 0, x}, {0, 0, 1, z}}, is_hidden ? 2 : 1, 1};
    }
    assert_ok(carom_bvh_create_instances(NULL, heap, COUNT, &placed));
    carom_query_filter filter = CAROM_QUERY_FILTER_ALL;
    filter.layers = 1U << 1;
    const carom_geometry ball = {CAROM_SHAPE_SPHERE, {.sphere = {0, 0, 0.3f, 0.4f}}};
    FOR_EACH_TARGET {
        carom_proximity contact;
        size_t found;
        assert_ok(carom_bvh_separation_batch(placed, &ball, 1, 0, &filter, &contact, 1, &found));
        assert_true(found == 1 && contact.id == COUNT - 1);
    }
    carom_bvh_destroy(placed);
    carom_bvh_destroy(mesh);
}

TEST(a_tie_goes_to_the_lower_id_and_then_the_lower_part_and_a_mirrored_normal_faces_the_ray) {
    carom_bvh *mesh, *placed;
    assert_ok(carom_bvh_create_mesh(NULL, corners, 3 * sizeof(float), 4, square, 2, &mesh));
    const carom_instance three[] = {{mesh, {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}, 0, 1},
                                    {mesh, {{-1, 0, 0, 4}, {0, 1, 0, 0}, {0, 0, 1, 1}}, 0, 1},
                                    {mesh, {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 1}}, 0, 1}};
    assert_ok(carom_bvh_create_instances(NULL, three, 3, &placed));
    const carom_ray rays[] = {{{2, 2, 5}, {0, 0, -2}, 9}, {{1, 3.5f, 5}, {0, 0, -1}, 9}};
    const carom_hit expected[] = {{1, 0, 2, {2, 2, 1}, {0, 0, 1}}, {1, 1, 4, {1, 3.5f, 1}, {0, 0, 1}}};
    FOR_EACH_TARGET {
        carom_hit hits[2];
        carom_ray_hit all[4];
        uint32_t found;
        assert_ok(carom_bvh_raycast_batch(placed, rays, 2, NULL, hits));
        assert_memory_equal(hits, expected, sizeof hits);
        assert_ok(carom_bvh_raycast_all(placed, rays[0], NULL, all, 4, &found));
        assert_true(found == 3 && all[0].id == 1 && all[1].id == 2 && all[2].id == 0 && all[2].t == 2.5f);
    }
    carom_bvh_destroy(placed);
    carom_bvh_destroy(mesh);
}

/* The transform is valid, and some vertices stay finite. */
TEST(an_instance_whose_triangles_all_overflow_touches_nothing) {
    carom_bvh *mesh, *placed;
    assert_ok(carom_bvh_create_mesh(NULL, corners, 3 * sizeof(float), 4, square, 2, &mesh));
    const carom_instance stretched = {mesh, {{0x1p127f, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}, 0, 1};
    assert_ok(carom_bvh_create_instances(NULL, &stretched, 1, &placed));
    const carom_geometry probes[] = {
        {CAROM_SHAPE_AABB, {.aabb = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}}}},
        ball(0, 0, 0, FLT_MAX),
        ball(0, 0, 0, 1)};
    const carom_plane planes[] = {{{0, 0, 1}, -1}, {{1, 0, 0}, -1}};
    FOR_EACH_TARGET for (uint32_t i = 0; i < COUNT_OF(probes); i++) {
        uint32_t id, touching, in_view, near;
        assert_ok(carom_bvh_query(placed, &probes[i], NULL, &id, 1, &touching));
        assert_ok(carom_bvh_query_frustum(placed, planes, i, NULL, &id, 1, &in_view));
        assert_ok(carom_bvh_nearest(placed, (carom_point){0, 0, 0}, INFINITY, NULL, &id, NULL, 1, &near));
        assert_true(touching == 0 && in_view == 0 && near == 0);
    }
    carom_bvh_destroy(placed);
    carom_bvh_destroy(mesh);
}

/* Placing rounds the triangle, which lies at that depth in its mesh, towards the origin of a very slow ray. */
static void check_slow_ray(float size, float depth, float shift, float max_t) {
    const float corners[9] = {-size, -size, depth, size, -size, depth, 0, size, depth};
    carom_bvh *mesh, *placed;
    assert_ok(carom_bvh_create_mesh(NULL, corners, 3 * sizeof(float), 3, (uint32_t[]){0, 1, 2}, 1, &mesh));
    const carom_instance instance = {mesh, {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, shift}}, 0, 1};
    assert_ok(carom_bvh_create_instances(NULL, &instance, 1, &placed));
    const shape_set triangle = new_shape_set(CAROM_SHAPE_TRIANGLE, 1), *const triangles = &triangle;
    set_shape_at(&triangle, 0, geometry_of(CAROM_SHAPE_TRIANGLE, corners));
    placed_meshes all = place_meshes(placed, &instance, &triangles, 1);
    const carom_ray ray = {{0, 0, shift}, {0, 0, 0x1.0004p-100f}, max_t};
    FOR_EACH_TARGET assert_int_equal(check_ray(&all.tested, ray), 1);
    free_placed_meshes(&all);
    free(triangle.fields);
    carom_bvh_destroy(placed);
    carom_bvh_destroy(mesh);
}

TEST(a_ray_hits_a_placed_triangle_whose_time_in_the_mesh_overflows) {
    check_slow_ray(0x1p28f, 0x1p28f + 0x1p17f, 0x1p42f, FLT_MAX);
}

TEST(a_ray_that_starts_on_a_placed_triangle_hits_it_however_slow_it_is) {
    check_slow_ray(0x1p40f, -0x1p29f, 0x1p55f, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_query_of_instances_placed_in_any_way_agrees_with_one_set_of_their_triangles),
        cmocka_unit_test(any_small_number_of_instances_agrees_and_so_do_a_few_fine_meshes),
        cmocka_unit_test(instances_still_agree_after_many_moves_which_allocate_nothing),
        cmocka_unit_test(a_failed_move_moves_nothing),
        cmocka_unit_test(a_refused_allocation_leaks_nothing_and_leaves_the_meshes_whole),
        cmocka_unit_test(only_meshes_can_be_placed_and_only_in_32_layers),
        cmocka_unit_test(a_layer_stays_hidden_among_hundreds_of_instances_around_one_probe),
        cmocka_unit_test(a_tie_goes_to_the_lower_id_and_then_the_lower_part_and_a_mirrored_normal_faces_the_ray),
        cmocka_unit_test(an_instance_whose_triangles_all_overflow_touches_nothing),
        cmocka_unit_test(a_ray_hits_a_placed_triangle_whose_time_in_the_mesh_overflows),
        cmocka_unit_test(a_ray_that_starts_on_a_placed_triangle_hits_it_however_slow_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
