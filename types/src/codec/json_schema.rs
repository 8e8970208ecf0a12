//! `schemars::JsonSchema` for a generated type, from the schema in its manifest.

/// Reads the schema of the type of this name. What it has under `$defs` goes to the generator, as references
/// count from the root of the generator's document.
#[cfg(feature = "schemars")]
pub fn json_schema(name: &str, json: &str, generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let folder = generator.settings().definitions_path.trim_matches(['#', '/']);
    let json = json.replace(r##""$ref":"#/$defs/"##, &format!(r##""$ref":"#/{folder}/{name}."##));
    let mut schema: schemars::Schema = serde_json::from_str(&json).expect("the generator writes a schema");
    if let Some(serde_json::Value::Object(definitions)) = schema.remove("$defs") {
        generator
            .definitions_mut()
            .extend(definitions.into_iter().map(|(key, it)| (format!("{name}.{key}"), it)));
    }
    schema
}

#[cfg(feature = "schemars")]
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_json_schema {
    ($type:ty, $name:literal, $json:literal) => {
        impl $crate::schemars::JsonSchema for $type {
            fn schema_name() -> ::std::borrow::Cow<'static, str> {
                $name.into()
            }

            fn schema_id() -> ::std::borrow::Cow<'static, str> {
                ::std::any::type_name::<Self>().into()
            }

            fn json_schema(generator: &mut $crate::schemars::SchemaGenerator) -> $crate::schemars::Schema {
                $crate::codec::json_schema($name, $json, generator)
            }
        }
    };
}

#[cfg(not(feature = "schemars"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_json_schema {
    ($type:ty, $name:literal, $json:literal) => {};
}

#[cfg(feature = "schemars")]
#[doc(hidden)]
#[macro_export]
macro_rules! __require_schemars {
    () => {};
}

#[cfg(not(feature = "schemars"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __require_schemars {
    () => {
        ::core::compile_error!(
            "this catalog derives `JsonSchema`: add `features = [\"schemars\"]` to toolcat or toolcat-types in Cargo.toml"
        );
    };
}
