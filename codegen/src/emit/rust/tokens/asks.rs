//! The functions by which a handler asks its questions.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;

use super::{Here, doc, ident};
use crate::emit::rust::ir::{Root, ToolTypes};
use crate::emit::rust::names::{Case, Namespace};
use crate::model::{Question, Tool};

impl Here<'_> {
    pub(super) fn asks(self, ToolTypes { tool, answers, .. }: &ToolTypes<'_>) -> TokenStream {
        let labels = Vec::from_iter(tool.asks().map(|ask| format!("ask_{}", ask.name)));
        let names = Namespace::new(Case::Field, &[]).claim_all(labels.iter().map(String::as_str));
        tool.asks()
            .zip(names)
            .zip(answers)
            .map(|((ask, name), answer)| self.ask(tool, ask, &name, answer.as_ref()))
            .collect()
    }

    fn ask(self, tool: &Tool, ask: &Question, function: &str, answer: Option<&Root<'_>>) -> TokenStream {
        let is_from_handler = |name: &&str| tool.argument(name, &self.plan.catalog.types).is_none();
        let placeholders = Vec::from_iter(BTreeSet::from_iter(ask.placeholders().filter(is_from_handler)));
        let parameters = Namespace::new(Case::Field, &["call"]).claim_all(placeholders.iter().copied());
        let parameters = Vec::from_iter(parameters.iter().map(|name| ident(name)));
        let (name, function) = (&ask.name, ident(function));
        let answer = answer.map_or_else(|| quote!(()), |root| self.path(root.item));
        let doc = doc::own(&format!(
            "Asks the person: {}\n\nPass its error on with `?`. The handler then starts again once there is an answer,\n\
             so ask before it changes anything.",
            doc::code(&ask.message.source.replace('\n', " "))
        ));
        quote! {
            #doc
            pub async fn #function<S>(call: &toolcat::Call<S> #(, #parameters: &str)*) -> Result<toolcat::Answer<#answer>, toolcat::Failure> {
                codec::ask(call, #name, &[#((#placeholders, #parameters)),*]).await
            }
        }
    }
}
