// Starts a browser that is on PATH.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium, firefox } from "playwright-core";

export function launch(name: string): Promise<Browser> {
  const candidates = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
  const executablePath = candidates.find(existsSync) ?? assert.fail(`this needs \`${name}\` on PATH`);
  // The driver loses a page that comes back from the back-forward cache.
  const firefoxUserPrefs = { "browser.sessionhistory.max_total_viewers": 0 };
  // This channel drives a stock Firefox, by WebDriver BiDi. From 1.66, Playwright sends a command that ESR 153 lacks.
  return name === "chromium"
    ? chromium.launch({ executablePath })
    : firefox.launch({ executablePath, channel: "moz-firefox", firefoxUserPrefs });
}
