//! Builds the tests' catalog, and turns the manual's examples into catalogs and Rust.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::{env, fs};

use toolcat_codegen::Build;
use toolcat_codegen::internal::{emit, load_texts, output};

/// Each page, with the name of its catalog. A `lib.rs` stands for its crate's front page.
const PAGES: [(&str, &str); 12] = [
    ("README.md", "shop"),
    ("runtime/src/lib.rs", "greeter"),
    ("macros/src/lib.rs", "club"),
    ("docs/handlers.md", "library"),
    ("docs/guards.md", "office"),
    ("docs/types.md", "shapes"),
    ("docs/jobs.md", "scanner"),
    ("docs/questions.md", "bindery"),
    ("docs/resources.md", "archive"),
    ("docs/recipes/tenants.md", "tracker"),
    ("docs/recipes/safe-retries.md", "orders"),
    ("docs/recipes/long-job.md", "reports"),
];

fn main() {
    Build::new("catalog/cases").run();

    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    for (page, catalog) in PAGES {
        let path = format!("../../{page}");
        println!("cargo::rerun-if-changed={path}");
        let text = fs::read_to_string(path).expect("the page can be read");
        let text = if page.ends_with(".rs") { front_page(&text) } else { text };
        let is_types = page == "docs/types.md";

        let mut files: Vec<(String, String)> =
            blocks(&text, "yaml").chain(blocks(&text, "html")).map(catalog_file).collect();
        let mut rust: String = blocks(&text, "rust").collect();
        for (row, (schema, ty)) in schema_rows(&text).filter(|_| is_types).enumerate() {
            let input = format!("{{required: [value], properties: {{value: {schema}}}}}");
            let manifest = format!("name: row{row}\ndescription: A row.\ninput: {input}\n");
            files.push((format!("tools/row{row}.yaml"), manifest));
            let ty = ty.replace("input::", &format!("{catalog}::row{row}::input::"));
            writeln!(rust, "const _: fn({catalog}::row{row}::Input) -> {ty} = |input| input.value;").unwrap();
        }
        assert!(!is_types || files.len() > 20, "the table of schemas is not found");
        assert!(!rust.is_empty(), "{page} has no Rust");
        generate(&files, &out_dir.join("toolcat").join(catalog));
        fs::write(out_dir.join(format!("{catalog}.rs")), rust).expect("OUT_DIR can be written");
    }
}

/// A crate's front page as Markdown. rustdoc ignores its program, as a doctest cannot have a build script.
fn front_page(source: &str) -> String {
    let lines = source.lines().filter_map(|line| line.strip_prefix("//!"));
    let lines = lines.map(|line| format!("{}\n", line.strip_prefix(' ').unwrap_or(line)));
    String::from_iter(lines).replace("```ignore", "```rust")
}

/// The code blocks of a page that are in this language.
fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// A block's path in its catalog, from a first line such as `# catalog/library/catalog.yaml`.
fn catalog_file(block: &str) -> (String, String) {
    let path = block.lines().next().and_then(|line| line.splitn(3, '/').nth(2));
    (path.expect("a YAML block starts with its path").trim_end_matches(" -->").to_owned(), block.to_owned())
}

/// The schema and the Rust type in each row of a table that starts with a schema.
fn schema_rows(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.lines().filter(|line| line.starts_with("| `{")).filter_map(|line| {
        let mut code = line.split('`').skip(1).step_by(2);
        code.next().zip(code.next())
    })
}

/// Writes what `Build` would, for a catalog that is in no folder for Cargo to watch.
fn generate(files: &[(String, String)], folder: &Path) {
    let catalog = load_texts(files).unwrap_or_else(|report| panic!("{report}")).catalog;
    let mut files = emit::export(&catalog);
    files.extend(emit::bundle_files(&catalog, emit::bundle(&catalog)));
    output::write(folder, &files).expect("OUT_DIR can be written");
}
