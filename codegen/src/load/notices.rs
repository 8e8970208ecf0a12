//! The catalog's notices.

use super::reader::Reader;
use super::text::check_known;
use crate::keys;
use crate::model::Notice;
use crate::yaml::{Entry, Node};

pub(crate) fn read_notices(reader: &mut Reader, node: Option<&Node>) -> Vec<Notice> {
    let entries = reader.map(node, "notices");
    let notice = |entry: &Entry| {
        reader.check_name(&entry.key, entry.key_span, "a notice", "_-.");
        let mut notice = Notice { code: entry.key.to_string(), message: reader.wording.text(""), url: None };
        let Some(fields) = reader.fields(&entry.value, "a notice", keys::NOTICE) else {
            return notice;
        };
        notice.url = reader.optional(&fields, "url", Reader::url);
        let message = reader.required(&fields, "message", "Send one of {inputs}.");
        if let Some(message) = message.and_then(|node| reader.template(node)) {
            let known = if fields.get("url").is_some() { &["inputs", "url"][..] } else { &["inputs"] };
            check_known(reader, &message, known, "set `url` to use it, or use");
            notice.message = message;
        }
        notice
    };
    entries.iter().map(notice).collect()
}
