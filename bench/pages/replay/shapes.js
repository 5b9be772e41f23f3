// The geometry of one object. Every kind of shape is the convex hull of a few points, grown by a radius.
"use strict";

/** @typedef {"box" | "sphere" | "segment" | "capsule" | "oriented_box" | "triangle"} Kind */

/** Corner c of a box is on the far side along axis k if bit k of c is set. These are the corners around each face. */
const BOX_FACES = [
    [0, 1, 3, 2],
    [4, 5, 7, 6],
    [0, 1, 5, 4],
    [2, 3, 7, 6],
    [0, 2, 6, 4],
    [1, 3, 7, 5],
];

/** The corners around the one face of a point, a segment or a triangle. */
const SIMPLE_FACES = [[], [[0]], [[0, 1]], [[0, 1, 2]]];

class Hull {
    /** x, y and z of each point. */
    points = new Float64Array(24);
    count = 0;
    radius = 0;
    /** Scratch space for an oriented box. */
    values = new Float64Array(15);

    /** The points around each face. In 2D the first face is the whole shape. */
    get faces() {
        return this.count === 8 ? BOX_FACES : SIMPLE_FACES[this.count];
    }

    /** @param {ArrayLike<number>} box min x, y, z, then max x, y, z */
    setBox(box) {
        this.count = 8;
        this.radius = 0;
        for (let at = 0; at < 24; at++) this.points[at] = box[(at % 3) + 3 * (((at / 3) >> (at % 3)) & 1)];
        return this;
    }

    /**
     * The box is three slabs, whose normals need not be unit vectors at right angles. Its edge across slab k runs along
     * the cross product of the other two normals. Returns whether no half size is negative.
     * @param {Float32Array[]} columns
     * @param {number} index
     */
    setOrientedBox(columns, index) {
        const { points, values } = this;
        for (let column = 0; column < 15; column++) values[column] = columns[column][index];
        for (let at = 0; at < 24; at++) points[at] = values[at % 3];
        for (let slab = 0; slab < 3; slab++) {
            const own = 6 + 3 * slab;
            const u = 6 + 3 * ((slab + 1) % 3);
            const v = 6 + 3 * ((slab + 2) % 3);
            const x = values[u + 1] * values[v + 2] - values[u + 2] * values[v + 1];
            const y = values[u + 2] * values[v] - values[u] * values[v + 2];
            const z = values[u] * values[v + 1] - values[u + 1] * values[v];
            const length = values[3 + slab] / (x * values[own] + y * values[own + 1] + z * values[own + 2]);
            for (let corner = 0; corner < 8; corner++) {
                const reach = (corner >> slab) & 1 ? length : -length;
                points[3 * corner] += reach * x;
                points[3 * corner + 1] += reach * y;
                points[3 * corner + 2] += reach * z;
            }
        }
        this.count = 8;
        this.radius = 0;
        return Math.min(values[3], values[4], values[5]) >= 0;
    }

    /**
     * Takes the shape of an object that is not an axis-aligned box, and returns whether it is valid.
     * @param {Kind} kind
     * @param {Float32Array[]} columns
     * @param {number} index
     */
    set(kind, columns, index) {
        const { points } = this;
        if (kind === "oriented_box") {
            if (!this.setOrientedBox(columns, index)) return false;
        } else {
            const stride = kind === "segment" ? 2 : 3;
            this.count = kind === "sphere" ? 1 : kind === "triangle" ? 3 : 2;
            this.radius = kind === "sphere" || kind === "capsule" ? columns[3 * this.count][index] : 0;
            for (let point = 0; point < this.count; point++) {
                for (let axis = 0; axis < 3; axis++)
                    points[3 * point + axis] = axis < stride ? columns[stride * point + axis][index] : 0;
            }
        }
        let total = this.radius;
        for (let at = 0; at < 3 * this.count; at++) total += points[at];
        return this.radius >= 0 && Number.isFinite(total);
    }

    /**
     * @param {Float64Array} box receives the bounds
     * @param {number} dimensions
     */
    bound(box, dimensions) {
        for (let axis = 0; axis < dimensions; axis++) {
            let min = Infinity;
            let max = -Infinity;
            for (let at = axis; at < 3 * this.count; at += 3) {
                min = Math.min(min, this.points[at]);
                max = Math.max(max, this.points[at]);
            }
            box[axis] = min - this.radius;
            box[axis + 3] = max + this.radius;
        }
    }

    /**
     * In 2D, the distance from a point to the shape; 0 inside it.
     * @param {number} x
     * @param {number} y
     */
    distance(x, y) {
        const { points } = this;
        const face = this.faces[0];
        let nearest = Infinity;
        let sides = 0;
        face.forEach((from, at) => {
            const to = face[(at + 1) % face.length];
            const [toX, toY] = [x - points[3 * from], y - points[3 * from + 1]];
            const [alongX, alongY] = [points[3 * to] - points[3 * from], points[3 * to + 1] - points[3 * from + 1]];
            const t = Math.max(0, Math.min(1, (toX * alongX + toY * alongY) / (alongX ** 2 + alongY ** 2) || 0));
            nearest = Math.min(nearest, Math.hypot(toX - t * alongX, toY - t * alongY));
            sides += Math.sign(alongX * toY - alongY * toX);
        });
        return Math.abs(sides) === face.length ? 0 : Math.max(0, nearest - this.radius);
    }

    /**
     * Adds the outline to the path. Returns false if that is less than a pixel across, and adds a dot instead.
     * @param {CanvasRenderingContext2D} context
     * @param {Camera} camera
     */
    trace(context, camera) {
        const pixels = Array.from({ length: this.count }, (_, at) => camera.project(this.points, 3 * at));
        const radius = this.radius * camera.scale;
        const [x, y] = pixels[0];
        if (radius < 0.5 && pixels.every((pixel) => Math.hypot(pixel[0] - x, pixel[1] - y) < 1)) {
            context.arc(x, y, 1, 0, 2 * Math.PI);
            return false;
        }
        if (radius > 0) {
            const [endX, endY] = pixels[this.count - 1];
            const angle = Math.atan2(endY - y, endX - x);
            context.arc(x, y, radius, angle + Math.PI / 2, angle - Math.PI / 2);
            context.arc(endX, endY, radius, angle - Math.PI / 2, angle + Math.PI / 2);
            context.closePath();
            return true;
        }
        for (const face of camera.replay.facts.dimensions === 2 ? this.faces.slice(0, 1) : this.faces) {
            context.moveTo(...pixels[face[0]]);
            for (const corner of face.slice(1)) context.lineTo(...pixels[corner]);
            if (face.length > 2) context.closePath();
        }
        return true;
    }
}
