/* How a batch kernel is described and called. */
#ifndef CAROM_TARGETS_KERNEL_H
#define CAROM_TARGETS_KERNEL_H

#include "../base/bits.h"

/* A kernel's inputs are the fields of its shapes, one shape after the other, in the order of the public structs. */
enum { X, Y, Z };
enum { RADIUS = 3, SPHERE_FIELDS = 4 };
enum { BOX_MIN = 0, BOX_MAX = 3, BOX_FIELDS = 6 };
enum { LINE_A, LINE_B, LINE_C, LINE_FIELDS };
enum { SEGMENT_START = 0, SEGMENT_END = 2, SEGMENT_FIELDS = 4 };
enum { MAX_INPUTS = 24, MAX_VALUES = 6 };

/* What a kernel writes for each element, beside its values. */
typedef enum kernel_output { WRITES_NOTHING, WRITES_BIT, WRITES_BYTE } kernel_output;

typedef struct kernel_layout {
    uint32_t arrays;    /* inputs that differ from element to element; they come first */
    uint32_t constants; /* inputs that do not: a probe */
    uint32_t depth;     /* a bit for each input that is a z, if there is a faster loop for when all those are 0 */
    kernel_output output;
    uint32_t values;
} kernel_layout;

/* The arguments of one call. */
typedef struct kernel_batch {
    const float *in[MAX_INPUTS]; /* count floats for an array, and one for a constant; a NULL array is all zeros */
    float *values[MAX_VALUES];   /* count floats each, or NULL if not wanted */
    uint8_t *output;
    uint32_t count;
} kernel_batch;

/* The answer for one element. */
typedef struct kernel_result {
    uint8_t code; /* 0 for a miss, 1 for a hit, 2 for many shared points */
    float values[MAX_VALUES];
} kernel_result;

typedef enum kernel_id {
#define KERNEL(name, ...) KERNEL_##name,
#include "kernel_list.h"
#undef KERNEL
    KERNEL_COUNT
} kernel_id;

/* Each kernel for one element: by its rule in exact arithmetic alone, and by all its stages in turn. */
typedef kernel_result single_function(const float *in);
extern single_function *const carom_exact_kernels[KERNEL_COUNT];
extern single_function *const carom_single_kernels[KERNEL_COUNT];

#endif
