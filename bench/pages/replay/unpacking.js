// Reads the packed numbers of replay_data.c, frame by frame.
"use strict";

/** As the enum predictor in replay_tracks.c. */
const PREDICT = { absent: 0, unchanged: 1, last: 2, linear: 3, quadratic: 4, leader: 5 };

/** As in replay_data.c. */
const TRACK_COUNT = 24;
const FIRST_COLUMN_TRACK = 9;
const LEADER_DISTANCE = 3;

/** @typedef {{sources: Uint32Array, isNew: Uint8Array, inPlace: boolean}} Origins as in replay_tracks.h */

/** @typedef {Uint32Array} Pairs a, b, a, b and so on; sorted, and with a < b */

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
    words = NO_WORDS;
    moved = new Float32Array(0);
    step = new Float32Array(0);
    acceleration = new Float32Array(0);

    /** @param {Uint32Array} sources */
    reorder(sources) {
        const { words, moved, step, acceleration } = this;
        this.words = sources.map((source) => words[source] ?? 0);
        [this.moved, this.step, this.acceleration] = [moved, step, acceleration].map((values) => {
            const reordered = new Float32Array(sources.length);
            for (let index = 0; index < sources.length; index++) reordered[index] = values[sources[index]] ?? 0;
            return reordered;
        });
    }

    /**
     * Returns the words of the next frame: the same array as before, if they are unchanged.
     * @param {NumberReader} numbers
     * @param {Origins} origins
     * @param {Track | undefined} leader
     */
    advance(numbers, { sources, isNew, inPlace }, leader) {
        const predictor = numbers.next();
        if (predictor === PREDICT.absent || predictor === PREDICT.unchanged) return this.words;
        if (!inPlace) this.reorder(sources);
        const { words: lastWords, moved, step, acceleration } = this;
        const words = new Uint32Array(lastWords.length);
        const [last, values] = [new Float32Array(lastWords.buffer), new Float32Array(words.buffer)];
        const moves = predictor === PREDICT.leader && leader ? leader.moved : step;
        for (let index = 0; index < words.length; index++) {
            const move =
                predictor === PREDICT.quadratic ? Math.fround(step[index] + acceleration[index]) : moves[index];
            values[index] = last[index] + move;
            const predicted = predictor !== PREDICT.last && Number.isFinite(values[index]) ? words : lastWords;
            words[index] = predicted[index] + unzigzag(numbers.next());
            moved[index] = values[index] - last[index];
            if (isNew[index]) continue;
            acceleration[index] = moved[index] - step[index];
            step[index] = moved[index];
        }
        return (this.words = words);
    }
}

/**
 * @param {Pairs} first
 * @param {Pairs} second
 */
function mergePairs(first, second) {
    if (first.length === 0 || second.length === 0) return first.length ? first : second;
    const merged = new Uint32Array(first.length + second.length);
    for (let at = 0, i = 0, j = 0; at < merged.length; at += 2) {
        const fromFirst =
            j === second.length ||
            (i < first.length && (first[i] !== second[j] ? first[i] < second[j] : first[i + 1] < second[j + 1]));
        merged[at] = fromFirst ? first[i++] : second[j++];
        merged[at + 1] = fromFirst ? first[i++] : second[j++];
    }
    return merged;
}

class Unpacker {
    tracks = Array.from({ length: TRACK_COUNT }, () => new Track());
    count = 0;
    /** @type {Pairs} those that entered or stayed in the last frame */
    touching = NO_WORDS;

    /** @param {NumberReader} numbers */
    constructor(numbers) {
        this.numbers = numbers;
    }

    /** @returns {Origins} */
    readOrigins() {
        const count = this.numbers.next();
        const origins = {
            sources: new Uint32Array(count),
            isNew: new Uint8Array(count),
            inPlace: count === this.count,
        };
        for (let index = 0, expected = 0; index < count; index++) {
            const code = this.numbers.next();
            const source = (origins.sources[index] = expected + unzigzag(code >>> 1));
            origins.isNew[index] = code & 1;
            origins.inPlace &&= source === index;
            expected = source + 1;
        }
        this.count = count;
        return origins;
    }

    /** @returns {Pairs} */
    readPairList() {
        const pairs = new Uint32Array(2 * this.numbers.next());
        for (let at = 0; at < pairs.length; at += 2) pairs[at] = (pairs[at - 2] ?? 0) + this.numbers.next();
        for (let at = 0; at < pairs.length; at += 2) pairs[at + 1] = pairs[at] + this.numbers.next();
        return pairs;
    }

    /** @returns {Record<EventKind, Pairs>} */
    readPairs() {
        const { touching } = this;
        if (this.numbers.next() === 0) return { enter: NO_WORDS, stay: touching, exit: NO_WORDS };
        // The pairs that stay, that exit, and that are no longer listed.
        const parts = [0, 1, 2].map(() => new Uint32Array(touching.length));
        const lengths = [0, 0, 0];
        for (let at = 0; at < touching.length; at += 2) {
            const part = this.numbers.next();
            parts[part][lengths[part]++] = touching[at];
            parts[part][lengths[part]++] = touching[at + 1];
        }
        const enter = this.readPairList();
        const stay = mergePairs(parts[0].slice(0, lengths[0]), this.readPairList());
        const exit = mergePairs(parts[1].slice(0, lengths[1]), this.readPairList());
        this.touching = mergePairs(enter, stay);
        return { enter, stay, exit };
    }

    /** @returns {FrameArrays} */
    readFrame() {
        const origins = this.readOrigins();
        const words = this.tracks.map((track, index) =>
            track.advance(this.numbers, origins, this.tracks[index - LEADER_DISTANCE]),
        );
        const [ids, kinds, layers, groups, eventBits] = words;
        return {
            ids,
            kinds,
            layers,
            groups,
            eventBits,
            categories: words.slice(5, 7),
            masks: words.slice(7, FIRST_COLUMN_TRACK),
            columns: words.slice(FIRST_COLUMN_TRACK).map((column) => new Float32Array(column.buffer)),
            pairs: this.readPairs(),
        };
    }
}
