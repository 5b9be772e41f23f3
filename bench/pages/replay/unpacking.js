// Reads the packed numbers of replay_data.c, frame by frame.
"use strict";

/** As the enum predictor in replay_tracks.c. */
const PREDICT = { unchanged: 0, last: 1, linear: 2, quadratic: 3, leader: 4 };

/** As in replay_data.c. */
const TRACK_COUNT = 23;
const FIRST_COLUMN_TRACK = 8;
const LEADER_DISTANCE = 3;

/** @typedef {Uint32Array} Pairs a, b, a, b and so on; sorted, and with a < b */

/**
 * How the values of some objects differ from the frame before, by exclusive or. So it leads both ways.
 * @typedef {{indices: Uint32Array, tracks: {words: Uint32Array, flips: Uint32Array}[]}} Change
 */

/**
 * stay is null where it follows from the frames before.
 * @typedef {{count: number, changes: Change[], enter: Pairs, exit: Pairs, stay: Pairs | null}} PackedFrame
 */

const NO_WORDS = new Uint32Array(0);

/** @param {number} number */
const unzigzag = (number) => (number >>> 1) ^ -(number & 1);

/** The numbers of packing.h. */
class NumberReader {
    at = 0;

    /** @param {Uint8Array} bytes */
    constructor(bytes) {
        this.bytes = bytes;
    }

    /** @param {string} text */
    static async open(text) {
        const letters = atob(text);
        const compressed = new Uint8Array(letters.length);
        for (let at = 0; at < letters.length; at++) compressed[at] = letters.charCodeAt(at);
        const stream = new Blob([compressed]).stream().pipeThrough(new DecompressionStream("deflate"));
        return new NumberReader(new Uint8Array(await new Response(stream).arrayBuffer()));
    }

    next() {
        for (let number = 0, shift = 0; ; shift += 7) {
            const byte = this.bytes[this.at++];
            number |= (byte & 0x7f) << shift;
            if (!(byte & 0x80)) return number >>> 0;
        }
    }
}

/** One value of every object. It mirrors replay_tracks.c, rounding for rounding. */
class Track {
    /** @param {number} capacity */
    constructor(capacity) {
        this.words = new Uint32Array(capacity);
        this.values = new Float32Array(this.words.buffer);
        this.moved = new Float32Array(capacity);
        this.step = new Float32Array(capacity);
        this.acceleration = new Float32Array(capacity);
    }

    /**
     * Reads the next values of those objects, and returns the bits that flipped; or null if none did.
     * @param {NumberReader} numbers
     * @param {Uint32Array} indices
     * @param {Uint8Array} isNew
     * @param {Track | undefined} leader
     */
    advance(numbers, indices, isNew, leader) {
        const predictor = numbers.next();
        if (predictor === PREDICT.unchanged) return null;
        const { words, values, moved, step, acceleration } = this;
        const flips = new Uint32Array(indices.length);
        const moves = predictor === PREDICT.leader && leader ? leader.moved : step;
        for (let at = 0; at < indices.length; at++) {
            const index = indices[at];
            const lastWord = words[index];
            const last = values[index];
            const move =
                predictor === PREDICT.quadratic ? Math.fround(step[index] + acceleration[index]) : moves[index];
            values[index] = last + move;
            const predicted = predictor !== PREDICT.last && Number.isFinite(values[index]) ? words[index] : lastWord;
            words[index] = predicted + unzigzag(numbers.next());
            flips[at] = words[index] ^ lastWord;
            moved[index] = values[index] - last;
            if (isNew[at]) continue;
            acceleration[index] = moved[index] - step[index];
            step[index] = moved[index];
        }
        return flips;
    }
}

/** Its tracks hold the frame that was read last, until changes are applied to them. */
class Unpacker {
    /**
     * @param {NumberReader} numbers
     * @param {number} capacity the most objects in a frame
     */
    constructor(numbers, capacity) {
        this.numbers = numbers;
        this.tracks = Array.from({ length: TRACK_COUNT }, () => new Track(capacity));
        this.marks = new Track(capacity);
    }

    /**
     * @param {Track[]} tracks
     * @returns {Change}
     */
    readChange(tracks) {
        const indices = new Uint32Array(this.numbers.next());
        const isNew = new Uint8Array(indices.length);
        for (let at = 0, expected = 0; at < indices.length; expected = indices[at++] + 1) {
            const code = this.numbers.next();
            indices[at] = expected + (code >>> 1);
            isNew[at] = code & 1;
        }
        const changed = tracks.flatMap((track, at) => {
            const flips = track.advance(this.numbers, indices, isNew, tracks[at - LEADER_DISTANCE]);
            return flips ? [{ words: track.words, flips }] : [];
        });
        return { indices, tracks: changed };
    }

    /** @returns {Pairs} */
    readPairs() {
        const count = this.numbers.next();
        const pairs = count ? new Uint32Array(2 * count) : NO_WORDS;
        for (let at = 0; at < pairs.length; at += 2) pairs[at] = (pairs[at - 2] ?? 0) + this.numbers.next();
        for (let at = 0; at < pairs.length; at += 2) pairs[at + 1] = pairs[at] + this.numbers.next();
        return pairs;
    }

    /** @returns {PackedFrame} */
    readFrame() {
        return {
            count: this.numbers.next(),
            changes: [this.readChange(this.tracks), this.readChange([this.marks])].filter(
                ({ tracks }) => tracks.length,
            ),
            enter: this.readPairs(),
            exit: this.readPairs(),
            stay: this.numbers.next() ? this.readPairs() : null,
        };
    }
}

/**
 * Takes the tracks from the frame before to this one, or back.
 * @param {PackedFrame} frame
 */
function applyChanges({ changes }) {
    for (const { indices, tracks } of changes)
        for (const { words, flips } of tracks)
            for (let at = 0; at < indices.length; at++) words[indices[at]] ^= flips[at];
}
