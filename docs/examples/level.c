/* A volley of bullets in a level with placed props and a moving door. The bullets of a frame are cast in one batch, and
 * bounce off what they hit by its normal. */
#include "check.h"

#include <math.h>

/* A cube from -1 to 1. Everything here is this one mesh, stretched, turned and placed. */
static const float vertices[8][3] = {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1},
                                     {-1, -1, 1},  {1, -1, 1},  {-1, 1, 1},  {1, 1, 1}};
static const uint32_t indices[12][3] = {{0, 2, 1}, {1, 2, 3}, {4, 5, 6}, {5, 7, 6}, {0, 1, 4}, {1, 5, 4},
                                        {2, 6, 3}, {3, 6, 7}, {0, 4, 2}, {2, 4, 6}, {1, 3, 5}, {3, 7, 5}};

enum { ROOM, CRATE, PILLAR, DOOR, INSTANCES };
static const char *const names[INSTANCES] = {"wall", "crate", "pillar", "door"};

enum { BULLETS = 4, FRAMES = 8 };

typedef struct bullet {
    carom_point position;
    carom_vector move; /* in one frame */
} bullet;

static bullet bullets[BULLETS] = {
    {{-8, 1, 0}, {3, 0, 0}}, {{-8, 1, 0}, {3, 0, 1.5f}}, {{-8, 1, 0}, {3, 0, -1.5f}}, {{-8, 1, 0}, {3, 0.5f, -0.25f}}};

static carom_vector add_scaled(carom_vector u, float factor, carom_vector v) {
    return (carom_vector){u.x + factor * v.x, u.y + factor * v.y, u.z + factor * v.z};
}

/* Mirrors the move in the surface. A ray that starts on a surface hits it at once, so the bullet is lifted off. */
static void bounce(bullet *it, const carom_hit *hit) {
    const float approach = it->move.x * hit->normal.x + it->move.y * hit->normal.y + it->move.z * hit->normal.z;
    it->move = add_scaled(it->move, -2 * approach, hit->normal);
    it->position = add_scaled(hit->point, 0.001f, hit->normal);
}

/* Each ray runs from the old position to the rounded new one, so that the next frame's ray begins where it ends. */
static void fly(const carom_bvh *level, int frame) {
    carom_ray paths[BULLETS];
    for (int i = 0; i < BULLETS; i++) {
        const carom_point from = bullets[i].position;
        bullets[i].position = add_scaled(from, 1, bullets[i].move);
        check(carom_ray_from_points(from, bullets[i].position, &paths[i]));
    }
    carom_hit hits[BULLETS];
    check(carom_bvh_raycast_batch(level, paths, BULLETS, NULL, hits));
    for (int i = 0; i < BULLETS; i++) {
        if (hits[i].t == INFINITY) continue;
        printf("frame %d: bullet %d bounces off the %s at x = %.1f, z = %.1f\n", frame, i, names[hits[i].id],
               (double)hits[i].point.x, (double)hits[i].point.z);
        bounce(&bullets[i], &hits[i]);
    }
}

int main(void) {
    carom_bvh *cube, *level;
    check(carom_bvh_create_mesh(NULL, vertices[0], sizeof vertices[0], 8, indices[0], 12, &cube));

    /* Each row of a transform gives one coordinate, and ends with its translation. Then come a layer and a category. */
    carom_instance placed[INSTANCES] = {
        [ROOM] = {cube, {{10, 0, 0, 0}, {0, 3, 0, 3}, {0, 0, 6, 0}}, 0, 1},
        [CRATE] = {cube, {{0.8f, 0, 0.6f, -2}, {0, 1, 0, 1}, {-0.6f, 0, 0.8f, 3}}, 0, 1},
        [PILLAR] = {cube, {{0.5f, 0, 0, 0}, {0, 3, 0, 3}, {0, 0, 0.5f, -4}}, 0, 1},
        [DOOR] = {cube, {{0.1f, 0, 0, 3}, {0, 2, 0, 2}, {0, 0, 1, 4.5f}}, 0, 1},
    };
    check(carom_bvh_create_instances(NULL, placed, INSTANCES, &level));

    for (int frame = 1; frame <= FRAMES; frame++) {
        const uint32_t door = DOOR;
        placed[DOOR].transform[2][3] -= 1; /* it slides along z */
        check(carom_bvh_move_instances(level, &door, placed[DOOR].transform[0], 1));
        fly(level, frame);
    }
    carom_bvh_destroy(level); /* before the mesh that it places */
    carom_bvh_destroy(cube);
    return EXIT_SUCCESS;
}
