// Prints the milliseconds that a site's search takes for each of a few queries. The first loads the index.

import { launch } from "./site/launch.ts";

const QUERIES = [
  "search",
  "list records",
  "e",
  "rank best matches",
  "owner",
  "create issue",
  "no such thing",
];

/** Runs in the page: types a query, and waits until its results are laid out. */
const timeQuery = (query: string) => `new Promise((resolve) => {
  const dialog = document.querySelector("dialog.search");
  const start = performance.now();
  const status = dialog.querySelector("[role=status]");
  const end = () => /[^…]$/.test(status.textContent) && resolve(dialog.offsetHeight && performance.now() - start);
  new MutationObserver(end).observe(status, { childList: true });
  if (!dialog.open) document.querySelector(".search-button").click();
  dialog.querySelector("input").value = ${JSON.stringify(query)};
  dialog.querySelector("input").dispatchEvent(new Event("input"));
})`;

const browser = await launch("chromium");
const page = await browser.newPage();
await page.goto(process.argv[2]);
const times: number[] = [];
for (const query of QUERIES) times.push(await page.evaluate<number>(timeQuery(query)));
await browser.close();
console.log(JSON.stringify(times));
