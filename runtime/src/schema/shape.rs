//! What a subschema asks of the members or items of one value.

use serde_json::Value;

use super::part::Part;

/// All the subschemas that one value must fit, unions aside.
pub(super) struct Shape<'a> {
    pub parts: Vec<Part<'a>>,
    /// Each `unevaluatedProperties`, with the subschemas whose members it leaves alone.
    leftovers: Vec<(Part<'a>, Vec<Part<'a>>)>,
    /// Each `prefixItems`, with the `items` that follow it.
    sequences: Vec<(Vec<Part<'a>>, Option<Part<'a>>)>,
}

impl<'a> Shape<'a> {
    pub fn of(part: &Part<'a>, value: &Value) -> Self {
        let parts = part.closure(|part| part.conditionals(value));
        let leftover = |part: &Part<'a>| Some((part.child("unevaluatedProperties")?, evaluated(part, value)));
        let sequence = |part: &Part<'a>| (part.list("prefixItems"), part.child("items"));
        Self {
            leftovers: parts.iter().filter(|_| value.is_object()).filter_map(leftover).collect(),
            sequences: parts.iter().filter(|_| value.is_array()).map(sequence).collect(),
            parts,
        }
    }

    /// The subschemas that the member with this name must fit.
    pub fn member(&self, name: &str) -> Vec<Part<'a>> {
        let is_left = |scope: &[Part<'a>]| scope.iter().all(|part| part.member(name).is_empty());
        let leftovers =
            self.leftovers.iter().filter(|(_, scope)| is_left(scope)).map(|(part, _)| part.clone());
        self.parts.iter().flat_map(|part| part.member(name)).chain(leftovers).collect()
    }

    /// The subschemas that the item at this position must fit.
    pub fn item(&self, at: usize) -> impl Iterator<Item = &Part<'a>> {
        self.sequences.iter().filter_map(move |(prefix, rest)| prefix.get(at).or(rest.as_ref()))
    }

    pub fn required(&self) -> impl Iterator<Item = &'a str> {
        self.parts.iter().flat_map(Part::required)
    }

    /// The subschema that `properties` gives this name.
    pub fn property(&self, name: &str) -> Option<Part<'a>> {
        self.parts.iter().find_map(|part| part.named("properties", name))
    }

    /// The names of the members that it declares, sorted.
    pub fn names(&self) -> Vec<&'a str> {
        let scopes = self.leftovers.iter().flat_map(|(_, scope)| scope);
        let mut names: Vec<_> =
            self.parts.iter().chain(scopes).flat_map(|part| part.keys("properties")).collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// The subschemas whose members count as evaluated. Where no branch of a union fits, all count, so
/// that the union's own fault is reported and not each member.
fn evaluated<'a>(part: &Part<'a>, value: &Value) -> Vec<Part<'a>> {
    part.closure(|part| {
        let mut parts = part.conditionals(value);
        parts.extend(part.child("if").filter(|test| test.accepts(value)));
        for branches in part.unions() {
            let (fitting, others): (Vec<_>, _) =
                branches.into_iter().partition(|branch| branch.accepts(value));
            parts.extend(if fitting.is_empty() { others } else { fitting });
        }
        parts
    })
}
