/* Rays. The trees only propose objects; the exact ray kernels decide, and give t. */
#include "for_each_tree.h"
#include <carom/world_queries.h>

typedef carom_ray_hit top_k_item;
CAROM_INLINE uint64_t rank_of(carom_ray_hit hit) { return (uint64_t)float_bits(hit.t) << 32 | hit.id; } /* t >= +0 */
#include "../containers/top_k.h"

typedef struct ray_query {
    const carom_world *world;
    carom_ray ray;
    ray_traversal traversal;
    carom_ray_hit closest;
    top_k hits;
} ray_query;

/* The traversal computes the time at a face as (face - origin) * scale. The difference and the scale are each rounded
 * by at most 2^-22 of themselves, also where the scale is subnormal, so this margin puts an entry before the true time
 * and an exit after it. Rounding the product keeps that order, even through overflow. The difference cannot overflow
 * while the origin is within the reach below; an axis on which it is not gets a NaN scale, and so rules nothing out. */
static const double scale_margin = 0x1p-19;
static const float origin_reach = 0x1p100f;

CAROM_INLINE float narrowed(double value, float overflow) { return value <= (double)FLT_MAX ? (float)value : overflow; }

/* False if the ray is invalid. */
CAROM_OUTLINE bool aim(ray_traversal *traversal, const carom_ray *ray) {
    bool is_valid = ray->max_t >= 0, moves = false;
    for (uint32_t k = 0; k < 3; k++) {
        const float origin = ray->origin[k], direction = ray->direction[k];
        const uint32_t backward = float_bits(direction) >> 31;
        const double scale = 1 / fabs((double)direction);
        const float sign = fabsf(origin) <= origin_reach ? copysignf(1, direction) : standard_nan();
        traversal->origin[k] = origin;
        traversal->entry_scale[k] = sign * narrowed(scale * (1 - scale_margin), direction == 0 ? INFINITY : FLT_MAX);
        traversal->exit_scale[k] = sign * narrowed(scale * (1 + scale_margin), INFINITY);
        traversal->entry_field[k] = k + BOX_MAX * backward;
        traversal->exit_field[k] = k + BOX_MAX * (1 - backward);
        is_valid = is_valid && fabsf(origin) < INFINITY && fabsf(direction) < INFINITY;
        moves = moves || direction != 0;
    }
    traversal->limit = moves ? ray->max_t : 0;
    return is_valid;
}

static carom_ray_hit cast_at(const ray_query *query, uint32_t handle) {
    const bool is_sphere = handle & IS_SPHERE;
    float in[BOX_FIELDS + sizeof(carom_ray) / sizeof(float)];
    memcpy(in, stepped_shape(query->world, handle), BOX_FIELDS * sizeof(float));
    memcpy(in + (is_sphere ? SPHERE_FIELDS : BOX_FIELDS), &query->ray, sizeof query->ray);
    const kernel_result result = (is_sphere ? SINGLE(sphere_raycast) : SINGLE(aabb_raycast))(in);
    return (carom_ray_hit){stepped_id(query->world, handle), result.values[0]};
}

/* A t may be an ulp early, so the traversal goes a little past the closest so far. */
static void keep_closest(ray_traversal *traversal, uint32_t handle) {
    ray_query *const query = traversal->visitor;
    const carom_ray_hit hit = cast_at(query, handle);
    if (rank_of(hit) >= rank_of(query->closest)) return;
    query->closest = hit;
    traversal->limit = min_f32(hit.t * (1 + 0x1p-20f) + FLT_MIN, traversal->limit);
}

static void stop_at_any(ray_traversal *traversal, uint32_t handle) {
    ray_query *const query = traversal->visitor;
    query->closest = cast_at(query, handle);
    if (query->closest.t < INFINITY) traversal->limit = -1;
}

static void keep_all(ray_traversal *traversal, uint32_t handle) {
    ray_query *const query = traversal->visitor;
    const carom_ray_hit hit = cast_at(query, handle);
    if (hit.t < INFINITY) top_k_add(&query->hits, hit);
}

static bool traverse_with_ray(void *data, const node *nodes, tree in) {
    ray_traversal *const traversal = data;
    traversal->nodes = nodes;
    traversal->in = in;
    current_bvh_functions()->traverse_ray(traversal);
    return traversal->limit >= 0;
}

static void cast(ray_query *query, const carom_world *world, const carom_ray *ray, uint32_t layers,
                 void (*visit)(ray_traversal *, uint32_t)) {
    query->world = world;
    query->ray = *ray;
    query->closest = (carom_ray_hit){0, INFINITY};
    query->traversal.visit = visit;
    query->traversal.visitor = query;
    const float_mode host = enter_float_mode();
    if (aim(&query->traversal, &query->ray)) for_each_tree(world, layers, traverse_with_ray, &query->traversal);
    leave_float_mode(host);
}

carom_status carom_world_raycast_closest(const carom_world *world, carom_ray ray, uint32_t layers, carom_ray_hit *hit) {
    if (!world || !hit) return CAROM_INVALID_ARGUMENT;
    ray_query query;
    cast(&query, world, &ray, layers, keep_closest);
    *hit = query.closest;
    return CAROM_OK;
}

carom_status carom_world_raycast_any(const carom_world *world, carom_ray ray, uint32_t layers, bool *hit) {
    if (!world || !hit) return CAROM_INVALID_ARGUMENT;
    ray_query query;
    cast(&query, world, &ray, layers, stop_at_any);
    *hit = float_bits(query.closest.t) != float_bits(INFINITY);
    return CAROM_OK;
}

carom_status carom_world_raycast_all(const carom_world *world, carom_ray ray, uint32_t layers, carom_ray_hit *hits,
                                     uint32_t capacity, uint32_t *found) {
    if (!world || !found || (capacity && !hits)) return CAROM_INVALID_ARGUMENT;
    ray_query query;
    query.hits = (top_k){hits, capacity, 0};
    cast(&query, world, &ray, layers, keep_all);
    top_k_sort(&query.hits);
    *found = query.hits.found;
    return CAROM_OK;
}
