// The switches of the header, the contents list, and the reader's place on a page.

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
    remember("localStorage", "theme", root.dataset.theme);
  });
}

/**
 * Closes a list that drops down, on Escape and on a click outside its button.
 * @param {HTMLDetailsElement} menu
 * @param {() => boolean} dropsDown
 */
function closeWhenDone(menu, dropsDown) {
  const button = menu.querySelector("summary");
  addEventListener("click", ({ target }) => {
    if (dropsDown() && target instanceof Node && !button?.contains(target)) menu.open = false;
  });
  menu.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || !dropsDown()) return;
    menu.open = false;
    button?.focus();
  });
}

/** The contents list is a column where there is room, and otherwise drops down. */
function setUpOutline() {
  const outline = document.querySelector(".outline details");
  if (!(outline instanceof HTMLDetailsElement)) return;
  const isColumn = () => getComputedStyle(outline).getPropertyValue("--column") === "1";
  let wasColumn = false;
  const fit = () => {
    if (wasColumn !== isColumn()) outline.open = wasColumn = isColumn();
  };
  fit();
  addEventListener("resize", fit);
  closeWhenDone(outline, () => !isColumn());
}

/** The fields that are unfolded, and the anchor at the top of the window with its distance from there. */
function readingPosition() {
  const open = [...document.querySelectorAll("main li[id] > details[open]")].map(
    (own) => own.parentElement?.id,
  );
  const anchors = [...document.querySelectorAll("main :is(h2, h3, h4, li, tr)[id]")];
  const shown = anchors.filter((anchor) => anchor.checkVisibility());
  const top =
    scrollY > 0
      ? (shown.findLast((anchor) => anchor.getBoundingClientRect().top <= 140) ?? shown[0])
      : undefined;
  return { open, id: top?.id, offset: top?.getBoundingClientRect().top ?? 0 };
}

/** @param {string} url The page that is to open where this one is being read. */
function carryPosition(url) {
  remember(
    "sessionStorage",
    "position",
    JSON.stringify({ ...readingPosition(), path: new URL(url).pathname }),
  );
}

function restorePosition() {
  /** @type {(ReturnType<typeof readingPosition> & { path: string }) | null} */
  const position = JSON.parse(recall("sessionStorage", "position") ?? "null");
  if (position?.path !== location.pathname) return;
  remember("sessionStorage", "position", "null");
  for (const id of position.open)
    document
      .getElementById(id ?? "")
      ?.querySelector("details")
      ?.setAttribute("open", "");
  const scroll = () => {
    const anchor = document.getElementById(position.id ?? "");
    if (anchor) scrollBy(0, anchor.getBoundingClientRect().top - position.offset);
  };
  scroll();
  // The browser scrolls to the address's own anchor until the page has loaded.
  if (document.readyState !== "complete") addEventListener("load", () => requestAnimationFrame(scroll));
}

function setUpLanguages() {
  const menu = document.querySelector("details.languages");
  if (!(menu instanceof HTMLDetailsElement)) return;
  closeWhenDone(menu, () => true);
  for (const link of menu.querySelectorAll("a")) {
    link.addEventListener("click", () => {
      link.search = location.search;
      remember("localStorage", "language", link.hreflang);
      carryPosition(link.href);
    });
  }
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

/**
 * Labels the cells of a table, so that a phone can show each row as a card.
 * @param {HTMLTableElement} table
 */
function labelCells(table) {
  if (table.matches(".page-guide table")) return;
  const labels = [...table.rows[0].cells].map((cell) => cell.textContent ?? "");
  for (const cell of table.querySelectorAll("td")) {
    const isShort = (cell.textContent ?? "").length <= 32;
    const isDescription = table.matches(".tools") && cell.cellIndex === 1;
    if (cell.cellIndex === 0 || isDescription || (labels.length < 3 && !table.matches(".plans"))) continue;
    cell.dataset.label = labels[cell.cellIndex];
    cell.classList.toggle("short", isShort && !table.matches(".plans"));
  }
  table.parentElement?.classList.add("stacked");
}

/**
 * A head can stick to the window only in a table that does not scroll sideways.
 * @param {HTMLTableElement} table
 */
function stickHead(table) {
  const frame = table.parentElement;
  const fit = () => frame?.classList.toggle("fits", table.offsetWidth <= frame.clientWidth);
  if (frame) new ResizeObserver(() => requestAnimationFrame(fit)).observe(frame);
}
