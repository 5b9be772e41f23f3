// How large a frame's scene is. A few objects that stray far, such as one that falls out of the level, do not count.
"use strict";

/** A coordinate past this stands for "endless", and does not count towards the size of the scene. */
const ENDLESS = 1e30;

/** The middle of the scene is judged from at most about this many objects. */
const MOST_SAMPLES = 1000;

/** An object strays if its centre is farther from the middle half of the scene than this many times that half's size. */
const STRAY_DISTANCE = 4;

/** If more than this share of the objects stray, and more than two, they are part of the scene after all. */
const MOST_STRAYS = 0.1;

/** So that the view holds still, an extent is kept while the scene overhangs it by less than the first share of its size,
 * and has at least the second share of that size. */
const MOST_OVERHANG = 0.03;
const LEAST_FILL = 0.5;

/** @param {ArrayLike<number>} box min x, y, z, then max x, y, z, as every box here */
const diagonalOf = (box) => Math.hypot(box[3] - box[0], box[4] - box[1], box[5] - box[2]);

/**
 * A box well around the middle half of the objects, like Tukey's fences.
 * @param {Replay} replay
 * @param {Frame} frame
 */
function fenceAround(replay, frame) {
    const box = new Float64Array(6);
    /** @type {number[][]} */
    const sides = [[], [], [], [], [], []];
    for (let index = 0; index < frame.ids.length; index += Math.ceil(frame.ids.length / MOST_SAMPLES))
        if (replay.bounds(frame, index, box))
            box.forEach((at, side) => Math.abs(at) <= ENDLESS && sides[side].push(at));
    const middle = sides.map(
        (values, side) =>
            Float64Array.from(values).sort()[Math.round((side < 3 ? 0.25 : 0.7) * (values.length - 1))] ?? 0,
    );
    const reach = STRAY_DISTANCE * largest([0, 1, 2].map((axis) => middle[axis + 3] - middle[axis]));
    return middle.map((at, side) => (side < 3 ? at - reach : at + reach));
}

/**
 * @param {Float64Array} union
 * @param {Float64Array} box whose endless sides are passed over
 */
function include(union, box) {
    for (let side = 0; side < 6; side++) {
        const at = box[side];
        const axis = side % 3;
        if (Math.abs(at) > ENDLESS) continue;
        if (at < union[axis]) union[axis] = at;
        if (at > union[axis + 3]) union[axis + 3] = at;
    }
}

/**
 * The box around all that is finite, the box around all but the strays, and the number of strays; or null if the frame
 * has no valid object.
 * @param {Replay} replay
 * @param {Frame} frame
 * @returns {{whole: number[], extent: number[], strays: number} | null}
 */
function measureFrame(replay, frame) {
    const fence = fenceAround(replay, frame);
    const box = new Float64Array(6);
    const [near, far] = [0, 1].map(() => new Float64Array(6).fill(Infinity, 0, 3).fill(-Infinity, 3));
    let [valid, strays] = [0, 0];
    for (let index = 0; index < frame.ids.length; index++) {
        if (!replay.bounds(frame, index, box)) continue;
        let isFar = false;
        for (let axis = 0; axis < 3; axis++) {
            const centre = (box[axis] + box[axis + 3]) / 2;
            isFar ||= Math.abs(centre) < ENDLESS / 4 && (centre < fence[axis] || centre > fence[axis + 3]);
        }
        include(isFar ? far : near, box);
        valid++;
        if (isFar) strays++;
    }
    if (valid === 0) return null;
    include(far, near);
    const [extent, whole] = [near, far].map((union) => [...union].map((at) => (Number.isFinite(at) ? at : 0)));
    const areFew = strays <= Math.max(2, MOST_STRAYS * valid) && strays <= valid / 2;
    return areFew ? { whole, extent, strays } : { whole, extent: whole, strays: 0 };
}

/**
 * @param {number[]} kept
 * @param {number[]} extent
 */
function stillFits(kept, extent) {
    const size = diagonalOf(kept);
    const overhang = largest(kept.map((at, side) => (side < 3 ? at - extent[side] : extent[side] - at)));
    return overhang <= MOST_OVERHANG * size && diagonalOf(extent) >= LEAST_FILL * size;
}
