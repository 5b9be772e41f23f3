/* Two ways to what is near: many probes at once as regions, and one probe nearest first. */
#include "nearby.h"

/* A leaf whose shapes can be read as they are. If it is one of PLACED_TRIANGLES, they are all placed at once, in room.
 * Its count is then only the stride of the fields, and may be more than its triangles. */
CAROM_INLINE leaf_view open_for_listing(const tree_view *in, leaf_format format, uint32_t reference,
                                        placed_leaf *room) {
    const leaf_view leaf = open_leaf(in, format, reference);
    if (format != PLACED_TRIANGLES) return leaf;
    current_bvh_functions()->place_leaf(&leaf, room);
    return (leaf_view){room->fields, leaf.items, NODE_WIDTH, PACKED_TRIANGLES, NULL};
}

CAROM_INLINE void list_object(nearby_list *list, const leaf_view *leaf, uint32_t lane, uint32_t probe, uint32_t id,
                              uint32_t part) {
    nearby_object *const object = &list->objects[list->count];
    const carom_geometry *const own = list->seekers[probe].probe;
    const stored_shape found = find_shape(list->scope->bvh, leaf, lane);
    object->pair.fields[0] = found.fields;
    if (holds_triangles(leaf->format) || found.stride != 1) {
        copy_shape(found, NULL, object->copy, 1);
        object->pair.fields[0] = object->copy;
    }
    object->pair.fields[1] = fields_of(own);
    object->pair.shapes[0] = (uint8_t)found.shape;
    object->pair.shapes[1] = (uint8_t)own->shape;
    object->pair.probe = (uint8_t)probe;
    object->id = id;
    object->part = part;
    list->pairs[list->count++] = &object->pair;
}

CAROM_INLINE bool is_seen(const nearby_list *list, uint32_t probe, uint32_t item, uint32_t *id) {
    return identify_item(list->scope, item, id) && is_accepted(list->scope, list->seekers[probe].index, *id);
}

/* The middle of a seeker's core, and half of its sides. Returns the longest of those. */
CAROM_INLINE float center_seeker(const seeker *own, float center[3], float half_size[3]) {
    for (uint32_t k = 0; k < 3; k++) {
        center[k] = middle_of(own->core.min[k], own->core.max[k]);
        half_size[k] = max_f32(own->core.max[k] - center[k], center[k] - own->core.min[k]);
    }
    return max_f32(max_f32(half_size[X], half_size[Y]), half_size[Z]);
}

/* The slabs of the box around a seeker. */
static void aim_seeker(const seeker *own, slab_ray *out) {
    float ray[RAY_FIELDS] = {0}, half_size[4] = {0};
    (void)center_seeker(own, ray + RAY_ORIGIN, half_size);
    for (uint32_t k = 0; k < 3; k++) {
        ray[RAY_DIRECTION + k] = own->move[k];
        half_size[k] += own->radius;
    }
    aim_slabs(out, ray, half_size);
}

/* In place of an instance's id, while a bvh's own trees are searched. */
#define NO_INSTANCE UINT32_MAX

/* One probe */

/* Rounded corners are left out where their tests could overflow or underflow. */
static ordered_kind aim_walk(const seeker *own, ordered_probe *out) {
    aim_seeker(own, &out->slabs);
    const float longest = center_seeker(own, out->origin, out->core_half_size);
    memcpy(out->direction, own->move, sizeof own->move);
    out->thickness = own->radius + own->largest_coordinate * ROUNDED_BOX_ERROR;
    return own->radius > 0x1p-30f && longest + own->largest_coordinate < 0x1p30f ? MOVING_ROUNDED_BOX : MOVING_BOX;
}

/* The objects that stay are moved to the front, in their order there, so that none is overwritten. */
static void hand_over(nearby_walk *walk, bool is_last) {
    nearby_list *const list = &walk->list;
    const uint32_t count = walk->take(walk, is_last);
    uint64_t staying = 0;
    _Static_assert(WALK_ROOM <= 64, "a word has a bit for each object");
    for (uint32_t i = 0; i < count; i++)
        staying |= UINT64_C(1) << (object_of_pair(list->pairs[i]) - list->objects);
    for (list->count = 0; staying; staying &= staying - 1) {
        const nearby_object *const from = &list->objects[lowest_bit(staying)];
        nearby_object *const to = &list->objects[list->count];
        const bool has_copy = from->pair.fields[0] == from->copy;
        if (to != from) *to = *from;
        if (has_copy) to->pair.fields[0] = to->copy;
        list->pairs[list->count++] = &to->pair;
    }
}

CAROM_INLINE ordered_function *start_walk(const nearby_walk *walk, const tree_view *in, uint32_t layers,
                                          ordered_traversal *out) {
    const ordered_kind kind = aim_walk(walk->list.seekers, &out->probe);
    out->probe.layers = layers;
    out->limit = walk->limit;
    start_in_order(out, in->roots, in->root_count);
    return current_bvh_functions()->next_leaf[kind];
}

/* Goes through a bvh's own trees, or else the mesh of one instance. Returns false if the walk has ended. */
CAROM_OUTLINE bool walk_shapes(nearby_walk *walk, const tree_view *in, uint32_t instance_id) {
    nearby_list *const list = &walk->list;
    const bool is_instance = instance_id != NO_INSTANCE;
    ordered_traversal traversal;
    ordered_function *const resume =
        start_walk(walk, in, is_instance ? CAROM_ALL_LAYERS : list->scope->filter->layers, &traversal);
    for (; next_in_order(&traversal, in, resume); traversal.limit = walk->limit) {
        placed_leaf room;
        const leaf_view leaf = open_for_listing(in, in->format, traversal.leaf.reference, &room);
        for (uint32_t left = traversal.leaf.lanes, id = instance_id; left; left &= left - 1) {
            const uint32_t lane = lowest_bit(left);
            if (!is_instance && !is_seen(list, 0, leaf.items[lane], &id)) continue;
            CAROM_ASSERT(list->count < list->room);
            list->objects[list->count].pair.progress.time = traversal.keys[lane];
            list_object(list, &leaf, lane, 0, id, is_instance ? leaf.items[lane] & ITEM_INDEX_MASK : 0);
        }
        if (list->count >= walk->lot) hand_over(walk, false);
    }
    return walk->limit >= 0;
}

CAROM_OUTLINE bool walk_instances(nearby_walk *walk, const tree_view *in) {
    const query_scope *const scope = walk->list.scope;
    ordered_traversal traversal;
    ordered_function *const resume = start_walk(walk, in, scope->filter->layers, &traversal);
    while (next_in_order(&traversal, in, resume)) {
        const leaf_view leaf = open_leaf(in, NODE_LEAVES, traversal.leaf.reference);
        for (uint32_t lane, id; take_nearest(&traversal, &lane); traversal.limit = walk->limit) {
            if (!is_seen(&walk->list, 0, leaf.items[lane], &id)) continue;
            if (!walk_shapes(walk, &scope->bvh->instances[id].view, id)) return false;
        }
    }
    return true;
}

static bool walk_tree(void *data, const tree_view *in) {
    nearby_walk *const walk = data;
    return walk->list.scope->bvh->instances ? walk_instances(walk, in) : walk_shapes(walk, in, NO_INSTANCE);
}

void carom_walk_nearby(nearby_walk *walk) {
    for_each_tree(walk->list.scope, walk_tree, walk);
    if (walk->list.count > 0) hand_over(walk, true);
}

/* Many probes */

typedef struct nearby_search {
    region_traversal traversal;
    nearby_list *list;
    region *regions;   /* those of the plan */
    uint32_t instance; /* whose mesh is searched, or NO_INSTANCE */
    uint32_t *busiest;
    bool has_room;
} nearby_search;

CAROM_INLINE nearby_search *search_of(region_traversal *traversal) { return (nearby_search *)(void *)traversal; }

CAROM_INLINE void list_candidates_as(const nearby_search *search, const tree_view *in, leaf_format format,
                                     nearby_list *list) {
    const region_traversal *const traversal = &search->traversal;
    const tree_view view = {.nodes = in->nodes, .packed = in->packed, .placed = in->placed};
    const uint32_t instance_id = search->instance;
    const bool is_instance = instance_id != NO_INSTANCE; /* the filter has then been asked */
    const bool sees_all = is_instance || (format == PACKED_TRIANGLES && accepts_every_id(list->scope));
    const uint32_t *const references = traversal->candidate_leaves;
    placed_leaf room;
    leaf_view leaf;
    for (uint32_t i = 0, count = traversal->candidate_count; i < count; i++) {
        const uint32_t probe = probe_of_candidate(traversal->candidates[i]);
        const uint32_t lane = lane_of_candidate(traversal->candidates[i]);
        const bool is_placed_already = format == PLACED_TRIANGLES && i > 0 && references[i] == references[i - 1];
        if (!is_placed_already) leaf = open_for_listing(&view, format, references[i], &room);
        const uint32_t item = leaf.items[lane], index = item & ITEM_INDEX_MASK, part = is_instance ? index : 0;
        uint32_t id = is_instance ? instance_id : index;
        if (sees_all || is_seen(list, probe, item, &id)) list_object(list, &leaf, lane, probe, id, part);
    }
}

/* The probe that has most of the listed objects and the waiting candidates. */
CAROM_OUTLINE uint32_t find_busiest(const nearby_list *list, const region_traversal *traversal) {
    uint32_t counts[MOST_SEEKERS] = {0}, busiest = 0;
    for (uint32_t i = 0; i < list->count; i++)
        counts[list->objects[i].pair.probe]++;
    for (uint32_t i = 0; i < traversal->candidate_count; i++)
        counts[probe_of_candidate(traversal->candidates[i])]++;
    for (uint32_t probe = 1; probe < MOST_SEEKERS; probe++)
        busiest = counts[probe] > counts[busiest] ? probe : busiest;
    return busiest;
}

static bool list_candidates(region_traversal *traversal, const tree_view *in) {
    const nearby_search *const search = search_of(traversal);
    nearby_list list = *search->list; /* a copy that the stores cannot alias */
    if (list.count + traversal->candidate_count > list.room) {
        *search->busiest = find_busiest(search->list, traversal);
        return false;
    }
    if (in->format == PACKED_TRIANGLES)
        list_candidates_as(search, in, PACKED_TRIANGLES, &list);
    else
        list_candidates_as(search, in, in->format, &list);
    search->list->count = list.count;
    return true;
}

/* Takes the probes whose bit is set through an instance's mesh together. A mesh has no layers of its own. */
static bool list_in_mesh(const nearby_search *outer, uint32_t id, uint32_t probes) {
    nearby_search mesh;
    uint8_t numbers[MOST_SEEKERS];
    uint32_t count = 0;
    for (; probes; probes &= probes - 1) {
        numbers[count++] = (uint8_t)lowest_bit(probes);
        outer->regions[lowest_bit(probes)].layers = CAROM_ALL_LAYERS;
    }
    mesh.list = outer->list;
    mesh.instance = id;
    mesh.busiest = outer->busiest;
    mesh.traversal.plan = outer->traversal.plan;
    mesh.traversal.plan.probes = numbers;
    mesh.traversal.plan.count = count;
    mesh.traversal.plan.decide = list_candidates;
    const query_scope *const scope = outer->list->scope;
    const bool has_room = current_bvh_functions()->traverse_regions(&mesh.traversal, &scope->bvh->instances[id].view);
    for (uint32_t i = 0; i < count; i++)
        outer->regions[numbers[i]].layers = scope->filter->layers;
    return has_room;
}

/* The candidates are instances. Many probes mostly meet the same few, such as the level itself. */
static bool list_in_instances(region_traversal *traversal, const tree_view *in) {
    const nearby_search *const search = search_of(traversal);
    uint32_t ids[MOST_CANDIDATES], probes[MOST_CANDIDATES], distinct = 0;
    for (uint32_t i = 0; i < traversal->candidate_count; i++) {
        const uint32_t candidate = traversal->candidates[i], probe = probe_of_candidate(candidate);
        const leaf_view leaf = open_leaf(in, NODE_LEAVES, traversal->candidate_leaves[i]);
        if (!is_seen(search->list, probe, leaf.items[lane_of_candidate(candidate)], &ids[distinct])) continue;
        uint32_t same = 0;
        while (ids[same] != ids[distinct])
            same++;
        if (same == distinct) probes[distinct++] = 0;
        probes[same] |= 1U << probe;
    }
    for (uint32_t i = 0; i < distinct; i++)
        if (!list_in_mesh(search, ids[i], probes[i])) return false;
    return true;
}

static bool list_in_tree(void *data, const tree_view *in) {
    nearby_search *const search = data;
    search->has_room = current_bvh_functions()->traverse_regions(&search->traversal, in);
    return search->has_room;
}

/* A move that is long and diagonal has a path that is far smaller than its bounds. */
CAROM_INLINE region_kind region_of_seeker(const seeker *own, region *out) {
    uint32_t long_sides = 0;
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        out->as.box.min[k] = own->core.min[k] + min_f32(own->move[k], 0) - own->radius;
        out->as.box.max[k] = own->core.max[k] + max_f32(own->move[k], 0) + own->radius;
        long_sides += fabsf(own->move[k]) > 2 * (own->core.max[k] - own->core.min[k] + 2 * own->radius);
    }
    if (long_sides < 2) return REGION_BOX;
    aim_seeker(own, &out->as.path);
    return REGION_PATH;
}

bool carom_list_nearby(nearby_list *list, uint32_t seekers, uint32_t *busiest) {
    region regions[MOST_SEEKERS];
    uint8_t boxes[MOST_SEEKERS], paths[MOST_SEEKERS];
    uint32_t box_count = 0, path_count = 0;
    uint32_t no_items[LARGEST_LEAF], no_counts[MOST_SEEKERS] = {0}; /* every item is a candidate, and none a hit */
    for (uint32_t left = seekers; left; left &= left - 1) {
        const uint32_t probe = lowest_bit(left);
        regions[probe].layers = list->scope->filter->layers;
        if (region_of_seeker(&list->seekers[probe], &regions[probe]) == REGION_BOX)
            boxes[box_count++] = (uint8_t)probe;
        else
            paths[path_count++] = (uint8_t)probe;
    }
    nearby_search search;
    list->count = 0;
    search.list = list;
    search.regions = regions;
    search.instance = NO_INSTANCE;
    search.busiest = busiest;
    search.has_room = true;
    region_plan *const plan = &search.traversal.plan;
    *plan = (region_plan){.kind = REGION_BOX,
                          .fit = HOLDS_PROBE,
                          .regions = regions,
                          .probes = boxes,
                          .count = box_count,
                          .hits = {no_items, no_counts, 0, 0},
                          .decide = list->scope->bvh->instances ? list_in_instances : list_candidates};
    if (box_count > 0) for_each_tree(list->scope, list_in_tree, &search);
    plan->kind = REGION_PATH;
    plan->probes = paths;
    plan->count = path_count;
    if (path_count > 0 && search.has_room) for_each_tree(list->scope, list_in_tree, &search);
    return search.has_room;
}
