/* A recording of carom_world_set_recorder, as a scene. It is streamed, so its length costs no memory. */
#ifndef BENCH_RECORDING_H
#define BENCH_RECORDING_H

#include "scenes/scene.h"

#include <zlib.h>

typedef struct recording recording;

/* Whether the name ends as a recording's does. */
bool recording_is_named(const char *path);

/* Checks the first max_frames steps, of which there may be SCENE_MAX_FRAMES, and sums them up. It takes over the
 * stream, whether it succeeds or not. */
recording *recording_open(gzFile stream, const char *path, uint32_t max_frames, scene_facts *out, failure *why);
void recording_close(recording *source); /* NULL is allowed */

/* Each frame then has only its edits, and no objects. Call it before the first. */
void recording_skip_objects(recording *source);

/* Where and why the recording stops early, or NULL if it is whole. */
const char *recording_damage(const recording *source);

/* Gives all objects of the next step, with the edits that led there. It fails only if the file has changed since it was
 * opened. The frame lives until the next call. */
bool recording_next(recording *source, frame *out, failure *why);
void recording_rewind(recording *source);

#endif
