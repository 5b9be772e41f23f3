/* A game in the level: a quarter of its bodies are characters, and the others are balls and crates on the floor. All go
 * to and fro along fixed paths, so what the game asks in a frame does not depend on any earlier answer. */
#ifndef BENCH_GAME_H
#define BENCH_GAME_H

#include "common/memory.h"

#include <carom/carom.h>

enum { RAYS_PER_CHARACTER = 4 };

/* How near to the level a body must be to have a contact with it. */
#define GAME_MARGIN 0.05f

typedef struct game {
    uint32_t triangle_count, body_count, character_count; /* the characters are the first bodies */
    carom_triangle *triangles;
    struct game_path *paths;
    uint32_t frame_number;

    /* What the frame asks: a shape for each body, and a step and some lines of sight for each character. */
    carom_geometry *bodies;
    carom_sweep *sweeps;
    carom_ray *rays;
} game;

/* The level has four triangles for each body, which gives each room 50 bodies. Call game_advance for the first frame.
 */
game game_make(memory_pool *memory, uint32_t body_count);
void game_advance(game *self);

#endif
