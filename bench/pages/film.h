/* Frames and their events, gathered as the data of the replay page. */
#ifndef BENCH_FILM_H
#define BENCH_FILM_H

#include "results/json_file.h"
#include "scenes/playback.h"

/* What a browser loads in a few seconds. The library still steps every object, and the plots count every pair. */
#define FILM_MAX_OBJECTS 100000 /* of a frame, the first are drawn */
#define FILM_MAX_PAIRS 500000   /* of a frame and a kind of event, the first are listed */
#define FILM_MAX_FRAMES 3600
#define FILM_MAX_BYTES ((size_t)64 << 20) /* of the page, give or take a frame */
#define FILM_MAX_WORDS ((size_t)64 << 20) /* that the browser unpacks at the start */

typedef struct film film;

film *film_create(const scene_facts *facts, double frame_rate);
void film_destroy(film *kept); /* NULL is allowed */

/* Whether a limit has been reached, and no more frames should be added. */
bool film_is_full(const film *kept);

void film_add(film *kept, const frame *shapes, const playback_result *stepped);

/* The type FilmData in replay/film.js describes it. It lives as long as the film. */
json_object *film_data(const film *kept);

#endif
