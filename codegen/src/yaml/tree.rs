//! Builds the tree from the parser's events, within the limits on size, nesting and aliases.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, Tag};

use super::{Entry, Kind, Node, Scalar, scalar};
use crate::report::{Diagnostic, Diagnostics};
use crate::source::{FileId, Span};

/// How deep lists and maps may nest, aliases followed.
const MAX_DEPTH: usize = 100;

/// How much the aliases of one file may add to it, counting each value as its text and 16 bytes.
const MAX_ALIAS_BYTES: usize = 2 << 20;

/// The most keys and values of one file. Each takes some 70 bytes, however short its text.
const MAX_NODES: usize = 2_000_000;

const NODE_BYTES: usize = 16;

/// Reads a file's one document. An empty file is null. `None` means that the error is reported.
pub fn parse(file: FileId, text: &str, diagnostics: &mut Diagnostics) -> Option<Node> {
    let mut builder =
        Builder { diagnostics, open: Vec::new(), anchors: HashMap::new(), aliased: 0, nodes: 0, root: None };
    for next in Parser::new_from_str(text) {
        let step = next.map_err(|error| syntax_error(file, text, &error)).and_then(|(event, span)| {
            let range = span.byte_range().unwrap_or_default();
            builder.take(event, Span { file, start: range.start, end: range.end })
        });
        if let Err(error) = step {
            builder.diagnostics.push(*error);
            return None;
        }
    }
    let nothing = Node { span: Span { file, start: 0, end: 0 }, kind: Kind::Scalar("".into(), Scalar::Null) };
    Some(builder.root.unwrap_or(nothing))
}

/// A finished node, with what an alias of it would cost.
#[derive(Clone)]
struct Built {
    node: Node,
    bytes: usize,
    depth: usize,
}

/// A list or map whose end has not come yet. A map's children are its keys and values in turn.
struct Open {
    span: Span,
    anchor: usize,
    children: Vec<Node>,
    bytes: usize,
    depth: usize,
}

struct Builder<'a> {
    diagnostics: &'a mut Diagnostics,
    open: Vec<Open>,
    anchors: HashMap<usize, Built>,
    aliased: usize,
    nodes: usize,
    root: Option<Node>,
}

type Parsed = Result<(), Box<Diagnostic>>;

fn fatal(id: &'static str, span: Span, message: impl Into<String>, help: &str) -> Box<Diagnostic> {
    let mut error = Diagnostic::error(id, span, message);
    error.help(help);
    Box::new(error)
}

impl Builder<'_> {
    fn take(&mut self, event: Event<'_>, span: Span) -> Parsed {
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let scalar = self.scalar(&value, style, tag.as_deref(), span);
                let node = Node { span, kind: Kind::Scalar(value.as_ref().into(), scalar) };
                self.add(Built { node, bytes: NODE_BYTES + value.len(), depth: 0 }, anchor_id)
            }
            Event::SequenceStart { anchor_id, tag, .. } | Event::MappingStart { anchor_id, tag, .. } => {
                self.refuse_custom(tag.as_deref(), span);
                self.open.push(Open {
                    span,
                    anchor: anchor_id,
                    children: Vec::new(),
                    bytes: NODE_BYTES,
                    depth: 0,
                });
                self.check_depth(0, span)
            }
            Event::SequenceEnd { .. } => self.close(span, |_, children| Kind::List(children.into())),
            Event::MappingEnd { .. } => {
                self.close(span, |builder, children| Kind::Map(builder.entries(children)))
            }
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, span),
            _ => Ok(()),
        }
    }

    fn scalar(&mut self, text: &str, style: ScalarStyle, tag: Option<&Tag>, span: Span) -> Scalar {
        self.refuse_custom(tag, span);
        if tag.map_or(!matches!(style, ScalarStyle::Plain { .. }), |tag| tag.is_yaml_core_schema_tag("str")) {
            return Scalar::String;
        }
        scalar::resolve(text).unwrap_or_else(|| {
            self.diagnostics
                .error("invalid-value", span, format!("`{text}` is not a number that JSON can hold"))
                .help("write a finite number, or quote it if it is text");
            Scalar::Number(0.into())
        })
    }

    fn refuse_custom(&mut self, tag: Option<&Tag>, span: Span) {
        if let Some(tag) = tag.filter(|tag| !tag.is_yaml_core_schema()) {
            self.diagnostics
                .error("yaml-syntax", span, format!("the YAML tag `{}` means nothing here", tag.original()))
                .help("remove it, or quote the value if it is text that starts with `!`");
        }
    }

    fn check_depth(&self, below: usize, span: Span) -> Parsed {
        if self.open.len() + below <= MAX_DEPTH {
            return Ok(());
        }
        Err(too_deep(span))
    }

    fn close(&mut self, end: Span, finish: fn(&mut Self, Vec<Node>) -> Kind) -> Parsed {
        let Some(open) = self.open.pop() else { return Ok(()) };
        let span = Span { end: end.end.max(open.span.end), ..open.span };
        let node = Node { span, kind: finish(self, open.children) };
        self.add(Built { node, bytes: open.bytes, depth: open.depth + 1 }, open.anchor)
    }

    fn alias(&mut self, anchor: usize, span: Span) -> Parsed {
        let Some(built) = self.anchors.get(&anchor).cloned() else {
            let help = "a schema can refer to itself with `$ref`";
            return Err(fatal(
                "yaml-syntax",
                span,
                "this alias is inside the value that it stands for",
                help,
            ));
        };
        self.aliased += built.bytes;
        if self.aliased > MAX_ALIAS_BYTES {
            let message =
                format!("the aliases in this file expand to more than {} MiB", MAX_ALIAS_BYTES >> 20);
            return Err(fatal(
                "too-large",
                span,
                message,
                "share schemas with `types` and `$ref`, which do not expand",
            ));
        }
        self.check_depth(built.depth, span)?;
        self.add(built, 0)
    }

    fn add(&mut self, built: Built, anchor: usize) -> Parsed {
        self.nodes += 1;
        if self.nodes > MAX_NODES {
            let message = format!("this file has more than {MAX_NODES} keys and values");
            return Err(fatal("too-large", built.node.span, message, "move some of it to other files"));
        }
        if anchor != 0 {
            self.anchors.insert(anchor, built.clone());
        }
        if let Some(parent) = self.open.last_mut() {
            parent.bytes += built.bytes;
            parent.depth = parent.depth.max(built.depth);
            parent.children.push(built.node);
        } else if !built.node.is_null() {
            let span = built.node.span;
            if self.root.replace(built.node).is_some() {
                let help = "a file holds one document: move this one to a file of its own";
                return Err(fatal("yaml-syntax", span, "a second YAML document starts here", help));
            }
        }
        Ok(())
    }

    fn entries(&mut self, children: Vec<Node>) -> Arc<[Entry]> {
        let mut entries = Vec::with_capacity(children.len() / 2);
        let mut merges = Vec::new();
        let mut children = self.without_split_numbers(children).into_iter();
        while let (Some(key), Some(mut value)) = (children.next(), children.next()) {
            let Kind::Scalar(text, _) = key.kind else {
                self.diagnostics
                    .error("yaml-syntax", key.span, "a key must be text")
                    .help("quote a value that starts with `{` or `[`");
                continue;
            };
            if value.is_null() && value.span.start >= value.span.end {
                value.span = key.span;
            }
            // A quoted `"<<"` is an ordinary key, and is longer in the file.
            if &*text == "<<" && key.span.end - key.span.start == 2 {
                merges.push((entries.len(), value));
            } else {
                entries.push(Entry { key: text, key_span: key.span, value });
            }
        }
        self.merge(&mut entries, merges);
        self.drop_duplicates(&mut entries);
        entries.into()
    }

    /// Reports `{searches: 2,500}`, which YAML reads as the value 2 and a key `500`, and leaves that key out.
    fn without_split_numbers(&mut self, mut children: Vec<Node>) -> Vec<Node> {
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let (mut at, mut numbers) = (2, Vec::<Span>::new());
        while let Some([before, key, value]) = children.get(at - 1..at + 2) {
            // In minified JSON, `"a":1,"404":null` is what it seems.
            let is_bare = |text: &&str| text.len() == key.span.end - key.span.start;
            if value.is_null()
                && key.span.start == before.span.end + 1
                && before.text().is_some_and(is_digits)
                && key.text().filter(is_bare).and_then(|text| text.get(..3)).is_some_and(is_digits)
            {
                // The value is read whole, so that it causes no second error, and a further group follows it.
                let whole = [before, key].map(|part| part.text().unwrap_or_default()).concat();
                let span = Span { end: key.span.end, ..before.span };
                let scalar = scalar::resolve(&whole).unwrap_or(Scalar::String);
                children[at - 1] = Node { span, kind: Kind::Scalar(whole.into(), scalar) };
                children.drain(at..at + 2);
                numbers.pop_if(|last| last.start == span.start);
                numbers.push(span);
            } else {
                at += 2;
            }
        }
        for span in numbers {
            (self.diagnostics.error("invalid-value", span, "this comma ends the value"))
                .help("write a number with no separator, or with `_`: `2500` or `2_500`");
        }
        children
    }

    /// Inserts the keys of each merged map that neither the map itself nor an earlier merge has.
    fn merge(&mut self, entries: &mut Vec<Entry>, merges: Vec<(usize, Node)>) {
        if merges.is_empty() {
            return;
        }
        let mut taken: HashSet<Arc<str>> = entries.iter().map(|entry| entry.key.clone()).collect();
        let mut inserted = 0;
        for (at, value) in merges {
            for source in value.items().unwrap_or(std::slice::from_ref(&value)) {
                let Some(merged) = source.entries() else {
                    self.diagnostics
                        .error("yaml-syntax", source.span, "`<<` merges maps, and this is not one")
                        .help("write `<<: *anchor`, where the anchor is on a map");
                    continue;
                };
                let before = entries.len();
                let fresh = merged.iter().filter(|entry| taken.insert(entry.key.clone())).cloned();
                entries.splice(at + inserted..at + inserted, fresh);
                inserted += entries.len() - before;
            }
        }
    }

    fn drop_duplicates(&mut self, entries: &mut Vec<Entry>) {
        // Most maps are small, and hashing their keys would cost more than comparing them.
        let repeats = |(at, entry): (usize, &Entry)| entries[..at].iter().any(|other| other.key == entry.key);
        if entries.len() <= 16 && !entries.iter().enumerate().any(repeats) {
            return;
        }
        let mut first_spans = HashMap::new();
        entries.retain(|entry| {
            let Some(first) = first_spans.get(&entry.key) else {
                first_spans.insert(entry.key.clone(), entry.key_span);
                return true;
            };
            self.diagnostics
                .error("duplicate-key", entry.key_span, format!("`{}` is set twice", entry.key))
                .related(*first, "first set here")
                .help("keep one of them");
            false
        });
    }
}

fn too_deep(span: Span) -> Box<Diagnostic> {
    let message = format!("lists and maps nest more than {MAX_DEPTH} deep");
    fatal("too-large", span, message, "move the inner schemas to `types`, and refer to them with `$ref`")
}

fn syntax_error(file: FileId, text: &str, error: &ScanError) -> Box<Diagnostic> {
    let start = error.marker().byte_offset().unwrap_or(0).min(text.len());
    let span = Span { file, start, end: start };
    let line_end = text.get(start..).and_then(|rest| rest.find('\n')).map_or(text.len(), |at| start + at);
    let line_start = text.get(..start).and_then(|before| before.rfind('\n')).map_or(0, |at| at + 1);
    // The parser may take such a line for text, and stumble only on the next.
    let line_above = text[..line_start].trim_end().rfind('\n').map_or(0, |at| at + 1);
    let first_colon = |from: usize| Some(from + text[from..line_end].find(':')?);
    let mut colons = [line_start, line_above].into_iter().filter_map(first_colon);
    if let Some(colon) = colons.find(|colon| text[*colon..].starts_with(":\u{a0}")) {
        let span = Span { file, start: colon + 1, end: colon + 3 };
        return fatal("yaml-syntax", span, "a no-break space follows this colon", "type a plain space");
    }
    let mut indentation = text[line_start..].chars().take_while(|c| c.is_whitespace() && *c != '\n');
    let help = match error.kind() {
        ErrorKind::RecursionLimitExceeded => return too_deep(span),
        _ if indentation.any(|c| c != ' ' && c != '\r') => {
            "indent with plain spaces: YAML allows no tabs there"
        }
        _ if text[line_start..].starts_with("```") => "remove the Markdown code fence",
        ErrorKind::MappingValueNotAllowed => "quote text that holds `: `, or check this line's indentation",
        ErrorKind::UnknownAnchor => {
            "define the anchor earlier in this file, or quote text that starts with `*`"
        }
        ErrorKind::UnknownQuotedScalarEscape => "put text that holds `\\` in single quotes",
        _ => "check the indentation, brackets and quotes here and on the line above",
    };
    fatal("yaml-syntax", span, format!("this is not valid YAML: {}", error.info()), help)
}
