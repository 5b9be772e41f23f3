// How many times as fast each target is as the plain loop, or as another baseline.
"use strict";

/** @type {Map<string, (target: string) => string>} the target that each choice sets beside a given one */
const REFERENCES = new Map([
    ["the plain inexact loop", () => "plain"],
    ["the auto-vectorised loop", (/** @type {string} */ target) => `auto-${target}`],
    ["the scalar target", () => "scalar"],
]);

const SCALAR_CAVEAT = "The scalar target is carom itself, one shape at a time. It is often slower than a plain loop.";

/**
 * @param {Work} work
 * @param {(target: string) => string} referenceFor
 * @returns {DotRow}
 */
function speedupRow(work, referenceFor) {
    const compared = ownRows(work)
        .sort(leadOrder)
        .flatMap((row) => {
            const reference = rowOn(work, referenceFor(row.target));
            return reference && reference !== row ? [{ row, value: reference.nanoseconds / row.nanoseconds }] : [];
        });
    return {
        name: workTitle(work),
        detail: workDetail(work),
        dots: compared.map(({ row, value }) => ({
            series: targetSeries(row.target),
            value,
            loses: isLoss(value),
        })),
        facts: compared.map(({ row, value }) => [
            row.target,
            `${formatRatio(value)}, ${formatRate(row.itemsPerSecond)}`,
        ]),
    };
}

/** @param {Work[]} works */
function speedupSection(works) {
    const references = [...REFERENCES]
        .map(([name, referenceFor]) => ({
            name,
            referenceFor,
            works: works.filter((work) => speedupRow(work, referenceFor).dots.length > 0),
        }))
        .filter((reference) => reference.works.length > 0);
    if (references.length === 0)
        return "Speed-up needs the same work on a second target or on the plain loop, as in --target avx2,plain.";

    const section = new Section(
        "speedup",
        "Speed-up",
        "Speed-up by target",
        "The same work on each instruction set. Further right is faster, and the number is the widest target's, which a program gets by default. Its losses come first.",
    );
    const everyFunction = "one size of every function";
    const over = section.menu(
        "Over",
        references.map((reference) => reference.name),
    );
    const show = section.menu("Show");
    section.draw = (width) => {
        const { name, referenceFor, works: usable } = references[over.selectedIndex];
        const chosen = offer(show, [everyFunction, ...distinct(usable.map((work) => work.function))]);
        const picked =
            show.selectedIndex === 0 ? typicalWorks(usable) : usable.filter((work) => work.function === chosen);
        const all = picked.map((work) => speedupRow(work, referenceFor));
        const [rows, more] = section.firstOf(all.sort((a, b) => lossOrder(a.dots[0].value, b.dots[0].value)));
        const targets = distinct(rows.flatMap((row) => row.dots.map((dot) => dot.series.name))).sort(targetOrder);
        const axis = { title: `times as fast as ${name}`, format: formatRatio, origin: 1 };
        const caveat = name === "the scalar target" && html("p", { class: "muted caveat" }, SCALAR_CAVEAT);
        return [caveat, legend([], [...targets.map(targetSeries), LOSS_RING]), dotChart(rows, width, axis), more];
    };
    return section;
}
