#include "../base/host.h"
#include <carom/broadphase.h>

struct carom_broadphase {
    host_link host;
    buffer pairs;
    carom_broadphase_statistics statistics;
};

carom_status carom_broadphase_create(const carom_options *options, carom_broadphase **out) {
    host_link host;
    if (!out || carom_host_link(&host, options) != CAROM_OK) return CAROM_INVALID_ARGUMENT;
    *out = carom_host_allocate(&host, sizeof **out);
    if (!*out) return CAROM_OUT_OF_MEMORY;
    **out = (carom_broadphase){.host = host};
    return CAROM_OK;
}

void carom_broadphase_destroy(carom_broadphase *broadphase) {
    if (!broadphase) return;
    carom_buffer_release(&broadphase->host, &broadphase->pairs);
    carom_host_release(&broadphase->host, broadphase, sizeof *broadphase);
}

static carom_status test_every_pair(carom_broadphase *broadphase, const carom_aabbs *a, const carom_aabbs *b,
                                    carom_pairs *out) {
    if (!broadphase || !out) return CAROM_INVALID_ARGUMENT;
    for (;;) {
        carom_pair *const pairs = broadphase->pairs.data;
        const size_t room = broadphase->pairs.size / sizeof *pairs;
        size_t found = 0;
        const carom_status status = b ? carom_aabbs_all_pairs_between(a, b, pairs, room, &found)
                                      : carom_aabbs_all_pairs(a, pairs, room, &found);
        if (found > broadphase->host.options.max_pairs) return CAROM_LIMIT_EXCEEDED;
        if (status == CAROM_OK) {
            *out = (carom_pairs){pairs, found};
            broadphase->statistics = (carom_broadphase_statistics){
                .boxes = a->count + (b ? b->count : 0), .pairs = found, .bytes = broadphase->host.bytes};
        }
        if (status != CAROM_LIMIT_EXCEEDED) return status;
        if (!reserve_bytes(&broadphase->host, &broadphase->pairs, found * sizeof *pairs, 0)) return CAROM_OUT_OF_MEMORY;
    }
}

carom_status carom_broadphase_find(carom_broadphase *broadphase, const carom_aabbs *boxes, carom_pairs *out) {
    return test_every_pair(broadphase, boxes, NULL, out);
}

carom_status carom_broadphase_find_between(carom_broadphase *broadphase, const carom_aabbs *a, const carom_aabbs *b,
                                           carom_pairs *out) {
    return b ? test_every_pair(broadphase, a, b, out) : CAROM_INVALID_ARGUMENT;
}

carom_status carom_broadphase_get_statistics(const carom_broadphase *broadphase, carom_broadphase_statistics *out) {
    return broadphase ? carom_copy_sized(out, &broadphase->statistics, sizeof *out) : CAROM_INVALID_ARGUMENT;
}
