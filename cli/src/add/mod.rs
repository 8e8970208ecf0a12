//! `toolcat add`: a new manifest and its handler.

pub mod crate_files;
mod handler;
pub mod manifest;
mod wiring;

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use toolcat_codegen::internal::emit::{File, rust};
use toolcat_codegen::internal::model::{Catalog, Tool};
use toolcat_codegen::internal::output;
use toolcat_spec::{Binding, Kind};

use self::crate_files::{Handlers, Workspace};
use self::handler::Body;
use self::wiring::Package;
use crate::failure::{Failure, Outcome};
use crate::{console, diagnostics, editor_schema, locate};

const EXAMPLES: &str = "\
Examples:
  toolcat add books_search --effect read
  toolcat add books_delete --group books
  toolcat add invoices_list --catalog catalog/billing
  toolcat add book --kind resource --uri 'library://books/{id}'
  toolcat add recommend --kind prompt";

const LONGEST_NAME: usize = 128;

/// Writes the manifest of a new tool, resource or prompt, and its handler
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Its name
    #[arg(value_parser = name)]
    name: String,
    /// What it is
    #[arg(long, value_parser = PossibleValuesParser::new(Kind::DECLARED.map(Kind::noun)).map(kind), default_value = "tool")]
    kind: Kind,
    /// A resource's URI. With variables, it gets a handler [default: CATALOG://NAME]
    #[arg(long)]
    uri: Option<String>,
    /// The group, which is the folder to put the manifest in
    #[arg(long, value_parser = group)]
    group: Option<String>,
    /// What a call does to the world [default: that of its `defaults`, or else destructive]
    #[arg(long, value_parser = ["read", "write", "destructive"])]
    effect: Option<String>,
    /// The folder that holds catalog.yaml [default: the one in or above the working folder]
    #[arg(long)]
    catalog: Option<PathBuf>,
}

fn name(text: &str) -> Result<String, String> {
    let is_legal = text.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
        && text.len() <= LONGEST_NAME;
    let rule = || {
        format!("a name is a letter or digit, then more of them, `_`, `-` and `.`: at most {LONGEST_NAME}")
    };
    is_legal.then(|| text.to_owned()).ok_or_else(rule)
}

fn kind(noun: String) -> Kind {
    Kind::DECLARED.into_iter().find(|kind| kind.noun() == noun).unwrap_or_default()
}

fn group(text: &str) -> Result<String, String> {
    Ok(text.trim_end_matches('/').split('/').map(name).collect::<Result<Vec<_>, _>>()?.join("/"))
}

/// Where a new tool's handler goes.
enum Home {
    /// Into this package, which has the catalog in scope.
    Package(Package),
    /// Into a new crate of the workspace that has this package at its root, and the catalog in this folder.
    NewCrate(Package, String),
    /// The catalog may be included in a way that is not plain to see, and must still compile.
    Unknown(String),
    NoProject,
}

impl Args {
    pub fn run(self) -> Outcome {
        let folder = self.catalog.as_deref().map_or_else(locate::nearest_catalog, locate::folder_of)?;
        if (self.uri.is_some() && self.kind != Kind::Resource)
            || (self.effect.is_some() && !self.kind.is_tool())
        {
            return Err(Failure::Usage(
                "`--uri` is for `--kind resource`, and `--effect` is for a tool".into(),
            ));
        }
        let current = toolcat_codegen::internal::load(&folder).ok().map(|it| it.catalog);
        self.refuse_taken_name(&folder, current.as_ref())?;
        let group = self.group.as_ref().map(|group| format!("{group}/")).unwrap_or_default();
        let path = format!("{}/{group}{}.yaml", self.kind.folder(), self.name);
        let scheme = current.map_or("service".into(), |it| it.name.to_ascii_lowercase().replace('_', "-"));
        let uri = self.uri.clone().unwrap_or_else(|| format!("{scheme}://{}", self.name));
        let address = if self.kind == Kind::Resource { manifest::address(&uri, None) } else { String::new() };

        // A bare manifest shows what the tool inherits, and so which crate it belongs in.
        let (bare, at) =
            self.load_with(&folder, &path, &format!("name: '{}'\ndescription: ''\n{address}", self.name))?;
        let home = home(&folder, &bare, &bare.tools[at]);
        let more = match home {
            Home::Package(_) | Home::NewCrate(..) => "",
            Home::Unknown(_) => "status: planned  # remove this once it has a handler or `http:`\n",
            Home::NoProject => "# http: POST /path\n",
        };
        let text = match self.kind {
            Kind::Tool => manifest::new_tool(&bare, &bare.tools[at], self.effect.as_deref(), more),
            _ => manifest::new_content(&bare, &bare.tools[at], more),
        };
        let (catalog, at) = self.load_with(&folder, &path, &text)?;

        let in_catalog = |file: File| File::new(folder.join(file.path).to_string_lossy(), file.bytes);
        let Rust { mut new, changed, remark } = rust_files(home, &catalog, &catalog.tools[at])?;
        let schemas = editor_schema::missing_files(&folder, [&*path].into_iter());
        new.insert(0, in_catalog(File::new(path, text)));
        let listed: Vec<_> = new.iter().map(|file| shown(&file.path)).collect();
        if let Some(taken) = listed.iter().find(|path| Path::new(path).symlink_metadata().is_ok()) {
            return Err(Failure::Error(format!("nothing was added, as {taken} exists already")));
        }
        let schemas = Vec::from_iter(schemas.into_iter().map(in_catalog));
        output::replace(Path::new("."), new.iter().chain(&changed).chain(&schemas))?;

        console::print(format_args!("Added {}:\n  {}", self.name, listed.join("\n  ")))?;
        remark.into_iter().try_for_each(console::print)
    }

    /// A catalog that has errors is reported later, as the new manifest may be what it lacks.
    fn refuse_taken_name(&self, folder: &Path, catalog: Option<&Catalog>) -> Outcome {
        let (qualified, noun) = (self.kind.qualify(&self.name), self.kind.noun());
        let suffix = if self.kind.is_tool() { "" } else { noun };
        let module = rust::words(&format!("{} {suffix}", self.name));
        for tool in catalog.iter().flat_map(|it| &it.tools) {
            let place = folder.join(&tool.manifest);
            let mut names = std::iter::once(&tool.name).chain(tool.aliases.iter().map(|alias| &alias.0));
            if let Some(name) = names.find(|name| name.eq_ignore_ascii_case(&qualified)) {
                return Err(Failure::Error(format!(
                    "there is a {noun} `{name}` already, in {}",
                    place.display()
                )));
            }
            if tool.binding == Binding::Handler && rust::words(&rust::module_label(tool)) == module {
                return Err(Failure::Error(format!(
                    "nothing was added, as it would take the module `{module}` from `{}`",
                    tool.name
                )));
            }
        }
        Ok(())
    }

    /// The catalog as it would be with this manifest, and the position of the new tool.
    fn load_with(&self, folder: &Path, path: &str, text: &str) -> Outcome<(Catalog, usize)> {
        let loaded = toolcat_codegen::internal::load_with(folder, &[(path, text)]).map_err(|report| {
            diagnostics::show(&report);
            Failure::Error("nothing was added, as the catalog would have these errors".into())
        })?;
        let at = loaded.catalog.tool_position(&self.kind.qualify(&self.name)).ok_or_else(|| {
            Failure::Error(format!("nothing was added, as {path} would be passed over as a backup"))
        })?;
        Ok((loaded.catalog, at))
    }
}

fn home(folder: &Path, catalog: &Catalog, tool: &Tool) -> Home {
    let Some(own) = Package::around(folder) else { return Home::NoProject };
    let package = match &tool.crate_name {
        None => own,
        Some(name) => match own.sibling(name) {
            Some(package) => package,
            None => {
                return match own.path_to(folder).filter(|_| own.takes_new_crates()) {
                    Some(folder) => Home::NewCrate(own, folder),
                    None => Home::Unknown(format!("The workspace has no package `{name}`")),
                };
            }
        },
    };
    match package.root_of_handlers(&catalog.name, &rust::module_name(catalog)) {
        Some(_) => Home::Package(package),
        None => Home::Unknown("No file in src includes or imports the catalog at its top level".into()),
    }
}

#[derive(Default)]
struct Rust {
    new: Vec<File>,
    changed: Vec<File>,
    /// What the user must know or do.
    remark: Option<String>,
}

fn rust_files(home: Home, catalog: &Catalog, tool: &Tool) -> Outcome<Rust> {
    let remark = |text: String| Rust { remark: Some(text), ..Rust::default() };
    let outline = rust::outline(catalog);
    Ok(match home {
        _ if tool.binding == Binding::Static => Rust::default(),
        Home::NoProject => remark(
            "There is no Rust project here. Bind the tool with `http:`, or serve it with `--mock`.".into(),
        ),
        Home::Unknown(reason) => remark(format!("{reason}, so the tool is planned and has no handler.")),
        Home::Package(package) => {
            let (_, module) =
                outline.tools.iter().find(|it| it.0 == tool.name).expect("a new tool has a module");
            let root = package.root_of_handlers(&catalog.name, &outline.module).expect("`home` has found it");
            let body = if manifest::is_plain(tool) { Body::Echo } else { Body::Unwritten };
            let mut new = root.files(&outline.module, module, body)?;
            Rust { changed: new.split_off(1), new, remark: None }
        }
        Home::NewCrate(root, folder) => {
            let package = tool.crate_name.as_deref();
            let Some(names) = outline.crates.iter().find(|names| Some(&*names.package) == package) else {
                return Ok(Rust::default());
            };
            let workspace = Workspace { name: root.name(), catalog: &catalog.name, folder: &folder };
            let files = Handlers::of(catalog, &outline, package).package(&workspace, &names.package);
            let (dependency, field) = (crate_files::dependency(names), crate_files::field(names));
            Rust {
                new: files.into_iter().map(|file| root.file(&file.path, file.bytes)).collect(),
                ..remark(format!(
                    "The crate is new. Add it to the program's dependencies, and to its `Crates`:\n  {dependency}\n  {field}"
                ))
            }
        }
    })
}

/// A path from the working folder, if it is in there.
fn shown(path: &str) -> String {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    let path = Path::new(path);
    path.strip_prefix(here).or_else(|_| path.strip_prefix(".")).unwrap_or(path).display().to_string()
}
