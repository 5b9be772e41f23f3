/* Snapshots that earlier releases saved. The number in a file's name is its format. */
#include "stored_game.h"

#include <stdio.h>

static carom_world *load_stored(const char *path) {
    static uint8_t bytes[1 << 16];
    FILE *const stream = fopen(path, "rb");
    assert_non_null(stream);
    const size_t size = fread(bytes, 1, sizeof bytes, stream);
    assert_int_equal(fclose(stream), 0);
    carom_world *const world = create_world(NULL);
    assert_ok(carom_world_load(world, bytes, size));
    return world;
}

/* A world that has played the game itself, up to the edits of that frame. */
static carom_world *play_until(uint32_t end) {
    carom_world *const world = create_world(NULL);
    for (uint32_t frame = 0; frame < end; frame++) {
        edit_game(world, frame);
        step_world(world);
    }
    return world;
}

typedef struct object_facts {
    carom_object object;
    carom_geometry geometry;
    uint64_t category, mask;
} object_facts;

typedef struct world_facts {
    uint32_t ids[2 * GAME_OBJECTS], count;
    object_facts objects[2 * GAME_OBJECTS];
    uint32_t seen[2 * GAME_OBJECTS], seen_count; /* by a query, which knows nothing of pending edits */
    bool collides[CAROM_LAYER_COUNT][CAROM_LAYER_COUNT];
} world_facts;

static void read_facts(const carom_world *world, world_facts *out) {
    memset(out, 0, sizeof *out);
    assert_ok(carom_world_list(world, out->ids, COUNT_OF(out->ids), &out->count));
    for (uint32_t i = 0; i < out->count; i++) {
        assert_ok(carom_world_get_object(world, out->ids[i], &out->objects[i].object));
        assert_ok(carom_world_get_geometry(world, out->ids[i], &out->objects[i].geometry));
        assert_ok(carom_world_get_mask(world, out->ids[i], &out->objects[i].category, &out->objects[i].mask));
    }
    assert_ok(carom_world_query_aabb(world, (carom_aabb){{0, 0, 0}, {5, 9, 9}}, CAROM_ALL_LAYERS, out->seen,
                                     COUNT_OF(out->seen), &out->seen_count));
    for (uint32_t a = 0; a < CAROM_LAYER_COUNT; a++)
        for (uint32_t b = 0; b < CAROM_LAYER_COUNT; b++)
            assert_ok(carom_world_get_layers_collide(world, a, b, &out->collides[a][b]));
}

static void check_stored(const char *path, uint32_t first_frame) {
    static world_facts found, expected;
    carom_world *const loaded = load_stored(path), *const twin = play_until(first_frame);
    if (first_frame == STEPPED_FRAME) assert_int_equal(digest_of(loaded), digest_of(twin));
    if (first_frame == STEPPED_FRAME) edit_game(loaded, first_frame);
    edit_game(twin, first_frame);
    read_facts(loaded, &found);
    read_facts(twin, &expected);
    assert_memory_equal(&found, &expected, sizeof found);

    /* Format 1 holds what a sync took from the digest, as a sum of hashes that have since been replaced. */
    if (first_frame != SYNCED_FRAME) assert_int_equal(digest_of(loaded), digest_of(twin));
    for (uint32_t frame = first_frame; frame < GAME_FRAMES; frame++) {
        if (frame > first_frame) edit_game(loaded, frame);
        if (frame > first_frame) edit_game(twin, frame);
        check_game_frame(loaded, step_world(loaded), frame, first_frame);
        step_world(twin);
        assert_int_equal(digest_of(loaded), digest_of(twin));
    }
    carom_world_destroy(loaded);
    carom_world_destroy(twin);
}

TEST(a_snapshot_of_format_1_with_resting_objects_gives_the_events_and_slots_of_its_release) {
    FOR_EACH_TARGET check_stored(STORED "/stepped-1.snapshot", STEPPED_FRAME);
}

TEST(a_snapshot_of_format_1_keeps_its_pending_edits_removals_matrix_and_shift) {
    FOR_EACH_TARGET check_stored(STORED "/edited-1.snapshot", EDITED_FRAME);
}

TEST(a_snapshot_of_format_1_that_was_saved_after_a_sync_has_the_right_digest_from_its_next_step) {
    FOR_EACH_TARGET check_stored(STORED "/synced-1.snapshot", SYNCED_FRAME);
}

TEST(a_snapshot_of_format_2_keeps_its_pending_edits_and_gives_the_same_events_and_slots) {
    FOR_EACH_TARGET check_stored(STORED "/edited-2.snapshot", EDITED_FRAME);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_snapshot_of_format_1_with_resting_objects_gives_the_events_and_slots_of_its_release),
        cmocka_unit_test(a_snapshot_of_format_1_keeps_its_pending_edits_removals_matrix_and_shift),
        cmocka_unit_test(a_snapshot_of_format_1_that_was_saved_after_a_sync_has_the_right_digest_from_its_next_step),
        cmocka_unit_test(a_snapshot_of_format_2_keeps_its_pending_edits_and_gives_the_same_events_and_slots),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
