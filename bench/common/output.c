#include "common/output.h"

#include "common/memory.h"
#include "common/platform.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static void release(output *out) {
    if (out->temporary) platform_remove_on_exit(NULL);
    free(out->path);
    free(out->temporary);
    *out = (output){0};
}

/* Beside the destination, because a rename cannot cross file systems. */
static char *temporary_name(const char *path) {
    const size_t size = strlen(path) + sizeof ".4294967295.part";
    char *name = memory_allocate(size, 1);
    snprintf(name, size, "%s.%" PRIu32 ".part", path, platform_process_id());
    return name;
}

bool inputs_are_spared(char *const *inputs, int count, const char *path, failure *why) {
    if (!path || platform_path_kind(path) != PATH_FILE) return true;
    char *written = platform_resolve(path);
    bool same = false;
    for (int index = 0; !same && index < count; index++) {
        char *read = platform_resolve(inputs[index]);
        same = strcmp(read, written) == 0;
        free(read);
    }
    free(written);
    return !same || FAIL(why, "%s is an input; give another name for the output", path);
}

bool output_open(output *out, const char *path, failure *why) {
    *out = (output){.stream = stdout};
    if (!path || !strcmp(path, "-")) return true;

    const path_kind kind = platform_path_kind(path);
    if (kind == PATH_FOLDER) return FAIL(why, "cannot write %s: it is a folder", path);
    out->path = kind == PATH_FILE ? platform_resolve(path) : memory_copy_text(path);
    if (kind != PATH_OTHER) out->temporary = temporary_name(out->path);
    if (out->temporary) platform_remove_on_exit(out->temporary);
    out->stream = fopen(out->temporary ? out->temporary : out->path, "wb");
    if (out->stream) return true;
    failure_set(why, "cannot write %s: %s", path, strerror(errno));
    release(out);
    return false;
}

bool output_commit(output *out, failure *why) {
    bool written = fflush(out->stream) == 0 && !ferror(out->stream);
    if (out->path && fclose(out->stream) != 0) written = false;
    if (written && out->temporary) written = platform_replace(out->temporary, out->path);
    if (!written) {
        failure_set(why, "cannot write %s: %s", out->path ? out->path : "the output", strerror(errno));
        if (out->temporary) remove(out->temporary);
    }
    release(out);
    return written;
}

void output_discard(output *out) {
    if (out->path) fclose(out->stream);
    if (out->temporary) remove(out->temporary);
    release(out);
}
