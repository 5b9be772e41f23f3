// What the 2D and the 3D view share.
"use strict";

/**
 * What a view is asked to draw. Colours are #rrggbb.
 * @typedef {object} Picture
 * @property {Frame} frame
 * @property {Uint8Array} states for each value of an object's marks, the index in STATES
 * @property {(string | null)[]} colours for each of STATES; null hides it
 * @property {string} background
 * @property {string} guides the colour of the scene's outline
 * @property {boolean} still nothing is moving, so there is time for the finest detail
 */

/** How far from a shape a click may land, in CSS pixels. */
const CLICK_REACH = 5;

/**
 * The colour as a word of little-endian ImageData: red in the low byte.
 * @param {string} colour
 */
const pixelColour = (colour) =>
    [5, 3, 1].reduce((word, at) => (word << 8) | parseInt(colour.slice(at, at + 2), 16), 0xff);

/**
 * @param {number} value
 * @param {number} most
 */
const clampToInteger = (value, most) => (value < 0 ? 0 : value > most ? most : value | 0);

/**
 * @param {number} under
 * @param {number} over
 * @param {number} cover from 0 to 256
 */
function blend(under, over, cover) {
    const redBlue = (Math.imul(under & 0xff00ff, 256 - cover) + Math.imul(over & 0xff00ff, cover)) >>> 8;
    const green = ((under & 0xff00) * (256 - cover) + (over & 0xff00) * cover) >>> 8;
    return 0xff000000 | (redBlue & 0xff00ff) | (green & 0xff00);
}
