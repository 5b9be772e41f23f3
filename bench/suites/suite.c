#include "suites/suite.h"

#include <string.h>

const suite *suite_at(uint32_t index) {
    static const suite *const suites[] = {&kernel_suite,     &pair_cache_suite, &broadphase_suite, &touching_suite,
                                          &world_suite,      &cliff_suite,      &query_suite,      &tree_suite,
                                          &separation_suite, &world_pair_suite, &game_suite};
    return index < COUNT_OF(suites) ? suites[index] : NULL;
}

void suite_plan(const suite *chosen, const run_settings *settings, row_list *rows) {
    chosen->plan(settings, rows, (row){.suite = chosen, .kind = chosen->kind});
}

void suites_plan(const run_settings *settings, row_list *rows) {
    for (uint32_t i = 0; suite_at(i); i++)
        suite_plan(suite_at(i), settings, rows);
}

bool next_scene(scene_family family, uint32_t *cursor, row *model) {
    uint32_t passed = 0;
    model->family = family;
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; (model->recipe = recipe_at(family, i)) != NULL; i++) {
            const scene_forms forms = model->recipe->forms;
            if ((pass == 1 && forms != BOTH_FORMS) || passed++ < *cursor) continue;
            row_set_scene(model, model->recipe->name, pass == 1 || forms == ONLY_2D ? 2 : 3);
            *cursor = passed;
            return true;
        }
    return false;
}

static bool name_scene(const char *name, row *model) {
    uint32_t dimensions;
    model->family = FAMILY_BODIES;
    model->recipe = recipe_find(FAMILY_BODIES, name, &dimensions);
    if (model->recipe) row_set_scene(model, model->recipe->name, dimensions);
    return model->recipe != NULL;
}

bool next_listed_scene(const char **list, row *model) {
    char name[LIST_NAME_SIZE];
    return list_next(list, name) && name_scene(name, model);
}

bool settings_given_scene(const run_settings *settings, row *model, shape_kind *shape) {
    if (settings->file) {
        const scene_facts *facts = scene_describe(settings->file);
        row_set_scene(model, facts->name, facts->dimensions);
        model->file = settings->file;
        model->count = facts->max_count;
        *shape = facts->shape;
        return true;
    }
    if (!settings->scene_name || !name_scene(settings->scene_name, model)) return false;
    model->count = settings->count ? settings->count : SCENE_DEFAULT_COUNT;
    if (model->recipe->count) model->count = model->recipe->count;
    *shape = model->recipe->shape;
    return true;
}

bool settings_want_scene(const run_settings *settings, const row *model, bool in_overview) {
    if (settings->scene_name) return !settings->file && !strcmp(settings->scene_name, model->scene);
    return in_overview || settings->covers != COVER_OVERVIEW;
}

uint32_t settings_count(const run_settings *settings, const count_choices *choices, uint32_t index) {
    if (settings->covers == COVER_FULL && !settings->count) return index < MAX_COUNTS ? choices->full[index] : 0;
    if (index > 0) return 0;
    return settings->count ? settings->count : settings->covers == COVER_CHECK ? choices->check : choices->overview;
}

void plan_work(const run_settings *settings, row_list *rows, const row *model) {
    rows_add_targets(rows, model);
    if (settings->covers != COVER_CHECK && model->suite->add_baselines)
        model->suite->add_baselines(settings, rows, *model);
}

void plan_scene(const run_settings *settings, row_list *rows, row model, bool in_overview,
                const count_choices *counts) {
    if (!settings_want_scene(settings, &model, in_overview)) return;
    for (uint32_t size = 0; (model.count = settings_count(settings, counts, size)) != 0; size++)
        plan_work(settings, rows, &model);
}
