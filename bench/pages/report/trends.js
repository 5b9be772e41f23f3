// How each row's time went from run to run on one CPU, and which rows have slowed.
"use strict";

/** A row has slowed if its time grew by more than this factor, which is also the default limit of compare. */
const SLOWDOWN_LIMIT = 1.1;

/** @typedef {{step: number, row: Row}} Sample step is the index of the row's run */

/**
 * @typedef {object} Trend
 * @property {Row} row the latest
 * @property {Sample[]} samples
 * @property {number} change the newest run's time over the best earlier time; 0 without either
 * @property {number} slowSince the step from which carom's row has been clearly slower; or 0
 * @property {boolean} hasFailed in any run
 * @property {number} rank 0 if the row fails in the newest run, 1 if it slowed, 2 if it failed earlier, or else 3
 */

/**
 * @param {Sample[]} samples of one row
 * @param {number} newest the last step
 * @returns {Trend}
 */
function trendOf(samples, newest) {
    const { row, step } = samples[samples.length - 1];
    const timed = samples.filter((sample) => sample.row.error === null);
    const times = timed.slice(0, -1).map((sample) => sample.row.nanoseconds ?? 0);
    // Among hundreds of runs one is always lucky, so a time that beats both its neighbours does not count as the best.
    const best = smallest(times.filter((time, index) => !(time < times[index - 1] && time < times[index + 1])));
    const change = step === newest ? (row.nanoseconds ?? 0) / best : 0;
    const hasSlowed = isTarget(row.target) && change > SLOWDOWN_LIMIT && (row.fastest ?? 0) > best;

    // The slowdown began where the time last rose past the geometric mean of the best time and the newest.
    let first = times.length;
    while (hasSlowed && times[first - 1] > best * Math.sqrt(change)) first--;
    const hasFailed = timed.length < samples.length;
    const rank = step === newest && row.error !== null ? 0 : hasSlowed ? 1 : hasFailed ? 2 : 3;
    return { row, samples, change, slowSince: hasSlowed ? timed[first].step : 0, hasFailed, rank };
}

/**
 * The trends of the rows that two runs share, by rank, and then from the largest slowdown of carom's.
 * @param {Run[]} runs oldest first
 */
function trendsOf(runs) {
    const samples = runs.flatMap((run, step) => run.rows.map((row) => ({ step, row })));
    /** @param {Trend} trend */
    const ownChange = ({ row, change }) => (isTarget(row.target) ? change : 0);
    return [...Map.groupBy(samples, ({ row }) => row.name).values()]
        .filter((same) => same.length > 1 && same[0].row.function !== "calibration")
        .map((same) => trendOf(same, runs.length - 1))
        .sort((a, b) => a.rank - b.rank || ownChange(b) - ownChange(a));
}

/** @param {Trend[]} trends */
const byWork = (trends) => [...Map.groupBy(trends, ({ row }) => workName(row)).values()];

/** @param {number} change */
const formatChange = (change) => `${change >= 1.005 ? "+" : ""}${Math.round(100 * (change - 1))} %`;

/**
 * The run's compiler and flags if they are not those of the run before; or else nothing.
 * @param {Run[]} runs
 * @param {number} step
 */
function newCompiler(runs, step) {
    const [before, now] = [runs[Math.max(0, step - 1)], runs[step]].map((run) => `${run.compiler} ${run.flags}`.trim());
    return now === before ? "" : now;
}

/**
 * @param {Trend[]} trends
 * @param {Run[]} runs
 */
function slowdownsSection(trends, runs) {
    if (trends.length === 0) return null;
    const entries = byWork(trends.filter((trend) => trend.slowSince > 0)).map(([{ row, change, slowSince }]) => {
        const compiler = newCompiler(runs, slowSince);
        const note = `${row.target}, since ${runs[slowSince].commit}${compiler && `, the first with ${compiler}`}`;
        return { work: row, figure: formatChange(change), note };
    });
    const explanation = `Over ${formatCount(100 * (SLOWDOWN_LIMIT - 1))} % slower than at the best earlier commit.`;
    return rankingSection("Slowdowns", explanation, entries, byWork(trends).length);
}
