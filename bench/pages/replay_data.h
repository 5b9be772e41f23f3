/* Frames and their events, gathered as the data of the replay page. */
#ifndef BENCH_REPLAY_DATA_H
#define BENCH_REPLAY_DATA_H

#include "results/json_file.h"
#include "scenes/playback.h"

/* What a browser loads in a few seconds. The library still steps every object, and the plots count every pair. */
#define REPLAY_MAX_OBJECTS 100000 /* of a frame, the first are drawn */
#define REPLAY_MAX_PAIRS 500000   /* of a frame and a kind of event, the first are listed */
#define REPLAY_MAX_FRAMES 3600
#define REPLAY_MAX_BYTES ((size_t)64 << 20) /* of the page, give or take a frame */
#define REPLAY_MAX_WORDS ((size_t)64 << 20) /* that the browser unpacks at the start */

typedef struct replay_data replay_data;

replay_data *replay_data_create(const scene_facts *facts);
void replay_data_destroy(replay_data *replay); /* NULL is allowed */

/* Whether a limit has been reached, and no more frames should be added. */
bool replay_data_is_full(const replay_data *replay);

void replay_data_add(replay_data *replay, const frame *shapes, const playback_result *stepped);

/* Call it once, after the last frame. The type ReplayJson in replay/replay_data.js describes the result, which lives as
 * long as replay. */
json_object *replay_data_finish(replay_data *replay);

#endif
