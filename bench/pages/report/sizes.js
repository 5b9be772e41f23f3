// Throughput against size, with the cache levels and the memory limit.
"use strict";

/**
 * The bytes that one pass touches, where the rows say.
 * @param {Work} work
 */
function workingSet(work) {
    const row = work.rows.find((candidate) => (candidate.bytesPerSecond ?? 0) > 0);
    return row?.bytesPerSecond ? (row.bytesPerSecond / row.itemsPerSecond) * row.count : null;
}

/**
 * A band for each level of memory, cut to the plot.
 * @param {Run["caches"]} caches
 * @param {(bytes: number) => number} place
 * @param {{left: number, right: number, bottom: number}} plot
 */
function cacheBands(caches, place, { left, right, bottom }) {
    const levels = caches.map((cache) => ({ name: `L${cache.level}`, bytes: cache.bytes }));
    levels.sort((a, b) => a.bytes - b.bytes).push({ name: "memory", bytes: Infinity });
    const bands = svg("g", { class: "caches" });
    let from = left;
    levels.forEach(({ name, bytes }, index) => {
        const to = Math.min(right, place(bytes));
        if (to <= from) return;
        const titles = [bytes < Infinity ? `${name}, ${formatBytes(bytes)}` : name, name, ""];
        const title = titles.find((text) => text.length * CHARACTER_WIDTH < to - from) ?? "";
        if (index % 2 === 0) bands.append(svg("rect", { class: "band", x: from, width: to - from, height: bottom }));
        bands.append(label(title, (from + to) / 2, 13, "middle", "muted"));
        from = to;
    });
    return bands;
}

/**
 * @param {Work[]} works of one function and scene, by ascending count
 * @param {string[]} targets
 * @param {Run["caches"]} caches
 * @param {number} width
 */
function sizeChart(works, targets, caches, width) {
    const inBytes = works.every((work) => workingSet(work));
    const sizes = works.map((work) => (inBytes && workingSet(work)) || work.count);
    const plot = { left: 62, right: width - 14, top: 24, bottom: width < NARROW_WIDTH ? 280 : 360 };
    const low = smallest(sizes) / 1.6;
    const high = largest(sizes) * 1.6;
    const x = logScale(low, high, plot.left, plot.right);
    /** @param {Work} work */
    const drawnRows = (work) => work.rows.filter((row) => targets.includes(row.target));
    const rates = works.flatMap(drawnRows).map((row) => row.itemsPerSecond);
    const y = verticalAxis(rates, 1.6, formatShort, plot);
    const axis = {
        ticks: logTicks(low, high, Math.max(3, (plot.right - plot.left) / 70), inBytes ? 2 : 10),
        place: x,
        format: inBytes ? formatBytes : formatShort,
        title: inBytes ? "bytes touched in one pass" : "objects",
    };

    const chart = chartArea(width, plot.bottom + 44, `items per second against ${axis.title}`);
    if (inBytes && caches.length > 0) chart.append(cacheBands(caches, x, plot));
    const unit = label("items per second", 0, 0, "middle", "muted");
    unit.setAttribute("transform", `translate(8 ${plot.bottom / 2}) rotate(-90)`);
    chart.append(y.element, unit, horizontalAxis(axis, plot.top, plot.bottom, (plot.left + plot.right) / 2));
    works.forEach((work, index) => {
        if (work.lead && isLost(work)) chart.append(lossRing(x(sizes[index]), y.place(work.lead.itemsPerSecond)));
    });
    for (const target of [...targets].reverse()) {
        const series = targetSeries(target);
        const points = works.flatMap((work, index) => {
            const row = rowOn(work, target);
            return row ? [[x(sizes[index]), y.place(row.itemsPerSecond)]] : [];
        });
        chart.append(line(series, points), ...points.map((point) => marker(series, point[0], point[1])));
    }
    works.forEach((work, index) => {
        const strip = svg("rect", { class: "row", x: x(sizes[index]) - 14, width: 28, height: plot.bottom });
        const title = plural(work.count, "object") + (inBytes ? `, ${formatBytes(sizes[index])}` : "");
        /** @type {[string, string][]} */
        const facts = drawnRows(work).map((row) => [row.target, formatRate(row.itemsPerSecond)]);
        chart.append(withTooltip(svg("g", {}, strip), title, [...facts, ["loss", describeLosses(work)]]));
    });
    return chart;
}

/**
 * @param {Work[]} works
 * @param {Run["caches"]} caches
 */
function sizesSection(works, caches) {
    const sized = works.filter((work) => work.count > 0 && work.rows.some((row) => !isPeer(row.target)));
    const sweeps = [...Map.groupBy(sized, (work) => `${work.function}/${work.scene}`).values()].filter(
        (sweep) => sweep.length > 1,
    );
    if (sweeps.length === 0) return "Size needs one function at two counts; --full measures those.";

    const section = new Section(
        "sizes",
        "Size",
        "Throughput against size",
        "A kernel slows as its data outgrows each cache, until it meets the speed of just reading the bytes.",
    );
    const functions = section.menu("Function", distinct(sweeps.map((sweep) => sweep[0].function)), "spheres_overlap");
    const scenes = section.menu("Scene");
    const baselines = section.menu("Beside", ["the memory limit", "every baseline"]);
    /** @param {string} target */
    const isShown = (target) => baselines.selectedIndex > 0 || isTarget(target) || target === "read";
    section.draw = (width) => {
        const ofFunction = sweeps.filter((sweep) => sweep[0].function === functions.value);
        offer(
            scenes,
            ofFunction.map((sweep) => sweep[0].scene),
            ofFunction.some((sweep) => sweep[0].scene === "uniform") ? "uniform" : "uniform-2d",
        );
        const sweep = ofFunction[scenes.selectedIndex];
        const measured = distinct(sweep.flatMap((work) => work.rows.map((row) => row.target))).filter(
            (target) => !isPeer(target),
        );
        const targets = (measured.some(isShown) ? measured.filter(isShown) : measured).sort(targetOrder);
        return [legend(targets.map(targetSeries), [LOSS_RING]), sizeChart(sweep, targets, caches, width)];
    };
    return section;
}
