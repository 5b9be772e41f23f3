/* In 2D, circles fall and roll through a map of tiles and rotated rectangles. Each frame they move freely, one call
 * finds all their contacts, and each is pushed out of whatever it has sunk into. */
#include "check.h"

enum { WIDTH = 12, HEIGHT = 3, CIRCLES = 3, MOST_CONTACTS = 8 * CIRCLES };

/* y is up, and each tile is a unit square. */
static const char map[HEIGHT][WIDTH + 1] = {"#..........#", /* y from 2 to 3 */
                                            "#......#...#", /* y from 1 to 2 */
                                            "############"};

/* A rectangle is an oriented box with no depth: a centre, a half size, and its axes. */
static const carom_obb planks[2] = {{{3, 4, 0}, {2, 0.1f, 0}, {{0.8f, -0.6f, 0}, {0.6f, 0.8f, 0}, {0, 0, 1}}},
                                    {{10, 2, 0}, {1.5f, 0.1f, 0}, {{0.6f, 0.8f, 0}, {-0.8f, 0.6f, 0}, {0, 0, 1}}}};

/* A world can hold shapes of several kinds. This one is only asked questions, so it needs no step. */
static carom_world *create_level(void) {
    carom_world *world;
    check(carom_world_create(NULL, &world));
    uint32_t id = 0;
    for (; id < 2; id++)
        check(carom_world_put_each(world, &id, &(carom_geometry){CAROM_SHAPE_OBB, {.obb = planks[id]}}, 1));
    for (int row = 0; row < HEIGHT; row++)
        for (int column = 0; column < WIDTH; column++, id++) {
            const float x = (float)column, y = (float)(HEIGHT - 1 - row);
            const carom_geometry tile = {CAROM_SHAPE_AABB, {.aabb = {{x, y, 0}, {x + 1, y + 1, 0}}}};
            if (map[row][column] == '#') check(carom_world_put_each(world, &id, &tile, 1));
        }
    check(carom_world_sync_queries(world));
    return world;
}

static int deepest_first(const void *a, const void *b) {
    const carom_proximity *const first = a, *const second = b;
    const float p = first->separation.distance, q = second->separation.distance;
    return p != q ? (p > q) - (p < q) : (first->id > second->id) - (first->id < second->id);
}

/* Each contact adds only what the deeper ones have left of its depth. So the corner of the next tile in a flat floor
 * adds nothing, and a circle rolls straight over it. */
static void push_out(const carom_bvh *level, carom_geometry circles[CIRCLES]) {
    carom_proximity contacts[MOST_CONTACTS];
    size_t found;
    check(carom_bvh_separation_batch(level, circles, CIRCLES, 0, NULL, contacts, MOST_CONTACTS, &found));
    if (found > MOST_CONTACTS) check(CAROM_LIMIT_EXCEEDED); /* a game would grow its array, and ask again */
    qsort(contacts, found, sizeof *contacts, deepest_first);

    carom_vector pushes[CIRCLES] = {{0, 0, 0}};
    for (const carom_proximity *contact = contacts; contact < contacts + found; contact++) {
        const carom_vector normal = contact->separation.normal; /* from the level to the circle, with z = 0 */
        carom_vector *const push = &pushes[contact->probe];
        const float depth = -contact->separation.distance - (push->x * normal.x + push->y * normal.y);
        if (depth > 0) *push = (carom_vector){push->x + depth * normal.x, push->y + depth * normal.y, 0};
    }
    for (int i = 0; i < CIRCLES; i++) {
        circles[i].as.sphere.x += pushes[i].x;
        circles[i].as.sphere.y += pushes[i].y;
    }
}

int main(void) {
    carom_world *const world = create_level();
    carom_geometry circles[CIRCLES] = {{CAROM_SHAPE_SPHERE, {.sphere = {2, 1.4f, 0, 0.4f}}},
                                       {CAROM_SHAPE_SPHERE, {.sphere = {2.5f, 6, 0, 0.3f}}},
                                       {CAROM_SHAPE_SPHERE, {.sphere = {10.2f, 5, 0, 0.25f}}}};
    const float speeds[CIRCLES] = {2, 0, 0}, fall_speed = 4, seconds = 1.0f / 60;
    for (int frame = 1; frame <= 180; frame++) {
        for (int i = 0; i < CIRCLES; i++) {
            circles[i].as.sphere.x += speeds[i] * seconds;
            circles[i].as.sphere.y -= fall_speed * seconds;
        }
        push_out(carom_world_bvh(world), circles);
        if (frame % 60 != 0) continue;
        printf("after %d s:", frame / 60);
        for (int i = 0; i < CIRCLES; i++)
            printf(" (%.2f, %.2f)", (double)circles[i].as.sphere.x, (double)circles[i].as.sphere.y);
        printf("\n");
    }
    carom_world_destroy(world);
    return EXIT_SUCCESS;
}
