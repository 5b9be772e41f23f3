#include "scenes/registry.h"

#include <string.h>

/* Each kernel draws shapes of its own types. */
static const recipe batch_recipes[] = {
    {"uniform", .hits = 1},
    {"hits10", .hits = 10},
    {"hits50", .hits = 50},
    {"hits100", .hits = 100},
    {"ties", .variant = BATCH_TIES},
    {"turned", .forms = ONLY_3D, .variant = BATCH_TURNED},
    {"tilted", .forms = ONLY_3D, .variant = BATCH_TILTED},
    {"tiled", .forms = ONLY_3D, .variant = BATCH_TILES},
    {"slivers", .forms = ONLY_3D, .variant = BATCH_SLIVERS, .hits = 10},
    {"flat", .forms = ONLY_3D, .variant = BATCH_FLAT, .hits = 10},
    {"scaled", .forms = ONLY_3D, .variant = BATCH_SCALED, .hits = 10},
    {"vertices", .forms = ONLY_3D, .variant = BATCH_VERTICES},
    {"edge-on", .forms = ONLY_3D, .variant = BATCH_EDGE_ON},
    {"extreme", .variant = BATCH_EXTREME, .hits = 50},
    {0},
};

static const recipe pair_recipes[] = {
    {"steady", .forms = ONLY_3D, .variant = PAIRS_STEADY},
    {"shuffled", .forms = ONLY_3D, .variant = PAIRS_SHUFFLED},
    {0},
};

static const recipe game_recipes[] = {{"solids", .forms = ONLY_3D}, {"game", .forms = ONLY_3D}, {0}};

const recipe *recipe_at(scene_family family, uint32_t index) {
    static const recipe *const tables[FAMILY_COUNT][3] = {
        [FAMILY_BODIES] = {everyday_recipes, hard_recipes},
        [FAMILY_SHAPES] = {shape_recipes},
        [FAMILY_TREES] = {tree_recipes},
        [FAMILY_BATCHES] = {batch_recipes},
        [FAMILY_PAIRS] = {pair_recipes},
        [FAMILY_GAMES] = {game_recipes},
        [FAMILY_PATTERNS] = {pattern_recipes},
    };
    for (const recipe *const *table = tables[family]; *table; table++)
        for (const recipe *entry = *table; entry->name; entry++)
            if (index-- == 0) return entry;
    return NULL;
}

const recipe *recipe_find(scene_family family, const char *name, uint32_t *dimensions) {
    const recipe *entry;
    for (uint32_t i = 0; (entry = recipe_at(family, i)) != NULL; i++) {
        const size_t length = strlen(entry->name);
        if (strncmp(name, entry->name, length) != 0) continue;
        *dimensions = name[length] ? 2 : 3;
        if (name[length] ? entry->forms != ONLY_3D && !strcmp(name + length, "-2d") : entry->forms != ONLY_2D)
            return entry;
    }
    return NULL;
}
