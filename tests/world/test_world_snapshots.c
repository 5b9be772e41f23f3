/* Snapshots as bytes. The model test saves and loads at every moment. */
#include "edited_snapshot.h"
#include "stage.h"

static uint32_t slot_of(carom_pairs pairs, const uint32_t *slots, uint32_t a, uint32_t b) {
    for (size_t i = 0; i < pairs.count; i++)
        if (pairs.items[i].a == a && pairs.items[i].b == b) return slots[i];
    return UINT32_MAX;
}

TEST(the_stored_snapshot_of_format_1_loads_with_its_edits_and_slots) {
    uint8_t bytes[STORED_SIZE];
    write_stored_snapshot(bytes);
    carom_world *world = create_world(NULL);
    assert_ok(carom_world_load(world, bytes, sizeof bytes));
    uint32_t id, found;
    assert_ok(carom_world_query_point(world, (carom_point){10, -1.25f, 0}, CAROM_ALL_LAYERS, &id, 1, &found));
    assert_true(found == 1 && id == 9);
    carom_geometry capsule;
    assert_ok(carom_world_get_geometry(world, 4, &capsule));
    assert_true(capsule.shape == CAROM_SHAPE_CAPSULE && capsule.as.capsule.b.x == 26 && capsule.as.capsule.b.y == 4);

    const carom_events events = step_world(world);
    carom_slots slots;
    assert_ok(carom_world_slots(world, &slots));
    assert_true(events.enter.count == 1 && events.stay.count == 3 && events.exit.count == 2);
    assert_int_equal(slot_of(events.exit, slots.exit, 1, 2), 0);
    assert_int_equal(slot_of(events.stay, slots.stay, 1, 3), 1);
    assert_int_equal(slot_of(events.stay, slots.stay, 4, 5), 2);
    assert_int_equal(slot_of(events.exit, slots.exit, 6, 7), 3);
    assert_int_equal(slot_of(events.stay, slots.stay, 6, 8), 4);
    assert_int_equal(slot_of(events.enter, slots.enter, 4, 9), 5);
    carom_world_destroy(world);
}

TEST(every_cut_and_every_changed_byte_is_refused_and_leaves_the_world_as_it_was) {
    uint8_t bytes[STORED_SIZE];
    write_stored_snapshot(bytes);
    test_allocator allocator = {0};
    carom_options options = {0};
    lend_allocator(&options, &allocator);
    carom_world *world = create_world(&options);
    put_cube(world, 1, 0, 1);
    put_cube(world, 2, 1, 2);
    assert_step(world, 1, 0, 0);
    const size_t calls = allocator.calls;
    for (size_t size = 0; size < STORED_SIZE; size++) {
        void *const cut = memcpy(malloc(size + !size), bytes, size);
        assert_int_equal(carom_world_load(world, cut, size), CAROM_INVALID_ARGUMENT);
        free(cut);
        bytes[size] ^= 0x10;
        assert_int_equal(carom_world_load(world, bytes, sizeof bytes), CAROM_INVALID_ARGUMENT);
        bytes[size] ^= 0x10;
    }
    assert_int_equal(allocator.calls, calls);
    assert_step(world, 0, 1, 0);
    carom_world_destroy(world);
}

TEST(a_later_format_and_too_many_pairs_get_their_own_status) {
    uint8_t bytes[STORED_SIZE];
    write_stored_snapshot(bytes);
    carom_world *world = create_world(&(carom_options){.max_pairs = 4});
    const uint64_t empty = digest_of(world);
    assert_int_equal(carom_world_load(world, bytes, sizeof bytes), CAROM_LIMIT_EXCEEDED);
    bytes[16] = 3;
    seal_snapshot(bytes, sizeof bytes);
    assert_int_equal(carom_world_load(world, bytes, sizeof bytes), CAROM_UNSUPPORTED);
    assert_int_equal(carom_world_load(world, NULL, 0), CAROM_INVALID_ARGUMENT);
    assert_int_equal(digest_of(world), empty);
    carom_world_destroy(world);
}

TEST(a_buffer_that_is_too_small_gets_the_size_and_no_bytes) {
    carom_world *world = create_world(NULL);
    put_cube(world, 1, 0, 1);
    size_t size = 0, again = 0;
    assert_int_equal(carom_world_save(world, NULL, 0, &size), CAROM_LIMIT_EXCEEDED);
    uint8_t *const bytes = calloc(size, 1);
    assert_int_equal(carom_world_save(world, bytes, size - 1, &again), CAROM_LIMIT_EXCEEDED);
    assert_true(again == size && bytes[0] == 0);
    assert_int_equal(carom_world_save(world, NULL, size, &again), CAROM_INVALID_ARGUMENT);
    assert_ok(carom_world_save(world, bytes, size, &again));
    assert_memory_equal(bytes, "CAROMWLD", 8);
    free(bytes);
    carom_world_destroy(world);
}

static carom_status load_with_byte(uint32_t format, uint32_t word, uint32_t byte, uint8_t value) {
    const uint32_t at = 4 * word + byte;
    return load_edited_snapshot(format, (const uint8_t[]){(uint8_t)(at >> 8), (uint8_t)at, value}, 3);
}

TEST(a_repeated_pair_and_impossible_counts_are_refused_behind_the_checksum) {
    static const struct {
        uint32_t format, slot_limit, objects, b_of_last_pair; /* the places of those words */
    } layouts[] = {{1, 9, 12, STORED_SIZE / 4 - 4}, {2, 8, 9, STORED_SIZE / 4 - 8}};
    for (size_t k = 0; k < COUNT_OF(layouts); k++) {
        const uint32_t format = layouts[k].format;
        assert_ok(load_with_byte(format, layouts[k].b_of_last_pair, 0, 7));
        assert_int_equal(load_with_byte(format, layouts[k].b_of_last_pair, 0, 8), CAROM_INVALID_ARGUMENT);
        assert_int_equal(load_with_byte(format, layouts[k].slot_limit, 3, 0xFF), CAROM_INVALID_ARGUMENT);
        assert_int_equal(load_with_byte(format, layouts[k].objects, 3, 0xFF), CAROM_INVALID_ARGUMENT);
    }
}

TEST(bytes_that_are_changed_behind_the_checksum_are_refused_or_give_a_world_that_works) {
    uint64_t seed = 1;
    uint32_t loaded = 0, refused = 0;
    for (uint32_t round = 0; round < 3 * STORED_SIZE; round++) {
        const uint32_t at = round % STORED_SIZE;
        uint8_t edits[7] = {(uint8_t)(at >> 8), (uint8_t)at};
        for (size_t i = 2; i < sizeof edits; i++)
            edits[i] = (uint8_t)(draw_bits(&seed) >> 56 >> (i % 3 == 2 ? draw_below(&seed, 8) : 0));
        const size_t count = round < 2 * STORED_SIZE ? 3 : 6 + (round % 8 == 0);
        for (uint32_t format = 1; format <= 2; format++)
            ++*(load_edited_snapshot(format, edits, count) == CAROM_OK ? &loaded : &refused);
    }
    assert_true(loaded > STORED_SIZE && refused > STORED_SIZE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stored_snapshot_of_format_1_loads_with_its_edits_and_slots),
        cmocka_unit_test(every_cut_and_every_changed_byte_is_refused_and_leaves_the_world_as_it_was),
        cmocka_unit_test(a_later_format_and_too_many_pairs_get_their_own_status),
        cmocka_unit_test(a_buffer_that_is_too_small_gets_the_size_and_no_bytes),
        cmocka_unit_test(a_repeated_pair_and_impossible_counts_are_refused_behind_the_checksum),
        cmocka_unit_test(bytes_that_are_changed_behind_the_checksum_are_refused_or_give_a_world_that_works),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
