/* Any set of shapes, any mesh, and any instances of a set of triangles, give what testing every shape does, for any
 * query or batch. */
#include "fuzz.h"

#include "bvh/placed_meshes.h"
#include "bytes.h"

enum { QUERIES = 6, MOST_PLANES = 8, MOST_INSTANCES = 10 };

static carom_geometry take_geometry(bytes *input, carom_shape shape) {
    float fields[MOST_FIELDS];
    for (uint32_t k = 0; k < fields_of_shape(shape); k++)
        fields[k] = take_float(input);
    return geometry_of(shape, fields);
}

/* A few shapes from the input, and then copies of those that are moved along x, so that a short input makes a deep
 * tree. */
static shape_set take_set(bytes *input, carom_shape shape, uint32_t most_copies) {
    const uint32_t given = 1 + take_byte(input) % 12;
    const shape_set set = new_shape_set(shape, given + take_byte(input) % most_copies);
    const float step = take_float(input);
    static const uint32_t x_fields[SHAPE_KINDS] = {011, 01, 05, 011, 01, 0111}; /* a bit for each x of a position */
    for (uint32_t i = 0; i < given; i++)
        set_shape_at(&set, i, take_geometry(input, shape));
    for (size_t k = 0; k < fields_of_shape(shape); k++)
        for (size_t i = given; i < set.count; i++)
            set.fields[k * set.count + i] =
                set.fields[k * set.count + i - given] + (x_fields[shape] >> k & 1 ? step : 0);
    return set;
}

static carom_ray take_ray(bytes *input) {
    const carom_capsule seven = take_geometry(input, CAROM_SHAPE_CAPSULE).as.capsule;
    return (carom_ray){{seven.a.x, seven.a.y, seven.a.z}, {seven.b.x, seven.b.y, seven.b.z}, seven.radius};
}

/* A few queries from the input, and then copies whose rays and points are moved along x. */
static void check_some_batches(bytes *input, subject *tested) {
    const uint32_t given = 1 + take_byte(input) % 3, count = given + take_byte(input) % 40;
    const batch asked = new_batch(count, take_byte(input));
    const float step = take_float(input);
    for (uint32_t i = 0; i < count; i++) {
        asked.rays[i] = i < given ? take_ray(input) : asked.rays[i - given];
        if (i >= given) asked.rays[i].origin[0] += step;
        asked.probes[i] =
            i < given ? take_geometry(input, (carom_shape)(take_byte(input) % SHAPE_KINDS)) : asked.probes[i - given];
        memcpy(&asked.points[i], asked.rays[i].origin, sizeof *asked.points);
    }
    check_batches(tested, &asked, asked.rays[0].max_t);
    free_batch(&asked);
}

/* A few sweeps from the input, whose shapes serve as probes too, and then copies that start where the last one ended.
 */
static void check_some_sweeps(bytes *input, subject *tested) {
    enum { MOST = 12 };
    const uint32_t given = 1 + take_byte(input) % 3, count = given + take_byte(input) % (MOST - 2);
    const uint64_t seed = take_byte(input);
    carom_sweep sweeps[MOST];
    carom_geometry probes[MOST];
    for (uint32_t i = 0; i < count; i++) {
        if (i < given) {
            const carom_sphere four = take_geometry(input, CAROM_SHAPE_SPHERE).as.sphere;
            const carom_geometry shape = take_geometry(input, (carom_shape)(take_byte(input) % SHAPE_KINDS));
            sweeps[i] = (carom_sweep){shape, {four.x, four.y, four.z}, four.radius / 8};
        } else {
            sweeps[i] = sweeps[i - given];
            sweeps[i].shape = moved_by(sweeps[i].shape, sweeps[i].move, 1);
        }
        probes[i] = sweeps[i].shape;
    }
    check_separation_batch(tested, probes, count, take_float(input), seed);
    check_sweep_batch(tested, sweeps, count, seed);
}

static void check_one_query(bytes *input, subject *tested) {
    const uint32_t kind = take_byte(input), way = take_byte(input);
    tested->capacity = way % 4 ? tested->count : way / 32;
    tested->refused = way & 4 ? 3 : 0;
    tested->float_mode = way & 8 ? HOSTILE_FLOAT_MODE : USUAL_FLOAT_MODE;
    if (kind >= 144 && kind < 192) {
        check_some_sweeps(input, tested);
        return;
    }
    if (kind >= 192) {
        check_some_batches(input, tested);
        return;
    }
    if (kind % 6 == 0) {
        const carom_geometry probe = take_geometry(input, (carom_shape)(kind / 6 % SHAPE_KINDS));
        check_overlap(tested, &probe);
        return;
    }
    if (kind % 6 == 1) {
        carom_plane planes[MOST_PLANES];
        for (uint32_t p = 0; p < kind / 6 % MOST_PLANES; p++) {
            const carom_sphere four = take_geometry(input, CAROM_SHAPE_SPHERE).as.sphere;
            planes[p] = (carom_plane){{four.x, four.y, four.z}, four.radius};
        }
        check_frustum(tested, planes, kind / 6 % MOST_PLANES);
        return;
    }
    const carom_ray ray = take_ray(input);
    const carom_point a = {ray.origin[0], ray.origin[1], ray.origin[2]};
    const carom_vector move = {ray.direction[0], ray.direction[1], ray.direction[2]};
    if (kind % 6 == 2) check_ray(tested, ray);
    if (kind % 6 == 3) check_sweep(tested, (carom_sphere){a.x, a.y, a.z, ray.max_t}, move);
    if (kind % 6 == 4) check_nearest(tested, a, ray.max_t, way & 16);
    if (kind % 6 == 5) check_cast(tested, ray, (carom_vector){0, way & 16 ? take_float(input) : 0, 0});
}

static void check_queries(bytes *input, subject *tested, int count) {
    check_geometries(tested);
    for (int i = 0; i < count && input->left > 0; i++)
        check_one_query(input, tested);
}

/* Changes a few of the transform's entries. */
static void edit_transform(bytes *input, float transform[3][4]) {
    for (uint32_t left = take_byte(input) % 8; left > 0; left--) {
        const uint32_t entry = take_byte(input) % 12;
        transform[entry / 4][entry % 4] = take_float(input);
    }
}

/* Each instance differs a little from the one before. They are asked, some are moved, and they are asked again. */
static void check_instances(bytes *input, const carom_bvh *mesh, const shape_set *set) {
    const uint32_t count = 1 + take_byte(input) % MOST_INSTANCES;
    carom_instance instances[MOST_INSTANCES] = {{mesh, {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}, 0, 1}};
    const shape_set *triangles[MOST_INSTANCES];
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0) instances[i] = instances[i - 1];
        edit_transform(input, instances[i].transform);
        instances[i].category = 1 + i % 4;
        triangles[i] = set;
    }
    carom_bvh *bvh;
    REQUIRE(carom_bvh_create_instances(NULL, instances, count, &bvh) == CAROM_OK);
    for (int round = 0; round < 2; round++) {
        for (uint32_t left = round ? take_byte(input) % 8 : 0; left > 0; left--) {
            const uint32_t id = take_byte(input) % count;
            edit_transform(input, instances[id].transform);
            REQUIRE(carom_bvh_move_instances(bvh, &id, instances[id].transform[0], 1) == CAROM_OK);
        }
        placed_meshes all = place_meshes(bvh, instances, triangles, count);
        check_queries(input, &all.tested, QUERIES / 2);
        free_placed_meshes(&all);
    }
    carom_bvh_destroy(bvh);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bytes input = {data, size};
    use_target(take_byte(&input));
    const uint32_t kind = take_byte(&input) % (SHAPE_KINDS + 4);
    const bool is_mesh = kind == SHAPE_KINDS, is_placed = kind > SHAPE_KINDS;
    const shape_set set =
        take_set(&input, kind < SHAPE_KINDS ? (carom_shape)kind : CAROM_SHAPE_TRIANGLE, is_placed ? 20 : 100);
    const carom_geometries view = view_of_set(&set);
    carom_bvh *bvh = is_mesh ? create_mesh(&set) : NULL;
    if (!is_mesh) REQUIRE(carom_bvh_create(NULL, &view, &bvh) == CAROM_OK);
    if (is_placed) {
        check_instances(&input, bvh, &set);
    } else {
        subject tested = new_subject(bvh, set);
        tested.is_mesh = is_mesh;
        check_queries(&input, &tested, QUERIES);
        free_subject(&tested);
    }
    carom_bvh_destroy(bvh);
    free(set.fields);
    return 0;
}
