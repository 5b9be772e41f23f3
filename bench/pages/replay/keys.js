// The page's keys, which must keep working whichever control was clicked last.
"use strict";

/**
 * Whether the focused control needs the key itself.
 * @param {Element} control
 * @param {string} key
 * @param {boolean} byKeyboard it got the focus by the Tab key, so that the keyboard is the only way to work it
 */
function needsKey(control, key, byKeyboard) {
    if (control.matches("input[type=search]")) return true;
    if (control.matches("input[type=number]")) return !/^[ a-z]$/.test(key);
    return byKeyboard && control.matches(key === " " ? "button, select, input[type=checkbox]" : "select");
}

/** @param {Map<string, () => void>} actions by KeyboardEvent.key */
function watchKeys(actions) {
    let byKeyboard = false;
    addEventListener("pointerdown", () => (byKeyboard = false), { capture: true });
    addEventListener("keydown", (event) => {
        const control = document.activeElement;
        if (!(control instanceof HTMLElement) || event.ctrlKey || event.metaKey || event.altKey) return;
        if (event.key === "Tab") byKeyboard = true;
        if (event.key === "Enter" && control instanceof HTMLInputElement) control.blur();
        const action = actions.get(event.key);
        if (!action || (event.key !== "Escape" && needsKey(control, event.key, byKeyboard))) return;
        event.preventDefault();
        // Some browsers press a focused button when space is released, whatever was prevented before.
        if (!byKeyboard) control.blur();
        action();
    });
}
