//! Generates the Rust, the schemas and the docs of both catalogs.

use toolcat_codegen::Build;

fn main() {
    Build::new("catalog/paperoffice").export("generated/paperoffice").run();
    Build::new("catalog/publicwww").export("generated/publicwww").run();
}
