/* compare judges a row by its fastest repetitions, so a row needs only a few that no neighbour disturbed. Many short
 * repetitions, spread over some seconds, give the best chance of that. */
#include "suites/schedule.h"

#include "results/comparison.h"

#include <math.h>

/* The length of one repetition, in seconds. A row of frames also has a least number of frames. */
#define BRIEF_SECONDS 0.00025
#define FRAME_SECONDS 0.001
#define LONGEST_SECONDS 0.01

/* The brief rows share this many repetitions, which last about three seconds: longer than most disturbances. */
enum { BRIEF_TOTAL = 7200, LEAST_BRIEF = 40, LEAST_BRIEF_IF_FULL = 16 };

/* The rows of frames share these. */
enum { FRAME_TOTAL = 576, LEAST_FRAME = 16, MOST_FRAME = 48 };

/* Past this many shapes in one repetition, a row gets no more repetitions than compare needs. */
enum { HEAVY_WORK = 1000000 };

/* Peers are slow, and compare does not judge them. */
enum { PEER_REPETITIONS = 3 };

static double clamp(double value, double least, double most) { return fmin(fmax(value, least), most); }

schedule_plan schedule_make(const run_settings *settings, const row_list *rows, harness_schedule asked) {
    schedule_plan plan = {.least_brief_repetitions = settings->covers == COVER_FULL ? LEAST_BRIEF_IF_FULL : LEAST_BRIEF,
                          .needed_repetitions = (uint32_t)repetitions_needed(COMPARISON_RISK / (double)rows->count),
                          .asked = asked};
    for (size_t i = 0; i < rows->count; i++) {
        plan.brief_rows += rows->items[i].brief;
        plan.frame_rows += !rows->items[i].brief && !rows->items[i].baseline;
    }
    return plan;
}

static double usual_repetitions(const schedule_plan *plan, const row *timed) {
    if (timed->brief) return fmax(BRIEF_TOTAL / (double)plan->brief_rows, plan->least_brief_repetitions);
    if (timed->baseline && !timed->inexact) return PEER_REPETITIONS;
    if (timed->count * fmax(1, (double)timed->min_iterations) > HEAVY_WORK) return plan->needed_repetitions;
    return clamp(FRAME_TOTAL / fmax(1, (double)plan->frame_rows), LEAST_FRAME, MOST_FRAME);
}

/* If the user sets only the repetitions or only their length, the other is scaled to keep the row's total time. */
harness_schedule schedule_row(const schedule_plan *plan, const row *timed) {
    const double repetitions = usual_repetitions(plan, timed), seconds = timed->brief ? BRIEF_SECONDS : FRAME_SECONDS;
    const double least = fmin(plan->needed_repetitions, repetitions), total = repetitions * seconds;
    harness_schedule chosen = plan->asked;
    if (chosen.seconds == 0 && chosen.iterations == 0)
        chosen.seconds = chosen.repetitions ? clamp(total / chosen.repetitions, seconds, LONGEST_SECONDS) : seconds;
    if (chosen.repetitions == 0)
        chosen.repetitions =
            (uint32_t)lround(chosen.iterations ? least : clamp(total / chosen.seconds, least, repetitions));
    return chosen;
}
