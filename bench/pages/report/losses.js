// Where carom is slower than a plain loop, an auto-vectorised loop or a peer.
"use strict";

/** @typedef {{rival: TimedRow, ratio: number}} Race ratio says how many times as fast carom is */

/**
 * A ratio that is shown as 1× is a tie.
 * @param {number} ratio
 */
const isLoss = (ratio) => ratio < 0.9995;

/** @type {(a: number, b: number) => number} puts the ratios of losses first, from the worst, and keeps the others' order */
const lossOrder = (a, b) => (isLoss(a) ? a : 1) - (isLoss(b) ? b : 1);

/**
 * A row against plain, the auto-vectorised loop of its own target, and each peer; the fastest rival comes first.
 * @param {Work} work
 * @param {TimedRow | undefined} row
 * @returns {Race[]}
 */
function racesOf(work, row = work.lead) {
    if (!row || !isTarget(row.target)) return [];
    const rivals = work.rows.filter(({ target }) => ["plain", `auto-${row.target}`].includes(target) || isPeer(target));
    return rivals.sort(fastestFirst).map((rival) => ({ rival, ratio: rival.nanoseconds / row.nanoseconds }));
}

/** @param {Work} work */
const worstRatio = (work) => racesOf(work)[0]?.ratio ?? 1;

/** @param {Work} work */
const isLost = (work) => isLoss(worstRatio(work));

/**
 * Such as "0.5× plain, 0.8× embree"; empty if the row loses to none.
 * @param {Work} work
 * @param {TimedRow | undefined} row
 */
const describeLosses = (work, row = work.lead) =>
    racesOf(work, row)
        .filter(({ ratio }) => isLoss(ratio))
        .map(({ rival, ratio }) => `${formatRatio(ratio)} ${targetAndSetting(rival)}`)
        .join(", ");

/**
 * Colour alone would not do for every reader.
 * @param {string} text
 * @param {boolean} loses
 */
const marked = (text, loses) => (loses ? `▼ ${text}` : text);

/** @param {Work[]} works */
function lossesSection(works) {
    const contested = works.filter((work) => racesOf(work).length > 0);
    if (contested.length === 0) return "Losses needs carom's rows beside those of plain, auto or a peer.";
    const losses = contested.filter(isLost).sort((a, b) => worstRatio(a) - worstRatio(b));
    const entries = losses.map((work) => {
        return { work, figure: formatRatio(worstRatio(work)), note: `${work.lead?.target} is ${describeLosses(work)}` };
    });
    return rankingSection("Losses", "carom's widest target beside plain, auto and peers.", entries, contested.length);
}
