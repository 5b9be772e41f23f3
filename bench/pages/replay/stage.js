// The canvas: the view, with the inspected object on top.
"use strict";

class Stage {
    /** @type {Map<string, string>} the theme's colours, by the name of their CSS variable */
    theme = new Map();
    /** @type {Picture | null} */
    picture = null;

    /**
     * @param {Replay} replay
     * @param {HTMLCanvasElement} canvas
     */
    constructor(replay, canvas) {
        const context = canvas.getContext("2d", { alpha: false });
        if (!context) throw new Error("This browser cannot draw on a canvas");
        this.replay = replay;
        this.context = context;
        this.camera = new Camera(replay);
        this.view =
            replay.facts.dimensions === 3 ? new SolidView(replay, this.camera) : new FlatView(replay, this.camera);
    }

    /** Call it whenever the canvas's size or the theme may have changed. */
    fit() {
        const { canvas } = this.context;
        this.camera.width = Math.max(1, canvas.clientWidth);
        this.camera.height = Math.max(1, canvas.clientHeight);
        canvas.width = Math.round(this.camera.width * devicePixelRatio);
        canvas.height = Math.round(this.camera.height * devicePixelRatio);
        this.context.scale(devicePixelRatio, devicePixelRatio);
        this.theme.clear();
    }

    /** @param {string} name */
    colour(name) {
        const colour = this.theme.get(name) ?? getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
        this.theme.set(name, colour);
        return colour;
    }

    /**
     * @param {string} colour
     * @param {number} width
     */
    stroke(colour, width) {
        this.context.strokeStyle = this.colour(colour);
        this.context.lineWidth = width;
        this.context.stroke();
    }

    /**
     * @param {Frame} frame
     * @param {number} index
     * @param {number} width
     */
    highlight(frame, index, width) {
        const { context, camera } = this;
        const box = new Float64Array(6);
        if (!this.replay.drawnBounds(frame, index, box)) return;
        context.beginPath();
        this.replay.hullOf(frame, index, box).trace(context, camera);
        this.stroke("card", width + 2);
        this.stroke("text", width);
    }

    /**
     * @param {Frame} frame
     * @param {Legend} legend
     * @param {Inspection | null} inspected
     * @param {boolean} still
     */
    draw(frame, { shown, states }, inspected, still) {
        const { context } = this;
        const colours = STATES.map((state, index) => (shown[index] ? this.colour(state) : null));
        this.picture = { frame, states, colours, background: this.colour("card"), guides: this.colour("line"), still };
        context.lineCap = context.lineJoin = "round";
        this.view.draw(context, this.picture);
        if (!inspected) return;
        for (const id of inspected.partners.flatMap((ids) => ids.slice(0, MOST_PARTNERS_SHOWN)))
            if (frame.ids.includes(id)) this.highlight(frame, frame.ids.indexOf(id), 0.75);
        if (inspected.index >= 0) this.highlight(frame, inspected.index, 2);
    }

    /**
     * @param {number} x
     * @param {number} y
     * @returns {number | null} the id of the object at that pixel
     */
    pick(x, y) {
        return this.picture?.frame.ids[this.view.pick(this.picture, x, y)] ?? null;
    }
}
