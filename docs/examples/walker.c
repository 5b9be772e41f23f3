/* A capsule walks over a floor of triangles, into a slanted wall, and slides along it. Each frame it moves freely, and
 * is then pushed out of whatever it has sunk into:
 *
 *     move  ->  query the triangles that it touches  ->  contact with each  ->  push back along the normal */
#include "check.h"

enum { TRIANGLES = 4, FRAMES = 120 };

/* y is up. The first two are the floor, and the others a wall from (2, -2) to (6, 6) on the ground. */
static const carom_triangle level[TRIANGLES] = {
    {{-10, 0, -10}, {10, 0, -10}, {10, 0, 10}},
    {{-10, 0, -10}, {10, 0, 10}, {-10, 0, 10}},
    {{2, 0, -2}, {6, 0, 6}, {6, 3, 6}},
    {{2, 0, -2}, {6, 3, 6}, {2, 3, -2}},
};

static void move(carom_capsule *capsule, carom_vector direction, float distance) {
    carom_point *const ends[2] = {&capsule->a, &capsule->b};
    for (int k = 0; k < 2; k++) {
        ends[k]->x += direction.x * distance;
        ends[k]->y += direction.y * distance;
        ends[k]->z += direction.z * distance;
    }
}

/* The move along each normal takes away only the part of the step that led into that triangle. The rest is the slide.
 */
static void push_out(carom_geometry *walker, const carom_geometries *triangles) {
    uint32_t touched[TRIANGLES], count;
    check(carom_geometries_query(triangles, walker, touched, &count));
    for (uint32_t k = 0; k < count; k++) {
        const carom_geometry triangle = {CAROM_SHAPE_TRIANGLE, {.triangle = level[touched[k]]}};
        carom_contact contact;
        check(carom_geometry_contact(&triangle, walker, &contact));
        if (contact.depth > 0) move(&walker->as.capsule, contact.normal, contact.depth);
    }
}

int main(void) {
    /* The batch functions read one array for each coordinate. */
    float fields[9][TRIANGLES];
    float *const arrays[9] = {fields[0], fields[1], fields[2], fields[3], fields[4],
                              fields[5], fields[6], fields[7], fields[8]};
    check(carom_floats_unpack(&level[0].a.x, sizeof level[0], TRIANGLES, 9, arrays));
    const carom_geometries triangles = {CAROM_SHAPE_TRIANGLE,
                                        {.triangles = {{fields[0], fields[1], fields[2]},
                                                       {fields[3], fields[4], fields[5]},
                                                       {fields[6], fields[7], fields[8]},
                                                       TRIANGLES}}};

    carom_geometry walker = {CAROM_SHAPE_CAPSULE, {.capsule = {{0, 0.5f, 0}, {0, 1.5f, 0}, 0.5f}}};
    for (int frame = 1; frame <= FRAMES; frame++) {
        move(&walker.as.capsule, (carom_vector){4, -1, 0}, 1.0f / 60); /* forward, and pulled down */
        push_out(&walker, &triangles);
        const carom_point foot = walker.as.capsule.a;
        if (frame % 30 == 0)
            printf("after %.1f s: x = %.2f, y = %.2f, z = %.1f\n", frame / 60.0, (double)foot.x, (double)foot.y,
                   (double)foot.z);
    }
}
