/* Batches of nearest queries. A fleet takes many points at once through a fixed set of spheres or points. A query that
 * needs more than the estimates goes alone afterwards, since the fleet leaves no stack for the exact kernels. */
#include "nearest.h"

/* The count of neighbours of a query that the fleet has given up. */
#define LEFT_ALONE UINT32_MAX

typedef struct nearest_call {
    query_scope scope;
    const carom_point *points;
    float max_distance;
    uint32_t *ids, *found;
    float *distances;
    uint32_t k;
} nearest_call;

static void find_alone(nearest_call *call, uint32_t index) {
    const size_t row = (size_t)index * call->k;
    call->found[index] =
        carom_find_nearest(&call->scope, index, call->points + index, call->max_distance,
                           call->k ? call->ids + row : NULL, call->distances ? call->distances + row : NULL, call->k);
}

typedef struct nearest_batch {
    fleet flights;
    nearest_query each[FLEET_SIZE];
    float unwanted[FEW_RANKS]; /* distances. A ranking of so few writes them only when it is finished */
} nearest_batch;

/* Puts the points from next on into the idle flights, and returns the first that is left. */
static uint32_t launch_points(nearest_call *call, nearest_batch *batch, const tree_view *in, uint32_t next,
                              uint32_t count) {
    fleet *const flights = &batch->flights;
    for (flight_set idle = idle_flights(flights); idle && next < count; next++) {
        const uint32_t flight = lowest_bit(idle);
        const size_t row = (size_t)next * call->k;
        nearest_query *const query = &batch->each[flight];
        prefetch_ahead(call->ids + row, (size_t)FLEET_SIZE * call->k * sizeof *call->ids);
        call->found[next] = 0;
        if (!aim_search(query, &call->scope, next, call->points + next, call->max_distance)) continue;
        idle &= idle - 1;
        start_search(query, call->ids + row, call->distances ? call->distances + row : batch->unwanted, call->k);
        memcpy(flights->probes[flight].origin, call->points + next, sizeof *call->points);
        flights->probes[flight].layers = CAROM_ALL_LAYERS;
        send_into(flights, flight, in, limit_of_search(query));
    }
    return next;
}

static void land(const nearest_call *call, nearest_batch *batch, uint32_t flight) {
    call->found[batch->each[flight].index] = carom_finish_ranking(&batch->each[flight].best);
    end_flight(&batch->flights, flight);
}

static void give_up(const nearest_call *call, nearest_batch *batch, uint32_t flight) {
    call->found[batch->each[flight].index] = LEFT_ALONE;
    end_flight(&batch->flights, flight);
}

static void visit_arrivals(const nearest_call *call, nearest_batch *batch, const tree_view *in) {
    fleet *const flights = &batch->flights;
    for (uint32_t i = 0; i < flights->arrived.count; i++) {
        const uint32_t flight = flights->arrived.flights[i];
        nearest_query *const query = &batch->each[flight];
        sphere_ranks spheres;
        carom_estimate_ranks(in, flights->leaves[i], query->point, query->max_distance, &spheres);
        carom_keep_spheres(query, &spheres);
        flights->limits[flight] = limit_of_search(query);
        if (spheres.doubtful || should_search_by_rank(query, in)) give_up(call, batch, flight);
    }
}

CAROM_OUTLINE void find_together(nearest_call *call, const tree_view *in, uint32_t count) {
    const bvh_functions *const functions = current_bvh_functions();
    nearest_batch batch;
    fleet *const flights = &batch.flights;
    start_fleet(flights, FROM_POINT, PACKED_SPHERES, count);
    for (uint32_t next = 0; flights->flying || next < count;) {
        functions->choose_visits(flights);
        for (flight_set left = flights->finished; left; left &= left - 1)
            land(call, &batch, lowest_bit(left));
        for (flight_set left = flights->given_up; left; left &= left - 1)
            give_up(call, &batch, lowest_bit(left));
        next = launch_points(call, &batch, in, next, count);
        functions->make_visits(flights);
        visit_arrivals(call, &batch, in);
    }
}

/* With other shapes, or more neighbours, the distances take most of the time, and a fleet would gain little. */
carom_status carom_bvh_nearest_batch(const carom_bvh *bvh, const carom_point *points, uint32_t count,
                                     float max_distance, const carom_query_filter *filter, uint32_t *ids,
                                     float *distances, uint32_t k, uint32_t *found) {
    nearest_call call = {.points = points, .max_distance = max_distance, .found = found, .k = k};
    if (!set_scope(&call.scope, bvh, filter) || (count && (!points || !found || (k && !ids))))
        return CAROM_INVALID_ARGUMENT;
    call.ids = ids;
    call.distances = distances;
    const tree_view *const in = fixed_trees(&call.scope);
    call.scope.host = enter_float_mode();
    const bool is_prepared =
        prepare_batch(&call.scope, count, FEW_QUERIES); /* a world's single calls gain from that too */
    const bool flies = is_prepared && in && in->format == PACKED_SPHERES && k > 0 && k <= FEW_RANKS;
    if (flies) find_together(&call, in, count);
    for (uint32_t index = 0; index < count; index++)
        if (!flies || found[index] == LEFT_ALONE) find_alone(&call, index);
    leave_float_mode(call.scope.host);
    return CAROM_OK;
}
