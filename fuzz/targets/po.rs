//! Reads a PO file. Written out and read again it must have the same texts, and a catalog must take or refuse it.

#![no_main]

use toolcat_codegen::internal::po::{self, Entry, PoFile};
use toolcat_codegen::internal::report::{Diagnostics, Format};
use toolcat_codegen::internal::source::FileId;
use toolcat_codegen::internal::{emit, load_texts};

/// `seed.py` writes entries for these texts.
const CATALOG: &str = "
format: 1
name: shop
description: Sells books.
languages: [en, uk]
errors:
  CLOSED: {message: 'Shelf {shelf} is closed.', details: {shelf: {type: integer}}}
";

fn parse(text: &str) -> Option<PoFile> {
    po::parse(FileId::default(), text, &mut Diagnostics::default())
}

/// What a rewrite must keep. It may move an entry, and tidy its comments.
fn texts(file: &PoFile) -> Vec<impl PartialEq + std::fmt::Debug> {
    let texts = |entry| {
        let Entry { key, source, plural, translations, obsolete, .. }: &Entry = entry;
        (key, source, plural, translations, obsolete, entry.is_fuzzy())
    };
    file.entries.iter().map(texts).collect()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(file) = parse(text) {
        let written = file.to_string();
        let again = parse(&written).unwrap_or_else(|| panic!("cannot read what was written:\n{written}"));
        assert_eq!(texts(&file), texts(&again));
    }
    match load_texts(&[("catalog.yaml", CATALOG), ("locales/uk.po", text)]) {
        Ok(loaded) => drop(emit::bundle(&loaded.catalog)),
        Err(report) => drop(report.render(Format::Colored)),
    }
});
