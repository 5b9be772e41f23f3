// The runs of a report: their order, the menus that choose one, and what is wrong with them.
"use strict";

const SIMULATED_CAVEAT =
    "Targets that end in -simulated are estimates: their tasks ran in turn on one thread, and only the busiest worker was counted. Real threads gain less.";

/**
 * By date, or as the files were given if one has no date.
 * @param {Run[]} runs
 */
const oldestFirst = (runs) =>
    runs.every((run) => Date.parse(run.date))
        ? [...runs].sort((a, b) => Date.parse(a.date) - Date.parse(b.date))
        : runs;

/**
 * The newest run of that commit, or else the newest of all.
 * @param {Run[]} runs oldest first
 * @param {string} commit
 */
const runOfCommit = (runs, commit) => runs.filter((run) => run.commit === commit).at(-1) ?? runs[runs.length - 1];

/**
 * A menu of machines and one of the chosen machine's runs, each only if there is a choice.
 * @param {Run[]} machines a run of each
 * @param {Run[]} own the runs of the chosen machine, oldest first
 * @param {Run} chosen
 * @param {(run: Run) => void} choose
 */
function runMenus(machines, own, chosen, choose) {
    /** @type {(name: string, runs: Run[], describe: (run: Run) => string) => Child} */
    const menu = (name, runs, describe) => {
        const options = runs.map((run) => html("option", {}, describe(run)));
        const select = html("select", { id: name, "aria-label": name }, ...options);
        select.selectedIndex = runs.indexOf(chosen);
        select.addEventListener("change", () => {
            choose(runs[select.selectedIndex]);
            document.getElementById(name)?.focus();
        });
        return html("label", {}, html("span", {}, name), runs.length > 1 ? select : describe(chosen));
    };
    /** @param {Run} run */
    const describeCommit = (run) => [run.commit, run.date.slice(0, 10), run.file].filter(Boolean).join(", ");
    return [menu("Machine", machines, (run) => run.cpu), menu("Commit", [...own].reverse(), describeCommit)];
}

/** @param {Run} run */
function runFacts(run) {
    const facts = factList([
        ["Targets", run.targets.replaceAll(",", ", ")],
        ["Caches", run.caches.map((cache) => `L${cache.level} ${formatBytes(cache.bytes)}`).join(", ")],
        ["Build", `carom ${run.version}, ${run.compiler} ${run.flags}`],
        ["Missing peers", run.missingPeers.replaceAll(",", ", ")],
    ]);
    const hasEstimates = run.rows.some((row) => isSimulated(row.target));
    return [facts, hasEstimates && html("p", { class: "muted caveat" }, SIMULATED_CAVEAT)];
}

/**
 * The names of the works whose digest is not the same on every target of every run.
 * @param {Run[]} runs
 */
function digestConflicts(runs) {
    const exact = runs.flatMap((run) => run.rows).filter((row) => row.digest);
    return [...Map.groupBy(exact, workName)]
        .filter(([, rows]) => rows.some((row) => row.digest !== rows[0].digest))
        .map(([name]) => name);
}

/** @param {Run} run */
const failuresOf = (run) => run.rows.filter((row) => row.error !== null).map((row) => `${row.name} in ${run.file}`);

/**
 * @param {string} problem
 * @param {string[]} names
 */
function notice(problem, names) {
    const listed = names.slice(0, 2).join(", ") + (names.length > 2 ? `, and ${names.length - 2} more` : "");
    const all = { class: "notice", title: names.slice(0, 50).join("\n") };
    return names.length > 0 && html("p", all, html("strong", {}, `${problem}: `), listed);
}
