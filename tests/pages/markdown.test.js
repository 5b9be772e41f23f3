import assert from "node:assert/strict";
import { test } from "node:test";
import markdownIt from "markdown-it";
import { attempt, saveResults } from "./program.js";

test("names from files stay text in Markdown, each in its own cell", () => {
    const names = ["a|b", "a\\|b", "</script><b>", "`x``y`", "*a* [b](c) @d :smile: &amp;"];
    const rows = names.map((name) => [name, 1e6, { error_occurred: true, error_message: `${name}\n# heading` }]);
    const file = saveResults("names.json", rows, { cpu_model: "<i>a|b</i>" });
    const { status, stdout } = attempt("compare", file, file, "--format", "markdown");
    assert.equal(status, 1);

    const blocks = markdownIt({ html: true, linkify: true }).parse(stdout, {});
    const spans = blocks.flatMap((block) => block.children ?? []);
    const code = spans.filter((span) => span.type === "code_inline").map((span) => span.content);
    const cells = names.sort().flatMap((name) => [name, `${name}?# heading`]);
    assert.deepEqual(code.slice(3).sort(), ["<i>a|b</i>", ...cells].sort());
    assert.deepEqual(
        new Set(spans.map((span) => span.type)),
        new Set(["text", "code_inline", "strong_open", "strong_close"]),
    );
    assert.equal(blocks.filter((block) => block.type === "td_open").length, 6 * names.length);
    assert.equal(blocks.filter((block) => block.type === "heading_open").length, 1);
});
