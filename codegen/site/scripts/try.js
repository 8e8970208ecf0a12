// The form on a tool's page that calls the tool.

/**
 * A field for a credential, which lasts as long as the tab.
 * @param {string} header
 * @param {string} label
 */
function credentialField(header, label) {
  const key = `${header} ${serviceUrl}`;
  const field = element("input", { type: "password", autocomplete: "off", spellcheck: "false" });
  field.value = recall("sessionStorage", key) ?? "";
  field.addEventListener("input", () => remember("sessionStorage", key, field.value));
  const node = element(
    "label",
    {},
    element("span", {}, label),
    field,
    element("small", {}, say("site.try.kept")),
  );
  const entry = () => {
    const value = field.value.trim();
    return value
      ? [[header, header === "Authorization" ? `Bearer ${value.replace(/^Bearer\s+/i, "")}` : value]]
      : [];
  };
  return { node, entry };
}

/**
 * The arguments, as a form and as JSON. Reading gives `undefined` and points at the fault, if there is one.
 * @param {TryCall} call
 * @param {HTMLFormElement} form
 */
function argumentViews(call, form) {
  const fields = fieldset(call.schema, parseJson(call.example));
  const json = element("textarea", {
    rows: "8",
    spellcheck: "false",
    "aria-label": say("site.try.arguments"),
  });
  let showsJson = false;
  const fromJson = () => {
    try {
      const values = parseJson(json.value);
      json.setCustomValidity(isObject(values) ? "" : say("site.try.not_object"));
      return values;
    } catch {
      return json.setCustomValidity(say("site.try.invalid"));
    }
  };
  const read = () => {
    const values = showsJson ? fromJson() : (fields.read() ?? {});
    form.querySelector(".controls :invalid")?.closest("details")?.setAttribute("open", "");
    return form.reportValidity() && isObject(values) ? values : undefined;
  };
  const choose = (/** @type {number} */ chosen) => {
    const values = read();
    if (!values) return false;
    showsJson = chosen === 1;
    if (showsJson) json.value = JSON.stringify(values, null, 2);
    else fields.write(values);
    return true;
  };
  const { nodes } = tabs(
    [
      [say("site.try.form"), fields.node],
      ["JSON", json],
    ],
    choose,
  );
  return { nodes, read };
}

/**
 * An answer that states no cost, such as a proxy's timeout, may have been charged all the same.
 * @param {number | undefined} cost
 */
function describeCost(cost) {
  if (cost === undefined) return "";
  return cost ? say("site.try.cost", { cost: cost.toLocaleString(root.lang) }) : say("site.try.free");
}

/** @param {Awaited<ReturnType<typeof makeCall>>} outcome */
function describeOutcome({ result, error, status, cost, time }) {
  const hasFailed = !result || result.isError;
  const balance = result?._meta?.["toolcat/balance"];
  const facts = [
    element(
      "span",
      { class: `badge ${hasFailed ? "destructive" : "read"}` },
      say(hasFailed ? "site.try.failure" : "site.try.success"),
    ),
    ...[
      status === 200 ? "" : `HTTP ${status}`,
      describeCost(cost),
      balance === undefined ? "" : say("site.try.balance", { balance: balance.toLocaleString(root.lang) }),
      say("site.try.time", { time: Math.round(time).toLocaleString(root.lang) }),
    ]
      .filter(Boolean)
      .map((text) => element("span", {}, text)),
  ];
  const shown =
    error ?? result?.structuredContent ?? result?.content ?? result?.contents ?? result?.messages ?? result;
  const code = element("code", { class: "language-json" }, asText(shown, 2));
  return { facts, figure: element("figure", { class: "code" }, element("pre", { tabindex: "0" }, code)) };
}

/** @param {HTMLElement} place */
function setUpTryIt(place) {
  /** @type {TryCall} */
  const call = JSON.parse(place.dataset.call ?? "");
  const form = element("form", { novalidate: "" });
  const views = argumentViews(call, form);
  const credentials = declared.credentials.map((header) => credentialField(header, header));
  if (signsIn !== false) credentials.unshift(credentialField("Authorization", say("site.try.token")));
  const endpoint = element(
    "select",
    {},
    ...call.paths.map((path) => element("option", {}, serviceUrl + path)),
  );
  const button = element("button", { class: "primary" }, say("site.try.send"));
  const status = element("p", { role: "status" });
  const output = element("div", {});
  const address = element("label", {}, element("span", {}, say("site.try.endpoint")), endpoint);
  form.append(
    address,
    ...credentials.map(({ node }) => node),
    ...views.nodes,
    element("div", { class: "actions" }, button),
  );

  let isBusy = false;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const values = isBusy ? undefined : views.read();
    if (!values || (place.dataset.warning && !(await ask([place.dataset.warning])))) return;
    isBusy = true;
    status.replaceChildren(say("site.try.waiting"));
    output.replaceChildren();
    try {
      const headers = Object.fromEntries(credentials.flatMap(({ entry }) => entry()));
      const { facts, figure } = describeOutcome(
        await makeCall({ url: endpoint.value, headers }, call, values),
      );
      status.replaceChildren(...facts);
      output.append(figure);
      enhanceCode(output);
    } catch {
      status.replaceChildren(say("site.try.unreachable"));
    }
    isBusy = false;
  });

  const link = () => element("a", { href: "#try-it" }, say("site.try"));
  const heading = element("h2", { id: "try-it" }, link());
  heading.firstElementChild?.classList.add("anchor");
  place.append(
    heading,
    element("div", { class: "split" }, form, element("div", { class: "outcome" }, status, output)),
  );
  document.querySelector(".outline li")?.after(element("li", {}, link()));
  document.querySelector(".facts")?.after(element("p", { class: "jump" }, link()));
  // The form has pushed down what the address points at.
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
}

for (const place of document.querySelectorAll(".try")) {
  if (place instanceof HTMLElement) setUpTryIt(place);
}
