/* Builds and queries on real threads. Under ThreadSanitizer these find any race. */
#include "../support/painted_stack.h"
#include "../support/schedulers.h"
#include "scenery.h"

enum { TASKS = 6, ROOM = 8, COUNT = 20000 };

typedef struct inquiry {
    const carom_bvh *bvh;
    uint64_t answers[TASKS];
} inquiry;

static uint64_t fold_ids(uint64_t digest, const uint32_t *ids, uint32_t found) {
    for (uint32_t i = 0; i < found && i < ROOM; i++)
        digest = digest * 31 + ids[i];
    return digest * 31 + found;
}

static float add_visit(void *total, uint32_t id, float max_t) {
    *(uint64_t *)total += id;
    return max_t;
}

static uint64_t ask_separations_and_sweeps(const carom_bvh *bvh, const batch *asked, const carom_query_filter *filter) {
    carom_sweep *const sweeps = allocate_array(asked->count, sizeof *sweeps);
    carom_hit *const hits = allocate_array(asked->count, sizeof *hits);
    carom_proximity *const near = allocate_array(ROOM, sizeof *near);
    size_t total = 0;
    for (uint32_t i = 0; i < asked->count; i++) {
        const float *const move = asked->rays[i].direction;
        sweeps[i] = (carom_sweep){asked->probes[i], {move[0], move[1], move[2]}, 0.125f};
    }
    carom_bvh_separation_batch(bvh, asked->probes, asked->count, 0.5f, filter, near, ROOM, &total);
    carom_bvh_sweep_batch(bvh, sweeps, asked->count, filter, hits);
    uint64_t answer = total * 31 + (total ? near[0].id : 0);
    for (uint32_t i = 0; i < asked->count; i++)
        answer = answer * 31 + hits[i].id + bits_of_float(hits[i].t);
    free(sweeps);
    free(hits);
    free(near);
    return answer;
}

/* The batches have 1, 16 or 256 queries. */
static uint64_t ask_batches(const carom_bvh *bvh, scenery *scene, const carom_query_filter *filter, uint32_t count) {
    const batch asked = new_batch(count, 0);
    carom_hit *const hits = allocate_array(count, sizeof *hits);
    uint8_t *const is_blocked = allocate_array(count, 1);
    uint32_t *const ids = allocate_array((size_t)count * ROOM, sizeof *ids), *const found =
                                                                                 allocate_array(count, sizeof *found);
    carom_pair pairs[ROOM] = {{0, 0}};
    size_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        asked.rays[i] = draw_ray(scene);
        asked.probes[i] = draw_geometry(scene, (carom_shape)(i % SHAPE_KINDS), 3);
        memcpy(&asked.points[i], asked.rays[i].origin, sizeof *asked.points);
    }
    carom_bvh_raycast_batch(bvh, asked.rays, count, filter, hits);
    carom_bvh_raycast_any_batch(bvh, asked.rays, count, filter, is_blocked);
    carom_bvh_query_batch(bvh, asked.probes, count, filter, pairs, ROOM, &total);
    carom_bvh_nearest_batch(bvh, asked.points, count, 9, filter, ids, NULL, ROOM, found);
    uint64_t answer = total * 31 + (total ? pairs[0].b : 0) + ask_separations_and_sweeps(bvh, &asked, filter);
    for (size_t i = 0; i < count; i++)
        answer = fold_ids(answer * 31 + hits[i].id + hits[i].part + is_blocked[i], ids + i * ROOM, found[i]);
    free(hits);
    free(is_blocked);
    free(ids);
    free(found);
    free_batch(&asked);
    return answer;
}

/* Each task asks about its own layers, so that a world builds several forests. A failure shows as a different answer.
 */
static void ask(void *data, uint32_t index) {
    inquiry *const shared = data;
    scenery scene = {index, SMOOTH, 50};
    carom_query_filter filter = CAROM_QUERY_FILTER_ALL;
    filter.layers = 1 | 1U << index;
    uint64_t answer = ask_batches(shared->bvh, &scene, &filter, 1U << index % 3 * 4);
    for (int round = 0; round < 10; round++) {
        const carom_geometry probe = draw_geometry(&scene, (carom_shape)(round % SHAPE_KINDS), 3);
        const carom_sphere sphere = draw_sphere(&scene, 1);
        const carom_ray ray = draw_ray(&scene);
        const carom_plane far_corner = {{1, 1, 1}, 60};
        uint32_t ids[ROOM], found = 0;
        carom_ray_hit hits[2] = {{0, 0}, {0, 0}};
        carom_bvh_query(shared->bvh, &probe, &filter, ids, ROOM, &found);
        answer = fold_ids(answer, ids, found);
        carom_bvh_query_frustum(shared->bvh, &far_corner, 1, &filter, ids, ROOM, &found);
        answer = fold_ids(answer, ids, found);
        carom_bvh_nearest(shared->bvh, (carom_point){sphere.x, sphere.y, sphere.z}, 9, &filter, ids, NULL, ROOM,
                          &found);
        answer = fold_ids(answer, ids, found);
        carom_bvh_raycast_closest(shared->bvh, ray, &filter, &hits[0]);
        carom_bvh_sweep_sphere(shared->bvh, sphere, draw_move(&scene), &filter, &hits[1]);
        answer = (answer * 31 + hits[0].id) * 31 + hits[1].id;
        carom_bvh_cast(shared->bvh, ray, (carom_vector){1, 0, 0}, &filter, add_visit, &answer);
    }
    shared->answers[index] = answer;
}

static void assert_threads_agree(const carom_bvh *on_threads, const carom_bvh *on_one) {
    inquiry together = {.bvh = on_threads}, alone = {.bvh = on_one};
    run_on_threads(NULL, TASKS, ask, &together);
    for (uint32_t index = 0; index < TASKS; index++) {
        ask(&alone, index);
        assert_true(alone.answers[index] != 0);
    }
    assert_memory_equal(together.answers, alone.answers, sizeof alone.answers);
}

TEST(a_mesh_that_threads_build_and_ask_gives_the_answers_of_one_thread) {
    scenery scene = {1, SMOOTH, 50};
    const shape_set set = draw_set(&scene, CAROM_SHAPE_TRIANGLE, 2 * COUNT);
    const carom_geometries view = view_of_set(&set);
    carom_options options = {0};
    lend_threads(&options, 3);
    carom_bvh *threaded, *plain;
    assert_ok(carom_bvh_create(&options, &view, &threaded));
    assert_ok(carom_bvh_create(NULL, &view, &plain));
    assert_threads_agree(threaded, plain);
    carom_bvh_destroy(threaded);
    carom_bvh_destroy(plain);
    free(set.fields);
}

/* Places that many copies of the mesh, each a little further along x. */
static carom_bvh *create_copies(const carom_options *options, const carom_bvh *mesh, uint32_t count, float step) {
    carom_instance *const copies = allocate_array(count, sizeof *copies);
    for (uint32_t i = 0; i < count; i++)
        copies[i] =
            (carom_instance){mesh, {{0.6f, 0.8f, 0, (float)i * step}, {-0.8f, 0.6f, 0, 0}, {0, 0, 1, 0}}, i % TASKS, 1};
    carom_bvh *bvh;
    assert_ok(carom_bvh_create_instances(options, copies, count, &bvh));
    free(copies);
    return bvh;
}

TEST(instances_that_threads_build_and_ask_give_the_answers_of_one_thread) {
    const shape_set set = draw_set(&(scenery){1, SMOOTH, 30}, CAROM_SHAPE_TRIANGLE, 300);
    carom_options options = {0};
    lend_threads(&options, 3);
    carom_bvh *const mesh = create_bvh(NULL, &set);
    carom_bvh *const threaded = create_copies(&options, mesh, COUNT / 4, 1), *const plain = create_copies(NULL, mesh,
                                                                                                          COUNT / 4, 1);
    assert_threads_agree(threaded, plain);
    carom_bvh_destroy(threaded);
    carom_bvh_destroy(plain);
    carom_bvh_destroy(mesh);
    free(set.fields);
}

TEST(threads_that_ask_a_world_about_different_layers_get_the_answers_of_one_thread) {
    static uint32_t ids[COUNT];
    for (uint32_t i = 0; i < COUNT; i++)
        ids[i] = i;
    scenery scene = {1, SMOOTH, 60};
    carom_world *worlds[2];
    for (int w = 0; w < 2; w++)
        assert_ok(carom_world_create(NULL, &worlds[w]));
    for (uint32_t frame = 0; frame < 4; frame++) {
        const shape_set set = draw_set(&scene, CAROM_SHAPE_SPHERE, COUNT);
        const carom_geometries view = view_of_set(&set);
        for (int w = 0; w < 2; w++) {
            carom_events events;
            assert_ok(carom_world_put_spheres(worlds[w], ids, &view.as.spheres));
            for (uint32_t layer = 0; layer < TASKS; layer++)
                assert_ok(
                    carom_world_set_layer(worlds[w], ids + (size_t)layer * (COUNT / TASKS), COUNT / TASKS, layer));
            assert_ok(carom_world_step(worlds[w], &events));
        }
        assert_threads_agree(carom_world_bvh(worlds[0]), carom_world_bvh(worlds[1]));
        free(set.fields);
    }
    for (int w = 0; w < 2; w++)
        carom_world_destroy(worlds[w]);
}

#ifdef CAN_MEASURE_STACK
/* Nested shapes make the deepest tree. */
TEST(a_task_of_a_build_uses_at_most_16_kib_of_stack) {
    for (uint32_t shape = 0; shape < SHAPE_KINDS; shape++) {
        scenery scene = {shape, GRID, 10};
        const shape_set set = draw_set(&scene, (carom_shape)shape, COUNT);
        for (size_t i = 0; i < (size_t)COUNT * (shape == CAROM_SHAPE_OBB ? 6 : fields_of_shape(set.shape)); i++)
            set.fields[i] = ldexpf(set.fields[i], (int)(i % COUNT % 250) - 130);
        for (size_t i = 0; shape == CAROM_SHAPE_OBB && i < (size_t)3 * COUNT;
             i += 1000) /* two axes that are all but equal */
            set.fields[(size_t)12 * COUNT + i] = nextafterf(set.fields[(size_t)6 * COUNT + i], 9);
        const carom_geometries view = view_of_set(&set);
        FOR_EACH_TARGET {
            size_t deepest = 0;
            const carom_options options = {.scheduler = &deepest, .parallel_for = run_on_painted_stack, .workers = 2};
            carom_bvh *bvh;
            assert_ok(carom_bvh_create(&options, &view, &bvh));
            assert_in_range(deepest, 4096, 16384);
            carom_bvh_destroy(bvh);
        }
        free(set.fields);
    }
}

/* All the triangles lie in one heap, and so do their instances. */
TEST(a_query_uses_at_most_64_kib_of_stack) {
    const shape_set set = draw_set(&(scenery){1, GRID, 1}, CAROM_SHAPE_TRIANGLE, 250);
    for (size_t i = 0; i < (size_t)9 * set.count; i++)
        set.fields[i] = ldexpf(set.fields[i], (int)(i % set.count) - 130);
    carom_bvh *const mesh = create_bvh(NULL, &set), *const heap = create_copies(NULL, mesh, 3, 0);
    FOR_EACH_TARGET {
        size_t deepest = 0;
        run_on_painted_stack(&deepest, 2, ask, &(inquiry){.bvh = mesh});
        run_on_painted_stack(&deepest, 2, ask, &(inquiry){.bvh = heap});
        assert_in_range(deepest, 1024, 65536);
    }
    carom_bvh_destroy(heap);
    carom_bvh_destroy(mesh);
    free(set.fields);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_that_threads_build_and_ask_gives_the_answers_of_one_thread),
        cmocka_unit_test(instances_that_threads_build_and_ask_give_the_answers_of_one_thread),
        cmocka_unit_test(threads_that_ask_a_world_about_different_layers_get_the_answers_of_one_thread),
#ifdef CAN_MEASURE_STACK
        cmocka_unit_test(a_task_of_a_build_uses_at_most_16_kib_of_stack),
        cmocka_unit_test(a_query_uses_at_most_64_kib_of_stack),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
