// Search over an index that is loaded on first use. It uses the helpers of site.js.

/** @typedef {{ address: string, name: string, text: string, folded: string[] }} Entry */

const MAX_RESULTS = 30;

/** @returns {Promise<Entry[]>} */
function loadIndex() {
  return new Promise((resolve, reject) => {
    const script = element("script", { src: `${home}search-index.js` });
    script.addEventListener("error", reject);
    script.addEventListener("load", () => {
      const entries = window.toolcatIndex.map(([address, name, text, more]) => ({
        address,
        name,
        text: text.normalize("NFC"),
        folded: [name, text, more].map(fold),
      }));
      resolve(entries);
    });
    document.head.append(script);
  });
}

/**
 * How well an entry matches. Zero unless it holds every term.
 * @param {Entry} entry
 * @param {string[]} terms
 */
function score({ folded: [name, text, more] }, terms) {
  let total = name === terms.join(" ") || name === terms.join("_") ? 100 : 0;
  for (const term of terms) {
    if (name.includes(term)) total += 10 + (10 * term.length) / name.length;
    else if (text.includes(term)) total += 3 + 1 / (1 + text.indexOf(term));
    else if (more.includes(term)) total += 1;
    else return 0;
  }
  return total;
}

/**
 * The part of an entry's text around its first match.
 * @param {Entry} entry
 * @param {string[]} terms
 */
function excerpt({ text, folded }, terms) {
  const term = terms.find((term) => folded[1].includes(term));
  if (!term) return [text.slice(0, 200)];
  const at = folded[1].indexOf(term);
  const start = at > 60 ? text.lastIndexOf(" ", at - 40) + 1 : 0;
  const match = element("mark", {}, text.slice(at, at + term.length));
  return [start > 0 ? "…" : "", text.slice(start, at), match, text.slice(at + term.length, at + 200)];
}

function setUpSearch() {
  const dialog = document.querySelector("dialog.search");
  const input = dialog?.querySelector("input");
  const list = dialog?.querySelector("[role=listbox]");
  const status = dialog?.querySelector("[role=status]");
  if (!(dialog instanceof HTMLDialogElement && list instanceof HTMLElement && input && status)) return;

  /** @type {Promise<Entry[]> | undefined} */
  let loading;
  const index = () => {
    loading ??= loadIndex().catch(() => {
      loading = undefined;
      return [];
    });
    return loading;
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
    const entries = await index();
    const terms = fold(input.value).split(/\s+/).filter(Boolean);
    const found = entries
      .map((entry) => ({ entry, rank: score(entry, terms) }))
      .filter(({ rank }) => rank > 0);
    found.sort((a, b) => b.rank - a.rank);
    const options = found.slice(0, MAX_RESULTS).map(({ entry }, at) => {
      const attributes = {
        id: `main.result.${at}`,
        role: "option",
        tabindex: "-1",
        href: home + entry.address,
      };
      const text = element("span", {}, ...excerpt(entry, terms));
      return element("a", attributes, element("strong", {}, entry.name), text);
    });
    list.replaceChildren(...options);
    list.hidden = options.length === 0;
    input.setAttribute("aria-expanded", String(!list.hidden));
    const count = found.length;
    status.textContent = terms.length
      ? say(count ? "site.search.results" : "site.search.none", { count })
      : "";
    select(0);
  };
  const open = () => {
    if (!dialog.open) dialog.showModal();
    input.select();
    index();
  };

  input.addEventListener("input", update);
  input.addEventListener("keydown", async (event) => {
    if (event.isComposing || !["ArrowDown", "ArrowUp", "Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") return dialog.close();
    if (event.key !== "Enter") return select(selected + (event.key === "ArrowUp" ? -1 : 1));
    await index();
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
