// What a reader does on the site.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { onDisk, open, served } from "./browser.ts";

const library = served("library");
const phone = { viewport: { width: 360, height: 740 } };

/** The names that a search finds, best first. */
async function search(page: Page, query: string): Promise<string[]> {
  await page.keyboard.press("Control+k");
  const status = page.locator("dialog [role=status]");
  await page.locator("dialog input").fill("");
  await status.filter({ hasNotText: /./ }).waitFor({ state: "attached" });
  await page.keyboard.insertText(query);
  await status.filter({ hasText: /./ }).waitFor();
  return page.locator("[role=option] strong").allTextContents();
}

const shownTools = (page: Page): Promise<string[]> =>
  page.locator("table.tools tr:visible td:first-child a").allTextContents();

for (const [where, root] of [
  ["under a sub-path", library],
  ["from a folder", onDisk()],
]) {
  test(`search finds parts of names, codes and guides ${where}`, async (t) => {
    const page = await open(t, `${root}en/tools/books_lend.html`);
    assert.equal((await search(page, "ks_sea"))[0], "books_search");
    assert.deepEqual(await search(page, "lf_clos"), ["SHELF_CLOSED", "books_search"]);
    assert.deepEqual(await search(page, "weekdays"), ["Opening hours"]);
    assert.deepEqual(await search(page, "zebra"), []);
    await search(page, "shelf_closed");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await page.waitForURL(`${root}en/tools/books_search.html`);
  });

  test(`the language switch keeps the page and the anchor ${where}`, async (t) => {
    const page = await open(t, `${root}en/tools/books_search.html#output.books.title`);
    await page.locator(".languages summary").click();
    await page.getByRole("link", { name: "Українська" }).click();
    await page.waitForURL(`${root}uk/tools/books_search.html#output.books.title`);
    assert.ok(await page.locator("[id='output.books.title']").isVisible());
  });

  test(`the root leads to the reader's language ${where}`, async (t) => {
    const page = await open(t, `${root}index.html`, { locale: "es-MX" });
    await page.waitForURL(`${root}es/index.html`);
  });
}

test("search reads Cyrillic, and keeps й apart from и", async (t) => {
  const page = await open(t, `${library}bg/index.html`);
  assert.deepEqual(await search(page, "ЗАГЛАВИЕ намира"), ["books_search"]);
  assert.deepEqual(await search(page, "книг край"), ["books_search"]);
  assert.deepEqual(await search(page, "книг краи\u0306"), ["books_search"]);
  assert.deepEqual(await search(page, "книг краи"), ["books_lend"]);
});

test("search finds Spanish that is typed without accents", async (t) => {
  const page = await open(t, `${library}es/index.html`);
  assert.deepEqual(await search(page, "titulo ano"), ["books_search"]);
  assert.equal(await page.locator("[role=option] mark").textContent(), "título");
});

test("markup in a description is text on the page and in search", async (t) => {
  const page = await open(t, `${library}en/tools/books_search.html`);
  assert.match(await page.locator("main").innerText(), /<script>window.attacked/);
  assert.deepEqual(await search(page, "<img"), ["shelves_clear"]);
  assert.equal(await page.locator("dialog img").count(), 0);
  assert.equal(await page.evaluate("window.attacked"), undefined);
});

test("the table filters by group, effect, cost, concurrency and text", async (t) => {
  const page = await open(t, `${library}en/index.html`);
  const choices: [string, string, string[]][] = [
    ["Group", "Books", ["books_lend", "books_search"]],
    ["Effect", "Read", ["books_search"]],
    ["Cost", "Free", ["shelves_clear"]],
    ["Concurrency", "1", ["books_lend"]],
  ];
  for (const [name, value, expected] of choices) {
    await page.getByRole("combobox", { name }).selectOption(value);
    assert.deepEqual(await shownTools(page), expected);
    await page.getByRole("combobox", { name }).selectOption("");
  }
  await page.getByRole("searchbox", { name: "Filter" }).fill("lends");
  assert.deepEqual(await shownTools(page), ["books_lend"]);
  assert.equal(await page.locator(".filters [role=status]").textContent(), "Shown: 1 of 3");
});

test("the table sorts costs as numbers, both ways", async (t) => {
  const page = await open(t, `${library}en/index.html`);
  await page.getByRole("button", { name: "Cost" }).press("Enter");
  assert.deepEqual(await shownTools(page), ["shelves_clear", "books_lend", "books_search"]);
  await page.keyboard.press("Enter");
  assert.deepEqual(await shownTools(page), ["books_search", "books_lend", "shelves_clear"]);
});

test("a copy button copies the tab that is shown", async (t) => {
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await open(t, `${library}en/index.html`, { permissions });
  await page.getByRole("tab", { name: "Claude Code" }).press("ArrowRight");
  await page.getByRole("tabpanel").getByRole("button", { name: "Copy" }).press("Enter");
  await page.getByRole("button", { name: "Copied" }).waitFor();
  const settings = JSON.parse(await page.evaluate<string>("navigator.clipboard.readText()"));
  assert.equal(settings.mcpServers.library.url, "https://library.example/mcp");
});

test("the keyboard skips to the content, and opens and closes search", async (t) => {
  const page = await open(t, `${library}en/tools/books_search.html`);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  assert.equal(await page.locator("main:focus").count(), 1);
  await page.keyboard.press("/");
  assert.equal(await page.locator("dialog input:focus").inputValue(), "");
  await page.keyboard.press("Escape");
  assert.equal(await page.locator("dialog").isVisible(), false);
  assert.equal(await page.locator(".sidebar [aria-current=page]").textContent(), "books_search");
});

test("the chosen theme lasts", async (t) => {
  const page = await open(t, `${library}en/index.html`, { colorScheme: "light" });
  const paper = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  const light = await paper();
  await page.getByRole("button", { name: "Dark theme" }).click();
  await page.goto(`${library}uk/errors-and-limits.html`);
  assert.notEqual(await paper(), light);
});

test("on a phone the menu opens, and no page is wider than the screen", async (t) => {
  const page = await open(t, `${library}en/index.html`, phone);
  await page.getByRole("button", { name: "Menu" }).click();
  await page.locator(".sidebar").getByText("books_lend").click();
  await page.waitForURL(/books_lend/);
  for (const path of ["bg/index", "uk/errors-and-limits", "es/tools/po_documents_download_link"]) {
    await page.goto(`${served("paperoffice")}${path}.html`);
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), phone.viewport.width, path);
  }
});

test("without JavaScript every tool is in reach", async (t) => {
  const page = await open(t, library, { ...phone, javaScriptEnabled: false });
  await page.getByRole("link", { name: "English" }).click();
  await page.getByRole("link", { name: "books_search" }).click();
  await page.getByText("Nested fields").click();
  assert.ok(await page.locator("[id='output.books.title']").isVisible());
  assert.ok(await page.getByText("curl 'https://library.example/mcp'").isVisible());
  assert.equal(await page.locator("button:visible").count(), 0);
});
