// The side panel: a legend that also hides objects, the figures of a frame, and the facts of one object.
"use strict";

/**
 * An id in one frame. index is -1 if it is not drawn there; partners has a list of ids for each of EVENT_KINDS.
 * @typedef {{frame: Frame, id: number, index: number, partners: number[][]}} Inspection
 */

/** Of each kind of event: a floor may touch thousands. */
const MOST_PARTNERS_SHOWN = 40;

class Legend {
    /** @param {() => void} changed */
    constructor(changed) {
        const meanings = ["began to touch", "parted", "still touches", "in no pair"];
        this.boxes = STATES.map((name) => html("input", { type: "checkbox", name, checked: "", autocomplete: "off" }));
        this.counts = STATES.map(() => html("output", { "aria-live": "off" }));
        const rows = STATES.map((state, index) => {
            const meaning = html("span", { class: "muted" }, meanings[index]);
            return html(
                "label",
                { title: meanings[index] },
                this.boxes[index],
                swatch(state),
                state,
                meaning,
                this.counts[index],
            );
        });
        fill(byId("legend", HTMLElement), {}, rows).addEventListener("change", changed);
    }

    get shown() {
        return this.boxes.map((box) => box.checked);
    }

    /** @param {Frame} frame */
    show({ eventBits }) {
        const counts = STATES.map(() => 0);
        for (let index = 0; index < eventBits.length; index++) counts[STATE_OF_EVENTS[eventBits[index]]]++;
        counts.forEach((count, state) => (this.counts[state].value = formatCount(count)));
    }
}

/** The stages of a frame, beside those of the replay's median frame. */
class FrameTable {
    /** @param {Replay} replay */
    constructor({ frames }) {
        /** @type {[name: string, valueOf: (frame: Frame) => number, format: (value: number) => string][]} */
        const figures = [
            ["objects", (frame) => frame.objects, formatCount],
            ["awake", (frame) => frame.awake, formatCount],
            ["pairs", touchingPairs, formatCount],
            ["time", (frame) => frame.nanoseconds, formatTime],
        ];
        for (const stage of Object.keys(frames[0].stages))
            if (frames.some((frame) => frame.stages[stage] > 0))
                figures.push([stage, (frame) => frame.stages[stage], formatTime]);
        this.figures = figures;
        this.cells = figures.map(() => html("td"));
        const rows = figures.map(([name, valueOf, format], index) => {
            const median = frames.map(valueOf).sort((a, b) => a - b)[frames.length >> 1];
            const heading = html("th", { scope: "row", class: name in frames[0].stages ? "stage" : "" }, name);
            return html(
                "tr",
                { "data-name": name },
                heading,
                this.cells[index],
                html("td", { class: "muted" }, format(median)),
            );
        });
        const headings = ["", "this frame", "median"].map((name) => html("th", { scope: "col", class: "muted" }, name));
        byId("figures", HTMLTableElement).append(html("tr", {}, ...headings), ...rows);
    }

    /** @param {Frame} frame */
    show(frame) {
        this.figures.forEach(([, valueOf, format], index) => (this.cells[index].textContent = format(valueOf(frame))));
    }
}

/**
 * The fewest digits that read back as the same float.
 * @param {number} value
 */
function formatFloat(value) {
    for (let digits = 1; digits < 9; digits++)
        if (Math.fround(Number(value.toPrecision(digits))) === value) return String(Number(value.toPrecision(digits)));
    return value.toPrecision(9);
}

/**
 * @param {Replay} replay
 * @param {Frame} frame
 * @param {number} index
 * @returns {[string, string][]}
 */
function shapeFacts(replay, frame, index) {
    const values = frame.columns.map((column) => formatFloat(column[index] ?? 0));
    const { dimensions } = replay.facts;
    /** @type {(names: string[], stride?: number, first?: number) => [string, string][]} */
    const vectors = (names, stride = 3, first = 0) =>
        names.map((name, at) => {
            const start = first + stride * at;
            return [name, values.slice(start, start + Math.min(stride, dimensions)).join(", ")];
        });
    switch (replay.kindOf(frame, index)) {
        case "box":
            return vectors(["min", "max"]);
        case "sphere":
            return [...vectors(["centre"]), ["radius", values[3]]];
        case "segment":
            return vectors(["from", "to"], 2);
        case "capsule":
            return [...vectors(["from", "to"]), ["radius", values[6]]];
        case "oriented_box":
            return vectors(["centre", "half size", "axis 0", "axis 1", "axis 2"].slice(0, 2 + dimensions));
        case "triangle":
            return vectors(["corner 0", "corner 1", "corner 2"]);
    }
}

/**
 * @param {Uint32Array[]} halves the low and the high ones, which are empty if the scene has no masks
 * @param {number} index
 */
const formatBits = ([low, high], index) =>
    low.length > 0 && `0x${((BigInt(high[index]) << 32n) | BigInt(low[index])).toString(16)}`;

class Inspector {
    /** @type {number | null} */
    id = null;
    /** @type {Inspection | null} */
    inspected = null;
    field = byId("find", HTMLInputElement);
    element = byId("inspector", HTMLElement);

    /**
     * @param {Replay} replay
     * @param {() => void} changed
     */
    constructor(replay, changed) {
        this.replay = replay;
        this.changed = changed;
        if (replay.facts.idNames) this.field.type = "search";
        this.field.addEventListener("input", () => {
            this.id = this.field.value.trim() === "" ? null : replay.idNamed(this.field.value.trim());
            changed();
        });
    }

    /** @param {number | null} id */
    select(id) {
        this.id = id;
        this.field.value = id === null ? "" : this.replay.nameOf(id);
        this.changed();
    }

    /** @param {number[]} ids */
    partnerButtons(ids) {
        const buttons = ids.slice(0, MOST_PARTNERS_SHOWN).map((id) => {
            const button = html("button", {}, this.replay.nameOf(id));
            // While the replay plays, a button is replaced before a click could end on it, so the press selects. The
            // click that ends a tap then lands on the next object's buttons, and only one from the keyboard may count.
            button.addEventListener("pointerdown", () => this.select(id));
            button.addEventListener("click", (event) => event.detail === 0 && this.select(id));
            return button;
        });
        const rest = ids.length > buttons.length && `and ${formatCount(ids.length - buttons.length)} more`;
        return ids.length > 0 && html("div", { class: "partners" }, ...buttons, rest);
    }

    /** @param {Inspection} inspected */
    describe({ frame, id, index, partners }) {
        /** @type {[string, Child][]} */
        const facts = [["id", Number.isNaN(id) ? this.field.value : this.replay.nameOf(id)]];
        if (index < 0) {
            facts.push(["shape", frame.objects > frame.ids.length ? "not among those drawn" : "not in this frame"]);
        } else {
            const valid = this.replay.bounds(frame, index, new Float64Array(6));
            facts.push(["kind", this.replay.kinds.length > 1 && this.replay.kindOf(frame, index).replace("_", " ")]);
            facts.push(["layer", String(frame.layers[index] ?? 0)], ["group", String(frame.groups[index] || "")]);
            facts.push(["category", formatBits(frame.categories, index)], ["mask", formatBits(frame.masks, index)]);
            facts.push(...shapeFacts(this.replay, frame, index));
            facts.push(["shape", !valid && "invalid, so it hits nothing"]);
            facts.push(["pairs", partners.every((ids) => ids.length === 0) && "none"]);
        }
        EVENT_KINDS.forEach((kind, at) => facts.push([kind, this.partnerButtons(partners[at])]));
        return factList(facts);
    }

    /** @param {Frame} frame */
    show(frame) {
        const { id } = this;
        if (id === null) {
            this.inspected = null;
            this.element.replaceChildren();
        } else if (this.inspected?.id !== id || this.inspected.frame !== frame) {
            const partners = EVENT_KINDS.map((kind) => partnersOf(frame.pairs[kind], id));
            this.inspected = { frame, id, index: frame.ids.indexOf(id), partners };
            this.element.replaceChildren(this.describe(this.inspected));
        }
        return this.inspected;
    }
}
