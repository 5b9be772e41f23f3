#include "scenes/finder.h"

#include "common/memory.h"

bool library_succeeded(carom_status status, const char *call, failure *why) {
    if (status == CAROM_LIMIT_EXCEEDED)
        return FAIL(why, "%s: more than %d pairs in one frame, which is the limit", call, 1 << 26);
    return status == CAROM_OK || FAIL(why, "%s: %s", call, carom_status_text(status));
}

bool finder_start(finder *search, const carom_options *options, failure *why) {
    *search = (finder){0};
    return library_succeeded(carom_broadphase_create(options, &search->broadphase), "carom_broadphase_create", why);
}

void finder_release(finder *search) {
    carom_broadphase_destroy(search->broadphase);
    for (int axis = 0; axis < 3; axis++) {
        free(search->bounds.min[axis]);
        free(search->bounds.max[axis]);
    }
    free(search->kept);
}

static carom_status bound(finder *search, const frame *shapes, carom_aabbs *boxes) {
    if (shapes->shape == SHAPE_BOXES) {
        *boxes = frame_aabbs(shapes);
        return CAROM_OK;
    }
    if (shapes->count > search->bounds_capacity) {
        search->bounds_capacity = shapes->count;
        for (int axis = 0; axis < 3; axis++) {
            search->bounds.min[axis] = memory_resize(search->bounds.min[axis], shapes->count, sizeof(float));
            search->bounds.max[axis] = memory_resize(search->bounds.max[axis], shapes->count, sizeof(float));
        }
    }
    carom_aabb_arrays bounds = search->bounds;
    if (shapes->dimensions == 2) bounds.min[2] = bounds.max[2] = NULL;
    *boxes = carom_aabb_arrays_view(&bounds, shapes->count);
    const carom_spheres spheres = frame_spheres(shapes);
    const carom_segments segments = frame_segments(shapes);
    return shapes->shape == SHAPE_SPHERES ? carom_spheres_bounds(&spheres, &bounds)
                                          : carom_segments_bounds(&segments, &bounds);
}

bool finder_candidates(finder *search, const frame *shapes, carom_pairs *out, failure *why) {
    if (shapes->shape == SHAPE_LINES)
        return FAIL(why, "lines have no bounds, and nearly all of them meet; only 'run' takes a scene of lines");
    carom_aabbs boxes;
    return library_succeeded(bound(search, shapes, &boxes), "bounding the shapes", why) &&
           library_succeeded(carom_broadphase_find(search->broadphase, &boxes, out), "carom_broadphase_find", why);
}

static void make_room(finder *search, size_t pairs) {
    if (pairs <= search->kept_capacity) return;
    search->kept_capacity = pairs + pairs / 4;
    search->kept = memory_resize(search->kept, search->kept_capacity, sizeof(carom_pair));
}

bool finder_pairs(finder *search, const frame *shapes, carom_pairs *out, failure *why) {
    if (!finder_candidates(search, shapes, out, why)) return false;
    if (shapes->shape == SHAPE_BOXES) return true;
    const carom_pairs candidates = *out;
    const carom_spheres spheres = frame_spheres(shapes);
    const carom_segments segments = frame_segments(shapes);
    make_room(search, candidates.count);
    out->items = search->kept;
    const carom_status status =
        shapes->shape == SHAPE_SPHERES
            ? carom_spheres_filter(&spheres, &spheres, candidates, search->kept, &out->count)
            : carom_segments_filter(&segments, &segments, candidates, search->kept, &out->count);
    return library_succeeded(status, "filtering the pairs", why);
}

bool finder_id_pairs(finder *search, const frame *shapes, const uint32_t collide[CAROM_LAYER_COUNT], carom_pairs *out,
                     failure *why) {
    carom_pairs touching;
    if (!finder_pairs(search, shapes, &touching, why)) return false;
    make_room(search, touching.count); /* does nothing if touching is already in kept */
    size_t count = 0;
    for (size_t i = 0; i < touching.count; i++) {
        const carom_pair pair = touching.items[i];
        const uint32_t *layers = shapes->layers, a = shapes->ids[pair.a], b = shapes->ids[pair.b];
        if (collide[layers ? layers[pair.a] : 0] >> (layers ? layers[pair.b] : 0) & 1)
            search->kept[count++] = a < b ? (carom_pair){a, b} : (carom_pair){b, a};
    }
    *out = (carom_pairs){search->kept, count};
    return library_succeeded(carom_pairs_sort(search->kept, count), "carom_pairs_sort", why);
}
