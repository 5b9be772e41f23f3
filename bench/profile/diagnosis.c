#include "profile/profile.h"

#include <inttypes.h>
#include <string.h>

/* A frame that takes less than this many times the median's time needs no explanation. */
#define ORDINARY_SLOWNESS 1.5

enum { STANDS_OUT = 3, HANDFUL = 32 };

/* A count stands out if it is over STANDS_OUT times the median frame's, and no mere handful. It must also be a tenth of
 * whole, the work of its kind that the frame had anyway. */
static bool stands_out(uint64_t count, uint64_t usual, uint64_t whole) {
    return count >= HANDFUL && count > STANDS_OUT * usual && 10 * count >= whole;
}

/* failure_set keeps the control characters of a name off the terminal. */
static void print_id(FILE *stream, const scene_facts *facts, uint32_t id) {
    failure printable;
    if (facts->id_names)
        failure_set(&printable, "%s", facts->id_names[id]);
    else
        failure_set(&printable, "%" PRIu32, id);
    fputs(printable.text, stream);
}

/* The edits of the world as a whole. Returns whether there was one, as the functions below do. */
static bool print_world_causes(FILE *stream, const frame_record *slow) {
    if (slow->is_restored)
        fputs("    a rollback: the world was replaced, which plays back as loading a snapshot\n", stream);
    if (slow->is_shifted) fputs("    a shift of the origin: every pair had to be found again\n", stream);
    if (slow->has_new_matrix)
        fputs("    a new matrix of layers: the pairs of those layers had to be found again\n", stream);
    return slow->is_restored || slow->is_shifted || slow->has_new_matrix;
}

/* The edits of many objects at once. */
static bool print_edit_causes(FILE *stream, const frame_record *slow, const uint64_t *usual) {
    /* These objects wake and count as puts, though they need not have moved. */
    const bool is_refiltered = stands_out(slow->settings_changes, 0, usual[MEASURE_PUTS]);
    uint64_t own[MEASURE_COUNT];
    memcpy(own, slow->values, sizeof own);
    own[MEASURE_WAKES] = slow->has_new_matrix ? 0 : excess(own[MEASURE_WAKES], slow->settings_changes);
    own[MEASURE_PUTS] = slow->has_new_matrix ? 0 : excess(own[MEASURE_PUTS], slow->settings_changes);
    if (is_refiltered)
        fprintf(stream, "    a mass change of filters: %" PRIu32 " objects got another layer, group or mask\n",
                slow->settings_changes);

    static const struct {
        frame_measure measure;
        const char *cause, *verb;
    } causes[] = {{MEASURE_SPAWNS, "a mass spawn", "were added"},
                  {MEASURE_REMOVALS, "a mass removal", "were removed"},
                  {MEASURE_WAKES, "a mass wake", "moved after lying still"}};
    bool found = is_refiltered;
    for (size_t k = 0; k < COUNT_OF(causes); k++) {
        const frame_measure measure = causes[k].measure;
        if (!stands_out(own[measure], usual[measure], usual[MEASURE_PUTS])) continue;
        fprintf(stream, "    %s: %" PRIu64 " objects %s\n", causes[k].cause, own[measure], causes[k].verb);
        found = true;
    }
    if (found || !stands_out(own[MEASURE_PUTS], usual[MEASURE_PUTS], 0)) return found;
    fprintf(stream, "    a burst of movement: %" PRIu64 " objects moved\n", own[MEASURE_PUTS]);
    return true;
}

/* The causes that lie in how the objects touch. They follow from a mass edit, so only a giant is named beside one. */
static bool print_pair_causes(FILE *stream, const scene_facts *facts, const frame_record *slow, const uint64_t *usual,
                              bool is_explained) {
    const uint64_t *const own = slow->values, changes = own[MEASURE_ENTERS] + own[MEASURE_EXITS];
    if (stands_out(own[MEASURE_HUB_PAIRS], usual[MEASURE_HUB_PAIRS], 0)) {
        fputs("    a giant object: ", stream);
        print_id(stream, facts, slow->hub);
        fprintf(stream, " touches or has just left %" PRIu64 " others\n", own[MEASURE_HUB_PAIRS]);
    } else if (!is_explained && stands_out(changes, usual[MEASURE_ENTERS] + usual[MEASURE_EXITS], own[MEASURE_PAIRS])) {
        fprintf(stream, "    a burst of events: %" PRIu64 " pairs began or ended\n", changes);
    } else if (!is_explained && stands_out(own[MEASURE_CANDIDATES], usual[MEASURE_CANDIDATES], 0)) {
        fprintf(stream, "    crowding: %" PRIu64 " candidate pairs had to be tested\n", own[MEASURE_CANDIDATES]);
    } else {
        return false;
    }
    return true;
}

/* The causes that lie in the world's own upkeep. before is the frame before. */
static bool print_upkeep_causes(FILE *stream, const uint64_t *own, const uint64_t *before, const uint64_t *usual) {
    const uint64_t settled = excess(before[MEASURE_AWAKE], own[MEASURE_AWAKE] + own[MEASURE_REMOVALS]);
    const bool has_settled = stands_out(settled, 0, usual[MEASURE_PUTS]),
               grew = own[MEASURE_BYTES] > before[MEASURE_BYTES] + before[MEASURE_BYTES] / 8;
    if (has_settled)
        fprintf(stream, "    settling: %" PRIu64 " objects went into the tree of still objects\n", settled);
    if (grew)
        fprintf(stream, "    growth: the world took %" PRIu64 " KiB more memory; see carom_world_reserve\n",
                (own[MEASURE_BYTES] - before[MEASURE_BYTES]) / 1024);
    return has_settled || grew;
}

void diagnosis_print(FILE *stream, const scene_facts *facts, const frame_log *log, const frame_record *slow,
                     const frame_record *median) {
    if (slow == log->frames) {
        fprintf(stream, "    the first frame: it loads %" PRIu64 " objects\n", slow->values[MEASURE_OBJECTS]);
        return;
    }
    if ((double)slow->values[MEASURE_TIME] < ORDINARY_SLOWNESS * (double)median->values[MEASURE_TIME]) {
        fputs("    nothing: it is close to the median frame\n", stream);
        return;
    }
    bool is_explained = print_world_causes(stream, slow);
    is_explained |= print_edit_causes(stream, slow, median->values);
    is_explained |= print_pair_causes(stream, facts, slow, median->values, is_explained);
    is_explained |= print_upkeep_causes(stream, slow->values, slow[-1].values, median->values);
    if (is_explained) return;
    if (stands_out(slow->values[MEASURE_AWAKE], median->values[MEASURE_AWAKE], 0))
        fprintf(stream, "    many awake: %" PRIu64 " objects changed lately, and are not still yet\n",
                slow->values[MEASURE_AWAKE]);
    else
        fputs("    unknown: new fat boxes or a new tree, or if more --passes change it, a busy machine\n", stream);
}
