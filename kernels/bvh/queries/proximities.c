/* All that lies within a margin of each probe. Probes go in groups whose candidates fit on the stack. One that has more
 * candidates than that goes alone, and sorts its results in the caller's array. */
#include "../../containers/counting_sort.h"
#include "seams.h"

/* The candidates of a group. More let more probes hide each other's cache misses, and take more stack. */
enum { GROUP_ROOM = 96 };

typedef struct proximity_call {
    query_scope scope;
    const carom_geometry *probes;
    float margin;
    carom_proximity *out;
    size_t capacity, found;
} proximity_call;

/* Returns false if the probe is invalid. */
CAROM_INLINE bool start_seeker(const proximity_call *call, uint32_t index, seeker *out) {
    rounded_box bounds;
    const bool is_valid = make_rounded_box(&call->probes[index], &bounds);
    const float slack = (bounds.size + call->margin) * 0x1p-13f; /* the error of a separation from something larger */
    *out = make_seeker(&call->probes[index], index, &bounds, call->margin, (carom_vector){0, 0, 0}, slack);
    return is_valid;
}

/* Separates a list's pairs, and keeps those within the margin. Returns how many they are. */
static uint32_t keep_within_margin(const proximity_call *call, const nearby_list *list) {
    carom_separate_list(list->pairs, list->count, (separation_options){.is_3d = call->scope.bvh->is_mesh});
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const shape_pair *const pair = list->pairs[kept] = list->pairs[i];
        kept += pair->measured.separation.distance <= call->margin;
    }
    return kept;
}

/* Drops the pairs of one probe that others among them make seams. Returns how many are left. */
CAROM_OUTLINE uint32_t drop_seams(shape_pair **pairs, uint32_t count) {
    mesh_contact contacts[GROUP_ROOM];
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        contacts[i] = describe_contact(pairs[i]);
    for (uint32_t i = 0; i < count; i++) {
        pairs[kept] = pairs[i];
        kept += !carom_is_seam_among(&contacts[i], contacts, count);
    }
    return kept;
}

CAROM_INLINE carom_proximity proximity_of(shape_pair *pair, uint32_t probe) {
    const nearby_object *const object = object_of_pair(pair);
    return (carom_proximity){probe, object->id, object->part, pair->measured.separation};
}

CAROM_INLINE uint64_t order_of(uint32_t id, uint32_t part) { return (uint64_t)id << 32 | part; }

/* In groups */

/* A pair's place is the number of those that come before it, which takes no branch. */
static void write_in_order(proximity_call *call, uint32_t probe, shape_pair *const *pairs, uint32_t count) {
    uint64_t orders[GROUP_ROOM];
    for (uint32_t i = 0; i < count; i++)
        orders[i] = order_of(object_of_pair(pairs[i])->id, object_of_pair(pairs[i])->part);
    for (uint32_t i = 0; i < count; i++) {
        size_t place = call->found;
        for (uint32_t j = 0; j < count; j++)
            place += orders[j] < orders[i];
        if (place < call->capacity) call->out[place] = proximity_of(pairs[i], probe);
    }
    call->found += count;
}

CAROM_OUTLINE void write_group(proximity_call *call, uint32_t first, uint32_t probes, shape_pair *const *pairs,
                               uint32_t count) {
    if (count == 0) return;
    uint8_t probe_of_pair[GROUP_ROOM];
    uint16_t sorted[GROUP_ROOM];
    uint32_t ends[MOST_SEEKERS];
    shape_pair *by_probe[GROUP_ROOM];
    for (uint32_t i = 0; i < count; i++)
        probe_of_pair[i] = pairs[i]->probe;
    carom_sort_by_small_keys(probe_of_pair, count, probes, ends, sorted);
    for (uint32_t i = 0; i < count; i++)
        by_probe[i] = pairs[sorted[i]];
    for (uint32_t probe = 0, start = 0; probe < probes; start = ends[probe++]) {
        uint32_t own = ends[probe] - start;
        if (own > 1 && call->scope.bvh->is_mesh) own = drop_seams(by_probe + start, own);
        write_in_order(call, first + probe, by_probe + start, own);
    }
}

CAROM_OUTLINE group_outcome separate_group(void *data, uint32_t first, uint32_t count) {
    proximity_call *const call = data;
    seeker seekers[MOST_SEEKERS];
    uint32_t valid = 0;
    for (uint32_t i = 0; i < count; i++)
        valid |= (uint32_t)start_seeker(call, first + i, &seekers[i]) << i;
    nearby_object objects[GROUP_ROOM];
    shape_pair *pairs[GROUP_ROOM];
    nearby_list list = {&call->scope, seekers, objects, pairs, 0, GROUP_ROOM};
    uint32_t busiest;
    if (!carom_list_nearby(&list, valid, &busiest)) return (group_outcome){.has_room = false, .busiest = busiest};
    write_group(call, first, count, pairs, keep_within_margin(call, &list));
    return (group_outcome){.has_room = true, .next_size = size_of_next_group(&list, count)};
}

/* Alone. The lowest of its results so far form a heap, with the highest of them on top. */

typedef struct lone_probe {
    nearby_walk walk;
    const proximity_call *call;
    carom_proximity *heap;
    size_t room, found;
} lone_probe;

CAROM_INLINE bool is_before(const carom_proximity *a, const carom_proximity *b) {
    return order_of(a->id, a->part) < order_of(b->id, b->part);
}

/* Puts an item in place of the top. */
static void sink_in_heap(carom_proximity *heap, size_t count, carom_proximity item) {
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        if (child + 1 < count && is_before(&heap[child], &heap[child + 1])) child++;
        if (!is_before(&item, &heap[child])) break;
        heap[at] = heap[child];
    }
    heap[at] = item;
}

static void add_to_heap(lone_probe *self, carom_proximity item) {
    size_t at = self->found++;
    if (at >= self->room) {
        if (self->room > 0 && is_before(&item, self->heap)) sink_in_heap(self->heap, self->room, item);
        return;
    }
    for (; at > 0 && is_before(&self->heap[(at - 1) / 2], &item); at = (at - 1) / 2)
        self->heap[at] = self->heap[(at - 1) / 2];
    self->heap[at] = item;
}

/* A lot's triangles lie close together, and so show most of their seams without a search. */
static uint32_t take_lot(nearby_walk *walk, bool is_last) {
    (void)is_last;
    lone_probe *const self = (lone_probe *)(void *)walk;
    const nearby_list *const list = &walk->list;
    const bool is_mesh = list->scope->bvh->is_mesh;
    uint32_t count = keep_within_margin(self->call, list);
    if (is_mesh) count = drop_seams(list->pairs, count);
    for (uint32_t i = 0; i < count; i++) {
        if (is_mesh) {
            const mesh_contact own = describe_contact(list->pairs[i]);
            if (carom_is_seam_in_bvh(&own, list->scope, list->seekers, self->call->margin)) continue;
        }
        add_to_heap(self, proximity_of(list->pairs[i], list->seekers->index));
    }
    return 0;
}

CAROM_OUTLINE void separate_alone(void *data, uint32_t index) {
    proximity_call *const call = data;
    seeker own;
    walk_room room;
    (void)start_seeker(call, index, &own);
    const size_t left = call->found < call->capacity ? call->capacity - call->found : 0;
    lone_probe self = {make_walk(&call->scope, &own, &room, LARGEST_LOT, take_lot), call,
                       left ? call->out + call->found : NULL, left, 0};
    carom_walk_nearby(&self.walk);
    for (size_t count = self.found < left ? self.found : left; count > 1; count--) {
        const carom_proximity last = self.heap[count - 1];
        self.heap[count - 1] = self.heap[0];
        sink_in_heap(self.heap, count - 1, last);
    }
    call->found += self.found;
}

CAROM_OUTLINE void separate_all(proximity_call *call, uint32_t count) {
    if (!is_finite_float(call->margin) || call->margin < 0) return;
    run_in_groups(&call->scope, count, separate_group, separate_alone, call);
}

carom_status carom_bvh_separation_batch(const carom_bvh *bvh, const carom_geometry *probes, uint32_t count,
                                        float margin, const carom_query_filter *filter, carom_proximity *out,
                                        size_t capacity, size_t *found) {
    proximity_call call = {.probes = probes, .margin = margin, .out = out, .capacity = capacity};
    if (!set_scope(&call.scope, bvh, filter) || (count && !probes) || !found || (count && capacity && !out))
        return CAROM_INVALID_ARGUMENT;
    for (uint32_t i = 0; i < count; i++)
        if (!is_known_shape(probes[i].shape)) return CAROM_INVALID_ARGUMENT;
    call.scope.host = enter_float_mode();
    separate_all(&call, count);
    leave_float_mode(call.scope.host);
    *found = call.found;
    return CAROM_OK;
}
