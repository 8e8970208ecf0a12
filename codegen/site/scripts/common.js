// What all scripts share. Every page reads without them. Users' text goes into a page as text nodes only.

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
 * @param {Record<string, number | string>} values
 */
function say(id, values = {}) {
  const phrase = window.toolcatMenu.words[id] ?? id;
  return phrase.replace(/\{(\w+)\}/g, (whole, name) => String(values[name] ?? whole));
}

/**
 * Text as a filter compares it: in lower case and without accents.
 * @param {string} text
 */
function fold(text) {
  return text
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f'’ʼ]/g, "")
    .replace(/\u00a0/g, " ");
}

/**
 * Reads what `remember` has kept.
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} key
 */
function recall(storage, key) {
  try {
    return window[storage].getItem(key);
  } catch {
    return null;
  }
}

/**
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} key
 * @param {string} value
 */
function remember(storage, key, value) {
  try {
    window[storage].setItem(key, value);
  } catch {
    // Where storage is blocked, a choice lasts for one page.
  }
}

/**
 * @param {string} src
 * @returns {Promise<unknown>}
 */
function loadScript(src) {
  return new Promise((resolve, reject) => {
    const script = element("script", { src });
    script.addEventListener("load", resolve);
    script.addEventListener("error", reject);
    document.head.append(script);
  });
}

/**
 * A name that may break after each underscore.
 * @param {string} name
 */
function breakable(name) {
  return name.split(/(?<=_)/).flatMap((part) => [part, element("wbr", {})]);
}

const root = document.documentElement;
/** The way to the language's folder. */
const home = root.dataset.home ?? "";
