// Several runs side by side.
"use strict";

/** @param {Run[]} runs */
function machinesSection(runs) {
    const machines = runs.map((run, index) => ({
        series: numberedSeries(`${index + 1}. ${run.cpu} (${run.file})`, index),
        works: new Map(
            worksOf(run)
                .filter(bestRow)
                .map((work) => [workName(work), work]),
        ),
    }));
    const everyWork = machines.flatMap((machine) => [...machine.works.values()]);
    const shared = [...groupBy(everyWork, workName).values()].filter((same) => same.length > 1).map((same) => same[0]);
    if (shared.length === 0) return null;

    /**
     * @param {Work} work
     * @returns {DotRow}
     */
    const machineRow = (work) => {
        const bests = machines.flatMap(({ series, works }, index) => {
            const own = works.get(workName(work));
            const row = own && bestRow(own);
            return row ? [{ series, row, file: `${index + 1}. ${runs[index].file}` }] : [];
        });
        return {
            name: work.function,
            detail: workDetail(work),
            dots: bests.map(({ series, row }) => ({ series, value: row.itemsPerSecond })),
            facts: bests.map(({ file, row }) => [file, `${formatRate(row.itemsPerSecond)} on ${row.target}`]),
        };
    };
    const section = new Section(
        "machines",
        "Machines",
        "Across machines",
        "Each run's fastest target, on work that at least two of them did. Further right is faster.",
    );
    section.draw = (width) => {
        const [drawn, more] = section.firstOf(typicalWorks(shared));
        const axis = { title: "items per second", format: formatShort };
        return [legend(machines.map((machine) => machine.series)), dotChart(drawn.map(machineRow), width, axis), more];
    };
    return section;
}
