//! Reading, joining and writing PDFs, through lopdf.

use lopdf::content::{Content, Operation};
use lopdf::{Document, LoadOptions, Object, ObjectId, Stream, dictionary};

use crate::BoxError;

/// The most that one compressed stream may grow to, and the most text that a PDF may hold.
const MAX_UNPACKED_BYTES: usize = 8 << 20;

/// The text of each page.
pub fn page_texts(bytes: &[u8]) -> Result<Vec<String>, BoxError> {
    let mut pdf = load(bytes)?;
    let (mut texts, mut length) = (Vec::new(), 0);
    for page in pdf.get_pages().into_values() {
        // lopdf walks the whole page tree to find a page, so it is shown a tree of one.
        let tree = pdf.add_object(dictionary! {"Type" => "Pages", "Kids" => vec![page.into()], "Count" => 1});
        pdf.catalog_mut()?.set("Pages", tree);
        let text = pdf.extract_text_with_limit(&[1], MAX_UNPACKED_BYTES)?;
        length += text.len();
        if length > MAX_UNPACKED_BYTES {
            return Err("the PDF holds too much text".into());
        }
        texts.push(text.trim().to_owned());
    }
    if texts.is_empty() { Err("the PDF has no page that can be read".into()) } else { Ok(texts) }
}

/// One PDF with the pages of all.
pub fn merge<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> Result<Vec<u8>, BoxError> {
    let mut merged = Document::with_version("1.7");
    let root = merged.new_object_id();
    let (mut trees, mut pages) = (Vec::new(), 0);
    for bytes in parts {
        let mut part = load(bytes)?;
        part.renumber_objects_with(merged.max_id + 1);
        pages += part.page_iter().count();
        // Each part keeps its own page tree, from which its pages inherit their size and fonts.
        let tree = part.catalog()?.get(b"Pages")?.as_reference()?;
        part.get_dictionary_mut(tree)?.set("Parent", root);
        trees.push(tree.into());
        merged.max_id = part.max_id;
        merged.objects.extend(part.objects);
    }
    save(merged, root, trees, pages)
}

/// A PDF with one line of ASCII text on each page.
pub fn write(lines: &[&str]) -> Result<Vec<u8>, BoxError> {
    let mut pdf = Document::with_version("1.7");
    let root = pdf.new_object_id();
    let font =
        pdf.add_object(dictionary! {"Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica"});
    let mut pages = Vec::new();
    for line in lines {
        let operations = vec![
            Operation::new("BT", vec![]),
            Operation::new("Tf", vec!["F1".into(), 14.into()]),
            Operation::new("Td", vec![72.into(), 770.into()]),
            Operation::new("Tj", vec![Object::string_literal(*line)]),
            Operation::new("ET", vec![]),
        ];
        let contents = pdf.add_object(Stream::new(dictionary! {}, Content { operations }.encode()?));
        let page = pdf.add_object(dictionary! {
            "Type" => "Page",
            "Parent" => root,
            "MediaBox" => vec![0.into(), 0.into(), 595.into(), 842.into()],
            "Resources" => dictionary! {"Font" => dictionary! {"F1" => font}},
            "Contents" => contents,
        });
        pages.push(page.into());
    }
    save(pdf, root, pages, lines.len())
}

fn load(bytes: &[u8]) -> lopdf::Result<Document> {
    Document::load_mem_with_options(bytes, LoadOptions::with_max_decompressed_size(MAX_UNPACKED_BYTES))
}

/// Makes `root` the top of the page tree, and writes the file.
fn save(mut pdf: Document, root: ObjectId, kids: Vec<Object>, pages: usize) -> Result<Vec<u8>, BoxError> {
    pdf.set_object(root, dictionary! {"Type" => "Pages", "Kids" => kids, "Count" => i64::try_from(pages)?});
    let catalog = pdf.add_object(dictionary! {"Type" => "Catalog", "Pages" => root});
    pdf.trailer.set("Root", catalog);
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes)?;
    Ok(bytes)
}
