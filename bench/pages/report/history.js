// Each row's time from commit to commit, for the runs of one CPU.
"use strict";

const FIRST_HISTORY_PANELS = 12;

/** The least width of a panel, and the gap between two, as .panels has them in report.css. */
const PANEL_WIDTH = 400;
const PANEL_GAP = 40;

/** @typedef {{step: number, row: TimedRow}} Sample step is the index of the row's run */

/**
 * @param {Sample[]} samples of one work
 * @param {Run[]} runs
 * @param {number} width
 */
function historyChart(samples, runs, width) {
    const plot = { left: 58, right: width - 58, top: 8, bottom: 130 };
    const times = samples.map(({ row }) => row.nanoseconds);
    const [low, high] = [smallest(times) / 1.15, largest(times) * 1.15];
    const y = logScale(low, high, plot.bottom, plot.top);
    const stride = (plot.right - plot.left) / runs.length;
    /** @param {number} step */
    const x = (step) => plot.left + stride * (step + 0.5);

    const chart = chartArea(width, plot.bottom + 24, "time against commit");
    const roundTicks = logTicks(low, high, 4, 10);
    for (const tick of roundTicks.length > 1 ? roundTicks : [low, high]) {
        chart.append(svg("line", { class: "grid", x1: plot.left, x2: plot.right, y1: y(tick), y2: y(tick) }));
        chart.append(label(formatTime(tick), plot.left - 6, y(tick), "end", "muted"));
    }
    let lastLabel = -Infinity;
    const byTarget = [...groupBy(samples, ({ row }) => row.target)];
    for (const [target, own] of byTarget.sort(([, a], [, b]) =>
        fastestFirst(b[b.length - 1].row, a[a.length - 1].row),
    )) {
        const series = targetSeries(target);
        const points = own.map(({ step, row }) => /** @type {[number, number]} */ ([x(step), y(row.nanoseconds)]));
        chart.append(line(series, points), ...points.map((point) => marker(series, ...point)));
        const change = Math.round(100 * (own[own.length - 1].row.nanoseconds / own[0].row.nanoseconds - 1));
        lastLabel = Math.max(points[points.length - 1][1], lastLabel + 12);
        const text = label(`${change > 0 ? "+" : ""}${change} %`, plot.right + 6, lastLabel, "start", "strong");
        text.style.fill = series.colour;
        if (own.length > 1) chart.append(text);
    }
    const labelEvery = Math.ceil((9 * CHARACTER_WIDTH) / stride);
    runs.forEach((run, step) => {
        if ((runs.length - 1 - step) % labelEvery === 0)
            chart.append(label(run.commit.slice(0, 7), x(step), plot.bottom + 14, "middle", "muted"));
        const strip = svg("rect", { class: "row", x: x(step) - stride / 2, width: stride, height: plot.bottom });
        /** @type {[string, string][]} */
        const facts = samples
            .filter((sample) => sample.step === step)
            .map(({ row }) => [row.target, formatTime(row.nanoseconds)]);
        chart.append(withTooltip(svg("g", {}, strip), `${run.commit} (${run.file})`, facts));
    });
    return chart;
}

/**
 * @param {Run[]} allRuns
 * @param {string} cpu
 */
function historySection(allRuns, cpu) {
    const runs = allRuns.filter((run) => run.cpu === cpu);
    if (runs.every((run) => Date.parse(run.date))) runs.sort((a, b) => Date.parse(a.date) - Date.parse(b.date));
    const samples = runs.flatMap((run, step) =>
        worksOf(run).flatMap((work) => work.rows.map((row) => ({ step, row }))),
    );
    const works = [...groupBy(samples, ({ row }) => workName(row)).values()].filter((same) =>
        same.some(({ step }) => step !== same[0].step),
    );
    if (distinct(runs.map((run) => run.commit)).length < 2 || works.length === 0)
        return "History needs the files of two commits, from one CPU.";

    const section = new Section(
        "history",
        "History",
        "From commit to commit",
        "Each row's time on this CPU, in the order in which the runs were made. Lower is faster; the number is the change from first to last.",
    );
    section.shown = FIRST_HISTORY_PANELS;
    const search = section.searchBox("Rows");
    section.draw = (width) => {
        const columns = Math.max(1, Math.floor((width + PANEL_GAP) / (PANEL_WIDTH + PANEL_GAP)));
        const panelWidth = Math.floor((width + PANEL_GAP) / columns) - PANEL_GAP;
        const matching = works.map((same) => same.filter(({ row }) => matchesSearch(row, search.value)));
        const [drawn, more] = section.firstOf(matching.filter((same) => same.length > 0));
        const targets = distinct(drawn.flat().map(({ row }) => row.target)).sort(targetOrder);
        const panels = drawn.map((same) => {
            const { row } = same[0];
            const heading = html("h3", {}, `${row.function} `, html("span", { class: "muted" }, workDetail(row)));
            return html("div", {}, heading, historyChart(same, runs, panelWidth));
        });
        if (panels.length === 0) return [html("p", { class: "muted" }, "No row matches.")];
        return [legend(targets.map(targetSeries), true), html("div", { class: "panels" }, ...panels), more];
    };
    return section;
}
