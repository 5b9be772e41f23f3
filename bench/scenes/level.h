/* A game's level, in metres with y up: square rooms, each with a floor and two walls that have a door. Every triangle
 * is half of a square metre. In every other row of rooms the floor is rough. */
#ifndef BENCH_LEVEL_H
#define BENCH_LEVEL_H

#include "scenes/registry.h"

enum { LEVEL_ROOM_TRIANGLES = 200 };

/* As a recipe's make. */
void level_triangle(random_state *random, uint32_t index, uint32_t count, float fields[MOST_SHAPE_FIELDS]);

/* A random point of the floor of the level of count triangles. It may be near a wall, but no nearer than clearance. */
void level_place(random_state *random, uint32_t count, float clearance, float point[3]);

/* The y of the floor there. Neither coordinate may be negative. */
float level_height(float x, float z);

#endif
