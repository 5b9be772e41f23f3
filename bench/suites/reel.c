#include "suites/reel.h"

#include "scenes/generator.h"

bool reel_open(reel *film, const row *self, failure *why) {
    const scene_request request = {.name = self->scene, .count = self->count, .frames = SCENE_MAX_FRAMES};
    *film = (reel){.source = self->file ? self->file : scene_open(&request, why), .borrowed = self->file != NULL};
    if (film->source) scene_rewind(film->source);
    return film->source != NULL;
}

void reel_close(reel *film) {
    if (!film->borrowed) scene_close(film->source);
}

frame reel_next(reel *film) {
    frame shapes;
    film->restarted = film->frames_given++ == 0;
    while (!scene_next(film->source, &shapes)) {
        scene_rewind(film->source);
        film->restarted = true;
    }
    return shapes;
}

bool reel_take_given(const run_settings *settings, row *model, shape_kind *shape) {
    if (settings->file) {
        const scene_facts *facts = scene_describe(settings->file);
        row_set_scene(model, facts->name, facts->dimensions);
        model->file = settings->file;
        model->count = facts->max_count;
        *shape = facts->shape;
        return true;
    }
    uint32_t dimensions;
    const recipe *chosen = settings->scene_name ? recipe_find(settings->scene_name, &dimensions) : NULL;
    if (!chosen) return false;
    row_set_scene(model, chosen->name, dimensions);
    model->count = settings->count ? settings->count : SCENE_DEFAULT_COUNT;
    if (chosen->count) model->count = chosen->count;
    *shape = chosen->spheres ? SHAPE_SPHERES : SHAPE_BOXES;
    return true;
}
