/* Random sets of spheres of like size, such as the cell list takes, with a few that do not belong. */
#ifndef TESTS_BROADPHASE_PARTICLES_H
#define TESTS_BROADPHASE_PARTICLES_H

#include "../support/random.h"
#include "shapes.h"

#include <float.h>

typedef struct particle_recipe {
    uint32_t count, dimensions;
    float density;     /* spheres in a cube of the largest diameter, which is 1 */
    float spread;      /* the share by which a radius may be smaller than the largest */
    float stretch[3];  /* of the region; its product is 1 */
    float lattice;     /* if not 0, coordinates and radii are multiples of it, so that many spheres just touch */
    uint32_t outliers; /* invalid, far, large or tiny */
    float scale, offset;
} particle_recipe;

static inline particle_recipe plain_particles(uint32_t count, float density) {
    return (particle_recipe){count, 3, density, .stretch = {1, 1, 1}, .scale = 1};
}

static inline particle_recipe draw_particle_recipe(uint64_t *seed, uint32_t count) {
    static const float scales[] = {1, 1, 1, 0.1f, 0x1p-38f, 0x1p+39f, 0x1p-70f, 0x1p+70f},
                       lattices[] = {0, 0, 0.25f, 0.1f};
    particle_recipe recipe = plain_particles(count, draw_between(seed, 0.5f, 9));
    recipe.dimensions = draw_below(seed, 4) ? 3 : 2;
    recipe.spread = draw_below(seed, 2) ? 0 : draw_between(seed, 0, 0.7f);
    const uint32_t axis = draw_below(seed, recipe.dimensions);
    recipe.stretch[axis] = draw_between(seed, 1, draw_below(seed, 4) ? 2 : 30);
    recipe.stretch[(axis + 1) % recipe.dimensions] = 1 / recipe.stretch[axis];
    recipe.lattice = lattices[draw_below(seed, 4)];
    recipe.outliers = draw_below(seed, 3) ? draw_below(seed, 120) : 0;
    recipe.scale = scales[draw_below(seed, 8)];
    recipe.offset = draw_below(seed, 4) ? -3 : 30000;
    return recipe;
}

static inline void make_outlier(uint64_t *seed, float side, float sphere[4]) {
    static const float radii[] = {NAN, -1, INFINITY, -0.0f, 0x1p-30f, 0.7f, 3, FLT_MAX};
    static const float places[] = {NAN, INFINITY, -INFINITY, FLT_MAX, -1e9f, 1e9f};
    const uint32_t kind = draw_below(seed, 3), axis = draw_below(seed, 3);
    if (kind == 0) sphere[3] = radii[draw_below(seed, 8)];
    if (kind == 1) sphere[axis] = places[draw_below(seed, 6)];
    if (kind == 2) sphere[axis] += draw_between(seed, -2 * side, 2 * side);
}

static inline shape_set draw_particles(uint64_t *seed, particle_recipe recipe) {
    const shape_set set = make_shapes(CAROM_SHAPE_SPHERE, recipe.count, recipe.dimensions);
    const float side = powf((float)recipe.count / recipe.density, 1 / (float)recipe.dimensions);
    for (uint32_t i = 0; i < set.count; i++) {
        float sphere[MOST_FIELDS] = {0};
        for (uint32_t k = 0; k < 3; k++)
            sphere[k] = draw_between(seed, 0, side * recipe.stretch[k]) + recipe.offset;
        sphere[3] = 0.5f - draw_between(seed, 0, recipe.spread / 2);
        for (uint32_t k = 0; k < 4 && recipe.lattice > 0; k++)
            sphere[k] = roundf(sphere[k] / recipe.lattice) * recipe.lattice;
        if (draw_below(seed, set.count) < recipe.outliers) make_outlier(seed, side, sphere);
        for (uint32_t k = 0; k < 4; k++)
            sphere[k] *= recipe.scale;
        set_shape(set, i, sphere);
    }
    return set;
}

#endif
