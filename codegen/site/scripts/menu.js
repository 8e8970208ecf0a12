// The ways from one page to another: the menu, previous and next, and the path through types.

/** The most links that a filtered menu shows. */
const MAX_FILTERED = 200;

/** @param {string} path */
const nameAt = (path) => path.slice(path.indexOf("/") + 1);

/** @param {string[]} tool Its path, its title and its effect. */
function menuItem([path, title, effect]) {
  const link = element("a", { href: `${home}${path}.html` }, element("code", {}, ...breakable(nameAt(path))));
  if (path.startsWith("tools/"))
    link.append(element("span", { class: `effect ${effect}` }, say(`docs.effect.${effect}`)));
  if (title) link.append(element("small", {}, title));
  if (path === root.dataset.page) link.setAttribute("aria-current", "page");
  return element("li", {}, link);
}

function buildMenu() {
  const sidebar = document.querySelector(".sidebar");
  if (!sidebar) return;
  for (const link of sidebar.querySelectorAll("a")) {
    if (link.getAttribute("href") === `${home}${root.dataset.page}.html`)
      link.setAttribute("aria-current", "page");
  }
  const { groups } = window.toolcatMenu;
  const all = groups.flatMap(([, tools]) => tools);
  const tree = element("div", {});
  for (const [title, tools] of groups) {
    const list = element("ul", {});
    const group = element("details", {}, element("summary", {}, title), list);
    // A group gets its links when it opens, as a catalog can have thousands.
    const fill = () => list.firstChild ?? list.append(...tools.map(menuItem));
    group.addEventListener("toggle", fill);
    group.open =
      all.length <= 40 || groups.length === 1 || tools.some(([path]) => path === root.dataset.page);
    if (group.open) fill();
    tree.append(group);
  }

  const label = say("site.filter.menu");
  const filter = element("input", {
    type: "search",
    "aria-label": label,
    placeholder: label,
    autocomplete: "off",
  });
  const found = element("ul", { class: "found" });
  const status = element("p", { role: "status" });
  /** @type {string[] | undefined} */
  let folded;
  filter.addEventListener("input", () => {
    const terms = fold(filter.value).split(/\s+/).filter(Boolean);
    folded ??= all.map(([path, title]) => fold(`${nameAt(path)} ${title}`));
    const tools = terms.length
      ? all.filter((_, at) => terms.every((term) => folded?.[at].includes(term)))
      : [];
    tree.hidden = terms.length > 0;
    found.replaceChildren(...tools.slice(0, MAX_FILTERED).map(menuItem));
    const count = found.children.length;
    status.textContent = terms.length ? say("site.filter.shown", { count, total: all.length }) : "";
  });
  sidebar.append(filter, found, status, tree);

  const link = sidebar.querySelector("[aria-current]");
  if (link instanceof HTMLElement && link.offsetTop > sidebar.clientHeight - 80) {
    sidebar.scrollTop = link.offsetTop - sidebar.clientHeight / 2;
  }
}

/** Links to the pages before and after this one, in the order of the menu. */
function addNeighbours() {
  const fixed = [...document.querySelectorAll(".sidebar > ul:first-of-type a:not([href*='#'])")];
  const pages = [
    ...fixed.map((link) => [link.getAttribute("href") ?? "", link.textContent ?? ""]),
    ...window.toolcatMenu.groups.flatMap(([, tools]) =>
      tools.map(([path]) => [`${home}${path}.html`, nameAt(path)]),
    ),
  ];
  const at = pages.findIndex(([href]) => href === `${home}${root.dataset.page}.html`);
  if (at < 0) return;
  const link = (
    /** @type {string[] | undefined} */ page,
    /** @type {string} */ rel,
    /** @type {string} */ id,
  ) => (page ? [element("a", { href: page[0], rel }, element("small", {}, say(id)), page[1])] : []);
  const links = [
    ...link(pages[at - 1], "prev", "site.previous"),
    ...link(pages[at + 1], "next", "site.next"),
  ];
  document
    .querySelector("main")
    ?.append(element("nav", { class: "neighbours", "aria-label": say("site.pages") }, ...links));
}

/** On a type's page, the breadcrumbs show the fields by which the reader has come. */
function followTypes() {
  const here = location.href.split("#")[0];
  const key = (/** @type {string} */ url) => `trail ${url.split("#")[0]}`;
  /** @type {string[][]} Each step is an address and a label. */
  const trail = JSON.parse(recall("sessionStorage", key(here)) ?? "[]");
  const steps = trail.map(([href, label]) => element("li", {}, element("a", { href }, label)));
  if (steps.length) document.querySelector(".page-type .breadcrumbs li:nth-child(2)")?.replaceWith(...steps);
  addEventListener("click", ({ target }) => {
    const link = target instanceof Element ? target.closest("a[href*='/types/']") : null;
    if (!(link instanceof HTMLAnchorElement) || link.closest(".breadcrumbs") || key(link.href) === key(here))
      return;
    const field = link.closest(".fields > li");
    const path = field?.id.split(".").filter((step, at) => at > 0 && !step.startsWith("~")) ?? [];
    const label = [document.querySelector("h1")?.textContent, ...path].join(".");
    const next = field ? [...trail, [`${here}#${field.id}`, label]].slice(-6) : [];
    remember("sessionStorage", key(link.href), JSON.stringify(next));
  });
}
