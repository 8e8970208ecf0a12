//! Reads a catalog from a git repository, without touching its work tree.
//!
//! The user's ref and path go to git on standard input, so neither can be taken for an option.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use toolcat_codegen::internal::load::{Includes, PARTS};

use crate::failure::{Failure, Outcome};

/// The paths and texts of the catalog at `REF:PATH`, which the user called `name`.
pub fn files(folder: &Path, tree: &str, name: &str) -> Outcome<Vec<(String, String)>> {
    let unknown =
        |reason: &str| Failure::Usage(format!("`{}` is not a folder, and {reason}", name.escape_debug()));
    if tree.contains(char::is_control) {
        return Err(unknown("cannot be a git ref"));
    }
    let found = git(folder, &["cat-file", "--batch-check=%(objecttype) %(objectname)"], &format!("{tree}\n"))
        .map_err(|reason| unknown(&format!("git cannot look for it: {reason}")))?;
    let found = String::from_utf8_lossy(&found);
    let is_id = |id: &&str| id.bytes().all(|byte| byte.is_ascii_hexdigit());
    let id = found.trim_end().strip_prefix("tree ").filter(is_id).ok_or_else(|| {
        unknown("git has no such ref with the catalog's folder in it; a shallow clone may need `git fetch`")
    })?;

    let mut files = read(folder, id, name, PARTS, |_| true)?;
    let catalog = files.iter().find(|(path, _)| PARTS.contains(&path.as_str()));
    let includes = catalog.map(|(_, text)| Includes::of(text)).unwrap_or_default();
    if !includes.is_empty() {
        files.extend(read(folder, id, name, &[], |path| includes.matches(path))?);
    }
    Ok(files)
}

/// The wanted files of the tree with this id, under the paths `within` or else anywhere.
fn read(
    folder: &Path,
    id: &str,
    name: &str,
    within: &[&str],
    is_wanted: impl Fn(&str) -> bool,
) -> Outcome<Vec<(String, String)>> {
    let failed = |reason: String| Failure::Error(format!("cannot read the catalog at {name}: {reason}"));
    let listing = git(folder, &[&["ls-tree", "-r", "-z", "--full-tree", id, "--"], within].concat(), "")
        .map_err(failed)?;
    let listing = String::from_utf8_lossy(&listing);
    let (mut paths, mut ids) = (Vec::new(), String::new());
    for (about, path) in
        listing.split('\0').filter_map(|entry| entry.split_once('\t')).filter(|it| is_wanted(it.1))
    {
        match about.split(' ').collect::<Vec<_>>()[..] {
            [mode, "blob", id] if mode != "120000" => ids.extend([id, "\n"]),
            _ => {
                return Err(failed(format!(
                    "{path} is a link or a submodule; check the ref out, and name its folder"
                )));
            }
        }
        paths.push(path);
    }

    let contents = git(folder, &["cat-file", "--batch=%(objectsize)"], &ids).map_err(failed)?;
    let mut rest = contents.as_slice();
    let file = |path: &str| {
        let bytes = next_object(&mut rest).ok_or_else(|| failed(format!("git does not have {path}")))?;
        // Of an image or a font, only the name matters to a comparison.
        let text = if path.starts_with("site/assets/") { Ok("") } else { str::from_utf8(bytes) };
        match text {
            Ok(text) => Ok(Some((path.to_owned(), text.to_owned()))),
            Err(_) if is_read(path) => Err(failed(format!("{path} is not UTF-8 text"))),
            Err(_) => Ok(None),
        }
    };
    paths.into_iter().map(file).filter_map(Result::transpose).collect()
}

/// Whether the loader would read a file, unlike a compiled `.mo` or a `.DS_Store`.
fn is_read(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    [".yaml", ".yml", ".po", ".md", ".html"].iter().any(|extension| path.ends_with(extension))
}

/// Takes a size, a line break, that many bytes and another line break off the front.
fn next_object<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (size, after) = rest.split_at(rest.iter().position(|byte| *byte == b'\n')?);
    let (object, after) = after[1..].split_at_checked(str::from_utf8(size).ok()?.parse().ok()?)?;
    *rest = after.get(1..)?;
    Some(object)
}

/// What git prints, or else why it failed.
fn git(folder: &Path, arguments: &[&str], input: &str) -> Result<Vec<u8>, String> {
    let mut command = Command::new("git");
    command.args(arguments).current_dir(folder);
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = child.map_err(|error| format!("it does not start: {error}"))?;
    let stdin = child.stdin.take();
    // Git answers as it reads, so writing it all first could fill both pipes.
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
        child.wait_with_output()
    });
    match output.map_err(|error| error.to_string())? {
        output if output.status.success() => Ok(output.stdout),
        output => Err(String::from_utf8_lossy(&output.stderr).trim().to_owned()),
    }
}
