// Charts of each row's time from commit to commit, for the runs of one CPU.
"use strict";

const FIRST_HISTORY_PANELS = 6;

/** The least width of a panel, and the gap between two, as .panels has them in report.css. */
const PANEL_WIDTH = 400;
const PANEL_GAP = 40;

/** With fewer pixels than this for each run, markers would hide the line. */
const MARKER_ROOM = 12;

const RIVAL_SERIES = { name: "fastest rival", colour: "var(--muted)", marker: "", hollow: true };
const COMPILER_SERIES = { name: "new compiler", colour: "var(--orange)", marker: "M-1-7h2v14h-2z", hollow: true };
const FAILURE_SERIES = { name: "failed", colour: "var(--bad)", marker: "M-5-5l10 10m0-10l-10 10", hollow: true };

/** @param {Row} row */
const timeOrFailure = (row) => (row.nanoseconds ? formatTime(row.nanoseconds) : `failed: ${row.error}`);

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
    const slowestFirst = [...trends].sort((a, b) => (b.row.nanoseconds ?? 0) - (a.row.nanoseconds ?? 0));
    for (const { row, samples: own, change, slowSince } of slowestFirst) {
        const series = isTarget(row.target) ? targetSeries(row.target) : RIVAL_SERIES;
        const points = own.flatMap(({ step, row }) => (row.nanoseconds ? [[x(step), y(row.nanoseconds)]] : []));
        const dotted = stride < MARKER_ROOM ? points.slice(-1) : points;
        chart.append(line(series, points), ...dotted.map((point) => marker(series, point[0], point[1])));
        if (!change || series === RIVAL_SERIES) continue;
        lastLabel = Math.max(points[points.length - 1][1], lastLabel + 12);
        const style = slowSince ? "strong loss" : "strong";
        chart.append(label(formatChange(change), plot.right + 8, lastLabel, "start", style));
    }
    for (const step of distinct(samples.filter(({ row }) => row.error !== null).map(({ step }) => step)))
        chart.append(fill(marker(FAILURE_SERIES, x(step), 7), { class: "failure" }, []));

    chart.onmousemove = (event) => {
        const pointed = Math.floor((event.clientX - chart.getBoundingClientRect().left - plot.left) / stride);
        const step = Math.max(0, Math.min(pointed, runs.length - 1));
        const rows = samples.filter((sample) => sample.step === step).map(({ row }) => row);
        /** @type {[string, string][]} */
        const facts = rows.map((row) => [targetAndSetting(row), timeOrFailure(row)]);
        facts.push(["new compiler", newCompiler(runs, step)]);
        showTooltip(event, `${runs[step].commit} (${runs[step].file})`, facts);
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
            const note = work && isLost(work) ? html("p", { class: "loss" }, marked(describeLosses(work), true)) : null;
            return html("div", {}, workHeading(trends[0].row), historyChart(trends, runs, panelWidth), note);
        });
        const targets = distinct(drawn.flat().map(({ row }) => row.target)).filter(isTarget);
        const lines = [...targets.sort(targetOrder).map(targetSeries), RIVAL_SERIES];
        return [legend(lines, [COMPILER_SERIES, FAILURE_SERIES]), html("div", { class: "panels" }, ...panels), more];
    };
    return section;
}
