// Charts of each row's time from commit to commit, for the runs of one CPU.
"use strict";

const FIRST_HISTORY_PANELS = 6;

/** The least width of a panel, and the gap between two, as .panels has them in report.css. */
const PANEL_WIDTH = 400;
const PANEL_GAP = 40;

/** With fewer pixels than this for each run, markers would hide the line. */
const MARKER_ROOM = 12;

const RIVAL_SERIES = { name: "fastest rival", colour: "var(--muted)", marker: "", hollow: true };
const COMPILER_SERIES = {
    name: "new compiler or flags",
    colour: "var(--orange)",
    marker: "M-1-7h2v14h-2z",
    hollow: true,
};
const FAILURE_SERIES = { name: "failed", colour: "var(--bad)", marker: "M-5-5l10 10m0-10l-10 10", hollow: true };

/** @param {Trend} trend */
const trendSeries = ({ row }) => (isTarget(row.target) ? targetSeries(row.target) : RIVAL_SERIES);

/**
 * @param {Trend[]} trends of one work
 * @param {Run[]} runs
 * @param {number} width
 */
function historyChart(trends, runs, width) {
    const plot = { left: 58, right: width - 62, top: 16, bottom: 136 };
    const samples = trends.flatMap((trend) => trend.samples);
    const times = samples.flatMap(({ row }) => row.nanoseconds ?? []);
    const { place: y, element: axis } = verticalAxis(times, 1.15, formatTime, plot);
    const stride = (plot.right - plot.left) / runs.length;
    /** @param {number} step */
    const x = (step) => plot.left + stride * (step + 0.5);

    const chart = chartArea(width, plot.bottom + 24, "time against commit");
    chart.append(axis);
    const labelEvery = Math.ceil((9 * CHARACTER_WIDTH) / stride);
    runs.forEach((run, step) => {
        if ((runs.length - 1 - step) % labelEvery === 0)
            chart.append(label(run.commit.slice(0, 7), x(step), plot.bottom + 14, "middle", "muted"));
        const between = x(step - 0.5);
        if (newCompiler(runs, step))
            chart.append(svg("line", { class: "compiler", x1: between, x2: between, y2: plot.bottom }));
    });
    let lastLabel = -Infinity;
    for (const trend of [...trends].sort((a, b) => (b.row.nanoseconds ?? 0) - (a.row.nanoseconds ?? 0))) {
        const series = trendSeries(trend);
        /** @type {[number, number][]} */
        const points = trend.samples.flatMap(({ step, row }) =>
            row.nanoseconds ? [[x(step), y(row.nanoseconds)]] : [],
        );
        chart.append(
            line(series, points),
            ...points.slice(stride < MARKER_ROOM ? -1 : 0).map((point) => marker(series, ...point)),
        );
        if (!trend.change || series === RIVAL_SERIES) continue;
        lastLabel = Math.max(points[points.length - 1][1], lastLabel + 12);
        chart.append(
            label(
                formatChange(trend.change),
                plot.right + 8,
                lastLabel,
                "start",
                trend.slowSince ? "strong loss" : "strong",
            ),
        );
    }
    for (const step of distinct(samples.filter(({ row }) => row.error !== null).map(({ step }) => step)))
        chart.append(fill(marker(FAILURE_SERIES, x(step), 7), { class: "failure" }, []));

    chart.onmousemove = (event) => {
        const pointed = Math.floor((event.clientX - chart.getBoundingClientRect().left - plot.left) / stride);
        const step = Math.max(0, Math.min(pointed, runs.length - 1));
        /** @type {[string, string][]} */
        const facts = samples
            .filter((sample) => sample.step === step)
            .map(({ row }) => [
                targetAndSetting(row),
                row.nanoseconds ? formatTime(row.nanoseconds) : `failed: ${row.error}`,
            ]);
        showTooltip(event, `${runs[step].commit} (${runs[step].file})`, [
            ...facts,
            ["new compiler", newCompiler(runs, step)],
        ]);
    };
    return chart;
}

/**
 * @param {Trend[]} allTrends
 * @param {Run[]} runs
 * @param {Work[]} newest the works of the last run
 */
function historySection(allTrends, runs, newest) {
    if (allTrends.length === 0) return "History needs an earlier run of the same rows on this CPU.";
    const works = new Map(newest.map((work) => [workName(work), work]));

    /** @type {(trends: Trend[]) => Work | undefined} */
    const workOf = ([{ row }]) => works.get(workName(row));
    /**
     * A slow peer would flatten carom's lines, so a panel leaves out all but the fastest rival and any that failed.
     * @param {Trend[]} trends
     */
    const worthDrawing = (trends) => {
        const work = workOf(trends);
        const rival = work && racesOf(work)[0]?.rival;
        const kept = trends.filter(({ row, hasFailed }) => isTarget(row.target) || row === rival || hasFailed);
        return kept.length > 0 ? kept : trends;
    };
    const section = new Section(
        "history",
        "History",
        "From commit to commit",
        "Each row's time on this CPU, with failures and the largest slowdowns first. Lower is faster; the number is the change from the best earlier commit.",
    );
    section.source.textContent = `Commits ${runs[0].commit} to ${runs[runs.length - 1].commit} on ${runs[0].cpu}`;
    section.shown = FIRST_HISTORY_PANELS;
    const search = section.searchBox("Rows");
    section.draw = (width) => {
        const columns = Math.max(1, Math.floor((width + PANEL_GAP) / (PANEL_WIDTH + PANEL_GAP)));
        const panelWidth = Math.floor((width + PANEL_GAP) / columns) - PANEL_GAP;
        const matching = allTrends.filter(({ row }) => matchesSearch(row, search.value));
        const [shown, more] = section.firstOf(byWork(matching));
        if (shown.length === 0) return [html("p", { class: "muted" }, "No row matches.")];
        const drawn = shown.map(worthDrawing);
        const panels = drawn.map((trends) => {
            const work = workOf(trends);
            const losses = work ? describeLosses(work) : "";
            const note = losses && html("p", { class: "loss" }, marked(losses, true));
            return html("div", {}, workHeading(trends[0].row), historyChart(trends, runs, panelWidth), note);
        });
        const targets = distinct(drawn.flat().map(({ row }) => row.target))
            .filter(isTarget)
            .sort(targetOrder);
        const key = legend([...targets.map(targetSeries), RIVAL_SERIES], [COMPILER_SERIES, FAILURE_SERIES]);
        return [key, html("div", { class: "panels" }, ...panels), more];
    };
    return section;
}
