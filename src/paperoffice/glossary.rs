//! Translation word by word. A real service calls a model here.

use std::collections::BTreeSet;

use super::catalog::types::Language;

/// English, Bulgarian, Spanish and Ukrainian.
const WORDS: &[[&str; 4]] = &[
    ["and", "и", "y", "і"],
    ["approval", "одобрение", "aprobación", "погодження"],
    ["contract", "договор", "contrato", "договір"],
    ["contracts", "договори", "contratos", "договори"],
    ["document", "документ", "documento", "документ"],
    ["documents", "документи", "documentos", "документи"],
    ["invoice", "фактура", "factura", "рахунок"],
    ["invoices", "фактури", "facturas", "рахунки"],
    ["office", "офис", "oficina", "офіс"],
    ["or", "или", "o", "або"],
    ["payment", "плащане", "pago", "оплата"],
    ["receipt", "разписка", "recibo", "квитанція"],
    ["rent", "наем", "alquiler", "оренда"],
    ["report", "отчет", "informe", "звіт"],
    ["signature", "подпис", "firma", "підпис"],
];

/// The translation of an English text, and the words that stay as they were.
pub fn translate(text: &str, language: Language) -> (String, Vec<String>) {
    let column = match language {
        Language::Bg => 1,
        Language::Es => 2,
        Language::Uk => 3,
    };
    let (mut translation, mut unknown) = (String::new(), BTreeSet::new());
    for piece in text.split_inclusive(|c: char| !c.is_alphabetic()) {
        let word = piece.trim_end_matches(|c: char| !c.is_alphabetic());
        match WORDS.iter().find(|row| row[0].eq_ignore_ascii_case(word)) {
            Some(row) => {
                let mut letters = row[column].chars();
                if word.starts_with(char::is_uppercase) {
                    translation.extend(letters.next().into_iter().flat_map(char::to_uppercase));
                }
                translation.extend([letters.as_str(), &piece[word.len()..]]);
            }
            None => {
                translation.push_str(piece);
                unknown.extend((!word.is_empty()).then(|| word.to_lowercase()));
            }
        }
    }
    (translation, unknown.into_iter().collect())
}
