#include "profile/profile.h"

#include <inttypes.h>
#include <stdarg.h>

/* A frame that takes less than this many times the median's time needs no explanation. */
#define ORDINARY_SLOWNESS 1.5

enum { STANDS_OUT = 3, HANDFUL = 32 };

/* A count stands out if it is over STANDS_OUT times the median frame's, and no mere handful. It must also be a tenth of
 * whole, the work of its kind that the frame had anyway. */
static bool stands_out(uint64_t count, uint64_t usual, uint64_t whole) {
    return count >= HANDFUL && count > STANDS_OUT * usual && 10 * count >= whole;
}

/* By how much a is over b, or 0. */
static uint64_t excess(uint64_t a, uint64_t b) { return a > b ? a - b : 0; }

PRINTF_LIKE(3, 4) static cause *add_cause(diagnosis *out, const char *name, const char *format, ...) {
    cause *const added = &out->causes[out->count++];
    *added = (cause){.name = name};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(added->detail, sizeof added->detail, format, arguments);
    va_end(arguments);
    return added;
}

/* The edits of the world as a whole. */
static void add_world_causes(diagnosis *out, const frame_record *slow) {
    if (slow->is_restored)
        add_cause(out, "a rollback", "the world was replaced, which plays back as loading a snapshot");
    if (slow->is_shifted) add_cause(out, "a shift of the origin", "every pair had to be found again");
    if (slow->has_new_matrix)
        add_cause(out, "a new matrix of layers", "the pairs of those layers had to be found again");
}

/* The edits of many objects at once. */
static void add_edit_causes(diagnosis *out, const uint64_t *own, const uint64_t *usual) {
    static const struct {
        frame_measure measure;
        const char *name, *verb;
    } edits[] = {{MEASURE_FILTER_CHANGES, "a mass change of filters", "got another layer, group or mask"},
                 {MEASURE_SPAWNS, "a mass spawn", "were added"},
                 {MEASURE_REMOVALS, "a mass removal", "were removed"},
                 {MEASURE_WAKES, "a mass wake", "moved after lying still"}};
    const uint32_t count_before = out->count;
    for (size_t k = 0; k < COUNT_OF(edits); k++) {
        const frame_measure measure = edits[k].measure;
        if (stands_out(own[measure], usual[measure], usual[MEASURE_PUTS]))
            add_cause(out, edits[k].name, "%" PRIu64 " objects %s", own[measure], edits[k].verb);
    }
    if (out->count == count_before && stands_out(own[MEASURE_MOVES], usual[MEASURE_MOVES], 0))
        add_cause(out, "a burst of movement", "%" PRIu64 " objects moved", own[MEASURE_MOVES]);
}

/* The causes that lie in how the objects touch. They follow from a mass edit, so only a giant is named beside one. */
static void add_pair_causes(diagnosis *out, const frame_record *slow, const uint64_t *usual) {
    const uint64_t *const own = slow->values, changes = own[MEASURE_ENTERS] + own[MEASURE_EXITS];
    if (stands_out(own[MEASURE_HUB_PAIRS], usual[MEASURE_HUB_PAIRS], changes + own[MEASURE_PUTS])) {
        cause *const giant =
            add_cause(out, "a giant object", "touches or has just left %" PRIu64 " others", own[MEASURE_HUB_PAIRS]);
        giant->has_culprit = true;
        giant->culprit = slow->hub;
    }
    if (out->count > 0) return;
    if (stands_out(changes, usual[MEASURE_ENTERS] + usual[MEASURE_EXITS], own[MEASURE_CANDIDATES]))
        add_cause(out, "a burst of events", "%" PRIu64 " pairs began or ended", changes);
    else if (stands_out(own[MEASURE_CANDIDATES], usual[MEASURE_CANDIDATES], 0))
        add_cause(out, "crowding", "%" PRIu64 " candidate pairs had to be tested", own[MEASURE_CANDIDATES]);
}

/* The causes that lie in the world's own upkeep. */
static void add_upkeep_causes(diagnosis *out, const frame_record *slow, const uint64_t *usual) {
    const uint64_t *const own = slow->values, *const before = slow[-1].values;
    const uint64_t settled = excess(before[MEASURE_AWAKE], own[MEASURE_AWAKE] + own[MEASURE_REMOVALS]),
                   unchanged_wakers = excess(own[MEASURE_AWAKE], before[MEASURE_AWAKE] + own[MEASURE_PUTS]);
    if (!slow->is_restored && !slow->has_new_matrix && stands_out(unchanged_wakers, 0, usual[MEASURE_PUTS]))
        add_cause(out, "a dropped tree",
                  "so many still objects changed that the world woke them all, and %" PRIu64 " are awake",
                  own[MEASURE_AWAKE]);
    if (stands_out(settled, 0, usual[MEASURE_PUTS]))
        add_cause(out, "settling", "%" PRIu64 " objects went into the tree of still objects", settled);
    if (own[MEASURE_BYTES] > before[MEASURE_BYTES] + before[MEASURE_BYTES] / 8)
        add_cause(out, "growth", "the world took %" PRIu64 " KiB more memory; see carom_world_reserve",
                  (own[MEASURE_BYTES] - before[MEASURE_BYTES]) / 1024);
}

/* For a frame with no unusual edit or event. The statistics do not tell of new holds or a new tree, but the stage that
 * took most of the extra time hints at them. */
static void add_guess(diagnosis *out, const uint64_t *own, const uint64_t *usual) {
    const uint64_t half = excess(own[MEASURE_TIME], usual[MEASURE_TIME]) / 2;
    if (stands_out(own[MEASURE_AWAKE], usual[MEASURE_AWAKE], 0))
        add_cause(out, "many awake", "%" PRIu64 " objects changed lately, and are not still yet", own[MEASURE_AWAKE]);
    else if (own[MEASURE_AWAKE] >= HANDFUL && excess(own[MEASURE_FIND_TIME], usual[MEASURE_FIND_TIME]) > half)
        add_cause(out, "a longer search", "probably the world renewed its holds, and searched with new fat boxes");
    else if (excess(own[MEASURE_PREPARE_TIME], usual[MEASURE_PREPARE_TIME]) > half)
        add_cause(out, "upkeep", "probably the world rebuilt a tree of still objects or of fat boxes");
    else
        add_cause(out, "unknown", "its work is ordinary; if more --passes make it quicker, the machine was busy");
}

diagnosis diagnose(const frame_log *log, const frame_record *slow, const frame_record *median) {
    diagnosis found = {0};
    if (slow == log->frames) {
        add_cause(&found, "the first frame", "it loads %" PRIu64 " objects", slow->values[MEASURE_OBJECTS]);
        return found;
    }
    if ((double)slow->values[MEASURE_TIME] < ORDINARY_SLOWNESS * (double)median->values[MEASURE_TIME]) return found;
    add_world_causes(&found, slow);
    add_edit_causes(&found, slow->values, median->values);
    add_pair_causes(&found, slow, median->values);
    add_upkeep_causes(&found, slow, median->values);
    if (found.count == 0) add_guess(&found, slow->values, median->values);
    return found;
}
