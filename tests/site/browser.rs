//! Runs `tests/node/site` in Chromium, on sites that are served under a sub-path and on one in a folder.

use std::fs;

use toolcat::http::{Access, Docs};
use toolcat_test_support::node;

use crate::serving::listen;
use crate::{LIBRARY, PAPEROFFICE, PUBLICWWW, files, load, server};

#[tokio::test]
#[ignore = "needs Node and Chromium"]
async fn the_site_works_in_a_browser() {
    let service = |folder| {
        let catalog = load(folder);
        server(&catalog).http(Access::local()).docs(Docs::files(files(&catalog, "site/")))
    };
    let sites = [("/library", LIBRARY), ("/paperoffice", PAPEROFFICE), ("/publicwww", PUBLICWWW)];
    let address = listen(sites.map(|(prefix, folder)| (prefix, service(folder)))).await;

    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files(&load(LIBRARY), "site/") {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    let mut command = node();
    command.args(["--test", "--test-concurrency=1", "--test-reporter=spec", "site/*.test.ts"]);
    command.env("SITE_SERVER", format!("http://{address}")).env("SITE_FOLDER", folder.path());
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
