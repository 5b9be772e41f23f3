/* Growing and releasing a buffer. */
#include "buffer.h"

bool carom_buffer_grow(host_link *host, buffer *block, uint64_t size, size_t kept) {
    if (size > SIZE_MAX / 2) return false;
    const size_t has_room = (size_t)(size + size / 8);
    void *const data = carom_host_allocate(host, has_room);
    if (!data) return false;
    if (kept) memcpy(data, block->data, kept);
    carom_host_release(host, block->data, block->size);
    *block = (buffer){data, has_room};
    return true;
}

void carom_buffer_release(host_link *host, buffer *block) {
    carom_host_release(host, block->data, block->size);
    *block = (buffer){0};
}

void carom_buffers_release(host_link *host, buffer *const *blocks) {
    for (; *blocks; blocks++)
        carom_buffer_release(host, *blocks);
}
