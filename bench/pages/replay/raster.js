// Shapes into pixels, with a depth buffer, by casting a ray through each pixel. It needs no GPU, so the
// page plays the same on a virtual machine or over a remote desktop.
"use strict";

/** The brightness, out of 256, of a box's faces across x, y and z, and of its edges. */
const FACE_LIGHT = [176, 256, 216];
const EDGE_LIGHT = 130;

/** Pixels are grouped into square tiles of 2 to this power, so that a hidden object is dropped after a few tests. */
const TILE_SHIFT = 3;

/**
 * @param {number} colour
 * @param {number} light from 0 to 256
 */
const lit = (colour, light) => blend(0, colour, light);

/**
 * The brightness of a surface, lit from the upper left.
 * @param {number} across the surface's unit normal: to the right,
 * @param {number} down downwards,
 * @param {number} towards and towards the viewer
 */
const lightOn = (across, down, towards) => (156 + 100 * (0.8 * towards - 0.36 * across - 0.48 * down)) | 0;

/** In raster pixels: nothing round is drawn with a smaller radius, so that it always covers a pixel. */
const LEAST_RADIUS = 0.8;

/** Positions are in this raster's pixels from the camera's centre, along the scene's axes. */
class Raster {
    /** The selected rectangle of pixels, its ends included. */
    left = 0;
    right = 0;
    top = 0;
    bottom = 0;
    /** Scratch space: for each edge of a face, the line whose value at a pixel is its distance from the edge. */
    edges = new Float64Array(12);

    /**
     * @param {number} width
     * @param {number} height
     */
    constructor(width, height) {
        this.width = width;
        this.height = height;
        this.image = new ImageData(width, height);
        this.pixels = new Int32Array(this.image.data.buffer);
        this.depths = new Float32Array(width * height);
        /** The object's index at each pixel that is not blank. */
        this.owners = new Int32Array(width * height);
        this.tileColumns = (width >> TILE_SHIFT) + 1;
        const tiles = this.tileColumns * ((height >> TILE_SHIFT) + 1);
        /** For each tile, how many of its pixels are drawn, and a depth that none of those is behind. */
        this.tileFill = new Uint8Array(tiles);
        this.tileDepths = new Float32Array(tiles);
        /** For each axis of the scene: how a ray's entry into a slab changes with x and with y, 1 / forward, |forward|. */
        this.slopes = new Float64Array(12);
    }

    /** @param {Camera} camera */
    clear({ right, up, forward }) {
        this.pixels.fill(0);
        this.depths.fill(Infinity);
        this.tileFill.fill(0);
        this.tileDepths.fill(-Infinity);
        for (const axis of [0, 1, 2]) {
            const along = Math.abs(forward[axis]) < 1e-6 ? 1e-6 : forward[axis];
            this.slopes.set([-right[axis] / along, up[axis] / along, 1 / along, Math.abs(along)], 4 * axis);
        }
    }

    /**
     * Selects a rectangle, and returns whether anything in it at that depth could be seen.
     * @param {number} x of its middle, from the middle of the raster
     * @param {number} y
     * @param {number} halfWidth
     * @param {number} halfHeight
     * @param {number} nearest
     */
    select(x, y, halfWidth, halfHeight, nearest) {
        const left = Math.max(0, Math.ceil(this.width / 2 + x - halfWidth));
        const right = Math.min(this.width - 1, Math.floor(this.width / 2 + x + halfWidth));
        const top = Math.max(0, Math.ceil(this.height / 2 + y - halfHeight));
        const bottom = Math.min(this.height - 1, Math.floor(this.height / 2 + y + halfHeight));
        if (!(left <= right && top <= bottom)) return false;
        this.left = left | 0;
        this.right = right | 0;
        this.top = top | 0;
        this.bottom = bottom | 0;
        for (let row = top >> TILE_SHIFT; row <= bottom >> TILE_SHIFT; row++) {
            for (let column = left >> TILE_SHIFT; column <= right >> TILE_SHIFT; column++) {
                const tile = row * this.tileColumns + column;
                if (this.tileFill[tile] < 1 << (2 * TILE_SHIFT) || this.tileDepths[tile] > nearest) return true;
            }
        }
        return false;
    }

    /**
     * @param {number} x
     * @param {number} y
     * @param {number} depth
     * @param {number} colour
     * @param {number} owner
     */
    put(x, y, depth, colour, owner) {
        const pixel = y * this.width + x;
        if (this.pixels[pixel] === 0) {
            const tile = (y >> TILE_SHIFT) * this.tileColumns + (x >> TILE_SHIFT);
            this.tileFill[tile]++;
            if (depth > this.tileDepths[tile]) this.tileDepths[tile] = depth;
        }
        this.depths[pixel] = depth;
        this.pixels[pixel] = colour;
        this.owners[pixel] = owner;
    }

    /**
     * A ray is in the box from its last entry into the three slabs until its first exit.
     * @param {Float64Array} shape the centre, then the half sizes
     * @param {number} nearest
     * @param {number} edge the width of the dark line along each edge
     * @param {number} colour
     * @param {number} owner
     */
    box(shape, nearest, edge, colour, owner) {
        const { slopes, depths, width, left, right, top, bottom } = this;
        const reachX = shape[3] / slopes[3];
        const reachY = shape[4] / slopes[7];
        const reachZ = shape[5] / slopes[11];
        const edgeX = edge / slopes[3];
        const edgeY = edge / slopes[7];
        const edgeZ = edge / slopes[11];
        const stepX = slopes[0];
        const stepY = slopes[4];
        const stepZ = slopes[8];
        for (let y = top; y <= bottom; y++) {
            const down = y - this.height / 2;
            const rowX = shape[0] * slopes[2] + down * slopes[1] - (width / 2) * stepX;
            const rowY = shape[1] * slopes[6] + down * slopes[5] - (width / 2) * stepY;
            const rowZ = shape[2] * slopes[10] + down * slopes[9] - (width / 2) * stepZ;
            for (let x = left, pixel = y * width + left; x <= right; x++, pixel++) {
                if (depths[pixel] <= nearest) continue;
                // The depths at which the ray crosses the middle of each slab.
                const middleX = rowX + x * stepX;
                const middleY = rowY + x * stepY;
                const middleZ = rowZ + x * stepZ;
                let depth = middleX - reachX;
                let face = 0;
                if (middleY - reachY > depth) {
                    depth = middleY - reachY;
                    face = 1;
                }
                if (middleZ - reachZ > depth) {
                    depth = middleZ - reachZ;
                    face = 2;
                }
                if (depth > middleX + reachX || depth > middleY + reachY || depth > middleZ + reachZ) continue;
                if (depth >= depths[pixel]) continue;
                const onEdge =
                    (face !== 0 && Math.abs(depth - middleX) > reachX - edgeX) ||
                    (face !== 1 && Math.abs(depth - middleY) > reachY - edgeY) ||
                    (face !== 2 && Math.abs(depth - middleZ) > reachZ - edgeZ);
                this.put(x, y, depth, lit(colour, onEdge ? EDGE_LIGHT : FACE_LIGHT[face]), owner);
            }
        }
    }

    /**
     * @param {number} centreX from the middle of the raster
     * @param {number} centreY
     * @param {number} radius
     * @param {number} nearest
     * @param {number} colour
     * @param {number} owner
     */
    sphere(centreX, centreY, radius, nearest, colour, owner) {
        const { depths, width, left, right, top, bottom } = this;
        const inverse = 1 / radius;
        for (let y = top; y <= bottom; y++) {
            const down = (y - this.height / 2 - centreY) * inverse;
            for (let x = left, pixel = y * width + left; x <= right; x++, pixel++) {
                if (depths[pixel] <= nearest) continue;
                const across = (x - width / 2 - centreX) * inverse;
                const squared = 1 - across * across - down * down;
                if (squared < 0) continue;
                const towards = Math.sqrt(squared);
                const depth = nearest + radius * (1 - towards);
                if (depth >= depths[pixel]) continue;
                this.put(x, y, depth, lit(colour, lightOn(across, down, towards)), owner);
            }
        }
    }

    /**
     * Selects the rectangle around some points, and returns whether anything of them could be seen.
     * @param {Float64Array} points x, y and depth of each
     * @param {number} count
     * @param {number} radius
     */
    selectAround(points, count, radius) {
        let [left, right, top, bottom, nearest] = [Infinity, -Infinity, Infinity, -Infinity, Infinity];
        for (let at = 0; at < 3 * count; at += 3) {
            left = Math.min(left, points[at]);
            right = Math.max(right, points[at]);
            top = Math.min(top, points[at + 1]);
            bottom = Math.max(bottom, points[at + 1]);
            nearest = Math.min(nearest, points[at + 2]);
        }
        const [halfWidth, halfHeight] = [(right - left) / 2, (bottom - top) / 2];
        return this.select(
            left + halfWidth,
            top + halfHeight,
            halfWidth + radius,
            halfHeight + radius,
            nearest - radius,
        );
    }

    /**
     * A capsule is the spheres along its axis. Each pixel shows the one whose surface is nearest there.
     * @param {Float64Array} points x, y and depth of each
     * @param {number} from the index of one end's x
     * @param {number} to
     * @param {number} radius
     * @param {number} colour
     * @param {number} owner
     */
    capsule(points, from, to, radius, colour, owner) {
        const { depths, width, left, right, top, bottom } = this;
        const alongX = points[to] - points[from] || 1e-3;
        const alongY = points[to + 1] - points[from + 1];
        const alongZ = points[to + 2] - points[from + 2];
        const length = Math.hypot(alongX, alongY);
        const tilt = alongZ / (length * Math.hypot(length, alongZ));
        // In each row, only the pixels within this reach of the axis can be covered.
        const reach = (radius * length) / Math.abs(alongY);
        for (let y = top; y <= bottom; y++) {
            const toY = y - this.height / 2 - points[from + 1];
            const crossing = width / 2 + points[from] + (toY * alongX) / alongY;
            const last = crossing + reach < right ? crossing + reach : right;
            for (let x = crossing - reach > left ? Math.ceil(crossing - reach) : left; x <= last; x++) {
                const toX = x - width / 2 - points[from];
                const halfChord = Math.sqrt(radius ** 2 - ((toX * alongY - toY * alongX) / length) ** 2);
                const t = Math.max(0, Math.min(1, (toX * alongX + toY * alongY) / length ** 2 - tilt * halfChord));
                const across = (toX - t * alongX) / radius;
                const down = (toY - t * alongY) / radius;
                const towards = Math.sqrt(1 - across * across - down * down);
                const depth = points[from + 2] + t * alongZ - radius * towards;
                if (depth < depths[y * width + x])
                    this.put(x, y, depth, lit(colour, lightOn(across, down, towards)), owner);
            }
        }
    }

    /**
     * A flat convex face. One that is too thin to cover pixels is drawn as its edges.
     * @param {Float64Array} points x, y and depth of each
     * @param {number[]} corners the points around it
     * @param {number} colour
     * @param {number} owner
     */
    face(points, corners, colour, owner) {
        const { depths, width, edges } = this;
        // The normal is the sum of the cross products of neighbouring corners, and its z is twice the area.
        let [normalX, normalY, normalZ, perimeter] = [0, 0, 0, 0];
        const first = 3 * corners[0];
        for (let edge = 0; edge < corners.length; edge++) {
            const [from, to] = [3 * corners[edge], 3 * corners[(edge + 1) % corners.length]];
            const [x, y, z] = [
                points[from] - points[first],
                points[from + 1] - points[first + 1],
                points[from + 2] - points[first + 2],
            ];
            const [alongX, alongY, alongZ] = [
                points[to] - points[from],
                points[to + 1] - points[from + 1],
                points[to + 2] - points[from + 2],
            ];
            normalX += y * alongZ - z * alongY;
            normalY += z * alongX - x * alongZ;
            normalZ += x * alongY - y * alongX;
            const length = Math.hypot(alongX, alongY) || 1e-9;
            perimeter += length;
            edges[3 * edge] = -alongY / length;
            edges[3 * edge + 1] = alongX / length;
            edges[3 * edge + 2] = (alongY * points[from] - alongX * points[from + 1]) / length;
        }
        if (Math.abs(normalZ) < perimeter / 2) {
            corners.forEach((corner, at) =>
                this.capsule(points, 3 * corner, 3 * corners[(at + 1) % corners.length], LEAST_RADIUS, colour, owner),
            );
            return;
        }
        const side = Math.sign(normalZ);
        const unit = side / Math.hypot(normalX, normalY, normalZ);
        const inner = lit(colour, lightOn(-normalX * unit, -normalY * unit, normalZ * unit));
        const rim = Math.abs(normalZ) > 4 * perimeter ? lit(colour, EDGE_LIGHT) : inner;
        for (let y = this.top; y <= this.bottom; y++) {
            const down = y - this.height / 2;
            for (let x = this.left; x <= this.right; x++) {
                const across = x - width / 2;
                let inside = Infinity;
                for (let at = 0; at < 3 * corners.length && inside >= 0; at += 3)
                    inside = Math.min(inside, side * (edges[at] * across + edges[at + 1] * down + edges[at + 2]));
                if (inside < 0) continue;
                const depth =
                    points[first + 2] -
                    (normalX * (across - points[first]) + normalY * (down - points[first + 1])) / normalZ;
                if (depth < depths[y * width + x]) this.put(x, y, depth, inside < 0.7 ? rim : inner, owner);
            }
        }
    }
}
