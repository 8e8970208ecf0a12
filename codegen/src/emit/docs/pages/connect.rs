//! How to connect: the address, the ways to sign in, and settings for the common hosts.

use toolcat_spec::Endpoint;
use toolcat_spec::locale::Arg;

use super::{ERRORS_AND_LIMITS, address, code, table};
use crate::emit::docs::document::{Block, Code};
use crate::emit::docs::inline::Inline;
use crate::emit::docs::snippets;
use crate::emit::docs::words::{self, Words};
use crate::json::Json;
use crate::model::{SignIn, public};

/// `access` is `None` if the catalog does not say. `has_address` is whether the one that it shows is real.
pub fn section(words: Words<'_>, access: Option<SignIn>, has_address: bool) -> Option<Block> {
    let catalog = words.catalog;
    let endpoints = public::endpoints(catalog);
    let url = address(catalog, endpoints.first()?);
    let mut main = vec![
        words.paragraph(if has_address { "docs.connect.address" } else { "docs.connect.no_address" }),
        Block::Code(code(Inline::default(), "text", url.clone())),
    ];
    let mut headers = Vec::new();
    for name in snippets::credential_headers(catalog) {
        main.push(Block::Paragraph(
            words.line("docs.connect.credential", &[("name", Arg::Text(&words::code(name)))]),
        ));
        headers.push((name, "CREDENTIAL"));
    }
    let SignIn { tokens, oauth } = access.unwrap_or_default();
    let settings = |main, headers: &[_], oauth| Block::Split {
        main,
        aside: vec![Block::Tabs(hosts(words, &url, headers, oauth))],
    };
    let mut blocks = vec![words.section(2, "connect")];
    if oauth || !tokens {
        main.extend(
            access.map(|_| words.paragraph(if oauth { "docs.connect.oauth" } else { "docs.connect.open" })),
        );
        blocks.push(settings(std::mem::take(&mut main), &headers, oauth));
    }
    if tokens {
        let mut text = words.label("docs.connect.token");
        if let Some(url) = &catalog.site.token_url {
            text.push_text(" ");
            text.push(&words.label("docs.connect.make_token").linked_to(url));
        }
        main.push(Block::Paragraph(text));
        headers.insert(0, ("Authorization", "Bearer TOKEN"));
        blocks.push(settings(main, &headers, false));
    }
    if tokens || oauth {
        blocks.push(Block::Paragraph(
            words.label("docs.connect.trouble").linked(ERRORS_AND_LIMITS, "cannot-connect"),
        ));
    }

    if endpoints.len() > 1 {
        let row = |endpoint: &&Endpoint| {
            let tools = endpoint.tools.iter().filter(|tool| !catalog.tools[**tool].internal).count();
            vec![
                Inline::code(&address(catalog, endpoint)),
                Inline::text(&words.number(tools as u64)),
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
    Some(Block::SignIn("connect", blocks))
}

fn hosts(words: Words<'_>, url: &str, headers: &[(&str, &str)], oauth: bool) -> Vec<Code> {
    let name = words.catalog.name.as_str();
    let tab = |host, note: Inline, language, text| Code { note, ..code(Inline::text(host), language, text) };
    let in_file = |file| words.line("docs.connect.file", &[("file", Arg::Text(file))]);
    let settings = |list: &str, server: Vec<(&str, Json)>| {
        format!("{:#}", Json::object([(list, Json::object([(name, Json::object(server))]))]))
    };
    let json = |host, file, list, mut server: Vec<(&str, Json)>| {
        let object = Json::object(headers.iter().map(|(name, value)| (*name, (*value).into())));
        server.extend((!headers.is_empty()).then_some(("headers", object)));
        tab(host, in_file(file), "json", settings(list, server))
    };

    let options =
        String::from_iter(headers.iter().map(|(name, value)| format!(" \\\n  --header '{name}: {value}'")));
    let command =
        format!("claude mcp add --transport http {name} \\\n  '{}'{options}", url.replace('\'', "%27"));
    let pairs =
        Vec::from_iter(headers.iter().map(|(name, value)| format!("{name} = \"{value}\""))).join(", ");
    let pairs = if pairs.is_empty() { pairs } else { format!("\nhttp_headers = {{ {pairs} }}") };
    let toml = format!("[mcp_servers.{name}]\nurl = {}{pairs}", Json::from(url));

    // A connector is called from its vendor's servers, and sends no header of the user's.
    let is_public = url.starts_with("https://");
    let desktop = if is_public && headers.is_empty() {
        tab("Claude Desktop", words.label("docs.connect.claude_desktop"), "text", url.to_owned())
    } else {
        tab(
            "Claude Desktop",
            in_file("claude_desktop_config.json"),
            "json",
            settings("mcpServers", bridge(url, headers)),
        )
    };
    let (note, text) = match (headers.is_empty(), is_public, oauth) {
        (false, ..) => ("docs.connect.chatgpt.no_headers", ""),
        (_, false, _) => ("docs.connect.chatgpt.not_public", ""),
        (.., true) => ("docs.connect.chatgpt.oauth", url),
        _ => ("docs.connect.chatgpt", url),
    };
    vec![
        tab("Claude Code", words.label("docs.connect.terminal"), "sh", command),
        json("Cursor", "~/.cursor/mcp.json", "mcpServers", vec![("url", url.into())]),
        json("VS Code", ".vscode/mcp.json", "servers", vec![("type", "http".into()), ("url", url.into())]),
        desktop,
        tab("ChatGPT", words.label(note), "text", text.to_owned()),
        tab("Codex", in_file("~/.codex/config.toml"), "toml", toml),
        json("Gemini CLI", "~/.gemini/settings.json", "mcpServers", vec![("httpUrl", url.into())]),
    ]
}

/// Settings that run `mcp-remote`, for a host that starts only local programs.
fn bridge(url: &str, headers: &[(&str, &str)]) -> Vec<(&'static str, Json)> {
    let mut arguments = vec!["-y".to_owned(), "mcp-remote".to_owned(), url.to_owned()];
    arguments.extend(url.starts_with("http://").then(|| "--allow-http".to_owned()));
    // On Windows, a space would split an argument. So each value comes from the environment.
    let mut variables = Vec::new();
    for (name, value) in headers {
        let variable = name.to_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        arguments.extend(["--header".to_owned(), format!("{name}:${{{variable}}}")]);
        variables.push((variable, Json::from(*value)));
    }
    let mut server =
        vec![("command", "npx".into()), ("args", Json::array(arguments.iter().map(String::as_str)))];
    server.extend((!variables.is_empty()).then(|| ("env", Json::object(variables))));
    server
}
