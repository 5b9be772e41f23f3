/* Applies a script of every call to a world and to the oracle, and aborts where they differ. A fuzzer needs only
 * run_model_on_bytes. */
#ifndef TESTS_WORLD_MODEL_H
#define TESTS_WORLD_MODEL_H

#include "../support/schedulers.h"
#include "model_motion.h"
#include "model_queries.h"

static inline void check_sorted(carom_pairs pairs) {
    for (size_t i = 1; i < pairs.count; i++)
        REQUIRE(compare_pairs(&pairs.items[i - 1], &pairs.items[i]) < 0);
}

static inline void check_step(model *run, carom_status status, const carom_events *events, const carom_slots *slots) {
    size_t count, objects = 0;
    contact *now = list_contacts(&run->truth->edited, run->scene.objects, &count);
    REQUIRE(status == (run->options.max_pairs && count > run->options.max_pairs ? CAROM_LIMIT_EXCEEDED : CAROM_OK));
    if (status != CAROM_OK) {
        free(now);
        return;
    }
    check_events(&run->truth->events, now, count, events, slots);
    check_sorted(events->enter);
    check_sorted(events->exit);
    for (uint32_t i = 0; i < run->scene.objects; i++)
        objects += run->truth->edited.things[i].life != 0;
    carom_world_statistics statistics = {.size = sizeof statistics};
    REQUIRE(carom_world_get_statistics(run->world, &statistics) == CAROM_OK);
    REQUIRE(statistics.objects == objects && statistics.pairs == count && statistics.awake <= objects);
}

static inline void move_to_a_copy(model *run) {
    carom_world *const original = run->world;
    CALL_OK(run, carom_world_copy(run->spare, original));
    run->world = run->spare;
    run->spare = original;
}

/* From malloc, and of the exact size. */
static inline uint8_t *save_world(const carom_world *world, size_t *size) {
    REQUIRE(carom_world_save(world, NULL, 0, size) == CAROM_LIMIT_EXCEEDED);
    uint8_t *const bytes = malloc(*size);
    REQUIRE(carom_world_save(world, bytes, *size, size) == CAROM_OK);
    return bytes;
}

/* The loaded world saves the same bytes. */
static inline void move_by_a_snapshot(model *run) {
    carom_world *const original = run->world;
    size_t size, size_again;
    uint8_t *const bytes = save_world(original, &size);
    CALL_OK(run, carom_world_load(run->spare, bytes, size));
    uint8_t *const again = save_world(run->spare, &size_again);
    REQUIRE(size == size_again && memcmp(bytes, again, size) == 0);
    free(bytes);
    free(again);
    run->world = run->spare;
    run->spare = original;
}

/* A trim and a snapshot drop all of the cache, and a copy drops the holds. */
static inline void drop_cache_at_random(model *run) {
    const uint32_t turn = draw_below(&run->drop_seed, 24);
    if (turn == 0) move_to_a_copy(run);
    if (turn == 1) move_by_a_snapshot(run);
    if (turn != 2) return;
    CALL_OK(run, carom_world_trim(run->world));
}

static inline void step_once(model *run) {
    if (run->way.drops_cache) drop_cache_at_random(run);
    carom_events events;
    carom_slots slots;
    CALL(run, carom_world_step(run->world, &events));
    const carom_status status = run->status;
    REQUIRE(carom_world_slots(run->world, &slots) == CAROM_OK);
    if (run->way.checks) check_step(run, status, &events, &slots);
    if (status != CAROM_OK) return;
    run->truth->visible = run->truth->stepped = run->truth->edited;
    run->digest = fold_events(run->digest, &events, &slots);
}

/* Now and then a long pause, in which objects come to rest. */
static inline void step(model *run) {
    for (uint32_t steps = choose(&run->choices, 12) == 0 ? 17 : 1; steps > 0; steps--)
        step_once(run);
}

static inline void play_frames(model *run) {
    const uint32_t choice = choose(&run->choices, 8 * PUT_CALLS);
    for (uint32_t frames = 1 + choice / PUT_CALLS % 4; frames > 0; frames--) {
        move_all(run, (put_call)(choice % PUT_CALLS), choice < 4 * PUT_CALLS);
        step_once(run);
    }
}

/* For one step, some objects are so large that it fails if there is a limit on pairs. */
static inline void crowd_one_step(model *run) {
    enum { GIANTS = 8 };
    static const thing ball = {.kind = CAROM_SHAPE_SPHERE, .shape = {0, 0, 0, 99}},
                       box = {.kind = CAROM_SHAPE_AABB, .shape = {-99, -99, -99, 99, 99, 99}};
    uint32_t indices[GIANTS], count = 0;
    thing before[GIANTS], giants[GIANTS];
    for (uint32_t i = choose(&run->choices, run->scene.objects); i < run->scene.objects && count < GIANTS; i++) {
        if (!run->truth->edited.things[i].life) continue;
        indices[count] = i;
        before[count] = run->truth->edited.things[i];
        giants[count] = run->scene.first_kind == CAROM_SHAPE_SPHERE ? ball : box;
        giants[count++].id = run->truth->edited.things[i].id;
    }
    if (count == 0) return;
    move_all(run, BY_EACH, false);
    put_listed(run, indices, giants, count, BY_EACH);
    step_once(run);
    put_listed(run, indices, before, count, BY_EACH);
}

static inline void set_group_of_all(model *run, uint32_t group) {
    for (thing *it = run->truth->edited.things; it < run->truth->edited.things + run->scene.objects; it++) {
        if (!it->life) continue;
        CALL_OK(run, carom_world_set_group(run->world, &it->id, 1, group));
        it->group = group;
    }
}

/* While all objects are one group, the filter rejects every hit of those that jump. Then all pairs come at once. */
static inline void join_and_part(model *run) {
    set_group_of_all(run, 1);
    for (uint32_t round = 0; round < 3; round++) {
        play_frames(run);
        put_some(run);
        put_some(run);
    }
    play_frames(run);
    set_group_of_all(run, 0);
    play_frames(run);
}

/* A new world that is given the same objects, last first, has the same digest. */
static inline void compare_digests(model *run) {
    uint64_t digest, expected;
    CALL_OK(run, carom_world_digest(run->world, &digest));
    fold(run, digest);
    if (!run->way.checks) return;
    const world_state *now = &run->truth->stepped;
    carom_world *fresh;
    REQUIRE(carom_world_create(NULL, &fresh) == CAROM_OK);
    for (uint32_t i = run->scene.objects; i-- > 0;) {
        const thing *it = &now->things[i];
        if (!it->life) continue;
        REQUIRE(put_things(fresh, it, 1, false, false) == CAROM_OK);
        REQUIRE(carom_world_set_layer(fresh, &it->id, 1, it->layer) == CAROM_OK);
        REQUIRE(carom_world_set_group(fresh, &it->id, 1, it->group) == CAROM_OK);
        REQUIRE(carom_world_set_mask(fresh, &it->id, 1, it->category, it->mask) == CAROM_OK);
    }
    for (uint32_t a = 0; a < CAROM_LAYER_COUNT; a++)
        for (uint32_t b = 0; b <= a; b++)
            REQUIRE(carom_world_set_layers_collide(fresh, a, b, now->rows[a] >> b & 1) == CAROM_OK);
    carom_events events;
    REQUIRE(carom_world_step(fresh, &events) == CAROM_OK && carom_world_digest(fresh, &expected) == CAROM_OK);
    REQUIRE(digest == expected);
    carom_world_destroy(fresh);
}

static inline void save_state(model *run) {
    CALL_OK(run, carom_world_copy(run->saved, run->world));
    copy_oracle(run->saved_truth, run->truth);
}

static inline void roll_back(model *run) {
    CALL_OK(run, carom_world_copy(run->world, run->saved));
    copy_oracle(run->truth, run->saved_truth);
}

static inline void save_or_roll_back(model *run) { (choose(&run->choices, 3) ? save_state : roll_back)(run); }

/* It takes no choice, so that the script stays the same. */
static inline void resize(model *run) {
    const uint32_t turn = run->choices.calls % 24, pairs = run->options.max_pairs ? 1 : run->choices.calls;
    if (turn == 0) {
        CALL_OK(run, carom_world_trim(run->world));
    } else if (turn == 12) {
        CALL_OK(run, carom_world_reserve(run->world, 2 * run->choices.calls, pairs));
    }
}

static inline oracle *create_oracle(const setting *scene) {
    oracle *truth = calloc(1, sizeof *truth);
    for (uint32_t i = 0; i < scene->objects; i++)
        truth->edited.things[i].id = (i - 1) * scene->id_step;
    memset(truth->edited.rows, 0xFF, sizeof truth->edited.rows);
    truth->visible = truth->stepped = truth->edited;
    return truth;
}

typedef struct weighted_call {
    void (*make)(model *run);
    uint32_t weights[2]; /* how often it comes in a wild scene, and in a slow one */
} weighted_call;

static inline void make_a_call(model *run) {
    static const weighted_call calls[] = {
        {step, {8, 2}},
        {play_frames, {0, 22}},
        {join_and_part, {0, 1}},
        {crowd_one_step, {0, 2}},
        {put_some, {6, 4}},
        {change_paces, {0, 5}},
        {resize_some, {0, 3}},
        {replace_some, {0, 2}},
        {remove_some, {1, 1}},
        {relayer_some, {1, 2}},
        {regroup_some, {1, 2}},
        {remask_some, {2, 2}},
        {edit_matrix, {1, 2}},
        {shift_all, {1, 1}},
        {sync_queries, {2, 3}},
        {list_ids, {1, 1}},
        {read_back, {1, 1}},
        {query_by_category, {1, 1}},
        {query_shape, {2, 2}},
        {cast_ray, {2, 1}},
        {compare_digests, {1, 1}},
        {save_or_roll_back, {1, 1}},
    };
    const uint32_t column = is_slow(run) ? 1 : 0;
    uint32_t total = 0;
    for (size_t k = 0; k < sizeof calls / sizeof calls[0]; k++)
        total += calls[k].weights[column];
    const weighted_call *call = calls;
    for (uint32_t left = choose(&run->choices, total); left >= call->weights[column]; call++)
        left -= call->weights[column];
    call->make(run);
}

/* 0 for the default. A slow scene is full, and so needs a higher limit for most of its steps to succeed. */
static inline size_t choose_max_pairs(model *run) {
    const uint32_t pairs_each = run->choices.scene == HEAP ? 32 : 4;
    if (is_slow(run)) return choose(&run->choices, 2) ? (size_t)run->scene.objects * pairs_each : 0;
    return choose(&run->choices, 6) == 0 ? 1 + run->scene.objects / 8 : 0;
}

/* Returns a digest of every answer, order and slots included. */
static inline uint64_t run_model(script choices, run_way way, carom_options options, test_allocator *allocator) {
    model run = {.choices = choices,
                 .way = way,
                 .options = options,
                 .drop_seed = choices.seed,
                 .recheck = check_nothing_changed};
    run.scene = choose_setting(&run.choices, way.most_objects);
    run.options.max_pairs = choose_max_pairs(&run);
    lend_allocator(&run.options, allocator);
    run.truth = create_oracle(&run.scene);
    run.saved_truth = create_oracle(&run.scene);
    CALL_OK(&run, carom_world_create(&run.options, &run.saved));
    CALL_OK(&run, carom_world_create(&run.options, &run.spare));
    CALL_OK(&run, carom_world_create(&run.options, &run.world));
    if (is_slow(&run)) {
        fill_scene(&run);
        save_state(&run);
    }
    while (goes_on(&run.choices)) {
        make_a_call(&run);
        if (way.moves_to_copies) move_to_a_copy(&run);
        if (way.moves_by_snapshots) move_by_a_snapshot(&run);
        if (way.resizes) resize(&run);
    }
    carom_world_destroy(run.world);
    carom_world_destroy(run.saved);
    carom_world_destroy(run.spare);
    REQUIRE(allocator->bytes == 0 && allocator->refusals == run.failures);
    free(run.truth->events.contacts);
    free(run.saved_truth->events.contacts);
    free(run.truth);
    free(run.saved_truth);
    return run.digest;
}

/* The first bytes choose the target, an allocation to refuse, the workers, the way and the scene; the rest are the
 * script. */
static inline uint64_t run_model_on_bytes(const uint8_t *bytes, size_t size) {
    script choices = {.bytes = bytes, .size = size, .calls = size ? 200 : 0};
    REQUIRE(carom_target_use(carom_target_at(choose(&choices, 4))) == CAROM_OK);
    test_allocator allocator = {.refuse_call = choose(&choices, 256)};
    const uint32_t bits = choose(&choices, 256);
    static const uint32_t workers[] = {1, 2, 3, 8};
    uint64_t order = bits;
    carom_options options = {.size = sizeof options};
    lend_shuffled_scheduler(&options, workers[bits >> 6], &order);
    choices.scene = (scene_kind)choose(&choices, HEAP + 1);
    if (choices.scene != WILD) choices.calls /= 4;
    choices.seed = 0;
    const run_way way = {bits & 1 ? 320 : 48, true, (bits & 2) != 0, (bits & 4) != 0, (bits & 8) != 0, (bits & 16) != 0,
                         (bits & 32) != 0};
    return run_model(choices, way, options, &allocator);
}

#endif
