// Opens pages of the sites that tests/site/browser.rs serves.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, type TestContext } from "node:test";
import { pathToFileURL } from "node:url";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";

function setting(name: string): string {
  return process.env[name] ?? assert.fail(`${name} is not set: run \`cargo test --test site -- --ignored\``);
}

/** The root of a site on the server. */
export const served = (catalog: string): string => `${setting("SITE_SERVER")}/${catalog}/docs/`;

/** The root of the library's site in a folder. */
export const onDisk = (): string => `${pathToFileURL(setting("SITE_FOLDER")).href}/`;

const candidates = setting("PATH")
  .split(delimiter)
  .map((folder) => join(folder, "chromium"));
const executablePath = candidates.find(existsSync) ?? assert.fail("this test needs `chromium` on PATH");
const browser = await chromium.launch({ executablePath });
after(() => browser.close());

/** Opens a page. The test fails if a script does, or if anything is missing or comes from elsewhere. */
export async function open(t: TestContext, url: string, options: BrowserContextOptions = {}): Promise<Page> {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
  const page = await context.newPage();
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("response", (response) => response.status() >= 400 && faults.push(`${response.url()} is missing`));
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) faults.push(`${request.url()} is elsewhere`);
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}
