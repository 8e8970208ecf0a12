use toolcat::Call;

use super::{App, open};
use crate::paging::page_of;
use crate::paperoffice::catalog::{
    po_documents_delete as delete, po_documents_download_link as download_link,
    po_documents_search as search, po_documents_upload as upload, po_documents_upload_files as upload_files,
};
use crate::paperoffice::error::Result;
use crate::paperoffice::file::File;
use crate::paperoffice::links::Link;
use crate::paperoffice::office::Document;

#[toolcat::handler]
async fn search(call: Call<App>, input: search::Input) -> Result<search::Output> {
    let (office, workspaces) = (open(&call).await, search::workspace(&call));
    let query = input.query.to_lowercase();
    let found = office
        .live_documents()
        .filter(|document| workspaces.contains(&document.workspace_id))
        .filter(|document| {
            let text = format!("{} {}", document.file.name, document.file.pages.join(" ")).to_lowercase();
            query.split_whitespace().all(|word| text.contains(word))
        });
    let (documents, has_more) = page_of(found.map(Document::summary), input.page, input.page_size);
    Ok(search::Output { documents, has_more })
}

#[toolcat::handler]
async fn upload(call: Call<App>, input: upload::Input) -> Result<upload::Output> {
    let file = File::receive(input.file).await?;
    let mut office = open(&call).await;
    office.check_room([file.size()])?;
    Ok(upload::Output { document: office.add_document(input.workspace_id, file).summary() })
}

#[toolcat::handler]
async fn upload_files(call: Call<App>, input: upload_files::Input) -> Result<upload_files::Output> {
    let mut files = Vec::new();
    for file in input.files {
        files.push(File::receive(file).await?);
    }
    let mut office = open(&call).await;
    office.check_room(files.iter().map(File::size))?;
    let add = |file| office.add_document(input.workspace_id, file).summary();
    Ok(upload_files::Output { documents: files.into_iter().map(add).collect() })
}

#[toolcat::handler]
async fn download_link(call: Call<App>, input: download_link::Input) -> Result<download_link::Output> {
    let app = call.state();
    let document_id = open(&call).await.document(input.document_id)?.id;
    let expires_at = app.now().checked_add(download_link::LINK_LIFETIME)?;
    let link = app.signer.sign(&Link { account: call.caller().account.to_string(), document_id, expires_at });
    let download_url = format!("{}/files/{link}", app.url);
    Ok(download_link::Output { download_url, expires_at: expires_at.to_string() })
}

#[toolcat::handler]
async fn delete(call: Call<App>, input: delete::Input) -> Result<delete::Output> {
    Ok(delete::Output { document: open(&call).await.set_in_trash(input.document_id, true)?.summary() })
}
