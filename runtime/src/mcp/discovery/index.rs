//! Ranks an endpoint's tools by BM25F, over their texts in all the catalog's languages.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use toolcat_spec::words::{CLOSE, SAME_VERB, SYNONYM, TYPO, each_word, is_typo, likeness, stem};
use toolcat_spec::{Tool, discovery};

use super::listing::Listing;
use crate::mcp::Protocol;

/// BM25's `k1`: how soon more uses of a word stop counting.
const SATURATION: f32 = 1.2;

/// BM25's `b`: how much less a word counts in a longer text.
const LENGTH_PENALTY: f32 = 0.75;

/// A description's first words say what the tool does, so they count again, however long the rest is.
const OPENING_WORDS: usize = 15;

/// A kind of text: what a word in it counts for, and how many words it usually has.
struct Field {
    weight: f32,
    usual_words: f32,
}

const NAME: Field = Field { weight: 3.0, usual_words: 4.0 };
const TITLE: Field = Field { weight: 1.5, usual_words: 4.0 };
const LABELS: Field = Field { weight: 1.0, usual_words: 2.0 };
const DESCRIPTION: Field = Field { weight: 1.0, usual_words: 30.0 };
const OPENING: Field = Field { weight: 1.0, usual_words: OPENING_WORDS as f32 };
const ARGUMENTS: Field = Field { weight: 0.3, usual_words: 40.0 };

pub(super) struct Index {
    /// Sorted by word: the tools that have it, and how much.
    words: Vec<(String, Vec<(usize, f32)>)>,
    /// For each language, the words that say nothing of a task.
    ignored: Vec<HashSet<String>>,
    /// Sets of verbs that mean much the same.
    synonyms: Vec<BTreeSet<String>>,
    /// How many tools the catalog has.
    tools: usize,
}

impl Index {
    pub fn new(server: &Protocol, endpoint: usize) -> Self {
        let contract = &server.env.contract;
        let mut words: HashMap<String, Vec<(usize, f32)>> = HashMap::default();
        for &tool in &contract.endpoints[endpoint].tools {
            let listings =
                (0..contract.locales.len()).map(|language| server.env.catalog.listing(tool, language));
            for listing in BTreeSet::from_iter(listings) {
                for (word, weight) in weigh(&contract.tools[tool], &Listing::read(listing)) {
                    // A word that several languages share counts once.
                    let uses = words.entry(word).or_default();
                    match uses.last_mut() {
                        Some((last, most)) if *last == tool => *most = most.max(weight),
                        _ => uses.push((tool, weight)),
                    }
                }
            }
        }
        let mut words = Vec::from_iter(words);
        words.sort_unstable_by(|one, other| one.0.cmp(&other.0));
        let (mut ignored, mut synonyms) = (Vec::new(), Vec::new());
        for locale in &contract.locales {
            ignored.push(HashSet::from_iter(distinct_words(&discovery::say(locale, "ignored_words", ""))));
            synonyms.extend(discovery::say(locale, "synonyms", "").split(';').map(distinct_words));
        }
        // Languages that lack their own have the English ones.
        synonyms.sort();
        synonyms.dedup();
        Self { words, ignored, synonyms, tools: contract.tools.len() }
    }

    /// The visible tools that have a word of the query, best first. Hidden ones do not affect the order.
    pub fn rank(&self, query: &str, is_visible: impl Fn(usize) -> bool) -> Vec<usize> {
        let visible: Vec<_> = (0..self.tools).map(is_visible).collect();
        let count = visible.iter().filter(|visible| **visible).count() as f32;
        let rarity = |holders: f32| ((count - holders + 0.5) / (holders + 0.5)).ln_1p();
        let mut scores = vec![0.0; self.tools];
        // For each tool: how much it has of a word, and how alike its nearest form is.
        let mut found = vec![(0.0, 0.0_f32); self.tools];
        for wanted in self.telling_words(query) {
            found.fill((0.0, 0.0));
            for (likeness, uses) in
                self.forms(&wanted).chain(self.synonym_forms(&wanted)).chain(self.meant(&wanted, &visible))
            {
                for &(tool, weight) in uses.iter().filter(|(tool, _)| visible[*tool]) {
                    found[tool] = (found[tool].0 + likeness * weight, found[tool].1.max(likeness));
                }
            }
            let mut matches =
                Vec::from_iter(found.iter().copied().enumerate().filter(|(_, (weight, _))| *weight > 0.0));
            matches.sort_by(|(_, (_, one)), (_, (_, other))| other.total_cmp(one));
            let in_any_form = rarity(matches.iter().map(|(_, (_, likeness))| likeness).sum());
            for &(tool, (weight, likeness)) in &matches {
                // A rare word stays rare beside a common one that looks like it, as `news` does beside `new`.
                let as_near = rarity(matches.partition_point(|(_, (_, other))| *other >= likeness) as f32);
                scores[tool] += (in_any_form + as_near) * likeness.sqrt() * weight / (weight + SATURATION);
            }
        }
        let mut ranked: Vec<_> = (0..self.tools).filter(|&tool| scores[tool] > 0.0).collect();
        ranked.sort_by(|&one, &other| scores[other].total_cmp(&scores[one]));
        ranked
    }

    /// A query's words, but for those that its likeliest language ignores: Spanish `son` is an English noun.
    fn telling_words(&self, query: &str) -> BTreeSet<String> {
        let words = distinct_words(query);
        let without = |ignored: &HashSet<String>| -> BTreeSet<_> {
            words.iter().filter(|word| !ignored.contains(*word)).cloned().collect()
        };
        let fewest = self.ignored.iter().map(without).min_by_key(BTreeSet::len);
        fewest.filter(|telling| !telling.is_empty()).unwrap_or(words)
    }

    fn synonym_forms<'a>(&'a self, wanted: &'a str) -> impl Iterator<Item = (f32, &'a [(usize, f32)])> {
        let is_wanted = |word: &String| likeness(wanted, word) >= SAME_VERB;
        let sets = self.synonyms.iter().filter(move |set| set.iter().any(is_wanted));
        let forms = sets.flatten().filter(move |word| !is_wanted(word)).flat_map(|word| self.forms(word));
        forms.filter(|(likeness, _)| *likeness >= CLOSE).map(|(likeness, uses)| (SYNONYM * likeness, uses))
    }

    /// The words that this one may be a typo of, unless a visible tool has it in a close form.
    fn meant<'a>(
        &'a self,
        wanted: &'a str,
        visible: &[bool],
    ) -> impl Iterator<Item = (f32, &'a [(usize, f32)])> {
        let is_known = self
            .forms(wanted)
            .any(|(likeness, uses)| likeness >= CLOSE && uses.iter().any(|(tool, _)| visible[*tool]));
        let words = if is_known { &[] } else { &self.words[..] };
        words.iter().filter(|(word, _)| is_typo(wanted, word)).map(|(_, uses)| (TYPO, &uses[..]))
    }

    fn forms<'a>(&'a self, wanted: &'a str) -> impl Iterator<Item = (f32, &'a [(usize, f32)])> {
        let stem = stem(wanted);
        let from = self.words.partition_point(|(word, _)| word.as_str() < stem);
        let near = self.words[from..].iter().take_while(move |(word, _)| word.starts_with(stem));
        near.map(|(word, uses)| (likeness(wanted, word), &uses[..])).filter(|(likeness, _)| *likeness > 0.0)
    }
}

fn distinct_words(text: &str) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    each_word(text, |word| words.extend([word.to_owned()]));
    words
}

/// How much a tool has of each word, in one language.
fn weigh(tool: &Tool, listing: &Listing) -> HashMap<String, f32> {
    let mut weights = HashMap::default();
    let mut add = |field: Field, texts: &mut dyn Iterator<Item = &str>| {
        let mut words = Vec::new();
        texts.for_each(|text| each_word(text, |word| words.push(word.to_owned())));
        let length = 1.0 - LENGTH_PENALTY + LENGTH_PENALTY * words.len() as f32 / field.usual_words;
        words.into_iter().for_each(|word| *weights.entry(word).or_default() += field.weight / length);
    };
    add(NAME, &mut [tool.name.as_str()].into_iter());
    add(TITLE, &mut [listing.title.as_str()].into_iter());
    add(LABELS, &mut tool.group.iter().chain(&tool.tags).map(String::as_str));
    add(DESCRIPTION, &mut [listing.description.as_str()].into_iter());
    add(OPENING, &mut listing.description.split_whitespace().take(OPENING_WORDS));
    add(ARGUMENTS, &mut listing.argument_texts());
    weights
}
