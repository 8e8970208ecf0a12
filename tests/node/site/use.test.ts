// What a reader does on the site.

import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { isFirefox, onDisk, open, served, setting, visit } from "./browser.ts";

const library = served("library");
const phone = { viewport: { width: 360, height: 740 } };

/** The names that a search finds, best first. */
async function search(page: Page, query: string): Promise<string[]> {
  await page.keyboard.press("Control+k");
  const status = page.locator("dialog [role=status]");
  await page.locator("dialog input").fill("");
  await status.filter({ hasNotText: /./ }).waitFor({ state: "attached" });
  await page.keyboard.insertText(query);
  await status.filter({ hasText: /[^…]$/ }).waitFor();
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
    assert.equal((await search(page, "lf_clos"))[0], "SHELF_CLOSED");
    assert.deepEqual(await search(page, "weekdays"), ["Opening hours"]);
    assert.deepEqual(await search(page, "zebra"), []);
    assert.deepEqual((await search(page, '"shelf_closed"')).slice(0, 2), ["SHELF_CLOSED", "books_search"]);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await page.waitForURL(`${root}en/tools/books_search.html`);
  });

  test(`the language switch keeps the page and the anchor ${where}`, async (t) => {
    const page = await open(t, `${root}en/tools/books_search.html#output.books.title`);
    await page.locator(".languages summary").click();
    await page.getByRole("link", { name: "Українська" }).click();
    await page.waitForURL(`${root}uk/tools/books_search.html#output.books.title`);
    await page.locator("[id='output.books.title']").waitFor();
  });

  test(`the root leads to the reader's language ${where}`, async (t) => {
    const page = await open(t, `${root}index.html`, { locale: "es-MX" });
    await page.waitForURL(`${root}es/index.html`);
  });
}

test("search reads Cyrillic, in any case and with other endings", async (t) => {
  const page = await open(t, `${library}bg/index.html`);
  assert.equal((await search(page, "ЗАГЛАВИЕ намира"))[0], "books_search");
  assert.equal((await search(page, "краи\u0306 заглавия"))[0], "books_search");
  assert.equal((await search(page, "как да заема книги"))[0], "books_lend");
});

test("search finds Spanish that is typed without accents", async (t) => {
  const page = await open(t, `${library}es/index.html`);
  assert.equal((await search(page, "titulo ano"))[0], "books_search");
  assert.equal(await page.locator("[role=option] mark").first().textContent(), "título");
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
    ["Cost", "Priced", ["books_lend", "books_search"]],
    ["Concurrency", "1", ["books_lend"]],
  ];
  for (const [name, value, expected] of choices) {
    await page.getByRole("combobox", { name }).selectOption({ label: value });
    assert.deepEqual(await shownTools(page), expected);
    await page.getByRole("combobox", { name }).selectOption("");
  }
  await page.getByRole("searchbox", { name: "Filter", exact: true }).fill("lends");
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

const skip = isFirefox && "Firefox gives a test no clipboard";
test("a copy button copies the tab that is shown", { skip }, async (t) => {
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await open(t, `${library}en/index.html`, { permissions });
  await page.getByRole("tab", { name: "Claude Code" }).press("ArrowRight");
  await page.getByRole("tabpanel").getByRole("button", { name: "Copy" }).press("Enter");
  await page.getByRole("button", { name: "Copied" }).waitFor();
  const settings = JSON.parse(await page.evaluate<string>("navigator.clipboard.readText()"));
  assert.equal(settings.mcpServers.library.url, library.replace("docs/", "mcp"));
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
  assert.equal(await page.locator(".sidebar [aria-current=page] code").textContent(), "books_search");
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
    await visit(page, `${served("paperoffice")}${path}.html`);
    assert.ok(
      (await page.evaluate<number>("document.documentElement.scrollWidth")) <= phone.viewport.width,
      path,
    );
  }
});

const undriven = isFirefox && "Firefox cannot be driven without scripts";
test("without JavaScript every tool is in reach", { skip: undriven }, async (t) => {
  const page = await open(t, library, { ...phone, javaScriptEnabled: false });
  await page.getByRole("link", { name: "English" }).click();
  await page.getByRole("link", { name: "books_search" }).click();
  await page.getByText("Nested fields").first().click();
  assert.ok(await page.locator("[id='output.books.title']").isVisible());
  assert.ok(await page.getByText("curl 'https://library.example/mcp'").isVisible());
  assert.equal(await page.locator("button:visible").count(), 0);
});

test("search opens at a nested field, and says so if its index is lost", async (t) => {
  const page = await open(t, `${onDisk()}en/index.html`);
  const index = `${setting("SITE_FOLDER")}/en/search-index.js`;
  renameSync(index, `${index}.lost`);
  await page.locator(".search-button").click();
  await page.getByText("The search index could not be loaded").waitFor();
  renameSync(`${index}.lost`, index);
  assert.equal((await search(page, "sequal"))[0], "Book › sequel");
  await page.keyboard.press("Enter");
  await page.waitForURL(/types\/Book-.*#fields.sequel$/);
});

test("the words of the site's search are those of search_tools", async (t) => {
  const page = await open(t, `${library}en/index.html`);
  await search(page, "book");
  const { texts, pairs } = JSON.parse(setting("SITE_WORDS"));
  const rules = "wordRules(toolcatIndex.rules)";
  for (const [text, words] of texts)
    assert.deepEqual(await page.evaluate(`${rules}.split(${JSON.stringify(text)})`), words);
  const own = await page.evaluate<[number, boolean][]>(
    `${JSON.stringify(pairs)}.map(([a, b]) => [${rules}.likeness(a, b), ${rules}.isTypo(a, b)])`,
  );
  for (const [at, [a, b, likeness, isTypo]] of pairs.entries()) {
    assert.ok(Math.abs(own[at][0] - likeness) < 1e-6 && own[at][1] === isTypo, `${a} and ${b}`);
  }
});

test("the table's filters and order are in the address, and hold after Back", async (t) => {
  const page = await open(t, `${library}en/index.html`);
  await page.getByRole("combobox", { name: "Group" }).selectOption({ label: "Books" });
  await page.getByRole("button", { name: "Cost" }).click();
  await page.getByRole("button", { name: "Cost" }).click();
  assert.equal(await page.evaluate("location.search"), "?group=books&sort=-cost");
  await page.locator("table.tools").getByRole("link", { name: "books_lend" }).click();
  await page.waitForURL(/books_lend/);
  await page.evaluate("setTimeout(() => history.back())");
  await page.locator(".filters").waitFor();
  await page.locator("[aria-sort=descending]").waitFor();
  assert.deepEqual(await shownTools(page), ["books_search", "books_lend"]);
  await visit(page, `${library}uk/index.html?effect=write&sort=nothing`);
  assert.deepEqual(await shownTools(page), ["books_lend"]);
});

test("at 1,280 px the whole table is in view, and its head sticks", async (t) => {
  const page = await open(t, `${served("paperoffice")}bg/index.html#tools`, {
    viewport: { width: 1280, height: 600 },
  });
  await page.locator(".fits table.tools").waitFor();
  await page.evaluate("document.querySelector('table.tools tbody tr:nth-child(9)').scrollIntoView()");
  const head = await page.locator("table.tools th:last-child").boundingBox();
  assert.ok(head && head.x + head.width < 1280 && head.y > 80 && head.y < 110, JSON.stringify(head));
});

test("the language switch keeps the reading position, and the choice lasts", async (t) => {
  const page = await open(t, `${served("paperoffice")}en/errors-and-limits.html`);
  const top = () =>
    page.evaluate<number>("document.getElementById('error-TIMEOUT').getBoundingClientRect().top");
  await page.evaluate(`scrollBy(0, ${(await top()) - 130})`);
  await page.evaluate("setTimeout(() => document.querySelector('.languages [hreflang=uk]').click())");
  await page.locator("html[lang=uk][data-ready]").waitFor();
  assert.ok(Math.abs((await top()) - 130) < 3, `${await top()}`);
  await page.evaluate(`setTimeout(() => location.assign("${served("paperoffice")}"))`);
  await page.waitForURL(/uk\/index.html/);
});

test("a page leads up, back and on, has a contents list on a phone, and the menu filters", async (t) => {
  const page = await open(t, `${library}en/tools/books_search.html`, phone);
  assert.match((await page.locator(".breadcrumbs a").last().getAttribute("href")) ?? "", /group=books#tools/);
  assert.deepEqual(await page.locator(".neighbours a").allTextContents(), [
    "Previousbooks_lend",
    "Nextshelves_clear",
  ]);
  await page.getByText("On this page").click();
  await page.locator(".outline").getByRole("link", { name: "Limits" }).click();
  await page.waitForURL(/#limits/);
  await page.getByRole("button", { name: "Menu" }).click();
  await page.getByRole("searchbox", { name: "Filter tools" }).fill("lend");
  assert.deepEqual(await page.locator(".sidebar a:has(code):visible").allTextContents(), ["books_lendWrite"]);
});

test("a type's page shows the way to it, and who uses it", async (t) => {
  const page = await open(t, `${library}en/tools/books_search.html`);
  await page.locator("[id='output.record']").getByRole("link", { name: "Record", exact: true }).click();
  await page.locator(".breadcrumbs").getByRole("link", { name: "books_search.record" }).waitFor();
  assert.deepEqual(await page.locator("#used-by + .facts a").allTextContents(), ["books_search"]);
});

test("on a phone every plan and every tab is in view, and a wide logo leaves the title whole", async (t) => {
  const page = await open(t, `${served("paperoffice")}uk/errors-and-limits.html`, phone);
  const overflows = (selector: string) =>
    page.evaluate(
      `[...document.querySelectorAll("${selector}")].map((own) => own.scrollWidth > own.clientWidth)`,
    );
  assert.deepEqual(await overflows(".table:has(.plans)"), [false]);
  await visit(page, `${library}en/index.html`);
  assert.deepEqual(await overflows(".brand strong, [role=tablist]"), [false, false]);
  await page.getByRole("button", { name: "Dark theme" }).click();
  assert.match((await page.locator(".brand img:visible").getAttribute("src")) ?? "", /logo-dark/);
});

test("a wrong address has a way home", async (t) => {
  const page = await open(t, `${library}en/no-such-page/a/b.html`);
  await page.getByRole("link", { name: "На головну сторінку" }).click();
  await page.waitForURL(`${library}uk/index.html`);
});
