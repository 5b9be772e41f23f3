// The frames that replay_data.c writes.
"use strict";

/** @typedef {"enter" | "stay" | "exit"} EventKind */

/**
 * Times are in nanoseconds. The counts are of the whole scene, drawn or not.
 * @typedef {object} FrameFigures
 * @property {number} number
 * @property {number} objects
 * @property {number} awake
 * @property {number} enter
 * @property {number} stay
 * @property {number} exit
 * @property {number} nanoseconds
 * @property {Record<string, number>} stages
 */

/**
 * The drawn objects and their pairs. An array that the scene lacks, such as layers or z in 2D, is empty.
 * @typedef {object} FrameArrays
 * @property {Uint32Array} ids
 * @property {Uint32Array} kinds indices into KINDS, if the scene has several
 * @property {Uint32Array} layers
 * @property {Uint32Array} groups
 * @property {Uint32Array} eventBits
 * @property {Uint32Array[]} categories the low and the high halves
 * @property {Uint32Array[]} masks
 * @property {Float32Array[]} columns as in frame.h
 * @property {Record<EventKind, Pairs>} pairs
 */

/** @typedef {FrameFigures & FrameArrays} Frame */

/**
 * @typedef {object} ReplayJson
 * @property {string} name
 * @property {number} kindSet a bit for each of KINDS that the scene has
 * @property {2 | 3} dimensions
 * @property {string} target
 * @property {number} frameRate
 * @property {number} sceneFrames
 * @property {number} maxObjects
 * @property {number} maxPairs
 * @property {Record<string, string>} [idNames] if the file's ids are not plain numbers, the text of each id
 * @property {FrameFigures[]} frames
 * @property {string} packed
 */

/** As the enum shape_kind in frame.h. No page has lines. */
const KINDS = /** @type {Kind[]} */ (["box", "sphere", "segment", "line", "capsule", "oriented_box", "triangle"]);

/** @type {EventKind[]} in the order of an object's event bits */
const EVENT_KINDS = ["enter", "stay", "exit"];

/** The states by which objects are coloured. An object with several takes the first. */
const STATES = ["enter", "exit", "stay", "apart"];

/** For each value of an object's event bits, the index in STATES. */
const STATE_OF_EVENTS = Uint8Array.of(3, 0, 2, 0, 1, 0, 1, 0);

/** @param {FrameFigures} frame */
const touchingPairs = (frame) => frame.enter + frame.stay;

class Replay {
    /** Scratch space: the shape that was last asked about. */
    hull = new Hull();

    /**
     * @param {ReplayJson} data
     * @param {NumberReader} numbers
     */
    constructor(data, numbers) {
        const unpacker = new Unpacker(numbers);
        this.facts = data;
        this.kinds = KINDS.filter((_, kind) => (data.kindSet >> kind) & 1);
        /** @type {Frame[]} */
        this.frames = data.frames.map((figures) => ({ ...figures, ...unpacker.readFrame() }));
        this.idsByName = new Map(Object.entries(data.idNames ?? {}).map(([id, name]) => [name, Number(id)]));
        const { whole, extent, strays } = measureScene(this);
        this.wholeExtent = whole;
        this.extent = extent;
        this.strays = strays;
        this.size = Math.hypot(...[0, 1, 2].map((axis) => this.extent[axis + 3] - this.extent[axis])) || 1;
    }

    /** @param {ReplayJson} data */
    static async open(data) {
        return new Replay(data, await NumberReader.open(data.packed));
    }

    /** @param {number} id */
    nameOf(id) {
        return this.facts.idNames?.[id] ?? String(id);
    }

    /**
     * @param {string} name as the scene's file has it
     * @returns {number} NaN if no object could have that name
     */
    idNamed(name) {
        return this.facts.idNames ? (this.idsByName.get(name) ?? NaN) : Number(name);
    }

    /**
     * @param {Frame} frame
     * @param {number} index
     */
    kindOf(frame, index) {
        return this.kinds.length === 1 ? this.kinds[0] : KINDS[frame.kinds[index]];
    }

    /**
     * Writes an object's bounding box, and returns whether the shape is valid.
     * @param {Frame} frame
     * @param {number} index
     * @param {Float64Array} box
     */
    bounds(frame, index, box) {
        const { columns } = frame;
        const kind = this.kindOf(frame, index);
        const axes = this.facts.dimensions;
        box[2] = box[5] = 0;
        if (kind !== "box" && kind !== "sphere") {
            const valid = this.hull.set(kind, columns, index);
            this.hull.bound(box, axes);
            return valid;
        }
        // Boxes and spheres come in the largest numbers, and need no hull.
        let valid = true;
        const radius = kind === "sphere" ? columns[3][index] : 0;
        for (let axis = 0; axis < axes; axis++) {
            const min = (box[axis] = columns[axis][index] - radius);
            const max = (box[axis + 3] = columns[kind === "box" ? axis + 3 : axis][index] + radius);
            valid &&= min <= max && min < Infinity && max > -Infinity;
        }
        return valid && radius >= 0 && radius < Infinity;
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

    /**
     * The shape of a valid object, until the next call.
     * @param {Frame} frame
     * @param {number} index
     * @param {Float64Array} box its drawn bounds
     */
    hullOf(frame, index, box) {
        const kind = this.kindOf(frame, index);
        if (kind === "box") this.hull.setBox(box);
        else this.hull.set(kind, frame.columns, index);
        return this.hull;
    }
}

/**
 * The ids that these pairs have beside id.
 * @param {Pairs} pairs
 * @param {number} id
 */
function partnersOf(pairs, id) {
    const partners = [];
    for (let at = pairs.indexOf(id); at >= 0; at = pairs.indexOf(id, at + 1)) partners.push(pairs[at ^ 1]);
    return partners;
}
