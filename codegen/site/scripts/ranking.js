// Ranks tools, types, fields, errors and sections by BM25F.

/**
 * @typedef {object} Entry
 * @property {string} address
 * @property {string} name
 * @property {string} text
 * @property {number} weight How much its kind of thing counts.
 * @property {number} page For a field, the position of its page's entry. Otherwise -1.
 */

/** For each kind of text: what a word in it counts for, and how many words it usually has. */
const TEXTS = { name: [3, 4], title: [2.5, 4], opening: [1.5, 6], text: [1, 30], more: [0.5, 10] };
const OPENING_WORDS = 6;
const SATURATION = 2;
const LENGTH_PENALTY = 0.75;

/** What each kind of entry counts for, beside a tool. */
const KINDS = { section: 0.85, type: 0.8, argument: 0.65, field: 0.55 };

/** What a field gets for a word that only its page has, as in "search page_size". */
const FROM_PAGE = 0.3;

/** What a word that is still being typed counts for, in a longer one. */
const UNFINISHED = 0.5;

/** Forms that share so many letters are of one word, however long their endings: a verb, and its noun in a title. */
const LONG_STEM = 6;

/** The most fields of one name that a search shows. */
const MAX_NAMESAKES = 3;

const pause = () => globalThis.scheduler?.yield?.() ?? new Promise((resolve) => setTimeout(resolve));

/**
 * Builds the index in slices, so that the page keeps answering.
 * @param {Window["toolcatIndex"]} source
 */
async function buildIndex({ rules, ignored, synonyms, rows }) {
  const words = wordRules(rules);
  /** @type {Entry[]} */
  const entries = [];
  /** @type {Map<string, number[]>} For each word, the position of each entry that has it, and then how much. */
  const uses = new Map();
  /** @type {Map<string, number[][]>} The lists of `uses` for each run of letters that has been seen. */
  const usesOfRun = new Map();
  const usesOf = (/** @type {string} */ word) => uses.get(word) ?? uses.set(word, []).get(word) ?? [];

  /**
   * @param {number[]} kind
   * @param {string[]} runs
   */
  const count = ([weight, usual], runs) => {
    const at = entries.length - 1;
    const length = 1 - LENGTH_PENALTY + (LENGTH_PENALTY * runs.length) / usual;
    // A short description must not come to count as much as a title.
    const each = weight / Math.max(length, usual > OPENING_WORDS ? 1 : 0);
    for (const run of runs) {
      const lists = usesOfRun.get(run) ?? usesOfRun.set(run, words.ofRun(run).map(usesOf)).get(run) ?? [];
      for (const list of lists) {
        if (list[list.length - 2] === at) list[list.length - 1] += each;
        else list.push(at, each);
      }
    }
  };
  const runsOf = (/** @type {string} */ text) => text.match(words.runs) ?? [];

  let rested = performance.now();
  for (const [address, name, title, text, more, ...fields] of rows) {
    const page = entries.length;
    entries.push({
      address,
      name,
      text: title ? `${title}. ${text}` : text,
      page: -1,
      weight: address.startsWith("types/") ? KINDS.type : address.includes("#") ? KINDS.section : 1,
    });
    const runs = runsOf(text);
    count(TEXTS.name, runsOf(name));
    count(TEXTS.title, runsOf(title));
    count(TEXTS.opening, runs.slice(0, OPENING_WORDS));
    count(TEXTS.text, runs);
    count(TEXTS.more, runsOf(more));
    for (let at = 0; at < fields.length; at += 2) {
      const [anchor, text] = [fields[at], fields[at + 1]];
      const own = anchor
        .slice(anchor.lastIndexOf(".") + 1)
        .replace(/~([\da-f]+)~/g, (_, code) => String.fromCodePoint(Number.parseInt(code, 16)));
      const name = own.startsWith("~") ? "" : own;
      entries.push({
        address: anchor,
        name,
        text,
        page,
        weight: anchor.startsWith("output") ? KINDS.field : KINDS.argument,
      });
      count(TEXTS.name, runsOf(name));
      count(TEXTS.text, runsOf(text));
    }
    if (performance.now() - rested > 10) {
      await pause();
      rested = performance.now();
    }
  }

  const vocabulary = [...uses.keys()];
  const byStart = Map.groupBy(vocabulary, (word) => word.slice(0, rules.shortestStem));
  const byLength = Map.groupBy(vocabulary, (word) => word.length);
  const fillers = ignored.map((text) => new Set(words.split(text)));
  const verbs = [...new Set(synonyms)].flatMap((text) => text.split(";").map(words.split));
  const squeeze = (/** @type {string} */ text) => fold(text).replace(/[^\p{L}\p{N}]/gu, "");
  /** @type {Map<string, string>} */
  const squeezed = new Map();
  const names = entries.map(
    ({ name }) => squeezed.get(name) ?? squeezed.set(name, squeeze(name)).get(name) ?? "",
  );
  const pages = entries.flatMap(({ page }, at) => (page < 0 ? [at] : []));

  /**
   * The words that stand for a query's word, each with its likeness.
   * @param {string} wanted
   * @param {boolean} isLast
   */
  const formsOf = (wanted, isLast) => {
    /** @type {Map<string, number>} */
    const forms = new Map();
    const add = (/** @type {string} */ word, /** @type {number} */ likeness) =>
      likeness > (forms.get(word) ?? 0) && forms.set(word, likeness);
    // `for` is no form of `fork`.
    const near = (/** @type {string} */ word) =>
      (byStart.get(word.slice(0, rules.shortestStem)) ?? []).filter(
        (other) => other === word || !fillers.some((set) => set.has(other)),
      );
    for (const word of near(wanted)) {
      const likeness = words.likeness(wanted, word);
      const hasLongStem =
        likeness > 0 && wanted.length > LONG_STEM && word.startsWith(wanted.slice(0, LONG_STEM));
      add(word, hasLongStem ? Math.max(likeness, rules.sameVerb) : likeness);
    }
    if (![...forms.values()].some((likeness) => likeness >= rules.close)) {
      for (const length of [-1, 0, 1].map((more) => wanted.length + more)) {
        for (const word of byLength.get(length) ?? []) if (words.isTypo(wanted, word)) add(word, rules.typo);
      }
    }
    if (isLast && wanted.length >= rules.shortestStem) {
      for (const word of near(wanted))
        if (word.startsWith(wanted)) add(word, uses.has(wanted) ? UNFINISHED / 2 : UNFINISHED);
    }
    const isWanted = (/** @type {string} */ verb) => words.likeness(wanted, verb) >= rules.sameVerb;
    for (const verb of verbs.filter((set) => set.some(isWanted)).flat()) {
      for (const word of near(verb)) {
        const likeness = words.likeness(verb, word);
        if (likeness >= rules.close) add(word, rules.synonym * likeness);
      }
    }
    return forms;
  };

  // Plain numbers side by side are much faster to go through than the entries.
  const pageOf = Int32Array.from(entries, ({ page }) => page);
  const weights = Float32Array.from(entries, ({ weight }) => weight);
  const buffer = () => new Float32Array(entries.length);
  const [scores, covered, amounts, nearest] = [buffer(), buffer(), buffer(), buffer()];

  /**
   * Adds what each entry gets for one word, and gives how rare that word is.
   * @param {Map<string, number>} forms
   */
  const scoreWord = (forms) => {
    amounts.fill(0);
    nearest.fill(0);
    for (const [word, likeness] of forms) {
      // Another form of the word in a title counts for more than the word itself far into a text.
      const share = Math.sqrt(likeness);
      const list = uses.get(word) ?? [];
      for (let at = 0; at < list.length; at += 2) {
        amounts[list[at]] += share * list[at + 1];
        nearest[list[at]] = Math.max(nearest[list[at]], share);
      }
    }
    // Fields repeat each other, so rarity is counted among pages.
    const holders = pages.reduce((sum, at) => sum + nearest[at], 0);
    const rarity = Math.log1p((pages.length - holders + 0.5) / (holders + 0.5));
    const match = (/** @type {number} */ at) =>
      (Math.sqrt(nearest[at]) * amounts[at]) / (amounts[at] + SATURATION);
    for (let at = 0; at < entries.length; at++) {
      const page = pageOf[at];
      if (amounts[at] > 0) {
        scores[at] += rarity * match(at);
        covered[at] += rarity * Math.sqrt(nearest[at]);
      } else if (page >= 0 && amounts[page] > 0) {
        scores[at] += rarity * FROM_PAGE * match(page);
      }
    }
    return forms.size > 0 ? rarity : 0;
  };

  /**
   * The best entries, and a test of whether a run of letters is one that matched.
   * @param {string} query
   * @param {number} most
   */
  const find = (query, most) => {
    const all = [...new Set(words.split(query.slice(0, 200)))];
    const [telling] = fillers
      .map((set) => all.filter((word) => !set.has(word)))
      .sort((a, b) => a.length - b.length);
    const forms = (telling.length ? telling : all)
      .slice(0, 12)
      .map((word) => formsOf(word, word === all.at(-1)));
    scores.fill(0);
    covered.fill(0);
    const whole = forms.reduce((sum, own) => sum + scoreWord(own), 0) || 1;
    const typed = squeeze(query);
    const found = [];
    for (let at = 0; typed && at < entries.length; at++) {
      // An entry with every word beats one with much of a few, and a name as it is typed beats both.
      const isNamed = names[at] === typed;
      const isInName = pageOf[at] < 0 && names[at].includes(typed);
      const isExact = isNamed && query.includes(entries[at].name);
      const bonus = isNamed
        ? whole * (isExact ? 2 : 1)
        : isInName
          ? (0.2 * whole * typed.length) / names[at].length
          : 0;
      scores[at] = weights[at] * ((scores[at] * covered[at]) / whole + bonus);
      if (scores[at] > 0) found.push(at);
    }
    // Sorting the scores alone is much faster than sorting all entries by them.
    const least =
      Float32Array.from(found, (at) => scores[at])
        .sort()
        .at(-20 * most) ?? 0;
    const best = found.filter((at) => scores[at] >= least).sort((a, b) => scores[b] - scores[a]);
    /** @type {Map<string, number>} */
    const namesakes = new Map();
    const isFresh = (/** @type {number} */ at) => {
      const seen = namesakes.get(names[at]) ?? 0;
      namesakes.set(names[at], seen + 1);
      return entries[at].page < 0 || seen < MAX_NAMESAKES;
    };
    const shown = best
      .filter(isFresh)
      .slice(0, most)
      .map((at) => entries[at]);
    const isMatch = (/** @type {string} */ run) =>
      words.ofRun(run).some((word) => forms.some((own) => own.has(word)));
    return { shown, isMatch };
  };

  // The first searches are several times slower than later ones, so they are not left to the reader.
  for (const [, name, , text] of rows.slice(-4)) {
    find(`${name} ${text.slice(0, 40)}`, 1);
    await pause();
  }
  return { entries, find, runs: words.runs };
}
