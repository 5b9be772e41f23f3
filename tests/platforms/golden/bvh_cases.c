/* The queries of a fixed set and of a mesh. */
#include "calls.h"

enum { ROOM = 8 };

static void note_list(digest *sum, const void *list, uint32_t found, uint32_t words_each) {
    note(sum, found);
    note_words(sum, list, (size_t)words_each * (found < ROOM ? found : ROOM));
}

/* The order of the visits is not fixed, so they are added up. */
static float add_visit(void *total, uint32_t id, float max_t) {
    *(uint64_t *)total += (uint64_t)id * id + 1;
    return max_t;
}

static void ask_along_ray(digest *sum, const carom_bvh *bvh, carom_ray ray, carom_sphere sphere, carom_vector move) {
    carom_ray_hit hits[ROOM];
    uint32_t found;
    bool is_blocked;
    uint64_t visits = 0;
    must(carom_bvh_raycast_closest(bvh, ray, NULL, &hits[0]));
    must(carom_bvh_sweep_sphere(bvh, sphere, move, NULL, &hits[1]));
    note_list(sum, hits, 2, 2);
    must(carom_bvh_raycast_all(bvh, ray, NULL, hits, ROOM, &found));
    note_list(sum, hits, found, 2);
    must(carom_bvh_raycast_any(bvh, ray, NULL, &is_blocked));
    note(sum, is_blocked);
    must(carom_bvh_cast(bvh, ray, (carom_vector){sphere.radius, 0, sphere.radius}, NULL, add_visit, &visits));
    note(sum, visits);
}

static void ask_around(digest *sum, const carom_bvh *bvh, const carom_geometry *probe, const carom_plane planes[2],
                       carom_sphere sphere) {
    uint32_t ids[ROOM], found;
    float distances[ROOM];
    must(carom_bvh_query(bvh, probe, NULL, ids, ROOM, &found));
    note_list(sum, ids, found, 1);
    must(carom_bvh_query_frustum(bvh, planes, 2, NULL, ids, ROOM, &found));
    note_list(sum, ids, found, 1);
    const carom_point point = {sphere.x, sphere.y, sphere.z};
    must(carom_bvh_nearest(bvh, point, sphere.radius, NULL, ids, distances, ROOM, &found));
    note_list(sum, ids, found, 1);
    note_list(sum, distances, found, 1);
}

/* Each shape is asked with one other, which changes from sample to sample. */
CASE(bvh_create) {
    for (uint32_t shape = 0; shape < SHAPES; shape++) {
        const carom_geometries set = set_of(&in->a, shape);
        const carom_geometry probe = one_of(&in->b, (shape + (uint32_t)in->kind) % SHAPES, shape);
        const carom_plane planes[2] = {plane_at(&in->b, shape), plane_at(&in->a, shape)};
        carom_bvh *bvh;
        must(carom_bvh_create(NULL, &set, &bvh));
        ask_along_ray(sum, bvh, ray_at(&in->b, shape), sphere_at(&in->b, shape), motion_at(&in->b, shape));
        ask_around(sum, bvh, &probe, planes, sphere_at(&in->b, shape));
        carom_bvh_destroy(bvh);
    }
}

/* One probe and one sweep of each shape. */
static void ask_separations_and_sweeps(digest *sum, const carom_bvh *bvh, const shape_sets *queries, uint32_t first) {
    carom_geometry probes[SHAPES];
    carom_sweep sweeps[SHAPES];
    for (uint32_t i = 0; i < SHAPES; i++) {
        sweeps[i] = sweep_of(queries, i, first + i);
        probes[i] = sweeps[i].shape;
    }
    carom_proximity near[SET_SIZE];
    carom_hit hits[SHAPES];
    size_t total;
    must(carom_bvh_separation_batch(bvh, probes, SHAPES, sweeps[0].skin, NULL, near, SET_SIZE, &total));
    note(sum, total);
    note_words(sum, near, (total < SET_SIZE ? total : SET_SIZE) * sizeof *near / 4);
    must(carom_bvh_sweep_batch(bvh, sweeps, SHAPES, NULL, hits));
    note_words(sum, hits, sizeof hits / 4);
}

CASE(bvh_separations_and_sweeps) {
    for (uint32_t shape = 0; shape < SHAPES; shape++) {
        const carom_geometries set = front_of(&in->a, shape);
        carom_bvh *bvh;
        must(carom_bvh_create(NULL, &set, &bvh));
        ask_separations_and_sweeps(sum, bvh, &in->b, shape);
        carom_bvh_destroy(bvh);
    }
}

/* Rough ground, large enough for the build to be shared among workers. */
static void bvh_create_mesh(digest *sum, const carom_options *options) {
    enum { SIDE = 56, VERTICES = SIDE * SIDE, TRIANGLES = 2 * (SIDE - 1) * (SIDE - 1) };
    static float vertices[VERTICES][3];
    static uint32_t indices[3 * TRIANGLES];
    uint64_t seed = 1;
    for (uint32_t v = 0, *next = indices; v < VERTICES; v++) {
        vertices[v][0] = float_of(SMOOTH, ((int32_t)(v % SIDE) - SIDE / 2) * UNIT, &seed);
        vertices[v][1] = float_of(SMOOTH, ((int32_t)(v / SIDE) - SIDE / 2) * UNIT, &seed);
        vertices[v][2] = float_of(SMOOTH, (int32_t)draw_below(&seed, 2 * UNIT) - UNIT, &seed);
        if (v % SIDE == SIDE - 1 || v / SIDE == SIDE - 1) continue;
        const uint32_t corners[6] = {v, v + 1, v + SIDE, v + 1, v + SIDE + 1, v + SIDE};
        memcpy(next, corners, sizeof corners);
        next += 6;
    }
    carom_bvh *bvh;
    must(carom_bvh_create_mesh(options, vertices[0], sizeof vertices[0], VERTICES, indices, TRIANGLES, &bvh));
    const shape_sets *const probes = &sample_at(0)->b;
    for (uint32_t i = 0; i < SINGLES; i++) {
        const carom_geometry probe = one_of(probes, i % SHAPES, i);
        const carom_plane planes[2] = {plane_at(probes, i), plane_at(probes, i + 1)};
        ask_along_ray(sum, bvh, ray_at(probes, i), sphere_at(probes, i), motion_at(probes, i));
        ask_around(sum, bvh, &probe, planes, sphere_at(probes, i));
        if (i < PROBES) ask_separations_and_sweeps(sum, bvh, probes, SHAPES * i);
    }
    const carom_instance turned = {bvh, {{0.6f, 0.8f, 0, 1}, {-0.8f, 0.6f, 0, 2}, {0, 0, 1, 0.5f}}, 0, 1};
    carom_bvh *placed;
    must(carom_bvh_create_instances(options, &turned, 1, &placed));
    ask_separations_and_sweeps(sum, placed, probes, 0);
    carom_bvh_destroy(placed);
    carom_bvh_destroy(bvh);
}

/* Each query ignores the shape with its own index. */
static void ask_batches(digest *sum, const carom_bvh *bvh, const shape_sets *queries) {
    carom_ray rays[SINGLES];
    carom_geometry probes[SINGLES];
    carom_point points[SINGLES];
    uint32_t ignored[SINGLES], ids[SINGLES][ROOM], found[SINGLES];
    for (uint32_t i = 0; i < SINGLES; i++) {
        rays[i] = ray_at(queries, i);
        probes[i] = one_of(queries, i % SHAPES, i);
        points[i] = point_at(queries, i);
        ignored[i] = i;
    }
    carom_query_filter filter;
    carom_query_filter_init(&filter, sizeof filter);
    filter.ignore = ignored;
    carom_hit hits[SINGLES];
    uint8_t is_blocked[SINGLES];
    carom_pair pairs[SET_SIZE];
    float distances[SINGLES][ROOM];
    size_t total;
    must(carom_bvh_raycast_batch(bvh, rays, SINGLES, &filter, hits));
    note_words(sum, hits, sizeof hits / 4);
    must(carom_bvh_raycast_any_batch(bvh, rays, SINGLES, &filter, is_blocked));
    note_bytes(sum, is_blocked, SINGLES);
    must(carom_bvh_query_batch(bvh, probes, SINGLES, &filter, pairs, SET_SIZE, &total));
    note(sum, total);
    note_pairs(sum, (carom_pairs){pairs, total < SET_SIZE ? total : SET_SIZE});
    must(carom_bvh_nearest_batch(bvh, points, SINGLES, sphere_at(queries, 0).radius, &filter, ids[0], distances[0],
                                 ROOM, found));
    for (uint32_t i = 0; i < SINGLES; i++) {
        note_list(sum, ids[i], found[i], 1);
        note_list(sum, distances[i], found[i], 1);
    }
}

/* Every shape has at least four floats. */
static void note_geometry(digest *sum, const carom_bvh *bvh, uint32_t id, uint32_t part) {
    carom_geometry shape;
    const carom_status status = carom_bvh_get_geometry(bvh, id, part, &shape);
    note(sum, status);
    if (status == CAROM_OK) note_words(sum, &shape.as, shape.shape == CAROM_SHAPE_TRIANGLE ? 9 : 4);
}

CASE(bvh_batches) {
    for (uint32_t shape = 0; shape < SHAPES; shape++) {
        const carom_geometries set = set_of(&in->a, shape);
        carom_bvh *bvh;
        must(carom_bvh_create(NULL, &set, &bvh));
        ask_batches(sum, bvh, &in->b);
        note_geometry(sum, bvh, shape, 0);
        carom_bvh_destroy(bvh);
    }
}

/* The sample's triangles are turned or mirrored, and shifted by its points. Then one instance gets a matrix of the
 * sample's own floats. */
CASE(bvh_create_instances) {
    enum { INSTANCES = 3 };
    const carom_geometries set = set_of(&in->a, CAROM_SHAPE_TRIANGLE);
    carom_bvh *mesh, *bvh;
    must(carom_bvh_create(NULL, &set, &mesh));
    carom_instance instances[INSTANCES];
    float moved[12];
    for (uint32_t i = 0; i < INSTANCES; i++) {
        const carom_point shift = point_at(&in->a, i);
        instances[i] = (carom_instance){
            mesh, {{0.6f, 0.8f, 0, shift.x}, {-0.8f, 0.6f, 0, shift.y}, {0, 0, i % 2 ? -1.0f : 1.0f, shift.z}}, i, 1};
        const carom_sphere row = sphere_at(&in->b, i);
        memcpy(moved + (size_t)4 * i, &row, sizeof row);
    }
    must(carom_bvh_create_instances(NULL, instances, INSTANCES, &bvh));
    for (uint32_t id = 0; id < 2; id++) {
        const carom_geometry probe = one_of(&in->b, (id + (uint32_t)in->kind) % SHAPES, id);
        const carom_plane planes[2] = {plane_at(&in->b, id), plane_at(&in->a, id)};
        if (id > 0) must(carom_bvh_move_instances(bvh, &id, moved, 1));
        ask_batches(sum, bvh, &in->b);
        ask_along_ray(sum, bvh, ray_at(&in->b, id), sphere_at(&in->b, id), motion_at(&in->b, id));
        ask_around(sum, bvh, &probe, planes, sphere_at(&in->b, id));
        note_geometry(sum, bvh, id, SET_SIZE - 1);
    }
    carom_bvh_destroy(bvh);
    carom_bvh_destroy(mesh);
}

const golden_case bvh_cases[] = {SAMPLE_CASE(bvh_create),           OPTIONS_CASE(bvh_create_mesh),
                                 SAMPLE_CASE(bvh_batches),          SAMPLE_CASE(bvh_separations_and_sweeps),
                                 SAMPLE_CASE(bvh_create_instances), {NULL, NULL, NULL}};
