//! What the scripts need to make a call, and to fit a page to the server that serves it.

use toolcat_spec::wire::STATELESS_REVISION;

use super::html;
use super::script::push_string;
use crate::emit::docs::document::Block;
use crate::emit::docs::pages::{self, PLACEHOLDER_URL};
use crate::emit::docs::snippets;
use crate::emit::docs::words::Words;
use crate::json::Json;
use crate::model::public::Public;
use crate::model::{Catalog, SignIn};

/// What stands for the address in a prelude.
const ADDRESS: &str = "{address}";

/// What the catalog declares of its service, as an object of a script.
pub fn service(catalog: &Catalog) -> String {
    let preludes = |has_token| {
        let preludes = snippets::preludes(catalog, ADDRESS, has_token);
        Json::object(
            snippets::LANGUAGES.into_iter().zip(preludes.iter().map(|prelude| prelude.as_str().into())),
        )
    };
    let service = Json::object([
        ("url", catalog.url.as_deref().unwrap_or(PLACEHOLDER_URL).into()),
        ("hasUrl", catalog.url.is_some().into()),
        ("signsIn", catalog.site.access.map_or(Json::Null, |access| access.is_needed().into())),
        ("credentials", Json::array(snippets::credential_headers(catalog))),
        ("revision", STATELESS_REVISION.into()),
        ("preludes", Json::array([preludes(false), preludes(true)])),
    ]);
    service.to_string().replace('<', "\\u003c")
}

/// The HTML of each [`Block::SignIn`], for each set of ways: none, tokens, OAuth, and both.
pub fn sign_in(words: Words<'_>, public: &Public<'_>) -> String {
    let mut script = String::from("window.toolcatSignIn = [\n");
    for (tokens, oauth) in [(false, false), (true, false), (false, true), (true, true)] {
        let access = Some(SignIn { tokens, oauth });
        script.push('{');
        for block in pages::connect::section(words, access, true)
            .into_iter()
            .chain([pages::access::sections(words, public, access)])
        {
            if let Block::SignIn(name, blocks) = block {
                let mut markup = String::new();
                html::content(&mut markup, &blocks, words);
                script.extend([name, ": "]);
                push_string(&mut script, &markup);
                script.push(',');
            }
        }
        script.push_str("},\n");
    }
    script + "];\n"
}
