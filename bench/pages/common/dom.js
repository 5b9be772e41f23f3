// Building the page. Text only ever enters it as text nodes and attribute values, never as markup.
"use strict";

/** @typedef {Node | string | null | false} Child */
/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    for (const child of children) if (child) element.append(child);
    return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function html(tag, attributes = {}, ...children) {
    return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function svg(tag, attributes = {}, ...children) {
    return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function byId(id, type) {
    const element = document.getElementById(id);
    if (!(element instanceof type)) throw new Error(`The page lacks #${id}`);
    return element;
}

/** @param {[string, Child][]} facts those with nothing to say are left out */
function factList(facts) {
    const items = facts.flatMap(([name, value]) => (value ? [html("dt", {}, name), html("dd", {}, value)] : []));
    return html("dl", { class: "facts" }, ...items);
}

/** @returns {unknown} what carom-bench wrote into the page */
function pageData() {
    return JSON.parse(byId("data", HTMLScriptElement).text);
}
