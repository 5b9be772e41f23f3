/* A track is one 32-bit value of every object, such as its x, from frame to frame. Like a PNG filter, this writes how
 * each value differs from a prediction, which leaves zlib small numbers. No bit is lost. The class Track in
 * replay/unpacking.js makes the same predictions. */
#ifndef BENCH_REPLAY_TRACKS_H
#define BENCH_REPLAY_TRACKS_H

#include "pages/packing.h"

#include <stdbool.h>

/* What is known of one value. All but bits are for floats. */
typedef struct value_history {
    uint32_t bits;
    float moved;        /* since the last frame */
    float step;         /* the same, but a new object keeps that of the object that it replaces */
    float acceleration; /* the change in step */
} value_history;

/* Starts as all zero. The caller frees history. */
typedef struct track {
    value_history *history;
    uint32_t count;
} track;

/* How a frame's objects relate to those of the last frame. */
typedef struct object_origins {
    uint32_t count;
    const uint32_t
        *sources; /* each one's index in the last frame; for a new object, any index, even one past the end */
    const bool *is_new;
    bool in_place; /* the count is the same, and each source is the object's own index */
} object_origins;

typedef struct track_values {
    const void *words; /* one for each object; NULL if the scene has no such track */
    bool are_floats;
    const track
        *leader; /* or NULL. A track that has been packed for this frame and may move alike, as min does to max */
} track_values;

/* Writes the predictor that suits these values best, and then the differences. Returns false if it wrote none, because
 * the track is absent or is as it was in the last frame. */
bool track_pack(track *self, packer *out, const object_origins *origins, track_values values);

#endif
