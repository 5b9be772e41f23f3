// Mouse, pen and touch on the canvas: drag, pinch, wheel and click.
"use strict";

/** A press that moves fewer pixels than this is a click. */
const CLICK_SLACK = 5;

const RADIANS_PER_PIXEL = 0.008;

/** The logarithm of the zoom for a wheel's pixel, line and page. */
const WHEEL_STEPS = [0.0015, 0.05, 0.5];

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {{moved: () => void, clicked: (x: number, y: number) => void}} listener
 */
function watchGestures(canvas, camera, { moved, clicked }) {
    /** @type {Map<number, {x: number, y: number}>} */
    const pressed = new Map();
    let travel = 0;

    canvas.addEventListener("pointerdown", (event) => {
        canvas.setPointerCapture(event.pointerId);
        pressed.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
        travel = pressed.size > 1 || event.button !== 0 ? Infinity : 0;
    });
    canvas.addEventListener("pointermove", (event) => {
        const from = pressed.get(event.pointerId);
        if (!from) return;
        const to = { x: event.offsetX, y: event.offsetY };
        const [x, y] = [to.x - from.x, to.y - from.y];
        const other = [...pressed.values()].find((pointer) => pointer !== from);
        travel += Math.hypot(x, y);
        if (travel < CLICK_SLACK) return;
        pressed.set(event.pointerId, to);
        if (other) {
            const [before, after] = [from, to].map((end) => Math.hypot(end.x - other.x, end.y - other.y) || 1);
            camera.pan(x / 2, y / 2);
            camera.magnify(after / before, (to.x + other.x) / 2, (to.y + other.y) / 2);
        } else if (camera.replay.facts.dimensions === 2 || event.shiftKey || event.buttons > 1) {
            camera.pan(x, y);
        } else {
            camera.orbit(-x * RADIANS_PER_PIXEL, y * RADIANS_PER_PIXEL);
        }
        moved();
    });
    canvas.addEventListener("pointerup", (event) => {
        if (pressed.delete(event.pointerId) && travel < CLICK_SLACK) clicked(event.offsetX, event.offsetY);
    });
    canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener(
        "wheel",
        (event) => {
            event.preventDefault();
            camera.magnify(Math.exp(-event.deltaY * WHEEL_STEPS[event.deltaMode]), event.offsetX, event.offsetY);
            moved();
        },
        { passive: false },
    );
}
