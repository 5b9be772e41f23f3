#include "common/memory.h"

#include "common/failure.h"

#include <stdint.h>
#include <string.h>

static void *required(void *block) {
    if (block) return block;
    complain("out of memory; try a smaller scene");
    exit(EXIT_BAD_INPUT);
}

void *memory_allocate(size_t count, size_t size) { return required(calloc(count ? count : 1, size)); }

void *memory_resize(void *block, size_t count, size_t size) {
    return required(count > SIZE_MAX / size ? NULL : realloc(block, count ? count * size : 1));
}

char *memory_copy_text(const char *text) {
    const size_t size = strlen(text) + 1;
    return memcpy(memory_allocate(size, 1), text, size);
}
