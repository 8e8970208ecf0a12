//! Tells the schemas that need no comparing, which in most versions is nearly all of them.

use std::collections::HashSet;

use toolcat_codegen::internal::model::{Catalog, Keyword, Schema};

use super::change::Pair;

/// Whether two schemas and all that they reach are written alike, but for titles and descriptions.
pub fn is_unchanged(roots: Pair<(&Catalog, &Schema)>) -> bool {
    let (catalogs, roots) = (roots.map(|root| root.0), roots.map(|root| root.1));
    let (mut pending, mut followed) = (vec![(roots.old, roots.new)], HashSet::new());
    while let Some((old, new)) = pending.pop() {
        if old.is_false != new.is_false
            || old.exact != new.exact
            || !have_same_keys(&old.keywords, &new.keywords)
        {
            return false;
        }
        for ((_, old), (_, new)) in old.keywords.iter().zip(&new.keywords) {
            match (old, new) {
                (Keyword::Value(old), Keyword::Value(new)) if old == new => {}
                (Keyword::Text(_), Keyword::Text(_)) => {}
                (&Keyword::Ref(old), &Keyword::Ref(new)) => {
                    if followed.insert((old, new)) {
                        pending
                            .push((&catalogs.old.type_def(old).schema, &catalogs.new.type_def(new).schema));
                    }
                }
                (Keyword::Schema(old), Keyword::Schema(new)) => pending.push((old, new)),
                (Keyword::List(old), Keyword::List(new)) if old.len() == new.len() => {
                    pending.extend(old.iter().zip(new));
                }
                (Keyword::Map(old), Keyword::Map(new)) if have_same_keys(old, new) => {
                    pending.extend(old.iter().zip(new).map(|(old, new)| (&old.1, &new.1)));
                }
                _ => return false,
            }
        }
    }
    true
}

fn have_same_keys<T>(old: &[(String, T)], new: &[(String, T)]) -> bool {
    old.iter().map(|entry| &entry.0).eq(new.iter().map(|entry| &entry.0))
}
