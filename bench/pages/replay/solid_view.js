// Draws a 3D scene, nearest objects first so that most of the others are never drawn.
"use strict";

/** Raster pixels for each CSS pixel. A moving picture steps down this list until it keeps up; a still one takes the last. */
const DETAILS = [0.5, 0.7, 1, 1.4, 2];

/** Detail drops when the raster takes longer than the first, in milliseconds, and rises when it takes under the second. */
const SLOW_RASTER = 14;
const FAST_RASTER = 5;

/** In a scene of more than a few objects, a box or sphere that spans most of it in two directions is a wall. It would hide
 * the rest, so only its outline is drawn. One that is more slender than this is a pole or a plank, and hides little. */
const FEW_OBJECTS = 20;
const WALL_SPAN = 0.6;
const SLENDEREST_WALL = 20;
const MOST_WALLS = 64;

const DEPTH_BUCKETS = 1024;

/** How much the farthest object fades into the background. */
const HAZE = 0.45;

/**
 * 32 raster colours from near to far.
 * @param {string} colour
 * @param {string} background
 */
function hazeRamp(colour, background) {
    const [near, far] = [pixelColour(colour), pixelColour(background)];
    return Int32Array.from({ length: 32 }, (_, step) => blend(near, far, Math.round(256 * HAZE * (step / 31) ** 2)));
}

class SolidView {
    box = new Float64Array(6);
    shape = new Float64Array(6);
    /** Scratch space: x, y and depth in the raster of each point of a hull. */
    points = new Float64Array(24);
    raster = new Raster(1, 1);
    canvas = html("canvas");
    detail = DETAILS.indexOf(1);
    /** A moving average of the raster's milliseconds at this detail. */
    cost = (SLOW_RASTER + FAST_RASTER) / 2;

    /** The objects in each bucket of depth, as linked lists that end with -1. */
    heads = new Int32Array(DEPTH_BUCKETS);

    /**
     * @param {Replay} replay
     * @param {Camera} camera
     */
    constructor(replay, camera) {
        this.replay = replay;
        this.camera = camera;
        this.next = new Int32Array(replay.facts.maxObjects);
    }

    /**
     * Whether the object, whose bounds are in this.box, is a wall. The bounds only rule it out: those of a diagonal pole
     * span the scene too.
     * @param {Frame} frame
     * @param {number} index
     */
    isWall(frame, index) {
        const { box, replay } = this;
        const { extent } = replay;
        let spanned = 0;
        for (let axis = 0; axis < 3; axis++)
            if (box[axis + 3] - box[axis] > WALL_SPAN * (extent[axis + 3] - extent[axis])) spanned++;
        if (spanned < 2) return false;
        const kind = replay.kindOf(frame, index);
        if (!kind.endsWith("box")) return kind === "sphere";
        const { points } = replay.hullOf(frame, index, box);
        const spans = [1, 2, 4]
            .map((corner) => [0, 1, 2].map((axis) => Math.abs(points[3 * corner + axis] - points[axis])))
            .filter((edge) => edge.some((part, axis) => part > WALL_SPAN * (extent[axis + 3] - extent[axis])))
            .map((edge) => Math.hypot(...edge));
        return spans.filter((length) => length * SLENDEREST_WALL >= largest(spans)).length >= 2;
    }

    /**
     * Fills the buckets, and returns the walls.
     * @param {Picture} picture
     */
    sortByDepth({ frame, states, colours }) {
        const { replay, box, heads, next } = this;
        const { forward } = this.camera;
        const walls = [];
        const wallsAllowed = frame.ids.length > FEW_OBJECTS ? MOST_WALLS : 0;
        heads.fill(-1);
        for (let index = 0; index < frame.ids.length; index++) {
            if (!colours[states[frame.marks[index]]] || !replay.drawnBounds(frame, index, box)) continue;
            if (walls.length < wallsAllowed && this.isWall(frame, index)) {
                walls.push(index);
                continue;
            }
            let depth = 0;
            for (let axis = 0; axis < 3; axis++)
                depth += forward[axis] * (box[axis] + box[axis + 3] - replay.extent[axis] - replay.extent[axis + 3]);
            const bucket =
                Math.max(0, Math.min(DEPTH_BUCKETS - 1, ((depth / replay.size + 1) * DEPTH_BUCKETS) / 2)) | 0;
            next[index] = heads[bucket];
            heads[bucket] = index;
        }
        return walls;
    }

    /**
     * @param {Hull} hull
     * @param {number} index
     * @param {number} colour
     * @param {number} scale raster pixels for each unit of the scene
     */
    rasteriseHull(hull, index, colour, scale) {
        const { points, raster } = this;
        const { centre, right, up, forward } = this.camera;
        points.fill(0);
        for (let at = 0; at < 3 * hull.count; at += 3) {
            for (let axis = 0; axis < 3; axis++) {
                const offset = (hull.points[at + axis] - centre[axis]) * scale;
                points[at] += offset * right[axis];
                points[at + 1] -= offset * up[axis];
                points[at + 2] += offset * forward[axis];
            }
        }
        const radius = Math.max(LEAST_RADIUS, hull.radius * scale);
        if (!raster.selectAround(points, hull.count, radius)) return;
        if (hull.count === 2) raster.capsule(points, 0, 3, radius, colour, index);
        else for (const face of hull.faces) raster.face(points, face, colour, index);
    }

    /**
     * Draws the box or the sphere in this.box.
     * @param {boolean} round
     * @param {number} index
     * @param {number} colour
     * @param {number} scale raster pixels for each unit of the scene
     * @param {number} detail
     */
    rasterise(round, index, colour, scale, detail) {
        const { box, shape, raster } = this;
        const { centre, right, up, forward } = this.camera;
        let x = 0,
            y = 0,
            depth = 0,
            halfWidth = 0,
            halfHeight = 0,
            halfDepth = 0;
        for (let axis = 0; axis < 3; axis++) {
            const middle = (shape[axis] = ((box[axis] + box[axis + 3]) / 2 - centre[axis]) * scale);
            const half = (shape[axis + 3] = Math.max(0.6 * detail, ((box[axis + 3] - box[axis]) / 2) * scale));
            x += middle * right[axis];
            y -= middle * up[axis];
            depth += middle * forward[axis];
            halfWidth += half * Math.abs(right[axis]);
            halfHeight += half * Math.abs(up[axis]);
            halfDepth += half * Math.abs(forward[axis]);
        }
        if (round) {
            const radius = Math.max(LEAST_RADIUS, shape[3]);
            if (raster.select(x, y, radius, radius, depth - radius))
                raster.sphere(x, y, radius, depth - radius, colour, index);
        } else if (raster.select(x, y, halfWidth, halfHeight, depth - halfDepth)) {
            const edge = detail >= 1 && Math.min(shape[3], shape[4], shape[5]) > 4 * detail ? 0.7 * detail : -1;
            raster.box(shape, depth - halfDepth, edge, colour, index);
        }
    }

    /** @param {number} milliseconds that the raster of a moving picture took */
    adaptDetail(milliseconds) {
        this.cost += (Math.min(milliseconds, 3 * SLOW_RASTER) - this.cost) / 10;
        const step = this.cost > SLOW_RASTER ? -1 : this.cost < FAST_RASTER ? 1 : 0;
        if (step === 0 || !(this.detail + step in DETAILS)) return;
        this.detail += step;
        this.cost = (SLOW_RASTER + FAST_RASTER) / 2;
    }

    /**
     * @param {CanvasRenderingContext2D} context
     * @param {Picture} picture
     */
    draw(context, picture) {
        const { replay, camera, box, heads, next } = this;
        const { frame, states, colours, background, still } = picture;
        const detail = DETAILS[still ? DETAILS.length - 1 : this.detail];
        const [width, height] = [Math.ceil(camera.width * detail), Math.ceil(camera.height * detail)];
        if (width !== this.raster.width || height !== this.raster.height) {
            this.raster = new Raster(width, height);
            Object.assign(this.canvas, { width, height });
        }

        const started = performance.now();
        const ramps = colours.map((colour) => hazeRamp(colour ?? background, background));
        const walls = this.sortByDepth(picture);
        const scale = camera.scale * detail;
        this.raster.clear(camera);
        for (let bucket = 0; bucket < DEPTH_BUCKETS; bucket++) {
            for (let index = heads[bucket]; index >= 0; index = next[index]) {
                replay.drawnBounds(frame, index, box);
                const colour = ramps[states[frame.marks[index]]][((bucket * 32) / DEPTH_BUCKETS) | 0];
                const kind = replay.kindOf(frame, index);
                if (kind === "box" || kind === "sphere")
                    this.rasterise(kind === "sphere", index, colour, scale, detail);
                else this.rasteriseHull(replay.hullOf(frame, index, box), index, colour, scale);
            }
        }
        if (!still) this.adaptDetail(performance.now() - started);

        context.fillStyle = background;
        context.fillRect(0, 0, camera.width + 1, camera.height + 1);
        context.lineWidth = 1;
        context.strokeStyle = picture.guides;
        context.beginPath();
        replay.hull.setBox(replay.extent).trace(context, camera);
        context.stroke();
        for (const index of walls) {
            replay.drawnBounds(frame, index, box);
            context.strokeStyle = colours[states[frame.marks[index]]] ?? background;
            context.beginPath();
            replay.hullOf(frame, index, box).trace(context, camera);
            context.stroke();
        }
        this.canvas.getContext("2d")?.putImageData(this.raster.image, 0, 0);
        context.drawImage(this.canvas, 0, 0, camera.width, camera.height);
    }

    /**
     * The index of the object last drawn at a pixel, or nearest to it; or -1.
     * @param {Picture} _picture
     * @param {number} pixelX
     * @param {number} pixelY
     */
    pick(_picture, pixelX, pixelY) {
        const { width, height, pixels, owners } = this.raster;
        const detail = width / this.camera.width;
        const [x, y, reach] = [pixelX, pixelY, CLICK_REACH].map((length) => Math.round(length * detail));
        let best = { index: -1, distance: Infinity };
        for (let row = Math.max(0, y - reach); row <= Math.min(height - 1, y + reach); row++) {
            for (let column = Math.max(0, x - reach); column <= Math.min(width - 1, x + reach); column++) {
                const distance = Math.hypot(column - x, row - y);
                if (pixels[row * width + column] !== 0 && distance < best.distance)
                    best = { index: owners[row * width + column], distance };
            }
        }
        return best.index;
    }
}
