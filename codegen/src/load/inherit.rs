//! `defaults` and `without`: what a tool inherits from its groups and from the catalog.
//!
//! It works on the YAML. Each value keeps its place in its own file, so a diagnostic and `toolcat show` can
//! point there, and the rest of the loader reads a manifest as if it were written out in full.

use super::reader::{Fields, Reader, is_word, one_or_many};
use crate::keys::{self, Inheritance};
use crate::source::Span;
use crate::yaml::{Entry, Node};

impl Reader {
    /// The effective `defaults` of the catalog or of a group, inside those of `outer`.
    pub fn defaults(&mut self, outer: &Node, node: Option<&Node>) -> Node {
        match node.and_then(|node| self.fields(node, "`defaults`", &keys::defaults())) {
            Some(own) => self.inherit(outer, &own),
            None => outer.clone(),
        }
    }

    /// A map with the keys of `own`, combined with those of the `defaults` around it.
    pub fn inherit(&mut self, defaults: &Node, own: &Fields<'_>) -> Node {
        let mut inherited = defaults.entries().unwrap_or_default().to_vec();
        for item in one_or_many(own.get("without")) {
            self.opt_out(&mut inherited, item);
        }
        let mut entries = Vec::from_iter(own.entries().filter(|entry| &*entry.key != "without"));
        for outer in inherited {
            match entries.iter_mut().find(|entry| entry.key == outer.key) {
                Some(entry) => entry.value = self.combine(&outer, &entry.value),
                None => entries.push(outer),
            }
        }
        Node::map(own.span, entries)
    }

    fn combine(&mut self, Entry { key, value: outer, .. }: &Entry, own: &Node) -> Node {
        match inheritance(key) {
            Inheritance::Add => {
                if let ([], [first, ..]) = (one_or_many(Some(own)), one_or_many(Some(outer))) {
                    self.error(
                        "no-effect",
                        own.span,
                        format!("an empty list does not drop the inherited `{key}`"),
                    )
                    .related(first.span, "inherited from here")
                    .help(format!(
                        "remove it; to drop one, write `without: {{{key}: [{}]}}`",
                        name(first).unwrap_or("…")
                    ));
                }
                added(outer, own)
            }
            Inheritance::Merge => merged(outer, own, &**key == "lint"),
            _ if &**key == "concurrency" => with_inherited_scope(outer, own),
            _ => own.clone(),
        }
    }

    /// Applies an item of `without`: a key, or a map from keys to some of their items.
    fn opt_out(&mut self, inherited: &mut Vec<Entry>, item: &Node) {
        let Some(lists) = item.entries() else {
            if is_word(item, "guards") {
                // It would also drop a guard that the group gets later.
                self.expected::<()>(
                    item,
                    "the names of the guards to drop",
                    "write `without: {guards: [name]}`",
                );
            } else if let Some(at) =
                self.string(item).and_then(|key| self.inherited_key(inherited, &key, item.span))
            {
                inherited.remove(at);
            }
            return;
        };
        for Entry { key, key_span, value: names } in lists {
            let Some(at) = self.inherited_key(inherited, key, *key_span) else { continue };
            let outer = &mut inherited[at].value;
            let (mut items, mut entries) = match inheritance(key) {
                Inheritance::Merge => (Vec::new(), outer.entries().unwrap_or_default().to_vec()),
                _ => (one_or_many(Some(outer)).to_vec(), Vec::new()),
            };
            for node in one_or_many(Some(names)) {
                let Some(dropped) = self.string(node) else { continue };
                let known = items.iter().filter_map(name).chain(entries.iter().map(|entry| &*entry.key));
                self.find_inherited(&dropped, node.span, &format!(" under `{key}`"), known);
                items.retain(|item| name(item) != Some(&dropped));
                entries.retain(|entry| *entry.key != dropped);
            }
            match (items.is_empty(), entries.is_empty()) {
                (true, true) => drop(inherited.remove(at)),
                (true, false) => *outer = Node::map(outer.span, entries),
                (false, _) => *outer = Node::list(outer.span, items),
            }
        }
    }

    fn inherited_key(&mut self, inherited: &[Entry], key: &str, span: Span) -> Option<usize> {
        self.find_inherited(key, span, "", inherited.iter().map(|entry| &*entry.key))
    }

    fn find_inherited<'a>(
        &mut self,
        name: &str,
        span: Span,
        place: &str,
        known: impl Iterator<Item = &'a str> + Clone,
    ) -> Option<usize> {
        let position = known.clone().position(|known| known == name);
        if position.is_none() {
            self.error("no-effect", span, format!("`{name}` is not inherited{place}")).suggest(
                name,
                known,
                "remove it from `without`",
            );
        }
        position
    }
}

fn inheritance(key: &str) -> Inheritance {
    keys::TOOL.iter().find(|known| known.name == key).map_or(Inheritance::Never, |known| known.inheritance)
}

/// What `without` calls an item of a list.
fn name(item: &Node) -> Option<&str> {
    ["quota", "error", "notice"].iter().find_map(|key| item.get(key)).unwrap_or(item).text()
}

fn added(outer: &Node, own: &Node) -> Node {
    let outer = one_or_many(Some(outer));
    let is_new = |item: &&Node| item.text().is_none_or(|text| outer.iter().all(|it| it.text() != Some(text)));
    Node::list(own.span, outer.iter().chain(one_or_many(Some(own)).iter().filter(is_new)).cloned())
}

/// With `adds`, the lists under one name add up.
fn merged(outer: &Node, own: &Node, adds: bool) -> Node {
    let Some(inner) = own.entries().or(own.is_null().then_some(&[])) else { return own.clone() };
    let mut entries = outer.entries().unwrap_or_default().to_vec();
    for entry in inner {
        match entries.iter_mut().find(|other| other.key == entry.key) {
            Some(other) if adds => other.value = added(&other.value, &entry.value),
            Some(other) => other.clone_from(entry),
            None => entries.push(entry.clone()),
        }
    }
    Node::map(own.span, entries)
}

/// A `concurrency` that does not say whose calls it counts keeps the `per` of the one that it replaces.
pub(super) fn with_inherited_scope(outer: &Node, own: &Node) -> Node {
    let Some(per) = outer.entry("per").filter(|_| own.get("per").is_none() && !is_word(own, "unlimited"))
    else {
        return own.clone();
    };
    let max = [Entry { key: "max".into(), key_span: own.span, value: own.clone() }];
    Node::map(own.span, own.entries().unwrap_or(&max).iter().chain([per]).cloned())
}
