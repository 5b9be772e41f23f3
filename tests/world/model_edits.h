/* The model's edits. */
#ifndef TESTS_WORLD_MODEL_EDITS_H
#define TESTS_WORLD_MODEL_EDITS_H

#include "model_state.h"

/* Lists objects by their index in the oracle: a few, a scattering with repeats, a run, or all. */
static inline uint32_t choose_objects(model *run, uint32_t indices[MOST_OBJECTS]) {
    const bool takes_few = is_slow(run) && run->frames > 0 && choose(&run->choices, 3) != 0;
    const uint32_t objects = run->scene.objects, kind = choose(&run->choices, takes_few ? 4 : 8);
    const uint32_t first = kind == 7 ? 0 : choose(&run->choices, objects);
    const uint32_t count = kind == 7 ? objects
                                     : choose(&run->choices, kind < 4    ? 4
                                                             : kind == 6 ? objects
                                                                         : objects / 6 + 2);
    for (uint32_t i = 0; i < count; i++)
        indices[i] = kind < 5 && i > 0 ? draw_below(&run->choices.seed, objects) : (first + i) % objects;
    return count;
}

enum { THIRD_AXIS = 12 }; /* its first field in an oriented box */

/* They are all of one kind. The arrays have the exact size, so that ASan sees a read past one. */
static inline carom_status put_things(carom_world *world, const thing *things, uint32_t count, bool is_strided,
                                      bool omits_z) {
    const carom_shape kind = count ? things->kind : CAROM_SHAPE_AABB;
    is_strided = is_strided && kind <= CAROM_SHAPE_SPHERE;
    omits_z = omits_z && kind != CAROM_SHAPE_SEGMENT;
    uint32_t *ids = malloc(count * sizeof *ids + !count);
    float *arrays[MOST_FIELDS];
    const float *in[MOST_FIELDS];
    for (uint32_t k = 0; k < fields_of_kind(kind); k++) {
        arrays[k] = malloc(count * sizeof(float) + !count);
        for (uint32_t i = 0; i < count; i++) {
            memcpy(&arrays[k][i], &things[i].shape[k], sizeof(float));
            ids[i] = things[i].id;
        }
        const bool is_of_z = k % 3 == 2 || k >= THIRD_AXIS;
        in[k] = omits_z && is_of_z ? NULL : is_strided ? &things->shape[k] : arrays[k];
    }
    const carom_geometries view = view_of_arrays(kind, in, count);
    const carom_status status =
        !is_strided ? carom_world_put(world, ids, &view)
        : kind == CAROM_SHAPE_SPHERE
            ? carom_world_put_spheres_strided(world, &things->id, &view.as.spheres, sizeof *things)
            : carom_world_put_aabbs_strided(world, &things->id, &view.as.aabbs, sizeof *things);
    for (uint32_t k = 0; k < fields_of_kind(kind); k++)
        free(arrays[k]);
    free(ids);
    return status;
}

/* They are of any kinds. The bytes that a shape does not use hold junk. */
static inline carom_status put_each_thing(carom_world *world, const thing *things, uint32_t count) {
    uint32_t *ids = malloc(count * sizeof *ids + !count);
    carom_geometry *shapes = malloc(count * sizeof *shapes + !count);
    for (uint32_t i = 0; i < count; i++) {
        ids[i] = things[i].id;
        memset(&shapes[i], (int)(i + count), sizeof *shapes);
        shapes[i].shape = things[i].kind;
        if (things[i].kind < KINDS)
            memcpy(&shapes[i].as, things[i].shape, fields_of_kind(things[i].kind) * sizeof(float));
    }
    const carom_status status = carom_world_put_each(world, ids, shapes, count);
    free(ids);
    free(shapes);
    return status;
}

typedef enum put_call { BY_ARRAYS, BY_STRIDES, BY_EACH, ONE_BY_ONE, PUT_CALLS } put_call;

static inline void put_in_oracle(model *run, uint32_t index, const thing *given) {
    thing *it = &run->truth->edited.things[index];
    if (!it->life) *it = (thing){.id = it->id, .life = ++run->births, .category = 1, .mask = UINT64_MAX};
    it->kind = given->kind;
    memcpy(it->shape, given->shape, sizeof it->shape);
}

/* Gives the listed objects those shapes, in as many calls as that way to put needs. */
static inline void put_listed(model *run, const uint32_t *indices, const thing *given, uint32_t count, put_call call) {
    const bool omits_z = run->scene.is_flat && draw_below(&run->choices.seed, 2);
    uint32_t first = 0;
    do {
        uint32_t end = first + (first < count);
        while (end < count && call != ONE_BY_ONE && (call == BY_EACH || given[end].kind == given[first].kind))
            end++;
        CALL_OK(run, call >= BY_EACH ? put_each_thing(run->world, given + first, end - first)
                                     : put_things(run->world, given + first, end - first, call == BY_STRIDES, omits_z));
        for (; first < end; first++)
            put_in_oracle(run, indices[first], &given[first]);
    } while (first < count);
}

static inline carom_shape draw_kind(model *run) {
    return (carom_shape)(run->scene.first_kind + draw_below(&run->choices.seed, run->scene.kinds));
}

/* One shape of an unknown kind fails the whole call. */
static inline void put_unknown_shape(model *run, thing *given, uint32_t count) {
    given[draw_below(&run->choices.seed, count)].kind = (carom_shape)(count % 2 ? KINDS : INT32_MAX);
    CALL(run, put_each_thing(run->world, given, count));
    REQUIRE(run->status == CAROM_INVALID_ARGUMENT);
    run->recheck(run);
}

/* Of the objects that are there, a chosen share gets a new shape, and the others are put as they are. */
static inline void put_some(model *run) {
    uint32_t indices[MOST_OBJECTS], kept = 0;
    const uint32_t count = choose_objects(run, indices), one_in = count > 8 && choose(&run->choices, 4) ? 60 : 1;
    const carom_shape kind = (carom_shape)(run->scene.first_kind + choose(&run->choices, run->scene.kinds));
    const put_call call = (put_call)choose(&run->choices, PUT_CALLS);
    thing *given = calloc(count + 1, sizeof *given);
    for (uint32_t i = 0; i < count; i++) {
        thing it = run->truth->edited.things[indices[i]];
        if (!it.life || draw_below(&run->choices.seed, one_in) == 0) {
            it.kind = call >= BY_EACH ? draw_kind(run) : kind;
            draw_shape(&run->choices.seed, &run->scene, it.kind, 1.2f, it.shape);
        }
        if (call < BY_EACH && it.kind != kind) continue;
        indices[kept] = indices[i];
        given[kept++] = it;
    }
    if (call == BY_EACH && kept > 0 && choose(&run->choices, 6) == 0)
        put_unknown_shape(run, given, kept);
    else
        put_listed(run, indices, given, kept, call);
    free(given);
}

static inline void move_thing(thing *it, const float offset[3]) {
    static const uint32_t position_fields[] = {6, 3, 4, 6, 3, 9};
    for (uint32_t k = 0; k < position_fields[it->kind]; k++)
        if (!isnan(it->shape[k])) it->shape[k] += offset[k % (it->kind == CAROM_SHAPE_SEGMENT ? 2 : 3)];
}

/* There and back again, so that new shapes keep meeting old ones. Far offsets round shapes together and apart. */
static inline void shift_all(model *run) {
    static const float lengths[] = {0.1f, 1, 0x1p20f, 0x1p22f, FLT_MAX};
    if (choose(&run->choices, 2)) return;
    const uint32_t choice = choose(&run->choices, 40);
    const float length = run->shifted != 0 ? -run->shifted : lengths[choice == 0 ? 4 : choice % 4];
    const float offset[3] = {length, -length / 2, run->scene.is_flat ? 0 : length / 3};
    CALL_OK(run, carom_world_shift(run->world, (carom_vector){offset[0], offset[1], offset[2]}));
    run->shifted = run->shifted != 0 ? 0 : length;
    for (thing *it = run->truth->edited.things; it < run->truth->edited.things + run->scene.objects; it++) {
        if (it->kind == CAROM_SHAPE_SEGMENT && offset[2] != 0) {
            const float *const ends = it->shape;
            memcpy(it->shape, (float[]){ends[0], ends[1], 0, ends[2], ends[3], 0, 0}, 7 * sizeof(float));
            it->kind = CAROM_SHAPE_CAPSULE;
        }
        move_thing(it, offset);
    }
}

static inline void sync_queries(model *run) {
    CALL_OK(run, carom_world_sync_queries(run->world));
    run->truth->visible = run->truth->edited;
}

typedef struct id_list {
    uint32_t ids[MOST_OBJECTS], count;
    thing *things[MOST_OBJECTS];
    bool has_unknown;
} id_list;

/* Now and then it keeps the ids that are not in the world. */
static inline void choose_ids(model *run, id_list *list) {
    uint32_t indices[MOST_OBJECTS];
    const uint32_t count = choose_objects(run, indices);
    const bool keeps_unknown = choose(&run->choices, 8) == 0;
    list->count = 0;
    list->has_unknown = false;
    for (uint32_t i = 0; i < count; i++) {
        thing *it = &run->truth->edited.things[indices[i]];
        if (!it->life && !keeps_unknown) continue;
        list->has_unknown |= !it->life;
        list->things[list->count] = it;
        list->ids[list->count++] = it->id;
    }
}

/* How many of the list the call has edited: all or none. */
static inline uint32_t count_edited(const model *run, const id_list *list, bool is_invalid) {
    REQUIRE(run->status == (is_invalid || list->has_unknown ? CAROM_INVALID_ARGUMENT : CAROM_OK));
    return run->status == CAROM_OK ? list->count : 0;
}

static inline void remove_some(model *run) {
    id_list list;
    choose_ids(run, &list);
    CALL(run, carom_world_remove(run->world, list.ids, list.count));
    for (uint32_t i = count_edited(run, &list, false); i-- > 0;)
        list.things[i]->life = 0;
}

static inline void relayer_some(model *run) {
    id_list list;
    choose_ids(run, &list);
    const uint32_t layer = choose(&run->choices, 16) == 0 ? 32 : choose(&run->choices, run->scene.layers);
    CALL(run, carom_world_set_layer(run->world, list.ids, list.count, layer));
    for (uint32_t i = count_edited(run, &list, layer == 32); i-- > 0;)
        list.things[i]->layer = layer;
}

static inline void regroup_some(model *run) {
    id_list list;
    choose_ids(run, &list);
    const uint32_t group = choose(&run->choices, list.count > 50 ? 2 : 4) * 0x55555555U;
    CALL(run, carom_world_set_group(run->world, list.ids, list.count, group));
    for (uint32_t i = count_edited(run, &list, false); i-- > 0;)
        list.things[i]->group = group;
}

/* The bits lie in both halves of the word. */
static inline uint64_t choose_mask(model *run) {
    const uint64_t bits = choose(&run->choices, 1U << run->scene.mask_bits);
    return (bits & 1) | bits >> 1 << 61;
}

static inline void remask_some(model *run) {
    if (run->scene.mask_bits == 0) return;
    id_list list;
    choose_ids(run, &list);
    const uint64_t category = choose_mask(run), mask = choose(&run->choices, 4) ? choose_mask(run) : UINT64_MAX;
    CALL(run, carom_world_set_mask(run->world, list.ids, list.count, category, mask));
    for (uint32_t i = count_edited(run, &list, false); i-- > 0;) {
        list.things[i]->category = category;
        list.things[i]->mask = mask;
    }
}

/* Between the layers of two objects, so that it matters. */
static inline void edit_matrix(model *run) {
    world_state *now = &run->truth->edited;
    const uint32_t a = now->things[choose(&run->choices, run->scene.objects)].layer;
    const uint32_t b = now->things[choose(&run->choices, run->scene.objects)].layer, kind = choose(&run->choices, 4);
    bool collides;
    CALL_OK(run, carom_world_get_layers_collide(run->world, b, a, &collides));
    REQUIRE(collides == (now->rows[a] >> b & 1));
    collides = kind == 0 ? !collides : kind > 1;
    CALL_OK(run, kind == 0 ? carom_world_toggle_layers_collide(run->world, a, b)
                           : carom_world_set_layers_collide(run->world, a, b, collides));
    now->rows[a] = (now->rows[a] & ~(1U << b)) | (uint32_t)collides << b;
    now->rows[b] = (now->rows[b] & ~(1U << a)) | (uint32_t)collides << a;
}

#endif
