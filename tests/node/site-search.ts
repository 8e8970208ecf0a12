// Types each query of site/queries.tsv into a site's search, and prints where its target came.
//
//   node site-search.ts FOLDER
//
// FOLDER has the export of each site under its name. The output is a JSON array.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { launch } from "./site/launch.ts";

const lines = readFileSync(new URL("site/queries.tsv", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .slice(1);
const browser = await launch("chromium");
const page = await browser.newPage();
const outcomes = [];
for (const [site, language, query, targets] of lines.map((line) => line.split("\t"))) {
  const url = pathToFileURL(`${process.argv[2]}/${site}/site/${language}/errors-and-limits.html`).href;
  if (page.url() !== url) {
    await page.goto(url);
    await page.keyboard.press("/");
    await page.locator("dialog [role=status]:empty").waitFor({ state: "attached" });
  }
  await page.locator("dialog input").fill(query);
  const found = await page.evaluate<string[]>(
    "[...document.querySelectorAll('[role=option]')].map((link) => link.getAttribute('href'))",
  );
  // A tool is found by its page, and not by one of its fields.
  const fits = (href: string, target: string) =>
    [`/${target}.html`, `.${target}`, `-${target}`].some((end) => href.endsWith(end)) ||
    href.startsWith(`types/${target}-`) ||
    (/^#|^error-|^notice-|\.html$|^aliases$/.test(target) && href.includes(target));
  const rank = found.findIndex((href) => targets.split(" ").some((target) => fits(href, target)));
  outcomes.push({ query, rank: rank + 1, found: found.slice(0, 5) });
}
await browser.close();
console.log(JSON.stringify(outcomes));
