// Makes up rows for the report, and reads its table and tooltips.
import { texts } from "./browser.js";

/** A row whose iteration handles that many items: its count, unless given. */
export const row = (name, rate, fields = {}, items = Number(name.split("/")[3])) => [
    name,
    rate,
    { real_time: (1e9 * items) / rate, ...fields },
];
export const kernel = (target, count, rate) =>
    row(`spheres_overlap/${target}/uniform/${count}`, rate, { bytes_per_second: 32 * rate });

/** The cells of the table's line for a row, by heading. */
export async function tableLine(page, name) {
    await page.getByLabel("Filter").fill(name);
    const headings = await texts(page, "#table th");
    const cells = await texts(page, "#table tbody tr >> nth=0 >> td");
    return Object.fromEntries(headings.map((heading, index) => [heading, cells[index]]));
}

/** What the tooltip of each element says: [title, {name: value}]. */
export const tooltips = (page, selector) =>
    page.$$eval(selector, (elements) =>
        elements.map((element) => {
            element.dispatchEvent(new MouseEvent("mousemove", { bubbles: true }));
            const facts = [...document.querySelectorAll("#tooltip dt")].map((name) => [
                name.textContent,
                name.nextSibling.textContent,
            ]);
            return [document.querySelector("#tooltip strong").textContent, Object.fromEntries(facts)];
        }),
    );
