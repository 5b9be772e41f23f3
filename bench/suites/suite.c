#include "suites/suite.h"

#include <string.h>

static const suite *const suites[] = {&kernel_suite, &pair_cache_suite, &broadphase_suite, &world_suite, &query_suite};

void suites_plan(const run_settings *settings, row_list *rows) {
    for (size_t i = 0; i < COUNT_OF(suites); i++)
        suites[i]->plan(settings, rows);
}

void suites_print(const run_settings *settings, const row_list *rows) {
    for (size_t i = 0; i < COUNT_OF(suites); i++)
        suites[i]->print(settings, rows);
}

bool settings_want_scene(const run_settings *settings, const row *model, bool in_profile) {
    if (settings->scene_name) return !settings->file && !strcmp(settings->scene_name, model->scene);
    return in_profile || settings->covers != COVER_PROFILE;
}

uint32_t settings_count(const run_settings *settings, const count_choices *choices, uint32_t index) {
    if (settings->count) return index == 0 ? settings->count : 0;
    if (settings->covers == COVER_CHECK) return index == 0 ? choices->check : 0;
    return index < MAX_COUNTS ? (settings->covers == COVER_FULL ? choices->full : choices->profile)[index] : 0;
}
