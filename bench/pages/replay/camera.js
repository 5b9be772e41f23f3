// A camera without perspective, so that equal shapes look equal wherever they are. y is up.
"use strict";

/** @typedef {[number, number, number]} Vector */

const LEAST_ZOOM = 1e-30;
const MOST_ZOOM = 1e6;

/** A crowded scene that is a wider strip than this would be a mere line, so the view starts on its middle part. */
const WIDEST_STRIP = 12;
const CROWD = 200;

/** Just short of straight down or up, in radians. */
const MOST_PITCH = 1.55;

/**
 * @param {ArrayLike<number>} box
 * @returns {Vector}
 */
const centreOf = (box) => [(box[0] + box[3]) / 2, (box[1] + box[4]) / 2, (box[2] + box[5]) / 2];

class Camera {
    /** @type {Vector} */ centre = [0, 0, 0];
    /** @type {Vector} */ right = [1, 0, 0];
    /** @type {Vector} */ up = [0, 1, 0];
    /** @type {Vector} */ forward = [0, 0, -1];
    yaw = 0;
    pitch = 0;
    zoom = 1;

    /** The width and height of the scene as seen when it was last fitted, in its own units. */
    span = [1, 1];

    /** Until it is panned or zoomed, it follows the scene. */
    follows = true;

    /** Of the view, in CSS pixels. */
    width = 1;
    height = 1;

    /** @param {Replay} replay */
    constructor(replay) {
        this.replay = replay;
        this.reset();
    }

    reset() {
        this.follows = true;
        this.zoom = 1;
        this.yaw = this.pitch = 0;
        if (this.replay.facts.dimensions === 3) this.orbit(0.6, 0.42);
        this.fit();
    }

    /** Call it when the replay's extent has changed. */
    fit() {
        if (!this.follows) return;
        const { extent, size, shown } = this.replay;
        this.centre = centreOf(extent);
        this.span = [this.right, this.up].map(
            (along) => sum(along.map((part, axis) => Math.abs(part) * (extent[axis + 3] - extent[axis]))) || size,
        );
        if (shown.ids.length > CROWD) this.span[0] = Math.min(this.span[0], WIDEST_STRIP * this.span[1]);
    }

    /** CSS pixels for each unit of the scene. */
    get scale() {
        return 0.94 * this.zoom * Math.min(this.width / this.span[0], this.height / this.span[1]);
    }

    /**
     * @param {number} yaw
     * @param {number} pitch
     */
    orbit(yaw, pitch) {
        this.yaw += yaw;
        this.pitch = Math.max(-MOST_PITCH, Math.min(MOST_PITCH, this.pitch + pitch));
        const [sinYaw, cosYaw] = [Math.sin(this.yaw), Math.cos(this.yaw)];
        const [sinPitch, cosPitch] = [Math.sin(this.pitch), Math.cos(this.pitch)];
        this.right = [cosYaw, 0, -sinYaw];
        this.up = [-sinYaw * sinPitch, cosPitch, -cosYaw * sinPitch];
        this.forward = [-sinYaw * cosPitch, -sinPitch, -cosYaw * cosPitch];
    }

    /**
     * Moves the picture by so many pixels.
     * @param {number} x
     * @param {number} y
     */
    pan(x, y) {
        this.follows = false;
        for (const axis of [0, 1, 2]) this.centre[axis] += (y * this.up[axis] - x * this.right[axis]) / this.scale;
    }

    /**
     * What is under the pixel (x, y) stays there.
     * @param {number} factor
     */
    magnify(factor, x = this.width / 2, y = this.height / 2) {
        this.pan(this.width / 2 - x, this.height / 2 - y);
        this.zoom = Math.max(LEAST_ZOOM, Math.min(MOST_ZOOM, this.zoom * factor));
        this.pan(x - this.width / 2, y - this.height / 2);
    }

    /**
     * @param {ArrayLike<number>} box to put in the middle
     * @param {number} surroundings the view is this many times the size of the box
     */
    approach(box, surroundings) {
        const size = diagonalOf(box) || this.replay.size / 1000;
        this.centre = centreOf(box);
        this.magnify(Math.min(this.width, this.height) / (surroundings * size * this.scale));
    }

    /**
     * @param {ArrayLike<number>} points
     * @param {number} first the index of a point's x, which its y and z follow
     * @returns {[number, number]} its pixel
     */
    project(points, first = 0) {
        const { centre, right, up, scale } = this;
        let [x, y] = [0, 0];
        for (let axis = 0; axis < 3; axis++) {
            x += right[axis] * (points[first + axis] - centre[axis]);
            y += up[axis] * (points[first + axis] - centre[axis]);
        }
        return [this.width / 2 + scale * x, this.height / 2 - scale * y];
    }
}
