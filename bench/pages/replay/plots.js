// A figure of each frame over the whole replay, with a playhead that can be dragged.
"use strict";

/** @typedef {{name: string, colour: string, values: number[]}} Curve */

/** @param {string} colour the name of a CSS variable */
const swatch = (colour) => html("span", { class: "swatch", style: `background:var(--${colour})` });

/** A value past this many times the ninth decile is a spike, and runs off the top of its plot. */
const SPIKE = 4;

/**
 * Spikes would flatten the rest, and so would the first frame, which builds everything from nothing.
 * @param {number[]} values
 */
function scaleTop(values) {
    const sorted = values.slice(values.length > 2 ? 1 : 0).sort((a, b) => a - b);
    return Math.min(largest(sorted), SPIKE * sorted[Math.floor(0.9 * sorted.length)] || Infinity);
}

class Plot {
    /**
     * @param {string} title
     * @param {Curve[]} curves the first is filled
     * @param {{axis: (value: number) => string, value: (value: number) => string}} formats
     * @param {(index: number) => void} seek
     */
    constructor(title, curves, formats, seek) {
        const frames = curves[0].values.length;
        const top = Math.ceil(largest(linearTicks(largest(curves.map((curve) => scaleTop(curve.values))), 8)));
        const area = svg("svg", {
            viewBox: `0 0 ${frames} 100`,
            preserveAspectRatio: "none",
            role: "img",
            "aria-label": title,
        });
        curves.forEach(({ colour, values }, index) => {
            const heights = values.map((value) => Math.max(-10, 99 - (98 * value) / top).toFixed(1));
            const path = `M0 ${heights[0]}${heights.map((y) => `V${y}h1`).join("")}`;
            if (index === 0)
                area.append(svg("path", { d: `${path}V100H0z`, style: `fill:var(--${colour});opacity:0.18` }));
            area.append(
                svg("path", { class: "curve", d: path, style: `fill:none;stroke:var(--${colour});stroke-width:1.5` }),
            );
        });
        this.playhead = area.appendChild(svg("path", { style: "stroke:var(--text)" }));

        /** @param {PointerEvent} event */
        const drag = (event) => {
            if (event.buttons !== 1) return;
            area.setPointerCapture(event.pointerId);
            const { left, width } = area.getBoundingClientRect();
            seek(Math.floor(((event.clientX - left) / width) * frames));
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
            ...[top, 0].map((value) => html("span", {}, formats.axis(value))),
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
function makePlots({ frames }, seek) {
    /** @type {EventKind[]} */
    const kinds = ["stay", "enter", "exit"];
    const events = kinds.map((kind) => ({
        name: kind,
        colour: kind,
        values: frames.map((frame) => frame[kind].count),
    }));
    const times = { name: "put and step", colour: "green", values: frames.map((frame) => frame.nanoseconds) };
    return [
        new Plot("Pairs per frame", events, { axis: formatShort, value: formatCount }, seek),
        new Plot("Time per frame", [times], { axis: formatTime, value: formatTime }, seek),
    ];
}
