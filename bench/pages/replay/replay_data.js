// The frames as replay_data.c writes them, unpacked. packing.h describes the packing.
"use strict";

/** @typedef {"enter" | "stay" | "exit"} EventKind */
/** @typedef {{count: number, listed: number, pairs: string}} Events */

/**
 * @typedef {object} FrameData
 * @property {number} number
 * @property {number} objects in the scene, drawn or not
 * @property {number} nanoseconds
 * @property {Events} enter
 * @property {Events} stay
 * @property {Events} exit
 * @property {(string | null)[]} tracks ids, layers, eventBits, then the shape's columns; null is unchanged
 */

/**
 * @typedef {object} ReplayJson
 * @property {string} name
 * @property {"boxes" | "spheres" | "segments"} shape
 * @property {2 | 3} dimensions
 * @property {string} target
 * @property {number} frameRate
 * @property {number} sceneFrames
 * @property {number} maxObjects
 * @property {number} maxPairs
 * @property {FrameData[]} frames
 */

/**
 * An array that the scene lacks (layers, or z in 2D) is empty.
 * @typedef {FrameData & {ids: Uint32Array, layers: Uint32Array, eventBits: Uint32Array, columns: Float32Array[]}} Frame
 */

/** @type {EventKind[]} in the order of an object's event bits */
const EVENT_KINDS = ["enter", "stay", "exit"];

/** The states by which objects are coloured. An object with several takes the first. */
const STATES = ["enter", "exit", "stay", "apart"];

/** For each value of an object's event bits, the index in STATES. */
const STATE_OF_EVENTS = Uint8Array.of(3, 0, 2, 0, 1, 0, 1, 0);

/** A coordinate past this stands for "endless", and does not count towards the size of the scene. */
const ENDLESS = 1e30;

/** @param {string} text */
function unpackNumbers(text) {
    const numbers = new Uint32Array(text.length);
    let count = 0;
    for (let at = 0, number = 0, shift = 0; at < text.length; at++) {
        const code = text.charCodeAt(at);
        const digit = (code === 33 ? 60 : code === 35 ? 92 : code) - 48;
        number |= (digit & 31) << shift;
        shift += 5;
        if (digit > 31) continue;
        numbers[count++] = number;
        number = shift = 0;
    }
    return numbers.slice(0, count);
}

class Track {
    last = new Uint32Array(0);
    step = new Uint32Array(0);

    /** @param {string | null} text */
    advance(text) {
        if (text === null) return this.last;
        const words = unpackNumbers(text);
        const { last, step: lastStep } = this;
        const step = words.length === lastStep.length ? lastStep : new Uint32Array(words.length);
        for (let index = 0; index < words.length; index++) {
            words[index] = (words[index] >>> 1) ^ -(words[index] & 1);
            if (index >= last.length) continue;
            step[index] = lastStep[index] + words[index];
            words[index] = last[index] + step[index];
        }
        this.step = step;
        this.last = words;
        return words;
    }
}

class Replay {
    /** @param {ReplayJson} data */
    constructor(data) {
        const tracks = data.frames[0].tracks.map(() => new Track());
        this.facts = data;
        this.shape = data.shape;
        /** @type {Frame[]} */
        this.frames = data.frames.map((frame) => {
            const [ids, layers, eventBits, ...words] = frame.tracks.map((text, index) => tracks[index].advance(text));
            return {
                ...frame,
                ids,
                layers,
                eventBits,
                columns: words.map((column) => new Float32Array(column.buffer)),
            };
        });
        /** Around all that is finite: min x, y, z, then max x, y, z. */
        this.extent = this.measure();
        this.size = Math.hypot(...[0, 1, 2].map((axis) => this.extent[axis + 3] - this.extent[axis])) || 1;
    }

    /**
     * Writes an object's bounding box, and returns whether the shape is valid.
     * @param {Frame} frame
     * @param {number} index
     * @param {Float64Array} box
     */
    bounds({ columns }, index, box) {
        const axes = this.facts.dimensions;
        let valid = true;
        box[2] = box[5] = 0;
        for (let axis = 0; axis < axes; axis++) {
            let min = columns[axis][index];
            let max;
            if (this.shape === "boxes") {
                max = columns[axis + 3][index];
                valid &&= min <= max && min < Infinity && max > -Infinity;
            } else {
                const other = columns[this.shape === "spheres" ? 3 : axis + 2][index];
                max = this.shape === "spheres" ? min + other : Math.max(min, other);
                min = this.shape === "spheres" ? min - other : Math.min(min, other);
                valid &&= min <= max && max - min < Infinity;
            }
            box[axis] = min;
            box[axis + 3] = max;
        }
        return valid;
    }

    /**
     * The same, with an endless box cut off at the edge of the scene.
     * @param {Frame} frame
     * @param {number} index
     * @param {Float64Array} box
     */
    drawnBounds(frame, index, box) {
        if (!this.bounds(frame, index, box)) return false;
        for (let axis = 0; axis < 3; axis++) {
            if (box[axis] < -ENDLESS) box[axis] = Math.min(box[axis + 3], this.extent[axis] - this.size / 20);
            if (box[axis + 3] > ENDLESS) box[axis + 3] = Math.max(box[axis], this.extent[axis + 3] + this.size / 20);
        }
        return true;
    }

    /** From about a million objects at most, in frames spread over the replay. */
    measure() {
        const extent = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
        const box = new Float64Array(6);
        const stride = Math.ceil(sum(this.frames.map((frame) => frame.ids.length)) / 1e6) || 1;
        for (const frame of this.frames.filter((_, at) => at % stride === 0 || at === this.frames.length - 1)) {
            for (let index = 0; index < frame.ids.length; index++) {
                if (!this.bounds(frame, index, box)) continue;
                for (let side = 0; side < 6; side++) {
                    if (Math.abs(box[side]) > ENDLESS) continue;
                    extent[side % 3] = Math.min(extent[side % 3], box[side]);
                    extent[3 + (side % 3)] = Math.max(extent[3 + (side % 3)], box[side]);
                }
            }
        }
        return extent.map((value) => (Number.isFinite(value) ? value : 0));
    }
}

/**
 * The ids that these events pair with id.
 * @param {Events} events
 * @param {number} id
 */
function partnersOf(events, id) {
    const numbers = unpackNumbers(events.pairs);
    const partners = [];
    for (let at = 0, a = 0; at < numbers.length; at += 2) {
        a += numbers[at];
        const b = a + numbers[at + 1];
        if (a === id || b === id) partners.push(a === id ? b : a);
    }
    return partners;
}
