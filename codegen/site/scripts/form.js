// Makes a form from a schema.

/** @typedef {{ node: HTMLElement, read: () => unknown, write: (value: unknown) => void }} Control */

/** Optional fields past this many are folded away. */
const MAX_SHOWN_FIELDS = 6;

/**
 * Reads JSON, and keeps the digits of an integer that a float would change.
 * @param {string} text
 */
function parseJson(text) {
  /** @type {(key: string, value: unknown, context?: { source?: string }) => unknown} */
  const keepDigits = (_, value, context) =>
    Number.isInteger(value) && !Number.isSafeInteger(value) && JSON.rawJSON && context?.source
      ? JSON.rawJSON(context.source)
      : value;
  return JSON.parse(text, keepDigits);
}

/**
 * A string as it is, and any other value as JSON.
 * @param {unknown} value
 * @param {number} indent
 */
function asText(value, indent = 0) {
  return typeof value === "string" ? value : (JSON.stringify(value, null, indent) ?? "");
}

/**
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !JSON.isRawJSON?.(value);
}

/**
 * The input for one value. An empty one reads as `undefined`.
 * @param {FormSchema} schema
 * @returns {Control}
 */
function input(schema) {
  const placeholder = schema.default === undefined ? "" : JSON.stringify(schema.default);
  const values =
    schema.enum ??
    schema.oneOf?.map((choice) => choice.const) ??
    (schema.type === "boolean" ? [true, false] : undefined);
  if (values) {
    const option = (/** @type {unknown} */ value) =>
      element("option", { value: JSON.stringify(value) }, asText(value));
    const node = element("select", {}, element("option", { value: "" }, ""), ...values.map(option));
    const write = (/** @type {unknown} */ value) => {
      const text = JSON.stringify(value) ?? "";
      if (![...node.options].some((known) => known.value === text)) node.append(option(value));
      node.value = text;
    };
    return { node, read: () => (node.value ? parseJson(node.value) : undefined), write };
  }
  const isNumber = schema.type === "integer" || schema.type === "number";
  const node =
    isNumber || schema.writeOnly
      ? element("input", {
          placeholder,
          autocomplete: "off",
          ...(isNumber ? { inputmode: "decimal" } : { type: "password" }),
        })
      : element("textarea", { placeholder, rows: "1", spellcheck: "false", autocomplete: "off" });
  /** What was written and how it shows. While it is not edited it reads as it was, be it `null` or `""`. */
  let written = { text: "", value: /** @type {unknown} */ (undefined) };
  const read = () => {
    node.setCustomValidity("");
    if (node.value === written.text) return written.value;
    if (node.value === "") return undefined;
    try {
      return schema.type === "string" ? node.value : parseJson(node.value);
    } catch {
      return node.setCustomValidity(say("site.try.invalid"));
    }
  };
  const write = (/** @type {unknown} */ value) => {
    node.value = schema.type === "string" ? asText(value) : (JSON.stringify(value) ?? "");
    written = { text: node.value, value };
  };
  return { node, read, write };
}

/**
 * The controls for an object's fields.
 * @param {FormSchema} schema
 * @param {unknown} start
 * @returns {Control}
 */
function fieldset(schema, start) {
  const node = element("div", { class: "controls" });
  const more = element("details", {}, element("summary", {}, say("site.try.more")));
  const fields = Object.entries(schema.properties ?? {});
  const controls = fields.map(([name, field]) => {
    const isRequired = schema.required?.includes(name) ?? false;
    const value = isObject(start) ? start[name] : undefined;
    const control = field.properties ? fieldset(field, value) : input(field);
    const label = [
      element("code", {}, field.title ?? name),
      isRequired ? element("span", { class: "required" }, say("site.required")) : "",
    ];
    const whole = field.properties
      ? element("fieldset", {}, element("legend", {}, ...label), control.node)
      : element("label", {}, element("span", {}, ...label), control.node);
    (isRequired || value !== undefined || fields.length <= MAX_SHOWN_FIELDS ? node : more).append(whole);
    return { name, isRequired, isNested: Boolean(field.properties), ...control };
  });
  if (more.children.length > 1) node.append(more);

  /** What was written last. Keys that have no control stay as they are. */
  let written = start;
  const read = () => {
    const value = new Map(isObject(written) ? Object.entries(written) : []);
    for (const { name, isRequired, isNested, read } of controls) {
      let own = read();
      if (own === undefined && isNested && isRequired) own = {};
      if (own === undefined) value.delete(name);
      else value.set(name, own);
    }
    return value.size > 0 ? Object.fromEntries(value) : isObject(written) ? undefined : written;
  };
  const write = (/** @type {unknown} */ value) => {
    written = value;
    for (const { name, write } of controls)
      write(isObject(value) && Object.hasOwn(value, name) ? value[name] : undefined);
  };
  write(start);
  return { node, read, write };
}

/**
 * Asks the reader. It gives the form's values, or `undefined` if the reader declines.
 * @param {(Node | string)[]} message
 * @param {FormSchema} schema
 * @returns {Promise<unknown>}
 */
function ask(message, schema = {}) {
  const defaults = Object.entries(schema.properties ?? {}).map(([name, field]) => [name, field.default]);
  const fields = fieldset(schema, Object.fromEntries(defaults));
  const buttons = element(
    "div",
    { class: "actions" },
    element("button", { type: "button", autofocus: "" }, say("site.try.cancel")),
    element("button", { class: "primary", value: "accept" }, say("site.try.accept")),
  );
  const form = element(
    "form",
    { method: "dialog" },
    element("p", { id: "main.question" }, ...message),
    fields.node,
    buttons,
  );
  const dialog = element("dialog", { class: "question", "aria-labelledby": "main.question" }, form);
  form.addEventListener("input", fields.read);
  buttons.firstChild?.addEventListener("click", () => dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "accept" ? (fields.read() ?? {}) : undefined);
    });
  });
}
