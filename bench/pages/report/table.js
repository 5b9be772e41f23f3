// Every row of a run, to filter and to sort.
"use strict";

const FIRST_TABLE_ROWS = 25;

/**
 * A column with a format holds numbers.
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => string | number | null} value
 * @property {(value: number) => string} [format]
 * @property {string} [style] class names; a minor column is left out on a phone
 */

/**
 * A column of carom's speed-ups over each kind of rival that the run has.
 * @param {Work[]} works
 * @returns {Column[]}
 */
function ratioColumns(works) {
    /** @type {[string, (target: string) => boolean][]} */
    const kinds = [
        ["× plain", (target) => target === "plain"],
        ["× auto", (target) => target.startsWith("auto-")],
        ["× peer", isPeer],
    ];
    /** @type {Map<Row, Race[]>} */
    const races = new Map(works.flatMap((work) => ownRows(work).map((row) => [row, racesOf(work, row)])));
    return kinds
        .filter(([, isKind]) => [...races.values()].flat().some(({ rival }) => isKind(rival.target)))
        .map(([title, isKind]) => ({
            title,
            value: (row) => races.get(row)?.find(({ rival }) => isKind(rival.target))?.ratio ?? null,
            format: (ratio) => marked(formatRatio(ratio), isLoss(ratio)),
            style: "ratio",
        }));
}

/**
 * @param {Work[]} works
 * @returns {Column[]}
 */
function tableColumns(works) {
    return [
        { title: "Function", value: (row) => row.function },
        { title: "Target", value: (row) => row.target },
        { title: "Scene", value: (row) => row.scene },
        { title: "Count", value: (row) => row.count, format: formatCount },
        { title: "Time", value: (row) => row.nanoseconds, format: formatTime },
        { title: "Items", value: (row) => row.itemsPerSecond, format: formatRate, style: "minor" },
        {
            title: "Bytes",
            value: (row) => row.bytesPerSecond,
            format: (rate) => `${formatBytes(rate)}/s`,
            style: "minor",
        },
        ...ratioColumns(works),
        { title: "Runs", value: (row) => row.repetitions, format: formatCount, style: "minor" },
        {
            title: "Digest",
            value: (row) => (row.error === null ? row.digest || null : `error: ${row.error}`),
            style: "digest minor",
        },
        { title: "Setting", value: (row) => row.setting || null, style: "minor" },
    ];
}

/**
 * Empty cells come last in either direction.
 * @param {Column} column
 * @param {1 | -1} direction
 * @returns {(first: Row, second: Row) => number}
 */
const rowOrder = (column, direction) => (first, second) => {
    const a = column.value(first);
    const b = column.value(second);
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return a === b ? 0 : a < b ? -direction : direction;
};

/** @param {Column} column */
const cellStyle = (column) => `${column.style ?? ""} ${column.format ? "number" : ""}`;

/**
 * @param {Row} row
 * @param {Column[]} columns
 */
function tableRow(row, columns) {
    const cells = columns.map((column) => {
        const value = column.value(row);
        const text = typeof value === "number" ? (column.format ?? String)(value) : value;
        const loses = column.style === "ratio" && typeof value === "number" && isLoss(value);
        return html("td", { class: cellStyle(column) + (loses ? " loss" : "") }, text);
    });
    return html("tr", row.error === null ? {} : { class: "failed" }, ...cells);
}

/**
 * @param {Run} run
 * @param {Work[]} works
 */
function tableSection(run, works) {
    const section = new Section(
        "table",
        "All rows",
        "All rows",
        "Each row's median run; the time is that of one iteration. A ratio says how many times as fast carom is as that loop or as the fastest peer, and ▼ marks a loss. Click a heading to sort by it.",
    );
    section.shown = FIRST_TABLE_ROWS;
    const search = section.searchBox("Filter");
    const columns = tableColumns(works);
    const rows = [...Map.groupBy(run.rows, workName).values()].flatMap((same) =>
        same.sort((a, b) => targetOrder(a.target, b.target)),
    );

    const headings = columns.map((column) => {
        const heading = html("th", { scope: "col", class: cellStyle(column) }, html("button", {}, column.title));
        heading.addEventListener("click", () => {
            const descending = heading.ariaSort === "ascending";
            for (const other of headings) other.removeAttribute("aria-sort");
            heading.ariaSort = descending ? "descending" : "ascending";
            rows.sort(rowOrder(column, descending ? -1 : 1));
            const scrolled = scroller.scrollLeft;
            section.redraw();
            scroller.scrollLeft = scrolled;
            heading.querySelector("button")?.focus({ preventScroll: true });
        });
        return heading;
    });
    const body = html("tbody");
    const scroller = html(
        "div",
        { class: "scrolls" },
        html("table", {}, html("thead", {}, html("tr", {}, ...headings)), body),
    );

    section.draw = () => {
        const [drawn, more] = section.firstOf(rows.filter((row) => matchesSearch(row, search.value)));
        body.replaceChildren(...drawn.map((row) => tableRow(row, columns)));
        return [scroller, drawn.length === 0 && html("p", { class: "muted" }, "No row matches."), more];
    };
    return section;
}
