//! The resources and the prompt, matched by hand, which is rmcp's fastest way.

use rmcp::model::*;
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

impl ServerHandler for crate::Server {
    async fn read_resource(
        &self,
        ReadResourceRequestParams { uri, .. }: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let text = match uri.strip_prefix("bench://books/").map(str::parse::<i64>) {
            Some(Ok(id)) => format!("The record of book {id}."),
            None if uri == "bench://terms" => include_str!("../catalog/resources/terms.txt").to_owned(),
            _ => return Err(ErrorData::resource_not_found("There is no such resource.", None)),
        };
        Ok(ReadResourceResult::new(vec![ResourceContents::text(text, uri)]).into())
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        let genre = request.arguments.as_ref().and_then(|all| all.get("genre")?.as_str());
        let genre = genre.ok_or_else(|| ErrorData::invalid_params("`genre` is missing.", None))?;
        let message = PromptMessage::new_text(Role::User, format!("Recommend a {genre}, and say why."));
        Ok(GetPromptResult::new(vec![message]).into())
    }
}
