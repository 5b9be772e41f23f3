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

/* CAROM_TEST_ROUNDS multiplies it, for a longer search. */
uint32_t rounds_of(uint32_t usual);

void print_shape(const carom_geometry *shape);

#endif
