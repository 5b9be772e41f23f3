// The side panel: a legend that also hides objects, the figures of a frame, and the facts of one object.
"use strict";

/**
 * An id in one frame. index is -1 if it is not drawn there; partners has a list of ids for each of EVENT_KINDS.
 * @typedef {{frame: Frame, id: number, index: number, partners: number[][]}} Inspection
 */

/** Of each kind of event: a floor may touch thousands. */
const MOST_PARTNERS_SHOWN = 40;

/** The changes by which objects can be marked. */
const CHANGES = /** @type {const} */ (["spawned", "moved", "woke"]);

/** @param {Attributes} attributes */
const checkbox = (attributes) => html("input", { type: "checkbox", autocomplete: "off", ...attributes });

class Legend {
    /** @param {() => void} changed */
    constructor(changed) {
        const meanings = ["began to touch", "parted", "still touches", "in no pair"];
        const byEvents = STATES.slice(1);
        this.boxes = byEvents.map((name) => checkbox({ name, checked: "" }));
        this.counts = byEvents.map(() => html("output", { "aria-live": "off" }));
        this.markers = CHANGES.map((name) => checkbox({ name }));
        const rows = byEvents.map((state, index) => {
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
        const markers = CHANGES.map((name, index) => html("label", {}, this.markers[index], name));
        const marking = html(
            "div",
            { id: "marking", role: "group", "aria-label": "Mark" },
            html("span", {}, swatch("marked"), " mark"),
            ...markers,
        );
        fill(byId("legend", HTMLElement), {}, [...rows, marking]).addEventListener("change", changed);
    }

    /** For each of STATES. */
    get shown() {
        return [true, ...this.boxes.map((box) => box.checked)];
    }

    get states() {
        return statesOfMarks(sum(CHANGES.map((name, index) => (this.markers[index].checked ? MARK[name] : 0))));
    }

    /** @param {Frame} frame */
    show({ ids, marks }) {
        const states = statesOfMarks(0);
        const counts = STATES.map(() => 0);
        for (let index = 0; index < ids.length; index++) counts[states[marks[index]]]++;
        this.counts.forEach((output, at) => (output.value = formatCount(counts[1 + at])));
    }
}

/** What profile says of a frame: its likely causes, and its figures beside the median frame's. */
class FramePanel {
    index = -1;

    /**
     * @param {Replay} replay
     * @param {Inspector} inspector
     */
    constructor({ facts }, inspector) {
        this.facts = facts;
        this.inspector = inspector;
        this.rows = Object.entries(facts.measures).map(([name, { isTime, median, values }]) => {
            const format = isTime ? formatTime : formatCount;
            const heading = html(
                "th",
                { scope: "row", class: isTime && name !== "total" ? "stage" : "" },
                name.replace("_", " "),
            );
            const cell = html("td");
            const element = html(
                "tr",
                { "data-name": name },
                heading,
                cell,
                html("td", { class: "muted" }, format(median)),
            );
            return { element, cell, format, values };
        });
        const headings = ["", "this frame", "median"].map((name) => html("th", { scope: "col", class: "muted" }, name));
        byId("figures", HTMLTableElement).append(html("tr", {}, ...headings), ...this.rows.map((row) => row.element));
    }

    /** @param {Cause} cause */
    describe({ name, culprit, detail }) {
        const button = culprit === undefined ? [] : [this.inspector.buttonFor(culprit), " "];
        return html("li", {}, html("strong", {}, name), ": ", ...button, detail);
    }

    /** @param {number} index of the frame */
    show(index) {
        if (index === this.index) return;
        this.index = index;
        for (const { cell, format, values } of this.rows) cell.textContent = format(values[index]);
        const causes = this.facts.causes.filter((cause) => cause.index === index).map((cause) => this.describe(cause));
        if (causes.length === 0)
            causes.push(html("li", { class: "muted" }, "Its time is close to the median frame's."));
        byId("causes", HTMLElement).replaceChildren(...causes);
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
    const values = frame.columns.map((column) => formatFloat(column[index]));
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
 * @param {Uint32Array[]} halves the low and the high ones
 * @param {number} index
 */
const formatBits = ([low, high], index) => `0x${((BigInt(high[index]) << 32n) | BigInt(low[index])).toString(16)}`;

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

    /** @param {number} id */
    buttonFor(id) {
        const button = html("button", { class: "id" }, this.replay.nameOf(id));
        // While the replay plays, a button is replaced before a click could end on it, so the press selects. The click
        // that ends a tap then lands on the next object's buttons, and only one from the keyboard may count.
        button.addEventListener("pointerdown", () => this.select(id));
        button.addEventListener("click", (event) => event.detail === 0 && this.select(id));
        return button;
    }

    /** @param {number[]} ids */
    partnerButtons(ids) {
        const buttons = ids.slice(0, MOST_PARTNERS_SHOWN).map((id) => this.buttonFor(id));
        const rest = ids.length > buttons.length && `and ${formatCount(ids.length - buttons.length)} more`;
        return ids.length > 0 && html("div", { class: "partners" }, ...buttons, rest);
    }

    /** @param {Inspection} inspected */
    describe({ frame, id, index, partners }) {
        /** @type {[string, Child][]} */
        const facts = [["id", Number.isNaN(id) ? this.field.value : this.replay.nameOf(id)]];
        if (index < 0) {
            facts.push([
                "shape",
                this.replay.facts.measures.objects.values[frame.index] > frame.ids.length
                    ? "not among those drawn"
                    : "not in this frame",
            ]);
        } else {
            const valid = this.replay.bounds(frame, index, new Float64Array(6));
            facts.push(["kind", this.replay.kinds.length > 1 && this.replay.kindOf(frame, index).replace("_", " ")]);
            facts.push(["layer", String(frame.layers[index])], ["group", String(frame.groups[index] || "")]);
            if (this.replay.facts.hasMasks)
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
            const partners = this.replay.partnersOf(id, frame.index);
            this.inspected = { frame, id, index: frame.ids.indexOf(id), partners };
            this.element.replaceChildren(this.describe(this.inspected));
        }
        return this.inspected;
    }
}
