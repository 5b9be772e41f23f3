// The player: time, the controls, and when to draw.
"use strict";

/** The frame rate is the mean over this many drawn frames. */
const RATE_WINDOW = 30;

/** Milliseconds without a change before the picture is drawn again at its finest. */
const REFINE_DELAY = 150;

/** After a longer wait, in milliseconds, the tab was hidden, and the replay does not jump ahead. */
const LONGEST_TICK = 250;

/** While it plays, the view is fitted to the scene only this often, in milliseconds, which leaves more time to draw. */
const FIT_INTERVAL = 200;

const ZOOM_STEP = 1.5;

/** A view that is zoomed to an object is this many times its size. */
const SURROUNDINGS = 8;

/** A replay that is over in fewer seconds would flash. It opens paused and slowed down, and does not loop that fast. */
const SHORTEST_LOOP = 1;

class Player {
    /** In frames; the whole part is the frame on show. */
    position = 0;
    playing = false;
    /** Whether the picture is out of date. */
    stale = true;
    lastTick = 0;
    request = 0;
    refineTimer = 0;
    /** Which frame the view was last fitted to, and when. */
    fitted = { index: -1, time: -Infinity };
    /** @type {number[]} when the latest frames were drawn */
    drawTimes = [];
    scrubber = byId("scrub", HTMLInputElement);
    frameField = byId("frame", HTMLInputElement);
    speedMenu = byId("speed", HTMLSelectElement);

    /** @param {Replay} replay */
    constructor(replay) {
        this.replay = replay;
        this.stage = new Stage(replay, byId("view", HTMLCanvasElement));
        this.legend = new Legend(() => this.refresh());
        this.inspector = new Inspector(replay, () => this.refresh());
        this.panel = new FramePanel(replay, this.inspector);
        this.plots = makePlots(replay, (index) => this.seek(index));
        this.scrubber.max = String(replay.frames.length - 1);
    }

    get index() {
        return Math.floor(this.position);
    }

    /** @param {number} speed */
    loopsAt(speed) {
        return this.replay.frames.length / (this.replay.facts.frameRate * speed) >= SHORTEST_LOOP;
    }

    /** @param {boolean} playing */
    setPlaying(playing) {
        this.playing = playing && this.replay.frames.length > 1;
        if (this.playing && this.index === this.replay.frames.length - 1) this.position = 0;
        this.lastTick = 0;
        this.drawTimes = [];
        byId("play", HTMLElement).textContent = this.playing ? "Pause" : "Play";
        byId("rate", HTMLOutputElement).value = "";
        this.refresh();
    }

    /** @param {number} index */
    seek(index) {
        this.position = Math.max(0, Math.min(this.replay.frames.length - 1, index));
        this.setPlaying(false);
    }

    /** @param {number} number goes to the first frame from that number on, since numbers may have gaps */
    seekNumber(number) {
        const index = this.replay.facts.numbers.findIndex((each) => each >= number);
        if (!Number.isNaN(number)) this.seek(index < 0 ? Infinity : index);
    }

    refresh() {
        this.stale = true;
        this.request ||= requestAnimationFrame((now) => this.tick(now));
    }

    /** @param {number} now */
    tick(now) {
        this.request = this.playing ? requestAnimationFrame((next) => this.tick(next)) : 0;
        if (this.playing) this.advance(now);
        if (!this.stale) return;
        this.stale = false;
        this.draw(false);
        if (this.playing) this.countFrame(now);
        clearTimeout(this.refineTimer);
        if (!this.playing) this.refineTimer = setTimeout(() => this.draw(true), REFINE_DELAY);
    }

    /** @param {number} now */
    advance(now) {
        const { frames, facts } = this.replay;
        const before = this.index;
        const seconds = this.lastTick ? Math.min(now - this.lastTick, LONGEST_TICK) / 1000 : 0;
        const speed = Number(this.speedMenu.value);
        // Starting in the middle of a frame keeps a display of the replay's own rate from skipping and repeating.
        if (!this.lastTick) this.position = before + 0.5;
        const position = this.position + seconds * facts.frameRate * speed;
        if (position >= frames.length && !this.loopsAt(speed)) return this.seek(Infinity);
        this.position = position % frames.length;
        this.lastTick = now;
        this.stale ||= this.index !== before;
    }

    /** @param {number} now */
    countFrame(now) {
        this.drawTimes = [...this.drawTimes.slice(-RATE_WINDOW), now];
        const rate = (1000 * (this.drawTimes.length - 1)) / (now - this.drawTimes[0]);
        if (rate > 0) byId("rate", HTMLOutputElement).value = `${Math.round(rate)} frames/s`;
    }

    /** @returns {Float64Array | null} the bounds of the inspected object, if it is drawn */
    inspectedBox() {
        const { inspected } = this.inspector;
        const box = new Float64Array(6);
        return inspected && inspected.index >= 0 && this.replay.drawnBounds(inspected.frame, inspected.index, box)
            ? box
            : null;
    }

    approach() {
        const box = this.inspectedBox();
        if (box) this.stage.camera.approach(box, SURROUNDINGS);
    }

    /** @param {Frame} frame */
    fitView(frame) {
        const time = performance.now();
        if (frame.index === this.fitted.index || (this.playing && time - this.fitted.time < FIT_INTERVAL)) return;
        this.fitted = { index: frame.index, time };
        if (this.replay.measure(frame, false)) this.stage.camera.fit();
        const { strays } = this.replay;
        Object.assign(byId("show-all", HTMLElement), {
            textContent: `Show ${formatCount(strays)} far away`,
            hidden: !strays,
        });
    }

    resetView() {
        this.replay.measure(this.replay.shown, true);
        this.stage.camera.reset();
    }

    /** @param {boolean} still */
    draw(still) {
        const { numbers } = this.replay.facts;
        const frame = this.replay.seek(this.index);
        this.fitView(frame);
        this.stage.draw(frame, this.legend, this.inspector.show(frame), still);
        this.legend.show(frame);
        this.panel.show(this.index);
        byId("approach", HTMLElement).hidden = !this.inspectedBox();
        for (const plot of this.plots) plot.show(this.index);
        this.scrubber.valueAsNumber = this.index;
        if (document.activeElement !== this.frameField) this.frameField.valueAsNumber = numbers[this.index];
        byId("last-frame", HTMLElement).textContent = `/ ${numbers.at(-1)}`;
    }
}

/** @param {Replay} replay */
function describeReplay({ facts, frames, kinds }) {
    const objects = largest(facts.measures.objects.values);
    const cuts = [
        objects > facts.maxObjects &&
            `Only the first ${formatCount(facts.maxObjects)} of ${formatCount(objects)} objects are drawn; all were stepped and counted.`,
        facts.nextNumber !== undefined &&
            `The page reached its size limit. For the next frames, make another with --first-frame ${facts.nextNumber}.`,
        facts.maxPairs &&
            `An object's list of pairs may be incomplete: a frame keeps ${formatCount(facts.maxPairs)} of each event.`,
    ].filter(Boolean);
    const plurals = {
        box: ["rectangles", "boxes"],
        sphere: ["circles", "spheres"],
        segment: ["segments", "segments"],
        capsule: ["capsules", "capsules"],
        oriented_box: ["oriented rectangles", "oriented boxes"],
        triangle: ["triangles", "triangles"],
    };
    const shapes = kinds.map((kind) => plurals[kind][facts.dimensions - 2]).join(", ");
    const share = frames.length < facts.sceneFrames ? `${formatCount(frames.length)} of ` : "";
    document.title = `carom replay: ${facts.name}`;
    byId("name", HTMLElement).textContent = facts.name;
    byId("summary", HTMLElement).textContent =
        `${facts.dimensions}D ${shapes} · ${plural(objects, "object")} · ${share}${plural(facts.sceneFrames, "frame")} · stepped on ${facts.target}`;
    const [pan, zoom] = matchMedia("(pointer: coarse)").matches ? ["two fingers", "pinch"] : ["shift-drag", "scroll"];
    byId("hint", HTMLElement).textContent =
        `${facts.dimensions === 3 ? `Drag to orbit · ${pan}` : "Drag"} to pan · ${zoom} to zoom`;
    Object.assign(byId("cuts", HTMLElement), { textContent: cuts.join(" "), hidden: cuts.length === 0 });
}

/** @param {Player} player */
function connectControls(player) {
    const { camera } = player.stage;
    const { facts } = player.replay;
    /** @type {[id: string, key: string, action: () => void][]} */
    const controls = [
        ["play", " ", () => player.setPlaying(!player.playing)],
        ["back", "ArrowLeft", () => player.seek(player.index - 1)],
        ["forward", "ArrowRight", () => player.seek(player.index + 1)],
        ["slowest", "s", () => player.seek(facts.slowest)],
        ["fullest", "f", () => player.seek(peakOf(facts.measures.pairs.values, facts))],
        ["show-all", "a", () => camera.approach(player.replay.wholeExtent, 1.1)],
        ["zoom-in", "+", () => camera.magnify(ZOOM_STEP)],
        ["zoom-out", "-", () => camera.magnify(1 / ZOOM_STEP)],
        ["approach", "z", () => player.approach()],
        ["reset", "0", () => player.resetView()],
    ];
    const keys = new Map([["Escape", () => player.inspector.select(null)]]);
    for (const [id, key, action] of controls) {
        const button = byId(id, HTMLButtonElement);
        button.title = `${button.title} Key: ${key === " " ? "space" : key}`.trim();
        button.addEventListener("click", () => {
            action();
            player.refresh();
        });
        keys.set(key, () => button.click());
    }
    watchKeys(keys);
    player.frameField.addEventListener("focus", () => player.setPlaying(false));
    player.frameField.addEventListener("input", () => player.seekNumber(player.frameField.valueAsNumber));
    player.frameField.addEventListener("blur", () => player.refresh());
    player.scrubber.addEventListener("input", () => player.seek(player.scrubber.valueAsNumber));
    watchGestures(byId("view", HTMLCanvasElement), camera, {
        moved: () => player.refresh(),
        clicked: (x, y) => player.inspector.select(player.stage.pick(x, y)),
    });
}

async function startReplay() {
    const replay = await Replay.open(/** @type {ReplayJson} */ (pageData()));
    const player = new Player(replay);
    describeReplay(replay);
    byId("plots", HTMLElement).append(...player.plots.map((plot) => plot.element));
    byId("transport", HTMLElement).hidden = replay.frames.length === 1;
    connectControls(player);

    const fit = () => {
        player.stage.fit();
        player.draw(false);
        player.refresh();
    };
    new ResizeObserver(fit).observe(byId("view", HTMLCanvasElement));
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", fit);
    if (!player.loopsAt(1)) {
        const speeds = [...player.speedMenu.options].map((option) => Number(option.value));
        player.speedMenu.value = String(largest([speeds[0], ...speeds.filter((speed) => player.loopsAt(speed))]));
    }
    const opensPaused = replay.facts.framesBefore > 0 || !player.loopsAt(1);
    player.setPlaying(!opensPaused && !matchMedia("(prefers-reduced-motion: reduce)").matches);
}

startReplay().catch((error) => {
    Object.assign(byId("cuts", HTMLElement), {
        textContent: `This browser cannot play the page: ${error}`,
        hidden: false,
    });
    throw error;
});
