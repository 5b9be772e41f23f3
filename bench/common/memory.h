/* Allocation for the program's own data. Running out ends the program with a message; free() releases. */
#ifndef BENCH_MEMORY_H
#define BENCH_MEMORY_H

#include <carom/options.h>

#include <stdlib.h>

/* count items of size bytes, all zero. */
void *memory_allocate(size_t count, size_t size);

/* As realloc. */
void *memory_resize(void *block, size_t count, size_t size);

/* Returns an array that has room for count items: the same one if *capacity allows, or else one at least twice as long.
 */
void *memory_reserve(void *items, size_t *capacity, size_t count, size_t size);

char *memory_copy_text(const char *text);

/* Blocks that are freed together. It starts zeroed. */
typedef struct memory_pool {
    void **blocks;
    size_t count;
} memory_pool;

void *pool_allocate(memory_pool *pool, size_t count, size_t size); /* all zero */
void pool_release(memory_pool *pool);

/* The options, or the defaults for NULL, with an allocator that keeps in *bytes how much the library holds. */
carom_options memory_counting(const carom_options *options, size_t *bytes);

#endif
