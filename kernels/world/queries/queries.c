/* The queries of world_queries.h, each of which is one of bvh.h with a filter of layers. */
#include "../../base/compiler.h"
#include <carom/world_queries.h>

static carom_query_filter on_layers(uint32_t layers) {
    carom_query_filter filter = CAROM_QUERY_FILTER_ALL;
    filter.layers = layers;
    return filter;
}

carom_status carom_world_query_aabb(const carom_world *world, carom_aabb probe, uint32_t layers, uint32_t *ids,
                                    uint32_t capacity, uint32_t *found) {
    const carom_query_filter filter = on_layers(layers);
    carom_geometry shape; /* an initializer would clear the rest of the union */
    shape.shape = CAROM_SHAPE_AABB;
    shape.as.aabb = probe;
    return carom_bvh_query(carom_world_bvh(world), &shape, &filter, ids, capacity, found);
}

carom_status carom_world_query_sphere(const carom_world *world, carom_sphere probe, uint32_t layers, uint32_t *ids,
                                      uint32_t capacity, uint32_t *found) {
    const carom_query_filter filter = on_layers(layers);
    const carom_geometry shape = {CAROM_SHAPE_SPHERE, {.sphere = probe}};
    return carom_bvh_query(carom_world_bvh(world), &shape, &filter, ids, capacity, found);
}

carom_status carom_world_query_point(const carom_world *world, carom_point point, uint32_t layers, uint32_t *ids,
                                     uint32_t capacity, uint32_t *found) {
    const carom_aabb probe = {{point.x, point.y, point.z}, {point.x, point.y, point.z}};
    return carom_world_query_aabb(world, probe, layers, ids, capacity, found);
}

carom_status carom_world_raycast_closest(const carom_world *world, carom_ray ray, uint32_t layers, carom_ray_hit *hit) {
    const carom_query_filter filter = on_layers(layers);
    return carom_bvh_raycast_closest(carom_world_bvh(world), ray, &filter, hit);
}

carom_status carom_world_raycast_any(const carom_world *world, carom_ray ray, uint32_t layers, bool *hit) {
    const carom_query_filter filter = on_layers(layers);
    return carom_bvh_raycast_any(carom_world_bvh(world), ray, &filter, hit);
}

carom_status carom_world_raycast_all(const carom_world *world, carom_ray ray, uint32_t layers, carom_ray_hit *hits,
                                     uint32_t capacity, uint32_t *found) {
    const carom_query_filter filter = on_layers(layers);
    return carom_bvh_raycast_all(carom_world_bvh(world), ray, &filter, hits, capacity, found);
}
