#include "profile/diagnosis.h"

#include <inttypes.h>

/* A frame within this share of the median's time needs no explanation. */
#define ORDINARY_SLOWNESS 1.5

/* A count stands out if it is this many times the median frame's, and no mere handful. */
enum { STANDS_OUT = 3, HANDFUL = 32 };

/* It must also be a tenth of the work of its kind that the frame had anyway. */
static bool stands_out(uint64_t count, uint64_t usual, uint64_t whole) {
    return count >= HANDFUL && count > STANDS_OUT * usual && 10 * count >= whole;
}

static void print_id(FILE *stream, const scene_facts *facts, uint32_t id) {
    failure printable;
    if (facts->id_names)
        failure_set(&printable, "%s", facts->id_names[id]);
    else
        failure_set(&printable, "%" PRIu32, id);
    fputs(printable.text, stream);
}

/* The causes that lie in what the frame was given. Returns whether there was one. */
static bool print_edit_causes(FILE *stream, const uint64_t *own, const uint64_t *usual) {
    static const struct {
        frame_measure measure;
        const char *cause, *verb;
    } causes[] = {{MEASURE_SPAWNS, "a mass spawn", "were added"},
                  {MEASURE_REMOVALS, "a mass removal", "were removed"},
                  {MEASURE_WAKES, "a mass wake", "that were at rest moved"}};
    bool found = false;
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
        fprintf(stream, "    crowding: the bounds of %" PRIu64 " pairs overlap\n", own[MEASURE_CANDIDATES]);
    } else {
        return false;
    }
    return true;
}

/* The causes that lie in the world's own upkeep. before is the frame before. */
static bool print_upkeep_causes(FILE *stream, const uint64_t *own, const uint64_t *before, const uint64_t *usual) {
    const uint64_t left = own[MEASURE_AWAKE] + own[MEASURE_REMOVALS];
    const uint64_t rested = before[MEASURE_AWAKE] > left ? before[MEASURE_AWAKE] - left : 0;
    const bool came_to_rest = stands_out(rested, 0, usual[MEASURE_PUTS]),
               grew = own[MEASURE_BYTES] > before[MEASURE_BYTES] + before[MEASURE_BYTES] / 8;
    if (came_to_rest)
        fprintf(stream, "    coming to rest: %" PRIu64 " objects went into the tree of resting objects\n", rested);
    if (grew)
        fprintf(stream,
                "    growth: the world took %" PRIu64 " KiB more memory, which carom_world_reserve takes beforehand\n",
                (own[MEASURE_BYTES] - before[MEASURE_BYTES]) / 1024);
    return came_to_rest || grew;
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
    if (slow->is_restored || slow->is_shifted) {
        fputs(slow->is_restored ? "    a rollback: the world was replaced, which plays back as loading a snapshot\n"
                                : "    a shift of the origin: every pair had to be found again\n",
              stream);
        return;
    }
    bool is_explained = print_edit_causes(stream, slow->values, median->values);
    is_explained |= print_pair_causes(stream, facts, slow, median->values, is_explained);
    is_explained |= print_upkeep_causes(stream, slow->values, slow[-1].values, median->values);
    if (!is_explained)
        fputs("    unknown: no count stands out; if more --passes change it, the machine was busy\n", stream);
}
