/* Every query against testing every shape. */
#include "../support/allocator.h"
#include "aimed_queries.h"

static void check_fixed_set(scenery *scene, carom_shape shape, uint32_t count, uint32_t rounds,
                            uint64_t found[QUERY_KINDS]) {
    test_allocator allocator = {0};
    carom_options options = {0};
    lend_allocator(&options, &allocator);
    const shape_set shapes = draw_set(scene, shape, count);
    const carom_geometries view = view_of_set(&shapes);
    carom_bvh *bvh;
    assert_ok(carom_bvh_create(&options, &view, &bvh));
    const size_t calls = allocator.calls;
    subject tested = new_subject(bvh, shapes);
    for (uint32_t round = 0; round < rounds; round++)
        check_each_query(scene, &tested, found);
    check_each_batch(scene, &tested, 1 + draw_below(&scene->seed, 70), found);
    check_geometries(&tested);
    assert_int_equal(allocator.calls, calls);
    free_subject(&tested);
    carom_bvh_destroy(bvh);
    assert_int_equal(allocator.bytes, 0);
    free(shapes.fields);
}

TEST(queries_of_a_fixed_set_of_any_shape_and_material_agree_with_the_batch_kernels) {
    FOR_EACH_TARGET {
        for (int shape = 0; shape < SHAPE_KINDS; shape++) {
            uint64_t found[QUERY_KINDS] = {0};
            for (int kind = 0; kind < MATERIALS; kind++) {
                scenery scene = {100 * target_index + 10 * (uint32_t)shape + (uint32_t)kind, (material)kind, 12};
                check_fixed_set(&scene, (carom_shape)shape, 150, 10, found);
            }
            assert_each_found_some(found);
        }
    }
}

TEST(sets_of_every_small_size_agree) {
    uint64_t found[QUERY_KINDS] = {0};
    FOR_EACH_TARGET {
        scenery scene = {target_index, GRID, 4};
        for (uint32_t count = 0; count < 40; count++)
            check_fixed_set(&scene, (carom_shape)((count + target_index) % SHAPE_KINDS), count, 4, found);
    }
    assert_each_found_some(found);
}

TEST(large_sets_agree) {
    static const carom_shape shapes[] = {CAROM_SHAPE_TRIANGLE, CAROM_SHAPE_SPHERE, CAROM_SHAPE_AABB};
    uint64_t found[QUERY_KINDS] = {0};
    FOR_EACH_TARGET {
        for (uint32_t i = 0; i < COUNT_OF(shapes); i++) {
            scenery scene = {10 * target_index + i, (i + target_index) % 2 ? BEAMS : NEAR, 30};
            check_fixed_set(&scene, shapes[i], 5000, 6, found);
        }
    }
    assert_each_found_some(found);
}

enum { OBJECTS = 400 };

typedef struct living_world {
    carom_world *world;
    shape_set shapes;
    uint32_t ids[OBJECTS], layers[OBJECTS];
} living_world;

/* Gives every step-th object a new shape and layer, and removes a few. A removed one is a NaN in the set. */
static void edit_objects(scenery *scene, living_world *self, uint32_t first, uint32_t step) {
    for (uint32_t i = first; i < OBJECTS; i += step) {
        set_shape_at(&self->shapes, i, draw_geometry(scene, self->shapes.shape, 1));
        self->layers[i] = draw_below(&scene->seed, 8) * 4 + 3;
        const carom_geometries one = view_of_part(&self->shapes, i, 1);
        assert_ok(carom_world_put(self->world, &self->ids[i], &one));
        assert_ok(carom_world_set_layer(self->world, &self->ids[i], 1, self->layers[i]));
        if (draw_below(&scene->seed, 8)) continue;
        assert_ok(carom_world_remove(self->world, &self->ids[i], 1));
        self->shapes.fields[i] = NAN;
    }
}

/* Objects rest in bulk, wake, and are inserted again, while others keep moving. */
static void check_world(scenery *scene, carom_shape shape, uint64_t found[QUERY_KINDS]) {
    living_world self = {.shapes = new_shape_set(shape, OBJECTS)};
    assert_ok(carom_world_create(NULL, &self.world));
    const carom_bvh *const bvh = carom_world_bvh(self.world);
    for (uint32_t i = 0; i < OBJECTS; i++)
        self.ids[i] = scene->kind % 2 ? i * UINT32_C(0x9E3779B1) : i;
    edit_objects(scene, &self, 0, 1);
    for (uint32_t frame = 0; frame < 50; frame++) {
        if (frame > 5) edit_objects(scene, &self, 0, 5);
        if (frame == 24) edit_objects(scene, &self, 1, 4);
        carom_events events;
        assert_ok(carom_world_step(self.world, &events));
        if (frame % 24 > 1) continue;
        subject tested = new_subject(bvh, self.shapes);
        tested.ids = self.ids;
        tested.layers = self.layers;
        for (uint32_t round = 0; round < 2; round++)
            check_each_query(scene, &tested, found);
        check_each_batch(scene, &tested, 1 + draw_below(&scene->seed, 20), found);
        free_subject(&tested);
    }
    carom_world_destroy(self.world);
    free(self.shapes.fields);
}

TEST(queries_of_a_changing_world_agree_with_the_batch_kernels) {
    FOR_EACH_TARGET {
        uint64_t found[QUERY_KINDS] = {0};
        for (uint32_t kind = 0; kind < MATERIALS; kind++) {
            scenery scene = {100 * target_index + kind, (material)kind, 14};
            check_world(&scene, (carom_shape)((kind + 2 * target_index) % SHAPE_KINDS), found);
        }
        assert_each_found_some(found);
    }
}

enum { EACH_SHAPE = 70, MIXED_OBJECTS = SHAPE_KINDS * EACH_SHAPE };

typedef struct mixed_world {
    carom_world *world;
    shape_set sets[SHAPE_KINDS];
    uint32_t ids[MIXED_OBJECTS], layers[MIXED_OBJECTS];
    uint64_t categories[MIXED_OBJECTS];
} mixed_world;

/* Gives every step-th object a new place, layer and category. */
static void edit_mixed_objects(scenery *scene, mixed_world *self, uint32_t step) {
    for (uint32_t i = 0; i < MIXED_OBJECTS; i += step) {
        const shape_set *const set = &self->sets[i / EACH_SHAPE];
        const carom_geometry shape = draw_geometry(scene, set->shape, 1);
        set_shape_at(set, i % EACH_SHAPE, shape);
        self->layers[i] = draw_below(&scene->seed, 3) * 15;
        self->categories[i] = draw_below(&scene->seed, 8);
        assert_ok(carom_world_put_each(self->world, &self->ids[i], &shape, 1));
        assert_ok(carom_world_set_layer(self->world, &self->ids[i], 1, self->layers[i]));
        assert_ok(carom_world_set_mask(self->world, &self->ids[i], 1, self->categories[i], UINT64_MAX));
    }
}

/* A world builds its trees by how many queries it gets, so each size of batch comes first after some step or sync. */
static void check_mixed_world(scenery *scene, uint64_t found[QUERY_KINDS]) {
    static const uint32_t sizes[] = {1, 70, 3, 17, 41};
    mixed_world self;
    assert_ok(carom_world_create(NULL, &self.world));
    for (uint32_t s = 0; s < SHAPE_KINDS; s++)
        self.sets[s] = new_shape_set((carom_shape)s, EACH_SHAPE);
    for (uint32_t i = 0; i < MIXED_OBJECTS; i++)
        self.ids[i] = UINT32_MAX - i * UINT32_C(0x9E3779B1);
    for (uint32_t frame = 0; frame < 44; frame++) {
        carom_events events;
        edit_mixed_objects(scene, &self, frame == 0 ? 1 : frame == 42 ? 3 : 4);
        assert_ok(frame % 2 && (frame < 2 || frame > 40) ? carom_world_sync_queries(self.world)
                                                         : carom_world_step(self.world, &events));
        if (frame >= 2 && frame < 40) continue;
        subject tested = new_mixed_subject(carom_world_bvh(self.world), self.sets, SHAPE_KINDS);
        tested.ids = self.ids;
        tested.layers = self.layers;
        tested.categories = self.categories;
        const carom_geometry unseen = ball(0, 0, 0, 3);
        const carom_geometry seen = shape_of_subject(&tested, 0);
        assert_ok(carom_world_put_each(self.world, self.ids, &unseen, 1)); /* queries must not see this yet */
        check_each_batch(scene, &tested, sizes[draw_below(&scene->seed, COUNT_OF(sizes))], found);
        check_aimed_queries(scene, &tested, 12, found);
        check_geometries(&tested);
        assert_ok(carom_world_put_each(self.world, self.ids, &seen, 1));
        free_subject(&tested);
    }
    carom_world_destroy(self.world);
    for (uint32_t s = 0; s < SHAPE_KINDS; s++)
        free(self.sets[s].fields);
}

TEST(batches_in_a_world_of_all_shapes_agree_after_a_step_and_after_a_sync) {
    static const material kinds[] = {GRID, SMOOTH, BROKEN, BEAMS, NEAR, TURNED, FAR};
    uint64_t found[QUERY_KINDS] = {0};
    FOR_EACH_TARGET FOR_EACH_ROUND(2) {
        scenery scene = {10 * round + target_index, kinds[(round + 2 * target_index) % COUNT_OF(kinds)], 14};
        check_mixed_world(&scene, found);
    }
    assert_each_found_some(found);
}

/* Moves a shape so that its surface passes through the origin, where floats are fine enough to hold a residue. */
static carom_geometry move_surface_to_origin(carom_geometry shape, size_t axis) {
    float fields[MOST_FIELDS], on_surface[3] = {0, 0, 0};
    memcpy(fields, &shape.as, sizeof fields);
    const bool is_round = shape.shape == CAROM_SHAPE_SPHERE || shape.shape == CAROM_SHAPE_CAPSULE;
    const size_t count = fields_of_shape(shape.shape), axes = shape.shape == CAROM_SHAPE_SEGMENT ? 2 : 3;
    const size_t coordinates = shape.shape == CAROM_SHAPE_OBB ? 3 : count - is_round;
    for (size_t k = 0; k < axes; k++) /* the centre, or half way between the first two points */
        on_surface[k] = coordinates == axes ? fields[k] : (fields[k] + fields[axes + k]) / 2;
    if (is_round) on_surface[axis] += fields[count - 1];
    if (shape.shape == CAROM_SHAPE_AABB) on_surface[axis] = fields[axis];
    if (shape.shape == CAROM_SHAPE_OBB) {
        const float *const out = fields + 6 + 3 * axis;
        for (size_t k = 0; k < 3; k++)
            on_surface[k] += out[k] * fields[3 + axis] / (out[0] * out[0] + out[1] * out[1] + out[2] * out[2]);
    }
    for (size_t k = 0; k < coordinates; k++)
        fields[k] -= on_surface[k % axes];
    return geometry_of(shape.shape, fields);
}

TEST(a_point_a_residue_off_a_surface_has_a_true_distance_that_finds_the_shape_again) {
    FOR_EACH_TARGET for (int shape = 0; shape < SHAPE_KINDS; shape++) {
        scenery scene = {10 * target_index + (uint32_t)shape, GRID, 12};
        const shape_set shapes = new_shape_set((carom_shape)shape, 40);
        for (uint32_t i = 0; i < shapes.count; i++)
            set_shape_at(&shapes, i, move_surface_to_origin(draw_geometry(&scene, shapes.shape, 10), i % 3));
        const carom_geometries view = view_of_set(&shapes);
        carom_bvh *bvh;
        assert_ok(carom_bvh_create(NULL, &view, &bvh));
        subject tested = new_subject(bvh, shapes);
        for (uint32_t i = 0; i < shapes.count; i++) {
            float at[3];
            for (int k = 0; k < 3; k++)
                at[k] = draw_below(&scene.seed, 3) ? draw_residue(&scene.seed) : 0;
            const carom_point point = {at[0], at[1], at[2]};
            assert_true(check_nearest(&tested, point, distance_to_shape_at(&tested, i, point), true) > 0);
        }
        free_subject(&tested);
        carom_bvh_destroy(bvh);
        free(shapes.fields);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_of_a_fixed_set_of_any_shape_and_material_agree_with_the_batch_kernels),
        cmocka_unit_test(sets_of_every_small_size_agree),
        cmocka_unit_test(large_sets_agree),
        cmocka_unit_test(queries_of_a_changing_world_agree_with_the_batch_kernels),
        cmocka_unit_test(batches_in_a_world_of_all_shapes_agree_after_a_step_and_after_a_sync),
        cmocka_unit_test(a_point_a_residue_off_a_surface_has_a_true_distance_that_finds_the_shape_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
