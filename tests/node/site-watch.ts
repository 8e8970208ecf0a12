// Edits a manifest under `toolcat serve --watch`, and holds that the open page follows.
//
//   node site-watch.ts PAGE MANIFEST

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { launch } from "./site/launch.ts";

const [url, manifest] = process.argv.slice(2);
const sound = readFileSync(manifest, "utf8");
const browser = await launch("chromium");
try {
  const page = await browser.newPage();
  await page.goto(url);
  await page.locator("html[data-ready]").waitFor();
  await page.getByRole("button", { name: "Send" }).click();
  await page.getByText("A mock answer").waitFor();
  await page.evaluate("document.getElementById('limits').scrollIntoView()");
  const top = () => page.evaluate<number>("document.getElementById('limits').getBoundingClientRect().top");
  const before = await top();

  writeFileSync(manifest, `${sound}timeuot: 5s\n`);
  assert.match(await page.getByRole("alert").innerText(), /timeuot.*find\.yaml:4/s);
  writeFileSync(manifest, sound.replace("Finds.", '"Finds.\\n\\nAnd more."'));
  await page.getByText("And more.").waitFor();
  await page.locator("html[data-ready]").waitFor();
  assert.ok(!(await page.getByRole("alert").isVisible()) && Math.abs((await top()) - before) < 3);
} finally {
  await browser.close();
}
