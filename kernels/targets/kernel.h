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
enum { POINT_FIELDS = 3 };
enum { RAY_ORIGIN = 0, RAY_DIRECTION = 3, RAY_LIMIT = 6, RAY_FIELDS = 7 };
enum { OBB_HALF_SIZE = 3, OBB_AXES = 6, OBB_FIELDS = 15 };
enum { PLANE_DISTANCE = 3, PLANE_FIELDS = 4 };
enum { TRIANGLE_A = 0, TRIANGLE_B = 3, TRIANGLE_C = 6, TRIANGLE_FIELDS = 9, TRIANGLE_2D_FIELDS = 6 };
enum { MOVING_SPHERE_FIELDS = SPHERE_FIELDS + 3, MOVING_BOX_FIELDS = BOX_FIELDS + 3 };

/* Planes that a frustum kernel takes at once. */
enum { FRUSTUM_PLANES = 6 };

enum { MAX_INPUTS = BOX_FIELDS + FRUSTUM_PLANES * PLANE_FIELDS, MAX_VALUES = 6 };

/* What a kernel writes for each element, beside its values. */
typedef enum kernel_output { WRITES_NOTHING, WRITES_BIT, WRITES_BYTE } kernel_output;

/* The loop has a copy of a short guess for each vector of a group. For a long one that only costs compile time. */
typedef enum guess_size { SHORT_GUESS, LONG_GUESS } guess_size;

typedef struct kernel_layout {
    uint32_t arrays;    /* inputs that differ from element to element; they come first */
    uint32_t constants; /* inputs that do not: a probe */
    uint32_t depth;     /* a bit for each input that is a z, if there is a faster loop for when all those are 0 */
    kernel_output output;
    uint32_t values;
    guess_size size;
} kernel_layout;

/* The arguments of one call. */
typedef struct kernel_batch {
    const float *in[MAX_INPUTS]; /* count floats for an array, and one for a constant; a NULL array is all zeros */
    float *values[MAX_VALUES];   /* count floats each; any but the first may be NULL if not wanted */
    uint8_t *output;
    uint32_t count;
} kernel_batch;

/* Whether the arrays whose bit is set in missing are NULL, and the others are not. */
CAROM_INLINE bool are_present(const float *const *arrays, uint32_t count, uint32_t missing) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < count; k++)
        if (CAROM_RARELY((arrays[k] == NULL) != (missing >> k & 1))) return false;
    return true;
}

/* The answer for one element. */
typedef struct kernel_result {
    uint8_t code; /* what WRITES_BYTE would write: 0 for a miss, 1 for a hit, or a carom_meet or carom_side */
    float values[MAX_VALUES];
} kernel_result;

typedef enum kernel_id {
#define KERNEL(name, ...) KERNEL_##name,
#include "kernel_list.h"
#undef KERNEL
    KERNEL_COUNT,
    LAST_BATCH_KERNEL = KERNEL_COUNT - 1,
#define SINGLE(name, ...) KERNEL_##name,
#include "single_list.h"
#undef SINGLE
    SINGLE_COUNT
} kernel_id;

typedef void kernel_function(const kernel_batch *batch);

/* Each kernel for one element, by all its stages in turn. They expect the default floating-point mode. */
typedef kernel_result single_function(const float *in);
extern single_function *const carom_single_kernels[SINGLE_COUNT];

/* The last stage alone. */
kernel_result carom_answer_exactly(kernel_id kernel, const float *in);

/* Runs a kernel with zeros in place of its missing arrays. */
void carom_run_with_zeros(kernel_function *run, const kernel_layout *layout, const kernel_batch *batch);

#endif
