/* What the check and the benchmark need to know of a batch function. The tables are built with table.h. */
#ifndef BENCH_KERNEL_H
#define BENCH_KERNEL_H

#include "scenes/frame.h"
#include "scenes/random.h"
#include "scenes/registry.h"

#include <stddef.h>

enum { MAX_FIELDS = 24, MAX_VALUES = 6 };

/* For a struct that holds only floats: how many it holds, and the bit for one of them in z_fields or z_values. */
#define FLOATS_IN(type) (sizeof(type) / sizeof(float))
#define FIELD_BIT(type, member) (UINT32_C(1) << (offsetof(type, member) / sizeof(float)))

/* Draws a shape of about unit size, placed within spread of the origin. A wider spread must give fewer hits. */
typedef void shape_drawer(random_state *random, bool is_3d, double spread, float *fields);

/* Makes two shapes that just touch, with exact arithmetic only. b must always be the same. */
typedef void tie_drawer(random_state *random, bool is_3d, float *a, float *b);

/* Makes two shapes hard in the way of a scene, and returns false if that scene means nothing for them. */
typedef bool shape_varier(random_state *random, batch_content content, float *a, float *b);

/* A kind of shape, as a row of floats. */
typedef struct shape_type {
    uint32_t fields;
    uint32_t z_fields; /* a bit for each field that is left out in 2D */
    shape_drawer *draw;
    const char *scene_shape; /* the shape_name of frames that have these fields, or NULL */
} shape_type;

/* Which shapes meet. */
typedef enum pairing {
    PAIRING_EACH,       /* a[i] and b[i] */
    PAIRING_ALONE,      /* a[i] */
    PAIRING_PROBE,      /* a[i] and the probe, which is of b's type */
    PAIRING_CANDIDATES, /* a[pair.a] and b[pair.b] */
    PAIRING_WITHIN,     /* all pairs of a */
    PAIRING_BETWEEN     /* all of a and all of b */
} pairing;

/* Where in the batch the outcome goes, beside any values. */
typedef enum outcome {
    OUTCOME_BITS,    /* bytes, a bit for each test */
    OUTCOME_BYTES,   /* bytes, one for each test, not 0 for a hit */
    OUTCOME_INDICES, /* indices and found */
    OUTCOME_PAIRS,   /* pairs and found */
    OUTCOME_VALUES,  /* values alone; a hit is a finite values[0] */
    OUTCOME_NUMBER   /* found alone */
} outcome;

typedef struct operand {
    float *columns[MAX_FIELDS]; /* NULL for a field that is left out */
    float *structs;             /* the same shapes one after another, if the row reads them so */
} operand;

/* The arguments and results of one call. */
typedef struct batch {
    uint32_t count;
    bool is_3d; /* 3D */
    operand a, b;
    float probe[MAX_FIELDS];
    carom_pairs candidates;

    size_t tests; /* the outputs have room for a result from each */
    uint8_t *bytes;
    uint32_t *indices;
    carom_pair *pairs;
    float *values[MAX_VALUES];
    size_t found;

    void *memory;
    size_t memory_size;
} batch;

typedef struct kernel_form {
    const shape_type *a, *b; /* b is NULL for PAIRING_ALONE and PAIRING_WITHIN */
    pairing pairs;
    outcome gives;
    uint32_t values;    /* arrays of floats that it writes: one item for each test, or for each index or pair kept */
    uint32_t z_values;  /* a bit for each of those that is left out in 2D */
    tie_drawer *tie;    /* or NULL */
    shape_varier *vary; /* or NULL */

    uint32_t dimensions; /* 2 or 3 if it has only that form */
    uint32_t usual_hits; /* in percent, if the overview should use 10 or 50 rather than 1 */
    float plain_error;   /* in the plain loop's values, if its method loses more than a few roundings */
    bool with_all_hits;  /* it is also run with every test a hit */
    bool fixed_hit_rate; /* it has no rate of hits to choose */
    bool reads_structs;  /* it takes the operands' structs */
    bool headline;       /* it is also run at every size, and watched by --min-speedup */
    const char *title;   /* such as "sphere-sphere", if the overview gives it a line of its own */
} kernel_form;

#if defined(__x86_64__) && defined(__GNUC__) && !defined(_M_ARM64EC)
#define AUTO_TARGETS                                                                                                   \
    { "sse2", "avx2", "avx512" }
#elif defined(_M_X64) && !defined(_M_ARM64EC)
#define AUTO_TARGETS                                                                                                   \
    { "sse2" }
#elif defined(__aarch64__) || defined(_M_ARM64) || defined(_M_ARM64EC)
#define AUTO_TARGETS                                                                                                   \
    { "neon" }
#else
#define AUTO_TARGETS                                                                                                   \
    { "scalar" }
#endif

/* An inexact loop. It writes a byte, not a bit, for each test. */
typedef void baseline_loop(batch *work);

typedef struct kernel {
    const char *name; /* the library's, without carom_ */
    const kernel_form *form;
    carom_status (*run)(batch *work);
    baseline_loop *plain;         /* over structs, and not vectorised */
    baseline_loop *vectorised[3]; /* over arrays, by the compiler, for each of AUTO_TARGETS; or all NULL */
} kernel;

/* The kernels of all tables, from index 0; then NULL. */
const kernel *kernel_at(uint32_t index);

/* The floats in one of operand.structs. */
static inline uint32_t shape_floats(const shape_type *type, bool is_3d) {
    uint32_t floats = type->fields;
    for (uint32_t left_out = is_3d ? 0 : type->z_fields; left_out; left_out &= left_out - 1)
        floats--;
    return floats;
}

static inline bool tests_all_pairs(const kernel_form *form) {
    return form->pairs == PAIRING_WITHIN || form->pairs == PAIRING_BETWEEN;
}

static inline bool field_is_present(uint32_t z_fields, uint32_t field, bool is_3d) {
    return is_3d || !(z_fields >> field & 1);
}

/* The memory limit: a loop that only reads the bytes that a kernel reads, for the index-th of AUTO_TARGETS. */
baseline_loop *read_loop(size_t index);

#endif
