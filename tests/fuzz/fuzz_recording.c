/* Any bytes are either refused in a message that names the file, or play to the end. Each step's edits then give a
 * world the same pairs that the step's frame has. Mutations seldom pass a checksum, so each input is also given good
 * ones, as a recording of format 2. */
#include "fuzz.h"
#include "gz_bytes.h"

#include "bench/fresh_world.h"
#include "bench/recording_formats.h"
#include "files/recording.h"
#include "scenes/world_edits.h"

#include <string.h>

#define NAME "game.carom"

static void play(const uint8_t *data, size_t size) {
    failure why = {""};
    scene_facts facts;
    recording *const source = recording_open(gz_stream_of(data, size), NAME, SCENE_MAX_FRAMES, &facts, &why);
    REQUIRE(source || strncmp(why.text, NAME ": ", strlen(NAME ": ")) == 0);
    if (!source) return;
    carom_world *world;
    REQUIRE(carom_world_create(NULL, &world) == CAROM_OK);
    for (uint32_t step = 0; step < facts.frames; step++) {
        frame shapes;
        carom_events events;
        REQUIRE(recording_next(source, &shapes, &why));
        REQUIRE(world_edits_apply(shapes.edits, world) == CAROM_OK && carom_world_step(world, &events) == CAROM_OK);
        if (shapes.edits->collide) memcpy(facts.collide, shapes.edits->collide, sizeof facts.collide);
        REQUIRE(count_pairs_afresh(&facts, shapes) == events.enter.count + events.stay.count);
    }
    carom_world_destroy(world);
    recording_close(source);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    play(data, size);
    if (size < RECORDING_HEADER_BYTES) return 0;
    uint8_t *const checked = malloc(2 * size);
    REQUIRE(checked);
    play(checked, convert_to_format_2(data, size, checked));
    free(checked);
    return 0;
}
