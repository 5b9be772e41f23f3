/* The edits of a slow scene, in which the world holds most objects in fat boxes and keeps their candidates. */
#ifndef TESTS_WORLD_MODEL_MOTION_H
#define TESTS_WORLD_MODEL_MOTION_H

#include "model_edits.h"

enum { FRAMES_PER_TURN = 24 };

/* Every object is there from the start, and some have filters. */
static inline void fill_scene(model *run) {
    uint32_t indices[MOST_OBJECTS];
    thing *given = calloc(run->scene.objects, sizeof *given);
    for (uint32_t i = 0; i < run->scene.objects; i++) {
        indices[i] = i;
        given[i] = (thing){.id = run->truth->edited.things[i].id, .kind = draw_kind(run)};
        draw_shape(&run->choices.seed, &run->scene, given[i].kind, 1.2f, given[i].shape);
    }
    put_listed(run, indices, given, run->scene.objects, BY_EACH);
    free(given);
    for (uint32_t round = choose(&run->choices, 4); round > 0; round--) {
        relayer_some(run);
        regroup_some(run);
        remask_some(run);
    }
}

/* A power of two, so that shapes which just touched do so again on the way back. It is a small share of the middle side
 * of the bounds, by which the world judges speed. */
static inline float creeping_speed(const thing *it) {
    const carom_aabb box = bounds_of_thing(it);
    const float x = box.max[0] - box.min[0], y = box.max[1] - box.min[1], z = box.max[2] - box.min[2];
    const float size = fmaxf(fminf(x, y), fminf(fmaxf(x, y), z));
    return size > 0 && size < INFINITY ? ldexpf(1, ilogbf(size) - 6) : 0;
}

/* Each object goes to and fro in a direction of its own. */
static inline void advance(const model *run, uint32_t index, thing *it) {
    const float speed = run->paces[index] == RUNS ? 0.5f : creeping_speed(it);
    const float forward = (run->frames + index) / FRAMES_PER_TURN % 2 ? speed : -speed;
    const float offset[3] = {forward * ((float)(index % 3) - 1), forward * ((float)(index / 3 % 3) - 1),
                             run->scene.is_flat ? 0 : forward * ((float)(index / 9 % 3) - 1)};
    move_thing(it, offset);
}

/* One frame's motion. Objects that stand are put unchanged, or left out. */
static inline void move_all(model *run, put_call call, bool puts_standing) {
    uint32_t indices[MOST_OBJECTS], count = 0;
    thing *given = calloc(run->scene.objects, sizeof *given);
    for (uint32_t i = 0; i < run->scene.objects; i++) {
        thing it = run->truth->edited.things[i];
        if (!it.life || (run->paces[i] == STANDS && !puts_standing)) continue;
        if (run->paces[i] != STANDS) advance(run, i, &it);
        indices[count] = i;
        given[count++] = it;
    }
    put_listed(run, indices, given, count, call);
    free(given);
    run->frames++;
}

/* Only a few run, since the world holds nothing if many do. */
static inline void change_paces(model *run) {
    uint32_t indices[MOST_OBJECTS];
    const uint32_t count = choose_objects(run, indices);
    const pace chosen = (pace)choose(&run->choices, count > 3 + run->scene.objects / 12 ? RUNS : RUNS + 1);
    for (uint32_t i = 0; i < count; i++)
        run->paces[indices[i]] = chosen;
}

/* About its first point, or its centre. */
static inline void scale_thing(thing *it, float factor) {
    const uint32_t axes = it->kind == CAROM_SHAPE_SEGMENT ? 2 : 3;
    const bool is_centred = it->kind == CAROM_SHAPE_SPHERE || it->kind == CAROM_SHAPE_OBB;
    for (uint32_t k = axes; k < (it->kind == CAROM_SHAPE_OBB ? 6 : fields_of_kind(it->kind)); k++) {
        const float from = is_centred || (it->kind == CAROM_SHAPE_CAPSULE && k == 6) ? 0 : it->shape[k % axes];
        it->shape[k] = from + (it->shape[k] - from) * factor;
    }
}

/* Objects grow or shrink where they are, within their fat boxes or beyond. The last two factors make them invalid, and
 * a box that is turned inside out by so little still lies in its fat box. */
static inline void resize_some(model *run) {
    static const float factors[] = {1.03125f, 0.96875f, 1.03125f, 0.5f, 2, 1.25f, -0.03125f, NAN};
    uint32_t indices[MOST_OBJECTS];
    const uint32_t count = choose_objects(run, indices);
    const float factor = factors[choose(&run->choices, count > 8 ? 6 : 8)];
    for (uint32_t i = 0; i < count; i++) {
        thing it = run->truth->edited.things[indices[i]];
        if (run->scene.is_flat && isnan(factor))
            it.shape[0] = NAN; /* z stays 0 */
        else
            scale_thing(&it, factor);
        if (it.life) put_listed(run, &indices[i], &it, 1, BY_ARRAYS);
    }
}

/* A new object takes the id, the shape and most likely the index of each old one. */
static inline void replace_some(model *run) {
    uint32_t indices[MOST_OBJECTS];
    for (uint32_t i = choose_objects(run, indices); i-- > 0;) {
        const thing old = run->truth->edited.things[indices[i]];
        if (!old.life) continue;
        CALL_OK(run, carom_world_remove(run->world, &old.id, 1));
        run->truth->edited.things[indices[i]].life = 0;
        put_listed(run, &indices[i], &old, 1, BY_EACH);
    }
}

#endif
