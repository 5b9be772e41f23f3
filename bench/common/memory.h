/* Allocation for the program's own data. Running out ends the program with a message; free() releases. */
#ifndef BENCH_MEMORY_H
#define BENCH_MEMORY_H

#include <stdlib.h>

/* count items of size bytes, all zero. */
void *memory_allocate(size_t count, size_t size);

/* As realloc. */
void *memory_resize(void *block, size_t count, size_t size);

char *memory_copy_text(const char *text);

#endif
