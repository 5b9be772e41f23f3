/* A snapshot that is edited behind its checksum is refused, or gives a world that works. */
#include "world/edited_snapshot.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    for (uint32_t format = 1; format <= 2; format++)
        load_edited_snapshot(format, data, size);
    return 0;
}
