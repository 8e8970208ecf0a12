//! The examples in the manual.

use toolcat_test_support::repo_root;

use crate::harness::Desk;

/// The first block of a page in this language.
fn block(page: &str, language: &str) -> String {
    let text = std::fs::read_to_string(repo_root().join("docs").join(page)).unwrap();
    text.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0.to_owned()
}

#[test]
fn the_commands_print_and_write_what_the_pages_show() {
    let desk = Desk::new();
    desk.write("tools.json", block("import.md", "json"));
    for page in ["import.md", "cli.md"] {
        let console = block(page, "console");
        let (arguments, output) = console.strip_prefix("$ toolcat ").unwrap().split_once('\n').unwrap();
        assert_eq!(desk.run(arguments).exits(0).stdout, output);
    }
    assert_eq!(desk.read("shop/tools/books_search.yaml"), block("import.md", "yaml"));
}
