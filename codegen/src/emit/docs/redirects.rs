//! The pages at a tool's former names, which lead to its page.

use toolcat_spec::locale::Arg;

use super::inline::Inline;
use super::words::Words;
use crate::emit::File;
use crate::model::{Catalog, Tool};

pub fn of_aliases(catalog: &Catalog, tool: &Tool, files: &mut Vec<File>) {
    // On some file systems, such a page would replace that of the tool.
    let is_free = |alias: &&String| !catalog.tools.iter().any(|tool| tool.name.eq_ignore_ascii_case(alias));
    for alias in catalog.aliases_of(tool).filter(is_free) {
        for (language, locale) in catalog.locales.iter().enumerate() {
            let (code, name) = (&locale.code, &tool.name);
            let sentence = Words::new(catalog, language).say("docs.renamed", &[("name", Arg::Text(name))]);
            let Inline { markdown, html, .. } = Inline::sentence(&sentence);
            let markdown = format!("[{markdown}]({name}.md)\n");
            let html = format!(
                "<!doctype html>\n<html lang=\"{code}\">\n<meta charset=\"utf-8\">\n<title>{name}</title>\n\
                 <meta http-equiv=\"refresh\" content=\"0; url={name}.html\">\n\
                 <link rel=\"canonical\" href=\"{name}.html\">\n<a href=\"{name}.html\">{html}</a>\n</html>\n"
            );
            files.push(File::new(format!("docs/{code}/tools/{alias}.md"), markdown.clone()));
            files.push(File::new(format!("site/{code}/tools/{alias}.md"), markdown));
            files.push(File::new(format!("site/{code}/tools/{alias}.html"), html));
        }
    }
}
