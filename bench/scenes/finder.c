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

static bool view_as_geometries(const frame *shapes, carom_geometries *out, failure *why) {
    if (shapes->shape == SHAPE_LINES)
        return FAIL(why, "lines have no bounds, and nearly all of them meet; only 'run' takes a scene of lines");
    if (shapes->shape == SHAPE_BOXES)
        *out = (carom_geometries){CAROM_SHAPE_AABB, {.aabbs = frame_aabbs(shapes)}};
    else if (shapes->shape == SHAPE_SPHERES)
        *out = (carom_geometries){CAROM_SHAPE_SPHERE, {.spheres = frame_spheres(shapes)}};
    else
        *out = (carom_geometries){CAROM_SHAPE_SEGMENT, {.segments = frame_segments(shapes)}};
    return true;
}

bool finder_candidates(finder *search, const frame *shapes, carom_pairs *out, failure *why) {
    carom_geometries set;
    if (!view_as_geometries(shapes, &set, why)) return false;
    if (shapes->count > search->bounds_capacity) {
        search->bounds_capacity = shapes->count;
        for (int axis = 0; axis < 3; axis++) {
            search->bounds.min[axis] = memory_resize(search->bounds.min[axis], shapes->count, sizeof(float));
            search->bounds.max[axis] = memory_resize(search->bounds.max[axis], shapes->count, sizeof(float));
        }
    }
    carom_aabb_arrays bounds = search->bounds;
    if (shapes->dimensions == 2) bounds.min[2] = bounds.max[2] = NULL;
    const carom_aabbs boxes = carom_aabb_arrays_view(&bounds, shapes->count);
    return library_succeeded(carom_geometries_bounds(&set, &bounds), "carom_geometries_bounds", why) &&
           library_succeeded(carom_broadphase_find(search->broadphase, &boxes, out), "carom_broadphase_find", why);
}

static void make_room(finder *search, size_t pairs) {
    if (pairs <= search->kept_capacity) return;
    search->kept_capacity = pairs + pairs / 4;
    search->kept = memory_resize(search->kept, search->kept_capacity, sizeof(carom_pair));
}

bool finder_pairs(finder *search, const frame *shapes, carom_pairs *out, failure *why) {
    carom_geometries set;
    return view_as_geometries(shapes, &set, why) &&
           library_succeeded(carom_broadphase_find_touching(search->broadphase, &set, NULL, out),
                             "carom_broadphase_find_touching", why);
}

bool finder_id_pairs(finder *search, const frame *shapes, const uint32_t collide[CAROM_LAYER_COUNT], carom_pairs *out,
                     failure *why) {
    carom_pairs touching;
    if (!finder_pairs(search, shapes, &touching, why)) return false;
    make_room(search, touching.count);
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
