// The parts that the charts share: series styles, legends, axes, row labels and the tooltip.
"use strict";

/** @typedef {{name: string, colour: string, marker: string, hollow: boolean}} Series */

/** SVG paths about the origin, of about equal weight. */
const MARKERS = {
    circle: "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
    square: "M-4.5-4.5h9v9h-9z",
    diamond: "M0-6.2l6.2 6.2l-6.2 6.2l-6.2-6.2z",
    up: "M0-6l5.8 10.4h-11.6z",
    down: "M0 6l5.8-10.4h-11.6z",
    cross: "M-2-5.5h4v3.5h3.5v4h-3.5v3.5h-4v-3.5h-3.5v-4h3.5z",
    dot: "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
};

/** In the order of TARGETS. */
const STYLES = [
    { colour: "var(--grey)", marker: MARKERS.dot },
    { colour: "var(--sky)", marker: MARKERS.square },
    { colour: "var(--blue)", marker: MARKERS.circle },
    { colour: "var(--red)", marker: MARKERS.diamond },
    { colour: "var(--green)", marker: MARKERS.up },
    { colour: "var(--purple)", marker: MARKERS.down },
    { colour: "var(--orange)", marker: MARKERS.cross },
];

/** A ring about the marker of a row that loses to a rival. */
const LOSS_RING = { name: "a loss", colour: "var(--bad)", marker: "M-9 0a9 9 0 1 0 18 0a9 9 0 1 0-18 0", hollow: true };

/** Below this width a row's label goes above it, not beside it. */
const NARROW_WIDTH = 640;

/** Enough for a character of the charts' text in any common font. */
const CHARACTER_WIDTH = 6.8;

/**
 * For series that are not targets. Grey is passed over, and a second time round the markers are hollow.
 * @param {string} name
 * @param {number} index
 * @returns {Series}
 */
function numberedSeries(name, index) {
    const order = [2, 6, 4, 5, 1, 3];
    return { name, ...STYLES[order[index % order.length]], hollow: index >= order.length };
}

/**
 * A target looks the same in every chart, and its baseline is its hollow twin. Simulated threads are the hollow twin of
 * real ones.
 * @param {string} target
 * @returns {Series}
 */
function targetSeries(target) {
    if (target === "read") return { name: "read (memory limit)", colour: "var(--text)", marker: "", hollow: true };
    const style = STYLES[Math.max(0, targetIndex(target))];
    const shape = target.includes("-threads") ? MARKERS.cross : style.marker;
    return { name: target, colour: style.colour, marker: shape, hollow: !isTarget(target) || isSimulated(target) };
}

/**
 * @param {Series} series
 * @param {number} x
 * @param {number} y
 */
function marker(series, x, y) {
    const paint = series.hollow
        ? `fill:var(--card);stroke:${series.colour};stroke-width:1.5`
        : `fill:${series.colour};stroke:var(--card);stroke-width:1`;
    return svg("path", { class: "marker", d: series.marker, transform: `translate(${x} ${y})`, style: paint });
}

/** @type {(x: number, y: number) => SVGElement} */
const lossRing = (x, y) => fill(marker(LOSS_RING, x, y), { class: "ring" }, []);

/**
 * @param {Series} series
 * @param {(number[] | string)[]} points each as [x, y] or "x,y"
 */
function line(series, points) {
    const dashes = series.hollow ? "stroke-dasharray:5 4;stroke-width:1.5" : "stroke-width:2.5";
    return svg("polyline", { points: points.join(" "), style: `fill:none;stroke:${series.colour};${dashes}` });
}

/**
 * @param {Series[]} lines the series that are drawn with a line
 * @param {Series[]} marks the others
 */
function legend(lines, marks) {
    /** @param {Series} series */
    const key = (series) => {
        const stroke = lines.includes(series) && line(series, ["0,7", "30,7"]);
        return svg("svg", { width: stroke ? 30 : 20, height: 14 }, stroke, marker(series, stroke ? 15 : 10, 7));
    };
    return html(
        "div",
        { class: "legend" },
        ...[...lines, ...marks].map((series) => html("span", {}, key(series), series.name)),
    );
}

/**
 * @param {string} content
 * @param {number} x
 * @param {number} y of its middle
 * @param {"start" | "middle" | "end"} anchor
 * @param {string} style a class name
 */
function label(content, x, y, anchor, style = "") {
    return svg("text", { x, y, dy: "0.35em", "text-anchor": anchor, class: style }, content);
}

/** @type {(figure: string, x: number, y: number, loses: boolean) => SVGElement} */
const figureLabel = (figure, x, y, loses) =>
    label(marked(figure, loses), x, y, "start", loses ? "strong loss" : "strong");

/**
 * @param {number} width
 * @param {number} height
 * @param {string} description
 */
const chartArea = (width, height, description) =>
    svg("svg", { class: "chart", width, height, role: "img", "aria-label": description });

/**
 * @param {number} low
 * @param {number} high
 * @param {number} from
 * @param {number} to
 * @returns {(value: number) => number}
 */
const logScale = (low, high, from, to) => (value) =>
    from + ((to - from) * Math.log(value / low)) / Math.log(high / low);

/**
 * Upright grid lines from top to bottom, with their values and the axis's title in the 44 pixels below.
 * @param {{ticks: number[], place: (value: number) => number, format: (value: number) => string, title: string}} axis
 * @param {number} top
 * @param {number} bottom
 * @param {number} centre
 */
function horizontalAxis({ ticks, place, format, title }, top, bottom, centre) {
    const marks = ticks.flatMap((tick) => [
        svg("line", { class: "grid", x1: place(tick), x2: place(tick), y1: top, y2: bottom }),
        label(format(tick), place(tick), bottom + 12, "middle", "muted"),
    ]);
    return svg("g", { class: "axis" }, ...marks, label(title, centre, bottom + 33, "middle", "muted"));
}

/**
 * A logarithmic axis with level grid lines, which reaches past the values by the factor margin.
 * @param {number[]} values
 * @param {number} margin
 * @param {(value: number) => string} format
 * @param {{left: number, right: number, top: number, bottom: number}} plot
 */
function verticalAxis(values, margin, format, { left, right, top, bottom }) {
    const [low, high] = values.length > 0 ? [smallest(values) / margin, largest(values) * margin] : [1, 10];
    const place = logScale(low, high, bottom, top);
    const roundTicks = logTicks(low, high, (bottom - top) / 30, 10);
    const marks = (roundTicks.length > 1 ? roundTicks : [low, high]).flatMap((tick) => [
        svg("line", { class: "grid", x1: left, x2: right, y1: place(tick), y2: place(tick) }),
        label(format(tick), left - 6, place(tick), "end", "muted"),
    ]);
    return { place, element: svg("g", { class: "axis" }, ...marks) };
}

/**
 * @param {string} text
 * @param {number} most characters
 */
const shortened = (text, most) => (text.length <= most ? text : `${text.slice(0, Math.max(0, most - 1))}…`);

/** @typedef {{name: string, detail: string, facts: [string, string][]}} LabelledRow */

/** The frame of a chart that has a labelled row for each item. */
class RowLayout {
    /**
     * @param {LabelledRow[]} rows
     * @param {number} width
     * @param {number} rightMargin
     */
    constructor(rows, width, rightMargin) {
        const narrow = width < NARROW_WIDTH;
        const wanted = largest(rows.map((row) => row.name.length + row.detail.length + 3)) * CHARACTER_WIDTH;
        this.width = width;
        this.left = narrow ? 16 : Math.min(wanted + 12, width * 0.45);
        this.right = width - rightMargin;
        this.labelRoom = Math.floor((narrow ? width : this.left) / CHARACTER_WIDTH);
        this.labelRise = narrow ? 16 : 0;
        this.rowHeight = 24 + this.labelRise;
        this.bottom = rows.length * this.rowHeight + 4;
        this.height = this.bottom + 44;
        this.centre = narrow ? width / 2 : (this.left + this.right) / 2;
    }

    /**
     * @param {LabelledRow} row
     * @param {number} index
     * @param {(y: number) => Child[]} content
     */
    row(row, index, content) {
        const top = index * this.rowHeight;
        const y = top + 12 + this.labelRise;
        const name = shortened(row.name, this.labelRoom);
        const title = label(name, 2, y - this.labelRise, "start");
        title.append(svg("tspan", { class: "muted", dx: 8 }, shortened(row.detail, this.labelRoom - name.length - 1)));
        const backdrop = svg("rect", { class: "row", y: top, width: this.width, height: this.rowHeight, rx: 4 });
        return withTooltip(svg("g", {}, backdrop, title, ...content(y)), `${row.name} ${row.detail}`, row.facts);
    }
}

/**
 * @param {MouseEvent} event
 * @param {string} title
 * @param {[string, string][]} facts
 */
function showTooltip(event, title, facts) {
    const tooltip = byId("tooltip", HTMLElement);
    tooltip.replaceChildren(html("strong", {}, title), factList(facts));
    tooltip.hidden = false;
    const x = Math.max(4, Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth - 20));
    const fitsBelow = event.clientY + tooltip.offsetHeight + 24 < innerHeight;
    tooltip.style.translate = `${x}px ${event.clientY + (fitsBelow ? 18 : -tooltip.offsetHeight - 12)}px`;
    event.currentTarget?.addEventListener("mouseleave", hideTooltip, { once: true });
}

const hideTooltip = () => (byId("tooltip", HTMLElement).hidden = true);

/**
 * @template {HTMLElement | SVGElement} T
 * @param {T} element
 * @param {string} title
 * @param {[string, string][]} facts
 */
function withTooltip(element, title, facts) {
    element.onmousemove = (event) => showTooltip(event, title, facts);
    return element;
}
