import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { PHONE, assertFitsWidth, browser, texts, withFile, withPage as withAnyPage } from "./browser.js";
import { attempt, folder, run, save } from "./program.js";

after(() => browser.close());

/** The page unpacks its data after it has loaded. */
const onceReady = (check) => async (page) => {
    await page.locator("#summary:not(:empty)").waitFor();
    await drawn(page);
    await check(page);
};

const withPage = (command, options, check) => withAnyPage(command, options, onceReady(check));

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
    capsules: story("capsules.csv", "x0,y0,z0,x1,y1,z1,radius", (x) => [x, -1, -1, x, 1, 1, 1]),
    "2D capsules": story("stadiums.csv", "x0,y0,x1,y1,radius", (x) => [x, -1, x, 1, 1]),
    "oriented boxes": story("turned.csv", "x,y,z,hx,hy,hz,qx,qy,qz,qw", (x) => [x, 0, 0, 1, 1, 1, 1, 0, 0, 3]),
    "oriented rectangles": story("diamonds.csv", "x,y,hx,hy,angle_deg", (x) => [x, 0, 0.7, 0.7, 45]),
    triangles: story("triangles.csv", "x0,y0,z0,x1,y1,z1,x2,y2,z2", (x) => [x - 1, -1, 0, x + 1, -1, 0, x, 1, 0]),
    "2D triangles": story("flat.csv", "x0,y0,x1,y1,x2,y2", (x) => [x - 1, -1, x + 1, -1, x, 1]),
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
        const counts = { enter: 0, stay: 0, exit: 0, marked: 0 };
        let [covered, sumX] = [0, 0];
        for (let at = 0; at < data.length; at += 4) {
            const [red, green, blue] = [data[at], data[at + 1], data[at + 2]];
            if (Math.max(red, green, blue) - Math.min(red, green, blue) < 50) continue;
            counts[green > Math.max(red, blue) ? "marked" : blue > red ? "stay" : green > blue ? "enter" : "exit"]++;
            covered++;
            sumX += (at / 4) % view.width;
        }
        return { colours: Object.keys(counts).filter((kind) => counts[kind] > 100), covered, x: sumX / covered };
    });

async function frameShown(page) {
    await drawn(page);
    return Number(await page.inputValue("#frame"));
}

async function clickPlot(page, title, share) {
    const plot = page.getByRole("img", { name: title });
    await plot.click({ position: { x: (await plot.boundingBox()).width * share, y: 20 } });
}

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
        const frame = () => frameShown(page);
        await page.locator("#scrub").fill("40");
        assert.equal(await frame(), 40);
        await page.keyboard.press("ArrowRight");
        assert.equal(await frame(), 41);
        await page.click("#back");
        assert.equal(await frame(), 40);
        await clickPlot(page, "Pairs", 0.755);
        assert.ok(Math.abs((await frame()) - 75) <= 2);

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
        await press(page, "#reset");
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
        await drag(-80);
        assert.ok(Math.abs((await look(page)).x - first.x + 80) < 3);
        await page.mouse.wheel(0, 462); // half the size
        await page.waitForTimeout(100);
        await drawn(page);
        assert.ok(Math.abs((await look(page)).covered / first.covered - 0.25) < 0.03);
        await page.keyboard.up("Shift");
        await press(page, "#legend [name=enter]");
        assert.deepEqual((await look(page)).colours, []);
    }));

test("an object that is too small to see can be zoomed to", () =>
    withPage(["replay", save("far.csv", "x,y,radius\n0,0,1\n1,0,1\n90000,0,1\n90009,0,1\n")], {}, async (page) => {
        await page.getByLabel("Object id").fill("1");
        await drawn(page);
        assert.deepEqual((await look(page)).colours, []);
        await press(page, "#approach");
        assert.deepEqual((await look(page)).colours, ["enter"]);
    }));

/** What the page holds, as the rows that the commands generate and events write. It visits the frames out of order. */
const heldRows = (page) =>
    page.evaluate(async () => {
        const replay = await Replay.open(pageData());
        const { numbers, dimensions } = replay.facts;
        const fields = replay.kinds[0] === "box" ? [0, 1, 2, 3, 4, 5] : [0, 1, 2, 3];
        const written = fields.filter((field) => dimensions === 3 || field % 3 !== 2);
        const [objects, events, ids] = [[], [], new Set()];
        numbers.forEach((number, index) => {
            replay.seek((7 * index) % numbers.length);
            const frame = replay.seek(index);
            frame.ids.forEach((id, at) =>
                objects.push([number, id, ...written.map((field) => frame.columns[field][at])]),
            );
            for (const id of [...frame.ids, ...replay.frames[index].exit]) ids.add(id);
        });
        for (const id of ids)
            for (const [index, number] of numbers.entries())
                for (const [at, partners] of replay.partnersOf(id, index).entries())
                    for (const other of partners)
                        if (id < other) events.push(`${number},${EVENT_KINDS[at]},${id},${other}`);
        return { objects, events };
    });

/** Objects come and go, change their order, and take any float. */
function unrulyRecording() {
    let seed = 1;
    const below = (count) => (seed = (seed * 48271) % 2147483647) % count;
    const odd = ["nan", "1e-45", "-0", "3e38", "-3e38", "1e-38"];
    const rows = Array.from({ length: 30 }, (_, frame) =>
        Array.from({ length: 40 }, (_, at) => (frame % 3 ? at : (7 * at + frame) % 40))
            .filter(() => below(8) > 0)
            .map((id) => [frame, id, below(9) ? id / 3 + frame ** 2 / 70 : odd[below(odd.length)], id % 2, 0.75]),
    );
    return save("unruly.csv", ["frame,id,x,y,radius", ...rows.flat()].join("\n"));
}

for (const [first, ...scene] of [
    [0, "fountain", "--count=300", "--frames=40"],
    [4, "churn-2d", "--count=300", "--frames=10"],
    [0, unrulyRecording()],
]) {
    test(`the page of ${scene[0]} holds the very floats and events that the other commands list`, () =>
        withPage(["replay", ...scene, `--first-frame=${first}`], {}, async (page) => {
            const rows = (command) =>
                run(command, ...scene)
                    .trim()
                    .split(/\r?\n/)
                    .filter((row) => parseInt(row) >= first);
            const inOrder = (objects) => objects.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
            const held = await heldRows(page);
            assert.deepEqual(
                inOrder(held.objects),
                inOrder(rows("generate").map((row) => row.split(",").map(Math.fround))),
            );
            assert.ok(held.events.length > 100);
            assert.deepEqual(held.events.sort(), rows("events").sort());
        }));
}

test("a page takes under 7 bytes for each object in each frame", () => {
    const size = (frames) => run("replay", "pile", "--count=2000", `--frames=${frames}`, "-o", "-").length;
    assert.ok((size(120) - size(60)) / (2000 * 60) < 7);
});

test("a segment of no length is visible", () =>
    withPage(["replay", save("dot.csv", "x0,y0,x1,y1\n0,0,0,0\n0,0,0,0\n-5,-5,5,-5\n")], {}, async (page) => {
        assert.ok((await look(page)).covered >= 8);
    }));

/** 2,000 frames with gaps in their numbers. 3,000 objects spawn in frame 2400, and 60 gather in frame 3000. */
function spikyRecording() {
    const rows = Array.from({ length: 2000 }, (_, at) => {
        const count = { 1200: 3000, 1500: 60, 1700: 30 }[at] ?? 2;
        return Array.from({ length: count }, (_, id) => [2 * at, count === 3000 ? 3 * id : 0, 0, 1]);
    });
    return save("spiky.csv", ["frame,x,y,radius", ...rows.flat()].join("\n"));
}

const curveBox = (page, name) =>
    page.locator(`.curve[data-name=${name}]`).evaluate((curve) => {
        const { y, height } = curve.getBBox();
        return { top: y, bottom: y + height };
    });

test("the slowest and the fullest frame of a long recording can be found, with their pairs and stages", () =>
    withPage(["replay", spikyRecording()], {}, async (page) => {
        const { numbers, measures } = await page.evaluate(() => pageData());
        const slowest = measures.total.values.indexOf(Math.max(...measures.total.values.slice(1)), 1);
        await page.click("#slowest");
        assert.equal(await frameShown(page), numbers[slowest]);
        for (const stage of ["edits", "find", "events"]) {
            const expected = await page.evaluate((time) => formatTime(time), measures[stage].values[slowest]);
            assert.equal((await texts(page, `#figures [data-name=${stage}] td`))[0], expected);
        }
        await clickPlot(page, "Pairs", 0.76);
        assert.equal(await frameShown(page), 3000, "a click beside a peak goes to it");
        await clickPlot(page, "Pairs", 0.25);
        assert.ok(Math.abs((await frameShown(page)) - 1000) < 16, "a click on level ground stays there");
        await page.click("#fullest");
        assert.equal(await frameShown(page), 3000);
        assert.deepEqual(await texts(page, "#plots [name=total]"), ["1,770"]);
        assert.deepEqual(await texts(page, "#figures [data-name=pairs] td"), ["1,770", "1"]);

        await page.fill("#frame", "3399");
        await page.keyboard.press("Enter");
        assert.equal(await frameShown(page), 3400);
        assert.deepEqual(await texts(page, "#plots [name=total]"), ["435"]);

        const path = await page.getAttribute(".curve[data-name=total]", "d");
        const heights = [...path.matchAll(/V([-\d.]+)/g)].map((step) => 99 - step[1]);
        assert.ok(heights[1500] < 99, "the spike is inside the plot");
        assert.ok(Math.abs(heights[1500] / heights[1700] - 1770 / 435) < 0.05, "spikes keep their proportions");
    }));

test("the exit curve does not hide an equal enter curve", () =>
    withPage(["replay", "churn-2d", "--count=300", "--frames=30"], {}, async (page) => {
        const [enter, exit] = [await curveBox(page, "enter"), await curveBox(page, "exit")];
        assert.ok(enter.bottom <= exit.top && enter.top < enter.bottom && exit.top < exit.bottom);
    }));

test("an object that falls out of the level does not shrink the scene, and can still be shown", async () => {
    const level = (frame) => [0, 1, 2, 3].map((id) => [frame, id, 1.5 * id, 0, 1]);
    const frames = Array.from({ length: 60 }, (_, frame) => [...level(frame), [frame, 9, 2, -20 * frame ** 2, 1]]);
    await withPage(
        ["replay", save("fall.csv", ["frame,id,x,y,radius", ...frames.flat()].join("\n"))],
        {},
        async (page) => {
            await page.locator("#scrub").fill("59");
            await drawn(page);
            assert.ok((await look(page)).covered > 50000);
            await page.getByRole("button", { name: "Show 1 far away" }).click();
            await drawn(page);
            assert.ok((await look(page)).covered < 100);
        },
    );
});

test("the view fits each frame, whatever a giant or a shift of the origin does in others, until it is moved", () => {
    const level = (frame) => [0, 1, 2, 3].map((id) => [frame, id, 1.5 * id + (frame > 2 ? 9000 : 0), 0, 1]);
    const rows = [...[0, 1, 2, 3].flatMap(level), [1, 9, 0, 0, 5000]];
    return withPage(["replay", save("jumps.csv", ["frame,id,x,y,radius", ...rows].join("\n"))], {}, async (page) => {
        const { covered } = await look(page);
        assert.ok(covered > 50000);
        await press(page, "#forward");
        const { width, height } = await page.locator("#view").boundingBox();
        const disc = (Math.PI / 4) * Math.min(width, height) ** 2;
        assert.ok(Math.abs((await look(page)).covered / disc - 0.9) < 0.1, "the giant fills its own frame");
        for (const _ of [2, 3]) {
            await press(page, "#forward");
            assert.ok(Math.abs((await look(page)).covered / covered - 1) < 0.02);
        }
        await press(page, "#zoom-out");
        await press(page, "#back");
        assert.equal((await look(page)).covered, 0);
        await press(page, "#reset");
        assert.ok((await look(page)).covered > 50000);
    });
});

test("a thin diagonal pole can be clicked, and a floor hides nothing", () => {
    const crates = Array.from({ length: 24 }, (_, id) => [
        id,
        id % 2 ? 9 : -9,
        id % 4 < 2 ? 9 : -9,
        id - 11.5,
        0.3,
        0.3,
        0.3,
        0,
        1,
    ]);
    const eighth = [Math.sin(Math.PI / 8), Math.cos(Math.PI / 8)];
    const rows = [...crates, [77, 0, 0, 0, 12, 0.2, 0.2, ...eighth], [88, 0, 2, 0, 9, 0.1, 12, 0, 1]];
    const file = save("pole.csv", ["id,x,y,z,hx,hy,hz,qz,qw,qx,qy", ...rows.map((row) => `${row},0,0`)].join("\n"));
    return withPage(["replay", file], {}, async (page) => {
        await press(page, "#view");
        assert.equal((await inspected(page)).id, "77");
    });
});

test("the objects that spawned, moved or woke can be marked", () => {
    const rows = Array.from({ length: 20 }, (_, frame) => [
        [frame, 0, 0, frame % 2, 1],
        [frame, 1, 4, frame === 19 ? 1 : 0, 1],
        [frame, 2, 8, 0, 1],
        ...(frame === 19 ? [[frame, 3, 12, 0, 1]] : []),
    ]);
    const file = save("marks.csv", ["frame,id,x,y,radius", ...rows.flat()].join("\n"));
    return withPage(["replay", file, "--first-frame=19"], {}, async (page) => {
        const { width } = await page.locator("#view").boundingBox();
        for (const [change, x, count] of [
            ["spawned", 12, 1],
            ["moved", 2, 2],
            ["woke", 4, 1],
        ]) {
            await press(page, `#legend [name=${change}]`);
            const marked = await look(page);
            const unit = (0.94 * width) / 14;
            assert.deepEqual(marked.colours, ["marked"]);
            assert.ok(Math.abs((marked.x - width / 2) / unit + 6 - x) < 0.1, change);
            assert.equal(Math.round(marked.covered / (Math.PI * unit ** 2)), count);
            await press(page, `#legend [name=${change}]`);
        }
    });
});

test("the frame that profile names, late in two minutes of a large level, opens on its cause", async () => {
    const name = "it's a level.carom";
    execSync(`"$CAROM_LONG_GAME" "${name}"`, { cwd: folder });
    const [, number, cause, command] = run("profile", name, "--worst=20").match(
        /frame (\d+)\n +(a giant object: .*)\n(?:.*\n)*? +see it: (.*)/,
    );
    assert.equal(number, "7000");
    assert.equal(cause, "a giant object: 99999 touches or has just left 20001 others");
    execSync(command, { cwd: folder, stdio: "pipe" });
    const findCause = async (page) => {
        assert.equal(await frameShown(page), 7000);
        assert.equal(await page.textContent("#play"), "Play");
        assert.equal((await texts(page, "#causes li"))[0], cause);
        assert.deepEqual(await texts(page, "#figures [data-name=spawns] td"), ["2", "1"]);
        await press(page, "#causes button");
        const { id, radius } = await inspected(page);
        assert.deepEqual([id, radius], ["99999", "400"]);
    };
    await withFile("replay.html", { reducedMotion: "no-preference" }, onceReady(findCause));

    await withPage(["replay", name], {}, async (page) => {
        assert.match(await page.textContent("#summary"), /· 7,200 frames/);
        assert.ok(await page.locator("#cuts").isHidden());
        assert.ok(statSync(join(folder, "page.html")).size < 2e6, "resting objects take no room");
        await page.fill("#frame", "7000");
        await findCause(page);
    });
});

test("the page and profile agree on the slowest frame", () => {
    // The last frame has thousands of times the work of any other.
    const rows = Array.from({ length: 20000 }, (_, at) => [Math.min(at, 2400), 3 * at, 0, 1]);
    const file = save("spawn.csv", ["frame,x,y,radius", ...rows].join("\n"));
    const slowest = Number(run("profile", file).match(/Likely causes\n +frame (\d+)/)[1]);
    assert.equal(slowest, 2400);
    return withPage(["replay", file], {}, async (page) => {
        await page.click("#slowest");
        assert.equal(await frameShown(page), slowest);
        assert.equal((await texts(page, "#causes li"))[0], "a mass spawn: 17599 objects were added");
    });
});

test("a first frame past the end is refused, and a generated scene runs on to reach it", () => {
    const { status, stderr } = attempt("replay", stories.circles, "--first-frame=4");
    assert.equal(status, 2);
    assert.match(stderr, /--first-frame 4 is past the last frame of circles.csv, which is 3/);
    return withPage(["replay", "approach", "--first-frame=500"], {}, async (page) => {
        assert.equal(await frameShown(page), 500);
        assert.equal(await page.textContent("#last-frame"), "/ 679");
    });
});

test("a short recording opens paused and plays once, unless its frame rate makes it long", async () => {
    const moving = { reducedMotion: "no-preference" };
    await withPage(["replay", stories.circles], moving, async (page) => {
        assert.equal(await page.textContent("#play"), "Play");
        assert.equal(await page.inputValue("#speed"), "0.03");
        await page.selectOption("#speed", "1");
        await press(page, "#play");
        await page.getByRole("button", { name: "Play" }).waitFor();
        assert.equal(await frameShown(page), 3);
    });
    await withPage(["replay", stories.circles, "--frame-rate=0.01"], moving, async (page) => {
        await page.waitForTimeout(200);
        assert.equal(await page.textContent("#play"), "Pause");
        assert.equal(await frameShown(page), 0);
    });
});

test("space, z and the arrows work after a click on any control", () =>
    withPage(["replay", "uniform-2d", "--count=200", "--frames=100", "--frame-rate=0.01"], {}, async (page) => {
        await page.getByLabel("Object id").fill("7");
        await page.locator("#scrub").fill("50");
        const controls = ["#zoom-out", "#forward", "#legend [name=exit]", "#speed", "#scrub", "#fullest"];
        for (const control of controls) {
            const afterClick = async (key) => {
                await page.click(control);
                if (control === "#speed")
                    await page.selectOption(control, "1").then(() => page.keyboard.press("Enter"));
                const before = await frameShown(page);
                await page.keyboard.press(key);
                return before;
            };
            assert.equal((await afterClick("ArrowLeft")) - 1, await frameShown(page), control);
            await afterClick(" ");
            assert.equal(await page.textContent("#play"), "Pause", control);
            await page.keyboard.press(" ");
        }
        for (const control of ["#speed", "#find"]) {
            await page.evaluate(
                () => ((window.zooms = 0), (document.getElementById("approach").onclick = () => window.zooms++)),
            );
            await page.click("#reset");
            await page.focus(control);
            await page.keyboard.press("z");
            assert.equal(await page.evaluate(() => window.zooms), 1, control);
        }
    }));

test("a control that was reached by Tab keeps its own keys", () =>
    withPage(["replay", stories.circles], {}, async (page) => {
        await page.focus("#back");
        await page.keyboard.press("Tab");
        await page.keyboard.press(" ");
        assert.equal(await frameShown(page), 1);
        assert.equal(await page.textContent("#play"), "Play");
    }));

test("a tap on a partner's id goes to that partner, and stays there", () =>
    withPage(["replay", save("two.csv", "x,y,radius\n0,0,1\n1,0,1\n")], PHONE, async (page) => {
        await page.getByLabel("Object id").fill("0");
        await drawn(page);
        await page.locator(".partners button").scrollIntoViewIfNeeded();
        const { x, y } = await page.locator(".partners button").boundingBox();
        const session = await page.context().newCDPSession(page);
        await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: x + 8, y: y + 8 }] });
        await drawn(page);
        await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
        await page.waitForTimeout(100);
        assert.equal((await inspected(page)).id, "1");
    }));

test("mixed shapes, groups, masks and named ids are shown as the file gave them", () => {
    const rows = [
        "id,group,shape,x,y,radius,hx,hy,category,mask",
        "<b>floor,,box,0,-1,,9,1",
        "ball 1,4,sphere,0,1,1,,,,-255",
    ];
    return withPage(["replay", save("named.csv", rows.join("\n"))], {}, async (page) => {
        assert.match(await page.textContent("#summary"), /2D rectangles, circles/);
        await page.getByLabel("Object id").pressSequentially("ball 1");
        const ball = { id: "ball 1", kind: "sphere", layer: "0", group: "4", centre: "0, 1", radius: "1" };
        assert.deepEqual(await inspected(page), {
            ...ball,
            category: "0x1",
            mask: "0xffffffffffffff01",
            enter: "<b>floor",
        });
        await press(page, ".partners button");
        assert.equal((await inspected(page)).max, "9, 0");
    });
});

test("10,000 objects play by themselves on a phone", () =>
    withPage(
        ["replay", "uniform", "--count=10000", "--frames=10", "--frame-rate=10"],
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
    await withPage(["replay", "approach", "--frames=36001"], {}, async (page) => {
        assert.match(await page.textContent("#cuts"), /make another with --first-frame 36000/);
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
