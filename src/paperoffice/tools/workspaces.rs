use toolcat::Call;

use super::{App, open};
use crate::paging::page_of;
use crate::paperoffice::catalog::po_workspaces_list as list;
use crate::paperoffice::error::Result;

#[toolcat::handler]
async fn list(call: Call<App>, input: list::Input) -> Result<list::Output> {
    let office = open(&call).await;
    let all = office.workspaces.iter().map(|(&id, name)| {
        let documents = office.live_documents().filter(|document| document.workspace_id == id).count();
        list::output::workspaces::Item { id, name: name.clone(), documents: documents as u64 }
    });
    let (workspaces, has_more) = page_of(all, input.page, input.page_size);
    Ok(list::Output { workspaces, has_more })
}
