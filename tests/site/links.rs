//! Every link, anchor, script and image of the docs leads to something.

use std::collections::{BTreeMap, BTreeSet};

use crate::{LIBRARY, PAPEROFFICE, PUBLICWWW, files, load};

fn between<'a>(text: &'a str, start: &'a str, end: char) -> impl Iterator<Item = &'a str> {
    text.split(start).skip(1).map(move |rest| rest.split(end).next().unwrap())
}

fn resolve(from: &str, path: &str) -> String {
    let mut steps: Vec<_> = from.split('/').collect();
    steps.pop();
    for step in path.split('/') {
        if step == ".." {
            steps.pop().expect("a link stays inside the folder");
        } else {
            steps.push(step);
        }
    }
    steps.join("/")
}

/// Returns how many links it followed.
fn follow_all(files: &BTreeMap<String, String>) -> usize {
    let mut followed = 0;
    for (path, text) in files {
        let links: Vec<_> = match path.rsplit('.').next() {
            Some("html") => between(text, " href=\"", '"').chain(between(text, " src=\"", '"')).collect(),
            Some("md" | "txt") => between(text, "](", ')').collect(),
            Some("js") if path.ends_with("search-index.js") => between(text, "\n[\"", '"').collect(),
            _ => continue,
        };
        let ids: Vec<_> = between(text, " id=\"", '"').collect();
        assert_eq!(ids.len(), BTreeSet::from_iter(&ids).len(), "{path} has an id twice");
        for link in links
            .into_iter()
            .filter(|link| !(link.contains("://") || path == "404.html" && link.starts_with('/')))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let file = file.split('?').next().unwrap();
            let target = if file.is_empty() { Some(text) } else { files.get(&resolve(path, file)) };
            let found =
                target.is_some_and(|text| anchor.is_empty() || text.contains(&format!(" id=\"{anchor}\"")));
            assert!(found, "{link} in {path} is dead");
            followed += 1;
        }
    }
    followed
}

#[test]
fn no_link_is_dead() {
    for catalog in [PAPEROFFICE, PUBLICWWW, LIBRARY].map(load) {
        for folder in ["docs/", "site/"] {
            assert!(follow_all(&files(&catalog, folder)) > 50);
        }
    }
}

#[test]
fn anchors_are_the_same_in_every_language() {
    for catalog in [PAPEROFFICE, LIBRARY].map(load) {
        let site = files(&catalog, "site/");
        for (path, page) in site.iter().filter(|file| file.0.starts_with("uk/") && file.0.ends_with(".html"))
        {
            let source = &site[&path.replacen("uk/", "en/", 1)];
            assert!(between(page, " id=\"", '"').eq(between(source, " id=\"", '"')), "{path}");
        }
    }
}
