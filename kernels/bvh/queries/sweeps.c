/* Sweeps through a bvh. Short ones go in groups, and advance on all that they may meet at once. One that is long, or
 * that may meet too many objects, goes alone and nearest first. Each target's answer is the same either way. */
#include "../../shapes/distance/proximity.h"
#include "nearby.h"
#include "ranking.h"
#include "rays.h"

enum {
    LONG_SWEEP = 32, /* times its shape's size. It mostly ends at a hit long before its last candidates */
    SWEEP_LOT = 4,   /* until the first hit. More fill wider vectors, and find out later that the walk can end */
    FEW_EXACT = 2    /* this many exact times of impact are quicker than advancing on them first */
};

/* The slack covers how early a pair may arrive. */
CAROM_INLINE seeker seeker_of(const mover *by, uint32_t index, carom_vector move) {
    return make_seeker(by->shape, index, &by->bounds, by->full_skin, move, by->scale * 0x1p-14f);
}

typedef struct first_hit {
    carom_hit *hit;
    float distance;
} first_hit;

CAROM_INLINE bool comes_before(const nearby_object *object, const first_hit *first) {
    const float t = object->pair.progress.time, distance = object->pair.measured.separation.distance;
    if (t != first->hit->t) return t < first->hit->t;
    if (distance != first->distance) return distance < first->distance;
    return object->id != first->hit->id ? object->id < first->hit->id : object->part < first->hit->part;
}

CAROM_INLINE uint32_t measure_starts(const nearby_list *list, mover *movers) {
    return carom_measure_starts(list->pairs, list->count, movers, KEEPS_SKIN, list->scope->bvh->is_mesh);
}

static void advance_on_list(const nearby_list *list, mover *movers, first_hit *firsts) {
    const uint32_t count = measure_starts(list, movers);
    const uint32_t stopping = carom_advance(list->pairs, count, movers, KEEPS_SKIN, list->scope->bvh->is_mesh);
    for (uint32_t i = 0; i < stopping; i++) {
        const nearby_object *const object = object_of_pair(list->pairs[i]);
        first_hit *const first = &firsts[object->pair.probe];
        if (!comes_before(object, first)) continue;
        *first->hit = hit_of_pair(&object->pair, object->id, object->part);
        first->distance = object->pair.measured.separation.distance;
    }
}

typedef struct sweep_call {
    query_scope scope;
    const carom_sweep *sweeps;
    carom_hit *hits;
} sweep_call;

/* Alone */

typedef struct lone_sweep {
    nearby_walk walk;
    mover by;
    first_hit first;
} lone_sweep;

static uint32_t shrink_skin(nearby_walk *walk, bool is_last) {
    (void)is_last;
    (void)measure_starts(&walk->list, &((lone_sweep *)(void *)walk)->by);
    return 0;
}

static uint32_t advance_on_lot(nearby_walk *walk, bool is_last) {
    (void)is_last;
    lone_sweep *const self = (lone_sweep *)(void *)walk;
    advance_on_list(&walk->list, &self->by, &self->first);
    walk->limit = self->by.limit;
    if (walk->limit < 1) walk->lot = LARGEST_LOT;
    return 0;
}

/* A first walk around the start settles the skin. */
CAROM_OUTLINE void sweep_alone(void *data, uint32_t index) {
    sweep_call *const call = data;
    query_scope *const scope = &call->scope;
    const carom_sweep *const sweep = &call->sweeps[index];
    carom_hit *const hit = &call->hits[index];
    lone_sweep self;
    walk_room room;
    *hit = missed_hit();
    if (!carom_start_mover(sweep, &self.by)) return;
    self.first = (first_hit){hit, 0};
    const seeker at_start = seeker_of(&self.by, index, (carom_vector){0, 0, 0});
    self.walk = make_walk(scope, &at_start, &room, LARGEST_LOT, shrink_skin);
    carom_walk_nearby(&self.walk);
    const seeker moving = seeker_of(&self.by, index, sweep->move);
    self.walk = make_walk(scope, &moving, &room, SWEEP_LOT, advance_on_lot);
    carom_walk_nearby(&self.walk);
}

/* In groups */

CAROM_OUTLINE group_outcome sweep_group(void *data, uint32_t first, uint32_t count) {
    sweep_call *const call = data;
    const carom_sweep *const sweeps = call->sweeps;
    carom_hit *const hits = call->hits;
    mover movers[MOST_SEEKERS];
    seeker seekers[MOST_SEEKERS];
    first_hit firsts[MOST_SEEKERS];
    uint32_t together = 0, long_ones = 0;
    for (uint32_t i = 0; i < count; i++) {
        const carom_sweep *const sweep = &sweeps[first + i];
        prefetch_ahead(sweep, count * sizeof *sweep);
        hits[first + i] = missed_hit();
        if (!carom_start_mover(sweep, &movers[i])) continue;
        firsts[i] = (first_hit){&hits[first + i], 0};
        seekers[i] = seeker_of(&movers[i], first + i, sweep->move);
        if (movers[i].speed > LONG_SWEEP * (movers[i].bounds.size + sweep->skin))
            long_ones |= 1U << i;
        else
            together |= 1U << i;
    }
    nearby_object objects[MOST_TARGETS];
    shape_pair *pairs[MOST_TARGETS];
    nearby_list list = {&call->scope, seekers, objects, pairs, 0, MOST_TARGETS};
    uint32_t busiest;
    if (!carom_list_nearby(&list, together, &busiest)) return (group_outcome){.has_room = false, .busiest = busiest};
    advance_on_list(&list, movers, firsts);
    return (group_outcome){.has_room = true, .left_out = long_ones, .next_size = size_of_next_group(&list, count)};
}

carom_status carom_bvh_sweep_batch(const carom_bvh *bvh, const carom_sweep *sweeps, uint32_t count,
                                   const carom_query_filter *filter, carom_hit *hits) {
    sweep_call call;
    if (!set_scope(&call.scope, bvh, filter) || (count && (!sweeps || !hits))) return CAROM_INVALID_ARGUMENT;
    for (uint32_t i = 0; i < count; i++)
        if (!is_known_shape(sweeps[i].shape.shape)) return CAROM_INVALID_ARGUMENT;
    call.sweeps = sweeps;
    call.hits = hits;
    call.scope.host = enter_float_mode();
    run_in_groups(&call.scope, count, sweep_group, sweep_alone, &call);
    leave_float_mode(call.scope.host);
    return CAROM_OK;
}

/* The exact first touch of a sphere */

typedef struct touch_search {
    nearby_walk walk;
    mover by;
    float path[PATH_FIELDS];
    carom_ray_hit first;
    uint32_t waiting; /* targets at the front of the list that have been advanced on */
} touch_search;

/* Takes the pair with the least time out of a list. */
static const nearby_object *take_earliest(shape_pair **pairs, uint32_t count) {
    uint32_t earliest = 0;
    for (uint32_t i = 1; i < count; i++)
        earliest = pairs[i]->progress.time < pairs[earliest]->progress.time ? i : earliest;
    shape_pair *const taken = pairs[earliest];
    pairs[earliest] = pairs[count - 1];
    return object_of_pair(taken);
}

/* Once something is touched at the start, only a lower id can come before it. */
static void find_exact_times(touch_search *self, uint32_t count) {
    nearby_walk *const walk = &self->walk;
    shape_pair **const pairs = walk->list.pairs;
    for (; count > 0; count--) {
        const nearby_object *const object = take_earliest(pairs, count);
        const uint64_t to_beat = rank_of(self->first.t, self->first.id);
        if (object->pair.progress.time > walk->limit) return;
        if (rank_of(0, object->id) >= to_beat) continue;
        const float t = carom_time_of_impact(object->pair.shapes[0], object->pair.fields[0], self->path);
        if (rank_of(t, object->id) >= to_beat) continue;
        self->first = (carom_ray_hit){object->id, t};
        walk->limit = min_f32(limit_after_hit(t), walk->limit);
    }
}

/* Advancing leaves the targets that may be touched first, with times that are a little early, and mostly a limit that
 * is a little late. Their exact times are slow to find, and so wait until no later lot can make them needless. */
static uint32_t touch_lot(nearby_walk *walk, bool is_last) {
    touch_search *const self = (touch_search *)(void *)walk;
    uint32_t count = walk->list.count;
    const bool is_worth_advancing = count > self->waiting + FEW_EXACT && self->first.t > 0;
    if (is_worth_advancing) {
        self->by.limit = walk->limit;
        count = carom_measure_starts(walk->list.pairs, count, &self->by, BEFORE_TOUCH, true);
        count = carom_advance(walk->list.pairs, count, &self->by, BEFORE_TOUCH, true);
        walk->limit = min_f32(limit_after_hit(self->by.limit), walk->limit);
        if (walk->limit < 1) walk->lot = LARGEST_LOT;
    }
    self->waiting = is_worth_advancing && !is_last && count <= walk->lot / 2 ? count : 0;
    if (self->waiting == 0) find_exact_times(self, count);
    return self->waiting;
}

CAROM_OUTLINE carom_ray_hit find_first_touch(query_scope *scope, const carom_sweep *sweep) {
    touch_search self;
    walk_room room;
    self.first = (carom_ray_hit){0, INFINITY};
    if (!carom_start_mover(sweep, &self.by)) return self.first;
    memcpy(self.path, &sweep->shape.as.sphere, sizeof(carom_sphere));
    memcpy(self.path + PATH_MOVE, &sweep->move, sizeof sweep->move);
    self.path[PATH_TIME] = 1;
    self.waiting = 0;
    const seeker own = make_seeker(&sweep->shape, 0, &self.by.bounds, 0, sweep->move, 0);
    self.walk = make_walk(scope, &own, &room, 1, touch_lot);
    carom_walk_nearby(&self.walk);
    return self.first;
}

carom_status carom_bvh_sweep_sphere(const carom_bvh *bvh, carom_sphere sphere, carom_vector move,
                                    const carom_query_filter *filter, carom_ray_hit *hit) {
    query_scope scope;
    if (!set_scope(&scope, bvh, filter) || !hit) return CAROM_INVALID_ARGUMENT;
    const carom_sweep sweep = {{CAROM_SHAPE_SPHERE, {.sphere = sphere}}, move, 0};
    scope.host = enter_float_mode();
    *hit = find_first_touch(&scope, &sweep);
    leave_float_mode(scope.host);
    return CAROM_OK;
}
