// Draws a 2D scene. Shapes are translucent, so that overlaps show. Rectangles and circles are blended into pixels
// here, since a canvas without a GPU is too slow at thousands of them.
"use strict";

/** In canvas pixels: no shape is drawn with a smaller half size. */
const LEAST_HALF_SIZE = 0.75;

/** Out of 256: how much a shape covers what is behind it, along its rim and inside. */
const RIM_COVER = 240;
const INNER_COVER = 165;

class FlatView {
    box = new Float64Array(6);
    image = new ImageData(1, 1);
    pixels = new Int32Array(this.image.data.buffer);

    /**
     * @param {Replay} replay
     * @param {Camera} camera
     */
    constructor(replay, camera) {
        this.replay = replay;
        this.camera = camera;
    }

    /**
     * Calls back with each object of that state, its bounds in this.box.
     * @param {Frame} frame
     * @param {number} state
     * @param {(index: number) => void} visit
     */
    forEach(frame, state, visit) {
        for (let index = 0; index < frame.ids.length; index++)
            if (STATE_OF_EVENTS[frame.eventBits[index]] === state && this.replay.drawnBounds(frame, index, this.box))
                visit(index);
    }

    /**
     * @param {CanvasRenderingContext2D} context
     * @param {Picture} picture
     */
    draw(context, { frame, colours, background }) {
        const { width, height } = context.canvas;
        if (width !== this.image.width || height !== this.image.height) {
            this.image = new ImageData(width, height);
            this.pixels = new Int32Array(this.image.data.buffer);
        }
        const segments = this.replay.shape === "segments";
        const origin = this.camera.project([0, 0, 0]);
        const { scale } = this.camera;
        const placing = Float64Array.of(...origin, scale, 1).map((length) => (length * width) / this.camera.width);
        this.pixels.fill(pixelColour(background));
        if (segments) context.putImageData(this.image, 0, 0);
        for (let state = STATES.length - 1; state >= 0; state--) {
            const colour = colours[state];
            if (!colour) continue;
            const pixel = pixelColour(colour);
            context.strokeStyle = colour;
            context.lineWidth = frame.ids.length > CROWD ? 1 : 3;
            this.forEach(frame, state, (index) => {
                if (!segments) return this.blendShape(placing, pixel);
                context.beginPath();
                for (const x of [0, 2])
                    context.lineTo(
                        origin[0] + frame.columns[x][index] * scale,
                        origin[1] - frame.columns[x + 1][index] * scale,
                    );
                context.stroke();
            });
        }
        if (!segments) context.putImageData(this.image, 0, 0);
    }

    /**
     * Draws the object in this.box, by each pixel's distance from its edge.
     * @param {Float64Array} placing in canvas pixels: the origin's x and y, a unit of the scene, and the rim's width
     * @param {number} colour
     */
    blendShape(placing, colour) {
        const { box, pixels } = this;
        const { width, height } = this.image;
        const round = this.replay.shape === "spheres";
        const centreX = placing[0] + (placing[2] * (box[0] + box[3])) / 2 - 0.5;
        const centreY = placing[1] - (placing[2] * (box[1] + box[4])) / 2 - 0.5;
        const halfWidth = Math.max(LEAST_HALF_SIZE, (placing[2] * (box[3] - box[0])) / 2) + 0.5;
        const halfHeight = Math.max(LEAST_HALF_SIZE, (placing[2] * (box[4] - box[1])) / 2) + 0.5;
        const left = clampToInteger(Math.ceil(centreX - halfWidth), width);
        const right = clampToInteger(Math.ceil(centreX + halfWidth), width);
        const bottom = clampToInteger(Math.ceil(centreY + halfHeight), height);
        for (let y = clampToInteger(Math.ceil(centreY - halfHeight), height); y < bottom; y++) {
            const down = Math.abs(y - centreY);
            for (let x = left; x < right; x++) {
                const across = Math.abs(x - centreX);
                const inside = round
                    ? halfWidth - Math.sqrt(across * across + down * down)
                    : Math.min(halfWidth - across, halfHeight - down);
                if (inside <= 0) continue;
                const cover = inside < 1 ? (inside * RIM_COVER) | 0 : inside < 1 + placing[3] ? RIM_COVER : INNER_COVER;
                pixels[y * width + x] = blend(pixels[y * width + x], colour, cover);
            }
        }
    }

    /**
     * From a point to the object whose bounds are in this.box; 0 inside it.
     * @param {Frame} frame
     * @param {number} index
     * @param {number} x
     * @param {number} y
     */
    distance({ columns }, index, x, y) {
        const { box } = this;
        if (this.replay.shape === "boxes")
            return Math.hypot(Math.max(box[0] - x, 0, x - box[3]), Math.max(box[1] - y, 0, y - box[4]));
        const [toX, toY] = [x - columns[0][index], y - columns[1][index]];
        if (this.replay.shape === "spheres") return Math.max(0, Math.hypot(toX, toY) - columns[3][index]);
        const [alongX, alongY] = [columns[2][index] - columns[0][index], columns[3][index] - columns[1][index]];
        const t = Math.max(0, Math.min(1, (toX * alongX + toY * alongY) / (alongX ** 2 + alongY ** 2) || 0));
        return Math.hypot(toX - t * alongX, toY - t * alongY);
    }

    /**
     * The index of the object nearest to a pixel, the smallest of several; or -1.
     * @param {Picture} picture
     * @param {number} pixelX
     * @param {number} pixelY
     */
    pick({ frame, colours }, pixelX, pixelY) {
        const { box } = this;
        const { scale } = this.camera;
        const [originX, originY] = this.camera.project([0, 0, 0]);
        let best = { index: -1, distance: CLICK_REACH / scale, size: Infinity };
        for (let index = 0; index < frame.ids.length; index++) {
            if (!colours[STATE_OF_EVENTS[frame.eventBits[index]]] || !this.replay.drawnBounds(frame, index, box))
                continue;
            const distance = this.distance(frame, index, (pixelX - originX) / scale, (originY - pixelY) / scale);
            const size = box[3] - box[0] + box[4] - box[1];
            if (distance < best.distance || (distance === best.distance && size < best.size))
                best = { index, distance, size };
        }
        return best.index;
    }
}
