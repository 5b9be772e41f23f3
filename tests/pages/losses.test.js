// The bad news in the report: losses to other code, and slowdowns since earlier commits.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { PHONE, assertFitsWidth, browser, texts, withPage } from "./browser.js";
import { attempt, saveResults } from "./program.js";
import { kernel, row, tableLine, tooltips } from "./report.js";

after(() => browser.close());

/** The rows of one work, from its time in microseconds on each target. A time may be [time, other fields]. */
const work = (name, times) =>
    Object.entries(times).map(([target, given]) => {
        const [time, fields] = [given].flat();
        return row(name.replace("/", `/${target}/`), 1e6 / time, fields, 1);
    });

/** The file of the commit cN, which was measured in hour N. */
const commit = (number, rows, context = {}) =>
    saveResults(`${context.cpu_model ?? ""}c${number}.json`, rows, {
        carom_commit: `c${number}`,
        date: new Date(Date.UTC(2030, 0, 1, number)).toISOString(),
        compiler: "GNU 12",
        ...context,
    });

const entries = (page, id) =>
    page.$$eval(`#${id} li`, (items) => items.map((item) => [...item.children].map((part) => part.textContent)));

const failed = [1, { error_occurred: true, error_message: "mismatch" }];

for (const [size, options] of [
    ["a desktop", {}],
    ["a phone", PHONE],
]) {
    test(`a planted loss and a planted regression are on the first screen of ${size}`, () => {
        const files = Array.from({ length: 70 }, (_, number) => {
            const others = Array.from({ length: 40 }, (_, index) =>
                work(`kernel${index}/uniform/1024`, { avx2: 10 + (number % 3) / 10, plain: index < 20 ? 9 : 30 }),
            );
            const loss = work("world_step/pile/10000", { avx2: 100, bullet: [50, { label: "setting=margin 0.1" }] });
            const regression = work("zones/uniform/1024", { avx2: number < 50 ? 10 : 15, plain: 30 });
            const broken = work("broken/uniform/1", { avx2: failed });
            return commit(number, [...others.flat(), ...loss, ...regression, ...broken]);
        });
        return withPage(
            ["report", ...files, commit(0, [kernel("neon", 8, 1e8)], { cpu_model: "Arm" })],
            options,
            async (page) => {
                assert.deepEqual((await entries(page, "losses"))[0], [
                    "0.5×",
                    "world step pile, 10,000",
                    "avx2 is 0.5× bullet (margin 0.1)",
                ]);
                assert.deepEqual(await entries(page, "slowdowns"), [
                    ["+50 %", "zones uniform, 1,024", "avx2, since c50"],
                ]);
                for (const id of ["losses", "slowdowns"]) {
                    const { y, height } = await page.locator(`#${id} li`).first().boundingBox();
                    assert.ok(y >= 0 && y + height <= page.viewportSize().height, `${id} ends at ${y + height}`);
                }
                await assertFitsWidth(page);
            },
        );
    });
}

const stages = { stage_find_ns: 1e3 };
const mixed = [
    ...work("a_win/uniform/64", { avx2: 10, plain: 20, "auto-avx2": 10, read: 1 }),
    ...work("auto/uniform/64", { sse2: 20, avx2: 10, plain: 40, "auto-sse2": 40, "auto-avx2": 8 }),
    ...work("plain/uniform/64", { sse2: 4, avx2: 10, plain: 5, "auto-avx2": 9 }),
    ...work("plain/uniform/4096", { avx2: 10, plain: 50 }),
    ...work("touching/grains/100", { avx2: 10, "bounds-only": 1, scan: 1, "all-pairs-avx2": 1 }),
    ...work("world_step/uniform/100", { avx2: [10, stages], bullet: 30 }),
    ...work("world_step/pile/100", {
        avx2: [10, stages],
        "avx2-threads4": 3,
        bullet: [7, { label: "digest=aa setting=margin 0.1, prediction 1" }],
        "bullet-exact": 20,
    }),
];

test("one list holds the widest target's losses to plain, auto and peers, worst first", () =>
    withPage(["report", commit(1, mixed, { missing_peers: "embree,jolt" })], {}, async (page) => {
        assert.deepEqual(await texts(page, "main h2 >> nth=0"), ["Losses: 3 of 6"]);
        assert.deepEqual(await entries(page, "losses"), [
            ["0.5×", "plain uniform, 64", "avx2 is 0.5× plain, 0.9× auto-avx2"],
            ["0.7×", "world step pile, 100", "avx2 is 0.7× bullet (margin 0.1, prediction 1)"],
            ["0.8×", "auto uniform, 64", "avx2 is 0.8× auto-avx2"],
        ]);
        assert.match(await page.locator("#run").innerText(), /Missing peers\s+embree, jolt/);
    }));

test("a speed-up's label is the widest target's ratio, and not the best of any", () =>
    withPage(["report", commit(1, mixed)], {}, async (page) => {
        await page.getByLabel("Over", { exact: true }).selectOption("the auto-vectorised loop");
        assert.deepEqual(await texts(page, "#speedup .strong"), ["▼ 0.8×", "▼ 0.9×", "1×"]);
        assert.equal(await page.locator("#speedup .ring").count(), 2);
    }));

test("every chart marks a loss, and the table has the ratios", () => {
    const arm = commit(2, work("auto/uniform/64", { neon: 5, plain: 40 }), { cpu_model: "Arm" });
    return withPage(["report", commit(1, mixed), commit(2, mixed), arm], {}, async (page) => {
        for (const id of ["sizes", "machines"]) assert.equal(await page.locator(`#${id} .ring`).count(), 1, id);
        assert.equal((await tooltips(page, "#sizes .row"))[0][1].loss, "0.5× plain, 0.9× auto-avx2");
        assert.deepEqual(await texts(page, "#stages .strong"), ["▼ 10 µs", "10 µs"]);
        assert.deepEqual(await texts(page, "#peers h3"), ["pile", "uniform"]);
        assert.deepEqual(await texts(page, "#peers .ratio"), ["▼ 0.7×", "1×", "2×", "1×", "3×"]);
        assert.deepEqual(await texts(page, "#peers small"), ["margin 0.1, prediction 1"]);
        await page.getByLabel("Rows", { exact: true }).fill("pile");
        assert.deepEqual(await texts(page, "#history p.loss"), ["▼ 0.7× bullet (margin 0.1, prediction 1)"]);

        const ratios = async (name) =>
            Object.entries(await tableLine(page, name)).flatMap(([heading, cell]) =>
                heading.startsWith("×") ? [cell] : [],
            );
        assert.deepEqual(await ratios("auto/avx2/uniform/64"), ["4×", "▼ 0.8×", ""]);
        assert.deepEqual(await ratios("auto/sse2/uniform/64"), ["2×", "2×", ""]);
        assert.deepEqual(await ratios("world_step/avx2/pile/100"), ["", "", "▼ 0.7×"]);
        assert.equal((await tableLine(page, "world_step/bullet/pile/100")).Setting, "margin 0.1, prediction 1");
    });
});

test("carom's own variants are not peers, and a peer without a row of carom's has no ratio", () => {
    const rows = [
        ...mixed.filter(([name]) => name.startsWith("touching")),
        ...work("rays/ball/9", { embree: 1, jolt: 2 }),
    ];
    return withPage(["report", commit(1, rows)], {}, async (page) => {
        assert.deepEqual(await texts(page, "#peers select[aria-label=Function] option"), ["rays"]);
        assert.deepEqual(await texts(page, "#peers .bars span"), ["embree", "1 µs", "", "jolt", "2 µs", ""]);
        assert.match(await page.locator("#absent").innerText(), /Losses needs/);
    });
});

/** A file for each commit, from each function's times. The fourth commit changes the compiler. */
const history = (times) =>
    Object.values(times)[0].map((_, number) =>
        commit(
            number,
            Object.entries(times).flatMap(([name, own]) => work(`${name}/uniform/8`, { avx2: own[number] })),
            number >= 3 ? { compiler: "GNU 13" } : {},
        ),
    );

test("history puts failures and the largest slowdowns first, and marks a failure and a new compiler", () => {
    const files = history({
        a_steady: [10, 10, 10, 10, 10.5],
        b_mended: [10, failed, 10, 10, 10],
        c_compiler: [10, 10, 10, 13, 13],
        d_undone: [40, 10, 10, 10, 20],
        e_broken: [10, 10, 10, 10, failed],
    });
    return withPage(["report", ...files.reverse()], {}, async (page) => {
        assert.deepEqual(
            (await texts(page, "#history h3")).map((text) => text[0]),
            ["e", "d", "c", "b", "a"],
        );
        assert.deepEqual(await texts(page, "#history .strong"), ["+100 %", "+30 %", "0 %", "+5 %"]);
        assert.deepEqual(
            (await entries(page, "slowdowns")).map((parts) => parts[2]),
            ["avx2, since c4", "avx2, since c3, the first with GNU 13"],
        );
        assert.equal(await page.locator("#history .failure").count(), 2);
        assert.equal(await page.locator("#history .compiler").count(), 5);

        await page.locator("#history .failure").last().hover();
        assert.deepEqual(await texts(page, "#tooltip :is(strong, dd)"), ["c1 (c1.json)", "failed: mismatch"]);
        await page.locator("#history .chart >> nth=2 >> .marker >> nth=3").hover();
        assert.deepEqual(await texts(page, "#tooltip :is(strong, dd)"), ["c3 (c3.json)", "13 µs", "GNU 13"]);
    });
});

test("one lucky run, a disturbed run and a slower peer are not slowdowns", () => {
    const files = [10, 5, 10, 10].map((time, number) =>
        commit(number, [
            ...work("lucky/uniform/8", { avx2: time, bullet: 20 * (1 + number) }),
            ...(number < 3 ? [10] : [9, 20, 20]).flatMap((noisy) => work("noisy/uniform/8", { avx2: noisy })),
        ]),
    );
    return withPage(["report", ...files], {}, async (page) => {
        assert.deepEqual(await texts(page, "#slowdowns h2"), ["Slowdowns: 0 of 2"]);
    });
});

test("the report opens on the newest commit, names it in each chart, and draws only CPUs as machines", async () => {
    const files = [commit(2, mixed), commit(3, mixed), commit(1, mixed)];
    await withPage(["report", ...files], {}, async (page) => {
        assert.equal(await page.locator("#machines").count(), 0);
        const sources = (last) => [`Commits c1 to ${last} on Test CPU`, ...Array(5).fill(`Commit ${last} on Test CPU`)];
        assert.deepEqual(await texts(page, "section:not(.ranking) .source"), sources("c3"));
        await page.getByLabel("Commit", { exact: true }).selectOption("c2, 2030-01-01, c2.json");
        assert.deepEqual(await texts(page, "section:not(.ranking) .source"), sources("c2"));
    });
    await withPage(["report", commit(0, mixed, { cpu_model: "Arm" }), ...files], {}, async (page) => {
        assert.deepEqual(await texts(page, "#machines .legend span"), [
            "Arm, commit c0",
            "Test CPU, commit c3",
            "a loss",
        ]);
        assert.match(await page.getByLabel("Commit", { exact: true }).inputValue(), /^c3/);
    });
});

test("a slowdown on a machine that is not on show is pointed out", () => {
    const arm = [10, 20].map((time, number) =>
        commit(number, work("f/uniform/8", { neon: time }), { cpu_model: "Arm" }),
    );
    return withPage(["report", ...history({ f: [10, 10] }), ...arm], {}, async (page) => {
        assert.deepEqual(await texts(page, ".notice"), ["Other machines with slowdowns: Arm"]);
        await page.getByLabel("Machine", { exact: true }).selectOption("Arm");
        assert.deepEqual(await texts(page, ".notice, #slowdowns li strong"), ["+100 %"]);
    });
});

test("a thousand files open, and one more is refused with the limit", async () => {
    const files = history({ f: Array.from({ length: 1000 }, (_, number) => (number < 900 ? 10 : 20)) });
    await withPage(["report", ...files], {}, async (page) => {
        assert.deepEqual(await entries(page, "slowdowns"), [["+100 %", "f uniform, 8", "avx2, since c900"]]);
    });
    const { status, stderr } = attempt("report", ...files, "absent.json");
    assert.equal(status, 2);
    assert.match(stderr, /1001 files are past the report's limit of 1000/);
});
