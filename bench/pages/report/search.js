// Finds rows by the words that a reader would type.
"use strict";

const SHAPE_WORD = /^(sphere|aabb|line|segment|obb|plane|triangle|capsule|point|frustum)s?$/;

/**
 * The pairs of shapes that a function tests, such as "sphere-aabb" and "aabb-sphere" for spheres_overlap_aabbs. A name
 * such as geometries_overlap_capsule_obb has both shapes at its end.
 * @param {string} name
 */
function shapePairs(name) {
    const [first, ...rest] = name.replace(/^geometr(y|ies)_[a-z]+_/, "").split("_");
    const shape = SHAPE_WORD.exec(first)?.[1];
    if (!shape || rest.some((word) => ["validate", "bounds", "from"].includes(word))) return [];
    // In a name such as lines_intersect_point, the point is the result.
    const others = rest.filter((word) => word !== "point").map((word) => SHAPE_WORD.exec(word)?.[1]);
    const other = rest.includes("raycast") ? "ray" : rest.includes("side") ? "plane" : (others.find(Boolean) ?? shape);
    return [`${shape}-${other}`, `${other}-${shape}`].flatMap((pair) => [pair, pair.replaceAll("aabb", "box")]);
}

/**
 * Whether the row has every word of the search: in its name, its title or its shapes. A number, alone or at the end of a
 * row's name, must be the whole count.
 * @param {Row} row
 * @param {string} search
 */
function matchesSearch(row, search) {
    const name = `${row.name}/`.toLowerCase();
    const text = [name, workTitle(row), ...shapePairs(row.function)].join(" ").toLowerCase();
    if (search.trim().toLowerCase() === workTitle(row).toLowerCase()) return true; // a title may hold a number
    const words = search.toLowerCase().split(/\s+/);
    return words.every((word) => {
        const [, before = "/", count] = /^(.*\/)?(\d[\d,]*)$/.exec(word) ?? [];
        return count
            ? name.includes(`${before}${count.replaceAll(",", "")}/`)
            : text.includes(word) || text.includes(word.replaceAll("–", "-"));
    });
}
