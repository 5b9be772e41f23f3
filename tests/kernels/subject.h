/* A function under test, with its form for single shapes and its oracle. */
#ifndef TESTS_SUBJECT_H
#define TESTS_SUBJECT_H

#include "shapes.h"

#include <carom/carom.h>
#include <math.h>

enum { MAX_RESULTS = 15 };

/* The answer for one element. */
typedef struct result {
    uint8_t code; /* a hit, a carom_meet or a carom_side */
    float values[MAX_RESULTS];
} result;

/* What an oracle allows. A low of NaN asks for the standard NaN. */
typedef struct verdict {
    uint8_t code;
    double low[MAX_RESULTS], high[MAX_RESULTS];
    const float *claimed; /* the library's values, for the few that are defined by others */
    int fields;           /* in the element */
} verdict;

/* It is given valid shapes only, and a verdict that says "miss". */
typedef void oracle(const float *in, verdict *out);

/* The arguments of one batch call. */
typedef struct call {
    const void *views[4];
    const float *probe;
    uint32_t planes; /* in the probe */
    carom_pairs candidates;
    uint8_t *bytes;
    uint32_t *indices, *found;
    carom_pair *kept;
    size_t *kept_count;
    float *values[6];
} call;

/* Where a batch call puts its codes. With VALUES, a hit is a first value that is finite; with BOXED, one that is
 * not NaN. */
typedef enum form { BITS, BYTES, LIST, FILTER, VALUES, BOXED } form;

/* The values of a miss. A function that makes something misses by refusing, and then leaves its zeros alone.
 * ANY_BOX is for those that take infinities: a NaN in must give an invalid box. */
typedef enum miss { ZEROS, NANS, NEVER, NO_DEPTH, NO_SIDE, ANY_BOX } miss;

typedef struct subject {
    const char *name, *word;
    oracle *judge;
    void (*single)(const float *in, int fields, result *out);
    int values;
    miss misses;
    carom_status (*run)(const call *c);
    form gives;
} subject;

/* Each ends with a NULL name. */
extern const subject batch_subjects[], single_subjects[];

const subject *subject_named(const char *name);

/* For the tables: the floats from a place on, as one of the library's structs. */
#define AS(type, floats) (*(const carom_##type *)(floats))
#define SINGLE(name) static void name(const float *in, int fields __attribute__((unused)), result *out)
#define AS_RESULT(type) (*(carom_##type *)out->values)

static inline void boxed(carom_aabb box, result *out) {
    AS_RESULT(aabb) = box;
    out->code = !isnan(box.min[0]);
}

#endif
