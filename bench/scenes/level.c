#include "scenes/level.h"

#include <math.h>

enum { ROOM = 8, WALL_LENGTH = 6, WALL_HEIGHT = 3 };

/* A room's triangles are those of its floor, then of its wall along x, then of its wall along z. */
enum { FLOOR_TRIANGLES = 2 * ROOM * ROOM, WALL_TRIANGLES = 2 * WALL_LENGTH * WALL_HEIGHT };
_Static_assert(LEVEL_ROOM_TRIANGLES == FLOOR_TRIANGLES + 2 * WALL_TRIANGLES, "A room is a floor and two walls.");

static float floor_height(uint32_t x, uint32_t z) {
    return z / ROOM % 2 && z % ROOM ? random_float(&(random_state){(uint64_t)x << 32 | z}, 0, 0.25) : 0;
}

void level_triangle(random_state *random, uint32_t index, uint32_t count, float fields[MOST_SHAPE_FIELDS]) {
    (void)random;
    const uint32_t width = (uint32_t)ceil(sqrt((double)count / LEVEL_ROOM_TRIANGLES)),
                   room = index / LEVEL_ROOM_TRIANGLES;
    const uint32_t within = index % LEVEL_ROOM_TRIANGLES, half = index % 2;
    const bool on_floor = within < FLOOR_TRIANGLES, along_x = within < FLOOR_TRIANGLES + WALL_TRIANGLES;
    const uint32_t square = (on_floor ? within : (within - FLOOR_TRIANGLES) % WALL_TRIANGLES) / 2;
    const uint32_t length = on_floor ? ROOM : WALL_LENGTH, corners[3][2] = {{1, 0}, {0, 1}, {half, half}};
    for (size_t c = 0; c < 3; c++) {
        const uint32_t u = square % length + corners[c][0], v = square / length + corners[c][1];
        const uint32_t x = room % width * ROOM + (along_x ? u : 0);
        const uint32_t z = room / width * ROOM + (on_floor ? v : along_x ? 0 : u);
        fields[3 * c] = (float)x;
        fields[3 * c + 1] = on_floor ? floor_height(x, z) : (float)v;
        fields[3 * c + 2] = (float)z;
    }
}

float level_height(float x, float z) {
    const uint32_t column = (uint32_t)x, line = (uint32_t)z;
    const float u = x - (float)column, v = z - (float)line;
    const float along_x = floor_height(column + 1, line), along_z = floor_height(column, line + 1);
    if (u + v <= 1) return (1 - u - v) * floor_height(column, line) + u * along_x + v * along_z;
    return (u + v - 1) * floor_height(column + 1, line + 1) + (1 - v) * along_x + (1 - u) * along_z;
}

/* The distance to the nearest line that walls stand on. */
static float wall_distance(float coordinate) { return fabsf(remainderf(coordinate, ROOM)); }

void level_place(random_state *random, uint32_t count, float clearance, float point[3]) {
    uint32_t index;
    do {
        float corners[MOST_SHAPE_FIELDS];
        index = random_below(random, count);
        level_triangle(random, index, count, corners);
        const float u = random_float(random, 0, 1), v = random_float(random, 0, 1 - u);
        for (size_t k = 0; k < 3; k++)
            point[k] = corners[k] + u * (corners[3 + k] - corners[k]) + v * (corners[6 + k] - corners[k]);
    } while (index % LEVEL_ROOM_TRIANGLES >= FLOOR_TRIANGLES ||
             fminf(wall_distance(point[0]), wall_distance(point[2])) < clearance);
}
