/* Decodes a recording, one step at a time, into the edits that the game made. docs/file-formats.md has the format. */
#ifndef BENCH_RECORDING_READER_H
#define BENCH_RECORDING_READER_H

#include "common/failure.h"
#include "scenes/world_edits.h"

#include <zlib.h>

typedef struct recording_reader recording_reader;

typedef enum step_outcome {
    STEP_READ,
    STEP_NONE_LEFT,
    STEP_DAMAGED, /* or cut short; the steps so far are good */
    STEP_FAILED   /* the file cannot be read, or is past a limit */
} step_outcome;

/* Starts at the beginning of the stream, which stays the caller's. A reader that only counts objects ignores shifts,
 * and so takes time in proportion to the file. */
recording_reader *recording_reader_create(gzFile stream, const char *path, bool only_counts, failure *why);
void recording_reader_destroy(recording_reader *reader); /* NULL is allowed */

/* The edits live until the next call. Their puts are in 3D. A failure does not name the file. */
step_outcome recording_reader_step(recording_reader *reader, world_edits *out, failure *why);

/* A world that has had all the edits so far. It is never stepped. */
const carom_world *recording_reader_world(const recording_reader *reader);

#endif
