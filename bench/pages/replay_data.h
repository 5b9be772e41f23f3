/* Frames and their events, gathered as the data of the replay page. */
#ifndef BENCH_REPLAY_DATA_H
#define BENCH_REPLAY_DATA_H

#include "pages/replay_tracks.h"
#include "profile/profile.h"
#include "results/json_file.h"

/* What a browser loads in a few seconds. The library still steps every object, and the plots count every pair. */
#define REPLAY_MAX_PAIRS 500000 /* of a frame and a kind of event, the first are listed */
#define REPLAY_MAX_FRAMES 36000
#define REPLAY_MAX_BYTES ((size_t)64 << 20) /* of the page, give or take a frame */
#define REPLAY_MAX_WORDS ((size_t)64 << 20) /* that the browser unpacks at the start */

typedef struct replay_data replay_data;

/* Indices into the scene's frames. */
typedef struct frame_range {
    uint32_t first, end;
} frame_range;

replay_data *replay_data_create(const scene_facts *facts, uint32_t first_number);
void replay_data_destroy(replay_data *replay); /* NULL is allowed */

/* Give it every frame of the scene. It keeps those from first_number on, until it reaches a limit. */
void replay_data_add(replay_data *replay, const frame_record *record, const object_log *objects,
                     const carom_events *events);
frame_range replay_data_frames(const replay_data *replay);

/* Call it once, after the last pass, if any frame was kept. The type ReplayJson in replay/replay_data.js describes the
 * result, which lives as long as replay. */
json_object *replay_data_finish(replay_data *replay, const frame_log *log);

#endif
