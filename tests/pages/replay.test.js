import assert from "node:assert/strict";
import { after, test } from "node:test";
import { PHONE, assertFitsWidth, browser, texts, withPage } from "./browser.js";
import { attempt, run, save } from "./program.js";

after(() => browser.close());

/** 7 rests in the middle of the scene. 4000000000 comes near, enters, stays, and is removed. 9 is always alone. */
function story(name, header, shapeAt) {
    const rows = [4, 1.5, 1.25, null].flatMap((x, frame) => [
        `${frame},9,0,${shapeAt(-4)}`,
        `${frame},7,3,${shapeAt(0)}`,
        ...(x === null ? [] : [`${frame},4000000000,0,${shapeAt(x)}`]),
    ]);
    return save(name, [`frame,id,layer,${header}`, ...rows, ""].join("\n"));
}

const stories = {
    boxes: story("boxes.csv", "min_x,min_y,min_z,max_x,max_y,max_z", (x) => [x - 1, -1, -1, x + 1, 1, 1]),
    rectangles: story("rectangles.csv", "min_x,min_y,max_x,max_y", (x) => [x - 1, -1, x + 1, 1]),
    spheres: story("spheres.csv", "x,y,z,radius", (x) => [x, 0, 0, 1]),
    circles: story("circles.csv", "x,y,radius", (x) => [x, 0, 1]),
    segments: story("segments.csv", "x0,y0,x1,y1", (x) => [x - 1, 0, x + 1, 0]),
};

/** Waits until what was asked for is on the screen. */
const drawn = (page) =>
    page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

async function press(page, selector) {
    await page.click(selector);
    await drawn(page);
}

/** The colours that cover a fair part of the canvas, the share that is not blank, and where that part's middle is. */
const look = (page) =>
    page.evaluate(() => {
        const view = document.getElementById("view");
        const copy = new OffscreenCanvas(view.width, view.height).getContext("2d");
        copy.drawImage(view, 0, 0);
        const { data } = copy.getImageData(0, 0, view.width, view.height);
        const counts = { enter: 0, stay: 0, exit: 0 };
        let [covered, sumX] = [0, 0];
        for (let at = 0; at < data.length; at += 4) {
            const [red, green, blue] = [data[at], data[at + 1], data[at + 2]];
            if (Math.max(red, green, blue) - Math.min(red, green, blue) < 50) continue;
            counts[blue > red ? "stay" : green > blue ? "enter" : "exit"]++;
            covered++;
            sumX += (at / 4) % view.width;
        }
        return { colours: Object.keys(counts).filter((kind) => counts[kind] > 100), covered, x: sumX / covered };
    });

async function inspected(page) {
    await drawn(page);
    const values = await texts(page, "#inspector dd");
    return Object.fromEntries((await texts(page, "#inspector dt")).map((name, index) => [name, values[index]]));
}

for (const [shape, file] of Object.entries(stories)) {
    test(`${shape} are coloured by their events, and a click tells an object's id, layer and pairs`, () =>
        withPage(["replay", file], {}, async (page) => {
            await press(page, "#view");
            const { id, layer, pairs } = await inspected(page);
            assert.deepEqual([id, layer, pairs], ["7", "3", "none"]);
            assert.deepEqual((await look(page)).colours, []);
            for (const event of ["enter", "stay", "exit"]) {
                await page.getByLabel("Object id").fill("");
                await press(page, "#forward");
                assert.deepEqual((await look(page)).colours, [event]);
                await page.getByLabel("Object id").fill("7");
                assert.equal((await inspected(page))[event], "4000000000");
                assert.deepEqual(await texts(page, `#plots [name=${event}]`), ["1"]);
            }
            await press(page, ".partners button");
            assert.deepEqual(await inspected(page), { id: "4000000000", shape: "not in this frame", exit: "7" });
        }));
}

test("play, pause, step, scrub and the keys all move through the frames", () =>
    withPage(["replay", "uniform-2d", "--count=200", "--frames=100"], {}, async (page) => {
        const frame = async () => (await drawn(page), Number((await page.textContent("#position")).split(" ")[1]));
        await page.locator("#scrub").fill("40");
        assert.equal(await frame(), 40);
        await page.keyboard.press("ArrowRight");
        assert.equal(await frame(), 41);
        await page.click("#back");
        assert.equal(await frame(), 40);
        const plot = page.locator(".plot svg").first();
        await plot.click({ position: { x: (await plot.boundingBox()).width * 0.755, y: 20 } });
        assert.equal(await frame(), 75);

        await page.click("#play");
        await page.getByText(/\d+ frames\/s/).waitFor();
        await page.getByRole("button", { name: "Pause" }).click();
        const paused = await frame();
        await page.waitForTimeout(100);
        assert.equal(await frame(), paused);
    }));

test("the view orbits, pans, zooms and resets, and the legend hides objects", () =>
    withPage(["replay", stories.boxes], {}, async (page) => {
        await press(page, "#forward");
        const first = await look(page);
        const drag = async (pixels) => {
            await page.mouse.move(300, 300);
            await page.mouse.down();
            await page.mouse.move(300 + pixels, 300, { steps: 2 });
            await page.mouse.up();
            await drawn(page);
        };
        await drag(390); // half a turn takes the pair to the other side
        assert.ok((await look(page)).x < first.x - 50);
        await press(page, "#reset");
        await page.keyboard.down("Shift");
        await drag(80);
        assert.ok(Math.abs((await look(page)).x - first.x - 80) < 3);
        await page.mouse.wheel(0, 462); // half the size
        await page.waitForTimeout(100);
        await drawn(page);
        assert.ok(Math.abs((await look(page)).covered / first.covered - 0.25) < 0.03);
        await page.keyboard.up("Shift");
        await press(page, "#legend [name=enter]");
        assert.deepEqual((await look(page)).colours, []);
    }));

test("an object that is too small to see can be zoomed to", () =>
    withPage(["replay", save("far.csv", "x,y,radius\n0,0,1\n1,0,1\n90000,0,1\n")], {}, async (page) => {
        await page.getByLabel("Object id").fill("1");
        await drawn(page);
        assert.deepEqual((await look(page)).colours, []);
        await press(page, "#approach");
        assert.deepEqual((await look(page)).colours, ["enter"]);
    }));

test("the page holds the very floats of the scene, and the very events that the events command lists", () => {
    const scene = ["fountain", "--count=300", "--frames=40"];
    const lines = (text) =>
        text
            .trim()
            .split(/\r?\n/)
            .filter((line) => /^\d/.test(line));
    const generated = run("generate", ...scene);
    const columns = generated.match(/^.*min_x.*$/m)[0].split(",");
    const heights = lines(generated).map((line) => Math.fround(line.split(",")[columns.indexOf("max_y")]));
    return withPage(["replay", ...scene], {}, async (page) => {
        const held = await page.evaluate(() => {
            const { frames } = new Replay(pageData());
            const eventsOf = (frame, kind) =>
                [...frame.ids].flatMap((a) =>
                    partnersOf(frame[kind], a)
                        .filter((b) => a < b)
                        .map((b) => `${frame.number},${kind},${a},${b}`),
                );
            return {
                heights: frames.flatMap((frame) => [...frame.columns[4]]),
                events: frames.flatMap((frame) => EVENT_KINDS.flatMap((kind) => eventsOf(frame, kind))),
            };
        });
        assert.deepEqual(held.heights, heights);
        assert.ok(held.events.length > 100);
        assert.deepEqual(held.events.sort(), lines(run("events", ...scene)).sort());
    });
});

test("10,000 objects play by themselves on a phone", () =>
    withPage(
        ["replay", "uniform", "--count=10000", "--frames=10"],
        { ...PHONE, reducedMotion: "no-preference" },
        async (page) => {
            await page.getByText(/\d+ frames\/s/).waitFor();
            assert.ok((await look(page)).covered > 10000);
            assert.ok(await page.locator("#cuts").isHidden());
            await assertFitsWidth(page);
        },
    ));

test("input past a limit is cut, and the page says so", async () => {
    await withPage(["replay", "uniform", "--count=100001", "--frames=1"], PHONE, async (page) => {
        assert.match(await page.textContent("#cuts"), /first 100,000 of 100,001 objects/);
    });
    await withPage(["replay", "approach", "--frames=3601"], {}, async (page) => {
        assert.match(await page.textContent("#cuts"), /first 3,600 of 3,601 frames/);
    });
});

test("endless and invalid boxes are handled, and a file's name stays text", () => {
    const name = "<img src=x><!--<script>.csv";
    save(name, "min_x,min_y,min_z,max_x,max_y,max_z\n0,0,0,1,1,1\n-inf,0,0,inf,0.5,0.5\nnan,0,0,1,1,1\n");
    return withPage(["replay", name], {}, async (page) => {
        await page.getByLabel("Object id").fill("2");
        assert.equal((await inspected(page)).shape, "invalid, so it hits nothing");
        assert.deepEqual((await look(page)).colours, ["enter"]);
        assert.equal(await page.textContent("#name"), name);
    });
});

test("lines cannot be replayed, and the message says so", () => {
    const { status, stderr } = attempt("replay", save("equations.csv", "a,b,c\n1,1,2\n"), "-o", "lines.html");
    assert.equal(status, 2);
    assert.match(stderr, /equations.csv holds lines/);
});
