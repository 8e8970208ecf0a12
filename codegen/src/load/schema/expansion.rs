//! Keeps references from looping on one value, and from expanding without bound.

use super::Types;
use crate::load::reader::Reader;
use crate::model::{Schema, TypeId};
use crate::source::Span;

/// How many schemas may apply to one value, counting each time that a reference repeats one.
const MAX_EXPANSION: usize = 10_000;

/// How many references may follow one another on one value.
const MAX_CHAIN: usize = 64;

/// What is known of each type's expansion, by its id.
#[derive(Default)]
pub(in crate::load) struct Expansion(Vec<State>);

#[derive(Clone, Copy)]
enum State {
    Unseen,
    Open,
    Measured(Size),
    /// It has been reported, and emptied so that nothing else walks it.
    Cut,
}

#[derive(Clone, Copy, Default)]
struct Size {
    schemas: usize,
    chain: usize,
}

enum ExpansionError {
    Loop(TypeId),
    LongChain,
    TooLarge,
}

fn applies_in_place(keyword: &str) -> bool {
    matches!(keyword, "allOf" | "anyOf" | "oneOf" | "not" | "if" | "then" | "else" | "dependentSchemas")
}

/// One pass over the types that are new, and a root.
struct Meter<'a> {
    states: &'a mut [State],
    reader: &'a mut Reader,
    types: &'a mut Types,
}

impl Expansion {
    /// Checks the types from `first` on, and a root that refers to them. Whatever is at fault is
    /// emptied, so that the rest of the loader can follow references freely.
    pub fn check(&mut self, reader: &mut Reader, types: &mut Types, first: usize, root: &mut Schema) {
        self.0.resize(types.defs.len(), State::Unseen);
        Meter { states: &mut self.0, reader, types }.measure_all(first, root);
    }
}

impl Meter<'_> {
    fn measure_all(&mut self, first: usize, root: &mut Schema) {
        for at in first..self.types.defs.len() {
            let _ = self.measure_type(TypeId(at), 0);
        }
        for at in first..self.types.defs.len() {
            if self.types.defs[at].schema.children().next().is_some() {
                let mut schema = std::mem::take(&mut self.types.defs[at].schema);
                self.measure_values(&mut schema);
                self.types.defs[at].schema = schema;
            }
        }
        self.measure_values(root);
    }

    /// Measures each value that a schema describes.
    fn measure_values(&mut self, root: &mut Schema) {
        let mut faults = Vec::new();
        root.walk(&mut |schema| {
            let (schemas, targets) = in_place(schema);
            if let Err(fault) = self.measure(schemas, &targets, 0) {
                faults.push((schema.span, fault));
            }
        });
        if let Some((span, fault)) = faults.pop() {
            report(self.reader, span, &fault, "this schema");
            self.types.places.has_oversized |= !matches!(fault, ExpansionError::Loop(_));
            self.types.places.faulty.insert(root.span);
            root.keywords.clear();
        }
    }

    fn measure_type(&mut self, id: TypeId, depth: usize) -> Result<Size, ExpansionError> {
        match self.states[id.0] {
            State::Measured(size) => return Ok(size),
            State::Cut => return Ok(Size::default()),
            State::Open => return Err(ExpansionError::Loop(id)),
            State::Unseen if depth > MAX_CHAIN => return Err(ExpansionError::LongChain),
            State::Unseen => self.states[id.0] = State::Open,
        }
        let (schemas, targets) = in_place(&self.types.defs[id.0].schema);
        let measured = self.measure(schemas, &targets, depth + 1);
        self.states[id.0] = measured.as_ref().map_or(State::Cut, |size| State::Measured(*size));
        if let Err(fault) = &measured {
            let def = &self.types.defs[if let ExpansionError::Loop(start) = fault { start.0 } else { id.0 }];
            let name = format!("`{}`", def.name);
            let schema = &mut self.types.defs[id.0].schema;
            report(self.reader, self.types.places.of(schema, "$ref"), fault, &name);
            self.types.places.has_oversized |= !matches!(fault, ExpansionError::Loop(_));
            self.types.places.faulty.insert(schema.span);
            schema.keywords.clear();
        }
        Ok(measured.unwrap_or_default())
    }

    fn measure(&mut self, schemas: usize, targets: &[TypeId], depth: usize) -> Result<Size, ExpansionError> {
        let mut size = Size { schemas, chain: 0 };
        for target in targets {
            let inner = self.measure_type(*target, depth)?;
            size = Size { schemas: size.schemas + inner.schemas, chain: size.chain.max(inner.chain + 1) };
        }
        match size {
            Size { chain: ..=MAX_CHAIN, schemas: ..=MAX_EXPANSION } => Ok(size),
            Size { chain: ..=MAX_CHAIN, .. } => Err(ExpansionError::TooLarge),
            _ => Err(ExpansionError::LongChain),
        }
    }
}

/// How many schemas written inside this one apply to its own value, and what they refer to.
fn in_place(schema: &Schema) -> (usize, Vec<TypeId>) {
    let (mut count, mut targets) = (1, Vec::from_iter(schema.reference()));
    for (_, part) in schema.children().filter(|(keyword, _)| applies_in_place(keyword)) {
        let (inner, more) = in_place(part);
        count += inner;
        targets.extend(more);
    }
    (count, targets)
}

fn report(reader: &mut Reader, span: Span, fault: &ExpansionError, name: &str) {
    match fault {
        ExpansionError::Loop(_) => reader
            .error(
                "reference-loop",
                span,
                format!("{name} refers to itself, with no property or item in between"),
            )
            .help(
                "no value could ever be checked against it: put the reference under `properties` or `items`",
            ),
        ExpansionError::LongChain => reader
            .error(
                "too-large",
                span,
                format!("more than {MAX_CHAIN} references follow one another at {name}"),
            )
            .help("refer to the last one directly"),
        ExpansionError::TooLarge => reader
            .error(
                "too-large",
                span,
                format!("{name} expands to more than {MAX_EXPANSION} schemas for one value"),
            )
            .help("refer to each type once in `allOf`, `anyOf` and `oneOf`"),
    };
}
