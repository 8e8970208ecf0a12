// Filters and sorts the table of tools. It uses the helpers of site.js.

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

  const query = element("input", { type: "search", placeholder: say("site.filter.prompt") });
  const status = element("p", { role: "status" });
  const bar = element("div", { class: "filters" }, element("label", {}, say("site.filter"), query));
  // The first two columns are the name and the description.
  const choices = heads.slice(2).map((head, nth) => {
    const column = nth + 2;
    const values = new Set(rows.toSorted(by(column)).map(({ texts }) => texts[column]));
    const select = element("select", {}, element("option", { value: "" }, say("site.filter.all")));
    for (const value of values) select.append(element("option", { value }, value));
    if (values.size > 1) bar.append(element("label", {}, head.textContent ?? "", select));
    return { column, select };
  });
  const filter = () => {
    const terms = fold(query.value).split(/\s+/);
    for (const { row, texts, folded } of rows) {
      const chosen = choices.every(({ column, select }) => ["", texts[column]].includes(select.value));
      row.hidden = !chosen || !terms.every((term) => folded.includes(term));
    }
    const count = rows.filter(({ row }) => !row.hidden).length;
    status.textContent = say("site.filter.shown", { count, total: rows.length });
  };
  bar.addEventListener("input", filter);
  bar.append(status);
  table.parentElement?.before(bar);
  filter();

  heads.forEach((head, column) => {
    if (column === 1) return;
    const button = element("button", { type: "button" }, ...head.childNodes);
    button.addEventListener("click", () => {
      const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const other of heads) other.removeAttribute("aria-sort");
      head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const compare = by(column);
      for (const { row } of rows.toSorted((a, b) => sign * compare(a, b))) table.tBodies[0].append(row);
    });
    head.append(button);
  });
}

for (const table of document.querySelectorAll("table.tools")) {
  if (table instanceof HTMLTableElement && table.rows.length > 2) setUpTable(table);
}
