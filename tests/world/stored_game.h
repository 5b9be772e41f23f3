/* The game that the files in stored/ were taken from, and the events that the first release gave for it. Neither the
 * game nor a file may ever change. */
#ifndef TESTS_WORLD_STORED_GAME_H
#define TESTS_WORLD_STORED_GAME_H

#include "stage.h"

enum { GAME_OBJECTS = 96, GAME_MOVERS = 24, GAME_FRAMES = 40 };

/* When the files were made. Most objects were at rest by then. */
enum {
    RECORDED_FRAME = 22, /* the recorder was started after this frame's edits */
    STEPPED_FRAME = 24,  /* saved before this frame's edits */
    EDITED_FRAME = 28,   /* saved after them; they include removals, a new matrix and a shift */
    SYNCED_FRAME = 34    /* saved after them and a sync */
};

static inline uint32_t game_id(uint32_t object) { return object * UINT32_C(2654435761); }

/* Every number is a small multiple of 1/8, and so the same on every platform. */
static inline void put_game_object(carom_world *world, uint32_t object, uint32_t frame) {
    uint64_t seed = object;
    float at[3], to[3];
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t place = draw_below(&seed, k < 2 ? 64 : 8), speed = draw_below(&seed, 3);
        at[k] = (float)((place + frame * speed) % (k < 2 ? 64 : 8)) / 8;
        to[k] = at[k] + (float)(4 + draw_below(&seed, 12)) / 8;
    }
    const float size = (to[0] - at[0]) / 2, one = 1, zero = 0, minus_one = -1;
    const carom_geometries shapes[] = {
        {CAROM_SHAPE_AABB, {.aabbs = {{at, at + 1, at + 2}, {to, to + 1, to + 2}, 1}}},
        {CAROM_SHAPE_SPHERE, {.spheres = {at, at + 1, at + 2, &size, 1}}},
        {CAROM_SHAPE_SEGMENT, {.segments = {at, at + 1, to, to + 1, 1}}},
        {CAROM_SHAPE_CAPSULE, {.capsules = {{at, at + 1, at + 2}, {to, to + 1, to + 2}, &size, 1}}},
        {CAROM_SHAPE_OBB,
         {.obbs = {{at, at + 1, at + 2},
                   {&size, &size, &one},
                   {{&zero, &one, &zero}, {&minus_one, &zero, &zero}, {&zero, &zero, &one}},
                   1}}},
        {CAROM_SHAPE_TRIANGLE, {.triangles = {{at, at + 1, at + 2}, {to, at + 1, to + 2}, {at, to + 1, to + 2}, 1}}}};
    assert_ok(carom_world_put(world, &(uint32_t){game_id(object)}, &shapes[object % COUNT_OF(shapes)]));
}

/* After frame 20, one resting object leaves in every other frame, and one is replaced under its own id. */
static inline void edit_game(carom_world *world, uint32_t frame) {
    for (uint32_t object = 0; object < (frame ? GAME_MOVERS : GAME_OBJECTS); object++) {
        const uint32_t id = game_id(object);
        put_game_object(world, object, frame);
        if (frame > 0) continue;
        set_layer(world, id, object % 5 * 7);
        if (object % 7 < 2) assert_ok(carom_world_set_group(world, &id, 1, 9));
        if (object % 11 < 3) assert_ok(carom_world_set_mask(world, &id, 1, UINT64_C(1) << object % 2 * 50, 1));
    }
    if (frame > 20 && frame % 2 == 0) {
        remove_one(world, game_id(GAME_MOVERS + frame));
        remove_one(world, game_id(GAME_MOVERS + frame + 1));
        put_game_object(world, GAME_MOVERS + frame + 1, 0);
        put_game_object(world, GAME_OBJECTS + frame, 0);
        set_layer(world, game_id(GAME_OBJECTS - frame / 2), 14);
    }
    if (frame == EDITED_FRAME) {
        assert_ok(carom_world_toggle_layers_collide(world, 7, 14));
        assert_ok(carom_world_shift(world, (carom_vector){0.5f, -0.25f, 0}));
    }
    if (frame == SYNCED_FRAME) assert_ok(carom_world_sync_queries(world));
}

/* No order changes these. `slots` covers the pairs that touched before the step: those that stay or exit. */
typedef struct frame_digests {
    uint64_t events, slots;
} frame_digests;

static inline uint64_t sum_pairs(carom_pairs pairs, const uint32_t *slots, uint64_t salt) {
    uint64_t sum = 0;
    for (size_t i = 0; i < pairs.count; i++) {
        uint64_t key = (uint64_t)pairs.items[i].a << 32 | pairs.items[i].b;
        key = draw_bits(&key) + salt + (slots ? (uint64_t)slots[i] << 8 : 0);
        sum += draw_bits(&key);
    }
    return sum;
}

static inline frame_digests digest_frame(const carom_world *world, carom_events events) {
    carom_slots slots;
    assert_ok(carom_world_slots(world, &slots));
    return (frame_digests){sum_pairs(events.enter, NULL, 0) + sum_pairs(events.stay, NULL, 1) +
                               sum_pairs(events.exit, NULL, 2),
                           sum_pairs(events.stay, slots.stay, 1) + sum_pairs(events.exit, slots.exit, 2)};
}

/* Checks a step of a world that was loaded just before first_frame. A later release may give new pairs other slots. */
static inline void check_game_frame(const carom_world *world, carom_events events, uint32_t frame,
                                    uint32_t first_frame) {
    static const frame_digests of_release[GAME_FRAMES - RECORDED_FRAME] = {
        {0xFBF75EEE63FACFB4, 0x15993D5A399F65FF}, {0x5C4B97CE28EB7C72, 0x917B104946EA56D3},
        {0x7E0F0696C56A62B8, 0x759A3525ADD051AF}, {0xC903BDCC2DF55B71, 0x98480D8FFF146F72},
        {0xEBBE3F26A6D31AFC, 0x914AB1478B664D69}, {0x2053D60D83722487, 0x21CFE1AF6FF56CC1},
        {0x790DBE40D4F7E87A, 0xAB7E41512518AD69}, {0x9F45014452E034CA, 0x109EFED0FBE98CF9},
        {0x3B08C3F5FE59C2F5, 0xBCE244512CA8B809}, {0x790445D57BB21B08, 0xE4C7403C95253A0D},
        {0x7B1120839700E56B, 0x7BBEA7A5535BBA95}, {0xDFCABFF4EA3EA4DD, 0xAD3876BC91BDC324},
        {0xEA8F127D818475D5, 0x1F9CD48EC210467D}, {0xE7323BFCC340E75E, 0x79A011D886FBF554},
        {0xD6AF6CF25CF8C57F, 0xEE80D300D3A0A656}, {0xF806512EDEDF10C1, 0x35FEE622F5B5270A},
        {0x4B4250CA4E64154C, 0x9F25F74294DCEB66}, {0x8E3B2F1FD38D160F, 0xFB96B6E84A1AFAC7},
    };
    const frame_digests found = digest_frame(world, events), expected = of_release[frame - RECORDED_FRAME];
    assert_int_equal(found.events, expected.events);
    if (frame == first_frame) assert_int_equal(found.slots, expected.slots);
}

#endif
