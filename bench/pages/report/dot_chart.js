// A row for each item and a marker for each series, on one logarithmic axis.
"use strict";

/**
 * The row's figure is that of its first dot.
 * @typedef {LabelledRow & {dots: {series: Series, value: number, loses: boolean}[]}} DotRow
 */

/**
 * @param {DotRow[]} rows at least one, each with a dot
 * @param {number} width
 * @param {{title: string, format: (value: number) => string, origin?: number}} axis each row's stem starts at origin
 */
function dotChart(rows, width, { title, format, origin }) {
    const layout = new RowLayout(rows, width, 76);
    const anchors = origin ? [origin] : [];
    const values = rows.flatMap((row) => row.dots.map((dot) => dot.value)).concat(anchors);
    const low = smallest(values) / 1.15;
    const high = Math.max(largest(values), low * 2.5);
    const place = logScale(low, high, layout.left, layout.right);
    const ticks = logTicks(low, high, Math.max(3, (layout.right - layout.left) / 60), 10);

    const chart = chartArea(width, layout.height, title);
    chart.append(horizontalAxis({ ticks, place, format, title }, 0, layout.bottom, layout.centre));
    for (const x of anchors.map(place)) chart.append(svg("line", { class: "rule", x1: x, x2: x, y2: layout.bottom }));
    rows.forEach((row, index) => {
        const own = row.dots.map((dot) => dot.value);
        const x1 = place(smallest(own.concat(anchors)));
        const x2 = place(largest(own.concat(anchors)));
        const [{ series, value, loses }] = row.dots;
        const figure = (isSimulated(series.name) ? "≈" : "") + format(value);
        chart.append(
            layout.row(row, index, (y) => [
                svg("line", { class: "grid", x1, x2, y1: y, y2: y, "stroke-width": 3 }),
                ...row.dots.map((dot) => dot.loses && lossRing(place(dot.value), y)),
                ...row.dots.map((dot) => marker(dot.series, place(dot.value), y)).reverse(),
                figureLabel(figure, layout.right + 14, y, loses),
            ]),
        );
    });
    return chart;
}
