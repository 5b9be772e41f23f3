// The side panel: a legend that also hides objects, and the facts of one object.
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
    const axes = ["x", "y", "z"].slice(0, replay.facts.dimensions);
    if (replay.shape === "spheres") {
        /** @type {[string, string][]} */
        const centre = axes.map((name, axis) => [name, values[axis]]);
        return [...centre, ["radius", values[3]]];
    }
    return axes.map((name, axis) => [name, `${values[axis]} to ${values[axis + (replay.shape === "boxes" ? 3 : 2)]}`]);
}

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
        this.field.addEventListener("input", () => {
            this.id = Number.isNaN(this.field.valueAsNumber) ? null : this.field.valueAsNumber;
            changed();
        });
    }

    /** @param {number | null} id */
    select(id) {
        this.id = id;
        this.field.value = String(id ?? "");
        this.changed();
    }

    /** @param {number[]} ids */
    partnerButtons(ids) {
        const buttons = ids.slice(0, MOST_PARTNERS_SHOWN).map((id) => {
            const button = html("button", {}, String(id));
            // While the replay plays, a button is replaced before a click could end on it.
            button.addEventListener("pointerdown", () => this.select(id));
            button.addEventListener("click", () => this.select(id));
            return button;
        });
        const rest = ids.length > buttons.length && `and ${formatCount(ids.length - buttons.length)} more`;
        return ids.length > 0 && html("div", { class: "partners" }, ...buttons, rest);
    }

    /** @param {Inspection} inspected */
    describe({ frame, id, index, partners }) {
        /** @type {[string, Child][]} */
        const facts = [["id", String(id)]];
        if (index < 0) {
            facts.push(["shape", frame.objects > frame.ids.length ? "not among those drawn" : "not in this frame"]);
        } else {
            const valid = this.replay.bounds(frame, index, new Float64Array(6));
            facts.push(["layer", String(frame.layers[index] ?? 0)], ...shapeFacts(this.replay, frame, index));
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
            const partners = EVENT_KINDS.map((kind) => partnersOf(frame[kind], id));
            this.inspected = { frame, id, index: frame.ids.indexOf(id), partners };
            this.element.replaceChildren(this.describe(this.inspected));
        }
        return this.inspected;
    }
}
