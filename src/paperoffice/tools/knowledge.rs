use std::cmp::Reverse;
use std::collections::HashSet;

use toolcat::Call;

use super::{App, open};
use crate::paperoffice::catalog::types::Translation;
use crate::paperoffice::catalog::{
    article_resource as article, article_resource_completion as slugs, po_knowledge_get as get,
    po_knowledge_graph_ask as ask, po_knowledge_translate as translate, po_knowledge_write as write,
};
use crate::paperoffice::error::Result;
use crate::paperoffice::glossary;
use crate::paperoffice::office::Article;

#[toolcat::handler]
async fn get(call: Call<App>, input: get::Input) -> Result<get::Output> {
    let Article { text, revision, translations } = open(&call).await.article(&input.slug)?.clone();
    Ok(get::Output { text, revision, translations })
}

#[toolcat::handler]
async fn article(call: Call<App>, input: article::Input) -> Result<article::Output> {
    Ok(open(&call).await.article(&input.slug)?.text.clone().into())
}

#[toolcat::handler]
async fn slugs(call: Call<App>, input: slugs::Input) -> Result<slugs::Output> {
    let values =
        open(&call).await.articles.keys().filter(|slug| slug.starts_with(&input.value)).cloned().collect();
    Ok(slugs::Output { values })
}

#[toolcat::handler]
async fn write(call: Call<App>, input: write::Input) -> Result<write::Output> {
    let mut office = open(&call).await;
    office.check_room([input.text.len()])?;
    let revision = office.articles.get(&input.slug).map_or(1, |earlier| earlier.revision + 1);
    call.own_resource_changed(&format!("paperoffice://articles/{}", input.slug));
    office.articles.insert(input.slug, Article::new(input.text, revision));
    Ok(write::Output { revision })
}

#[toolcat::handler]
async fn translate(call: Call<App>, input: translate::Input) -> Result<translate::Output> {
    let mut office = open(&call).await;
    let (text, unknown_words) = glossary::translate(&office.article(&input.slug)?.text, input.language);
    office.check_room([text.len()])?;
    let translation = Translation { language: input.language, text };
    let translations = &mut office.article(&input.slug)?.translations;
    translations.retain(|earlier| earlier.language != input.language);
    translations.push(translation.clone());
    Ok(translate::Output { translation, unknown_words })
}

#[toolcat::handler]
async fn ask(call: Call<App>, input: ask::Input) -> Result<ask::Output> {
    let (office, wanted) = (open(&call).await, keywords(&input.question));
    let mut found = Vec::new();
    for (slug, article) in &office.articles {
        for sentence in article.text.split_inclusive(['.', '!', '?', '\n']) {
            let shared = keywords(sentence).intersection(&wanted).count();
            if shared > 0 {
                found.push((shared, slug, sentence.trim()));
            }
        }
    }
    found.sort_by_key(|(shared, ..)| Reverse(*shared));
    let best = found.into_iter().take(usize::try_from(ask::MOST_PASSAGES)?);
    let passages =
        best.map(|(_, slug, text)| ask::output::passages::Item { slug: slug.clone(), text: text.into() });
    Ok(ask::Output { passages: passages.collect() })
}

/// The words that are long enough to mean something, unlike "the" and "are".
fn keywords(text: &str) -> HashSet<String> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| word.chars().count() > 3).map(str::to_lowercase).collect()
}
