/* Records two minutes of a level into the file that it is given. 20,000 crates rest on a floor, a few players walk
 * above them, and a bullet comes and goes in each frame. Near the end, a blast covers the level for one frame. */
#include <carom/carom.h>

#include <stdio.h>
#include <stdlib.h>

enum { CRATES = 20000, ROW = 200, FLOOR = CRATES, FIRST_PLAYER, PLAYERS = 8, BLAST = 99999, FIRST_BULLET };
enum { FRAMES = 7200, BLAST_FRAME = 7000 };

static bool write_to_file(void *file, const void *bytes, size_t size) { return fwrite(bytes, 1, size, file) == size; }

static void must(carom_status status) {
    if (status != CAROM_OK) abort();
}

static void put_box(carom_world *world, uint32_t id, carom_aabb box) {
    must(carom_world_put_each(world, &id, &(carom_geometry){CAROM_SHAPE_AABB, .as.aabb = box}, 1));
}

static void put_sphere(carom_world *world, uint32_t id, carom_sphere sphere) {
    must(carom_world_put_each(world, &id, &(carom_geometry){CAROM_SHAPE_SPHERE, .as.sphere = sphere}, 1));
}

/* The blast's mask leaves out the players and the bullets. */
static void play_frame(carom_world *world, uint32_t frame) {
    for (uint32_t id = FIRST_PLAYER; id < FIRST_PLAYER + PLAYERS; id++) {
        put_sphere(world, id, (carom_sphere){(float)frame / 20, 3, 20 * (float)(id - FIRST_PLAYER), 1});
        must(carom_world_set_mask(world, &id, 1, 2, UINT64_MAX));
    }
    const uint32_t bullet = FIRST_BULLET + frame;
    put_sphere(world, bullet, (carom_sphere){(float)(frame % 400), 9, 5, 0.25f});
    must(carom_world_set_mask(world, &bullet, 1, 2, UINT64_MAX));
    if (frame > 0) must(carom_world_remove(world, &(uint32_t){bullet - 1}, 1));
    if (frame == BLAST_FRAME) {
        put_sphere(world, BLAST, (carom_sphere){200, 0, 100, 400});
        must(carom_world_set_mask(world, &(uint32_t){BLAST}, 1, 1, 1));
    }
    if (frame == BLAST_FRAME + 1) must(carom_world_remove(world, &(uint32_t){BLAST}, 1));
    carom_events events;
    must(carom_world_step(world, &events));
}

int main(int argc, char **argv) {
    FILE *const file = argc == 2 ? fopen(argv[1], "wb") : NULL;
    if (!file) return EXIT_FAILURE;
    carom_world *world;
    must(carom_world_create(NULL, &world));
    must(carom_world_set_recorder(world, write_to_file, file));
    put_box(world, FLOOR, (carom_aabb){0, -1, 0, 400, 0, 200});
    for (uint32_t id = 0; id < CRATES; id++) {
        const uint32_t column = id % ROW, row = id / ROW;
        const float x = 2 * (float)column, z = 2 * (float)row;
        put_box(world, id, (carom_aabb){x, 0, z, x + 1, 1, z + 1});
    }
    for (uint32_t frame = 0; frame < FRAMES; frame++)
        play_frame(world, frame);
    carom_world_destroy(world);
    return fclose(file) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
