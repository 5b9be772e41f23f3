// Opens a page that carom-bench wrote, in headless Chromium.
import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { folder, run } from "./program.js";

/** Writes a page with that command, and gives it to check. */
export async function withPage(command, options, check) {
    run(...command, "-o", "page.html");
    await withFile("page.html", options, check);
}

/** Any console message, error or request fails the test. */
export async function withFile(name, options, check) {
    const address = pathToFileURL(join(folder, name)).href;
    const page = await browser.newPage({
        viewport: { width: 1200, height: 800 },
        reducedMotion: "reduce",
        offline: true,
        ...options,
    });
    const noise = [];
    page.on("console", (message) => noise.push(message.text()));
    page.on("pageerror", (error) => noise.push(error.stack));
    page.on("request", (request) => request.url() === address || noise.push(request.url()));
    try {
        await page.goto(address);
        await check(page);
    } finally {
        await page.close();
        assert.deepEqual(noise, []);
    }
}

export const browser = await chromium.launch({ executablePath: process.env.CAROM_CHROMIUM, args: ["--disable-gpu"] });

export const PHONE = { viewport: { width: 360, height: 740 }, colorScheme: "dark", hasTouch: true };

export const texts = (page, selector) => page.locator(selector).allTextContents();

export async function assertFitsWidth(page) {
    assert.ok(
        await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
        "the page scrolls sideways",
    );
}
