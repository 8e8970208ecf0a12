use toolcat::Call;

use super::{App, open};
use crate::paging::page_of;
use crate::paperoffice::catalog::{
    po_trash_empty as empty, po_trash_list as list, po_trash_restore as restore,
};
use crate::paperoffice::error::{Result, ServiceError};

#[toolcat::handler]
async fn list(call: Call<App>, input: list::Input) -> Result<list::Output> {
    // The cursor is the last id that was sent, so a change to the trash shifts no later page.
    let last_sent =
        input.cursor.map_or(Ok(0), |cursor| cursor.parse()).map_err(|_| ServiceError::BadCursor)?;
    let office = open(&call).await;
    let rest = office.documents.values().filter(|document| document.in_trash && document.id > last_sent);
    let (documents, has_more) = page_of(rest.map(|document| document.summary()), 1, input.page_size);
    let next_cursor = documents.last().filter(|_| has_more).map(|last| last.id.to_string());
    Ok(list::Output { documents, next_cursor })
}

#[toolcat::handler]
async fn restore(call: Call<App>, input: restore::Input) -> Result<restore::Output> {
    Ok(restore::Output { document: open(&call).await.set_in_trash(input.document_id, false)?.summary() })
}

#[toolcat::handler]
async fn empty(call: Call<App>, _: empty::Input) -> Result<empty::Output> {
    let documents = &mut open(&call).await.documents;
    let before = documents.len();
    documents.retain(|_, document| !document.in_trash);
    Ok(empty::Output { erased: (before - documents.len()) as u64 })
}
