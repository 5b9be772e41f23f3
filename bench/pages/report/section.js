// A section of the report: a heading, its controls, and a body that is drawn again when they or its width change.
"use strict";

/** Past this many rows or panels, a section shows the first and offers the rest. */
const FIRST_SHOWN = 100;

/** In a narrower window, or a hidden one, a chart would have no room for its plot. */
const LEAST_WIDTH = 240;

class Section {
    /**
     * @param {string} id
     * @param {string} name for the list of contents
     * @param {string} title
     * @param {string} explanation
     */
    constructor(id, name, title, explanation) {
        this.link = html("a", { href: `#${id}` }, name);
        this.controls = html("div", { class: "controls" });
        this.body = html("div");
        this.source = html("p", { class: "source muted" });
        const heading = [html("h2", {}, title), html("p", { class: "muted" }, explanation)];
        this.element = html("section", { id, class: "card" }, ...heading, this.source, this.controls, this.body);
        /** @type {(width: number) => Child[]} */
        this.draw = () => [];
        this.shown = FIRST_SHOWN;
        this.controls.addEventListener("input", () => this.redraw());
    }

    redraw() {
        this.body.replaceChildren(fill(html("div"), {}, this.draw(Math.max(LEAST_WIDTH, this.body.clientWidth))));
    }

    /**
     * Adds a menu. One whose choices depend on another is refilled by offer().
     * @param {string} label
     * @param {string[]} choices
     * @param {string} [preferred]
     */
    menu(label, choices = [], preferred = undefined) {
        const select = html("select", { "aria-label": label });
        this.controls.append(html("label", {}, html("span", {}, label), select));
        offer(select, choices, preferred);
        return select;
    }

    /**
     * Adds a box whose value is for matchesSearch.
     * @param {string} label
     */
    searchBox(label) {
        const input = html("input", {
            type: "search",
            size: 27,
            placeholder: "such as: sphere-sphere avx2",
            "aria-label": label,
        });
        this.controls.append(html("label", {}, html("span", {}, label), input));
        return input;
    }

    /**
     * @template T
     * @param {T[]} items
     * @returns {[T[], Child]} those to draw, and a button for more if any are left
     */
    firstOf(items) {
        if (items.length <= this.shown) return [items, null];
        const button = html("button", {}, "Show more");
        button.addEventListener("click", () => {
            this.shown *= 4;
            this.redraw();
        });
        const progress = html("span", { class: "muted" }, `${formatCount(this.shown)} of ${formatCount(items.length)}`);
        return [items.slice(0, this.shown), html("div", { class: "controls" }, button, progress)];
    }
}

/** @param {Row | Work} work */
function workHeading(work) {
    const words = workTitle(work)
        .split(/(?<=_)/)
        .flatMap((word) => [word, html("wbr")]); // a long name breaks after a _
    return html("h3", { title: workName(work) }, ...words, " ", html("span", { class: "muted" }, workDetail(work)));
}

/**
 * A list of bad news, worst first. It starts short, so that two fit the first screen: side by side as report.css puts
 * them in a wide window, or else one below the other.
 * @param {string} name
 * @param {string} explanation
 * @param {{work: Row | Work, figure: string, note: string}[]} entries
 * @param {number} total of the works that were judged
 */
function rankingSection(name, explanation, entries, total) {
    const title = `${name}: ${formatCount(entries.length)} of ${formatCount(total)}`;
    const section = new Section(name.toLowerCase(), name, title, explanation);
    section.element.classList.add("ranking");
    section.shown = matchMedia("(min-width: 820px)").matches ? 8 : 2;
    section.draw = () => {
        const [drawn, more] = section.firstOf(entries);
        const items = drawn.map(({ work, figure, note }) => {
            const shownFigure = html("strong", { class: "loss number" }, figure);
            return html("li", {}, shownFigure, workHeading(work), html("p", { class: "muted" }, note));
        });
        return [html("ol", {}, ...items), more];
    };
    return section;
}

/**
 * Sets a menu's choices, keeping the current one if it is still there, and returns the one that is chosen. A function
 * is shown by its title.
 * @param {HTMLSelectElement} select
 * @param {string[]} choices
 * @param {string} [preferred]
 */
function offer(select, choices, preferred) {
    const chosen = [select.value, preferred].find((choice) => choice !== undefined && choices.includes(choice));
    if (choices.length !== select.length || choices.some((choice, index) => select.options[index].value !== choice))
        select.replaceChildren(
            ...choices.map((choice) => html("option", { value: choice }, TITLES.get(choice) ?? choice)),
        );
    select.value = chosen ?? choices[0];
    return select.value;
}

/**
 * Offers the counts among works, and returns the works with the chosen one.
 * @param {HTMLSelectElement} select
 * @param {Work[]} works
 */
function chooseCount(select, works) {
    const counts = distinct(works.map((work) => work.count)).sort((a, b) => a - b);
    const chosen = offer(select, counts.map(formatCount), formatCount(10000));
    return works.filter((work) => formatCount(work.count) === chosen);
}
