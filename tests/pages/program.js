// Runs carom-bench in a folder of its own, and makes up its input.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const folder = mkdtempSync(join(tmpdir(), "carom-pages-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export const attempt = (...words) =>
    spawnSync(process.env.CAROM_BENCH, words, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 });

export function run(...words) {
    const { status, stdout, stderr } = attempt(...words);
    assert.equal(status, 0, stderr);
    return stdout;
}

export function save(name, text) {
    writeFileSync(join(folder, name), text);
    return name;
}

/** rows are [name, items per second, other fields]. */
export function saveResults(name, rows, context = {}) {
    const benchmarks = rows.map(([row, rate, fields]) => ({
        name: row,
        real_time: 1e12 / rate,
        items_per_second: rate,
        ...fields,
    }));
    const caches = [
        { type: "Data", level: 1, size: 32 << 10 },
        { type: "Instruction", level: 1, size: 64 << 10 },
        { type: "Unified", level: 2, size: 1 << 20 },
    ];
    const usual = { carom_format: "1", cpu_model: "Test CPU", targets: "scalar,avx2", caches };
    return save(name, JSON.stringify({ context: { ...usual, ...context }, benchmarks }));
}
