//! The Rust of a new handler.

/// The line width of rustfmt's defaults.
const WIDTH: usize = 100;

/// What a handler can refer to.
pub struct Scope {
    /// The path of the module that includes the catalog.
    pub parent: String,
    /// The catalog's module in it.
    pub catalog: String,
    /// The state's type in it, if that is known.
    pub state: Option<String>,
}

pub enum Body {
    /// For the manifest that `add` writes.
    Echo,
    /// For any manifest.
    Unwritten,
}

pub fn code(Scope { parent, catalog, state }: &Scope, module: &str, body: Body) -> String {
    let (import, generics, state) = match state {
        Some(state) => (format!("use {parent}::{state};\n"), "", state.as_str()),
        None => (String::new(), "<S: Send + Sync + 'static>", "S"),
    };
    let (input, body) = match body {
        Body::Echo => ("input", format!("Ok({module}::Output {{ text: input.text }})")),
        Body::Unwritten => ("_input", r#"Err("this handler is not written yet".into())"#.to_owned()),
    };
    let (call, input) = (format!("_call: Call<{state}>"), format!("{input}: {module}::Input"));
    let result = format!("Result<{module}::Output, {module}::Error>");
    let mut signature = format!("async fn {module}{generics}({call}, {input}) -> {result} {{");
    if signature.len() > WIDTH {
        signature = format!("async fn {module}{generics}(\n    {call},\n    {input},\n) -> {result} {{");
    }
    format!(
        "use toolcat::Call;\n\n{import}use {parent}::{catalog}::{module};\n\n#[toolcat::handler]\n{signature}\n    {body}\n}}\n"
    )
}

/// A file of guards that refuse every call until they are written.
pub fn guards(catalog: &str, modules: &[&str]) -> String {
    let guard = |module: &&str| {
        format!(
            "\n#[toolcat::guard]\nasync fn {module}(\n    _call: Call<App>,\n    _input: guards::{module}::Input,\n) \
             -> Result<(), guards::{module}::Error> {{\n    Err(\"this guard is not written yet\".into())\n}}\n"
        )
    };
    let imports = format!("use toolcat::Call;\n\nuse crate::App;\nuse crate::{catalog}::guards;\n");
    format!(
        "//! The checks that run before the tools that name them.\n\n{imports}{}",
        String::from_iter(modules.iter().map(guard))
    )
}

/// A new file that declares these handlers' modules.
pub fn list(modules: &[&str]) -> String {
    let gap = if modules.is_empty() { "" } else { "\n" };
    let lines: String = modules.iter().map(|module| format!("mod {module};\n")).collect();
    format!("//! A handler per tool. `toolcat add NAME` writes another.\n{gap}{lines}")
}

/// A file's text with `mod <module>;`. It joins the last plain lines of its kind in their order, or else ends the file.
pub fn declare(text: &str, module: &str) -> String {
    let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut lines: Vec<_> = text.lines().collect();
    let declared = |line: &'_ str| Some(line.strip_prefix("mod ")?.strip_suffix(';')?.to_owned());
    let mut at = lines.iter().rposition(|line| declared(line).is_some()).map(|last| last + 1);
    // A line after an attribute or a comment must stay there.
    let may_move_down = |at: usize| at == 0 || lines[at - 1].is_empty() || declared(lines[at - 1]).is_some();
    while let Some(above) = at.and_then(|at| at.checked_sub(1))
        && declared(lines[above]).is_some_and(|other| *other > *module)
        && may_move_down(above)
    {
        at = Some(above);
    }
    let line = format!("mod {module};");
    match at {
        Some(at) => lines.insert(at, &line),
        None => lines.extend(["", &line]),
    }
    lines.join(line_break) + line_break
}
