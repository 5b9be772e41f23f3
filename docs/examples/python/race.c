/* The C side of race.py: the calls that carom.py makes. They are timed here, so that ctypes is left out. */
#define _POSIX_C_SOURCE 199309L /* NOLINT(bugprone-reserved-identifier): for clock_gettime */

#include "../check.h"

#include <time.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

carom_world *race_create(void) {
    carom_world *world;
    check(carom_world_create(NULL, &world));
    return world;
}

void race_destroy(carom_world *world) { carom_world_destroy(world); }

/* rows holds count of x, then of y, z and radius. seconds gets the time of the put and step, and that of the rays.
 * Returns the number of events. */
size_t race_frame(carom_world *world, uint32_t count, const uint32_t *ids, const float *rows, const carom_ray *rays,
                  carom_hit *hits, double seconds[2]) {
    const double start = now();
    const size_t row = count;
    const carom_spheres spheres = {rows, rows + row, rows + 2 * row, rows + 3 * row, count};
    carom_events events;
    check(carom_world_put_spheres(world, ids, &spheres));
    check(carom_world_step(world, &events));
    const double stepped = now();

    carom_query_filter filter;
    carom_query_filter_init(&filter, sizeof filter);
    filter.ignore = ids;
    check(carom_bvh_raycast_batch(carom_world_bvh(world), rays, count, &filter, hits));
    seconds[1] = now() - stepped;
    seconds[0] = stepped - start;
    return events.enter.count + events.stay.count + events.exit.count;
}
