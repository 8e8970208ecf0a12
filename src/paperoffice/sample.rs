//! What a new account finds in its office. The manifests' examples run against it.

use super::file::File;
use super::office::{Article, Office, Task};
use super::pdf;
use crate::BoxError;

pub fn office() -> Result<Office, BoxError> {
    let mut office = Office::default();
    office.workspaces = [(1, "Accounting".into()), (2, "Legal".into())].into();

    let lease = ["The office lease runs for three years.", "The rent is due on the first day of each month."];
    for (workspace, name, pages) in [
        (1, "invoice-2041.pdf", ["Invoice 2041: 40 boxes of paper, 480 EUR."].as_slice()),
        (1, "invoice-2042.pdf", &["Invoice 2042: 6 toner cartridges, 390 EUR."]),
        (2, "office-lease.pdf", &lease),
    ] {
        office.add_document(workspace, File::new(name.into(), pdf::write(pages)?)?);
    }
    let draft = File::new("lease-draft.txt".into(), "The office lease runs for five years.".into())?;
    office.add_document(2, draft).in_trash = true;

    let task = |title: &str, document_id| Task { title: title.into(), document_id, claim: None };
    office.tasks = [(1, task("Approve invoice 2041", 1)), (2, task("Review the office lease", 3))].into();

    let articles = [
        ("document-types", "Documents: report, invoice, receipt and contract."),
        ("paying-invoices", "Every invoice needs an approval. Invoices are paid on Fridays."),
    ];
    office.articles = articles.map(|(slug, text)| (slug.into(), Article::new(text.into(), 1))).into();
    Ok(office)
}
