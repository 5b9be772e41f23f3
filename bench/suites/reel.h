/* A row's scene, as an endless run of frames: a file starts again after its last. */
#ifndef BENCH_REEL_H
#define BENCH_REEL_H

#include "suites/suite.h"

typedef struct reel {
    scene *source;
    bool borrowed;
    bool restarted; /* the last frame given was the scene's first */
    uint64_t frames_given;
} reel;

bool reel_open(reel *film, const row *self, failure *why);
void reel_close(reel *film);
frame reel_next(reel *film);

/* Makes model a row for the file or the generated scene that the settings name. False if there is none. */
bool reel_take_given(const run_settings *settings, row *model, shape_kind *shape);

#endif
