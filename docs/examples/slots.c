/* Data that lives as long as a pair does, without a hash map: here, how long each contact has lasted. */
#include "check.h"

#include <string.h>

typedef struct contact {
    int first_frame, frames;
} contact;

int main(void) {
    carom_world *world;
    check(carom_world_create(NULL, &world));
    contact *contacts = NULL;
    uint32_t room = 0;

    /* The first circle passes the other three. */
    const uint32_t ids[] = {7, 20, 30, 40};
    float x[] = {0, 3, 5, 10};
    const float y[] = {0, 1.5f, -1.9f, 0.5f}, radius[] = {1, 1, 1, 1};
    for (int frame = 0; frame < 28; frame++) {
        x[0] = 0.5f * (float)frame;
        check(carom_world_put_spheres(world, ids, &(carom_spheres){x, y, NULL, radius, 4}));
        carom_events events;
        carom_slots slots;
        check(carom_world_step(world, &events));
        check(carom_world_slots(world, &slots));

        if (!contacts || slots.limit > room) {
            const uint32_t more = slots.limit + 1;
            contact *const grown = realloc(contacts, (room + more) * sizeof *contacts);
            if (!grown) exit(EXIT_FAILURE);
            memset(grown + room, 0, more * sizeof *grown);
            contacts = grown;
            room += more;
        }
        for (size_t i = 0; i < events.exit.count; i++) {
            const contact *const ended = &contacts[slots.exit[i]];
            printf("%u and %u touched from frame %d, for %d frames, in slot %u\n", (unsigned)events.exit.items[i].a,
                   (unsigned)events.exit.items[i].b, ended->first_frame, ended->frames, (unsigned)slots.exit[i]);
        }
        for (size_t i = 0; i < events.enter.count; i++)
            contacts[slots.enter[i]] = (contact){frame, 1};
        for (size_t i = 0; i < events.stay.count; i++)
            contacts[slots.stay[i]].frames++;
    }
    free(contacts);
    carom_world_destroy(world);
}
