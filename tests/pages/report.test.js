import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { PHONE, assertFitsWidth, browser, texts, withPage } from "./browser.js";
import { attempt, folder, run, save, saveResults } from "./program.js";

after(() => browser.close());

const fixture = fileURLToPath(new URL("../results/format-1.json", import.meta.url));
const fewRows =
    "^spheres_overlap/(scalar|read)/uniform/[0-9]{3,4}$|^broadphase_find/(scalar|sweep)/pile/1000$|^world_step/scalar/sleepy/10000$";
run("run", "--full", `--benchmark_filter=${fewRows}`, "--benchmark_min_time=0.001", "--benchmark_out=fresh.json");
const kernel = (target, count, rate) => [
    `spheres_overlap/${target}/uniform/${count}`,
    rate,
    { bytes_per_second: 32 * rate },
];
const known = saveResults("known.json", [
    ...[256, 8192, 1048576].flatMap((count) => [kernel("scalar", count, 1e8), kernel("read", count, 1e9)]),
    kernel("avx2", 256, 8e8),
    kernel("plain", 256, 2e8),
    ["broadphase_find/avx2/pile/10000", 1e7],
    ["broadphase_find/bullet/pile/10000", 5e5],
    ["broadphase_find/avx2/pile/100", 1e7],
    ["broadphase_find/scalar/pile/100", 4e6],
    ["broadphase_find/cgal/pile/100", 2e6],
    ["world_step/avx2/pile/10000", 1e7, { stage_find_ns: 3e5, stage_put_ns: 1e5, worst_frame_ns: 9e5 }],
]);

for (const [size, options] of [
    ["a desktop", {}],
    ["a phone", PHONE],
]) {
    test(`a stored and a fresh result file agree, and draw every chart on ${size}`, () =>
        withPage(["report", fixture, "fresh.json"], options, async (page) => {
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
            await page.getByRole("radio").last().check();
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
        assert.deepEqual(await texts(page, "#speedup .strong"), ["2.5×", "8×"]);
        await page.hover("#speedup .marker >> nth=-1");
        assert.deepEqual(await texts(page, "#tooltip dd"), ["8×, 800 M/s"]);
        await page.getByLabel("Over", { exact: true }).selectOption("the plain inexact loop");
        assert.deepEqual(await texts(page, "#speedup .strong"), ["4×"]);

        await page.locator("#sizes").getByLabel("Function").selectOption("spheres_overlap");
        assert.deepEqual(await texts(page, "#sizes .caches text"), ["L1, 32 KiB", "L2, 1 MiB", "memory"]);
        assert.ok((await texts(page, "#sizes .legend span")).includes("read (memory limit)"));
        await page.getByLabel("Beside").selectOption("inexact loops too");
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
        assert.deepEqual(await texts(page, "#peers .bars span:nth-child(4n + 1)"), [
            "carom avx2",
            "carom scalar",
            "cgal",
        ]);

        const [put, find] = await page.$$eval("#stages .stage", (stages) =>
            stages.map((stage) => stage.width.baseVal.value),
        );
        assert.equal(Math.round(find / put), 3);
        assert.deepEqual(await texts(page, "#stages .strong"), ["400 µs"]);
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
        await page.getByRole("heading", { name: "2. Arm" }).click();
        assert.deepEqual(await texts(page, "#table td:nth-child(2)"), ["neon", "neon"]);
    });
});

test("names from files stay text", () => {
    const cpu = '</script><img src="x"><!--<script>';
    const scene = "<b>a|b &amp; 'c\"";
    const rows = ["scalar", "avx2", "__proto__"].map((target) => [`constructor/${target}/${scene}/8`, 1e6]);
    return withPage(["report", saveResults("names.json", rows, { cpu_model: cpu })], {}, async (page) => {
        assert.deepEqual(await texts(page, ".run h2"), [cpu]);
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
