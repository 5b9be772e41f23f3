/* Batches of rays. A fleet proposes shapes for many rays at once, and each round's candidates fill vectors of the
 * shapes' own estimates. A ray that is not ordinary, or that the fleet gives up, goes alone. */
#include "rays.h"

/* The shapes that have an estimate of whole hits. */
static const carom_shape estimated_shapes[] = {CAROM_SHAPE_AABB, CAROM_SHAPE_SPHERE, CAROM_SHAPE_TRIANGLE};
enum { ESTIMATED_SHAPES = sizeof estimated_shapes / sizeof *estimated_shapes };

/* A shape's index in that list, or ESTIMATED_SHAPES. */
_Static_assert(CAROM_SHAPE_AABB == 0 && CAROM_SHAPE_SPHERE == 1, "these two are their own indices");
CAROM_INLINE uint32_t index_of_shape(carom_shape shape) {
    return shape == CAROM_SHAPE_TRIANGLE ? 2 : shape <= CAROM_SHAPE_SPHERE ? (uint32_t)shape : ESTIMATED_SHAPES;
}

typedef struct waiting_candidates {
    ray_candidates pairs;
    uint32_t flights[NODE_WIDTH], items[NODE_WIDTH];
    flight_set paused; /* those flights, as a set */
} waiting_candidates;

/* What a batch knows of one flight. */
typedef struct ray_flight {
    uint32_t ray;       /* its index */
    uint32_t instance;  /* the one that it is in, if any */
    float limit;        /* in the ray's own time */
    double start;       /* of its local ray, or 0 */
    stored_shape shape; /* of its closest hit, while that is undescribed */
} ray_flight;

typedef struct ray_batch {
    fleet flights;
    query_scope *scope;
    const bvh_functions *functions;
    const tree_view *in;
    const carom_ray *rays;
    uint32_t first, next, end; /* indices of rays */
    carom_hit *hits;           /* one of these two is NULL */
    uint8_t *any_hits;
    bool has_results;       /* from an earlier tree */
    flight_set undescribed; /* their hits have no point and normal yet, which are costly for some shapes */
    ray_flight each[FLEET_SIZE];
    waiting_candidates waiting[ESTIMATED_SHAPES];
    float transforms[NODE_WIDTH][3][4]; /* among instances, those of the triangles that wait */
} ray_batch;

static void cast_alone(query_scope *scope, const carom_ray *rays, uint32_t index, carom_hit *hits, uint8_t *any_hits) {
    if (hits)
        carom_trace_ray(scope, index, fields_of_ray(rays + index), hits + index);
    else
        any_hits[index] = carom_ray_hits_any(scope, index, fields_of_ray(rays + index));
}

static void leave_to_single_call(ray_batch *batch, uint32_t flight) {
    end_flight(&batch->flights, flight);
    batch->undescribed &= ~only_flight(flight);
    cast_alone(batch->scope, batch->rays, batch->each[flight].ray, batch->hits, batch->any_hits);
}

CAROM_INLINE void write_miss(const ray_batch *batch, uint32_t index) {
    if (batch->hits) {
        prefetch_ahead(batch->hits + index, FLEET_SIZE * sizeof(carom_hit));
        batch->hits[index] = (carom_hit){.t = INFINITY};
    } else {
        batch->any_hits[index] = 0;
    }
}

/* Launching */

/* Puts the next rays into the idle flights. A ray that has a hit from an earlier tree need not go past it. */
static void launch_rays(ray_batch *batch) {
    fleet *const flights = &batch->flights;
    const tree_view *const in = batch->in;
    const float farthest = in->farthest;
    const uint32_t layers = batch->scope->filter->layers, end = batch->end;
    uint32_t index = batch->next;
    for (flight_set idle = idle_flights(flights); idle && index < end; index++) {
        const float *const ray = fields_of_ray(batch->rays + index);
        prefetch_ahead(ray, FLEET_SIZE * sizeof(carom_ray));
        float limit = ray[RAY_LIMIT];
        if (!batch->has_results)
            write_miss(batch, index);
        else if (batch->hits)
            limit = min_f32(limit_after_hit(batch->hits[index].t), limit);
        else if (batch->any_hits[index])
            continue;
        const uint32_t flight = lowest_bit(idle);
        if (CAROM_RARELY(!aim_ordinary_ray(&flights->probes[flight], ray, 0, farthest))) {
            cast_alone(batch->scope, batch->rays, index, batch->hits, batch->any_hits);
            continue;
        }
        idle &= idle - 1;
        flights->probes[flight].layers = layers;
        batch->each[flight].ray = index;
        batch->each[flight].limit = limit;
        batch->each[flight].start = 0;
        send_into(flights, flight, in, limit);
    }
    batch->next = index;
}

/* Instances */

/* The flight's probe is ready for the instance's mesh, and begins at that time of its ray. */
CAROM_INLINE void enter_instance(ray_batch *batch, uint32_t flight, double start) {
    fleet *const flights = &batch->flights;
    ray_flight *const own = &batch->each[flight];
    flights->probes[flight].layers = CAROM_ALL_LAYERS;
    flights->in_instance |= only_flight(flight);
    own->start = start;
    send_into(flights, flight, &batch->scope->bvh->instances[own->instance].view, local_limit(own->limit, start));
}

CAROM_INLINE bool needs_local_ray(const tree_view *mesh, const float *ray) {
    const float *const origin = ray + RAY_ORIGIN;
    return mesh->placed || max_f32(max_f32(fabsf(origin[X]), fabsf(origin[Y])), fabsf(origin[Z])) > mesh->farthest;
}

/* The local rays are all made first, since a vector load of one that was just written would wait for its stores. */
CAROM_OUTLINE void enter_instances(ray_batch *batch) {
    fleet *const flights = &batch->flights;
    local_ray locals[FLEET_SIZE];
    uint32_t entering[FLEET_SIZE], count = 0;
    for (uint32_t i = 0; i < flights->at_instance.count; i++) {
        const uint32_t flight = entering[count] = flights->at_instance.flights[i];
        ray_flight *const own = &batch->each[flight];
        if (!identify_item(batch->scope, flights->chosen[flight] & ~IS_INSTANCE, &own->instance) ||
            !is_accepted(batch->scope, own->ray, own->instance))
            continue;
        const tree_view *const mesh = &batch->scope->bvh->instances[own->instance].view;
        const float *const ray = fields_of_ray(batch->rays + own->ray);
        if (needs_local_ray(mesh, ray))
            carom_make_local_ray(mesh, ray, &locals[count++]);
        else
            enter_instance(batch, flight, 0);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (aim_local_ray(&flights->probes[entering[i]], &locals[i]))
            enter_instance(batch, entering[i], locals[i].start);
        else
            leave_to_single_call(batch, entering[i]);
    }
}

/* The flight goes on with what it had left on its stack among the instances. */
static void leave_instance(ray_batch *batch, uint32_t flight) {
    fleet *const flights = &batch->flights;
    ray_flight *const own = &batch->each[flight];
    if (flights->tops[flight] == floor_of_stack(flight)) {
        end_flight(flights, flight);
        return;
    }
    if (flights->probes[flight].thickness > 0) /* it is a local ray */
        (void)aim_ordinary_ray(&flights->probes[flight], fields_of_ray(batch->rays + own->ray), 0, SLAB_REACH);
    flights->probes[flight].layers = batch->scope->filter->layers;
    flights->in_instance &= ~only_flight(flight);
    flights->bottoms[flight] = floor_of_stack(flight);
    flights->views[flight] = batch->in;
    flights->limits[flight] = own->limit;
    own->start = 0;
}

/* Hits */

/* Takes an item that a flight's ray hits at t, unless the filter or an earlier hit rules it out. Returns the hit whose
 * point and normal the caller must then write, or NULL. */
CAROM_INLINE carom_hit *take_hit(ray_batch *batch, uint32_t flight, uint32_t item, float t) {
    ray_flight *const own = &batch->each[flight];
    carom_hit *const hit = batch->hits ? batch->hits + own->ray : NULL;
    if (hit ? t > hit->t : batch->any_hits[own->ray]) return NULL;
    uint32_t id, part = 0;
    if (batch->flights.has_instances) { /* the filter was asked when the ray entered the instance */
        id = own->instance;
        part = item & ITEM_INDEX_MASK;
    } else if (!identify_item(batch->scope, item, &id) || !is_accepted(batch->scope, own->ray, id)) {
        return NULL;
    }
    if (!hit) {
        batch->any_hits[own->ray] = 1;
        end_flight(&batch->flights, flight);
        return NULL;
    }
    if (CAROM_RARELY(t == hit->t) && (id != hit->id ? id > hit->id : part > hit->part)) return NULL;
    hit->id = id;
    hit->part = part;
    hit->t = t;
    batch->undescribed &= ~only_flight(flight);
    own->limit = min_f32(limit_after_hit(t), own->limit);
    batch->flights.limits[flight] = local_limit(own->limit, own->start);
    return hit;
}

/* The inputs of a shape's ray kernel. */
static void read_inputs(const ray_batch *batch, uint32_t flight, stored_shape shape, float *in) {
    copy_shape(shape, NULL, in, 1);
    memcpy(in + carom_shape_kernels[shape.shape].fields, batch->rays + batch->each[flight].ray, sizeof(carom_ray));
}

/* For one candidate that no estimate decides. Returns whether it has become the flight's hit, which is undescribed. */
CAROM_OUTLINE bool run_kernel(ray_batch *batch, uint32_t flight, uint32_t item, stored_shape shape) {
    float in[MAX_SHAPE_FIELDS + RAY_FIELDS];
    read_inputs(batch, flight, shape, in);
    const float t = carom_shape_kernels[shape.shape].raycast.single(in).values[0];
    if (t == INFINITY || !take_hit(batch, flight, item, t)) return false;
    batch->each[flight].shape = shape;
    batch->undescribed |= only_flight(flight);
    return true;
}

CAROM_OUTLINE void describe_hit(ray_batch *batch, uint32_t flight) {
    const ray_flight *const own = &batch->each[flight];
    float in[MAX_SHAPE_FIELDS + RAY_FIELDS];
    read_inputs(batch, flight, own->shape, in);
    carom_describe_hit(own->shape.shape, in, batch->hits[own->ray].t, &batch->hits[own->ray]);
    batch->undescribed &= ~only_flight(flight);
}

static void decide_waiting(ray_batch *batch, uint32_t kind) {
    waiting_candidates *const waiting = &batch->waiting[kind];
    const uint32_t all = (1U << waiting->pairs.count) - 1;
    hit_values values[NODE_WIDTH];
    if (batch->flights.has_instances) batch->functions->place_triangles(batch->transforms[0][0], waiting->pairs.fields);
    const estimated_hits estimated =
        batch->functions->estimate_hits(estimated_shapes[kind], &waiting->pairs, batch->rays, values);
    for (uint32_t left = estimated.hits & all; left; left &= left - 1) {
        const uint32_t i = lowest_bit(left);
        carom_hit *const hit = take_hit(batch, waiting->flights[i], waiting->items[i], values[i].t);
        if (!hit) continue;
        hit->point = values[i].point;
        hit->normal = values[i].normal;
    }
    for (uint32_t left = estimated.uncertain & all; left; left &= left - 1) {
        const uint32_t i = lowest_bit(left);
        const stored_shape shape = {waiting->pairs.fields + i, NODE_WIDTH, estimated_shapes[kind]};
        const bool is_closest = run_kernel(batch, waiting->flights[i], waiting->items[i], shape);
        if (is_closest) describe_hit(batch, waiting->flights[i]); /* while its fields are here */
    }
    waiting->pairs.count = 0;
    waiting->paused = 0;
}

CAROM_INLINE void add_candidate(ray_batch *batch, uint32_t flight, const leaf_view *leaf, uint32_t lane,
                                stored_shape shape) {
    const uint32_t kind = index_of_shape(shape.shape);
    waiting_candidates *const waiting = &batch->waiting[kind];
    const uint32_t at = waiting->pairs.count++;
    copy_shape(shape, NULL, waiting->pairs.fields + at, NODE_WIDTH);
    if (batch->flights.has_instances) {
        const placement *const placed = &batch->scope->bvh->instances[batch->each[flight].instance].placed;
        memcpy(batch->transforms[at], placed->transform, sizeof batch->transforms[at]);
    }
    waiting->pairs.rays[at] = batch->each[flight].ray;
    waiting->flights[at] = flight;
    waiting->paused |= only_flight(flight);
    waiting->items[at] = leaf->items[lane];
    if (at + 1 == NODE_WIDTH) decide_waiting(batch, kind);
}

/* Shapes with no estimate cost so much that they go nearest first, and only while they can matter. */
CAROM_OUTLINE void run_kernels(ray_batch *batch, uint32_t flight, const leaf_view *leaf, const float *keys,
                               uint32_t lanes) {
    while (lanes && batch->flights.flying & only_flight(flight)) {
        const uint32_t lane = nearest_lane(keys, lanes);
        if (keys[lane] > batch->flights.limits[flight]) return;
        run_kernel(batch, flight, leaf->items[lane], find_shape(batch->scope->bvh, leaf, lane));
        lanes ^= 1U << lane;
    }
}

CAROM_INLINE void visit_arrival(ray_batch *batch, uint32_t number) {
    const fleet *const flights = &batch->flights;
    const uint32_t flight = flights->arrived.flights[number];
    const tree_view *const in = flights->views[flight];
    const leaf_arrival arrival = flights->leaves[number];
    const leaf_view leaf = open_leaf(in, in->format, arrival.reference);
    const uint32_t settled = batch->hits ? 0 : arrival.certain_hits;
    for (uint32_t left = settled; left; left &= left - 1)
        take_hit(batch, flight, leaf.items[lowest_bit(left)], 0);
    uint32_t unestimated = 0;
    for (uint32_t left = arrival.lanes & ~settled; left; left &= left - 1) {
        const stored_shape shape = find_shape(batch->scope->bvh, &leaf, lowest_bit(left));
        if (index_of_shape(shape.shape) < ESTIMATED_SHAPES)
            add_candidate(batch, flight, &leaf, lowest_bit(left), shape);
        else
            unestimated |= 1U << lowest_bit(left);
    }
    if (unestimated) {
        const leaf_view copy = leaf; /* so that the leaf can stay in registers */
        run_kernels(batch, flight, &copy, flights->lane_keys[number], unestimated);
    }
}

/* A flight pauses until its candidates are decided. They wait for a full vector, as long as more flights are moving
 * than are paused. */
static void decide_arrivals(ray_batch *batch) {
    fleet *const flights = &batch->flights;
    for (uint32_t i = 0; i < flights->arrived.count; i++)
        visit_arrival(batch, i);
    uint32_t waiting = 0;
    for (uint32_t kind = 0; kind < ESTIMATED_SHAPES; kind++)
        waiting += batch->waiting[kind].pairs.count;
    const bool can_wait = waiting < flights->at_node.count + flights->at_leaf.count - flights->arrived.count;
    flights->paused = 0;
    for (uint32_t kind = 0; kind < ESTIMATED_SHAPES; kind++) {
        if (!can_wait && batch->waiting[kind].pairs.count > 0) decide_waiting(batch, kind);
        flights->paused |= batch->waiting[kind].paused;
    }
}

/* The batch */

/* A tree_visitor that takes every ray through some trees. */
static bool fly_through(void *data, const tree_view *in) {
    ray_batch *const batch = data;
    fleet *const flights = &batch->flights;
    const bool has_instances = batch->scope->bvh->instances != NULL;
    const leaf_format format = has_instances ? PACKED_TRIANGLES : in->format;
    start_fleet(flights, has_instances ? kind_of_thick_ray(format) : kind_of_thin_ray(format), format,
                batch->end - batch->first);
    flights->has_instances = has_instances;
    batch->in = in;
    batch->next = batch->first;
    do {
        batch->functions->choose_visits(flights);
        for (flight_set left = flights->finished & batch->undescribed; left; left &= left - 1)
            describe_hit(batch, lowest_bit(left));
        flights->flying &= ~(flights->finished & ~flights->in_instance);
        for (flight_set left = flights->finished & flights->in_instance; left; left &= left - 1)
            leave_instance(batch, lowest_bit(left));
        if (flights->at_instance.count > 0) enter_instances(batch);
        for (flight_set left = flights->given_up; left; left &= left - 1)
            leave_to_single_call(batch, lowest_bit(left));
        launch_rays(batch);
        batch->functions->make_visits(flights);
        decide_arrivals(batch);
    } while (flights->flying | flights->paused || batch->next < batch->end);
    batch->has_results = true;
    return true;
}

CAROM_OUTLINE void cast_together(query_scope *scope, const carom_ray *rays, uint32_t first, uint32_t count,
                                 carom_hit *hits, uint8_t *any_hits) {
    ray_batch batch;
    batch.scope = scope;
    batch.functions = current_bvh_functions();
    batch.rays = rays;
    batch.first = first;
    batch.end = count;
    batch.hits = hits;
    batch.any_hits = any_hits;
    batch.has_results = false;
    batch.undescribed = 0;
    memset(batch.waiting, 0, sizeof batch.waiting); /* the lanes that a vector has to spare then read ray 0 */
    memset(batch.transforms, 0, sizeof batch.transforms);
    for_each_tree(scope, fly_through, &batch);
    for (uint32_t index = first; !batch.has_results && index < count; index++)
        write_miss(&batch, index);
}

CAROM_INLINE carom_status cast_batch(const carom_bvh *bvh, const carom_ray *rays, uint32_t count,
                                     const carom_query_filter *filter, carom_hit *hits, uint8_t *any_hits) {
    query_scope scope;
    if (!set_scope(&scope, bvh, filter) || (count && (!rays || (!hits && !any_hits)))) return CAROM_INVALID_ARGUMENT;
    scope.host = enter_float_mode();
    for (uint32_t first = 0; first < count; first++) {
        const bool go_together = prepare_batch(&scope, count - first, FEW_QUERIES);
        if (go_together) {
            cast_together(&scope, rays, first, count, hits, any_hits);
            break;
        }
        cast_alone(&scope, rays, first, hits, any_hits);
    }
    leave_float_mode(scope.host);
    return CAROM_OK;
}

carom_status carom_bvh_raycast_batch(const carom_bvh *bvh, const carom_ray *rays, uint32_t count,
                                     const carom_query_filter *filter, carom_hit *hits) {
    return cast_batch(bvh, rays, count, filter, hits, NULL);
}

carom_status carom_bvh_raycast_any_batch(const carom_bvh *bvh, const carom_ray *rays, uint32_t count,
                                         const carom_query_filter *filter, uint8_t *hits) {
    return cast_batch(bvh, rays, count, filter, NULL, hits);
}
