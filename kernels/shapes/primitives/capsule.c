/* The public functions of one capsule. */
#include "../distance/proximity.h"

carom_aabb carom_capsule_bounds(carom_capsule capsule) {
    return carom_call_bounds(SINGLE(capsules_bounds), &capsule, sizeof capsule);
}

float carom_capsule_raycast(carom_capsule capsule, carom_ray ray) {
    return SINGLE_TIME(SINGLE(capsules_raycast), capsule, ray);
}

carom_vector carom_capsule_raycast_normal(carom_capsule capsule, carom_ray ray) {
    return carom_call_normal(SINGLE(capsule_normal), SINGLE(capsules_raycast), &capsule, sizeof capsule, &ray);
}

carom_status carom_capsule_closest_point(carom_capsule capsule, carom_point point, carom_point *out) {
    return call_closest(SINGLE(capsule_closest), &capsule, sizeof capsule, point, out);
}
