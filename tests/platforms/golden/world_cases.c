/* A world's events, slots and digests over a story of edits, and the answers to queries along the way. */
#include "golden.h"

enum { OBJECTS = 2048, RUN = 128, STEPS = 40, EXTENT = 60 * UNIT };

typedef struct story {
    carom_world *world;
    uint64_t seed;
    uint32_t ids[OBJECTS];
    int32_t places[OBJECTS][3], sizes[OBJECTS];
} story;

static float length_of(story *told, material kind, int32_t length) { return float_of(kind, length, &told->seed); }

/* Objects come in runs of one shape and one material. Every other run is put as structs. */
static void put_run(story *told, uint32_t run) {
    static const material kinds[] = {SMOOTH, GRID, NEAR, SMOOTH, BROKEN};
    struct {
        uint32_t id;
        float fields[6];
    } structs[RUN];
    float arrays[6][RUN];
    const float *field[6];
    const bool is_box = run % 2, is_strided = run / 2 % 2;
    for (uint32_t k = 0; k < 6; k++) {
        for (uint32_t i = 0; i < RUN; i++) {
            const uint32_t object = run * RUN + i;
            const int32_t place = told->places[object][k % 3], size = told->sizes[object];
            structs[i].id = told->ids[object];
            structs[i].fields[k] = arrays[k][i] = length_of(told, kinds[run % 5],
                                                            k < 3    ? place
                                                            : is_box ? place + size
                                                                     : size / 2);
        }
        field[k] = is_strided ? &structs[0].fields[k] : arrays[k];
    }
    const carom_aabbs boxes = {{field[0], field[1], field[2]}, {field[3], field[4], field[5]}, RUN};
    const carom_spheres spheres = {field[0], field[1], field[2], field[3], RUN};
    if (is_strided)
        must(is_box ? carom_world_put_aabbs_strided(told->world, &structs[0].id, &boxes, sizeof structs[0])
                    : carom_world_put_spheres_strided(told->world, &structs[0].id, &spheres, sizeof structs[0]));
    else
        must(is_box ? carom_world_put_aabbs(told->world, told->ids + run * RUN, &boxes)
                    : carom_world_put_spheres(told->world, told->ids + run * RUN, &spheres));
}

static void move_run(story *told, uint32_t run) {
    for (uint32_t object = run * RUN; object < (run + 1) * RUN; object++)
        for (uint32_t axis = 0; axis < 3; axis++)
            told->places[object][axis] += (int32_t)draw_below(&told->seed, UNIT) - UNIT / 2;
    put_run(told, run);
}

static void begin(story *told, const carom_options *options) {
    must(carom_world_create(options, &told->world));
    told->seed = 1;
    for (uint32_t object = 0; object < OBJECTS; object++) {
        told->ids[object] = object * UINT32_C(2654435761);
        told->sizes[object] = (int32_t)draw_below(&told->seed, object % 100 ? 6 * UNIT : 20 * UNIT);
        for (uint32_t axis = 0; axis < 3; axis++)
            told->places[object][axis] = (int32_t)draw_below(&told->seed, EXTENT) - EXTENT / 2;
    }
    for (uint32_t run = 0; run < OBJECTS / RUN; run++) {
        put_run(told, run);
        must(carom_world_set_layer(told->world, told->ids + run * RUN, RUN, run % 3 * 15));
    }
    must(carom_world_set_layers_collide(told->world, 15, 15, false));
}

/* Two runs never rest. The others sleep, and now and then one wakes, is reborn, or changes its group or layer. */
static void edit(story *told, uint32_t step) {
    move_run(told, 0);
    move_run(told, 1);
    const uint32_t run = draw_below(&told->seed, OBJECTS / RUN), *const ids = told->ids + run * RUN;
    if (step % 4 == 1) move_run(told, run);
    if (step % 9 == 2) must(carom_world_set_group(told->world, ids, RUN, step));
    if (step % 11 == 3) must(carom_world_set_layer(told->world, ids, RUN / 2, 31));
    if (step % 17 == 16) must(carom_world_toggle_layers_collide(told->world, 0, 30));
    if (step % 7 == 5) {
        must(carom_world_remove(told->world, ids, RUN / 3));
        put_run(told, run);
    }
}

static void step_and_note(digest *sum, carom_world *world) {
    carom_events events;
    carom_slots slots;
    uint64_t state;
    must(carom_world_step(world, &events));
    must(carom_world_slots(world, &slots));
    must(carom_world_digest(world, &state));
    note_events(sum, &events, &slots);
    note(sum, state);
}

/* Halfway, the story goes on in a copy. */
static void world_step(digest *sum, const carom_options *options) {
    static story told;
    begin(&told, options);
    for (uint32_t step = 0; step < STEPS; step++) {
        edit(&told, step);
        if (step == STEPS / 2) {
            carom_world *const original = told.world;
            must(carom_world_create(options, &told.world));
            must(carom_world_copy(told.world, original));
            carom_world_destroy(original);
        }
        step_and_note(sum, told.world);
    }
    carom_world_destroy(told.world);
}

static void ask(digest *sum, const carom_world *world, const shape_sets *probes, uint32_t i) {
    enum { ROOM = 8 };
    const uint32_t layers = i % 4 ? CAROM_ALL_LAYERS : 1U << 15 | 1U << 31;
    const carom_ray ray = ray_at(probes, i);
    uint32_t ids[3][ROOM] = {{0}}, found[4];
    carom_ray_hit hits[1 + ROOM] = {{0}};
    bool is_blocked;
    must(carom_world_query_point(world, (carom_point){ray.origin[0], ray.origin[1], ray.origin[2]}, layers, ids[0],
                                 ROOM, &found[0]));
    must(carom_world_query_aabb(world, aabb_at(probes, i), layers, ids[1], ROOM, &found[1]));
    must(carom_world_query_sphere(world, sphere_at(probes, i), layers, ids[2], ROOM, &found[2]));
    must(carom_world_raycast_closest(world, ray, layers, &hits[0]));
    must(carom_world_raycast_all(world, ray, layers, hits + 1, ROOM, &found[3]));
    carom_query_filter filter = CAROM_QUERY_FILTER_ALL;
    filter.layers = layers;
    must(i % 2 ? carom_world_raycast_any(world, ray, layers, &is_blocked)
               : carom_bvh_raycast_any(carom_world_bvh(world), ray, &filter, &is_blocked));
    for (uint32_t k = 0; k < 3; k++)
        note_words(sum, ids[k], found[k] < ROOM ? found[k] : ROOM);
    note_words(sum, hits, 2 * (1 + (found[3] < ROOM ? found[3] : ROOM)));
    note_words(sum, found, 4);
    note(sum, is_blocked);
}

static void world_queries(digest *sum, const carom_options *options) {
    static story told;
    begin(&told, options);
    for (uint32_t step = 0; step < SAMPLES; step++) {
        carom_events events;
        edit(&told, step);
        must(carom_world_step(told.world, &events));
        for (uint32_t i = 0; i < 2 * PROBES; i++) {
            carom_object object;
            ask(sum, told.world, &sample_at(step)->a, i);
            must(carom_world_get_object(told.world, told.ids[draw_below(&told.seed, OBJECTS)], &object));
            note_words(sum, &object, sizeof object / sizeof(uint32_t));
        }
    }
    carom_world_destroy(told.world);
}

/* The digests alone, which no order of events or slots changes. */
static void world_digest(digest *sum, const carom_options *options) {
    static story told;
    begin(&told, options);
    for (uint32_t step = 0; step < STEPS / 4; step++) {
        carom_events events;
        uint64_t state;
        edit(&told, step);
        must(carom_world_step(told.world, &events));
        must(carom_world_digest(told.world, &state));
        note(sum, state);
    }
    carom_world_destroy(told.world);
}

/* A run becomes capsules or triangles, with masks. */
static void put_wide_run(story *told, uint32_t run) {
    float arrays[9][RUN];
    for (uint32_t k = 0; k < 9; k++)
        for (uint32_t i = 0; i < RUN; i++)
            arrays[k][i] = length_of(told, SMOOTH,
                                     told->places[run * RUN + i][k % 3] + (int32_t)draw_below(&told->seed, 4 * UNIT));
    float radii[RUN];
    for (uint32_t i = 0; i < RUN; i++)
        radii[i] = length_of(told, GRID, told->sizes[run * RUN + i] / 4);
    carom_geometries shapes = {
        CAROM_SHAPE_CAPSULE,
        {.capsules = {{arrays[0], arrays[1], arrays[2]}, {arrays[3], arrays[4], arrays[5]}, radii, RUN}}};
    if (run % 2) {
        shapes.shape = CAROM_SHAPE_TRIANGLE;
        shapes.as.triangles = (carom_triangles){{arrays[0], arrays[1], arrays[2]},
                                                {arrays[3], arrays[4], arrays[5]},
                                                {arrays[6], arrays[7], arrays[8]},
                                                RUN};
    }
    must(carom_world_put(told->world, told->ids + run * RUN, &shapes));
    must(carom_world_set_mask(told->world, told->ids + run * RUN, RUN, UINT64_C(1) << run * 4, ~(uint64_t)(run % 3)));
}

static void note_objects(digest *sum, const carom_world *world) {
    enum { LOWEST = 16 };
    uint32_t ids[LOWEST], found;
    must(carom_world_list(world, ids, LOWEST, &found));
    note(sum, found);
    for (uint32_t i = 0; i < LOWEST; i++) {
        carom_geometry geometry;
        uint64_t category, mask;
        must(carom_world_get_geometry(world, ids[i], &geometry));
        must(carom_world_get_mask(world, ids[i], &category, &mask));
        note_words(sum, &geometry, sizeof geometry / sizeof(uint32_t));
        note(sum, category);
        note(sum, mask);
    }
}

/* Every byte of each snapshot counts, and the story goes on from it. */
static void world_snapshots(digest *sum, const carom_options *options) {
    static story told;
    static uint8_t bytes[1 << 19];
    begin(&told, options);
    must(carom_world_reserve(told.world, 2 * OBJECTS, OBJECTS));
    for (uint32_t step = 0; step < STEPS / 2; step++) {
        edit(&told, step);
        if (step % 3 == 0) put_wide_run(&told, 2 + step / 3);
        if (step % 8 == 6) must(carom_world_shift(told.world, (carom_vector){0.1f, -0.3f, 0.7f}));
        if (step % 4 == 2) must(carom_world_sync_queries(told.world));
        if (step % 5 == 4) must(carom_world_trim(told.world));
        ask(sum, told.world, &sample_at(step % SAMPLES)->a, step % PROBES);
        note_objects(sum, told.world);
        size_t size;
        must(carom_world_save(told.world, bytes, sizeof bytes, &size));
        for (size_t i = size - sizeof(uint64_t); i < size; i++) /* its checksum */
            note(sum, bytes[i]);
        if (step % 2) must(carom_world_load(told.world, bytes, size));
        step_and_note(sum, told.world);
    }
    carom_world_destroy(told.world);
}

static bool note_recorded(void *sum, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        note(sum, ((const uint8_t *)bytes)[i]);
    return true;
}

static void world_recording(digest *sum, const carom_options *options) {
    static story told;
    begin(&told, options);
    for (uint32_t step = 0; step < 8; step++) {
        edit(&told, step);
        if (step == 2) must(carom_world_set_recorder(told.world, note_recorded, sum));
        if (step == 4) put_wide_run(&told, 2);
        if (step == 6) must(carom_world_shift(told.world, (carom_vector){0.1f, -0.3f, 0.7f}));
        step_and_note(sum, told.world);
    }
    carom_world_destroy(told.world);
}

/* As floats, the groups are a signalling NaN and its quiet twin, which 32-bit x86 could merge as it moves them. */
static void world_filters(digest *sum, const carom_options *options) {
    static story told;
    begin(&told, options);
    for (size_t run = 0; run < OBJECTS / RUN; run++)
        must(carom_world_set_group(told.world, told.ids + run * RUN, RUN, run % 2 ? 0x7F800001 : 0x7FC00001));
    for (uint32_t step = 0; step < 3; step++) {
        bool collide;
        for (uint32_t run = 0; run < OBJECTS / RUN; run++)
            move_run(&told, run);
        must(carom_world_toggle_layers_collide(told.world, 0, 15));
        must(carom_world_get_layers_collide(told.world, 15, 0, &collide));
        note(sum, collide);
        step_and_note(sum, told.world);
    }
    carom_world_destroy(told.world);
}

static carom_geometry shape_of_object(story *told, uint32_t object) {
    float low[3], high[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        low[axis] = length_of(told, SMOOTH, told->places[object][axis]);
        high[axis] = length_of(told, SMOOTH, told->places[object][axis] + told->sizes[object]);
    }
    const float radius = length_of(told, SMOOTH, told->sizes[object] / 2);
    const carom_point a = {low[0], low[1], low[2]}, b = {high[0], high[1], high[2]}, c = {low[0], high[1], low[2]};
    const carom_geometry shapes[] = {{CAROM_SHAPE_AABB, {.aabb = {{a.x, a.y, a.z}, {b.x, b.y, b.z}}}},
                                     {CAROM_SHAPE_SPHERE, {.sphere = {a.x, a.y, a.z, radius}}},
                                     {CAROM_SHAPE_CAPSULE, {.capsule = {a, c, radius}}},
                                     {CAROM_SHAPE_TRIANGLE, {.triangle = {a, b, c}}}};
    return shapes[object % 4];
}

/* Each object becomes a box, a sphere, a capsule or a triangle, and creeps, so the world keeps its candidates. The
 * last call puts one object for the second time. */
static void world_put_each(digest *sum, const carom_options *options) {
    static story told;
    static carom_geometry shapes[OBJECTS];
    begin(&told, options);
    for (uint32_t step = 0; step < STEPS / 2; step++) {
        for (uint32_t object = 0; object < OBJECTS; object++) {
            told.places[object][object % 3] += UNIT / 32;
            shapes[object] = shape_of_object(&told, object);
        }
        must(carom_world_put_each(told.world, told.ids, shapes, OBJECTS));
        must(carom_world_put_each(told.world, &told.ids[step], &shapes[OBJECTS - 1 - step], 1));
        note_objects(sum, told.world);
        step_and_note(sum, told.world);
    }
    carom_world_destroy(told.world);
}

static void world_separation(digest *sum, const carom_options *options) {
    static story told;
    carom_geometry shapes[OBJECTS];
    carom_pair ids[SET_SIZE];
    carom_separation separations[SET_SIZE];
    begin(&told, options);
    for (uint32_t object = 0; object < OBJECTS; object++)
        shapes[object] = one_of(&sample_at(object / SET_SIZE % SAMPLES)->a, object % SHAPES, object % SET_SIZE);
    for (uint32_t i = 0; i < SET_SIZE; i++) {
        ids[i].a = told.ids[draw_below(&told.seed, OBJECTS)];
        ids[i].b = told.ids[draw_below(&told.seed, OBJECTS)];
    }
    must(carom_world_put_each(told.world, told.ids, shapes, OBJECTS));
    must(carom_world_sync_queries(told.world));
    must(carom_world_separation(told.world, (carom_pairs){ids, SET_SIZE}, separations));
    note_words(sum, separations, sizeof separations / 4);
    carom_world_destroy(told.world);
}

const golden_case world_cases[] = {
    OPTIONS_CASE(world_step),      OPTIONS_CASE(world_queries),    OPTIONS_CASE(world_digest),
    OPTIONS_CASE(world_snapshots), OPTIONS_CASE(world_recording),  OPTIONS_CASE(world_filters),
    OPTIONS_CASE(world_put_each),  OPTIONS_CASE(world_separation), {NULL, NULL, NULL}};
