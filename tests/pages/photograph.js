// For docs/images/remake: takes the pictures of report.html and replay.html in the given folder, and leaves them there.
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const inFolder = (name) => resolve(process.argv[2], name);
const executablePath =
    process.env.CAROM_CHROMIUM ?? spawnSync("sh", ["-c", "command -v chromium"]).stdout.toString().trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });

async function open(name, options) {
    const page = await browser.newPage({ reducedMotion: "reduce", offline: true, ...options });
    await page.goto(pathToFileURL(inFolder(name)).href);
    return page;
}

// A picture has no use for menus, so a line of text says what they had chosen.
const report = await open("report.html", { viewport: { width: 1000, height: 900 }, deviceScaleFactor: 1.5 });
await report.evaluate(() => {
    for (const controls of document.querySelectorAll("#peers > .controls, #sizes > .controls")) {
        const [first, second] = [...controls.querySelectorAll("select")].map((menu) => menu.selectedOptions[0].text);
        controls.replaceChildren(`${first} · ${second}${/^[\d,]+$/.test(second) ? " objects" : ""} · one thread`);
    }
});
for (const name of ["peers", "sizes"])
    await report.locator(`#${name}`).screenshot({ path: inFolder(`report-${name}.png`) });

const replay = await open("replay.html", { viewport: { width: 1200, height: 760 }, colorScheme: "dark" });
await replay.locator("#summary:not(:empty)").waitFor();
await replay.locator("#scrub").fill("100");
await replay.locator("#view").click();
await replay.waitForTimeout(1000); // for the finest picture
await replay.screenshot({ path: inFolder("replay.png") });
await browser.close();
