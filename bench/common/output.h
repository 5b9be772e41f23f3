/* Where a command's result goes. A file is replaced only once all of its new content is safely written. */
#ifndef BENCH_OUTPUT_H
#define BENCH_OUTPUT_H

#include "common/failure.h"

typedef struct output {
    FILE *stream;    /* write here; output_commit finds any error, so single writes need no check */
    char *path;      /* NULL for stdout */
    char *temporary; /* NULL where the stream is the destination itself: stdout, a pipe or a device */
} output;

/* Guards against a slip in --output: fails if path, which may be NULL, names the same file as one of inputs. */
bool inputs_are_spared(char *const *inputs, int count, const char *path, failure *why);

/* A path that is NULL or "-" means stdout. After success, call either output_commit or output_discard. */
bool output_open(output *out, const char *path, failure *why);

/* Puts the file in place. On failure an existing file is untouched. */
bool output_commit(output *out, failure *why);

/* Drops what was written, and leaves an existing file untouched. */
void output_discard(output *out);

#endif
