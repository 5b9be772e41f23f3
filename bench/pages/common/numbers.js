// Numbers as people read them, and round values for axes.
"use strict";

const threeDigits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const wholeNumbers = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

/** @param {number} value */
const formatCount = (value) => wholeNumbers.format(value);

/** @param {number} ratio */
const formatRatio = (ratio) => `${threeDigits.format(ratio)}×`;

/**
 * @param {number} value
 * @param {number} base
 * @param {string[]} units
 */
function formatScaled(value, base, units) {
    let unit = 0;
    for (; Math.abs(value) >= base - 0.5 && unit < units.length - 1; unit++) value /= base;
    return threeDigits.format(value) + units[unit];
}

/** @param {number} value */
const formatShort = (value) => formatScaled(value, 1000, ["", " k", " M", " G", " T"]);

/** @param {number} perSecond */
const formatRate = (perSecond) => formatScaled(perSecond, 1000, [" /s", " k/s", " M/s", " G/s", " T/s"]);

/** @param {number} bytes */
const formatBytes = (bytes) => formatScaled(bytes, 1024, [" B", " KiB", " MiB", " GiB", " TiB"]);

/** @param {number} nanoseconds */
const formatTime = (nanoseconds) => formatScaled(nanoseconds, 1000, [" ns", " µs", " ms", " s"]);

/**
 * @param {number} count
 * @param {string} noun
 */
const plural = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number[]} values */
const largest = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);

/** @param {number[]} values */
const smallest = (values) => values.reduce((a, b) => Math.min(a, b), Infinity);

/** @param {number[]} values */
const sum = (values) => values.reduce((a, b) => a + b, 0);

/**
 * Round values from 0 to the first at or past top, in at most that many steps.
 * @param {number} top
 * @param {number} steps
 */
function linearTicks(top, steps) {
    if (!(top > 0 && top < Infinity)) return [0, 1];
    const power = 10 ** Math.floor(Math.log10(top / steps));
    const step = power * ([1, 2, 5].find((factor) => factor * power * steps >= top) ?? 10);
    return Array.from({ length: Math.ceil(top / step) + 1 }, (_, index) => index * step);
}

/**
 * Round values from low to high for a logarithmic axis, at most that many.
 * @param {number} low
 * @param {number} high
 * @param {number} most
 * @param {2 | 10} base
 */
function logTicks(low, high, most, base) {
    const first = Math.floor(Math.log(low) / Math.log(base));
    const last = Math.ceil(Math.log(high) / Math.log(base));
    const exponents = Array.from({ length: last - first + 1 }, (_, index) => first + index);
    /** @type {(factors: number[], stride: number) => number[]} */
    const ticks = (factors, stride) =>
        exponents
            .filter((exponent) => exponent % stride === 0)
            .flatMap((exponent) => factors.map((factor) => factor * base ** exponent))
            .filter((tick) => tick >= low && tick <= high);
    let chosen = ticks(base === 10 ? [1, 2, 5] : [1], 1);
    for (let stride = 1; chosen.length > most; stride++) chosen = ticks([1], stride);
    return chosen;
}
