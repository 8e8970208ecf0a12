// The words of a text, and how alike two are. The tables and thresholds come with the index, from the rules
// that `search_tools` uses, and a test holds that both agree.

/** @param {WordRules} rules */
function wordRules(rules) {
  const { marks, apostrophes, cyrillic, unspaced } = rules;
  const runs = new RegExp(`(?:[\\p{Alphabetic}\\p{N}${marks}]|(?<=[${cyrillic}])[${apostrophes}])+`, "gu");
  const breaks = new RegExp(
    `(?<=\\p{Lowercase})(?=\\p{Uppercase})|(?<=[${unspaced}])|(?=[${unspaced}])`,
    "u",
  );
  const isUnspaced = new RegExp(`[${unspaced}]`, "u");
  const plainLetters = new Map(
    rules.plainLetters.flatMap(([all, plain]) => [...all].map((one) => [one, plain])),
  );
  const changed = new RegExp(`[${marks}${apostrophes}${[...plainLetters.keys()].join("")}]`, "gu");
  const plain = (/** @type {string} */ word) =>
    word.toLowerCase().replace(changed, (letter) => plainLetters.get(letter) ?? "");

  /**
   * The words of one run of letters. A name in camel case gives its parts and itself.
   * @param {string} run
   */
  const ofRun = (run) => {
    const parts = run.split(breaks);
    if (!isUnspaced.test(run)) return (parts.length > 1 ? [...parts, run] : parts).map(plain);
    const isPair = (/** @type {number} */ at) =>
      isUnspaced.test(parts[at]) && isUnspaced.test(parts[at + 1] ?? "");
    return parts.flatMap((part, at) => (isPair(at) ? [part, part + parts[at + 1]] : [part])).map(plain);
  };

  return {
    runs,
    ofRun,
    split: (/** @type {string} */ text) => (text.match(runs) ?? []).flatMap(ofRun),

    /**
     * From 0 to 1, how likely two words are forms of one.
     * @param {string} one
     * @param {string} other
     */
    likeness(one, other) {
      if (one === other) return 1;
      let shared = 0;
      while (shared < one.length && one[shared] === other[shared]) shared++;
      const share = (2 * shared) / (one.length + other.length);
      const least = rules.leastShare[Number(shared > rules.shortestStem)];
      return shared >= rules.shortestStem && Math.fround(share) >= least ? share * share : 0;
    },

    /**
     * Whether one letter is wrong, missing, added, or swapped with the next.
     * @param {string} typed
     * @param {string} meant
     */
    isTypo(typed, meant) {
      if (typed.length < rules.shortestWithTypo || Math.abs(typed.length - meant.length) > 1) return false;
      let [start, end, meantEnd] = [0, typed.length, meant.length];
      while (start < end && typed[start] === meant[start]) start++;
      while (end > start && meantEnd > start && typed[end - 1] === meant[meantEnd - 1])
        [end, meantEnd] = [end - 1, meantEnd - 1];
      const differing = Math.max(end, meantEnd) - start;
      const isSwap =
        end === meantEnd && typed[start] === meant[start + 1] && typed[start + 1] === meant[start];
      return differing === 1 || (differing === 2 && isSwap);
    },
  };
}
