/* Makes the frames of a recipe: bodies that it lays out and moves, or still shapes. */
#ifndef BENCH_GENERATOR_H
#define BENCH_GENERATOR_H

#include "common/memory.h"
#include "scenes/motion.h"
#include "scenes/registry.h"

typedef struct body {
    motion axes[3]; /* of its centre */
    float half[3];
    float low[3]; /* with the generator's span, the region in which the centre stays */
} body;

typedef struct generator {
    const recipe *recipe;
    shape_kind shape;
    uint32_t dimensions, count, seed;
    uint32_t frames_made;
    random_state random;
    double side;    /* see generator_side */
    double span[3]; /* see body.low */
    body *bodies;
    uint32_t *ids;
    float *columns[FRAME_COLUMNS];
} generator;

generator *generator_create(memory_pool *memory, const recipe *chosen, shape_kind shape, uint32_t dimensions,
                            uint32_t count, uint32_t seed);
void generator_rewind(generator *scene);
frame generator_next(generator *scene, double seconds);

/* Of the cube, or square, in which that many of the usual boxes make about one pair each. */
double generator_side(uint32_t dimensions, uint32_t count);

/* The rest is for recipes. */

/* Its dimensions, in a form from which an analyser sees that they index no array of three past its end. */
static inline uint32_t generator_axes(const generator *scene) { return scene->dimensions == 2 ? 2 : 3; }

/* The cube root in 3D, and the square root in 2D. */
double generator_root(const generator *scene, double value);

/* Gives every body the usual size and velocity, and a centre in the region from 0 to extent. */
void generator_scatter(generator *scene, const double extent[3]);
void generator_scatter_in_cube(generator *scene);
void generator_shuffle(generator *scene);

/* Constant velocity, bouncing off the region's ends. */
void generator_drift(generator *scene, double seconds);

/* A body that stays where it is. */
body body_at_rest(const double center[3], const double half[3]);

#endif
