/* Pairs of shapes, drawn to be hard in one way. */
#ifndef TESTS_GEOMETRY_DRAW_H
#define TESTS_GEOMETRY_DRAW_H

#include "../support/random.h"
#include "../support/testing.h"

enum { SHAPES = 6 };

typedef enum flavour {
    RANDOM,
    LATTICE,  /* small whole numbers, at any scale: ties, and parallel, coplanar and degenerate shapes */
    NUDGED,   /* those, with one field moved by the least that a float can */
    RESIDUES, /* those, with what right-angle turns leave in place of zeros */
    GRAZING,  /* one float from where the answer changes */
    PARALLEL, /* likewise, with edges and faces that are all but parallel */
    LOPSIDED, /* likewise, with one shape far larger than the other */
    RESTING,  /* upright, one on top of the other */
    FLAT,     /* at z = 0 */
    WILD,     /* each field with any exponent */
    INVALID,  /* NaN, infinities, negative sizes, and the ends of the floats */
    FLAVOURS
} flavour;

typedef struct shape_pair {
    carom_geometry a, b;
} shape_pair;

int field_count(carom_shape shape);
static inline float *fields(carom_geometry *shape) { return (float *)&shape->as; }

/* By the rules in the headers. */
carom_flaw flaw_of_shape(const carom_geometry *shape);

shape_pair draw_pair(carom_shape a, carom_shape b, flavour kind, uint64_t *seed);

/* What makes a distance or a depth hard, on top of any flavour. */
typedef enum twist {
    AS_DRAWN,
    ROTATED,    /* both by one rotation, which leaves what was parallel only nearly so */
    FAR_OUT,    /* far from the origin */
    CONCENTRIC, /* with one centre, and often equal */
    UNEQUAL,    /* one is a speck inside the other or on its surface */
    SKEWED,     /* an oriented box's axes are scaled, sheared and permuted; a rectangle stays in its plane */
    THIN,       /* slivers, sheets and capsules that are all but spheres */
    ENDLESS,    /* an axis-aligned box has many infinite faces */
    TWISTS
} twist;

/* Consecutive rounds go through the ordered pairs of shapes, then the flavours, and then the twists. */
enum { HARD_PAIRS = SHAPES * SHAPES * FLAVOURS * TWISTS };
shape_pair draw_hard_pair(uint32_t round, uint64_t *seed);

/* A tie as scenes at rest have them: level along any axis, then perhaps turned or tilted, and with a scale or a shear
 * in a box's axes. The round chooses which. Segments stay in their plane, and axis-aligned boxes stay so. */
enum { RESTING_WAYS = 12 };
shape_pair draw_resting_pair(carom_shape a, carom_shape b, uint32_t round, uint64_t *seed);

/* A sweep of b that is about as long as the pair is large, or far shorter or longer. It starts at b or passes it. */
carom_sweep draw_sweep(const shape_pair *pair, uint64_t *seed);

/* CAROM_TEST_ROUNDS multiplies it, for a longer search. */
uint32_t rounds_of(uint32_t usual);

void print_shape(const carom_geometry *shape);

static inline bool is_valid(const shape_pair *pair) { return !flaw_of_shape(&pair->a) && !flaw_of_shape(&pair->b); }

#endif
