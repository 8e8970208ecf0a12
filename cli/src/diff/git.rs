//! Reads a catalog from a git repository, without touching its work tree.
//!
//! The user's ref and path go to git on standard input, so neither can be taken for an option.

use std::collections::HashSet;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use toolcat_codegen::internal::load::{Includes, PARTS};
use toolcat_spec::Kind;

use crate::failure::{Failure, Outcome};

/// The paths and contents of the catalog at `REF:PATH`, which the user called `name`.
pub fn files(folder: &Path, tree: &str, name: &str) -> Outcome<Vec<(String, Vec<u8>)>> {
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
    let includes = catalog.map(|(_, text)| Includes::of(&String::from_utf8_lossy(text))).unwrap_or_default();
    // A resource's file can be anywhere in the folder, which may be a whole repository. Its name is in a manifest.
    let manifests = files.iter().filter(|(path, _)| Kind::of_path(path).is_some());
    let named = HashSet::<_>::from_iter(manifests.flat_map(|(_, text)| words(text)));
    let is_named = |path: &str| words(path.as_bytes()).next_back().is_some_and(|name| named.contains(name));
    let is_part = |path: &str| path.split('/').next().is_some_and(|first| PARTS.contains(&first));
    let others =
        read(folder, id, name, &[], |path| !is_part(path) && (includes.matches(path) || is_named(path)))?;
    files.extend(others);
    Ok(files)
}

fn words(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric() && !b"._-".contains(byte))
}

/// The wanted files of the tree with this id, under the paths `within` or else anywhere.
fn read(
    folder: &Path,
    id: &str,
    name: &str,
    within: &[&str],
    is_wanted: impl Fn(&str) -> bool,
) -> Outcome<Vec<(String, Vec<u8>)>> {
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
        Ok((path.to_owned(), bytes.to_vec()))
    };
    paths.into_iter().map(file).collect()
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
