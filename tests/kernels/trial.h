/* A batch of elements, drawn to be hard in one way. */
#ifndef TESTS_TRIAL_H
#define TESTS_TRIAL_H

#include "subject.h"

enum { TRIAL_SIZE = 70 };

typedef enum flavour {
    RANDOM,
    LATTICE,  /* small whole numbers: parallel, in line, equal, flat */
    TIES,     /* those of them whose answer hangs on the last bit, times a factor that makes products inexact */
    NUDGED,   /* ties, moved by the least that a float can */
    RESIDUES, /* small whole numbers, with what right-angle turns leave in place of zeros */
    GRAZING,  /* a few ulps from where the answer changes */
    LOPSIDED, /* likewise, with fields of very different sizes */
    WILD,     /* each field with any exponent */
    INVALID,  /* NaN, infinities, negative sizes, and the ends of the floats */
    FLAVOURS
} flavour;

typedef struct trial {
    const subject *tested;
    layout shapes;
    uint32_t number;
    bool flat[MAX_SHAPES];    /* its z arrays are left out */
    bool resting[MAX_SHAPES]; /* a move whose view is left out */
    float elements[TRIAL_SIZE][MAX_FIELDS];
} trial;

/* The number seeds it, and chooses the flavour, the scale and which shapes are flat. */
void draw_trial(const subject *tested, uint32_t number, trial *out);

/* Fails unless the oracle allows every answer, and every target and float mode gives the same. Returns the hits. */
uint32_t check_trial(const trial *elements);

/* More elements than the library takes in any one block, and enough for it to prefetch. */
enum { BLOCKS_COUNT = 8400, MAX_COUNT = 132000 };

/* Lays out count elements, repeating the trial's, so that each array ends at a guard page. For a filter, the second
 * shapes are stored in reverse. The arguments last until the next call of this. */
call prepare_call(const trial *elements, uint32_t count);

/* The arrays and the count in one of the call's views. */
const float **arrays_of_view(int set);
uint32_t *count_of_view(const trial *elements, int set);

/* Whether the outputs are as prepare_call left them. */
bool is_untouched(const call *c, uint32_t count);

/* Reads the outputs. A filter's misses get the values of missed. */
void collect_results(const trial *elements, const call *c, uint32_t count, const result *missed, result *out);

#endif
