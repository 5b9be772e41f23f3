/* A player joins a game that is under way. The server sends a snapshot of its world, and from then on both get the same
 * events: a crate that already stands on the floor does not enter a second time. */
#include "check.h"

enum { FLOOR_ID = 1, CRATE_ID = 2, RUNNER_ID = 3 };

static void put_box(carom_world *world, uint32_t id, float left, float bottom, float right, float top) {
    const carom_geometry box = {CAROM_SHAPE_AABB, {.aabb = {{left, bottom, 0}, {right, top, 0}}}};
    check(carom_world_put_each(world, &id, &box, 1));
}

static void play(const char *who, carom_world *world, int frame) {
    const uint32_t id = RUNNER_ID;
    const float x = (float)frame;
    const carom_geometry runner = {CAROM_SHAPE_CAPSULE, {.capsule = {{x, 0.5f, 0}, {x, 1.5f, 0}, 0.5f}}};
    check(carom_world_put_each(world, &id, &runner, 1));
    carom_events events;
    uint64_t digest;
    check(carom_world_step(world, &events));
    check(carom_world_digest(world, &digest));
    printf("frame %d, %s: %zu enter, %zu stay, digest %04x\n", frame, who, events.enter.count, events.stay.count,
           (unsigned)(digest & 0xffff));
}

int main(void) {
    carom_world *server, *client;
    check(carom_world_create(NULL, &server));
    put_box(server, FLOOR_ID, -10, -1, 10, 0);
    put_box(server, CRATE_ID, 3.5f, 0, 4.5f, 1);
    play("server", server, 0);
    play("server", server, 1);

    size_t size;
    carom_world_save(server, NULL, 0, &size); /* only asks for the size */
    void *const message = malloc(size);
    check(message ? carom_world_save(server, message, size, &size) : CAROM_OUT_OF_MEMORY);

    check(carom_world_create(NULL, &client));
    check(carom_world_load(client, message, size)); /* it refuses bytes that were cut or damaged on the way */
    free(message);
    uint32_t ids[8], count;
    check(carom_world_list(client, ids, 8, &count));
    printf("the client joins, and has %u objects\n", (unsigned)count);

    for (int frame = 2; frame < 4; frame++) {
        play("server", server, frame);
        play("client", client, frame);
    }
    carom_world_destroy(server);
    carom_world_destroy(client);
}
