// The search dialog. It loads the index on first use.

/** @typedef {Awaited<ReturnType<typeof buildIndex>>} Index */

const MAX_RESULTS = 20;

/**
 * The part of a text around its first match, with the matches marked.
 * @param {string} text
 * @param {RegExp} runs
 * @param {(run: string) => boolean} isMatch
 */
function excerpt(text, runs, isMatch) {
  const first = [...text.slice(0, 1000).matchAll(runs)].find(([run]) => isMatch(run))?.index ?? 0;
  const start = first > 60 ? text.lastIndexOf(" ", first - 40) + 1 : 0;
  const part = text.slice(start, start + 140);
  /** @type {(Node | string)[]} */
  const nodes = [start > 0 ? "…" : ""];
  let end = 0;
  for (const { 0: run, index } of [...part.matchAll(runs)].filter(([run]) => isMatch(run))) {
    nodes.push(part.slice(end, index), element("mark", {}, run));
    end = index + run.length;
  }
  return [...nodes, part.slice(end)];
}

/**
 * A link for each thing that a query finds. That of a field opens its page at the field.
 * @param {Index} index
 * @param {string} query
 */
function results({ entries, find, runs }, query) {
  const { shown, isMatch } = find(query, MAX_RESULTS);
  return shown.map(({ address, name, text, page }, at) => {
    const path = address
      .split(".")
      .filter((step, nth, all) => nth > 0 && nth < all.length - 1 && !step.startsWith("~"));
    const label = page < 0 ? name : `${entries[page].name} › ${[...path, name].filter(Boolean).join(".")}`;
    const href = home + (page < 0 ? address : `${entries[page].address}#${address}`);
    const attributes = { id: `main.result.${at}`, role: "option", tabindex: "-1", href };
    return element(
      "a",
      attributes,
      element("strong", {}, label),
      element("span", {}, ...excerpt(text, runs, isMatch)),
    );
  });
}

function setUpSearch() {
  const dialog = document.querySelector("dialog.search");
  const input = dialog?.querySelector("input");
  const list = dialog?.querySelector("[role=listbox]");
  const status = dialog?.querySelector("[role=status]");
  if (!(dialog instanceof HTMLDialogElement && list instanceof HTMLElement && input && status)) return;

  /** @type {Promise<Index | undefined> | undefined} */
  let loading;
  const load = async () => {
    status.textContent = say("site.search.loading");
    try {
      await loadScript(`${home}search-index.js`);
      return await buildIndex(window.toolcatIndex);
    } catch {
      loading = undefined;
      return undefined;
    }
  };
  let selected = 0;
  const select = (/** @type {number} */ chosen) => {
    const options = [...list.children];
    selected = (chosen + options.length) % (options.length || 1);
    for (const [at, option] of options.entries())
      option.setAttribute("aria-selected", String(at === selected));
    if (options[selected]) input.setAttribute("aria-activedescendant", options[selected].id);
    else input.removeAttribute("aria-activedescendant");
    options[selected]?.scrollIntoView({ block: "nearest" });
  };
  const update = async () => {
    loading ??= load();
    const query = input.value;
    const index = await loading;
    // Of the keys that were pressed while the index loaded, only the last counts.
    if (query !== input.value) return;
    const options = index ? results(index, query) : [];
    list.replaceChildren(...options);
    list.hidden = options.length === 0;
    input.setAttribute("aria-expanded", String(!list.hidden));
    const outcome = options.length ? "site.search.results" : "site.search.none";
    const count = options.length < MAX_RESULTS ? options.length : `${MAX_RESULTS}+`;
    status.textContent = !index ? say("site.search.failed") : query.trim() ? say(outcome, { count }) : "";
    select(0);
  };
  const open = () => {
    if (!dialog.open) dialog.showModal();
    input.select();
    update();
  };

  input.addEventListener("input", update);
  input.addEventListener("keydown", async (event) => {
    if (event.isComposing || !["ArrowDown", "ArrowUp", "Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") return dialog.close();
    if (event.key !== "Enter") return select(selected + (event.key === "ArrowUp" ? -1 : 1));
    await loading;
    list.querySelectorAll("a")[selected]?.click();
  });
  dialog.addEventListener("click", ({ target }) => {
    if (target === dialog || (target instanceof Element && target.closest("a"))) dialog.close();
  });
  document.querySelector(".search-button")?.addEventListener("click", open);
  addEventListener("keydown", (event) => {
    const typing = event.target instanceof Element && event.target.matches("input, select, textarea");
    // The key's place counts too, as a Cyrillic layout has no K.
    const shortcut = (event.ctrlKey || event.metaKey) && (event.key === "k" || event.code === "KeyK");
    if (!shortcut && (event.key !== "/" || typing)) return;
    event.preventDefault();
    open();
  });
}

setUpSearch();
