// How large the scene is. A few objects that stray far, such as one that falls out of the level, do not count.
"use strict";

/** A coordinate past this stands for "endless", and does not count towards the size of the scene. */
const ENDLESS = 1e30;

/** The extent is taken from at most about this many boxes, in frames spread over the replay. */
const MOST_SAMPLES = 400000;

/** An object strays if its centre is ever farther from the middle half of the scene than this many times its size. */
const STRAY_DISTANCE = 4;

/** If more than this share of the objects stray, and more than two, they are part of the scene after all. */
const MOST_STRAYS = 0.1;

/**
 * Boxes of the valid objects, six numbers each, and the id of each. An endless side is NaN.
 * @param {Replay} replay
 */
function sampleBoxes(replay) {
    const { frames } = replay;
    const stride = Math.ceil(sum(frames.map((frame) => frame.ids.length)) / MOST_SAMPLES) || 1;
    const sampled = frames.filter((_, at) => at % stride === 0 || at === frames.length - 1);
    const boxes = new Float64Array(6 * sum(sampled.map((frame) => frame.ids.length)));
    const box = new Float64Array(6);
    const ids = [];
    for (const frame of sampled) {
        for (let index = 0; index < frame.ids.length; index++) {
            if (!replay.bounds(frame, index, box)) continue;
            for (let side = 0; side < 6; side++)
                boxes[6 * ids.length + side] = Math.abs(box[side]) > ENDLESS ? NaN : box[side];
            ids.push(frame.ids[index]);
        }
    }
    return { boxes, ids };
}

/**
 * @param {Float64Array} boxes
 * @param {number[]} samples indices into boxes
 */
function unionOf(boxes, samples) {
    const extent = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
    for (const sample of samples) {
        for (let side = 0; side < 6; side++) {
            const value = boxes[6 * sample + side];
            if (value < extent[side % 3]) extent[side % 3] = value;
            if (value > extent[3 + (side % 3)]) extent[3 + (side % 3)] = value;
        }
    }
    return extent.map((value) => (Number.isFinite(value) ? value : 0));
}

/**
 * Returns a test of whether a sample is far from the middle half of these samples, like Tukey's fences.
 * @param {Float64Array} boxes
 * @param {number[]} samples
 * @returns {(sample: number) => boolean}
 */
function fenceAround(boxes, samples) {
    const stride = Math.ceil(samples.length / 5000);
    const few = samples.filter((_, at) => at % stride === 0);
    const middle = [0, 1, 2, 3, 4, 5].map((side) => {
        const sorted = Float64Array.from(few, (sample) => boxes[6 * sample + side])
            .filter(Number.isFinite)
            .sort();
        return sorted[Math.round((side < 3 ? 0.25 : 0.7) * (sorted.length - 1))] ?? 0;
    });
    const reach = STRAY_DISTANCE * largest([0, 1, 2].map((axis) => middle[axis + 3] - middle[axis]));
    return (sample) => {
        for (let axis = 0; axis < 3; axis++) {
            const centre = (boxes[6 * sample + axis] + boxes[6 * sample + axis + 3]) / 2;
            if (centre < middle[axis] - reach || centre > middle[axis + 3] + reach) return true;
        }
        return false;
    };
}

/**
 * The box around all that is finite, the box around all but the strays, and the number of strays. A box is min x, y, z,
 * then max x, y, z.
 * @param {Replay} replay
 * @returns {{whole: number[], extent: number[], strays: number}}
 */
function measureScene(replay) {
    const { boxes, ids } = sampleBoxes(replay);
    const all = ids.map((_, sample) => sample);
    const whole = unionOf(boxes, all);
    const seen = new Set();
    const isFirst = ids.map((id) => !seen.has(id) && Boolean(seen.add(id)));

    // Where objects first appear is the best sign of where the level is, unless they all spread out from one place.
    for (const samples of [all.filter((sample) => isFirst[sample]), all]) {
        const isFar = fenceAround(boxes, samples);
        const strays = new Set(all.filter(isFar).map((sample) => ids[sample]));
        if (strays.size === 0) break;
        if (strays.size > Math.max(2, MOST_STRAYS * seen.size) || strays.size > seen.size / 2) continue;
        const kept = all.filter((sample) => !strays.has(ids[sample]) || (isFirst[sample] && !isFar(sample)));
        return { whole, extent: unionOf(boxes, kept), strays: strays.size };
    }
    return { whole, extent: whole, strays: 0 };
}
