/* A game that records itself, if it is given a file name. It has three slow frames for carom-bench to explain:
 *
 *     ./recording game.carom && carom-bench profile game.carom
 */
#include "check.h"

enum { CRATES = 20000, ROW = 200, PLAYERS = 50, BLAST_ID = 2 * CRATES, FRAMES = 120 };
enum { SPAWN_FRAME = 30, QUAKE_FRAME = 60, BLAST_FRAME = 100 };

static bool write_to_file(void *file, const void *bytes, size_t size) { return fwrite(bytes, 1, size, file) == size; }

static void put_circle(carom_world *world, uint32_t id, float x, float y, float radius) {
    check(carom_world_put_each(world, &id, &(carom_geometry){CAROM_SHAPE_SPHERE, {.sphere = {x, y, 0, radius}}}, 1));
}

/* Crates stand on a grid. The first few are carried about by players. */
static void put_crates(carom_world *world, uint32_t first, uint32_t end, float offset) {
    for (uint32_t id = first; id < end; id++) {
        const uint32_t column = id % ROW, row = id / ROW;
        put_circle(world, id, 3 * (float)column + offset, 3 * (float)row, 1);
    }
}

static void play_frame(carom_world *world, uint32_t frame) {
    if (frame == 0) put_crates(world, 0, CRATES, 0);
    if (frame == SPAWN_FRAME) put_crates(world, CRATES, 2 * CRATES, 0);
    if (frame == QUAKE_FRAME) put_crates(world, 0, 2 * CRATES, 0.25f);
    if (frame == BLAST_FRAME) put_circle(world, BLAST_ID, 0, 0, 1000);
    put_crates(world, 0, PLAYERS, (float)(frame % 8) / 16);

    carom_events events;
    check(carom_world_step(world, &events));
    if (events.enter.count) printf("frame %u: %zu enter\n", (unsigned)frame, events.enter.count);
}

int main(int argc, char **argv) {
    carom_world *world;
    check(carom_world_create(NULL, &world));
    FILE *const file = argc > 1 ? fopen(argv[1], "wb") : NULL;
    if (argc > 1 && !file) perror(argv[1]);

    if (file) check(carom_world_set_recorder(world, write_to_file, file)); /* the one line */

    for (uint32_t frame = 0; frame < FRAMES; frame++)
        play_frame(world, frame);
    carom_world_destroy(world);
    return file && fclose(file) != 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
