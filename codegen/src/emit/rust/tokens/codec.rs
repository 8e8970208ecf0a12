//! How each type is read and written. The work is the runtime's: these only list the fields.

use heck::ToUpperCamelCase;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, quote};

use super::{Here, ident, record};
use crate::emit::rust::ir::{Field, ItemId, Role, Shape, Ty, Variant};
use crate::model::Derive;
use crate::schema;

/// The bodies of `decode` and `encode`.
type Bodies = (TokenStream, TokenStream);

/// Tokens cannot hold a comment, so this line stands for the one before a file's impls.
pub(in crate::emit::rust) const CODEC_MARK: &str = "const _: () = ();";

impl Here<'_> {
    /// The impls of these items. They go at the end of a file, out of a reader's way.
    pub(super) fn codecs(self, items: impl IntoIterator<Item = ItemId>) -> TokenStream {
        let impls = TokenStream::from_iter(items.into_iter().map(|item| self.codec(item)));
        if impls.is_empty() { impls } else { quote!(const _: () = (); #impls) }
    }

    fn json_schema(self, item: ItemId) -> Option<TokenStream> {
        let (schema, direction) =
            self.items[item].schema.filter(|_| self.plan.derives.has(item, Derive::JsonSchema))?;
        let place = self.plan.layout.place(item);
        let modules = self.plan.layout.module(place.module).path.iter().filter(|name| *name != "types");
        let name = modules.map(|name| name.to_upper_camel_case()).collect::<String>() + &place.name;
        let (path, json) =
            (self.path(item), schema::described(self.plan.catalog, schema, direction).to_string());
        Some(quote!(codec::impl_json_schema!(#path, #name, #json);))
    }

    fn codec(self, item: ItemId) -> TokenStream {
        let (name, shape, members) =
            (self.path(item), &self.items[item].shape, &self.plan.layout.place(item).members);
        let (option, some) = (self.prelude("Option"), self.prelude("Some"));
        let (decode, encode) = match shape {
            Shape::Alias(_) => return TokenStream::new(),
            Shape::Newtype(ty) => (self.read(ty, quote!(Self)), self.write(ty, quote!(&self.0))),
            Shape::Struct(fields) => self.struct_bodies(fields, members),
            Shape::Tuple(fields) => self.tuple_bodies(fields),
            Shape::Enum(_) => (
                quote!(#some(Self::ALL[reader.choice(value, Self::NAMES)?])),
                quote!(codec::string(self.as_str())),
            ),
            Shape::Union(variants) => self.union_bodies(variants, members),
        };
        // Without this, a debug build gives each module a codegen unit, which costs more than its code.
        // A struct reaches its fields through calls that are not inlined, so no code is multiplied.
        let inline = matches!(shape, Shape::Struct(_)).then(|| quote!(#[inline(always)]));
        let keys = match shape {
            Shape::Struct(fields) | Shape::Tuple(fields) => Some(self.keys(fields)),
            _ => None,
        };
        let (keys, json_schema) = (keys.map(|keys| quote!(impl #name { #keys })), self.json_schema(item));
        quote! {
            #keys

            impl codec::Decode for #name {
                #inline
                fn decode(reader: &mut codec::Reader, value: &toolcat::Value) -> #option<Self> { #decode }
            }

            impl codec::Encode for #name {
                #inline
                fn encode(&self) -> codec::Encoded { #encode }
            }

            codec::impl_serde!(#name);
            #json_schema
        }
    }

    fn struct_bodies(self, fields: &[Field<'_>], names: &[String]) -> Bodies {
        let (some, fields) = (self.prelude("Some"), record::named(fields, names));
        let binding = (!fields.is_empty()).then(|| quote!(let mut fields =));
        let names = fields.iter().map(|field| &field.0);
        let reads = fields.iter().map(|field| self.read_field(field.1));
        let lent = fields.iter().map(|(name, field)| self.lend_field(field, name));
        (
            quote!(#binding reader.object(value, Self::KEYS); #some(Self { #(#names: #reads),* })),
            quote!(codec::object(Self::KEYS, &[#(#lent),*])),
        )
    }

    fn tuple_bodies(self, fields: &[Field<'_>]) -> Bodies {
        let some = self.prelude("Some");
        let reads = fields.iter().map(|field| self.read_field(field));
        let lent = fields
            .iter()
            .enumerate()
            .map(|(at, field)| self.lend_field(field, &Literal::usize_unsuffixed(at)));
        (
            quote!(let mut fields = reader.tuple(value, Self::KEYS); #some(Self(#(#reads),*))),
            quote!(codec::tuple(Self::KEYS, &[#(#lent),*])),
        )
    }

    fn union_bodies(self, variants: &[Variant<'_>], names: &[String]) -> Bodies {
        let names: Vec<Ident> = names.iter().map(|name| ident(name)).collect();
        let branches = variants.iter().zip(&names).map(|(Variant { ty, .. }, name)| {
            let keys = match self.items.resolve(ty) {
                Ty::Item(id) if matches!(self.items[*id].shape, Shape::Struct(_)) => {
                    let path = self.path(*id);
                    quote!(#path::KEYS)
                }
                _ => quote!(&[]),
            };
            let read = self.read(ty, quote!(Self::#name));
            quote!((#keys, |reader, value| #read))
        });
        let writes = variants.iter().map(|variant| self.write(&variant.ty, quote!(value)));
        (
            quote!(reader.union(value, &[#(#branches),*])),
            quote!(match self { #(Self::#names(value) => #writes),* }),
        )
    }

    /// Reads the whole value as a type, and wraps it.
    fn read(self, ty: &Ty, wrap: TokenStream) -> TokenStream {
        let unwrap = self.unwrap_custom(ty);
        quote!(reader.read(value) #unwrap .map(#wrap))
    }

    fn write(self, ty: &Ty, reference: TokenStream) -> TokenStream {
        let lent = self.lend(ty, reference);
        quote!(codec::Encode::encode(#lent))
    }

    /// What takes a type of the user's own out of the wrapper that it is read in.
    pub(super) fn unwrap_custom(self, ty: &Ty) -> Option<TokenStream> {
        self.is_custom(ty).then(|| quote!(.map(codec::Custom::into_inner)))
    }

    /// A reference to a value as one to something that can be written.
    pub(super) fn lend(self, ty: &Ty, reference: TokenStream) -> TokenStream {
        if self.is_custom(ty) { quote!(&codec::Custom(#reference)) } else { reference }
    }

    /// Only a required field whose type has no default needs a `?`.
    fn read_field(self, Field { role, ty, .. }: &Field<'_>) -> TokenStream {
        let unwrap = self.unwrap_custom(ty);
        match (role, self.items.resolve(ty)) {
            (Role::Optional, Ty::Nullable(_)) if unwrap.is_some() => {
                quote!(fields.value::<toolcat::Maybe<_>>() #unwrap)
            }
            (Role::Optional, Ty::Nullable(_)) => quote!(fields.value()),
            (Role::Optional, _) => quote!(fields.option() #unwrap),
            (_, Ty::Item(_) | Ty::Boxed(_)) => quote!(fields.option()?),
            _ if unwrap.is_some() => quote!(fields.option() #unwrap ?),
            _ => quote!(fields.value()),
        }
    }

    fn lend_field(self, field: &Field<'_>, member: &dyn ToTokens) -> TokenStream {
        if field.role == Role::Optional && self.is_custom(&field.ty) {
            quote!(&self.#member.as_ref().map(codec::Custom))
        } else {
            self.lend(&field.ty, quote!(&self.#member))
        }
    }

    fn keys(self, fields: &[Field<'_>]) -> TokenStream {
        let keys = fields.iter().map(|Field { key, role, .. }| match role {
            Role::Required => quote!(codec::Required(#key)),
            Role::Optional => quote!(codec::Optional(#key)),
            Role::Defaulted(default) => {
                let json = default.to_string();
                quote!(codec::Defaulted(#key, #json))
            }
            Role::Tag(tag) => quote!(codec::Tag(#key, #tag)),
            Role::Rest => quote!(codec::Rest),
        });
        // A union in another crate may have a shared type as a branch.
        let is_shared = self.plan.is_split && self.module.name() == "types";
        let visibility = if is_shared { quote!(#[doc(hidden)] pub) } else { quote!(pub(crate)) };
        quote!(#visibility const KEYS: &[codec::Key] = &[#(#keys),*];)
    }
}
