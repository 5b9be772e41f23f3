#include "results/inputs.h"

#include "common/platform.h"

#include <stdlib.h>
#include <string.h>

bool inputs_are_spared(char *const *inputs, int count, const char *output, failure *why) {
    if (!output || platform_path_kind(output) != PATH_FILE) return true;
    char *written = platform_resolve(output);
    bool same = false;
    for (int index = 0; written && !same && index < count; index++) {
        char *read = platform_resolve(inputs[index]);
        same = read && strcmp(read, written) == 0;
        free(read);
    }
    free(written);
    return !same || FAIL(why, "%s is an input; give another name for the output", output);
}
