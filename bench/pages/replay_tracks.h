/* A track is one 32-bit value of every object, such as its x, from frame to frame. Like a PNG filter, this writes how
 * each value that may have changed differs from a prediction, which leaves zlib small numbers. No bit is lost. The
 * class Track in replay/unpacking.js makes the same predictions. */
#ifndef BENCH_REPLAY_TRACKS_H
#define BENCH_REPLAY_TRACKS_H

#include "pages/packing.h"

#include <stdbool.h>

#define REPLAY_MAX_OBJECTS 100000 /* of a frame, the first are drawn */

/* What is known of one value. All but bits are for floats. */
typedef struct value_history {
    uint32_t bits;
    float moved;        /* when it was last written */
    float step;         /* the same, but a new object keeps that of the object that it replaces */
    float acceleration; /* the change in step */
} value_history;

typedef struct track {
    value_history *history; /* for each index of an object; all zero at first */
    bool has_floats;
    const struct track *leader; /* or NULL. A track that is packed earlier and may move alike, as min does to max */
} track;

typedef struct changed_object {
    uint32_t index;
    bool is_new; /* its values do not follow from those that its index had */
} changed_object;

/* Writes the changed objects, whose indices ascend. Then for each track it writes the predictor that suits it best, and
 * the differences; values[t][k] is the value of changed[k] in tracks[t]. Returns how many words the page needs for
 * that. */
size_t tracks_pack(track *tracks, size_t track_count, packer *out, const changed_object *changed, uint32_t count,
                   uint32_t (*values)[REPLAY_MAX_OBJECTS]);

#endif
