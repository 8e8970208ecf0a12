//! Reading: the first fault is kept and the rest is skipped, so generated code needs no `?` per field.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::fmt::Display;

use serde_json::{Map, Value};

use super::{CodecError, Decode, Key};

/// The state of one reading.
#[derive(Debug)]
pub struct Reader {
    fault: Option<CodecError>,
    /// Whether it may lose something: a key with no field, a null for an optional one, or digits.
    lenient: bool,
}

/// A variant of a union: its keys if it is a struct, and how to read it.
pub type Branch<T> = (&'static [Key], fn(&mut Reader, &Value) -> Option<T>);

impl Reader {
    /// One that fails rather than lose anything.
    #[inline]
    pub fn exact() -> Self {
        Self { fault: None, lenient: false }
    }

    pub(super) fn lenient() -> Self {
        Self { fault: None, lenient: true }
    }

    pub(super) fn is_lenient(&self) -> bool {
        self.lenient
    }

    /// Whether it has met a fault.
    #[inline]
    pub fn has_failed(&self) -> bool {
        self.fault.is_some()
    }

    /// The first fault that it has met.
    #[inline(never)]
    pub fn into_fault(self) -> CodecError {
        self.fault.unwrap_or_else(|| CodecError::new("The value cannot be read."))
    }

    /// Reads a whole value.
    pub(super) fn finish<T: Decode>(mut self, value: &Value) -> Result<T, CodecError> {
        self.read(value).ok_or_else(|| self.into_fault())
    }

    /// Keeps a fault, unless one came before.
    #[cold]
    pub(super) fn fail(&mut self, message: String) {
        self.fail_with(CodecError::new(message));
    }

    pub(super) fn fail_with(&mut self, error: CodecError) {
        self.fault.get_or_insert(error);
    }

    /// Passes on what was found, or keeps a fault that says what was expected.
    pub(super) fn expect<T>(&mut self, found: Option<T>, expected: &str) -> Option<T> {
        if found.is_none() {
            self.fail(format!("Expected {expected}."));
        }
        found
    }

    /// Ends the reading of an item or an entry, and tells whether it went well.
    #[inline(never)]
    pub(super) fn leave(&mut self, step: &dyn Display) -> bool {
        self.fault = self.fault.take().map(|fault| fault.under(step));
        self.fault.is_none()
    }

    /// Reads a value, and gives nothing if it has a fault.
    pub fn read<T: Decode>(&mut self, value: &Value) -> Option<T> {
        let read = T::decode(self, value);
        if self.fault.is_some() { None } else { read }
    }

    /// Starts on the fields of a struct. Keys and tags are tested before any value is read, so the
    /// wrong branch of a union fails at once.
    #[inline(never)]
    pub fn object<'a>(&'a mut self, value: &'a Value, keys: &'static [Key]) -> Fields<'a> {
        let mut found = Found::default();
        if let Some(object) = self.expect(value.as_object(), "an object") {
            self.fault = self.check_keys(object, keys, &mut found).err();
        }
        Fields { reader: self, source: value, keys, found, next: 0 }
    }

    fn check_keys<'a>(
        &self,
        object: &'a Map<String, Value>,
        keys: &[Key],
        found: &mut Found<'a>,
    ) -> Result<(), CodecError> {
        let mut known = 0;
        for (at, key) in keys.iter().enumerate() {
            let Some(name) = key.name() else { return Ok(()) };
            let value = object.get(name);
            if let Some(slot) = found.get_mut(at) {
                *slot = value;
            }
            match (key, value) {
                (Key::Required(_) | Key::Tag(..), None) => {
                    return Err(CodecError::new("This is required.").under(&name));
                }
                (Key::Tag(_, tag), Some(value)) if value != tag => {
                    return Err(CodecError::new(format!("Expected {}.", Value::from(*tag))).under(&name));
                }
                (_, value) => known += usize::from(value.is_some()),
            }
        }
        if known == object.len() || self.lenient {
            return Ok(());
        }
        let unknown = object.keys().find(|name| !is_listed(keys, name));
        unknown.map_or(Ok(()), |name| Err(CodecError::new("This is not a known field.").under(name)))
    }

    /// Starts on the fields of a tuple.
    #[inline(never)]
    pub fn tuple<'a>(&'a mut self, value: &'a Value, keys: &'static [Key]) -> Fields<'a> {
        if let Some(items) = self.expect(value.as_array(), "an array") {
            let fewest = keys.iter().filter(|key| matches!(key, Key::Required(_))).count();
            if items.len() < fewest {
                self.fail(format!("Expected at least {fewest} items."));
            } else if items.len() > keys.len() && !matches!(keys.last(), Some(Key::Rest)) {
                self.fail(format!("Expected at most {} items.", keys.len()));
            }
        }
        Fields { reader: self, source: value, keys, found: Found::default(), next: 0 }
    }

    /// The position of a string among the values of an enum.
    #[inline(never)]
    pub fn choice(&mut self, value: &Value, names: &[&str]) -> Option<usize> {
        let position = names.iter().position(|name| value == name);
        if position.is_none() {
            self.fail(format!("Expected one of {}.", Value::from(names)));
        }
        position
    }

    /// The first variant that holds the value, trying those that know the most of its keys first.
    pub fn union<T>(&mut self, value: &Value, branches: &[Branch<T>]) -> Option<T> {
        let mut found = None;
        self.try_branches(value, branches.len(), &|at| branches[at].0, &mut |reader, at| {
            found = branches[at].1(reader, value);
        });
        found
    }

    #[inline(never)]
    fn try_branches(
        &mut self,
        value: &Value,
        count: usize,
        keys: &dyn Fn(usize) -> &'static [Key],
        attempt: &mut dyn FnMut(&mut Self, usize),
    ) {
        let mut order: Vec<usize> = (0..count).collect();
        if let Value::Object(object) = value {
            let is_present = |key: &&Key| key.name().is_some_and(|name| object.contains_key(name));
            order.sort_by_cached_key(|&at| Reverse(keys(at).iter().filter(is_present).count()));
        }
        let mut faults = Vec::new();
        for at in order {
            attempt(self, at);
            let Some(fault) = self.fault.take() else { return };
            faults.push(fault);
        }
        // The branch that got furthest is most likely the one that was meant.
        self.fault = faults.into_iter().min_by_key(|fault| Reverse(fault.depth()));
    }
}

fn is_listed(keys: &[Key], name: &str) -> bool {
    keys.iter().any(|key| key.name() == Some(name))
}

/// The values of an object's first keys, kept so that they are looked up once.
type Found<'a> = [Option<&'a Value>; 12];

/// The fields of a struct or a tuple, which are read in the order of its keys.
#[derive(Debug)]
pub struct Fields<'a> {
    reader: &'a mut Reader,
    source: &'a Value,
    keys: &'static [Key],
    found: Found<'a>,
    next: usize,
}

impl<'a> Fields<'a> {
    /// The next field, of a type that has a value to stand in after a fault.
    #[inline(never)]
    #[expect(clippy::manual_unwrap_or_default)]
    pub fn value<T: Decode + Default>(&mut self) -> T {
        match self.option() {
            Some(value) => value,
            None => T::default(),
        }
    }

    /// The next field, or nothing if it is absent or has a fault.
    #[inline(never)]
    pub fn option<T: Decode>(&mut self) -> Option<T> {
        let value = self.advance()?;
        let read = T::decode(self.reader, &value);
        if self.end_field(&value) { read } else { None }
    }

    #[inline(never)]
    fn advance(&mut self) -> Option<Cow<'a, Value>> {
        if self.reader.has_failed() {
            return None;
        }
        self.next += self.keys[self.next..].iter().take_while(|key| matches!(key, Key::Tag(..))).count();
        let (at, key) = (self.next, *self.keys.get(self.next)?);
        self.next += 1;

        let present = match (self.source, key.name()) {
            (Value::Array(items), Some(_)) => items.get(at),
            (Value::Array(items), None) => return Some(Cow::Owned(items.get(at..)?.into())),
            (object, Some(name)) => self.found.get(at).copied().unwrap_or_else(|| object.get(name)),
            (object, None) => {
                let rest = object.as_object()?.iter().filter(|entry| !is_listed(self.keys, entry.0));
                return Some(Cow::Owned(rest.map(|(name, value)| (name.clone(), value.clone())).collect()));
            }
        };
        match (present, key) {
            (None, Key::Defaulted(_, json)) => serde_json::from_str(json).ok().map(Cow::Owned),
            _ => present.map(Cow::Borrowed),
        }
    }

    /// Ends the field that was just read, and tells whether it went well.
    #[inline(never)]
    fn end_field(&mut self, value: &Value) -> bool {
        if !self.reader.has_failed() {
            return true;
        }
        match self.keys[self.next - 1] {
            Key::Optional(_) if self.reader.lenient && value.is_null() => self.reader.fault = None,
            Key::Required(name) | Key::Optional(name) | Key::Defaulted(name, _) => {
                self.reader.leave(&name);
            }
            Key::Tag(..) | Key::Rest => {}
        }
        false
    }
}
