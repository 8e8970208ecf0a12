//! How to connect: the address, the ways to sign in, and settings for the common hosts.

use std::collections::BTreeSet;

use toolcat_spec::Endpoint;
use toolcat_spec::http::TokenSource;
use toolcat_spec::locale::Arg;

use super::{ERRORS_AND_LIMITS, address, code, table};
use crate::emit::docs::document::{Block, Code};
use crate::emit::docs::inline::Inline;
use crate::emit::docs::words::{self, Words};
use crate::json::Json;
use crate::model::public;

pub fn section(words: Words<'_>, blocks: &mut Vec<Block>) {
    let (catalog, site) = (words.catalog, &words.catalog.site);
    let endpoints = public::endpoints(catalog);
    let Some(first) = endpoints.first() else { return };
    let url = address(catalog, first);
    let mut main = vec![
        words.paragraph(if catalog.url.is_some() {
            "docs.connect.address"
        } else {
            "docs.connect.no_address"
        }),
        Block::Code(code(Inline::default(), "text", url.clone())),
    ];
    if site.oauth {
        main.push(words.paragraph("docs.connect.oauth"));
    }
    if site.tokens {
        let mut text = words.label("docs.connect.token");
        if let Some(url) = &site.token_url {
            text.push_text(" ");
            text.push(&words.label("docs.connect.make_token").linked_to(url));
        }
        main.push(Block::Paragraph(text));
    }
    let credentials = catalog.backends.iter().filter_map(|backend| match &backend.token {
        TokenSource::Header(name) => Some(name.as_str()),
        _ => None,
    });
    let mut headers = Vec::from_iter(site.tokens.then_some(("Authorization", "Bearer TOKEN")));
    for name in BTreeSet::from_iter(credentials) {
        main.push(Block::Paragraph(
            words.line("docs.connect.credential", &[("name", Arg::Text(&words::code(name)))]),
        ));
        headers.push((name, "CREDENTIAL"));
    }
    main.push(Block::Paragraph(if site.tokens || site.oauth {
        words.label("docs.connect.trouble").linked(ERRORS_AND_LIMITS, "cannot-connect")
    } else {
        words.label("docs.connect.open")
    }));
    blocks.push(words.section(2, "connect"));
    blocks.push(Block::Split { main, aside: vec![Block::Tabs(hosts(&catalog.name, &url, &headers))] });

    if endpoints.len() > 1 {
        let row = |endpoint: &&Endpoint| {
            let tools = endpoint.tools.iter().filter(|tool| !catalog.tools[**tool].internal).count();
            vec![
                Inline::code(&address(catalog, endpoint)),
                Inline::text(&words.locale.format(Arg::Number(tools as u64), None)),
                Inline::code(&catalog.locales[endpoint.language].code),
            ]
        };
        blocks.extend([words.section(3, "endpoints"), words.paragraph("docs.connect.endpoints")]);
        let head = ["docs.address", "docs.section.tools", "docs.language"];
        blocks.push(table(words, &head, endpoints.iter().map(row)));
    }
    for endpoint in endpoints.iter().filter(|endpoint| endpoint.discovery) {
        let path = words::code(&endpoint.path);
        blocks.push(Block::Paragraph(words.line("docs.connect.discovery", &[("address", Arg::Text(&path))])));
    }
}

fn hosts(name: &str, url: &str, headers: &[(&str, &str)]) -> Vec<Code> {
    let config = |caption: &str, list: &str, mut server: Vec<(&str, Json)>| {
        if !headers.is_empty() {
            server.push((
                "headers",
                Json::object(headers.iter().map(|(name, value)| (*name, (*value).into()))),
            ));
        }
        let config = Json::object([(list, Json::object([(name, Json::object(server))]))]);
        code(Inline::text(caption), "json", format!("{config:#}"))
    };
    let header: String =
        headers.iter().map(|(name, value)| format!(" \\\n  --header '{name}: {value}'")).collect();
    let command =
        format!("claude mcp add --transport http {name} \\\n  '{}'{header}", url.replace('\'', "%27"));
    let pairs =
        Vec::from_iter(headers.iter().map(|(name, value)| format!("{name} = \"{value}\""))).join(", ");
    let headers = if pairs.is_empty() { pairs } else { format!("\nhttp_headers = {{ {pairs} }}") };
    let toml = format!("[mcp_servers.{name}]\nurl = {}{headers}", Json::from(url));
    vec![
        code(Inline::text("Claude Code"), "sh", command),
        config("Cursor", "mcpServers", vec![("url", url.into())]),
        config("VS Code", "servers", vec![("type", "http".into()), ("url", url.into())]),
        code(Inline::text("Codex"), "toml", toml),
        config("Gemini CLI", "mcpServers", vec![("httpUrl", url.into())]),
    ]
}
