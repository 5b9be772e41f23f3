#include "suites/frame_loop.h"

#include "scenes/generator.h"

bool frame_loop_open(frame_loop *loop, const row *self, failure *why) {
    const scene_request request = {.name = self->scene, .count = self->count, .frames = SCENE_MAX_FRAMES};
    *loop = (frame_loop){.source = self->file ? self->file : scene_open(&request, why), .borrowed = self->file != NULL};
    if (loop->source) scene_rewind(loop->source);
    return loop->source != NULL;
}

void frame_loop_close(frame_loop *loop) {
    if (!loop->borrowed) scene_close(loop->source);
}

frame frame_loop_next(frame_loop *loop) {
    frame shapes;
    loop->restarted = loop->frames_given++ == 0;
    while (!scene_next(loop->source, &shapes)) {
        scene_rewind(loop->source);
        loop->restarted = true;
    }
    return shapes;
}
