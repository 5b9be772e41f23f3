#include "results/drift.h"

#include <math.h>

/* The chance that the clock's change lies outside its interval. */
#define CLOCK_RISK 0.05

/* A run shared its core if both the wide loop and the median row were slower by this factor, beyond the clock's change.
 */
#define SHARED_CORE_RATIO 1.05

/* A neighbour slows a kernel by up to about this power of what it slows the wide loop (seen on AMD Zen 5: 13 % in the
 * loop, up to 55 % in a kernel). */
#define SHARED_CORE_POWER 4

/* On some CPUs the wide loop has a second speed, up to this many times its usual one, which depends on where its code
 * lies and how long it runs. So the loop alone does not prove a neighbour, and its undisturbed time is taken from a low
 * quantile, not from its fastest repetition. */
#define WIDE_LOOP_RANGE 1.3
#define UNDISTURBED_QUANTILE 0.05

/* A row that can expect fewer undisturbed repetitions than this may have had none. */
#define LEAST_EXPECTED_UNDISTURBED 4.0

static sample calibration_times(const results *run, const char *name, const char *scene) {
    const result_row *row = results_find(run, &(result_row){name, "calibration", "scalar", scene, .count = 1});
    return row && !row->error ? result_times(row) : (sample){NULL, 0};
}

static double measure_sharing(sample old_wide, sample new_wide, double clock, double median_change) {
    const double if_new_shared = new_wide.values[0] / sample_quantile(old_wide, UNDISTURBED_QUANTILE) / clock;
    const double if_old_shared = sample_quantile(new_wide, UNDISTURBED_QUANTILE) / old_wide.values[0] / clock;
    if (fmin(if_new_shared, median_change / clock) > SHARED_CORE_RATIO) return if_new_shared;
    return fmax(if_old_shared, median_change / clock) < 1 / SHARED_CORE_RATIO ? if_old_shared : 1;
}

drift drift_measure(const results *old_run, const results *new_run, double median_change) {
    static const char fixed[] = "calibration/scalar/fixed/1", wide[] = "calibration/scalar/wide/1";
    const sample old_fixed = calibration_times(old_run, fixed, "fixed"),
                 new_fixed = calibration_times(new_run, fixed, "fixed");
    const sample old_wide = calibration_times(old_run, wide, "wide"),
                 new_wide = calibration_times(new_run, wide, "wide");
    drift machine = DRIFT_NONE;
    if (old_fixed.count == 0 || new_fixed.count == 0) return machine;
    machine.calibrated = true;
    machine.clock = estimate_ratio(old_fixed, new_fixed, CLOCK_RISK);
    if (machine.clock.low == 0) machine.clock.low = machine.clock.high = machine.clock.ratio;
    machine.new_wide = new_wide;
    if (old_wide.count > 0 && new_wide.count > 0)
        machine.sharing = measure_sharing(old_wide, new_wide, machine.clock.ratio, median_change);
    return machine;
}

/* If the core was shared for most of the new run, a row with few repetitions may have been slowed in all of them. This
 * gives the wide loop's slowdown in that case, and otherwise 1. */
static double sharing_for_most_of_run(sample wide, size_t repetitions) {
    if (wide.count == 0) return 1;
    const double share = fmin(LEAST_EXPECTED_UNDISTURBED / (double)repetitions, 0.5);
    const double slowdown = sample_quantile(wide, share) / wide.values[0];
    return slowdown > WIDE_LOOP_RANGE ? slowdown : 1;
}

/* Nothing says how much a neighbour slowed this row. The estimate allows as much as it slowed the wide loop, and the
 * interval allows the worst. */
ratio_estimate drift_cancel(const drift *machine, ratio_estimate change, size_t new_repetitions) {
    const double least = fmin(machine->sharing, 1), most = fmax(machine->sharing, 1);
    const double worst = fmax(most, sharing_for_most_of_run(machine->new_wide, new_repetitions));
    change.ratio /= machine->clock.ratio;
    change.ratio /= fmin(fmax(change.ratio, least), most);
    change.low /= machine->clock.high * pow(worst, SHARED_CORE_POWER);
    change.high /= machine->clock.low * pow(least, SHARED_CORE_POWER);
    return change;
}
