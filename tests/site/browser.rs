//! Runs `tests/node/site` in Chromium and Firefox, on sites that are served under a sub-path and on one in a folder.

use std::fs;

use serde_json::{Value, json};
use toolcat::http::{Access, Docs};
use toolcat::{AuthError, Authenticator, BoxFuture, Caller};
use toolcat_spec::words;
use toolcat_test_support::node;

use crate::serving::listen;
use crate::{LIBRARY, PAPEROFFICE, PUBLICWWW, files, load, server};

const TOKEN: &str = "open-sesame";

struct OneToken;

impl Authenticator for OneToken {
    fn authenticate<'a>(&'a self, token: &'a str) -> BoxFuture<'a, Result<Caller, AuthError>> {
        Box::pin(
            async move { (token == TOKEN).then(|| Caller::new("reader", "key")).ok_or(AuthError::Invalid) },
        )
    }
}

/// What `search_tools` makes of some texts and of each pair of their words.
fn words_in_rust() -> Value {
    let texts = [
        "mergePullRequest merges reqeust requests HTTPServer geo_radius v2Beta \"SESSION_BUSY\" for fork new news",
        "Artículos traducir traduce año ÉTÉ e\u{301}te l'article it's",
        "Об’єднати об'єднує обʼєднання видалити видаляє Україні краи\u{306} край докумнет документ 'лапки'",
        "文書を削除PDF ลบเอกสาร",
    ];
    let split = |text| {
        let mut all = Vec::new();
        words::each_word(text, |word| all.push(word.to_owned()));
        (text, all)
    };
    let texts = texts.map(split);
    let all = Vec::from_iter(texts.iter().flat_map(|(_, all)| all));
    let pairs =
        all.iter().flat_map(|a| all.iter().map(move |b| (a, b, words::likeness(a, b), words::is_typo(a, b))));
    let telling = pairs.filter(|(a, b, likeness, is_typo)| {
        *likeness > 0.0 || *is_typo || a.chars().next() == b.chars().next()
    });
    json!({"pairs": Vec::from_iter(telling), "texts": texts})
}

#[tokio::test]
#[ignore = "needs Node, Chromium, and Python with tests/python/requirements.txt"]
async fn the_site_works_in_chromium() {
    run_in("chromium").await;
}

#[tokio::test]
#[ignore = "needs Node and Firefox"]
async fn the_site_works_in_firefox() {
    run_in("firefox-esr").await;
}

async fn run_in(browser: &str) {
    let service = |folder, access| {
        let catalog = load(folder);
        server(&catalog).http(access).docs(Docs::files(files(&catalog, "site/")))
    };
    let sites = [("/library", LIBRARY), ("/paperoffice", PAPEROFFICE), ("/publicwww", PUBLICWWW)];
    let open = sites.map(|(prefix, folder)| (prefix, service(folder, Access::local())));
    let desk = ("/desk", service("tests/site/desk", Access::authenticator(OneToken)));
    let address = listen(open.into_iter().chain([desk])).await;

    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files(&load(LIBRARY), "site/") {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    let mut command = node();
    command.args(["--test", "--test-concurrency=1", "--test-reporter=spec", "site/*.test.ts"]);
    command.env("SITE_SERVER", format!("http://{address}")).env("SITE_FOLDER", folder.path());
    command
        .env("SITE_BROWSER", browser)
        .env("SITE_TOKEN", TOKEN)
        .env("SITE_WORDS", words_in_rust().to_string());
    let output = tokio::task::spawn_blocking(move || command.output()).await.unwrap();
    let output = output.expect("this test needs `node` on PATH");
    let report = String::from_utf8_lossy(&output.stdout);
    println!("{report}");
    assert!(
        output.status.success() && !report.contains(" pass 0"),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}
