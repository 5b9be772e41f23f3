// Several machines side by side.
"use strict";

/** @param {Run[]} runs one of each machine */
function machinesSection(runs) {
    const entries = runs.flatMap((run, index) => {
        const series = numberedSeries(`${run.cpu}, commit ${run.commit}`, index);
        return worksOf(run).flatMap((work) => (work.lead ? [{ run, series, work, lead: work.lead }] : []));
    });
    const ofWork = Map.groupBy(entries, ({ work }) => workName(work));
    const shared = [...ofWork.values()].filter((same) => same.length > 1).map((same) => same[0].work);
    if (shared.length === 0) return null;

    /**
     * @param {Work} shown
     * @returns {DotRow}
     */
    const machineRow = (shown) => {
        const same = (ofWork.get(workName(shown)) ?? []).sort((a, b) => fastestFirst(a.lead, b.lead));
        return {
            name: workTitle(shown),
            detail: workDetail(shown),
            dots: same.map(({ series, work, lead }) => ({ series, value: lead.itemsPerSecond, loses: isLost(work) })),
            facts: same.map(({ run, work, lead }) => {
                const losses = isLost(work) ? `, ${describeLosses(work)}` : "";
                return [run.cpu, `${formatRate(lead.itemsPerSecond)} on ${lead.target}${losses}`];
            }),
        };
    };
    const section = new Section(
        "machines",
        "Machines",
        "Across machines",
        "Each CPU's widest target, on work that at least two of them did. Further right is faster, and the number is the fastest CPU's.",
    );
    section.source.textContent = `Commit ${distinct(runs.map((run) => run.commit)).join(", ")}`;
    section.draw = (width) => {
        const [drawn, more] = section.firstOf(typicalWorks(shared));
        const axis = { title: "items per second", format: formatShort };
        const key = legend([], [...distinct(entries.map(({ series }) => series)), LOSS_RING]);
        return [key, dotChart(drawn.map(machineRow), width, axis), more];
    };
    return section;
}
