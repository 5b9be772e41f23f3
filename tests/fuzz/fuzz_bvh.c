/* Any set of shapes gives, for any query, what testing every shape does. */
#include "fuzz.h"

#include "bvh/agreement.h"
#include "bytes.h"

enum { QUERIES = 6, MOST_PLANES = 8 };

static carom_geometry take_geometry(bytes *input, carom_shape shape) {
    float fields[MOST_FIELDS];
    for (uint32_t k = 0; k < fields_of_shape(shape); k++)
        fields[k] = take_float(input);
    return geometry_of(shape, fields);
}

/* A few shapes from the input, and then copies of those that are moved along x, so that a short input makes a deep
 * tree. */
static shape_set take_set(bytes *input) {
    const carom_shape shape = (carom_shape)(take_byte(input) % SHAPE_KINDS);
    const uint32_t given = 1 + take_byte(input) % 12;
    const shape_set set = new_shape_set(shape, given + take_byte(input) % 100);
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

static void check_one_query(bytes *input, subject *tested) {
    const uint32_t kind = take_byte(input), way = take_byte(input);
    tested->capacity = way % 4 ? tested->shapes.count : way / 32;
    tested->refused = way & 4 ? 3 : 0;
    tested->float_mode = way & 8 ? HOSTILE_FLOAT_MODE : USUAL_FLOAT_MODE;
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
    const carom_capsule seven = take_geometry(input, CAROM_SHAPE_CAPSULE).as.capsule;
    const carom_point a = seven.a, b = seven.b;
    const carom_ray ray = {{a.x, a.y, a.z}, {b.x, b.y, b.z}, seven.radius};
    if (kind % 6 == 2) check_ray(tested, ray);
    if (kind % 6 == 3) check_sweep(tested, (carom_sphere){a.x, a.y, a.z, seven.radius}, (carom_vector){b.x, b.y, b.z});
    if (kind % 6 == 4) check_nearest(tested, a, seven.radius, way & 16);
    if (kind % 6 == 5) check_cast(tested, ray, (carom_vector){0, way & 16 ? take_float(input) : 0, 0});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bytes input = {data, size};
    use_target(take_byte(&input));
    const shape_set set = take_set(&input);
    const carom_geometries view = view_of_set(&set);
    carom_bvh *bvh;
    REQUIRE(carom_bvh_create(NULL, &view, &bvh) == CAROM_OK);
    subject tested = new_subject(bvh, set);
    for (int i = 0; i < QUERIES && input.left > 0; i++)
        check_one_query(&input, &tested);
    free_subject(&tested);
    carom_bvh_destroy(bvh);
    free(set.fields);
    return 0;
}
