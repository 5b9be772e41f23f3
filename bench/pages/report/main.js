// Lays out the report, for one run at a time.
"use strict";

/** @type {(id: string, children: Child[]) => void} */
const refill = (id, children) => byId(id, HTMLElement).replaceChildren(...children.map((child) => child || ""));

function startReport() {
    const runs = unpackRuns(pageData());
    const machines = [...Map.groupBy(runs, (run) => run.cpu).values()].map(oldestFirst);
    const conflicts = digestConflicts(runs);
    const container = byId("sections", HTMLElement);
    /** @type {Section[]} */
    let sections = [];
    let width = container.clientWidth;

    /** @type {(run: Run) => Run[]} */
    const machineOf = (run) => machines.find((machine) => machine.includes(run)) ?? [];
    /** @type {(run: Run) => Run[]} */
    const upTo = (run) => machineOf(run).slice(0, machineOf(run).indexOf(run) + 1);

    /** @param {Run} run */
    const show = (run) => {
        const works = worksOf(run);
        const sideBySide = machines.map((machine) => (machine.includes(run) ? run : runOfCommit(machine, run.commit)));
        const history = upTo(run);
        const trends = trendsOf(history);
        const slowedElsewhere = sideBySide
            .filter((other) => other !== run && trendsOf(upTo(other)).some((trend) => trend.slowSince > 0))
            .map((other) => other.cpu);
        // In place of a section that has no data, its function gives the reason.
        const offered = [
            lossesSection(works),
            slowdownsSection(trends, history),
            runs.length > 1 ? historySection(trends, history, works) : null,
            speedupSection(works),
            sizesSection(works, run.caches),
            peersSection(works),
            stagesSection(works),
            machinesSection(sideBySide),
            tableSection(run, works),
        ];
        const reasons = offered.filter((section) => typeof section === "string");
        sections = offered.filter((section) => section instanceof Section);
        for (const section of sections) section.source.textContent ||= `Commit ${run.commit} on ${run.cpu}`;

        refill("menus", runMenus(sideBySide, machineOf(run), run, show));
        refill("notices", [
            notice("Digests differ for the same work", conflicts),
            notice("Rows that failed", sideBySide.flatMap(failuresOf)),
            notice("Other machines with slowdowns", slowedElsewhere),
        ]);
        refill("run", runFacts(run));
        refill("absent", [reasons.length > 0 && `Some charts are left out. ${reasons.join(" ")}`]);
        byId("contents", HTMLElement).replaceChildren(...sections.map((section) => section.link));
        container.replaceChildren(...sections.map((section) => section.element));
        for (const section of sections) section.redraw();
    };

    // It opens on the newest commit, as the first machine that ran it has it.
    const { commit } = oldestFirst(runs)[runs.length - 1];
    show(machines.map((machine) => runOfCommit(machine, commit)).filter((run) => run.commit === commit)[0]);

    addEventListener("scroll", hideTooltip);
    const fitWidth = () => {
        if (container.clientWidth === width) return;
        width = container.clientWidth;
        for (const section of sections) section.redraw();
    };
    addEventListener("resize", fitWidth);
    fitWidth(); // the charts may have brought a scroll bar
}

startReport();
