/* Makes the data that a kernel runs on, and sums up what it wrote. */
#ifndef BENCH_KERNEL_BATCH_H
#define BENCH_KERNEL_BATCH_H

#include "scenes/answer.h"
#include "scenes/registry.h"
#include "suites/kernels/kernel.h"

typedef struct batch_request {
    const kernel *subject;
    bool is_3d;
    uint32_t count;
    bool with_structs;
    batch_content content;
    uint32_t hits; /* in percent */
} batch_request;

void batch_generate(batch *work, const batch_request *request);

/* From a frame of the kernel's shape: each shape meets the next, and the probe is the middle one. */
void batch_from_frame(batch *work, const batch_request *request, const frame *shapes, carom_pairs candidates);

/* A branch predictor can learn the outcomes of thousands of tests that repeat, but not of this many. Larger batches
 * repeat this many shapes, which are quick to make. */
enum { DISTINCT_SHAPES = 1 << 16 };

/* Puts the same tests in a new order, in place, so that they stay in the cache. With only_structs it leaves the
 * columns, which the plain loop does not read. */
void batch_shuffle(batch *work, const kernel_form *form, bool only_structs, random_state *random);

void batch_release(batch *work);

/* Bytes that the kernel reads, and that it always writes, for each shape of a. */
double batch_input_bytes(const kernel_form *form, bool is_3d);
double batch_output_bytes(const kernel_form *form, bool is_3d);

/* The largest round count at which all of that fits a 32 KiB cache with room to spare. */
uint32_t batch_count_in_l1(const kernel_form *form, bool is_3d);

/* After a run: of the library, or else of a baseline. */
size_t batch_hits(const batch *work, const kernel_form *form, bool by_library);
answer batch_answer(const batch *work, const kernel_form *form);

#endif
