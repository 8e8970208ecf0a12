//! Release notes, and how a deprecated tool is shown.

use crate::diff::write;
use crate::harness::Desk;

const LANGUAGES: &str = "languages: [en, bg, es, uk]\ntitle: Shop\n";

#[test]
fn the_notes_are_in_each_language() {
    let desk = Desk::new();
    write(
        &desk,
        "old",
        &format!("{LANGUAGES}---credits: 1\ninput: {{properties: {{size: {{enum: [s, m]}}}}}}"),
    );
    write(
        &desk,
        "new",
        &format!(
            "{LANGUAGES}version: 2.0\n---credits: 22\ninput: {{properties: {{size: {{enum: [s, l]}}}}}}\n\
             deprecated: {{en: 'Use {{tool:list}}.', uk: 'Використовуйте {{tool:list}}.'}}"
        ),
    );
    desk.write(
        "new/tools/list.yaml",
        "name: list\ndescription: {en: Lists **all** goods., uk: Перелічує товари.}",
    );
    assert_eq!(
        desk.run("diff old new --format markdown").exits(1).stdout,
        "# Shop 2.0: release notes\n\n\
         ## Breaking changes\n\n\
         Check your integration against each of these changes.\n\n\
         ### Tool `find`\n\n\
         - The argument `size` may refuse values that it accepted (`enum`: −`\"m\"` +`\"l\"`).\n\
         - The price is now 22 credits per call (before: 1 credit per call).\n\n\
         ## Compatible changes\n\n\
         ### Tool `find`\n\n\
         - This tool is deprecated and may be removed. Use list.\n\n\
         ### Tool `list`\n\n\
         - This tool is new. Lists all goods.\n"
    );
    let notes = |language| {
        desk.run(&format!("diff old new --format markdown --allow-breaking --language {language}"))
    };
    notes("uk")
        .exits(0)
        .says("- Ціна тепер — 22 кредити за виклик (раніше: 1 кредит за виклик).")
        .says("можуть вилучити. Використовуйте list.")
        .says("- Це новий інструмент. Перелічує товари.");
    notes("bg").exits(0).says("- Цената вече е 22 кредита на извикване");
    notes("ES").exits(0).says("## Cambios incompatibles");
    notes("fr").exits(2).says("the catalog has no language `fr`: it has en, bg, es, uk");
    assert_eq!(desk.run("diff new new").exits(0).stdout, "Nothing has changed for clients.\n");
}

#[test]
fn a_further_language_gets_the_wording_from_its_po_file() {
    let desk = Desk::new();
    write(&desk, "old", "");
    write(&desk, "new", "languages: [en, de]\n---status: planned");
    let entry = "msgctxt \"toolcat/change.tool-removed\"\nmsgid \"This tool is no longer available.\"\n";
    desk.write("new/locales/de.po", format!("{entry}msgstr \"Dieses Werkzeug ist nicht mehr verfügbar.\"\n"));
    desk.run("diff old new --format markdown --language de")
        .exits(1)
        .says("- Dieses Werkzeug ist nicht mehr verfügbar.")
        .says("English stands in");
}

#[test]
fn the_notes_say_nothing_of_internal_tools_or_of_what_only_they_use() {
    let desk = Desk::new();
    for (folder, size) in [("old", 9), ("new", 5)] {
        let catalog = format!(
            "quotas: {{secret_quota: {{resets: daily}}}}\nplans: {{free: {{quotas: {{secret_quota: {size}}}}}}}\n\
             errors: {{secret_{size}: {{message: A.}}, secret_kept: {{message: A., http_status: 40{size}}}}}\n\
             endpoints: {{mcp: {{}}, secret_{size}: {{tools: [secret_tool]}}}}\n---"
        );
        write(&desk, folder, &catalog);
        let internal = "description: Secret.\nvisibility: internal";
        desk.write(
            &format!("{folder}/tools/a.yaml"),
            format!("name: secret_tool\n{internal}\nspends: secret_quota\nerrors: [secret_{size}, secret_kept]\ntimeout: {size}s"),
        );
        desk.write(&format!("{folder}/tools/b.yaml"), format!("name: secret_tool_{size}\n{internal}"));
    }
    let notes = desk.run("diff old new --format markdown").exits(1).stdout;
    assert_eq!(notes, "# shop 0.1.0: release notes\n\nNothing has changed for clients.\n");
    desk.run("diff old new")
        .says("Tool `secret_tool`")
        .says("`secret_quota`")
        .says("`/secret_9`")
        .says("Error `secret_kept`");
}

#[test]
fn to_the_public_a_tool_that_turns_internal_is_gone() {
    let desk = Desk::new();
    write(&desk, "old", "");
    write(&desk, "new", "visibility: internal\ninput: {properties: {secret: {}}}");
    for (versions, status, line) in
        [("old new", 1, "no longer available"), ("new old", 1, "This tool is new")]
    {
        let notes = desk.run(&format!("diff {versions} --format markdown")).exits(status).says(line).stdout;
        assert!(!notes.contains("secret"), "{notes}");
    }
}

#[test]
fn users_text_stays_text() {
    let desk = Desk::new();
    write(&desk, "old", "");
    write(
        &desk,
        "new",
        "title: \"<script>\\n# A\"\n---deprecated: \"[a](javascript:b)\\n\\n# B <img> \\e[31m\"\n\
         input: {properties: {\"`<b>\\n# C\": {}}}",
    );
    let notes = desk.run("diff old new --format markdown").exits(0).stdout;
    let lines: Vec<_> = notes.lines().filter(|line| !line.is_empty()).collect();
    assert_eq!(lines[0], "# &lt;script&gt; # A 0.1.0: release notes");
    assert_eq!(
        lines[3..],
        [
            "- This tool is deprecated and may be removed. \\[a\\](javascript:b)  # B &lt;img&gt;  \\[31m",
            "- The optional argument `` `<b> # C `` is new."
        ]
    );
    assert!(!desk.run("diff old new").stdout.contains('\u{1b}'));
}

#[test]
fn a_deprecated_tool_says_so_wherever_it_is_shown() {
    let desk = Desk::new();
    write(&desk, "shop", "languages: [en, es]\n---deprecated: Use {tool:list} instead.");
    desk.run("check shop").exits(1).says("there is no tool `list`");
    desk.write("shop/tools/list.yaml", "name: list\ndescription: Lists.\nvisibility: internal");
    desk.run("check shop").exits(1).says("names the internal tool `list`");
    desk.write("shop/tools/list.yaml", "name: list\ndescription: Lists.\ndeprecated: no");
    desk.run("translations status shop --gaps").says("missing in es: tools/find/deprecated");
    desk.run("generate shop --out out").exits(0);
    let notice = "This tool is deprecated and may be removed. Use list instead.";
    assert_eq!(desk.read("out/tools.json").matches(&format!("\"{notice}\\n\\nFinds.\"")).count(), 1);
    assert!(desk.read("out/docs/en/tools/find.md").contains(notice));
    assert!(desk.read("out/site/es/tools/find.html").contains("Esta herramienta está obsoleta"));
    assert_eq!(desk.read("out/docs/en/index.md").matches("Deprecated").count(), 1);
    let rust: String = desk.files("out/rust").into_values().collect();
    assert_eq!(rust.matches("**Deprecated.** Use list instead.").count(), 1);
}

#[test]
fn recorded_notes_become_the_sites_page_of_changes_and_are_never_replaced() {
    let desk = Desk::new();
    write(&desk, "old", &format!("{LANGUAGES}---credits: 1"));
    write(&desk, "new", &format!("{LANGUAGES}version: 2.0\n---credits: 2"));
    desk.run("diff old old --record").exits(1).says("set a new `version`");
    desk.run("diff old new --record").exits(0).says("2.0.md");
    desk.run("diff old new --record").exits(1).says("exists");
    desk.run("generate new --out out").exits(0);
    assert!(desk.read("out/site/en/changes.html").contains("The price is now 2 credits per call"));
    assert!(desk.read("out/docs/uk/changes.md").contains("### Несумісні зміни"));
}

#[test]
#[cfg(unix)]
fn notes_that_cannot_be_written_leave_nothing_in_the_way() {
    use std::process::Command;

    use crate::harness::Ended;

    let desk = Desk::new();
    write(&desk, "old", &format!("{LANGUAGES}---credits: 1"));
    write(&desk, "new", &format!("{LANGUAGES}version: 2.0\n---credits: 2"));
    let before = desk.files("new");
    // Files can be made but not filled, as on a full disk.
    let script = "trap '' XFSZ; ulimit -f 0; exec \"$0\" diff old new --record";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_toolcat")]).current_dir(desk.path(""));
    Ended::of(&mut shell).exits(1).says("cannot write").says("2.0.md");
    assert_eq!(desk.files("new"), before);
    desk.run("diff old new --record").exits(0);
}
