/* A row's scene, as an endless run of frames: a file starts again after its last. */
#ifndef BENCH_FRAME_LOOP_H
#define BENCH_FRAME_LOOP_H

#include "suites/suite.h"

typedef struct frame_loop {
    scene *source;
    bool borrowed;  /* source is the row's file, which stays open */
    bool restarted; /* the last frame given was the scene's first */
    uint64_t frames_given;
} frame_loop;

bool frame_loop_open(frame_loop *loop, const row *self, failure *why);
void frame_loop_close(frame_loop *loop);
frame frame_loop_next(frame_loop *loop);

#endif
