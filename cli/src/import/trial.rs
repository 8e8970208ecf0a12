//! Lets the loader judge each manifest before it is written, so that `import` and `check` agree.

use std::collections::{HashMap, HashSet};

use toolcat_codegen::internal::report::{Diagnostic, Severity};
use toolcat_codegen::internal::yaml::Node;
use toolcat_codegen::internal::{Report, load_texts};

use super::manifest::Manifest;
use super::repairs::{Repair, Repairs};
use super::{target, yaml_edit};

/// Repairs what the loader objects to, and marks the manifests that it still refuses.
pub fn repair(manifests: &mut [Manifest], repairs: &mut Repairs) {
    let mut made_exact = HashSet::new();
    let mut pending: Vec<&mut Manifest> = manifests.iter_mut().collect();
    while let Some(report) = errors(pending.iter().map(|manifest| &**manifest)) {
        let mut by_file: HashMap<&str, Vec<&Diagnostic>> = HashMap::new();
        for error in report.diagnostics().iter().filter(|diagnostic| diagnostic.severity == Severity::Error) {
            by_file.entry(&report.sources().get(error.span.file).path).or_default().push(error);
        }
        if !pending.iter().any(|manifest| by_file.contains_key(manifest.path.as_str())) {
            break;
        }
        // The loader tests no defaults in a catalog that passes a limit.
        let is_complete = report.diagnostics().iter().all(|diagnostic| diagnostic.id != "too-large");
        pending.retain_mut(|manifest| {
            let Some(errors) = by_file.get(manifest.path.as_str()) else { return !is_complete };
            if drop_defaults(manifest, errors, repairs) {
                return true;
            }
            // The implied rules also refuse some sound schemas, as likely slips of the hand.
            if manifest.exact {
                manifest.exact = !made_exact.contains(&manifest.name);
                manifest.refused = true;
            } else {
                manifest.exact = true;
                made_exact.insert(manifest.name.clone());
            }
            !manifest.refused
        });
    }
    for manifest in manifests.iter().filter(|manifest| manifest.exact) {
        repairs.note(Repair::ExactSchemas, &manifest.name);
    }
}

/// The errors of a catalog that has only these manifests.
pub fn errors<'a>(manifests: impl Iterator<Item = &'a Manifest>) -> Option<Report> {
    let mut files = vec![("catalog.yaml", target::new_catalog("trial"))];
    files.extend(manifests.map(|manifest| (manifest.path.as_str(), manifest.text())));
    load_texts(&files).err()
}

/// Whether any default was dropped.
fn drop_defaults(manifest: &mut Manifest, errors: &[&Diagnostic], repairs: &mut Repairs) -> bool {
    let faulty: HashSet<usize> =
        errors.iter().filter(|error| error.id == "invalid-default").map(|error| error.span.start).collect();
    if faulty.is_empty() {
        return false;
    }
    let Some(written) = yaml_edit::parse(&manifest.text()) else { return false };
    let is_faulty = |default: &Node| faulty.contains(&default.span.start);
    let mut any = false;
    for (key, document) in [("input", Some(&mut manifest.input)), ("output", manifest.output.as_mut())] {
        let Some((document, written)) = document.zip(written.get(key)) else { continue };
        for field in document.drop_defaults(written, &is_faulty) {
            repairs.note_part(Repair::BadDefault, &manifest.name, field);
            any = true;
        }
    }
    any
}
