// Filters and sorts the table of tools. The address holds the choices.

/** @param {HTMLTableElement} table */
function setUpTable(table) {
  const heads = [...table.querySelectorAll("th")];
  const rows = [...table.tBodies[0].rows].map((row) => ({
    row,
    texts: [...row.cells].map((cell) => cell.textContent ?? ""),
    folded: fold(`${row.cells[0].textContent} ${row.cells[1].textContent}`),
  }));
  const collator = new Intl.Collator(root.lang, { numeric: true });
  const by = (/** @type {number} */ column) => {
    const rank = (/** @type {HTMLTableRowElement} */ row) => Number(row.cells[column].dataset.rank ?? 0);
    return (/** @type {typeof rows[0]} */ a, /** @type {typeof rows[0]} */ b) =>
      rank(a.row) - rank(b.row) || collator.compare(a.texts[column], b.texts[column]);
  };

  /** The name in the address of each column. The group's is left out where there are none. */
  const keys = ["name", "", ...["group", "effect", "cost", "concurrency"].slice(2 - heads.length)];
  const query = element("input", {
    type: "search",
    placeholder: say("site.filter.prompt"),
    autocomplete: "off",
  });
  const status = element("p", { role: "status" });
  const bar = element("div", { class: "filters" }, element("label", {}, say("site.filter"), query));
  const choices = heads.slice(2).map((head, nth) => {
    const column = nth + 2;
    const select = element(
      "select",
      { autocomplete: "off" },
      element("option", { value: "" }, say("site.filter.all")),
    );
    /** @type {Map<string, (row: typeof rows[0]) => boolean>} Each choice, by a value that is the same in every language. */
    const tests = new Map([["", () => true]]);
    const offer = (
      /** @type {string} */ value,
      /** @type {string} */ label,
      /** @type {(row: typeof rows[0]) => boolean} */ test,
    ) => {
      tests.set(value, test);
      select.append(element("option", { value }, label));
    };
    const distinct = new Map(
      rows.toSorted(by(column)).map(({ row, texts }) => [texts[column], row.cells[column]]),
    );
    const isPriced = (/** @type {typeof rows[0]} */ { row }) => row.cells[column].dataset.rank !== "0";
    if (keys[column] === "cost" && rows.some(isPriced)) offer("priced", say("site.filter.priced"), isPriced);
    for (const [text, cell] of distinct) {
      const own =
        cell.querySelector("[data-key]")?.getAttribute("data-key") ??
        cell.querySelector(".badge")?.classList[1];
      let value = own ?? cell.dataset.rank ?? "-";
      while (tests.has(value)) value += "-";
      offer(value, text, ({ texts }) => texts[column] === text);
    }
    if (distinct.size > 1) bar.append(element("label", {}, head.textContent ?? "", select));
    return { key: keys[column], select, tests };
  });

  /** A column's key, after a minus if it is sorted downwards. */
  let order = "";
  const sort = (/** @type {string} */ wanted) => {
    const [sign, column] = [wanted.startsWith("-") ? -1 : 1, keys.indexOf(wanted.replace("-", ""))];
    if (column < 0 || column === 1) return;
    order = wanted;
    for (const other of heads) other.removeAttribute("aria-sort");
    heads[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const compare = by(column);
    for (const { row } of rows.toSorted((a, b) => sign * compare(a, b))) table.tBodies[0].append(row);
  };
  const filter = () => {
    const terms = fold(query.value).split(/\s+/);
    for (const own of rows) {
      const isChosen = choices.every(({ select, tests }) => tests.get(select.value)?.(own));
      own.row.hidden = !isChosen || !terms.every((term) => own.folded.includes(term));
    }
    const count = rows.filter(({ row }) => !row.hidden).length;
    status.textContent = say("site.filter.shown", { count, total: rows.length });
  };
  const writeAddress = () => {
    const url = new URL(location.href);
    for (const [key, value] of [
      ["q", query.value],
      ...choices.map(({ key, select }) => [key, select.value]),
      ["sort", order],
    ]) {
      if (value) url.searchParams.set(key, value);
      else url.searchParams.delete(key);
    }
    history.replaceState(null, "", url);
  };

  const asked = new URLSearchParams(location.search);
  query.value = asked.get("q") ?? "";
  for (const { key, select, tests } of choices)
    select.value = tests.has(asked.get(key) ?? "") ? (asked.get(key) ?? "") : "";
  sort(asked.get("sort") ?? "");
  filter();
  bar.addEventListener("input", filter);
  bar.addEventListener("input", writeAddress);
  bar.append(status);
  table.parentElement?.before(bar);

  heads.forEach((head, column) => {
    if (column === 1) return;
    const button = element("button", { type: "button" }, ...head.childNodes);
    button.addEventListener("click", () => {
      sort(order === keys[column] ? `-${order}` : keys[column]);
      writeAddress();
    });
    head.append(button);
  });
  for (const name of table.querySelectorAll("td:first-child code"))
    name.replaceChildren(...breakable(name.textContent ?? ""));
}

for (const table of document.querySelectorAll("table.tools")) {
  if (table instanceof HTMLTableElement && table.rows.length > 2) setUpTable(table);
}
