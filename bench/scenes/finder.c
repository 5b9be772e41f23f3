#include "scenes/finder.h"

#include "common/memory.h"

bool finder_start(finder *search, const carom_options *options, failure *why) {
    *search = (finder){0};
    return library_succeeded(carom_broadphase_create(options, &search->broadphase), "carom_broadphase_create", why);
}

void finder_release(finder *search) {
    carom_broadphase_destroy(search->broadphase);
    free(search->kept);
}

static void make_room(finder *search, size_t pairs) {
    if (pairs <= search->kept_capacity) return;
    search->kept_capacity = pairs + pairs / 4;
    search->kept = memory_resize(search->kept, search->kept_capacity, sizeof(carom_pair));
}

/* Appends the touching pairs within one part of a mixed frame, or between two, to the count pairs in search->kept. */
static bool add_pairs_of_parts(finder *search, const frame *shapes, const frame *first, const frame *second,
                               size_t *count, failure *why) {
    const carom_geometries a = frame_geometries(first), b = frame_geometries(second);
    carom_pairs found;
    carom_status status = carom_broadphase_find_touching(search->broadphase, &a, first == second ? NULL : &b, &found);
    if (status == CAROM_OK && *count + found.count > MOST_PAIRS) status = CAROM_LIMIT_EXCEEDED;
    if (!library_succeeded(status, "carom_broadphase_find_touching", why)) return false;
    make_room(search, *count + found.count);
    const uint32_t a_start = (uint32_t)(first->ids - shapes->ids), b_start = (uint32_t)(second->ids - shapes->ids);
    for (size_t i = 0; i < found.count; i++)
        search->kept[(*count)++] = (carom_pair){a_start + found.items[i].a, b_start + found.items[i].b};
    return true;
}

static bool find_mixed_pairs(finder *search, const frame *shapes, carom_pairs *out, failure *why) {
    frame parts[SHAPE_KIND_COUNT];
    const uint32_t part_count = frame_split(shapes, parts);
    size_t count = 0;
    for (uint32_t first = 0; first < part_count; first++)
        for (uint32_t second = first; second < part_count; second++)
            if (!add_pairs_of_parts(search, shapes, &parts[first], &parts[second], &count, why)) return false;
    *out = (carom_pairs){search->kept, count};
    return true;
}

bool finder_pairs(finder *search, const frame *shapes, carom_pairs *out, failure *why) {
    if (shapes->shape == SHAPE_MIXED) return find_mixed_pairs(search, shapes, out, why);
    const carom_geometries set = frame_geometries(shapes);
    return library_succeeded(carom_broadphase_find_touching(search->broadphase, &set, NULL, out),
                             "carom_broadphase_find_touching", why);
}
