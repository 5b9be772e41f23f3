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

void *memory_reserve(void *items, size_t *capacity, size_t count, size_t size) {
    if (items && count <= *capacity) return items;
    *capacity = count > 2 * *capacity ? count : 2 * *capacity;
    return memory_resize(items, *capacity, size);
}

char *memory_copy_text(const char *text) {
    const size_t size = strlen(text) + 1;
    return memcpy(memory_allocate(size, 1), text, size);
}

void *pool_allocate(memory_pool *pool, size_t count, size_t size) {
    pool->blocks = (void **)memory_resize((void *)pool->blocks, pool->count + 1, sizeof *pool->blocks);
    return pool->blocks[pool->count++] = memory_allocate(count, size);
}

void pool_release(memory_pool *pool) {
    while (pool->count > 0)
        free(pool->blocks[--pool->count]);
    free((void *)pool->blocks);
}

/* The distance back to the start of the allocation is kept just before the aligned block. */
static void *allocate_counted(void *allocator, size_t size, size_t alignment) {
    char *start = malloc(size + alignment + sizeof(size_t));
    if (!start) return NULL;
    const size_t offset = sizeof(size_t) + alignment - ((uintptr_t)start + sizeof(size_t)) % alignment;
    memcpy(start + offset - sizeof offset, &offset, sizeof offset);
    *(size_t *)allocator += size;
    return start + offset;
}

static void release_counted(void *allocator, void *block, size_t size) {
    size_t offset;
    memcpy(&offset, (char *)block - sizeof offset, sizeof offset);
    *(size_t *)allocator -= size;
    free((char *)block - offset);
}

carom_options memory_counting(const carom_options *options, size_t *bytes) {
    carom_options counting = options ? *options : (carom_options){.size = sizeof counting};
    counting.allocator = bytes;
    counting.allocate = allocate_counted;
    counting.release = release_counted;
    return counting;
}
