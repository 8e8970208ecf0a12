//! Builds the tests' catalog.

fn main() {
    toolcat_codegen::Build::new("catalog/notes").embed_site().run();
}
