//! Reads the signature of a handler or a guard. Both take the call and an `Input`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Attribute, FnArg, GenericArgument, Path, PathArguments, ReturnType, Signature, Type, Visibility};

/// What an attribute registers.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Handler,
    Guard,
}

/// A function that has the shape of a handler or a guard.
pub(crate) struct Function {
    pub signature: Signature,
    /// The generated module of its tool or its guard.
    pub module: Path,
    pub state: TokenStream,
    pub input: Type,
    pub output: TokenStream,
}

impl Function {
    /// `module` is what the attribute names. If it is empty, the path of the input's type names the module.
    pub fn read(kind: Kind, module: TokenStream, function: TokenStream) -> syn::Result<Self> {
        let signature = parse_signature.parse2(function)?;
        let types: Vec<&Type> = signature.inputs.iter().filter_map(argument_type).collect();
        let module: Option<Path> = if module.is_empty() {
            types.last().copied().and_then(module_of)
        } else {
            Some(syn::parse2(module)?)
        };
        let misuse = |place: &dyn ToTokens, fault: String| kind.misuse(place, &fault, module.as_ref());
        let (what, owner) = kind.words();

        if signature.asyncness.is_none() {
            return Err(misuse(&signature.fn_token, format!("a {what} is an async function")));
        }
        let (&[call, input], 2) = (types.as_slice(), signature.inputs.len()) else {
            return Err(misuse(&signature, format!("a {what} takes the call and the {owner}'s input")));
        };
        let state =
            state_of(call).ok_or_else(|| misuse(call, format!("a {what} first takes a `Call<State>`")))?;
        let Some(module) = module.clone() else {
            let fault = format!(
                "this type does not name a {owner}; write it as `{owner}::Input`, or name the {owner}'s \
                 module in the attribute: `#[toolcat::{what}({owner})]`"
            );
            return Err(misuse(input, fault));
        };
        let output = match &signature.output {
            ReturnType::Default => quote!(()),
            ReturnType::Type(_, output) => output.to_token_stream(),
        };
        Ok(Self { input: input.clone(), signature, module, state, output })
    }
}

impl Kind {
    /// What the function is called, and what it belongs to.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Handler => ("handler", "tool"),
            Self::Guard => ("guard", "guard"),
        }
    }

    fn misuse(self, place: &dyn ToTokens, fault: &str, module: Option<&Path>) -> syn::Error {
        let (what, owner) = self.words();
        let module =
            module.map_or(owner.to_owned(), |module| module.to_token_stream().to_string().replace(' ', ""));
        let success = if let Self::Handler = self { format!("{module}::Output") } else { "Value".to_owned() };
        let signature = format!(
            "async fn {what}(call: toolcat::Call<State>, input: {module}::Input) -> Result<{success}, {module}::Error>"
        );
        syn::Error::new_spanned(place, format!("{fault}\nits signature is: {signature}"))
    }
}

/// Reads as far as the signature. The body is the bulk of the tokens, and is rustc's to judge.
fn parse_signature(input: ParseStream<'_>) -> syn::Result<Signature> {
    input.call(Attribute::parse_outer)?;
    input.parse::<Visibility>()?;
    let signature = input.parse()?;
    input.parse::<TokenStream>()?;
    Ok(signature)
}

fn argument_type(argument: &FnArg) -> Option<&Type> {
    match argument {
        FnArg::Typed(argument) => Some(&argument.ty),
        FnArg::Receiver(_) => None,
    }
}

fn path_of(ty: &Type) -> Option<&Path> {
    match ty {
        Type::Path(ty) if ty.qself.is_none() => Some(&ty.path),
        Type::Group(group) => path_of(&group.elem),
        _ => None,
    }
}

/// `a::b` of `a::b::Input`.
fn module_of(input: &Type) -> Option<Path> {
    let Path { leading_colon, segments } = path_of(input)?;
    let is_input = segments.len() > 1 && segments.last()?.ident == "Input";
    let segments = segments.iter().take(segments.len() - 1).cloned().collect();
    is_input.then_some(Path { leading_colon: *leading_colon, segments })
}

/// `S` of `Call<S>`.
fn state_of(call: &Type) -> Option<TokenStream> {
    let last = path_of(call)?.segments.last().filter(|last| last.ident == "Call")?;
    match &last.arguments {
        PathArguments::None => Some(quote_spanned!(call.span()=> ())),
        PathArguments::AngleBracketed(arguments) => match arguments.args.first()? {
            GenericArgument::Type(state) => Some(state.to_token_stream()),
            _ => None,
        },
        PathArguments::Parenthesized(_) => None,
    }
}
