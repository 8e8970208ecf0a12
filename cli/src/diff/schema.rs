//! Judges a change to a schema.
//!
//! Containment of the whole schemas, as the server enforces them, decides whether values break. A
//! walk over the fields says where, and finds what containment cannot see, such as a new default.

use toolcat_codegen::internal::json::Json;
use toolcat_codegen::internal::model::{Catalog, Schema};
use toolcat_codegen::internal::schema::Direction;

use super::change::{Log, Pair};
use super::containment::keeps_all;
use super::walk::{self, Risk};

pub fn compare(
    log: &mut Log<'_>,
    direction: Direction,
    written: Pair<(&Catalog, &Schema)>,
    enforced: Pair<Json>,
) {
    // A server must take all that it took, and a client all that it may now get.
    let (promise, [safe, broken, undecided]) = match direction {
        Direction::Input => (enforced.as_ref(), ["input-widened", "input-narrowed", "input-undecided"]),
        Direction::Output => {
            (enforced.as_ref().swapped(), ["output-narrowed", "output-widened", "output-undecided"])
        }
    };
    let Some(differences) = walk::differences(direction, written) else {
        log.breaking(undecided);
        return;
    };
    let verdict = keeps_all(promise);
    let holds = verdict == Some(true);
    let mut explained = false;
    for difference in differences {
        let (id, breaking) = match difference.risk {
            Risk::Values { harmless: None } if holds => continue,
            Risk::Values { harmless: Some(id) } if holds => (id, false),
            Risk::None => (difference.id, false),
            Risk::Values { .. } | Risk::Field | Risk::Meaning => (difference.id, true),
        };
        explained |= difference.risk != Risk::Meaning && (holds || breaking);
        log.add(id, breaking).values = difference.values;
    }
    match verdict {
        _ if explained => {}
        Some(true) if keeps_all(promise.swapped()) == Some(true) => {}
        Some(true) => _ = log.safe(safe),
        Some(false) => _ = log.breaking(broken),
        None => _ = log.breaking(undecided),
    }
}
