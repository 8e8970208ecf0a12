//! Cuts a result to its tool's `max_result`, and says what was cut.

use serde_json::Value;
use toolcat_spec::envelope::OMITTED_FIELD;
use toolcat_spec::locale::Arg;
use toolcat_spec::pointer::escape;
use toolcat_spec::{Effect, Locale, Tool};

use super::CallResult;
use crate::content::{Block, Content, Resource};
use crate::digits::digits_of;
use crate::encode::to_json;
use crate::text::shorten;

/// Kept free for the sentence on what was cut, which names at most [`MOST_NAMED`] places.
const NOTE_BYTES: usize = 800;
const MOST_NAMED: usize = 3;

/// A place, and how many of its items, fields or characters are left.
struct Cut {
    path: String,
    kept: usize,
    all: usize,
}

pub(super) fn apply(result: &mut CallResult, most: usize, tool: &Tool, locale: &Locale) {
    let paging = tool.limits.paging.as_ref();
    let advice = match paging {
        _ if tool.effect != Effect::Read => "result.cut.write",
        Some(_) => "result.cut.page",
        None => "result.cut",
    };
    match result {
        CallResult::Structured(value, attached) => {
            let mut used = size(value);
            if used > most {
                // The next cursor would skip the rows that are cut, and more does follow.
                if let Some((paging, members)) = paging.zip(value.as_object_mut())
                    && members.remove(&paging.more_field).is_some_and(|more| more.is_boolean())
                {
                    members.insert(paging.more_field.clone(), true.into());
                }
                let mut cuts = Vec::new();
                fit(value, most.saturating_sub(NOTE_BYTES), "", &mut cuts);
                value[OMITTED_FIELD] = note(cuts, advice, locale).into();
                used = most;
            }
            // Attached blocks get the room that the output leaves.
            fit_content(attached, most - used, advice, locale);
        }
        CallResult::Content(content) => fit_content(content, most, advice, locale),
        _ => {}
    }
}

fn fit_content(content: &mut Content, most: usize, advice: &str, locale: &Locale) {
    if content.weight() <= most {
        return;
    }
    let (all, mut cuts, mut room) = (content.0.len(), Vec::new(), most.saturating_sub(NOTE_BYTES));
    content.0.retain_mut(|block| {
        if let Block::Text { text } | Block::Resource { resource: Resource::Text { text, .. } } = block {
            cut_text(text, room, "text", &mut cuts, char::len_utf8);
        }
        room.checked_sub(block.weight()).map(|left| room = left).is_some()
    });
    cuts.extend((content.0.len() < all).then(|| Cut { path: "content".into(), kept: content.0.len(), all }));
    content.0.push(Block::Text { text: note(cuts, advice, locale) });
}

fn size(value: &Value) -> usize {
    to_json(value).len()
}

/// A list keeps its first items whole. An object keeps its small fields whole, and the large ones share the rest.
fn fit(value: &mut Value, mut room: usize, path: &str, cuts: &mut Vec<Cut>) {
    match value {
        Value::String(text) if digits_of(text).is_none() => {
            let escaped = |character: char| match character {
                '"' | '\\' | '\n' | '\r' | '\t' => 2,
                ..' ' => 6,
                _ => character.len_utf8(),
            };
            cut_text(text, room.saturating_sub(2), path, cuts, escaped);
        }
        Value::Array(items) => {
            let (all, whole) = (items.len(), room.saturating_sub(2));
            let kept = items
                .iter()
                .map_while(|item| room.checked_sub(size(item) + 2).map(|left| room = left))
                .count();
            items.truncate(kept.max(1));
            cuts.extend((items.len() < all).then(|| Cut { path: path.into(), kept: items.len(), all }));
            if let (0, Some(first)) = (kept, items.first_mut()) {
                fit(first, whole, &format!("{path}/0"), cuts);
            }
        }
        Value::Object(members) => {
            // What a field needs at least: its name, and a value that is cut to next to nothing.
            let (all, mut left) = (members.len(), room);
            members.retain(|name, member| {
                left.checked_sub(size(&name.as_str().into()) + 3 + size(member).min(32))
                    .map(|rest| left = rest)
                    .is_some()
            });
            cuts.extend((members.len() < all).then(|| Cut { path: path.into(), kept: members.len(), all }));
            room = room.saturating_sub(
                members.keys().map(|name| size(&name.as_str().into()) + 2).sum::<usize>() + 1,
            );
            let mut by_size =
                Vec::from_iter(members.iter_mut().map(|(name, member)| (size(member), name, member)));
            by_size.sort_by_key(|(size, ..)| *size);
            for (others, (whole, name, member)) in (1..=by_size.len()).rev().zip(by_size) {
                if whole > room / others {
                    fit(member, room / others, &format!("{path}/{}", escape(name)), cuts);
                }
                room = room.saturating_sub(size(member));
            }
        }
        _ => {}
    }
}

fn cut_text(
    text: &mut String,
    mut room: usize,
    path: &str,
    cuts: &mut Vec<Cut>,
    width: impl Fn(char) -> usize,
) {
    let past = text
        .char_indices()
        .find(|(_, character)| room.checked_sub(width(*character)).map(|left| room = left).is_none());
    if let Some((end, _)) = past {
        cuts.push(Cut { path: path.into(), kept: text[..end].chars().count(), all: text.chars().count() });
        text.truncate(end);
    }
}

fn note(mut cuts: Vec<Cut>, phrase: &str, locale: &Locale) -> String {
    cuts.sort_by_key(|cut| cut.path.matches('/').count());
    let part = |Cut { path, kept, all }: &Cut| {
        let path = shorten(if path.is_empty() { "/" } else { path });
        locale.say(
            "result.cut.part",
            &[
                ("path", Arg::Text(&path)),
                ("kept", Arg::Number(*kept as u64)),
                ("all", Arg::Number(*all as u64)),
            ],
        )
    };
    let parts = cuts.iter().take(MOST_NAMED).map(part).chain((cuts.len() > MOST_NAMED).then(|| "…".into()));
    locale.say(phrase, &[("parts", Arg::Text(&Vec::from_iter(parts).join("; ")))])
}
