use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// For each broad scope, all the narrower ones that it includes, directly or through others.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ScopeHierarchy(pub BTreeMap<String, Vec<String>>);

impl ScopeHierarchy {
    /// Whether no scope includes another.
    pub fn is_flat(&self) -> bool {
        self.0.is_empty()
    }

    /// The scopes that this one includes.
    pub fn below(&self, scope: &str) -> &[String] {
        self.0.get(scope).map_or(&[], Vec::as_slice)
    }

    /// The scopes that include this one.
    pub fn above<'a>(&'a self, scope: &'a String) -> impl Iterator<Item = &'a String> {
        self.0.iter().filter(move |(_, below)| below.contains(scope)).map(|(above, _)| above)
    }

    /// Those of the scopes that include none of the others.
    pub fn narrowest(&self, scopes: &[String]) -> Vec<String> {
        let is_narrowest = |scope: &&String| self.below(scope).iter().all(|below| !scopes.contains(below));
        scopes.iter().filter(is_narrowest).cloned().collect()
    }

    /// The fewest of the scopes that grant them all.
    pub fn covering(&self, scopes: &[String]) -> Vec<String> {
        let is_needed = |scope: &&String| self.above(scope).all(|above| !scopes.contains(above));
        scopes.iter().filter(is_needed).cloned().collect()
    }
}
