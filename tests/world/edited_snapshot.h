/* Edits the stored snapshot behind its checksum, and loads it. The loader must refuse it, or else give a world that
 * works. The fuzzer and a seeded test share this. */
#ifndef TESTS_WORLD_EDITED_SNAPSHOT_H
#define TESTS_WORLD_EDITED_SNAPSHOT_H

#include "../pairs/event_model.h"
#include "../support/allocator.h"
#include "stored_snapshot.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Gives bytes the right size field and checksum. There are at least 24. */
static inline void seal_snapshot(uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < 8; i++)
        bytes[8 + i] = (uint8_t)((uint64_t)size >> 8 * i);
    const uint64_t checksum = XXH3_64bits(bytes, size - 8);
    for (size_t i = 0; i < 8; i++)
        bytes[size - 8 + i] = (uint8_t)(checksum >> 8 * i);
}

static inline void use_loaded_world(carom_world *world, bool syncs) {
    uint32_t ids[32], found;
    carom_events events;
    carom_ray_hit hit;
    for (int frame = 0; frame < 3; frame++) {
        if (syncs) REQUIRE(carom_world_sync_queries(world) == CAROM_OK);
        REQUIRE(carom_world_query_aabb(world, (carom_aabb){{-99, -99, -99}, {99, 99, 99}}, CAROM_ALL_LAYERS, ids, 32,
                                       &found) == CAROM_OK);
        REQUIRE(carom_world_raycast_closest(world, (carom_ray){{-9, 1, 0}, {1, 0, 0}, 99}, CAROM_ALL_LAYERS, &hit) ==
                CAROM_OK);
        REQUIRE(carom_world_step(world, &events) == CAROM_OK);
        REQUIRE(frame != 1 || carom_world_trim(world) == CAROM_OK);
    }
    REQUIRE(carom_world_list(world, ids, 32, &found) == CAROM_OK && found <= 32);
    REQUIRE(carom_world_remove(world, ids, found) == CAROM_OK && carom_world_step(world, &events) == CAROM_OK);
    REQUIRE(events.enter.count + events.stay.count == 0);
}

/* The stored snapshot as it is, or as it is saved again in format 2, which is shorter. Returns its size. */
static inline size_t write_in_format(uint32_t format, uint8_t bytes[STORED_SIZE]) {
    size_t size = STORED_SIZE;
    write_stored_snapshot(bytes);
    if (format == 1) return size;
    carom_world *world;
    REQUIRE(carom_world_create(NULL, &world) == CAROM_OK && carom_world_load(world, bytes, size) == CAROM_OK);
    REQUIRE(carom_world_save(world, bytes, STORED_SIZE, &size) == CAROM_OK && bytes[16] == format);
    carom_world_destroy(world);
    return size;
}

/* Each three bytes are an edit: two choose a byte of the snapshot, and the third is its new value. A byte left over
 * cuts that many words off the end. Returns the status of the load. */
static inline carom_status load_edited_snapshot(uint32_t format, const uint8_t *edits, size_t count) {
    uint8_t whole[STORED_SIZE];
    const size_t whole_size = write_in_format(format, whole);
    for (size_t i = 0; i + 3 <= count; i += 3)
        whole[(edits[i] * 256U + edits[i + 1]) % whole_size] = edits[i + 2];
    const size_t size = whole_size - (count % 3 == 1 ? edits[count - 1] % (whole_size / 4 - 6) * 4U : 0);
    uint8_t *const bytes = memcpy(malloc(size), whole, size);
    seal_snapshot(bytes, size);

    test_allocator allocator = {0};
    carom_options options = {.size = sizeof options};
    lend_allocator(&options, &allocator);
    carom_world *world;
    REQUIRE(carom_world_create(&options, &world) == CAROM_OK);
    const carom_status status = carom_world_load(world, bytes, size);
    REQUIRE(status == CAROM_OK || status == CAROM_INVALID_ARGUMENT || status == CAROM_UNSUPPORTED);
    REQUIRE(allocator.peak_bytes < 1 << 17);
    use_loaded_world(world, count % 2);
    carom_world_destroy(world);
    REQUIRE(allocator.bytes == 0);
    free(bytes);
    return status;
}

#endif
