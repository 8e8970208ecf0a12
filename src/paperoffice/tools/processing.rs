use toolcat::Call;

use super::{App, open};
use crate::paperoffice::catalog::{po_extraction_text as extract, po_pdf_merge as merge};
use crate::paperoffice::error::{Result, ServiceError};
use crate::paperoffice::file::File;
use crate::paperoffice::pdf;

#[toolcat::handler]
async fn extract(call: Call<App>, input: extract::Input) -> Result<extract::Output> {
    if let Some(file) = input.file {
        let pages = File::receive(file).await?.pages;
        call.report_work(pages.len() as u64);
        return Ok(extract::Output { pages });
    }
    let id = input.document_id.ok_or("the manifest requires a file or a document")?;
    // Each page is reported as it is done, so a client that cancels pays for no more than that.
    let on_page = |done: usize, total: usize| {
        call.report_work(1);
        call.progress().report(done as f64, total as f64);
    };
    Ok(extract::Output { pages: call.state().storage.text(&call.caller().account, id, on_page).await? })
}

#[toolcat::handler]
async fn merge(call: Call<App>, input: merge::Input) -> Result<merge::Output> {
    let office = open(&call).await;
    let mut parts = Vec::new();
    for document_id in input.document_ids.unwrap_or_default() {
        let document = office.document(document_id)?;
        if !document.file.is_pdf() {
            return Err(ServiceError::NotAPdf(document_id));
        }
        parts.push(document.clone());
    }
    // Also before the work, which takes memory in proportion to the parts.
    office.check_room([parts.iter().map(|part| part.file.size()).sum()])?;
    drop(office);

    let workspace_id = parts.first().ok_or("the manifest requires documents")?.workspace_id;
    let pages = parts.iter().flat_map(|part| part.file.pages.clone()).collect();
    let join = move || pdf::merge(parts.iter().map(|part| part.file.bytes.as_slice()));
    let file = File { name: input.name, bytes: tokio::task::spawn_blocking(join).await??, pages };

    let mut office = open(&call).await;
    office.check_room([file.size()])?;
    Ok(merge::Output { document: office.add_document(workspace_id, file).summary() })
}
