//! A user's project, through the edits of a working day.

use toolcat_test_support::Scratch;

const CATALOG: &str = "format: 1\nname: my-library\nlanguages: [en, bg, es, uk]\n";

const MANIFEST: &str = "\
name: books_count
description: {en: Counts books., bg: Брои книги., es: Cuenta libros., uk: Рахує книжки.}
output:
  required: [total]
  properties: {total: {type: integer}}
";

/// A program that prints the answer of each tool that it serves.
const MAIN: &str = r#"
struct Shelves;

#[tokio::main]
async fn main() {
    let client = my_library::server(Shelves).build().unwrap().client();
    for tool in client.list_tools().await.unwrap() {
        let result = client.call(tool["name"].as_str().unwrap(), toolcat::Map::new().into()).await;
        println!("{}", result.unwrap().text());
    }
}
"#;

const INCLUDE: &str = "toolcat::include_catalog!(\"my-library\");\n";

/// The handler that a compiler's message shows, filled in.
fn paste_handler(message: &str) -> String {
    let start = message.lines().skip_while(|line| line.trim() != "#[toolcat::handler]");
    let lines: Vec<&str> = start.take_while(|line| !line.trim().is_empty()).collect();
    assert!(!lines.is_empty(), "there is no handler in:\n{message}");
    lines.join("\n").replace("todo!()", "Ok(my_library::books_count::Output { total: 3 })")
}

fn run(project: &Scratch) -> String {
    project.cargo(&["run", "--quiet"]).assert_success().stdout.clone()
}

#[test]
fn a_manifest_brings_its_rust_schemas_and_pages_and_takes_them_away() {
    let manifest = "catalog/my-library/tools/books/books_count.yaml";
    let project = Scratch::new("workflow");
    project.build_script(&["my-library"]).write("catalog/my-library/catalog.yaml", CATALOG);
    project.write("src/main.rs", [INCLUDE, MAIN].concat());
    let pages = ["en", "bg", "es", "uk"].map(|language| format!("docs/{language}/tools/books_count.md"));
    let files = || pages.iter().map(String::as_str).chain(["rust/books_count.rs"]);
    let exists = |file: &str| project.path("generated/my-library").join(file).exists();
    let tool_list = || project.read("generated/my-library/tools.json");
    assert_eq!(run(&project), "");

    project.write(manifest, format!("{MANIFEST}status: planned\n"));
    assert_eq!(run(&project), "");
    assert!(files().all(exists));
    assert!(project.read("generated/my-library/docs/uk/tools/books_count.md").contains("Рахує книжки."));

    project.write(manifest, MANIFEST);
    let missing = project.cargo(&["build"]).assert_failure().stderr.clone();
    assert!(missing.contains("the tool `books_count` has no handler"), "{missing}");
    assert!(missing.contains("tools/books/books_count.yaml"), "{missing}");
    project.write("src/main.rs", [INCLUDE, MAIN, &paste_handler(&missing)].concat());
    assert_eq!(run(&project), "{\"total\":3}\n");
    assert!(tool_list().contains("books_count") && tool_list().contains("outputSchema"));

    let again = project.cargo(&["build", "--verbose"]).assert_success().stderr.clone();
    assert!(again.contains("Fresh scratch-workflow") && !again.contains("Running"), "{again}");

    project.write(manifest, format!("{MANIFEST}concurency: 2\nerrors: [GONE]\n"));
    let broken = project.cargo(&["build"]).assert_failure().stderr.clone();
    let report = toolcat_codegen::internal::load(project.path("catalog/my-library")).unwrap_err().to_string();
    let report = report.replace(&format!("{}/", project.dir().display()), "");
    let shown: String =
        broken.lines().map(|line| format!("{}\n", line.strip_prefix("  ").unwrap_or(line))).collect();
    assert!(report.contains("concurrency") && report.contains("GONE"), "{report}");
    assert!(shown.contains(report.trim_end()), "{report}\nis not in\n{shown}");
    assert!(files().all(exists));

    project.remove(manifest).write("src/main.rs", [INCLUDE, MAIN].concat());
    assert_eq!(run(&project), "");
    assert!(!files().any(exists));
    assert!(!tool_list().contains("books_count"));
}

#[test]
fn types_compile_in_a_crate_of_their_own() {
    let project = Scratch::new("own-crate");
    project
        .dependencies("scratch-types = { path = \"types\" }")
        .write("types/Cargo.toml", Scratch::manifest("scratch-types", ""))
        .write("types/build.rs", "fn main() { toolcat_codegen::Build::new(\"catalog\").run(); }")
        .write("types/catalog/catalog.yaml", CATALOG)
        .write("types/catalog/tools/books_count.yaml", MANIFEST)
        .write("types/src/lib.rs", INCLUDE);
    let main = ["use scratch_types::my_library;", MAIN].concat();
    project.write("src/main.rs", &main);
    let missing = project.cargo(&["build"]).assert_failure().stderr.clone();
    project.write("src/main.rs", main + &paste_handler(&missing));
    assert_eq!(run(&project), "{\"total\":3}\n");
}
