/* A ball rolls through a crate. */
#include <carom/carom.h>
#include <stdio.h>

int main(void) {
    carom_world *world;
    if (carom_world_create(NULL, &world) != CAROM_OK) return 1;

    const uint32_t crate = 1, ball = 2; /* ids are yours to choose */
    const carom_geometry box = {CAROM_SHAPE_AABB, {.aabb = {{-1, -1, -1}, {1, 1, 1}}}};
    if (carom_world_put_each(world, &crate, &box, 1) != CAROM_OK) return 1;

    for (int frame = 0; frame < 6; frame++) {
        const float x = (float)frame - 3;
        const carom_geometry sphere = {CAROM_SHAPE_SPHERE, {.sphere = {x, 0, 0, 0.5f}}};
        if (carom_world_put_each(world, &ball, &sphere, 1) != CAROM_OK) return 1;

        carom_events events;
        if (carom_world_step(world, &events) != CAROM_OK) return 1;
        printf("x = %2.0f: %zu enter, %zu stay, %zu exit\n", x, events.enter.count, events.stay.count,
               events.exit.count);
    }
    carom_world_destroy(world);
}
