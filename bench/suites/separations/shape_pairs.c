#include "suites/separations/shape_pairs.h"

#include "suites/kernels/shapes.h"

static const shape_type *type_of(carom_shape shape) {
    static const shape_type *const types[] = {
        [CAROM_SHAPE_AABB] = &box_type,        [CAROM_SHAPE_SPHERE] = &sphere_type,
        [CAROM_SHAPE_SEGMENT] = &segment_type, [CAROM_SHAPE_CAPSULE] = &capsule_type,
        [CAROM_SHAPE_OBB] = &obb_type,         [CAROM_SHAPE_TRIANGLE] = &triangle_type};
    return types[shape];
}

static float field_of(const carom_geometry *shape, uint32_t field) {
    float value;
    memcpy(&value, (const char *)&shape->as + field * sizeof value, sizeof value);
    return value;
}

carom_geometry shape_draw(random_state *random, carom_shape shape, bool is_3d) {
    float fields[MAX_FIELDS] = {0};
    type_of(shape)->draw(random, is_3d, 0, fields);
    for (uint32_t field = 0; field < type_of(shape)->fields; field++)
        if (!field_is_present(type_of(shape)->z_fields, field, is_3d)) fields[field] = 0;
    carom_geometry drawn = {.shape = shape};
    memcpy(&drawn.as, fields, sizeof drawn.as);
    return drawn;
}

/* Each struct begins with its points. */
carom_geometry shape_moved(carom_geometry shape, carom_vector offset) {
    static const size_t points[] = {[CAROM_SHAPE_AABB] = 2,    [CAROM_SHAPE_SPHERE] = 1, [CAROM_SHAPE_SEGMENT] = 2,
                                    [CAROM_SHAPE_CAPSULE] = 2, [CAROM_SHAPE_OBB] = 1,    [CAROM_SHAPE_TRIANGLE] = 3};
    const size_t axes = shape.shape == CAROM_SHAPE_SEGMENT ? 2 : 3;
    const float along[3] = {offset.x, offset.y, offset.z};
    float fields[FLOATS_IN(carom_obb)];
    memcpy(fields, &shape.as, sizeof fields);
    for (size_t point = 0; point < points[shape.shape]; point++)
        for (size_t axis = 0; axis < axes; axis++)
            fields[axes * point + axis] += along[axis];
    memcpy(&shape.as, fields, sizeof fields);
    return shape;
}

/* Two shapes keep their forms while they are tried in new places, since a form takes longer to draw. */
void shape_pairs_draw(const shape_pair *pair, uint32_t count, carom_geometry *a, carom_geometry *b) {
    enum { MOST_TRIES = 64 };
    const double scene_spread = 50, pair_spread = 1.5;
    const bool is_3d = pair->dimensions == 3, moves_a = pair->b == CAROM_SHAPE_SEGMENT;
    random_state random = {4};
    for (uint32_t i = 0; i < count;) {
        float place[3], offset[3];
        draw_point(&random, false, scene_spread, place);
        const carom_vector center = {place[0], place[1], 0};
        a[i] = shape_moved(shape_draw(&random, pair->a, is_3d), center);
        b[i] = shape_moved(shape_draw(&random, pair->b, is_3d), center);
        carom_geometry *const moved = moves_a ? &a[i] : &b[i];
        const carom_geometry start = *moved;
        bool touch = false;
        for (uint32_t tries = 0; !touch && tries < MOST_TRIES; tries++) {
            draw_point(&random, is_3d, pair_spread, offset);
            *moved = shape_moved(start, (carom_vector){offset[0], offset[1], offset[2]});
            touch = carom_geometry_overlaps(&a[i], &b[i]);
        }
        i += touch;
    }
}

carom_geometries shapes_as_arrays(memory_pool *memory, carom_shape shape, const carom_geometry *shapes, uint32_t count,
                                  bool is_3d) {
    const shape_type *const type = type_of(shape);
    frame arrays = {.shape = kind_of_shape(shape), .count = count};
    for (uint32_t field = 0; field < type->fields; field++) {
        if (!field_is_present(type->z_fields, field, is_3d)) continue;
        float *const column = pool_allocate(memory, count, sizeof *column);
        for (uint32_t i = 0; i < count; i++)
            column[i] = field_of(&shapes[i], field);
        arrays.columns[field] = column;
    }
    return frame_geometries(&arrays);
}

const float *shapes_as_structs(memory_pool *memory, carom_shape shape, const carom_geometry *shapes, uint32_t count,
                               bool is_3d) {
    const shape_type *const type = type_of(shape);
    float *const structs = pool_allocate(memory, count, shape_floats(type, is_3d) * sizeof *structs), *next = structs;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t field = 0; field < type->fields; field++)
            if (field_is_present(type->z_fields, field, is_3d)) *next++ = field_of(&shapes[i], field);
    return structs;
}
