// Blocks of code: colours, copy buttons and tabs.

const KEYWORDS = "as|async|await|const|def|from|import|new|with|curl|claude";
const TOKENS = new RegExp(
  `("(?:[^"\\\\]|\\\\.)*"|'[^']*'|\`[^\`]*\`)(:)?|\\b(${KEYWORDS})\\b|\\b(?:true|false|null|True|False|None)\\b|(?<![\\w.-])-?\\d[\\d.e+-]*`,
  "g",
);

/** @param {Element} code */
function highlight(code) {
  const text = code.textContent ?? "";
  const marked = document.createDocumentFragment();
  let end = 0;
  for (const { 0: whole, 1: string, 2: colon, 3: keyword, index } of text.matchAll(TOKENS)) {
    const token = string ?? whole;
    const kind = colon ? "key" : string ? "string" : keyword ? "keyword" : "literal";
    marked.append(text.slice(end, index), element("span", { class: kind }, token));
    end = index + token.length;
  }
  code.replaceChildren(marked, text.slice(end));
}

/** @param {Element} figure */
function addCopyButton(figure) {
  const code = figure.querySelector("pre");
  if (!code) return;
  const label = element("span", { "aria-live": "polite" }, say("site.copy"));
  const button = element("button", { class: "copy", type: "button", title: say("site.copy") }, label);
  const show = (/** @type {boolean} */ done) => {
    label.textContent = say(done ? "site.copied" : "site.copy");
    button.classList.toggle("done", done);
  };
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent ?? "");
    } catch {
      // A page on plain HTTP has no clipboard API.
      getSelection()?.selectAllChildren(code);
      if (!document.execCommand("copy")) return;
    }
    show(true);
    setTimeout(show, 2000, false);
  });
  code.before(button);
}

let tabGroups = 0;

/**
 * Tabs that show one of these panels at a time.
 * @param {[string, Element][]} contents Each label, and what it shows.
 * @param {(chosen: number) => boolean} choose Is told of the reader's choice, and may refuse it.
 */
function tabs(contents, choose) {
  const nth = tabGroups++;
  const panels = contents.map(([label, content], at) => {
    const id = `main.tab.${nth}.${at}`;
    const tab = element("button", { id, type: "button", role: "tab", "aria-controls": `${id}.panel` }, label);
    return {
      tab,
      panel: element("div", { id: `${id}.panel`, role: "tabpanel", "aria-labelledby": id }, content),
    };
  });
  const select = (/** @type {number} */ chosen) => {
    panels.forEach(({ tab, panel }, at) => {
      tab.setAttribute("aria-selected", String(at === chosen));
      tab.tabIndex = at === chosen ? 0 : -1;
      panel.hidden = at !== chosen;
    });
  };
  panels.forEach(({ tab }, at) => {
    tab.addEventListener("click", () => choose(at) && select(at));
    tab.addEventListener("keydown", (event) => {
      const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
      if (to === undefined) return;
      event.preventDefault();
      const next = panels[(to + panels.length) % panels.length].tab;
      next.focus();
      next.click();
    });
  });
  select(0);
  const list = element("div", { role: "tablist" }, ...panels.map(({ tab }) => tab));
  return { select, nodes: [list, ...panels.map(({ panel }) => panel)] };
}

/**
 * The choice of a language, and that of a host, holds on every page.
 * @param {Element} group
 */
function buildCodeTabs(group) {
  const figures = [...group.querySelectorAll("figure")];
  const labels = figures.map((figure) => figure.querySelector("figcaption")?.textContent ?? "");
  for (const caption of group.querySelectorAll("figcaption")) caption.remove();
  const key = group.closest("[data-sign-in]") ? "host" : "sample";
  const choose = (/** @type {number} */ at) => {
    remember("localStorage", key, labels[at]);
    dispatchEvent(new CustomEvent(`choose ${key}`, { detail: labels[at] }));
    return true;
  };
  const { select, nodes } = tabs(
    figures.map((figure, at) => [labels[at], figure]),
    choose,
  );
  const show = (/** @type {string | null} */ label) => select(Math.max(0, labels.indexOf(label ?? "")));
  addEventListener(`choose ${key}`, (event) => event instanceof CustomEvent && show(event.detail));
  show(recall("localStorage", key));
  group.replaceChildren(...nodes);
}

/** @param {Element} within */
function enhanceCode(within) {
  const languages = ["json", "sh", "ts", "python", "toml", "js", "typescript", "javascript"];
  within.querySelectorAll(languages.map((name) => `code.language-${name}`).join()).forEach(highlight);
  within.querySelectorAll("figure.code").forEach(addCopyButton);
  within.querySelectorAll(".tabs").forEach(buildCodeTabs);
}
