/* A job system that measures how much stack its tasks use (link Threads). */
#ifndef TESTS_PAINTED_STACK_H
#define TESTS_PAINTED_STACK_H

/* The limits hold for optimised code without sanitizers, and Windows does not let a thread be given its stack. */
#if defined(__OPTIMIZE__) && !defined(SANITIZED) && !defined(_WIN32)
#define CAN_MEASURE_STACK 1

#include "aligned_memory.h"

#include <pthread.h>
#include <stdint.h>
#include <string.h>

enum { STACK_SIZE = 1 << 18, PAINT = 0xA5 };

typedef struct measured_task {
    void (*task)(void *, uint32_t);
    void *data;
    uint32_t index;
    uintptr_t stack_top;
} measured_task;

static void *run_measured(void *data) {
    measured_task *measured = data;
    measured->stack_top = (uintptr_t)__builtin_frame_address(0);
    measured->task(measured->data, measured->index);
    return NULL;
}

/* Runs each task on a painted stack, and keeps the most bytes that one has written over. */
static void run_on_painted_stack(void *deepest, uint32_t count, void (*task)(void *, uint32_t), void *data) {
    uint8_t *stack = allocate_aligned(STACK_SIZE, 1 << 16);
    for (uint32_t index = 0; index < count; index++) {
        measured_task measured = {task, data, index, 0};
        pthread_attr_t attributes;
        pthread_t thread;
        pthread_attr_init(&attributes);
        pthread_attr_setstack(&attributes, memset(stack, PAINT, STACK_SIZE), STACK_SIZE);
        if (pthread_create(&thread, &attributes, run_measured, &measured) != 0) abort();
        pthread_join(thread, NULL);
        pthread_attr_destroy(&attributes);
        const uint8_t *lowest = stack;
        while (*lowest == PAINT)
            lowest++;
        const size_t used = measured.stack_top - (uintptr_t)lowest;
        if (used > *(size_t *)deepest) *(size_t *)deepest = used;
    }
    release_aligned(stack);
}

#endif

#endif
