// The frames that replay_data.c writes.
"use strict";

/** @typedef {"enter" | "stay" | "exit"} EventKind */

/**
 * A figure of each frame, as profile counts it: of the whole scene, drawn or not. Times are in nanoseconds.
 * @typedef {{isTime: number, median: number, values: number[]}} Measure
 */

/**
 * As in profile.h. index is that of the frame.
 * @typedef {{index: number, name: string, detail: string, culprit?: number}} Cause
 */

/**
 * The drawn objects of the frame on show. The arrays hold another frame after the next seek.
 * @typedef {object} Frame
 * @property {number} index among the page's frames
 * @property {Uint32Array} ids
 * @property {Uint32Array} kinds indices into KINDS
 * @property {Uint32Array} layers
 * @property {Uint32Array} groups
 * @property {Uint32Array} marks
 * @property {Uint32Array[]} categories the low and the high halves
 * @property {Uint32Array[]} masks
 * @property {Float32Array[]} columns as in frame.h, but 0 where a shape has none
 */

/**
 * @typedef {object} ReplayJson
 * @property {string} name
 * @property {number} kindSet a bit for each of KINDS that the scene has
 * @property {2 | 3} dimensions
 * @property {number} hasMasks
 * @property {string} target
 * @property {number} frameRate
 * @property {number} sceneFrames
 * @property {number} framesBefore of the scene, before the page's first
 * @property {number} [nextNumber] that of the scene's frame after the page's last
 * @property {number} maxObjects that are drawn
 * @property {number} [maxPairs] if a list of pairs was cut at that length
 * @property {Record<string, string>} [idNames] if the file's ids are not plain numbers, the text of each id
 * @property {number[]} numbers of the frames
 * @property {Record<string, Measure>} measures by their labels in profile's table
 * @property {Cause[]} causes
 * @property {number} slowest the index of that frame
 * @property {string} packed
 */

/** As the enum shape_kind in frame.h. No page has lines. */
const KINDS = /** @type {Kind[]} */ (["box", "sphere", "segment", "line", "capsule", "oriented_box", "triangle"]);

/** @type {EventKind[]} */
const EVENT_KINDS = ["enter", "stay", "exit"];

/** The bits of an object's marks, as in object_log.h. */
const MARK = { enter: 1, stay: 2, exit: 4, spawned: 8, moved: 16, woke: 32 };

/** The states by which objects are coloured. An object with several takes the first. */
const STATES = /** @type {const} */ (["marked", "enter", "exit", "stay", "apart"]);

/**
 * For each value of an object's marks, the index in STATES.
 * @param {number} chosen the bits that make an object "marked"
 */
function statesOfMarks(chosen) {
    const bits = { ...MARK, marked: chosen };
    return Uint8Array.from({ length: 2 * MARK.woke }, (_, marks) =>
        STATES.findIndex((state) => state === "apart" || marks & bits[state]),
    );
}

class Replay {
    /** Scratch space: the shape that was last asked about. */
    hull = new Hull();

    /** The box that the view fits, its diagonal, and what lies outside it. */
    extent = [0, 0, 0, 0, 0, 0];
    size = 1;
    wholeExtent = this.extent;
    strays = 0;

    /** @type {{id: number, frames: Map<number, Record<EventKind, number[]>>} | null} of the id that was last asked about */
    history = null;

    /**
     * @param {ReplayJson} data
     * @param {NumberReader} numbers
     */
    constructor(data, numbers) {
        const unpacker = new Unpacker(numbers, data.maxObjects);
        this.facts = data;
        this.kinds = KINDS.filter((_, kind) => (data.kindSet >> kind) & 1);
        this.frames = data.numbers.map(() => unpacker.readFrame());
        this.idsByName = new Map(Object.entries(data.idNames ?? {}).map(([id, name]) => [name, Number(id)]));
        const words = unpacker.tracks.map((track) => track.words);
        const [ids, kinds, layers, groups] = words;
        this.allIds = ids;
        /** @type {Frame} */
        this.shown = {
            index: this.frames.length - 1,
            ids: ids.subarray(0, this.frames[this.frames.length - 1].count),
            kinds,
            layers,
            groups,
            marks: unpacker.marks.words,
            categories: words.slice(4, 6),
            masks: words.slice(6, FIRST_COLUMN_TRACK),
            columns: unpacker.tracks.slice(FIRST_COLUMN_TRACK).map((track) => track.values),
        };
        this.measure(this.seek(0), true);
    }

    /** @param {ReplayJson} data */
    static async open(data) {
        return new Replay(data, await NumberReader.open(data.packed));
    }

    /**
     * Takes time for the objects that changed on the way. Returns the same object for as long as the index is the same.
     * @param {number} index
     */
    seek(index) {
        const { frames, shown } = this;
        if (index === shown.index) return shown;
        for (let at = Math.min(index, shown.index) + 1; at <= Math.max(index, shown.index); at++)
            applyChanges(frames[at]);
        return (this.shown = { ...shown, index, ids: this.allIds.subarray(0, frames[index].count) });
    }

    /**
     * Fits the extent to the frame, and returns whether it changed.
     * @param {Frame} frame
     * @param {boolean} exactly even if it still fits well enough
     */
    measure(frame, exactly) {
        const measured = measureFrame(this, frame);
        this.strays = measured?.strays ?? 0;
        if (!measured) return false;
        this.wholeExtent = measured.whole;
        if (!exactly && stillFits(this.extent, measured.extent)) return false;
        this.extent = measured.extent;
        this.size = diagonalOf(this.extent) || 1;
        return true;
    }

    /**
     * The partners that the page lists for an id, in the frames that list any or that start the pairs anew.
     * @param {number} id
     */
    historyOf(id) {
        if (this.history?.id === id) return this.history.frames;
        this.history = { id, frames: new Map() };
        for (const [index, frame] of this.frames.entries()) {
            const [enter, stay, exit] = EVENT_KINDS.map((kind) => partnersIn(frame[kind] ?? NO_WORDS, id));
            if (frame.stay || enter.length + exit.length > 0) this.history.frames.set(index, { enter, stay, exit });
        }
        return this.history.frames;
    }

    /**
     * @param {number} id
     * @param {number} index of a frame
     * @returns {number[][]} for each of EVENT_KINDS, the ids that have such an event with id
     */
    partnersOf(id, index) {
        const history = this.historyOf(id);
        /** @type {Set<number>} */
        let stay = new Set();
        for (const [at, listed] of history) {
            if (at > index) break;
            if (this.frames[at].stay) stay = new Set(listed.stay);
            for (const partner of listed.exit) stay.delete(partner);
            if (at < index) for (const partner of listed.enter) stay.add(partner);
        }
        const { enter = [], exit = [] } = history.get(index) ?? {};
        return [enter, [...stay].sort((a, b) => a - b), exit];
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
function partnersIn(pairs, id) {
    const partners = [];
    for (let at = pairs.indexOf(id); at >= 0; at = pairs.indexOf(id, at + 1)) partners.push(pairs[at ^ 1]);
    return partners;
}
