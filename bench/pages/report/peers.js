// carom beside other libraries, a panel for each scene.
"use strict";

/**
 * @param {TimedRow} row
 * @returns {[string, string][]}
 */
function rowFacts(row) {
    /** @type {[string, string][]} */
    const counters = Object.entries(row.counters).map(([name, value]) => [
        name,
        name.endsWith("_ns") ? formatTime(value) : formatShort(value),
    ]);
    return [["throughput", formatRate(row.itemsPerSecond)], ...counters];
}

/** @param {Work} work */
function peerPanel(work) {
    const rows = work.rows.filter((row) => !isBaseline(row.target)).sort((a, b) => b.itemsPerSecond - a.itemsPerSecond);
    const times = rows.map(passNanoseconds);
    const reference = passNanoseconds(bestRow(work) ?? rows[0]);
    const cells = rows.flatMap((row, index) => {
        const own = isTarget(row.target);
        const bar = `width:${(100 * times[index]) / largest(times)}%;background:var(${own ? "--blue" : "--orange"})`;
        return [
            html("span", {}, row.target),
            html("div", {}, html("div", { class: "bar", style: bar })),
            html("span", { class: "number" }, formatTime(times[index])),
            html("span", { class: "number muted" }, formatRatio(times[index] / reference)),
        ].map((cell) => withTooltip(cell, row.name, rowFacts(row)));
    });
    return html("div", {}, html("h3", {}, work.scene), html("div", { class: "bars" }, ...cells));
}

/** @param {Work[]} works */
function peersSection(works) {
    const contested = works.filter((work) => work.count > 0 && work.rows.some((row) => isPeer(row.target)));
    if (contested.length === 0) return null;

    const section = new Section(
        "peers",
        "Peers",
        "Beside other libraries",
        "Time for one frame, and that time as a multiple of carom's best. Shorter is faster; each panel has its own scale.",
    );
    const functions = section.menu("Function", distinct(contested.map((work) => work.function)), "broadphase_find");
    const counts = section.menu("Objects");
    const key = [
        { name: "carom, by target", colour: "var(--blue)", marker: MARKERS.square, hollow: false },
        { name: "others", colour: "var(--orange)", marker: MARKERS.square, hollow: false },
    ];
    section.draw = () => {
        const ofFunction = contested.filter((work) => work.function === functions.value);
        const [drawn, more] = section.firstOf(chooseCount(counts, ofFunction));
        return [legend(key), html("div", { class: "panels" }, ...drawn.map(peerPanel)), more];
    };
    return section;
}
