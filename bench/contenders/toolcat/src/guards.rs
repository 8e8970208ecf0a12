//! A guard and a hook that do next to nothing, so that their rows show what toolcat spends on them.

use toolcat::{BoxFuture, Call, Failure, Hook, Next, Value};

use crate::App;
use crate::bench::guards::workspace;

#[toolcat::guard]
async fn any_workspace(_: Call<App>, input: workspace::Input) -> Result<i64, workspace::Error> {
    Ok(input.workspace_id)
}

pub struct Around;

impl Hook for Around {
    fn around<'a>(&'a self, _: &'a Call, _: &'a Value, next: Next<'a>) -> BoxFuture<'a, Result<(), Failure>> {
        Box::pin(async move {
            next.run().await;
            Ok(())
        })
    }
}
