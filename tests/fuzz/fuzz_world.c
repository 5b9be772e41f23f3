/* Any sequence of edits, steps, queries, copies and refused allocations gives the answers of the world's model. */
#include "world/model.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    run_model_on_bytes(data, size);
    return 0;
}
