/* A player walks over coins and through a zone. A trigger is any object whose events the game does not answer with a
 * push. The matrix keeps out the pairs that nobody wants, such as a coin in the zone, at no cost. */
#include "check.h"

enum { PLAYER, COINS, ZONES }; /* layers */
enum { PLAYER_ID = 0, ZONE_ID = 1, FIRST_COIN_ID = 100 };

static void put_rectangle(carom_world *world, uint32_t id, uint32_t layer, float left, float right) {
    const carom_geometry rectangle = {CAROM_SHAPE_AABB, {.aabb = {{left, 0, 0}, {right, 1, 0}}}};
    check(carom_world_put_each(world, &id, &rectangle, 1));
    check(carom_world_set_layer(world, &id, 1, layer));
}

int main(void) {
    carom_world *world;
    check(carom_world_create(NULL, &world));
    check(carom_world_set_layers_collide(world, COINS, COINS, false));
    check(carom_world_set_layers_collide(world, COINS, ZONES, false));

    put_rectangle(world, ZONE_ID, ZONES, 4.5f, 7.5f);
    for (uint32_t coin = 0; coin < 4; coin++)
        put_rectangle(world, FIRST_COIN_ID + coin, COINS, 2.2f + 4 * (float)coin, 2.4f + 4 * (float)coin);

    for (int x = 0; x <= 8; x++) {
        put_rectangle(world, PLAYER_ID, PLAYER, (float)x, (float)x + 1);
        carom_events events;
        check(carom_world_step(world, &events));

        for (size_t i = 0; i < events.exit.count; i++)
            if (events.exit.items[i].b == ZONE_ID) printf("x = %d: leaves the zone\n", x);
        for (size_t i = 0; i < events.enter.count; i++) {
            const uint32_t other = events.enter.items[i].b;
            if (other == ZONE_ID) {
                printf("x = %d: enters the zone\n", x);
            } else {
                printf("x = %d: takes coin %u\n", x, (unsigned)other);
                check(carom_world_remove(world, &other, 1)); /* editing while reading events is safe */
            }
        }
    }

    /* A query sees only the layers in its mask. This short form suits one ray that needs no normal. */
    carom_ray_hit hit;
    check(carom_world_raycast_closest(world, (carom_ray){{0, 0.5f, 0}, {1, 0, 0}, 100}, 1U << COINS, &hit));
    printf("the next coin is %u, at x = %.1f\n", (unsigned)hit.id, hit.t);
    carom_world_destroy(world);
}
