/* A user's program. It is valid C99 and C++11. */
#include <carom/carom.h>
#include <stdio.h>

int main(void) {
    const uint32_t ids[] = {7, 8, 9};
    const float x[] = {0, 20, 3}, y[] = {0, 0, 4}, radius[] = {2, 1, 3};
    const carom_spheres balls = {x, y, NULL, radius, 3};
    carom_world *world;
    carom_events events;
    if (carom_world_create(NULL, &world) != CAROM_OK) return 1;
    if (carom_world_put_spheres(world, ids, &balls) != CAROM_OK || carom_world_step(world, &events) != CAROM_OK)
        return 1;
    for (size_t k = 0; k < events.enter.count; k++)
        printf("carom %s: %u touches %u\n", carom_version(), (unsigned)events.enter.items[k].a,
               (unsigned)events.enter.items[k].b);
    carom_world_destroy(world);
    return 0;
}
