// Draws a 2D scene. Shapes are translucent, so that overlaps show. Rectangles and circles are blended into pixels
// here, since a canvas without a GPU is too slow at thousands of them. The canvas draws the other shapes on top.
"use strict";

/** In canvas pixels: no shape is drawn with a smaller half size. */
const LEAST_HALF_SIZE = 0.75;

/** Out of 256: how much a shape covers what is behind it, along its rim and inside. */
const RIM_COVER = 240;
const INNER_COVER = 165;

/** @param {Kind} kind */
const isBlended = (kind) => kind === "box" || kind === "sphere";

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
     * Calls back with each object of those kinds that is shown, the most notable states last. Its bounds are in this.box.
     * @param {Picture} picture
     * @param {(kind: Kind) => boolean} wanted
     * @param {(colour: string) => (index: number) => void} visitorFor called once for each state
     */
    forEach({ frame, states, colours }, wanted, visitorFor) {
        const { replay, box } = this;
        for (let state = STATES.length - 1; state >= 0; state--) {
            const colour = colours[state];
            if (!colour || !replay.kinds.some(wanted)) continue;
            const visit = visitorFor(colour);
            for (let index = 0; index < frame.ids.length; index++) {
                if (states[frame.marks[index]] !== state || !wanted(replay.kindOf(frame, index))) continue;
                if (replay.drawnBounds(frame, index, box)) visit(index);
            }
        }
    }

    /**
     * @param {CanvasRenderingContext2D} context
     * @param {Picture} picture
     */
    draw(context, picture) {
        const { replay } = this;
        const { frame, background } = picture;
        const { width, height } = context.canvas;
        if (width !== this.image.width || height !== this.image.height) {
            this.image = new ImageData(width, height);
            this.pixels = new Int32Array(this.image.data.buffer);
        }
        const origin = this.camera.project([0, 0, 0]);
        const { scale } = this.camera;
        const placing = Float64Array.of(...origin, scale, 1).map((length) => (length * width) / this.camera.width);
        this.pixels.fill(pixelColour(background));
        this.forEach(picture, isBlended, (colour) => {
            const pixel = pixelColour(colour);
            return (index) => this.blendShape(placing, pixel, replay.kindOf(frame, index) === "sphere");
        });
        context.putImageData(this.image, 0, 0);
        this.forEach(
            picture,
            (kind) => !isBlended(kind),
            (colour) => {
                context.strokeStyle = colour;
                context.fillStyle = colour + INNER_COVER.toString(16);
                return (index) =>
                    this.drawHull(context, replay.hullOf(frame, index, this.box), frame.ids.length > CROWD);
            },
        );
    }

    /**
     * @param {CanvasRenderingContext2D} context
     * @param {Hull} hull
     * @param {boolean} crowded
     */
    drawHull(context, hull, crowded) {
        context.beginPath();
        const hasArea = hull.trace(context, this.camera) && (hull.count > 2 || hull.radius > 0);
        if (hasArea) context.fill();
        context.lineWidth = crowded || hasArea ? 1 : 3;
        context.stroke();
    }

    /**
     * Draws the object in this.box, by each pixel's distance from its edge.
     * @param {Float64Array} placing in canvas pixels: the origin's x and y, a unit of the scene, and the rim's width
     * @param {number} colour
     * @param {boolean} round
     */
    blendShape(placing, colour, round) {
        const { box, pixels } = this;
        const { width, height } = this.image;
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
     * The index of the object nearest to a pixel, the smallest of several; or -1.
     * @param {Picture} picture
     * @param {number} pixelX
     * @param {number} pixelY
     */
    pick({ frame, states, colours }, pixelX, pixelY) {
        const { box } = this;
        const { scale } = this.camera;
        const [originX, originY] = this.camera.project([0, 0, 0]);
        let best = { index: -1, distance: CLICK_REACH / scale, size: Infinity };
        for (let index = 0; index < frame.ids.length; index++) {
            if (!colours[states[frame.marks[index]]] || !this.replay.drawnBounds(frame, index, box)) continue;
            const distance = this.replay
                .hullOf(frame, index, box)
                .distance((pixelX - originX) / scale, (originY - pixelY) / scale);
            const size = box[3] - box[0] + box[4] - box[1];
            if (distance < best.distance || (distance === best.distance && size < best.size))
                best = { index, distance, size };
        }
        return best.index;
    }
}
