//! What `init` and `add` write. `install` builds and runs it.

use serde_json::json;
use toolcat_test_support::repo_root;

use crate::harness::{Desk, Ended, tool, toolcat};

fn run_in(desk: &Desk, folder: &str, arguments: &str) -> Ended {
    Ended::of(toolcat(&desk.path(folder)).args(arguments.split_whitespace()))
}

#[test]
fn a_project_depends_on_the_checkout_that_the_command_was_built_from() {
    let desk = Desk::new();
    desk.run("init shop").exits(0).says("cd shop").says("cargo run");
    assert!(desk.read("shop/Cargo.toml").contains(&format!("path = {:?}", repo_root().join("runtime"))));
    let line = "# yaml-language-server: $schema=../tool.schema.json\n";
    assert!(desk.read("shop/catalog/shop/tools/greet.yaml").starts_with(line));
    assert!(desk.path("shop/catalog/shop/tool.schema.json").is_file());
    assert_eq!(desk.run("lint shop/catalog/shop --format json").exits(0).stdout, "[]\n");
}

#[test]
fn a_git_url_reaches_the_project_without_its_credentials() {
    let desk = Desk::new();
    desk.run("init shop --toolcat https://me:secret@example.com/toolcat.git#abc123").exits(0);
    assert!(
        desk.read("shop/Cargo.toml").contains(r#"git = "https://example.com/toolcat.git", rev = "abc123""#)
    );
    assert!(desk.files("shop").values().all(|text| !text.contains("secret@")));
    desk.run("init other --toolcat nowhere").exits(1).says("nowhere");
    assert!(!desk.path("other").exists());
}

#[test]
fn init_overwrites_nothing() {
    let desk = Desk::new();
    desk.write("shop/README.md", "Mine.").run("init shop").exits(0).says("Kept your");
    assert_eq!(desk.read("shop/README.md"), "Mine.");
    desk.write("other/build.rs", "// Mine.").write("third/catalog/third/tools/greet.yaml", "name: mine");
    let before = desk.files(".");
    for (folder, taken) in [("shop", "Cargo.toml"), ("other", "build.rs"), ("third", "greet.yaml")] {
        desk.run(&format!("init {folder}")).exits(1).says(taken);
    }
    desk.run("init fourth --languages en,ua").exits(2).says("use `uk`");
    desk.run("init fifth --from nowhere.json").exits(2).says("nowhere.json");
    assert_eq!(desk.files("."), before);
}

#[test]
fn init_keeps_a_users_dockerfile_and_workflow() {
    let desk = Desk::new();
    let own = ["shop/Dockerfile", "shop/.github/workflows/catalog.yml", "other/.dockerignore"];
    own.iter().fold(&desk, |desk, path| desk.write(path, "Mine."));
    desk.run("init shop").exits(0).says("Dockerfile").says("catalog.yml");
    desk.run("init other").exits(0).says(".dockerignore");
    assert_eq!(own.map(|path| desk.read(path)), ["Mine."; 3]);
    assert!(!desk.path("shop/.dockerignore").exists() && desk.path("other/Dockerfile").exists());

    desk.write("third/.github", "Mine.").run("init third").exits(1).says(".github");
    assert_eq!(desk.files("third").len(), 1);
}

#[test]
fn only_a_toolcat_in_folders_is_copied_into_the_image() {
    let desk = Desk::new();
    desk.run("init shop --toolcat https://example.com/toolcat.git").exits(0);
    assert!(!desk.read("shop/Dockerfile").contains("--build-context"));
    assert!(!desk.read("shop/Dockerfile").contains("--from=toolcat"));

    for folder in ["runtime", "codegen", "macros", "spec", "types"] {
        desk.write(&format!("it's $x/{folder}/Cargo.toml"), "");
    }
    Ended::of(toolcat(&desk.path("")).args(["init", "other", "--toolcat", "it's $x"])).exits(0);
    let dockerfile = desk.read("other/Dockerfile");
    assert!(dockerfile.contains(r"it'\''s $x' --tag") && dockerfile.contains(r"it\\'s \\$x"), "{dockerfile}");
}

#[test]
fn any_folder_gives_a_usable_name() {
    let desk = Desk::new();
    for (folder, name) in [
        ("My Shop!", "my-shop"),
        ("2030", "mcp-2030"),
        ("магазин", "mcp"),
        ("tools", "tools-mcp"),
        ("no", "no"),
    ] {
        Ended::of(toolcat(&desk.path("")).args(["init", folder])).exits(0);
        assert_eq!(desk.yaml(&format!("{folder}/catalog/{name}/catalog.yaml"))["name"], name);
    }
    desk.run("init shop --name toolcat").exits(2).says("toolcat-mcp");
}

#[test]
fn init_takes_tools_from_a_source_or_from_the_catalog_that_is_there() {
    let desk = Desk::new();
    desk.write("tools.json", json!([tool("find-book", json!({})), tool("type", json!({}))]).to_string());
    desk.run("init shop --from tools.json").exits(0).says("2 handlers");
    desk.run("import tools.json --out later/catalog/books").exits(0);
    desk.run("init later").exits(0);
    for project in ["shop", "later"] {
        assert!(
            desk.read(&format!("{project}/src/tools/mod.rs")).ends_with("\nmod find_book;\nmod type_;\n")
        );
    }
    assert!(desk.read("later/src/lib.rs").contains(r#"include_catalog!("books")"#));
}

#[test]
fn add_writes_every_language_and_wires_the_handler_in_from_any_folder_of_the_project() {
    let desk = Desk::new();
    desk.run("init shop --languages uk,en,de").exits(0);
    desk.write(
        "shop/catalog/shop/catalog.yaml",
        "format: 1\nname: shop\nlanguages: [uk, en, es]\ntranslations: strict\n",
    );
    std::fs::remove_file(desk.path("shop/catalog/shop/tools/greet.yaml")).unwrap();
    run_in(&desk, "shop/src", "add books.find --group books/old --effect read")
        .exits(0)
        .says("books_find.rs");

    let path = "shop/catalog/shop/tools/books/old/books.find.yaml";
    assert!(desk.read(path).starts_with("# yaml-language-server: $schema=../../../tool.schema.json\n"));
    assert!(desk.yaml(path)["description"]["uk"].as_str().unwrap().contains("інструмент"));
    assert!(desk.read("shop/src/tools/mod.rs").ends_with("\nmod books_find;\nmod greet;\n"));
    desk.run("check shop/catalog/shop").exits(0);
}

#[test]
fn add_changes_nothing_when_it_refuses() {
    let desk = Desk::new();
    desk.run("add find").exits(2).says("--catalog");
    desk.run("init shop").exits(0);
    run_in(&desk, "shop", "add find-all").exits(0);
    desk.write("shop/src/tools/mine.rs", "// Mine.");
    let before = desk.files(".");
    for (arguments, status, text) in [
        ("GREET", 1, "greet.yaml"),
        ("mine", 1, "mine.rs exists"),
        ("find_all", 1, "from `find-all`"),
        ("../up", 2, "a name is"),
        ("up --group ..", 2, "a name is"),
    ] {
        run_in(&desk, "shop", &format!("add {arguments}")).exits(status).says(text);
    }
    assert_eq!(desk.files("."), before);
}

#[test]
fn add_writes_only_a_manifest_where_no_handler_can_go() {
    let desk = Desk::new();
    desk.write("shop/catalog.yaml", "format: 1\nname: shop\n");
    desk.run("add first --catalog shop").exits(0).says("no Rust project");
    desk.write("Cargo.toml", "").write("src/lib.rs", r#"mod inner { toolcat::include_catalog!("shop"); }"#);
    desk.run("add second --catalog shop").exits(0).says("planned");
    assert_eq!(
        (&desk.manifest("first")["status"], &desk.manifest("second")["status"]),
        (&json!(null), &json!("planned"))
    );
}

#[test]
fn every_command_has_examples_and_completions() {
    let desk = Desk::new();
    let help = desk.run("--help").exits(0).stdout;
    let listed = help.split_once("Commands:\n").unwrap().1.lines().take_while(|line| !line.is_empty());
    let commands = Vec::from_iter(
        listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help"),
    );
    assert!(commands.contains(&"serve"), "{help}");
    let scripts = ["bash", "zsh", "fish", "powershell"]
        .map(|shell| desk.run(&format!("completions {shell}")).exits(0).stdout);
    for command in commands {
        desk.run(&format!("{command} --help"))
            .exits(0)
            .says("Examples:")
            .says(&format!("toolcat {command} "));
        assert!(scripts.iter().all(|script| script.contains(command)), "{command}");
    }
}
