/* Edits in the very step in which a kept candidate begins or ceases to touch. The model test seldom meets these while
 * every awake object is held. */
#include "stage.h"

enum { CRATES = 64, FIRST_WALL = CRATES, FIRST_TURN = 3, LAST_TURN = 12 };

typedef enum edit { NUDGE, JUMP, REMOVE, REPLACE, SPOIL, FILTER, EDITS } edit;

typedef struct yard {
    carom_world *world;
    bool meets;    /* the crates creep towards their walls, or else out of them */
    uint32_t turn; /* the frame in which they meet or part */
} yard;

/* Each crate has a row of its own, with a wall from x = 1 on. */
static carom_aabb box_at(const yard *scene, uint32_t id, uint32_t frame) {
    const float past_turn = ((float)frame - (float)scene->turn + 0.5f) / 256, y = (float)(id % CRATES * 3);
    const float x = id >= FIRST_WALL ? 1 : scene->meets ? past_turn : -past_turn;
    return (carom_aabb){{x, y, 0}, {x + 1, y + 1, 1}};
}

static void make_edit(const yard *scene, uint32_t id, edit kind) {
    carom_aabb box = box_at(scene, id, scene->turn);
    if (kind == NUDGE) box.max[2] += 0x1p-8f;
    if (kind == JUMP) box.max[2] = box.min[2] = 9;
    if (kind == SPOIL) box.min[2] = NAN;
    if (kind == REMOVE || kind == REPLACE) remove_one(scene->world, id);
    if (kind != REMOVE) put_box(scene->world, id, box);
    if (kind == FILTER) assert_ok(carom_world_set_mask(scene->world, &id, 1, 1, 0));
}

static void play(yard scene, uint32_t edited, edit kind, bool syncs) {
    scene.world = create_world(NULL);
    for (uint32_t frame = 0; frame <= scene.turn; frame++) {
        for (uint32_t id = 0; id < 2 * CRATES; id++)
            put_box(scene.world, id, box_at(&scene, id, frame));
        if (frame < scene.turn) step_world(scene.world);
    }
    make_edit(&scene, edited, kind);
    if (syncs) assert_ok(carom_world_sync_queries(scene.world));
    const uint32_t lost = kind != NUDGE && kind != REPLACE;
    assert_step(scene.world, scene.meets ? CRATES - lost : 0, 0, scene.meets ? 0 : CRATES);
    assert_step(scene.world, 0, scene.meets ? CRATES - lost : 0, 0);
    carom_world_destroy(scene.world);
}

static void play_every_edit(uint32_t edited) {
    for (uint32_t turn = FIRST_TURN; turn <= LAST_TURN; turn++)
        for (edit kind = 0; kind < EDITS; kind++)
            for (uint32_t way = 0; way < 4; way++)
                play((yard){NULL, way % 2, turn}, edited, kind, way / 2);
}

TEST(a_held_object_that_is_edited_as_it_meets_or_leaves_a_still_one_gives_each_event_once) { play_every_edit(5); }

TEST(a_still_object_that_is_edited_as_a_held_one_meets_or_leaves_it_gives_each_event_once) {
    play_every_edit(FIRST_WALL + 5);
}

TEST(held_objects_take_a_new_mask_that_gets_the_number_of_their_old_one) {
    enum { COUNT = 400 };
    uint32_t ids[COUNT];
    carom_world *world = create_world(NULL);
    for (uint32_t frame = 0; frame < 6; frame++) {
        for (uint32_t id = 0; id < COUNT; id++) {
            const float place = (float)(id - id % 2) * 3 + (float)frame / 1000;
            put_cube(world, ids[id] = id, place, place + 1);
        }
        if (frame == 0) assert_ok(carom_world_set_mask(world, ids, COUNT, 2, 1));
        if (frame < 5) assert_step(world, 0, 0, 0);
    }
    assert_ok(carom_world_set_mask(world, ids, COUNT, 1, UINT64_MAX));
    assert_ok(carom_world_sync_queries(world));
    assert_ok(carom_world_set_mask(world, ids, COUNT, 2, 2));
    assert_step(world, COUNT / 2, 0, 0);
    carom_world_destroy(world);
}

static void put_log(carom_world *world, uint32_t id, float x, float y, float length) {
    const carom_geometry log = {CAROM_SHAPE_CAPSULE, {.capsule = {{x, y, 0}, {x + length, y, 0}, 0.5f}}};
    assert_ok(carom_world_put_each(world, &id, &log, 1));
}

TEST(a_run_of_held_objects_can_be_removed_and_its_place_taken_without_harm_to_other_pairs) {
    enum { COUNT = 256, FIRST_GONE = 64, END_GONE = 128, GONE = END_GONE - FIRST_GONE, REMOVAL = 4 };
    for (uint32_t way = 0; way < 16; way++) {
        carom_world *world = create_world(NULL);
        for (uint32_t frame = 0; frame < 8; frame++) {
            put_log(world, 0, -1, 0, 4 * COUNT); /* a floor through the origin, on which all others lie */
            for (uint32_t id = 1; id < COUNT; id++) {
                const bool goes = id >= FIRST_GONE && id < END_GONE;
                const float x = (float)(id * (2 * way + 1) % COUNT * 3) + (float)frame / 1000;
                if (!goes || frame < REMOVAL) put_log(world, id, x, 0.9f, 1);
                if (goes && frame == REMOVAL) remove_one(world, id);
            }
            if (frame == REMOVAL + 2) put_log(world, COUNT, -500, -500, 1);
            const uint32_t pairs = COUNT - 1 - (frame >= REMOVAL ? GONE : 0);
            assert_step(world, frame ? 0 : pairs, frame ? pairs : 0, frame == REMOVAL ? GONE : 0);
        }
        carom_world_destroy(world);
    }
}

TEST(a_few_held_objects_that_stop_in_a_large_level_become_still) {
    enum { LEVEL = 5000, MOVERS = 50, STOP = 20 };
    carom_world *world = create_world(NULL);
    for (uint32_t frame = 0; frame < STOP + 24; frame++) {
        for (uint32_t id = 0; id < (frame == 0 ? LEVEL : frame < STOP ? MOVERS : 0); id++)
            put_cube(world, id, (float)id * 2 + (float)frame / 256, (float)id * 2 + 1);
        step_world(world);
    }
    assert_int_equal(statistics_of(world).awake, 0);
    carom_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_held_object_that_is_edited_as_it_meets_or_leaves_a_still_one_gives_each_event_once),
        cmocka_unit_test(a_still_object_that_is_edited_as_a_held_one_meets_or_leaves_it_gives_each_event_once),
        cmocka_unit_test(held_objects_take_a_new_mask_that_gets_the_number_of_their_old_one),
        cmocka_unit_test(a_run_of_held_objects_can_be_removed_and_its_place_taken_without_harm_to_other_pairs),
        cmocka_unit_test(a_few_held_objects_that_stop_in_a_large_level_become_still),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
