//! Every key of `catalog.yaml` and of a manifest, each declared once.
//!
//! The loader takes only these keys. The editors' schemas and the manual's tables are written from them,
//! and `toolcat diff` matches on [`ToolKey`] and [`CatalogKey`], so it does not compile until it handles a
//! new one.

/// Declares the keys of some kinds of map, and lists those kinds by name.
macro_rules! tables {
    ($($(#[$doc:meta])* $name:ident = $keys:expr;)*) => {
        $($(#[$doc])* pub const $name: &[Key] = $keys;)*

        pub(super) const TABLES: &[(&str, &[Key])] = &[$((stringify!($name), $name)),*];
    };
}

/// Declares the keys of a file's root, with an enum that has a variant for each.
macro_rules! root_keys {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $key:expr,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(missing_docs, reason = "each key has its text in the table")]
        pub enum $name { $($variant),* }

        impl $name {
            /// Every key, in the manual's order.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            const KEYS: &[Key] = &[$($key),*];
        }
    };
}

mod catalog;
mod content;
mod http;
mod tool;

use toolcat_spec::Kind;

pub use self::catalog::*;
pub use self::content::*;
pub use self::http::*;
pub use self::tool::*;

/// A key of a map.
#[derive(Clone, Copy, Debug)]
pub struct Key {
    /// The key as it is written.
    pub name: &'static str,
    /// Its values, for editors. `values.yaml` of the `editor-schema` command explains the notation.
    pub shape: &'static str,
    /// What it means, in Markdown. Its links start at the manual's page that has its table.
    pub meaning: &'static str,
    /// What holds without it, in Markdown. It may be empty.
    pub default: &'static str,
    /// Whether its map needs it.
    pub is_required: bool,
    /// How a tool gets it from `defaults`.
    pub inheritance: Inheritance,
    /// Whether a manifest may only inherit it. Editors and messages then do not offer it there.
    pub is_only_inherited: bool,
}

/// How the value of a tool's key combines with that of the `defaults` around the tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inheritance {
    /// `defaults` does not take the key.
    Never,
    /// The nearer value replaces the other.
    Replace,
    /// The lists add up, the outer one first.
    Add,
    /// The maps add up, and the nearer value of each name wins.
    Merge,
}

const fn key(name: &'static str, shape: &'static str, meaning: &'static str) -> Key {
    let inheritance = Inheritance::Never;
    Key { name, shape, meaning, default: "", is_required: false, inheritance, is_only_inherited: false }
}

impl Key {
    const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    const fn default(self, default: &'static str) -> Self {
        Self { default, ..self }
    }

    const fn shared(self, inheritance: Inheritance) -> Self {
        Self { inheritance, ..self }
    }

    const fn only_inherited(self) -> Self {
        Self { is_only_inherited: true, ..self }
    }
}

/// The keys of `defaults`: those of a tool that can be shared, and `without`.
pub fn defaults() -> Vec<Key> {
    let is_shared = |key: &&Key| key.inheritance != Inheritance::Never || key.name == "without";
    TOOL.iter().filter(is_shared).map(|key| Key { is_only_inherited: false, ..*key }).collect()
}

/// The keys of an included file.
pub fn included() -> Vec<Key> {
    CATALOG.iter().filter(|key| !key.is_required && key.name != "include").copied().collect()
}

/// Each kind of map, by the name that a [`Key::shape`] has for it.
pub fn tables() -> Vec<(&'static str, Vec<Key>)> {
    let declared = [tool::TABLES, catalog::TABLES, content::TABLES, http::TABLES].concat().into_iter();
    let declared = declared.map(|(name, keys)| (name, keys.to_vec()));
    let manifests = [("RESOURCE", of(Kind::Resource).to_vec()), ("PROMPT", of(Kind::Prompt).to_vec())];
    declared.chain([("DEFAULTS", defaults()), ("INCLUDED", included())]).chain(manifests).collect()
}
