/* A snapshot that is edited behind its checksum is refused, or gives a world that works. */
#include "world/edited_snapshot.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    load_edited_snapshot(data, size);
    return 0;
}
