// axe-core finds no violation on any kind of page, in either theme.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import type { Page } from "playwright-core";
import { open, served, visit } from "./browser.ts";

async function assertAccessible(page: Page): Promise<void> {
  await page.evaluate("for (const details of document.querySelectorAll('main details')) details.open = true");
  await page.evaluate(axe.source);
  const { violations, passes } = await page.evaluate<axe.AxeResults>("axe.run()");
  const found = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
  assert.deepEqual(found, [], page.url());
  assert.ok(passes.some(({ id }) => id === "color-contrast"));
}

const pages = [
  `${served("paperoffice")}en/index.html`,
  `${served("paperoffice")}bg/errors-and-limits.html#error-TIMEOUT`,
  `${served("publicwww")}uk/tools/search.html#input.query`,
  `${served("library")}es/tools/books_search.html`,
  `${served("library")}es/guides/quick-start.html`,
  `${served("library")}uk/index.html`,
  `${served("library")}en/changes.html`,
  `${served("library")}no-such-page/a.html`,
  `${served("paperoffice")}en/prompts/summarize.html`,
];

for (const colorScheme of ["light", "dark"] as const) {
  test(`pages are accessible in the ${colorScheme} theme`, async (t) => {
    const page = await open(t, pages[0], { colorScheme });
    for (const url of pages) {
      await visit(page, url);
      await assertAccessible(page);
    }
    await visit(page, pages[3]);
    await page.locator("a[href*='types/Book']").first().click();
    await page.waitForURL(/types/);
    await assertAccessible(page);
    await visit(page, pages[3]);
    await page.locator(".try .primary").click();
    await assertAccessible(page);
    await page.locator(".question .primary").click();
    await page.locator(".outcome figure").waitFor();
    await assertAccessible(page);
    await visit(page, pages[5]);
    await page.keyboard.press("/");
    await page.keyboard.insertText("книг");
    await page.getByRole("option", { name: "books_search" }).first().waitFor();
    await assertAccessible(page);
  });

  test(`a phone's pages and menu are accessible in the ${colorScheme} theme`, async (t) => {
    const page = await open(t, pages[5], { colorScheme, viewport: { width: 360, height: 740 } });
    await assertAccessible(page);
    await page.locator(".menu-button").click();
    await assertAccessible(page);
  });
}
