// Opens pages of the sites that tests/site/browser.rs serves.

import assert from "node:assert/strict";
import { after, type TestContext } from "node:test";
import { pathToFileURL } from "node:url";
import type { BrowserContextOptions, Page } from "playwright-core";
import { launch } from "./launch.ts";

export function setting(name: string): string {
  return process.env[name] ?? assert.fail(`${name} is not set: run \`cargo test --test site -- --ignored\``);
}

/** The root of a site on the server. */
export const served = (catalog: string): string => `${setting("SITE_SERVER")}/${catalog}/docs/`;

/** The root of the library's site in a folder. */
export const onDisk = (): string => `${pathToFileURL(setting("SITE_FOLDER")).href}/`;

const browser = await launch(setting("SITE_BROWSER"));
after(() => browser.close());

export const isFirefox = setting("SITE_BROWSER") !== "chromium";

/** Goes to a page, and waits for the parts that its scripts load later. */
export async function visit(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await page.waitForFunction("!window.toolcatMenu || 'ready' in document.documentElement.dataset");
}

/** Opens a page. The test fails if a script does, or if anything is missing or comes from elsewhere. */
export async function open(t: TestContext, url: string, options: BrowserContextOptions = {}): Promise<Page> {
  // Firefox cannot be told the system's theme, so there the reader has chosen it.
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
  if (isFirefox && options.colorScheme === "dark")
    await context.addInitScript("if (location.host) localStorage.theme = 'dark'");
  const page = await context.newPage();
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("response", (response) => {
    const isMissing = response.status() >= 400 && response.request().method() === "GET";
    if (isMissing && !/no-such-page|favicon/.test(response.url()))
      faults.push(`${response.url()} is missing`);
  });
  page.on("request", (request) => {
    if (request.url().startsWith("http") && new URL(request.url()).origin !== new URL(url).origin)
      faults.push(`${request.url()} is elsewhere`);
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await (options.javaScriptEnabled === false ? page.goto(url) : visit(page, url));
  return page;
}
