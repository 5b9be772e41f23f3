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

/**
 * @param {Work} work
 * @param {TimedRow[]} own carom's rows to show
 */
function peerPanel(work, own) {
    const rows = [...own, ...work.rows.filter((row) => isPeer(row.target))].sort(fastestFirst);
    const slowest = largest(rows.map((row) => row.nanoseconds));
    const lines = rows.map((row) => {
        const ratio = work.lead && row.nanoseconds / work.lead.nanoseconds;
        const loses = isPeer(row.target) && isLoss(ratio ?? 1);
        const colour = own.includes(row) ? "--blue" : loses ? "--bad" : "--orange";
        const bar = `width:${(100 * row.nanoseconds) / slowest}%;background:var(${colour})`;
        const figure = ratio ? marked(formatRatio(ratio), loses) : null;
        const cells = [
            html("span", { class: "name" }, own.includes(row) ? `carom ${row.target}` : row.target),
            html("div", { class: "bar", style: bar }),
            html("span", { class: "number time" }, formatTime(row.nanoseconds)),
            html("span", { class: `number ratio ${loses ? "loss" : "muted"}` }, figure),
            row.setting && html("small", { class: "muted" }, row.setting),
        ];
        return withTooltip(html("div", {}, ...cells), row.name, rowFacts(row));
    });
    return html("div", {}, html("h3", {}, work.scene), html("div", { class: "bars" }, ...lines));
}

/** @param {Work[]} works */
function peersSection(works) {
    const contested = works.filter((work) => work.count > 0 && work.rows.some((row) => isPeer(row.target)));
    if (contested.length === 0) return "Peers needs the rows of another library.";

    const section = new Section(
        "peers",
        "Peers",
        "Beside other libraries",
        "Time for one frame or one batch of queries, and that time as a multiple of carom's on its widest target. Shorter is faster; each panel has its own scale. A peer's -exact row also removes its false pairs.",
    );
    const functions = section.menu("Function", distinct(contested.map((work) => work.function)), "broadphase_find");
    const counts = section.menu("Objects");
    const targets = section.menu("carom", ["widest target", "every target"]);
    /** @param {Work} work */
    const shownRows = (work) => ownRows(work).filter((row) => targets.selectedIndex > 0 || row === work.lead);
    const key = [
        { name: "carom", colour: "var(--blue)", marker: MARKERS.square, hollow: false },
        { name: "others", colour: "var(--orange)", marker: MARKERS.square, hollow: false },
        { name: "faster than carom", colour: "var(--bad)", marker: MARKERS.down, hollow: false },
    ];
    section.draw = () => {
        const ofFunction = contested.filter((work) => work.function === functions.value);
        const chosen = chooseCount(counts, ofFunction).sort((a, b) => sceneRank(a.scene) - sceneRank(b.scene));
        const [drawn, more] = section.firstOf(chosen.sort((a, b) => lossOrder(worstRatio(a), worstRatio(b))));
        const panels = drawn.map((work) => peerPanel(work, shownRows(work)));
        return [legend([], key), html("div", { class: "panels" }, ...panels), more];
    };
    return section;
}
