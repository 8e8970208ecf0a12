//! The pages to search. A real service has a search engine here.

use super::catalog::search;
use crate::Latency;
use crate::paging::page_of;

/// Each page's address and source, the most popular first.
const PAGES: [(&str, &str); 5] = [
    ("https://news.example/", include_str!("pages/news.html")),
    ("https://shop.example/", include_str!("pages/shop.html")),
    ("https://bakery.example/", include_str!("pages/bakery.html")),
    ("https://blog.example/", include_str!("pages/blog.html")),
    ("https://app.example/", include_str!("pages/app.html")),
];

#[derive(Clone)]
pub struct Index {
    pub latency: Latency,
}

impl Index {
    pub async fn search(&self, input: search::Input) -> search::Output {
        self.latency.round_trip().await;
        // Only ASCII is folded, so that a position in the folded source is one in the source.
        let query = input.query.trim().to_ascii_lowercase();
        let found = PAGES.iter().zip(1..).filter_map(|((url, source), rank)| {
            let at = source.to_ascii_lowercase().find(&query)?;
            let snippet = input.snippets.then(|| line_at(source, at).to_owned());
            Some(search::output::results::Item { url: url.to_string(), rank, snippet })
        });
        let found: Vec<_> = found.collect();
        let total = found.len() as u64;
        let (results, has_more) = page_of(found.into_iter(), input.page, input.rows);
        search::Output { total, results, has_more }
    }
}

fn line_at(source: &str, at: usize) -> &str {
    let start = source[..at].rfind('\n').map_or(0, |end| end + 1);
    source[start..].lines().next().unwrap_or_default().trim()
}
