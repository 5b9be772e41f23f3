/* A block of the host's memory that is kept from call to call, and grows on demand. */
#ifndef CAROM_CONTAINERS_BUFFER_H
#define CAROM_CONTAINERS_BUFFER_H

#include "../base/host.h"

/* All zeros is an empty buffer. */
typedef struct buffer {
    void *data;
    size_t size;
} buffer;

bool carom_buffer_grow(host_link *host, buffer *block, uint64_t size, size_t kept);
void carom_buffer_release(host_link *host, buffer *block);

/* Releases the buffers whose addresses follow the host. */
#define RELEASE_BUFFERS(host, ...) carom_buffers_release(host, (buffer *const[]){__VA_ARGS__, NULL})
void carom_buffers_release(host_link *host, buffer *const *blocks);

/* Makes room for size bytes, and keeps the first kept. A block that must grow takes an eighth more, so that a scene
 * that wavers soon stops allocating. On failure it is as it was. */
CAROM_INLINE bool reserve_bytes(host_link *host, buffer *block, uint64_t size, size_t kept) {
    return size <= block->size || carom_buffer_grow(host, block, size, kept);
}

/* Like reserve_bytes, but it keeps all that is there, and what is new is zeros. */
CAROM_INLINE bool reserve_zeroed(host_link *host, buffer *block, uint64_t size) {
    const size_t kept = block->size;
    if (size <= kept) return true;
    if (!carom_buffer_grow(host, block, size, kept)) return false;
    memset((char *)block->data + kept, 0, block->size - kept);
    return true;
}

CAROM_INLINE void swap_buffers(buffer *a, buffer *b) {
    const buffer first = *a;
    *a = *b;
    *b = first;
}

/* The two halves of copying size bytes: the first can fail and loses nothing, and the second cannot fail. */
CAROM_INLINE bool reserve_kept(host_link *host, buffer *block, uint64_t size) {
    return reserve_bytes(host, block, size, block->size);
}

CAROM_INLINE void copy_bytes(buffer *to, const buffer *from, size_t size) {
    if (size) memcpy(to->data, from->data, size);
}

#endif
