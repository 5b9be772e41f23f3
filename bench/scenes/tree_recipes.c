/* The meshes and the sets of shapes that trees are built from. */
#include "scenes/level.h"

#include <math.h>

/* A point of a grid on a cube's face, pushed out to a ball with lumps. Only square roots are the same on every
 * platform, so the lumps are a polynomial. */
static void place_on_ball(uint32_t face, uint32_t u, uint32_t v, uint32_t side, float out[3]) {
    double at[3];
    at[face % 3] = face < 3 ? 1 : -1;
    at[(face + 1) % 3] = 2.0 * u / side - 1;
    at[(face + 2) % 3] = 2.0 * v / side - 1;
    double lumps = 1;
    for (int k = 0; k < 3; k++)
        lumps *= at[k] * (5 + at[k] * at[k] * (16 * at[k] * at[k] - 20)); /* Chebyshev's, of degree 5 */
    const double scale = (1 + lumps / 4) / sqrt(at[0] * at[0] + at[1] * at[1] + at[2] * at[2]);
    for (int k = 0; k < 3; k++)
        out[k] = (float)(at[k] * scale);
}

/* The corners of the two triangles of a square. */
static const uint32_t across[2][3] = {{0, 1, 0}, {1, 1, 0}}, up[2][3] = {{0, 0, 1}, {0, 1, 1}};

static uint32_t ball_side(uint32_t count) { return (uint32_t)ceil(sqrt(count / 12.0)); }
static uint32_t ball_count(uint32_t wanted) { return 12 * ball_side(wanted) * ball_side(wanted); }

static void make_ball(random_state *random, uint32_t index, uint32_t count, float fields[MOST_SHAPE_FIELDS]) {
    (void)random;
    const uint32_t side = ball_side(count), square = index / 2;
    for (size_t c = 0; c < 3; c++)
        place_on_ball(square / side / side, square % side + across[index % 2][c],
                      square / side % side + up[index % 2][c], side, fields + 3 * c);
}

static void make_sphere(random_state *random, uint32_t index, uint32_t count, float fields[MOST_SHAPE_FIELDS]) {
    (void)index, (void)count;
    fields[3] = random_float(random, 0.25, 0.75);
}

#define MESH .shape = SHAPE_TRIANGLES, .forms = ONLY_3D
#define SCATTERED .volume = 4, .shape = SHAPE_SPHERES, .forms = ONLY_3D

/* The boxes are the bounds of the spheres. */
const recipe tree_recipes[] = {
    {"ball", .make = make_ball, .round_count = ball_count, MESH, .variant = TREE_MESH},
    {"level", .make = level_triangle, MESH, .variant = TREE_LEVEL},
    {"spheres", .make = make_sphere, SCATTERED, .variant = TREE_SPHERES},
    {"points", SCATTERED, .variant = TREE_POINTS},
    {"boxes", .make = make_sphere, SCATTERED, .variant = TREE_BOXES},
    {0},
};
