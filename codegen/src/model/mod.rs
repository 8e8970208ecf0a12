//! A catalog that has passed every check. Emitters take only this, so they cannot fail.

mod catalog;
mod closing;
mod content;
mod lint;
pub mod public;
mod question;
mod schema;
mod site;
mod text;
mod tool;

pub use catalog::{Catalog, Defaults, Derive, ErrorDef, Group, Guard, Notice, Registry, RustOptions};
pub(crate) use closing::{Closing, closing};
pub use content::{Body, Content};
pub use lint::{Exception, Lint};
pub use question::Question;
pub use schema::{JsonType, Keyword, Schema, TypeDef, TypeHome, TypeId, is_annotation, reached};
pub use site::{Guide, SignIn, Site, Template};
pub use text::Text;
pub use tool::{Constant, ConstantValue, Example, GuardId, Tool};
