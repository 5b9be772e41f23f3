// Where a frame's time goes.
"use strict";

/**
 * @param {Row} row
 * @returns {Map<string, number>} nanoseconds by name, in the order in which a frame runs them
 */
function stagesOf(row) {
    const order = ["put", "prepare", "find", "events", "step", "rays", "sweeps", "contacts"];
    /** @type {[string, number][]} */
    const stages = Object.entries(row.counters).flatMap(([counter, time]) => {
        const name = /^stage_(.+)_ns$/.exec(counter)?.[1];
        return name && time >= 0 ? [[name, time]] : [];
    });
    return new Map(stages.sort(([a], [b]) => order.indexOf(a) - order.indexOf(b)));
}

/** @typedef {LabelledRow & {stages: Map<string, number>, mean: number, worst: number | undefined, loses: boolean}} Frame */

/**
 * @param {Work} work
 * @param {TimedRow} row
 * @returns {Frame}
 */
function frameOf(work, row) {
    const stages = stagesOf(row);
    const staged = sum([...stages.values()]);
    const mean = Math.max(row.nanoseconds, staged);
    if (mean > 1.02 * staged) stages.set("other", mean - staged);
    const worst = row.counters.worst_frame_ns;
    const losses = describeLosses(work, row);
    /** @type {[string, string][]} */
    const facts = [...stages].map(([name, time]) => [
        name,
        `${formatTime(time)}, ${Math.round((100 * time) / mean)} %`,
    ]);
    facts.push(["mean frame", formatTime(mean)], ["worst frame", worst ? formatTime(worst) : ""], ["loss", losses]);
    return { name: row.scene, detail: "", facts, stages, mean, worst, loses: losses !== "" };
}

/**
 * @param {Frame[]} frames
 * @param {string[]} names of the stages
 */
function stageTable(frames, names) {
    /** @param {number | undefined} time */
    const cell = (time) => html("span", { class: "number" }, typeof time === "number" && formatTime(time));
    const headings = [...names, "mean", "worst"].map((name) => html("span", { class: "number muted" }, name));
    const lines = frames.flatMap((frame) => [
        html("span", {}, frame.name),
        ...[...names.map((name) => frame.stages.get(name)), frame.mean, frame.worst].map(cell),
    ]);
    const style = `grid-template-columns:repeat(${headings.length + 1},auto)`;
    return html(
        "div",
        { class: "scrolls" },
        html("div", { class: "stage-times", style }, html("span"), ...headings, ...lines),
    );
}

/**
 * @param {Frame[]} frames
 * @param {number} width
 */
function stageChart(frames, width) {
    const names = distinct(frames.flatMap((frame) => [...frame.stages.keys()]));
    const series = names.map((name, index) => ({ ...numberedSeries(name, index), marker: MARKERS.square }));

    const layout = new RowLayout(frames, width, 76);
    const ticks = linearTicks(largest(frames.map((frame) => frame.mean)), width < NARROW_WIDTH ? 4 : 8);
    /** @param {number} time */
    const place = (time) => layout.left + ((layout.right - layout.left) * time) / largest(ticks);
    const axis = { ticks, place, format: formatTime, title: "time per frame" };
    const chart = chartArea(width, layout.height, "time per frame, by stage");
    chart.append(horizontalAxis(axis, 0, layout.bottom, layout.centre));
    frames.forEach((frame, index) => {
        let x = layout.left;
        /** @type {(stage: Series, y: number) => SVGElement} */
        const segment = (stage, y) => {
            const length = place(frame.stages.get(stage.name) ?? 0) - layout.left;
            const style = `fill:${stage.colour};stroke:var(--card)`;
            x += length;
            return svg("rect", { class: "stage", x: x - length, y: y - 8, width: length, height: 16, style });
        };
        chart.append(
            layout.row(frame, index, (y) => [
                ...series.map((stage) => segment(stage, y)),
                figureLabel(formatTime(frame.mean), place(frame.mean) + 8, y, frame.loses),
            ]),
        );
    });
    return [legend([], series), chart, stageTable(frames, names)];
}

/** @param {Work[]} works */
function stagesSection(works) {
    /** @param {Work} work */
    const stagedRows = (work) => work.rows.filter((row) => stagesOf(row).size > 0);
    const staged = works.filter((work) => stagedRows(work).length > 0);
    if (staged.length === 0) return "Frame needs world_step or game_frame rows.";

    const section = new Section(
        "stages",
        "Frame",
        "The stages of a frame",
        "The mean frame of a world or of a whole game, in the order in which its stages run. The number is its whole time, and ▼ marks a loss to a peer.",
    );
    const functions = section.menu("Function", distinct(staged.map((work) => work.function)), "world_step");
    const counts = section.menu("Objects");
    const targets = section.menu("Target");
    section.draw = (width) => {
        const ofFunction = staged.filter((work) => work.function === functions.value);
        const rows = chooseCount(counts, ofFunction).flatMap((work) => stagedRows(work).map((row) => ({ work, row })));
        const choices = distinct(rows.map(({ row }) => row.target)).sort(targetOrder);
        const target = offer(targets, choices, choices.filter((choice) => TARGETS.includes(choice)).at(-1));
        const [drawn, more] = section.firstOf(rows.filter(({ row }) => row.target === target));
        return [
            ...stageChart(
                drawn.map(({ work, row }) => frameOf(work, row)),
                width,
            ),
            more,
        ];
    };
    return section;
}
