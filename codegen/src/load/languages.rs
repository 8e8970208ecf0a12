//! Language tags, and the catalog's list of them.

use super::reader::{Reader, one_or_many, shortened};
use crate::source::Span;
use crate::yaml::Node;

/// The two-letter codes of ISO 639-1.
const TWO_LETTER_CODES: &str = "aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu \
    cv cy da de dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id \
    ie ig ii ik io is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh mi \
    mk ml mn mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd \
    se sg si sk sl sm sn so sq sr ss st su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa \
    wo xh yi yo za zh zu";

/// Country codes and other names that people write for a language, with its code.
const MISTAKEN_CODES: [(&str, &str); 19] = [
    ("ua", "uk"),
    ("ukr", "uk"),
    ("ukrainian", "uk"),
    ("bul", "bg"),
    ("bulgarian", "bg"),
    ("sp", "es"),
    ("spa", "es"),
    ("spanish", "es"),
    ("eng", "en"),
    ("english", "en"),
    ("us", "en"),
    ("gb", "en"),
    ("cz", "cs"),
    ("dk", "da"),
    ("gr", "el"),
    ("jp", "ja"),
    ("cn", "zh"),
    ("vn", "vi"),
    ("kz", "kk"),
];

/// A language tag in its usual spelling (`pt_br` is `pt-BR`), or else the code that was likely meant.
pub(crate) fn language_tag(written: &str) -> Result<String, Option<&'static str>> {
    let lower = written.trim().to_ascii_lowercase();
    let mut parts = lower.split(['-', '_']);
    let mut tag = parts.next().unwrap_or_default().to_owned();
    if let Some((_, meant)) = MISTAKEN_CODES.iter().find(|(wrong, _)| *wrong == tag) {
        return Err(Some(meant));
    }
    let three_letters = tag.len() == 3 && tag.bytes().all(|byte| byte.is_ascii_lowercase());
    if !three_letters && !TWO_LETTER_CODES.split(' ').any(|code| code == tag) {
        return Err(None);
    }
    for part in parts {
        if !(2..=8).contains(&part.len()) || !part.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Err(None);
        }
        let capitals = match part.len() {
            2 => 2,
            4 => 1,
            _ => 0,
        };
        tag = format!("{tag}-{}{}", part[..capitals].to_ascii_uppercase(), &part[capitals..]);
    }
    Ok(tag)
}

impl Reader {
    pub fn languages(&mut self, node: Option<&Node>) -> Vec<String> {
        let mut languages = Vec::new();
        for item in one_or_many(node) {
            let Some(tag) = self.string(item).and_then(|written| self.language(&written, item.span)) else {
                continue;
            };
            if languages.contains(&tag) {
                self.error("duplicate-name", item.span, format!("`{tag}` is listed twice"))
                    .help("keep one of them");
            } else {
                languages.push(tag);
            }
        }
        if languages.is_empty() {
            languages.push("en".to_owned());
        }
        languages
    }

    /// A tag, or the one that was meant after reporting it.
    pub fn language(&mut self, written: &str, span: Span) -> Option<String> {
        language_tag(written).map(Some).unwrap_or_else(|meant| {
            let help = match meant {
                Some(code) => format!("use `{code}`"),
                None => {
                    "use a BCP 47 tag such as `en`, `uk` or `pt-BR`; list several as `[en, uk]`".to_owned()
                }
            };
            self.error("unknown-language", span, format!("`{}` is not a language code", shortened(written)))
                .help(help);
            meant.map(str::to_owned)
        })
    }

    /// The position of a language in the catalog's list.
    pub fn language_position(&mut self, written: &str, span: Span) -> Option<usize> {
        if let Some(position) = self.languages.iter().position(|language| language == written) {
            return Some(position);
        }
        let errors = self.diagnostics.count();
        let tag = self.language(written, span)?;
        let position = self.languages.iter().position(|language| *language == tag);
        if position.is_none() && self.diagnostics.count() == errors {
            self.error("unlisted-language", span, format!("`{tag}` is not one of the catalog's languages"))
                .help("add it to `languages` in catalog.yaml");
        }
        position
    }
}
