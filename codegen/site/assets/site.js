// The menu, the switches, tabs and copy buttons. Every page reads without them.
// Text goes into the page as text nodes only.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * A phrase in the page's language.
 * @param {string} id
 * @param {Record<string, number>} numbers
 */
function say(id, numbers = {}) {
  const phrase = window.toolcatMenu.words[id] ?? id;
  return phrase.replace(/\{(\w+)\}/g, (whole, name) => String(numbers[name] ?? whole));
}

/**
 * Text as search compares it: in lower case and without accents. `й` and `ї` are letters of their own.
 * @param {string} text
 */
// biome-ignore lint/correctness/noUnusedVariables: search.js and table.js use it.
function fold(text) {
  const plain = (/** @type {string} */ letter) => letter.normalize("NFD")[0];
  return text
    .normalize("NFC")
    .toLowerCase()
    .replace(/[’ʼ]/g, "'")
    .replace(/\u00a0/g, " ")
    .replace(/[\u00c0-\u024f\u0370-\u03ff\u1e00-\u1fffѐёѝ]/g, plain);
}

const root = document.documentElement;
/** The way to the language's folder. */
const home = root.dataset.home ?? "";

function buildMenu() {
  const sidebar = document.querySelector(".sidebar");
  if (!sidebar) return;
  const markCurrent = (/** @type {Element} */ within) => {
    for (const link of within.querySelectorAll("a")) {
      if (link.getAttribute("href") === `${home}${root.dataset.page}.html`) {
        link.setAttribute("aria-current", "page");
      }
    }
  };
  const { groups } = window.toolcatMenu;
  const few = groups.reduce((count, group) => count + group.length, 0) <= 40;
  const current = root.dataset.page?.replace(/^tools\//, "") ?? "";
  for (const [title, ...tools] of groups) {
    const list = element("ul", {});
    const group = element("details", {}, element("summary", {}, title), list);
    // A group gets its links when it opens, as a catalog can have thousands.
    const fill = () => {
      if (list.firstChild) return;
      for (const name of tools) {
        // The name of a resource or a prompt starts with its folder.
        const [folder, own] = name.includes("/") ? name.split("/") : ["tools", name];
        const parts = own.split(/(?<=_)/).flatMap((part) => [part, element("wbr", {})]);
        list.append(element("li", {}, element("a", { href: `${home}${folder}/${own}.html` }, ...parts)));
      }
    };
    group.addEventListener("toggle", fill);
    group.open = few || groups.length === 1 || tools.includes(current);
    if (group.open) fill();
    sidebar.append(group);
  }
  markCurrent(sidebar);
  const link = sidebar.querySelector("[aria-current]");
  if (link instanceof HTMLElement && link.offsetTop > sidebar.clientHeight - 80) {
    sidebar.scrollTop = link.offsetTop - sidebar.clientHeight / 2;
  }
}

function setUpDrawer() {
  const link = document.querySelector("a.menu-button");
  if (!link) return;
  const label = link.getAttribute("aria-label") ?? "";
  const button = element("button", { class: link.className, type: "button", "aria-label": label });
  const show = (/** @type {boolean} */ open) => {
    root.classList.toggle("menu-open", open);
    button.setAttribute("aria-expanded", String(open));
  };
  show(false);
  button.addEventListener("click", () => show(!root.classList.contains("menu-open")));
  document.querySelector(".sidebar")?.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")) show(false);
  });
  addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || !root.classList.contains("menu-open")) return;
    show(false);
    button.focus();
  });
  link.replaceWith(button);
}

function setUpTheme() {
  const button = document.querySelector(".theme-button");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);
  const show = () => button?.setAttribute("aria-pressed", String(isDark()));
  show();
  system.addEventListener("change", show);
  button?.addEventListener("click", () => {
    root.dataset.theme = isDark() ? "light" : "dark";
    show();
    try {
      localStorage.setItem("theme", root.dataset.theme);
    } catch {
      // The choice then lasts for this page.
    }
  });
}

function setUpLanguages() {
  const menu = document.querySelector("details.languages");
  if (!(menu instanceof HTMLDetailsElement)) return;
  addEventListener("click", ({ target }) => {
    if (target instanceof Node && !menu.contains(target)) menu.open = false;
  });
  menu.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    menu.open = false;
    menu.querySelector("summary")?.focus();
  });
}

/** Unfolds what the address points at, and has the language switch keep it. */
function followAnchor() {
  for (const link of document.querySelectorAll(".languages a")) {
    if (link instanceof HTMLAnchorElement) link.hash = location.hash;
  }
  const target = document.querySelector(":target") ?? document.getElementById(location.hash.slice(1));
  if (!target?.closest("details:not([open])")) return;
  for (const details of document.querySelectorAll("details")) details.open ||= details.contains(target);
  target.scrollIntoView();
}

/** @param {Element} code */
function highlight(code) {
  const tokens = /("(?:[^"\\]|\\.)*")(:)?|\b(?:true|false|null)\b|-?\b\d[\d.e+-]*/g;
  const text = code.textContent ?? "";
  const marked = document.createDocumentFragment();
  let end = 0;
  for (const { 0: whole, 1: string, 2: colon, index } of text.matchAll(tokens)) {
    const token = string ?? whole;
    const kind = colon ? "key" : string ? "string" : "literal";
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

/**
 * @param {Element} group
 * @param {number} nth
 */
function buildTabs(group, nth) {
  const panels = [...group.querySelectorAll("figure")].map((figure, at) => {
    const id = `main.tab.${nth}.${at}`;
    const caption = figure.querySelector("figcaption");
    const attributes = { id, type: "button", role: "tab", "aria-controls": `${id}.panel` };
    const tab = element("button", attributes, caption?.textContent ?? "");
    const panel = element("div", { id: `${id}.panel`, role: "tabpanel", "aria-labelledby": id }, figure);
    caption?.remove();
    return { tab, panel };
  });
  const select = (/** @type {number} */ chosen) => {
    panels.forEach(({ tab, panel }, at) => {
      tab.setAttribute("aria-selected", String(at === chosen));
      tab.tabIndex = at === chosen ? 0 : -1;
      panel.hidden = at !== chosen;
    });
  };
  panels.forEach(({ tab }, at) => {
    tab.addEventListener("click", () => select(at));
    tab.addEventListener("keydown", (event) => {
      const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
      if (to === undefined) return;
      event.preventDefault();
      const next = (to + panels.length) % panels.length;
      select(next);
      panels[next].tab.focus();
    });
  });
  select(0);
  const list = element("div", { role: "tablist" }, ...panels.map(({ tab }) => tab));
  group.replaceChildren(list, ...panels.map(({ panel }) => panel));
}

/**
 * Labels the cells of a table, so that a phone can show each row as a card.
 * @param {HTMLTableElement} table
 */
function labelCells(table) {
  if (table.matches(".plans, .page-guide table")) return;
  const labels = [...table.rows[0].cells].map((cell) => cell.textContent ?? "");
  for (const cell of table.querySelectorAll("td")) {
    const isShort = (cell.textContent ?? "").length <= 32;
    const isDescription = table.matches(".tools") && cell.cellIndex === 1;
    if (cell.cellIndex === 0 || isDescription || labels.length < 3) continue;
    cell.dataset.label = labels[cell.cellIndex];
    cell.classList.toggle("short", isShort);
  }
  table.parentElement?.classList.add("stacked");
}

buildMenu();
setUpDrawer();
setUpTheme();
setUpLanguages();
document.querySelectorAll("code.language-json").forEach(highlight);
document.querySelectorAll("figure.code").forEach(addCopyButton);
document.querySelectorAll(".tabs").forEach(buildTabs);
document.querySelectorAll("table").forEach(labelCells);
followAnchor();
addEventListener("hashchange", followAnchor);
addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("main details")) details.setAttribute("open", "");
});
