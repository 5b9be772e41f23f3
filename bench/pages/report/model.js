// The results as report.c writes them, and what the charts ask of them.
"use strict";

/**
 * The figures are those of the repetition with the middle time.
 * @typedef {object} Row
 * @property {string} name
 * @property {string} function
 * @property {string} target
 * @property {string} scene
 * @property {number} count
 * @property {string | null} error
 * @property {string} digest empty if the row has none
 * @property {string} setting the best of those that a peer tried; empty if it has none
 * @property {number} repetitions
 * @property {number | null} nanoseconds per iteration
 * @property {number | null} fastest the nanoseconds of the fastest repetition
 * @property {number | null} itemsPerSecond
 * @property {number | null} bytesPerSecond
 * @property {Record<string, number>} counters
 */

/**
 * @typedef {object} Run
 * @property {string} file
 * @property {string} cpu
 * @property {string} commit
 * @property {string} targets
 * @property {string} version
 * @property {string} compiler
 * @property {string} flags
 * @property {string} date
 * @property {string} missingPeers
 * @property {{level: number, bytes: number}[]} caches
 * @property {Row[]} rows
 */

/** @typedef {Row & {itemsPerSecond: number, nanoseconds: number}} TimedRow */

/**
 * The rows that do the same work, each on its own target. The lead row stands for carom: see leadOrder.
 * @typedef {{function: string, scene: string, count: number, rows: TimedRow[], lead: TimedRow | undefined}} Work
 */

/** @typedef {[number, number, number | null, number | null, number | null, number | null, Row["counters"]]} PackedRow */

/**
 * @param {unknown} data
 * @returns {Run[]}
 */
function unpackRuns(data) {
    const { runs, texts } = /** @type {{runs: (Omit<Run, "rows"> & {rows: PackedRow[]})[], texts: Row[]}} */ (data);
    /** @type {(packed: PackedRow) => Row} */
    const unpack = ([index, repetitions, nanoseconds, fastest, itemsPerSecond, bytesPerSecond, counters]) => {
        return { ...texts[index], repetitions, nanoseconds, fastest, itemsPerSecond, bytesPerSecond, counters };
    };
    return runs.map((run) => ({ ...run, rows: run.rows.map(unpack) }));
}

const TARGETS = ["scalar", "sse2", "avx2", "avx512", "neon", "simd128"];

/** The count that stands for a kernel when only one is shown: small enough to stay in cache. */
const TYPICAL_COUNT = 1024;

/**
 * Where the instruction set in a name such as avx2, auto-avx2 or avx2-threads4 stands in TARGETS; or -1.
 * @param {string} target
 */
const targetIndex = (target) => TARGETS.findIndex((name) => target.split("-").includes(name));

/** @param {string} target */
const isTarget = (target) => TARGETS.includes(target.replace(/-threads\d+(-simulated)?$/, ""));

/**
 * Whether the target's time is an estimate, made with --simulate and not with real threads.
 * @param {string} target
 */
const isSimulated = (target) => isTarget(target) && target.endsWith("-simulated");

/**
 * An inexact loop, the memory limit, or another way to use carom itself.
 * @param {string} target
 */
const isBaseline = (target) => /^(plain$|auto-|read$|all-pairs-|bounds-only$|scan$|single$|arrays$)/.test(target);

/** @param {string} target */
const isPeer = (target) => !isTarget(target) && !isBaseline(target);

/**
 * carom's targets from the narrowest, then baselines, then peers.
 * @param {string} a
 * @param {string} b
 */
function targetOrder(a, b) {
    /** @param {string} target */
    const rank = (target) => (isTarget(target) ? targetIndex(target) : TARGETS.length + Number(isPeer(target)));
    return rank(a) - rank(b) || targetIndex(a) - targetIndex(b) || a.localeCompare(b);
}

/**
 * @template T
 * @param {T[]} items
 */
const distinct = (items) => [...new Set(items)];

/** @param {Row | Work} work */
const workName = (work) => `${work.function}/${work.scene}/${work.count}`;

/** The names that the terminal's overview gives to a function, or to a function on one scene. */
const TITLES = new Map([
    ["spheres_overlap", "sphere-sphere"],
    ["aabbs_overlap", "AABB-AABB"],
    ["lines_intersect", "line-line"],
    ["pair_cache_update", "pair cache"],
    ["bvh_raycast_batch_brief/ball", "16384 batched rays"],
    ["broadphase_find", "broadphase"],
    ["broadphase_find_touching/particles10", "touching spheres"],
    ["world_step", "world step"],
    ["world_query_aabb", "4096 box queries"],
    ["world_raycast_closest", "4096 rays"],
    ["game_frame", "a game's frame"],
    ["bvh_raycast_closest/ball", "16384 rays at a mesh"],
]);

/** @param {Row | Work} work */
const workTitle = (work) => TITLES.get(`${work.function}/${work.scene}`) ?? TITLES.get(work.function) ?? work.function;

/** @param {Row} row */
const targetAndSetting = (row) => (row.setting ? `${row.target} (${row.setting})` : row.target);

/** @param {Row | Work} work */
const workDetail = (work) => `${work.scene}, ${formatCount(work.count)}`;

/**
 * @param {Row} row
 * @returns {row is TimedRow}
 */
const isTimed = (row) => row.function !== "calibration" && (row.itemsPerSecond ?? 0) > 0 && row.nanoseconds !== null;

/**
 * Puts first the row of carom's that a program gets by default, even if another turned out faster: the widest target on
 * one thread.
 * @param {Row} a
 * @param {Row} b
 */
function leadOrder(a, b) {
    /** @param {Row} row */
    const rank = ({ target }) => (TARGETS.includes(target) ? 0 : isSimulated(target) ? 2 : 1);
    return rank(a) - rank(b) || targetIndex(b.target) - targetIndex(a.target);
}

/**
 * @param {Run} run
 * @returns {Work[]}
 */
function worksOf(run) {
    return [...Map.groupBy(run.rows.filter(isTimed), workName).values()].map((rows) => ({
        function: rows[0].function,
        scene: rows[0].scene,
        count: rows[0].count,
        rows: rows.sort((a, b) => targetOrder(a.target, b.target)),
        lead: rows.filter((row) => isTarget(row.target) && !isSimulated(row.target)).sort(leadOrder)[0],
    }));
}

/**
 * @param {Work} work
 * @param {string} target
 */
const rowOn = (work, target) => work.rows.find((row) => row.target === target);

/** @param {Work} work */
const ownRows = (work) => work.rows.filter((row) => isTarget(row.target));

/**
 * @param {TimedRow} a
 * @param {TimedRow} b
 */
const fastestFirst = (a, b) => a.nanoseconds - b.nanoseconds;

/** @param {string} scene the plainest is 0 */
const sceneRank = (scene) => (scene === "uniform" ? 0 : scene === "uniform-2d" ? 1 : 2);

/**
 * One for each function, chosen by its name and size and never by its result.
 * @param {Work[]} works
 */
function typicalWorks(works) {
    /** @param {Work} work */
    const oddness = (work) => 100 * sceneRank(work.scene) + Math.abs(Math.log(work.count / TYPICAL_COUNT));
    return [...Map.groupBy(works, (work) => work.function).values()].map(
        (group) => group.sort((a, b) => oddness(a) - oddness(b))[0],
    );
}
