// The form that makes a call, and the samples that do.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import type { Page } from "playwright-core";
import { isFirefox, open, served, setting, visit } from "./browser.ts";

/** Its tools answer with their arguments. It asks for a token, although its catalog says that it is open. */
const desk = served("desk");

/** Waits for an answer, and gives its facts and its body. */
async function outcome(page: Page): Promise<[string, string]> {
  await page.locator(".outcome figure").waitFor();
  return [
    await page.locator(".outcome [role=status]").innerText(),
    await page.locator(".outcome pre").innerText(),
  ];
}

async function openWithToken(t: Parameters<typeof open>[0], path: string): Promise<Page> {
  const page = await open(t, `${desk}en/${path}.html`);
  await page.getByLabel("Access token").fill(setting("SITE_TOKEN"));
  return page;
}

test("a priced write asks first, and shows its result, its cost and its time", async (t) => {
  const page = await openWithToken(t, "tools/print");
  const posts: string[] = [];
  page.on("request", (request) => request.method() === "POST" && posts.push(request.url()));
  await page.getByRole("button", { name: "Send" }).click();
  assert.equal(
    await page.locator(".question p").textContent(),
    "This call changes data. The cost is 2 credits per call.",
  );
  await page.getByRole("button", { name: "Cancel" }).click();
  assert.deepEqual(posts, []);

  await page.getByLabel("title").fill("Київ");
  await page.getByLabel("copies").fill("9007199254740993");
  await page.getByLabel("colour").selectOption("true");
  await page.getByRole("button", { name: "Send" }).click();
  await page.getByRole("button", { name: "Continue" }).click();
  const [facts, body] = await outcome(page);
  assert.match(facts, /^Success\s+Credits charged: 2\s+Left: [\d,]+\s+[\d,]+ ms$/);
  assert.match(body, /copies\\":9007199254740993,\\"paper\\":{\\"colour\\":true},\\"title\\":\\"Київ/);
  assert.deepEqual(posts, [desk.replace("docs/", "mcp")]);
  assert.equal(await page.evaluate("localStorage.length + document.cookie"), "0");
});

test("the JSON view and the form hold the same arguments", async (t) => {
  const page = await open(t, `${desk}en/tools/print.html`);
  await page.getByLabel("copies").fill("3");
  await page.getByRole("tab", { name: "JSON" }).click();
  const json = page.getByLabel("Arguments as JSON");
  assert.equal(JSON.parse(await json.inputValue()).copies, 3);
  await json.fill("{");
  await page.getByRole("tab", { name: "Form" }).click();
  assert.ok(await json.isVisible());
  await json.fill('{"title": "", "paper": {"colour": false}, "other": null}');
  await page.getByRole("tab", { name: "Form" }).click();
  assert.equal(await page.getByLabel("colour").inputValue(), "false");
  await page.getByRole("tab", { name: "JSON" }).click();
  assert.deepEqual(JSON.parse(await json.inputValue()), { title: "", paper: { colour: false }, other: null });
});

test("a call without a token is refused, and the token then lasts for the tab", async (t) => {
  const page = await open(t, `${desk}en/resources/page.html`);
  await page.getByRole("button", { name: "Send" }).click();
  assert.match((await outcome(page))[0], /^Error\s+HTTP 401/);
  await page.getByLabel("Access token").fill(setting("SITE_TOKEN"));
  await visit(page, `${desk}en/resources/page.html`);
  await page.getByLabel("path").fill("a b/c");
  await page.getByRole("button", { name: "Send" }).click();
  assert.match((await outcome(page)).join(" "), /^Success\s+No charge.*a b\/c/s);
});

test("an answer that states no cost is not called free", async (t) => {
  const page = await openWithToken(t, "resources/page");
  await page.route("**/mcp", (route) => route.fulfill({ status: 504, body: "Gateway Timeout" }));
  await page.getByRole("button", { name: "Send" }).click();
  assert.match((await outcome(page))[0], /^Error\s+HTTP 504\s+[\d,]+ ms$/);
});

test("a confirmation is put to the reader, and a job is seen through", async (t) => {
  const page = await openWithToken(t, "tools/scan");
  await page.getByRole("button", { name: "Send" }).click();
  await page.getByText("Scan everything?", { exact: true }).last().waitFor();
  await page.getByRole("button", { name: "Continue" }).click();
  const shown = (await outcome(page)).join(" ");
  assert.match(shown, /^Success.*"text": "{}"/s);
  // The `job_get` that brings the result is free, which says nothing of the job.
  assert.doesNotMatch(shown, /No charge/);
});

test("the page of a server shows its own address and ways to sign in", async (t) => {
  const page = await open(t, `${desk}en/index.html`);
  const text = (await page.locator("[data-sign-in]").textContent()) ?? "";
  assert.ok(text.includes(desk.replace("docs/", "mcp")) && text.includes("Bearer TOKEN"), text);
  assert.doesNotMatch(text, /example\.com|OAuth|do not need to sign in/);
  await visit(page, `${served("library")}en/index.html`);
  assert.doesNotMatch((await page.locator("[data-sign-in]").textContent()) ?? "", /TOKEN|library\.example/);
});

test("the choice of a sample's language lasts, and its code has colours", async (t) => {
  const page = await open(t, `${desk}en/tools/print.html`);
  await page.getByRole("tab", { name: "Python" }).click();
  await visit(page, `${desk}en/prompts/greet.html`);
  assert.equal(await page.locator(".language-python:visible .keyword").first().textContent(), "import");
});

const runners = {
  sh: ["sh", "-c"],
  ts: ["node", "--input-type=module-typescript", "--eval"],
  python: ["python3", "-c"],
};
const samples: [string, RegExp][] = [
  [`${desk}en/tools/print.html`, /it.?'s .*quoted/],
  [`${desk}en/resources/page.html`, /reports/],
  [`${desk}en/prompts/greet.html`, /Greet example/],
  [`${served("library")}en/tools/books_lend.html`, /\{\}/],
];

test("each sample runs as the page shows it", { skip: isFirefox && "it is the same text" }, async (t) => {
  const page = await open(t, samples[0][0]);
  const env = { ...process.env, TOKEN: setting("SITE_TOKEN"), NO_PROXY: "127.0.0.1", no_proxy: "127.0.0.1" };
  let runs = 0;
  for (const [url, expected] of samples) {
    await visit(page, url);
    for (const [language, [program, ...options]] of Object.entries(runners)) {
      for (const code of await page.locator(`code.language-${language}`).allTextContents()) {
        assert.ok(code.includes(setting("SITE_SERVER")), code);
        assert.match(
          (await promisify(execFile)(program, [...options, code], { env })).stdout,
          expected,
          code,
        );
        runs++;
      }
    }
  }
  // A tool that repeats an argument in a header has no command for curl.
  assert.equal(runs, 11);
});
