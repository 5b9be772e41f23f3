import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { PHONE, assertFitsWidth, browser, texts, withPage } from "./browser.js";
import { attempt, folder, run, save, saveResults } from "./program.js";
import { kernel, row, tableLine, tooltips } from "./report.js";

after(() => browser.close());

const fixture = fileURLToPath(new URL("../results/format-1.json", import.meta.url));
// Under another CPU's name, so that it is a second machine wherever the test runs.
const stored = save("stored.json", readFileSync(fixture, "utf8").replace('"cpu_model": "', "$&Stored "));
const fewRows =
    "^spheres_overlap/(scalar|read)/uniform/[0-9]{3,4}$|^broadphase_find/(scalar|sweep)/pile/1000$|^world_step/scalar/sleepy/10000$";
run(
    "run",
    "--full",
    `--benchmark_filter=${fewRows}`,
    "--benchmark_min_time=0.001",
    "--benchmark_repetitions=3",
    "--benchmark_out=fresh.json",
);
const known = saveResults("known.json", [
    ...[256, 8192, 1048576].flatMap((count) => [kernel("scalar", count, 1e8), kernel("read", count, 1e9)]),
    kernel("avx2", 256, 8e8),
    kernel("plain", 256, 2e8),
    row("broadphase_find/avx2/pile/10000", 1e7),
    row("broadphase_find/bullet/pile/10000", 5e5),
    row("broadphase_find/avx2/pile/100", 1e7),
    row("broadphase_find/scalar/pile/100", 4e6),
    row("broadphase_find/cgal/pile/100", 2e6),
    row("world_query_aabb/avx2/movers/10000", 4e6, {}, 4096),
    row("world_query_aabb/bullet/movers/10000", 1e6, {}, 4096),
    row("world_step/avx2/pile/10000", 2.5e7, { stage_find_ns: 3e5, stage_put_ns: 1e5, worst_frame_ns: 9e5 }),
]);

for (const [size, options] of [
    ["a desktop", {}],
    ["a phone", PHONE],
]) {
    test(`a stored and a fresh result file agree, and draw every chart on ${size}`, () =>
        withPage(["report", stored, "fresh.json"], options, async (page) => {
            await page.getByLabel("Machine", { exact: true }).selectOption({ index: 0 });
            for (const part of [
                "#speedup .marker",
                "#sizes polyline",
                "#sizes .band",
                "#peers .bar",
                "#stages .stage",
                "#machines .marker",
                "#table td",
            ])
                assert.ok(await page.locator(part).count(), part);
            assert.doesNotMatch(await page.locator("main").innerHTML(), /NaN|undefined|Infinity/);
            assert.deepEqual(await texts(page, ".notice"), []);
            await assertFitsWidth(page);
            await page.getByLabel("Machine", { exact: true }).selectOption({ index: 1 });
            for (const part of ["#sizes .band", "#peers .bar", "#stages .stage"])
                assert.ok(await page.locator(part).count(), part);
        }));
}

test("a window with no room at all still gets whole charts", () =>
    withPage(["report", known], { viewport: { width: 10, height: 10 } }, async (page) => {
        assert.ok(await page.$eval("#stages .stage", (stage) => stage.width.baseVal.value > 0));
    }));

test("the charts show the file's figures, and follow their menus", () =>
    withPage(["report", known], {}, async (page) => {
        assert.deepEqual(await texts(page, "#speedup .strong"), ["4×"]);
        await page.hover("#speedup .marker >> nth=-1");
        assert.deepEqual(await texts(page, "#tooltip dd"), ["4×, 800 M/s", "0.5×, 100 M/s"]);
        await page.getByLabel("Over", { exact: true }).selectOption("the scalar target");
        assert.deepEqual(await texts(page, "#speedup .strong"), ["2.5×", "8×"]);

        await page.locator("#sizes").getByLabel("Function").selectOption("spheres_overlap");
        assert.deepEqual(await texts(page, "#sizes .caches text"), ["L1, 32 KiB", "L2, 1 MiB", "memory"]);
        assert.ok((await texts(page, "#sizes .legend span")).includes("read (memory limit)"));
        await page.getByLabel("Beside").selectOption("every baseline");
        assert.ok((await texts(page, "#sizes .legend span")).includes("plain"));

        assert.deepEqual(await texts(page, "#peers .bars span"), [
            "carom avx2",
            "1 ms",
            "1×",
            "bullet",
            "20 ms",
            "20×",
        ]);
        await page.locator("#peers").getByLabel("Objects").selectOption("100");
        assert.deepEqual(await texts(page, "#peers .bars span"), ["carom avx2", "10 µs", "1×", "cgal", "50 µs", "5×"]);
        await page.getByLabel("carom", { exact: true }).selectOption("every target");
        assert.deepEqual(await texts(page, "#peers .name"), ["carom avx2", "carom scalar", "cgal"]);

        const [put, find] = await page.$$eval("#stages .stage", (stages) =>
            stages.map((stage) => stage.width.baseVal.value),
        );
        assert.equal(Math.round(find / put), 3);
        assert.deepEqual(await texts(page, "#stages .strong"), ["400 µs"]);
    }));

test("every chart's figures are those of the table", () => {
    const rows = "^(spheres_(overlap|filter)|broadphase_find|world_step|world_query_aabb)/";
    const brief = ["--benchmark_repetitions=3", "--benchmark_min_time=0.0001", `--benchmark_filter=${rows}`];
    run("run", "--count=300", ...brief, "--benchmark_out=real.json");
    return withPage(["report", "real.json", known], {}, async (page) => {
        await page.getByLabel("Machine", { exact: true }).selectOption({ index: 0 });
        let checked = 0;
        const expect = async (name, heading, shown) => {
            assert.equal(shown, (await tableLine(page, name))[heading].replace("▼ ", ""), `${heading} of ${name}`);
            checked++;
        };
        for (const [title, facts] of await tooltips(page, "#speedup .row")) {
            const [, name, scene, count] = /^(\S+) (\S+), (\d+)$/.exec(
                title.replace("sphere-sphere", "spheres_overlap"),
            );
            for (const [target, fact] of Object.entries(facts)) {
                await expect(`${name}/${target}/${scene}/${count}`, "× plain", fact.split(", ")[0]);
                await expect(`${name}/${target}/${scene}/${count}`, "Items", fact.split(", ")[1]);
            }
        }
        const checkPeers = async () => {
            const menu = page.locator("#peers").getByLabel("Function");
            for (const name of await menu.locator("option").allTextContents()) {
                await menu.selectOption(name);
                const times = "#peers .time";
                const [shown, tips] = [await texts(page, times), await tooltips(page, times)];
                for (const [index, [title]] of tips.entries()) await expect(title, "Time", shown[index]);
            }
        };
        await checkPeers();
        const target = await page.locator("#stages").getByLabel("Target").inputValue();
        const means = await texts(page, "#stages .strong");
        for (const [index, [scene]] of (await tooltips(page, "#stages .row")).entries())
            await expect(`world_step/${target}/${scene.trim()}/300`, "Time", means[index]);

        await page.getByLabel("Machine", { exact: true }).selectOption("Test CPU");
        await checkPeers();
        await page.locator("#sizes").getByLabel("Function").selectOption("spheres_overlap");
        for (const [title, facts] of await tooltips(page, "#sizes .row"))
            for (const [target, rate] of Object.entries(facts))
                await expect(`spheres_overlap/${target}/uniform/${parseInt(title.replaceAll(",", ""))}`, "Items", rate);
        assert.ok(checked > 25);
    });
});

test("stage times are on the page, with the worst frame if the row has one", () => {
    const stages = { stage_find_ns: 3e5, stage_put_ns: 1e5 };
    const file = saveResults("frames.json", [
        row("world_step/avx2/long/10000", 2e7, { ...stages, worst_frame_ns: 9e5 }),
        row("world_step/avx2/short/10000", 2e7, stages),
    ]);
    return withPage(["report", file], {}, async (page) => {
        assert.equal(
            (await texts(page, ".stage-times span")).join("|"),
            "|put|find|other|mean|worst|long|100 µs|300 µs|100 µs|500 µs|900 µs|short|100 µs|300 µs|100 µs|500 µs|",
        );
    });
});

test("a game's frame shows its parts in their order, and arrays are no peer", () => {
    const parts = { stage_contacts_ns: 2e5, stage_rays_ns: 1e5, stage_step_ns: 5e4, stage_sweeps_ns: 1.5e5 };
    const file = saveResults("game.json", [
        row("game_frame/avx2/game/1000", 2e6, parts),
        row("world_separation/avx2/solids/1000", 2e7),
        row("world_separation/arrays/solids/1000", 3e7),
    ]);
    return withPage(["report", file], {}, async (page) => {
        assert.equal(
            (await texts(page, ".stage-times span")).join("|"),
            "|step|rays|sweeps|contacts|mean|worst|game|50 µs|100 µs|150 µs|200 µs|500 µs|",
        );
        assert.equal(await page.locator("#peers").count(), 0);
    });
});

test("the filter finds a whole count, a title, and a pair of shapes", () => {
    const names = [
        "spheres_overlap",
        "spheres_overlap_aabbs",
        "spheres_bounds",
        "aabbs_raycast",
        "lines_intersect_point",
        "geometries_overlap_capsule_obb",
        "geometry_contact_capsule_triangle",
    ];
    const rows = [
        ...names.map((name) => row(`${name}/avx2/uniform/64`, 1e6)),
        row("world_step/avx2/pile/10000", 1e6),
        ...[100000, 110000, 10000000].map((count) => row(`broadphase_find/avx2/pile/${count}`, 1e6)),
    ];
    return withPage(["report", saveResults("search.json", rows)], {}, async (page) => {
        for (const [search, found] of [
            ["10,000", "world_step"],
            ["10000", "world_step"],
            ["pile/10000", "world_step"],
            ["100,000", "broadphase_find"],
            ["world step", "world_step"],
            ["sphere-sphere", "spheres_overlap"],
            ["AABB-sphere", "spheres_overlap_aabbs"],
            ["ray-box", "aabbs_raycast"],
            ["OBB-capsule", "geometries_overlap_capsule_obb"],
            ["capsule-triangle", "geometry_contact_capsule_triangle"],
            ["line–line avx2", "lines_intersect_point"],
        ]) {
            await page.getByLabel("Filter").fill(search);
            assert.deepEqual(await texts(page, "#table td:first-child"), [found], search);
        }
    });
});

test("charts use the names of the terminal's overview", () =>
    withPage(["report", known, known], {}, async (page) => {
        for (const [part, name] of [
            ["#speedup .chart text", "sphere-sphere"],
            ["#history h3", "sphere-sphere"],
            ["#sizes option", "sphere-sphere"],
            ["#peers option", "broadphase"],
            ["#stages option", "world step"],
        ])
            assert.ok(
                (await texts(page, part)).some((text) => text.startsWith(name) && !text.includes("_")),
                part,
            );
        // A whole overview takes too long to run here, so each title is looked for among the program's C strings.
        const program = readFileSync(process.env.CAROM_BENCH);
        for (const title of await page.evaluate("[...TITLES.values()]"))
            assert.ok(program.includes(`${title}\0`), title);
    }));

test("on a phone, no word of a name is broken", () => {
    const stages = { stage_put_ns: 1e5, stage_prepare_ns: 1e5, stage_find_ns: 1e5, stage_events_ns: 1e5 };
    const rows = ["avx2", "avx2-threads16-simulated", "unordered_map"].flatMap((target) => [
        row(`world_step/${target}/teleporting/1000000`, 1e7, stages),
        row(`geometries_overlap_triangle_triangle/${target}/particles10/1000000`, target === "avx2" ? 1e6 : 1e7),
    ]);
    return withPage(["report", saveResults("phone.json", rows)], PHONE, async (page) => {
        const broken = await page.evaluate(() => {
            const words = [];
            const nodes = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
            for (let node; (node = nodes.nextNode());)
                for (const { 0: word, index } of node.data.matchAll(/\w+/g)) {
                    const range = new Range();
                    range.setStart(node, index);
                    range.setEnd(node, index + word.length);
                    if (range.getClientRects().length > 1) words.push(word);
                }
            return words;
        });
        assert.deepEqual(broken, []);
        await assertFitsWidth(page);
    });
});

test("a result with one target says why it has no charts", () =>
    withPage(["report", saveResults("one.json", [kernel("avx2", 256, 8e8)])], {}, async (page) => {
        assert.deepEqual(await texts(page, "#contents a"), ["All rows"]);
        assert.match(await page.locator("#absent").innerText(), /Speed-up needs the same work on a second target/);
    }));

test("the table sorts by value in both directions, and filters", () =>
    withPage(["report", known], {}, async (page) => {
        await page.getByLabel("Filter").fill("SCALAR spheres");
        await page.getByRole("button", { name: "Count" }).click();
        assert.deepEqual(await texts(page, "#table td:nth-child(4)"), ["256", "8,192", "1,048,576"]);
        await page.keyboard.press("Enter");
        assert.deepEqual(await texts(page, "#table td:nth-child(4)"), ["1,048,576", "8,192", "256"]);
    }));

test("a long table offers its other rows", () => {
    const rows = Array.from({ length: 60 }, (_, index) => kernel("scalar", index + 1, 1e8));
    return withPage(["report", saveResults("long.json", rows)], {}, async (page) => {
        assert.equal(await page.locator("tbody tr").count(), 25);
        await page.getByRole("button", { name: "Show more" }).click();
        assert.equal(await page.locator("tbody tr").count(), 60);
    });
});

test("each machine can be chosen, and different digests and errors are pointed out", () => {
    const files = [
        saveResults("x86.json", [["f/avx2/uniform/8", 2e6, { label: "digest=1111111111111111" }]]),
        saveResults(
            "arm.json",
            [
                ["f/neon/uniform/8", 3e6, { label: "digest=2222222222222222" }],
                ["g/neon/uniform/8", 1, { error_occurred: true }],
            ],
            { cpu_model: "Arm" },
        ),
    ];
    return withPage(["report", ...files], {}, async (page) => {
        assert.deepEqual(await texts(page, ".notice"), [
            "Digests differ for the same work: f/uniform/8",
            "Rows that failed: g/neon/uniform/8 in arm.json",
        ]);
        assert.deepEqual(await texts(page, "#machines .strong"), ["3 M"]);
        await page.getByLabel("Machine", { exact: true }).selectOption("Arm");
        assert.deepEqual(await texts(page, "#table td:nth-child(2)"), ["neon", "neon"]);
    });
});

test("simulated threads are shown as estimates, and never stand for carom's best", async () => {
    const rates = { scalar: 1e6, avx2: 4e6, "avx2-threads8-simulated": 2e7, bullet: 2e6 };
    const rows = Object.entries(rates).map(([target, rate]) => row(`broadphase_find/${target}/pile/10000`, rate));
    await withPage(["report", saveResults("simulated.json", rows, { cpu_model: "Many" }), known], {}, async (page) => {
        assert.match(await page.locator("#run").innerText(), /-simulated are estimates/);
        assert.deepEqual(await texts(page, "#speedup .strong"), ["4×"]);
        assert.equal(await page.$eval("#speedup .chart .marker >> nth=0", (dot) => dot.style.fill), "var(--card)");
        await page.getByLabel("carom", { exact: true }).selectOption("every target");
        assert.deepEqual(await texts(page, "#peers .bars .muted"), ["0.2×", "1×", "2×", "4×"]);
        const [[, facts]] = await tooltips(page, "#machines .row");
        assert.equal(facts.Many, "4 M/s on avx2");
        await page.getByLabel("Machine", { exact: true }).selectOption("Test CPU");
        assert.doesNotMatch(await page.locator("#run").innerText(), /simulated/);
    });
});

test("names from files stay text", () => {
    const cpu = '</script><img src="x"><!--<script>';
    const scene = "<b>a|b &amp; 'c\"";
    const rows = ["scalar", "avx2", "__proto__"].map((target) => [
        `constructor/${target}/${scene}/8`,
        1e6,
        { label: `setting=${cpu}` },
    ]);
    return withPage(["report", saveResults("names.json", rows, { cpu_model: cpu })], {}, async (page) => {
        assert.deepEqual(await texts(page, "#peers .source, #peers small"), [`Commit unknown on ${cpu}`, cpu, cpu]);
        assert.deepEqual(await texts(page, "#peers h3"), [scene]);
        assert.equal(await page.locator("img, b").count(), 0);
    });
});

test("a bad file, a failed write and a slip in the output's name each leave the files as they were", () => {
    save("kept.html", "precious");
    const input = readFileSync(join(folder, known), "utf8");
    const truncated = attempt("report", known, save("cut.json", input.slice(0, 99)), "-o", "kept.html");
    assert.match(truncated.stderr, /cut\.json: line 1: the JSON is truncated/);

    const capped = 'trap "" XFSZ; ulimit -f 8; exec "$CAROM_BENCH" report known.json -o kept.html';
    const full = spawnSync("sh", ["-c", capped], { cwd: folder, encoding: "utf8" });
    assert.match(full.stderr, /cannot write .*kept\.html/);

    assert.deepEqual([truncated.status, full.status, attempt("report", known, "-o", known).status], [2, 2, 2]);
    assert.equal(readFileSync(join(folder, "kept.html"), "utf8"), "precious");
    assert.equal(readFileSync(join(folder, known), "utf8"), input);
    assert.deepEqual(
        readdirSync(folder).filter((name) => name.startsWith("kept")),
        ["kept.html"],
    );
});
