// A figure of each frame over the whole replay, with a playhead that can be dragged.
"use strict";

/**
 * @typedef {object} Curve
 * @property {string} name
 * @property {string} colour
 * @property {number[]} values
 * @property {boolean} [downward] drawn below the axis, so that it cannot hide a curve with the same values
 */

/** @param {string} colour the name of a CSS variable */
const swatch = (colour) => html("span", { class: "swatch", style: `background:var(--${colour})` });

/** A click goes to a peak that is this near, in CSS pixels, if it rises by this share of the plot's height. */
const SNAP_REACH = 6;
const LEAST_PEAK = 0.05;

/**
 * The index of the largest value. A scene's first frame builds everything from nothing, so it counts only among very few.
 * @param {number[]} values
 * @param {ReplayJson} facts
 */
function peakOf(values, { framesBefore }) {
    const first = framesBefore === 0 && values.length > 2 ? 1 : 0;
    return values.indexOf(largest(values.slice(first)), first);
}

/**
 * The highest frame within reach of a position, if it stands out; or else the frame at that position.
 * @param {number[]} heights of each frame, as shares of the plot
 * @param {number} position in frames
 * @param {number} reach in frames
 */
function snapToPeak(heights, position, reach) {
    const [first, index, last] = [-reach, 0, reach].map((by) => clampToInteger(position + by, heights.length - 1));
    const peak = heights.indexOf(largest(heights.slice(first, last + 1)), first);
    const isSlope = heights[peak - 1] > heights[peak] || heights[peak + 1] > heights[peak];
    return !isSlope && heights[peak] - heights[index] >= LEAST_PEAK ? peak : index;
}

class Plot {
    /**
     * @param {string} title
     * @param {Curve[]} curves
     * @param {{axis: (value: number) => string, value: (value: number) => string}} formats
     * @param {ReplayJson} facts
     * @param {(index: number) => void} seek
     */
    constructor(title, curves, formats, facts, seek) {
        const frames = curves[0].values.length;
        const top = Math.ceil(
            largest(linearTicks(largest(curves.map((curve) => curve.values[peakOf(curve.values, facts)])), 8)),
        );
        const mirrored = curves.some((curve) => curve.downward);
        const [axis, height] = mirrored ? [50, 49] : [99, 98];
        const area = svg("svg", {
            viewBox: `0 0 ${frames} 100`,
            preserveAspectRatio: "none",
            role: "img",
            "aria-label": title,
        });
        curves.forEach(({ name, colour, values, downward }) => {
            const heights = values.map((value) =>
                (axis - (downward ? -height : height) * Math.min(1.2, value / top)).toFixed(1),
            );
            const path = `M0 ${heights[0]}${heights.map((y) => `V${y}h1`).join("")}`;
            area.append(svg("path", { d: `${path}V${axis}H0z`, style: `fill:var(--${colour});opacity:0.18` }));
            area.append(
                svg("path", {
                    class: "curve",
                    "data-name": name,
                    d: path,
                    style: `fill:none;stroke:var(--${colour});stroke-width:1.5`,
                }),
            );
        });
        this.playhead = area.appendChild(svg("path", { style: "stroke:var(--text)" }));

        const tallest = curves[0].values.map((_, index) => largest(curves.map(({ values }) => values[index])) / top);
        /** @param {PointerEvent} event */
        const drag = (event) => {
            if (event.buttons !== 1) return;
            area.setPointerCapture(event.pointerId);
            const { left, width } = area.getBoundingClientRect();
            seek(snapToPeak(tallest, ((event.clientX - left) / width) * frames, (SNAP_REACH / width) * frames));
        };
        area.addEventListener("pointerdown", drag);
        area.addEventListener("pointermove", (event) => area.hasPointerCapture(event.pointerId) && drag(event));

        this.curves = curves;
        this.format = formats.value;
        this.readouts = curves.map(({ name }) => html("output", { name, "aria-live": "off" }));
        const keys = curves.map(({ name, colour }, index) =>
            html("span", {}, swatch(colour), ` ${name} `, this.readouts[index]),
        );
        const scale = html(
            "div",
            { class: "scale muted" },
            ...(mirrored ? [top, 0, top] : [top, 0]).map((value) => html("span", {}, formats.axis(value))),
        );
        this.element = html("div", { class: "plot" }, html("p", {}, html("strong", {}, title), ...keys), scale, area);
    }

    /** @param {number} index of the frame */
    show(index) {
        this.playhead.setAttribute("d", `M${index + 0.5} 0v100`);
        this.curves.forEach((curve, at) => (this.readouts[at].value = this.format(curve.values[index])));
    }
}

/**
 * @param {Replay} replay
 * @param {(index: number) => void} seek
 */
function makePlots({ facts }, seek) {
    const { pairs, enters, exits, total } = facts.measures;
    const counts = { axis: formatShort, value: formatCount };
    const touching = [
        { name: "total", colour: "grey", values: pairs.values },
        { name: "stay", colour: "stay", values: pairs.values.map((count, index) => count - enters.values[index]) },
    ];
    const changes = [
        { name: "enter", colour: "enter", values: enters.values },
        { name: "exit", colour: "exit", values: exits.values, downward: true },
    ];
    const times = [{ name: "edits and step", colour: "green", values: total.values }];
    return [
        new Plot("Pairs", touching, counts, facts, seek),
        new Plot("Changes", changes, counts, facts, seek),
        new Plot("Time", times, { axis: formatTime, value: formatTime }, facts, seek),
    ];
}
