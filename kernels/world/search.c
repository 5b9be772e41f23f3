/* Plans the search. The searched objects meet each other and the idle ones in the broadphase. They meet the resting
 * ones in the tree, or if they are many, in the broadphase too. */
#include "search.h"

/* The broadphase also finds near misses and pairs within a group. It may find this many for each pair that the world
 * may hold, and a few more; but past the default limit, no more than the world may hold. */
enum { CANDIDATES_PER_PAIR = 16, FEW_CANDIDATES = 1 << 20, MANY_CANDIDATES = 1 << 26 };

/* The candidates that a search may find before it gives up, when filters may reject most of them. */
enum { BUDGET_PER_OBJECT = 4, BUDGET_PER_LAST_PAIR = 3, BUDGET_BASE = SPLIT_SIZE(4096) };

/* Rough costs, in nanoseconds for each object. */
enum { LIST_COST = 3, SWEEP_COST = 13, PROBE_COST_PER_BIT = 7 /* of the number of objects in the tree */ };

uint32_t carom_candidate_limit(const host_link *host) {
    const uint64_t pairs = host->options.max_pairs, most = pairs * CANDIDATES_PER_PAIR + FEW_CANDIDATES;
    return (uint32_t)(pairs >= MANY_CANDIDATES ? pairs : most < MANY_CANDIDATES ? most : MANY_CANDIDATES);
}

uint32_t carom_candidate_budget(const carom_world *world, uint32_t objects) {
    const uint32_t active = touching_count(&world->pairs.set) - world->pairs.resting + world->pairs.reactivated_count;
    const uint64_t budget =
        (uint64_t)objects * BUDGET_PER_OBJECT + (uint64_t)active * BUDGET_PER_LAST_PAIR + BUDGET_BASE;
    return budget < carom_candidate_limit(&world->host) ? (uint32_t)budget : carom_candidate_limit(&world->host);
}

void carom_add_candidates(pair_search *self, key_list candidates_found) {
    hash_join *const join = &self->world->pairs.set.join;
    self->tested += candidates_found.count;
    self->status = carom_join_add(&self->world->host, join, candidates_found);
    if (self->status == CAROM_OK && join->count > self->world->host.options.max_pairs)
        self->status = CAROM_LIMIT_EXCEEDED;
}

static bool may_all_pair(const carom_world *world) {
    const object_table *const table = &world->objects;
    uint32_t layers = 0, common = CAROM_ALL_LAYERS;
    for (uint32_t left = table->layers_used; left; left &= left - 1) {
        if (table->layer_counts[lowest_bit(left)] == 0) continue;
        layers |= 1U << lowest_bit(left);
        common &= world->edits.matrix.rows[lowest_bit(left)];
    }
    return world->masks.count == 0 && (layers & ~common) == 0;
}

/* Whether sweeping the resting objects is quicker than probing their tree. The estimate counts only the searched and
 * resting objects whose layers collide with each other. */
static bool is_sweep_quicker(const carom_world *world, const object_counts *counts, uint32_t resting) {
    const forest *const in_tree = &world->resting.trees;
    uint32_t probes = 0, seen_layers = 0, seen = 0;
    for (uint32_t left = world->objects.layers_used; left; left &= left - 1) {
        const uint32_t layer = lowest_bit(left), row = world->edits.matrix.rows[layer] & in_tree->used;
        const uint32_t outside = world->objects.layer_counts[layer] + counts->waking -
                                 min_u32(in_tree->counts[layer], world->objects.layer_counts[layer]);
        if (row == 0 || outside == 0) continue;
        probes = min_u32(probes + outside, counts->searched);
        seen_layers |= row;
    }
    for (; seen_layers; seen_layers &= seen_layers - 1)
        seen += in_tree->counts[lowest_bit(seen_layers)];
    const uint64_t sweep = (uint64_t)resting * LIST_COST + ((uint64_t)seen + (counts->idle ? 0 : probes)) * SWEEP_COST;
    return seen > 0 &&
           (resting <= counts->searched / 2 || sweep < (uint64_t)probes * highest_bit(seen + 1) * PROBE_COST_PER_BIT);
}

static void list_searched(pair_search *self, bool wants_bounds) {
    carom_world *const world = self->world;
    const list_range range = {0, self->searched};
    list_summary summary = carom_list_objects(&world->host, &world->objects, SEARCHED, wants_bounds, self->list, range);
    world->hints.were_spheres =
        (summary.in_any & SHAPE_BITS) == SPHERE_BITS && (summary.in_all & SHAPE_BITS) == SPHERE_BITS;
    self->has_bounds = wants_bounds || !world->hints.were_spheres;
    if (self->has_bounds != wants_bounds)
        summary = carom_list_objects(&world->host, &world->objects, SEARCHED, true, self->list, range);
    const uint32_t *const handles = self->list.handles;
    self->is_flat = summary.is_flat;
    self->is_plain_run = index_of(handles[self->searched - 1]) - index_of(handles[0]) == self->searched - 1 &&
                         !((summary.in_any ^ summary.in_all) & GENERATION_BIT) && !(summary.in_any & IS_GROUPED) &&
                         (!self->has_bounds || !(summary.in_any & SHAPE_BITS));
}

static void list_others(pair_search *self, selection which, uint32_t count) {
    if (!self->has_bounds) list_searched(self, true);
    self->is_flat &= carom_list_objects(&self->world->host, &self->world->objects, which, true, self->list,
                                        (list_range){self->searched, count})
                         .is_flat;
    self->is_plain_run = false;
}

/* One sweep of all is quicker than two, unless it spends too much on pairs of two unsearched objects. */
static bool is_one_sweep_quicker(const pair_search *self, uint32_t others) {
    return others > 0 && others <= self->searched && !self->list.tags && self->has_bounds &&
           self->world->pairs.resting - self->world->pairs.reactivated_count <= self->searched;
}

/* False if the resting objects turn out to need a sweep. Nothing has been found then. */
static bool search_with(pair_search *self, selection which, uint32_t others, bool probes, uint64_t *listed) {
    carom_world *const world = self->world;
    const bool has_tags = !may_all_pair(world);
    if (!reserve_bytes(&world->host, &world->scratch, carom_list_bytes(self->searched + others, has_tags), 0)) {
        self->status = CAROM_OUT_OF_MEMORY;
        return true;
    }
    self->list = carom_list_columns(world->scratch.data, self->searched + others, has_tags);
    list_searched(self, !world->hints.were_spheres);
    carom_lap(world, listed);
    if (probes && !carom_probe_resting(self)) return false;

    const list_range searched = {0, self->searched}, all = {0, self->searched + others};
    if (is_one_sweep_quicker(self, others)) {
        list_others(self, which, others);
        if (carom_try_one_sweep(self, all)) return true;
    }
    carom_sweep_ranges(self, searched, searched);
    if (others == 0 || self->status != CAROM_OK) return true;
    list_others(self, which, others);
    carom_sweep_ranges(self, searched, (list_range){self->searched, others});
    return true;
}

/* Forgets after a while which sweeps exceeded their budget, since the scene may have changed. */
static void age_hints(search_hints *hints) {
    if (hints->steps_to_retry == 0)
        hints->wait = 0;
    else if (--hints->steps_to_retry == 0)
        memset(hints->crowded, 0, sizeof hints->crowded);
}

carom_status carom_find_world_pairs(carom_world *world, const object_counts *counts, uint64_t *tested,
                                    uint64_t *listed) {
    pair_search self = {.world = world, .searched = counts->searched};
    if (counts->searched == 0) {
        carom_lap(world, listed);
        return CAROM_OK;
    }
    age_hints(&world->hints);
    const uint32_t others = world->objects.count - counts->searched, resting = others - counts->idle;
    if ((resting > 0 && is_sweep_quicker(world, counts, resting)) ||
        !search_with(&self, IDLE, counts->idle, resting > 0, listed))
        search_with(&self, UNSEARCHED, others, false, listed);
    *tested = self.tested;
    return self.status;
}
